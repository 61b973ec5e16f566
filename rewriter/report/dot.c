/* The DOT format: one graph, with a cluster for each drawing. */
#include "report/dot.h"

#include "base/each.h"
#include "base/error.h"
#include "profile/profile.h"
#include "report/target.h"
#include "report/views.h"
#include "report/writers.h"

#include <math.h>

enum { MOST_FLOW_NODES = 40, MOST_FLOW_EDGES = 70, MOST_DATA_NODES = 24, MOST_NAMES = 4 };

/* Of a loop's work: a lighter callee is drawn as part of its caller. */
static const double LEAST_CALLEE = 0.05;

const char *dot_label(const Dot *dot, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    GString *label = g_string_new("\"");
    for (const char *line = text; *line;) {
        size_t size = strcspn(line, "\n");
        g_autofree char *printable = excerpt_printable(line, size);
        for (const char *at = printable; *at; at++)
            /* Graphviz reads entities in plain strings too. */
            if (*at == '&')
                g_string_append(label, "&amp;");
            else
                g_string_append_printf(label, "%s%c", *at == '"' || *at == '\\' ? "\\" : "", *at);
        line += size;
        if (*line && *++line)
            g_string_append(label, "\\n");
    }
    g_string_append_c(label, '"');
    return arena_keep(dot->report->arena, g_string_free(label, FALSE), g_free);
}

Dot dot_begin(const Report *report, GString *out)
{
    g_string_append(
        out, "digraph cutask {\n"
             "graph [fontname=Helvetica, fontsize=12, color=\"#9ca3af\", style=rounded, labeljust=l];\n"
             "node [fontname=Helvetica, fontsize=11, shape=box, style=\"rounded,filled\", "
             "fillcolor=\"#f3f4f6\", color=\"#6b7280\"];\n"
             "edge [fontname=Helvetica, fontsize=10, color=\"#4b5563\", arrowsize=0.7];\n");
    return (Dot){report, out, 0};
}

void dot_end(const Dot *dot)
{
    g_string_append(dot->out, "}\n");
}

void dot_open(Dot *dot, const char *label)
{
    g_string_append_printf(dot->out, "subgraph cluster_%d {\nlabel=%s; class=drawing;\n", ++dot->count,
                           label);
}

void dot_open_group(const Dot *dot, int id, const char *label)
{
    g_string_append_printf(dot->out,
                           "subgraph cluster_%d_%d {\nlabel=%s; class=group; style=\"rounded,dashed\";\n",
                           dot->count, id, label);
}

void dot_close(const Dot *dot)
{
    g_string_append(dot->out, "}\n");
}

void dot_node(const Dot *dot, int id, const char *label, const char *attributes)
{
    g_string_append_printf(dot->out, "n%d_%d [label=%s%s%s];\n", dot->count, id, label,
                           *attributes ? ", " : "", attributes);
}

void dot_edge(const Dot *dot, int from, int to, const char *label, const char *attributes)
{
    g_string_append_printf(dot->out, "n%d_%d -> n%d_%d [label=%s%s%s];\n", dot->count, from, dot->count, to,
                           label ? label : "\"\"", *attributes ? ", " : "", attributes);
}

/* Some names, one a line. */
static const char *names_of(const Dot *dot, const GPtrArray *names)
{
    Arena *arena = dot->report->arena;
    GPtrArray *shown = arena_list(arena);
    EACH (char, name, names)
        if (dot->report->all || shown->len < MOST_NAMES)
            g_ptr_array_add(shown, name);
    if (names && shown->len < names->len)
        g_ptr_array_add(shown, arena_printf(arena, "and %u more", names->len - shown->len));
    return arena_join(arena, "\n", shown);
}

void dot_draw_parts(Dot *dot, const char *title, const GPtrArray *parts)
{
    Arena *arena = dot->report->arena;
    dot_open(dot, dot_label(dot, "%s", title));
    for (guint i = 0; i < parts->len; i++) {
        const Part *part = parts->pdata[i];
        dot_node(dot, (int)i,
                 dot_label(dot, "%s\n%s%s", part->label, report_percent(arena, part_share(part, parts)),
                           part->replicated ? ", many at once" : ""),
                 part->replicated ? "peripheries=2" : "");
        guint earlier = 0;
        EACH (const Part, before, part->after)
            if (g_ptr_array_find((GPtrArray *)parts, before, &earlier))
                dot_edge(dot, (int)earlier, (int)i,
                         part->after->len == 1 ? dot_label(dot, "%s", names_of(dot, part->receives)) : NULL,
                         "");
    }
    dot_close(dot);
}

/* The functions at the ends of the greatest flows, and the heaviest of each slice, numbered from 1. */
static GHashTable *flow_nodes(const Report *report, const FlowGraph *graph)
{
    GPtrArray *functions = arena_list(report->arena);
    EACH (const Slice, slice, graph->slices)
        EACH (const Function, function, slice->functions)
            if (report->all || function == slice->functions->pdata[0])
                g_ptr_array_add(functions, (gpointer)function);
    EACH (const Flow, edge, graph->edges)
        if (functions->len < MOST_FLOW_NODES) {
            array_add_once(functions, edge->from);
            array_add_once(functions, edge->to);
        }
    GHashTable *numbers = arena_table(report->arena);
    for (guint i = 0; i < functions->len; i++)
        g_hash_table_insert(numbers, functions->pdata[i], GUINT_TO_POINTER(i + 1));
    return numbers;
}

void dot_draw_flow(Dot *dot, const FlowGraph *graph)
{
    const Report *report = dot->report;
    GHashTable *numbers = flow_nodes(report, graph);
    dot_open(dot, dot_label(dot, "bytes moved between functions"));
    EACH (const Slice, slice, graph->slices) {
        dot_open_group(dot, slice->id,
                       dot_label(dot, "slice %d: %s", slice->id, report_work(report, slice->work)));
        EACH (const Function, function, slice->functions)
            if (g_hash_table_contains(numbers, function))
                dot_node(dot, GPOINTER_TO_INT(g_hash_table_lookup(numbers, function)),
                         dot_label(dot, "%s\n%s", function->name, report_work(report, function->self_work)),
                         "");
        dot_close(dot);
    }
    int drawn = 0;
    EACH (const Flow, edge, graph->edges) {
        int from = GPOINTER_TO_INT(g_hash_table_lookup(numbers, edge->from));
        int to = GPOINTER_TO_INT(g_hash_table_lookup(numbers, edge->to));
        if (!from || !to || (!report->all && drawn++ >= MOST_FLOW_EDGES))
            continue;
        bool crosses = g_hash_table_lookup(graph->slice_of, edge->from) !=
                       g_hash_table_lookup(graph->slice_of, edge->to);
        double width = 0.5 + 4 * sqrt(edge->bytes / ((const Flow *)graph->edges->pdata[0])->bytes);
        dot_edge(dot, from, to, dot_label(dot, "%s", view_bytes(report->arena, edge->bytes)),
                 arena_printf(report->arena, "penwidth=%.1f%s", width, crosses ? ", " DOT_RAW : ""));
    }
    dot_close(dot);
}

LoopGraph *dot_loop_graph(const Report *report, const Loop *loop)
{
    return loop_graph_new(report->arena, loop, report->all ? 0 : LEAST_CALLEE);
}

static void draw_loop_node(const Dot *dot, const LoopGraph *graph, const LoopNode *node)
{
    Arena *arena = dot->report->arena;
    const char *share = report_percent(arena, graph->loop->work > 0 ? node->work / graph->loop->work : 0);
    if (node->kind == LOOP_NODE_DATA)
        dot_node(dot, node->id, dot_label(dot, "%s", node->name),
                 "class=data, shape=ellipse, fillcolor=\"#fef9c3\"");
    else if (node->kind == LOOP_NODE_FUNCTION)
        dot_node(dot, node->id, dot_label(dot, "%s()\n%s", node->name, share), "");
    else if (node->kind == LOOP_NODE_LOOP)
        dot_node(dot, node->id, dot_label(dot, "loop at line %d\n%s", node->place.line, share), "");
    else if (node->last_line == node->place.line)
        dot_node(dot, node->id, dot_label(dot, "line %d\n%s", node->place.line, share), "");
    else
        dot_node(dot, node->id, dot_label(dot, "lines %d-%d\n%s", node->place.line, node->last_line, share),
                 "");
}

/* By node: all regions, and the data that fits, the carried first. */
static bool *loop_nodes(const Report *report, const LoopGraph *graph)
{
    bool *shown = ARENA_ARRAY(report->arena, bool, graph->nodes->len);
    int data = 0;
    EACH (const LoopEdge, edge, graph->edges)
        if (edge->kind == LOOP_EDGE_ACCESS && edge->carried && !shown[edge->from->id] &&
            data++ < MOST_DATA_NODES)
            shown[edge->from->id] = true;
    EACH (const LoopNode, node, graph->nodes)
        shown[node->id] =
            shown[node->id] || report->all || node->kind != LOOP_NODE_DATA || data++ < MOST_DATA_NODES;
    return shown;
}

void dot_draw_loop_accesses(Dot *dot, const LoopGraph *graph)
{
    const bool *shown = loop_nodes(dot->report, graph);
    dot_open(dot, dot_label(dot, "control and data of the loop at %s",
                            place_text(dot->report->arena, graph->loop->place)));
    EACH (const LoopNode, node, graph->nodes)
        if (shown[node->id])
            draw_loop_node(dot, graph, node);
    EACH (const LoopEdge, edge, graph->edges) {
        if (edge->kind == LOOP_EDGE_FLOW || !shown[edge->from->id] || !shown[edge->to->id])
            continue;
        if (edge->carried)
            dot_edge(dot, edge->from->id, edge->to->id, "\"carried\"", "style=dashed, " DOT_RAW);
        else
            dot_edge(dot, edge->from->id, edge->to->id, NULL,
                     edge->kind == LOOP_EDGE_ACCESS ? "style=dashed" : "weight=4");
    }
    dot_close(dot);
}

void dot_draw_loop_flow(Dot *dot, const LoopGraph *graph)
{
    dot_open(dot, dot_label(dot, "data flow in the loop at %s",
                            place_text(dot->report->arena, graph->loop->place)));
    EACH (const LoopNode, node, graph->nodes)
        if (node->kind != LOOP_NODE_DATA)
            draw_loop_node(dot, graph, node);
    EACH (const LoopEdge, edge, graph->edges)
        if (edge->kind == LOOP_EDGE_FLOW)
            dot_edge(dot, edge->from->id, edge->to->id,
                     dot_label(dot, "%s%s", edge->carried ? "carried: " : "", names_of(dot, edge->data)),
                     edge->carried ? DOT_RAW : "");
    dot_close(dot);
}

bool dot_cus(const Report *report, GString *out, G_GNUC_UNUSED GError **error)
{
    Dot dot = dot_begin(report, out);
    EACH (const Function, function, dot_functions(report))
        dot_draw_cus(&dot, function);
    dot_end(&dot);
    return true;
}

bool dot_tasks(const Report *report, GString *out, G_GNUC_UNUSED GError **error)
{
    Dot dot = dot_begin(report, out);
    EACH (const Function, function, dot_functions(report))
        dot_draw_tasks(&dot, function);
    EACH (const Suggestion, suggestion, view_cut_suggestions(report))
        dot_draw_cuts(&dot, suggestion);
    dot_end(&dot);
    return true;
}

bool dot_suggestions(const Report *report, GString *out, G_GNUC_UNUSED GError **error)
{
    Dot dot = dot_begin(report, out);
    EACH (const Suggestion, suggestion, report->plan->suggestions)
        if (suggestion->parts && suggestion->parts->len)
            dot_draw_parts(&dot,
                           arena_printf(report->arena, "%s: %s at %s", suggestion->id, suggestion->construct,
                                        place_text(report->arena, suggestion->place)),
                           suggestion->parts);
    dot_end(&dot);
    return true;
}

bool dot_flow(const Report *report, GString *out, GError **error)
{
    const FlowGraph *graph = view_flow(report, error);
    if (!graph)
        return false;
    Dot dot = dot_begin(report, out);
    dot_draw_flow(&dot, graph);
    dot_end(&dot);
    return true;
}

bool dot_loop(const Report *report, GString *out, GError **error)
{
    Target target;
    if (!target_find(report->plan, report->target, &target, error))
        return false;
    if (!target.loop)
        return error_fail(error, "%s: no loop holds this line", place_text(report->arena, target.place));
    if (target.loop->entries == 0)
        return error_fail(error, "%s: no run reached this loop; add a --run that does",
                          place_text(report->arena, target.loop->place));
    const LoopGraph *graph = dot_loop_graph(report, target.loop);
    Dot dot = dot_begin(report, out);
    dot_draw_loop_accesses(&dot, graph);
    dot_draw_loop_flow(&dot, graph);
    dot_end(&dot);
    return true;
}
