/* The command line and cutask.conf are both split into Words, by the one table. The first overrides the
 * second option by option, and only then are values converted. */
#include "cli/options.h"

#include "base/file.h"

#include <math.h>

#define CONFIGURATION "cutask.conf"

enum { MOST_COUNT = 4096 };

typedef enum { FLAG, TEXT, LIST, COUNT, SECONDS, TOLERANCE } ValueKind;

typedef struct {
    const char *name;
    char letter;
    OptionGroup group;
    ValueKind kind;
    size_t offset;
    const char *placeholder, *help;
} Option;

#define AT(member) offsetof(Options, member)

static const Option TABLE[] = {
    {"build", 0, OPTIONS_PROJECT, TEXT, AT(setup.build), "CMD", "Build with CMD, which changes no real file"},
    {"run", 0, OPTIONS_PROJECT, LIST, AT(setup.runs), "CMD", "Profile and compare CMD; {} is the program"},
    {"scratch", 0, OPTIONS_PROJECT, TEXT, AT(setup.scratch), "DIR", "Keep scratch data in DIR"},
    {"time", 0, OPTIONS_TRIALS, TEXT, AT(setup.time), "CMD",
     "Compare and time CMD (default: the last --run)"},
    {"time-flags", 0, OPTIONS_TRIALS, TEXT, AT(setup.time_flags), "FLAGS", "Add FLAGS to the timed build"},
    {"time-build", 0, OPTIONS_TRIALS, TEXT, AT(setup.time_build), "CMD", "Make the timed build with CMD"},
    {"output", 0, OPTIONS_TRIALS, LIST, AT(setup.outputs), "FILE", "Compare FILE too, which a run writes"},
    {"ignore", 0, OPTIONS_TRIALS, LIST, AT(setup.ignore), "REGEX", "Do not compare lines that match"},
    {"tolerance", 0, OPTIONS_TRIALS, TOLERANCE, AT(setup.tolerance), "REL[,ABS]",
     "Let numbers differ so much"},
    {"check", 0, OPTIONS_TRIALS, TEXT, AT(setup.check), "CMD", "Let CMD judge each run's results"},
    {"threads", 0, OPTIONS_TARGET, COUNT, AT(setup.threads), "N",
     "Plan for N threads, and time on as many as there are (default: all)"},
    {"exact-fp", 0, OPTIONS_TARGET, FLAG, AT(setup.exact_fp), NULL, "Never reorder floating-point sums"},
    {"reorder-fp", 0, OPTIONS_TARGET, FLAG, AT(setup.reorder_fp), NULL,
     "Reorder every floating-point sum and product"},
    {"reseed", 0, OPTIONS_TARGET, FLAG, AT(setup.reseed), NULL, "Give each iteration its own random numbers"},
    {"assume", 0, OPTIONS_ASSUME, LIST, AT(assume), "ID", "Accept a doubtful suggestion"},
    {"only", 0, OPTIONS_SCOPE, LIST, AT(only), "FUNCTION", "Consider only this function"},
    {"effects", 0, OPTIONS_SCOPE, TEXT, AT(effects), "FILE",
     "Read the effects of library functions from FILE"},
    {"timeout", 0, OPTIONS_CHILDREN, SECONDS, AT(setup.timeout), "SECONDS", "End a run that takes longer"},
    {"profile-limit", 0, OPTIONS_CHILDREN, SECONDS, AT(setup.profile_limit), "SECONDS",
     "Profile only so much of a long run"},
    {"launcher", 0, OPTIONS_CHILDREN, TEXT, AT(setup.launcher), "PREFIX",
     "Start runs with PREFIX, as with srun"},
    {"unconfined", 0, OPTIONS_CHILDREN, FLAG, AT(setup.unconfined), NULL,
     "Let builds and runs change real files"},
    {"jobs", 'j', OPTIONS_CHILDREN, COUNT, AT(setup.jobs), "N", "Start N runs at a time"},
    {"budget", 0, OPTIONS_BUDGET, SECONDS, AT(setup.budget), "SECONDS", "End within about this time"},
    {"in-place", 'i', OPTIONS_PATCH, FLAG, AT(in_place), NULL, "Edit the files, and print no patch"},
    {"patch-build", 0, OPTIONS_PATCH, FLAG, AT(patch_build), NULL, "Add -fopenmp to the Make or CMake build"},
    {"all", 0, OPTIONS_ALL, FLAG, AT(all), NULL, "Take every suggestion that is not doubtful"},
    {"set", 0, OPTIONS_KNOBS, LIST, AT(settings), "KNOB=VALUE", "Turn a knob, as tune does"},
    {"format", 0, OPTIONS_FORMAT, TEXT, AT(format), "FORMAT", "text, json, xml, dot, html or sarif"},
    {"parts", 0, OPTIONS_FORMAT, COUNT, AT(parts), "K", "Cut the flow graph into K slices"},
    {"out", 'o', OPTIONS_OUTPUT, TEXT, AT(output), "FILE", "Write to FILE, not to standard output"},
    {"volume", 0, OPTIONS_VOLUME, FLAG, AT(setup.volume), NULL,
     "Count the bytes that move between functions"},
    {"quiet", 'q', OPTIONS_COMMON, FLAG, AT(quiet), NULL, "Print no progress and no summary"},
};

enum { OPTION_COUNT = G_N_ELEMENTS(TABLE) };

/* These say what one call does, and cannot stand in the configuration. */
static const char *const CALL_ONLY[] = {"in-place", "all", "set", "format", "out", NULL};

typedef struct {
    gboolean set[OPTION_COUNT];
    char **values[OPTION_COUNT];
    char **operands;
    char **flags; /* after `--` */
} Words;

static char **keep_list(Arena *arena, char **list)
{
    return arena_keep(arena, list, (GDestroyNotify)g_strfreev);
}

static void add_entries(GOptionContext *context, unsigned groups, Words *words)
{
    GOptionEntry entries[OPTION_COUNT + 2] = {0}, *entry = entries;
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        const Option *option = &TABLE[i];
        bool flag = option->kind == FLAG;
        if (option->group & groups)
            *entry++ = (GOptionEntry){.long_name = option->name,
                                      .short_name = option->letter,
                                      .arg = flag ? G_OPTION_ARG_NONE : G_OPTION_ARG_FILENAME_ARRAY,
                                      .arg_data = flag ? (void *)&words->set[i] : (void *)&words->values[i],
                                      .description = option->help,
                                      .arg_description = option->placeholder};
    }
    *entry =
        (GOptionEntry){G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &words->operands, NULL, NULL};
    g_option_context_add_main_entries(context, entries, NULL);
}

static bool split(Arena *arena, GOptionContext *context, char **given, Words *words, GError **error)
{
    g_autoptr(GStrvBuilder) before = g_strv_builder_new();
    g_strv_builder_add(before, "parrewrite");
    for (; *given && strcmp(*given, "--") != 0; given++)
        g_strv_builder_add(before, *given);
    if (*given)
        words->flags = keep_list(arena, g_strdupv(given + 1));
    g_auto(GStrv) argv = g_strv_builder_end(before);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(context, &argv, &cause))
        return error_usage(error, "%s", cause->message);
    keep_list(arena, words->operands);
    for (size_t i = 0; i < OPTION_COUNT; i++)
        words->set[i] |= keep_list(arena, words->values[i]) != NULL;
    return true;
}

static bool split_call(Arena *arena, const Subcommand *command, char **given, Words *words, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(command->operands);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, "See parrewrite(1) for more.");
    add_entries(context, command->groups | OPTIONS_COMMON, words);
    if (command->entries)
        g_option_context_add_main_entries(context, command->entries, NULL);
    return split(arena, context, given, words, error);
}

/* The file holds words as a shell would read them, on any number of lines. */
static bool split_configuration(Arena *arena, Words *words, GError **error)
{
    g_autofree char *contents = file_read_text(CONFIGURATION, error);
    if (!contents)
        return false;
    g_autofree char *text = g_strconcat("parrewrite\n", contents, "\n", NULL);
    g_auto(GStrv) given = NULL;
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    add_entries(context, ~0U, words);
    if (!g_shell_parse_argv(text, NULL, &given, NULL))
        return error_usage(error, CONFIGURATION ": a quotation mark has no partner");
    if (!split(arena, context, given + 1, words, error)) {
        g_prefix_error(error, CONFIGURATION ": ");
        return false;
    }
    for (size_t i = 0; i < OPTION_COUNT; i++)
        if (words->set[i] && g_strv_contains(CALL_ONLY, TABLE[i].name))
            return error_usage(error, CONFIGURATION ": --%s belongs on the command line", TABLE[i].name);
    return true;
}

static bool read_number(const char *text, double *number)
{
    char *end;
    *number = g_ascii_strtod(text, &end);
    return end > text && !*end && isfinite(*number) && *number >= 0;
}

static bool read_tolerance(const char *text, Tolerance *tolerance)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", 2);
    tolerance->given = true;
    return parts[0] && read_number(parts[0], &tolerance->relative) &&
           (!parts[1] || read_number(parts[1], &tolerance->absolute));
}

static bool convert(const Option *option, char **values, Options *options, GError **error)
{
    void *field = (char *)options + option->offset;
    const char *last = values ? values[g_strv_length(values) - 1] : "";
    gint64 count;
    switch (option->kind) {
    case FLAG:
        *(bool *)field = true;
        return true;
    case TEXT:
        *(const char **)field = last;
        return *last || error_usage(error, "--%s is empty", option->name);
    case LIST:
        *(char ***)field = values;
        return !g_strv_contains((const char *const *)values, "") ||
               error_usage(error, "--%s is empty", option->name);
    case COUNT:
        if (!g_ascii_string_to_signed(last, 10, 1, MOST_COUNT, &count, NULL))
            return error_usage(error, "--%s takes a number from 1 to %d, not `%s'", option->name, MOST_COUNT,
                               last);
        *(int *)field = (int)count;
        return true;
    case SECONDS:
        return (read_number(last, field) && *(double *)field > 0) ||
               error_usage(error, "--%s takes a number of seconds above 0, not `%s'", option->name, last);
    case TOLERANCE:
        return read_tolerance(last, field) ||
               error_usage(error, "--%s takes REL or REL,ABS, such as 1e-6,1e-12, not `%s'", option->name,
                           last);
    }
    return true;
}

static bool take_operands(const Subcommand *command, const Words *call, Options *options, GError **error)
{
    int count = call->operands ? (int)g_strv_length(call->operands) : 0;
    int own = command->most_arguments < 0 ? count : MIN(count, command->most_arguments);
    if (count < command->least_arguments)
        return error_usage(error, "%s needs %s", command->name, command->operands);
    if (own < count && !(command->groups & OPTIONS_PROJECT))
        return error_usage(error, "%s does not take `%s'", command->name, call->operands[own]);
    options->arguments = ARENA_ARRAY(options->arena, char *, own + 1);
    for (int i = 0; i < own; i++)
        options->arguments[i] = call->operands[i];
    options->setup.files = own < count ? call->operands + own : NULL;
    options->setup.flags = call->flags;
    return true;
}

static bool take_values(const Words *words, const Words *stronger, unsigned groups, Options *options,
                        GError **error)
{
    for (size_t i = 0; i < OPTION_COUNT; i++)
        if (words->set[i] && !(stronger && stronger->set[i]) && (TABLE[i].group & groups) &&
            !convert(&TABLE[i], words->values[i], options, error))
            return false;
    return true;
}

/* A project on the command line replaces that of the configuration, whichever form each has. */
static bool take_configuration(const Subcommand *command, const Words *call, Options *options, GError **error)
{
    Setup *setup = &options->setup, before = *setup;
    Words stored = {0};
    if (!split_configuration(options->arena, &stored, error))
        return false;
    if (!take_values(&stored, call, command->groups | OPTIONS_COMMON, options, error)) {
        g_prefix_error(error, CONFIGURATION ": ");
        return false;
    }
    if (before.files) {
        setup->build = before.build;
        setup->time_build = before.time_build;
    } else if (before.build) {
        setup->time_flags = before.time_flags;
    } else if (command->groups & OPTIONS_PROJECT) {
        setup->files = stored.operands;
        setup->flags = setup->flags ? setup->flags : stored.flags;
    }
    return true;
}

static bool check_commands(const Setup *setup, GError **error)
{
    bool placeholder = setup->time && strstr(setup->time, "{}");
    for (char **run = setup->runs; *run; run++)
        placeholder |= strstr(*run, "{}") != NULL;
    if (setup->build && placeholder)
        return error_usage(error,
                           "with --build, name the program in place of {}, as in --run './sim in.dat'");
    return setup->build || !setup->time || strstr(setup->time, "{}") ||
           error_usage(error, "--time `%s' lacks {}, which stands for the built program", setup->time);
}

static bool check_project(const Setup *setup, GError **error)
{
    if (!setup->files && !setup->build)
        return error_usage(error, "name the source files or a compile_commands.json, or give --build CMD");
    if (setup->build && (setup->files || setup->flags))
        return error_usage(error, "give either FILE... -- FLAGS or --build, not both");
    if (setup->time_build && !setup->build)
        return error_usage(error, "--time-build goes with --build; with FILE..., use --time-flags");
    if (!setup->runs)
        return error_usage(error, "say how to run the program, as in --run '%s'",
                           setup->build ? "./sim in.dat" : "{} in.dat");
    for (char **pattern = setup->ignore; pattern && *pattern; pattern++) {
        g_autoptr(GError) cause = NULL;
        g_autoptr(GRegex) regex = g_regex_new(*pattern, G_REGEX_RAW, 0, &cause);
        if (!regex)
            return error_usage(error, "--ignore: %s", cause->message);
    }
    if (setup->time_flags && !g_shell_parse_argv(setup->time_flags, NULL, NULL, NULL))
        return error_usage(error, "--time-flags: cannot split `%s' into words", setup->time_flags);
    return check_commands(setup, error);
}

Options *options_parse(const Subcommand *command, char **words, GError **error)
{
    Arena *arena = arena_new();
    g_autoptr(Options) options = ARENA_NEW(arena, Options);
    options->arena = arena;
    const char *store = g_getenv("CUTASK_DIR");
    options->store = store && *store ? arena_strdup(arena, store) : ".cutask";
    options->setup.threads = (int)g_get_num_processors();
    Words call = {0};
    if (!split_call(arena, command, words, &call, error) || !take_operands(command, &call, options, error) ||
        !take_values(&call, NULL, ~0U, options, error))
        return NULL;
    if (command->groups && g_file_test(CONFIGURATION, G_FILE_TEST_EXISTS) &&
        !take_configuration(command, &call, options, error))
        return NULL;
    if (options->setup.exact_fp && options->setup.reorder_fp) {
        (void)error_usage(error, "give either --exact-fp or --reorder-fp, not both");
        return NULL;
    }
    if ((command->groups & OPTIONS_PROJECT) && !check_project(&options->setup, error))
        return NULL;
    return g_steal_pointer(&options);
}

void options_free(Options *options)
{
    arena_free(options->arena);
}
