#include "cli/commands.h"

static bool run(const Options *options G_GNUC_UNUSED, GError **error)
{
    return error_fail(error, "auto is not built yet");
}

const Subcommand command_auto = {
    .name = "auto",
    .operands = "[FILE...] [-- FLAGS]",
    .summary = "Profile, plan, try, and print the patch that is right and faster",
    .groups = OPTIONS_PROJECT | OPTIONS_TRIALS | OPTIONS_PLAN | OPTIONS_CHILDREN | OPTIONS_BUDGET |
              OPTIONS_PATCH | OPTIONS_OUTPUT,
    .least_arguments = 0,
    .most_arguments = 0,
    .run = run,
};
