#include "routine/outside.h"

#include "base/each.h"
#include "common/libc.h"
#include "source/settings.h"

struct Outside {
    Arena *arena;
    const Program *program;
    Sources *sources;
    Project *project;
    const char *linked;    /* code in this very process that may use all that is public; or NULL */
    GHashTable *users;     /* a Function or a Variable, to its user or to NULL */
    GHashTable *suppliers; /* a Function, to whether it may get functions from outside */
};

static bool looks_up_symbols(const char *symbol)
{
    static const char *const names[] = {"dlopen",   "dlmopen",         "dlsym", "dlvsym",
                                        "lt_dlsym", "g_module_symbol", NULL};
    return g_strv_contains(names, symbol);
}

/* The compiler's own, and those of the C++ library. */
static bool is_reserved(const char *symbol)
{
    return g_regex_match_simple("^(\\.|_[^Z]|_Z(N?K?S[taosbid]|[nd][wal]|NK?9__gnu_cxx))", symbol,
                                G_REGEX_RAW, 0);
}

/* A callee that the user declares and no unit defines was compiled without the plugin. */
static const char *unseen_callee(Outside *outside, const Stmt *call, GHashTable *seen)
{
    const char *symbol = call->callee->symbol;
    if (!symbol || call->callee->function || !g_hash_table_add(seen, (char *)symbol))
        return NULL;
    if (looks_up_symbols(symbol))
        return "code that the program loads";
    if (libc_find(symbol) || is_reserved(symbol) || !call->callee_name ||
        source_is_from_system(outside->sources, call->block->function->unit, call->callee_name))
        return NULL;
    return arena_printf(outside->arena, "the unit of %s(), which is not in the profile", call->callee_name);
}

static const char *find_linked(Outside *outside)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    bool has_main = false;
    EACH (Function, function, outside->program->functions) {
        has_main |= g_str_equal(function->symbol, "main");
        if (!function->place.file || function->place.file->system)
            continue;
        EACH (Stmt, stmt, function->stmts) {
            const char *found = stmt->callee ? unseen_callee(outside, stmt, seen) : NULL;
            if (found)
                return found;
        }
    }
    return has_main ? NULL : "the unit of main(), which is not in the profile";
}

Outside *outside_new(Arena *arena, const Program *program, Sources *sources, Project *project)
{
    Outside *outside = ARENA_NEW(arena, Outside);
    *outside = (Outside){arena, program, sources, project, NULL, arena_table(arena), arena_table(arena)};
    outside->linked = find_linked(outside);
    return outside;
}

static bool is_for_shared_library(const Unit *unit)
{
    EACH (Function, function, unit->functions)
        if (g_str_equal(function->symbol, "main"))
            return false;
    EACH (const char, flag, unit->flags)
        if (g_ascii_strcasecmp(flag, "-fpic") == 0)
            return true;
    return false;
}

static const char *user_of_public(const Outside *outside, const Unit *unit)
{
    return outside->linked                       ? outside->linked
           : unit && is_for_shared_library(unit) ? "a user of its shared library"
                                                 : NULL;
}

const char *outside_instantiator(Outside *outside, const Function *function, GPtrArray *dormant)
{
    return source_is_template(outside->sources, function)
               ? project_instantiator(outside->project, function, dormant)
               : NULL;
}

/* As in `if (IN_PLACE) smooth(a, a)`, next to a call that GCC kept. */
static bool has_dropped_call(const Outside *outside, const Function *function)
{
    g_autoptr(GPtrArray) callers = g_ptr_array_new();
    EACH (Stmt, call, function->callers)
        array_add_once(callers, call->block->function);
    EACH (Function, caller, callers)
        EACH (MacroUse, use, source_macro_uses(outside->sources, caller))
            if (source_choice_names(outside->sources, caller, use, function->name))
                return true;
    return false;
}

const char *outside_user_of_function(Outside *outside, const Function *function)
{
    const char *user = NULL;
    if (!function->place.file || function->place.file->system || g_str_equal(function->symbol, "main") ||
        g_hash_table_lookup_extended(outside->users, function, NULL, (void **)&user))
        return user;
    user = function->is_public ? user_of_public(outside, function->unit) : NULL;
    user = user ? user : project_user_of_function(outside->project, function);
    if (!user &&
        (source_is_called_where_skipped(outside->sources, function) || has_dropped_call(outside, function)))
        user = "code that a macro switches off";
    g_hash_table_insert(outside->users, (void *)function, (char *)user);
    return user;
}

const char *outside_user_of_variable(Outside *outside, const Variable *variable)
{
    const char *user = NULL;
    if (!variable->is_static || !variable->place.file || variable->place.file->system ||
        g_hash_table_lookup_extended(outside->users, variable, NULL, (void **)&user))
        return user;
    if (variable->is_public && !variable->function) {
        user =
            variable->is_defined ? outside->linked : "the unit that defines it, which is not in the profile";
        EACH (Unit, unit, outside->program->units)
            if (!user && unit->source == variable->place.file)
                user = user_of_public(outside, unit);
    }
    user = user ? user : project_user_of_variable(outside->project, variable);
    g_hash_table_insert(outside->users, (void *)variable, (char *)user);
    return user;
}

static bool has_any_user(Outside *outside)
{
    EACH (Function, function, outside->program->functions)
        if (function->is_public &&
            (user_of_public(outside, function->unit) || project_user_of_function(outside->project, function)))
            return true;
    return false;
}

static bool runs_for_outside(Outside *outside, const Function *start)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    bool is_taken = false;
    g_ptr_array_add(pending, (Function *)start);
    EACH (Function, function, pending) {
        if (outside_user_of_function(outside, function))
            return true;
        is_taken |= function->address_taken;
        EACH (Stmt, call, function->callers)
            if (g_hash_table_add(seen, (void *)call->block->function))
                g_ptr_array_add(pending, (Function *)call->block->function);
    }
    return is_taken && has_any_user(outside);
}

bool outside_supplies_functions(Outside *outside, const Function *function)
{
    if (!g_hash_table_contains(outside->suppliers, function))
        g_hash_table_insert(outside->suppliers, (void *)function,
                            GINT_TO_POINTER(outside->linked || runs_for_outside(outside, function)));
    return g_hash_table_lookup(outside->suppliers, function);
}
