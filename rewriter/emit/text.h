/* Writes statements anew, in another place or order. Texts are whole lines with no indentation of their own.
 */
#ifndef CUTASK_EMIT_TEXT_H
#define CUTASK_EMIT_TEXT_H

#include "emit/pattern.h"

typedef struct {
    Span span;
    const char *text;
} Replacement;

/* Adds a Replacement, unless the list has it. */
void text_change(Emitter *emitter, GPtrArray *replacements, Span span, const char *text);
/* Makes it a standing rule that code which computes with __LINE__ keeps its number. */
void text_keep_line_numbers(Emitter *emitter);
/* Declares `name` with the type and the alignment of a variable that is in scope. */
const char *text_twin(Emitter *emitter, const Variable *variable, const char *name);
/* The lines of a declaration that has to hide another, with the warning on that switched off. */
const char *text_unwarned(Emitter *emitter, const char *declaration);
/* Keeps the compiler from warning where the patch copies a variable that has no value yet. */
void text_allow_unset(Emitter *emitter);
/* Turns a declaration into assignments, and returns the bare declarations. */
const char *text_hoist(Emitter *emitter, const Syntax *declaration, GPtrArray *replacements);
/* A zero that can be assigned to a scalar. */
const char *text_zero(Emitter *emitter, const Variable *variable);
/* char: the names of some Variables. */
GPtrArray *text_names(Emitter *emitter, const GPtrArray *variables);
/* Declares `name` with a type that source_type_of has spelled. */
const char *text_declarator(Emitter *emitter, const char *type, const char *name);
/* What takes the place of a call in its statement, once the variable `name` holds the result. */
const char *text_of_result(const Syntax *statement, const Expression *call, const char *name);

/* For sorting Replacements: by their start, and an insertion first. */
int text_by_start(gconstpointer a, gconstpointer b);
/* The text of a span, with the replacements that lie in it. */
const char *text_replaced(Emitter *emitter, Span span, const GPtrArray *replacements);
/* The comments above a statement. */
const char *text_comments(Emitter *emitter, const Syntax *statement);
/* A statement without those. */
const char *text_of_bare_statement(Emitter *emitter, const Syntax *statement);
/* The same, with the replacements that lie in it. */
const char *text_of_changed(Emitter *emitter, const Syntax *statement, const GPtrArray *replacements);
/* A part of a statement. */
const char *text_of_part(Emitter *emitter, const Syntax *statement, Span part);
/* Statements with the comments above them and beside them. */
const char *text_of_statements(Emitter *emitter, const GPtrArray *statements, const GPtrArray *replacements);

/* Lines in braces after `head`, which may be "". */
const char *text_block(Emitter *emitter, const char *head, const char *lines);
/* For a race check, a block in which a pause comes before the statement, so that threads meet. */
const char *text_paused(Emitter *emitter, const char *statement);

/* Replaces the statements from `first` to `last`, with their comments, by `lines`. */
void text_put(Emitter *emitter, const Syntax *first, const Syntax *last, const char *lines);

/* The same as a Replacement, in text that is then written anew. Later statements must come first. */
void text_change_statements(Emitter *emitter, GPtrArray *replacements, const Syntax *first,
                            const Syntax *last, const char *lines);

/* The statement that follows in the same block and line; or NULL. */
const Syntax *text_next_in_line(const Emitter *emitter, const Syntax *statement);
/* A statement that new lines move to the start of a line seems to govern what stays behind it, and GCC warns
 * of that. So this splits up the rest of that line too. `moved` may be NULL. */
void text_split_line(Emitter *emitter, const Syntax *moved, const char *indent);

#endif
