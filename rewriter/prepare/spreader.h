/* What the files share that spread a loop's heavy statements over its body. spread.c has the argument. */
#ifndef CUTASK_PREPARE_SPREADER_H
#define CUTASK_PREPARE_SPREADER_H

#include "emit/text.h"
#include "prepare/prepare.h"

/* A statement of the new body, for the estimate. */
typedef struct Leaf {
    const Definition *definition;
    Span span;
    double work;
    struct Leaf
        *partner; /* one that a dependence between iterations ties it to; itself for the last of these */
} Leaf;

typedef struct {
    Arena *arena;
    const Plan *plan;
    const Loop *loop;
    const Syntax *statement; /* of the loop */
    Edits *edits;
    GString *lines;     /* that take the place of the statement at hand */
    GString *top;       /* the declarations that C89 wants at the start of the body */
    GHashTable *names;  /* that the new body declares */
    GPtrArray *leaves;  /* Leaf */
    GPtrArray *callees; /* Function: those that are pulled in */
    GPtrArray *calls;   /* Stmt: their calls */
    bool sinks;
    const GPtrArray *openable; /* Stmt: the only calls that may be pulled in; NULL for all */
} Spreader;

/* The loop's function, or one call that is pulled in. */
typedef struct {
    Spreader *spreader;
    Emitter text;            /* for emit/text.h */
    GPtrArray *replacements; /* Replacement */
    double part;             /* of the function's work, that the loop causes */
    bool is_callee;
    const char *result;  /* the variable that takes it; or NULL */
    const char *running; /* the flag that a `return` clears; NULL while there has been none */
} Scope;

/* Where statements stand. */
typedef struct {
    const char *guard; /* the condition under which they run, besides Scope.running; or NULL */
    bool is_last;      /* nothing of their function follows them */
} Spot;

/* ---- spread.c ---- */

typedef struct {
    const char *action; /* as in Preparation */
    double slowest;     /* by estimate_slowest */
    bool pulls;
    bool is_wavefront; /* there are no stages, and `slowest` is what lies outside the inner loop */
} Spread;

/* Adds the edits, and tells whether they are likely to give stages or a wavefront. `openable` is as in
 * Spreader. */
bool spread_loop(Arena *arena, const Plan *plan, const Syntax *statement, const Loop *loop,
                 const GPtrArray *openable, Edits *edits, Spread *spread);
Scope scope_new(Spreader *spreader, const Definition *definition);
double scope_work(const Scope *scope, Span span);
/* The whole condition under which a statement runs; or NULL. */
const char *scope_guard(const Scope *scope, Spot spot);
/* Whether no #if gives the text other code, such as a macro with a jump or a declaration. An empty span
 * stands for the whole function. */
bool spread_sees_all_code(const Spreader *spreader, const Definition *definition, Span span);
/* Whether the statements of a block can become statements of the loop's body. */
bool spread_can_list(const Scope *scope, const GPtrArray *statements, bool is_guarded);
void spread_list(Scope *scope, const GPtrArray *statements, Spot spot);
void spread_statement(Scope *scope, const Syntax *statement, Spot spot);
void spread_add_leaf(Scope *scope, Span span);
/* Writes statements as they are, under one test. */
void spread_together(Scope *scope, const GPtrArray *statements, Spot spot);
/* Adds lines that hold one statement under a guard, which may be NULL. */
void spread_guarded(Scope *scope, const char *guard, const char *lines, bool needs_braces);

/* ---- names.c ---- */

/* The variable that a declarator declares, be it static or not; NULL where GCC has kept none. */
const Variable *names_variable(const Syntax *declaration, const Declarator *declarator);
/* One that neither function nor the new body has. */
const char *names_fresh(Scope *scope, const char *wish);
/* Declares a new int at the level of the body, and returns its name. */
const char *names_flag(Scope *scope, const char *wish, int value);
void names_declare(Scope *scope, const char *declaration);
/* Whether a callee's variable cannot keep its name in the loop. */
bool names_clash(const Scope *scope, const char *name);
bool names_can_change(const Syntax *block, const Syntax *declaration, const Declarator *declarator);
/* Gives the variable a name that the new body can declare. */
void names_settle(Scope *scope, const Syntax *declaration, const Declarator *declarator, bool clashes);
/* Whether a declaration can stand in the body where it would not have run. */
bool declaration_can_spread(const Scope *scope, const Syntax *declaration, bool is_guarded);
void declaration_spread(Scope *scope, const Syntax *declaration, Spot spot);

/* ---- sink.c and pull.c ---- */

/* Each writes the statement, or fails and changes nothing. */
bool sink_branch(Scope *scope, const Syntax *statement, Spot spot);
bool pull_call(Scope *scope, const Syntax *statement, Spot spot);

/* ---- estimate.c ---- */

/* Whether a run saw a value flow from one iteration's call to a later one's. */
bool estimate_call_carries(const Loop *loop, const Stmt *call);
/* The work of the leaves that are tied together, where that is the most. */
double estimate_slowest(const Spreader *spreader);
/* The work of a callee's loop that now ends the body, and that carries values as the loop around it does; or
 * 0. */
double estimate_wavefront(const Spreader *spreader);

#endif
