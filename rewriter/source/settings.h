/* What the preprocessor decided: the branches of #if that it took, and the numbers that macros gave. GCC's
 * code shows neither, so a fact may hold for this setting of the macros alone. Sources owns all results. */
#ifndef CUTASK_SOURCE_SETTINGS_H
#define CUTASK_SOURCE_SETTINGS_H

#include "source/source.h"

/* A condition on macros that held when the program was profiled. */
typedef struct {
    const char *condition; /* such as "!defined(TRACE)" or "LAG == 0" */
    const Unit *unit;
    const SourceFile *file;
    size_t offset;     /* where a directive can test it */
    bool is_lasting;   /* it means the same wherever the unit's code follows that */
    bool for_compiler; /* #if cannot evaluate it; `offset` follows the brace of a function */
    bool names_openmp; /* so the patched build may see other code */
} Setting;

/* The text of a function, or of a part of it. */
typedef struct {
    const Function *function;
    Span span; /* empty for all of it */
} Passage;

/* ---- conditionals.c ---- */

/* The condition that all of some Settings hold, in which no term comes twice. */
const char *settings_condition(Arena *arena, const GPtrArray *settings);

/* Adds the Settings under which the passage has the code that it had: for each #if in it, around another
 * definition of the function, and around another definition of a macro that it uses. `is_dispensable` tells
 * whether nothing is lost without some compiled lines of the function. */
typedef bool Dispensable(const Function *function, Span span, gconstpointer data);
void source_add_branches(Sources *sources, Passage passage, Dispensable *is_dispensable, gconstpointer data,
                         GPtrArray *settings);
/* Adds the Settings under which code of `user` that was skipped, or that a macro left out, stays so: where it
 * can read the variable, or else can set it. For a static variable, all code in the file of `user` counts. In
 * the function of the passage, so do compiled assignments that another setting would skip. */
void source_add_skipped_uses(Sources *sources, Passage passage, const Function *user,
                             const Variable *variable, bool reads, GPtrArray *settings);
/* The same for any mention of a word, such as an operator, in the text of `user`. */
void source_add_skipped_word(Sources *sources, Passage passage, const Function *user, const char *word,
                             GPtrArray *settings);
/* The same for names that stand anywhere in the files of the unit of `user`. */
void source_add_skipped_names(Sources *sources, Passage passage, const Function *user, const GPtrArray *names,
                              GPtrArray *settings);
/* The same for an #include, in the unit of the passage, of a file whose path ends in `header`. */
void source_add_skipped_include(Sources *sources, Passage passage, const char *header, GPtrArray *settings);
/* That the assertions in the span stay switched off; NULL where there are none, or they are compiled. */
const Setting *source_pin_assertions(const Definition *definition, Span span);
/* Whether another setting can give other code to the function's unit. */
bool source_has_alternatives(Sources *sources, const Function *function);
bool source_is_called_where_skipped(Sources *sources, const Function *function);

/* ---- chosen.c ---- */

/* Adds the Settings under which no other function takes the place of a callee,
 * behind a macro or in a table of the unit of `user`. */
void source_add_other_callees(Sources *sources, const Function *user, const Function *callee,
                              GPtrArray *settings);
/* As source_add_skipped_uses, for code of `user` behind a test such as `if (VERBOSE)`. */
void source_add_dropped_uses(Sources *sources, Passage passage, const Function *user,
                             const Variable *variable, bool reads, GPtrArray *settings);
/* Whether the function has such a test. */
bool source_drops_code(Sources *sources, const Function *function);

/* ---- homes.c ---- */

/* The offset of a place in the function's file, even where it cannot be edited; G_MAXSIZE for none. */
size_t source_offset(Sources *sources, const Function *function, Place place);

/* ---- flags.c ---- */

/* char: those of the unit's flags that decide what text a compiler sees, with absolute paths. The caller owns
 * the array. */
GPtrArray *source_reading_flags(const Unit *unit);
/* Whether the unit's flags let the compiler make one instruction of a product and a sum. */
bool source_may_fuse(const Definition *definition);
/* That the processor has no such instruction; NULL where the unit's flags decide that in another way. */
const Setting *source_pin_unfused(Sources *sources, const Definition *definition);

/* ---- numbers.c, constants.c and origins.c ---- */

/* A macro of the user's that gives a whole number. Units that see one definition share it. */
typedef struct {
    const char *name;
    const char *text; /* as an operand */
    gint64 value;
    Type type;
    bool is_unsigned; /* in the text; `type` is always signed */
    bool is_optional; /* the command line or an #if chooses its definition */
    bool is_plain;    /* #if can evaluate it */
} Macro;

/* How a constant follows from macros. */
typedef struct Formula {
    char sign; /* of an operator, with '<' and '>' for shifts; or 0 */
    const struct Formula *left, *right;
    const Macro *macro;
    gint64 value;
} Formula;

/* What a constant of the function's code was folded from; NULL if no macro is known to be in it. Where its
 * value is not the constant's, it is the divisor that GCC made this mask or shift of. */
const Formula *source_formula(Sources *sources, const Function *function, const Operand *constant);
/* The same for the outermost dimension of an array that a unit declares. */
const Formula *source_dimension(Sources *sources, const Unit *unit, const Variable *variable);
/* Adds each Macro of a formula, which may be NULL, to a list that lacks it. */
void formula_add_macros(const Formula *formula, GPtrArray *macros);

typedef enum {
    USE_VALUE,   /* it goes into a value */
    USE_ADDRESS, /* into a subscript, a pointer or an argument */
    USE_TEST,    /* into a comparison */
    USE_CHOICE,  /* it chooses code, and GCC has dropped the rest */
    USE_TYPE,    /* it is a length in the type of a row or a member, and so goes into their sizes */
} UseKind;

/* A constant expression with macros in it, or with names whose declarations an #if chooses. */
typedef struct {
    UseKind kind;
    const Formula *formula;
    Span span;                 /* of the whole expression that it is part of */
    Span choice;               /* of the statement whose code a choice may have dropped */
    bool is_traced;            /* source_formula knows its constant */
    const char *truth;         /* of a choice: a condition for #if that keeps it as it is; or NULL */
    const GPtrArray *settings; /* Setting: of the declarations that it is made of; or NULL */
} MacroUse;

/* MacroUse: those in the function. */
const GPtrArray *source_macro_uses(Sources *sources, const Function *function);
/* Whether the code that a choice may have dropped has this name. */
bool source_choice_names(Sources *sources, const Function *function, const MacroUse *use, const char *name);
/* That a macro keeps its value, or else `condition` its truth, in the function; NULL where that has no
 * text of the user's. */
const Setting *source_pin(Sources *sources, const Function *function, const Macro *macro,
                          const char *condition);
/* That it stays positive, or if it is zero, at least that. */
const Setting *source_pin_sign(Sources *sources, const Function *function, const Macro *macro);
/* Whether the macro's name, written just before the statement, would mean that macro. */
bool source_sees_macro(const Syntax *statement, const Macro *macro);
/* Whether a directive just before a statement of the definition can test the setting. */
bool source_can_test(const Definition *definition, const Setting *setting);

/* ---- typenames.c ---- */

/* A number, or a `sizeof`, whose type another setting of the macros can change. */
typedef struct {
    MacroUse use; /* its kind and span tell what it goes into */
    size_t offset;
    Type type;
    bool is_target; /* it is assigned */
    bool is_size;
    const struct TypeName *name;
    bool is_in_template; /* it is an argument in the type of an object, whose members may have it */
} TypeUse;

/* What must stay as it is. */
typedef enum {
    DEMAND_NONE,
    DEMAND_WHOLE, /* it is a whole number, and no truth value */
    DEMAND_REAL,
    DEMAND_RANGE, /* it is a whole number of the same sign, and no narrower */
    DEMAND_SIZE,
    DEMAND_SAME,
} TypeDemand;

/* TypeUse: those in the function. */
const GPtrArray *source_type_uses(Sources *sources, const Function *function);
void source_pin_type(Sources *sources, const Function *function, const TypeUse *use, TypeDemand demand,
                     GPtrArray *settings);

#endif
