/* The record of an edit holds both texts of every file. Its name is its state:
 *
 *     undo/open.json   files may hold either text; the next command puts the old ones back
 *     undo/N.json      the Nth edit is complete
 *
 * An edit writes open.json, then the files, and renames the record. An undo renames it back, restores the
 * files, and removes it. So each commits with one rename, and a kill anywhere leaves one of the two states.
 */
#include "patch/journal.h"

#include "base/each.h"
#include "base/file.h"
#include "patch/replace.h"
#include "base/store.h"

#include <jansson.h>
#include <unistd.h>

enum { FORMAT_VERSION = 1 };

static char *open_record(const char *store)
{
    return g_build_filename(store, STORE_UNDO, "open.json", NULL);
}

static char *numbered_record(const char *store, int number)
{
    return g_strdup_printf("%s/" STORE_UNDO "/%d.json", store, number);
}

static int last_number(const char *store)
{
    g_autofree char *folder = g_build_filename(store, STORE_UNDO, NULL);
    g_autoptr(GPtrArray) names = file_list(folder);
    int last = 0;
    EACH (const char, name, names)
        if (g_str_has_suffix(name, ".json"))
            last = MAX(last, (int)g_ascii_strtoll(name, NULL, 10));
    return last;
}

bool journal_is_open(const char *store)
{
    g_autofree char *path = open_record(store);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool journal_has_edits(const char *store)
{
    return journal_is_open(store) || last_number(store) > 0;
}

/* ---- Records. Texts and paths are any bytes, so they are in Base64. ---- */

static json_t *encode(const void *data, size_t size)
{
    g_autofree char *text = g_base64_encode(data, size);
    return json_string(text);
}

static json_t *encode_bytes(GBytes *bytes)
{
    return encode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

static GBytes *decode(const char *text)
{
    gsize size;
    guchar *data = g_base64_decode(text, &size);
    return g_bytes_new_take(data, size);
}

/* Paths are relative to the store's parent, so that undo in a copy of the project stays in the copy. */
static char *project_of(const char *store)
{
    g_autofree char *absolute = g_canonicalize_filename(store, NULL), *parent = g_path_get_dirname(absolute);
    return file_real_path(parent);
}

static bool write_record(const char *store, const char *path, const Patch *patch, GError **error)
{
    g_autofree char *project = project_of(store), *folder = g_path_get_dirname(path);
    json_t *files = json_array();
    EACH (const Change, change, patch->changes) {
        const char *name = file_shown(project, change->path);
        json_array_append_new(files,
                              json_pack("{so so so}", "path", encode(name, strlen(name)), "before",
                                        encode_bytes(change->before), "after", encode_bytes(change->after)));
    }
    json_auto_t *record = json_pack("{si so}", "version", FORMAT_VERSION, "files", files);
    char *text = json_dumps(record, 0);
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));
    return file_make_folder(folder, error) && replace_stage(path, bytes, error) &&
           replace_commit(path, bytes, error);
}

static bool read_change(json_t *file, const char *project, Patch *patch)
{
    const char *name_text, *before_text, *after_text;
    if (json_unpack(file, "{ss ss ss}", "path", &name_text, "before", &before_text, "after", &after_text) !=
            0 ||
        !*name_text)
        return false;
    g_autoptr(GBytes) name_bytes = decode(name_text), before = decode(before_text),
                      after = decode(after_text);
    g_autofree char *name = g_strndup(g_bytes_get_data(name_bytes, NULL), g_bytes_get_size(name_bytes));
    g_autofree char *path = g_canonicalize_filename(name, project);
    patch_add(patch, path, before, after);
    return true;
}

static Patch *read_record(const char *store, const char *path, GError **error)
{
    json_auto_t *record = json_load_file(path, 0, NULL);
    g_autoptr(Patch) patch = patch_new();
    g_autofree char *project = project_of(store);
    json_t *files = json_object_get(record, "files");
    bool sound =
        json_integer_value(json_object_get(record, "version")) == FORMAT_VERSION && json_is_array(files);
    for (size_t i = 0; sound && i < json_array_size(files); i++)
        sound = read_change(json_array_get(files, i), project, patch);
    if (sound)
        return g_steal_pointer(&patch);
    (void)error_fail(error, "the undo record %s is damaged, or of another version of cutask; remove it",
                     path);
    return NULL;
}

/* ---- Files ---- */

/* A file with several names is overwritten where it is. A kill in between leaves some bytes of each text. */
static bool is_torn(GBytes *now, const Change *change)
{
    gsize size, before_size, after_size;
    const char *text = g_bytes_get_data(now, &size), *before = g_bytes_get_data(change->before, &before_size);
    const char *after = g_bytes_get_data(change->after, &after_size);
    for (gsize i = 0; i < size; i++)
        if (!(i < before_size && text[i] == before[i]) && !(i < after_size && text[i] == after[i]))
            return false;
    return size >= MIN(before_size, after_size);
}

static bool check_unedited(const Patch *patch, const char *record, bool cut_short, GError **error)
{
    EACH (const Change, change, patch->changes) {
        g_autoptr(GBytes) now = file_read(change->path, error);
        if (!now)
            return false;
        if (!g_bytes_equal(now, change->after) && !g_bytes_equal(now, change->before) &&
            !(cut_short && is_torn(now, change)))
            return error_fail(
                error,
                "%s was edited after parrewrite changed it, so nothing is undone; take back that "
                "edit first, or remove %s to keep the files as they are",
                change->path, record);
    }
    return true;
}

static bool roll_back(const Patch *patch, const char *record, GError **error)
{
    /* First, to make room on a full disk. */
    EACH (const Change, change, patch->changes)
        replace_discard(change->path);
    EACH (const Change, change, patch->changes) {
        g_autoptr(GBytes) now = file_read(change->path, NULL);
        if (!patch_texts_equal(now, change->before) && !(replace_stage(change->path, change->before, error) &&
                                                         replace_commit(change->path, change->before, error)))
            return false;
    }
    return unlink(record) == 0 || file_fail(error, "remove", record);
}

static bool check_writable(const Patch *patch, GError **error)
{
    EACH (const Change, change, patch->changes) {
        g_autoptr(GBytes) now = file_read(change->path, error);
        if (!now)
            return false;
        if (!g_bytes_equal(now, change->before))
            return error_fail(error, "%s changed while parrewrite worked; run the command again",
                              change->path);
        if (access(change->path, W_OK) != 0)
            return file_fail(error, "write", change->path);
    }
    return true;
}

/* All that needs room on the disk comes before the first file changes. */
static bool write_files(const Patch *patch, GError **error)
{
    EACH (const Change, change, patch->changes)
        if (!replace_stage(change->path, change->after, error))
            return false;
    EACH (const Change, change, patch->changes)
        if (!replace_commit(change->path, change->after, error))
            return false;
    return true;
}

bool journal_apply(const char *store, const Patch *patch, GError **error)
{
    g_autofree char *record = open_record(store), *complete = numbered_record(store, last_number(store) + 1);
    if (!check_writable(patch, error) || !write_record(store, record, patch, error))
        return false;
    if (write_files(patch, error) && replace_rename(record, complete, error))
        return true;
    bool restored = roll_back(patch, record, NULL);
    g_prefix_error(error, restored ? "no file is changed: " : "run `parrewrite undo' to restore the files: ");
    return false;
}

Patch *journal_undo(const char *store, GError **error)
{
    bool cut_short = journal_is_open(store);
    g_autofree char *record = open_record(store), *last = numbered_record(store, last_number(store));
    const char *found = cut_short ? record : last;
    if (!journal_has_edits(store)) {
        (void)error_fail(error, "nothing to undo: no edit made with -i is recorded in %s", store);
        return NULL;
    }
    g_autoptr(Patch) patch = read_record(store, found, error);
    bool undone = patch && check_unedited(patch, found, cut_short, error) &&
                  (cut_short || replace_rename(last, record, error)) && roll_back(patch, record, error);
    return undone ? g_steal_pointer(&patch) : NULL;
}
