#include "routine/routines.h"

#include "base/each.h"
#include "routine/effects.h"

static const char *const fenv_calls[] = {"fesetround",   "fesetenv",        "feupdateenv",
                                         "fetestexcept", "fegetexceptflag", NULL};

Routines *routines_new(const Program *program, const char *effects, GError **error)
{
    Arena *arena = arena_new();
    g_autoptr(Routines) routines = ARENA_NEW(arena, Routines);
    *routines = (Routines){
        .arena = arena,
        .program = program,
        .declared =
            arena_keep(arena, g_hash_table_new(g_str_hash, g_str_equal), (GDestroyNotify)g_hash_table_unref),
        .by_function = arena_table(arena),
        .recursive = arena_table(arena),
        .too_large = arena_table(arena),
        .sourced = arena_table(arena),
    };
    EACH (Dependence, dependence, program->dependences) {
        GPtrArray *list = g_hash_table_lookup(routines->sourced, dependence->source.stmt);
        if (!list)
            g_hash_table_insert(routines->sourced, (void *)dependence->source.stmt, list = arena_list(arena));
        g_ptr_array_add(list, dependence);
    }
    EACH (Function, function, program->functions)
        EACH (Stmt, stmt, function->stmts) {
            const char *callee = stmt->callee ? stmt->callee->symbol : NULL;
            const LibcFunction *library = callee ? libc_find(callee) : NULL;
            routines->reads_errno |= library && library->flags & LIBC_RETURNS_ERRNO;
            if (callee && g_strv_contains(fenv_calls, callee))
                routines->fenv_call = callee;
        }
    return !effects || effects_read(routines, effects, error) ? g_steal_pointer(&routines) : NULL;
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
