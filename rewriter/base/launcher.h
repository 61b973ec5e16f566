/* How process.c sends a command through a launcher: its results come back in files. */
#ifndef CUTASK_BASE_LAUNCHER_H
#define CUTASK_BASE_LAUNCHER_H

#include "base/process.h"

/* Makes the folder for the results, which the caller removes. */
char *launcher_mailbox(const Command *command, GError **error);
/* The shell command that stands for `command`. The caller frees it. */
char *launcher_wrap(const Command *command, double limit, const char *mailbox);
/* Replaces the launcher's outcome with the command's. Fails if the command never ran. */
bool launcher_collect(const Command *command, double limit, const char *mailbox, Outcome *outcome,
                      GError **error);

#endif
