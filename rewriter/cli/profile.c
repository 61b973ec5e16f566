#include "cli/commands.h"

#include "cli/deliver.h"
#include "workspace/profiling.h"

static bool run(const Options *options, GError **error)
{
    g_autoptr(Lock) lock = deliver_begin(options, error);
    return lock && profiling_run(&options->setup, options->store, error);
}

const Subcommand command_profile = {
    .name = "profile",
    .operands = "[FILE...] [-- FLAGS]",
    .summary = "Build with the plugin, run, and store the profile",
    .groups = OPTIONS_PROJECT | OPTIONS_TRIALS | OPTIONS_CHILDREN | OPTIONS_VOLUME,
    .least_arguments = 0,
    .most_arguments = 0,
    .run = run,
};
