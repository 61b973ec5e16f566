/* The writers, named FORMAT_VIEW. */
#ifndef CUTASK_REPORT_WRITERS_H
#define CUTASK_REPORT_WRITERS_H

#include "report/report.h"

ReportWriter text_suggestions, text_prediction, text_regions, text_cus, text_deps, text_tasks, text_flow;
ReportWriter json_suggestions, json_prediction, json_regions, json_cus, json_deps, json_tasks, json_flow;
ReportWriter dot_suggestions, dot_cus, dot_tasks, dot_flow, dot_loop;
ReportWriter xml_tasks, html_suggestions, sarif_suggestions;

/* The sections, tasks or stages of a region, one a line, with what each waits for and receives. */
void text_parts(Arena *arena, const GPtrArray *parts, GString *out);

#endif
