#include "base/limits.h"

#include <glib.h>

enum { LARGEST_PERCENTAGE = 10000 };

static const struct {
    int value;
    const char *counted;
} limits[] = {
#define LIMIT(name, value, counted) {value, counted},
#include "base/limits.def"
#undef LIMIT
};

static gint64 percentage(void)
{
    static gint64 known;
    if (!known) {
        const char *setting = g_getenv("CUTASK_LIMITS");
        if (!setting || !g_ascii_string_to_signed(setting, 10, 1, LARGEST_PERCENTAGE, &known, NULL))
            known = 100;
    }
    return known;
}

int limit(Limit which)
{
    return (int)MAX(limits[which].value * percentage() / 100, 1);
}

char *limit_describe(Limit which)
{
    return g_strdup_printf("%d %s", limit(which), limits[which].counted);
}
