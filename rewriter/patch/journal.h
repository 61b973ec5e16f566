/* Edits in place: all or nothing across files, and undone to the byte. The caller holds LOCK_COMMAND. */
#ifndef CUTASK_PATCH_JOURNAL_H
#define CUTASK_PATCH_JOURNAL_H

#include "patch/patch.h"

/* Fails, and changes nothing, unless every file still holds its `before`. */
bool journal_apply(const char *store, const Patch *patch, GError **error);
/* Takes back the last edit that is not undone yet, or one that was cut short. Returns it. */
Patch *journal_undo(const char *store, GError **error);

/* Whether an edit or an undo was cut short, or is under way. This alone needs no lock. */
bool journal_is_open(const char *store);

#endif
