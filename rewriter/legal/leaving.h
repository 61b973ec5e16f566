/* The ways by which the text of a loop's body leaves the loop. No jump may leave a team of threads, and what
 * runs on the way out must find all earlier passes finished. So that code moves behind the team. */
#ifndef CUTASK_LEGAL_LEAVING_H
#define CUTASK_LEGAL_LEAVING_H

#include "legal/graph.h"

/* Consecutive statements that always leave the loop. */
typedef struct {
    GPtrArray *statements; /* Syntax: the last is a `break`, a `return` or a `goto` */
    Span span;
    GPtrArray *kept; /* Variable: those that they name, and that end with the loop */
    bool is_nested;  /* in an inner loop or a switch, which a `break` would leave instead */
} WayOut;

typedef struct {
    GPtrArray *ways;  /* WayOut, in the order of the text; a bare `break` needs none */
    PieceSet pieces;  /* those that can leave the loop */
    bool goes_on;     /* the statement after the loop can be reached */
    Grounds *grounds; /* what keeps the code from moving */
} Leaving;

/* On the plan's arena. It comes before any edge is asked for, since it takes what the moved code reads out of
 * the pieces. */
Leaving *leaving_find(PieceGraph *graph);

#endif
