/* The cut tree of a graph of pieces, from which sections, replicated loops and task graphs take their groups.
 *
 * Minimum cuts divide the pieces until no side with real work is left to divide. A level of the tree is a set
 * of groups that holds each anchor once. No level has a cycle. It is only a proposal: legal/check.h decides.
 */
#ifndef CUTASK_PARTITION_PIECE_TREE_H
#define CUTASK_PARTITION_PIECE_TREE_H

#include "partition/piece_affinity.h"

/* What is to be cut. */
typedef struct {
    const PieceGraph *graph;
    const Affinities *affinities;
    PieceSet pieces;
    /* The pieces that the groups consist of. The others only lend their affinity to their closest neighbour,
     * and the pattern places or replicates them. */
    PieceSet anchors;
    const PieceSet *after; /* by piece: all that it must follow; or NULL */
    const PieceSet *ties;  /* by piece: the anchors that no cut may part from it; or NULL */
    double least_work;     /* of a side */
} Division;

typedef struct {
    PieceSet members; /* anchors */
    int parent;       /* -1 for the root */
    int sides[2];     /* of its cut; 0 in a leaf. Nothing in the first follows anything in the second */
    double affinity;  /* between those */
    bool is_cut;      /* the chosen level lies below it */
} PieceGroup;

typedef struct {
    const PieceGraph *graph;
    int count;
    PieceGroup groups[2 * MOST_PIECES]; /* a group comes before those inside it */
} PieceTree;

typedef struct {
    int count;
    PieceSet groups[MOST_PIECES]; /* in the order of their first pieces */
} Level;

/* Times, in work. The patch will also run on larger machines than the one that it is planned for. */
typedef struct {
    double planned; /* on the planned threads */
    double widest;  /* with a thread for each group */
} Price;

#define PRICE_OF_NONE ((Price){G_MAXDOUBLE, G_MAXDOUBLE})

/* What a pattern needs with these groups; PRICE_OF_NONE where it cannot use them. */
typedef Price LevelPrice(const Level *level, void *data);

/* The arena of the graph's region owns it. */
PieceTree *piece_tree_new(const Division *division);
/* Starts at the leaves, and takes back each cut that gains nothing in either time. Sides with no affinity are
 * joined only where that is faster, since another input may weigh them differently. */
Level piece_tree_choose(PieceTree *tree, LevelPrice *price_of, void *data);

#endif
