#include "report/deps.h"

#include "base/each.h"
#include "profile/profile.h"
#include "partition/uses.h"

const char *deps_kind_name(DependenceKind kind)
{
    static const char *const names[] = {
        [DEPENDENCE_RAW] = "RAW", [DEPENDENCE_WAR] = "WAR", [DEPENDENCE_WAW] = "WAW"};
    return names[kind];
}

Place deps_place(const Stmt *stmt)
{
    if (!stmt)
        return (Place){0};
    return stmt->place.file ? stmt->place : stmt->block->function->place;
}

static DepEnd end_of(const Dependence *dependence, Site site)
{
    site = site_of_user(site);
    DepEnd end = {site.stmt, NULL};
    if (!dependence->loop || !site.stmt || site.context == dependence->loop_context)
        return end;
    for (const Context *context = site.context; context; context = context->parent)
        if (context->parent && context->parent == dependence->loop_context)
            end.via = context->call;
    return end;
}

static int compare_places(Place a, Place b)
{
    if (a.file != b.file)
        return g_strcmp0(a.file ? a.file->name : NULL, b.file ? b.file->name : NULL);
    return a.line - b.line;
}

static int compare_stmts(const Stmt *a, const Stmt *b)
{
    return a == b ? 0 : compare_places(deps_place(a), deps_place(b));
}

static int compare(gconstpointer first, gconstpointer second)
{
    const Dep *a = *(const Dep *const *)first, *b = *(const Dep *const *)second;
    int order = compare_stmts(a->sink.stmt, b->sink.stmt);
    order = order ? order : (int)a->kind - (int)b->kind;
    order = order ? order : compare_stmts(a->source.stmt, b->source.stmt);
    order =
        order ? order
              : compare_places(a->loop ? a->loop->place : (Place){0}, b->loop ? b->loop->place : (Place){0});
    order = order ? order : g_strcmp0(a->data, b->data);
    order = order ? order : compare_stmts(a->sink.via, b->sink.via);
    return order ? order : compare_stmts(a->source.via, b->source.via);
}

static bool shows(const Report *report, const Stmt *stmt)
{
    return stmt && report_shows(report, stmt->block->function);
}

static void add(const Report *report, GPtrArray *deps, Dep dep)
{
    if (!shows(report, dep.sink.stmt) && !shows(report, dep.source.stmt) && !shows(report, dep.sink.via))
        return;
    Dep *copy = ARENA_NEW(report->arena, Dep);
    *copy = dep;
    g_ptr_array_add(deps, copy);
}

GPtrArray *deps_list(const Report *report)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    EACH (const Dependence, seen, report->program->dependences)
        add(report, all,
            (Dep){seen->kind, end_of(seen, seen->source), end_of(seen, seen->sink), seen->loop,
                  seen->data ? seen->data : "", false});
    EACH (const Function, function, report->program->functions) {
        GPtrArray *scalars = function->calls ? uses_carried_scalars(report->arena, function) : NULL;
        EACH (const CarriedScalar, scalar, scalars)
            add(report, all,
                (Dep){DEPENDENCE_RAW,
                      {scalar->source, NULL},
                      {scalar->sink, NULL},
                      scalar->loop,
                      scalar->variable->name,
                      true});
    }
    g_ptr_array_sort(all, compare);
    GPtrArray *deps = arena_list(report->arena);
    for (guint i = 0; i < all->len; i++)
        if (i == 0 || compare((const void *)&all->pdata[i - 1], (const void *)&all->pdata[i]) != 0)
            g_ptr_array_add(deps, all->pdata[i]);
    return deps;
}
