#include "partition/flow.h"

#include "base/each.h"
#include "partition/spectral.h"
#include "profile/profile.h"

/* Eigenvectors take cubic time. So the lightest functions first join their closest neighbours, until there
 * are no more than so many, and none is lighter than LEAST_MASS. */
enum { MOST_VERTICES = 200 };
static const double LEAST_MASS = 0.002;

/* A function, or several that were joined. */
typedef struct {
    GPtrArray *functions;
    double mass;
    GHashTable *traffic; /* another Vertex, to the double of bytes in both directions */
} Vertex;

/* `readers` maps each writer to a table from reader to Flow. */
static void add_flow(Arena *arena, FlowGraph *graph, GHashTable *readers, Flow flow)
{
    if (flow.from == flow.to || flow.bytes <= 0 || !flow.from->calls || !flow.to->calls)
        return;
    GHashTable *edges = g_hash_table_lookup(readers, flow.from);
    if (!edges)
        g_hash_table_insert(readers, (gpointer)flow.from, edges = arena_table(arena));
    Flow *edge = g_hash_table_lookup(edges, flow.to);
    if (!edge) {
        edge = ARENA_NEW(arena, Flow);
        *edge = (Flow){flow.from, flow.to, 0};
        g_hash_table_insert(edges, (gpointer)flow.to, edge);
        g_ptr_array_add(graph->edges, edge);
    }
    edge->bytes += flow.bytes;
}

static double bytes_of(const Operand *operand)
{
    if (!operand)
        return 0;
    return operand->kind == OPERAND_MEMORY ? (double)MAX(operand->reference->size, 0)
                                           : operand->type.bits / 8.0;
}

/* A call with no argument counts one byte, so that it still ties the two together. */
static void add_call(Arena *arena, FlowGraph *graph, GHashTable *readers, const Stmt *call,
                     const Function *callee, guint64 count)
{
    double arguments = 0;
    for (int i = 0; i < call->operand_count; i++)
        arguments += bytes_of(&call->operands[i]);
    const Function *caller = call->block->function;
    add_flow(arena, graph, readers, (Flow){caller, callee, MAX(arguments, 1) * (double)count});
    add_flow(arena, graph, readers, (Flow){callee, caller, bytes_of(call->result) * (double)count});
}

static int by_bytes(gconstpointer a, gconstpointer b)
{
    double first = (*(const Flow *const *)a)->bytes, second = (*(const Flow *const *)b)->bytes;
    return (first < second) - (first > second);
}

static void find_edges(Arena *arena, FlowGraph *graph, const Program *program)
{
    GHashTable *readers = arena_table(arena);
    EACH (const Flow, flow, program->flows)
        add_flow(arena, graph, readers, *flow);
    EACH (const Function, function, program->functions) {
        EACH (const Stmt, call, function->callers)
            add_call(arena, graph, readers, call, function, call->block->count);
        EACH (const Context, context, function->contexts)
            if (context->call && context->call->callee && context->call->callee->kind != OPERAND_FUNCTION)
                add_call(arena, graph, readers, context->call, function, context->calls);
    }
    g_ptr_array_sort(graph->edges, by_bytes);
}

static double traffic_between(const Vertex *a, const Vertex *b)
{
    const double *bytes = g_hash_table_lookup(a->traffic, b);
    return bytes ? *bytes : 0;
}

static void add_traffic(Arena *arena, Vertex *a, Vertex *b, double more)
{
    double *bytes = g_hash_table_lookup(a->traffic, b);
    if (!bytes) {
        g_hash_table_insert(a->traffic, b, bytes = ARENA_NEW(arena, double));
        g_hash_table_insert(b->traffic, a, bytes);
    }
    *bytes += more;
}

static GPtrArray *find_vertices(Arena *arena, const FlowGraph *graph, const Program *program)
{
    GPtrArray *vertices = arena_list(arena);
    GHashTable *vertex_of = arena_table(arena);
    EACH (Function, function, program->functions) {
        if (!function->calls)
            continue;
        Vertex *vertex = ARENA_NEW(arena, Vertex);
        *vertex = (Vertex){arena_list(arena), (function->self_work + 1) / (program->work + 1) / 2,
                           arena_table(arena)};
        g_ptr_array_add(vertex->functions, function);
        g_ptr_array_add(vertices, vertex);
        g_hash_table_insert(vertex_of, function, vertex);
    }
    double total = 0;
    EACH (const Flow, edge, graph->edges)
        total += edge->bytes;
    EACH (const Flow, edge, graph->edges) {
        Vertex *from = g_hash_table_lookup(vertex_of, edge->from),
               *to = g_hash_table_lookup(vertex_of, edge->to);
        add_traffic(arena, from, to, edge->bytes / total);
        from->mass += edge->bytes / total / 4;
        to->mass += edge->bytes / total / 4;
    }
    return vertices;
}

static void join_closest(Arena *arena, GPtrArray *vertices, Vertex *light)
{
    g_ptr_array_remove(vertices, light);
    Vertex *closest = vertices->pdata[0];
    EACH (Vertex, other, vertices)
        if (traffic_between(light, other) > traffic_between(light, closest))
            closest = other;
    g_ptr_array_extend(closest->functions, light->functions, NULL, NULL);
    closest->mass += light->mass;
    EACH (Vertex, other, vertices)
        if (other != closest && traffic_between(light, other) > 0)
            add_traffic(arena, closest, other, traffic_between(light, other));
}

static void contract(Arena *arena, GPtrArray *vertices, guint least)
{
    while (vertices->len > least) {
        Vertex *lightest = vertices->pdata[0];
        EACH (Vertex, vertex, vertices)
            if (vertex->mass < lightest->mass)
                lightest = vertex;
        if (vertices->len <= MOST_VERTICES && lightest->mass >= LEAST_MASS)
            return;
        join_closest(arena, vertices, lightest);
    }
}

static Clustering cluster(Arena *arena, const GPtrArray *vertices, int parts)
{
    size_t count = vertices->len;
    g_autofree double *weights = g_new0(double, count *count), *masses = g_new0(double, count);
    for (size_t a = 0; a < count; a++) {
        masses[a] = ((const Vertex *)vertices->pdata[a])->mass;
        for (size_t b = 0; b < count; b++)
            weights[a * count + b] = traffic_between(vertices->pdata[a], vertices->pdata[b]);
    }
    return spectral_cluster(arena, &(WeightedGraph){(int)count, weights, masses}, parts);
}

static int by_work(gconstpointer a, gconstpointer b)
{
    double first = (*(const Slice *const *)a)->work, second = (*(const Slice *const *)b)->work;
    return (first < second) - (first > second);
}

static void make_slices(Arena *arena, FlowGraph *graph, const GPtrArray *vertices, Clustering clustering)
{
    for (int part = 0; part < clustering.parts; part++) {
        Slice *slice = ARENA_NEW(arena, Slice);
        *slice =
            (Slice){.functions = arena_list(arena), .bytes_to = ARENA_ARRAY(arena, double, clustering.parts)};
        for (guint i = 0; i < vertices->len; i++)
            if (clustering.part_of[i] == part)
                g_ptr_array_extend(slice->functions, ((Vertex *)vertices->pdata[i])->functions, NULL, NULL);
        g_ptr_array_sort(slice->functions, functions_by_own_work);
        EACH (Function, function, slice->functions) {
            slice->work += function->self_work;
            g_hash_table_insert(graph->slice_of, function, slice);
        }
        g_ptr_array_add(graph->slices, slice);
    }
    g_ptr_array_sort(graph->slices, by_work);
    for (int part = 0; part < clustering.parts; part++)
        ((Slice *)graph->slices->pdata[part])->id = part;
    EACH (const Flow, edge, graph->edges) {
        const Slice *from = g_hash_table_lookup(graph->slice_of, edge->from);
        const Slice *to = g_hash_table_lookup(graph->slice_of, edge->to);
        from->bytes_to[to->id] += edge->bytes;
    }
}

FlowGraph *flow_graph_new(Arena *arena, const Program *program, int parts)
{
    if (!program->flows)
        return NULL;
    FlowGraph *graph = ARENA_NEW(arena, FlowGraph);
    *graph =
        (FlowGraph){.edges = arena_list(arena), .slices = arena_list(arena), .slice_of = arena_table(arena)};
    find_edges(arena, graph, program);
    g_autoptr(Arena) scratch = arena_new();
    GPtrArray *vertices = find_vertices(scratch, graph, program);
    if (vertices->len == 0)
        return graph;
    contract(scratch, vertices, CLAMP(parts, 2, MOST_VERTICES));
    Clustering clustering = cluster(arena, vertices, parts);
    graph->eigenvalues = clustering.eigenvalues;
    graph->eigenvalue_count = clustering.eigenvalue_count;
    make_slices(arena, graph, vertices, clustering);
    return graph;
}

static void add_work(const FlowGraph *graph, const Context *context, double *by_slice)
{
    double own = context->work;
    EACH (const Context, child, context->children) {
        own -= child->work;
        add_work(graph, child, by_slice);
    }
    const Slice *slice = g_hash_table_lookup(graph->slice_of, context->function);
    if (slice)
        by_slice[slice->id] += own;
}

/* The slice that does most of a call's work. */
static const Slice *slice_of_call(const FlowGraph *graph, const Stmt *stmt)
{
    const Function *function = stmt->block->function;
    const Slice *best = g_hash_table_lookup(graph->slice_of, function);
    if (!best)
        return best;
    g_autofree double *by_slice = g_new0(double, graph->slices->len);
    EACH (const Context, context, function->contexts)
        EACH (const Context, child, context->children)
            if (child->call == stmt)
                add_work(graph, child, by_slice);
    EACH (const Slice, slice, graph->slices)
        if (by_slice[slice->id] > by_slice[best->id])
            best = slice;
    return best;
}

GPtrArray *flow_chain(Arena *arena, const FlowGraph *graph, const Loop *loop)
{
    static const double heavy_part = 0.05;
    GPtrArray *chain = arena_list(arena);
    EACH (const Stmt, stmt, loop->function->stmts) {
        bool is_heavy =
            stmt->kind == STMT_CALL && stmt->block->loop == loop && stmt->work > heavy_part * loop->work;
        const Slice *slice = is_heavy ? slice_of_call(graph, stmt) : NULL;
        if (slice && (!chain->len || chain->pdata[chain->len - 1] != slice))
            g_ptr_array_add(chain, (Slice *)slice);
    }
    return chain;
}
