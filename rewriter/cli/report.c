#include "cli/commands.h"

static bool run(const Options *options G_GNUC_UNUSED, GError **error)
{
    return error_fail(error, "report is not built yet");
}

const Subcommand command_report = {
    .name = "report",
    .operands = "[VIEW]",
    .summary = "Show suggestions, regions, cus, deps, tasks or flow",
    .groups = OPTIONS_PLAN | OPTIONS_FORMAT | OPTIONS_OUTPUT,
    .least_arguments = 0,
    .most_arguments = 1,
    .run = run,
};
