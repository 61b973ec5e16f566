#include "legal/remedy.h"

#include "base/each.h"
#include "facts/coverage.h"

static Remedy *remedy_new(Arena *arena, Remedy value)
{
    Remedy *remedy = ARENA_NEW(arena, Remedy);
    *remedy = value;
    return remedy;
}

void remedy_apply(Inquiry *inquiry, RemedyKind kind, const GPtrArray *accesses, const Grounds *grounds)
{
    g_ptr_array_add(
        inquiry->remedies,
        remedy_new(inquiry->region->arena, (Remedy){.kind = kind, .accesses = accesses, .grounds = grounds}));
    EACH (Access, access, accesses)
        g_hash_table_add(inquiry->settled, access);
}

Remedy *remedy_rename(const PieceGraph *graph, const Usage *usage, PieceSet members)
{
    if (usage->shared || !(usage->touches & members))
        return NULL;
    for (PieceSet rest = usage->touches & members; rest; rest &= rest - 1) {
        bool from_outside;
        if (graph_web(graph, usage, piece_first(rest), &from_outside) & ~members || from_outside)
            return NULL;
    }
    return remedy_new(graph->inquiry->region->arena,
                      (Remedy){.kind = REMEDY_RENAME, .base = usage->base, .members = members});
}

static bool is_temporary(const PieceGraph *graph, const Base *base)
{
    const Usage *usage = graph_usage(graph, base);
    if (base->local)
        return base->object != NULL;
    return usage && !usage->shared && !usage->live &&
           coverage_of(graph->inquiry->region, base->accesses).kind == COVERAGE_FULL;
}

Remedy *remedy_temporary(PieceGraph *graph, const Base *base)
{
    if (!g_hash_table_contains(graph->temporaries, base)) {
        Remedy *remedy = NULL;
        if (is_temporary(graph, base))
            remedy =
                remedy_new(graph->inquiry->region->arena, (Remedy){.kind = REMEDY_TEMPORARY, .base = base});
        g_hash_table_insert(graph->temporaries, (void *)base, remedy);
    }
    return g_hash_table_lookup(graph->temporaries, base);
}

static bool writes(const PieceGraph *graph, int index, const Base *base)
{
    EACH (Access, access, graph_piece(graph, index)->accesses)
        if (access->base == base && access->writes)
            return true;
    return false;
}

/* Whether a piece that runs in a later group writes the storage before `second` has its turn in the pass. */
static bool is_written_beside(const PieceGraph *graph, const Base *base, Placement first, Placement second)
{
    for (int i = 0; i <= first.piece; i++)
        if (!(second.group & PIECE(i)) && writes(graph, i, base))
            return true;
    return false;
}

bool remedy_removes(const Remedy *remedy, const PieceGraph *graph, const Conflict *conflict, Placement first,
                    Placement second, When when)
{
    if (!conflict->first || conflict->first->base != remedy->base || conflict->second->base != remedy->base)
        return false;
    switch (remedy->kind) {
    case REMEDY_RENAME:
        return when == WHEN_SAME_PASS &&
               !(remedy->members & PIECE(first.piece)) != !(remedy->members & PIECE(second.piece));
    case REMEDY_TEMPORARY:
        /* A value that flows inside a pass must come from a piece that the reader's group runs too. */
        return when == WHEN_LATER_PASS || second.group & PIECE(first.piece) ||
               !writes(graph, first.piece, remedy->base) ||
               graph_renames(graph, conflict, first.piece, second.piece);
    case REMEDY_SLOT:
        return when == WHEN_LATER_PASS || !is_written_beside(graph, remedy->base, first, second);
    case REMEDY_SNAPSHOT:
        return remedy->members & PIECE(first.piece) ||
               (when == WHEN_LATER_PASS && remedy->members & PIECE(second.piece));
    default:
        return false;
    }
}
