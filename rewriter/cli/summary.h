/* What auto, verify and apply tell the user at their end. */
#ifndef CUTASK_CLI_SUMMARY_H
#define CUTASK_CLI_SUMMARY_H

#include "plan/plan.h"
#include "trial/measurements.h"

#define SUMMARY_UNSEEN                                                                      \
    "the results stay the same when its work is skipped, so comparing them shows nothing; " \
    "let a run print or save what it computes"

/* The first reason why a suggestion is doubtful. */
const char *summary_doubt(const Suggestion *suggestion);
/* Its assumptions and notes. */
void summary_caveats(const Suggestion *suggestion);
/* The table of suggestions, what went wrong with any, and the hot code that stays sequential. */
void summary_suggestions(const Plan *plan, const Measurements *measurements);
/* The notes on the comparison, and the figure for the whole patch. */
void summary_whole(const Measurements *measurements);
/* Names the suggestions that are left out since no result depends on them, also under --quiet. */
void summary_unchecked(const Measurements *measurements, bool in_place);
/* The same for an array of places in a patch that is verified but for them. */
void summary_unseen_regions(const GPtrArray *places);
/* The last line where there is no patch, which says why. */
void summary_no_patch(const Plan *plan, const Measurements *measurements);

#endif
