/* Moves the code by which a loop is left behind the team of threads. */
#ifndef CUTASK_EMIT_LEAVING_H
#define CUTASK_EMIT_LEAVING_H

#include "emit/text.h"
#include "legal/leaving.h"

/* Whole lines; each may be "". */
typedef struct {
    const char *declarations; /* before the team */
    const char *label;        /* right after the loop */
    const char *moved;        /* after the team */
} LeavingText;

/* The replacements make each way out end the loop instead. */
LeavingText emit_leaving(Emitter *emitter, const Syntax *loop, const Leaving *leaving,
                         GPtrArray *replacements);

#endif
