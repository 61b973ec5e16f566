/* A local search. The holder is the best patch so far, and a move turns one of its knobs.
 *
 * A round first screens the moves cheaply: one run each, cut off once it has clearly lost, and more runs
 * only for the better half. The survivors then meet the holder in a duel, the most promising first. The
 * winner is checked, and becomes the holder. */
#include "search/tune.h"

#include "base/each.h"
#include "base/process.h"
#include "base/progress.h"

#include <math.h>

/* A run that takes this many times the holder's has lost; the seconds allow for a process's start. */
static const double LOST = 1.3, START_SECONDS = 0.05;
/* Times that differ by less than this fraction are a tie. */
static const double TIE = 0.02;
/* A move that takes less than this part of the holder's time gets a duel of so many rounds, time or no time.
 */
static const double FAR_AHEAD = 0.8, ROUNDS_OF_LEADER = 3;
/* The part of the remaining time that screening may take. The duels need the rest. */
static const double SCREENING_SHARE = 0.65;

typedef struct {
    double least_gain; /* that a challenger must show */
    double promise;    /* a move survives while its time over the holder's is below this */
    int heats;         /* runs of a move that survives all of the screening */
    int duels;         /* in one round, at most */
    int least_rounds;  /* of a duel */
} Effort;

static const Effort SHORT = {.least_gain = 0.05, .promise = 0.96, .heats = 2, .duels = 2};
static const Effort THOROUGH = {
    .least_gain = 0.03, .promise = 1.06, .heats = 3, .duels = 4, .least_rounds = 5};

typedef struct {
    Choice *choice;
    const Knob *knob;
    const char *value;
    Candidate *candidate; /* the holder after this move */
} Move;

typedef struct {
    Trial *trial;
    GPtrArray *choices;
    const GPtrArray *turned;
    Arena *arena;
    const Effort *effort;
    double deadline;
    Candidate *holder;
    GPtrArray *finished; /* Candidate: former holders, and those that lost a duel or failed a check */
} Search;

static double seconds_left(const Search *search)
{
    return search->deadline - process_clock();
}

/* Every move, with the second value of each knob before the third of any: time may run out. */
static GPtrArray *list_moves(const Search *search)
{
    GPtrArray *moves = arena_list(search->arena);
    for (guint rank = 0, before = G_MAXUINT; moves->len != before; rank++) {
        before = moves->len;
        EACH (Choice, choice, search->turned)
            EACH (const Knob, knob, choice->suggestion->knobs) {
                if (rank >= knob->values->len)
                    continue;
                Move *move = ARENA_NEW(search->arena, Move);
                *move = (Move){choice, knob, knob->values->pdata[rank], NULL};
                g_ptr_array_add(moves, move);
            }
    }
    return moves;
}

/* A nest is collapsed for a larger machine, and a small gain on this one is no reason to undo that. */
static bool gives_up_scaling(const Search *search, const Move *move)
{
    return search->effort == &SHORT && g_str_equal(move->value, "plain") &&
           g_str_equal(choice_setting(move->choice, move->knob->name), "collapse");
}

/* Those of the moves that lead from the holder to a patch that is new. */
static GPtrArray *open_moves(const Search *search, const GPtrArray *moves)
{
    GPtrArray *open = arena_list(search->arena);
    g_autoptr(GPtrArray) seen = g_ptr_array_copy(search->finished, NULL, NULL);
    g_ptr_array_add(seen, search->holder);
    EACH (Move, move, moves) {
        if (gives_up_scaling(search, move))
            continue;
        GHashTable *held = move->choice->settings;
        choice_set(move->choice, search->arena, move->knob, move->value);
        move->candidate = trial_candidate(search->trial, search->choices);
        move->choice->settings = held;
        if (array_add_once(seen, move->candidate))
            g_ptr_array_add(open, move);
    }
    return open;
}

static double move_seconds(const Move *move)
{
    return candidate_best_seconds(move->candidate);
}

static int by_time(gconstpointer a, gconstpointer b)
{
    double first = move_seconds(*(Move *const *)a), second = move_seconds(*(Move *const *)b);
    return (first > second) - (first < second);
}

static int by_size(gconstpointer a, gconstpointer b)
{
    size_t first = candidate_size((*(Move *const *)a)->candidate);
    size_t second = candidate_size((*(Move *const *)b)->candidate);
    return (first > second) - (first < second);
}

/* Runs the moves, and then the holder. `disturbed` tells whether the holder itself would have lost. */
static bool run_heat(Search *search, const GPtrArray *moves, double until, bool *disturbed, GError **error)
{
    double limit = LOST * candidate_best_seconds(search->holder) + START_SECONDS, seconds;
    Finding finding;
    EACH (Move, move, moves) {
        if (process_clock() >= until)
            break;
        if (!trial_time(search->trial, move->candidate, limit, &seconds, &finding, error))
            return false;
        if (finding.verdict != VERDICT_KEPT && finding.verdict != VERDICT_NO_FASTER)
            array_add_once(search->finished, move->candidate);
    }
    if (!trial_time(search->trial, search->holder, 0, &seconds, &finding, error))
        return false;
    *disturbed = seconds > limit;
    return true;
}

/* Keeps the fastest of the moves that still promise something, `most` of them. */
static void keep_best(const Search *search, GPtrArray *moves, guint most)
{
    double bar = search->effort->promise * candidate_best_seconds(search->holder);
    g_ptr_array_sort(moves, by_time);
    for (guint i = moves->len; i-- > 0;) {
        const Move *move = moves->pdata[i];
        if (move_seconds(move) >= bar || g_ptr_array_find(search->finished, move->candidate, NULL))
            g_ptr_array_remove_index(moves, i);
    }
    g_ptr_array_set_size(moves, (int)MIN(moves->len, most));
}

/* Leaves the survivors in `moves`, the fastest first. A heat on a disturbed machine drops nobody, once. */
static bool screen(Search *search, GPtrArray *moves, GError **error)
{
    double until = process_clock() + SCREENING_SHARE * seconds_left(search);
    bool disturbed = false, repeated = false;
    for (int heat = 0; heat < search->effort->heats && moves->len > 0; heat++) {
        if (!run_heat(search, moves, until, &disturbed, error))
            return false;
        if (disturbed && !repeated) {
            repeated = true;
            if (!run_heat(search, moves, until, &disturbed, error))
                return false;
        }
        keep_best(search, moves, MAX((guint)search->effort->duels, (moves->len + 1) / 2));
    }
    return true;
}

/* Takes out the simplest of the moves that tie with the fastest. */
static Move *take_favourite(GPtrArray *moves)
{
    guint best = 0;
    for (guint i = 1; i < moves->len; i++)
        if (move_seconds(moves->pdata[i]) <= (1 + TIE) * move_seconds(moves->pdata[0]) &&
            by_size(&moves->pdata[i], &moves->pdata[best]) < 0)
            best = i;
    return g_ptr_array_remove_index(moves, best);
}

static double seconds_for_duel(const Search *search, const Move *move)
{
    double held = candidate_best_seconds(search->holder), own = move_seconds(move);
    return MAX(seconds_left(search), own < FAR_AHEAD * held ? ROUNDS_OF_LEADER * (held + own) : -INFINITY);
}

static bool duel_holder(Search *search, const Move *move, Duel *duel, GError **error)
{
    DuelRules rules = {.least_gain = search->effort->least_gain,
                       .least_rounds = search->effort->least_rounds,
                       .seconds = MAX(seconds_for_duel(search, move), START_SECONDS)};
    array_add_once(search->finished, move->candidate);
    return trial_duel(search->trial, search->holder, move->candidate, &rules, duel, error);
}

/* Makes the move if its patch passes the checks. */
static bool promote(Search *search, const Move *move, const Duel *duel, GError **error)
{
    Finding finding;
    if (!trial_check(search->trial, move->candidate, &finding, error))
        return false;
    progress("  %s %s=%s: %.2fx, %s", move->choice->suggestion->id, move->knob->name, move->value,
             duel->whole.ratio, verdict_text(finding.verdict));
    if (finding.verdict == VERDICT_KEPT) {
        array_add_once(search->finished, search->holder);
        search->holder = move->candidate;
        choice_set(move->choice, search->arena, move->knob, move->value);
    }
    return true;
}

/* Lets survivors challenge the holder until one wins, and leaves the others in `moves`. */
static bool challenge(Search *search, GPtrArray *moves, GError **error)
{
    const Candidate *holder = search->holder;
    for (int duels = search->effort->duels; duels > 0 && moves->len > 0 && search->holder == holder;
         duels--) {
        const Move *move = take_favourite(moves);
        Duel duel;
        if (move_seconds(move) > (1 - TIE) * candidate_best_seconds(holder) ||
            seconds_for_duel(search, move) <= 0)
            continue;
        if (!duel_holder(search, move, &duel, error) ||
            (duel.finding.verdict == VERDICT_KEPT && !promote(search, move, &duel, error)))
            return false;
    }
    return true;
}

/* Offers the holder's place to the simpler patches that screening found about as fast. */
static bool simplify(Search *search, GPtrArray *moves, GError **error)
{
    const Candidate *holder = search->holder;
    g_ptr_array_sort(moves, by_size);
    EACH (const Move, move, moves) {
        Duel duel;
        if (search->holder != holder || seconds_left(search) <= 0 ||
            candidate_size(move->candidate) >= candidate_size(holder))
            break;
        if (move_seconds(move) > search->effort->promise * candidate_best_seconds(holder))
            continue;
        if (!duel_holder(search, move, &duel, error))
            return false;
        if (duel.whole.rounds >= search->effort->least_rounds && duel.whole.ratio >= 1 - TIE / 2 &&
            !promote(search, move, &duel, error))
            return false;
    }
    return true;
}

static bool time_holder(Search *search, GError **error)
{
    double seconds;
    Finding finding;
    return isfinite(candidate_best_seconds(search->holder)) ||
           trial_time(search->trial, search->holder, 0, &seconds, &finding, error);
}

bool tune_choices(Trial *trial, GPtrArray *choices, const GPtrArray *turned, Arena *arena, double seconds,
                  bool thorough, GError **error)
{
    Search search = {.trial = trial,
                     .choices = choices,
                     .turned = turned,
                     .arena = arena,
                     .effort = thorough ? &THOROUGH : &SHORT,
                     .deadline = process_clock() + seconds,
                     .holder = trial_candidate(trial, choices),
                     .finished = arena_list(arena)};
    GPtrArray *all = list_moves(&search), *moves = all;
    for (const Candidate *before = NULL; before != search.holder && seconds_left(&search) > 0;) {
        before = search.holder;
        moves = open_moves(&search, thorough ? all : moves);
        if (moves->len == 0)
            break;
        progress("tuning: %u other setting%s", moves->len, moves->len == 1 ? "" : "s");
        g_autoptr(GPtrArray) screened = g_ptr_array_copy(moves, NULL, NULL);
        if (!time_holder(&search, error) || !screen(&search, moves, error) ||
            !challenge(&search, moves, error))
            return false;
        if (thorough && search.holder == before && !simplify(&search, screened, error))
            return false;
    }
    return true;
}
