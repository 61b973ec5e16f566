/* What auto, verify and apply tell the user at their end. */
#ifndef CUTASK_CLI_SUMMARY_H
#define CUTASK_CLI_SUMMARY_H

#include "plan/plan.h"
#include "trial/measurements.h"

#define SUMMARY_UNSEEN                                                                      \
    "the results stay the same when its work is skipped, so comparing them shows nothing; " \
    "print what it computes, or name the file with --output"

/* The first reason why a suggestion is doubtful. */
const char *summary_doubt(const Suggestion *suggestion);
/* Its assumptions and notes. */
void summary_caveats(const Suggestion *suggestion);
/* The table of suggestions, what went wrong with any, and the hot code that stays sequential. */
void summary_suggestions(const Plan *plan, const Measurements *measurements);
/* The notes on the comparison, and the figure for the whole patch. */
void summary_whole(const Measurements *measurements);

#endif
