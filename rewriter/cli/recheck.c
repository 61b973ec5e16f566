#include "cli/commands.h"

static bool run(const Options *options G_GNUC_UNUSED, GError **error)
{
    return error_fail(error, "recheck is not built yet");
}

const Subcommand command_recheck = {
    .name = "recheck",
    .operands = "[FILE...] [-- FLAGS]",
    .summary = "Test a patched program's assumptions on new inputs",
    .groups = OPTIONS_PROJECT | OPTIONS_PLAN | OPTIONS_CHILDREN,
    .least_arguments = 0,
    .most_arguments = 0,
    .run = run,
};
