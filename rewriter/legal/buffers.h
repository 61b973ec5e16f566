/* Storage that a later item of a pipeline would overwrite while an earlier one needs it, and of which each
 * item can have its own. All lives on the region's arena, but for what a plan keeps: shares, grounds and
 * texts. */
#ifndef CUTASK_LEGAL_BUFFERS_H
#define CUTASK_LEGAL_BUFFERS_H

#include "legal/graph.h"
#include "legal/sharing.h"

typedef enum {
    BUFFER_VARIABLE, /* a scalar, a struct or an array that only the loop's own text names */
    BUFFER_BLOCK,    /* what a pointer leads to */
    BUFFER_STATIC, /* a variable that callees name: each thread has one, and the items take its bytes along */
    BUFFER_LINE,   /* the block that getline fills and grows */
    BUFFER_OBJECT, /* a C++ object, with all that it owns */
    BUFFER_CONTEXT, /* a struct whose members serve different stages */
    BUFFER_MEMBER,  /* one that the loop writes */
} BufferKind;

typedef struct Buffer Buffer;
struct Buffer {
    BufferKind kind;
    const Base *base;
    GPtrArray *bases;           /* Base: all that it stands for, `base` included */
    const Variable *variable;   /* NULL for a block */
    Usage *usage;               /* of a BUFFER_VARIABLE; else NULL */
    Share *share;               /* of a block or a static variable */
    PieceSet touches, writes;   /* the tail counts as piece 0 */
    PieceSet with[MOST_PIECES]; /* for each piece, those that must be in its stage */
    bool is_scratch; /* no value flows between items. Else its writer keeps it, and hands on a snapshot */
    bool copy_in;
    Grounds *grounds;
    const Variable *room; /* of a line: it holds the block's size */
    /* Of a context. */
    GPtrArray *members; /* Buffer */
    const char *type;   /* unless NULL, the copy has this one, which lacks a `const`; an object has one too */
    /* Of a member, and of a block that a context points to. */
    const Buffer *context;
    const char *suffix; /* as in Member */
    bool is_array;
    gint64 size; /* of a context too */
};

typedef struct {
    PieceGraph *graph;
    PieceSet tail;       /* the pieces that the first stage runs after it has handed on an item */
    GPtrArray *all;      /* Buffer: those that have been asked for */
    GHashTable *by_base; /* to its Buffer, or to NULL where it cannot have one */
    bool takes_doubts;   /* what may be scratch counts as such, with a doubt */
    bool has_doubts;     /* there is such storage */
} Buffers;

Buffers *buffers_new(PieceGraph *graph, PieceSet tail);
/* NULL where the items cannot have their own. */
Buffer *buffers_find(Buffers *buffers, const Base *base);
/* Has the copies of a block start with its bytes, which takes its size. */
bool buffer_copy_whole(Inquiry *inquiry, const Buffer *block);
/* As `job->in`. */
const char *buffer_member_path(Arena *arena, const Variable *context, const char *suffix);

/* ---- For the files of the kinds ---- */

/* Adds the accesses of a piece that are of a base to `touches` and `writes`. */
void buffer_add_base(const Buffers *buffers, Buffer *buffer, const Base *base);
void buffer_add_access(const Buffers *buffers, Buffer *buffer, const Piece *piece, const Access *access);
/* Whether the first stage touches it after it has handed on an item. */
bool buffer_is_used_late(const Buffers *buffers, const Buffer *buffer);
/* Tells scratch from state, for accesses of the buffer's base that lie between two offsets, or else anywhere
 * if both are 0. False where another name may lead to the same bytes. */
bool buffer_classify(Buffers *buffers, Buffer *buffer, const GPtrArray *accesses, gint64 begin, gint64 end);

/* Each fills in a new buffer for its base, or fails. */
bool buffer_as_line(Buffers *buffers, Buffer *buffer);
bool buffer_as_object(Buffers *buffers, Buffer *buffer);
bool buffer_as_context(Buffers *buffers, Buffer *buffer);
bool buffer_as_block_of_context(Buffers *buffers, Buffer *buffer);
/* Fills in the share of a block whose `context` is known. */
bool buffer_measure_in_context(Inquiry *inquiry, const Buffer *block);

/* ---- buffer_pointers.c ---- */

/* A pointer that one stage hands to another would still lead to the original, so such pieces must share a
 * stage. Adds them to `with`. False where a pointer outlasts its pass. */
bool buffer_keep_pointers(const Buffers *buffers, Buffer *buffer);

#endif
