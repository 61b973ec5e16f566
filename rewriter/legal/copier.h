/* What the files of the copy remedy share. */
#ifndef CUTASK_LEGAL_COPIER_H
#define CUTASK_LEGAL_COPIER_H

#include "facts/address.h"
#include "facts/route.h"
#include "legal/copy.h"
#include "source/copying.h"

/* Storage that is to be copied, and how the region uses it. */
typedef struct {
    Inquiry *inquiry;
    Region *region;
    const Base *base;
    AddressUses uses;
    Route route;      /* of its accesses, and of the pointers that must move with them */
    bool is_argument; /* the copy only takes the place of one argument of a call */
} Original;

/* ---- copy.c ---- */

/* False where the address escapes, or an exit handler can read the original while there are copies. */
bool copy_survey(Inquiry *inquiry, const Base *base, const GPtrArray *accesses, Original *original);
TypeTraits copy_traits(const Original *original, const Variable *variable);

/* ---- copy_block.c ---- */

bool copy_on_heap(const Original *original, Share *share);
/* Sets what the allocation of a copy needs to know. Fails where the code tests for more than is known. */
bool copy_align(const Original *original, const Variable *variable, Share *share);

/* ---- copy_static.c ---- */

/* For a static variable that callees name. */
bool copy_in_thread(const Original *original, Share *share, Grounds *grounds);
/* Makes the variable itself threadprivate. */
bool copy_as_threadprivate(const Original *original, const Variable *variable, Share *share);

#endif
