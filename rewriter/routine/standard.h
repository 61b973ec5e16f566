/* The C++ library by its interface. The standard promises that one of its functions touches only what its
 * arguments lead to, and changes only what it is given to change. So the types of a call tell its effects,
 * and standard.def holds what they do not tell. docs/cxx.md gives the rules.
 *
 * A container owns one block, to which its first word points. For a vector and a string that is so. For the
 * others it is a picture, in which the elements lie side by side in their order. It holds as long as no code
 * that knows better is inlined. */
#ifndef CUTASK_ROUTINE_STANDARD_H
#define CUTASK_ROUTINE_STANDARD_H

#include "profile/shape.h"
#include "routine/routine.h"

typedef enum {
    FAMILY_NONE,  /* a type of the user's, or no class */
    FAMILY_OTHER, /* a class without a row: the library follows the pointers in it */
    FAMILY_VALUE, /* it only holds its members */
    /* These own their elements. */
    FAMILY_VECTOR,
    FAMILY_STRING,
    FAMILY_DEQUE,
    FAMILY_NODES,
    /* These lead to elements that others own. */
    FAMILY_POSITION, /* a pointer in a class */
    FAMILY_CURSOR,   /* an iterator of the picture */
    FAMILY_VIEW,
    FAMILY_MOVER,
    FAMILY_INSERTER,
    FAMILY_REFERENCE, /* to one object */
    FAMILY_UNIQUE,
    FAMILY_SHARED,
    FAMILY_COUNTS, /* of the owners of a shared object, which the library keeps safe for threads */
    FAMILY_STREAM,
    FAMILY_STRING_STREAM,
    FAMILY_GENERATOR,
    FAMILY_STATELESS, /* a distribution that remembers nothing */
    FAMILY_INNER,     /* what a picture stands for */
    FAMILY_HELPER,    /* it has no bodies, and touches only what it is given */
    FAMILY_FREE,      /* for the rows of functions outside classes */
} Family;

typedef enum {
    ACTION_INLINE,
    ACTION_UNKNOWN,
    ACTION_TOUCH, /* by the types of its arguments */
    ACTION_SIZE,
    ACTION_EMPTY,
    ACTION_INDEX,
    ACTION_BEGIN,
    ACTION_END,
    ACTION_CURSOR,
} Action;

/* By default, `this` is changed unless it is const, and so is what is moved from. All else is read. */
typedef enum {
    USE_READS = 1 << 0,    /* `this` stays as it is */
    USE_SHALLOW = 1 << 1,  /* no element is touched */
    USE_KEYS = 1 << 2,     /* of a map's elements, only the keys are */
    USE_FORWARDS = 1 << 3, /* the arguments go to a constructor */
    USE_WRITES = 1 << 4,   /* it changes all that its arguments let it change */
    USE_OUTPUT = 1 << 5,   /* it writes through its last iterator */
    USE_MIDDLE = 1 << 6,   /* its range is the first and the third iterator */
    USE_TWO = 1 << 7,      /* a second range follows the first */
    USE_THROWS = 1 << 8,   /* it rejects some arguments */
    USE_RELEASES = 1 << 9, /* the object that `this` points to may end */
    USE_MAKES = 1 << 10,   /* the result points to a new object */
    USE_IF_CODE = 1 << 11, /* it is inlined where the elements are plain bytes */
    USE_IF_DEQUE = 1 << 12,
    USE_IF_OWNER = 1 << 13, /* it is inlined unless it gets a container or a stream */
    USE_SETS = 1 << 14,     /* nothing of `this` is left as it was */
    USE_CLOSED = 1 << 15,   /* it calls only the C library, through a pointer */
    USE_FOLDS = 1 << 16,    /* it gathers a number, which stays a variable so that it can be a reduction */
} Use;

typedef struct {
    Family family;
    const char *names;
    Action action;
    unsigned uses;
} StandardRow;

Family standard_family(const Shape *shape);
bool standard_owns(Family family);
/* Whether its code does not fit the picture, and so must not be inlined. */
bool standard_is_pictured(Family family);

/* The name of a function outside classes, or of an algorithm of std::ranges; else NULL. The caller frees it.
 */
char *standard_algorithm_name(const Prototype *prototype);
/* Whether the callee's row has USE_FOLDS. */
bool standard_folds(const Stmt *call);
/* NULL for a call that is inlined as any other. */
const StandardRow *standard_row(const Stmt *call);
/* Whether a function of the library that has no body touches only what it is given. */
bool standard_is_helper(const Prototype *prototype);

/* Whether a reference names one of the pointers by which a vector owns its elements. */
bool standard_names_storage(const Reference *reference);
/* The reference by which an access reaches such a pointer, be it through its address; or NULL. */
const Reference *standard_storage_of(const Node *access);
/* How far the pointer that a load with `owns` reads lies behind the first one of its container. */
gint64 standard_place_in_owner(const Node *load);

#endif
