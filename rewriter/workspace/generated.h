/* Sources and headers that the build makes. A fresh tree lacks them, so the store keeps a copy. */
#ifndef CUTASK_WORKSPACE_GENERATED_H
#define CUTASK_WORKSPACE_GENERATED_H

#include "profile/model.h"
#include "workspace/view.h"

/* Copies into `folder` each file of the program that a build in the view made. `since` is when the build
 * started, in seconds since 1970. */
bool generated_keep(const Program *program, const View *view, gint64 since, const char *folder,
                    GError **error);
/* The last step of loading: points the program at the copies, and marks them as not the user's to patch. */
void generated_attach(Program *program, const char *folder);

#endif
