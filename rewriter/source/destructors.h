/* A class counts as one that runs code as soon as it has a destructor, though that may be empty. */
#ifndef CUTASK_SOURCE_DESTRUCTORS_H
#define CUTASK_SOURCE_DESTRUCTORS_H

#include "source/source.h"

/* Whether an empty destructor is all the code that copying and ending the variable runs. */
bool source_has_idle_destructor(const Syntax *statement, const Variable *variable);

#endif
