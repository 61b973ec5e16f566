#include "base/arena.h"

#include <stdalign.h>
#include <stddef.h>

enum { SMALLEST_CHUNK = 2048, CHUNK = 32 * 1024 };

typedef struct {
    void *thing;
    GDestroyNotify destroy;
} Kept;

struct Arena {
    GArray *kept;
    char *next;
    size_t left, chunk;
};

Arena *arena_new(void)
{
    Arena *arena = g_new0(Arena, 1);
    arena->kept = g_array_new(FALSE, FALSE, sizeof(Kept));
    return arena;
}

void arena_free(Arena *arena)
{
    for (guint i = arena->kept->len; i-- > 0;) {
        const Kept *kept = &g_array_index(arena->kept, Kept, i);
        kept->destroy(kept->thing);
    }
    g_array_unref(arena->kept);
    g_free(arena);
}

void *arena_keep(Arena *arena, void *thing, GDestroyNotify destroy)
{
    Kept kept = {thing, destroy};
    g_array_append_val(arena->kept, kept);
    return thing;
}

void *arena_alloc(Arena *arena, size_t size)
{
    size = (MAX(size, 1) + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (size > CHUNK / 4)
        return arena_keep(arena, g_malloc0(size), g_free);
    if (size > arena->left) {
        /* Many arenas live for one question, so they start small. */
        arena->chunk = MIN(MAX(2 * arena->chunk, 4 * size + SMALLEST_CHUNK), CHUNK);
        arena->next = arena_keep(arena, g_malloc0(arena->chunk), g_free);
        arena->left = arena->chunk;
    }
    arena->next += size;
    arena->left -= size;
    return arena->next - size;
}

char *arena_strdup(Arena *arena, const char *text)
{
    if (!text)
        return NULL;
    size_t size = strlen(text) + 1;
    return memcpy(arena_alloc(arena, size), text, size);
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_keep(arena, text, g_free);
}

GPtrArray *arena_list(Arena *arena)
{
    return arena_keep(arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}

static void free_text(gpointer text)
{
    g_string_free(text, TRUE);
}

GString *arena_text(Arena *arena)
{
    return arena_keep(arena, g_string_new(NULL), free_text);
}

GHashTable *arena_table(Arena *arena)
{
    return arena_keep(arena, g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref);
}

char *arena_join(Arena *arena, const char *separator, const GPtrArray *texts)
{
    GString *joined = g_string_new(NULL);
    for (guint i = 0; texts && i < texts->len; i++)
        g_string_append_printf(joined, "%s%s", i ? separator : "", (const char *)texts->pdata[i]);
    return arena_keep(arena, g_string_free(joined, FALSE), g_free);
}
