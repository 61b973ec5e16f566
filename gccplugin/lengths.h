/* How long code can run. It is brief if, on any input, it takes about as long as starting a team of threads
 * does, or less. So it calls nothing of the program's, and its loops have small bounds. */
#ifndef CUTASK_GCCPLUGIN_LENGTHS_H
#define CUTASK_GCCPLUGIN_LENGTHS_H

#include "marks.h"

struct Lengths {
    uint64_t statements; /* without the marks */
    bool is_brief;
    std::set<const class loop *> brief_loops;
};

/* Of `cfun`, whose loops are in normal form. */
Lengths lengths_measure();

/* Executions of the header, or some thousands where there may be more. Needs GCC's scalar evolutions. */
uint64_t lengths_most_trips(class loop *loop);

#endif
