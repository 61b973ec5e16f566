/* A step starts only if the time allows for it and for all that must follow it. */
#include "search/steps.h"

#include "base/process.h"

/* Estimates are rough, so a step may be forecast to end this part of --budget late. */
static const double LENIENCE = 0.05;

double budget_run_seconds(const Selection *selection)
{
    return candidate_best_seconds(trial_original(selection->trial));
}

/* Both versions are built without timers, and run once. */
double budget_for_ending(const Selection *selection)
{
    return 2 * (trial_pace(selection->trial).rebuild + budget_run_seconds(selection));
}

/* The test of sensitivity takes one build, a control and a run for each region. */
double budget_for_delivery(const Selection *selection, const GPtrArray *team)
{
    Pace pace = trial_pace(selection->trial);
    return pace.check + pace.rebuild + (team->len + 1) * pace.runs + budget_for_ending(selection);
}

/* The default deadline leaves the reserve on top. */
double budget_spare(const Selection *selection, double reserve)
{
    if (selection->setup->budget > 0)
        return trial_seconds_left(selection->trial) - reserve;
    return selection->deadline - trial_clock(selection->trial);
}

/* To end on time with no patch would waste all that was done so far. */
void budget_make_room_for_first(Selection *selection, double seconds)
{
    if (process_clock() < selection->first_deadline)
        trial_move_deadline(selection->trial, MAX(-budget_spare(selection, seconds), 0));
    selection->first_deadline = 0;
}

bool budget_allows(Selection *selection, double seconds)
{
    bool allows = budget_spare(selection, seconds) + LENIENCE * selection->setup->budget > 0;
    selection->is_late |= !allows;
    return allows;
}
