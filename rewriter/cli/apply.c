#include "cli/commands.h"

#include "base/each.h"
#include "base/progress.h"
#include "cli/analysis.h"
#include "cli/deliver.h"
#include "cli/summary.h"
#include "profile/profile.h"
#include "patch/buildfiles.h"
#include "prepare/prepare.h"
#include "workspace/compilable.h"

#include <stdio.h>

static bool add_named(const Plan *plan, const char *id, GPtrArray *named, GError **error)
{
    const Suggestion *suggestion = plan_find(plan, id);
    if (!suggestion)
        return error_fail(error, "no suggestion has the ID %s; `parrewrite report' lists them", id);
    if (!suggestion_is_usable(suggestion))
        return error_fail(error, "%s is doubtful: %s\nif you know that it is safe, add --assume %s", id,
                          summary_doubt(suggestion), id);
    EACH (const Suggestion, other, named)
        if (other != suggestion && suggestions_clash(suggestion, other))
            return error_fail(error, "%s and %s overlap, so no patch can hold both; choose one", other->id,
                              id);
    array_add_once(named, suggestion);
    return true;
}

/* A setting goes to each suggestion that offers it. */
static bool turn_knob(Arena *arena, const GPtrArray *choices, const char *setting, GError **error)
{
    GPtrArray *offered = arena_list(arena);
    bool is_taken = false;
    EACH (Choice, choice, choices)
        EACH (const Knob, knob, choice->suggestion->knobs)
            EACH (char, value, knob->values) {
                char *offer = arena_printf(arena, "%s=%s", knob->name, value);
                if (!g_ptr_array_find_with_equal_func(offered, offer, g_str_equal, NULL))
                    g_ptr_array_add(offered, offer);
                if (strcmp(offer, setting) == 0) {
                    choice_set(choice, arena, knob, value);
                    is_taken = true;
                }
            }
    return is_taken || error_fail(error, "--set %s: these suggestions offer %s", setting,
                                  offered->len ? arena_join(arena, "; ", offered) : "no settings");
}

/* Suggestion; the caller owns the array. */
static GPtrArray *find_named(const Options *options, const Plan *plan, GError **error)
{
    g_autoptr(GPtrArray) named = options->all ? plan_choose_all(plan) : g_ptr_array_new();
    for (char **id = options->arguments; *id; id++)
        if (!add_named(plan, *id, named, error))
            return NULL;
    return g_steal_pointer(&named);
}

static GPtrArray *choose(const Options *options, Plan *plan, GError **error)
{
    g_autoptr(GPtrArray) named = find_named(options, plan, error);
    if (!named)
        return NULL;
    if (plan_complete(plan, named))
        return choose(options, plan, error);
    GPtrArray *choices = arena_list(options->arena);
    EACH (const Suggestion, suggestion, named) {
        Choice *choice = ARENA_NEW(options->arena, Choice);
        choice->suggestion = suggestion;
        g_ptr_array_add(choices, choice);
    }
    for (char **setting = options->settings; setting && *setting; setting++)
        if (!turn_knob(options->arena, choices, *setting, error))
            return NULL;
    return choices;
}

/* Takes those out of the choices whose text the compiler refuses. */
static Patch *compilable_patch(const Options *options, const Program *program, GPtrArray *choices,
                               GError **error)
{
    g_autoptr(Patch) patch = patch_from_choices(choices, EMIT_PATCH, error);
    if (!patch || g_strcmp0(g_getenv("CUTASK_COMPILE_CHECK"), "0") == 0)
        return g_steal_pointer(&patch);
    GPtrArray *refusals = compilable_refusals(options->arena, program, choices, patch, error);
    if (!refusals)
        return NULL;
    EACH (const Refusal, refusal, refusals) {
        const Suggestion *suggestion = refusal->choice->suggestion;
        const char *text =
            arena_printf(options->arena, "%s: with the patch of %s, the compiler %s",
                         place_text(options->arena, suggestion->place), suggestion->id, refusal->message);
        if (!options->all) {
            (void)error_fail(error, "%s", text);
            return NULL;
        }
        (void)fprintf(stderr, "parrewrite: %s\n%s is left out\n", text, suggestion->id);
        g_ptr_array_remove(choices, (Choice *)refusal->choice);
    }
    return refusals->len ? patch_from_choices(choices, EMIT_PATCH, error) : g_steal_pointer(&patch);
}

static void describe(Arena *arena, const GPtrArray *choices)
{
    EACH (const Choice, choice, choices) {
        const Suggestion *suggestion = choice->suggestion;
        progress("%s  %s %s(): %s, %s", suggestion->id, place_text(arena, suggestion->place),
                 suggestion->function->name, suggestion->construct, evidence_name(suggestion->evidence));
        summary_caveats(suggestion);
    }
    progress("%s", choices->len ? "the patch is not tried; `parrewrite auto' checks and times what it keeps"
                                : "nothing to apply; `parrewrite report' says why");
}

static const Preparation *named_preparation(const Options *options, const Plan *plan)
{
    const Preparation *preparation = NULL;
    for (char **id = options->arguments; *id && !preparation; id++)
        preparation = prepare_named(options->arena, plan, *id);
    return preparation;
}

/* The suggestions are for the text as it is, so none can go with it. */
static bool write_preparation(const Options *options, const Preparation *preparation, GError **error)
{
    if (options->arguments[1] || options->settings || options->patch_build)
        return error_usage(error, "%s is a preparation, which goes with no other ID, --set or --patch-build",
                           preparation->id);
    progress("%s  %s %s(): %s", preparation->id, place_text(options->arena, preparation->loop->place),
             preparation->loop->function->name, preparation->action);
    if (!deliver_text(options, preparation->patch, error))
        return false;
    progress("next: %sprofile the program again, which is still sequential",
             options->in_place ? "" : "apply the patch, then ");
    return true;
}

static bool run(const Options *options, GError **error)
{
    if (options->all == (options->arguments[0] != NULL))
        return error_usage(error, "give either the IDs of suggestions or --all");
    /* Without a profile, no store is made. */
    bool stored = g_file_test(options->store, G_FILE_TEST_IS_DIR);
    g_autoptr(Lock) lock = stored ? deliver_begin(options, error) : NULL;
    double emitted_share = options->all ? 0 : ANALYSIS_EMITS_NOTHING;
    g_autoptr(Analysis) analysis = lock || !stored ? analysis_load(options, emitted_share, error) : NULL;
    const Preparation *preparation = analysis ? named_preparation(options, analysis->plan) : NULL;
    if (preparation)
        return write_preparation(options, preparation, error);
    GPtrArray *choices = analysis ? choose(options, analysis->plan, error) : NULL;
    g_autoptr(Patch) patch = choices ? compilable_patch(options, analysis->program, choices, error) : NULL;
    if (!patch)
        return false;
    if (options->patch_build && choices->len &&
        !buildfiles_patch(NULL, deliver_is_cxx(choices), patch, error))
        return false;
    describe(options->arena, choices);
    return deliver_patch(options, patch, choices, options->patch_build, error);
}

const Subcommand command_apply = {
    .name = "apply",
    .operands = "ID...",
    .summary = "Rewrite with no trial",
    .groups = OPTIONS_PLAN | OPTIONS_PATCH | OPTIONS_ALL | OPTIONS_KNOBS | OPTIONS_OUTPUT,
    .least_arguments = 0,
    .most_arguments = -1,
    .run = run,
};
