/* What the original's runs of one command have in common, and so what a candidate must give. */
#ifndef CUTASK_TRIAL_EXPECTATION_H
#define CUTASK_TRIAL_EXPECTATION_H

#include "workspace/result.h"

typedef struct Expectation Expectation;

/* Takes the result. */
Expectation *expectation_new(const Setup *setup, Result *first);
void expectation_free(Expectation *expectation);
const Result *expectation_result(const Expectation *expectation);

/* Whether a result has the same exit status, the same files, and as many lines in each stream. */
bool expectation_has_shape(const Expectation *expectation, const Result *result);
/* From another run of the original: what differs in it is left out from now on. */
void expectation_learn(Expectation *expectation, const Result *result);
/* Says what is left out of one stream; or NULL. The caller frees it. */
char *expectation_left_out(const Expectation *expectation, guint stream);
/* Whether any line is left to compare. */
bool expectation_has_content(const Expectation *expectation);

/* The first difference, and the option that would help; NULL if there is none. The caller frees it.
 * `reorders_fp` allows the default tolerance. */
char *expectation_compare(const Expectation *expectation, const Result *result, bool reorders_fp);

#endif
