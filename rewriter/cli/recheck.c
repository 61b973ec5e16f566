#include "base/each.h"
#include "base/file.h"
#include "base/scratch.h"
#include "base/progress.h"
#include "cli/commands.h"
#include "report/explain.h"
#include "workspace/profiling.h"
#include "workspace/workspace.h"

/* In a store of its own, so that the user's profile and measurements stay. */
static Program *profile_apart(const Setup *setup, GError **error)
{
    g_autofree char *store = workspace_make_scratch(setup, error);
    if (!store)
        return NULL;
    /* An assumption can break at any point of a run. */
    Setup whole = *setup;
    whole.profile_limit = G_MAXDOUBLE;
    Program *program = profiling_run(&whole, store, error) ? profiling_load(store, error) : NULL;
    scratch_remove(store);
    return program;
}

static bool run(const Options *options, GError **error)
{
    Arena *arena = options->arena;
    g_autoptr(Program) program = profile_apart(&options->setup, error);
    Report report = {
        .arena = arena, .program = program, .excerpts = excerpts_new(arena), .only = options->only};
    ClaimQuery query = {arena, program, report.excerpts, options->only};
    GPtrArray *claims = program && plan_check_only(report.program, report.only, error)
                            ? claims_check(&query, options->effects, error)
                            : NULL;
    if (!claims)
        return false;
    g_autoptr(GString) out = g_string_new(NULL);
    guint broken = 0, unreached = 0;
    EACH (const Claim, claim, claims) {
        explain_claim(&report, claim, out);
        broken += claim->seen->len > 0;
        unreached += !claim->reached;
    }
    if (!file_output(NULL, out->str, (gssize)out->len, error))
        return false;
    const char *stated = report_count(arena, claims->len, "assumption");
    if (broken)
        return error_fail(
            error, "these runs break %u of %s; take the patch back, and make it anew with these runs too",
            broken, stated);
    if (claims->len)
        progress("no run breaks the %s%s", stated,
                 unreached ? arena_printf(arena, "; add a --run for the %u that none reached", unreached)
                           : "");
    else
        progress("the program states no assumption, so no input can break one");
    return true;
}

const Subcommand command_recheck = {
    .name = "recheck",
    .operands = "[FILE...] [-- FLAGS]",
    .summary = "Test a patched program's assumptions on new inputs",
    .groups = OPTIONS_PROJECT | OPTIONS_TRIALS | OPTIONS_TARGET | OPTIONS_SCOPE | OPTIONS_CHILDREN,
    .least_arguments = 0,
    .most_arguments = 0,
    .run = run,
};
