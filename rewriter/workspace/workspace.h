/* One view of the project, built in one flavour. It is patched and rebuilt again and again. */
#ifndef CUTASK_WORKSPACE_WORKSPACE_H
#define CUTASK_WORKSPACE_WORKSPACE_H

#include "base/arena.h"
#include "patch/patch.h"
#include "workspace/specs.h"
#include "workspace/view.h"

typedef struct {
    const Setup *setup;
    Flavour flavour;
    bool timed; /* built with --time-flags or --time-build */
    char *root; /* the current directory, with links resolved */
    char *top;
    char *own;    /* a folder for our files, which commands may write: objects, the program, logs */
    View *view;   /* NULL before the first build */
    Patch *patch; /* what the view holds */
    bool built;   /* and the program is made from that */
    Arena *arena;
    GPtrArray *inputs; /* without --build: Input, from `setup->files` */
    GHashTable *stale; /* and those of them to compile */
} Workspace;

/* A new folder for workspaces, which the caller removes with scratch_remove. */
char *workspace_make_scratch(const Setup *setup, GError **error);
/* Removes the scratch folders that killed commands left. */
void workspace_sweep(const Setup *setup);

/* `number` tells the workspaces of one scratch folder apart. */
Workspace *workspace_new(const Setup *setup, const char *scratch, int number, Flavour flavour, bool timed);
void workspace_free(Workspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workspace, workspace_free)

/* Builds the project with a patch, redoing only what changed. Where the code is at fault it succeeds, and
 * sets `failure` to a text that the caller frees. */
bool workspace_build(Workspace *workspace, const Patch *patch, char **failure, GError **error);

/* Builds each of an array of Workspace with its Patch, side by side. It only saves time: workspace_build must
 * follow, and does what is left or has failed. Some workspace must have been built before. */
bool workspace_build_ahead(const GPtrArray *workspaces, const GPtrArray *patches, GError **error);

/* One of the user's commands, as it runs here. The caller frees it. */
char *workspace_command(const Workspace *workspace, const char *command);
/* Turns the workspace's paths in a text into the user's. */
void workspace_unmap(const Workspace *workspace, GString *text);

#endif
