#include "trial/lines.h"

#include "base/each.h"

#include <math.h>

enum { EXCERPT_BEFORE = 60, EXCERPT_WIDTH = 120, MOST_NUMBER_BYTES = 400 };
/* A last place that is a greater part of its number than this says more than how a sum was rounded. */
static const double FINE_PLACE = 1.001e-5;

typedef struct {
    const char *at, *end;
} Cursor;

typedef struct {
    long double value;
    double unit; /* of the last printed place; 0 without a fraction */
    bool real;
} Number;

static bool is_ignored(const Line *line, const GPtrArray *ignore)
{
    size_t length = line->length;
    while (length && strchr("\r\n", line->start[length - 1]))
        length--;
    EACH (const GRegex, regex, ignore)
        if (g_regex_match_full(regex, line->start, (gssize)length, 0, 0, NULL, NULL))
            return true;
    return false;
}

GArray *lines_split(const char *text, size_t size, const GPtrArray *ignore)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(Line));
    Line line = {text, 0, 1};
    for (const char *end = text + size; line.start < end; line.start += line.length, line.number++) {
        const char *newline = memchr(line.start, '\n', (size_t)(end - line.start));
        line.length = (size_t)((newline ? newline + 1 : end) - line.start);
        if (!is_ignored(&line, ignore))
            g_array_append_val(lines, line);
    }
    return lines;
}

int line_order(gconstpointer a, gconstpointer b)
{
    const Line *first = a, *second = b;
    int order = memcmp(first->start, second->start, MIN(first->length, second->length));
    return order ? order : (first->length > second->length) - (first->length < second->length);
}

/* Passes the bytes of a set, at most `most` of them, and counts them. */
static int pass(Cursor *cursor, const char *set, int most)
{
    int count = 0;
    for (; count < most && cursor->at < cursor->end && *cursor->at && strchr(set, *cursor->at); count++)
        cursor->at++;
    return count;
}

static int pass_digits(Cursor *cursor)
{
    return pass(cursor, "0123456789", MOST_NUMBER_BYTES);
}

/* The blanks before a number belong to it, since they vary with its width. */
static bool read_number(Cursor *cursor, Number *number)
{
    Cursor ahead = *cursor;
    pass(&ahead, " ", MOST_NUMBER_BYTES);
    pass(&ahead, "+-", 1);
    int digits = pass_digits(&ahead), places = pass(&ahead, ".", 1) ? pass_digits(&ahead) : 0;
    if (!digits && !places)
        return false;
    Cursor power = ahead;
    const char *exponent = pass(&power, "eE", 1) ? power.at : NULL;
    pass(&power, "+-", 1);
    bool scaled = exponent && pass_digits(&power);
    ahead = scaled ? power : ahead;
    g_autofree char *text = g_strndup(cursor->at, (size_t)(ahead.at - cursor->at));
    double scale = scaled ? g_ascii_strtod(text + (exponent - cursor->at), NULL) : 0;
    *number = (Number){strtold(text, NULL), places ? pow(10, scale - places) : 0, places || scaled};
    *cursor = ahead;
    return true;
}

/* %g drops trailing zeros, so the finer of the two places is the true one. */
static double last_place(const Number *a, const Number *b)
{
    return 1.001 * (a->unit && b->unit ? MIN(a->unit, b->unit) : MAX(a->unit, b->unit));
}

static bool numbers_agree(const Number *a, const Number *b, const Tolerance *tolerance)
{
    long double gap = fabsl(a->value - b->value), size = fmaxl(fabsl(a->value), fabsl(b->value));
    if (a->value == b->value)
        return tolerance->given || !signbit(a->value) == !signbit(b->value);
    if (!isfinite(gap) || !(tolerance->given || a->real || b->real))
        return false;
    double absolute =
        tolerance->given ? tolerance->absolute : fmin(last_place(a, b), FINE_PLACE * (double)size);
    return gap <= tolerance->relative * size || gap <= absolute;
}

/* Moves both cursors past their next numbers. Sets `*alike` to false where the text around those differs. */
static bool next_numbers(Cursor *first, Cursor *second, Number *x, Number *y, bool *alike)
{
    while (first->at < first->end && second->at < second->end) {
        bool is_number = read_number(first, x);
        *alike = is_number == read_number(second, y) && (is_number || *first->at++ == *second->at++);
        if (is_number || !*alike)
            return *alike;
    }
    *alike = first->at == first->end && second->at == second->end;
    return false;
}

bool lines_agree(const Line *a, const Line *b, const Tolerance *tolerance)
{
    Cursor first = {a->start, a->start + a->length}, second = {b->start, b->start + b->length};
    bool alike;
    for (Number x, y; next_numbers(&first, &second, &x, &y, &alike);)
        if (!numbers_agree(&x, &y, tolerance))
            return false;
    return alike;
}

bool lines_agree_but_last_place(const Line *a, const Line *b)
{
    Cursor first = {a->start, a->start + a->length}, second = {b->start, b->start + b->length};
    bool alike;
    for (Number x, y; next_numbers(&first, &second, &x, &y, &alike);)
        if (!(fabsl(x.value - y.value) <= last_place(&x, &y)))
            return false;
    return alike;
}

int field_digits(const Line *field)
{
    Cursor cursor = {field->start, field->start + field->length};
    Number number;
    if (!read_number(&cursor, &number))
        return -1;
    int digits = 0;
    for (const char *at = field->start; at < cursor.at && g_ascii_tolower(*at) != 'e'; at++)
        digits += g_ascii_isdigit(*at) && (digits || *at != '0');
    return digits;
}

bool lines_distance(const Line *a, const Line *b, Distance *distance)
{
    Cursor first = {a->start, a->start + a->length}, second = {b->start, b->start + b->length};
    bool alike;
    *distance = (Distance){0};
    for (Number x, y; next_numbers(&first, &second, &x, &y, &alike);) {
        double gap = x.value == y.value ? 0 : (double)fabsl(x.value - y.value);
        if (!isfinite(gap))
            return false;
        if (gap >= distance->gap)
            *distance = (Distance){gap, (double)fabsl(x.value), x.real || y.real};
    }
    return alike;
}

/* A number takes its sign along, unless that joins it to a word, and both take the letters that follow. */
static void pass_field(Cursor *cursor, bool after_word)
{
    const char *start = cursor->at;
    Number number;
    if (g_ascii_isdigit(*start) || (!after_word && *start && strchr("+-.", *start)))
        read_number(cursor, &number);
    while (cursor->at < cursor->end && g_ascii_isalnum(*cursor->at))
        cursor->at++;
    cursor->at += cursor->at == start;
}

GArray *line_fields(const Line *line)
{
    GArray *fields = g_array_new(FALSE, FALSE, sizeof(Line));
    Cursor cursor = {line->start, line->start + line->length};
    for (pass(&cursor, " ", G_MAXINT); cursor.at < cursor.end; pass(&cursor, " ", G_MAXINT)) {
        Line field = {cursor.at, 0, line->number};
        pass_field(&cursor, cursor.at > line->start && g_ascii_isalnum(cursor.at[-1]));
        field.length = (size_t)(cursor.at - field.start);
        g_array_append_val(fields, field);
    }
    return fields;
}

char *line_shape(const Line *line)
{
    g_autoptr(GArray) fields = line_fields(line);
    GString *shape = g_string_new(NULL);
    for (guint i = 0; i < fields->len; i++) {
        const Line *field = &g_array_index(fields, Line, i);
        bool has_digit = false;
        for (size_t at = 0; at < field->length; at++)
            has_digit |= g_ascii_isdigit(field->start[at]);
        g_string_append_len(shape, has_digit ? "#" : field->start, has_digit ? 1 : (gssize)field->length);
    }
    return g_string_free(shape, FALSE);
}

char *line_excerpt(const Line *line, const Line *other)
{
    size_t same = 0, length = line->length - (line->start[line->length - 1] == '\n');
    while (other && same < MIN(length, other->length) && line->start[same] == other->start[same])
        same++;
    size_t from = same > EXCERPT_BEFORE ? same - EXCERPT_BEFORE : 0, to = MIN(length, from + EXCERPT_WIDTH);
    GString *text = g_string_new(from ? "..." : "");
    bool readable = g_utf8_validate_len(line->start + from, to - from, NULL);
    for (const char *at = line->start + from; at < line->start + to; at++) {
        if (g_ascii_isprint(*at) || (readable && (guchar)*at >= 0x80))
            g_string_append_c(text, *at);
        else
            g_string_append_printf(text, "\\x%02x", (guchar)*at);
    }
    return g_string_free(g_string_append(text, to < length ? "..." : ""), FALSE);
}
