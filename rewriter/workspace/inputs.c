#include "workspace/inputs.h"

#include "base/each.h"
#include "base/file.h"
#include "base/gcc.h"
#include "base/text.h"

#include <jansson.h>
#include <unistd.h>

bool input_is_unit(const Input *input)
{
    return code_kind(input->path) >= CODE_C;
}

bool inputs_is_database(const char *file)
{
    return g_str_has_suffix(file, ".json");
}

/* ---- One entry of a database ---- */

/* An entry has its words as a list, or as one command for a shell. */
static char **words_of(const json_t *entry)
{
    const json_t *list = json_object_get(entry, "arguments"), *word;
    const char *command = json_string_value(json_object_get(entry, "command"));
    char **words = NULL;
    if (!json_array_size(list))
        return command && g_shell_parse_argv(command, NULL, &words, NULL) ? words : NULL;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    size_t i;
    json_array_foreach (list, i, word) {
        if (!json_is_string(word))
            return NULL;
        g_strv_builder_add(builder, json_string_value(word));
    }
    return g_strv_builder_end(builder);
}

/* How many words, from this one on, name a file that the compiler writes or say how far it goes. */
static int output_words(const char *word)
{
    if (g_strv_contains((const char *[]){"-o", "-MF", "-MT", "-MQ", "-MJ", NULL}, word))
        return 2;
    return g_regex_match_simple("^-(c$|o|M|Wp,-M)", word, G_REGEX_RAW, 0);
}

static char *resolved(const char *directory, const char *path)
{
    g_autofree char *joined =
        g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(directory, path, NULL);
    return file_real_path(joined);
}

/* The words before the first flag are the compiler, and any wrapper such as ccache. */
static void take_words(Arena *arena, Input *input, char **words)
{
    for (; *words && !strchr("-@", **words); words++)
        input->is_cxx |= g_regex_match_simple("\\+\\+[-.\\d]*$", *words, G_REGEX_RAW, 0);
    GPtrArray *flags = arena_list(arena);
    for (int skipped = 0; *words; words++) {
        skipped = skipped ? skipped : output_words(*words);
        g_autofree char *path = resolved(input->directory, *words);
        if (skipped)
            skipped--;
        else if (strcmp(path, input->path) != 0)
            g_ptr_array_add(flags, arena_strdup(arena, *words));
    }
    g_ptr_array_add(flags, NULL);
    input->flags = (const char *const *)flags->pdata;
}

static Input *read_entry(Arena *arena, const char *folder, const json_t *entry)
{
    const char *directory = json_string_value(json_object_get(entry, "directory"));
    const char *file = json_string_value(json_object_get(entry, "file"));
    g_auto(GStrv) words = words_of(entry);
    if (!directory || !file || !words)
        return NULL;
    Input *input = ARENA_NEW(arena, Input);
    input->directory = arena_keep(arena, resolved(folder, directory), g_free);
    input->path = arena_keep(arena, resolved(input->directory, file), g_free);
    input->is_cxx = code_kind(input->path) == CODE_CXX;
    take_words(arena, input, words);
    return input;
}

/* ---- All files ---- */

typedef struct {
    Arena *arena;
    GPtrArray *inputs;
    GHashTable *entries; /* by path; a file that is built for several targets counts once */
} Reading;

static bool read_database(Reading *reading, const char *path, GError **error)
{
    g_autoptr(GBytes) bytes = file_read(path, error);
    if (!bytes)
        return false;
    const char *text = g_bytes_get_data(bytes, NULL);
    json_error_t cause;
    json_auto_t *entries = json_loads(text + text_mark_length(text), 0, &cause);
    if (!entries)
        return error_fail(error, "%s:%d: %s", path, cause.line, cause.text);
    if (!json_array_size(entries))
        return error_fail(error, "%s is no list of compile commands", path);
    g_autofree char *folder = g_path_get_dirname(path);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        Input *input = read_entry(reading->arena, folder, json_array_get(entries, i));
        if (!input)
            return error_fail(error, "%s: entry %zu needs a directory, a file, and a command or arguments",
                              path, i + 1);
        if (code_kind(input->path) == CODE_HEADER || g_hash_table_contains(reading->entries, input->path))
            continue;
        if (access(input->path, R_OK) != 0)
            return error_fail(
                error,
                "%s names %s, which cannot be read; build the project once, or write the database again",
                path, input->path);
        g_hash_table_insert(reading->entries, (char *)input->path, input);
        g_ptr_array_add(reading->inputs, input);
    }
    return true;
}

static bool add_named(Reading *reading, const char *path, GError **error)
{
    if (access(path, R_OK) != 0)
        return file_fail(error, "read", path);
    g_autofree char *real = file_real_path(path);
    Input *input = g_hash_table_lookup(reading->entries, real);
    if (!input) {
        input = ARENA_NEW(reading->arena, Input);
        *input = (Input){.path = path, .is_cxx = code_kind(path) == CODE_CXX};
        g_ptr_array_add(reading->inputs, input);
    }
    input->is_optional = false;
    return true;
}

GPtrArray *inputs_read(Arena *arena, char *const *files, GError **error)
{
    Reading reading = {
        arena, arena_list(arena),
        arena_keep(arena, g_hash_table_new(g_str_hash, g_str_equal), (GDestroyNotify)g_hash_table_unref)};
    bool names_source = false, has_unit = false;
    for (char *const *file = files; *file; file++) {
        names_source |= code_kind(*file) >= CODE_C;
        if (inputs_is_database(*file) && !read_database(&reading, *file, error))
            return NULL;
    }
    EACH (Input, input, reading.inputs)
        input->is_optional = names_source && input_is_unit(input);
    for (char *const *file = files; *file; file++)
        if (!inputs_is_database(*file) && !add_named(&reading, *file, error))
            return NULL;
    EACH (const Input, input, reading.inputs)
        has_unit |= input_is_unit(input);
    return has_unit || error_fail(error, "none of the files is a C or C++ source") ? reading.inputs : NULL;
}
