/* What a call of the C++ library can run: its own code, and the user's functions that it calls back. */
#ifndef CUTASK_ROUTINE_REACH_H
#define CUTASK_ROUTINE_REACH_H

#include "routine/routines.h"

/* A comparator, a hash, or a constructor or destructor of the elements. */
typedef struct {
    const Prototype *prototype;
    const Operand *function; /* NULL for a call through a pointer */
    const Shape *shared; /* what a shared pointer owns, where only its last owner makes this call; or NULL */
} Callback;

typedef struct {
    GHashTable *stmts;     /* the call, and the statements of the library at which a run saw a dependence */
    GPtrArray *callbacks;  /* Callback */
    const Stmt *real_stmt; /* one that computes with floating-point numbers; or NULL */
    bool throws;           /* for another reason than a lack of memory */
    bool is_open;          /* it reaches the library's state, or code of unknown effects */
} Reach;

Reaches *reaches_new(Arena *arena, const Program *program);
/* The Reaches own it. */
const Reach *reach_of(Reaches *reaches, const Stmt *call);
/* One that holds the call alone. */
const Reach *reach_of_call_alone(Reaches *reaches, const Stmt *call);

#endif
