/* The probes as inline assembly for x86-64: each does the common case, and leaves the rest to a stub.
 *
 * One statement a probe keeps GCC fast. None touches the program's memory or calls as far as GCC can tell, so
 * the code around it is optimized as usual; being volatile, the probes keep their own order. */
#ifndef CUTASK_GCCPLUGIN_ASSEMBLY_H
#define CUTASK_GCCPLUGIN_ASSEMBLY_H

#include "probes.h"

/* Whether the target and the options allow it. */
bool assembly_is_possible();

/* As their namesakes in probes.h. */
void assembly_enter(Code &code, Frame &frame, tree head);
void assembly_enter_loop(Code &code, const Frame &frame, size_t loop, bool counts_itself);
void assembly_iterate(Code &code, const Frame &frame, size_t loop, bool counts_itself);
void assembly_leave_loop(Code &code, const Frame &frame, size_t loop, tree trips, bool has_ticked);

/* Accesses `count` pieces of a plane, `step` bytes apart. The step is whole pieces, LONGEST_STRIDE at most.
 */
void assembly_pieces(Code &code, const Frame &frame, size_t site, unsigned plane, tree first, int64_t step,
                     tree count);

#endif
