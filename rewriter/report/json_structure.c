/* The program's structure as JSON. docs/report.schema.json describes every field. */
#include "profile/profile.h"
#include "base/each.h"
#include "report/deps.h"
#include "report/json.h"
#include "report/views.h"
#include "report/writers.h"

static json_t *numbers_of(const GArray *numbers)
{
    json_t *array = json_array();
    for (guint i = 0; i < numbers->len; i++)
        json_array_append_new(array, json_integer(g_array_index(numbers, int, i)));
    return array;
}

static json_t *function_with(const Report *report, const Function *function, json_t *fields)
{
    return json_of_region(function, function->place, program_share(report->program, function->work), fields);
}

static json_t *regions_of(const Report *report, const Function *function)
{
    const double *work = view_region_work(report, function);
    json_t *regions = json_array();
    EACH (const CodeRegion, region, function->regions)
        json_array_append_new(regions,
                              json_pack("{si ss so si si si si sf}", "id", region->id, "kind",
                                        region_kind_name(region->kind), "parent",
                                        region->parent ? json_integer(region->parent->id) : json_null(),
                                        "depth", region->depth, "first_line", region->first_line, "last_line",
                                        region->last_line, "instructions", region->instructions, "share",
                                        program_share(report->program, work[region->id])));
    return json_pack("{so}", "regions", regions);
}

static json_t *cu_of(const Report *report, const Cu *cu)
{
    json_t *stmts = json_array();
    EACH (const Stmt, stmt, cu->stmts)
        json_array_append_new(stmts, json_integer(stmt->id));
    return json_pack("{si si si so so so sf}", "id", cu->id, "region", cu->region->id, "store", cu->root->id,
                     "instructions", stmts, "lines", numbers_of(cu->lines), "variables",
                     json_of_texts(cu->variables), "share", program_share(report->program, cu_work(cu)));
}

static json_t *cus_of(const Report *report, const Function *function)
{
    json_t *cus = json_array(), *edges = json_array();
    const CuGraph *graph = cu_graph_new(report->arena, function);
    EACH (const Cu, cu, graph->cus)
        json_array_append_new(cus, cu_of(report, cu));
    EACH (const CuEdge, edge, graph->edges)
        json_array_append_new(edges,
                              json_pack("{si si si si si sf}", "first", edge->first, "second", edge->second,
                                        "shared", edge->shared, "raw_forward", edge->forward, "raw_backward",
                                        edge->backward, "affinity", edge->affinity));
    return json_pack("{so so}", "cus", cus, "edges", edges);
}

static bool append_functions(const Report *report, json_t *(*fields_of)(const Report *, const Function *),
                             GString *out)
{
    GPtrArray *functions = view_functions(report);
    json_t *array = json_array();
    EACH (const Function, function, functions)
        json_array_append_new(array, function_with(report, function, fields_of(report, function)));
    return json_append_view(out, json_pack("{so}", "functions", array));
}

bool json_regions(const Report *report, GString *out, G_GNUC_UNUSED GError **error)
{
    return append_functions(report, regions_of, out);
}

bool json_cus(const Report *report, GString *out, G_GNUC_UNUSED GError **error)
{
    return append_functions(report, cus_of, out);
}

static json_t *end_of(DepEnd end)
{
    json_t *object = json_of_place(deps_place(end.stmt));
    if (json_is_object(object)) {
        json_object_set_new(object, "function", json_of_text(end.stmt->block->function->name));
        json_object_set_new(object, "via", json_of_place(deps_place(end.via)));
    }
    return object;
}

bool json_deps(const Report *report, GString *out, G_GNUC_UNUSED GError **error)
{
    GPtrArray *deps = deps_list(report);
    json_t *array = json_array();
    EACH (const Dep, dep, deps)
        json_array_append_new(array,
                              json_pack("{ss so sb so so so}", "kind", deps_kind_name(dep->kind), "data",
                                        json_of_text(dep->data), "scalar", dep->scalar, "source",
                                        end_of(dep->source), "sink", end_of(dep->sink), "loop",
                                        dep->loop ? json_of_place(dep->loop->place) : json_null()));
    return json_append_view(out, json_pack("{so}", "dependences", array));
}

static json_t *task_of(const Report *report, const RankedTask *ranked)
{
    const CutTask *task = ranked->task;
    g_autoptr(GArray) lines = cus_lines(task->cus);
    json_t *cus = json_array();
    EACH (const Cu, cu, task->cus)
        json_array_append_new(cus, json_integer(cu->id));
    json_t *parent =
        task->parent && task->parent->cut > 0
            ? json_sprintf("%.*s:%d", (int)strcspn(ranked->id, ":"), ranked->id, task->parent->id)
            : json_null();
    Place place = {ranked->function->place.file,
                   lines->len ? g_array_index(lines, int, 0) : ranked->function->place.line, 0};
    return json_of_region(ranked->function, place, program_share(report->program, task->work),
                          json_pack("{ss so sf sf so so si sf}", "id", ranked->id, "parent", parent,
                                    "function_share", program_share(report->program, ranked->function->work),
                                    "parallel_share", program_share(report->program, ranked->parallel_work),
                                    "cus", cus, "lines", numbers_of(lines), "raws", ranked->raws, "cut",
                                    task->cut));
}

static json_t *index_or_null(int index)
{
    return index < 0 ? json_null() : json_integer(index);
}

static json_t *cuts_of(const Report *report, const Suggestion *suggestion)
{
    json_t *groups = json_array();
    EACH (const CutGroup, group, suggestion->cuts) {
        g_autoptr(GArray) lines = view_cut_lines(group);
        json_array_append_new(groups, json_pack("{so so sf so so}", "parent", index_or_null(group->parent),
                                                "lines", numbers_of(lines), "share",
                                                program_share(report->program, group->work), "cut",
                                                group->is_cut ? json_real(group->affinity) : json_null(),
                                                "part", index_or_null(group->part)));
    }
    return json_of_region(suggestion->function, suggestion->place, suggestion->share,
                          json_pack("{ss so}", "suggestion", suggestion->id, "groups", groups));
}

bool json_tasks(const Report *report, GString *out, G_GNUC_UNUSED GError **error)
{
    GPtrArray *tasks = view_tasks(report);
    json_t *array = json_array();
    EACH (const RankedTask, ranked, tasks)
        json_array_append_new(array, task_of(report, ranked));
    json_t *cuts = json_array();
    EACH (const Suggestion, suggestion, report->plan->suggestions)
        if (suggestion->cuts->len)
            json_array_append_new(cuts, cuts_of(report, suggestion));
    return json_append_view(out, json_pack("{so so}", "tasks", array, "cuts", cuts));
}

static json_t *slice_of(const Report *report, const FlowGraph *graph, const Slice *slice)
{
    json_t *functions = json_array(), *bytes = json_array();
    EACH (const Function, function, slice->functions)
        json_array_append_new(functions, json_of_region(function, function->place,
                                                        program_share(report->program, function->self_work),
                                                        json_object()));
    EACH (const Slice, to, graph->slices)
        json_array_append_new(bytes, json_integer((json_int_t)slice->bytes_to[to->id]));
    return json_pack("{si sf so so}", "id", slice->id, "share", program_share(report->program, slice->work),
                     "functions", functions, "bytes_to", bytes);
}

bool json_flow(const Report *report, GString *out, GError **error)
{
    const FlowGraph *graph = view_flow(report, error);
    if (!graph)
        return false;
    json_t *slices = json_array(), *edges = json_array(), *eigenvalues = json_array();
    EACH (const Slice, slice, graph->slices)
        json_array_append_new(slices, slice_of(report, graph, slice));
    EACH (const Flow, edge, graph->edges)
        json_array_append_new(edges,
                              json_pack("{so so sI}", "from", json_of_text(edge->from->name), "to",
                                        json_of_text(edge->to->name), "bytes", (json_int_t)edge->bytes));
    for (int i = 0; i < graph->eigenvalue_count; i++)
        json_array_append_new(eigenvalues, json_real(graph->eigenvalues[i]));
    return json_append_view(
        out, json_pack("{so so so}", "slices", slices, "flows", edges, "eigenvalues", eigenvalues));
}
