#include "plan/passes.h"

#include "base/each.h"
#include "plan/loop.h"

/* The threads idle at the end of each window, so a window holds several runs of even the rarest heavy piece.
 * But the cost of `depend` grows with the tasks that wait, and so does the memory that the spawner has
 * allocated. */
enum { LEAST_WINDOW = 64, MOST_WINDOW = 1024, RUNS_IN_WINDOW = 8, WINDOW_WITH_BLOCKS = 16 };
static const double heavy_part = 0.1;

/* How often the runs entered some text of the loop's body. */
static double entries_of(const LoopBody *body, const Syntax *text)
{
    guint64 entries = 0;
    EACH (Stmt, stmt, body->loop->function->stmts) {
        const Loop *around = stmt->block->loop;
        if (!around || !source_span_holds(text->definition, text->span, stmt->place))
            continue;
        if (around == body->loop || around->parent == body->loop)
            entries = MAX(entries, around == body->loop ? stmt->block->count : around->entries);
    }
    return (double)entries;
}

/* Whether a block that one piece allocates lives on in another. */
static bool hands_on_blocks(const PieceGraph *graph)
{
    g_autoptr(GHashTable) owners = g_hash_table_new(NULL, NULL);
    EACH (Piece, piece, graph->pieces)
        EACH (Access, access, piece->accesses) {
            const Piece *owner = g_hash_table_lookup(owners, access->base);
            if (owner && owner != piece)
                return true;
            if (access->base->local && !access->base->object)
                g_hash_table_insert(owners, access->base, piece);
        }
    return false;
}

static int window_for(const LoopBody *body)
{
    int window = LEAST_WINDOW;
    EACH (Piece, piece, body->graph->pieces) {
        double entries = piece->work >= heavy_part * body->loop->work ? entries_of(body, piece->syntax) : 0;
        while (entries && window < MOST_WINDOW &&
               window * entries < RUNS_IN_WINDOW * loop_iterations(body->loop))
            window *= 2;
    }
    return hands_on_blocks(body->graph) ? WINDOW_WITH_BLOCKS : window;
}

/* Of the head of an `if`: the part of its runs that take the first arm. */
static double share_taken(const LoopBody *body, int index)
{
    const Syntax *head = graph_piece(body->graph, index)->syntax,
                 *statement = body->positions[index].statement;
    return head == statement
               ? 0
               : MIN(entries_of(body, statement->children->pdata[0]) / MAX(entries_of(body, head), 1), 1);
}

static void find_runs(const LoopBody *body, Passes *passes)
{
    double shares[MOST_PIECES], credits[MOST_PIECES];
    for (int i = 1; i < body->count; i++) {
        shares[i] = share_taken(body, i);
        credits[i] = shares[i] > 0 ? 1 - shares[i] / 2 : 0;
    }
    for (int pass = 0; pass < passes->count; pass++) {
        PieceSet runs = PIECE(0), taken = PIECE(0);
        for (int i = 1; i < body->count; i++) {
            const Position *position = &body->positions[i];
            if (!(runs & PIECE(position->head)) || !(taken & PIECE(position->head)) != position->in_else)
                continue;
            runs |= PIECE(i);
            credits[i] += shares[i];
            taken |= credits[i] >= 1 ? PIECE(i) : 0;
            credits[i] -= credits[i] >= 1;
        }
        passes->runs[pass] = runs;
    }
}

Passes passes_model(const LoopBody *body)
{
    double iterations = loop_iterations(body->loop);
    Passes passes = {.window = window_for(body)};
    passes.count = (int)CLAMP(iterations / (double)body->loop->entries, 1, passes.window);
    passes.runs = ARENA_ARRAY(body->graph->inquiry->region->arena, PieceSet, passes.count);
    find_runs(body, &passes);
    EACH (Piece, piece, body->graph->pieces) {
        int runs = 0;
        for (int pass = 0; pass < passes.count; pass++)
            runs += (passes.runs[pass] & PIECE(piece->index)) != 0;
        passes.works[piece->index] = piece->work / iterations * passes.count / MAX(runs, 1);
    }
    return passes;
}

/* The latest end of a group's own last run, and of the last runs of the tasks that it is linked with. */
static double ready_at(const Schedule *schedule, int group, const double *ends)
{
    double ready = ends[group];
    for (int i = 0; i < schedule->count; i++)
        if (schedule->groups[group].links & PIECE(i) || schedule->groups[i].links & PIECE(group))
            ready = MAX(ready, ends[i]);
    return ready;
}

PassTimes passes_time(const LoopBody *body, const Passes *passes, const Schedule *schedule)
{
    double ends[MOST_PIECES] = {0}, spawner = 0, span = 0, work = 0, tasks = 0;
    for (int pass = 0; pass < passes->count; pass++)
        for (int i = 0; i < schedule->count; i++) {
            const Group *group = &schedule->groups[i];
            PieceSet runs = group->members & passes->runs[pass];
            if (!runs)
                continue;
            double own = 0;
            for (; runs; runs &= runs - 1)
                own += passes->works[piece_first(runs)];
            ends[i] = MAX(spawner, ready_at(schedule, i, ends)) + own;
            spawner = group->is_spawner ? ends[i] : spawner;
            span = MAX(span, ends[i]);
            work += own;
            tasks += !group->is_spawner;
        }
    const Loop *loop = body->loop;
    return (PassTimes){loop->work * span / MAX(work, 1),
                       (double)loop->entries * COST_OF_REGION +
                           tasks / passes->count * loop_iterations(loop) * COST_OF_TASK};
}
