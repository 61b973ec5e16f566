#include "legal/remedy.h"

#include "base/each.h"
#include "facts/coverage.h"
#include "facts/ending.h"
#include "spell/spell.h"

static Remedy *remedy_new(Arena *arena, Remedy value)
{
    Remedy *remedy = ARENA_NEW(arena, Remedy);
    *remedy = value;
    return remedy;
}

/* An accumulator has its value only once all parts are combined. */
static void check_reports(Inquiry *inquiry, const GPtrArray *accesses)
{
    Region *region = inquiry->region;
    EACH (Access, access, accesses) {
        g_autoptr(GPtrArray) alone = g_ptr_array_new();
        g_ptr_array_add(alone, access);
        const GPtrArray *reads = ending_reads(region, alone);
        if (!access->writes || !reads->len)
            continue;
        const Node *reader = ((const Access *)reads->pdata[0])->node;
        grounds_doubt(inquiry->grounds, REASON_FALSE_REDUCTION,
                      "`%s' is accumulated, but also read at %s before the program ends",
                      spell_access(region->arena, access), evidence_where(inquiry, reader))
            ->ends[0] = evidence_end(inquiry, reader, "read here");
    }
}

bool remedy_accumulates(RemedyKind kind)
{
    return kind == REMEDY_REDUCTION || kind == REMEDY_WINNER || kind == REMEDY_ATOMIC ||
           kind == REMEDY_WINDOW || kind == REMEDY_DEFERRED;
}

void remedy_apply(Inquiry *inquiry, RemedyKind kind, const GPtrArray *accesses, const Grounds *grounds)
{
    g_ptr_array_add(
        inquiry->remedies,
        remedy_new(inquiry->region->arena, (Remedy){.kind = kind, .accesses = accesses, .grounds = grounds}));
    EACH (Access, access, accesses)
        g_hash_table_add(inquiry->settled, access);
    if (remedy_accumulates(kind))
        check_reports(inquiry, accesses);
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
           coverage_of(graph->inquiry->region, ending_with_reads(graph->inquiry->region, base->accesses))
                   .kind == COVERAGE_FULL;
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

/* Whether a piece that runs in a later group writes the storage before `second` has its turn in the pass. */
static bool is_written_beside(const Remedy *remedy, Placement first, Placement second)
{
    return remedy->writes & ~second.group & (PIECE(first.piece + 1) - 1);
}

static bool hands_on(const Remedy *remedy, Placement first, Placement second, When when)
{
    if (remedy->kind == REMEDY_SLOT)
        return when == WHEN_LATER_PASS || !is_written_beside(remedy, first, second);
    return remedy->members & PIECE(first.piece) ||
           (when == WHEN_LATER_PASS && remedy->members & PIECE(second.piece));
}

/* One conflict stands for all on its base, so every part that the two pieces meet in must be served. */
static bool hands_on_parts(const Remedy *remedy, Placement first, Placement second, When when)
{
    PieceSet both = PIECE(first.piece) | PIECE(second.piece);
    EACH (Remedy, part, remedy->parts)
        if ((part->touches & both) == both && part->writes & both && !hands_on(part, first, second, when))
            return false;
    return true;
}

bool remedy_covers(const Remedy *remedy, const Base *base)
{
    return base == remedy->base ||
           (remedy->bases && g_ptr_array_find((GPtrArray *)remedy->bases, base, NULL));
}

bool remedy_removes(const Remedy *remedy, const PieceGraph *graph, const Conflict *conflict, Placement first,
                    Placement second, When when)
{
    if (!conflict->first || !remedy_covers(remedy, conflict->first->base) ||
        !remedy_covers(remedy, conflict->second->base))
        return false;
    switch (remedy->kind) {
    case REMEDY_RENAME:
        return when == WHEN_SAME_PASS &&
               !(remedy->members & PIECE(first.piece)) != !(remedy->members & PIECE(second.piece));
    case REMEDY_TEMPORARY:
        /* A value that flows inside a pass must come from a piece that the reader's group runs too. */
        return when == WHEN_LATER_PASS || second.group & PIECE(first.piece) ||
               !graph_writes(graph_piece(graph, first.piece), remedy->base) ||
               graph_renames(graph, conflict, first.piece, second.piece);
    case REMEDY_SLOT:
    case REMEDY_SNAPSHOT:
        return hands_on(remedy, first, second, when);
    case REMEDY_MEMBERS:
        return hands_on_parts(remedy, first, second, when);
    default:
        return false;
    }
}
