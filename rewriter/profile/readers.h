/* What a run knows of a reader that it could not name. */
#ifndef CUTASK_PROFILE_READERS_H
#define CUTASK_PROFILE_READERS_H

#include "profile/model.h"

typedef enum {
    READER_ANYWHERE,
    READER_ELSEWHERE, /* in no other statement of the same call of the function */
    READER_ON_LEVEL,  /* in no deeper level of the function's recursion */
    READER_IN_CALL,
} ReaderPlace;

/* Where the reader of a dependence without a source lies, as seen from the statement `sink`, which leads to
 * the write. `call` gets the statement for READER_IN_CALL. */
ReaderPlace readers_place(const Dependence *dependence, const Stmt *sink, const Stmt **call);

#endif
