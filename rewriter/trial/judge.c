/* Whether a difference from the original is the patch's fault. It is not if the original differs from itself
 * there, if rounding alone moves a reordered sum as far, or if -fopenmp does the same to the original. Each
 * of these costs runs, so it is asked only once a difference is seen. */
#include "trial/state.h"

/* So many runs of the original that teach nothing settle that it does not vary in some place. */
enum { MOST_FRUITLESS = 2, MOST_RELEARNED = 8 };

/* A result, and how it differs from the reference; `difference` is NULL once that is explained. */
typedef struct {
    Trial *trial;
    const Attempt *attempt;
    Workspace *workspace;
    const Result *result;
    ReferenceRun *reference;
    const char *difference;
} Comparison;

bool judge_build(Trial *trial, const Attempt *attempt, Workspace **workspace, Finding *finding,
                 GError **error)
{
    return trial_build(trial, attempt->patch, attempt->own_build ? FLAVOUR_PLAIN : attempt->way.flavour,
                       attempt->baseline->timed, workspace, finding, error);
}

static bool compare(Comparison *comparison, GError **error)
{
    Trial *trial = comparison->trial;
    const Expectation *expectation = comparison->reference->expectation;
    comparison->difference = NULL;
    if (result_is_broken(comparison->result)) {
        g_autofree char *ending = outcome_describe(comparison->result->outcome);
        comparison->difference = arena_printf(trial->arena, "the patched program %s", ending);
        return true;
    }
    if (trial->setup->check)
        return checker_ask(trial, expectation, comparison->workspace, comparison->result,
                           &comparison->difference, error);
    g_autofree char *found =
        expectation_compare(expectation, comparison->result, comparison->attempt->leeway);
    if (!found)
        found = expectation_compare_products(expectation, comparison->result, comparison->attempt->patch);
    comparison->difference = arena_strdup(trial->arena, found);
    return true;
}

static Comparison begin(Trial *trial, const Attempt *attempt, Workspace *workspace, const Result *result)
{
    return (Comparison){
        trial, attempt, workspace, result, baseline_reference(attempt->baseline, attempt->way), NULL};
}

static bool can_be_learned(const Comparison *comparison)
{
    return comparison->difference && !comparison->trial->setup->check &&
           !result_is_broken(comparison->result);
}

static bool relearn(Comparison *comparison, GError **error)
{
    return baseline_relearn(comparison->trial, comparison->attempt->baseline, comparison->reference, error) &&
           compare(comparison, error);
}

/* What varies at all may vary further, as the minutes of a date do after its seconds. */
static bool relearn_once(Comparison *comparison, GError **error)
{
    const ReferenceRun *reference = comparison->reference;
    return !can_be_learned(comparison) || (reference->skewed && !reference->varies) ||
           relearn(comparison, error);
}

static bool explain(Comparison *comparison, GError **error)
{
    Trial *trial = comparison->trial;
    ReferenceRun *reference = comparison->reference;
    if (!relearn_once(comparison, error))
        return false;
    if (can_be_learned(comparison) && comparison->attempt->leeway == LEEWAY_ROUNDING && !reference->rounded &&
        !trial->setup->tolerance.given &&
        !(baseline_learn_rounding(trial, comparison->attempt->baseline, reference, error) &&
          compare(comparison, error)))
        return false;
    for (int i = 0; i < MOST_RELEARNED && reference->fruitless < MOST_FRUITLESS && can_be_learned(comparison);
         i++)
        if (!relearn(comparison, error))
            return false;
    return true;
}

/* ---- What -fopenmp alone does ---- */

static const char *first_line(Arena *arena, const char *text)
{
    return arena_printf(arena, "%.*s", (int)strcspn(text, "\n"), text);
}

/* Runs the original in the attempt's way, as the reference from now on. Where it fails, that is the finding.
 */
static bool add_reference(Comparison *comparison, Finding *finding, GError **error)
{
    Trial *trial = comparison->trial;
    const Attempt *attempt = comparison->attempt;
    Baseline *baseline = attempt->baseline;
    Comparison own = *comparison;
    Result *result =
        baseline_repeat(trial, baseline, attempt->way, NULL,
                        baseline_limit(baseline, CHECK_SLOWDOWN, CHECK_SLACK_SECONDS), &own.workspace, error);
    own.result = result;
    if (!result || !compare(&own, error)) {
        result_free(result);
        return false;
    }
    if (result_is_broken(result)) {
        g_autofree char *ending = outcome_describe(result->outcome);
        *finding =
            (Finding){VERDICT_INCONCLUSIVE,
                      arena_printf(trial->arena, "`%s' %s: built with -fopenmp, the original itself %s",
                                   baseline->command, attempt->how, ending)};
        result_free(result);
        return true;
    }
    comparison->reference = baseline_add(trial, baseline, attempt->way, result);
    if (own.difference && !baseline->told_openmp)
        trial_note(
            trial,
            "`%s': -fopenmp alone changes the original's results, so the patch is compared with the original "
            "built that way; %s, %s",
            baseline->command, attempt->how,
            result->outcome->status == expectation_result(baseline->expectation)->outcome->status
                ? first_line(trial->arena, own.difference)
                : "it exits with another status");
    baseline->told_openmp |= own.difference != NULL;
    return true;
}

/* A --check looks at the files of the last run, which by now is the original's. */
static bool check_again(Comparison *comparison, Finding *finding, GError **error)
{
    Trial *trial = comparison->trial;
    const Attempt *attempt = comparison->attempt;
    const Baseline *baseline = attempt->baseline;
    if (!judge_build(trial, attempt, &comparison->workspace, finding, error))
        return false;
    if (finding->verdict)
        return true;
    Run run = baseline_run(trial, baseline, attempt->way.threads, NULL,
                           baseline_limit(baseline, CHECK_SLOWDOWN, CHECK_SLACK_SECONDS));
    g_autoptr(Result) result = result_run(comparison->workspace, &run, error);
    Comparison again = *comparison;
    again.result = result;
    bool compared = result && compare(&again, error);
    comparison->difference = again.difference;
    return compared;
}

static bool try_same_way(Comparison *comparison, Finding *finding, GError **error)
{
    const Expectation *usual = comparison->reference->expectation;
    if (!add_reference(comparison, finding, error))
        return false;
    if (finding->verdict)
        return true;
    if (!comparison->trial->setup->check)
        return compare(comparison, error) && explain(comparison, error);
    /* Another run would only give a patch that is seldom wrong a second chance. */
    g_autofree char *change =
        expectation_compare(usual, expectation_result(comparison->reference->expectation), LEEWAY_NONE);
    return !change || check_again(comparison, finding, error);
}

/* New random numbers give new results, so the sequential program with those numbers is the reference. A
 * --check needs none, and looks at the files of the last run. */
static bool follow_seeds(Trial *trial, const Attempt *attempt, Attempt *own, GError **error)
{
    *own = *attempt;
    own->baseline =
        baseline_reseeded(trial, attempt->baseline, trial->setup->check ? NULL : attempt->reseeded, error);
    return own->baseline != NULL;
}

bool judge_result(Trial *trial, const Attempt *attempt, Workspace *workspace, const Result *result,
                  Finding *finding, GError **error)
{
    Attempt own;
    if (!follow_seeds(trial, attempt, &own, error))
        return false;
    Comparison comparison = begin(trial, &own, workspace, result);
    Way way = comparison.reference->way;
    bool same_way = way.flavour == attempt->way.flavour && way.threads == attempt->way.threads;
    if (!compare(&comparison, error) || !explain(&comparison, error) ||
        (comparison.difference && !same_way && !try_same_way(&comparison, finding, error)))
        return false;
    if (comparison.difference && !finding->verdict)
        *finding =
            (Finding){VERDICT_DIFFERS, arena_printf(trial->arena, "`%s' %s: %s", attempt->baseline->command,
                                                    attempt->how, comparison.difference)};
    return true;
}

bool judge_differs(Trial *trial, const Attempt *attempt, Workspace *workspace, const Result *result,
                   bool *differs, GError **error)
{
    Attempt own;
    if (!follow_seeds(trial, attempt, &own, error))
        return false;
    Comparison comparison = begin(trial, &own, workspace, result);
    bool compared = compare(&comparison, error) && relearn_once(&comparison, error);
    *differs = comparison.difference != NULL;
    return compared;
}
