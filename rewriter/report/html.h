/* The parts of the data that the page's script shows; page/model.js declares their types. */
#ifndef CUTASK_REPORT_HTML_H
#define CUTASK_REPORT_HTML_H

#include "report/json.h"

/* The name by which the page links to a blocked region. */
const char *html_blocked_id(const Report *report, const Blocked *blocked);

/* Calls and loops as a tree of work. */
json_t *html_map(const Report *report);
/* The graphs, laid out by Graphviz. */
json_t *html_graphs(const Report *report, GError **error);

#endif
