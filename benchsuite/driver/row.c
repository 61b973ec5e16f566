/* The suite's rows, and parrewrite's work on each. */
#include "bench.h"

#include "base/each.h"
#include "base/file.h"
#include "base/text.h"

#include <jansson.h>

static const char *value_of(const Bench *bench, GKeyFile *file, const char *name, const char *key)
{
    char *value = g_key_file_get_value(file, name, key, NULL);
    return value ? arena_keep(bench->arena, value, g_free) : "";
}

static const char *if_present(const char *path)
{
    return g_file_test(path, G_FILE_TEST_EXISTS) ? path : NULL;
}

static Row *read_row(const Bench *bench, GKeyFile *file, const char *name)
{
    Arena *arena = bench->arena;
    Row *row = ARENA_NEW(arena, Row);
    *row = (Row){.name = arena_strdup(arena, name),
                 .function = value_of(bench, file, name, "function"),
                 .kind = value_of(bench, file, name, "kind"),
                 .prepare = value_of(bench, file, name, "prepare"),
                 .libraries = arena_printf(arena, "%s -lm", value_of(bench, file, name, "libraries")),
                 .run = value_of(bench, file, name, "run"),
                 .time = value_of(bench, file, name, "time"),
                 .reference = if_present(arena_printf(arena, "%s/references/%s.patch", bench->suite, name)),
                 .effects = if_present(arena_printf(arena, "%s/programs/%s.effects", bench->suite, name)),
                 .assume = g_key_file_get_boolean(file, name, "assume", NULL),
                 .folder = arena_printf(arena, "%s/%s", bench->out, name)};
    return row;
}

bool rows_load(Bench *bench, char **names, GError **error)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    const char *path = arena_printf(bench->arena, "%s/suite.conf", bench->suite);
    if (!g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, error)) {
        g_prefix_error(error, "%s: ", path);
        return false;
    }
    g_auto(GStrv) all = g_key_file_get_groups(file, NULL);
    bench->rows = arena_list(bench->arena);
    for (char **name = *names ? names : all; *name; name++) {
        if (!g_key_file_has_group(file, *name))
            return error_usage(error, "%s has no row `%s'", path, *name);
        g_ptr_array_add(bench->rows, read_row(bench, file, *name));
    }
    return true;
}

const Outcome *row_shell(const Bench *bench, const Row *row, const char *folder, const char *command,
                         GError **error)
{
    const char *directory = arena_printf(bench->arena, "%s/%s", row->folder, folder);
    Outcome *outcome = process_run(&(Command){.shell = command, .directory = directory}, error);
    if (!outcome || outcome_succeeded(arena_keep(bench->arena, outcome, (GDestroyNotify)outcome_free)))
        return outcome;
    g_autofree char *cause = outcome_describe(outcome);
    (void)error_fail(error, "`%s' %s", command, cause);
    return NULL;
}

bool row_prepare(const Bench *bench, const Row *row, GError **error)
{
    g_autoptr(GString) command = g_string_new("cp");
    const char *program = arena_printf(bench->arena, "%s/programs/%s", bench->suite, row->name);
    const char *ending = g_file_test(program, G_FILE_TEST_IS_DIR) ? "/." : ".c";
    text_append_words(command,
                      (const char *[]){"-R", arena_printf(bench->arena, "%s%s", program, ending), ".", NULL});
    if (*row->prepare)
        g_string_append_printf(command, " && %s", row->prepare);
    file_remove_tree(row->folder);
    return file_make_folder(arena_printf(bench->arena, "%s/source", row->folder), error) &&
           row_shell(bench, row, "source", command->str, error);
}

/* `parrewrite WORDS`, then the row's declared effects. */
static GString *parrewrite(const Row *row, const char *const *words)
{
    GString *command = g_string_new("CUTASK_DIR=../store parrewrite");
    text_append_words(command, words);
    if (row->effects)
        text_append_words(command, (const char *[]){"--effects", row->effects, NULL});
    return command;
}

static bool has_member(json_t *object, const char *key, const char *value)
{
    return g_strcmp0(json_string_value(json_object_get(object, key)), value) == 0;
}

static const char *intended_in(const Bench *bench, const Row *row, json_t *report, GError **error)
{
    size_t index;
    json_t *entry;
    json_array_foreach (json_object_get(report, "suggestions"), index, entry)
        if (has_member(entry, "function", row->function) && has_member(entry, "kind", row->kind) &&
            has_member(entry, "evidence", "doubtful") == row->assume)
            return arena_strdup(bench->arena, json_string_value(json_object_get(entry, "id")));
    (void)error_fail(error, "%s() gets no %s suggestion of the kind `%s'", row->function,
                     row->assume ? "doubtful" : "usable", row->kind);
    return NULL;
}

const char *row_find_suggestion(const Bench *bench, const Row *row, GError **error)
{
    g_autoptr(GString) profile = g_string_new("CUTASK_DIR=../store parrewrite profile --run ");
    text_append_word(profile, row->run);
    g_string_append_printf(profile, " *.c -- %s", row->libraries);
    g_autoptr(GString) report = parrewrite(row, (const char *[]){"report", "--format", "json", NULL});
    const Outcome *outcome = row_shell(bench, row, "source", profile->str, error);
    if (!outcome || !(outcome = row_shell(bench, row, "source", report->str, error)))
        return NULL;
    json_auto_t *root = json_loads(outcome->out->str, 0, NULL);
    return intended_in(bench, row, root, error);
}

static bool write_untuned(const Bench *bench, const Row *row, const char *assumed, GError **error)
{
    const char *threads = arena_printf(bench->arena, "%d", bench_most_threads(bench));
    g_autoptr(GString) command = parrewrite(
        row, (const char *[]){"apply", "--threads", threads, assumed ? "--assume" : NULL, assumed, NULL});
    gsize without_ids = command->len;
    EACH (const Measurement, each, row->measurements->suggestions)
        if (each->verdict == VERDICT_KEPT)
            text_append_words(command, (const char *[]){each->id, NULL});
    if (command->len == without_ids)
        g_string_assign(command, ":");
    g_string_append(command, " >../untuned.patch");
    return row_shell(bench, row, "source", command->str, error);
}

bool row_run_auto(const Bench *bench, Row *row, GError **error)
{
    Arena *arena = bench->arena;
    const char *assumed = row->assume ? row_find_suggestion(bench, row, error) : NULL;
    if (row->assume && !assumed)
        return false;
    g_autoptr(GString) command = parrewrite(
        row, (const char *[]){bench->measured[UNTUNED] ? "tune" : "auto", "--threads",
                              arena_printf(arena, "%d", bench_most_threads(bench)), "--run", row->run,
                              "--time", row->time, assumed ? "--assume" : NULL, assumed, NULL});
    g_string_append_printf(command, " *.c -- %s >../cutask.patch", row->libraries);
    const Outcome *outcome = row_shell(bench, row, "source", command->str, error);
    if (!outcome ||
        !file_write(arena_printf(arena, "%s/auto.log", row->folder), outcome->err->str, -1, error))
        return false;
    Measurements *measurements = measurements_load(arena_printf(arena, "%s/store", row->folder), error);
    if (!measurements)
        return !*error && error_fail(error, "parrewrite stored no measurements");
    row->measurements = arena_keep(arena, measurements, (GDestroyNotify)measurements_free);
    return !bench->measured[UNTUNED] || write_untuned(bench, row, assumed, error);
}
