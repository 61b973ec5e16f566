#include "source/excerpt.h"

#include "base/text.h"

enum { TAB_WIDTH = 8, WIDEST_QUOTE = 160, REPLACEMENT_CHARACTER = 0xfffd };

struct Excerpts {
    Arena *arena;
    GHashTable *lines; /* ProgramFile to an array of char */
};

Excerpts *excerpts_new(Arena *arena)
{
    Excerpts *excerpts = ARENA_NEW(arena, Excerpts);
    *excerpts = (Excerpts){arena, arena_table(arena)};
    return excerpts;
}

/* A file that cannot be read has no lines: a report is still of use without its quotations. */
static GPtrArray *read_lines(Arena *arena, const char *path)
{
    GPtrArray *lines = arena_list(arena);
    char *text = NULL;
    gsize size = 0;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, &size, NULL))
        return lines;
    arena_keep(arena, text, g_free);
    char *start = text + text_mark_length(text);
    for (char *at = start; at < text + size; at++) {
        if (*at != '\n' && *at != '\r')
            continue;
        bool pair = at[0] == '\r' && at[1] == '\n';
        *at = '\0';
        g_ptr_array_add(lines, start);
        at += pair;
        start = at + 1;
    }
    if (start < text + size)
        g_ptr_array_add(lines, start);
    return lines;
}

const char *excerpt_line(Excerpts *excerpts, const ProgramFile *file, int line)
{
    if (!file)
        return NULL;
    GPtrArray *lines = g_hash_table_lookup(excerpts->lines, file);
    if (!lines) {
        lines = read_lines(excerpts->arena, file->path);
        g_hash_table_insert(excerpts->lines, (gpointer)file, lines);
    }
    return line >= 1 && (guint)line <= lines->len ? lines->pdata[line - 1] : NULL;
}

char *excerpt_printable(const char *bytes, size_t size)
{
    GString *text = g_string_sized_new(size);
    int column = 0;
    for (const char *at = bytes, *end = bytes + size; at < end;) {
        gunichar letter = g_utf8_get_char_validated(at, end - at);
        bool valid = g_unichar_validate(letter);
        letter = valid ? letter : (guchar)*at;
        at = valid ? g_utf8_next_char(at) : at + 1;
        int width = letter == '\t' ? TAB_WIDTH - column % TAB_WIDTH : 1;
        if (letter == '\t' || letter == '\f')
            letter = ' ';
        for (int i = 0; i < width; i++)
            g_string_append_unichar(text, g_unichar_iscntrl(letter) ? REPLACEMENT_CHARACTER : letter);
        column += width;
    }
    return g_string_free(text, FALSE);
}

/* The cells that text takes on a terminal. */
static int display_width(const char *text)
{
    int width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar letter = g_utf8_get_char(text);
        width += g_unichar_iszerowidth(letter) ? 0 : g_unichar_iswide(letter) ? 2 : 1;
    }
    return width;
}

void excerpt_quote(Excerpts *excerpts, Place place, const char *label, GString *out)
{
    const char *line = excerpt_line(excerpts, place.file, place.line);
    if (!line)
        return;
    size_t size = strlen(line);
    size_t caret = place.column > 0 ? MIN((size_t)place.column - 1, size) : strspn(line, " \t");
    /* Of a very long line, only the neighbourhood of the caret is shown. */
    size_t skipped = caret > WIDEST_QUOTE ? caret - WIDEST_QUOTE / 2 : 0;
    size_t shown = MIN(size - skipped, 2 * WIDEST_QUOTE);
    g_autofree char *text = excerpt_printable(line + skipped, shown);
    g_autofree char *before = excerpt_printable(line + skipped, caret - skipped);
    g_string_append_printf(out, "%5d | %s\n", place.line, text);
    g_string_append_printf(out, "      | %*s^%s%s\n", display_width(before), "", label ? " " : "",
                           label ? label : "");
}
