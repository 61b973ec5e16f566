#include "cli/commands.h"

static bool run(const Options *options G_GNUC_UNUSED, GError **error)
{
    return error_fail(error, "variants is not built yet");
}

const Subcommand command_variants = {
    .name = "variants",
    .operands = "TEMPLATE...",
    .summary = "Generate and compare the variants of a template",
    .groups = OPTIONS_CHILDREN | OPTIONS_BUDGET,
    .least_arguments = 1,
    .most_arguments = -1,
    .run = run,
};
