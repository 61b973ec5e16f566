#include "cli/commands.h"

static bool run(const Options *options G_GNUC_UNUSED, GError **error)
{
    return error_fail(error, "undo is not built yet");
}

const Subcommand command_undo = {
    .name = "undo",
    .operands = "",
    .summary = "Restore what the last -i changed",
    .groups = 0,
    .least_arguments = 0,
    .most_arguments = 0,
    .run = run,
};
