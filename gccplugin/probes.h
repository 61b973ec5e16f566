/* The code of each kind of probe. common/probes.h says what the runtime expects of it. */
#ifndef CUTASK_GCCPLUGIN_PROBES_H
#define CUTASK_GCCPLUGIN_PROBES_H

#include "accesses.h"
#include "code.h"

/* What an instrumented function holds, from its entry on. */
struct Frame {
    FunctionInfo info;
    tree hub, slots;
};

#define HOOK(name) offsetof(Hub, hooks.name)

/* Sets the frame's `hub` and `slots`. */
void probe_enter(Code &code, Frame &frame, tree head);
void probe_count(Code &code, const Frame &frame, size_t counter);
void probe_call(Code &code, const Frame &frame, size_t call);
void probe_enter_loop(Code &code, const Frame &frame, size_t loop);
void probe_iterate(Code &code, const Frame &frame, size_t loop);
/* `address` and `size` are the values of those of the access. */
void probe_access(Code &code, const Frame &frame, size_t site, const Access &access, tree address, tree size);

#endif
