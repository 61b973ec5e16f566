/* Guards on the outputs of a scan. How far a cursor moves is known only after the first pass, so these are
 * tested then. All lives on the plan's arena. */
#ifndef CUTASK_LEGAL_OUTPUTS_H
#define CUTASK_LEGAL_OUTPUTS_H

#include "legal/cursors.h"

/* The bytes from `start` up to `end`; or the slots of a cursor, which are counted from `start`. */
typedef struct {
    const char *start, *end; /* `start` is NULL where the cursor is itself a pointer */
    const CursorShare *cursor;
    const char *slot_size;
} Stretch;

typedef struct {
    Stretch slots, other;
} OutputGuard;

/* OutputGuard: for each output that such guards can keep from all other storage. The check then leaves it
 * out. Under `is_counted`, the original makes the first pass too. */
GPtrArray *outputs_guard(Inquiry *inquiry, const GPtrArray *cursors, bool is_counted);

#endif
