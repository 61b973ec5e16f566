#include "profile/numbering.h"

#include "base/each.h"

struct Numbering {
    GPtrArray *things;
    GHashTable *numbers; /* filled on first use, since a reader needs none */
};

Numbering *numbering_new(Arena *arena, const Program *program)
{
    Numbering *numbering = ARENA_NEW(arena, Numbering);
    *numbering = (Numbering){arena_list(arena), arena_table(arena)};
    GPtrArray *things = numbering->things;
    g_ptr_array_add(things, NULL);
    g_ptr_array_extend(things, program->files, NULL, NULL);
    g_ptr_array_extend(things, program->globals, NULL, NULL);
    g_ptr_array_extend(things, program->dependences, NULL, NULL);
    EACH (Function, function, program->functions) {
        g_ptr_array_add(things, function);
        g_ptr_array_extend(things, function->variables, NULL, NULL);
        g_ptr_array_extend(things, function->loops, NULL, NULL);
        g_ptr_array_extend(things, function->stmts, NULL, NULL);
    }
    return numbering;
}

guint numbering_of(Numbering *numbering, const void *thing)
{
    if (!g_hash_table_size(numbering->numbers))
        for (guint i = 0; i < numbering->things->len; i++)
            g_hash_table_insert(numbering->numbers, numbering->things->pdata[i], GUINT_TO_POINTER(i));
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(numbering->numbers, thing));
    g_assert(number || !thing);
    return number;
}

void numbering_code(Numbering *numbering, Codec *codec, void *pointer)
{
    const void *thing;
    memcpy(&thing, pointer, sizeof thing);
    guint number = codec_is_reading(codec) ? 0 : numbering_of(numbering, thing);
    CODEC_PLAIN(codec, number);
    g_assert(number < numbering->things->len);
    memcpy(pointer, &numbering->things->pdata[number], sizeof thing);
}
