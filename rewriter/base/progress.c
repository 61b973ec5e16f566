#include "base/progress.h"

static void (*current_listener)(const char *line);

void progress_listen(void (*listener)(const char *line))
{
    current_listener = listener;
}

void progress(const char *format, ...)
{
    if (!current_listener)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    current_listener(line);
}
