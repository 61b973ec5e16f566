#include "report/report.h"

#include "base/file.h"
#include "cli/analysis.h"
#include "cli/commands.h"
#include "cli/deliver.h"
#include "workspace/profiling.h"

static gboolean all;
static const GOptionEntry entries[] = {
    {"all", 0, 0, G_OPTION_ARG_NONE, &all, "List every region, and code that never ran", NULL},
    G_OPTION_ENTRY_NULL,
};

static Analysis *load(const Options *options, const ReportKind *kind, GError **error)
{
    if (kind->needs_plan)
        return analysis_load(options, ANALYSIS_EMITS_NOTHING, error);
    g_autoptr(Analysis) analysis = g_new0(Analysis, 1);
    analysis->program = profiling_load(options->store, error);
    return analysis->program && deliver_check_output(options, analysis->program, error)
               ? g_steal_pointer(&analysis)
               : NULL;
}

static bool write_report(const Options *options, const ReportKind *kind, const char *target, GError **error)
{
    g_autoptr(Analysis) analysis = load(options, kind, error);
    if (!analysis)
        return false;
    Report report = {.arena = options->arena,
                     .program = analysis->program,
                     .plan = analysis->plan,
                     .excerpts = excerpts_new(options->arena),
                     .store = options->store,
                     .target = target,
                     .parts = options->parts,
                     .only = options->only,
                     .all = all};
    g_autoptr(GString) out = g_string_new(NULL);
    return plan_check_only(report.program, report.only, error) && kind->write(&report, out, error) &&
           file_output(options->output, out->str, (gssize)out->len, error);
}

static bool run(const Options *options, GError **error)
{
    const char *view = options->arguments[0], *target = view ? options->arguments[1] : NULL;
    const ReportKind *kind = report_kind(view ? view : "suggestions", options->format, error);
    if (!kind)
        return false;
    bool is_loop = g_str_equal(kind->view, "loop");
    if (is_loop && !target)
        return error_usage(error, "say which loop: report loop FILE:LINE");
    if (!is_loop && target)
        return error_usage(error, "the view `%s' takes no `%s'; --only FUNCTION narrows it", kind->view,
                           target);
    return write_report(options, kind, target, error);
}

const Subcommand command_report = {
    .name = "report",
    .operands = "[VIEW | loop FILE:LINE]",
    .summary = "Show suggestions, prediction, regions, cus, deps, tasks or flow",
    .groups = OPTIONS_PLAN | OPTIONS_FORMAT | OPTIONS_OUTPUT,
    .least_arguments = 0,
    .most_arguments = 2,
    .entries = entries,
    .run = run,
};
