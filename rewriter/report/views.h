/* What the views on the program's structure hold, in whatever format. The report's arena owns the results. */
#ifndef CUTASK_REPORT_VIEWS_H
#define CUTASK_REPORT_VIEWS_H

#include "partition/flow.h"
#include "partition/ranking.h"
#include "report/report.h"

/* Function: the user's own that ran, or with `all` or --only also the others; the most work first. */
GPtrArray *view_functions(const Report *report);
/* The work of each region of a function, by id, with inner regions and callees. */
double *view_region_work(const Report *report, const Function *function);
/* RankedTask. */
GPtrArray *view_tasks(const Report *report);
/* Suggestion: those that a cut tree chose, and that are worth listing. */
GPtrArray *view_cut_suggestions(const Report *report);
/* The lines on which the statements of a group start, each once, ascending. The caller owns the array. */
GArray *view_cut_lines(const CutGroup *group);
/* What became of a group: "cut", the label of a part, or "stays in order". */
const char *view_cut_outcome(const Suggestion *suggestion, const CutGroup *group);
/* Fails, and says what to do, if the profile counted no bytes. */
FlowGraph *view_flow(const Report *report, GError **error);

/* Ascending numbers as "3-7,9". */
const char *view_ranges(Arena *arena, const GArray *numbers);
/* "512 B", "3.4 MB". */
const char *view_bytes(Arena *arena, double bytes);

#endif
