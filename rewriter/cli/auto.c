#include "cli/commands.h"

#include "base/each.h"
#include "base/process.h"
#include "base/progress.h"
#include "cli/analysis.h"
#include "cli/deliver.h"
#include "cli/summary.h"
#include "patch/buildfiles.h"
#include "workspace/profiling.h"
#include "search/selection.h"
#include "search/tune.h"

/* What a step that only improves a patch may take: as long as so many runs of the original, or at least so
 * many seconds. */
typedef struct {
    double runs, seconds;
} Allowance;

static const Allowance RIVALS = {5, 3}, SHORT_TUNING = {5, 3}, THOROUGH_TUNING = {40, 60};
/* The part of --budget that is left for a step, after which the whole is still to be timed. */
static const double BUDGET_SHARE = 0.8;

/* A short round of tuning is not worth its time where each thread gives this much already. */
static const double GOOD_ENOUGH = 0.92;

static double seconds_for(const Selection *selection, Allowance allowance)
{
    double run = candidate_best_seconds(trial_original(selection->trial));
    return MIN(MAX(allowance.runs * run, allowance.seconds),
               BUDGET_SHARE * trial_seconds_left(selection->trial));
}

static bool tune(Selection *selection, const GPtrArray *entries, bool thorough, GError **error)
{
    if (!thorough && selection->speedup >= GOOD_ENOUGH * selection->setup->threads)
        return true;
    double seconds = seconds_for(selection, thorough ? THOROUGH_TUNING : SHORT_TUNING);
    if (thorough && selection->setup->budget > 0)
        seconds = BUDGET_SHARE * trial_seconds_left(selection->trial);
    return tune_choices(selection->trial, selection_choices(selection, entries),
                        selection->measurements->arena, seconds, thorough, error);
}

/* Hot code that should gain and does not may only need another schedule or cutoff, or its timers gone. */
static bool rescue(Selection *selection, GError **error)
{
    Entry *entry = selection_hopeful(selection);
    if (!entry)
        return true;
    if (!selection->kept->len) {
        trial_unwatch(selection->trial);
        if (!selection_try(selection, entry, error))
            return false;
        if (entry->measurement->verdict != VERDICT_NO_FASTER)
            return true;
    }
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, entry);
    return tune(selection, alone, false, error) &&
           (!entry->choice.settings || selection_try(selection, entry, error));
}

static bool may_use_cache_better(const GPtrArray *entries)
{
    EACH (const Entry, entry, entries)
        if (entry->choice.suggestion->may_use_cache_better)
            return true;
    return false;
}

/* A nest in a better order can gain more than its rivals, so it is tuned before it meets them. */
static bool run_trials(Selection *selection, bool thorough, GError **error)
{
    if (!selection_try_together(selection, error) || !selection_add_up(selection, error) ||
        !rescue(selection, error))
        return false;
    const GPtrArray *tuned = may_use_cache_better(selection->kept) ? selection->kept : NULL;
    return (!tuned || tune(selection, tuned, thorough, error)) &&
           selection_try_rivals(selection, seconds_for(selection, thorough ? THOROUGH_TUNING : RIVALS),
                                error) &&
           selection_time_locally(selection, error) && selection_drop_unchecked(selection, error) &&
           (selection->kept == tuned || tune(selection, selection->kept, thorough, error)) &&
           selection_conclude(selection, error);
}

/* The edit of the build files is kept only if the build then works, and gives a parallel program. */
static bool patch_build(Selection *selection, const GPtrArray *choices, Patch *patch, bool *patched,
                        GError **error)
{
    guint sources = patch->changes->len;
    Finding finding;
    progress("trying the patched build");
    if (!buildfiles_patch(selection->setup->build, deliver_is_cxx(choices), patch, error) ||
        !trial_check_build(selection->trial, selection_candidate(selection, selection->kept), patch, &finding,
                           error))
        return false;
    *patched = finding.verdict == VERDICT_KEPT;
    if (!*patched) {
        g_ptr_array_set_size(patch->changes, (int)sources);
        g_ptr_array_add(
            selection->measurements->notes,
            arena_printf(selection->measurements->arena,
                         "the build files stay as they are, since --patch-build does not suit them: %s",
                         finding.detail));
    }
    return true;
}

static bool finish(const Options *options, Selection *selection, double start, GError **error)
{
    GPtrArray *choices = selection_choices(selection, selection->kept);
    g_autoptr(Patch) patch = patch_from_choices(choices, EMIT_PATCH, error);
    bool build_patched = false;
    if (!patch || (options->patch_build && choices->len &&
                   !patch_build(selection, choices, patch, &build_patched, error)))
        return false;
    selection->measurements->seconds = process_clock() - start;
    if (!measurements_save(selection->measurements, options->store, error))
        return false;
    summary_suggestions(selection->plan, selection->measurements);
    summary_whole(selection->measurements);
    summary_unchecked(selection->measurements, options->in_place);
    if (!choices->len)
        summary_no_patch(selection->plan, selection->measurements);
    return deliver_patch(options, patch, choices, build_patched, error);
}

static void complete_worthwhile(Plan *plan)
{
    g_autoptr(GPtrArray) worthwhile = g_ptr_array_new();
    EACH (Suggestion, suggestion, plan->suggestions)
        if (suggestion_is_usable(suggestion) && suggestion->share >= SELECTION_LEAST_SHARE)
            g_ptr_array_add(worthwhile, suggestion);
    if (plan_complete(plan, worthwhile))
        complete_worthwhile(plan);
}

bool auto_run(const Options *options, bool thorough, GError **error)
{
    double start = process_clock();
    if (options->patch_build && !options->setup.build)
        return error_usage(error, "--patch-build goes with --build, which tries the patched build");
    g_autoptr(Lock) lock = deliver_begin(options, error);
    if (!lock || !profiling_run(&options->setup, options->store, error))
        return false;
    g_autoptr(Analysis) analysis = analysis_load(options, SELECTION_LEAST_SHARE, error);
    if (analysis)
        complete_worthwhile(analysis->plan);
    g_autoptr(Selection) selection = analysis ? selection_new(analysis->plan, &options->setup, error) : NULL;
    return selection && (!selection->trial || run_trials(selection, thorough, error)) &&
           finish(options, selection, start, error);
}

static bool run(const Options *options, GError **error)
{
    return auto_run(options, false, error);
}

const Subcommand command_auto = {
    .name = "auto",
    .operands = "[FILE...] [-- FLAGS]",
    .summary = "Profile, plan, try, and print the patch that is right and faster",
    .groups = OPTIONS_PROJECT | OPTIONS_TRIALS | OPTIONS_PLAN | OPTIONS_CHILDREN | OPTIONS_BUDGET |
              OPTIONS_PATCH | OPTIONS_OUTPUT,
    .least_arguments = 0,
    .most_arguments = 0,
    .run = run,
};
