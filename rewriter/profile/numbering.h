/* Numbers the things of a model, so that other processes that load the same profile can find them. */
#ifndef CUTASK_PROFILE_NUMBERING_H
#define CUTASK_PROFILE_NUMBERING_H

#include "base/codec.h"
#include "profile/model.h"

typedef struct Numbering Numbering;

Numbering *numbering_new(Arena *arena, const Program *program);
/* Of a ProgramFile, Function, Variable, Loop, Stmt or Dependence; 0 for NULL. */
guint numbering_of(Numbering *numbering, const void *thing);
/* `pointer` is the address of a pointer to such a thing. */
void numbering_code(Numbering *numbering, Codec *codec, void *pointer);

#endif
