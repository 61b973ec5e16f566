/* What a program does that depends on its threads: the state that it gives to the one it runs on, and the
 * threads that it starts itself. */
#ifndef CUTASK_ROUTINE_THREADS_H
#define CUTASK_ROUTINE_THREADS_H

#include "routine/routines.h"
#include "routine/succession.h"

/* The code that a piece of state matters to. */
typedef enum { CONCERNS_ALL, CONCERNS_REALS, CONCERNS_LOCALE } Concern;

/* The state that a patch can hand from one thread to others. */
typedef enum {
    CARRY_MODE = 1 << 0,  /* with <fenv.h> */
    CARRY_MXCSR = 1 << 1, /* with built-ins, since the program may not link the math library */
    CARRY_FLAGS = 1 << 2, /* the floating-point exceptions, back to the first thread */
    CARRY_LOCALE = 1 << 3,
    CARRY_ERRNO = 1 << 4, /* likewise back */
    CARRY_MASK = 1 << 5,  /* the threads block the signals that are sent to the process, once they are done */
    CARRY_FORK = 1 << 6,  /* a child runs the code alone */
    CARRY_STACK = 1 << 7, /* so does a thread whose team has too small a stack */
    /* Of a pipeline. */
    CARRY_STAGE_ERRNO = 1 << 8, /* from its tasks back to the first thread */
    CARRY_FIRST_ERRNO = 1 << 9, /* a task leaves the first thread's value alone when it runs there */
} Carry;

/* A call that only its own thread takes part in, and the code that must therefore stay on that thread. */
typedef struct {
    const Stmt *call;
    const char *effect; /* completes "the call ..." */
    const Succession *code;
    bool comes_first; /* that code runs before the call */
    Concern concern;
    unsigned carry; /* the Carry with which that code can move all the same; or 0 */
} ThreadRule;

struct Threads {
    GPtrArray *rules;          /* ThreadRule */
    const Function *allocator; /* the program's own malloc or the like; or NULL */
    /* Of the threads that the program starts: */
    const Function *entry; /* a function that one of them runs; NULL if there are none */
    GHashTable *named;     /* a static Variable, to a Stmt of theirs that names it */
    bool uses_pointers;    /* they read memory that a pointer leads to */
    bool walks_memory;     /* and not only the members of what they were handed */
};

/* The arena owns it. */
const Threads *threads_of(Arena *arena, const Program *program);

/* Whether a call answers differently on another thread, though GCC may take it for pure. */
bool threads_bind_call(const Stmt *call);
/* Adds the names by which source text changes or needs the state of its thread that is of this concern. */
void threads_add_names(Concern concern, GPtrArray *names);
/* From thread_rules.c, for threads_of. */
GPtrArray *thread_rules_of(Arena *arena, const Program *program);

#endif
