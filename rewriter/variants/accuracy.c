#include "variants/accuracy.h"

#include "base/each.h"

#include <math.h>
#include <stdbool.h>

static const char SEPARATORS[] = " \t\r\n,;:=()[]{}";

static bool is_ignored(const char *line, size_t length, const GPtrArray *ignore)
{
    EACH (const GRegex, regex, ignore)
        if (g_regex_match_full(regex, line, (gssize)length, 0, 0, NULL, NULL))
            return true;
    return false;
}

/* The words of the lines that count, with a zero byte after each. */
static GString *words_of(const GString *text, const GPtrArray *ignore)
{
    GString *words = g_string_sized_new(text->len + 1);
    for (const char *line = text->str, *end, *last = line + text->len; line < last; line = end + 1) {
        end = memchr(line, '\n', last - line);
        end = end ? end : last;
        if (is_ignored(line, end - line, ignore))
            continue;
        for (const char *at = line; at <= end; at++)
            if (!strchr(SEPARATORS, *at))
                g_string_append_c(words, *at);
            else if (words->len > 0 && words->str[words->len - 1])
                g_string_append_c(words, '\0');
    }
    return words;
}

static const char *next_word(const char *word)
{
    return word + strlen(word) + 1;
}

/* NAN for a word that is not a finite number. */
static double number_in(const char *word)
{
    char *end;
    double number = g_ascii_strtod(word, &end);
    return *end || !isfinite(number) ? NAN : number;
}

static bool is_whole(const char *word)
{
    return !word[strspn(word, "+-" G_CSET_DIGITS)];
}

static double word_error(const char *word, const char *expected, double least_scale)
{
    if (strcmp(word, expected) == 0)
        return 0;
    double got = number_in(word), wanted = number_in(expected);
    if (got == 0 && wanted == 0)
        return 0;
    if (isnan(got) || isnan(wanted) || (is_whole(word) && is_whole(expected)))
        return INFINITY;
    return fabs(got - wanted) / fmax(fabs(wanted), least_scale);
}

double accuracy_error(const GString *output, const GString *reference, const GPtrArray *ignore)
{
    g_autoptr(GString) got = words_of(output, ignore), wanted = words_of(reference, ignore);
    if (got->len == 0 && wanted->len == 0)
        return NAN;
    double largest = 0, error = 0;
    for (const char *word = wanted->str; *word; word = next_word(word))
        largest = is_whole(word) ? largest : fmax(largest, fabs(number_in(word)));
    const char *word = got->str, *expected = wanted->str;
    for (; *word && *expected; word = next_word(word), expected = next_word(expected))
        error = fmax(error, word_error(word, expected, largest > 0 ? fmin(1, largest) : 1));
    return *word || *expected ? INFINITY : error;
}
