#include "cli/analysis.h"

#include "cli/deliver.h"
#include "emit/emit.h"
#include "patch/preview.h"
#include "workspace/profiling.h"

Analysis *analysis_load(const Options *options, double emitted_share, GError **error)
{
    g_autoptr(Analysis) analysis = g_new0(Analysis, 1);
    analysis->program = profiling_load(options->store, error);
    if (!analysis->program || !deliver_check_output(options, analysis->program, error))
        return NULL;
    PlanOptions wishes = {.threads = options->setup.threads,
                          .exact_fp = options->setup.exact_fp,
                          .reorder_fp = options->setup.reorder_fp,
                          .reseed = options->setup.reseed,
                          .assume = options->assume,
                          .only = options->only,
                          .effects = options->effects,
                          .write = emit_describe,
                          .preview = preview_make,
                          .store = options->store,
                          .emitted_share = emitted_share};
    analysis->plan = plan_make(analysis->program, &wishes, error);
    return analysis->plan ? g_steal_pointer(&analysis) : NULL;
}

void analysis_free(Analysis *analysis)
{
    g_clear_pointer(&analysis->plan, plan_free);
    g_clear_pointer(&analysis->program, profile_free);
    g_free(analysis);
}
