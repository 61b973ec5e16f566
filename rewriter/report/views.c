#include "report/views.h"

#include "base/each.h"
#include "base/error.h"
#include "partition/uses.h"
#include "profile/profile.h"

GPtrArray *view_functions(const Report *report)
{
    GPtrArray *functions = arena_list(report->arena);
    EACH (Function, function, report->program->functions) {
        if (!function->regions || !function->place.file || !report_shows(report, function))
            continue;
        if (report->only || report->all || (function->calls && !function->place.file->system))
            g_ptr_array_add(functions, function);
    }
    g_ptr_array_sort(functions, functions_by_work);
    return functions;
}

double *view_region_work(const Report *report, const Function *function)
{
    double *work = ARENA_ARRAY(report->arena, double, function->regions->len);
    for (guint i = function->regions->len; i-- > 0;) {
        const CodeRegion *region = function->regions->pdata[i];
        EACH (const Block, block, region->blocks)
            EACH (const Stmt, stmt, block->stmts)
                work[i] += stmt->work;
        work[i] = MIN(work[i], function->work);
        if (region->parent)
            work[region->parent->id] += work[i];
    }
    return work;
}

static bool runs_in_parallel(const Suggestion *suggestion, const Stmt *stmt)
{
    if (suggestion->loop)
        return loop_holds(suggestion->loop, stmt->block->loop);
    return stmt->place.file && source_span_holds(suggestion->definition, suggestion->span, stmt->place);
}

GPtrArray *view_tasks(const Report *report)
{
    GHashTable *parallel = arena_table(report->arena);
    EACH (const Suggestion, suggestion, report->plan->suggestions)
        EACH (Stmt, stmt, suggestion_is_usable(suggestion) ? suggestion->function->stmts : NULL)
            if (runs_in_parallel(suggestion, stmt))
                g_hash_table_add(parallel, stmt);
    return ranking_new(report->arena, report->program, view_functions(report), parallel);
}

GPtrArray *view_cut_suggestions(const Report *report)
{
    GPtrArray *suggestions = arena_list(report->arena);
    EACH (Suggestion, suggestion, report->plan->suggestions)
        if (suggestion->cuts->len && report_lists(report, suggestion->share))
            g_ptr_array_add(suggestions, suggestion);
    return suggestions;
}

GArray *view_cut_lines(const CutGroup *group)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(int));
    EACH (const Syntax, statement, group->statements) {
        int line = source_place(statement->definition, statement->span.begin).line;
        if (!lines->len || g_array_index(lines, int, lines->len - 1) < line)
            g_array_append_val(lines, line);
    }
    return lines;
}

const char *view_cut_outcome(const Suggestion *suggestion, const CutGroup *group)
{
    if (group->part >= 0)
        return ((const Part *)suggestion->parts->pdata[group->part])->label;
    return group->is_cut ? "cut" : "stays in order";
}

FlowGraph *view_flow(const Report *report, GError **error)
{
    FlowGraph *graph = flow_graph_new(report->arena, report->program, report->parts);
    if (!graph)
        (void)error_fail(error,
                         "the profile has no counts of bytes; run `parrewrite profile --volume' first");
    return graph;
}

const char *view_ranges(Arena *arena, const GArray *numbers)
{
    GString *text = g_string_new(NULL);
    const int *number = (const int *)numbers->data;
    for (guint first = 0, last = 0; first < numbers->len; first = ++last) {
        while (last + 1 < numbers->len && number[last + 1] == number[last] + 1)
            last++;
        g_string_append_printf(text, "%s%d", first ? "," : "", number[first]);
        if (last > first)
            g_string_append_printf(text, "-%d", number[last]);
    }
    return arena_keep(arena, g_string_free(text, FALSE), g_free);
}

const char *view_bytes(Arena *arena, double bytes)
{
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB"};
    size_t unit = 0;
    for (; bytes >= 1000 && unit + 1 < G_N_ELEMENTS(units); unit++)
        bytes /= 1000;
    return arena_printf(arena, "%.*f %s", unit && bytes < 100 ? 1 : 0, bytes, units[unit]);
}
