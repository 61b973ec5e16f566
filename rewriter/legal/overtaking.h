/* A schedule that runs parts of a loop's range one after another lets only some passes overtake each other.
 * The check then asks about those alone. */
#ifndef CUTASK_LEGAL_OVERTAKING_H
#define CUTASK_LEGAL_OVERTAKING_H

#include "legal/evidence.h"

struct Overtaking {
    /* Poly, over the counters of the earlier pass and their twins. The later pass can run first only where
     * one of them is at least zero. */
    GPtrArray *ways;
    const RoutineLoop *cells; /* what stands before this inner loop runs with its first iteration; or NULL */
    GPtrArray *hopes;         /* as in Access */
};

/* With no way yet, on the region's arena. `cells` may be NULL. */
Overtaking *overtaking_new(Region *region, const RoutineLoop *cells);
/* From here on, the inquiry asks only about the passes that can overtake each other. */
void overtaking_impose(Inquiry *inquiry, const Overtaking *overtaking);
/* As overlap_between does for WHEN_LATER_PASS. */
Overlap overtaking_overlap(Region *region, const Overtaking *overtaking, Access *first, Access *second,
                           GPtrArray *guards);
/* Whether the two can meet in different passes, also under the guards that keep them from overtaking each
 * other. If not, and a run saw them meet, those guards failed in that run. */
bool overtaking_allows_meeting(Region *region, const Overtaking *overtaking, Access *first, Access *second);

#endif
