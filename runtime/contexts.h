/* A context is one function on one call path. Nothing happens when a call returns. */
#ifndef CUTASK_RUNTIME_CONTEXTS_H
#define CUTASK_RUNTIME_CONTEXTS_H

#include "runtime/units.h"

#pragma GCC visibility push(hidden)

/* An exact context has one caller. A flat one serves many paths, which share only their start: up to the
 * call `call` of `parent`, or else up to the loop `loop`. It tracks none of its loops that make calls. */
typedef struct Context {
    struct Context *next;
    Function *function; /* NULL for the root */
    struct Context *parent;
    const CallSlot *call;
    LoopSlot *loop;        /* the innermost tracked loop around it */
    unsigned *records;     /* for each body, the number of its record in the profile, from 1; or 0 for none */
    struct Context *level; /* the nearest, itself included, that lies inside a recursion and is flat or a
                              further call of a function on its path; or NULL */
    struct Site *reader;   /* see site_of_level */
    bool flat;
    bool folded;    /* deeper levels of a recursion use it too */
    bool recursive; /* flat, because it lies below the unrolled levels of a recursion */
    uint64_t slots[];
} Context;

/* A call that led to a context other than by making it its child. */
typedef struct Link {
    struct Link *next;
    const CallSlot *call;
    const Context *callee;
} Link;

/* A context comes after its parent. The root is not among them. */
extern Context *contexts;
extern Link *links;

/* Makes the root, which calls whatever has no instrumented caller. */
void contexts_start(void);
/* The hook `enter`. */
uint64_t *context_enter(FunctionHead *head);

static inline Context *context_of(uint64_t *slots)
{
    return (Context *)((char *)slots - offsetof(Context, slots));
}

static inline LoopSlot *context_loop(Context *context, size_t loop)
{
    return (LoopSlot *)&context->slots[probes_loop_word(context->function->info, loop)];
}

/* The innermost tracked loop that is, or holds, a loop as the tables number it. */
LoopSlot *context_tracked_loop(Context *context, uint32_t loop);
const CallInfo *call_info(const CallSlot *call);
const LoopInfo *loop_info(const LoopSlot *loop);

#pragma GCC visibility pop

#endif
