/* What another parser needs to read the unit as GCC did. */
#ifndef CUTASK_GCCPLUGIN_DIALECT_H
#define CUTASK_GCCPLUGIN_DIALECT_H

#include "gcc.h"

/* A value for -std=, such as "gnu23"; NULL where the language is neither C nor C++. */
json_t *dialect_standard();
/* The macros by which the target and the flags switch code on, such as "__AVX2__". */
json_t *dialect_features();
/* The folders that `#include <...>` searches, in their order. */
std::vector<const cpp_dir *> dialect_folders();

#endif
