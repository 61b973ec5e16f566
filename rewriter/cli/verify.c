#include "cli/commands.h"

#include "base/progress.h"
#include "cli/summary.h"
#include "patch/diff.h"
#include "search/selection.h"

enum { ROUNDS = 5 };

static bool fail(const Finding *finding, GError **error)
{
    const char *fault = finding->verdict == VERDICT_NO_BUILD  ? "the patched program does not build"
                        : finding->verdict == VERDICT_DIFFERS ? "the patch is wrong: results differ"
                        : finding->verdict == VERDICT_RACE    ? "the patch is wrong: it has a race"
                                                              : "the patch cannot be checked";
    return error_fail(error, "%s\n  %s", fault, finding->detail);
}

static bool time_patch(Trial *trial, Candidate *candidate, Measurements *measurements, GError **error)
{
    Duel duel;
    if (!trial_duel(trial, trial_original(trial), candidate, &(DuelRules){.least_rounds = ROUNDS}, &duel,
                    error))
        return false;
    Ruling verdict = duel.finding.verdict;
    Finding finding;
    if (!trial_check_timed(trial, candidate, &finding, error))
        return false;
    if (finding.verdict)
        return fail(&finding, error);
    if (!trial_sees(trial, candidate, &measurements->verified, error))
        return false;
    const GPtrArray *unseen = measurements->verified ? trial_unseen_regions(trial, candidate, error) : NULL;
    if (measurements->verified && !unseen)
        return false;
    selection_record(trial, candidate, &duel, measurements);
    summary_whole(measurements);
    summary_unseen_regions(unseen);
    if (verdict == VERDICT_NO_FASTER)
        progress("the patch is no faster");
    else if (verdict == VERDICT_INCONCLUSIVE)
        progress("its speed is inconclusive%s%s", duel.finding.detail ? ": " : "",
                 duel.finding.detail ? duel.finding.detail : "");
    if (unseen && unseen->len)
        return error_fail(error,
                          "the patch is verified only in part: take out the regions named above, or let a "
                          "run show their results");
    return measurements->verified || error_fail(error, "the patch is not verified: " SUMMARY_UNSEEN);
}

static bool run(const Options *options, GError **error)
{
    g_autoptr(Patch) patch = diff_read(options->arguments[0], error);
    g_autoptr(Trial) trial = patch ? trial_new(&options->setup, error) : NULL;
    if (!trial)
        return false;
    Candidate *candidate = trial_candidate_of_patch(trial, patch);
    if (candidate == trial_original(trial))
        return error_fail(error, "%s changes nothing", options->arguments[0]);
    Finding finding;
    progress("comparing results and looking for races");
    if (!trial_check(trial, candidate, &finding, error))
        return false;
    g_autoptr(Measurements) measurements = measurements_new();
    measurements->threads = trial_threads(trial);
    return finding.verdict ? fail(&finding, error) : time_patch(trial, candidate, measurements, error);
}

const Subcommand command_verify = {
    .name = "verify",
    .operands = "PATCH [FILE...] [-- FLAGS]",
    .summary = "Put any patch through the trials",
    .groups = OPTIONS_PROJECT | OPTIONS_TRIALS | OPTIONS_TARGET | OPTIONS_CHILDREN | OPTIONS_BUDGET,
    .least_arguments = 1,
    .most_arguments = 1,
    .run = run,
};
