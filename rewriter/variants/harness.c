/* One source includes the driver and then defines the variant, which so sees the driver's macros and
 * types. The variant's first declaration starts a clock, and its cleanup stops it. */
#include "variants/harness.h"

#include "base/file.h"
#include "base/text.h"

#include <math.h>
#include <unistd.h>

#define REPORT "cutask-variant-seconds "

/* Only the outermost of nested or concurrent calls counts. */
static const char CLOCK_SOURCE[] =
    "#undef _POSIX_C_SOURCE\n"
    "#define _POSIX_C_SOURCE 200809L\n"
    "#include <stdio.h>\n"
    "#include <time.h>\n"
    "static long depth, called, nanoseconds;\n"
    "static void add_now(long sign)\n"
    "{\n"
    "    struct timespec now;\n"
    "    clock_gettime(CLOCK_MONOTONIC, &now);\n"
    "    __sync_fetch_and_add(&nanoseconds, sign * (now.tv_sec * 1000000000L + now.tv_nsec));\n"
    "}\n"
    "int cutask_enter(void)\n"
    "{\n"
    "    if (__sync_fetch_and_add(&depth, 1) == 0)\n"
    "        add_now(-1);\n"
    "    return 0;\n"
    "}\n"
    "void cutask_leave(int *unused)\n"
    "{\n"
    "    (void)unused;\n"
    "    if (__sync_sub_and_fetch(&depth, 1) == 0) {\n"
    "        add_now(1);\n"
    "        called = 1;\n"
    "    }\n"
    "}\n"
    "__attribute__((destructor)) static void report(void)\n"
    "{\n"
    "    if (called && depth == 0)\n"
    "        fprintf(stderr, \"\\n" REPORT "%lde-9\\n\", nanoseconds + 1);\n"
    "}\n";

struct Harness {
    Arena *arena;
    const StudyRules *rules;
    View *view;
    const char *scratch, *driver;
    bool declares; /* the driver has a prototype of VARIANT */
    int sources;
    GHashTable *surroundings; /* a compiler's command to the hash of what it makes of the driver */
};

static bool mentions(GBytes *text, const char *pattern)
{
    return g_regex_match_simple(pattern, g_bytes_get_data(text, NULL), G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

Harness *harness_new(Arena *arena, const StudyRules *rules, View *view, const char *scratch, GError **error)
{
    g_autoptr(GBytes) text = file_read(rules->driver, error);
    if (!text || !file_write(arena_printf(arena, "%s/clock.c", scratch), CLOCK_SOURCE, -1, error))
        return NULL;
    if (!mentions(text, "\\bVARIANT\\b")) {
        (void)error_fail(error, "%s never calls VARIANT(...), so there is nothing to measure", rules->driver);
        return NULL;
    }
    Harness *harness = ARENA_NEW(arena, Harness);
    *harness =
        (Harness){.arena = arena,
                  .rules = rules,
                  .view = view,
                  .scratch = scratch,
                  .driver = arena_keep(arena, g_canonicalize_filename(rules->driver, NULL), g_free),
                  .declares = mentions(text, "^(?!return|else)[A-Za-z_][\\w \\t*&:<>]*[\\s*&]VARIANT\\s*\\("),
                  .surroundings = arena_keep(arena, g_hash_table_new(g_str_hash, g_str_equal),
                                             (GDestroyNotify)g_hash_table_unref)};
    return harness;
}

static void append_line_mark(GString *text, const char *path, int line)
{
    g_autofree char *escaped = g_strescape(path, NULL);
    g_string_append_printf(text, "#line %d \"%s\"\n", line, escaped);
}

/* The call may come before the definition, which a `static` function would not allow. */
static const char *external_header(const Variant *variant)
{
    const char *header = variant->header;
    while (g_str_has_prefix(header, "static ") || g_str_has_prefix(header, "inline "))
        header += strcspn(header, " ") + 1;
    return header;
}

/* Where the driver has no prototype, VARIANT declares the function at each use. The header's types are
 * known there, and need not be at the top of the file. */
static GString *source_of(const Harness *harness, const Variant *variant)
{
    const char *header = external_header(variant);
    GString *text = g_string_new(NULL);
    if (harness->declares)
        g_string_append_printf(text, "#define VARIANT %s\n", variant->name);
    else
        g_string_append_printf(text, "#define VARIANT (__extension__({ extern %s; &%s; }))\n", header,
                               variant->name);
    g_string_append(text, "#include \"driver\"\nint cutask_enter(void);\nvoid cutask_leave(int *);\n");
    append_line_mark(text, variant->path, 1);
    g_string_append(text, variant->preamble);
    append_line_mark(text, variant->path, variant->body_line);
    g_string_append_printf(text,
                           "__attribute__((noinline)) %s { __attribute__((cleanup(cutask_leave), unused)) "
                           "int cutask_clock = cutask_enter();%s",
                           header, variant->body + 1);
    return text;
}

static void append_include_folder(GString *command, const char *file)
{
    g_autofree char *folder = g_path_get_dirname(file);
    text_append_words(command, (const char *[]){"-iquote", folder, NULL});
}

/* The compiler and its flags are shell words, as in a Makefile. */
static GString *compiler_command(const Harness *harness, const Entry *entry)
{
    bool cxx = entry->variant->cxx || template_path_is_cxx(harness->driver);
    GString *command = g_string_new(NULL);
    g_string_printf(command, "%s %s -x %s", entry->compiler, entry->flags, cxx ? "c++" : "c");
    text_append_words(command,
                      (const char *[]){arena_printf(harness->arena, "-DREAL=%s", entry->precision), NULL});
    append_include_folder(command, harness->driver);
    append_include_folder(command, entry->variant->path);
    return command;
}

/* The driver's own name may hold a quotation mark, so a link stands for it. */
static const char *write_source(Harness *harness, const Entry *entry, GError **error)
{
    const char *link = arena_printf(harness->arena, "%s/driver", harness->scratch);
    const char *path = arena_printf(harness->arena, "%s/%d.c", harness->scratch, ++harness->sources);
    g_autoptr(GString) text = source_of(harness, entry->variant);
    if (harness->sources == 1 && symlink(harness->driver, link) != 0) {
        file_fail(error, "write", link);
        return NULL;
    }
    return file_write(path, text->str, (gssize)text->len, error) ? path : NULL;
}

const char *harness_build_command(Harness *harness, const Entry *entry, const char **program, GError **error)
{
    Arena *arena = harness->arena;
    const char *source = write_source(harness, entry, error);
    if (!source)
        return NULL;
    *program = arena_printf(arena, "%s/%d", harness->scratch, harness->sources);
    g_autoptr(GString) command = compiler_command(harness, entry);
    text_append_words(command, (const char *[]){source, arena_printf(arena, "%s/clock.c", harness->scratch),
                                                "-x", "none", "-o", *program, NULL});
    text_append_words(command, (const char *const *)harness->rules->libraries);
    return arena_printf(arena, "%s -lm", command->str);
}

/* One preprocessor run stands for all of a template's variants. A failure is the build's to report. */
static const char *surroundings_of(Harness *harness, const Entry *entry, GError **error)
{
    g_autoptr(GString) command = compiler_command(harness, entry);
    text_append_words(command, (const char *const *)harness->rules->libraries);
    const char *key = arena_printf(harness->arena, "%s %s", command->str, entry->variant->path);
    const char *hash = g_hash_table_lookup(harness->surroundings, key), *source;
    if (hash || !(source = write_source(harness, entry, error)))
        return hash;
    text_append_words(command, (const char *[]){"-E", "-P", "-dD", source, NULL});
    g_autoptr(GPtrArray) outcomes =
        view_run_all(harness->view, &(Command){.shell = command->str}, 1, 1, true, NULL, error);
    if (!outcomes)
        return NULL;
    const Outcome *outcome = outcomes->pdata[0];
    text_replace(outcome->out, "/" VIEW_OWN, "");
    g_string_append(outcome->out, key);
    hash = arena_keep(harness->arena, g_compute_checksum_for_string(G_CHECKSUM_SHA256, outcome->out->str, -1),
                      g_free);
    g_hash_table_insert(harness->surroundings, (char *)key, (char *)hash);
    return hash;
}

const char *harness_fingerprint(Harness *harness, const Entry *entry, GError **error)
{
    const char *surroundings = surroundings_of(harness, entry, error);
    if (!surroundings)
        return NULL;
    g_autoptr(GString) text = source_of(harness, entry->variant);
    g_string_append(text, surroundings);
    return arena_keep(harness->arena, g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1),
                      g_free);
}

double harness_seconds(const Outcome *outcome)
{
    const char *report = memmem(outcome->err->str, outcome->err->len, "\n" REPORT, strlen(REPORT) + 1);
    return report ? g_ascii_strtod(report + strlen(REPORT) + 1, NULL) : NAN;
}
