/* The warden is the parent of one build or run. It times it, ends all that it started, and logs the paths
 * that it changes. Read main.c first. */
#ifndef CUTASK_WARDEN_WARDEN_H
#define CUTASK_WARDEN_WARDEN_H

#include "common/warden.h"

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define SHARED_MEMORY "/dev/shm"

enum { MOST_WRITABLE = 8 };

typedef struct {
    const char *box, *directory;
    double limit;
    /* In a copy: the only folders that may change. Without any, bubblewrap's mounts decide. */
    const char *writable[MOST_WRITABLE + 1];
    bool shares_memory; /* new names in SHARED_MEMORY are allowed too, and removed at the end */
    bool lenient;       /* only a path that starts in a writable folder and leaves it is refused */
    bool traces_reads;
    bool traces_sources; /* only the compiler's reads, which costs far less */
    char **command;
} Orders;

/* ---- main.c ---- */

/* Seconds on a monotonic clock. */
double warden_now(void);

/* ---- landlock.c ---- */

/* For this process and all that it starts. Sets errno where it fails. */
bool landlock_confine(const Orders *orders);

/* ---- calls.c ---- */

/* Makes this process and all that it starts wait at each call on a path. Returns the descriptor on which
 * they ask, or -1 where the kernel has no such thing. */
int calls_intercept(const Orders *orders);
/* Makes each change of a file's mode, owner or times fail, except under a later calls_intercept. Sets errno
 * where it fails. */
bool calls_refuse_attributes(void);
/* Answers one call. Returns the seconds of that which were the view's work, and not the command's. */
double calls_answer(const Orders *orders, int listener, FILE *log);

/* ---- paths.c ---- */

typedef enum { PATH_ANY, PATH_PRESENT, PATH_ABSENT } Presence;

/* A path in a call, which fails by itself unless the file's presence is as `needs` says. */
typedef struct {
    EventKind kind;
    Presence needs;
    bool follows;
} Use;

/* Logs the use of an absolute path, and tells whether it is allowed. */
bool paths_judge(const Orders *orders, const char *path, Use use, FILE *log);
void paths_note(FILE *log, EventKind kind, const char *path);
/* Removes what the command left in SHARED_MEMORY. */
void paths_clean_up(void);

/* ---- lent.c ---- */

/* Makes a new file in /tmp, or opens one that it made. Returns -1 for any other path. */
int lent_open(const char *path, int flags, mode_t mode);
/* Tells whether the path is one of those. */
bool lent_remove(const char *path);
/* Removes those that are left. They may be results, so `log`, unless NULL, gets them as refused writes. */
void lent_clean_up(FILE *log);

#endif
