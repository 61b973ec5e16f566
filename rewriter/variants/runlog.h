/* The runs of a study, stored as they end, so that an interrupted study can go on. */
#ifndef CUTASK_VARIANTS_RUNLOG_H
#define CUTASK_VARIANTS_RUNLOG_H

#include "variants/study.h"

typedef struct RunLog RunLog;

typedef struct {
    Status status;
    double seconds, error;
    const char *detail; /* or NULL */
} Record;

/* Opens FOLDER/runs.jsonl, and holds it against other processes until the arena is freed. */
RunLog *runlog_open(Arena *arena, const char *folder, bool fresh, GError **error);
/* Record: those that earlier studies stored under a key; or NULL. */
const GPtrArray *runlog_find(const RunLog *runlog, const char *key);
bool runlog_add(RunLog *runlog, const char *key, const Record *record, GError **error);

#endif
