/* Single graphs in Graphviz's language, for the DOT and HTML formats. Each drawing is one cluster.
 * Nodes and edges carry a class, by which a page can colour them. */
#ifndef CUTASK_REPORT_DOT_H
#define CUTASK_REPORT_DOT_H

#include "partition/flow.h"
#include "partition/loop_graph.h"
#include "report/report.h"

typedef struct {
    const Report *report;
    GString *out;
    int count; /* of the drawings in the graph so far, which keeps their names apart */
} Dot;

Dot dot_begin(const Report *report, GString *out);
void dot_end(const Dot *dot);

/* Function: those whose CU and task graphs are worth drawing. */
GPtrArray *dot_functions(const Report *report);

void dot_draw_cus(Dot *dot, const Function *function);
void dot_draw_tasks(Dot *dot, const Function *function);
void dot_draw_cuts(Dot *dot, const Suggestion *suggestion);
void dot_draw_parts(Dot *dot, const char *title, const GPtrArray *parts);
void dot_draw_flow(Dot *dot, const FlowGraph *graph);
/* The graph of a loop, with as much detail as the report asks for. */
LoopGraph *dot_loop_graph(const Report *report, const Loop *loop);
void dot_draw_loop_accesses(Dot *dot, const LoopGraph *graph);
void dot_draw_loop_flow(Dot *dot, const LoopGraph *graph);

/* ---- Between the format's own files ---- */

/* A string in quotes, in which any text stays text. "\n" breaks the line. */
const char *dot_label(const Dot *dot, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Opens a drawing; and closes it, or a cluster inside it. */
void dot_open(Dot *dot, const char *label);
void dot_close(const Dot *dot);
void dot_open_group(const Dot *dot, int id, const char *label);
void dot_node(const Dot *dot, int id, const char *label, const char *attributes);
void dot_edge(const Dot *dot, int from, int to, const char *label, const char *attributes);

#define DOT_RAW "class=raw, color=\"#c0392b\", fontcolor=\"#c0392b\""
#define DOT_SHARED "class=shared, dir=none, color=\"#2563eb\", fontcolor=\"#2563eb\""

#endif
