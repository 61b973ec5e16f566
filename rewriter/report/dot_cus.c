/* The CU graph with its cuts, the graph of the tasks that they leave, and the cuts behind a suggestion. */
#include "base/each.h"
#include "profile/profile.h"
#include "report/dot.h"
#include "report/views.h"

enum { MOST_FUNCTIONS = 8, MOST_CUS = 24, MOST_SHARED_EDGES = 48, LONGEST_LINES = 24 };

/* A function with less of the program's work is not drawn, nor a cut with less of the function's on one side.
 */
static const double LEAST_SHARE = 0.02;

/* A function's cut tree, pruned to the cuts that have real work on both sides. */
typedef struct {
    Dot *dot;
    const CuGraph *graph;
    GPtrArray *tree;
    const CutTask **group_of; /* by CU: the innermost task that is drawn, or the root */
    bool *shown;              /* by CU */
} Drawing;

static int by_work(gconstpointer a, gconstpointer b)
{
    double first = cu_work(*(const Cu *const *)a), second = cu_work(*(const Cu *const *)b);
    return (first < second) - (first > second);
}

GPtrArray *dot_functions(const Report *report)
{
    GPtrArray *candidates = view_functions(report), *functions = arena_list(report->arena);
    g_ptr_array_sort(candidates, functions_by_own_work);
    EACH (Function, function, candidates) {
        bool is_hot =
            functions->len < MOST_FUNCTIONS && program_share(report->program, function->work) >= LEAST_SHARE;
        if (function->cus->len && (report->all || report->only || is_hot))
            g_ptr_array_add(functions, function);
    }
    return functions;
}

static bool is_group(const Drawing *drawing, const CutTask *task)
{
    double real = LEAST_SHARE * ((const CutTask *)drawing->tree->pdata[0])->work;
    return task->parent && task->work > real &&
           ((const CutTask *)task->parent->children->pdata[1])->work > real;
}

static Drawing drawing_of(Dot *dot, const Function *function)
{
    Arena *arena = dot->report->arena;
    const CuGraph *graph = cu_graph_new(arena, function);
    Drawing drawing = {dot, graph, cut_tree_new(arena, graph),
                       ARENA_ARRAY(arena, const CutTask *, graph->cus->len),
                       ARENA_ARRAY(arena, bool, graph->cus->len)};
    EACH (const CutTask, task, drawing.tree)
        EACH (const Cu, cu, !task->parent || is_group(&drawing, task) ? task->cus : NULL)
            drawing.group_of[cu->id] = task;
    g_autoptr(GPtrArray) heaviest = g_ptr_array_new();
    g_ptr_array_extend(heaviest, function->cus, NULL, NULL);
    g_ptr_array_sort(heaviest, by_work);
    for (guint i = 0; i < heaviest->len && (dot->report->all || i < MOST_CUS); i++)
        drawing.shown[((const Cu *)heaviest->pdata[i])->id] = true;
    return drawing;
}

static const char *lines_text(Arena *arena, const GArray *lines)
{
    const char *text = view_ranges(arena, lines);
    if (strlen(text) <= LONGEST_LINES)
        return arena_printf(arena, "%s %s", lines->len == 1 ? "line" : "lines", text);
    return arena_printf(arena, "%u lines in %d-%d", lines->len, g_array_index(lines, int, 0),
                        g_array_index(lines, int, lines->len - 1));
}

static void draw_group(const Drawing *drawing, const CutTask *task)
{
    const Dot *dot = drawing->dot;
    const Report *report = dot->report;
    bool framed = is_group(drawing, task);
    if (framed)
        dot_open_group(dot, task->id,
                       dot_label(dot, "task %d: %s, cut %.2f", task->id, report_work(report, task->work),
                                 task->parent->cut));
    EACH (const Cu, cu, task->cus)
        if (drawing->group_of[cu->id] == task && drawing->shown[cu->id])
            dot_node(dot, cu->id,
                     dot_label(dot, "CU %d: %s\n%s", cu->id, report_work(report, cu_work(cu)),
                               lines_text(report->arena, cu->lines)),
                     "");
    EACH (const CutTask, child, task->children)
        draw_group(drawing, child);
    if (framed)
        dot_close(dot);
}

void dot_draw_cus(Dot *dot, const Function *function)
{
    Drawing drawing = drawing_of(dot, function);
    bool is_whole = dot->report->all || function->cus->len <= MOST_CUS;
    dot_open(dot, dot_label(dot, "%sCUs of %s() at %s", is_whole ? "" : "the heaviest ", function->name,
                            place_text(dot->report->arena, function->place)));
    draw_group(&drawing, drawing.tree->pdata[0]);
    int shared = 0;
    g_ptr_array_sort(drawing.graph->edges, cu_edges_by_affinity);
    EACH (const CuEdge, edge, drawing.graph->edges) {
        if (!drawing.shown[edge->first] || !drawing.shown[edge->second])
            continue;
        if (edge->shared && (dot->report->all || shared++ < MOST_SHARED_EDGES))
            dot_edge(dot, edge->first, edge->second, dot_label(dot, "%d", edge->shared), DOT_SHARED);
        if (edge->forward)
            dot_edge(dot, edge->first, edge->second, dot_label(dot, "%d", edge->forward), DOT_RAW);
        if (edge->backward)
            dot_edge(dot, edge->second, edge->first, dot_label(dot, "%d", edge->backward), DOT_RAW);
    }
    dot_close(dot);
}

/* Draws the CUs whose group is `task`, if there are any, as one node. */
static void draw_task(const Drawing *drawing, const CutTask *task, GPtrArray *drawn)
{
    const Report *report = drawing->dot->report;
    g_autoptr(GPtrArray) cus = g_ptr_array_new();
    EACH (Cu, cu, task->cus)
        if (drawing->group_of[cu->id] == task)
            g_ptr_array_add(cus, cu);
    if (cus->len == 0)
        return;
    g_autoptr(GArray) lines = cus_lines(cus);
    g_autoptr(GPtrArray) stmts = cus_stmts(cus);
    double work = 0;
    EACH (const Stmt, stmt, stmts)
        work += stmt->work;
    dot_node(drawing->dot, task->id,
             dot_label(drawing->dot, "%stask %d: %s\n%s, %s", cus->len < task->cus->len ? "the rest of " : "",
                       task->id, report_work(report, work), report_count(report->arena, cus->len, "CU"),
                       lines_text(report->arena, lines)),
             "");
    g_ptr_array_add(drawn, (gpointer)task);
}

static void draw_task_edge(const Drawing *drawing, const CutTask *from, const CutTask *to)
{
    int raws = 0;
    EACH (const CuEdge, edge, drawing->graph->edges) {
        const CutTask *first = drawing->group_of[edge->first], *second = drawing->group_of[edge->second];
        raws += first == from && second == to   ? edge->forward
                : first == to && second == from ? edge->backward
                                                : 0;
    }
    if (raws)
        dot_edge(drawing->dot, from->id, to->id, dot_label(drawing->dot, "%d", raws), DOT_RAW);
}

void dot_draw_tasks(Dot *dot, const Function *function)
{
    Drawing drawing = drawing_of(dot, function);
    g_autoptr(GPtrArray) drawn = g_ptr_array_new();
    dot_open(dot, dot_label(dot, "tasks of %s() at %s", function->name,
                            place_text(dot->report->arena, function->place)));
    EACH (const CutTask, task, drawing.tree)
        draw_task(&drawing, task, drawn);
    EACH (const CutTask, from, drawn)
        EACH (const CutTask, to, drawn)
            if (from != to)
                draw_task_edge(&drawing, from, to);
    dot_close(dot);
}

void dot_draw_cuts(Dot *dot, const Suggestion *suggestion)
{
    const Report *report = dot->report;
    dot_open(dot, dot_label(dot, "the cuts of %s() that became %s: %s", suggestion->function->name,
                            suggestion->id, suggestion->construct));
    for (guint i = 0; i < suggestion->cuts->len; i++) {
        const CutGroup *group = suggestion->cuts->pdata[i];
        g_autoptr(GArray) lines = view_cut_lines(group);
        const char *outcome = group->is_cut ? arena_printf(report->arena, "cut %.2f", group->affinity)
                                            : view_cut_outcome(suggestion, group);
        dot_node(dot, (int)i,
                 dot_label(dot, "%s: %s\n%s", lines_text(report->arena, lines),
                           report_work(report, group->work), outcome),
                 group->part >= 0 ? "peripheries=2" : "");
        if (group->parent >= 0)
            dot_edge(dot, group->parent, (int)i, NULL, "");
    }
    dot_close(dot);
}
