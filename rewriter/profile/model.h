/* The model of a profiled program: its code as GCC saw it, and what the runs observed.
 *
 * The code is GIMPLE in SSA form, before any optimization. Fields below "From the runs" are sums over
 * all runs and contexts. Work is counted in estimated instructions. The Program's arena owns
 * everything, and only costs_add changes it after profile_load. */
#ifndef CUTASK_PROFILE_MODEL_H
#define CUTASK_PROFILE_MODEL_H

#include "base/arena.h"

#include <stdbool.h>

typedef struct Block Block;
typedef struct Context Context;
typedef struct Function Function;
typedef struct Loop Loop;
typedef struct Operand Operand;
typedef struct Prototype Prototype;
typedef struct Shape Shape;
typedef struct Stmt Stmt;

typedef struct {
    const char *path; /* absolute, links resolved */
    const char *name; /* for messages and patches: relative to the current directory where it lies below */
    const char *md5;  /* of its bytes when compiled; "" where it could not be read, as under #line */
    bool system;
} ProgramFile;

/* A presumed location. All that comes from one macro call has the place of that call. */
typedef struct {
    const ProgramFile *file; /* NULL where GCC has none */
    int line, column;
} Place;

typedef struct {
    const char *path;
    bool system;
} HeaderFolder;

typedef struct {
    const char *id;
    const ProgramFile *source;
    const char *directory;
    bool cxx;
    bool has_shapes;  /* see profile/shape.h */
    GPtrArray *flags; /* char: the compiler's arguments */
    /* How GCC read it. A profile of release 0.1.0 has no standard, and the lists are empty. */
    const char *standard; /* a value for -std= */
    GPtrArray *features;  /* char: macros such as __AVX2__ */
    GPtrArray *folders;   /* HeaderFolder, in the order of the search */
    GPtrArray *files;     /* ProgramFile: all that it read */
    GPtrArray *functions; /* Function, in the order of the unit's records */
    GPtrArray *globals;   /* Variable */
} Unit;

typedef enum { TYPE_OTHER, TYPE_SIGNED, TYPE_UNSIGNED, TYPE_REAL, TYPE_POINTER, TYPE_AGGREGATE } TypeKind;

typedef struct {
    TypeKind kind;
    int bits; /* of a scalar; 1 for a boolean */
} Type;

static inline bool type_is_whole(Type type)
{
    return type.kind == TYPE_SIGNED || type.kind == TYPE_UNSIGNED;
}

typedef struct {
    const char *name;         /* NULL for one that GCC made up */
    const char *symbol;       /* of static storage; NULL for a local */
    const Function *function; /* the one that declares it; NULL at file scope */
    Place place;
    Type type;
    gint64 size;         /* in bytes; -1 if it is not constant */
    gint64 element_size; /* of what it points to, or of its first subscript; 0 if none, -1 if not constant */
    int rank;            /* the dimensions of an array, or of the array that it points to */
    bool is_static;      /* has static storage */
    bool is_public, is_defined, is_const, is_volatile, is_restrict, is_enum, is_reference, is_thread_local;
    bool is_vla;         /* the pointer behind a variable-length array, under the name of that array */
    bool is_class;       /* copying or ending it runs C++ code */
    bool address_taken;  /* static storage only: some code or initializer takes its address */
    bool in_initializer; /* an initializer does */
    const Shape *shape;  /* of one that a function declares, and that `is_class`; or NULL */
} Variable;

/* An SSA name. */
typedef struct {
    Type type;
    const Variable *variable; /* that it is a version of, or NULL */
    const Stmt *definition;   /* NULL for the value at the function's entry */
} Value;

/* One step from a base towards the bytes that a reference names: a field, an offset or a subscript. */
typedef struct {
    const char *field;
    gint64 offset;
    const Operand *index, *stride; /* NULL unless a subscript */
    gint64 scale;                  /* bytes in one unit of `stride` */
    const Operand *last;           /* the greatest subscript, where C bounds it; or NULL */
} Step;

/* A reference to memory. Its base is a variable, or a pointer, or else a constant. */
typedef struct {
    const Variable *variable;
    const Operand *pointer;
    const char *text; /* of a string constant */
    Step *steps;
    int step_count;
    gint64 size; /* in bytes, -1 if not constant; a bit-field counts as all the bytes of its neighbours */
    bool is_volatile, is_bit_field;
    bool aliases_all;  /* the type says nothing about what else may name these bytes */
    bool member_array; /* it is an array inside a struct, which pointers into it cannot leave */
} Reference;

typedef enum {
    OPERAND_CONSTANT, /* one that is none of the following; `integer` is 0 for a zeroed aggregate, else 1 */
    OPERAND_VALUE,
    OPERAND_INTEGER,
    OPERAND_REAL,
    OPERAND_MEMORY,
    OPERAND_ADDRESS,
    OPERAND_FUNCTION,
} OperandKind;

struct Operand {
    OperandKind kind;
    Type type;
    const Value *value;
    gint64 integer;
    double real;
    const Reference *reference; /* MEMORY, ADDRESS */
    const char *symbol;         /* FUNCTION */
    const Function *function;   /* FUNCTION, where the program has its body */
};

typedef enum {
    STMT_OTHER,
    STMT_ASSIGN,  /* result = code(operands) */
    STMT_PHI,     /* one operand for each predecessor of the block */
    STMT_CALL,    /* [result =] callee(operands) */
    STMT_BRANCH,  /* if (code(operands)) the first successor, else the second */
    STMT_SWITCH,  /* on the one operand */
    STMT_RETURN,  /* of the operand, if any */
    STMT_CLOBBER, /* the life of `result` starts or ends */
    STMT_ASM,
    STMT_THROW, /* an exception travels on */
} StmtKind;

struct Stmt {
    int id; /* index in the function */
    StmtKind kind;
    const char *code; /* interned name of GCC's tree code, such as "plus_expr"; NULL for a plain copy */
    Place place;
    const Block *block;
    const Operand *result;
    Operand *operands;
    int operand_count;
    const Operand *callee;
    const char *callee_name;    /* as the source spells a direct callee */
    const Prototype *prototype; /* of a call in C++; or NULL */
    bool is_const, is_pure;     /* what GCC knows of a call */
    /* From the runs. */
    double work; /* with that of its callees; a recursion counts once */
};

struct Block {
    int id; /* index in the function; 0 is the entry and 1 the exit, and both are empty */
    const Function *function;
    const Loop *loop; /* innermost, or NULL */
    GPtrArray *stmts; /* Stmt, PHIs first */
    GPtrArray *successors, *predecessors;
    const Block *handler; /* the successor that an exception takes, or NULL */
    /* From the runs. */
    guint64 count;
};

enum { LOOP_SPREAD_BINS = 8 };

/* A natural loop. */
struct Loop {
    int id; /* index in the function; a loop comes before those inside it */
    const Function *function;
    const Loop *parent;
    const Block *header;
    Place place;       /* within the loop statement, outside any loop that it holds */
    bool is_statement; /* a for, while or do, not a goto */
    /* From the runs. */
    guint64 entries;
    guint64 least_trips, most_trips; /* executions of the header in one entry */
    double work;                     /* with inner loops and callees */
    double spread[LOOP_SPREAD_BINS]; /* its work by position in the iteration range; sums to 1, or all 0 */
    double variation;                /* of the work of an iteration: standard deviation over mean */
    bool partly_observed;            /* a budget may have hidden a dependence that it carries */
    GPtrArray *carried;              /* Dependence */
};

struct Function {
    const char *name;   /* as the source spells it */
    const char *symbol; /* as the linker does */
    const Unit *unit;
    Place place;
    int end_line;
    bool is_public, address_taken, is_variadic;
    bool is_opaque; /* excluded, or beyond the plugin: it has no blocks, and its effects are unknown */
    Type result_type;
    GPtrArray *variables; /* Variable: the parameters, then the other locals */
    int parameter_count;
    const Variable *result; /* the place of a result that is returned in memory, or NULL */
    Value *values;
    int value_count;
    GPtrArray *blocks, *stmts, *loops;
    GPtrArray *callers;       /* Stmt: the direct calls of it, run or not */
    GPtrArray *regions, *cus; /* CodeRegion and Cu: see profile/cus.h */
    /* From the runs. */
    guint64 calls;
    double self_work, work;
    bool partly_observed; /* a budget may have hidden a dependence between its statements */
    bool runs_beside;     /* another thread entered it, and nothing of that was recorded */
    GPtrArray *contexts;  /* Context */
    GPtrArray *meetings;  /* Meeting */
};

/* One function on one call path. */
struct Context {
    const Function *function;
    const Context *parent; /* NULL for a root, and for a flat one */
    const Stmt *call;      /* in the parent's function */
    bool flat;             /* shared by many call paths */
    bool folded;           /* stands for deeper levels of a recursion too */
    guint64 calls;
    guint64 *block_counts; /* by Block.id */
    double work;           /* with that of its children */
    GPtrArray *children;
};

typedef struct {
    const Context *context;
    const Stmt *stmt; /* a load, a store or a library call; NULL for the unnamed source of a WAR */
} Site;

typedef enum { DEPENDENCE_RAW, DEPENDENCE_WAR, DEPENDENCE_WAW } DependenceKind;

/* Through memory, or a library's hidden state. Scalars in SSA form have none: read their definitions. */
typedef struct {
    DependenceKind kind;
    Site source, sink; /* the earlier and the later access */
    const Loop *loop;  /* that carries it, or NULL */
    const Context *loop_context;
    const char *data; /* a label such as "grid.cells", never evidence */
} Dependence;

/* A dependence within one call of a function, seen from there: the statements at which its two
 * call paths part. It is carried by one of the function's own loops, or by none. */
typedef struct {
    const Dependence *dependence;
    const Context *context;
    const Stmt *source, *sink; /* `source` is NULL as in Site */
} Meeting;

/* Bytes of memory that `to` read and `from` last wrote. */
typedef struct {
    const Function *from, *to;
    double bytes;
} Flow;

/* A function whose address stands in an initializer of static storage. */
typedef struct {
    const char *symbol;
    const char
        *member; /* that it initializes: "" for a variable or its element, NULL where that is not known */
} InitialFunction;

typedef struct {
    Arena *arena;
    GPtrArray *units, *files, *globals;
    GPtrArray *functions; /* one for each definition; C++ inline functions are merged by symbol */
    GHashTable
        *signatures; /* the symbol of a taken function without a body, to p, f or o for each parameter */
    GPtrArray *initial_functions; /* InitialFunction */
    GHashTable *slots;            /* see profile/slots.h */
    GPtrArray *cast_members; /* char: function pointers that a cast gives another name; NULL if not known */
    GHashTable *loose_functions; /* the cache of routine/targets.c */
    bool has_opaque_code;
    GPtrArray *taken;   /* Operand: each function whose address is taken, with or without a body */
    GPtrArray *methods; /* Method: see profile/shape.h */
    /* From the runs. */
    int runs;
    const char *digest; /* of their files */
    bool cut_short;     /* a run ended by a signal or abort */
    int stopped_runs;   /* those among them that met their limit of processor time */
    double work;
    GPtrArray *contexts, *dependences;
    GPtrArray *flows; /* Flow; NULL unless a run counted them, under CUTASK_VOLUME=1 */
} Program;

#endif
