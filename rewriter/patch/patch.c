#include "patch/patch.h"

#include "base/unsaved.h"
#include "base/each.h"

static void change_free(gpointer pointer)
{
    Change *change = pointer;
    g_free(change->path);
    g_bytes_unref(change->before);
    g_bytes_unref(change->after);
    g_free(change);
}

Patch *patch_new(void)
{
    Patch *patch = g_new0(Patch, 1);
    patch->changes = g_ptr_array_new_with_free_func(change_free);
    return patch;
}

void patch_free(Patch *patch)
{
    if (patch)
        g_ptr_array_unref(patch->changes);
    g_free(patch);
}

bool patch_texts_equal(GBytes *a, GBytes *b)
{
    return a == b || (a && b && g_bytes_equal(a, b));
}

void patch_add(Patch *patch, const char *path, GBytes *before, GBytes *after)
{
    if (patch_texts_equal(before, after))
        return;
    Change *change = g_new(Change, 1);
    *change =
        (Change){g_strdup(path), before ? g_bytes_ref(before) : NULL, after ? g_bytes_ref(after) : NULL};
    g_ptr_array_add(patch->changes, change);
}

Patch *patch_copy(const Patch *patch)
{
    Patch *copy = patch_new();
    EACH (const Change, change, patch->changes)
        patch_add(copy, change->path, change->before, change->after);
    return copy;
}

const Change *patch_find(const Patch *patch, const char *path)
{
    EACH (const Change, change, patch->changes)
        if (strcmp(change->path, path) == 0)
            return change;
    return NULL;
}

char *patch_fingerprint(const Patch *patch)
{
    GString *text = g_string_new(NULL);
    EACH (const Change, change, patch->changes) {
        g_autofree char *sum =
            change->after ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, change->after) : NULL;
        g_string_append_printf(text, "%s %s\n", sum ? sum : "none", change->path);
    }
    return g_string_free(text, FALSE);
}

Patch *patch_from_edits(const Edits *edits, GError **error)
{
    g_autoptr(GPtrArray) files = edits_apply(edits, error);
    if (!files)
        return NULL;
    Patch *patch = patch_new();
    EACH (const EditedFile, edited, files) {
        g_autoptr(GBytes) before = g_bytes_new(edited->file->text, edited->file->size);
        const Unsaved *unsaved = unsaved_find(edited->file->path);
        patch_add(patch, edited->file->path, unsaved ? unsaved->stored : before, edited->text);
    }
    return patch;
}

Patch *patch_from_choices(const GPtrArray *choices, EmitPurpose purpose, GError **error)
{
    g_autoptr(Edits) edits = edits_new();
    EACH (const Choice, choice, choices)
        emit_choice(choice, purpose, edits);
    return patch_from_edits(edits, error);
}
