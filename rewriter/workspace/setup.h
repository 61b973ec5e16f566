/* How the user's program is built, run and compared. Lists end with NULL, and may be NULL. */
#ifndef CUTASK_WORKSPACE_SETUP_H
#define CUTASK_WORKSPACE_SETUP_H

#include <stdbool.h>

typedef struct {
    bool given;
    double relative, absolute;
} Tolerance;

typedef struct {
    char **files, **flags; /* FILE... -- FLAGS; or */
    const char *build;     /* the user's own build */
    const char *time_flags, *time_build;

    char **runs;
    const char *time; /* NULL for the last of `runs` */

    char **outputs, **ignore;
    Tolerance tolerance;
    const char *check;
    bool exact_fp, reorder_fp, reseed;

    int threads;
    int jobs;             /* 0 where not given */
    double budget;        /* seconds for all trials; 0 where not given */
    double timeout;       /* seconds for one child; 0 where not given */
    double profile_limit; /* processor seconds of a profiled process; 0 where not given, or infinite */
    const char *launcher;
    const char *scratch; /* where scratch folders go; or NULL */
    bool unconfined;     /* builds and runs may change real files */
    bool volume;         /* profile the bytes that move between functions */
} Setup;

#endif
