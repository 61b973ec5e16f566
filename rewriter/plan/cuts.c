#include "plan/cuts.h"

#include "base/each.h"

static double ready_at(const double *ends, PieceSet waits, double start)
{
    for (; waits; waits &= waits - 1)
        start = MAX(start, ends[piece_first(waits)]);
    return start;
}

double cuts_makespan(const double *works, const PieceSet *waits, int count, int threads)
{
    double ends[MOST_PIECES] = {0}, free_at[MOST_PIECES] = {0}, last = 0;
    PieceSet done = 0;
    threads = CLAMP(threads, 1, MOST_PIECES);
    for (int round = 0; round < count; round++) {
        int thread = 0, next = 0;
        double earliest = G_MAXDOUBLE;
        for (int k = 1; k < threads; k++)
            thread = free_at[k] < free_at[thread] ? k : thread;
        for (int i = 0; i < count; i++) {
            PieceSet own = waits ? waits[i] : 0;
            double start =
                done & PIECE(i) || own & ~done ? G_MAXDOUBLE : ready_at(ends, own, free_at[thread]);
            if (start < earliest) {
                next = i;
                earliest = start;
            }
        }
        free_at[thread] = ends[next] = earliest + works[next];
        last = MAX(last, ends[next]);
        done |= PIECE(next);
    }
    return last;
}

Price cuts_price(const Planner *planner, const double *works, const PieceSet *waits, int count, double serial)
{
    return (Price){serial + cuts_makespan(works, waits, count, MAX(planner->plan->options.threads, 2)),
                   serial + cuts_makespan(works, waits, count, count)};
}

static int part_with(const Suggestion *suggestion, const Piece *piece)
{
    for (guint i = 0; i < suggestion->parts->len; i++)
        EACH (Syntax, statement, ((const Part *)suggestion->parts->pdata[i])->statements)
            if (statement->span.begin <= piece->span.begin && piece->span.end <= statement->span.end)
                return (int)i;
    return -1;
}

static void describe_group(Planner *planner, Suggestion *suggestion, const PieceTree *tree, int index,
                           int parent)
{
    const PieceGroup *group = &tree->groups[index];
    const Piece *first = graph_piece(tree->graph, piece_first(group->members));
    CutGroup *cut = ARENA_NEW(planner->arena, CutGroup);
    *cut = (CutGroup){.parent = parent,
                      .part = group->is_cut ? -1 : part_with(suggestion, first),
                      .is_cut = group->is_cut,
                      .affinity = group->affinity,
                      .work = graph_work_of(tree->graph, group->members),
                      .statements = arena_list(planner->arena)};
    EACH (Piece, piece, tree->graph->pieces)
        if (group->members & PIECE(piece->index))
            g_ptr_array_add(cut->statements, (Syntax *)piece->syntax);
    int own = (int)suggestion->cuts->len;
    g_ptr_array_add(suggestion->cuts, cut);
    if (!group->is_cut)
        return;
    bool leads = tree->groups[group->sides[0]].members & PIECE(first->index);
    describe_group(planner, suggestion, tree, group->sides[!leads], own);
    describe_group(planner, suggestion, tree, group->sides[leads], own);
}

void cuts_describe(Planner *planner, Suggestion *suggestion, const PieceTree *tree)
{
    if (tree->count)
        describe_group(planner, suggestion, tree, 0, -1);
}
