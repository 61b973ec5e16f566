/* A call such as std::transform, as a loop that a patch writes out. The arguments go into variables, and each
 * turn finds its elements by its number. The region is the library's own loop, with the user's function. */
#ifndef CUTASK_LEGAL_ALGORITHM_H
#define CUTASK_LEGAL_ALGORITHM_H

#include "facts/algorithm.h"
#include "legal/sharing.h"

/* It lives on the plan's arena. */
typedef struct {
    const AlgorithmForm *form;
    const Stmt *stmt;
    const Syntax *statement;
    const Expression *whole, *call; /* `whole` is the statement's, and may be the call */
    /* From algorithm_share. */
    const Expression *appended; /* the container behind a back_inserter; or NULL */
    const char *total;          /* the name for the result of a fold; or NULL */
    Combiner combiner;
    bool calls_pointer;    /* the function is given by its address */
    bool moves_total;      /* the function takes the result so far as a temporary, as C++20 allows */
    bool drops_result;     /* for_each gets a function that returns something */
    bool result_is_passed; /* the statement can tell a temporary from a variable */
} AlgorithmCall;

/* NULL unless the text spells the statement as such a call. */
AlgorithmCall *algorithm_call(Arena *arena, const Definition *definition, const Stmt *stmt);
/* The argument with a role; or NULL. */
const Expression *algorithm_argument(const AlgorithmCall *call, Role role);
/* Applies the remedies for the loop's own variables. What keeps a patch from writing the loop out goes to the
 * inquiry's grounds. */
void algorithm_share(Inquiry *inquiry, AlgorithmCall *call);

#endif
