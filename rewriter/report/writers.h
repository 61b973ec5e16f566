/* The writers, named FORMAT_VIEW. */
#ifndef CUTASK_REPORT_WRITERS_H
#define CUTASK_REPORT_WRITERS_H

#include "report/report.h"

ReportWriter text_suggestions, text_prediction;
ReportWriter json_suggestions, json_prediction;

/* The sections, tasks or stages of a region, one a line, with what each waits for and receives. */
void text_parts(Arena *arena, const GPtrArray *parts, GString *out);

#endif
