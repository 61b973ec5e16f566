#include "routine/format.h"

#include <glib.h>

/* Also has an 'm' for each %m of printf, and a '$' for each numbered argument. */
static GString *format_letters(const char *format, bool scans)
{
    GString *letters = g_string_new(NULL);
    for (const char *at = format; (at = strchr(at, '%')) && at[1]; at++) {
        size_t length = strspn(++at, scans ? "0123456789$*'hlLqjztm" : "0123456789$.*-+ #'IhlLqjzZt");
        bool skipped = scans && memchr(at, '*', length);
        for (; length > 0; length--, at++)
            if (*at == '$' || (*at == '*' && !scans))
                g_string_append_c(letters, *at);
        if (!*at)
            break;
        if (*at != '%' && !skipped)
            g_string_append_c(letters, *at);
        if (scans && *at == '[') {
            /* A bracket that comes first belongs to the set. */
            at += at[1] == '^' ? 2 : 1;
            at = *at ? strchr(at + 1, ']') : NULL;
        }
        if (!at)
            break;
    }
    return letters;
}

char *format_conversions(const char *format, bool scans)
{
    GString *letters = format_letters(format, scans);
    g_string_replace(letters, "m", "", 0);
    return g_string_free(letters, strchr(letters->str, '$') != NULL);
}

bool format_prints_errno(const char *format)
{
    g_autoptr(GString) letters = format_letters(format, false);
    return strchr(letters->str, 'm') != NULL;
}
