/* Arms of a recursion that no run reached. The runs have shown that sibling calls keep to parts of their own,
 * and that covers an arm which stays in such a part. */
#ifndef CUTASK_LEGAL_UNSEEN_H
#define CUTASK_LEGAL_UNSEEN_H

#include "facts/region.h"

typedef struct Unseen Unseen;

/* The region holds the sibling calls, and its arena owns the result. */
Unseen *unseen_new(Region *region);
/* Whether an access that never ran touches only what the same call has been seen to touch. */
bool unseen_stays_in_part(Unseen *unseen, const Access *access);
/* Whether such an arm, or a margin that the input sets, changes the arguments of the calls, and their parts
 * of the base may then meet. */
bool unseen_moves_parts(Unseen *unseen, const Base *base);

#endif
