#include "report/prediction.h"

#include "base/each.h"
#include "plan/cover.h"
#include "plan/price.h"

#include <math.h>

const int prediction_threads[PREDICTION_COUNTS] = {2, 4, 8, 16, 32, 64};

/* Less than this is lost in the noise of any measurement. */
static const double LEAST_SAVING = 0.001;
/* No program is taken to be more parallel than this. */
static const double LEAST_REST = 1e-4;

/* Rivals are weighed by what they save on both numbers of threads. */
static GPtrArray *choose(Arena *arena, const Plan *plan, int threads, int more_threads)
{
    g_autoptr(GPtrArray) gaining = g_ptr_array_new();
    EACH (Suggestion, suggestion, plan->suggestions)
        if (suggestion_is_usable(suggestion) && suggestion_saving(suggestion, threads) > LEAST_SAVING)
            g_ptr_array_add(gaining, suggestion);
    g_ptr_array_sort_with_data(gaining, suggestions_by_saving, GINT_TO_POINTER(threads));
    g_ptr_array_set_size(gaining, (int)MIN(gaining->len, COVER_MOST_REGIONS));
    Offer offers[COVER_MOST_REGIONS];
    for (guint i = 0; i < gaining->len; i++) {
        const Suggestion *suggestion = gaining->pdata[i];
        double later = MAX(suggestion_saving(suggestion, more_threads), 0);
        offers[i] = (Offer){(suggestion_saving(suggestion, threads) + later) / 2,
                            suggestion->overhead / threads / plan->program->work, LEAST_SAVING};
    }
    g_autoptr(Arena) scratch = arena_new();
    bool is_chosen[COVER_MOST_REGIONS];
    cover_choose(cover_of(scratch, gaining), offers, is_chosen);
    GPtrArray *chosen = arena_list(arena);
    for (guint i = 0; i < gaining->len; i++)
        if (is_chosen[i])
            g_ptr_array_add(chosen, gaining->pdata[i]);
    return chosen;
}

GPtrArray *prediction_choose(Arena *arena, const Plan *plan, int threads)
{
    return choose(arena, plan, threads, threads);
}

GPtrArray *prediction_choose_plan(Arena *arena, const Plan *plan, int threads)
{
    return choose(arena, plan, threads, MAX(threads, LARGER_MACHINE));
}

/* The part of its work that gets a team of its own. */
static double part_outside(const GPtrArray *chosen, const Suggestion *suggestion)
{
    double outside = 1;
    EACH (const Suggestion, other, chosen)
        outside -= other == suggestion ? 0 : suggestion_part_inside(other, suggestion);
    return MAX(outside, 0);
}

double prediction_from_saving(double saving)
{
    return 1 / MAX(1 - saving, LEAST_REST);
}

double prediction_speedup(const Plan *plan, int threads)
{
    g_autoptr(Arena) arena = arena_new();
    GPtrArray *chosen = prediction_choose(arena, plan, threads);
    double saving = 0;
    EACH (const Suggestion, suggestion, chosen)
        saving += part_outside(chosen, suggestion) * suggestion_saving(suggestion, threads);
    return MIN(prediction_from_saving(saving), threads);
}

double prediction_rest(const Plan *plan)
{
    g_autoptr(Arena) arena = arena_new();
    GPtrArray *chosen = prediction_choose(arena, plan, prediction_threads[PREDICTION_COUNTS - 1]);
    double rest = 1;
    EACH (const Suggestion, suggestion, chosen)
        rest -= part_outside(chosen, suggestion) * suggestion->share *
                (1 - MIN(suggestion->critical / suggestion->work, 1));
    return MAX(rest, LEAST_REST);
}

double prediction_if_freed(const Blocked *blocked, int threads)
{
    const Loop *loop = blocked->kind == KIND_LOOP ? blocked->loop : NULL;
    /* The header runs once more than the body. */
    double pieces = loop && loop->entries
                        ? MAX(round((double)loop->header->count / (double)loop->entries) - 1, 1)
                        : threads;
    return prediction_from_saving(blocked->share * (1 - ceil(pieces / threads) / pieces));
}
