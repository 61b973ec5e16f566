/* One JSON object a line. A kill can cut the last line short, so a line that does not parse is passed over.
 */
#include "variants/runlog.h"

#include "base/file.h"

#include <jansson.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

enum { RUNLOG_VERSION = 1 };

struct RunLog {
    Arena *arena;
    const char *path;
    FILE *file;
    GHashTable *records; /* a key to its list of Record */
};

static void close_file(gpointer file)
{
    (void)fclose(file);
}

static void read_record(RunLog *runlog, json_t *object)
{
    const char *key, *code, *error, *detail = NULL;
    Record *record = ARENA_NEW(runlog->arena, Record);
    if (json_unpack(object, "{s:s, s:s, s:F, s:s, s?s}", "key", &key, "status", &code, "seconds",
                    &record->seconds, "error", &error, "detail", &detail) != 0)
        return;
    while (record->status < STATUS_COUNT && strcmp(status_code(record->status), code) != 0)
        record->status++;
    if (record->status == STATUS_COUNT || (record->status == STATUS_OK && record->seconds <= 0))
        return;
    record->error = g_ascii_strtod(error, NULL);
    record->detail = detail ? arena_strdup(runlog->arena, detail) : NULL;
    if (!g_hash_table_contains(runlog->records, key))
        g_hash_table_insert(runlog->records, arena_strdup(runlog->arena, key), arena_list(runlog->arena));
    g_ptr_array_add(g_hash_table_lookup(runlog->records, key), record);
}

static bool read_records(RunLog *runlog, GError **error)
{
    g_autofree char *line = NULL;
    size_t room = 0;
    bool whole = true;
    for (ssize_t length; (length = getline(&line, &room, runlog->file)) > 0;) {
        json_auto_t *object = json_loadb(line, length, 0, NULL);
        json_int_t version = json_integer_value(json_object_get(object, "version"));
        if (object && version != RUNLOG_VERSION)
            return error_fail(error, "%s is from another version of parrewrite; --fresh starts anew",
                              runlog->path);
        read_record(runlog, object);
        whole = line[length - 1] == '\n';
    }
    return whole || fputc('\n', runlog->file) != EOF || file_fail(error, "write", runlog->path);
}

static bool open_file(RunLog *runlog, bool fresh, GError **error)
{
    if (!(runlog->file = fopen(runlog->path, "a+e")))
        return file_fail(error, "open", runlog->path);
    arena_keep(runlog->arena, runlog->file, close_file);
    if (flock(fileno(runlog->file), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return error_fail(error, "another parrewrite is using %s; wait, or name another folder with --out",
                          runlog->path);
    return !fresh || ftruncate(fileno(runlog->file), 0) == 0 || file_fail(error, "empty", runlog->path);
}

RunLog *runlog_open(Arena *arena, const char *folder, bool fresh, GError **error)
{
    RunLog *runlog = ARENA_NEW(arena, RunLog);
    *runlog = (RunLog){.arena = arena,
                       .path = arena_printf(arena, "%s/runs.jsonl", folder),
                       .records = arena_keep(arena, g_hash_table_new(g_str_hash, g_str_equal),
                                             (GDestroyNotify)g_hash_table_unref)};
    bool ok =
        file_make_folder(folder, error) && open_file(runlog, fresh, error) && read_records(runlog, error);
    return ok ? runlog : NULL;
}

const GPtrArray *runlog_find(const RunLog *runlog, const char *key)
{
    return g_hash_table_lookup(runlog->records, key);
}

/* The error is a string, since JSON has no number for an infinite or unknown one. */
bool runlog_add(RunLog *runlog, const char *key, const Record *record, GError **error)
{
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    json_auto_t *object =
        json_pack("{s:i, s:s, s:s, s:f, s:s, s:s*}", "version", RUNLOG_VERSION, "key", key, "status",
                  status_code(record->status), "seconds", record->seconds, "error",
                  g_ascii_dtostr(number, sizeof number, record->error), "detail", record->detail);
    return (json_dumpf(object, runlog->file, JSON_COMPACT) == 0 && fputc('\n', runlog->file) != EOF &&
            fflush(runlog->file) == 0) ||
           file_fail(error, "write", runlog->path);
}
