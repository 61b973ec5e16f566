/* Writes out how a loop shares its storage. The pieces go together like this, each where it is not "":
 *
 *     before
 *     #pragma omp parallel if (...) team_clauses
 *     {
 *         thread_begin
 *         #pragma omp for loop_clauses
 *         for (...) ...
 *         thread_end
 *     }
 *     after
 *
 * Where thread_begin and thread_end are both "", one combined directive takes all clauses. `before` holds
 * only declarations, and `after` never comes without it. */
#ifndef CUTASK_EMIT_SHARING_H
#define CUTASK_EMIT_SHARING_H

#include "emit/pattern.h"
#include "legal/sharing.h"

typedef struct {
    const char *before, *after, *thread_begin,
        *thread_end;                         /* whole lines, with no indentation of their own */
    const char *team_clauses, *loop_clauses; /* each clause after a space */
} SharingText;

/* A SharingText in the making. */
typedef struct {
    Emitter *emitter;
    GString *before, *after, *declarations, *set_up, *thread_end, *restoring, *clauses;
    GPtrArray *private, *first, *last, *copied;
    unsigned tables, lists; /* of rows, and of the threads' sums, so far */
} ShareWriter;

/* A fresh name that goes with the latest of the `lists`. */
const char *emit_numbered(ShareWriter *writer, const char *wish);
/* Puts the share's name in place of its mentions. */
void emit_renaming(ShareWriter *writer, const Share *share);

/* Also makes the edits inside the loop and far from it: renamings, atomic updates, threadprivate, includes.
 * `turn` is as in Header. */
SharingText emit_sharing(Emitter *emitter, const Sharing *sharing, const char *turn);

#endif
