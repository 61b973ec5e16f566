/* What the tests of a record decide besides its own updates. Which branches a search cuts off depends on when
 * the record improves, so nothing that outlasts the search may depend on that. */
#ifndef CUTASK_FACTS_PRUNING_H
#define CUTASK_FACTS_PRUNING_H

#include "facts/record.h"

/* Whether the test decides on a call of the function. */
bool pruning_cuts_calls(const RecordTest *test);
/* Whether a rival that is worse only skips work: it leads to no call or update but by the way of a better
 * one. */
bool pruning_only_skips(const RecordUses *uses, const RecordTest *test);
/* Whether the values that the tests decide on, and with `prunes` the results of the calls, go only into a
 * best value that the record also follows. `excused` has the stores that the caller has judged. */
bool pruning_keeps_results(const RecordUses *uses, bool prunes, GHashTable *excused);
/* Why the code shows that a branch which is cut off may hold something better; or NULL. */
const char *pruning_why_inexact(const RecordUses *uses, const RecordTest *test);
/* Whether something else than the record limits the depth. */
bool pruning_has_own_end(const RecordUses *uses);

#endif
