/* The order that errors demand. A run that failed must still fail, with its message, and must not lose what
 * it had written before. */
#ifndef CUTASK_LEGAL_FAILURES_H
#define CUTASK_LEGAL_FAILURES_H

#include "legal/check.h"

/* Adds a reason where the piece `second` must wait for `first` on account of an error that either can report.
 */
void failures_check(const Schedule *schedule, int first, int second, When when, Grounds *grounds);

/* Adds a reason where a call among the accesses of `call` checks an argument that `beside` goes on to use. */
void failures_check_arguments(Inquiry *inquiry, const Piece *call, const Piece *beside, Grounds *grounds);

/* Whether it writes to a stream. */
bool failures_can_lose_output(const Piece *piece);
/* Whether some input makes the piece end the program. */
bool failures_depend_on_input(const Piece *piece);

#endif
