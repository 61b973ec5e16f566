/* What the plugin tells of C++ types. A profile of release 0.1.0 has none of this. */
#ifndef CUTASK_PROFILE_SHAPE_H
#define CUTASK_PROFILE_SHAPE_H

#include "profile/model.h"

typedef enum {
    SHAPE_NUMBER,
    SHAPE_POINTER,
    SHAPE_REFERENCE,
    SHAPE_RVALUE, /* a reference to what may be moved from */
    SHAPE_ARRAY,
    SHAPE_CLASS,
    SHAPE_UNION,
    SHAPE_FUNCTION,
    SHAPE_VOID,
} ShapeKind;

typedef struct {
    gint64 offset;
    const Shape *shape;
} ShapeMember;

/* A type, without its aliases and qualifiers. */
struct Shape {
    const char *id; /* interned, and the same in all units */
    ShapeKind kind;
    Type type;
    gint64 size;          /* -1 where it is not known */
    const Shape *target;  /* of a pointer, a reference or an array */
    bool is_const;        /* that target is */
    bool runs_code;       /* copying or ending it does */
    GPtrArray *members;   /* ShapeMember, the direct bases included */
    GPtrArray *bases;     /* Shape: direct or not */
    const char *standard; /* the name of a class of the standard library, without arguments; or NULL */
    const Shape *element; /* its value_type or element_type; or NULL */
    GPtrArray *arguments; /* Shape: the classes and pointers among the arguments of its template */
};

/* A callee as it is declared. */
struct Prototype {
    const char *name;      /* without scope and arguments; empty for a call through a pointer */
    const Shape *owner;    /* its class, or NULL */
    GPtrArray *parameters; /* Shape, `this` first */
    const Shape *result;
    bool is_standard, is_method, is_constructor, is_destructor;
    bool is_virtual; /* the call goes through the virtual table of `owner` */
};

/* An entry of a virtual table. */
typedef struct {
    const Shape *owner; /* of the table */
    const Prototype *prototype;
    const Operand *function;
    bool moves_this;
} Method;

bool shape_is_pointer(const Shape *shape);
/* Whether it is `base`, or derives from it. */
bool shape_is_a(const Shape *shape, const Shape *base);

/* Method: those that a virtual call can reach, each once. The caller owns the array. */
GPtrArray *shape_overriders(const Program *program, const Prototype *call);

#endif
