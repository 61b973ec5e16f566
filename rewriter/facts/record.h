/* A record is a number that the calls of a recursion share, that only improves, and that is read only to
 * compare a candidate or a bound with it. All of this is read from the first level, which stands for every
 * call. */
#ifndef CUTASK_FACTS_RECORD_H
#define CUTASK_FACTS_RECORD_H

#include "facts/region.h"

/* A branch on the record. */
typedef struct {
    const Node *branch;
    const Node *load;    /* of the record */
    const Node *rival;   /* what that is compared with */
    const Node *decider; /* `branch`, or a later one on the truth value that it computes */
    /* The successors of that for a rival that beats the record, and for one that does not. */
    const RoutineBlock *better, *worse;
    bool implies_better, implies_worse; /* no other rival leads there */
    bool is_strict;                     /* an equal rival counts as worse */
    GHashTable *arms;                   /* RoutineBlock: those that it decides on */
    const RoutineBlock *join;
} RecordTest;

typedef struct {
    const Node *store;
    const RecordTest *test; /* that admits it; NULL where its value is a minimum or maximum with the record */
} RecordStore;

typedef struct {
    Region *whole;
    GPtrArray *accesses; /* Access: those of the first level and its callees */
    GPtrArray *stores;   /* RecordStore */
    GPtrArray *tests;    /* RecordTest */
    bool falls;
} RecordUses;

/* `cell` has the accesses that another region of the routine makes to one place. NULL unless that is a
 * record. */
RecordUses *record_uses(Region *whole, const GPtrArray *cell);
/* RoutineBlock: those between a branch and its join, which is NULL where there is none. */
GHashTable *record_arms(Region *whole, const Node *branch, const RoutineBlock **join);
/* The statement of the user's that a node is part of, and the frame of that. */
const Stmt *record_users_statement(const Node *node, const Frame **frame);

#endif
