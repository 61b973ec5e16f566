/* What a study's cells add up to. An entry is judged by its worst cell for faults and accuracy, and by its
 * best thread count for speed. Every size weighs the same.
 *
 * A machine's speed drifts, so times are compared only within the same rounds: all entries in the first
 * rounds, and the finalists among themselves in all. */
#include "variants/study.h"

#include "base/each.h"
#include "variants/formula.h"
#include "base/samples.h"

#include <math.h>

/* Two builds of one function can differ by this fraction through their place in memory alone. */
static const double LEAST_LEAD = 0.02;

const char *status_code(Status status)
{
    static const char *const CODES[STATUS_COUNT] = {[STATUS_OK] = "ok",
                                                    [STATUS_INACCURATE] = "inaccurate",
                                                    [STATUS_UNMEASURED] = "unmeasured",
                                                    [STATUS_TIMEOUT] = "timeout",
                                                    [STATUS_CRASH] = "crash",
                                                    [STATUS_FAILS] = "fails",
                                                    [STATUS_NO_BUILD] = "no-build"};
    return CODES[status];
}

Cell *study_cell(const Study *study, const Entry *entry, guint size, guint threads)
{
    return entry->cells->pdata[size * study->rules->threads->len + threads];
}

/* NAN unless every size has a run. */
static double seconds_over_sizes(const Study *study, const Entry *entry, guint threads, bool final,
                                 double quantile)
{
    g_autoptr(Arena) arena = arena_new();
    GArray *seconds = samples_new(arena);
    for (guint size = 0; size < study->rules->sizes->len; size++) {
        g_autoptr(GArray) runs = g_array_copy(study_cell(study, entry, size, threads)->seconds);
        if (!final)
            g_array_set_size(runs, MIN(runs->len, (guint)study->rules->repeat));
        samples_add(seconds, samples_quantile(runs, quantile));
    }
    return samples_geometric_mean(seconds);
}

/* At the entry's best thread count, in the rounds that it shares with `rival`. */
static double seconds_beside(const Study *study, const Entry *entry, const Entry *rival, double quantile)
{
    return seconds_over_sizes(study, entry, entry->best_threads, entry->finalist && rival->finalist,
                              quantile);
}

static void sum_up(const Study *study, Entry *entry)
{
    entry->seconds = entry->error = NAN;
    entry->detail = NULL;
    for (guint threads = 0; threads < study->rules->threads->len; threads++) {
        double seconds = seconds_over_sizes(study, entry, threads, false, 0.5);
        if (isnan(entry->seconds) || seconds < entry->seconds) {
            entry->seconds = seconds;
            entry->best_threads = threads;
        }
    }
    entry->seconds = seconds_beside(study, entry, entry, 0.5);
    entry->status = isnan(entry->seconds) ? STATUS_UNMEASURED : STATUS_OK;
    EACH (const Cell, cell, entry->cells) {
        entry->error = fmax(entry->error, cell->error);
        if (cell->status > entry->status) {
            entry->status = cell->status;
            entry->detail = cell->detail;
            entry->seconds = NAN;
        }
    }
    if (entry->status == STATUS_OK && entry->error > study->rules->tolerance)
        entry->status = STATUS_INACCURATE;
    entry->fast = seconds_beside(study, entry, entry, 0.25);
    entry->slow = seconds_beside(study, entry, entry, 0.75);
}

static int by_merit(gconstpointer a, gconstpointer b)
{
    const Entry *first = *(Entry *const *)a, *second = *(Entry *const *)b;
    if (first->status != second->status)
        return first->status < second->status ? -1 : 1;
    if (first->finalist != second->finalist)
        return first->finalist ? -1 : 1;
    return (first->seconds > second->seconds) - (first->seconds < second->seconds);
}

void study_rank(Study *study)
{
    EACH (Entry, entry, study->entries)
        sum_up(study, entry);
    g_ptr_array_sort(study->entries, by_merit);
}

const Entry *study_winner(const Study *study)
{
    const Entry *first = study->entries->pdata[0];
    return first->status == STATUS_OK ? first : NULL;
}

double study_lag(const Study *study, const Entry *entry)
{
    const Entry *winner = study_winner(study);
    return winner && !isnan(entry->seconds)
               ? seconds_beside(study, entry, winner, 0.5) / seconds_beside(study, winner, entry, 0.5)
               : NAN;
}

bool study_ties(const Study *study, const Entry *entry)
{
    const Entry *winner = study_winner(study);
    return entry != winner && entry->status == STATUS_OK &&
           seconds_beside(study, entry, winner, 0.25) <=
               (1 + LEAST_LEAD) * seconds_beside(study, winner, entry, 0.75);
}

double study_performance(const Study *study, const Cell *cell, double seconds)
{
    const char *formula = study->rules->operations;
    return formula ? formula_value(formula, g_ascii_strtod(cell->size, NULL)) / seconds / 1e9 : NAN;
}
