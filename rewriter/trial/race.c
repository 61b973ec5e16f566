/* Runs a candidate under ThreadSanitizer, with Archer telling it how OpenMP orders threads. */
#include "trial/state.h"

#include "base/each.h"
#include "base/file.h"
#include "workspace/shims.h"

#include <sys/personality.h>

static const unsigned long ASK_PERSONA = 0xffffffff;
enum { RACE_THREADS = 4 };
static const double SLOWDOWN = 200, SLACK_SECONDS = 60;

/* The sanitizer's reports stay out of the program's own errors.  */
#define SANITIZER_OPTIONS                                                           \
    "halt_on_error=1 ignore_noninstrumented_modules=1 allocator_may_return_null=1 " \
    "report_signal_unsafe=0 report_thread_leaks=0 report_mutex_bugs=0 detect_deadlocks=0 atexit_sleep_ms=0"

static const char *read_logs(Arena *arena, const Workspace *workspace, const char *folder)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GPtrArray) names = file_list(folder);
    EACH (const char, name, names) {
        g_autoptr(GBytes) log = file_read(arena_printf(arena, "%s/%s", folder, name), NULL);
        g_string_append(text, log ? g_bytes_get_data(log, NULL) : "");
    }
    workspace_unmap(workspace, text);
    return arena_strdup(arena, text->str);
}

static const char *capture(Arena *arena, const GMatchInfo *match, int group)
{
    return arena_keep(arena, g_match_info_fetch(match, group), g_free);
}

static const char *first_capture(Arena *arena, const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? capture(arena, match, 1) : NULL;
}

/* Each access is named by its innermost frame outside the sanitizer and the shims. */
static const char *describe_race(Arena *arena, const Workspace *workspace, const char *kind, const char *log)
{
    g_autoptr(GRegex) access = g_regex_new("^  (?:Previous )?(?:[Aa]tomic )?([Rr]ead|[Ww]rite) of size.*\\n"
                                           "(?:.*(?:__wrap_|libtsan|<null>).*\\n)*"
                                           " +#\\d+ .*? (\\S+:\\d+|/.*:\\d+) \\(",
                                           G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GString) text = g_string_new(kind);
    const char *variable = first_capture(arena, "Location is global '([^']+)'", log);
    if (variable)
        g_string_append_printf(text, " on `%s'", variable);
    g_regex_match(access, log, 0, &match);
    for (int i = 0; i < 2 && g_match_info_matches(match); i++, g_match_info_next(match, NULL))
        g_string_append_printf(text, "%s a %s at %s", i ? " and" : ":",
                               g_ascii_tolower(*capture(arena, match, 1)) == 'r' ? "read" : "write",
                               file_shown(workspace->root, capture(arena, match, 2)));
    return arena_strdup(arena, text->str);
}

static Result *run_watched(Arena *arena, Workspace *workspace, const Baseline *baseline, const char **log,
                           GError **error)
{
    const char *folder = arena_printf(arena, "%s/reports", workspace->own);
    const char *environment[] = {
        arena_printf(arena, "TSAN_OPTIONS=log_path=%s/log " SANITIZER_OPTIONS, folder),
        arena_printf(arena, "OMP_NUM_THREADS=%d", RACE_THREADS),
        arena_printf(arena, "OMP_TOOL_LIBRARIES=%s", shims_archer()), "KMP_BLOCKTIME=0", "KMP_WARNINGS=0",
        /* UCX, under MPI, would hook the calls that the sanitizer has hooked. */
        "UCX_MEM_EVENTS=no", NULL};
    Run run = {baseline->command, environment, baseline_limit(baseline, SLOWDOWN, SLACK_SECONDS)};
    file_remove_tree(folder);
    /* GCC 12's sanitizer needs addresses that newer kernels randomize away. Children inherit this. */
    int persona = personality(ASK_PERSONA);
    personality((unsigned long)persona | ADDR_NO_RANDOMIZE);
    Result *result = file_make_folder(folder, error) ? result_run(workspace, &run, error) : NULL;
    personality((unsigned long)persona);
    *log = read_logs(arena, workspace, folder);
    return result;
}

static bool watch_run(Trial *trial, Workspace *workspace, Baseline *baseline, bool reorders_fp,
                      Finding *finding, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const char *log;
    g_autoptr(Result) result = run_watched(arena, workspace, baseline, &log, error);
    if (!result)
        return false;
    const char *kind = first_capture(arena, "WARNING: ThreadSanitizer: ([\\w -]*\\w)", log);
    const char *fatal = first_capture(arena, "(FATAL: ThreadSanitizer.*)",
                                      arena_printf(arena, "%s\n%s", log, result->outcome->err->str));
    if (kind)
        *finding = (Finding){VERDICT_RACE,
                             arena_printf(trial->arena, "`%s' shows a %s, as the patched lines are numbered",
                                          baseline->command, describe_race(arena, workspace, kind, log))};
    else if (fatal)
        return error_fail(
            error, "the race check does not run on this machine: %s; `sysctl vm.mmap_rnd_bits=28' may help",
            fatal);
    else if (result->outcome->timed_out)
        *finding = (Finding){
            VERDICT_INCONCLUSIVE,
            arena_printf(trial->arena, "`%s' does not end under the race check; give --run a smaller input",
                         baseline->command)};
    else
        return baseline_judge(trial, baseline, workspace, result, reorders_fp, "under the race check",
                              finding, error);
    return true;
}

static bool watch(Trial *trial, const Patch *patch, bool reorders_fp, Baseline *baseline, Finding *finding,
                  GError **error)
{
    Workspace *workspace;
    return trial_build(trial, patch, FLAVOUR_RACE, baseline->timed, &workspace, finding, error) &&
           (finding->verdict || watch_run(trial, workspace, baseline, reorders_fp, finding, error));
}

/* The sanitizer changes some programs by itself: it optimizes less, and has another qsort and malloc. */
static bool blame(Trial *trial, Baseline *baseline, Finding *finding, GError **error)
{
    Finding own = {0};
    if (!watch(trial, trial->original->patch, false, baseline, &own, error))
        return false;
    if (own.verdict != finding->verdict)
        return true;
    if (own.verdict == VERDICT_DIFFERS && !strstr(finding->detail, "the patched program")) {
        trial_note(trial,
                   "`%s': the race check changes the original's results too, so they are not compared there",
                   baseline->command);
        *finding = (Finding){0};
    } else {
        *finding = (Finding){
            VERDICT_INCONCLUSIVE,
            arena_printf(trial->arena, "the original does not pass the race check either: %s", own.detail)};
    }
    return true;
}

bool race_check(Trial *trial, const Candidate *candidate, const GPtrArray *baselines, Finding *finding,
                GError **error)
{
    EACH (Baseline, baseline, baselines) {
        if (!watch(trial, candidate->racing, candidate->reorders_fp, baseline, finding, error))
            return false;
        if (finding->verdict && finding->verdict != VERDICT_INCONCLUSIVE &&
            !blame(trial, baseline, finding, error))
            return false;
        if (finding->verdict)
            break;
    }
    return true;
}
