#include "routine/reach.h"

#include "base/each.h"
#include "routine/handlers.h"
#include "routine/standard.h"

struct Reaches {
    Arena *arena;
    const Program *program;
    GHashTable *by_call, *alone;
    GHashTable *sites; /* the statements at either end of a dependence */
};

typedef struct {
    Reaches *reaches;
    Reach *reach;
    GHashTable *seen; /* Function */
    const Shape *shared;
} Walk;

Reaches *reaches_new(Arena *arena, const Program *program)
{
    Reaches *reaches = ARENA_NEW(arena, Reaches);
    *reaches = (Reaches){arena, program, arena_table(arena), arena_table(arena), arena_table(arena)};
    EACH (Dependence, dependence, program->dependences) {
        g_hash_table_add(reaches->sites, (void *)dependence->source.stmt);
        g_hash_table_add(reaches->sites, (void *)dependence->sink.stmt);
    }
    return reaches;
}

static void add_callback(Walk *walk, const Prototype *prototype, const Operand *function)
{
    EACH (Callback, known, walk->reach->callbacks)
        if (known->prototype == prototype && known->shared == walk->shared)
            return;
    Callback *callback = ARENA_NEW(walk->reaches->arena, Callback);
    *callback = (Callback){prototype, function, walk->shared};
    g_ptr_array_add(walk->reach->callbacks, callback);
}

static void walk_function(Walk *walk, const Function *function);

/* The last owner ends the object, through a virtual method of the counts. */
static void walk_disposals(Walk *walk)
{
    if (walk->shared || !g_hash_table_add(walk->seen, walk))
        return;
    EACH (Method, method, walk->reaches->program->methods) {
        const GPtrArray *arguments = method->owner->arguments;
        if (!method->owner->standard || strcmp(method->prototype->name, "_M_dispose") != 0 ||
            !arguments->len || !method->function->function)
            continue;
        const Shape *object = arguments->pdata[0];
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        Reach ending = {.stmts = seen, .callbacks = walk->reach->callbacks};
        walk_function(&(Walk){walk->reaches, &ending, seen, object->target ? object->target : object},
                      method->function->function);
        if (ending.is_open)
            add_callback(&(Walk){walk->reaches, walk->reach, seen, object->target ? object->target : object},
                         method->prototype, method->function);
    }
}

static void walk_row(Walk *walk, const LibcFunction *row)
{
    walk->reach->throws |= row->flags & LIBC_JUMPS && handlers_is_rejection(row->name);
    walk->reach->is_open |= row->state || row->flags & (LIBC_INPUT | LIBC_OUTPUT | LIBC_STREAM | LIBC_CALLS);
}

static bool is_placement(const char *symbol)
{
    return g_regex_match_simple("^_Z(n[wa]mPv|d[la]PvS_)$", symbol, G_REGEX_RAW, 0);
}

static void walk_callee(Walk *walk, const Prototype *prototype, const Operand *callee)
{
    const Function *function = callee->function;
    const LibcFunction *row = libc_find(callee->symbol);
    bool is_users = function && function->place.file && !function->place.file->system;
    if (row && !is_users)
        walk_row(walk, row);
    else if (!prototype)
        walk->reach->is_open = true;
    else if (!prototype->is_standard && !is_placement(callee->symbol))
        add_callback(walk, prototype, callee);
    else if (standard_family(prototype->owner) == FAMILY_COUNTS && !prototype->is_constructor) {
        if (g_str_has_prefix(prototype->name, "_M_release"))
            walk_disposals(walk);
    } else if (function && !function->is_opaque)
        walk_function(walk, function);
    else if (g_str_has_prefix(prototype->name, "__throw_"))
        walk->reach->throws = true;
    else
        walk->reach->is_open |= !standard_is_helper(prototype);
}

static void walk_call(Walk *walk, const Stmt *call)
{
    const Prototype *prototype = call->prototype;
    if (call->callee->kind == OPERAND_FUNCTION) {
        if (call->callee->function || !call->is_const)
            walk_callee(walk, prototype, call->callee);
    } else if (prototype && prototype->is_virtual) {
        g_autoptr(GPtrArray) methods = shape_overriders(walk->reaches->program, prototype);
        walk->reach->is_open |= !methods->len;
        EACH (Method, method, methods) {
            walk->reach->is_open |= method->moves_this;
            walk_callee(walk, method->prototype, method->function);
        }
    } else if (prototype && !prototype->is_method) {
        add_callback(walk, prototype, NULL);
    } else {
        walk->reach->is_open = true;
    }
}

static void walk_stmt(Walk *walk, const Stmt *stmt)
{
    if (g_hash_table_contains(walk->reaches->sites, stmt))
        g_hash_table_add(walk->reach->stmts, (void *)stmt);
    if (stmt->code && stmt->result && stmt->result->type.kind == TYPE_REAL)
        walk->reach->real_stmt = stmt;
    walk->reach->is_open |= stmt->kind == STMT_ASM;
    if (stmt->callee)
        walk_call(walk, stmt);
}

/* As in a routine, exceptions have no edges. */
static void walk_function(Walk *walk, const Function *function)
{
    if (!function->blocks->len || !g_hash_table_add(walk->seen, (void *)function))
        return;
    g_autoptr(GPtrArray) blocks = g_ptr_array_new();
    g_ptr_array_add(blocks, function->blocks->pdata[0]);
    EACH (Block, block, blocks) {
        EACH (Stmt, stmt, block->stmts)
            walk_stmt(walk, stmt);
        EACH (Block, next, block->successors)
            if (next != block->handler)
                array_add_once(blocks, next);
    }
}

static Reach *reach_new(Reaches *reaches, GHashTable *cache, const Stmt *call)
{
    Reach *reach = ARENA_NEW(reaches->arena, Reach);
    *reach = (Reach){.stmts = arena_table(reaches->arena), .callbacks = arena_list(reaches->arena)};
    g_hash_table_add(reach->stmts, (void *)call);
    g_hash_table_insert(cache, (void *)call, reach);
    return reach;
}

const Reach *reach_of(Reaches *reaches, const Stmt *call)
{
    Reach *reach = g_hash_table_lookup(reaches->by_call, call);
    if (reach)
        return reach;
    reach = reach_new(reaches, reaches->by_call, call);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    if (call->callee->function)
        walk_function(&(Walk){reaches, reach, seen, NULL}, call->callee->function);
    return reach;
}

const Reach *reach_of_call_alone(Reaches *reaches, const Stmt *call)
{
    const Reach *reach = g_hash_table_lookup(reaches->alone, call);
    return reach ? reach : reach_new(reaches, reaches->alone, call);
}
