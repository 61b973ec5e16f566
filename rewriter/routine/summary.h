/* A summary stands for a callee that is not inlined: what it reads and writes, by parameter, static variable
 * or hidden state, with a path and a range. It widens from a range to the whole object, and from there to any
 * pointer. facts/summarize.c makes summaries, and build_summary.c lowers them to loads and stores, as a row
 * of the library's table is lowered. The arena of the Routines owns them. */
#ifndef CUTASK_ROUTINE_SUMMARY_H
#define CUTASK_ROUTINE_SUMMARY_H

#include "routine/routine.h"

typedef struct Origin Origin;

enum { AMOUNT_DEGREE = 4 };

typedef struct {
    gint64 factor;
    int degree;
    const Origin *values[AMOUNT_DEGREE];
} AmountTerm;

/* A sum of products of the numbers that a call starts with. */
typedef struct {
    int count;
    AmountTerm terms[];
} Amount;

typedef enum {
    ORIGIN_PARAMETER, /* number `index` */
    ORIGIN_ARGUMENT,  /* the address of the struct that is passed by value as parameter `index` */
    ORIGIN_RESULT,    /* the address at which the caller wants the result */
    ORIGIN_VARIABLE,  /* the address of `variable`, which has static storage */
    ORIGIN_STATE,     /* the address of a library's hidden state */
    ORIGIN_LOADED,    /* what is loaded `offset` bytes after `holder` */
    ORIGIN_MACRO,     /* the value of `macro`, in a generic routine */
    ORIGIN_FRESH,     /* a block that the call allocates */
    ORIGIN_ANY,       /* a pointer that cannot be traced */
} OriginKind;

/* A pointer or number, as the caller can compute it. */
struct Origin {
    OriginKind kind;
    Type type;
    int index;
    const Variable *variable;
    const Macro *macro;
    ObjectKind state;
    const char *name; /* of the state */
    const Origin *holder;
    const Amount *offset;       /* NULL where it is not known */
    const Reference *reference; /* that spells the load, starting at `holder`; or NULL */
    bool has_plain_type, owns;
    const LibcFunction *allocator;
};

/* What the callee has done to the bytes before it reads them. */
typedef enum {
    PRIOR_NOTHING, /* perhaps nothing */
    PRIOR_BOUNDED, /* it has written as far as it reads, on the word of the runs */
    PRIOR_WRITTEN,
} Prior;

struct Effect {
    const Origin *pointer;
    const Amount *low, *size; /* NULL where not known */
    bool writes;
    bool is_certain; /* every call that returns writes all of the range */
    bool is_tight;   /* every call that returns touches both ends of the range */
    Prior prior;     /* of a read */
    bool ran, on_failure;
    Type type; /* of all its accesses, where C's aliasing rules hold for them; else of no kind */
    bool stream, frees;
    const LibcFunction *library; /* that touches a state or a stream */
    const char *name;            /* of that function */
    GPtrArray *values;           /* Origin: the pointers that it may store */
    GHashTable *stmts;           /* the statements that make its accesses */
    const Stmt *call;            /* of the C++ library, that it stands for in place of a summary; or NULL */
    const GPtrArray *arguments;  /* Node: those of that call */
};

/* A call inside the callee that is more than its loads and stores. */
typedef struct {
    const Stmt *stmt;
    const char *name;
    const LibcFunction *library;
    int argument_count;
    Hazard hazard;
    Limit limit;
    bool ran;
} InnerCall;

/* Pointers that the callee compares or subtracts. */
typedef struct {
    Op op;
    const Origin *first, *second; /* the second is NULL for null */
    bool ran;
} AddressTest;

struct Summary {
    GPtrArray *effects;    /* Effect */
    GPtrArray *calls;      /* InnerCall: one for each library function and each kind of hazard */
    GPtrArray *results;    /* Origin: what a returned pointer may lead into */
    GPtrArray *stored;     /* Origin: the pointers that it puts into memory, its own included */
    GPtrArray *numbered;   /* Origin: the pointers that it turns into numbers */
    GPtrArray *functions;  /* all that it can reach */
    GPtrArray *tests;      /* AddressTest */
    const Stmt *real_stmt; /* one that computes with floating-point numbers; or NULL */
    const Stmt *division;  /* one that divides integers, perhaps by zero; or NULL */
    const Amount
        *stacked; /* the bytes of its arrays of run-time length, as far as a caller can tell; or NULL */
    const LibcFunction *stacker; /* that allocates them */
    bool returns;
    bool reads_varargs; /* it prints its further arguments */
    bool takes_varargs; /* it fetches them with va_arg */
    bool is_lossless;   /* inlining would tell a caller nothing more */
};

/* NULL where the function has no routine, or writes through a pointer that cannot be traced. */
const Summary *summary_of(Routines *routines, const Function *function);
/* The summary, where it serves better than inlining does; else NULL. */
const Summary *summary_for_call(Routines *routines, const Function *function);

/* Stmt: those of the program that a load or a store stands for. The caller frees the list. */
GList *node_stmts(const Node *node);

/* Dependence: the flows that the runs saw start at a store. The caller owns the array. */
GPtrArray *node_flows(const Routines *routines, const Node *store);

#endif
