/* What the text says about copying a variable: what its type runs, and where and how it is mentioned. */
#ifndef CUTASK_SOURCE_COPYING_H
#define CUTASK_SOURCE_COPYING_H

#include "source/source.h"

/* ---- copying.c ---- */

/* What it takes to make a copy, from the least to the most. */
typedef enum {
    COPYING_BYTES,
    COPYING_FROM_ORIGINAL, /* bytes too, but a new object would run a constructor, or may have none to run */
    COPYING_DEEP,          /* it is or holds standard containers, whose copies own copies of the elements */
    COPYING_DEPENDENT,     /* likewise, unless the arguments of a template make it more */
    COPYING_CODE,          /* a copy constructor or a destructor whose effects are not known */
} Copying;

typedef struct {
    Copying copying;
    bool is_container;     /* a std::vector, valarray or array itself */
    bool holds_numbers;    /* such a container, with one number in each element */
    Type element;          /* of a pointer or an array, where that is a number */
    gint64 alignment;      /* of its type, or for a pointer of what it points to */
    bool asks_alignment;   /* its declaration has an attribute for that */
    bool has_const_member; /* so that it cannot be assigned; a reference counts */
    bool is_member;        /* it is a static member of a class */
} TypeTraits;

TypeTraits source_traits(const Syntax *statement, const Variable *variable);
/* Whether two pointers or arrays have elements of one type, qualifiers aside. */
bool source_have_same_elements(const Syntax *statement, const Variable *a, const Variable *b);
/* Whether the unit has a macro, or a declaration outside all functions, of this name. */
bool source_declares(const Definition *definition, const char *name);

/* The bytes that a pointer or an array gains with each element; 1 for a number; 0 where it is not known. */
gint64 source_unit(const Expression *expression);
/* Whether it lies in a packed struct, and so perhaps not on a multiple of its size. */
bool source_is_packed(const Expression *expression);
/* Whether the variable points to, or is, an array whose length is known only at run time. */
bool source_is_variably_modified(const Syntax *statement, const Variable *variable);

/* ---- names.c ---- */

/* As source_fresh_name, but two originals of one function never get the same. */
const char *source_name_for(const Definition *definition, const char *wish, const char *original);

/* ---- mentions.c ---- */

typedef struct {
    GPtrArray *spans;  /* Span: where a new name can stand in its place. Sources owns them */
    bool is_hidden;    /* a macro spells or quotes a mention, a lambda holds one, or an #if may */
    bool is_qualified; /* one names its scope, which no inner declaration hides */
    bool is_whole;     /* one stands for a whole array, and not for the address of its first element */
    bool in_lambda, is_const;
    bool has_const_elements; /* they name a pointer to constants, or an array of them */
    gint64 array_size;       /* in bytes, where they name an array of numbers; else 0 */
} Mentions;

/* Those in a span of the statement. */
Mentions source_survey(const Syntax *statement, Span span, const Variable *variable);

/* The one spelling of a name with its members and subscripts, as spell/ writes it: "p[0]" for `*p`, and
 * "this->n" for `n`. NULL for any other expression. */
const char *source_path(const Definition *definition, const Expression *expression);
/* The expressions in a span of the statement that have this path, and only names from outside the span. */
Mentions source_survey_path(const Syntax *statement, Span span, const char *path);

#endif
