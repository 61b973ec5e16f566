/* An exception must not leave a team of threads. A loop can catch each one, and throw that of the earliest
 * iteration again when the team has ended. Later iterations have then run too, so this serves only where
 * all that they write ends before a handler starts. */
#ifndef CUTASK_LEGAL_THROWS_H
#define CUTASK_LEGAL_THROWS_H

#include "legal/header.h"

/* Whether the loop can throw, and the exception can be carried out of it. */
bool throws_can_be_carried(Region *region, const Header *header);
/* Whether a hazard only makes or throws an exception. */
bool throws_is_part(Region *region, const Node *hazard);

#endif
