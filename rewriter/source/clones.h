/* What it takes for a function to call itself anew, or to be copied under another name. */
#ifndef CUTASK_SOURCE_CLONES_H
#define CUTASK_SOURCE_CLONES_H

#include "source/source.h"

/* A call by name, whose name and parentheses no macro spells. */
typedef struct {
    const Expression *expression;
    const char *callee;
    Span name;
    size_t arguments; /* the offset after the opening parenthesis */
    bool is_self;
    bool may_be_self; /* it has the function's name, and only an instance of the template can tell */
    bool omits_arguments;
} WrittenCall;

/* WrittenCall: all in the function. */
GPtrArray *source_written_calls(const Definition *definition);
/* Whether those calls hold every use of the function's own name. */
bool source_names_itself_only_in(const Definition *definition, const GPtrArray *calls);

typedef struct {
    bool can_reenter;       /* a call with its own parameters as arguments does what the present call would */
    bool can_rename;        /* and copies under other names can stand beside it, with more parameters */
    bool takes_static;      /* `static` before such a copy would be right, and is not there yet */
    bool has_defaults;      /* its definition gives default arguments, and no earlier declaration does */
    bool ends_with_default; /* so a new parameter must come first */
    bool is_void, has_assignable_result;
    const char *scope;     /* as "Shape::", where a call needs that to mean this very function; else "" */
    const char *instance;  /* as "<T, N>" for a function template; else "" */
    const char *arguments; /* that pass its parameters on, without a copy */
} Head;

/* The texts last as long as the definition. */
Head source_head(const Definition *definition);

#endif
