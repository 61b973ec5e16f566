/* Between the files behind source/settings.h. */
#ifndef CUTASK_SOURCE_PREPROCESSED_H
#define CUTASK_SOURCE_PREPROCESSED_H

#include "source/parsed.h"
#include "source/settings.h"

/* A function's text, whether or not it can be edited. */
typedef struct {
    Parsed *parsed;
    const Candidate *candidate;
    View *view;
    Span span;
    /* From origins.c, on demand. */
    GPtrArray *uses;      /* MacroUse */
    GHashTable *formulas; /* Operand to Formula */
    GPtrArray *type_uses; /* TypeUse; from typenames.c, on demand */
} Home;

/* ---- homes.c, groups.c, conditionals.c and skipped.c ---- */

/* NULL where the function has no text of the user's. */
Home *home_of(Sources *sources, const Function *function);
size_t home_offset(const Home *home, Place place);
/* Whether an #if other than a header's guard holds the offset. */
bool view_is_conditional(View *view, size_t offset);
/* Adds the Setting of each #if that skips another declaration of a name, and holds the offset `within` unless
 * that is NOWHERE. */
void view_add_other_declarations(View *view, const char *name, size_t within, GPtrArray *settings);

typedef bool WordTest(const Word *word);
/* Adds that of each #if in the span that skips a word which passes the test; without a test, that has code.
 */
void view_add_groups_in(View *view, Span span, WordTest *test, GPtrArray *settings);
/* The same for each #if around its start, if that skips the name too. */
void view_add_groups_around(View *view, Span span, const char *name, WordTest *test, GPtrArray *settings);
/* Adds that of each #if which decides that a macro stands for the name. */
void view_add_aliases(View *view, const char *name, GPtrArray *settings);
/* Whether the word is the name of a variable, in a place where it can be read, or else be set. */
bool word_uses(const Word *word, const char *name, bool reads);

/* ---- chosen.c ---- */

/* Adds the Settings under which the declarations in a constant expression stay as they are. */
void chosen_add_constant(Parsed *parsed, CXCursor expression, bool with_sizes, GPtrArray *settings);
/* Adds those under which a member shares no storage with its neighbours. */
void chosen_add_member(Parsed *parsed, CXCursor member, GPtrArray *settings);
/* The last enumerator up to this one that has a value written, and how far back it is; or a null cursor. */
CXCursor chosen_anchor(CXCursor enumerator, gint64 *distance);

/* ---- numbers.c ---- */

/* char: the tokens of a macro's definition that follow its name. */
GPtrArray *macro_words(Parsed *parsed, CXCursor definition);
bool macro_is_users(CXCursor definition);
/* Whether the command line or an #if chooses the definition. */
bool macro_is_optional(Parsed *parsed, CXCursor definition);
/* Adds the names of the user's macros that a word expands through, itself included. */
void macro_add_closure(Parsed *parsed, const char *word, GPtrArray *names);
/* Whether any macro of the user's gives a number. */
bool macro_has_numbers(Parsed *parsed);
/* The macro whose whole text the expression is; or NULL. */
const Macro *macro_of_expression(Parsed *parsed, CXCursor expression, gint64 value);

/* ---- arguments.c ---- */

/* Adds a use for each macro that may have given this instance of a template a number that it reads. */
void arguments_add_uses(Home *home, const Function *function);

/* ---- constants.c ---- */

/* NULL unless the expression is a whole number that the compiler folds. */
const Formula *constant_formula(Parsed *parsed, CXCursor expression);
/* Formula: the lengths in the array type of a declaration, the outermost first. */
GPtrArray *constant_dimensions(Parsed *parsed, CXCursor declaration);
/* An operation; where `sign` is 0, the number `value`. */
const Formula *formula_new(Arena *arena, char sign, const Formula *left, const Formula *right, gint64 value);
bool formula_has_macro(const Formula *formula);
/* Whether it has only operations that a routine can repeat. */
bool formula_is_exact(const Formula *formula);
bool formula_equal(const Formula *a, const Formula *b);

#endif
