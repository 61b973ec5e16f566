#include "cli/commands.h"

static bool run(const Options *options G_GNUC_UNUSED, GError **error)
{
    return error_fail(error, "apply is not built yet");
}

const Subcommand command_apply = {
    .name = "apply",
    .operands = "ID...",
    .summary = "Rewrite with no trial",
    .groups = OPTIONS_PLAN | OPTIONS_PATCH | OPTIONS_ALL | OPTIONS_OUTPUT,
    .least_arguments = 0,
    .most_arguments = -1,
    .run = run,
};
