#include "patch/preview.h"

#include "base/codec.h"
#include "base/each.h"
#include "base/file.h"

/* Edits that have a text of this length between them are stored apart. */
enum { PROBE = 256 };

/* New text in the place of a span of the old. */
typedef struct {
    Span span;
    GBytes *text;
} Splice;

typedef struct {
    const char *path;
    size_t size;
    GPtrArray *splices; /* in order */
} Preview;

static void code_splice(Codec *codec, void *element)
{
    Splice *splice = element;
    CODEC_PLAIN(codec, splice->span);
    codec_bytes(codec, &splice->text);
}

static void code_preview(Codec *codec, void *element)
{
    Preview *preview = element;
    codec_text(codec, &preview->path);
    CODEC_PLAIN(codec, preview->size);
    codec_list(codec, &preview->splices, sizeof(Splice), code_splice);
}

/* Any common text is a right place to divide at. */
static void add_splices(Arena *arena, const Change *change, Span old, Span new, GPtrArray *splices)
{
    const char *before = g_bytes_get_data(change->before, NULL),
               *after = g_bytes_get_data(change->after, NULL);
    for (; old.begin < old.end && new.begin < new.end &&before[old.begin] == after[new.begin]; new.begin++)
        old.begin++;
    for (; old.begin < old.end && new.begin < new.end &&before[old.end - 1] == after[new.end - 1]; new.end--)
        old.end--;
    size_t middle = (old.begin + old.end) / 2;
    const char *found = old.end - middle > PROBE
                            ? memmem(after + new.begin, new.end - new.begin, before + middle, PROBE)
                            : NULL;
    if (found) {
        size_t at = (size_t)(found - after);
        add_splices(arena, change, (Span){old.begin, middle}, (Span){new.begin, at}, splices);
        add_splices(arena, change, (Span){middle, old.end}, (Span){at, new.end}, splices);
        return;
    }
    Splice *splice = ARENA_NEW(arena, Splice);
    *splice = (Splice){old, arena_keep(arena, g_bytes_new(after + new.begin, new.end - new.begin),
                                       (GDestroyNotify)g_bytes_unref)};
    g_ptr_array_add(splices, splice);
}

GBytes *preview_make(const Suggestion *suggestion)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    GPtrArray *choices = arena_list(arena), *previews = arena_list(arena);
    Choice choice = {suggestion, NULL};
    g_ptr_array_add(choices, &choice);
    g_autoptr(Patch) patch = patch_from_choices(choices, EMIT_PATCH, &error);
    EACH (const Change, change, patch ? patch->changes : NULL) {
        Preview *preview = ARENA_NEW(arena, Preview);
        *preview = (Preview){change->path, g_bytes_get_size(change->before), arena_list(arena)};
        add_splices(arena, change, (Span){0, preview->size}, (Span){0, g_bytes_get_size(change->after)},
                    preview->splices);
        g_ptr_array_add(previews, preview);
    }
    Codec codec = codec_writer(NULL);
    const char *fault = error ? error->message : NULL;
    codec_text(&codec, &fault);
    codec_list(&codec, &previews, sizeof(Preview), code_preview);
    return codec_finish(&codec);
}

static bool add_change(Patch *patch, const Preview *preview, GError **error)
{
    g_autoptr(GBytes) before = file_read(preview->path, error);
    if (!before)
        return false;
    if (g_bytes_get_size(before) != preview->size)
        return error_fail(error, "%s has changed; profile the program again", preview->path);
    const char *old = g_bytes_get_data(before, NULL);
    GString *text = g_string_sized_new(preview->size);
    size_t done = 0;
    EACH (Splice, splice, preview->splices) {
        g_string_append_len(text, old + done, (gssize)(splice->span.begin - done));
        g_string_append_len(text, g_bytes_get_data(splice->text, NULL),
                            (gssize)g_bytes_get_size(splice->text));
        done = splice->span.end;
    }
    g_autoptr(GBytes) after =
        g_string_free_to_bytes(g_string_append_len(text, old + done, (gssize)(preview->size - done)));
    patch_add(patch, preview->path, before, after);
    return true;
}

Patch *preview_patch(GBytes *preview, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Codec codec = codec_reader(preview, arena, NULL);
    const char *fault = NULL;
    GPtrArray *previews = NULL;
    codec_text(&codec, &fault);
    codec_list(&codec, &previews, sizeof(Preview), code_preview);
    g_autoptr(Patch) patch = patch_new();
    bool ok = !fault || error_fail(error, "%s", fault);
    EACH (Preview, each, previews)
        ok = ok && add_change(patch, each, error);
    return ok ? g_steal_pointer(&patch) : NULL;
}
