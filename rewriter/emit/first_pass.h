/* Writes the slice of a loop's body that a scan runs first. */
#ifndef CUTASK_EMIT_FIRST_PASS_H
#define CUTASK_EMIT_FIRST_PASS_H

#include "emit/text.h"
#include "legal/first_pass.h"

/* The lines of the loop: `head`, and then the slice with the replacements. A negative term of a single cursor
 * that is tested clears the variable `is_apart`. */
const char *emit_first_pass(Emitter *emitter, const FirstPass *pass, const Header *header, const char *head,
                            const GPtrArray *replacements, const char *is_apart);

#endif
