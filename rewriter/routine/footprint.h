/* The objects that a call of the C++ library can touch, as a tree that the types of its arguments span. */
#ifndef CUTASK_ROUTINE_FOOTPRINT_H
#define CUTASK_ROUTINE_FOOTPRINT_H

#include "routine/reach.h"
#include "routine/routine.h"
#include "routine/standard.h"

typedef struct Cell Cell;

typedef enum {
    CELL_ARGUMENT,  /* a pointer that is passed as argument `index`; it lies in no memory */
    CELL_REFERRED,  /* what argument `index` refers to */
    CELL_COPIED,    /* the struct that is passed as argument `index` */
    CELL_RESULT,    /* the struct that the call returns */
    CELL_TEMPORARY, /* one that the library makes for a callback */
    CELL_FRESH,     /* one that it allocates */
    CELL_MEMBER,    /* `offset` bytes into the parent */
    CELL_ITEM,      /* any element of the parent, which is an array */
    CELL_STORAGE,   /* any element that the parent owns */
    CELL_TARGET,    /* what the parent points to */
} CellKind;

struct Cell {
    CellKind kind;
    Cell *parent;
    const Shape *shape;
    int index; /* of the argument that it stems from; or -1 */
    gint64 offset;
    const Shape *pointee;  /* where it holds a pointer that owns nothing */
    const Cell *end;       /* of such a pointer, the one that ends its range; or NULL */
    bool is_range;         /* a TARGET that is any element before or after the pointer */
    bool is_many;          /* it stands for more than one object */
    bool is_data;          /* the library only stores and copies its pointers */
    bool is_users;         /* it lies inside a class of the user's */
    bool is_new;           /* it has no value when the call starts */
    bool is_untouched;     /* the call only tells where it is */
    bool is_last;          /* a TEMPORARY that stands for a shared object whose last owner ends */
    bool writes;           /* the call changes it */
    bool writes_through;   /* and what its pointers lead to */
    Node *address, *value; /* for build_standard.c */
};

/* A callback, with what it can be given. */
typedef struct {
    const Callback *callback;
    GPtrArray *choices; /* for each parameter, a list of Cells: the objects, or the holders of the pointer */
    Cell *result;       /* NULL unless that is built in memory */
} Invocation;

typedef struct {
    Arena *arena;
    const Prototype *prototype;
    unsigned uses;
    GPtrArray *cells; /* each after its parent */
    GPtrArray *invocations;
    Cell *result; /* or NULL */
    bool is_beyond;
} Footprint;

/* NULL where the types do not tell what the call touches. `stream` is the class of the string stream that the
 * first argument is a part of, or NULL. */
Footprint *footprint_of(Arena *arena, const Prototype *prototype, unsigned uses, const Reach *reach,
                        const Shape *stream);

/* Whether a pointer to the one type can become a pointer to the other. */
bool footprint_converts(const Shape *from, const Shape *to);

#endif
