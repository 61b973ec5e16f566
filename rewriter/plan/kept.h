/* The outlines of all findings, in a file beside the profile. */
#ifndef CUTASK_PLAN_KEPT_H
#define CUTASK_PLAN_KEPT_H

#include "plan/plan.h"
#include "source/project.h"

typedef struct Kept Kept;

/* It is empty where the file is missing, damaged or stale. The plan's arena owns it. `effects` is the text of
 * the declared effects, or NULL. */
Kept *kept_open(const Plan *plan, const Project *project, const char *effects);
void kept_clear(Kept *kept);
/* Writes the file, if there is anything new and the folder allows it. */
void kept_save(Kept *kept);

/* NULL if there is none of that name. */
GBytes *kept_find(const Kept *kept, const char *name);

/* An outline, with the files that libclang has read since the last one. The caller owns the bytes. */
GBytes *kept_pack(Kept *kept, GBytes *outline);
void kept_add(Kept *kept, const char *name, GBytes *packed);

#endif
