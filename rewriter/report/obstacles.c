/* A loop over time steps holds every obstacle of a program, and is itself none that a user could remove. So a
 * region gives way to those inside it, if they hold most of its cost and are large enough for threads. */
#include "report/obstacles.h"

#include "base/each.h"
#include "plan/price.h"
#include "profile/profile.h"

static const double MOSTLY = 0.6;
/* The work of one entry, for which threads clearly pay. */
static const double WORTH_THREADS = 25 * COST_OF_REGION;
enum { MOST_CANDIDATES = 200 };

/* A loop, the statements of a suggestion, or a whole function. */
typedef struct {
    Obstacle obstacle; /* first, so that it can stand for the whole */
    const Function *function;
    const Loop *loop;
    Place place;
    double share;
} Extent;

static Extent extent_of(const Suggestion *suggestion)
{
    return (Extent){{.suggestion = suggestion},
                    suggestion->function,
                    suggestion->loop,
                    suggestion->place,
                    suggestion->share};
}

/* Of the same function: a place, which lies in `loop`. */
static bool holds(const Extent *outer, const Loop *loop, Place place)
{
    const Suggestion *suggestion = outer->obstacle.suggestion;
    if (outer->loop)
        return loop_holds(outer->loop, loop);
    return !suggestion || source_span_holds(suggestion->definition, suggestion->span, place);
}

static bool calls_into(const Extent *outer, const Context *context)
{
    for (; context->parent; context = context->parent)
        if (context->parent->function == outer->function && context->call &&
            holds(outer, context->call->block->loop, context->call->place))
            return true;
    return false;
}

/* Its own loop, or the innermost one around its statements. */
static const Loop *loop_around(const Extent *extent)
{
    if (extent->loop)
        return extent->loop;
    EACH (const Stmt, stmt, extent->function->stmts)
        if (stmt->place.file && holds(extent, NULL, stmt->place)) {
            const Loop *loop = stmt->block->loop;
            while (loop && holds(extent, NULL, loop->place))
                loop = loop->parent;
            return loop;
        }
    return NULL;
}

static double part_inside(const Extent *outer, const Extent *inner)
{
    if (outer->function == inner->function &&
        holds(outer, loop_around(inner), inner->loop ? inner->loop->place : inner->place))
        return 1;
    double inside = 0, all = 0;
    EACH (const Context, context, inner->function->contexts) {
        all += context->work + 1;
        inside += calls_into(outer, context) ? context->work + 1 : 0;
    }
    return inside > 0 ? inside / all : 0;
}

static double cost_of(const Extent *extent, const GPtrArray *chosen)
{
    double outside = 1, served = 0;
    EACH (const Suggestion, suggestion, chosen) {
        Extent parallel = extent_of(suggestion);
        outside -= part_inside(&parallel, extent);
        served += suggestion->share * part_inside(extent, &parallel);
    }
    return MAX(outside, 0) * MAX(extent->share - served, 0);
}

static void add_candidate(Arena *arena, GPtrArray *candidates, Extent model, const GPtrArray *chosen,
                          double least_cost)
{
    if (model.share < least_cost || candidates->len >= MOST_CANDIDATES)
        return;
    model.obstacle.cost = cost_of(&model, chosen);
    if (model.obstacle.cost < least_cost)
        return;
    Extent *extent = ARENA_NEW(arena, Extent);
    *extent = model;
    g_ptr_array_add(candidates, extent);
}

static bool is_worth_threads(const Extent *extent)
{
    const Loop *loop = extent->loop;
    return !loop || (loop->most_trips > 2 && loop->work >= WORTH_THREADS * (double)loop->entries);
}

static bool is_strictly_inside(const Extent *outer, const Extent *inner)
{
    return part_inside(outer, inner) > 0 && part_inside(inner, outer) < MOSTLY;
}

/* `candidates` has the dearest first, so a region comes before those inside it. */
static bool gives_way(const GPtrArray *candidates, const Extent *outer)
{
    g_autoptr(GPtrArray) counted = g_ptr_array_new();
    double inside = 0;
    EACH (Extent, inner, candidates) {
        bool counts = inner != outer && is_worth_threads(inner) && is_strictly_inside(outer, inner);
        EACH (const Extent, other, counted)
            counts = counts && part_inside(other, inner) < MOSTLY;
        if (counts) {
            g_ptr_array_add(counted, inner);
            inside += inner->obstacle.cost * part_inside(outer, inner);
        }
    }
    return inside >= MOSTLY * outer->obstacle.cost;
}

static int by_cost(gconstpointer a, gconstpointer b)
{
    double first = (*(Obstacle *const *)a)->cost, second = (*(Obstacle *const *)b)->cost;
    return (first < second) - (first > second);
}

GPtrArray *obstacles_rank(Arena *arena, const Plan *plan, const GPtrArray *chosen, double least_cost)
{
    GPtrArray *candidates = arena_list(arena), *ranked = arena_list(arena);
    EACH (const Suggestion, suggestion, plan->suggestions)
        if (!suggestion_is_usable(suggestion) && suggestion->doubts->len &&
            suggestion_speedup(suggestion, 2) > 1)
            add_candidate(arena, candidates, extent_of(suggestion), chosen, least_cost);
    EACH (const Blocked, blocked, plan->blocked)
        if (blocked->reasons->len &&
            ((blocked->kind == KIND_LOOP && blocked->loop) || blocked->kind == KIND_RECURSION))
            add_candidate(
                arena, candidates,
                (Extent){
                    {.blocked = blocked}, blocked->function, blocked->loop, blocked->place, blocked->share},
                chosen, least_cost);
    g_ptr_array_sort(candidates, by_cost);
    EACH (Extent, candidate, candidates) {
        bool is_new = true;
        EACH (const Extent, listed, ranked)
            is_new =
                is_new && part_inside(listed, candidate) < MOSTLY && part_inside(candidate, listed) < MOSTLY;
        /* A doubt can be lifted where it stands, so it never gives way. */
        if (is_new && (candidate->obstacle.suggestion || !gives_way(candidates, candidate)))
            g_ptr_array_add(ranked, candidate);
    }
    return ranked;
}
