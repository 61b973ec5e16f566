/* The program's structure as text: regions, CUs, dependences, tasks and slices. */
#include "base/each.h"
#include "partition/flow_stages.h"
#include "profile/profile.h"
#include "report/deps.h"
#include "base/table.h"
#include "report/views.h"
#include "report/writers.h"

enum { MOST_TASKS = 30, MOST_NAMES = 8, MOST_EDGES = 12, LONGEST_LINES = 48 };

static void write_heading(const Report *report, const Function *function, GString *out)
{
    g_string_append_printf(out, "%s%s %s(): %s of the work\n", out->len ? "\n" : "",
                           place_text(report->arena, function->place), function->name,
                           report_work(report, function->work));
}

bool text_regions(const Report *report, GString *out, G_GNUC_UNUSED GError **error)
{
    GPtrArray *functions = view_functions(report);
    EACH (const Function, function, functions) {
        const double *work = view_region_work(report, function);
        Table *table = table_new(report->arena, "rlrrlrr");
        table_row(table, "region", "kind", "depth", "in", "lines", "instructions", "work");
        EACH (const CodeRegion, region, function->regions) {
            table_cell(table, "%d", region->id);
            table_cell(table, "%s", region_kind_name(region->kind));
            table_cell(table, "%d", region->depth);
            table_cell(table, "%s",
                       region->parent ? arena_printf(report->arena, "%d", region->parent->id) : "");
            table_cell(table, "%s",
                       region->first_line
                           ? arena_printf(report->arena, "%d-%d", region->first_line, region->last_line)
                           : "");
            table_cell(table, "%d", region->instructions);
            table_cell(table, "%s", report_work(report, work[region->id]));
        }
        write_heading(report, function, out);
        table_write(table, "  ", out);
    }
    return true;
}

bool text_cus(const Report *report, GString *out, G_GNUC_UNUSED GError **error)
{
    GPtrArray *functions = view_functions(report);
    EACH (const Function, function, functions) {
        if (function->cus->len == 0)
            continue;
        Table *table = table_new(report->arena, "rrrrll");
        table_row(table, "CU", "region", "instructions", "work", "lines", "variables");
        EACH (const Cu, cu, function->cus) {
            table_cell(table, "%d", cu->id);
            table_cell(table, "%d", cu->region->id);
            table_cell(table, "%u", cu->stmts->len);
            table_cell(table, "%s", report_work(report, cu_work(cu)));
            table_cell(table, "%s", view_ranges(report->arena, cu->lines));
            table_cell(table, "%s", arena_join(report->arena, " ", cu->variables));
        }
        write_heading(report, function, out);
        table_write(table, "  ", out);
    }
    return true;
}

static const char *end_text(Arena *arena, DepEnd end)
{
    if (!end.stmt)
        return "an earlier read";
    const char *place = place_text(arena, deps_place(end.stmt));
    return end.via ? arena_printf(arena, "%s via line %d", place, end.via->place.line) : place;
}

bool text_deps(const Report *report, GString *out, G_GNUC_UNUSED GError **error)
{
    Arena *arena = report->arena;
    GPtrArray *deps = deps_list(report);
    Table *table = table_new(arena, "lllll");
    table_row(table, "kind", "data", "from", "to", "carried by the loop at");
    EACH (const Dep, dep, deps)
        table_row(table, deps_kind_name(dep->kind), dep->data, end_text(arena, dep->source),
                  end_text(arena, dep->sink), dep->loop ? place_text(arena, dep->loop->place) : "");
    table_write(table, "", out);
    return true;
}

static const char *task_lines(const Report *report, const CutTask *task)
{
    g_autoptr(GArray) lines = cus_lines(task->cus);
    const char *text = view_ranges(report->arena, lines);
    if (report->all || strlen(text) <= LONGEST_LINES)
        return text;
    return arena_printf(report->arena, "%u between %d and %d", lines->len, g_array_index(lines, int, 0),
                        g_array_index(lines, int, lines->len - 1));
}

static int depth_of(const Suggestion *suggestion, const CutGroup *group)
{
    return group->parent < 0 ? 0 : 1 + depth_of(suggestion, suggestion->cuts->pdata[group->parent]);
}

static void write_cuts(const Report *report, const Suggestion *suggestion, GString *out)
{
    Arena *arena = report->arena;
    Table *table = table_new(arena, "lrrl");
    table_row(table, "statements on lines", "work", "affinity", "outcome");
    EACH (const CutGroup, group, suggestion->cuts) {
        g_autoptr(GArray) lines = view_cut_lines(group);
        table_cell(table, "%*s%s", 2 * depth_of(suggestion, group), "", view_ranges(arena, lines));
        table_cell(table, "%s", report_work(report, group->work));
        table_cell(table, "%s", group->is_cut ? arena_printf(arena, "%.2f", group->affinity) : "");
        table_cell(table, "%s", view_cut_outcome(suggestion, group));
    }
    g_string_append_printf(out, "\n%s: these cuts of %s() became %s, `%s'\n",
                           place_text(arena, suggestion->place), suggestion->function->name, suggestion->id,
                           suggestion->construct);
    table_write(table, "  ", out);
}

bool text_tasks(const Report *report, GString *out, G_GNUC_UNUSED GError **error)
{
    GPtrArray *tasks = view_tasks(report);
    guint shown = report->all ? tasks->len : MIN(tasks->len, MOST_TASKS);
    Table *table = table_new(report->arena, "llrrrrl");
    table_row(table, "task", "where", "work", "parallel", "CUs", "RAWs", "lines");
    for (guint i = 0; i < shown; i++) {
        const RankedTask *ranked = tasks->pdata[i];
        table_cell(table, "%s", ranked->id);
        table_cell(table, "%s %s()", ranked->function->place.file->name, ranked->function->name);
        table_cell(table, "%s", report_work(report, ranked->task->work));
        table_cell(table, "%s", report_work(report, ranked->parallel_work));
        table_cell(table, "%u", ranked->task->cus->len);
        table_cell(table, "%d", ranked->raws);
        table_cell(table, "%s", task_lines(report, ranked->task));
    }
    table_write(table, "", out);
    if (shown < tasks->len)
        g_string_append_printf(out, "\nnot listed: %s (see --all)\n",
                               report_count(report->arena, tasks->len - shown, "task"));
    EACH (const Suggestion, suggestion, view_cut_suggestions(report))
        write_cuts(report, suggestion, out);
    return true;
}

static const char *slice_names(const Report *report, const Slice *slice)
{
    GPtrArray *names = arena_list(report->arena);
    EACH (const Function, function, slice->functions)
        if (report->all || names->len < MOST_NAMES)
            g_ptr_array_add(names, (gpointer)function->name);
    if (names->len < slice->functions->len)
        g_ptr_array_add(names,
                        arena_printf(report->arena, "and %u more", slice->functions->len - names->len));
    return arena_join(report->arena, ", ", names);
}

static void write_traffic(const Report *report, const FlowGraph *graph, GString *out)
{
    Table *table =
        table_new(report->arena, arena_keep(report->arena, g_strnfill(graph->slices->len + 1, 'r'), g_free));
    table_cell(table, "bytes");
    EACH (const Slice, slice, graph->slices)
        table_cell(table, "to %d", slice->id);
    double crossing = 0, total = 0;
    EACH (const Slice, from, graph->slices) {
        table_cell(table, "from %d", from->id);
        EACH (const Slice, to, graph->slices) {
            table_cell(table, "%s", view_bytes(report->arena, from->bytes_to[to->id]));
            total += from->bytes_to[to->id];
            crossing += from == to ? 0 : from->bytes_to[to->id];
        }
    }
    table_write(table, "", out);
    g_string_append_printf(out, "\n%s of the %s that move between functions cross slices\n",
                           report_percent(report->arena, total > 0 ? crossing / total : 0),
                           view_bytes(report->arena, total));
}

static void write_crossings(const Report *report, const FlowGraph *graph, GString *out)
{
    Table *table = table_new(report->arena, "rll");
    int shown = 0;
    EACH (const Flow, edge, graph->edges) {
        const Slice *from = g_hash_table_lookup(graph->slice_of, edge->from);
        const Slice *to = g_hash_table_lookup(graph->slice_of, edge->to);
        if (from == to || (!report->all && shown++ >= MOST_EDGES))
            continue;
        table_cell(table, "%s", view_bytes(report->arena, edge->bytes));
        table_cell(table, "%d -> %d", from->id, to->id);
        table_cell(table, "%s -> %s", edge->from->name, edge->to->name);
    }
    table_write(table, "  ", out);
}

/* The planner tries a cut at every statement of a loop, and so at each change of slice. */
static const char *as_threads(const Report *report, const Loop *loop)
{
    EACH (const Suggestion, suggestion, report->plan->suggestions)
        if (suggestion->loop == loop &&
            (suggestion->kind == KIND_PIPELINE || suggestion_is_usable(suggestion)))
            return arena_printf(report->arena, "%s runs it as `%s' (%s)", suggestion->id,
                                suggestion->construct, evidence_name(suggestion->evidence));
    return arena_printf(report->arena, "`parrewrite explain %s' says why they stay in one thread",
                        place_text(report->arena, loop->place));
}

static void write_chains(const Report *report, const FlowGraph *graph, GString *out)
{
    EACH (const Function, function, view_functions(report))
        EACH (const Loop, loop, function->loops) {
            if (!report_lists(report, program_share(report->program, loop->work)))
                continue;
            FlowStages chain = flow_stages(report->arena, graph, loop);
            GPtrArray *numbers = arena_list(report->arena);
            EACH (const FlowStage, stage, chain.stages)
                g_ptr_array_add(numbers, arena_printf(report->arena, "%d", stage->slice->id));
            if (numbers->len > 1)
                g_string_append_printf(out, "\n%s: slices %s follow one another in this loop, as %s; %s\n",
                                       place_text(report->arena, loop->place),
                                       arena_join(report->arena, ", ", numbers),
                                       flow_stages_text(report->arena, &chain), as_threads(report, loop));
        }
}

bool text_flow(const Report *report, GString *out, GError **error)
{
    const FlowGraph *graph = view_flow(report, error);
    if (!graph)
        return false;
    g_string_append_printf(out, "%s%s; the first eigenvalues are",
                           report_count(report->arena, graph->slices->len, "slice"),
                           report->parts ? "" : ", chosen by the eigenvalue gap");
    for (int i = 0; i < graph->eigenvalue_count; i++)
        g_string_append_printf(out, " %.2f", graph->eigenvalues[i]);
    g_string_append(out, "\n\n");
    Table *table = table_new(report->arena, "rrl");
    table_row(table, "slice", "work", "functions");
    EACH (const Slice, slice, graph->slices)
        table_row(table, arena_printf(report->arena, "%d", slice->id), report_work(report, slice->work),
                  slice_names(report, slice));
    table_write(table, "", out);
    g_string_append_c(out, '\n');
    write_traffic(report, graph, out);
    write_crossings(report, graph, out);
    write_chains(report, graph, out);
    return true;
}
