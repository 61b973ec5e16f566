/* Searches the knobs of a patch. */
#ifndef CUTASK_SEARCH_TUNE_H
#define CUTASK_SEARCH_TUNE_H

#include "trial/trial.h"

/* `choices` holds Choice, and `turned` some of them. The settings of those are replaced, with tables that
 * `arena` owns, wherever that wins a duel and passes trial_check. Nothing new starts after `seconds`.
 *
 * A short search tries each value once, and wants a clear gain. A thorough one starts over after every
 * change, takes small gains too, and ends by trading a patch for a simpler one that is as fast. */
bool tune_choices(Trial *trial, GPtrArray *choices, const GPtrArray *turned, Arena *arena, double seconds,
                  bool thorough, GError **error);

#endif
