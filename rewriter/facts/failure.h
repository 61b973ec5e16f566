/* The paths of a region that report an error and end the process. */
#ifndef CUTASK_FACTS_FAILURE_H
#define CUTASK_FACTS_FAILURE_H

#include "facts/region.h"

typedef enum {
    FAILURE_MEMORY,    /* an allocation gave nothing, which no input decides */
    FAILURE_ASSERTION, /* the program holds it to be impossible, and ends without flushing its output */
    FAILURE_INPUT,     /* any other */
} FailureKind;

typedef struct {
    FailureKind kind;
    const RoutineBlock *entry;
    const Node *branch;  /* that leads to it; NULL where none does */
    const Node *witness; /* the last node before it, which tells the statement that it belongs to */
    GPtrArray *reads;    /* Node: the loads on the way to the end */
    GPtrArray *frees;    /* Node: the stores on that way that end a heap block */
    GHashTable *checked; /* use failure_checks */
    GPtrArray *tested;   /* use failure_tested */
} Failure;

/* Whether a call is that of a failed `assert`. */
bool failure_is_assertion(const Node *call);

/* Failure: one for each way into one of region->failures. The region's arena owns them. */
GPtrArray *failures_of(Region *region);

/* Whether what a base holds decides on the failure. One that is local to an iteration never does. */
bool failure_checks(Region *region, Failure *failure, const Base *base);
/* Access: the reads that decide on the failure. */
const GPtrArray *failure_tested(Region *region, Failure *failure);
/* The read by which a pass picks an element, or a divisor, from what an earlier pass has tested; or NULL.
 * `all` has the Failures of the loop. */
const Access *failure_protects_neighbour(Region *region, Failure *failure, const GPtrArray *all);
/* The read by which every pass picks an element, or a divisor, from what only the first one tests; or NULL.
 */
const Access *failure_protects_later_passes(Region *region, Failure *failure);
/* An access that a later pass would make past the end, where the check is `i == size`; or NULL. */
const Access *failure_marks_end(Region *region, const Failure *failure);
/* Whether the check looks for a constant, such as null or -1, at which an array of unknown length may end. */
bool failure_finds_terminator(Region *region, const Failure *failure);
/* Whether what a load finds goes into an address or a divisor. */
bool failure_can_trap(Region *region, const Node *load);
/* Whether a load of a report can show what an access of the same region writes. */
bool failure_shows(Region *region, const Node *load, const Access *write);
/* Whether its report frees the block that an access uses. */
bool failure_frees(Region *region, const Failure *failure, const Access *access);

#endif
