#include "base/unsaved.h"

#include "base/each.h"
#include "base/file.h"

static GPtrArray *files;

static void unsaved_free(gpointer pointer)
{
    Unsaved *file = pointer;
    g_free(file->path);
    g_bytes_unref(file->stored);
    g_bytes_unref(file->text);
    g_free(file);
}

void unsaved_put(const char *path, GBytes *stored, GBytes *text)
{
    Unsaved *file = g_new(Unsaved, 1);
    *file = (Unsaved){g_strdup(path), g_bytes_ref(stored), g_bytes_ref(text)};
    files = files ? files : g_ptr_array_new_with_free_func(unsaved_free);
    g_ptr_array_add(files, file);
}

void unsaved_clear(void)
{
    g_clear_pointer(&files, g_ptr_array_unref);
}

const GPtrArray *unsaved_all(void)
{
    return files;
}

const Unsaved *unsaved_find(const char *path)
{
    EACH (const Unsaved, file, files)
        if (strcmp(file->path, path) == 0)
            return file;
    return NULL;
}

GBytes *unsaved_read(const char *path, GError **error)
{
    const Unsaved *file = unsaved_find(path);
    return file ? g_bytes_ref(file->text) : file_read(path, error);
}
