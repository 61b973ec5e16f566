/* What a call needs: a slot for its callee's context, or hooks for a function of the library, or both. */
#ifndef CUTASK_GCCPLUGIN_CALLEES_H
#define CUTASK_GCCPLUGIN_CALLEES_H

#include "gcc.h"

#include "common/libc.h"

struct Call {
    gcall *stmt;
    bool has_slot;           /* it may enter instrumented code */
    const LibcFunction *row; /* NULL unless it is a function of the library */
    bool before, after;      /* the hooks that it needs */
    bool watches_errno;
};

Call call_classify(gcall *stmt);

/* Whether it may return other than once: it runs the program's code, jumps, or replaces the process. */
bool call_may_leave(const Call &call);

/* Whether a body is only a header's inline form of a library function, and so no code of the program. */
bool call_is_library_body(tree function);

/* An instrumented function changes memory, whatever its attributes say. So the compiler must forget them, or
 * it would move the call away from its slot. call_flags gives ECF_* as they were. */
void call_forget_purity(tree function);
int call_flags(const gcall *stmt);

#endif
