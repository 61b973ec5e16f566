/* The stored profile and its plan, as most commands begin with them. */
#ifndef CUTASK_CLI_ANALYSIS_H
#define CUTASK_CLI_ANALYSIS_H

#include "cli/options.h"
#include "plan/plan.h"

typedef struct {
    Program *program;
    Plan *plan;
} Analysis;

/* A share that no function has. */
#define ANALYSIS_EMITS_NOTHING 2.0

/* From `options->store`. Fails on a missing, damaged or stale profile. For `emitted_share` see PlanOptions.
 */
Analysis *analysis_load(const Options *options, double emitted_share, GError **error);
void analysis_free(Analysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Analysis, analysis_free)

#endif
