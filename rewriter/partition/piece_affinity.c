/* The plugin drops a CU that lies inside another, so a statement that adds up some results holds the CUs of
 * all the statements that compute them. Each value that leaves its piece gets its own CU back here. */
#include "partition/piece_affinity.h"

#include "base/each.h"
#include "partition/cu_graph.h"
#include "partition/uses.h"

typedef struct {
    Arena *arena;
    int *piece_of; /* by Stmt.id; -1 outside the pieces */
    bool *is_root; /* likewise */
    GPtrArray *cus;
} Collector;

static int piece_holding(const PieceGraph *graph, const Stmt *stmt)
{
    EACH (Piece, piece, graph->pieces)
        if (source_span_holds(piece->syntax->definition, piece->span, stmt->place))
            return piece->index;
    return -1;
}

static bool lacks_cu(const Collector *collector, const Stmt *root)
{
    return collector->piece_of[root->id] >= 0 && !collector->is_root[root->id];
}

static void add_cu(Collector *collector, const Stmt *root, GPtrArray *stmts)
{
    Cu *cu = ARENA_NEW(collector->arena, Cu);
    *cu = (Cu){.id = (int)collector->cus->len, .root = root, .stmts = stmts};
    collector->is_root[root->id] = true;
    g_ptr_array_add(collector->cus, cu);
}

/* Stmt, by id: the part of a CU that computes one of its values. */
static GPtrArray *chain_of(const Collector *collector, const Cu *cu, const Stmt *root)
{
    g_autoptr(GPtrArray) reached = g_ptr_array_new(), definitions = g_ptr_array_new();
    g_ptr_array_add(reached, (Stmt *)root);
    EACH (const Stmt, stmt, reached) {
        uses_definitions(stmt, definitions);
        EACH (const Stmt, definition, definitions)
            if (cu_holds(cu, definition))
                array_add_once(reached, definition);
    }
    GPtrArray *chain = arena_list(collector->arena);
    EACH (Stmt, stmt, cu->stmts)
        if (g_ptr_array_find(reached, stmt, NULL))
            g_ptr_array_add(chain, stmt);
    return chain;
}

static void restore_inner(Collector *collector, const Cu *cu)
{
    g_autoptr(GPtrArray) definitions = g_ptr_array_new();
    EACH (const Stmt, user, cu->stmts) {
        uses_definitions(user, definitions);
        EACH (const Stmt, value, definitions)
            if (lacks_cu(collector, value) && cu_holds(cu, value) &&
                collector->piece_of[value->id] != collector->piece_of[user->id])
                add_cu(collector, value, chain_of(collector, cu, value));
    }
}

const Affinities *piece_affinities(const PieceGraph *graph)
{
    g_autoptr(Arena) scratch = arena_new();
    const Region *region = graph->inquiry->region;
    const Function *function = region->routine->function;
    Collector collector = {scratch, ARENA_ARRAY(scratch, int, function->stmts->len),
                           ARENA_ARRAY(scratch, bool, function->stmts->len), arena_list(scratch)};
    EACH (const Stmt, stmt, function->stmts)
        collector.piece_of[stmt->id] = piece_holding(graph, stmt);
    EACH (const Cu, cu, function->cus)
        if (lacks_cu(&collector, cu->root))
            add_cu(&collector, cu->root, cu->stmts);
    EACH (const Cu, cu, function->cus)
        restore_inner(&collector, cu);
    Affinities *affinities = ARENA_NEW(region->arena, Affinities);
    EACH (const CuEdge, edge, cu_graph_of(scratch, function, collector.cus)->edges) {
        const Cu *first = collector.cus->pdata[edge->first], *second = collector.cus->pdata[edge->second];
        int a = collector.piece_of[first->root->id], b = collector.piece_of[second->root->id];
        if (a != b)
            affinities_add(affinities, a, b, edge->affinity);
    }
    return affinities;
}
