/* What the parts of a view share. */
#ifndef CUTASK_WORKSPACE_STATE_H
#define CUTASK_WORKSPACE_STATE_H

#include "base/arena.h"
#include "workspace/copy.h"
#include "workspace/view.h"

typedef enum { CONFINE_UNKNOWN, CONFINE_OVERLAY, CONFINE_LANDLOCK, CONFINE_NONE } Confinement;

/* Where one command at a time runs. */
typedef struct {
    const char *tree; /* the overlays' upper layer, or the copy */
    const char *box, *work;
    gint64 since; /* when its last command started */
} Slot;

struct View {
    Arena *arena;
    const Setup *setup;
    Confinement confinement;
    const char *root, *scratch, *top, *own, *temporary;
    const char *saved; /* the tree that a slot is made like before each command */
    GPtrArray *slots;  /* Slot; builds use the first */
    GPtrArray *places; /* of the overlays */
};

/* ---- view.c ---- */

Slot *view_slot(View *view, guint index);
Copy view_copy(const View *view);
/* Lets commands write a path from now on, as far as that can be done. Sets `*grew` where they could not. */
bool view_admit(View *view, const char *path, bool *grew, GError **error);

/* ---- confine.c ---- */

/* Runs a command that does nothing, here and through the launcher. Sets `*cause`, which the caller frees,
 * where the view's confinement does not work. */
bool confine_probe(View *view, char **cause, GError **error);

/* ---- written.c ---- */

/* What the slot's last command left. The caller owns the array of Written. */
GPtrArray *written_list(const View *view, const Slot *slot, GError **error);

#endif
