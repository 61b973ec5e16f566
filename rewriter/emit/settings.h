/* Keeps a patch to the settings of the macros that it holds for. */
#ifndef CUTASK_EMIT_SETTINGS_H
#define CUTASK_EMIT_SETTINGS_H

#include "emit/pattern.h"

/* Runs a pattern's emitter. A patch of nothing but directives goes under an #if, so that the code stays
 * sequential elsewhere. Any other refuses to compile there. */
void emit_under_settings(Emitter *emitter, void (*emit)(Emitter *));

#endif
