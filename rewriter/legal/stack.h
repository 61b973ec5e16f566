/* The room on a thread's stack. It holds the thread's private copies, all threadprivate storage, and the
 * frames of all that the thread calls. Under `ulimit -s unlimited`, which job scripts often set, it has 2 MB.
 */
#ifndef CUTASK_LEGAL_STACK_H
#define CUTASK_LEGAL_STACK_H

#include "legal/evidence.h"

/* The runtimes, libc and the scalars get the rest of the 2 MB. */
enum { STACK_ROOM = (2 << 20) - (192 << 10) };
/* In bytes. A recursion makes its tasks on some 13 levels, and each holds the state and its copy. */
enum { MOST_COPIED_ON_STACK = 1 << 20, MOST_COPIED_BY_TASK = 64 << 10 };

/* Whether a copy of so many more bytes belongs there, and not on the heap. */
bool stack_suits(Inquiry *inquiry, gint64 size);
/* Whether it fits at all. */
bool stack_has_room(Inquiry *inquiry, gint64 size);
/* The same two for threadprivate storage, which takes its room in every region of the program. */
bool stack_suits_static(Inquiry *inquiry, gint64 size);
bool stack_has_room_for_static(Inquiry *inquiry, gint64 size);

/* Adds a doubt where the statements in `span` need more than there is, unless the patch can ask at run time.
 * For their arrays of run-time length it adds a guard, where the pattern takes one. */
void stack_check(Inquiry *inquiry, Span span, Grounds *grounds);

#endif
