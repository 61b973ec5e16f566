/* A team is checked as one patch. Only where it fails is it bisected, the least suspect entries first, so
 * that the part which has passed when the time runs out is the most valuable. */
#include "search/steps.h"

#include "base/each.h"
#include "base/progress.h"
#include "search/sift.h"

/* Without --budget, so many tests may go on past the deadline, as long as there is nothing to deliver. */
enum { MOST_LATE_TESTS = 12 };

typedef struct {
    Selection *selection;
    TeamTest *test;
    double seconds; /* that must remain for a test to start */
    int tests;
    Finding fault; /* of the last team that failed */
    GError *error;
} Sifting;

static int suspicion(const Selection *selection, const Entry *entry)
{
    const Suggestion *suggestion = entry->choice.suggestion;
    if (team_has(selection->verified, entry))
        return 0;
    return 1 + 2 * (entry->stage == STAGE_OPEN) +
           (suggestion->reorders_fp || suggestion->evidence >= EVIDENCE_OBSERVED);
}

static int by_suspicion(gconstpointer a, gconstpointer b, gpointer selection)
{
    const Entry *first = *(Entry *const *)a, *second = *(Entry *const *)b;
    int order = suspicion(selection, first) - suspicion(selection, second);
    return order ? order
                 : (first->forecast.before < second->forecast.before) -
                       (first->forecast.before > second->forecast.before);
}

static bool may_test(Sifting *sifting)
{
    Selection *selection = sifting->selection;
    int free_tests = selection->setup->budget <= 0 && !selection->verified->len ? MOST_LATE_TESTS : 1;
    return sifting->tests++ < free_tests || budget_allows(selection, sifting->seconds);
}

static SiftAnswer test_team(const GPtrArray *team, void *data)
{
    Sifting *sifting = data;
    Finding finding;
    if (!may_test(sifting) || !sifting->test(sifting->selection, team, &finding, &sifting->error))
        return SIFT_STOPS;
    if (!finding.verdict)
        return SIFT_PASSES;
    if (sifting->tests == 1 && team->len > 1)
        progress("  that patch fails: looking for the part at fault");
    sifting->fault = finding;
    return SIFT_FAILS;
}

static void blame(void *culprit, void *data)
{
    Sifting *sifting = data;
    entry_drop(sifting->selection, culprit, sifting->fault);
    progress("  %s %s", ((Entry *)culprit)->measurement->id, verdict_text(sifting->fault.verdict));
}

bool checks_sift(Selection *selection, GPtrArray *team, TeamTest *test, double seconds, double reserve,
                 GError **error)
{
    Sifting sifting = {.selection = selection, .test = test, .seconds = seconds + reserve};
    GPtrArray *all = team_copy(selection, team);
    g_ptr_array_sort_with_data(team, by_suspicion, selection);
    guint trusted = 0;
    EACH (const Entry, entry, team)
        trusted += suspicion(selection, entry) < suspicion(selection, team->pdata[team->len - 1]);
    /* Those that have had their heat lose nothing where a test of newcomers is cut short. */
    EntryStage tested = ((const Entry *)team->pdata[team->len - 1])->stage;
    sift(team, trusted, &(Sieve){test_team, blame, &sifting});
    if (sifting.error) {
        g_propagate_error(error, sifting.error);
        return false;
    }
    EACH (Entry, entry, all)
        if (entry->stage == tested && !team_has(team, entry) && !team_has(selection->verified, entry))
            entry_drop(selection, entry, (Finding){VERDICT_NO_TIME, NULL});
    return true;
}

/* Its rivals do the same unseen work. */
static void drop_unseen(Selection *selection, Entry *unseen)
{
    unseen->measurement->unseen = true;
    entry_drop(selection, unseen, (Finding){VERDICT_UNCHECKED, NULL});
    const Suggestion *own = unseen->choice.suggestion;
    EACH (Entry, entry, selection->entries)
        if (entry->stage != STAGE_OUT && !entry->seen &&
            cover_are_rivals(selection->cover, entry->index, unseen->index) &&
            (suggestion_encloses(own, entry->choice.suggestion) ||
             suggestion_encloses(entry->choice.suggestion, own)))
            entry_drop(selection, entry, (Finding){VERDICT_BEATEN, own->id});
}

bool checks_drop_unseen(Selection *selection, const GPtrArray *team, GError **error)
{
    g_autoptr(GPtrArray) unknown = g_ptr_array_new(), parts = g_ptr_array_new();
    EACH (Entry, entry, team)
        if (!entry->seen) {
            g_ptr_array_add(unknown, entry);
            g_ptr_array_add(parts, entry_candidate(selection, entry));
        }
    bool seen[COVER_MOST_REGIONS];
    if (!trial_sees_each(selection->trial, selection_candidate(selection, unknown), parts, seen, error))
        return false;
    for (guint i = 0; i < unknown->len; i++)
        ((Entry *)unknown->pdata[i])->seen = seen[i];
    EACH (Entry, entry, unknown)
        if (!entry->seen)
            drop_unseen(selection, entry);
    return true;
}

static bool is_right(Selection *selection, const GPtrArray *team, Finding *finding, GError **error)
{
    return trial_check(selection->trial, selection_candidate(selection, team), finding, error);
}

static bool is_intact(const Selection *selection, const GPtrArray *team)
{
    return team_in_stage(selection, team, STAGE_GAINS)->len == team->len;
}

bool checks_run(Selection *selection, bool *is_final, GError **error)
{
    GPtrArray *team = team_copy(selection, selection->kept);
    guint count = team->len;
    if (!is_intact(selection, selection->verified))
        selection->verified = arena_list(selection->arena);
    *is_final = true;
    if (!count ||
        selection_candidate(selection, team) == selection_candidate(selection, selection->verified) ||
        (selection->verified->len && !budget_allows(selection, budget_for_delivery(selection, team))))
        return true;
    progress("comparing results and looking for races");
    if (!checks_sift(selection, team, is_right, trial_pace(selection->trial).check,
                     budget_for_ending(selection), error) ||
        !checks_drop_unseen(selection, team, error))
        return false;
    int threads = selection->measurements->planned_threads;
    *is_final = team->len == count && is_intact(selection, team);
    if (is_intact(selection, team) &&
        (*is_final || !is_intact(selection, selection->verified) ||
         lineup_speedup(selection, team, threads) > lineup_speedup(selection, selection->verified, threads)))
        selection->verified = team;
    return true;
}
