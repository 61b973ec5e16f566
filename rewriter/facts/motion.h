/* How a pointer or a number changes from one pass of a loop, or one call of a recursion, to the next. */
#ifndef CUTASK_FACTS_MOTION_H
#define CUTASK_FACTS_MOTION_H

#include "routine/routine.h"

typedef enum {
    MOTION_NONE,    /* all passes have one value */
    MOTION_ONWARD,  /* each has a new one, if the tables that it is loaded from hold no pointer twice */
    MOTION_ERRATIC, /* anything else */
} Motion;

/* The passes that reach a block. */
typedef struct {
    Routine *routine;
    const RoutineLoop *loop; /* NULL for the calls of the block's recursion */
    const RoutineBlock *block;
} Passes;

/* Adds to `sources`, unless NULL, the loads of pointers on which the answer rests. */
Motion motion_of(Passes passes, const Node *value, GPtrArray *sources);

bool passes_hold(Passes passes, const Node *node);
/* Whether a value is a PHI that picks one of its inputs, and is no variable of a loop. */
bool node_is_choice(const Node *value);

#endif
