/* One command under the warden (see warden/), here or through a launcher. */
#ifndef CUTASK_WORKSPACE_JOB_H
#define CUTASK_WORKSPACE_JOB_H

#include "base/arena.h"
#include "base/process.h"
#include "common/warden.h"

typedef struct {
    Command command;           /* its directory is the one that it sees */
    const char *warden;        /* the program */
    const char *box;           /* an empty folder, which the warden may write */
    const char *const *guard;  /* words before the warden, such as a call of bubblewrap; or NULL */
    const char *const *orders; /* further options of the warden; or NULL */
    /* A prefix such as "srun -c 2", or NULL. The command is then confined, limited and timed where it runs,
     * and what the launcher itself prints is left out. */
    const char *launcher;
    const char *launcher_directory;
    const char *const *launcher_orders; /* options of the launcher's own warden */
    const char *const *launcher_guard;  /* words before the launcher; or NULL */
    const char *const *nested_guard;    /* replaces `guard` for a task that starts within that; or NULL */
} Job;

typedef struct {
    EventKind kind;
    const char *path;
    int count; /* how often it happened */
} Event;

/* What stands for the job in process_run. It lives in the arena. */
bool job_prepare(const Job *job, Arena *arena, Command *command, GError **error);
/* Turns the outcome of that command into the job's. Where the job could not be confined it sets `*started` to
 * false, and the outcome tells why. Fails where a launcher never got as far. */
bool job_collect(const Job *job, Outcome *outcome, bool *started, GError **error);
/* The distinct Events of a job that has ended. */
GPtrArray *job_events(const Job *job, Arena *arena);

#endif
