/* parrewrite variants: writes the variants of templates, or measures and ranks them. */
#include "base/each.h"
#include "base/file.h"
#include "base/progress.h"
#include "cli/commands.h"
#include "variants/formula.h"
#include "variants/study.h"

#include <math.h>

enum { DEFAULT_REPEAT = 3, MOST_REPEAT = 10000, MOST_THREADS = 4096 };
static const double DEFAULT_TOLERANCE = 1e-6;

static struct {
    char *emit, *driver, *reference, *operations, *out;
    char **sizes, **threads, **compilers, **flags, **precisions, **ignore;
    int repeat;
    double tolerance;
    gboolean fresh;
} given = {.repeat = DEFAULT_REPEAT, .tolerance = DEFAULT_TOLERANCE};

#define TEXT G_OPTION_ARG_FILENAME
#define LIST G_OPTION_ARG_FILENAME_ARRAY

static const GOptionEntry ENTRIES[] = {
    {"emit", 0, 0, TEXT, &given.emit, "Write each variant to DIR/NAME.c", "DIR"},
    {"driver", 0, 0, TEXT, &given.driver, "Measure with FILE, which calls VARIANT(...)", "FILE"},
    {"sizes", 0, 0, LIST, &given.sizes, "Give the driver each of these sizes", "N,..."},
    {"threads", 0, 0, LIST, &given.threads, "Run on each of these thread counts (default: all)", "N,..."},
    {"repeat", 0, 0, G_OPTION_ARG_INT, &given.repeat, "Run each N times (default: 3)", "N"},
    {"compiler", 0, 0, LIST, &given.compilers, "Build with each of these compilers", "CC,..."},
    {"flags", 0, 0, LIST, &given.flags, "Build with FLAGS; repeatable (default: -O2 -fopenmp)", "FLAGS"},
    {"precision", 0, 0, LIST, &given.precisions, "Define REAL as each type (default: double)", "TYPE,..."},
    {"operations", 0, 0, TEXT, &given.operations, "Count so many operations, such as 2*n^3/3", "FORMULA"},
    {"reference", 0, 0, TEXT, &given.reference, "Compare with this variant (default: the first)", "NAME"},
    {"tolerance", 0, 0, G_OPTION_ARG_DOUBLE, &given.tolerance, "Accept this error (default: 1e-6)", "ERROR"},
    {"ignore", 0, 0, LIST, &given.ignore, "Do not compare lines that match", "REGEX"},
    {"out", 'o', 0, TEXT, &given.out, "Keep the results in DIR (default: .cutask/variants)", "DIR"},
    {"fresh", 0, 0, G_OPTION_ARG_NONE, &given.fresh, "Forget the stored runs", NULL},
    {0},
};

/* The distinct values of a repeatable option, each split at `separator`; else `fallback`. */
static GPtrArray *list_of(Arena *arena, char **values, const char *separator, const char *fallback)
{
    GPtrArray *list = arena_list(arena);
    for (; values && *values; values++) {
        g_auto(GStrv) parts = g_strsplit(*values, separator, -1);
        for (char **part = parts; *part; part++)
            if (*g_strstrip(*part) && !g_ptr_array_find_with_equal_func(list, *part, g_str_equal, NULL))
                g_ptr_array_add(list, arena_strdup(arena, *part));
    }
    if (list->len == 0 && fallback)
        g_ptr_array_add(list, (char *)fallback);
    return list;
}

static int by_value(gconstpointer a, gconstpointer b)
{
    double first = g_ascii_strtod(*(char *const *)a, NULL), second = g_ascii_strtod(*(char *const *)b, NULL);
    return (first > second) - (first < second);
}

static bool sort_numbers(GPtrArray *list, const char *option, gint64 least, gint64 most, GError **error)
{
    EACH (const char, number, list)
        if (!g_ascii_string_to_signed(number, 10, least, most, NULL, NULL))
            return error_usage(error, "--%s takes whole numbers from %d on, with commas between, not `%s'",
                               option, (int)least, number);
    g_ptr_array_sort(list, by_value);
    return true;
}

static bool compile_patterns(Arena *arena, GPtrArray *regexes, GError **error)
{
    for (char **pattern = given.ignore; pattern && *pattern; pattern++) {
        g_autoptr(GError) cause = NULL;
        GRegex *regex = g_regex_new(*pattern, G_REGEX_RAW, 0, &cause);
        if (!regex)
            return error_usage(error, "--ignore: %s", cause->message);
        g_ptr_array_add(regexes, arena_keep(arena, regex, (GDestroyNotify)g_regex_unref));
    }
    return true;
}

static bool check_rules(const StudyRules *rules, GError **error)
{
    if (rules->sizes->len == 0)
        return error_usage(error, "--driver needs --sizes, such as --sizes 500,1000");
    if (rules->repeat < 1 || rules->repeat > MOST_REPEAT)
        return error_usage(error, "--repeat takes a number from 1 to %d", MOST_REPEAT);
    if (!isfinite(rules->tolerance) || rules->tolerance < 0)
        return error_usage(error, "--tolerance takes a number from 0 on");
    if (!sort_numbers(rules->sizes, "sizes", 0, G_MAXINT64, error) ||
        !sort_numbers(rules->threads, "threads", 1, MOST_THREADS, error))
        return false;
    const char *largest = rules->sizes->pdata[rules->sizes->len - 1];
    return !rules->operations || isfinite(formula_value(rules->operations, g_ascii_strtod(largest, NULL))) ||
           error_usage(error, "--operations takes a formula in n, such as 2*n^3/3, not `%s'",
                       rules->operations);
}

/* A store may be a folder of the user's, with a folder of this name. Ours has a log of runs from the start.
 */
static bool check_folder(Arena *arena, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) names = file_list(folder);
    return given.out || !names->len ||
           g_file_test(arena_printf(arena, "%s/runs.jsonl", folder), G_FILE_TEST_EXISTS) ||
           error_fail(error, "%s holds files that are not cutask's; name another folder with --out", folder);
}

static bool read_rules(const Options *options, StudyRules *rules, GError **error)
{
    Arena *arena = options->arena;
    *rules = (StudyRules){
        .driver = given.driver,
        .compilers = list_of(arena, given.compilers, ",", ""),
        .flag_sets = list_of(arena, given.flags, "\n", "-O2 -fopenmp"),
        .precisions = list_of(arena, given.precisions, ",", "double"),
        .libraries = options->setup.flags,
        .sizes = list_of(arena, given.sizes, ",", NULL),
        .threads = list_of(arena, given.threads, ",", arena_printf(arena, "%d", options->setup.threads)),
        .repeat = given.repeat,
        .reference = given.reference,
        .operations = given.operations,
        .tolerance = given.tolerance,
        .ignore = arena_list(arena),
        .folder = given.out ? given.out : arena_printf(arena, "%s/variants", options->store),
        .fresh = given.fresh,
        .setup = &options->setup,
    };
    return check_rules(rules, error) && compile_patterns(arena, rules->ignore, error) &&
           check_folder(arena, rules->folder, error);
}

static bool list_names(const GPtrArray *variants, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    EACH (const Variant, variant, variants)
        g_string_append_printf(text, "%s\n", variant->name);
    return file_output(NULL, text->str, -1, error);
}

static bool run(const Options *options, GError **error)
{
    StudyRules rules;
    if (given.driver && !read_rules(options, &rules, error))
        return false;
    if (given.sizes && !given.driver)
        return error_usage(error, "--sizes needs --driver, a program that calls VARIANT(...)");
    const GPtrArray *variants =
        templates_expand(options->arena, (const char *const *)options->arguments, error);
    if (!variants || (given.emit && !variants_emit(variants, given.emit, error)))
        return false;
    if (given.emit)
        progress("wrote %u variant%s to %s", variants->len, variants->len == 1 ? "" : "s", given.emit);
    if (!given.driver)
        return given.emit || list_names(variants, error);
    const Study *study = study_run(options->arena, variants, &rules, error);
    return study && study_write_results(study, error) && file_output(NULL, study_summary(study), -1, error) &&
           study_write_plots(study, error);
}

const Subcommand command_variants = {
    .name = "variants",
    .operands = "TEMPLATE... [-- LIBRARIES]",
    .summary = "Generate and compare the variants of a template",
    .groups = OPTIONS_CHILDREN | OPTIONS_BUDGET,
    .least_arguments = 1,
    .most_arguments = -1,
    .entries = ENTRIES,
    .run = run,
};
