/* What keeps code on the thread that it is on: state that each thread has for itself, and threads that the
 * program starts on its own. */
#ifndef CUTASK_LEGAL_THREAD_STATE_H
#define CUTASK_LEGAL_THREAD_STATE_H

#include "legal/check.h"

/* Adds a doubt for each such thing that concerns the statements in `span`. */
void thread_state_check(Inquiry *inquiry, Span span, Grounds *grounds);
/* Likewise for a value of errno that would have to enter or leave the thread of a group. */
void thread_state_check_errno(const Schedule *schedule, Grounds *grounds);
/* Adds the names of the calls whose state matters to the statements in `span`. */
void thread_state_add_names(Inquiry *inquiry, Span span, GPtrArray *names);

#endif
