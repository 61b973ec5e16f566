/* The copy remedy, for all patterns. A caller shows that no value flows through the storage where it must
 * not; these functions show that the code cannot tell a copy from the original in any other way, and fill in
 * the share. Each refuses what it cannot serve. copy.c has the argument. */
#ifndef CUTASK_LEGAL_COPY_H
#define CUTASK_LEGAL_COPY_H

#include "legal/sharing.h"

/* For each thread of a loop. `share->copy_in` tells that it must start with the original's bytes. */
bool copy_for_scratch(Inquiry *inquiry, const Base *base, Share *share, Grounds *grounds);
/* Likewise, for a block that callees reach through a struct or a static pointer. Adopts the shallow copies of
 * those owners. */
bool copy_through_owner(Inquiry *inquiry, Sharing *sharing, const Base *base, Share *share);
/* Adopts a shallow copy of a struct in which all that is written is scratch, a sum or a stream. */
bool copy_of_owner(Inquiry *inquiry, Sharing *sharing, const Base *base);
/* The array inside a struct or class that holds all that the region writes of it. */
typedef struct {
    const char *path;    /* as source_path has it */
    gint64 begin, end;   /* in bytes from the base */
    GPtrArray *accesses; /* Access: those inside it */
} MemberArray;

/* False unless only the region's own text names that array, and all accesses to it start there. */
bool copy_find_member(Inquiry *inquiry, const Base *base, MemberArray *member);
/* A copy of that array alone runs no constructor, and leaves the other members shared. */
bool copy_for_member(Inquiry *inquiry, const Base *base, const MemberArray *member, Share *share);
/* As copy_for_scratch, for an array of accumulators of one type, which are merged at the end. */
bool copy_for_totals(Inquiry *inquiry, const Base *base, Type type, Share *share);
/* A block on the heap for each item of a pipeline. */
bool copy_for_slot(Inquiry *inquiry, const Base *base, Share *share);
/* For each task of a recursion, which makes `accesses`. It starts with the original's bytes. */
bool copy_for_task(Inquiry *inquiry, const Base *base, const GPtrArray *accesses, Share *share);

/* Whether only the region's own text names a variable, so that another of that name could take its place. */
bool copy_can_replace(Inquiry *inquiry, const Base *base);
/* Whether a bare declaration makes such a variable, wherever it stands, and assignment copies it. */
bool copy_is_plain(Inquiry *inquiry, const Base *base);

/* Whether a clause before the region can name the variable. */
bool copy_can_name(const Region *region, const Variable *variable);
/* OpenMP counts a static member of a class as shared, whatever a clause says. */
bool copy_is_always_shared(const Region *region, const Variable *variable);
bool copy_by_clause(Share *share, const Variable *variable);
/* Gives a member or element a new name. `path` is as source_path has it, and must spell all of the nodes. */
bool copy_rename_path(Inquiry *inquiry, const char *path, const GPtrArray *nodes, Share *share);

#endif
