/* Reads what a run wrote or deleted from the difference between its slot and the saved tree. */
#include "workspace/state.h"

#include "base/each.h"
#include "base/file.h"
#include "base/text.h"
#include "workspace/compile.h"
#include "workspace/tree.h"

#include <stdio.h>

static const char A_FOLDER[] = "a folder\n";

typedef struct {
    const View *view;
    const Slot *slot;
    GPtrArray *list;
    GHashTable *paths; /* those in the list */
    gint64 room;       /* bytes of text that may still be held */
} Listing;

static void written_free(Written *written)
{
    g_free(written->path);
    g_free(written->name);
    if (written->text)
        g_string_free(written->text, TRUE);
    g_free(written);
}

static mode_t mode_at(const char *tree, const char *path)
{
    g_autofree char *place = g_strconcat(tree, path, NULL);
    struct stat status;
    return lstat(place, &status) == 0 ? status.st_mode : 0;
}

static void add_named(Listing *listing, const char *path, const char *name, GString *text, mode_t mode)
{
    Written *written = g_new(Written, 1);
    *written = (Written){g_strdup(path), g_strdup(name), text, mode & ALLPERMS};
    if (text)
        view_unmap(listing->view, text);
    g_ptr_array_add(listing->list, written);
    g_hash_table_add(listing->paths, written->path);
}

static void add(Listing *listing, const char *path, GString *text)
{
    add_named(listing, path, file_shown(listing->view->root, path), text, mode_at(listing->slot->tree, path));
}

static void add_folder(Listing *listing, const char *path, bool exists)
{
    g_autofree char *marked = g_strconcat(path, "/", NULL);
    if (!g_hash_table_contains(listing->paths, marked))
        add(listing, marked, exists ? g_string_new(A_FOLDER) : NULL);
}

/* A run's folder is no news where it only holds the copies of the user's files. */
static void add_if_new_folder(Listing *listing, const char *path, mode_t now)
{
    mode_t saved = mode_at(listing->view->saved, path), before = saved ? saved : mode_at("", path);
    if (S_ISDIR(now) && (now | S_IRWXU) != (before | S_IRWXU))
        add_folder(listing, path, true);
}

/* The slot hides what the user has at this path, but for the files that it has itself. */
static void add_deleted(Listing *listing, const char *path)
{
    mode_t now = mode_at(listing->slot->tree, path), saved = mode_at(listing->view->saved, path);
    if (S_ISCHR(saved))
        return;
    if (S_ISDIR(mode_at("", path))) {
        if (!now || S_ISCHR(now))
            add_folder(listing, path, false);
        g_autoptr(GPtrArray) names = file_list(path);
        EACH (const char, name, names) {
            g_autofree char *inner = g_build_filename(path, name, NULL);
            add_deleted(listing, inner);
        }
    } else if ((!now || S_ISCHR(now)) && !S_ISDIR(saved) && !g_hash_table_contains(listing->paths, path)) {
        add(listing, path, NULL);
    }
}

static GString *digest_of(const char *path, GError **error)
{
    FILE *file = fopen(path, "re");
    if (!file) {
        file_fail(error, "read", path);
        return NULL;
    }
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    guchar buffer[1 << 16];
    for (size_t count; (count = fread(buffer, 1, sizeof buffer, file)) > 0;)
        g_checksum_update(checksum, buffer, (gssize)count);
    (void)fclose(file);
    /* In letters, so that no tolerance takes a part of it for a number. */
    GString *text = g_string_new("a large file with the digest ");
    for (const char *digit = g_checksum_get_string(checksum); *digit; digit++)
        g_string_append_c(text, (char)('g' + g_ascii_xdigit_value(*digit)));
    return g_string_append_c(text, '\n');
}

static GString *text_of(Listing *listing, const char *place, const struct stat *status, GError **error)
{
    if (S_ISLNK(status->st_mode)) {
        g_autofree char *target = g_file_read_link(place, NULL);
        GString *line = g_string_new(NULL);
        g_string_printf(line, "a link to %s\n", target ? target : "");
        return line;
    }
    if (status->st_size > listing->room)
        return digest_of(place, error);
    listing->room -= status->st_size;
    g_autoptr(GBytes) bytes = file_read(place, error);
    GString *text = bytes ? g_string_new(NULL) : NULL;
    if (text)
        text_append_bytes(text, bytes);
    return text;
}

/* An overlay copies a file as soon as it is opened for writing, or gets another mode. */
static bool is_as_it_was(const Listing *listing, const char *path, const char *place,
                         const struct stat *status)
{
    g_autofree char *saved = g_strconcat(listing->view->saved, path, NULL);
    const char *before = mode_at(listing->view->saved, path) ? saved : path;
    struct stat old;
    if (!S_ISREG(status->st_mode) || lstat(before, &old) != 0 || !tree_same_age(&old, status) ||
        (old.st_mode | S_IRUSR) != status->st_mode)
        return false;
    if (status->st_size > TREE_BYTES_AHEAD)
        return true;
    g_autoptr(GBytes) old_bytes = file_read(before, NULL), bytes = file_read(place, NULL);
    return old_bytes && bytes && g_bytes_equal(old_bytes, bytes);
}

/* Adds all below a folder of the slot's stage, but the program and its folder. */
static bool add_staged(Listing *listing, const char *folder, GError **error)
{
    g_autofree char *holder = g_strconcat(listing->slot->stage, folder, NULL);
    g_autoptr(GPtrArray) names = file_list(holder);
    EACH (const char, name, names) {
        g_autofree char *inner = g_strconcat(folder, "/", name, NULL);
        g_autofree char *place = g_build_filename(holder, name, NULL);
        mode_t mode = mode_at("", place);
        if (S_ISDIR(mode) && !add_staged(listing, inner, error))
            return false;
        struct stat status;
        if (strcmp(inner, STAGE_FOLDER) == 0 || strcmp(inner, STAGE_FOLDER "/" COMPILE_PROGRAM) == 0 ||
            !(S_ISDIR(mode) || S_ISREG(mode) || S_ISLNK(mode)) || lstat(place, &status) != 0)
            continue;
        GString *text = S_ISDIR(mode) ? g_string_new(A_FOLDER) : text_of(listing, place, &status, error);
        if (!text)
            return false;
        const char *beside = file_below(STAGE_FOLDER, inner);
        g_autofree char *path = g_strconcat("/" VIEW_OWN, inner, S_ISDIR(mode) ? "/" : "", NULL);
        g_autofree char *shown =
            g_strconcat(beside ? "" : "..", beside ? beside : inner, " beside the program", NULL);
        add_named(listing, path, shown, text, mode);
    }
    return true;
}

static int by_path(gconstpointer a, gconstpointer b)
{
    return strcmp((*(Written *const *)a)->path, (*(Written *const *)b)->path);
}

GPtrArray *written_list(const View *view, const Slot *slot, GError **error)
{
    g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func((GDestroyNotify)written_free);
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    Listing listing = {view, slot, list, listed, PROCESS_MOST_OUTPUT};
    g_autoptr(GPtrArray) paths = tree_differences(view->saved, slot->tree, slot->since);
    EACH (const char, path, paths) {
        g_autofree char *place = g_strconcat(slot->tree, path, NULL);
        struct stat status = {0};
        (void)lstat(place, &status);
        if (is_as_it_was(&listing, path, place, &status))
            continue;
        if (S_ISREG(status.st_mode) || S_ISLNK(status.st_mode)) {
            GString *text = text_of(&listing, place, &status, error);
            if (!text)
                return NULL;
            add(&listing, path, text);
        } else {
            add_if_new_folder(&listing, path, status.st_mode);
            if (!S_ISDIR(status.st_mode) || tree_is_opaque(place))
                add_deleted(&listing, path);
        }
    }
    if (!add_staged(&listing, "", error))
        return NULL;
    g_ptr_array_sort(list, by_path);
    return g_steal_pointer(&list);
}
