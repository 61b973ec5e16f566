/* What the program puts into a table of pointers, or into one member of many structs. The runs are trusted
 * that such pointers lead to different blocks only where facts/distinct.h permits all of those stores. */
#ifndef CUTASK_FACTS_ORIGINS_H
#define CUTASK_FACTS_ORIGINS_H

#include "facts/region.h"

/* A store by which two places may get one pointer, among those that the base, or a pointer on the way to it,
 * is loaded from; NULL if none is in sight. It may belong to another routine. `*is_cut_short` is set where a
 * limit kept callers out of sight. */
const Node *origins_find_sharing(Region *region, const Base *base, bool *is_cut_short);

/* A store that puts a pointer into `block` in the table from which each pass loads `row`; or NULL. */
const Node *origins_find_entry_into(Region *region, const Base *row, const Base *block);

/* A store by which the member that `link` loads gets the pointer in the member that `other` loads, of the
 * same struct; or NULL. */
const Node *origins_find_twin_link(Routines *routines, const Node *link, const Node *other);

/* Follows copies and scalar variables, but stops at a load from other memory, even where its value is known.
 */
const Node *origins_as_written(const Node *value);
/* Whether the place of a load gets a new value beside it, as by a swap, or by the step of a cursor. */
bool origins_is_written_back(const Node *load);

/* The last member that an access names; or NULL. */
const Step *origins_member(const Node *access);
/* Whether two accesses name one member, of whichever structs. */
bool origins_same_member(const Node *a, const Node *b);

#endif
