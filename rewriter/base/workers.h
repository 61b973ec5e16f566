/* Shares numbered jobs among the processors. A worker is a fork of this process, so a job can use all that is
 * loaded and needs no lock, but only the bytes that it returns come back. */
#ifndef CUTASK_BASE_WORKERS_H
#define CUTASK_BASE_WORKERS_H

#include <glib.h>

typedef struct Workers Workers;
/* The caller owns the bytes. */
typedef GBytes *WorkersJob(guint index, void *data);

/* Starts at most `most` workers, and leaves one processor to this process. They take the jobs in order. */
Workers *workers_start(guint count, guint most, WorkersJob *job, void *data);
/* Joins in, and then waits. A job whose worker died is done here. Returns the GBytes of each job, in an array
 * that the caller owns, and frees the workers. */
GPtrArray *workers_finish(Workers *workers);

#endif
