/* What the files of the copy remedy share. */
#ifndef CUTASK_LEGAL_COPIER_H
#define CUTASK_LEGAL_COPIER_H

#include "facts/address.h"
#include "facts/route.h"
#include "legal/copy.h"
#include "source/copying.h"
#include "source/members.h"

/* Storage that is to be copied, and how the region uses it. */
typedef struct {
    Inquiry *inquiry;
    Region *region;
    const Base *base;
    AddressUses uses;
    Route route;          /* of its accesses, and of the pointers that must move with them */
    bool is_argument;     /* the copy only takes the place of one argument of a call */
    const Member *member; /* the pointer that leads to it, where an owner holds that */
} Original;

/* ---- copy.c ---- */

/* False where the address escapes, or an exit handler can read the original while there are copies. */
bool copy_survey(Inquiry *inquiry, const Base *base, const GPtrArray *accesses, Original *original);
TypeTraits copy_traits(const Original *original, const Variable *variable);

/* The step of a rewritten header moves into the body as it is written, so it must not name a copy. */
bool copy_spares_step(const Original *original, const Share *share);

/* ---- copy_owner.c ---- */

/* The one fixed place from which the region loads the pointer to the storage; or NULL. */
const Base *copy_holder_of(const Original *original, gint64 *offset);
/* Whether a struct behind a pointer is there whenever the region makes a pass. */
bool copy_is_sure_to_exist(Region *region, const Base *holder);

/* Adopts a copy of the struct that has an array of pointers at `offset`, and names that array in `rows`. */
bool copy_member_table(Inquiry *inquiry, Sharing *sharing, const Base *holder, gint64 offset, Share *rows);

/* ---- copy_block.c ---- */

/* The share has its names already. */
bool copy_behind_member(const Original *original, Share *share);

bool copy_on_heap(const Original *original, Share *share);
/* Sets what the allocation of a copy needs to know. Fails where the code tests for more than is known. */
bool copy_align(const Original *original, const Variable *variable, Share *share);

/* ---- copy_static.c ---- */

/* For a static variable that callees name. */
bool copy_in_thread(const Original *original, Share *share, Grounds *grounds);
/* Makes the variable itself threadprivate. */
bool copy_as_threadprivate(const Original *original, const Variable *variable, Share *share);

#endif
