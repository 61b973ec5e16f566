#include "routine/routines.h"

#include "base/each.h"
#include "routine/effects.h"
#include "routine/errno_flow.h"
#include "routine/files.h"
#include "routine/reach.h"
#include "routine/threads.h"

static Routines *routines_empty(const Program *program)
{
    Arena *arena = arena_new();
    Routines *routines = ARENA_NEW(arena, Routines);
    *routines = (Routines){
        .arena = arena,
        .program = program,
        .by_function = arena_table(arena),
        .summaries = arena_table(arena),
        .lossy = arena_table(arena),
        .sizes = arena_table(arena),
        .recursive = arena_table(arena),
        .too_large = arena_table(arena),
    };
    return routines;
}

Routines *routines_new(const Program *program, const char *effects, GError **error)
{
    g_autoptr(Routines) routines = routines_empty(program);
    Arena *arena = routines->arena;
    routines->declared =
        arena_keep(arena, g_hash_table_new(g_str_hash, g_str_equal), (GDestroyNotify)g_hash_table_unref);
    routines->sourced = arena_table(arena);
    routines->threads = threads_of(arena, program);
    routines->reaches = reaches_new(arena, program);
    routines->files_repeat = files_may_repeat(program);
    routines->errno_flow = errno_flow_new(routines);
    EACH (Dependence, dependence, program->dependences) {
        GPtrArray *list = g_hash_table_lookup(routines->sourced, dependence->source.stmt);
        if (!list)
            g_hash_table_insert(routines->sourced, (void *)dependence->source.stmt, list = arena_list(arena));
        g_ptr_array_add(list, dependence);
    }
    return !effects || effects_read(routines, effects, error) ? g_steal_pointer(&routines) : NULL;
}

Routines *routines_apart(const Routines *model)
{
    Routines *routines = routines_empty(model->program);
    routines->sources = model->sources;
    routines->outside = model->outside;
    routines->declared = model->declared;
    routines->sourced = model->sourced;
    routines->errno_flow = model->errno_flow;
    routines->exit_handlers = model->exit_handlers;
    routines->threads = model->threads;
    routines->reaches = model->reaches;
    routines->files_repeat = model->files_repeat;
    routines->summarize = model->summarize;
    return routines;
}

static GPtrArray *copy_of_set(Arena *arena, const GPtrArray *macros)
{
    GPtrArray *copy = arena_list(arena);
    EACH (void, macro, macros)
        g_ptr_array_add(copy, macro);
    return copy;
}

Generic *generic_new(Arena *arena, const GPtrArray *fixed, const GPtrArray *signs)
{
    Generic *generic = ARENA_NEW(arena, Generic);
    *generic = (Generic){copy_of_set(arena, fixed), signs ? copy_of_set(arena, signs) : NULL,
                         arena_list(arena), arena_table(arena), arena_list(arena)};
    return generic;
}

Routines *routines_generic(const Routines *model, Generic *generic)
{
    Arena *arena = arena_new();
    Routines *routines = ARENA_NEW(arena, Routines);
    *routines = *model;
    routines->arena = arena;
    routines->generic = generic;
    routines->by_function = arena_table(arena);
    routines->summaries = arena_table(arena);
    return routines;
}

Routines *routines_most_generic(Routines *model)
{
    Arena *arena = model->arena;
    if (!model->most_generic) {
        Generic *generic = generic_new(arena, NULL, arena_list(arena));
        model->most_generic =
            arena_keep(arena, routines_generic(model, generic), (GDestroyNotify)routines_free);
    }
    return model->most_generic;
}

bool routines_trust_sign(const Routines *routines, gconstpointer macro)
{
    const Generic *generic = routines->generic;
    bool trusts = !generic->signs || g_ptr_array_find(generic->signs, macro, NULL);
    if (trusts)
        array_add_once(generic->trusted, macro);
    return trusts;
}

void routines_free(Routines *routines)
{
    arena_free(routines->arena);
}

const LibcFunction *routines_library(const Routines *routines, const char *symbol)
{
    const LibcFunction *declared = g_hash_table_lookup(routines->declared, symbol);
    return declared ? declared : libc_find(symbol);
}
