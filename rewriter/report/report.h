/* Reports on a profile and its plan. A report is one view in one format; each format has its file, and
 * report.c has the table of which views it fits. */
#ifndef CUTASK_REPORT_REPORT_H
#define CUTASK_REPORT_REPORT_H

#include "plan/plan.h"
#include "source/excerpt.h"

/* Of the JSON that every view prints. */
enum { REPORT_VERSION = 1 };

/* A region with a smaller share of the work is left out, but for JSON and --all. */
#define REPORT_LEAST_SHARE 0.005

typedef struct {
    Arena *arena; /* for what a writer makes on its way */
    const Program *program;
    const Plan *plan; /* NULL unless the kind of report needs it */
    Excerpts *excerpts;
    const char *store;  /* the folder of the profile and the measurements */
    const char *target; /* FILE:LINE, for the view of one loop */
    int parts;          /* slices of the flow graph; 0 leaves them to the eigenvalue gap */
    char **only;        /* function names; or NULL */
    bool all;           /* text and graphs leave out nothing that is small, or that never ran */
} Report;

/* Appends a report to `out`. */
typedef bool ReportWriter(const Report *report, GString *out, GError **error);

typedef struct {
    const char *view, *format;
    bool needs_plan;
    ReportWriter *write;
} ReportKind;

/* With no format, the view's first. A usage error names the views, or the formats that fit the view. */
const ReportKind *report_kind(const char *view, const char *format, GError **error);

/* Whether --only lets the function into the report. */
bool report_shows(const Report *report, const Function *function);
/* Whether a region with this share is worth listing. */
bool report_lists(const Report *report, double share);
/* "71%", "0.4%" or "<0.1%". */
const char *report_percent(Arena *arena, double share);
/* The same for the share of some work. */
const char *report_work(const Report *report, double work);
/* "1 loop", "2 loops". */
const char *report_count(Arena *arena, guint64 count, const char *noun);
/* "a parallel loop", "a pipeline". */
const char *report_kind_phrase(SuggestionKind kind);
/* Where a part starts; no file if it has no statement. */
Place part_place(const Part *part);
/* A part's fraction of the work of all `parts`. */
double part_share(const Part *part, const GPtrArray *parts);

#endif
