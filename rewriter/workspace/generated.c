#include "workspace/generated.h"

#include "base/unsaved.h"
#include "base/each.h"
#include "base/file.h"
#include "base/gcc.h"

#include <sys/stat.h>

static bool keep_file(const char *path, const View *view, gint64 since, const char *folder, GError **error)
{
    g_autofree char *kept = g_strconcat(folder, path, NULL);
    g_autoptr(GBytes) built = view_read(view, path), users = unsaved_read(path, NULL);
    struct stat status;
    bool edited_meanwhile = stat(path, &status) == 0 && status.st_mtime >= since;
    if (!built || edited_meanwhile || (users && g_bytes_equal(built, users)))
        return true;
    g_autofree char *parent = g_path_get_dirname(kept);
    return file_make_folder(parent, error) && file_write_bytes(kept, built, error);
}

bool generated_keep(const Program *program, const View *view, gint64 since, const char *folder,
                    GError **error)
{
    EACH (const ProgramFile, file, program->files)
        if (*file->md5 && !keep_file(file->path, view, since, folder, error))
            return false;
    return true;
}

/* The unit's directory may be one that only the build makes, so its paths are resolved by their text. */
static void add_path_flag(Arena *arena, GPtrArray *flags, const Unit *unit, const char *option,
                          const char *operand, const char *folder)
{
    const char *path = arena_keep(arena, g_canonicalize_filename(operand, unit->directory), g_free);
    const char *places[] = {arena_printf(arena, "%s%s", folder, path), path};
    bool is_file = strcmp(option, "-include") == 0 || strcmp(option, "-imacros") == 0, added = false;
    for (size_t i = 0; i < G_N_ELEMENTS(places) && !(is_file && added); i++) {
        if (g_file_test(places[i], G_FILE_TEST_EXISTS)) {
            g_ptr_array_add(flags, (char *)option);
            g_ptr_array_add(flags, (char *)places[i]);
            added = true;
        }
    }
    if (!added) {
        g_ptr_array_add(flags, (char *)option);
        g_ptr_array_add(flags, (char *)operand);
    }
}

static void attach_unit(Arena *arena, Unit *unit, const char *folder)
{
    GPtrArray *flags = arena_list(arena);
    for (guint i = 0; i < unit->flags->len;) {
        char *flag = unit->flags->pdata[i];
        IncludeFlag include =
            gcc_include_flag(flag, i + 1 < unit->flags->len ? unit->flags->pdata[i + 1] : NULL);
        if (include.words)
            add_path_flag(arena, flags, unit, include.option, include.path, folder);
        else
            g_ptr_array_add(flags, flag);
        i += MAX(include.words, 1);
    }
    /* "name.h" is first sought beside the file that includes it. */
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const ProgramFile, file, unit->files) {
        char *beside = arena_keep(arena, g_path_get_dirname(file->path), g_free);
        if (!file->system && g_hash_table_add(seen, beside))
            add_path_flag(arena, flags, unit, "-iquote", beside, folder);
    }
    unit->flags = flags;
}

void generated_attach(Program *program, const char *folder)
{
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return;
    g_autofree char *real = file_real_path(folder);
    EACH (Unit, unit, program->units)
        attach_unit(program->arena, unit, real);
    EACH (ProgramFile, file, program->files) {
        const char *kept = arena_printf(program->arena, "%s%s", real, file->path);
        if (g_file_test(kept, G_FILE_TEST_IS_REGULAR)) {
            file->path = kept;
            file->system = true;
        }
    }
}
