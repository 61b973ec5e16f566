/* Just enough of C's lexical rules to place lines in a file that has not been parsed. Texts end in a NUL. */
#ifndef CUTASK_SOURCE_SCAN_H
#define CUTASK_SOURCE_SCAN_H

#include "source/source.h"

/* The start of the spaces and tabs that end at an offset. */
size_t scan_blanks_back(const char *text, size_t offset);
bool scan_starts_line(const char *text, size_t offset);
/* Whether only blanks stand before an offset in its line. */
bool scan_is_first_in_line(const char *text, size_t offset);
/* Whether a backslash joins the line that starts here to the one before. */
bool scan_is_continued(const char *text, size_t offset);
/* Past the blanks and comments that follow an offset in its line. */
size_t scan_trailing_comments(const SourceFile *file, size_t offset);
/* The same, but a comment before a case label stays with the label, since it may allow falling through. */
size_t scan_own_comments(const SourceFile *file, size_t offset);
/* Past one byte, or past a whole literal or line comment. */
size_t scan_next(const SourceFile *file, size_t offset);

typedef struct {
    bool present;
    bool after_directive; /* `offset` ends a directive; else it starts a line */
    size_t offset;
} IncludeSpot;

/* Where to include `name`, such as "<omp.h>", so that the code at `limit` sees it. */
IncludeSpot scan_include_spot(const SourceFile *file, size_t limit, const char *name);

#endif
