/* The folder .cutask, and the locks that let several commands share it. */
#ifndef CUTASK_BASE_STORE_H
#define CUTASK_BASE_STORE_H

#include "base/error.h"

#define STORE_RUNS "runs"
#define STORE_GENERATED "generated"
#define STORE_MEASUREMENTS "measurements.json"
#define STORE_UNDO "undo"
#define STORE_ANALYSIS "parrewrite-analysis.cache"

typedef enum {
    LOCK_COMMAND,      /* for all of a command that changes the profile or the sources */
    LOCK_PROFILE_READ, /* these two are short, so that a report need not wait for `auto` */
    LOCK_PROFILE_WRITE,
} LockKind;

/* A store may be a folder in which the user keeps files too. These tell ours from theirs. */
bool store_is_run(const char *path);
/* Fails where the store's measurements would replace a file of the user's. */
bool store_check(const char *store, GError **error);

typedef struct Lock Lock;

/* Waits for other processes. Any lock but the one for reading makes the store. A kill frees it. */
Lock *store_lock(const char *store, LockKind kind, GError **error);
void store_unlock(Lock *lock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lock, store_unlock)

#endif
