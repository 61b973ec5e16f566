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

typedef struct {
    Arena *arena;
    const Program *program;
    FlowGraph *graph;
    GHashTable *works;   /* each Function of the graph, to the double of its own work */
    double work;         /* of all */
    GHashTable *readers; /* each writer, to a table from reader to Flow */
} Builder;

static void add_function(Builder *builder, const Function *function, double work)
{
    double *own = g_hash_table_lookup(builder->works, function);
    if (!own)
        g_hash_table_insert(builder->works, (gpointer)function, own = ARENA_NEW(builder->arena, double));
    *own += work;
    builder->work += work;
}

static double work_of(const Builder *builder, const Function *function)
{
    return *(const double *)g_hash_table_lookup(builder->works, function);
}

static void add_flow(Builder *builder, Flow flow)
{
    if (flow.from == flow.to || flow.bytes <= 0 || !g_hash_table_contains(builder->works, flow.from) ||
        !g_hash_table_contains(builder->works, flow.to))
        return;
    GHashTable *edges = g_hash_table_lookup(builder->readers, flow.from);
    if (!edges)
        g_hash_table_insert(builder->readers, (gpointer)flow.from, edges = arena_table(builder->arena));
    Flow *edge = g_hash_table_lookup(edges, flow.to);
    if (!edge) {
        edge = ARENA_NEW(builder->arena, Flow);
        *edge = (Flow){flow.from, flow.to, 0};
        g_hash_table_insert(edges, (gpointer)flow.to, edge);
        g_ptr_array_add(builder->graph->edges, edge);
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
static void add_call(Builder *builder, const Stmt *call, const Function *callee, guint64 count)
{
    double arguments = 0;
    for (int i = 0; i < call->operand_count; i++)
        arguments += bytes_of(&call->operands[i]);
    const Function *caller = call->block->function;
    add_flow(builder, (Flow){caller, callee, MAX(arguments, 1) * (double)count});
    add_flow(builder, (Flow){callee, caller, bytes_of(call->result) * (double)count});
}

static int by_bytes(gconstpointer a, gconstpointer b)
{
    double first = (*(const Flow *const *)a)->bytes, second = (*(const Flow *const *)b)->bytes;
    return (first < second) - (first > second);
}

/* A call of the library counts as one word. */
static void add_estimate(Builder *builder, const Dependence *dependence)
{
    const Stmt *source = dependence->source.stmt, *sink = dependence->sink.stmt;
    if (dependence->kind != DEPENDENCE_RAW || !source || !sink)
        return;
    double bytes =
        sink->kind == STMT_ASSIGN && sink->operand_count ? bytes_of(&sink->operands[0]) : sizeof(long);
    add_flow(builder, (Flow){source->block->function, sink->block->function,
                             bytes * (double)dependence->sink.context->block_counts[sink->block->id]});
}

static void find_edges(Builder *builder)
{
    const Program *program = builder->program;
    EACH (const Dependence, dependence, program->flows ? NULL : program->dependences)
        add_estimate(builder, dependence);
    EACH (const Flow, flow, program->flows)
        add_flow(builder, *flow);
    EACH (const Function, function, program->functions) {
        EACH (const Stmt, call, function->callers)
            add_call(builder, call, function, call->block->count);
        EACH (const Context, context, function->contexts)
            if (context->call && context->call->callee && context->call->callee->kind != OPERAND_FUNCTION)
                add_call(builder, context->call, function, context->calls);
    }
    g_ptr_array_sort(builder->graph->edges, by_bytes);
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

static GPtrArray *find_vertices(Arena *arena, const Builder *builder)
{
    const FlowGraph *graph = builder->graph;
    GPtrArray *vertices = arena_list(arena);
    GHashTable *vertex_of = arena_table(arena);
    EACH (Function, function, builder->program->functions) {
        if (!g_hash_table_contains(builder->works, function))
            continue;
        Vertex *vertex = ARENA_NEW(arena, Vertex);
        *vertex = (Vertex){arena_list(arena), (work_of(builder, function) + 1) / (builder->work + 1) / 2,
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

static void make_slices(const Builder *builder, const GPtrArray *vertices, Clustering clustering)
{
    Arena *arena = builder->arena;
    FlowGraph *graph = builder->graph;
    for (int part = 0; part < clustering.parts; part++) {
        Slice *slice = ARENA_NEW(arena, Slice);
        *slice =
            (Slice){.functions = arena_list(arena), .bytes_to = ARENA_ARRAY(arena, double, clustering.parts)};
        for (guint i = 0; i < vertices->len; i++)
            if (clustering.part_of[i] == part)
                g_ptr_array_extend(slice->functions, ((Vertex *)vertices->pdata[i])->functions, NULL, NULL);
        g_ptr_array_sort(slice->functions, functions_by_own_work);
        EACH (Function, function, slice->functions) {
            slice->work += work_of(builder, function);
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

static Builder builder_new(Arena *arena, const Program *program)
{
    FlowGraph *graph = ARENA_NEW(arena, FlowGraph);
    *graph =
        (FlowGraph){.edges = arena_list(arena), .slices = arena_list(arena), .slice_of = arena_table(arena)};
    return (Builder){arena, program, graph, arena_table(arena), 0, arena_table(arena)};
}

static FlowGraph *slice_graph(Builder *builder, int parts)
{
    FlowGraph *graph = builder->graph;
    find_edges(builder);
    g_autoptr(Arena) scratch = arena_new();
    GPtrArray *vertices = find_vertices(scratch, builder);
    if (vertices->len == 0)
        return graph;
    contract(scratch, vertices, CLAMP(parts, 2, MOST_VERTICES));
    Clustering clustering = cluster(builder->arena, vertices, parts);
    graph->eigenvalues = clustering.eigenvalues;
    graph->eigenvalue_count = clustering.eigenvalue_count;
    make_slices(builder, vertices, clustering);
    return graph;
}

FlowGraph *flow_graph_new(Arena *arena, const Program *program, int parts)
{
    if (!program->flows)
        return NULL;
    Builder builder = builder_new(arena, program);
    EACH (const Function, function, program->functions)
        if (function->calls)
            add_function(&builder, function, function->self_work);
    return slice_graph(&builder, parts);
}

static void add_context(Builder *builder, const Context *context)
{
    double own = context->work;
    EACH (const Context, child, context->children) {
        own -= child->work;
        add_context(builder, child);
    }
    add_function(builder, context->function, MAX(own, 0));
}

FlowGraph *flow_graph_of_loop(Arena *arena, const Program *program, const Loop *loop, int parts)
{
    Builder builder = builder_new(arena, program);
    EACH (const Context, context, loop->function->contexts)
        EACH (const Context, child, context->children)
            if (child->call && loop_holds(loop, child->call->block->loop))
                add_context(&builder, child);
    add_function(&builder, loop->function, MAX(loop->work - builder.work, 0));
    return slice_graph(&builder, parts);
}
