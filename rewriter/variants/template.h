/* A template is a function whose text has parameters, in the format of Bylina's "A Framework for Generating
 * and Evaluating Parallelized Code". Each choice of their values that passes its filters is a variant. */
#ifndef CUTASK_VARIANTS_TEMPLATE_H
#define CUTASK_VARIANTS_TEMPLATE_H

#include "base/arena.h"
#include "base/error.h"

enum { TEMPLATE_MOST_VARIANTS = 10000 };

typedef struct {
    const char *name;
    const char *path; /* of its template */
    bool cxx;
    const char *preamble; /* the lines before the body; the template's own are left empty */
    const char *header;
    const char *body; /* from its opening brace to the end of the file */
    int body_line;
} Variant;

/* Variant, of all the templates, which end with NULL. The arena owns them. An error names its line. */
GPtrArray *templates_expand(Arena *arena, const char *const *paths, GError **error);

/* Writes each to FOLDER/NAME.c, or NAME.cc for C++. */
bool variants_emit(const GPtrArray *variants, const char *folder, GError **error);

/* Whether a file's name says that it holds C++. */
bool template_path_is_cxx(const char *path);

#endif
