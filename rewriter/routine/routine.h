/* A routine is one function with all of its callees inlined, run or not: what every later fact is read from.
 *
 * All storage is memory here. Even the scalars that the function names are objects, with a LOAD for each
 * use and a STORE for each assignment, and a library call is its LOADs and STOREs and then a CALL. Where
 * the value of a load is certain, `value` leads to it, through made-up PHIs if need be.
 *
 * A recursive callee is inlined once. A further call of it is a folded CALL, and its parameters are MERGEs
 * of all the arguments. Exceptions have no edges: a call that can throw is a hazard. */
#ifndef CUTASK_ROUTINE_ROUTINE_H
#define CUTASK_ROUTINE_ROUTINE_H

#include "base/limits.h"
#include "routine/outside.h"
#include "routine/routines.h"
#include "source/settings.h"

typedef struct Effect Effect;
typedef struct Frame Frame;
typedef struct Node Node;
typedef struct RoutineBlock RoutineBlock;
typedef struct RoutineLoop RoutineLoop;

/* One inlined call, or the routine's own function. */
struct Frame {
    const Function *function;
    const Frame *parent;
    const Stmt *call;    /* in the parent's function */
    const Stmt *root;    /* the statement of the routine's own function that leads here; NULL for its frame */
    const Frame *repeat; /* the outermost frame, this or above, onto which a recursion folds; or NULL */
    bool is_summary;     /* its nodes stand for the function's summary */
    RoutineBlock *entry;
    Node **parameters;   /* the value of each at the entry */
    GPtrArray *contexts; /* Context: the call paths that it stands for; NULL where the profile cannot tell */
};

typedef enum {
    OBJECT_VARIABLE,
    OBJECT_CONSTANT, /* a string, or a library's table */
    OBJECT_STATE,    /* a library's hidden state, such as "rand" or "stdout" */
    OBJECT_ERRNO,
} ObjectKind;

/* The state that output to standard error changes, where no run made it. */
#define STATE_OF_MESSAGES "stderr"

typedef struct {
    ObjectKind kind;
    const Variable *variable;
    const Frame *frame;  /* of a local */
    const char *name;    /* for messages; the text of a constant */
    bool in_register;    /* a scalar of the routine's own function whose address is not taken */
    bool escapes;        /* a pointer of unknown origin may lead to it */
    bool tracked;        /* every access to it is known, so its loads can have a `value` */
    GPtrArray *accesses; /* Node: the LOADs, STOREs and CLOBBERs that visibly lead to it, in order */
    Node *size;          /* in a generic routine, the bytes of an array whose length macros give; or NULL */
    GHashTable *slots;
    int refill; /* the cache of facts/refill.c */
} Object;

typedef enum {
    OP_UNKNOWN, /* some value, made from `in` */
    OP_INTEGER,
    OP_REAL,
    OP_FUNCTION,
    OP_MACRO,     /* the value of `macro`, in a generic routine */
    OP_ADDRESS,   /* of `object` */
    OP_PARAMETER, /* number `integer` of the routine's own function */
    OP_CONTENT,   /* what `object` holds at offset `integer`, at the entry or after the write in[0] */
    OP_COPY,
    OP_CONVERT,
    OP_WITHIN, /* in[0], as the start of an array of in[1] bytes that an access must not leave */
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_NEGATE,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_NOT,
    OP_MIN,
    OP_MAX,
    OP_ABS,
    OP_LESS,
    OP_AT_MOST,
    OP_GREATER,
    OP_AT_LEAST,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_PHI,     /* one input for each predecessor; a made-up one has an `object` */
    OP_MERGE,   /* one of its inputs, at some depth of a recursion */
    OP_LOAD,    /* from in[IN_ADDRESS] */
    OP_STORE,   /* of in[IN_VALUE] to in[IN_ADDRESS] */
    OP_CLOBBER, /* what in[IN_ADDRESS] holds becomes undefined */
    OP_CALL,    /* of a function that is not inlined, with its arguments */
    OP_BRANCH,  /* to the first successor if in[0], else to the second */
    OP_SWITCH,
    OP_RETURN, /* from the routine's own function */
} Op;

/* The inputs of a LOAD or STORE. The size, in bytes, and the value are NULL where they are not known. */
enum { IN_ADDRESS, IN_SIZE, IN_VALUE };

/* What makes a node more than its loads and stores. */
typedef enum {
    HAZARD_NONE,
    HAZARD_UNKNOWN,   /* a callee of unknown effects */
    HAZARD_TOO_LARGE, /* one that is past the limit of inlining */
    HAZARD_JUMP,      /* setjmp, longjmp or an exception */
    HAZARD_ASSEMBLY,
    HAZARD_VOLATILE,
    HAZARD_ENDS,  /* the process ends, and not with an error */
    HAZARD_FAILS, /* the process ends with an error */
} Hazard;

struct Node {
    int id;
    Op op;
    Type type;
    RoutineBlock *block;
    int position; /* in the block; a made-up node has that of the node it stems from, a PHI -1 */
    const Frame *frame;
    const Stmt *stmt; /* NULL for the passing of the routine's own parameters */
    Node **in;
    int count;
    GSList *users;  /* Node: those that have it as an input, or as their `value` */
    Node *value;    /* of a LOAD or a needless PHI, where it is certain */
    Object *object; /* ADDRESS, CONTENT, a made-up PHI; and an access that has a constant offset in one */
    gint64 integer; /* also that offset */
    double real;
    const Operand *function;    /* FUNCTION */
    const Reference *reference; /* of an access that the code spells */
    const Node *origin;         /* the pointer or address that `reference` starts from */
    const Node *releaser; /* the shared pointer whose change may end the object that an access stands for */
    const LibcFunction *library; /* of a CALL, and of the accesses that it makes */
    const Effect *effect;        /* of a summary, that an access stands for */
    const Frame *folded;         /* the frame that a recursive CALL enters again */
    const char *name;            /* of a callee */
    const Macro *macro;
    Hazard hazard;
    Limit limit;         /* that a callee of HAZARD_TOO_LARGE is past */
    bool has_plain_type; /* C's aliasing rules hold for an access that has no `reference` */
    bool partly;         /* the access may stop short of its size */
    bool string;         /* the access ends at a terminator */
    bool stream;         /* the access stands for the state of a stream */
    bool frees;          /* the STORE ends a heap block */
    bool owns;           /* by the pointer that it loads or stores, a C++ container owns its elements */
    bool is_unwatched;   /* the runs may not have seen it, as the C++ library has no probes */
    bool draws;          /* the STORE moves a generator of random numbers on */
    int ordinal;         /* of a LOAD among those of one call of the C++ library, from 1 */
    GPtrArray *roots;
};

struct RoutineBlock {
    int order; /* its index in Routine.blocks */
    GPtrArray *nodes;
    GPtrArray *predecessors, *successors;
    const RoutineLoop *loop; /* innermost */
    const Frame *frame;
    const Block *block;      /* of which it is a piece */
    RoutineBlock *dominator; /* immediate */
    int first, last;         /* its subtree of the dominator tree, in preorder */
    guint64 runs;            /* how often the runs executed it on this call path */
    bool is_idle;            /* it stands for code of a summarized callee that no run reached */
    bool fails;              /* every path from it ends the process with an error */
    bool ends_soon;          /* and no loop lies on the way, so no region can start after it */
};

struct RoutineLoop {
    const Loop *loop;
    const Frame *frame;
    const RoutineLoop *parent;
    int depth; /* from 1 */
    RoutineBlock *header, *preheader;
    RoutineBlock *latch; /* NULL where it cannot repeat */
    int last;            /* its blocks are those from header->order to this */
    GPtrArray *exits;    /* RoutineBlock: those outside it that it branches to */
};

struct Routine {
    Arena *arena;
    Routines *routines;
    const Function *function;
    GPtrArray *frames; /* the function's own comes first */
    GPtrArray *blocks; /* each after its predecessors, back edges aside; a loop's are consecutive */
    GPtrArray *loops;
    GPtrArray *objects;
    GPtrArray *unknown_calls; /* Node: they may change any variable of static storage */
    GHashTable *by_variable, *macros;
    Node *result_place; /* where its function builds a result that is returned in memory; or NULL */
    int node_count;
};

/* A point between two nodes: just before `position`. */
typedef struct {
    RoutineBlock *block;
    int position;
} Point;

/* Owned by `routines`. NULL for a function that is opaque, or has a cycle that is no natural loop. */
Routine *routine_of(Routines *routines, const Function *function);

/* The same, but `owner` owns it, and it is built anew. */
Routine *routine_build(Routines *routines, const Function *function, Arena *owner);

/* The loop of the routine's own function; NULL where it cannot be reached. */
const RoutineLoop *routine_loop(const Routine *routine, const Loop *loop);
/* The object of a local of the routine's own function or of a static variable; NULL if it is not used. */
Object *routine_object(const Routine *routine, const Variable *variable);

/* The value of a macro, in a generic routine. */
Node *routine_macro(Routine *routine, const Macro *macro);

/* The BRANCH or SWITCH that ends it, or NULL. */
Node *block_branch(const RoutineBlock *block);
bool block_is_header(const RoutineBlock *block);
bool routine_dominates(const RoutineBlock *a, const RoutineBlock *b);
bool routine_loop_holds(const RoutineLoop *loop, const RoutineBlock *block);
/* Whether `to` can follow `from` without a back edge. */
bool routine_leads_to(const Routine *routine, const Node *from, const Node *to);

/* ---- Nodes ---- */

bool node_dominates(const Node *a, const Node *b);
bool node_is_before(const Node *a, const Node *b);
/* Follows copies and known values. */
Node *node_source(const Node *node);
/* Follows conversions too, though they may change the value. */
const Node *node_unconverted(const Node *node);
/* Vectors and complex numbers have no type of their own here, and count. */
bool type_may_be_real(Type type);
/* Whether the source is an integer constant; `value` may be NULL. */
bool node_is_integer(const Node *node, gint64 *value);
/* Whether two nodes are the same operations on the same leaves. Loads count as equal where their
 * addresses are, so the caller must know that the memory stays as it is. */
bool node_is_same(const Node *a, const Node *b);
/* The same, but true where they agree as far as the limit lets them be compared. */
bool node_may_be_same(const Node *a, const Node *b);
/* The statement of the routine's own function that the node is part of, or NULL. */
const Stmt *node_root(const Node *node);
/* Its own place, or that of the nearest call in the user's code. */
Place node_place(const Node *node);
/* How often the runs executed its block on this call path. */
guint64 node_runs(const Node *node);
/* Whether a site of the profile is this node's statement on this call path. */
bool node_is_site(const Node *node, Site site);
/* Node: where a pointer can come from: ADDRESSes, PARAMETERs, allocations, and loads of unknown value. */
GPtrArray *node_roots(Routine *routine, const Node *pointer);
bool node_allocates(const Node *node);
/* Whether the pointers among its inputs go out of sight. */
bool node_hides_pointers(const Node *node);
/* Whether an access stands for a call of the C++ library. */
bool node_is_of_library(const Node *access);
/* A library call whose result depends on its arguments alone. */
bool node_is_pure_call(const Node *node);
/* A call of a function that is only declared pure: it may read whatever its library can reach. */
bool node_reads_unseen(const Node *node);
/* Whether an access can touch only objects of its own type. */
bool node_has_plain_type(const Node *access);
/* Whether C's aliasing rules keep two accesses apart. */
bool node_types_differ(const Node *a, const Node *b);

/* A PHI that picks one of two values by a comparison. */
typedef struct {
    Node *branch, *test, *if_true, *if_false;
} Conditional;
bool node_selects(const Node *phi, Conditional *conditional);

/* What a tracked object holds at a point; NULL for one that is not tracked. */
Node *routine_value_at(Routine *routine, Object *object, gint64 offset, Type type, Point point);

#endif
