/* A change to some files, as their whole text before and after. */
#ifndef CUTASK_PATCH_PATCH_H
#define CUTASK_PATCH_PATCH_H

#include "emit/emit.h"

typedef struct {
    char *path;             /* absolute, links resolved */
    GBytes *before, *after; /* NULL where there is no such file */
} Change;

typedef struct {
    GPtrArray *changes; /* Change */
} Patch;

Patch *patch_new(void);
void patch_free(Patch *patch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Patch, patch_free)

/* Adds a reference to each text. A change that changes nothing is left out. */
void patch_add(Patch *patch, const char *path, GBytes *before, GBytes *after);
Patch *patch_copy(const Patch *patch);
const Change *patch_find(const Patch *patch, const char *path);
/* Equal for equal patches. The caller frees it. */
char *patch_fingerprint(const Patch *patch);
/* Either may be NULL. */
bool patch_texts_equal(GBytes *a, GBytes *b);

Patch *patch_from_edits(const Edits *edits, GError **error);
/* From an array of Choice. */
Patch *patch_from_choices(const GPtrArray *choices, EmitPurpose purpose, GError **error);

#endif
