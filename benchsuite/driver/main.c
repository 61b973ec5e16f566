/* bench SUITE OUT [ROW...]: runs the parrewrite on PATH over the suite, and times its patches beside the
 * references and the compilers' own parallelization. It fails if a patch or a reference is wrong. */
#include "bench.h"

#include "base/each.h"
#include "base/progress.h"

#include <locale.h>
#include <stdio.h>

enum { MOST_THREADS = 4096 };

static int rounds = 5;
static char *thread_list;
static gboolean baselines = TRUE, tune, untimed;

static const GOptionEntry ENTRIES[] = {
    {"rounds", 0, 0, G_OPTION_ARG_INT, &rounds, "Time each version N times (default: 5)", "N"},
    {"threads", 0, 0, G_OPTION_ARG_STRING, &thread_list, "Ascending thread counts (default: all)", "N,..."},
    {"no-baselines", 0, G_OPTION_FLAG_REVERSE, G_OPTION_ARG_NONE, &baselines, "Leave out GCC and Polly",
     NULL},
    {"tune", 0, 0, G_OPTION_ARG_NONE, &tune, "Run `tune', and time the untuned patch too", NULL},
    {"untimed", 0, 0, G_OPTION_ARG_NONE, &untimed, "Only check each row's suggestion and reference", NULL},
    {0},
};

static void print_progress(const char *line)
{
    (void)fprintf(stderr, "%s\n", line);
}

static bool read_threads(Bench *bench, GError **error)
{
    bench->threads =
        arena_keep(bench->arena, g_array_new(FALSE, FALSE, sizeof(int)), (GDestroyNotify)g_array_unref);
    g_auto(GStrv) words = g_strsplit(thread_list ? thread_list : "", ",", -1);
    gint64 count = 0;
    for (char **word = words; *word; word++) {
        if (count == MOST_THREADS ||
            !g_ascii_string_to_signed(*word, 10, count + 1, MOST_THREADS, &count, NULL))
            return error_usage(error, "--threads takes ascending numbers, such as 1,2,4");
        g_array_append_vals(bench->threads, &(int){(int)count}, 1);
    }
    for (int threads = 1; !*words && threads <= (int)g_get_num_processors(); threads++)
        g_array_append_val(bench->threads, threads);
    return true;
}

static bool set_up(Bench *bench, int argc, char **argv, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new("SUITE OUT [ROW...]");
    g_option_context_add_main_entries(context, ENTRIES, NULL);
    if (!g_option_context_parse(context, &argc, &argv, error))
        return false;
    if (argc < 3 || rounds < 1)
        return error_usage(error, "name the suite's folder and one for the results; see --help");
    bool polly = g_file_test(CUTASK_LLVM_DIR "/bin/clang", G_FILE_TEST_EXISTS) &&
                 g_file_test(CUTASK_LLVM_DIR "/include/polly", G_FILE_TEST_EXISTS);
    bench->suite = arena_keep(bench->arena, g_canonicalize_filename(argv[1], NULL), g_free);
    bench->out = argv[2];
    bench->rounds = rounds;
    bench->measured[CUTASK] = bench->measured[REFERENCE] = true;
    bench->measured[UNTUNED] = tune;
    bench->measured[GCC] = baselines;
    bench->measured[POLLY] = baselines && polly;
    return read_threads(bench, error) && rows_load(bench, argv + 3, error);
}

static bool check_row(const Bench *bench, const Row *row, GError **error)
{
    g_autofree char *patch = g_shell_quote(row->reference ? row->reference : "/dev/null");
    return row_prepare(bench, row, error) &&
           row_shell(bench, row, "source", arena_printf(bench->arena, "patch --dry-run -F0 -p1 <%s", patch),
                     error) &&
           row_find_suggestion(bench, row, error);
}

static bool is_sound(const Row *row, GError **error)
{
    for (Version version = CUTASK; version < GCC; version++)
        EACH (const Result, result, row->results[version])
            if (result->fault)
                return error_fail(error, "%s: %s", version_name(version), result->fault);
    return true;
}

/* Fails where the row has no figures. `fault` is for what is wrong with a row that has them. */
static bool time_row(const Bench *bench, Row *row, GError **fault, GError **error)
{
    if (!row_prepare(bench, row, error))
        return false;
    row_run_auto(bench, row, fault);
    if (!row_measure(bench, row, error))
        return false;
    is_sound(row, *fault ? NULL : fault);
    return true;
}

/* Leaves the rows that have figures in `bench->rows`, and returns the number of those with a fault. */
static int run_rows(Bench *bench)
{
    const GPtrArray *rows = bench->rows;
    int faults = 0;
    bench->rows = arena_list(bench->arena);
    EACH (Row, row, rows) {
        g_autoptr(GError) fault = NULL, failure = NULL;
        bool finished = untimed ? check_row(bench, row, &failure) : time_row(bench, row, &fault, &failure);
        if (process_interruption())
            break;
        if (finished)
            progress("%-10s  %s", row->name, untimed ? "found" : row_summary(bench, row));
        if (finished && !untimed)
            g_ptr_array_add(bench->rows, row);
        if (failure || fault)
            progress("%-10s  %s", row->name, (failure ? failure : fault)->message);
        faults += failure || fault;
    }
    return faults;
}

/* A fault or an interrupt fails the run, but only after the finished rows are reported. */
static bool run(Bench *bench, GError **error)
{
    guint count = bench->rows->len;
    int faults = run_rows(bench);
    if (bench->rows->len > 0 && !bench_report(bench, error))
        return false;
    if (process_interruption())
        return error_fail(error, "interrupted");
    return faults == 0 || error_fail(error, "%d of %u rows failed", faults, count);
}

int main(int argc, char **argv)
{
    (void)setlocale(LC_CTYPE, "");
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    Bench bench = {.arena = arena};
    progress_listen(print_progress);
    process_catch_interrupts();
    if (set_up(&bench, argc, argv, &error) && run(&bench, &error))
        return 0;
    (void)fprintf(stderr, "bench: %s\n", error->message);
    return 1;
}
