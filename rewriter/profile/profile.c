#include "profile/profile.h"

#include "base/unsaved.h"
#include "base/each.h"
#include "base/file.h"
#include "base/store.h"
#include "common/probes.h"
#include "profile/cus.h"
#include "profile/loader.h"

#include <signal.h>
#include <stdio.h>

#define ADVICE "; profile the program again"

typedef struct {
    Loader *loader;
    const char *path;
    gint64 line;
    uint32_t checksum; /* of the lines before */
    bool has_ended;
    bool is_repeat;     /* an earlier run had the unit that is being read */
    Function *function; /* whose "cus" record may follow */
} Reading;

static bool read_start(Reading *reading, const char *kind, const json_t *record, GError **error)
{
    Program *program = reading->loader->program;
    const char *fault = json_string_value(json_object_get(record, "message"));
    if (!g_str_equal(kind, "run"))
        return error_fail(error, "%s: this is not a profile", reading->path);
    if (unit_number(record, "version") != PROFILE_VERSION)
        return error_fail(error, "%s: the profile is from another version of cutask" ADVICE, reading->path);
    if (fault)
        return error_fail(error, "%s: the profile cannot be used: %s", reading->path, fault);
    program->runs++;
    program->cut_short |= unit_number(record, "signal") != 0;
    program->stopped_runs += unit_number(record, "signal") == SIGXCPU;
    if (unit_flag(record, "volume") && !program->flows)
        program->flows = arena_list(program->arena);
    return true;
}

static bool read_unit(Reading *reading, json_t *record)
{
    Loader *loader = reading->loader;
    const char *id = json_string_value(json_object_get(record, "id"));
    Unit *unit = id ? g_hash_table_lookup(loader->units, id) : NULL;
    reading->is_repeat = unit;
    if (!unit && !(unit = linker_read_unit(loader->linker, record)))
        return false;
    g_hash_table_insert(loader->units, (char *)unit->id, unit);
    g_ptr_array_add(loader->run_units, unit);
    return true;
}

static bool read_record(Reading *reading, const char *kind, json_t *record)
{
    Loader *loader = reading->loader;
    Function *previous = g_steal_pointer(&reading->function);
    if (g_str_equal(kind, "cus"))
        return previous && (previous->regions || cus_read(loader->arena, previous, record));
    if (previous && !previous->is_opaque)
        return false;
    if (g_str_equal(kind, "unit"))
        return read_unit(reading, record);
    if (g_str_equal(kind, "function"))
        return (reading->function = linker_read_function(loader->linker, record));
    if (g_str_equal(kind, "end"))
        return reading->has_ended = unit_number(record, "checksum") == reading->checksum;
    return run_read(loader, kind, record);
}

static bool read_line(Reading *reading, const char *line, size_t length, GError **error)
{
    reading->line++;
    if (reading->is_repeat &&
        (g_str_has_prefix(line, "{\"t\":\"function\"") || g_str_has_prefix(line, "{\"t\":\"cus\"")))
        return true;
    json_auto_t *record = json_loadb(line, length, 0, NULL);
    const char *kind = json_string_value(json_object_get(record, "t"));
    if (reading->line == 1)
        return read_start(reading, kind ? kind : "", record, error);
    if (!kind || reading->has_ended || !read_record(reading, kind, record))
        return error_fail(error, "%s:%" G_GINT64_FORMAT ": the profile is %s" ADVICE, reading->path,
                          reading->line, line[length - 1] == '\n' ? "damaged" : "truncated");
    return true;
}

static bool read_run(Loader *loader, const char *path, GError **error)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return file_fail(error, "read", path);
    Reading reading = {.loader = loader, .path = path};
    g_ptr_array_set_size(loader->run_units, 0);
    g_ptr_array_set_size(loader->run_nodes, 0);
    g_autofree char *line = NULL;
    size_t room = 0;
    bool ok = true;
    for (ssize_t length; ok && (length = getline(&line, &room, file)) > 0;) {
        ok = read_line(&reading, line, (size_t)length, error);
        g_checksum_update(loader->digest, (guchar *)line, length);
        for (ssize_t i = 0; i < length; i++)
            reading.checksum = profile_checksum(reading.checksum, line[i]);
    }
    if (ok && ferror(file))
        ok = file_fail(error, "read", path);
    fclose(file);
    return ok && (reading.has_ended || error_fail(error, "%s: the profile is truncated" ADVICE, path));
}

/* A file that is still being written is hidden, and the user's own files may lie here too. */
static bool read_runs(Loader *loader, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) names = file_list(folder);
    EACH (const char, name, names) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (name[0] != '.' && store_is_run(path) && !read_run(loader, path, error))
            return false;
    }
    return loader->program->runs > 0 ||
           error_fail(error, "there is no profile in %s; run `parrewrite profile' first", folder);
}

Program *profile_load(const char *folder, GError **error)
{
    Arena *arena = arena_new();
    g_autoptr(Program) program = ARENA_NEW(arena, Program);
    *program = (Program){.arena = arena, .contexts = arena_list(arena), .dependences = arena_list(arena)};
    g_autoptr(Arena) scratch = arena_new();
    g_autoptr(Linker) linker = linker_new(program);
    g_autoptr(GHashTable) units = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_MD5);
    Loader loader = {.program = program,
                     .arena = arena,
                     .scratch = scratch,
                     .linker = linker,
                     .digest = digest,
                     .units = units};
    run_prepare(&loader);
    if (!read_runs(&loader, folder, error))
        return NULL;
    program->digest = arena_strdup(arena, g_checksum_get_string(digest));
    linker_finish(linker);
    run_finish(&loader);
    work_compute(program);
    meetings_compute(program);
    return g_steal_pointer(&program);
}

void profile_free(Program *program)
{
    if (program)
        arena_free(program->arena);
}

bool profile_check_fresh(const Program *program, GError **error)
{
    EACH (const ProgramFile, file, program->files) {
        if (file->system || !*file->md5)
            continue;
        g_autoptr(GBytes) bytes = unsaved_read(file->path, NULL);
        g_autofree char *md5 = bytes ? g_compute_checksum_for_bytes(G_CHECKSUM_MD5, bytes) : NULL;
        if (g_strcmp0(md5, file->md5) != 0)
            return error_fail(error, "%s: the profile is stale, since this file %s" ADVICE, file->name,
                              bytes ? "has changed" : "cannot be read");
    }
    return true;
}

const char *place_text(Arena *arena, Place place)
{
    return place.file ? arena_printf(arena, "%s:%d", place.file->name, place.line) : "?";
}

int functions_by_work(gconstpointer a, gconstpointer b)
{
    double first = (*(const Function *const *)a)->work, second = (*(const Function *const *)b)->work;
    return (first < second) - (first > second);
}

bool loop_holds(const Loop *outer, const Loop *inner)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner != NULL;
}

double program_share(const Program *program, double work)
{
    return program->work > 0 ? MIN(work / program->work, 1) : 0;
}

int functions_by_own_work(gconstpointer a, gconstpointer b)
{
    double first = (*(const Function *const *)a)->self_work,
           second = (*(const Function *const *)b)->self_work;
    return (first < second) - (first > second);
}

bool context_is_nested(const Context *context)
{
    for (const Context *above = context->parent; above; above = above->parent)
        if (above->function == context->function)
            return true;
    return false;
}

const char *program_stop_note(Arena *arena, const Program *program)
{
    guint loops = 0, reached = 0;
    EACH (Function, function, program->functions)
        EACH (Loop, loop, function->place.file && !function->place.file->system ? function->loops : NULL) {
            loops++;
            reached += loop->entries > 0;
        }
    return program->stopped_runs
               ? arena_printf(
                     arena,
                     "a run was stopped at its limit of time, so its profile is partial: it has reached %u "
                     "of the %u loops, and is no evidence for code that it entered only once",
                     reached, loops)
               : NULL;
}

const char *program_threads_note(Arena *arena, const Program *program)
{
    enum { MOST_NAMES = 4 };
    GPtrArray *names = arena_list(arena);
    EACH (Function, function, program->functions)
        if (function->runs_beside && function->place.file && !function->place.file->system &&
            names->len <= MOST_NAMES)
            g_ptr_array_add(names, names->len < MOST_NAMES ? arena_printf(arena, "%s()", function->name)
                                                           : "and more");
    return names->len ? arena_printf(arena, "only the first thread is profiled; others ran %s",
                                     arena_join(arena, ", ", names))
                      : NULL;
}

Site site_of_user(Site site)
{
    for (Site at = site; at.stmt; at = (Site){at.context->parent, at.context->call}) {
        const ProgramFile *file = at.stmt->block->function->place.file;
        if (file && !file->system)
            return at;
        if (!at.context || !at.context->parent)
            break;
    }
    return site;
}
