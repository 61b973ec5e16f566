/* The code of each kind of probe. common/probes.h says what the runtime expects of it. */
#ifndef CUTASK_GCCPLUGIN_PROBES_H
#define CUTASK_GCCPLUGIN_PROBES_H

#include "marks.h"

/* Each is faster than the one before, and finds the same. */
enum ProbeStyle {
    PROBES_PLAIN,   /* a call for every access and iteration */
    PROBES_BATCHED, /* fewer calls: see chains.h and batches.h */
    PROBES_INLINE,  /* and the common cases in assembly */
};

/* What an instrumented function holds, from its entry on. */
struct Frame {
    ProbeStyle style;
    FunctionInfo info;
    tree hub, slots;
};

#define HOOK(name) offsetof(Hub, hooks.name)

/* Sets the frame's `hub` and `slots`. */
void probe_enter(Code &code, Frame &frame, tree head);
void probe_count(Code &code, const Frame &frame, size_t counter);
void probe_call(Code &code, const Frame &frame, size_t call);

/* A loop that counts itself reports its trips when it is left, and needs the first two only for its stamps.
 */
void probe_enter_loop(Code &code, const Frame &frame, size_t loop, bool counts_itself);
void probe_iterate(Code &code, const Frame &frame, size_t loop, bool counts_itself);
void probe_leave_loop(Code &code, const Frame &frame, size_t loop, tree trips, bool has_ticked);

/* `address` and `size` are the values of those of the access. */
void probe_access(Code &code, const Frame &frame, size_t site, const Note &access, tree address, tree size);

/* The accesses of one site in a loop that has ended. All but `site` are words. */
struct Sweep {
    size_t site;
    tree first, step, count;
};

/* These insert on an edge, after `code`, and return the edge that leads on. */
edge probe_sweep(Code &code, edge link, const Frame &frame, const Note &access, const Sweep &sweep);
edge probe_batch(Code &code, edge link, const Frame &frame, size_t loop, const std::vector<Sweep> &sweeps);

#endif
