/* The page's graphs: each is written as DOT, and dot turns it into SVG. */
#include "base/each.h"
#include "base/file.h"
#include "base/scratch.h"
#include "base/process.h"
#include "profile/profile.h"
#include "report/dot.h"
#include "report/html.h"

enum { MOST_LOOPS = 4, LAYOUT_SECONDS = 120 };

/* Of the program's work: a lighter loop gets no graphs. */
static const double LEAST_LOOP = 0.1;

typedef struct {
    const Report *report;
    GString *source;
    json_t *graphs;
    Dot dot;
} Gallery;

/* Starts a graph, to be drawn into the result. */
static Dot *add(Gallery *gallery, const char *kind, const char *title)
{
    if (json_array_size(gallery->graphs))
        dot_end(&gallery->dot);
    json_array_append_new(gallery->graphs, json_pack("{ss so}", "kind", kind, "title", json_of_text(title)));
    gallery->dot = dot_begin(gallery->report, gallery->source);
    return &gallery->dot;
}

static GPtrArray *hot_loops(const Report *report)
{
    GPtrArray *loops = arena_list(report->arena);
    EACH (const Suggestion, suggestion, report->plan->suggestions)
        if (suggestion->kind == KIND_PIPELINE && suggestion->loop && suggestion->share >= LEAST_LOOP &&
            loops->len < MOST_LOOPS)
            array_add_once(loops, suggestion->loop);
    EACH (const Blocked, blocked, report->plan->blocked)
        if (blocked->loop && blocked->share >= LEAST_LOOP && loops->len < MOST_LOOPS)
            array_add_once(loops, blocked->loop);
    EACH (const Suggestion, suggestion, report->plan->suggestions)
        if (suggestion->loop && suggestion->share >= LEAST_LOOP && loops->len < MOST_LOOPS)
            array_add_once(loops, suggestion->loop);
    return loops;
}

static void add_all(Gallery *gallery)
{
    const Report *report = gallery->report;
    Arena *arena = report->arena;
    EACH (const Suggestion, suggestion, report->plan->suggestions)
        if (suggestion->parts->len && report_lists(report, suggestion->share)) {
            const char *title = arena_printf(arena, "%s: %s", suggestion->id, suggestion->construct);
            dot_draw_parts(add(gallery, "plan", title), title, suggestion->parts);
            if (suggestion->cuts->len)
                dot_draw_cuts(add(gallery, "cuts", title), suggestion);
        }
    const FlowGraph *flow = flow_graph_new(arena, report->program, report->parts);
    if (flow)
        dot_draw_flow(add(gallery, "flow", "whole program"), flow);
    GPtrArray *loops = hot_loops(report), *functions = dot_functions(report);
    EACH (const Loop, loop, loops) {
        const LoopGraph *graph = dot_loop_graph(report, loop);
        dot_draw_loop_accesses(add(gallery, "accesses", place_text(arena, loop->place)), graph);
        dot_draw_loop_flow(add(gallery, "values", place_text(arena, loop->place)), graph);
    }
    EACH (const Function, function, functions) {
        const char *title = arena_printf(arena, "%s()", function->name);
        dot_draw_cus(add(gallery, "cus", title), function);
        dot_draw_tasks(add(gallery, "tasks", title), function);
    }
    if (json_array_size(gallery->graphs))
        dot_end(&gallery->dot);
}

/* Graphviz 2.42 can corrupt its heap when one process lays out several graphs. */
static Outcome *lay_out(const char *source, size_t length, GError **error)
{
    g_autofree char *folder = scratch_make(NULL, error);
    if (!folder)
        return NULL;
    g_autofree char *path = g_build_filename(folder, "graphs.dot", NULL);
    const char *argv[] = {"dot", "-Tsvg", path, NULL};
    Outcome *outcome = NULL;
    if (file_write(path, source, (gssize)length, error))
        outcome = process_run(&(Command){.argv = argv, .limit = LAYOUT_SECONDS}, error);
    scratch_remove(folder);
    if (!outcome)
        g_prefix_error(error, "the HTML report needs dot, from the package graphviz: ");
    return outcome;
}

json_t *html_graphs(const Report *report, GError **error)
{
    g_autoptr(GString) source = g_string_new(NULL);
    json_auto_t *graphs = json_array();
    /* --all lists more regions, but a page of every graph in full would take minutes to lay out. */
    Report brief = *report;
    brief.all = false;
    add_all(&(Gallery){.report = &brief, .source = source, .graphs = graphs});
    const char *rest = source->str;
    for (size_t i = 0; i < json_array_size(graphs); i++) {
        const char *next = strstr(rest, "\ndigraph ");
        next = next ? next + 1 : source->str + source->len;
        g_autoptr(Outcome) outcome = lay_out(rest, (size_t)(next - rest), error);
        if (!outcome)
            return NULL;
        const char *begin = strstr(outcome->out->str, "<svg"), *end = begin ? strstr(begin, "</svg>") : NULL;
        if (!end) {
            g_autofree char *cause = outcome_describe(outcome);
            (void)error_fail(error, "dot, from the package graphviz, %s", cause);
            return NULL;
        }
        rest = next;
        g_autofree char *svg = g_strndup(begin, end + strlen("</svg>") - begin);
        json_object_set_new(json_array_get(graphs, i), "svg", json_of_text(svg));
    }
    return json_incref(graphs);
}
