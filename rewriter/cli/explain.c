#include "cli/commands.h"

static bool run(const Options *options G_GNUC_UNUSED, GError **error)
{
    return error_fail(error, "explain is not built yet");
}

const Subcommand command_explain = {
    .name = "explain",
    .operands = "FILE:LINE",
    .summary = "Say why a loop or function is parallel or is not",
    .groups = OPTIONS_PLAN,
    .least_arguments = 1,
    .most_arguments = 1,
    .run = run,
};
