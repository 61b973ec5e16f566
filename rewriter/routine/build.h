/* Between the files that build a routine. */
#ifndef CUTASK_ROUTINE_BUILD_H
#define CUTASK_ROUTINE_BUILD_H

#include "routine/routine.h"

typedef struct Activation Activation;

/* A frame while it is being inlined. */
struct Activation {
    Frame *frame;
    Activation *caller;
    Node **values;        /* by SSA version */
    GHashTable *objects;  /* by Variable */
    Node *result_address; /* where the caller wants a result that is returned in memory */
    GPtrArray *returns;   /* Node: one for each predecessor of the exit */
    GPtrArray *folds;     /* Node: the MERGEs that stand for the results of folded calls */
    int depth;
    bool keeps_numbers; /* its named numbers are objects, as all scalars of the routine's own function are */
};

/* A call of the C++ library, while one of its callbacks is being built. */
typedef struct {
    const Stmt *stmt;
    Node *result_place; /* of the callback; or NULL */
} CallingBack;

typedef struct {
    Routine *routine;
    Arena *arena;
    Activation *active;
    RoutineBlock *block; /* that takes new nodes */
    const Stmt *stmt;
    GHashTable *states; /* by name */
    CallingBack calling_back;
    bool again; /* what was learned on the way calls for a fresh start */
} Builder;

/* ---- build_node.c ---- */

Node *routine_new_node(Routine *routine, Op op, Type type, int count);
Node *build_node(Builder *builder, Op op, Type type, int count);
Node *build_binary(Builder *builder, Op op, Type type, Node *a, Node *b);
Node *build_integer(Builder *builder, gint64 value);
Node *build_address(Builder *builder, Object *object);
Node *build_load(Builder *builder, Type type, Node *address, Node *size);
Node *build_store(Builder *builder, Node *address, Node *size, Node *value);
Object *build_object(Builder *builder, ObjectKind kind, const char *name);
Object *build_variable(Builder *builder, const Variable *variable);
RoutineBlock *build_block(Builder *builder, const Block *block, const RoutineLoop *loop);
void build_edge(RoutineBlock *from, RoutineBlock *to);

/* ---- build_macro.c. Each is NULL unless the routine is generic, and macros give the number. ---- */

Node *build_generic_constant(Builder *builder, const Operand *constant);
/* The operation that the text has where GCC has `op`; else `op`. */
Op build_generic_op(Builder *builder, const Stmt *stmt, Op op);
Node *build_generic_size(Builder *builder, const Variable *variable);

/* ---- build_stmt.c ---- */

Node *build_operand(Builder *builder, const Operand *operand);
Node *build_reference(Builder *builder, const Reference *reference);
void build_assignment(Builder *builder, const Operand *target, Node *value);
void build_stmt(Builder *builder, const Stmt *stmt);
/* Whether the builder keeps an SSA name as an object. */
bool build_is_register(const Builder *builder, const Value *value);
bool build_keeps_variable(const Builder *builder, const Variable *variable);

/* ---- build_call.c, build_library.c and build_frame.c. Each returns the result, or NULL. ---- */

/* In the active frame, which is the summarized function's. */
Node *build_summary(Builder *builder, const Summary *summary, const GPtrArray *arguments, Node *result_place);
/* A frame for that. */
Node *build_summarized(Builder *builder, const Function *function, const Summary *summary,
                       const GPtrArray *arguments, Node *result_place);
Node *build_call(Builder *builder, const Stmt *call);
Node *build_call_of(Builder *builder, Node *callee, const GPtrArray *arguments, Type type);
Node *build_opaque_call(Builder *builder, const char *name, const GPtrArray *arguments, Type type,
                        Hazard hazard);
Node *build_library_call(Builder *builder, const LibcFunction *library, const char *name,
                         const GPtrArray *arguments, Type type);
/* Tells whether the present statement is a call that the C++ library's interface describes. */
bool build_standard(Builder *builder, const GPtrArray *arguments, Type type, Node **result);
Node *build_frame(Builder *builder, const Function *function, const GPtrArray *arguments,
                  Node *result_address);
/* Block: in an order in which each follows its predecessors; NULL where a cycle is no natural loop. */
GPtrArray *build_order(const Function *function);

/* ---- The passes that follow ---- */

void routine_order(Routine *routine);
void routine_resolve(Routine *routine);

#endif
