/* The two tables of `make bench`, their CSV files, and the plot. */
#include "bench.h"

#include "base/each.h"
#include "base/file.h"
#include "variants/plot.h"
#include "base/samples.h"
#include "variants/sheet.h"

#include <math.h>

/* The closing lines count the rows within these fractions. */
static const double NEAR_REFERENCE = 0.9, NEAR_PREDICTION = 0.15;

static const Result *result_of(const Row *row, Version version, guint threads)
{
    return row->results[version]->pdata[threads];
}

static double speedup_of(const Row *row, Version version, guint threads, double quantile)
{
    const Result *result = result_of(row, version, threads);
    return result->fault ? NAN : samples_quantile(result->speedups, quantile);
}

/* On the most threads. */
static double top_speedup(const Bench *bench, const Row *row, Version version)
{
    return speedup_of(row, version, bench->threads->len - 1, 0.5);
}

/* Where a version fails, its user keeps the sequential program. */
static const GArray *all_speedups(const Bench *bench, Version version, guint threads)
{
    GArray *speedups = samples_new(bench->arena);
    EACH (const Row, row, bench->rows) {
        double speedup = speedup_of(row, version, threads, 0.5);
        samples_add(speedups, isnan(speedup) ? 1 : speedup);
    }
    return speedups;
}

static double mean_speedup(const Bench *bench, Version version, guint threads)
{
    return samples_geometric_mean(all_speedups(bench, version, threads));
}

/* What was kept; failing that, the suggestion that the row is about. */
static GPtrArray *shown_suggestions(const Bench *bench, const Row *row)
{
    GPtrArray *shown = arena_list(bench->arena);
    const GPtrArray *all = row->measurements ? row->measurements->suggestions : NULL;
    EACH (Measurement, each, all)
        if (each->verdict == VERDICT_KEPT)
            g_ptr_array_add(shown, each);
    EACH (Measurement, each, all)
        if (shown->len == 0 && strcmp(each->function, row->function) == 0 &&
            strcmp(each->kind, row->kind) == 0)
            g_ptr_array_add(shown, each);
    return shown;
}

static void add_suggestion(Sheet *sheet, const Bench *bench, const Row *row, const Measurement *each,
                           bool first)
{
    sheet_text(sheet, row->name);
    sheet_text(sheet, each->function);
    sheet_text(sheet, each->construct);
    sheet_number(sheet, "%.0f", row->measurements->threads);
    sheet_number(sheet, "%.2f", each->local.rounds ? each->local.ratio : NAN);
    sheet_number(sheet, "%.2f", first ? top_speedup(bench, row, CUTASK) : NAN);
    sheet_number(sheet, "%.2f", first ? row->measurements->predicted : NAN);
    sheet_number(sheet, "%.0f", each->raw_found);
    sheet_number(sheet, "%.0f", each->raw_resolved);
    sheet_number(sheet, "%.1f", first ? row->measurements->seconds : NAN);
    sheet_text(sheet, verdict_text(each->verdict));
    sheet_text(sheet, each->settings);
    sheet_end_row(sheet);
}

static Sheet *suggestion_sheet(const Bench *bench)
{
    Sheet *sheet = sheet_new(bench->arena);
    sheet_headings(
        sheet,
        "program,function,construct,threads,local,whole,predicted,RAW,resolved,auto (s),verdict,tuned");
    sheet_end_row(sheet);
    EACH (const Row, row, bench->rows) {
        const GPtrArray *shown = shown_suggestions(bench, row);
        EACH (const Measurement, each, shown)
            add_suggestion(sheet, bench, row, each, each == shown->pdata[0]);
        if (shown->len > 0)
            continue;
        sheet_text(sheet, row->name);
        sheet_text(sheet, row->function);
        sheet_text(sheet, row->measurements ? "no suggestion" : "auto failed");
        sheet_end_row(sheet);
    }
    return sheet;
}

static const char *spread_text(const Bench *bench, const GArray *speedups)
{
    return arena_printf(bench->arena, "%.2f (%.2f-%.2f)", samples_quantile(speedups, 0.5),
                        samples_quantile(speedups, 0), samples_quantile(speedups, 1));
}

static const char *speedup_text(const Bench *bench, const Row *row, Version version, guint threads)
{
    const Result *result = result_of(row, version, threads);
    return result->fault ? result->fault : spread_text(bench, result->speedups);
}

static const char *speedup_table(const Bench *bench, guint threads)
{
    Sheet *sheet = sheet_new(bench->arena);
    sheet_headings(sheet, "program,seconds");
    EACH_VERSION (version, bench)
        sheet_text(sheet, version_name(version));
    sheet_end_row(sheet);
    EACH (const Row, row, bench->rows) {
        sheet_text(sheet, row->name);
        sheet_number(sheet, "%.2f", samples_quantile(row->seconds, 0.5));
        EACH_VERSION (version, bench)
            sheet_text(sheet, speedup_text(bench, row, version, threads));
        sheet_end_row(sheet);
    }
    sheet_headings(sheet, "geometric mean,");
    EACH_VERSION (version, bench)
        sheet_text(sheet, arena_printf(bench->arena, "%.2f", mean_speedup(bench, version, threads)));
    sheet_end_row(sheet);
    /* One row that gains from its caches can lift the mean far above the others. */
    sheet_headings(sheet, "median (range),");
    EACH_VERSION (version, bench)
        sheet_text(sheet, spread_text(bench, all_speedups(bench, version, threads)));
    sheet_end_row(sheet);
    return sheet_as_text(sheet);
}

static Sheet *speedup_sheet(const Bench *bench)
{
    Sheet *sheet = sheet_new(bench->arena);
    sheet_headings(sheet, "program,version,threads,sequential_seconds,speedup,least,most,fault");
    sheet_end_row(sheet);
    EACH (const Row, row, bench->rows)
        EACH_VERSION (version, bench)
            for (guint i = 0; i < bench->threads->len; i++) {
                sheet_text(sheet, row->name);
                sheet_text(sheet, version_name(version));
                sheet_number(sheet, "%.0f", g_array_index(bench->threads, int, i));
                sheet_number(sheet, "%.4f", samples_quantile(row->seconds, 0.5));
                sheet_number(sheet, "%.3f", speedup_of(row, version, i, 0.5));
                sheet_number(sheet, "%.3f", speedup_of(row, version, i, 0));
                sheet_number(sheet, "%.3f", speedup_of(row, version, i, 1));
                sheet_text(sheet, result_of(row, version, i)->fault);
                sheet_end_row(sheet);
            }
    return sheet;
}

static void append_conclusions(GString *text, const Bench *bench)
{
    guint top = bench->threads->len - 1, near = 0, no_slower = 0, predicted = 0, rows = bench->rows->len;
    EACH (const Row, row, bench->rows) {
        double ours = top_speedup(bench, row, CUTASK);
        near += ours >= NEAR_REFERENCE * top_speedup(bench, row, REFERENCE);
        no_slower += ours >= 1;
        predicted += row->measurements && fabs(row->measurements->predicted - ours) <= NEAR_PREDICTION * ours;
    }
    g_string_append_printf(text,
                           "\ncutask reaches %.0f%% of the references' geometric mean.\n"
                           "At %.0f%% of their reference or more: %u of %u rows.\n"
                           "No slower than sequential: %u of %u rows.\n"
                           "Predicted within %.0f%% of the measured speedup: %u of %u rows.\n",
                           100 * mean_speedup(bench, CUTASK, top) / mean_speedup(bench, REFERENCE, top),
                           100 * NEAR_REFERENCE, near, rows, no_slower, rows, 100 * NEAR_PREDICTION,
                           predicted, rows);
}

static Plot *speedup_plot(const Bench *bench)
{
    guint top = bench->threads->len - 1;
    GPtrArray *names = arena_list(bench->arena);
    EACH (const Row, row, bench->rows)
        g_ptr_array_add(names, (char *)row->name);
    g_ptr_array_add(names, "geometric mean");
    Plot *plot = plot_bars(bench->arena, arena_printf(bench->arena, "Threads: %d", bench_most_threads(bench)),
                           names, "speedup over the sequential program");
    plot_mark(plot, 1);
    EACH_VERSION (version, bench) {
        plot_series(plot, version_name(version));
        for (guint i = 0; i < bench->rows->len; i++) {
            const Row *row = bench->rows->pdata[i];
            plot_point(plot, i, speedup_of(row, version, top, 0.5), speedup_of(row, version, top, 0),
                       speedup_of(row, version, top, 1));
        }
        double mean = mean_speedup(bench, version, top);
        plot_point(plot, bench->rows->len, mean, mean, mean);
    }
    return plot;
}

const char *row_summary(const Bench *bench, const Row *row)
{
    g_autoptr(GString) text = g_string_new(NULL);
    EACH_VERSION (version, bench) {
        const char *fault = result_of(row, version, bench->threads->len - 1)->fault;
        g_string_append_printf(text, "%s %s  ", version_name(version),
                               fault ? fault
                                     : arena_printf(bench->arena, "%.2f", top_speedup(bench, row, version)));
    }
    if (row->measurements)
        g_string_append_printf(text, "predicted %.2f  in %.0f s", row->measurements->predicted,
                               row->measurements->seconds);
    return arena_strdup(bench->arena, g_strchomp(text->str));
}

static bool write_out(const Bench *bench, const char *name, const char *text, GError **error)
{
    return file_write(arena_printf(bench->arena, "%s/%s", bench->out, name), text, -1, error);
}

bool bench_report(const Bench *bench, GError **error)
{
    const Sheet *suggestions = suggestion_sheet(bench);
    g_autoptr(GString) text = g_string_new(sheet_as_text(suggestions));
    for (guint i = 0; i < bench->threads->len; i++) {
        int threads = g_array_index(bench->threads, int, i);
        g_string_append_printf(
            text, "\nSpeedup on %d thread%s: the median of %d rounds, and their range\n\n%s", threads,
            threads == 1 ? "" : "s", bench_rounds(bench, threads), speedup_table(bench, i));
    }
    append_conclusions(text, bench);
    return file_output(NULL, text->str, -1, error) && write_out(bench, "tables.txt", text->str, error) &&
           write_out(bench, "suggestions.csv", sheet_as_csv(suggestions), error) &&
           write_out(bench, "speedups.csv", sheet_as_csv(speedup_sheet(bench)), error) &&
           plot_write(speedup_plot(bench), bench->out, "speedups", error);
}
