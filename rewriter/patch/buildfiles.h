/* How -fopenmp gets into the user's build. Without it a patch gains nothing. */
#ifndef CUTASK_PATCH_BUILDFILES_H
#define CUTASK_PATCH_BUILDFILES_H

#include "patch/patch.h"

typedef enum { BUILD_UNKNOWN, BUILD_MAKE, BUILD_CMAKE, BUILD_AUTOTOOLS, BUILD_MESON } BuildSystem;

/* By the files of the current directory; where they serve several systems, by the command, if there is one.
 */
BuildSystem buildfiles_detect(const char *command);
/* What to do by hand, such as "configure with CFLAGS='-O2 -fopenmp'". */
const char *buildfiles_advice(BuildSystem system, bool cxx);
/* Fails unless buildfiles_patch knows the system. */
bool buildfiles_check(const char *command, GError **error);
/* Adds the changes to the makefiles or to CMakeLists.txt. There are none if they have the flag already. */
bool buildfiles_patch(const char *command, bool cxx, Patch *patch, GError **error);

#endif
