/* A region as a graph of pieces, which are statements or calls: what each touches, and an edge for each pair
 * that can conflict. Every pattern is decided on it. Everything lives on the checker's scratch arena. */
#ifndef CUTASK_LEGAL_GRAPH_H
#define CUTASK_LEGAL_GRAPH_H

#include "legal/evidence.h"
#include "legal/split.h"

/* A block with more statements is planned in parts. */
enum { MOST_PIECES = 62 };

/* Bit i stands for piece i. */
typedef guint64 PieceSet;
#define PIECE(index) ((PieceSet)1 << (index))

/* The set must not be empty. */
static inline int piece_first(PieceSet set)
{
    return __builtin_ctzll(set);
}

/* 0 for the empty set. */
static inline int piece_last(PieceSet set)
{
    return set ? 63 - __builtin_clzll(set) : 0;
}

typedef struct {
    int index;
    const Syntax *syntax;
    Span span; /* of the text whose code it stands for */
    GPtrArray *accesses;
    GPtrArray *ending; /* Access: those of them that end its objects, after all of a loop's body; or NULL */
    double work;
    Grounds *code;       /* what evidence_check_code finds */
    GPtrArray *failures; /* Failure: the ways in which it can end the process with an error */
    bool uses_stream;
    bool is_call; /* it is only the call of a SplitCall; the next piece is the rest of the statement */
} Piece;

/* How the pieces use a variable that only their own text names. */
typedef struct {
    const Base *base;
    const Variable *variable;
    PieceSet touches, writes;
    PieceSet exposed; /* those that can read what they have not written */
    PieceSet kills;   /* those that always write all of it */
    PieceSet hot;     /* those that write it in a loop of their own */
    bool live;        /* after the region */
    bool shared;      /* set by a pattern that cannot rename it */
} Usage;

/* Between an earlier piece and a later one. */
typedef struct {
    GPtrArray *conflicts; /* Conflict */
    Grounds *grounds;     /* on which the other accesses stay apart */
} Edge;

typedef struct PieceGraph PieceGraph;
struct PieceGraph {
    Inquiry *inquiry;
    GPtrArray *pieces, *usages;
    const SplitCall *split; /* the statement that makes two pieces; or NULL */
    /* Conflict: those of one edge. It adds to `grounds` why all other accesses stay apart. */
    GPtrArray *(*find_conflicts)(PieceGraph *graph, int first, int second, When when, Grounds *grounds);
    const void *finder;      /* what that function needs besides */
    Edge *edges[2];          /* by When, as they are asked for */
    GHashTable *temporaries; /* the answers of remedy_temporary */
};

/* The work of the statements in a span, over all runs. */
double graph_work(const Definition *definition, Span span);
/* Whether the text can be moved, and indented further. */
bool graph_can_move(const Syntax *statement);
/* Syntax: the statements of a block, or the one that stands in its place. */
GPtrArray *graph_statements(Arena *arena, Syntax *body);
/* Syntax: the statements of a loop's body. */
GPtrArray *graph_body(Arena *arena, const Syntax *loop);
/* A stand-in for the header of a region's loop. It has only a span, so it must be piece 0. */
Syntax *graph_header(const Region *region);

/* The statement of `split`, which may be NULL, makes two pieces. */
PieceGraph *graph_new(Inquiry *inquiry, const GPtrArray *statements, const SplitCall *split);
/* A loop as one piece, header and all. The inquiry's remedies must be chosen first. */
PieceGraph *graph_of_loop(Inquiry *inquiry);
/* For a graph whose pieces are no statements: all must be added before an edge is asked for. */
PieceGraph *graph_empty(Inquiry *inquiry);
Piece *graph_add(PieceGraph *graph, const Syntax *syntax, GPtrArray *accesses);

const Piece *graph_piece(const PieceGraph *graph, int index);
/* Under WHEN_LATER_PASS, `second` runs in the later iteration, and need not stand later. */
const Edge *graph_edge(PieceGraph *graph, int first, int second, When when);
Usage *graph_usage(const PieceGraph *graph, const Base *base);
/* The pieces among which a value of the variable flows, to or from this one. `*from_outside` tells that
 * such a value comes into the region or leaves it. */
PieceSet graph_web(const PieceGraph *graph, const Usage *usage, int index, bool *from_outside);
/* Whether a conflict is gone once each web of its variable has storage of its own. */
bool graph_renames(const PieceGraph *graph, const Conflict *conflict, int first, int second);
bool graph_uses_name(const Piece *user, const Piece *declaration);
/* Whether one of the two declares a name that the other uses. */
bool graph_shares_name(const PieceGraph *graph, int first, int second);
/* Conflict: those that keep the objects of a piece from ending before a later piece has run; or NULL. */
GPtrArray *graph_outlasts(PieceGraph *graph, int first, int second, Grounds *grounds);
bool graph_declares(const Piece *piece, const Variable *variable);
bool graph_writes(const Piece *piece, const Base *base);
double graph_work_of(const PieceGraph *graph, PieceSet set);

#endif
