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

static Limit last_passed = LIMIT_COUNT;
static guint passes;

static bool read_percentage(gint64 *percentage)
{
    const char *setting = g_getenv("CUTASK_LIMITS");
    *percentage = 100;
    return !setting || !*setting ||
           g_ascii_string_to_signed(setting, 10, 1, LARGEST_PERCENTAGE, percentage, NULL);
}

bool limits_check(GError **error)
{
    gint64 percentage;
    return read_percentage(&percentage) ||
           error_fail(error, "CUTASK_LIMITS is `%s', but must be a percentage from 1 to %d",
                      g_getenv("CUTASK_LIMITS"), LARGEST_PERCENTAGE);
}

static gint64 percentage(void)
{
    static gint64 known;
    if (!known && !read_percentage(&known))
        known = 100;
    return known;
}

bool limit_is_passed(Limit which, gint64 count)
{
    if (count <= limit(which))
        return false;
    last_passed = which;
    passes++;
    return true;
}

guint limits_count_passes(void)
{
    return passes;
}

Limit limits_take_passed(void)
{
    Limit passed = last_passed;
    last_passed = LIMIT_COUNT;
    return passed;
}

int limit(Limit which)
{
    return (int)MAX(limits[which].value * percentage() / 100, 1);
}

char *limit_describe(Limit which)
{
    return g_strdup_printf("%d %s", limit(which), limits[which].counted);
}
