#include "workspace/profiling.h"

#include "base/each.h"
#include "base/file.h"
#include "base/progress.h"
#include "workspace/generated.h"
#include "workspace/result.h"
#include "base/store.h"

#include <stdio.h>

/* Below this much work, a program has done no more than read its arguments. */
static const double LEAST_WORK = 10000;

typedef struct {
    Arena *arena;
    Workspace *workspace;
    const char *incoming; /* becomes the store's profile */
    gint64 started;
} Profiling;

static const char *run_folder(const Profiling *profiling, guint run)
{
    return arena_printf(profiling->arena, "%s/profile-%u", profiling->workspace->own, run);
}

static GPtrArray *run_all(const Profiling *profiling, GError **error)
{
    char **commands = profiling->workspace->setup->runs;
    guint count = g_strv_length(commands);
    Run *runs = ARENA_ARRAY(profiling->arena, Run, count);
    for (guint i = 0; i < count; i++) {
        const char **environment = ARENA_ARRAY(profiling->arena, const char *, 3);
        environment[0] = arena_printf(profiling->arena, "CUTASK_DIR=%s", run_folder(profiling, i));
        environment[1] = "OMP_NUM_THREADS=1";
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
    return error_fail(error, "the run `%s' left no profile: %s", command,
                      setup->build
                          ? "the build must compile that program with " CUTASK_CC
                            ", in this directory, and keep LIBRARY_PATH in its environment; that compiler "
                            "must have no specs file of its own"
                          : "it must start the program with its environment, and let it end by itself");
}

/* Each process leaves a file. Those of different runs and machines may have one name. */
static bool gather_run(const Profiling *profiling, guint run, const Result *result, GError **error)
{
    Arena *arena = profiling->arena;
    const Setup *setup = profiling->workspace->setup;
    const char *folder = arena_printf(arena, "%s/" STORE_RUNS, run_folder(profiling, run));
    g_autoptr(GPtrArray) names = file_list(folder);
    if (result_is_broken(result))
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
    guint loops = 0;
    EACH (const Function, function, program->functions)
        loops += function->loops ? function->loops->len : 0;
    progress("profiled %d run%s: %u functions, %u loops, %u dependences", program->runs,
             program->runs == 1 ? "" : "s", program->functions->len, loops, program->dependences->len);
    const char *generated = arena_printf(profiling->arena, "%s/" STORE_GENERATED, profiling->incoming);
    return !workspace->setup->build ||
           generated_keep(program, workspace->mirror, profiling->started, generated, error);
}

/* The runs go first and come last, so a kill in between leaves no profile rather than a mixed one. */
static bool publish(const Profiling *profiling, const char *store, GError **error)
{
    Arena *arena = profiling->arena;
    const char *parts[] = {STORE_RUNS, STORE_MEASUREMENTS, STORE_GENERATED};
    g_autoptr(Lock) lock = store_lock(store, LOCK_PROFILE_WRITE, error);
    if (!lock)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        (void)rename(arena_printf(arena, "%s/%s", store, parts[i]),
                     arena_printf(arena, "%s/old-%s", profiling->incoming, parts[i]));
    for (size_t i = G_N_ELEMENTS(parts); i-- > 0;) {
        const char *from = arena_printf(arena, "%s/%s", profiling->incoming, parts[i]);
        const char *to = arena_printf(arena, "%s/%s", store, parts[i]);
        if (g_file_test(from, G_FILE_TEST_EXISTS) && rename(from, to) != 0)
            return file_fail(error, "write", to);
    }
    return true;
}

static bool build(Workspace *workspace, GError **error)
{
    progress("building with the profiler");
    g_autoptr(Patch) none = patch_new();
    g_autofree char *failure = NULL;
    return workspace_build(workspace, none, &failure, error) &&
           (!failure || error_fail(error, "the program does not build: %s", failure));
}

bool profiling_run(const Setup *setup, const char *store, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autofree char *scratch = workspace_make_scratch(setup, error);
    if (!scratch)
        return false;
    Profiling profiling = {arena, workspace_new(setup, scratch, 0, FLAVOUR_PROFILE, false),
                           arena_printf(arena, "%s/incoming", store), g_get_real_time() / G_USEC_PER_SEC};
    file_remove_tree(profiling.incoming);
    bool done =
        build(profiling.workspace, error) && gather(&profiling, error) && publish(&profiling, store, error);
    workspace_free(profiling.workspace);
    file_remove_tree(scratch);
    file_remove_tree(profiling.incoming);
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
