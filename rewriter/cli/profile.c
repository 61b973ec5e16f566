#include "cli/commands.h"

static bool run(const Options *options G_GNUC_UNUSED, GError **error)
{
    return error_fail(error, "profile is not built yet");
}

const Subcommand command_profile = {
    .name = "profile",
    .operands = "[FILE...] [-- FLAGS]",
    .summary = "Build with the plugin, run, and store the profile",
    .groups = OPTIONS_PROJECT | OPTIONS_CHILDREN | OPTIONS_VOLUME,
    .least_arguments = 0,
    .most_arguments = 0,
    .run = run,
};
