/* Children. Each has a time limit and a process group of its own, which ends with it. */
#ifndef CUTASK_BASE_PROCESS_H
#define CUTASK_BASE_PROCESS_H

#include "base/error.h"

enum { PROCESS_DEFAULT_SECONDS = 3600, PROCESS_MOST_OUTPUT = 512 << 20 };

/* Standard input is /dev/null. */
typedef struct {
    const char *shell;              /* a command for sh -c; or */
    const char *const *argv;        /* a program on PATH and its arguments, ended by NULL */
    const char *directory;          /* NULL for the current one */
    const char *const *environment; /* "NAME=value" to add, ended by NULL; or NULL */
    double limit;                   /* seconds; 0 for PROCESS_DEFAULT_SECONDS */
} Command;

typedef struct {
    int status; /* 128 + N after signal N */
    bool timed_out;
    bool flooded;   /* ended for printing more than PROCESS_MOST_OUTPUT bytes */
    int processors; /* that a launcher gave it; 0 without one */
    double seconds;
    GString *out, *err;
} Outcome;

void outcome_free(Outcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outcome, outcome_free)

bool outcome_succeeded(const Outcome *outcome);
/* Whether it ended by a signal or a limit, and not by its own choice. */
bool outcome_crashed(const Outcome *outcome);
/* Such as "exits with status 3", followed by the most telling lines of its errors. The caller frees it. */
char *outcome_describe(const Outcome *outcome);

/* A command that fails has an outcome. NULL means that it could not be started, or an interrupt. */
Outcome *process_run(const Command *command, GError **error);
/* Runs `jobs` at a time. The caller owns the array of Outcome, which is in the order of the commands. */
GPtrArray *process_run_all(const Command *commands, size_t count, int jobs, GError **error);

/* From here on SIGINT, SIGTERM, SIGHUP and SIGPIPE end all children and make process_run fail, so that its
 * callers unwind and clean up. */
void process_catch_interrupts(void);
/* Lets those signals end the process at once again. Fails where one has come already. */
bool process_release_interrupts(GError **error);
/* The signal that was caught, or 0. */
int process_interruption(void);
/* Seconds on a monotonic clock. */
double process_clock(void);

#endif
