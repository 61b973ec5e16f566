/* A run of one of the user's commands in a workspace, and all that it leaves. */
#ifndef CUTASK_WORKSPACE_RESULT_H
#define CUTASK_WORKSPACE_RESULT_H

#include "workspace/workspace.h"

enum { RUN_DEFAULT_SECONDS = 900 };

typedef struct {
    const char *command;
    const char *const *environment;
    double limit; /* 0 for --timeout */
} Run;

/* Standard output, standard error, then each --output. The workspace's paths are turned into the user's. */
enum { STREAM_OUT, STREAM_ERR, STREAM_FILES };

typedef struct {
    Outcome *outcome;
    GPtrArray *files;   /* GString, or NULL for an --output that the run did not write */
    GPtrArray *written; /* Written, sorted by path; each --output is among them too */
} Result;

void result_free(Result *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Result, result_free)

Result *result_run(Workspace *workspace, const Run *run, GError **error);
/* --jobs at a time, each from the same files. The caller owns the array of Result. */
GPtrArray *result_run_all(Workspace *workspace, const Run *runs, size_t count, GError **error);

/* Runs a command, such as --check, here and among the files that the last result_run left. */
Outcome *result_inspect(Workspace *workspace, const Run *run, GError **error);

/* NULL where the run left that path alone. */
const Written *result_find(const Result *result, const char *path);
/* Fails where none of an array of Result has one of the setup's --output files. */
bool result_require_outputs(const Setup *setup, const GPtrArray *results, GError **error);

guint result_stream_count(const Result *result);
const GString *result_stream(const Result *result, guint stream);
const char *result_stream_name(const Setup *setup, guint stream);

/* Whether it crashed, met a limit, or named no program. A status other than 0 is a result like any other. */
bool result_is_broken(const Result *result);
/* Whether it wrote to standard error, and nothing else. */
bool result_only_complains(const Result *result);
/* Fails with the command and how it ended. */
bool result_fail(const Result *result, const char *command, GError **error);

#endif
