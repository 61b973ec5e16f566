/* A scratch folder holds a mark, which its command keeps locked. The mark bears the machine's name, since a
 * lock on a shared disk need not be seen from another. */
#include "base/scratch.h"

#include "base/each.h"
#include "base/file.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define STEM "cutask"

/* A folder to its locked descriptor. */
static GHashTable *held;

static char *mark_of(const char *folder)
{
    return g_strdup_printf("%s/.scratch-of-%s", folder, g_get_host_name());
}

/* The mark gets its name only when it is locked. */
static bool set_mark(const char *folder, GError **error)
{
    g_autofree char *draft = g_build_filename(folder, ".draft", NULL), *mark = mark_of(folder);
    int descriptor = open(draft, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (descriptor < 0)
        return file_fail(error, "write", draft);
    if (!held)
        held = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_insert(held, g_strdup(folder), GINT_TO_POINTER(descriptor));
    flock(descriptor, LOCK_EX);
    return rename(draft, mark) == 0 || file_fail(error, "write", mark);
}

char *scratch_make(const char *parent, GError **error)
{
    scratch_sweep(parent);
    g_autofree char *folder = file_make_scratch(parent, STEM, error);
    if (!folder || set_mark(folder, error))
        return g_steal_pointer(&folder);
    scratch_remove(folder);
    return NULL;
}

/* The mark goes last, so that a later command finishes a removal that is cut short. */
void scratch_remove(const char *folder)
{
    g_autofree char *mark = mark_of(folder);
    g_autoptr(GPtrArray) names = file_list(folder);
    EACH (const char, name, names) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (strcmp(path, mark) != 0)
            file_remove_tree(path);
    }
    gpointer descriptor;
    if (held && g_hash_table_lookup_extended(held, folder, NULL, &descriptor)) {
        close(GPOINTER_TO_INT(descriptor));
        g_hash_table_remove(held, folder);
    }
    file_remove_tree(folder);
}

static bool is_abandoned(const char *folder)
{
    struct stat status;
    if (lstat(folder, &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != geteuid())
        return false;
    g_autofree char *mark = mark_of(folder);
    int descriptor = open(mark, O_RDWR | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool unlocked = flock(descriptor, LOCK_EX | LOCK_NB) == 0;
    close(descriptor);
    return unlocked;
}

void scratch_sweep(const char *parent)
{
    parent = parent ? parent : g_get_tmp_dir();
    g_autoptr(GPtrArray) names = file_list(parent);
    EACH (const char, name, names) {
        g_autofree char *folder = g_build_filename(parent, name, NULL);
        if (g_str_has_prefix(name, STEM "-") && is_abandoned(folder))
            scratch_remove(folder);
    }
}
