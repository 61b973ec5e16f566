#include "cli/commands.h"

static bool run(const Options *options G_GNUC_UNUSED, GError **error)
{
    return error_fail(error, "verify is not built yet");
}

const Subcommand command_verify = {
    .name = "verify",
    .operands = "PATCH [FILE...] [-- FLAGS]",
    .summary = "Put any patch through the trials",
    .groups = OPTIONS_PROJECT | OPTIONS_TRIALS | OPTIONS_PLAN | OPTIONS_CHILDREN,
    .least_arguments = 1,
    .most_arguments = 1,
    .run = run,
};
