/* Out-parameters of a recursion: what each call sets through a pointer before it reads any of it. */
#ifndef CUTASK_FACTS_OUTPUTS_H
#define CUTASK_FACTS_OUTPUTS_H

#include "facts/region.h"

/* Whether the function's call of itself at `call` gets the address of a variable, reads there only what it
 * has written, and always writes `size` bytes from `offset` on. `whole` holds the function's body. */
bool outputs_are_set(Region *whole, const Stmt *call, const Object *variable, gint64 offset, gint64 size);

#endif
