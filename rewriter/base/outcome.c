#include "base/process.h"

#include <signal.h>

enum { SIGNALLED = 128, SHOWN_LINES = 8, SHOWN_WIDTH = 240 };

void outcome_free(Outcome *outcome)
{
    if (!outcome)
        return;
    g_string_free(outcome->out, TRUE);
    g_string_free(outcome->err, TRUE);
    g_free(outcome);
}

bool outcome_succeeded(const Outcome *outcome)
{
    return outcome->status == 0 && !outcome_crashed(outcome);
}

bool outcome_crashed(const Outcome *outcome)
{
    return outcome->timed_out || outcome->flooded ||
           (outcome->status > SIGNALLED && outcome->status <= SIGNALLED + SIGSYS);
}

/* From the first line that names an error, as a compiler's does; else the last lines. */
static guint first_telling_line(char **lines)
{
    guint count = g_strv_length(lines);
    for (guint i = 0; i < count; i++)
        if (strstr(lines[i], "error:") || strstr(lines[i], "undefined reference"))
            return i;
    return count > SHOWN_LINES ? count - SHOWN_LINES : 0;
}

static void append_errors(GString *text, const Outcome *outcome)
{
    /* Ninja passes on the compiler's errors on its standard output. */
    bool on_output = !strstr(outcome->err->str, "error:") && strstr(outcome->out->str, "error:");
    g_autofree char *errors = g_strchomp(g_strdup(on_output ? outcome->out->str : outcome->err->str));
    g_auto(GStrv) lines = g_strsplit(errors, "\n", -1);
    guint first = first_telling_line(lines);
    for (guint i = first; lines[i] && i < first + SHOWN_LINES; i++)
        g_string_append_printf(text, "%s\n    %.*s", i == first ? ":" : "", SHOWN_WIDTH, lines[i]);
}

char *outcome_describe(const Outcome *outcome)
{
    GString *text = g_string_new(NULL);
    if (outcome->timed_out)
        g_string_printf(text, "does not end within %.3g s", outcome->seconds);
    else if (outcome->flooded)
        g_string_printf(text, "prints more than the limit of %d MB", PROCESS_MOST_OUTPUT >> 20);
    else if (outcome_crashed(outcome))
        g_string_printf(text, "ends by signal %d (%s)", outcome->status - SIGNALLED,
                        g_strsignal(outcome->status - SIGNALLED));
    else
        g_string_printf(text, "exits with status %d", outcome->status);
    if (!outcome->flooded)
        append_errors(text, outcome);
    return g_string_free(text, FALSE);
}
