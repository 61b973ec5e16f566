/* Lines of the user's source, fit to be shown. */
#ifndef CUTASK_SOURCE_EXCERPT_H
#define CUTASK_SOURCE_EXCERPT_H

#include "profile/model.h"

/* Reads each file once. The arena owns it and all that it returns. */
typedef struct Excerpts Excerpts;

Excerpts *excerpts_new(Arena *arena);

/* The bytes of a line, without its end or a byte order mark; NULL if there is no such line. */
const char *excerpt_line(Excerpts *excerpts, const ProgramFile *file, int line);

/* The line of a place as a compiler quotes it, with a caret and a label under the column. */
void excerpt_quote(Excerpts *excerpts, Place place, const char *label, GString *out);

/* UTF-8 with no control character, tabs expanded. Other bytes are read as Latin-1. The caller frees it. */
char *excerpt_printable(const char *bytes, size_t size);

#endif
