#include "search/selection.h"

#include "base/each.h"
#include "base/progress.h"

#include <math.h>

/* A suggestion is tried if it may save this part of the program's time. */
static const double LEAST_SAVING = 0.01;
/* Regions grow with their input. So where the timed run is not the profiled one, the cost of starting threads
 * counts less than the profile says: by the square root of the run's growth, within these limits. */
static const double LEAST_GROWTH = 8, MOST_GROWTH = 64, WORK_IN_SECOND = 3e9;
/* The profile's shares may be too low by this factor. */
static const double SHARE_ERROR = 1.2;
/* No rival can beat a patch that gets this much out of each thread. */
static const double NEARLY_IDEAL = 0.96;
/* A region that runs this much inside another is its rival. */
static const double MOSTLY = 0.9;
static const double PROMISING = 1.3, HOT_SHARE = 0.2;
static const double DEFAULT_BUDGET_SECONDS = 240, DEFAULT_BUDGET_RUNS = 40;
/* The figure for the whole patch gets more rounds while they fit into this time. */
static const double FINAL_SECONDS = 5;
/* So many suggestions are first tried at once. Those stay whose functions gain this much. */
enum { LEAST_TEAM = 3 };
static const double GAIN_IN_TEAM = 1.1;
enum { LEAST_FINAL_ROUNDS = 3, MOST_FINAL_ROUNDS = 5 };

/* ---- Estimates ---- */

static double hoped_speedup(const Selection *selection, const Suggestion *suggestion)
{
    Suggestion grown = *suggestion;
    grown.overhead /= selection->growth;
    return suggestion_speedup(&grown, selection->setup->threads);
}

static double hoped_saving(const Selection *selection, const Entry *entry, double most_share)
{
    return MIN(entry->share, most_share) * (1 - 1 / hoped_speedup(selection, entry->choice.suggestion));
}

static double predicted_saving(const Selection *selection, const Entry *entry)
{
    return entry->share * (1 - 1 / suggestion_speedup(entry->choice.suggestion, selection->setup->threads));
}

static double kept_speedup(const Selection *selection)
{
    return candidate_best_seconds(trial_original(selection->trial)) /
           candidate_best_seconds(selection_candidate(selection, selection->kept));
}

/* At most this part of the original's time lies outside what is kept: by Amdahl's law, and by the timers. */
static double sequential_share(const Selection *selection)
{
    int threads = MAX(selection->setup->threads, 2);
    double outside = 1;
    EACH (const Entry, entry, selection->kept)
        if (trial_share(selection->trial, entry->choice.suggestion->function) >= 0)
            outside -= entry->share;
    double speedup = kept_speedup(selection);
    /* Better use of the caches can beat that law. */
    return MAX(speedup > threads ? outside : MIN(outside, (threads / speedup - 1) / (threads - 1)), 0);
}

static bool are_rivals(const Entry *a, const Entry *b)
{
    const Suggestion *first = a->choice.suggestion, *second = b->choice.suggestion;
    return suggestions_clash(first, second) || suggestion_part_inside(first, second) >= MOSTLY ||
           suggestion_part_inside(second, first) >= MOSTLY;
}

static const Entry *rival_in(const GPtrArray *team, const Entry *entry)
{
    EACH (const Entry, member, team)
        if (are_rivals(member, entry))
            return member;
    return NULL;
}

/* ---- The shortlist ---- */

static Measurement *describe(Selection *selection, const Suggestion *suggestion)
{
    Measurements *measurements = selection->measurements;
    Measurement *one = ARENA_NEW(measurements->arena, Measurement);
    *one = (Measurement){.id = suggestion->id,
                         .file = suggestion->place.file->name,
                         .line = suggestion->place.line,
                         .function = suggestion->function->name,
                         .kind = suggestion_kind_name(suggestion->kind),
                         .construct = suggestion->construct,
                         .evidence = evidence_name(suggestion->evidence),
                         .share = suggestion->share,
                         .raw_found = suggestion->raw_found,
                         .raw_resolved = suggestion->raw_resolved,
                         .predicted_local = suggestion_speedup(suggestion, measurements->threads),
                         .predicted_whole = 1 / (1 - suggestion_saving(suggestion, measurements->threads)),
                         .verdict = suggestion_is_usable(suggestion) ? VERDICT_TOO_SMALL : VERDICT_DOUBTFUL};
    g_ptr_array_add(measurements->suggestions, one);
    return one;
}

static void shortlist(Selection *selection)
{
    EACH (const Suggestion, suggestion, selection->plan->suggestions) {
        Entry *entry = ARENA_NEW(selection->measurements->arena, Entry);
        *entry = (Entry){{suggestion, NULL}, describe(selection, suggestion), suggestion->share, true, false};
        if (suggestion_is_usable(suggestion) && hoped_saving(selection, entry, 1) >= SELECTION_LEAST_SHARE)
            g_ptr_array_add(selection->entries, entry);
    }
}

static int by_promise(gconstpointer a, gconstpointer b, gpointer selection)
{
    double first = hoped_saving(selection, *(Entry *const *)a, 1),
           second = hoped_saving(selection, *(Entry *const *)b, 1);
    return (first < second) - (first > second);
}

/* A function that is too short for a timer is taken to grow as the timed regions around its calls do. */
static double share_by_callers(const Selection *selection, const Entry *entry)
{
    double weights = 0, growth = 0;
    EACH (const Entry, outer, selection->entries) {
        const Suggestion *around = outer->choice.suggestion;
        double part = trial_share(selection->trial, around->function) >= 0
                          ? suggestion_part_inside(around, entry->choice.suggestion)
                          : 0;
        weights += part;
        growth += part * outer->share / around->share;
    }
    return weights > 0 ? MIN(entry->share * growth / weights, 1) : entry->share;
}

/* The timers tell each function's share of the timed run, and the profile a region's share of its function.
 */
static bool survey(Selection *selection, GError **error)
{
    g_autoptr(GPtrArray) suggestions = g_ptr_array_new();
    EACH (const Entry, entry, selection->entries)
        g_ptr_array_add(suggestions, (gpointer)entry->choice.suggestion);
    if (!trial_watch(selection->trial, selection->plan, suggestions, error))
        return false;
    EACH (Entry, entry, selection->entries) {
        const Function *function = entry->choice.suggestion->function;
        double timed = trial_share(selection->trial, function),
               profiled = function->work / selection->plan->program->work;
        if (timed >= 0 && profiled > 0)
            entry->share = timed * MIN(entry->share / profiled, 1);
    }
    EACH (Entry, entry, selection->entries)
        if (trial_share(selection->trial, entry->choice.suggestion->function) < 0)
            entry->share = share_by_callers(selection, entry);
    double run = candidate_best_seconds(trial_original(selection->trial));
    selection->growth = MIN(selection->growth,
                            MAX(sqrt(run * WORK_IN_SECOND / selection->plan->program->work), LEAST_GROWTH));
    g_ptr_array_sort_with_data(selection->entries, by_promise, selection);
    selection->deadline =
        trial_clock(selection->trial) + MAX(DEFAULT_BUDGET_SECONDS, DEFAULT_BUDGET_RUNS * run);
    return true;
}

Selection *selection_new(const Plan *plan, const Setup *setup, GError **error)
{
    Measurements *measurements = measurements_new();
    Arena *arena = measurements->arena;
    g_autoptr(Selection) selection = ARENA_NEW(arena, Selection);
    *selection = (Selection){plan, setup, measurements, arena_list(arena), arena_list(arena), NULL, 0, 0, 1};
    if (setup->time || setup->time_flags || setup->time_build)
        selection->growth = MOST_GROWTH;
    measurements->threads = setup->threads;
    measurements->predicted = 1;
    shortlist(selection);
    if (selection->entries->len &&
        !((selection->trial = trial_new(setup, error)) && survey(selection, error)))
        return NULL;
    return g_steal_pointer(&selection);
}

void selection_free(Selection *selection)
{
    g_clear_pointer(&selection->trial, trial_free);
    measurements_free(selection->measurements);
}

/* ---- Teams: entries that make one patch ---- */

GPtrArray *selection_choices(const Selection *selection, const GPtrArray *entries)
{
    GPtrArray *choices = arena_list(selection->measurements->arena);
    EACH (Entry, entry, selection->entries)
        if (g_ptr_array_find((GPtrArray *)entries, entry, NULL))
            g_ptr_array_add(choices, &entry->choice);
    return choices;
}

Candidate *selection_candidate(const Selection *selection, const GPtrArray *entries)
{
    return trial_candidate(selection->trial, selection_choices(selection, entries));
}

static GPtrArray *kept_with(const Selection *selection, Entry *entry)
{
    GPtrArray *team = arena_list(selection->measurements->arena);
    EACH (Entry, member, selection->kept)
        if (!are_rivals(member, entry))
            g_ptr_array_add(team, member);
    g_ptr_array_add(team, entry);
    return team;
}

static void set_verdict(const Selection *selection, Entry *entry, Finding finding)
{
    entry->measurement->verdict = finding.verdict;
    entry->measurement->detail = arena_strdup(selection->measurements->arena, finding.detail);
}

static void set_beaten(const Selection *selection, Entry *entry, const Entry *winner)
{
    set_verdict(selection, entry, (Finding){VERDICT_BEATEN, winner->measurement->id});
}

static bool is_out_of_time(const Selection *selection)
{
    if (selection->setup->budget > 0)
        return trial_seconds_left(selection->trial) <= 0;
    return trial_clock(selection->trial) >= selection->deadline;
}

/* Timing comes first: it rejects more, and compares results too. */
static bool challenge(Selection *selection, const GPtrArray *team, const DuelRules *rules, Duel *duel,
                      GError **error)
{
    Candidate *holder = selection_candidate(selection, selection->kept),
              *challenger = selection_candidate(selection, team);
    if (!trial_duel(selection->trial, holder, challenger, rules, duel, error))
        return false;
    bool check = duel->finding.verdict == VERDICT_KEPT || duel->finding.verdict == VERDICT_DIFFERS;
    return !check || trial_check(selection->trial, challenger, &duel->finding, error);
}

static void announce(const Entry *entry, const char *how)
{
    const Measurement *one = entry->measurement;
    progress("trying %s%s: %s at %s:%d", one->id, how, one->construct, one->file, one->line);
}

static void tell(const Duel *duel, Ruling verdict)
{
    if (duel->whole.rounds)
        progress("  %.2fx, %s", duel->whole.ratio, verdict_text(verdict));
    else
        progress("  %s", verdict_text(verdict));
}

/* ---- All at once ---- */

/* Takes the most promising first, but for those that are `spared`. */
static GPtrArray *greedy_team(const Selection *selection, const GPtrArray *spared, double *saving)
{
    GPtrArray *team = arena_list(selection->measurements->arena);
    *saving = 0;
    EACH (Entry, entry, selection->entries) {
        double own = hoped_saving(selection, entry, 1);
        if (own >= SELECTION_LEAST_SHARE && hoped_speedup(selection, entry->choice.suggestion) >= PROMISING &&
            !g_ptr_array_find((GPtrArray *)spared, entry, NULL) && !rival_in(team, entry)) {
            g_ptr_array_add(team, entry);
            *saving += own;
        }
    }
    return team;
}

/* A loop in a callee may save more than any one of the loops around its calls, and less than all of them. */
static GPtrArray *best_team(const Selection *selection, double *saving)
{
    g_autoptr(GPtrArray) spared = g_ptr_array_new();
    GPtrArray *team = greedy_team(selection, spared, saving);
    for (guint i = 0; i < team->len;) {
        const Entry *member = team->pdata[i];
        guint before = spared->len;
        double other_saving;
        EACH (Entry, entry, selection->entries)
            if (entry == member ||
                suggestion_part_inside(member->choice.suggestion, entry->choice.suggestion) >= MOSTLY)
                g_ptr_array_add(spared, entry);
        GPtrArray *other = greedy_team(selection, spared, &other_saving);
        if (other_saving > *saving) {
            team = other;
            *saving = other_saving;
        } else {
            g_ptr_array_set_size(spared, (int)before);
            i++;
        }
    }
    return team;
}

bool selection_try_together(Selection *selection, GError **error)
{
    Trial *trial = selection->trial;
    double saving;
    GPtrArray *team = best_team(selection, &saving), *gaining = arena_list(selection->measurements->arena);
    if (team->len < LEAST_TEAM || is_out_of_time(selection))
        return true;
    DuelRules rules = {.predicted = 1 / (1 - MIN(saving, MOSTLY)), .least_rounds = LEAST_FINAL_ROUNDS};
    Candidate *all = selection_candidate(selection, team);
    Duel duel;
    progress("trying %u suggestions together", team->len);
    if (!trial_duel(trial, trial_original(trial), all, &rules, &duel, error))
        return false;
    EACH (Entry, entry, duel.finding.verdict == VERDICT_KEPT ? team : NULL)
        if (trial_local_speedup(trial, trial_original(trial), all, entry->choice.suggestion->function)
                .ratio >= GAIN_IN_TEAM)
            g_ptr_array_add(gaining, entry);
    if (gaining->len && !challenge(selection, gaining, &rules, &duel, error))
        return false;
    tell(&duel, duel.finding.verdict);
    if (duel.finding.verdict != VERDICT_KEPT)
        return true;
    EACH (Entry, entry, gaining) {
        entry->open = false;
        set_verdict(selection, entry, duel.finding);
    }
    selection->kept = gaining;
    return true;
}

/* ---- Adding up ---- */

bool selection_try(Selection *selection, Entry *entry, GError **error)
{
    GPtrArray *team = kept_with(selection, entry);
    double saving = MIN(predicted_saving(selection, entry), sequential_share(selection));
    DuelRules rules = {.predicted = 1 / (1 - MIN(saving * kept_speedup(selection), MOSTLY)),
                       .function = entry->choice.suggestion->function};
    Duel duel;
    announce(entry, "");
    if (!challenge(selection, team, &rules, &duel, error))
        return false;
    tell(&duel, duel.finding.verdict);
    entry->open = false;
    entry->measurement->whole = duel.whole;
    entry->measurement->local = duel.local;
    set_verdict(selection, entry, duel.finding);
    if (duel.finding.verdict == VERDICT_KEPT)
        selection->kept = team;
    return true;
}

bool selection_add_up(Selection *selection, GError **error)
{
    EACH (Entry, entry, selection->entries) {
        if (!entry->open)
            continue;
        const Entry *rival = rival_in(selection->kept, entry);
        double saving = hoped_saving(selection, entry, sequential_share(selection)) * kept_speedup(selection);
        if (rival)
            set_beaten(selection, entry, rival);
        else if (saving < LEAST_SAVING)
            set_verdict(selection, entry, (Finding){VERDICT_TOO_SMALL, NULL});
        else if (is_out_of_time(selection))
            set_verdict(selection, entry, (Finding){VERDICT_NO_TIME, NULL});
        else if (!selection_try(selection, entry, error))
            return false;
    }
    return true;
}

Entry *selection_hopeful(const Selection *selection)
{
    EACH (Entry, entry, selection->entries)
        if (entry->measurement->verdict == VERDICT_NO_FASTER && entry->share >= HOT_SHARE &&
            entry->measurement->predicted_local >= PROMISING && entry->choice.suggestion->knobs->len &&
            !rival_in(selection->kept, entry) && !is_out_of_time(selection))
            return entry;
    return NULL;
}

/* ---- Rivals ---- */

/* One loop cannot beat the sections that hold six, so it comes with the other five. */
static GPtrArray *team_around(const Selection *selection, Entry *head)
{
    GPtrArray *team = kept_with(selection, head);
    EACH (Entry, entry, selection->entries)
        if (entry->open && rival_in(selection->kept, entry) && !rival_in(team, entry) &&
            hoped_speedup(selection, entry->choice.suggestion) >= PROMISING &&
            hoped_saving(selection, entry, 1) >= LEAST_SAVING)
            g_ptr_array_add(team, entry);
    return team;
}

static bool can_win(const Selection *selection, const GPtrArray *team)
{
    double saving = 0, speedup = kept_speedup(selection);
    EACH (const Entry, entry, team)
        saving += hoped_saving(selection, entry, 1);
    return speedup < NEARLY_IDEAL * selection->setup->threads && SHARE_ERROR * saving > 1 - 1 / speedup;
}

/* A companion came in untried. It stays unless the patch proves as fast without it. */
static bool prune(Selection *selection, Entry *companion, GError **error)
{
    g_autoptr(GPtrArray) rest = g_ptr_array_copy(selection->kept, NULL, NULL);
    g_ptr_array_remove(rest, companion);
    Candidate *smaller = selection_candidate(selection, rest);
    Duel duel;
    Finding finding;
    if (!trial_duel(selection->trial, smaller, selection_candidate(selection, selection->kept),
                    &(DuelRules){.function = companion->choice.suggestion->function}, &duel, error))
        return false;
    companion->measurement->whole = duel.whole;
    if (duel.finding.verdict != VERDICT_NO_FASTER)
        return true;
    if (!trial_check(selection->trial, smaller, &finding, error))
        return false;
    if (finding.verdict == VERDICT_KEPT) {
        g_ptr_array_remove(selection->kept, companion);
        set_verdict(selection, companion, duel.finding);
    }
    return true;
}

static bool take_over(Selection *selection, GPtrArray *team, Entry *head, double deadline, GError **error)
{
    EACH (Entry, former, selection->kept)
        if (!g_ptr_array_find(team, former, NULL))
            set_beaten(selection, former, head);
    selection->kept = team;
    set_verdict(selection, head, (Finding){VERDICT_KEPT, NULL});
    for (guint i = team->len; i-- > 0;) {
        Entry *entry = team->pdata[i];
        if (!entry->open)
            continue;
        entry->open = false;
        set_verdict(selection, entry, (Finding){VERDICT_KEPT, NULL});
        if (trial_clock(selection->trial) < deadline && !prune(selection, entry, error))
            return false;
    }
    return true;
}

bool selection_try_rivals(Selection *selection, double seconds, GError **error)
{
    double deadline = trial_clock(selection->trial) + seconds;
    g_autoptr(GPtrArray) met = g_ptr_array_new();
    EACH (Entry, head, selection->entries) {
        const Entry *rival = head->open ? rival_in(selection->kept, head) : NULL;
        if (trial_clock(selection->trial) >= deadline || is_out_of_time(selection))
            break;
        GPtrArray *team = rival ? team_around(selection, head) : NULL;
        if (!team || !can_win(selection, team) || !array_add_once(met, selection_candidate(selection, team)))
            continue;
        Duel duel;
        announce(head,
                 arena_printf(selection->measurements->arena, " in place of %s", rival->measurement->id));
        if (!challenge(selection, team, &(DuelRules){.seconds = seconds}, &duel, error))
            return false;
        head->open = false;
        head->measurement->whole = duel.whole;
        if (duel.finding.verdict == VERDICT_KEPT && !take_over(selection, team, head, deadline, error))
            return false;
        if (duel.finding.verdict != VERDICT_KEPT && duel.finding.verdict != VERDICT_NO_FASTER)
            set_verdict(selection, head, duel.finding);
        tell(&duel, head->measurement->verdict);
    }
    /* A winner may leave room for those that only the loser overlapped. */
    return selection_add_up(selection, error);
}

/* ---- What no result depends on ---- */

static bool look_at(Selection *selection, Entry *entry, GError **error)
{
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, entry);
    if (!entry->seen &&
        !trial_sees(selection->trial, selection_candidate(selection, alone), &entry->seen, error))
        return false;
    entry->measurement->unseen = !entry->seen;
    if (!entry->seen)
        set_verdict(selection, entry, (Finding){VERDICT_UNCHECKED, NULL});
    return true;
}

/* What lost to one that is now left out gets a trial of its own, unless it does the same unseen work. */
static void reopen_losers(Selection *selection, const Entry *dropped)
{
    const Suggestion *unseen = dropped->choice.suggestion;
    EACH (Entry, entry, selection->entries) {
        if (entry->measurement->verdict != VERDICT_BEATEN ||
            strcmp(entry->measurement->detail, unseen->id) != 0)
            continue;
        entry->open = suggestion_part_inside(entry->choice.suggestion, unseen) < MOSTLY;
    }
}

static bool keep_only(Selection *selection, GPtrArray *rest, GError **error)
{
    Finding finding;
    if (!trial_check(selection->trial, selection_candidate(selection, rest), &finding, error))
        return false;
    EACH (Entry, entry, rest)
        set_verdict(selection, entry, finding);
    selection->kept = finding.verdict ? arena_list(selection->measurements->arena) : rest;
    double seconds;
    return !selection->kept->len || isfinite(candidate_best_seconds(selection_candidate(selection, rest))) ||
           trial_time(selection->trial, selection_candidate(selection, rest), 0, &seconds, &finding, error);
}

bool selection_drop_unchecked(Selection *selection, GError **error)
{
    GPtrArray *rest = arena_list(selection->measurements->arena);
    EACH (Entry, entry, selection->kept) {
        if (!look_at(selection, entry, error))
            return false;
        if (entry->seen)
            g_ptr_array_add(rest, entry);
        else
            reopen_losers(selection, entry);
    }
    if (rest->len == selection->kept->len)
        return true;
    if (!keep_only(selection, rest, error) || !selection_add_up(selection, error))
        return false;
    selection->speedup = kept_speedup(selection);
    return selection_drop_unchecked(selection, error);
}

/* ---- The whole ---- */

static const char *settings_of(Arena *arena, const Choice *choice)
{
    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    EACH (const Knob, knob, choice->suggestion->knobs) {
        const char *value = choice_setting(choice, knob->name);
        if (strcmp(value, knob->values->pdata[0]) != 0)
            g_ptr_array_add(changed, arena_printf(arena, "%s=%s", knob->name, value));
    }
    return changed->len ? arena_join(arena, " ", changed) : NULL;
}

bool selection_time_locally(Selection *selection, GError **error)
{
    Trial *trial = selection->trial;
    Candidate *original = trial_original(trial), *whole = selection_candidate(selection, selection->kept);
    Duel duel;
    if (!trial_duel(trial, original, whole, &(DuelRules){.seconds = FINAL_SECONDS / 2}, &duel, error))
        return false;
    EACH (Entry, entry, selection->kept)
        entry->measurement->local =
            trial_local_speedup(trial, original, whole, entry->choice.suggestion->function);
    selection->speedup = duel.whole.ratio;
    trial_unwatch(trial);
    return true;
}

void selection_record(Trial *trial, const Candidate *candidate, const Duel *duel, Measurements *measurements)
{
    EACH (const char, note, trial_notes(trial))
        g_ptr_array_add(measurements->notes, arena_strdup(measurements->arena, note));
    const char *looseness = candidate ? trial_looseness(trial, candidate) : NULL;
    if (looseness)
        g_ptr_array_add(measurements->notes, arena_strdup(measurements->arena, looseness));
    measurements->original_seconds = candidate_best_seconds(trial_original(trial));
    if (candidate) {
        measurements->whole = duel->whole;
        measurements->patched_seconds = candidate_best_seconds(candidate);
    }
}

bool selection_conclude(Selection *selection, GError **error)
{
    Trial *trial = selection->trial;
    Measurements *measurements = selection->measurements;
    Candidate *whole = selection_candidate(selection, selection->kept);
    double round = 2 * candidate_best_seconds(trial_original(trial)), saving = 0;
    DuelRules rules = {.predicted = selection->speedup,
                       .least_gain = LEAST_SAVING,
                       .least_rounds =
                           (int)CLAMP(FINAL_SECONDS / round, LEAST_FINAL_ROUNDS, MOST_FINAL_ROUNDS)};
    Duel duel;
    if (selection->kept->len)
        progress("timing the whole patch");
    if (!trial_duel(trial, trial_original(trial), whole, &rules, &duel, error))
        return false;
    /* Each part has won a duel of its own, which one that is not settled does not undo. */
    bool stands = duel.finding.verdict == VERDICT_KEPT ||
                  (duel.finding.verdict == VERDICT_INCONCLUSIVE && duel.whole.ratio > 1) ||
                  (duel.finding.verdict == VERDICT_NO_FASTER && duel.whole.ratio >= 1 + LEAST_SAVING);
    measurements->verified = stands;
    EACH (Entry, entry, selection->kept) {
        saving += suggestion_saving(entry->choice.suggestion, measurements->threads);
        if (stands)
            entry->measurement->settings = settings_of(measurements->arena, &entry->choice);
        else
            set_verdict(selection, entry, duel.finding);
    }
    if (stands)
        measurements->predicted = MIN(1 / MAX(1 - saving, LEAST_SAVING), measurements->threads);
    else
        g_ptr_array_set_size(selection->kept, 0);
    selection_record(trial, stands ? whole : NULL, &duel, measurements);
    return true;
}
