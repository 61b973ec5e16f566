/* The header of a counted loop, as OpenMP takes it or as a patch can rewrite it. */
#ifndef CUTASK_LEGAL_HEADER_H
#define CUTASK_LEGAL_HEADER_H

#include "legal/evidence.h"

/* Its texts are C, on the plan's arena. */
typedef struct {
    const Syntax *statement, *body;
    bool canonical; /* it can stay as it is; else the patch counts turns */
    /* Of a canonical one. All are NULL for a range-for. */
    const Variable *counter;
    const char *start;
    const char *entry;    /* that there is an iteration; to be tested before the loop */
    const char *distance; /* grows with the number of iterations, by `stride` for each */
    const char *turn;     /* inside the loop: a number from 0 that grows with each iteration */
    gint64 stride;        /* 0 where it is known only at run time */
    /* Of another. */
    const char *turns;       /* their number, once the loop's start has run */
    const char *test_effect; /* what the condition does besides, such as "n--"; or NULL */
    bool continues;          /* the body has a `continue` */
} Header;

/* NULL, with the reason in `grounds`, unless the number of iterations is known at the start and only the
 * condition ends the loop. Under `may_stay` false it is never canonical. */
Header *header_of(Checker *checker, Region *region, bool may_stay, Grounds *grounds);

/* The variable of that name which outlives a pass, and which the region writes; or NULL. */
const Variable *header_written_variable(const Region *region, const char *name);

#endif
