#include "partition/cut_tree.h"

#include "base/each.h"
#include "partition/mincut.h"

/* Recursive cuts take cubic time, so a connected component is contracted to so many vertices first. */
enum { MOST_VERTICES = 48 };

/* Disjoint sets of CUs, each named by one of its members. */
typedef struct {
    int *leader;
    double *work;
} Sets;

typedef struct {
    Arena *arena, *scratch;
    const CuGraph *graph;
    GPtrArray *tasks;
} Cutter;

/* One connected component, contracted. */
typedef struct {
    int count;
    GPtrArray *members[MOST_VERTICES]; /* Cu */
    Affinities affinities;
} Component;

static Sets sets_new(const Cutter *cutter)
{
    const GPtrArray *cus = cutter->graph->cus;
    Sets sets = {ARENA_ARRAY(cutter->scratch, int, cus->len), ARENA_ARRAY(cutter->scratch, double, cus->len)};
    EACH (const Cu, cu, cus) {
        sets.leader[cu->id] = cu->id;
        sets.work[cu->id] = cu_work(cu);
    }
    return sets;
}

static int sets_find(Sets sets, int member)
{
    while (sets.leader[member] != member)
        member = sets.leader[member] = sets.leader[sets.leader[member]];
    return member;
}

/* Joins the ends of an edge, unless they are one set already, or each has more work than `cheap`. */
static bool sets_join(Sets sets, const CuEdge *edge, double cheap)
{
    int a = sets_find(sets, edge->first), b = sets_find(sets, edge->second);
    if (a == b || MIN(sets.work[a], sets.work[b]) > cheap)
        return false;
    sets.leader[b] = a;
    sets.work[a] += sets.work[b];
    return true;
}

static int by_work(gconstpointer a, gconstpointer b)
{
    double first = (*(const CutTask *const *)a)->work, second = (*(const CutTask *const *)b)->work;
    return (first < second) - (first > second);
}

static int by_id(gconstpointer a, gconstpointer b)
{
    return (*(const Cu *const *)a)->id - (*(const Cu *const *)b)->id;
}

/* Cheap CUs join their closest neighbours first; what counts as cheap grows until few vertices are left. */
static void contract(Sets sets, const GPtrArray *cus, GPtrArray *edges)
{
    guint vertices = cus->len;
    g_ptr_array_sort(edges, cu_edges_by_affinity);
    for (double cheap = 0; vertices > MOST_VERTICES; cheap = 4 * cheap + 1)
        EACH (const CuEdge, edge, edges)
            if (vertices > MOST_VERTICES)
                vertices -= sets_join(sets, edge, cheap);
}

static void component_fill(const Cutter *cutter, Sets sets, const GPtrArray *cus, const GPtrArray *edges,
                           Component *component)
{
    g_autoptr(GHashTable) vertices = g_hash_table_new(NULL, NULL);
    EACH (Cu, cu, cus) {
        gpointer leader = GINT_TO_POINTER(sets_find(sets, cu->id));
        if (!g_hash_table_contains(vertices, leader)) {
            g_hash_table_insert(vertices, leader, GINT_TO_POINTER(component->count));
            component->members[component->count++] = arena_list(cutter->scratch);
        }
        g_ptr_array_add(component->members[GPOINTER_TO_INT(g_hash_table_lookup(vertices, leader))], cu);
    }
    EACH (const CuEdge, edge, edges) {
        int a = GPOINTER_TO_INT(g_hash_table_lookup(vertices, GINT_TO_POINTER(sets_find(sets, edge->first))));
        int b =
            GPOINTER_TO_INT(g_hash_table_lookup(vertices, GINT_TO_POINTER(sets_find(sets, edge->second))));
        affinities_add(&component->affinities, a, b, edge->affinity);
    }
}

static CutTask *task_new(const Cutter *cutter, GPtrArray *cus)
{
    CutTask *task = ARENA_NEW(cutter->arena, CutTask);
    *task = (CutTask){.graph = cutter->graph, .children = arena_list(cutter->arena), .cus = cus};
    g_ptr_array_sort(cus, by_id);
    g_autoptr(GPtrArray) stmts = cus_stmts(cus);
    EACH (const Stmt, stmt, stmts)
        task->work += stmt->work;
    return task;
}

static CutTask *cut_vertices(const Cutter *cutter, const Component *component, guint64 vertices)
{
    GPtrArray *cus = arena_list(cutter->arena);
    for (int i = 0; i < component->count; i++)
        if (vertices >> i & 1)
            g_ptr_array_extend(cus, component->members[i], NULL, NULL);
    CutTask *task = task_new(cutter, cus);
    if (vertices & (vertices - 1)) {
        guint64 side = mincut_side(&component->affinities, vertices);
        task->cut = affinities_across(&component->affinities, side, vertices & ~side);
        g_ptr_array_add(task->children, cut_vertices(cutter, component, side));
        g_ptr_array_add(task->children, cut_vertices(cutter, component, vertices & ~side));
    }
    return task;
}

static CutTask *cut_component(const Cutter *cutter, Sets sets, const GPtrArray *cus, GPtrArray *edges)
{
    g_autofree Component *component = g_new0(Component, 1);
    contract(sets, cus, edges);
    component_fill(cutter, sets, cus, edges, component);
    return cut_vertices(cutter, component, ((guint64)1 << component->count) - 1);
}

/* One task for each connected component. */
static GPtrArray *cut_components(const Cutter *cutter)
{
    const CuGraph *graph = cutter->graph;
    Sets connected = sets_new(cutter), contracted = sets_new(cutter);
    EACH (const CuEdge, edge, graph->edges)
        sets_join(connected, edge, G_MAXDOUBLE);
    GPtrArray **cus = ARENA_ARRAY(cutter->scratch, GPtrArray *, graph->cus->len);
    GPtrArray **edges = ARENA_ARRAY(cutter->scratch, GPtrArray *, graph->cus->len);
    EACH (Cu, cu, graph->cus) {
        int leader = sets_find(connected, cu->id);
        if (!cus[leader]) {
            cus[leader] = arena_list(cutter->scratch);
            edges[leader] = arena_list(cutter->scratch);
        }
        g_ptr_array_add(cus[leader], cu);
    }
    EACH (CuEdge, edge, graph->edges)
        g_ptr_array_add(edges[sets_find(connected, edge->first)], edge);
    GPtrArray *components = arena_list(cutter->arena);
    for (guint i = 0; i < graph->cus->len; i++)
        if (cus[i])
            g_ptr_array_add(components, cut_component(cutter, contracted, cus[i], edges[i]));
    return components;
}

static void number(const Cutter *cutter, CutTask *task, const CutTask *parent)
{
    task->id = (int)cutter->tasks->len;
    task->parent = parent;
    g_ptr_array_add(cutter->tasks, task);
    g_ptr_array_sort(task->children, by_work);
    EACH (CutTask, child, task->children)
        number(cutter, child, task);
}

GPtrArray *cut_tree_new(Arena *arena, const CuGraph *graph)
{
    g_autoptr(Arena) scratch = arena_new();
    Cutter cutter = {arena, scratch, graph, arena_list(arena)};
    if (graph->cus->len == 0)
        return cutter.tasks;
    GPtrArray *components = cut_components(&cutter);
    CutTask *root = components->pdata[0];
    if (components->len > 1) {
        GPtrArray *cus = arena_list(arena);
        g_ptr_array_extend(cus, (GPtrArray *)graph->cus, NULL, NULL);
        root = task_new(&cutter, cus);
        root->children = components;
    }
    number(&cutter, root, NULL);
    return cutter.tasks;
}
