/* What the parts of a view share. */
#ifndef CUTASK_WORKSPACE_STATE_H
#define CUTASK_WORKSPACE_STATE_H

#include "base/arena.h"
#include "common/warden.h"
#include "workspace/copy.h"
#include "workspace/view.h"

typedef enum { CONFINE_UNKNOWN, CONFINE_OVERLAY, CONFINE_LANDLOCK, CONFINE_NONE } Confinement;

/* The folder of a slot's stage in which the program lies, so that ../ from there is in the stage too. */
#define STAGE_FOLDER "/bin"

/* Where one command at a time runs. */
typedef struct {
    const char *tree; /* the overlays' upper layer, or the copy */
    const char *box, *work;
    const char *stage; /* holds a run's own copy of the {} program, and what the run writes around that */
    gint64 since;      /* when its last command started */
} Slot;

struct View {
    Arena *arena;
    const Setup *setup;
    Confinement confinement;
    const char *root, *scratch, *top, *own, *temporary;
    const char *saved;  /* the tree that a slot is made like before each command */
    GPtrArray *slots;   /* Slot; builds use the first */
    GPtrArray *places;  /* of the overlays */
    GPtrArray *changed; /* the paths that were put since the last build that succeeded */
    GHashTable *reads;  /* a path to the most times that the compiler opened it in one build */
    bool is_behind;     /* the last build compiled one of the changed files less often than that */
    bool has_new_texts; /* of the user's, since the last build */
    bool has_products;  /* the saved tree holds more than sources, so a run needs it */
};

/* ---- view.c ---- */

Slot *view_slot(View *view, guint index);
Copy view_copy(const View *view);
/* Lets commands write a path from now on, as far as that can be done. Sets `*grew` where they could not.
 * `use` is what a command did with it. */
bool view_admit(View *view, const char *path, EventKind use, bool *grew, GError **error);

/* ---- confine.c ---- */

/* Runs a command that does nothing, here and through the launcher. Sets `*cause`, which the caller frees,
 * where the view's confinement does not work. */
bool confine_probe(View *view, char **cause, GError **error);

/* ---- redirect.c ---- */

/* Puts the slot's tree before the absolute paths in a text that lead into or near the project. Tells whether
 * there was one. Under overlays there is nothing to do. */
bool redirect_text(const View *view, const Slot *slot, GString *text);
/* The same for the saved tree's files, with --build. Sets `*changed` where it changes one. */
bool redirect_build_files(const View *view, bool *changed, GError **error);
/* Whether mentions of a path are among those. */
bool redirect_covers(const View *view, const char *path);
/* A command has used `path` and missed the copy. Sets `*changed` where another start may do better. */
bool redirect_learn(const View *view, const char *path, bool from_build, bool *changed, GError **error);

/* ---- written.c ---- */

/* What the slot's last command left. The caller owns the array of Written. */
GPtrArray *written_list(const View *view, const Slot *slot, GError **error);

#endif
