/* Reads a file of declared effects. Each line becomes a row like those of common/libc.h:
 *
 *     compress2(dest, size, source, length, level): writes dest, updates size[8], reads source[length]
 */
#include "routine/effects.h"

#include "base/error.h"
#include "base/file.h"
#include "profile/costs.h"

/* A function is declared because it matters, so it counts as heavy unless its line says otherwise. */
enum { USUAL_COST = 100000 };

typedef struct {
    Arena *arena;
    LibcFunction *row;
    char **parameters;
    int range_count;
} Declaration;

/* The groups of a match, after the whole; or NULL. A group that took no part is "". */
static char **match(Arena *arena, const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL;
    if (!g_regex_match(regex, text, 0, &found))
        return NULL;
    int count = g_regex_get_capture_count(regex);
    char **groups = ARENA_ARRAY(arena, char *, count);
    for (int i = 0; i < count; i++)
        groups[i] = arena_keep(arena, g_match_info_fetch(found, i + 1), g_free);
    return groups;
}

static char **split_list(Arena *arena, const char *text)
{
    char **items = arena_keep(arena, g_strsplit(text, ",", -1), (GDestroyNotify)g_strfreev);
    for (char **item = items; *item; item++)
        g_strstrip(*item);
    return items;
}

static bool read_parameter(const Declaration *declaration, const char *name, int *index, GError **error)
{
    for (*index = 0; declaration->parameters[*index]; ++*index)
        if (strcmp(declaration->parameters[*index], name) == 0)
            return true;
    return error_fail(error, "`%s' is no parameter of %s", name, declaration->row->name);
}

static bool read_number(const char *text, int *number, GError **error)
{
    guint64 value;
    if (!g_ascii_string_to_unsigned(text, 10, 1, G_MAXINT, &value, NULL))
        return error_fail(error, "`%s' is no number from 1 to %d", text, G_MAXINT);
    *number = (int)value;
    return true;
}

static bool read_extent(const Declaration *declaration, const char *text, LibcRange *range, GError **error)
{
    char **factors = match(declaration->arena, "^(\\w+)\\s*\\*\\s*(\\w+)$", text);
    range->extent = !*text                        ? LIBC_UNSIZED
                    : strcmp(text, "string") == 0 ? LIBC_STRING
                    : factors                     ? LIBC_PRODUCT
                    : g_ascii_isdigit(*text)      ? LIBC_BYTES
                                                  : LIBC_COUNT;
    if (factors)
        return read_parameter(declaration, factors[0], &range->n, error) &&
               read_parameter(declaration, factors[1], &range->m, error);
    if (range->extent == LIBC_BYTES)
        return read_number(text, &range->n, error);
    return range->extent != LIBC_COUNT || read_parameter(declaration, text, &range->n, error);
}

/* `words` are the verb, the pointer and the extent. */
static bool read_range(Declaration *declaration, char **words, GError **error)
{
    if (declaration->range_count == LIBC_MOST_RANGES)
        return error_fail(error, "a function can read and write at most %d ranges", LIBC_MOST_RANGES);
    LibcRange *range = &declaration->row->ranges[declaration->range_count++];
    range->mode = *words[0] == 'r' ? LIBC_READS : *words[0] == 'w' ? LIBC_WRITES : LIBC_UPDATES;
    return read_parameter(declaration, words[1], &range->pointer, error) &&
           read_extent(declaration, words[2], range, error);
}

static bool read_effect(Declaration *declaration, const char *text, GError **error)
{
    Arena *arena = declaration->arena;
    LibcFunction *row = declaration->row;
    char **words = match(arena, "^(reads|writes|updates)\\s+(\\w+)\\s*(?:\\[\\s*(.*?)\\s*\\])?$", text);
    if (words)
        return read_range(declaration, words, error);
    if ((words = match(arena, "^cost\\s+(\\w+)$", text)))
        return read_number(words[0], &row->cost, error);
    if ((words = match(arena, "^state\\s+(\\w+)$", text))) {
        if (row->state)
            return error_fail(error, "a function can change one state only");
        row->state = words[0];
        return true;
    }
    if ((words = match(arena, "^(input|output)\\s+(\\w+)$", text))) {
        if (row->flags & LIBC_STREAM)
            return error_fail(error, "a function can use one stream only");
        row->flags |= LIBC_STREAM | (*words[0] == 'i' ? LIBC_INPUT : LIBC_OUTPUT);
        return read_parameter(declaration, words[1], &row->stream, error);
    }
    return strcmp(text, "pure") == 0 ||
           error_fail(error,
                      "`%s' is no effect; write reads, writes, updates, state, input, output, cost or pure",
                      text);
}

static bool read_line(Routines *routines, const char *line, GError **error)
{
    Arena *arena = routines->arena;
    char **parts = match(arena, "^(\\w+)\\s*\\(([\\w\\s,]*)\\)\\s*:\\s*(.+)$", line);
    if (!parts)
        return error_fail(error, "expected NAME(PARAMETER, ...): EFFECT, ...");
    Declaration declaration = {arena, ARENA_NEW(arena, LibcFunction), split_list(arena, parts[1]), 0};
    *declaration.row = (LibcFunction){.name = parts[0], .cost = USUAL_COST};
    for (char **effect = split_list(arena, parts[2]); *effect; effect++)
        if (!read_effect(&declaration, *effect, error))
            return false;
    costs_add(routines->program, parts[0], declaration.row->cost);
    return g_hash_table_insert(routines->declared, parts[0], declaration.row) ||
           error_fail(error, "%s is declared twice", parts[0]);
}

bool effects_read(Routines *routines, const char *path, GError **error)
{
    g_autofree char *text = file_read_text(path, error);
    if (!text)
        return false;
    routines->effects_text = arena_strdup(routines->arena, text);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (int i = 0; lines[i]; i++) {
        lines[i][strcspn(lines[i], "#")] = '\0';
        if (*g_strstrip(lines[i]) && !read_line(routines, lines[i], error)) {
            g_prefix_error(error, "%s:%d: ", path, i + 1);
            return false;
        }
    }
    return true;
}
