/* The decisions of `auto`, on tables of figures: prices, sets, bisection, and what rounds show. */
#include "search/forecast.h"
#include "search/sift.h"
#include "trial/tally.h"

#include "suite.h"

enum { MOST = 8 };

/* A loop that takes so many seconds in all. */
static RegionPrice loop_price(double seconds, double entries, double trips)
{
    double work = seconds * WORK_IN_SECOND;
    return (RegionPrice){.work = work,
                         .critical = work / trips,
                         .overhead = entries * COST_OF_REGION,
                         .barriers = entries,
                         .entries = entries,
                         .iterations = entries * trips,
                         .kind = KIND_LOOP};
}

START_TEST(threads_take_whole_iterations)
{
    RegionPrice planes = loop_price(1, 1, 22), three = loop_price(1, 1, 3);
    ck_assert_double_eq_tol(price_speedup(&planes, 16), 11, 0.01);
    ck_assert_double_eq_tol(price_speedup(&three, 2), 1.5, 0.01);
}
END_TEST

START_TEST(barriers_and_merges_grow_with_the_team)
{
    RegionPrice brief = loop_price(1, 2e5, 1024), merging = loop_price(1, 1, 1024);
    merging.overhead += merging.merges = merging.work / 20;
    ck_assert_double_gt(price_speedup(&brief, 2), price_speedup(&brief, 64));
    ck_assert_double_gt(price_speedup(&merging, 8), price_speedup(&merging, 32));
}
END_TEST

START_TEST(a_price_follows_the_timed_input)
{
    RegionPrice small = loop_price(1e-3, 1000, 4);
    RegionPrice larger = price_scaled(&small, WORK_IN_SECOND, 1000, 1000 * 64),
                longer = price_scaled(&small, WORK_IN_SECOND, 1e6, 0);
    ck_assert_double_lt(price_speedup(&small, 2), 1);
    ck_assert_double_gt(price_speedup(&larger, 16), 14);
    ck_assert_double_eq_tol(price_speedup(&longer, 2), price_speedup(&small, 2), 0.01);
}
END_TEST

/* Each region runs `part` inside each one that `outers` names by its letter, and clashes with it where that
 * is 1. */
static const struct {
    struct {
        double seconds, entries, trips, after;
        size_t size;
        const char *outers;
        double part;
    } regions[MOST];
    const char *chosen;
} SETS[] = {
    /* The coarsest level of a nest. */
    {{{1, 10, 64, 0, 50, "", 0}, {1, 640, 64, 0, 50, "a", 1}}, "a"},
    /* Even where noise favours the inner one a little. */
    {{{1, 1, 640, 0.52, 50, "", 0}, {1, 640, 640, 0.51, 50, "a", 1}}, "a"},
    /* Two iterations serve two threads, and no more. */
    {{{1, 10, 2, 0.5, 50, "", 0}, {1, 20, 1000, 0.53, 50, "a", 1}}, "b"},
    /* Three loops around the calls of a function beat the loop in it, though each has less work. */
    {{{0.3, 6, 64, 0, 50, "", 0},
      {0.3, 6, 64, 0, 50, "", 0},
      {0.3, 6, 64, 0, 50, "", 0},
      {0.84, 5e4, 64, 0, 50, "abc", 1.0 / 3}},
     "abc"},
    /* A callee's loop also serves where the caller's does not reach. */
    {{{0.5, 1, 64, 0, 50, "", 0}, {0.8, 200, 64, 0, 50, "a", 0.4}}, "ab"},
    /* The innermost loops beat the outer one, though the level between them does not. */
    {{{1, 1, 4, 0, 50, "", 0},
      {1, 4, 2, 0, 50, "a", 1},
      {0.5, 8, 999, 0, 50, "ab", 1},
      {0.5, 8, 999, 0, 50, "ab", 1}},
     "cd"},
    /* Of two that are close, the shorter. */
    {{{1, 1, 640, 0.51, 1500, "", 0}, {1, 1, 640, 0.53, 50, "a", 1}}, "b"},
    /* A small region counts where little else is left, and not otherwise. */
    {{{0.995, 1, 640, 0, 50, "", 0}, {0.002, 1, 640, 0, 50, "", 0}}, "ab"},
    {{{0.3, 1, 640, 0, 50, "", 0}, {0.002, 1, 640, 0, 50, "", 0}}, "a"},
    /* Nothing that is slower. */
    {{{1, 1e6, 64, 0, 50, "", 0}}, ""},
};

START_TEST(the_best_set_is_chosen)
{
    g_autoptr(Arena) arena = arena_new();
    Cover *cover = cover_new(arena, MOST);
    Forecast regions[MOST] = {0};
    for (guint i = 0; SETS[_i].regions[i].outers; i++) {
        const __typeof__(SETS[0].regions[0]) *row = &SETS[_i].regions[i];
        regions[i] = (Forecast){loop_price(row->seconds, row->entries, row->trips), row->seconds, row->after,
                                row->size};
        for (const char *outer = row->outers; *outer; outer++)
            cover_relate(cover, (guint)(*outer - 'a'), i, row->part, row->part == 1);
    }
    bool chosen[MOST];
    forecast_choose(&(Outlook){cover, regions, MOST, 1, 2, 16}, chosen);
    GString *letters = arena_text(arena);
    for (int i = 0; i < MOST; i++)
        if (chosen[i])
            g_string_append_c(letters, (char)('a' + i));
    ck_assert_str_eq(letters->str, SETS[_i].chosen);
}
END_TEST

/* A set fails if it has an `x`, or both a `p` and a `q`. */
static const struct {
    const char *set;
    guint trusted;
    int most_tests;
    const char *rest, *blamed;
    int tests;
} SIFTS[] = {
    {"abcdefgh", 0, 99, "abcdefgh", "", 1},
    {"abcdexgh", 0, 99, "abcdegh", "x", 5},
    {"abcdefgx", 7, 99, "abcdefg", "x", 2},
    {"apbqc", 0, 99, "apbc", "q", 5},
    {"xx", 0, 99, "", "xx", 3},
    {"abcdefgx", 0, 2, "abcd", "", 2},
};

typedef struct {
    int tests, most_tests;
    GString *blamed;
} Sifting;

static SiftAnswer test_letters(const GPtrArray *set, void *data)
{
    Sifting *sifting = data;
    if (sifting->tests == sifting->most_tests)
        return SIFT_STOPS;
    sifting->tests++;
    bool has[G_MAXUINT8 + 1] = {0};
    for (guint i = 0; i < set->len; i++)
        has[*(const guchar *)set->pdata[i]] = true;
    return has['x'] || (has['p'] && has['q']) ? SIFT_FAILS : SIFT_PASSES;
}

static void blame_letter(void *letter, void *data)
{
    g_string_append_c(((Sifting *)data)->blamed, *(const char *)letter);
}

START_TEST(bisection_finds_the_culprits)
{
    g_autoptr(Arena) arena = arena_new();
    GPtrArray *set = arena_list(arena);
    for (const char *letter = SIFTS[_i].set; *letter; letter++)
        g_ptr_array_add(set, (char *)letter);
    Sifting sifting = {0, SIFTS[_i].most_tests, arena_text(arena)};
    sift(set, SIFTS[_i].trusted, &(Sieve){test_letters, blame_letter, &sifting});
    GString *rest = arena_text(arena);
    for (guint i = 0; i < set->len; i++)
        g_string_append_c(rest, *(const char *)set->pdata[i]);
    ck_assert_str_eq(rest->str, SIFTS[_i].rest);
    ck_assert_str_eq(sifting.blamed->str, SIFTS[_i].blamed);
    ck_assert_int_eq(sifting.tests, SIFTS[_i].tests);
}
END_TEST

/* The seconds of a region that took 1 in the original, in a run of so many seconds. */
static const struct {
    double run, after[MOST];
    bool is_calm, is_settled;
    Ruling standing;
} ROUNDS[] = {
    {2, {0.55, 0.6}, true, true, VERDICT_KEPT},
    {2, {0.55}, true, false, VERDICT_KEPT},
    {2, {0.9, 0.9, 0.91}, true, true, VERDICT_KEPT},
    {2, {1.3, 1.4}, true, true, VERDICT_NO_FASTER},
    {2, {1, 0.99, 1.01}, true, false, VERDICT_NO_FASTER},
    {100, {1, 0.99, 1.01}, true, true, VERDICT_NO_FASTER},
    {2, {0.99, 0.55, 0.98}, true, false, VERDICT_KEPT},
    {2, {1.2, 0.8, 1.3}, true, false, VERDICT_NO_FASTER},
    {2, {1.3, 1.4, 1.3}, false, false, VERDICT_INCONCLUSIVE},
    {2, {0.6, 0.7, 0.6}, false, true, VERDICT_KEPT},
};

START_TEST(a_region_stands_by_its_own_time)
{
    Pair pairs[MOST];
    guint count = 0;
    for (; ROUNDS[_i].after[count] > 0; count++)
        pairs[count] = (Pair){1, ROUNDS[_i].after[count], ROUNDS[_i].is_calm};
    Tally local = tally_of(pairs, count), whole = {.held = ROUNDS[_i].run};
    ck_assert_int_eq(tally_is_settled(&whole, &local), ROUNDS[_i].is_settled);
    ck_assert_int_eq(tally_standing(&local), ROUNDS[_i].standing);
}
END_TEST

int main(void)
{
    TCase *all = tcase_create("search");
    tcase_add_test(all, threads_take_whole_iterations);
    tcase_add_test(all, barriers_and_merges_grow_with_the_team);
    tcase_add_test(all, a_price_follows_the_timed_input);
    tcase_add_loop_test(all, the_best_set_is_chosen, 0, G_N_ELEMENTS(SETS));
    tcase_add_loop_test(all, bisection_finds_the_culprits, 0, G_N_ELEMENTS(SIFTS));
    tcase_add_loop_test(all, a_region_stands_by_its_own_time, 0, G_N_ELEMENTS(ROUNDS));
    return run_suite("search", all);
}
