/* Whether two streams or descriptors of a program can lead to one file. Names that the program takes from
 * different places, such as two arguments, are taken to be different files. */
#ifndef CUTASK_ROUTINE_FILES_H
#define CUTASK_ROUTINE_FILES_H

#include "profile/model.h"

bool files_may_repeat(const Program *program);

#endif
