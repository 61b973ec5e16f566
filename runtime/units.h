/* The units that registered, and those of their functions that ran. */
#ifndef CUTASK_RUNTIME_UNITS_H
#define CUTASK_RUNTIME_UNITS_H

#include "runtime/runtime.h"

#pragma GCC visibility push(hidden)

typedef struct Unit {
    struct Unit *next;
    unsigned index;
    const char *records;
    const StaticInfo *statics; /* NULL once the unit has ended */
} Unit;

typedef struct {
    const Unit *unit;
    unsigned number; /* in the process, from 1 */
    const FunctionInfo *info;
    const BodyInfo *bodies;
    const SiteInfo *sites;
    const CallInfo *calls;
    const LoopInfo *loops;
    const int32_t *terms;
    const char *names;
    unsigned contexts, anchored; /* how many exact ones it has, and how many flat ones under a call */
    bool recurs;
} Function;

enum { FUNCTION_BITS = 20 };

/* In the order of their registration. */
extern Unit *units;

Unit *unit_add(const char *records, const StaticInfo *statics);
/* A word of a head's tables, which are a string and so may lie at any address. */
uint32_t head_word(const FunctionHead *head, size_t offset);
/* The function behind a head, which it makes on first use. */
Function *function_meet(FunctionHead *head);

#pragma GCC visibility pop

#endif
