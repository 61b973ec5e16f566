/* The arithmetic of a study: formulas, accuracy, quantiles, the ranking, and its tables. */
#include "variants/study.h"

#include "variants/accuracy.h"
#include "variants/formula.h"
#include "base/samples.h"
#include "variants/sheet.h"

#include "suite.h"
#include <math.h>

static bool same(double a, double b)
{
    return isnan(b) ? isnan(a) : a == b || (isfinite(b) && fabs(a - b) <= 1e-6 * fabs(b));
}

static const struct {
    const char *text;
    double at_eight;
} FORMULAS[] = {
    {"2*n^3/4", 256}, {" n * log2(n) - 1 ", 23},
    {"(n+1)**2", 81}, {"2^n^0", 2},
    {"-n^2+1e2", 36}, {"n-4-2", 2},
    {"", NAN},        {"2n", NAN},
    {"(n", NAN},      {"m^0", NAN},
    {"1^", NAN},      {"n*.", NAN},
};

START_TEST(formulas_have_their_values)
{
    ck_assert(same(formula_value(FORMULAS[_i].text, 8), FORMULAS[_i].at_eight));
}
END_TEST

static const struct {
    const char *output, *reference;
    double error;
} OUTPUTS[] = {
    {"sum=200.2, 3\n", "sum=200.0, 3\n", 1e-3},
    {"1000.0 2.2", "1000.0 2.0", 0.1},
    {"5.0 1e-12", "5.0 -1e-12", 2e-12},
    {"1.1e-20", "1.0e-20", 0.1},
    {"4000000001", "4000000000", INFINITY},
    {"-0", "0", 0},
    {"nan", "1.0", INFINITY},
    {"1.0", "1.0 2.0", INFINITY},
    {"bad 1.0", "good 1.0", INFINITY},
    {"took 3.5 s\n1.0", "took 2.5 s\n1.0", 0},
    {"\n", "took 1 s", NAN},
};

START_TEST(accuracy_is_the_greatest_error)
{
    g_autoptr(GString) output = g_string_new(OUTPUTS[_i].output),
                       reference = g_string_new(OUTPUTS[_i].reference);
    g_autoptr(GRegex) clock = g_regex_new("^took", G_REGEX_RAW, 0, NULL);
    g_autoptr(GPtrArray) ignore = g_ptr_array_new();
    g_ptr_array_add(ignore, clock);
    ck_assert(same(accuracy_error(output, reference, ignore), OUTPUTS[_i].error));
}
END_TEST

/* An entry with one size and two thread counts. Its runs take `seconds` times 0.9, 1 and 1.1. */
static Entry *add_entry(Study *study, const double seconds[2], double error, Status status)
{
    Entry *entry = ARENA_NEW(study->arena, Entry);
    entry->cells = arena_list(study->arena);
    for (int threads = 0; threads < 2; threads++) {
        Cell *cell = ARENA_NEW(study->arena, Cell);
        *cell = (Cell){
            .seconds = samples_new(study->arena), .error = threads * error, .status = threads * status};
        for (int run = -1; run <= 1; run++)
            samples_add(cell->seconds, seconds[threads] * (1 + 0.1 * run));
        g_ptr_array_add(entry->cells, cell);
    }
    g_ptr_array_add(study->entries, entry);
    return entry;
}

START_TEST(the_winner_is_the_fastest_that_is_accurate_enough)
{
    g_autoptr(Arena) arena = arena_new();
    StudyRules rules = {
        .sizes = arena_list(arena), .threads = arena_list(arena), .repeat = 3, .tolerance = 1e-6};
    g_ptr_array_set_size(rules.sizes, 1);
    g_ptr_array_set_size(rules.threads, 2);
    Study study = {.arena = arena, .rules = &rules, .entries = arena_list(arena)};
    Entry *crashing = add_entry(&study, (double[]){0.1, 0.1}, 0, STATUS_CRASH);
    Entry *sloppy = add_entry(&study, (double[]){0.2, 0.3}, 1e-3, STATUS_OK);
    Entry *slow = add_entry(&study, (double[]){4, 3}, 0, STATUS_OK);
    Entry *close = add_entry(&study, (double[]){1.05, 9}, 0, STATUS_OK);
    Entry *best = add_entry(&study, (double[]){2, 1}, 1e-7, STATUS_OK);
    study_rank(&study);
    const Entry *order[] = {best, close, slow, sloppy, crashing};
    ck_assert_mem_eq(study.entries->pdata, order, sizeof order);
    ck_assert_ptr_eq(study_winner(&study), best);
    ck_assert_int_eq(best->best_threads, 1);
    ck_assert(same(best->seconds, 1) && same(best->fast, 0.95) && same(best->slow, 1.05));
    ck_assert(study_ties(&study, close) && !study_ties(&study, slow) && !study_ties(&study, sloppy));

    /* The machine slows down during the finals, which must not let the others pass. */
    best->finalist = close->finalist = true;
    for (int run = 0; run < 7; run++) {
        samples_add(study_cell(&study, best, 0, 1)->seconds, 10);
        samples_add(study_cell(&study, close, 0, 0)->seconds, 8);
    }
    study_rank(&study);
    ck_assert_ptr_eq(study_winner(&study), close);
    ck_assert(same(study_lag(&study, best), 1.25) && same(study_lag(&study, slow), 3 / 1.05));
}
END_TEST

START_TEST(text_stays_text_in_a_sheet)
{
    g_autoptr(Arena) arena = arena_new();
    Sheet *sheet = sheet_new(arena);
    sheet_headings(sheet, "name,unused,value");
    sheet_end_row(sheet);
    sheet_text(sheet, "=é,\"x\"");
    sheet_number(sheet, "%g", NAN);
    sheet_number(sheet, "%g", -2);
    sheet_end_row(sheet);
    ck_assert_str_eq(sheet_as_csv(sheet), "name,unused,value\n\"'=é,\"\"x\"\"\",,-2\n");
    ck_assert_str_eq(sheet_as_text(sheet), "name    value\n=é,\"x\"     -2\n");
}
END_TEST

int main(void)
{
    TCase *all = tcase_create("study");
    tcase_add_loop_test(all, formulas_have_their_values, 0, G_N_ELEMENTS(FORMULAS));
    tcase_add_loop_test(all, accuracy_is_the_greatest_error, 0, G_N_ELEMENTS(OUTPUTS));
    tcase_add_test(all, the_winner_is_the_fastest_that_is_accurate_enough);
    tcase_add_test(all, text_stays_text_in_a_sheet);
    return run_suite("study", all);
}
