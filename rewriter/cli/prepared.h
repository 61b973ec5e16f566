/* The program with a preparation, which exists only in scratch views and as unsaved text. */
#ifndef CUTASK_CLI_PREPARED_H
#define CUTASK_CLI_PREPARED_H

#include "cli/analysis.h"
#include "prepare/prepare.h"

typedef struct {
    const Preparation *preparation;
    Analysis *analysis;
    char *store; /* of its profile */
} Prepared;

typedef Analysis *Analyzer(const Options *options, GError **error);

/* Profiles and plans the most promising preparations, up to the first under which more is predicted. While
 * that one lives, all patches hold it. Sets `*prepared` to NULL where there is none, and fails only on an
 * interrupt. */
bool prepared_find(const Options *options, const Plan *plan, Analyzer *analyze, Prepared **prepared,
                   GError **error);
/* Whether one of the Choices has come of the preparation. */
bool prepared_is_used(const Prepared *prepared, const GPtrArray *choices);
void prepared_free(Prepared *prepared);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Prepared, prepared_free)

#endif
