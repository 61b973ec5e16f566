#include "source/scan.h"

#include "base/text.h"

size_t scan_blanks_back(const char *text, size_t offset)
{
    while (offset > 0 && (text[offset - 1] == ' ' || text[offset - 1] == '\t'))
        offset--;
    return offset;
}

bool scan_starts_line(const char *text, size_t offset)
{
    if (offset <= text_mark_length(text))
        return offset == text_mark_length(text);
    return text[offset - 1] == '\n' || (text[offset - 1] == '\r' && text[offset] != '\n');
}

bool scan_is_first_in_line(const char *text, size_t offset)
{
    return scan_starts_line(text, scan_blanks_back(text, offset));
}

bool scan_is_continued(const char *text, size_t offset)
{
    offset -= offset > 0 && text[offset - 1] == '\n';
    offset -= offset > 0 && text[offset - 1] == '\r';
    offset = scan_blanks_back(text, offset);
    return offset > 0 && text[offset - 1] == '\\';
}

static bool starts(const SourceFile *file, size_t offset, const char *prefix)
{
    return strncmp(file->text + offset, prefix, strlen(prefix)) == 0;
}

static size_t past(const SourceFile *file, size_t offset, const char *end)
{
    const char *found = memmem(file->text + offset, file->size - offset, end, strlen(end));
    return found ? (size_t)(found - file->text) + strlen(end) : file->size;
}

static bool ends_line(const SourceFile *file, size_t offset)
{
    const char *text = file->text;
    return offset >= file->size ||
           ((text[offset] == '\r' || text[offset] == '\n') && !scan_is_continued(text, offset + 1));
}

static size_t line_end(const SourceFile *file, size_t offset)
{
    while (!ends_line(file, offset))
        offset++;
    return offset;
}

size_t scan_trailing_comments(const SourceFile *file, size_t offset)
{
    for (;;) {
        offset += strspn(file->text + offset, " \t");
        if (starts(file, offset, "//"))
            return line_end(file, offset);
        if (!starts(file, offset, "/*"))
            return offset;
        offset = past(file, offset + 2, "*/");
    }
}

size_t scan_own_comments(const SourceFile *file, size_t offset)
{
    size_t end = scan_trailing_comments(file, offset), next = end + strspn(file->text + end, " \t\r\n");
    bool is_label = starts(file, next, "case ") || starts(file, next, "default:");
    return is_label ? offset : end;
}

size_t scan_next(const SourceFile *file, size_t offset)
{
    const char *text = file->text + offset;
    if (starts(file, offset, "//"))
        return line_end(file, offset);
    size_t tag = starts(file, offset, "R\"") ? strcspn(text + 2, " ()\\\"\t\r\n") : 0;
    if (starts(file, offset, "R\"") && text[2 + tag] == '(') {
        g_autofree char *end = g_strdup_printf(")%.*s\"", (int)tag, text + 2);
        return past(file, offset, end);
    }
    if (*text != '"' && *text != '\'')
        return offset + 1;
    /* A quote without a partner in its line is an apostrophe or a digit separator. */
    for (size_t at = offset + 1; !ends_line(file, at); at += file->text[at] == '\\' ? 2 : 1)
        if (file->text[at] == *text)
            return at + 1;
    return offset + 1;
}

/* ---- Includes ---- */

/* The end of a directive, without its trailing comment. */
static size_t directive_end(const SourceFile *file, size_t offset)
{
    size_t next;
    while (!ends_line(file, next = scan_trailing_comments(file, offset)))
        offset = scan_next(file, next);
    return offset;
}

/* What is known within one branch of an #if; it is forgotten where the branch ends. */
typedef struct {
    IncludeSpot spot;
    int merit; /* 3 after a system header, 2 after another header, 1 after any directive */
} Level;

static void read_directive(GArray *levels, const char *directive, size_t end, const char *name,
                           bool after_code)
{
    directive += strspn(directive, "# \t");
    bool closes = g_str_has_prefix(directive, "endif"), alternates = g_str_has_prefix(directive, "el");
    if ((closes || alternates) && levels->len > 1)
        g_array_set_size(levels, levels->len - 1);
    if (alternates || g_str_has_prefix(directive, "if")) {
        Level outer = g_array_index(levels, Level, levels->len - 1);
        g_array_append_val(levels, outer);
        return;
    }
    Level *level = &g_array_index(levels, Level, levels->len - 1);
    int merit = 1;
    if (g_str_has_prefix(directive, "include")) {
        const char *operand = directive + strlen("include");
        operand += strspn(operand, " \t");
        merit = *operand == '<' ? 3 : 2;
        level->spot.present |= g_str_has_prefix(operand, name);
    }
    if (!after_code && merit >= level->merit)
        *level = (Level){{level->spot.present, true, end}, merit};
}

/* The spot lies before all code, and after the directives there, which may select libc's features. */
IncludeSpot scan_include_spot(const SourceFile *file, size_t limit, const char *name)
{
    size_t at = text_mark_length(file->text);
    Level top = {{false, false, at}, 0};
    /* A comment that a blank line follows is the file's own, and stays first. */
    size_t heading = at;
    while (starts(file, heading, "/*") || starts(file, heading, "//")) {
        heading = past(file, scan_trailing_comments(file, heading), "\n");
        if (heading < limit && ends_line(file, heading))
            top.spot.offset = past(file, heading, "\n");
    }
    g_autoptr(GArray) levels = g_array_new(FALSE, FALSE, sizeof(Level));
    g_array_append_val(levels, top);
    for (bool after_code = false; (at = scan_trailing_comments(file, at)) < limit;) {
        if (file->text[at] == '#') {
            size_t end = directive_end(file, at);
            read_directive(levels, file->text + at, end, name, after_code);
            at = end;
        } else {
            after_code |= !g_ascii_isspace(file->text[at]);
            at = scan_next(file, at);
        }
    }
    return g_array_index(levels, Level, levels->len - 1).spot;
}
