/* The dependences of a run in sequential order that OpenMP directives would let loose. */
#ifndef CUTASK_RECHECK_CROSSINGS_H
#define CUTASK_RECHECK_CROSSINGS_H

#include "source/source.h"

/* A dependence between two iterations of a shared loop, or from a section or task to code that does not wait
 * for it. */
typedef struct {
    const Dependence *dependence;
    const Directive *directive; /* of that loop, section or task */
    const char *clauses;        /* its text, and that of the directives around it */
    bool has_depend;            /* both ends lie in tasks whose `depend` clauses may order them */
} Crossing;

/* Crossing, for the directives in a statement or right before it. Those whose ends are both critical, atomic
 * or ordered are left out. The arena owns the list. */
GPtrArray *crossings_in(Arena *arena, Sources *sources, const Syntax *scope);

/* Whether the text of a directive has one of some words, given as "a|b", outside parentheses. */
bool directive_is(const Directive *directive, const char *words);
/* The arguments of all clauses with one of these names. */
const char *directive_arguments(Arena *arena, const char *text, const char *names);

#endif
