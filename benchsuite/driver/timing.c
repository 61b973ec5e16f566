/* Builds each version of a row, and times them in turn. Versions that come to the same program share
 * their runs, so that one with no change is exactly as fast as the sequential program. */
#include "bench.h"

#include "base/each.h"
#include "base/file.h"
#include "base/progress.h"
#include "base/text.h"
#include "base/samples.h"

/* `{N}` is the thread count. */
static const struct {
    const char *name, *compiler;
    const char *patch; /* that parrewrite wrote; or NULL */
} VERSIONS[VERSION_COUNT] = {
    [CUTASK] = {"cutask", CUTASK_CC " -O2 -fopenmp", "../cutask.patch"},
    [REFERENCE] = {"reference", CUTASK_CC " -O2 -fopenmp"},
    [UNTUNED] = {"untuned", CUTASK_CC " -O2 -fopenmp", "../untuned.patch"},
    [GCC] = {"gcc", CUTASK_CC " -O2 -ftree-parallelize-loops={N}"},
    [POLLY] = {"polly",
               CUTASK_LLVM_DIR "/bin/clang -O3 -ffp-contract=off -mllvm -polly -mllvm -polly-parallel "
                               "-mllvm -polly-pattern-matching-based-opts=false -lgomp"},
};

typedef struct {
    const char *program; /* from the row's `source` */
    GBytes *code;
    int threads; /* 0 for a program that starts none */
    Result result;
} Runner;

const char *version_name(Version version)
{
    return VERSIONS[version].name;
}

int bench_most_threads(const Bench *bench)
{
    return g_array_index(bench->threads, int, bench->threads->len - 1);
}

int bench_rounds(const Bench *bench, int threads)
{
    return threads == 0 || threads == bench_most_threads(bench) ? bench->rounds : (bench->rounds + 1) / 2;
}

/* Builds in a copy of `source`, with a patch where one is named and is not empty. */
static Runner *build(const Bench *bench, const Row *row, const char *name, const char *patch,
                     const char *compiler, GError **error)
{
    Arena *arena = bench->arena;
    g_autoptr(GString) command = g_string_new(NULL);
    g_string_printf(command, "mkdir %s && cp source/*.[ch] %s && cd %s && patch -s -p1 <", name, name, name);
    text_append_word(command, patch ? patch : "/dev/null");
    g_string_append_printf(command, " && %s -c *.c && cat *.o >code && %s *.o %s -o program", compiler,
                           compiler, row->libraries);
    GBytes *code = row_shell(bench, row, ".", command->str, error)
                       ? file_read(arena_printf(arena, "%s/%s/code", row->folder, name), error)
                       : NULL;
    if (!code)
        return NULL;
    Runner *runner = ARENA_NEW(arena, Runner);
    *runner = (Runner){.program = arena_printf(arena, "../%s/program", name),
                       .code = arena_keep(arena, code, (GDestroyNotify)g_bytes_unref),
                       .result.speedups = samples_new(arena)};
    return runner;
}

static bool starts_threads(const Runner *runner)
{
    gsize size;
    const void *code = g_bytes_get_data(runner->code, &size);
    return memmem(code, size, "GOMP_", strlen("GOMP_")) != NULL;
}

/* Adds a runner for the program on so many threads, unless there is one. */
static Result *result_on(const Bench *bench, const Runner *built, int threads, GPtrArray *runners)
{
    threads = starts_threads(built) ? threads : 0;
    EACH (Runner, other, runners)
        if (other->threads == threads && g_bytes_equal(other->code, built->code))
            return &other->result;
    Runner *runner = ARENA_NEW(bench->arena, Runner);
    *runner = (Runner){built->program, built->code, threads, {.speedups = samples_new(bench->arena)}};
    g_ptr_array_add(runners, runner);
    return &runner->result;
}

/* NULL where it does not build. */
static const Runner *build_version(const Bench *bench, const Row *row, Version version, int threads)
{
    const char *name = arena_printf(bench->arena, "%s-%d", version_name(version), threads);
    const char *patch = version == REFERENCE ? row->reference : VERSIONS[version].patch;
    g_autoptr(GString) compiler = g_string_new(VERSIONS[version].compiler);
    text_replace(compiler, "{N}", arena_printf(bench->arena, "%d", threads));
    g_autoptr(GError) cause = NULL;
    Runner *runner = build(bench, row, name, patch, compiler->str, &cause);
    if (!runner)
        progress("%s: %s", row->name, cause->message);
    return runner;
}

/* Its Result on each thread count. A version that does not build has results with a fault. */
static GPtrArray *add_version(const Bench *bench, const Row *row, Version version, GPtrArray *runners)
{
    static Result no_build = {.fault = "no build"}, no_patch = {.fault = "failed"};
    bool failed = VERSIONS[version].patch && !row->measurements;
    GPtrArray *results = arena_list(bench->arena);
    const Runner *built = NULL;
    for (guint i = 0; i < bench->threads->len; i++) {
        int threads = g_array_index(bench->threads, int, i);
        if (!failed && (i == 0 || strstr(VERSIONS[version].compiler, "{N}")))
            built = build_version(bench, row, version, threads);
        Result *result = failed ? &no_patch : &no_build;
        g_ptr_array_add(results, built ? result_on(bench, built, threads, runners) : result);
    }
    return results;
}

static Outcome *run_once(const Bench *bench, const Row *row, const Runner *runner, double limit,
                         GError **error)
{
    g_autoptr(GString) command = g_string_new(row->time);
    text_replace(command, "{}", runner->program);
    const char *environment[] = {arena_printf(bench->arena, "OMP_NUM_THREADS=%d", MAX(runner->threads, 1)),
                                 NULL};
    return process_run(&(Command){.shell = command->str,
                                  .directory = arena_printf(bench->arena, "%s/source", row->folder),
                                  .environment = environment,
                                  .limit = limit},
                       error);
}

/* The first runner is the sequential program. */
static bool run_round(const Bench *bench, Row *row, const GPtrArray *runners, int round, GError **error)
{
    enum { SLOWEST = 50 };
    g_autoptr(Outcome) base = run_once(bench, row, runners->pdata[0], 0, error);
    if (!base || !outcome_succeeded(base))
        return base && error_fail(error, "%s: the sequential program fails", row->name);
    samples_add(row->seconds, base->seconds);
    samples_add(((Runner *)runners->pdata[0])->result.speedups, 1);
    EACH (Runner, runner, runners) {
        if (runner == runners->pdata[0] || runner->result.fault ||
            round >= bench_rounds(bench, runner->threads))
            continue;
        g_autoptr(Outcome) outcome = run_once(bench, row, runner, 1 + SLOWEST * base->seconds, error);
        if (!outcome)
            return false;
        if (!outcome_succeeded(outcome))
            runner->result.fault = outcome->timed_out ? "too slow" : "crashes";
        else if (!g_string_equal(outcome->out, base->out) || !g_string_equal(outcome->err, base->err))
            runner->result.fault = "differs";
        samples_add(runner->result.speedups, base->seconds / outcome->seconds);
    }
    return true;
}

bool row_measure(const Bench *bench, Row *row, GError **error)
{
    Runner *sequential = build(bench, row, "sequential", NULL, CUTASK_CC " -O2", error);
    if (!sequential)
        return false;
    GPtrArray *runners = arena_list(bench->arena);
    g_ptr_array_add(runners, sequential);
    EACH_VERSION (version, bench)
        row->results[version] = add_version(bench, row, version, runners);
    row->seconds = samples_new(bench->arena);
    for (int round = 0; round < bench->rounds; round++)
        if (!run_round(bench, row, runners, round, error))
            return false;
    return true;
}
