/* What a user's own build must compile again. Build tools go by times, so a source is made newer. */
#ifndef CUTASK_WORKSPACE_TOUCH_H
#define CUTASK_WORKSPACE_TOUCH_H

#include "workspace/view.h"

/* The objects of a tree that is already built lack our flags. */
bool touch_all_sources(View *view, GError **error);
/* Runs a view's first build. The first of this process also shows which sources lie outside the current
 * directory, as they do in a build folder; where it skipped one, it runs again. */
Outcome *touch_and_build(View *view, const Command *command, GError **error);
/* Follows a later build, whose outcome it takes. Many makefiles do not list headers, so where the compiler
 * does not read a changed file as often as it did before, all is compiled again. */
Outcome *touch_and_catch_up(View *view, const Command *command, Outcome *outcome, GError **error);

#endif
