#include "base/file.h"
#include "cli/analysis.h"
#include "cli/commands.h"
#include "report/explain.h"

static gboolean all;
static const GOptionEntry entries[] = {
    {"all", 0, 0, G_OPTION_ARG_NONE, &all, "Give every reason, not only the first few", NULL},
    G_OPTION_ENTRY_NULL,
};

static bool run(const Options *options, GError **error)
{
    g_autoptr(Analysis) analysis = analysis_load(options, ANALYSIS_EMITS_NOTHING, error);
    Target target;
    if (!analysis || !target_find(analysis->plan, options->arguments[0], &target, error))
        return false;
    Report report = {.arena = options->arena,
                     .program = analysis->program,
                     .plan = analysis->plan,
                     .excerpts = excerpts_new(options->arena),
                     .all = all};
    g_autoptr(GString) out = g_string_new(NULL);
    explain_write(&report, &target, out);
    return file_output(NULL, out->str, (gssize)out->len, error);
}

const Subcommand command_explain = {
    .name = "explain",
    .operands = "FILE:LINE | ID",
    .summary = "Say why a loop or function is parallel or is not",
    .groups = OPTIONS_PLAN,
    .least_arguments = 1,
    .most_arguments = 1,
    .entries = entries,
    .run = run,
};
