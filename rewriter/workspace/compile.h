/* The build of a project that is given as FILE... -- FLAGS. */
#ifndef CUTASK_WORKSPACE_COMPILE_H
#define CUTASK_WORKSPACE_COMPILE_H

#include "workspace/workspace.h"

/* Its name in the workspace's own folder. */
#define COMPILE_PROGRAM "program"

/* Checks that the files exist, and marks them all as stale. */
bool compile_prepare(Workspace *workspace, GError **error);
/* Marks the files that are, or include, a changed one. */
void compile_mark_stale(Workspace *workspace, const char *changed);
/* Makes `command` compile the stale files and link. */
bool compile_command(Arena *arena, const Workspace *workspace, Command *command, GError **error);

#endif
