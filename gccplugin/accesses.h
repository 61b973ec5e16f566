/* The loads and stores of a function that need a probe.
 *
 * SSA scalars need none, since their dependences are in the code. Nor does a local struct that is used like
 * them: its address is not taken, no variable subscripts it, and it carries nothing around a loop. */
#ifndef CUTASK_GCCPLUGIN_ACCESSES_H
#define CUTASK_GCCPLUGIN_ACCESSES_H

#include "export.h"

#include "common/probes.h"

struct Access {
    gimple *stmt; /* NULL for the birth of a variable at the function's entry */
    SiteMode mode;
    tree address, size; /* expressions that are valid right before the statement */
    unsigned plane;
    tree variable; /* that is born */
    bool is_volatile;
    alias_set_type alias_set;
};

/* Of `cfun`: the births, then the others in the order of the statements, and within one the reads first. */
std::vector<Access> accesses_find(const FunctionIndex &index);

/* The bytes of an access; 0 if only the run can tell. */
uint32_t access_size(const Access &access);

#endif
