/* Between the files that lower a call of the C++ library. */
#ifndef CUTASK_ROUTINE_BUILD_STANDARD_H
#define CUTASK_ROUTINE_BUILD_STANDARD_H

#include "routine/build.h"
#include "routine/footprint.h"

typedef struct {
    Builder *builder;
    const Stmt *stmt;
    const Prototype *prototype;
    const GPtrArray *arguments;
    const Reach *reach;
    Effect *effect;       /* that its accesses stand for */
    GPtrArray *inputs;    /* Node: the numbers and loads that its outcome rests on */
    int loads;            /* so far */
    Node *stream;         /* the address of the string stream that it works on, or NULL */
    Footprint *footprint; /* NULL for a call that only hands out a size or a position */
} StandardCall;

/* ---- build_standard.c ---- */

Node *call_unknown(const StandardCall *call, Type type);
/* `count` objects after a pointer; any number of them where `count` is NULL. */
Node *call_step(const StandardCall *call, Node *pointer, Node *count, const Shape *shape);
Node *call_load(StandardCall *call, Type type, Node *address, Node *size);
Node *call_store(StandardCall *call, Node *address, Node *size, Node *value);
Node *call_load_pointer(StandardCall *call, Node *address, bool owns);
/* The address of a new object in the caller's frame. */
Node *call_temporary(const StandardCall *call, const Shape *shape);
Node *call_result_place(const StandardCall *call);
/* A value that depends on all the inputs. */
Node *call_outcome(const StandardCall *call, Type type);

/* ---- build_footprint.c ---- */

/* Returns the result, or NULL. */
Node *build_footprint(StandardCall *call);

#endif
