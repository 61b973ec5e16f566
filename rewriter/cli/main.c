/* parrewrite: finds the command, runs it, and turns its error into a message and an exit status. */
#include "base/file.h"
#include "base/limits.h"
#include "base/process.h"
#include "base/progress.h"
#include "base/scratch.h"
#include "cli/commands.h"
#include "workspace/workspace.h"

#include <locale.h>
#include <signal.h>
#include <stdio.h>

static const Subcommand *const COMMANDS[] = {
    &command_auto,   &command_profile, &command_report,  &command_explain, &command_apply,
    &command_verify, &command_undo,    &command_recheck, &command_tune,    &command_variants,
};

static bool print_help(GError **error)
{
    g_autoptr(GString) text =
        g_string_new("Usage: parrewrite COMMAND [OPTION...]\n\n"
                     "Turns a sequential C or C++ program into a measured OpenMP patch.\n\n");
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        g_string_append_printf(text, "  %-9s %s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
    g_string_append(text,
                    "\nFor example:\n"
                    "  parrewrite auto --run '{} small.in' --time '{} large.in' sim.c -- -lm > speed.patch\n"
                    "  parrewrite auto --build make --run './sim in.dat' -i\n\n"
                    "`parrewrite COMMAND --help' lists a command's options. See parrewrite(1) for more.\n");
    return file_output(NULL, text->str, -1, error);
}

static void print_progress(const char *line)
{
    (void)fprintf(stderr, "%s\n", line);
}

static bool run_command(const Subcommand *command, char **words, GError **error)
{
    g_autofree char *name = g_strconcat("parrewrite ", command->name, NULL);
    g_set_prgname(name);
    g_autoptr(Options) options = options_parse(command, words, error);
    if (!options || !limits_check(error))
        return false;
    if (!options->quiet)
        progress_listen(print_progress);
    if (command->groups & OPTIONS_CHILDREN)
        process_catch_interrupts();
    workspace_sweep(&options->setup);
    scratch_sweep(options->store);
    return command->run(options, error);
}

static bool dispatch(char **words, GError **error)
{
    if (!words[0])
        return error_usage(error, "name a command");
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, words[0]))
        return print_help(error);
    if (strcmp(words[0], "--version") == 0)
        return file_output(NULL, "parrewrite (cutask) " CUTASK_VERSION "\n", -1, error);
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        if (strcmp(words[0], COMMANDS[i]->name) == 0)
            return run_command(COMMANDS[i], words + 1, error);
    return error_usage(error, "`%s' is not a command", words[0]);
}

static int complain(const GError *error)
{
    bool wrong_call = g_error_matches(error, CUTASK_ERROR, CUTASK_ERROR_USAGE);
    (void)fprintf(stderr, "parrewrite: %s\n", error->message);
    if (wrong_call)
        (void)fprintf(stderr, "Try `%s --help'.\n", g_get_prgname() ? g_get_prgname() : "parrewrite");
    return wrong_call ? CUTASK_ERROR_USAGE : CUTASK_ERROR_FAILED;
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    /* Numbers keep their decimal point in every locale. */
    (void)setlocale(LC_CTYPE, "");
    /* A run must get the threads that it is given, or the race check would see nothing. */
    g_unsetenv("OMP_DYNAMIC");
    g_unsetenv("OMP_THREAD_LIMIT");
    g_unsetenv("OMP_MAX_ACTIVE_LEVELS");
    g_autoptr(GError) error = NULL;
    int status = dispatch(argv + 1, &error) ? 0 : complain(error);
    /* A shell stops its script only if the signal ends this process too. */
    if (process_interruption()) {
        (void)signal(process_interruption(), SIG_DFL);
        (void)raise(process_interruption());
    }
    return status;
}
