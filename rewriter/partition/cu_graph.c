#include "partition/cu_graph.h"

#include "base/each.h"
#include "partition/uses.h"

#include <stdlib.h>

/* An instruction that many CUs hold, such as a loop's counter, ties each only to so many neighbours. That
 * keeps them connected, and the number of edges linear. */
enum { MOST_NEIGHBOURS = 12 };

typedef struct {
    Arena *arena;
    CuGraph *graph;
    GPtrArray **holders; /* by Stmt.id: Cu */
    GHashTable *edges;   /* by pair of CUs */
    GHashTable *seen;    /* pairs of instructions whose RAW is counted */
} Builder;

static gpointer pair_key(int first, int second)
{
    return GSIZE_TO_POINTER((gsize)first << 32 | (guint)second);
}

static guint pair_hash(gconstpointer key)
{
    return (guint)(GPOINTER_TO_SIZE(key) * 0x9e3779b97f4a7c15U >> 32);
}

static int by_id(const void *a, const void *b)
{
    return (*(const Stmt *const *)a)->id - (*(const Stmt *const *)b)->id;
}

static int ascending(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

bool cu_holds(const Cu *cu, const Stmt *stmt)
{
    return bsearch((const void *)&stmt, (const void *)cu->stmts->pdata, cu->stmts->len, sizeof(gpointer),
                   by_id);
}

double cu_work(const Cu *cu)
{
    double work = 0;
    EACH (const Stmt, stmt, cu->stmts)
        work += stmt->work;
    return work;
}

GPtrArray *cus_stmts(const GPtrArray *cus)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *stmts = g_ptr_array_new();
    EACH (const Cu, cu, cus)
        EACH (Stmt, stmt, cu->stmts)
            if (g_hash_table_add(seen, stmt))
                g_ptr_array_add(stmts, stmt);
    g_ptr_array_sort(stmts, by_id);
    return stmts;
}

GArray *cus_lines(const GPtrArray *cus)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(int));
    EACH (const Cu, cu, cus)
        for (guint i = 0; i < cu->lines->len; i++)
            if (g_hash_table_add(seen, GINT_TO_POINTER(g_array_index(cu->lines, int, i))))
                g_array_append_val(lines, g_array_index(cu->lines, int, i));
    g_array_sort(lines, ascending);
    return lines;
}

static CuEdge *edge_between(Builder *builder, const Cu *a, const Cu *b)
{
    int first = MIN(a->id, b->id), second = MAX(a->id, b->id);
    CuEdge *edge = g_hash_table_lookup(builder->edges, pair_key(first, second));
    if (!edge) {
        edge = ARENA_NEW(builder->arena, CuEdge);
        *edge = (CuEdge){.first = first, .second = second};
        g_hash_table_insert(builder->edges, pair_key(first, second), edge);
        g_ptr_array_add(builder->graph->edges, edge);
    }
    return edge;
}

static void add_shared(Builder *builder, const GPtrArray *holders)
{
    for (guint i = 0; holders && i < holders->len; i++)
        for (guint k = i + 1; k < holders->len && k <= i + MOST_NEIGHBOURS; k++)
            edge_between(builder, holders->pdata[i], holders->pdata[k])->shared++;
}

/* A CU that holds both ends computes the value for itself, and depends on no other for it. */
static void add_raw(Builder *builder, const Stmt *source, const Stmt *sink)
{
    const GPtrArray *writers = builder->holders[source->id], *readers = builder->holders[sink->id];
    if (!writers || !g_hash_table_add(builder->seen, pair_key(source->id, sink->id)))
        return;
    EACH (const Cu, reader, readers) {
        if (cu_holds(reader, source))
            continue;
        for (guint i = 0; i < writers->len && i < MOST_NEIGHBOURS; i++) {
            const Cu *writer = writers->pdata[i];
            CuEdge *edge = edge_between(builder, writer, reader);
            *(writer->id < reader->id ? &edge->forward : &edge->backward) += 1;
        }
    }
}

static const Variable *local_named_by(const Operand *operand)
{
    const Variable *variable =
        operand && operand->kind == OPERAND_MEMORY ? operand->reference->variable : NULL;
    return variable && !variable->is_static ? variable : NULL;
}

/* The runs need not watch SSA values, nor the local structs whose address is not taken. A read of such a
 * struct is tied to the latest store above it. */
static void add_static_raws(Builder *builder)
{
    g_autoptr(GPtrArray) definitions = g_ptr_array_new();
    g_autoptr(GHashTable) latest = g_hash_table_new(NULL, NULL);
    EACH (Stmt, stmt, builder->graph->function->stmts) {
        uses_definitions(stmt, definitions);
        for (int i = 0; i < stmt->operand_count; i++) {
            Stmt *store = g_hash_table_lookup(latest, local_named_by(&stmt->operands[i]));
            if (store)
                g_ptr_array_add(definitions, store);
        }
        EACH (const Stmt, definition, definitions)
            add_raw(builder, definition, stmt);
        if (stmt->kind != STMT_CLOBBER && local_named_by(stmt->result))
            g_hash_table_insert(latest, (gpointer)local_named_by(stmt->result), stmt);
    }
}

static double affinity_of(const CuGraph *graph, const CuEdge *edge)
{
    const Cu *a = graph->cus->pdata[edge->first], *b = graph->cus->pdata[edge->second];
    double shared = edge->shared, raws = edge->forward + edge->backward;
    return shared / (a->stmts->len + b->stmts->len - shared) + raws / (raws + 1);
}

CuGraph *cu_graph_of(Arena *arena, const Function *function, const GPtrArray *cus)
{
    CuGraph *graph = ARENA_NEW(arena, CuGraph);
    *graph = (CuGraph){function, cus ? cus : arena_list(arena), arena_list(arena)};
    if (graph->cus->len == 0)
        return graph;
    g_autoptr(Arena) scratch = arena_new();
    g_autoptr(GHashTable) edges = g_hash_table_new(pair_hash, NULL), seen = g_hash_table_new(pair_hash, NULL);
    Builder builder = {arena, graph, ARENA_ARRAY(scratch, GPtrArray *, function->stmts->len), edges, seen};
    EACH (Cu, cu, cus)
        EACH (const Stmt, stmt, cu->stmts) {
            if (!builder.holders[stmt->id])
                builder.holders[stmt->id] = arena_list(scratch);
            g_ptr_array_add(builder.holders[stmt->id], cu);
        }
    for (guint i = 0; i < function->stmts->len; i++)
        add_shared(&builder, builder.holders[i]);
    add_static_raws(&builder);
    EACH (const Meeting, meeting, function->meetings)
        if (meeting->dependence->kind == DEPENDENCE_RAW && meeting->source)
            add_raw(&builder, meeting->source, meeting->sink);
    EACH (CuEdge, edge, graph->edges)
        edge->affinity = affinity_of(graph, edge);
    return graph;
}

CuGraph *cu_graph_new(Arena *arena, const Function *function)
{
    return cu_graph_of(arena, function, function->cus);
}

int cu_edges_by_affinity(gconstpointer a, gconstpointer b)
{
    double first = (*(const CuEdge *const *)a)->affinity, second = (*(const CuEdge *const *)b)->affinity;
    return (first < second) - (first > second);
}
