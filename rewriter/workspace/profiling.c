#include "workspace/profiling.h"

#include "base/unsaved.h"
#include "base/each.h"
#include "base/file.h"
#include "base/scratch.h"
#include "base/progress.h"
#include "workspace/compiler.h"
#include "workspace/generated.h"
#include "workspace/result.h"
#include "base/store.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

/* Below this much work, a program has done no more than read its arguments. */
static const double LEAST_WORK = 10000;
/* A profiled process is stopped after so many seconds, or after this part of --budget, if that leaves it
 * some. */
static const double DEFAULT_LIMIT = 120, BUDGET_SHARE = 0.5, LEAST_LIMIT = 5;

typedef struct {
    Arena *arena;
    Workspace *workspace;
    const char *incoming; /* becomes the store's profile */
    gint64 started;
    GPtrArray *sources; /* the paths of the new profile's files */
} Profiling;

static const char *run_folder(const Profiling *profiling, guint run)
{
    return arena_printf(profiling->arena, "%s/profile-%u", profiling->workspace->own, run);
}

/* In whole seconds; 0 for none. */
static double limit_of(const Setup *setup)
{
    if (setup->profile_limit > 0)
        return setup->profile_limit < G_MAXINT ? ceil(setup->profile_limit) : 0;
    return setup->budget > 0 ? ceil(CLAMP(BUDGET_SHARE * setup->budget, LEAST_LIMIT, DEFAULT_LIMIT))
                             : DEFAULT_LIMIT;
}

static GPtrArray *run_all(const Profiling *profiling, GError **error)
{
    char **commands = profiling->workspace->setup->runs;
    guint count = g_strv_length(commands);
    Run *runs = ARENA_ARRAY(profiling->arena, Run, count);
    for (guint i = 0; i < count; i++) {
        const char **environment = ARENA_ARRAY(profiling->arena, const char *, 4);
        environment[0] = arena_printf(profiling->arena, "CUTASK_DIR=%s", run_folder(profiling, i));
        environment[1] = "OMP_NUM_THREADS=1";
        environment[2] =
            arena_printf(profiling->arena, "CUTASK_SECONDS=%.0f", limit_of(profiling->workspace->setup));
        runs[i] = (Run){commands[i], environment, 0};
        progress("profiling %s", commands[i]);
    }
    return result_run_all(profiling->workspace, runs, count, error);
}

static bool fail_without_profile(const Setup *setup, const Result *result, const char *command,
                                 GError **error)
{
    if (!setup->build && !strstr(command, "{}"))
        return error_fail(error, "the run `%s' fails to start the program, for which {} must stand", command);
    if (result->outcome->status)
        return result_fail(result, command, error);
    g_autofree char *rival = setup->build ? compiler_describe_rival() : NULL;
    const char *advice =
        setup->build
            ? "the build must compile that program with " CUTASK_CC
              ", and must not clear LIBRARY_PATH or GCC_EXEC_PREFIX, through which cutask adds its flags"
            : "it must start the program with its environment, and let it end by itself";
    return error_fail(error, "the run `%s' left no profile: %s%s%s", command, advice, rival ? ". " : "",
                      rival ? rival : "");
}

/* Whether the run looks broken only because the runtime has stopped it. */
static bool was_stopped(const Result *result, const char *folder)
{
    g_autoptr(Program) program = result->outcome->timed_out ? NULL : profile_load(folder, NULL);
    return program && program->stopped_runs;
}

/* Each process leaves a file. Those of different runs and machines may have one name. */
static bool gather_run(const Profiling *profiling, guint run, const Result *result, GError **error)
{
    Arena *arena = profiling->arena;
    const Setup *setup = profiling->workspace->setup;
    const char *folder = arena_printf(arena, "%s/" STORE_RUNS, run_folder(profiling, run));
    g_autoptr(GPtrArray) names = file_list(folder);
    if (result_is_broken(result) && !was_stopped(result, folder))
        return result_fail(result, setup->runs[run], error);
    if (!names->len)
        return fail_without_profile(setup, result, setup->runs[run], error);
    EACH (const char, name, names) {
        g_autoptr(GBytes) bytes = file_read(arena_printf(arena, "%s/%s", folder, name), error);
        const char *path = arena_printf(arena, "%s/" STORE_RUNS "/%s%u-%s", profiling->incoming,
                                        *name == '.' ? "." : "", run + 1, name);
        if (!bytes || !file_write_bytes(path, bytes, error))
            return false;
    }
    return true;
}

/* Some programs end with another status when all is well, and a run may be there to reach an error branch.
 * So runs count as failed only if none of them shows any result. */
static bool check_statuses(const Setup *setup, const GPtrArray *results, const Program *program,
                           GError **error)
{
    if (program->stopped_runs)
        return true;
    bool any_result = false;
    EACH (const Result, result, results)
        any_result |=
            result->outcome->status == 0 || (program->work >= LEAST_WORK && !result_only_complains(result));
    if (!any_result)
        return result_fail(results->pdata[0], setup->runs[0], error);
    for (guint i = 0; i < results->len; i++) {
        const Result *result = results->pdata[i];
        if (result->outcome->status)
            progress("note: `%s' exits with status %d, which is taken as its result", setup->runs[i],
                     result->outcome->status);
    }
    return true;
}

static bool gather(const Profiling *profiling, GError **error)
{
    const Workspace *workspace = profiling->workspace;
    const char *runs = arena_printf(profiling->arena, "%s/" STORE_RUNS, profiling->incoming);
    g_autoptr(GPtrArray) results = run_all(profiling, error);
    if (!results || !file_make_folder(runs, error))
        return false;
    for (guint i = 0; i < results->len; i++)
        if (!gather_run(profiling, i, results->pdata[i], error))
            return false;
    g_autoptr(Program) program = profile_load(runs, error);
    if (!program || !check_statuses(workspace->setup, results, program, error))
        return false;
    EACH (const ProgramFile, file, program->files)
        g_ptr_array_add(profiling->sources, arena_strdup(profiling->arena, file->path));
    guint loops = 0;
    EACH (const Function, function, program->functions)
        loops += function->loops ? function->loops->len : 0;
    progress("profiled %d run%s: %u functions, %u loops, %u dependences", program->runs,
             program->runs == 1 ? "" : "s", program->functions->len, loops, program->dependences->len);
    if (program->stopped_runs)
        progress("note: %s; for more than %.0f s, give --profile-limit",
                 program_stop_note(profiling->arena, program), limit_of(workspace->setup));
    const char *note = program_threads_note(profiling->arena, program);
    if (note)
        progress("note: %s", note);
    const char *generated = arena_printf(profiling->arena, "%s/" STORE_GENERATED, profiling->incoming);
    return !workspace->setup->build ||
           generated_keep(program, workspace->view, profiling->started, generated, error);
}

/* In one step, unless the folder holds files of the user's. */
static void remove_runs(const Profiling *profiling, const char *runs)
{
    g_autoptr(GPtrArray) names = file_list(runs), ours = g_ptr_array_new();
    EACH (const char, name, names) {
        char *path = arena_printf(profiling->arena, "%s/%s", runs, name);
        if (store_is_run(path))
            g_ptr_array_add(ours, path);
    }
    if (ours->len && ours->len == names->len && !g_file_test(runs, G_FILE_TEST_IS_SYMLINK))
        (void)rename(runs, arena_printf(profiling->arena, "%s/old", profiling->incoming));
    EACH (const char, path, ours)
        unlink(path);
}

/* Only a copy of one of the program's own files could be taken for this profile's. */
static void remove_generated(const Profiling *profiling, const char *folder)
{
    EACH (const char, source, profiling->sources) {
        char *path = arena_printf(profiling->arena, "%s%s", folder, source);
        for (bool gone = *source == '/' && unlink(path) == 0; gone && strcmp(path, folder) != 0;) {
            *strrchr(path, '/') = '\0';
            gone = rmdir(path) == 0;
        }
    }
}

/* Joins a folder that is there already. */
static bool move_in(Arena *arena, const char *from, const char *to, GError **error)
{
    if (!g_file_test(from, G_FILE_TEST_EXISTS))
        return true;
    if (!g_file_test(to, G_FILE_TEST_IS_DIR) || !g_file_test(from, G_FILE_TEST_IS_DIR))
        return rename(from, to) == 0 || file_fail(error, "write", to);
    g_autoptr(GPtrArray) names = file_list(from);
    EACH (const char, name, names)
        if (!move_in(arena, arena_printf(arena, "%s/%s", from, name), arena_printf(arena, "%s/%s", to, name),
                     error))
            return false;
    return true;
}

/* The runs go first and come last, so a kill in between leaves no profile rather than a mixed one. */
static bool publish(const Profiling *profiling, const char *store, GError **error)
{
    Arena *arena = profiling->arena;
    const char *runs = arena_printf(arena, "%s/" STORE_RUNS, store);
    const char *generated = arena_printf(arena, "%s/" STORE_GENERATED, store);
    g_autoptr(Lock) lock = store_lock(store, LOCK_PROFILE_WRITE, error);
    if (!lock)
        return false;
    remove_runs(profiling, runs);
    unlink(arena_printf(arena, "%s/" STORE_MEASUREMENTS, store));
    remove_generated(profiling, generated);
    return move_in(arena, arena_printf(arena, "%s/" STORE_GENERATED, profiling->incoming), generated,
                   error) &&
           move_in(arena, arena_printf(arena, "%s/" STORE_RUNS, profiling->incoming), runs, error);
}

static bool build(Workspace *workspace, GError **error)
{
    progress("building with the profiler");
    g_autoptr(Patch) unsaved = patch_new();
    EACH (const Unsaved, file, unsaved_all())
        patch_add(unsaved, file->path, file->stored, file->text);
    g_autofree char *failure = NULL;
    return workspace_build(workspace, unsaved, &failure, error) &&
           (!failure || error_fail(error, "the program does not build: %s", failure));
}

bool profiling_run(const Setup *setup, const char *store, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autofree char *scratch = store_check(store, error) ? workspace_make_scratch(setup, error) : NULL;
    if (!scratch)
        return false;
    g_autofree char *incoming = scratch_make(store, error);
    Profiling profiling = {arena, workspace_new(setup, scratch, 0, FLAVOUR_PROFILE, false), incoming,
                           g_get_real_time() / G_USEC_PER_SEC, arena_list(arena)};
    bool done = incoming && build(profiling.workspace, error) && gather(&profiling, error) &&
                publish(&profiling, store, error);
    workspace_free(profiling.workspace);
    scratch_remove(scratch);
    if (incoming)
        scratch_remove(incoming);
    return done;
}

Program *profiling_load(const char *store, GError **error)
{
    g_autofree char *runs = g_build_filename(store, STORE_RUNS, NULL);
    g_autofree char *generated = g_build_filename(store, STORE_GENERATED, NULL);
    g_autoptr(Lock) lock = store_lock(store, LOCK_PROFILE_READ, error);
    g_autoptr(Program) program = lock ? profile_load(runs, error) : NULL;
    if (!program)
        return NULL;
    generated_attach(program, generated);
    return profile_check_fresh(program, error) ? g_steal_pointer(&program) : NULL;
}
