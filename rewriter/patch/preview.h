/* A suggestion's own patch in few bytes, which reports can show without the suggestion. */
#ifndef CUTASK_PATCH_PREVIEW_H
#define CUTASK_PATCH_PREVIEW_H

#include "patch/patch.h"

/* For PlanOptions.preview. */
GBytes *preview_make(const Suggestion *suggestion);
/* For the files as they were. Fails where the patch could not be made. */
Patch *preview_patch(GBytes *preview, GError **error);

#endif
