#include "plan/sums.h"

#include "base/each.h"
#include "legal/deferral.h"
#include "legal/window.h"

/* The work of one update in a window that can grow, and of making and merging a small window. */
enum { COST_IN_WINDOW = 5, COST_OF_WINDOW = 20000 };
/* One thread merges so many bytes in the time that the barriers of a team take. */
enum { MOST_BYTES_IN_TURN = 32768 };

/* Atomics make the shortest patch, so they stay unless they take a good part of the time. A copy of a whole
 * vector is longer than a window, and so is chosen only where the window's tests take such a part. */
static void add_sums(Planner *planner, Suggestion *suggestion, const LoopPlan *plan)
{
    const Sharing *sharing = plan->sharing;
    bool has_windows = false, has_vector = false;
    EACH (Share, share, sharing->shares) {
        has_windows |= share->window != NULL;
        has_vector |= share->window && share->window->vector.holder;
    }
    double atomics = sharing->windowed * COST_OF_ATOMIC, tests = sharing->windowed * COST_IN_WINDOW,
           copies = (double)suggestion->loop->entries * COST_OF_WINDOW;
    bool leaves_atomics = tests + copies < atomics && atomics > suggestion->work / 20;
    bool can_count = !plan->header->canonical || plan->header->has_ends;
    bool covers = leaves_atomics && has_vector && can_count && tests > suggestion->work / 12;
    suggestion->overhead += covers ? copies : leaves_atomics ? tests + copies : atomics;
    if (has_windows)
        planner_knob(planner, suggestion, "sums",
                     covers           ? "copies"
                     : leaves_atomics ? "windows"
                                      : "atomic",
                     "atomic", "windows", has_vector ? "copies" : "windows", NULL);
}

static bool may_be_long(const Share *share)
{
    const Variable *variable = share->variable;
    if (variable && variable->rank && variable->size > 0)
        return variable->size > MOST_BYTES_IN_TURN;
    return !share->is_never_empty;
}

/* Merges in turn take threads times the length, so the team merges a copy of unknown length wherever the loop
 * can afford two more barriers. */
static void add_merge(Planner *planner, Suggestion *suggestion, const Sharing *sharing)
{
    bool has_copy = false, is_long = false;
    EACH (Share, share, sharing->shares)
        if (share->kind == SHARE_REDUCTION && (share->home == HOME_HEAP || share->home == HOME_CONTAINER)) {
            has_copy = true;
            is_long |= may_be_long(share);
        }
    bool affords = suggestion->work > 50.0 * COST_OF_REGION * (double)suggestion->loop->entries;
    if (has_copy)
        planner_knob(planner, suggestion, "merge", is_long && affords ? "team" : "in-turn", "in-turn", "team",
                     NULL);
}

/* The updates are made one iteration at a time, beside the other threads' work. An iteration waits for the
 * one before it, so larger chunks would run one after another. */
static void add_log(Planner *planner, Suggestion *suggestion, const Sharing *sharing)
{
    double updates = 0, iterations = loop_iterations(suggestion->loop);
    EACH (Deferral, deferral, sharing->deferred)
        updates += deferral->runs;
    suggestion->critical += updates * COST_OF_MAKING + iterations * COST_OF_TURN / 2;
    suggestion->overhead += (updates * COST_OF_NOTING + iterations * COST_OF_TURN) / 2;
    planner_knob(planner, suggestion, "schedule", "static, 1", NULL);
}

void sums_add_knobs(Planner *planner, Suggestion *suggestion, const LoopPlan *plan)
{
    add_sums(planner, suggestion, plan);
    add_merge(planner, suggestion, plan->sharing);
    if (plan->sharing->deferred)
        add_log(planner, suggestion, plan->sharing);
}

void sums_keep_neighbours(Suggestion *suggestion)
{
    bool has_windows = false;
    guint index;
    EACH (Knob, knob, suggestion->knobs) {
        has_windows |= g_str_equal(knob->name, "sums") && g_str_equal(knob->values->pdata[0], "windows");
        if (has_windows && g_str_equal(knob->name, "schedule") &&
            g_str_has_prefix(knob->values->pdata[0], "dynamic") &&
            g_ptr_array_find_with_equal_func(knob->values, "guided", g_str_equal, &index))
            g_ptr_array_insert(knob->values, 0, g_ptr_array_remove_index(knob->values, index));
    }
}
