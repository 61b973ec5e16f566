/* A study's plots: the ranking, and the leaders' time, performance and accuracy over size and threads. */
#include "variants/study.h"

#include "base/each.h"
#include "variants/plot.h"
#include "base/samples.h"

#include <math.h>

/* More than these cannot be read. */
enum { MOST_BARS = 64, MOST_CURVES = 8 };

typedef enum { TIME, PERFORMANCE, ACCURACY } Quantity;

typedef struct {
    const char *stem, *title, *y_label;
    Quantity quantity;
    bool over_threads; /* at the largest size; otherwise over sizes, at each entry's best thread count */
} Chart;

static const Chart CHARTS[] = {
    {"time", "Time", "seconds", TIME, false},
    {"performance", "Performance", "billion operations a second", PERFORMANCE, false},
    {"accuracy", "Accuracy", "greatest error", ACCURACY, false},
    {"threads", "Time at the largest size", "seconds", TIME, true},
};

static void add_cell(Plot *plot, const Study *study, const Chart *chart, const Cell *cell)
{
    double y[3];
    for (int i = 0; i < 3; i++) {
        double seconds = samples_quantile(cell->seconds, 0.25 * (i + 1));
        y[i] = chart->quantity == TIME          ? seconds
               : chart->quantity == PERFORMANCE ? study_performance(study, cell, seconds)
                                                : cell->error;
    }
    plot_point(plot, g_ascii_strtod(chart->over_threads ? cell->threads : cell->size, NULL), y[1],
               fmin(y[0], y[2]), fmax(y[0], y[2]));
}

static int by_error(gconstpointer a, gconstpointer b)
{
    double first = (*(Entry *const *)a)->error, second = (*(Entry *const *)b)->error;
    return (first < second) - (first > second);
}

/* The first few of the entries that have times, and the reference. For accuracy, the worst come first. */
static GPtrArray *shown_entries(const Study *study, Quantity quantity, guint most)
{
    GPtrArray *shown = arena_list(study->arena);
    EACH (Entry, entry, study->entries)
        if (!isnan(entry->seconds) && (quantity != ACCURACY || isfinite(entry->error)))
            g_ptr_array_add(shown, entry);
    if (quantity == ACCURACY)
        g_ptr_array_sort(shown, by_error);
    guint at;
    if (g_ptr_array_find(shown, study->reference, &at) && at >= most)
        shown->pdata[most - 1] = shown->pdata[at];
    g_ptr_array_set_size(shown, (int)MIN(shown->len, most));
    return shown;
}

static Plot *curves_of(const Study *study, const Chart *chart)
{
    const StudyRules *rules = study->rules;
    const char *title = chart->quantity == ACCURACY ? arena_printf(study->arena, "%s against %s",
                                                                   chart->title, study->reference->label)
                                                    : chart->title;
    Plot *plot = plot_lines(study->arena, title, chart->over_threads ? "threads" : "size", chart->y_label);
    const GPtrArray *shown = shown_entries(study, chart->quantity, MOST_CURVES);
    EACH (const Entry, entry, shown) {
        plot_series(plot, entry->label);
        for (guint i = 0; i < (chart->over_threads ? rules->threads : rules->sizes)->len; i++)
            add_cell(plot, study, chart,
                     chart->over_threads ? study_cell(study, entry, rules->sizes->len - 1, i)
                                         : study_cell(study, entry, i, entry->best_threads));
    }
    return plot;
}

static Plot *ranking_of(const Study *study)
{
    GPtrArray *shown = shown_entries(study, TIME, MOST_BARS), *rows = arena_list(study->arena);
    EACH (const Entry, entry, shown)
        g_ptr_array_add(rows, (char *)entry->label);
    Plot *plot = plot_bars(study->arena, "Ranking", rows, "seconds (geometric mean over the sizes)");
    for (Status status = STATUS_OK; status <= STATUS_INACCURATE; status++) {
        plot_series(plot, status == STATUS_OK ? "accurate enough" : "inaccurate");
        for (guint row = 0; row < shown->len; row++) {
            const Entry *entry = shown->pdata[row];
            if (entry->status == status)
                plot_point(plot, row, entry->seconds, entry->fast, entry->slow);
        }
    }
    return plot;
}

bool study_write_plots(const Study *study, GError **error)
{
    for (const Chart *chart = CHARTS; chart < CHARTS + G_N_ELEMENTS(CHARTS); chart++)
        if (!plot_write(curves_of(study, chart), study->rules->folder, chart->stem, error))
            return false;
    return plot_write(ranking_of(study), study->rules->folder, "ranking", error);
}
