/* A space outside a literal can become a line break, after a backslash where the line is a directive. No
 * token changes by that. Only __LINE__ can tell, so a line whose number a #line has just set is left whole.
 */
#include "source/breaks.h"

#include "source/scan.h"

enum { TAB_COLUMNS = 8, SHORTEST_PIECE = 16 };

typedef enum { GAP_NONE, GAP_IN_CODE, GAP_IN_COMMENT } Gap;

typedef struct {
    const SourceFile *file;
    const char *text;
    const guint8 *gaps; /* Gap, for each byte */
    GString *result;
} Breaker;

/* The caller owns the array. */
static guint8 *find_gaps(const GString *text)
{
    SourceFile lexed = {.text = text->str, .size = text->len};
    guint8 *gaps = g_new0(guint8, text->len + 1);
    for (size_t at = 0, next; at < text->len; at = next) {
        bool is_comment = strncmp(text->str + at, "/*", 2) == 0;
        bool is_separator = text->str[at] == '\'' && at && g_ascii_isdigit(text->str[at - 1]);
        const char *end = is_comment ? strstr(text->str + at + 2, "*/") : NULL;
        next = end ? (size_t)(end + 2 - text->str) : is_separator ? at + 1 : scan_next(&lexed, at);
        gaps[at] = text->str[at] == ' ' ? GAP_IN_CODE : GAP_NONE;
        for (size_t inside = at; end && inside < next; inside++)
            gaps[inside] = text->str[inside] == ' ' ? GAP_IN_COMMENT : GAP_NONE;
    }
    return gaps;
}

static int column_after(int column, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        column += text[i] == '\t' ? TAB_COLUMNS - column % TAB_COLUMNS : (text[i] & 0xC0) != 0x80;
    return column;
}

static bool ends_with(const char *gap, const char *word)
{
    return strncmp(gap - strlen(word), word, strlen(word)) == 0;
}

/* How much a break at a space hides of the line's structure. */
static int harm_of(const char *gap, int depth, bool is_pragma)
{
    if (gap[1] == '(' && g_ascii_isalpha(gap[-1]))
        return 8;
    if (gap[-1] == ';' || (is_pragma && depth <= 0))
        return 0;
    if (gap[-1] == ',' || ends_with(gap, "||"))
        return 1;
    if (ends_with(gap, "&&") || gap[1] == '?' || gap[1] == ':')
        return 2;
    return ends_with(gap, " =") || ends_with(gap, "+=") || ends_with(gap, "-=") ? 3 : 5;
}

/* The best space in `rest`, which starts in `column`; or the first one past the limit; or 0. */
static size_t choose_gap(const Breaker *breaker, Span rest, int column, bool is_pragma)
{
    const char *text = breaker->text;
    size_t best = 0;
    int least = G_MAXINT, depth = 0, last = WIDEST_LINE - (int)strlen(" \\");
    for (size_t at = rest.begin; at + 2 < rest.end; column = column_after(column, text + at++, 1)) {
        depth += (text[at] == '(' || text[at] == '[') - (text[at] == ')' || text[at] == ']');
        if (!breaker->gaps[at] || at < rest.begin + SHORTEST_PIECE || text[at - 1] == ' ' ||
            text[at - 1] == '\\' || text[at + 1] == '#' || strncmp(text + at + 1, "*/", 2) == 0)
            continue;
        if (column > last)
            return best ? best : at;
        int cost = 24 * depth + 8 * harm_of(text + at, depth, is_pragma) + (last - column) / 2;
        best = cost <= least ? at : best;
        least = MIN(least, cost);
    }
    return best;
}

static void put_broken(Breaker *breaker, Span line, size_t code)
{
    const char *text = breaker->text;
    bool is_directive =
        text[code] == '#' || scan_is_continued(text, line.begin) || text[line.end - 1] == '\\';
    bool is_pragma = strncmp(text + code, "#pragma", strlen("#pragma")) == 0;
    const char *step = breaker->gaps[code + 2] == GAP_IN_COMMENT ? "   " : "    ";
    int indent = column_after(0, text + line.begin, code - line.begin), column = indent;
    g_string_append_len(breaker->result, text + line.begin, (gssize)(code - line.begin));
    Span rest = {code, line.end};
    while (column_after(column, text + rest.begin, rest.end - rest.begin) > WIDEST_LINE) {
        size_t gap = choose_gap(breaker, rest, column, is_pragma);
        if (!gap)
            break;
        g_string_append_len(breaker->result, text + rest.begin, (gssize)(gap - rest.begin));
        g_string_append_printf(breaker->result, "%s%s%.*s%s", is_directive ? " \\" : "",
                               breaker->file->newline, (int)(code - line.begin), text + line.begin, step);
        rest.begin = gap + strspn(text + gap, " ");
        column = indent + (int)strlen(step);
    }
    g_string_append_len(breaker->result, text + rest.begin, (gssize)(rest.end - rest.begin));
}

GBytes *breaks_apply(const SourceFile *file, const GString *text)
{
    g_autofree guint8 *gaps = find_gaps(text);
    Breaker breaker = {file, text->str, gaps, g_string_sized_new(text->len)};
    bool is_numbered = false;
    for (size_t at = 0; at < text->len;) {
        Span line = {at, at + strcspn(text->str + at, "\r\n")};
        size_t code = at + strspn(text->str + at, " \t");
        if (column_after(0, text->str + at, line.end - at) > WIDEST_LINE && !is_numbered &&
            !memmem(file->text, file->size, text->str + code, line.end - code))
            put_broken(&breaker, line, code);
        else
            g_string_append_len(breaker.result, text->str + at, (gssize)(line.end - at));
        is_numbered = strncmp(text->str + code, "#line ", strlen("#line ")) == 0;
        at = MIN(line.end + MAX(strspn(text->str + line.end, "\r\n"), 1), text->len);
        g_string_append_len(breaker.result, text->str + line.end, (gssize)(at - line.end));
    }
    return g_string_free_to_bytes(breaker.result);
}
