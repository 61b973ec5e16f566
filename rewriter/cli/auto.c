#include "cli/commands.h"

#include "base/each.h"
#include "base/process.h"
#include "base/progress.h"
#include "cli/analysis.h"
#include "cli/deliver.h"
#include "cli/prepared.h"
#include "cli/summary.h"
#include "patch/buildfiles.h"
#include "workspace/profiling.h"
#include "search/selection.h"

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

/* The analysis leaves nothing behind that needs cleaning up, so an interrupt may end it at once. */
static Analysis *analyze(const Options *options, GError **error)
{
    if (!process_release_interrupts(error))
        return NULL;
    Analysis *analysis = analysis_load(options, SELECTION_LEAST_SHARE, error);
    if (analysis)
        complete_worthwhile(analysis->plan);
    process_catch_interrupts();
    return analysis;
}

static Selection *choose(const Plan *plan, const Setup *setup, bool thorough, double start, GError **error)
{
    g_autoptr(Selection) selection = selection_new(plan, setup, process_clock() - start, error);
    return selection && selection_run(selection, thorough, error) ? g_steal_pointer(&selection) : NULL;
}

/* A preparation is delivered only under a faster patch that needs it. */
static bool try_prepared(const Options *options, const Plan *plan, bool thorough, double start, bool *is_done,
                         GError **error)
{
    g_autoptr(Prepared) prepared = NULL;
    if (!prepared_find(options, plan, analyze, &prepared, error))
        return false;
    if (!prepared)
        return true;
    g_autoptr(Selection) selection =
        choose(prepared->analysis->plan, &options->setup, thorough, start, error);
    if (!selection)
        return false;
    const Preparation *preparation = prepared->preparation;
    *is_done = prepared_is_used(prepared, selection_choices(selection, selection->kept));
    if (!*is_done) {
        progress("%s is left out: no patch that needs it has passed the trials", preparation->id);
        return true;
    }
    g_ptr_array_add(
        selection->measurements->notes,
        arena_printf(selection->measurements->arena,
                     "the patch holds the preparation %s, to %s; IDs and lines are those after it",
                     preparation->id, preparation->action));
    return finish(options, selection, start, error);
}

bool auto_run(const Options *options, bool thorough, GError **error)
{
    double start = process_clock();
    if (options->patch_build && !options->setup.build)
        return error_usage(error, "--patch-build goes with --build, which tries the patched build");
    g_autoptr(Lock) lock = deliver_begin(options, error);
    if (!lock || !profiling_run(&options->setup, options->store, error))
        return false;
    g_autoptr(Analysis) analysis = analyze(options, error);
    bool is_done = false;
    if (!analysis || !try_prepared(options, analysis->plan, thorough, start, &is_done, error))
        return false;
    if (is_done)
        return true;
    g_autoptr(Selection) selection = choose(analysis->plan, &options->setup, thorough, start, error);
    return selection && finish(options, selection, start, error);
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
