/* How long code can run. It is brief if, on any input, it is too short to pay for a team of
 * threads. So it calls nothing of the program's, and its loops have small bounds. */
#ifndef CUTASK_GCCPLUGIN_LENGTHS_H
#define CUTASK_GCCPLUGIN_LENGTHS_H

#include "marks.h"

struct Lengths {
    uint64_t statements; /* without the marks */
    bool is_brief;
    std::set<const class loop *> brief_loops;
    std::set<const class loop *> brief_passes; /* the loops of which one pass is brief; the root too */
};

/* Of `cfun`, whose loops are in normal form. */
Lengths lengths_measure();

/* Executions of the header, or some thousands where there may be more. Needs GCC's scalar evolutions. */
uint64_t lengths_most_trips(class loop *loop);

#endif
