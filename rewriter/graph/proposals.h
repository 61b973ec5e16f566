/* The groups of instructions that a function's cut tree proposes to run side by side.
 *
 * A proposal is a hint, never evidence: groups overlap where their CUs do, dependences may cross them in both
 * directions, and branches belong to none. */
#ifndef CUTASK_GRAPH_PROPOSALS_H
#define CUTASK_GRAPH_PROPOSALS_H

#include "profile/model.h"

typedef struct {
    GPtrArray *stmts; /* Stmt, by id; one that another group holds too must run before, or be replicated */
    GPtrArray *roots; /* Stmt: its stores and calls, which no other group has as roots */
    double work;
} CutGroup;

typedef struct {
    GPtrArray *groups; /* CutGroup, the heaviest first: at least two, each with real work */
    CutGroup peeled;   /* what the cuts above took off: it runs before, runs after, or is replicated */
} CutProposal;

/* CutProposal, from the coarsest to the finest; the arena owns them. The walk passes the cuts that only peel
 * off something cheap, and each proposal splits the heaviest group of the one before. */
GPtrArray *cut_proposals(Arena *arena, const Function *function);

#endif
