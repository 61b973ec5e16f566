/* What the text says about a C++ object that a loop names. */
#ifndef CUTASK_SOURCE_OBJECTS_H
#define CUTASK_SOURCE_OBJECTS_H

#include "source/copying.h"

typedef struct {
    Copying copying;  /* COPYING_CODE for a class with virtual functions, whose copy may be another class */
    gint64 size;      /* negative in a template */
    const char *name; /* of a class of the standard library, without arguments; else NULL */
    bool forwards;    /* a class of the user's has a constructor template */
} ObjectType;

/* That of the name or member which ends where one of the `mentions` does; or of what it points to. */
ObjectType source_object_type(const Definition *definition, const GPtrArray *mentions, bool is_pointed_to);
/* That of `*this`. */
ObjectType source_own_type(const Definition *definition);

/* The type of such a variable, without `const`, as the code before the statement can write it; or NULL. */
const char *source_object_spelling(const Syntax *statement, const Variable *variable);

/* Whether a mention is the whole operand of `decltype`. */
bool source_asks_declared_type(const Definition *definition, Span mention);
/* Whether it starts the initializer of a variable that is declared `decltype(auto)`. */
bool source_passes_declared_type(const Definition *definition, Span mention);

/* A member of `*this`, with or without `this->`. */
typedef struct {
    Span span;
    const char *name;
} OwnMember;
/* OwnMember: those in a statement. NULL where it has another use of `this`, or a lambda, a macro or an #if
 * may hold one. */
GPtrArray *source_own_members(const Syntax *statement);

/* The local variable that a function builds in its caller's storage, of which GCC keeps only the name. NULL
 * if the statement sees none. */
const Variable *source_returned_variable(const Syntax *statement);

/* How any code can read a number that lies `offset` bytes into a variable, and is a member of its very class:
 * "size_" where that is public, "size()" where a public function only returns it, and else NULL. */
const char *source_public_member(const Syntax *statement, const Variable *variable, const char *field,
                                 gint64 offset, Type type);

/* Whether both are member functions of one class, which declares the field itself. */
bool source_are_of_one_class(const Definition *a, const Definition *b, const char *field);

/* Whether the unit's standard is C++11 or later. */
bool source_is_modern(const Definition *definition);

#endif
