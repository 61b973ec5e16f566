#include "cli/prepared.h"

#include "base/each.h"
#include "base/process.h"
#include "base/progress.h"
#include "base/scratch.h"
#include "base/unsaved.h"
#include "profile/profile.h"
#include "workspace/profiling.h"
#include "workspace/workspace.h"

enum { MOST_TRIED = 2 };
/* A preparation costs another profile, so it must promise this share of the work, and then save this of the
 * time. */
static const double least_share = 0.1, least_saving = 0.05;

static bool has_come_of(const Preparation *preparation, const Suggestion *suggestion)
{
    const Function *function = preparation->loop->function;
    return strcmp(suggestion->function->symbol, function->symbol) == 0 &&
           strcmp(suggestion->function->unit->source->path, function->unit->source->path) == 0 &&
           suggestion->share >= preparation->freed / 2;
}

bool prepared_is_used(const Prepared *prepared, const GPtrArray *choices)
{
    EACH (const Choice, choice, choices)
        if (has_come_of(prepared->preparation, choice->suggestion))
            return true;
    return false;
}

/* Without an analysis where the prepared program cannot be built or run. */
static Prepared *prepared_new(const Options *options, const Preparation *preparation, Analyzer *analyze,
                              GError **error)
{
    Prepared *prepared = g_new0(Prepared, 1);
    Options own = *options;
    EACH (const Change, change, preparation->patch->changes)
        unsaved_put(change->path, change->before, change->after);
    prepared->preparation = preparation;
    own.store = prepared->store = workspace_make_scratch(&options->setup, error);
    if (own.store && profiling_run(&own.setup, own.store, error))
        prepared->analysis = analyze(&own, error);
    return prepared;
}

bool prepared_find(const Options *options, const Plan *plan, Analyzer *analyze, Prepared **prepared,
                   GError **error)
{
    const GPtrArray *preparations = prepare_all(options->arena, plan, least_share);
    *prepared = NULL;
    for (guint i = 0; i < MIN(preparations->len, MOST_TRIED) && !*prepared; i++) {
        const Preparation *preparation = preparations->pdata[i];
        g_autoptr(GError) fault = NULL;
        progress("%s: trying to %s (%s)", place_text(options->arena, preparation->loop->place),
                 preparation->action, preparation->id);
        g_autoptr(Prepared) tried = prepared_new(options, preparation, analyze, &fault);
        if (fault && process_interruption()) {
            g_propagate_error(error, g_steal_pointer(&fault));
            return false;
        }
        if (tried->analysis && prepare_saving(tried->analysis->plan) >= prepare_saving(plan) + least_saving)
            *prepared = g_steal_pointer(&tried);
        else
            progress("%s is left out: %s", preparation->id,
                     fault ? fault->message : "no more can run in parallel after it");
    }
    return true;
}

void prepared_free(Prepared *prepared)
{
    g_clear_pointer(&prepared->analysis, analysis_free);
    if (prepared->store)
        scratch_remove(prepared->store);
    unsaved_clear();
    g_free(prepared->store);
    g_free(prepared);
}
