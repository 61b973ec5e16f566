/* The statements of one block as a graph: what each touches, and which must keep their order. It is what
 * all task patterns decide on. Everything lives on the checker's scratch arena. */
#ifndef CUTASK_LEGAL_SEQUENCE_H
#define CUTASK_LEGAL_SEQUENCE_H

#include "legal/evidence.h"
#include "legal/split.h"

/* A block with more statements is planned in parts. */
enum { MOST_PIECES = 62 };

/* Bit i stands for piece i. */
typedef guint64 PieceSet;
#define PIECE(index) ((PieceSet)1 << (index))

/* 0 for the empty set. */
static inline int piece_last(PieceSet set)
{
    return set ? 63 - __builtin_clzll(set) : 0;
}

typedef struct {
    int index;
    const Syntax *syntax;
    GPtrArray *accesses;
    double work;
    Verdict *code; /* what evidence_check_code finds */
    bool fails;    /* it can end the process with an error */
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
    Verdict *grounds;     /* on which the other accesses stay apart */
} Link;

typedef struct {
    Inquiry *inquiry;
    GPtrArray *pieces, *usages;
    Link *links[2]; /* by When */
} Sequence;

/* The work of the statements in a span, over all runs. */
double sequence_work(const Definition *definition, Span span);
/* Whether the text can be moved, and indented further. */
bool sequence_can_move(const Syntax *statement);
/* Syntax: the statements of a loop's body. */
GPtrArray *sequence_body(Arena *arena, const Syntax *loop);

/* The statement of `split`, which may be NULL, makes two pieces. */
Sequence *sequence_new(Inquiry *inquiry, const GPtrArray *statements, const SplitCall *split);
const Piece *sequence_piece(const Sequence *sequence, int index);
/* Under WHEN_LATER_PASS, `second` runs in the later iteration, and need not stand later. */
const Link *sequence_link(Sequence *sequence, int first, int second, When when);
Usage *sequence_usage(const Sequence *sequence, const Base *base);
/* The pieces among which a value of the variable flows, to or from this one. `*from_outside` tells that
 * such a value comes into the region or leaves it. */
PieceSet sequence_web(const Sequence *sequence, const Usage *usage, int index, bool *from_outside);
/* Whether a conflict is gone once each web of its variable has storage of its own. */
bool sequence_renames(const Sequence *sequence, const Conflict *conflict, int first, int second);
/* Whether one of the two declares a name that the other uses. */
bool sequence_shares_name(const Sequence *sequence, int first, int second);
bool sequence_declares(const Piece *piece, const Variable *variable);
double sequence_work_of(const Sequence *sequence, PieceSet set);

#endif
