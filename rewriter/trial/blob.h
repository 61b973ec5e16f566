/* Binary data that the original writes, and what is known to vary in it. The functions are those of
 * transcript.h, for bytes. */
#ifndef CUTASK_TRIAL_BLOB_H
#define CUTASK_TRIAL_BLOB_H

#include "base/arena.h"
#include "trial/rounding.h"

typedef struct Blob Blob;

bool blob_is_binary(const GString *data);
/* Whether it is an object file, a program or a library with the compiler's signature. */
bool blob_is_code(const GString *data);
/* Whether the compiler, or a program's own profiling, made it. */
bool blob_is_build_product(const GString *data);

/* The arena owns it, and the data must outlive it. */
Blob *blob_new(Arena *arena, const GString *data);
bool blob_learn(Blob *blob, const GString *data);
bool blob_learn_rounding(Blob *blob, const GString *up, const GString *down);
char *blob_left_out(const Blob *blob, const char *name);
bool blob_hides_work(const Blob *blob, const GString *idle);
char *blob_compare(const Blob *blob, const GString *data, const char *name, Leeway leeway);

#endif
