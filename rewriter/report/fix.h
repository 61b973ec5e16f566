/* A suggestion's own patch, for the formats that show it. */
#ifndef CUTASK_REPORT_FIX_H
#define CUTASK_REPORT_FIX_H

#include "report/report.h"

/* A run of lines that is replaced. */
typedef struct {
    int line;    /* the first, in the file as it is */
    int removed; /* 0 for an insertion before `line` */
    GString *added;
} FixHunk;

typedef struct {
    const char *path;
    const char *diff; /* unified */
    GPtrArray *hunks; /* FixHunk */
} FixFile;

/* FixFile; the report's arena owns them. */
GPtrArray *fix_files(const Report *report, const Suggestion *suggestion, GError **error);

#endif
