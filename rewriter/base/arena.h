/* An arena owns many small things and frees them together. */
#ifndef CUTASK_BASE_ARENA_H
#define CUTASK_BASE_ARENA_H

#include <glib.h>

typedef struct Arena Arena;

Arena *arena_new(void);
void arena_free(Arena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)

/* Zeroed memory. */
void *arena_alloc(Arena *arena, size_t size);
#define ARENA_NEW(arena, Type) ((Type *)arena_alloc((arena), sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc((arena), sizeof(Type) * (size_t)(count)))

char *arena_strdup(Arena *arena, const char *text);
char *arena_printf(Arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);
char *arena_join(Arena *arena, const char *separator, const GPtrArray *texts);

/* Hands `thing` to the arena, and returns it. */
void *arena_keep(Arena *arena, void *thing, GDestroyNotify destroy);
GPtrArray *arena_list(Arena *arena);
GString *arena_text(Arena *arena);
/* A table whose keys are compared as pointers. */
GHashTable *arena_table(Arena *arena);

#endif
