/* What the original's runs of one command have in common, and so what a candidate must give: the exit status,
 * standard output and error, and every file that is written or deleted, but for the products of a build. */
#ifndef CUTASK_TRIAL_EXPECTATION_H
#define CUTASK_TRIAL_EXPECTATION_H

#include "patch/patch.h"
#include "trial/rounding.h"
#include "workspace/result.h"

typedef struct Expectation Expectation;

/* Takes the result. */
Expectation *expectation_new(const Setup *setup, Result *first);
void expectation_free(Expectation *expectation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Expectation, expectation_free)
const Result *expectation_result(const Expectation *expectation);

/* Whether a run ended with the same status, and wrote no fewer files and lines. */
bool expectation_is_reached(const Expectation *expectation, const Result *result);
/* From another run of the original: what differs in it is left out from now on. Tells whether that is news.
 */
bool expectation_learn(Expectation *expectation, const Result *result);
/* From runs of the original that round up and down. Tells whether some number gets an allowance. */
bool expectation_learn_rounding(Expectation *expectation, const Result *up, const Result *down);
/* char: sentences on what is left out. The caller owns the array. */
GPtrArray *expectation_left_out(const Expectation *expectation);
/* Whether the original writes anything. */
bool expectation_has_content(const Expectation *expectation);
/* Whether results of some work are among what is left out: a run that skips the work has zeros there. */
bool expectation_hides_work(const Expectation *expectation, const Result *idle);

/* The first difference, and the option that would help; NULL if there is none. The caller frees it. */
char *expectation_compare(const Expectation *expectation, const Result *result, Leeway leeway);
/* The same for object files and programs, which are results unless they are compiled from the patch. */
char *expectation_compare_products(const Expectation *expectation, const Result *result, const Patch *patch);

#endif
