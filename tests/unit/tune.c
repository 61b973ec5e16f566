/* The search, on a model of the trials: these definitions take the place of trial/'s, and a table says how
 * long each patch takes. The patch has two knobs, of three values each. */
#include "search/tune.h"

#include "suite.h"
#include <math.h>

enum { VALUES = 3 };

struct Candidate {
    double seconds; /* 0 for 1 */
    size_t size;
    Ruling check;
    int runs, duels, checks;
};

struct Trial {
    Candidate patches[VALUES][VALUES];
    int slow_runs; /* the first so many take twice as long */
    double best[VALUES][VALUES];
};

static Trial model;

static double seconds_of(const Candidate *candidate)
{
    return candidate->seconds > 0 ? candidate->seconds : 1;
}

static double *best_of(const Candidate *candidate)
{
    ptrdiff_t index = ((const char *)candidate - (const char *)model.patches) / (ptrdiff_t)sizeof *candidate;
    return &model.best[index / VALUES][index % VALUES];
}

Candidate *trial_candidate(Trial *trial, const GPtrArray *choices)
{
    const Choice *choice = choices->pdata[0];
    return &trial->patches[*choice_setting(choice, "a") - '0'][*choice_setting(choice, "b") - '0'];
}

size_t candidate_size(const Candidate *candidate)
{
    return candidate->size;
}

double candidate_best_seconds(const Candidate *candidate)
{
    return *best_of(candidate) > 0 ? *best_of(candidate) : INFINITY;
}

bool trial_time(Trial *trial, Candidate *candidate, double limit, double *seconds, Finding *finding,
                GError **error G_GNUC_UNUSED)
{
    double taken = seconds_of(candidate) * (trial->slow_runs-- > 0 ? 2 : 1);
    bool ended = limit > 0 && taken > limit;
    *seconds = ended ? INFINITY : taken;
    *finding = (Finding){ended ? VERDICT_NO_FASTER : VERDICT_KEPT, NULL};
    *best_of(candidate) = fmin(candidate_best_seconds(candidate), *seconds);
    candidate->runs++;
    return true;
}

bool trial_duel(Trial *trial G_GNUC_UNUSED, Candidate *holder, Candidate *challenger, const DuelRules *rules,
                Duel *duel, GError **error G_GNUC_UNUSED)
{
    double ratio = seconds_of(holder) / seconds_of(challenger);
    *duel = (Duel){.finding.verdict = ratio > 1 + rules->least_gain ? VERDICT_KEPT : VERDICT_NO_FASTER,
                   .whole = {ratio, ratio, ratio, MAX(rules->least_rounds, 3)}};
    challenger->duels++;
    return true;
}

bool trial_check(Trial *trial G_GNUC_UNUSED, Candidate *candidate, Finding *finding,
                 GError **error G_GNUC_UNUSED)
{
    *finding = (Finding){candidate->check, NULL};
    candidate->checks++;
    return true;
}

static void set_up(void)
{
    model = (Trial){0};
}

/* The patch that the search ends with. */
static const Candidate *search(bool thorough, double seconds)
{
    g_autoptr(Arena) arena = arena_new();
    GPtrArray *values = arena_list(arena), *choices = arena_list(arena);
    for (int value = 0; value < VALUES; value++)
        g_ptr_array_add(values, arena_printf(arena, "%d", value));
    Knob a = {"a", values}, b = {"b", values};
    Suggestion suggestion = {.id = "L1", .knobs = arena_list(arena)};
    g_ptr_array_add(suggestion.knobs, &a);
    g_ptr_array_add(suggestion.knobs, &b);
    Choice choice = {&suggestion, NULL};
    g_ptr_array_add(choices, &choice);
    ck_assert(tune_choices(&model, choices, choices, arena, seconds, thorough, NULL));
    return trial_candidate(&model, choices);
}

START_TEST(gains_on_two_knobs_add_up)
{
    model.patches[2][0].seconds = 0.5;
    model.patches[0][1].seconds = 0.8;
    model.patches[2][1].seconds = 0.4;
    ck_assert_ptr_eq(search(_i, 60), &model.patches[2][1]);
    ck_assert_int_eq(model.patches[2][1].checks, 1);
}
END_TEST

START_TEST(a_thorough_search_tries_a_loser_again_after_a_change)
{
    model.patches[1][0].seconds = 0.8;
    model.patches[0][2].seconds = 2;
    model.patches[1][2].seconds = 0.3;
    ck_assert_ptr_eq(search(_i, 60), &model.patches[1][_i ? 2 : 0]);
}
END_TEST

START_TEST(a_clear_loser_runs_once)
{
    model.patches[1][0].seconds = 5;
    ck_assert_ptr_eq(search(_i, 60), &model.patches[0][0]);
    ck_assert_int_eq(model.patches[1][0].runs, 1);
    ck_assert_int_eq(model.patches[1][0].duels, 0);
}
END_TEST

START_TEST(a_winner_that_races_is_not_taken)
{
    model.patches[1][0] = (Candidate){.seconds = 0.2, .check = VERDICT_RACE};
    model.patches[2][0].seconds = 0.7;
    ck_assert_ptr_eq(search(_i, 60), &model.patches[2][0]);
    ck_assert_int_eq(model.patches[1][0].checks, 1);
}
END_TEST

START_TEST(of_two_winners_that_tie_the_simpler_is_taken)
{
    model.patches[1][0] = (Candidate){.seconds = 0.5, .size = 90};
    model.patches[2][0] = (Candidate){.seconds = 0.504, .size = 30};
    ck_assert_ptr_eq(search(_i, 60), &model.patches[2][0]);
}
END_TEST

START_TEST(a_thorough_search_drops_what_gains_nothing)
{
    for (int a = 0; a < VALUES; a++)
        for (int b = 0; b < VALUES; b++)
            model.patches[a][b].size = 50;
    model.patches[1][0].size = 20;
    model.patches[2][0] = (Candidate){.seconds = 1.04, .size = 10};
    ck_assert_ptr_eq(search(_i, 60), &model.patches[_i ? 1 : 0][0]);
}
END_TEST

START_TEST(a_slow_spell_drops_nobody)
{
    *best_of(&model.patches[0][0]) = 1;
    model.slow_runs = 5;
    model.patches[0][2].seconds = 0.8;
    ck_assert_ptr_eq(search(_i, 60), &model.patches[0][2]);
}
END_TEST

START_TEST(nothing_runs_without_time)
{
    model.patches[1][0].seconds = 0.1;
    ck_assert_ptr_eq(search(_i, 0), &model.patches[0][0]);
    ck_assert_int_eq(model.patches[1][0].runs, 0);
}
END_TEST

/* Each test runs as a short search, and as a thorough one. */
int main(void)
{
    TCase *all = tcase_create("tune");
    tcase_add_checked_fixture(all, set_up, NULL);
    tcase_add_loop_test(all, gains_on_two_knobs_add_up, 0, 2);
    tcase_add_loop_test(all, a_thorough_search_tries_a_loser_again_after_a_change, 0, 2);
    tcase_add_loop_test(all, a_clear_loser_runs_once, 0, 2);
    tcase_add_loop_test(all, a_winner_that_races_is_not_taken, 0, 2);
    tcase_add_loop_test(all, of_two_winners_that_tie_the_simpler_is_taken, 0, 2);
    tcase_add_loop_test(all, a_thorough_search_drops_what_gains_nothing, 0, 2);
    tcase_add_loop_test(all, a_slow_spell_drops_nobody, 0, 2);
    tcase_add_loop_test(all, nothing_runs_without_time, 0, 2);
    return run_suite("tune", all);
}
