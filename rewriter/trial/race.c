/* Runs a candidate under ThreadSanitizer, with Archer telling it how OpenMP orders threads. Where it fails,
 * the original is run the same way, and the patch is blamed only for what is new. */
#include "trial/state.h"

#include "base/each.h"
#include "base/file.h"
#include "common/warden.h"
#include "shims/started.h"
#include "trial/races.h"
#include "workspace/shims.h"

enum { RACE_THREADS = 4 };
static const double SLOWDOWN = 200, SLACK_SECONDS = 60;

/* Archer complains unless the variable itself says ignore_noninstrumented_modules=1. That would hide all that
 * libc touches, so this file, which the variable includes last, takes it back. */
#define SANITIZER_OPTIONS                                                                  \
    "ignore_noninstrumented_modules=0 allocator_may_return_null=1 report_signal_unsafe=0 " \
    "report_thread_leaks=0 "                                                               \
    "report_mutex_bugs=0 detect_deadlocks=0 atexit_sleep_ms=0 stack_trace_format='" RACES_FRAME_FORMAT "'\n"
/* A race must not hide later ones on the same variable. */
#define ALL_RACES "halt_on_error=0 suppress_equal_addresses=0 exitcode=0"

/* These libraries order their threads in ways that the sanitizer cannot see. Of libc, that concerns only the
 * calls that it makes itself, as where it allocates under a lock of its own. */
static const char SUPPRESSIONS[] =
    "called_from_lib:libomp.so\ncalled_from_lib:libarcher.so\ncalled_from_lib:/libc.so\n"
    "race:libmpi*.so\nrace:libopen-pal.so\nrace:libpmix.so\nrace:libfabric.so\n"
    "race:libucm.so\nrace:libucp.so\nrace:libucs.so\nrace:libuct.so\n";

/* One run under the sanitizer. */
struct Watch {
    Finding finding;  /* a fault that is no race */
    GPtrArray *races; /* Race */
    Workspace *workspace;
    Expectation *results; /* NULL where it does not build */
};

static const char *read_logs(Arena *arena, const Workspace *workspace, const char *folder)
{
    GString *text = arena_text(arena);
    g_autoptr(GPtrArray) names = file_list(folder);
    EACH (const char, name, names) {
        g_autoptr(GBytes) log = file_read(arena_printf(arena, "%s/%s", folder, name), NULL);
        g_string_append(text, log ? g_bytes_get_data(log, NULL) : "");
    }
    workspace_unmap(workspace, text);
    return text->str;
}

/* The sanitizer's reports stay out of the program's own errors. */
static Result *run_watched(Arena *arena, Workspace *workspace, const Baseline *baseline, bool to_the_end,
                           const char **log, GError **error)
{
    const char *folder = arena_printf(arena, "%s/reports", workspace->own);
    const char *options = arena_printf(arena, "%s/sanitizer-options", workspace->own);
    const char *suppressions = arena_printf(arena, "%s/sanitizer-suppressions", workspace->own);
    const char *environment[] = {
        arena_printf(
            arena,
            "TSAN_OPTIONS=ignore_noninstrumented_modules=1 log_path=%s/log suppressions=%s %s include=%s",
            folder, suppressions, to_the_end ? ALL_RACES : "halt_on_error=1", options),
        arena_printf(arena, "OMP_NUM_THREADS=%d", RACE_THREADS),
        arena_printf(arena, "OMP_TOOL_LIBRARIES=%s", shims_archer()), "KMP_BLOCKTIME=0", "KMP_WARNINGS=0",
        arena_printf(arena, STARTED_VARIABLE "=%s/log.started", folder),
        /* The sanitizer needs addresses that newer kernels randomize away. */
        arena_printf(arena, "%s=1", WARDEN_FIXED_ADDRESSES),
        /* UCX, under MPI, would hook the calls that the sanitizer has hooked. */
        "UCX_MEM_EVENTS=no", baseline->clock, NULL};
    Run run = {baseline->command, environment, baseline_limit(baseline, SLOWDOWN, SLACK_SECONDS)};
    file_remove_tree(folder);
    if (!file_make_folder(folder, error) || !file_write(options, SANITIZER_OPTIONS, -1, error) ||
        !file_write(suppressions, SUPPRESSIONS, -1, error))
        return NULL;
    Result *result = result_run(workspace, &run, error);
    *log = read_logs(arena, workspace, folder);
    return result;
}

static const char *sanitizer_failure(const char *text)
{
    const char *fatal = strstr(text, "FATAL: ThreadSanitizer");
    return fatal ? fatal : strstr(text, "ThreadSanitizer: CHECK failed");
}

/* Silence counts only from a sanitizer that ran. A script or a pipe may hide that it did not. */
static bool check_start(const char *log, const Result *result, const char *command, GError **error)
{
    const char *failure = sanitizer_failure(log);
    failure = failure ? failure : sanitizer_failure(result->outcome->err->str);
    if (failure)
        return error_fail(
            error, "the race check does not run on this machine: %.*s; `sysctl vm.mmap_rnd_bits=28' may help",
            (int)strcspn(failure, "\n"), failure);
    return result->outcome->timed_out || strstr(log, STARTED_LINE) ||
           error_fail(error,
                      "the race check could not run: `%s' started no program under ThreadSanitizer. Build "
                      "with " CUTASK_CC ", and let the program keep its environment. If it crashes at once, "
                      "`sysctl vm.mmap_rnd_bits=28' may help",
                      command);
}

/* The arena owns the watch. */
static Watch *watch(Trial *trial, Arena *arena, const Patch *patch, const Baseline *baseline, bool to_the_end,
                    GError **error)
{
    Watch *seen = ARENA_NEW(arena, Watch);
    seen->races = arena_list(arena);
    if (!trial_build(trial, patch, FLAVOUR_RACE, baseline->timed, &seen->workspace, &seen->finding, error))
        return NULL;
    if (seen->finding.verdict)
        return seen;
    const char *log;
    Result *result = run_watched(arena, seen->workspace, baseline, to_the_end, &log, error);
    if (!result)
        return NULL;
    seen->results =
        arena_keep(arena, expectation_new(trial->setup, result), (GDestroyNotify)expectation_free);
    seen->races = races_read(arena, log);
    if (result->outcome->timed_out)
        seen->finding = (Finding){
            VERDICT_INCONCLUSIVE,
            arena_printf(trial->arena, "`%s' does not end under the race check; give --run a smaller input",
                         baseline->command)};
    return seen->races->len || check_start(log, result, baseline->command, error) ? seen : NULL;
}

static bool judge(Trial *trial, Baseline *baseline, const Candidate *candidate, Watch *seen, GError **error)
{
    Attempt attempt = {baseline,
                       candidate->racing,
                       baseline_way(trial, baseline),
                       candidate->leeway,
                       .how = "under the race check",
                       .reseeded = candidate->reseeded};
    return seen->finding.verdict || seen->races->len ||
           judge_result(trial, &attempt, seen->workspace, expectation_result(seen->results), &seen->finding,
                        error);
}

static bool watch_original(Trial *trial, Baseline *baseline, GError **error)
{
    if (baseline->watched)
        return true;
    Watch *own = baseline->watched =
        watch(trial, trial->arena, trial->original->patch, baseline, true, error);
    if (own && own->races->len) {
        trial->own_race = arena_printf(
            trial->arena, "`%s': built with -fopenmp, the original has a fault of its own, a %s",
            baseline->command, race_describe(trial->arena, own->races->pdata[0], own->workspace->root));
        trial_note(trial, "%s", trial->own_race);
    }
    return own && judge(trial, baseline, trial->original, own, error);
}

/* The sanitizer changes some programs by itself: it optimizes less, and has another qsort and malloc. */
static Finding blame(Trial *trial, const Baseline *baseline, const Candidate *candidate, const Watch *seen)
{
    const Watch *own = baseline->watched;
    if (own->finding.verdict != seen->finding.verdict && !(own->races->len && seen->results))
        return seen->finding;
    const Result *result = seen->results ? expectation_result(seen->results) : NULL;
    if (result && !result_is_broken(result) &&
        result->outcome->status == expectation_result(baseline->expectation)->outcome->status) {
        g_autofree char *difference = expectation_compare(own->results, result, candidate->leeway);
        if (difference)
            trial_note(
                trial,
                "`%s': the race check changes the original's results too, so they are not compared there",
                baseline->command);
        return (Finding){0};
    }
    if (!own->finding.verdict)
        return seen->finding;
    return (Finding){VERDICT_INCONCLUSIVE,
                     arena_printf(trial->arena, "the original does not pass the race check either: %s",
                                  own->finding.detail)};
}

static const Race *new_race(const Baseline *baseline, const Candidate *candidate, const Watch *seen)
{
    EACH (const Race, race, seen->races)
        if (!race_is_among(race, candidate->racing, baseline->watched->races))
            return race;
    return NULL;
}

static bool check_one(Trial *trial, const Candidate *candidate, Baseline *baseline, Finding *finding,
                      GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    bool to_the_end = baseline->watched && baseline->watched->races->len;
    Watch *seen = watch(trial, arena, candidate->racing, baseline, to_the_end, error);
    if (!seen || !judge(trial, baseline, candidate, seen, error))
        return false;
    *finding = seen->finding;
    if (!seen->races->len && (!finding->verdict || finding->verdict == VERDICT_INCONCLUSIVE))
        return true;
    if (!watch_original(trial, baseline, error))
        return false;
    const Race *race = new_race(baseline, candidate, seen);
    if (race)
        *finding = (Finding){
            VERDICT_RACE, arena_printf(trial->arena, "`%s' shows a %s, as the patched lines are numbered",
                                       baseline->command, race_describe(arena, race, seen->workspace->root))};
    else if (!seen->races->len)
        *finding = blame(trial, baseline, candidate, seen);
    else if (!to_the_end)
        return check_one(trial, candidate, baseline, finding, error);
    return true;
}

bool race_check(Trial *trial, const Candidate *candidate, const GPtrArray *baselines, Finding *finding,
                GError **error)
{
    EACH (Baseline, baseline, baselines)
        if (!finding->verdict && !check_one(trial, candidate, baseline, finding, error))
            return false;
    return true;
}
