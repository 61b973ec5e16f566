#include "workspace/job.h"

#include "base/file.h"
#include "base/text.h"
#include "workspace/overlay.h"

#include <sys/stat.h>

/* The warden keeps the command's limit. Around it, mounts take time, and a launcher may keep a job waiting.
 */
static const double MOUNT_SECONDS = 600, QUEUE_SECONDS = 24 * 3600;

static void add_all(GPtrArray *argv, const char *const *words)
{
    for (; words && *words; words++)
        g_ptr_array_add(argv, (gpointer)*words);
}

/* The warden sets the environment, so that a library to preload reaches the command alone. */
static const char *const *confined_argv(const Job *job, Arena *arena, const char *const *guard, double limit)
{
    const Command *command = &job->command;
    GPtrArray *argv = arena_list(arena);
    add_all(argv, guard);
    add_all(argv, (const char *[]){job->warden, "-b", job->box, "-C", command->directory, "-t",
                                   arena_printf(arena, "%.3f", limit), NULL});
    add_all(argv, job->orders);
    for (const char *const *entry = command->environment; entry && *entry; entry++)
        add_all(argv, (const char *[]){"-e", *entry, NULL});
    add_all(argv, (const char *[]){"--", NULL});
    add_all(argv, command->shell ? (const char *[]){"/bin/sh", "-c", command->shell, NULL} : command->argv);
    g_ptr_array_add(argv, NULL);
    return (const char *const *)argv->pdata;
}

/* A launcher may start several tasks, as srun does under SLURM_NTASKS. One of them runs the command. */
static bool write_script(const Job *job, Arena *arena, double limit, const char *path, GError **error)
{
    g_autoptr(GString) script = g_string_new("cd ");
    text_append_word(script, job->box);
    g_string_append(script, " || exit\nmkdir once 2>/dev/null || exit 0\nexec </dev/null >out 2>err\n");
    if (job->nested_guard) {
        g_string_append(script, "if [ -d " OVERLAY_MACHINE " ]; then\n");
        text_append_words(script, confined_argv(job, arena, job->nested_guard, limit));
        g_string_append(script, "\nexit 0\nfi\n");
    }
    text_append_words(script, confined_argv(job, arena, job->guard, limit));
    g_string_append(script, "\nexit 0\n");
    return file_write_in_place(path, script->str, script->len, error);
}

bool job_prepare(const Job *job, Arena *arena, Command *command, GError **error)
{
    double limit = job->command.limit > 0 ? job->command.limit : PROCESS_DEFAULT_SECONDS;
    GPtrArray *argv = arena_list(arena);
    if (!job->launcher) {
        *command =
            (Command){.argv = confined_argv(job, arena, job->guard, limit), .limit = limit + MOUNT_SECONDS};
        return true;
    }
    const char *script = arena_printf(arena, "%s/job", job->box);
    GString *launch = arena_text(arena);
    g_string_append(launch, job->launcher);
    text_append_words(launch, (const char *[]){"sh", script, NULL});
    add_all(argv, (const char *[]){job->warden, NULL});
    add_all(argv, job->launcher_orders);
    add_all(argv, (const char *[]){"--", NULL});
    add_all(argv, job->launcher_guard);
    add_all(argv, (const char *[]){"/bin/sh", "-c", launch->str, NULL});
    g_ptr_array_add(argv, NULL);
    *command = (Command){.argv = (const char *const *)argv->pdata,
                         .directory = job->launcher_directory,
                         .limit = limit + QUEUE_SECONDS};
    return write_script(job, arena, limit, script, error);
}

static GBytes *read_box(const Job *job, const char *name)
{
    g_autofree char *path = g_build_filename(job->box, name, NULL);
    return file_read(path, NULL);
}

static void receive(const Job *job, const char *name, GString *text, Outcome *outcome)
{
    g_autofree char *path = g_build_filename(job->box, name, NULL);
    struct stat status;
    outcome->flooded |= stat(path, &status) == 0 && status.st_size > PROCESS_MOST_OUTPUT;
    g_autoptr(GBytes) bytes = outcome->flooded ? NULL : file_read(path, NULL);
    g_string_truncate(text, 0);
    if (bytes)
        text_append_bytes(text, bytes);
}

bool job_collect(const Job *job, Outcome *outcome, bool *started, GError **error)
{
    g_autoptr(GBytes) end = read_box(job, WARDEN_END);
    g_autofree char *log = g_build_filename(job->box, WARDEN_LOG, NULL);
    g_autoptr(GBytes) complaint = !g_file_test(log, G_FILE_TEST_EXISTS) ? read_box(job, "err") : NULL;
    if (job->launcher && !end && !(complaint && g_bytes_get_size(complaint))) {
        g_autofree char *cause = outcome_describe(outcome);
        return error_fail(error, "the launcher `%s' brought back no result: it %s", job->launcher, cause);
    }
    if (job->launcher) {
        receive(job, "out", outcome->out, outcome);
        receive(job, "err", outcome->err, outcome);
    }
    *started = end || outcome->flooded;
    if (!end)
        return true;
    char *rest;
    outcome->status = (int)g_ascii_strtoll(g_bytes_get_data(end, NULL), &rest, 10);
    outcome->seconds = g_ascii_strtod(rest, &rest) * 1e-9;
    int processors = (int)g_ascii_strtoll(rest, &rest, 10);
    outcome->processors = job->launcher ? processors : 0;
    outcome->timed_out = g_ascii_strtoll(rest, NULL, 10) != 0;
    return true;
}

GPtrArray *job_events(const Job *job, Arena *arena)
{
    GPtrArray *events = arena_list(arena);
    g_autoptr(GBytes) log = read_box(job, WARDEN_LOG);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    gsize size = 0;
    const char *records = log ? g_bytes_get_data(log, &size) : "";
    for (const char *record = records; record < records + size; record += strlen(record) + 1) {
        if (!*record || record[1] != '/')
            continue;
        Event *event = g_hash_table_lookup(seen, record);
        if (!event) {
            event = ARENA_NEW(arena, Event);
            *event = (Event){(EventKind)*record, arena_strdup(arena, record + 1), 0};
            g_hash_table_insert(seen, (gpointer)record, event);
            g_ptr_array_add(events, event);
        }
        event->count++;
    }
    return events;
}
