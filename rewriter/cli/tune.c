#include "cli/commands.h"

static bool run(const Options *options, GError **error)
{
    return auto_run(options, true, error);
}

const Subcommand command_tune = {
    .name = "tune",
    .operands = "[FILE...] [-- FLAGS]",
    .summary = "Search the parameters of a patch",
    .groups = OPTIONS_PROJECT | OPTIONS_TRIALS | OPTIONS_PLAN | OPTIONS_CHILDREN | OPTIONS_BUDGET |
              OPTIONS_PATCH | OPTIONS_OUTPUT,
    .least_arguments = 0,
    .most_arguments = 0,
    .run = run,
};
