/* A study as text, CSV and JSON. */
#include "variants/study.h"

#include "base/text.h"
#include "base/each.h"
#include "base/file.h"
#include "base/samples.h"
#include "variants/sheet.h"

#include <jansson.h>
#include <math.h>

enum { RESULTS_VERSION = 1, NAMED_TIES = 3 };

static const char *as_csv(const Study *study)
{
    Sheet *sheet = sheet_new(study->arena);
    sheet_headings(sheet, "rank,variant,compiler,precision,size,threads,runs,seconds,least_seconds,"
                          "most_seconds,gops,error,status,detail");
    sheet_end_row(sheet);
    int rank = 0;
    EACH (const Entry, entry, study->entries) {
        rank++;
        EACH (const Cell, cell, entry->cells) {
            double median = samples_quantile(cell->seconds, 0.5);
            sheet_number(sheet, "%.0f", rank);
            sheet_text(sheet, entry->variant->name);
            sheet_text(sheet, arena_printf(study->arena, "%s %s", entry->compiler, entry->flags));
            sheet_text(sheet, entry->precision);
            sheet_text(sheet, cell->size);
            sheet_text(sheet, cell->threads);
            sheet_number(sheet, "%.0f", cell->seconds->len);
            sheet_number(sheet, "%.6g", median);
            sheet_number(sheet, "%.6g", samples_quantile(cell->seconds, 0));
            sheet_number(sheet, "%.6g", samples_quantile(cell->seconds, 1));
            sheet_number(sheet, "%.6g", study_performance(study, cell, median));
            sheet_number(sheet, "%.3g", cell->error);
            sheet_text(sheet, status_code(entry->status));
            sheet_text(sheet, cell->detail);
            sheet_end_row(sheet);
        }
    }
    return sheet_as_csv(sheet);
}

static json_t *number_json(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

static json_t *whole_json(const char *digits)
{
    return json_integer(g_ascii_strtoll(digits, NULL, 10));
}

static json_t *cell_json(const Study *study, const Cell *cell)
{
    double median = samples_quantile(cell->seconds, 0.5);
    json_t *runs = json_array();
    for (guint i = 0; i < cell->seconds->len; i++)
        json_array_append_new(runs, json_real(g_array_index(cell->seconds, double, i)));
    return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o}", "size", whole_json(cell->size), "threads",
                     whole_json(cell->threads), "seconds", number_json(median), "gops",
                     number_json(study_performance(study, cell, median)), "error", number_json(cell->error),
                     "runs", runs);
}

static const char *best_threads(const Study *study, const Entry *entry)
{
    return isnan(entry->seconds) ? NULL : study->rules->threads->pdata[entry->best_threads];
}

static json_t *entry_json(const Study *study, const Entry *entry)
{
    json_t *cells = json_array();
    EACH (const Cell, cell, entry->cells)
        json_array_append_new(cells, cell_json(study, cell));
    const char *threads = best_threads(study, entry);
    return json_pack("{s:s, s:o, s:o, s:o, s:o, s:o, s:s, s:o, s:o, s:o, s:o, s:b, s:o}", "variant",
                     entry->variant->name, "label", json_of_text(entry->label), "template",
                     json_of_text(entry->variant->path), "compiler", json_of_text(entry->compiler), "flags",
                     json_of_text(entry->flags), "precision", json_of_text(entry->precision), "status",
                     status_code(entry->status), "detail", json_of_text(entry->detail), "threads",
                     threads ? whole_json(threads) : json_null(), "seconds", number_json(entry->seconds),
                     "error", number_json(entry->error), "ties", study_ties(study, entry), "measurements",
                     cells);
}

static const char *as_json(const Study *study)
{
    const Entry *winner = study_winner(study);
    json_t *ranking = json_array();
    EACH (const Entry, entry, study->entries)
        json_array_append_new(ranking, entry_json(study, entry));
    json_auto_t *root = json_pack("{s:i, s:o, s:o, s:f, s:b, s:o}", "version", RESULTS_VERSION, "winner",
                                  json_of_text(winner ? winner->label : NULL), "reference",
                                  json_of_text(study->reference->label), "tolerance", study->rules->tolerance,
                                  "complete", !study->out_of_time, "ranking", ranking);
    char *text = arena_keep(study->arena, json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(6)), free);
    return arena_printf(study->arena, "%s\n", text);
}

bool study_write_results(const Study *study, GError **error)
{
    const char *folder = study->rules->folder;
    return file_write(arena_printf(study->arena, "%s/results.csv", folder), as_csv(study), -1, error) &&
           file_write(arena_printf(study->arena, "%s/results.json", folder), as_json(study), -1, error);
}

static const char *as_table(const Study *study)
{
    Sheet *sheet = sheet_new(study->arena);
    sheet_headings(sheet, "rank,variant,threads,runs,seconds,spread,behind,Gop/s,error,status");
    sheet_end_row(sheet);
    int rank = 0;
    EACH (const Entry, entry, study->entries) {
        const Cell *largest = study_cell(study, entry, study->rules->sizes->len - 1, entry->best_threads);
        const char *threads = best_threads(study, entry);
        sheet_number(sheet, "%.0f", ++rank);
        sheet_text(sheet, entry->label);
        sheet_number(sheet, "%.0f", threads ? g_ascii_strtod(threads, NULL) : NAN);
        sheet_number(sheet, "%.0f", threads ? (double)largest->seconds->len : NAN);
        sheet_number(sheet, "%#.3g", entry->seconds);
        sheet_number(sheet, "%.0f%%", 100 * (entry->slow - entry->fast) / entry->seconds);
        sheet_number(sheet, "%.2fx", study_lag(study, entry));
        sheet_number(sheet, "%#.3g",
                     threads ? study_performance(study, largest, samples_quantile(largest->seconds, 0.5))
                             : NAN);
        sheet_number(sheet, "%.2g", entry->error);
        sheet_text(sheet, status_code(entry->status));
        sheet_end_row(sheet);
    }
    return sheet_as_text(sheet);
}

/* Variants often fail for one cause, which is told once. */
static void append_failures(GString *text, const Study *study)
{
    const char *told = NULL;
    EACH (const Entry, entry, study->entries) {
        if (entry->detail && g_strcmp0(entry->detail, told) != 0)
            g_string_append_printf(text, "%s: %s\n", entry->label, entry->detail);
        told = entry->detail;
    }
}

static void append_lead(GString *text, const Study *study, const Entry *winner)
{
    const Entry *next = NULL;
    int ties = 0;
    EACH (const Entry, entry, study->entries)
        if (!study_ties(study, entry))
            next = next || entry == winner || entry->status != STATUS_OK ? next : entry;
        else if (++ties <= NAMED_TIES)
            g_string_append_printf(text, "%s%s", ties == 1 ? "within the noise of it: " : ", ", entry->label);
    if (ties > NAMED_TIES)
        g_string_append_printf(text, " and %d more", ties - NAMED_TIES);
    if (ties > 0)
        g_string_append_c(text, '\n');
    if (next)
        g_string_append_printf(text, "clearly ahead of %s, by %.2fx\n", next->label, study_lag(study, next));
}

const char *study_summary(const Study *study)
{
    const Entry *winner = study_winner(study);
    GString *text = g_string_new(as_table(study));
    g_string_append_c(text, '\n');
    append_failures(text, study);
    if (study->out_of_time)
        g_string_append(text, "the budget ran out; the same command goes on from here\n");
    if (winner && isnan(winner->error))
        g_string_append(text, "accuracy is unknown, since the driver prints no result\n");
    if (winner) {
        const char *threads = best_threads(study, winner);
        g_string_append_printf(text, "winner: %s, on %s thread%s\n", winner->label, threads,
                               strcmp(threads, "1") == 0 ? "" : "s");
        append_lead(text, study, winner);
    } else if (study->reference->status == STATUS_INACCURATE) {
        g_string_append_printf(
            text, "no winner: the output of %s differs from run to run; see --ignore and --reference\n",
            study->reference->label);
    } else {
        g_string_append(text, "no winner: no variant is measured and accurate enough\n");
    }
    g_string_append_printf(text, "results and plots: %s\n", study->rules->folder);
    return arena_keep(study->arena, g_string_free(text, FALSE), g_free);
}
