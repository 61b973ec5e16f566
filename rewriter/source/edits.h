/* Byte edits to the user's files, gathered before any file changes.
 *
 * New text is given with "\n", and gets the file's line ends. Insertions at one offset keep the order in
 * which they were made; one that repeats an earlier one exactly is dropped only by the `_once` form. */
#ifndef CUTASK_SOURCE_EDITS_H
#define CUTASK_SOURCE_EDITS_H

#include "source/source.h"

typedef struct Edits Edits;

Edits *edits_new(void);
void edits_free(Edits *edits);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Edits, edits_free)

void edits_replace(Edits *edits, const SourceFile *file, Span span, const char *text);
void edits_insert(Edits *edits, const SourceFile *file, size_t offset, const char *text);
/* Text on both sides of an expression, inside of whatever goes around its statement. */
void edits_enclose_once(Edits *edits, const SourceFile *file, Span span, const char *before,
                        const char *after);

/* Whole lines before the code that starts at `offset`, or after the code (and its trailing comment) that
 * ends there. Each of the lines gets `indent`. Where other code shares the line, the line is broken. */
void edits_lines_before(Edits *edits, const SourceFile *file, size_t offset, const char *indent,
                        const char *lines);
void edits_lines_after(Edits *edits, const SourceFile *file, size_t offset, const char *indent,
                       const char *lines);
/* The same, for lines that several suggestions may ask for, such as a `threadprivate`. */
void edits_lines_before_once(Edits *edits, const SourceFile *file, size_t offset, const char *indent,
                             const char *lines);
void edits_lines_after_once(Edits *edits, const SourceFile *file, size_t offset, const char *indent,
                            const char *lines);

/* A line such as `#pragma omp atomic`, which nothing may part from its statement. */
void edits_directive_once(Edits *edits, const SourceFile *file, Span statement, const char *line);

/* A closing brace after a statement, once however often it is asked for. */
void edits_close_once(Edits *edits, const SourceFile *file, Span statement);

/* Indents the lines of a span further. Preprocessor lines in column 1 and continued lines stay. */
void edits_indent(Edits *edits, const SourceFile *file, Span span, const char *step);
/* Adds `#include <header>` near the file's other includes, before `offset`, unless it is there. */
void edits_include(Edits *edits, const SourceFile *file, size_t offset, const char *header);

/* Whether they only add pragmas and comments. */
bool edits_are_directives(const Edits *edits);
/* A text that is the same for the same edits, and holds all that they add. The caller frees it. */
char *edits_describe(const Edits *edits);

/* The new text of one file. */
typedef struct {
    const SourceFile *file;
    GBytes *text;
} EditedFile;

/* EditedFile, by name; the caller owns the array. Fails where two replacements overlap. */
GPtrArray *edits_apply(const Edits *edits, GError **error);

#endif
