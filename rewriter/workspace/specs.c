/* self_spec acts like flags after the user's, and "%<x" in it removes the user's -x. link_ssp stands on the
 * linker's line after the user's objects and before libc: there the shims are taken only when called, and
 * move no code of the user's. Under -nodefaultlibs GCC leaves it out, and endfile serves. */
#include "workspace/specs.h"

#include "workspace/compiler.h"
#include "workspace/shims.h"

static void add_word(GString *spec, const char *option, const char *value)
{
    g_string_append_printf(spec, " %s", option);
    for (const char *at = value; *at; at++) {
        if (strchr(" \t\\%|{};:", *at))
            g_string_append_c(spec, '\\');
        g_string_append_c(spec, *at);
    }
}

static bool add_installed(GString *spec, const char *option, const char *name, GError **error)
{
    g_autofree char *path = shims_path(name, error);
    if (path)
        add_word(spec, option, path);
    return path != NULL;
}

/* The runtime serves one thread, so directives are ignored; but the code that the user's own -fopenmp selects
 * is the code to profile. */
static bool add_profile(GString *flags, GString *libraries, const char *top, const Setup *setup,
                        GError **error)
{
    g_string_append(flags, " %{fopenmp:-D_OPENMP=201511 -pthread} %<fopenmp -Wno-unknown-pragmas -Wno-error");
    g_string_append(libraries, " --push-state --as-needed -lgomp --pop-state");
    if (!add_installed(flags, "-fplugin=", "cutask.so", error))
        return false;
    if (*top)
        add_word(flags, "-fplugin-arg-cutask-strip=", top);
    if (setup->volume)
        g_string_append(flags, " -fplugin-arg-cutask-volume");
    return true;
}

/* -u links the clock in even where a sanitizer's library has the same functions, and the waits where a static
 * libc calls them after the shims were searched. */
static bool add_shims(GString *libraries, GString *link, GError **error)
{
    g_string_append(link, " %{!nostdlib:%{!nodefaultlibs:-u cutask_seed_fill -u cutask_rounding_start"
                          " %{static|static-pie:-u __wrap_nanosleep}}}");
    for (const char *const *name = SHIMS_CLOCKED; *name; name++)
        add_word(link, "--wrap=", *name);
    bool found = add_installed(libraries, "", "libshims.a", error);
    /* The shim of omp_get_wtime may be the only user of libgomp, and comes after the driver's -lgomp. */
    g_string_append(libraries, " %{fopenmp:-lgomp}");
    return found;
}

/* The -lgomp that -fopenmp adds finds LLVM's runtime under that name. */
static bool add_race(GString *flags, GString *libraries, GString *link, GError **error)
{
    if (!g_file_test(shims_archer(), G_FILE_TEST_EXISTS))
        return error_fail(error, "the race check needs %s; configure and install cutask again",
                          shims_archer());
    g_string_append(flags,
                    " %<static %<static-pie %<flto* -fopenmp -fno-sanitize=all -fsanitize=thread -g -O1 -w"
                    " -U_FORTIFY_SOURCE");
    for (const char *const *name = SHIMS_INTERCEPTED; *name; name++)
        add_word(flags, "-fno-builtin-", *name);
    for (const char *const *name = SHIMS_WATCHED; *name; name++) {
        add_word(flags, "-fno-builtin-", *name);
        add_word(link, "--wrap=", *name);
    }
    for (const char *const *name = SHIMS_DELAYED; *name; name++)
        add_word(link, "--wrap=", *name);
    g_string_append(link, " %{!nostdlib:%{!nodefaultlibs:-u cutask_note_start}}");
    add_word(link, "-L", shims_openmp());
    add_word(link, "-rpath=", shims_openmp());
    return add_shims(libraries, link, error);
}

static void add_time_flags(GString *flags, const Setup *setup)
{
    g_auto(GStrv) words = NULL;
    if (setup->time_flags && g_shell_parse_argv(setup->time_flags, NULL, &words, NULL))
        for (char **word = words; *word; word++)
            add_word(flags, "", *word);
}

bool specs_write(const char *folder, const char *top, const Setup *setup, Flavour flavour, bool timed,
                 GError **error)
{
    g_autoptr(GString) flags = g_string_new(NULL), libraries = g_string_new(NULL), link = g_string_new(NULL);
    if (timed)
        add_time_flags(flags, setup);
    if (flavour == FLAVOUR_PLAIN || flavour == FLAVOUR_OPENMP)
        g_string_append(flags, flavour == FLAVOUR_OPENMP ? " -fopenmp" : " -Wno-unknown-pragmas");
    bool ready = flavour == FLAVOUR_PROFILE ? add_profile(flags, libraries, top, setup, error)
                 : flavour == FLAVOUR_RACE  ? add_race(flags, libraries, link, error)
                                            : add_shims(libraries, link, error);
    if (!ready)
        return false;
    g_autoptr(GString) specs = g_string_new(NULL);
    g_string_printf(specs, "*self_spec:\n+%s\n\n*link_ssp:\n+%s\n\n*endfile:\n+ %%{nodefaultlibs:%s}\n\n",
                    flags->str, libraries->str, libraries->str);
    if (link->len)
        g_string_append_printf(specs, "*link:\n+ %%{!r:%s}\n\n", link->str);
    return compiler_extend(folder, specs->str, error);
}
