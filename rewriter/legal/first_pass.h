/* The first of a scan's two passes: the slice of a loop's body that moves its cursors, and does nothing else
 * that lasts. All lives on the plan's arena. first_pass.c has the argument. */
#ifndef CUTASK_LEGAL_FIRST_PASS_H
#define CUTASK_LEGAL_FIRST_PASS_H

#include "legal/cursors.h"

typedef struct {
    Span span; /* of an expression that does nothing but advance the cursor */
    const CursorShare *cursor;
} SlicedAdvance;

/* A statement of the slice. */
typedef struct {
    const Syntax *syntax;
    GPtrArray *advances; /* SlicedAdvance: all that is left of it; or empty */
    GPtrArray *unread;   /* char: the variables that it declares, and that the slice does not read */
    bool is_compound;    /* it is a block, an `if` or a loop, and its children are sliced too */
} Sliced;

typedef struct {
    GPtrArray *statements; /* Sliced */
    GPtrArray *unread;     /* char: as in Sliced, for the loop's own header */
    double work;
} FirstPass;

/* NULL where no such slice is found. Adds what it rests on to the inquiry's grounds. */
FirstPass *first_pass_of(Inquiry *inquiry, const Header *header, const Sharing *sharing,
                         const GPtrArray *cursors);
/* NULL for a statement that is left out. */
const Sliced *first_pass_find(const FirstPass *pass, const Syntax *statement);

#endif
