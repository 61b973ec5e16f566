/* The way from an inline probe into the runtime. */
#ifndef CUTASK_RUNTIME_STUBS_H
#define CUTASK_RUNTIME_STUBS_H

#include "runtime/runtime.h"

#pragma GCC visibility push(hidden)

/* Sets the hooks that end in _stub, on a processor that has inline probes. */
void stubs_install(Hooks *hooks);

#pragma GCC visibility pop

#endif
