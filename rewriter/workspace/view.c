/* A view's trees, and the choice of its confinement. */
#include "workspace/state.h"

#include "base/each.h"
#include "base/file.h"
#include "base/gcc.h"
#include "base/progress.h"
#include "base/text.h"
#include "workspace/overlay.h"
#include "workspace/shims.h"
#include "workspace/tree.h"

#include <fcntl.h>
#include <unistd.h>

typedef struct {
    char *path;
    EventKind use;
} Admission;

/* What one view learns holds for the later ones of this process. */
static Confinement chosen;
static GPtrArray *admitted; /* Admission */

Slot *view_slot(View *view, guint index)
{
    while (view->slots->len <= index) {
        Slot *slot = ARENA_NEW(view->arena, Slot);
        const char *folder = arena_printf(view->arena, "%s/%03u", view->top, view->slots->len);
        *slot = (Slot){folder, arena_printf(view->arena, "%s/box-%u", view->own, view->slots->len),
                       arena_printf(view->arena, "%s-work", folder),
                       arena_printf(view->arena, "%s/run-%03u", view->own, view->slots->len), TREE_NEVER};
        g_ptr_array_add(view->slots, slot);
    }
    return view->slots->pdata[index];
}

Copy view_copy(const View *view)
{
    return (Copy){view->saved, view->root, view->scratch};
}

static bool open_for_writing(View *view, const char *path, EventKind use, bool *grew, GError **error)
{
    Copy copy = view_copy(view);
    if (view->confinement != CONFINE_OVERLAY)
        return use == EVENT_ENTER ? copy_own_within(&copy, path, grew, error)
                                  : copy_own_around(&copy, path, grew, error);
    return overlay_add_place(view->places, view->saved, path, grew, error) &&
           overlay_adopt(view->saved, path, grew, error) &&
           (use != EVENT_MOVE || file_below(path, view->scratch) ||
            overlay_detach(view->saved, path, grew, error));
}

bool view_admit(View *view, const char *path, EventKind use, bool *grew, GError **error)
{
    bool added = false;
    if (!open_for_writing(view, path, use, &added, error))
        return false;
    if (added && !admitted)
        admitted = g_ptr_array_new();
    if (added)
        g_ptr_array_add(admitted, g_memdup2(&(Admission){g_strdup(path), use}, sizeof(Admission)));
    *grew |= added;
    return true;
}

/* ---- A new view ---- */

/* Where a launcher's nodes see it. The boxes lie there too, so that one mount serves for all. */
static bool add_warden(const View *view, GError **error)
{
    g_autofree char *installed = shims_path("warden", error);
    const char *path = arena_printf(view->arena, "%s/warden", view->own);
    return installed && tree_copy_file(installed, path, error) &&
           (chmod(path, S_IRWXU) == 0 || file_fail(error, "write", path));
}

static bool add_usual_places(View *view, GError **error)
{
    const char *usual[] = {view->root, view->temporary, "/dev/shm"};
    bool grew;
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++)
        if (g_file_test(usual[i], G_FILE_TEST_IS_DIR) &&
            (!overlay_add_place(view->places, view->saved, usual[i], &grew, error) ||
             !overlay_own_folder(view->saved, usual[i], error)))
            return false;
    return true;
}

static bool fill(View *view, GError **error)
{
    Copy copy = view_copy(view);
    bool grew;
    if (!file_make_folder(view->own, error) || !add_warden(view, error))
        return false;
    if (view->confinement == CONFINE_OVERLAY
            ? !add_usual_places(view, error)
            : !copy_project(&copy, error) || !copy_own(&copy, view->temporary, &grew, error))
        return false;
    EACH (const Admission, admission, admitted)
        if (!open_for_writing(view, admission->path, admission->use, &grew, error))
            return false;
    return true;
}

static View *make(const Setup *setup, const char *top, Confinement confinement, GError **error)
{
    Arena *arena = arena_new();
    g_autoptr(View) view = ARENA_NEW(arena, View);
    const char *temporary = g_file_test(g_get_tmp_dir(), G_FILE_TEST_IS_DIR) ? g_get_tmp_dir() : "/tmp";
    *view = (View){.arena = arena,
                   .setup = setup,
                   .confinement = confinement,
                   .root = arena_keep(arena, file_real_path("."), g_free),
                   .scratch = arena_keep(arena, g_path_get_dirname(top), g_free),
                   .top = arena_strdup(arena, top),
                   .own = arena_printf(arena, "%s/" VIEW_OWN, top),
                   .temporary = arena_keep(arena, file_real_path(temporary), g_free),
                   .saved = arena_printf(arena, "%s/saved", top),
                   .slots = arena_list(arena),
                   .changed = arena_list(arena),
                   .reads = arena_keep(arena, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                                       (GDestroyNotify)g_hash_table_unref),
                   .has_new_texts = true,
                   .places = arena_keep(arena, g_ptr_array_new_with_free_func(g_free),
                                        (GDestroyNotify)g_ptr_array_unref)};
    view_slot(view, 0);
    return fill(view, error) ? g_steal_pointer(&view) : NULL;
}

/* NULL with a `*cause` where the machine refuses. */
static View *try_confinement(const Setup *setup, const char *top, Confinement confinement, char **cause,
                             GError **error)
{
    g_autoptr(View) view = make(setup, top, confinement, error);
    if (!view || !confine_probe(view, cause, error) || *cause)
        return NULL;
    chosen = confinement;
    return g_steal_pointer(&view);
}

View *view_new(const Setup *setup, const char *top, GError **error)
{
    if (setup->unconfined || chosen)
        return make(setup, top, setup->unconfined ? CONFINE_NONE : chosen, error);
    g_autofree char *no_overlay = NULL, *no_landlock = NULL;
    View *view = try_confinement(setup, top, CONFINE_OVERLAY, &no_overlay, error);
    if (!no_overlay)
        return view;
    view = try_confinement(setup, top, CONFINE_LANDLOCK, &no_landlock, error);
    if (view)
        progress("note: working in a copy of this directory, since overlays fail here (%s)", no_overlay);
    if (no_landlock)
        (void)error_fail(
            error,
            "nothing here can keep a build or a run from changing your files\n"
            "    overlays: %s\n    %s\n"
            "allow user namespaces and install bubblewrap 0.12, or use a kernel with Landlock and seccomp; "
            "--unconfined goes on without either, so back your files up first",
            no_overlay, no_landlock);
    return view;
}

void view_free(View *view)
{
    file_remove_tree(view->top);
    arena_free(view->arena);
}

/* ---- Paths and files ---- */

const char *view_prefix(const View *view)
{
    const Slot *first = view->slots->pdata[0];
    return view->confinement == CONFINE_OVERLAY ? "" : first->tree;
}

void view_unmap(const View *view, GString *text)
{
    EACH (const Slot, slot, view->slots) {
        g_autofree char *folder = g_strconcat(slot->stage, STAGE_FOLDER, NULL);
        text_replace(text, folder, view->own);
        text_replace(text, slot->stage, view->own);
        text_replace(text, slot->tree, "");
    }
    text_replace(text, view->top, "");
}

/* Where the saved tree has its own file for a path, or is to have one. */
static char *own_file(View *view, const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path), *own = g_strconcat(view->saved, path, NULL);
    Copy copy = view_copy(view);
    bool grew;
    if (view->confinement == CONFINE_OVERLAY
            ? !overlay_add_place(view->places, view->saved, folder, &grew, error)
            : !copy_own(&copy, path, &grew, error))
        return NULL;
    /* A build may have left a link in the way, which leads to the user's files from here. */
    g_autofree char *holder = g_path_get_dirname(own), *real = file_real_path(holder);
    if (!file_below(view->saved, real)) {
        (void)error_fail(error, "cannot make a scratch copy of %s", path);
        return NULL;
    }
    return overlay_own_folder(view->saved, folder, error) ? g_steal_pointer(&own) : NULL;
}

bool view_put(View *view, const char *path, GBytes *text, GError **error)
{
    g_autofree char *own = own_file(view, path, error);
    if (!own)
        return false;
    unlink(own);
    g_ptr_array_add(view->changed, arena_strdup(view->arena, path));
    view->has_new_texts |= code_kind(path) == CODE_NONE;
    view->has_products |= code_kind(path) == CODE_NONE;
    struct stat status;
    bool is_users = stat(path, &status) == 0;
    if (!text)
        return !is_users || view->confinement != CONFINE_OVERLAY || mknod(own, S_IFCHR, 0) == 0 ||
               file_fail(error, "write", own);
    return file_write_in_place(own, g_bytes_get_data(text, NULL), g_bytes_get_size(text), error) &&
           (!is_users || chmod(own, status.st_mode | S_IRUSR | S_IWUSR) == 0 ||
            file_fail(error, "write", own));
}

bool view_touch(View *view, const char *path, GError **error)
{
    if (access(path, R_OK) != 0 || (view->confinement == CONFINE_OVERLAY && tree_hides(view->saved, path)))
        return true;
    g_autofree char *own = own_file(view, path, error);
    struct stat status;
    return own && (lstat(own, &status) == 0 || tree_copy_file(path, own, error)) &&
           (utimensat(AT_FDCWD, own, NULL, AT_SYMLINK_NOFOLLOW) == 0 || file_fail(error, "write", own));
}

GBytes *view_read(const View *view, const char *path)
{
    g_autofree char *own = g_strconcat(view->saved, path, NULL);
    return g_file_test(own, G_FILE_TEST_IS_REGULAR) ? file_read(own, NULL) : NULL;
}
