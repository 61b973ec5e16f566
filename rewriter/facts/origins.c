#include "facts/origins.h"

#include "base/each.h"
#include "base/limits.h"
#include "facts/distinct.h"
#include "facts/motion.h"
#include "routine/callers.h"
#include "routine/operands.h"
#include "routine/standard.h"
#include "routine/summary.h"

typedef struct {
    Arena *arena;
    Routines *routines;
    GHashTable *seen;   /* the loads whose tables are searched, and the statements of summaries */
    GPtrArray *members; /* Step: those that are searched */
    bool is_cut_short;
} Search;

static const Node *sharing_behind(Search *search, Routine *routine, const Node *load);

static const Step *member_of(const Reference *reference)
{
    for (int i = reference ? reference->step_count : 0; i-- > 0;)
        if (reference->steps[i].field)
            return &reference->steps[i];
    return NULL;
}

const Step *origins_member(const Node *access)
{
    return member_of(access->reference);
}

static bool stores_pointer(const Node *node)
{
    return node->op == OP_STORE && node->type.kind == TYPE_POINTER &&
           !(node->object && node->object->in_register);
}

bool origins_is_written_back(const Node *load)
{
    EACH (Node, store, load->block->nodes)
        if (store->op == OP_STORE && node_is_same(store->in[IN_ADDRESS], load->in[IN_ADDRESS]))
            return true;
    return false;
}

const Node *origins_as_written(const Node *value)
{
    while (value->op == OP_COPY || value->op == OP_CONVERT ||
           (value->op == OP_LOAD && value->value && value->object && value->object->in_register))
        value = value->op == OP_LOAD ? value->value : value->in[0];
    return value;
}

static bool is_member(const Reference *reference, const Step *member)
{
    const Step *own = member_of(reference);
    return own && own->offset == member->offset && strcmp(own->field, member->field) == 0;
}

bool origins_same_member(const Node *a, const Node *b)
{
    const Step *member = member_of(a->reference);
    return member && is_member(b->reference, member);
}

/* The first of a routine's stores into one table that is not permitted, or such a store into a table from
 * which it takes its pointers. */
static const Node *sharing_among(Search *search, Routine *routine, const GPtrArray *stores)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    EACH (Node, store, stores) {
        if (!distinct_permits(routine, store, sources))
            return store;
        EACH (Node, earlier, stores)
            if (distinct_stores_repeat(earlier, store))
                return store;
    }
    EACH (Node, load, sources) {
        const Node *store = sharing_behind(search, routine, load);
        if (store)
            return store;
    }
    return NULL;
}

/* ---- The stores into a member ---- */

static bool is_users_setter(const Function *function, const Step *member)
{
    EACH (Stmt, stmt, function->place.file && !function->place.file->system ? function->stmts : NULL)
        if (stmt->result && stmt->result->type.kind == TYPE_POINTER &&
            is_member(stmt->result->reference, member))
            return true;
    return false;
}

/* Node. The caller owns the array. */
static GPtrArray *stores_into(const Routine *routine, const Step *member)
{
    GPtrArray *stores = g_ptr_array_new();
    EACH (RoutineBlock, block, routine ? routine->blocks : NULL)
        EACH (Node, node, block->nodes)
            if (stores_pointer(node) && node->in[IN_VALUE] && is_member(node->reference, member))
                g_ptr_array_add(stores, node);
    return stores;
}

/* Whether a loop copies a struct to ever new places, and none of the stores into a member follows. */
static bool spreads(Routine *routine, const Node *copy, const GPtrArray *stores)
{
    Passes passes = {routine, copy->block->loop, copy->block};
    EACH (Node, store, stores)
        if (passes_hold(passes, store) && node_dominates(copy, store))
            return false;
    return motion_of(passes, copy->in[IN_ADDRESS], NULL) != MOTION_NONE;
}

/* As in `item[i] = model`, where one of the stores has given the variable a pointer before the loop. */
static const Node *copy_of_model(Routine *routine, const GPtrArray *stores)
{
    EACH (Node, store, stores)
        EACH (Node, load,
              store->object && !node_is_integer(store->in[IN_VALUE], NULL) ? store->object->accesses : NULL) {
            const RoutineLoop *loop = load->block->loop;
            if (load->op != OP_LOAD || load->type.bits || load->effect || !loop ||
                routine_loop_holds(loop, store->block))
                continue;
            EACH (Node, copy, load->block->nodes)
                if (copy->op == OP_STORE && copy->stmt == load->stmt && spreads(routine, copy, stores))
                    return copy;
        }
    return NULL;
}

/* The loop or the recursion that repeats a store may stand in a caller. Further up, only a function that ran
 * many times is followed. */
static const Node *sharing_in_function(Search *search, const Function *function, const Step *member,
                                       GHashTable *seen, int depth)
{
    if (!g_hash_table_add(seen, (void *)function))
        return NULL;
    Routine *routine = routine_of(search->routines, function);
    g_autoptr(GPtrArray) stores = stores_into(routine, member);
    const Node *store = sharing_among(search, routine, stores);
    store = store ? store : copy_of_model(routine, stores);
    EACH (Stmt, call,
          !depth || (function->calls > 1 && depth < limit(LIMIT_TABLE_DEPTH)) ? function->callers : NULL)
        store = store ? store : sharing_in_function(search, call->block->function, member, seen, depth + 1);
    return store;
}

static const Node *sharing_in_member(Search *search, const Node *load)
{
    const Step *member = member_of(load->reference);
    EACH (Step, searched, search->members)
        if (is_member(load->reference, searched))
            return NULL;
    g_ptr_array_add(search->members, (Step *)member);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const Node *store = NULL;
    EACH (Function, function, search->routines->program->functions)
        if (!store && is_users_setter(function, member))
            store = sharing_in_function(search, function, member, seen, 0);
    return store;
}

static bool is_link_beside(const Node *access, const Node *link, const Node *store)
{
    return origins_same_member(link, access) && access->origin && store->origin &&
           node_is_same(access->origin, store->origin);
}

/* As in `node->right = is_symmetric ? node->left : grow()`. Two links may well start at one sentinel. */
static bool takes_other_link(const Node *store, const Node *link, const GPtrArray *link_stores)
{
    g_autoptr(GPtrArray) options = distinct_options(store->in[IN_VALUE]);
    EACH (Node, value, options)
        if (value->op == OP_LOAD && is_link_beside(value, link, store) && !origins_is_written_back(value))
            return true;
    EACH (Node, other, node_is_choice(options->pdata[0]) ? link_stores : NULL) {
        const Node *value = origins_as_written(other->in[IN_VALUE]);
        if (node_dominates(other, store) && is_link_beside(other, link, store) &&
            value != options->pdata[0] && value->op != OP_INTEGER && g_ptr_array_find(options, value, NULL))
            return true;
    }
    return false;
}

const Node *origins_find_twin_link(Routines *routines, const Node *link, const Node *other)
{
    const Step *member = member_of(link->reference), *twin = member_of(other->reference);
    EACH (Function, function,
          member && twin && !origins_same_member(link, other) ? routines->program->functions : NULL) {
        const Routine *routine = is_users_setter(function, member) ? routine_of(routines, function) : NULL;
        g_autoptr(GPtrArray) stores = stores_into(routine, member), twins = stores_into(routine, twin);
        EACH (Node, store, stores)
            if (takes_other_link(store, other, twins))
                return store;
    }
    return NULL;
}

/* ---- The stores into a table ---- */

static bool is_same_table(const Node *a, const Node *b)
{
    if (a->op == OP_ADDRESS || b->op == OP_ADDRESS)
        return a->op == b->op && a->object == b->object;
    return node_is_same(a, b) || (a->op == OP_LOAD && b->op == OP_LOAD && origins_same_member(a, b));
}

/* A summary tells where a pointer comes from, but not whether the callee repeats it. */
static const Node *sharing_in_callee(Search *search, const Node *store)
{
    g_autoptr(GList) stmts = store->effect && !store->effect->call ? node_stmts(store) : NULL;
    const Node *found = NULL;
    for (const GList *each = stmts; each; each = each->next) {
        const Stmt *stmt = each->data;
        bool is_new = stmt->result && stmt->result->type.kind == TYPE_POINTER &&
                      g_hash_table_add(search->seen, each->data);
        Routine *routine = is_new ? routine_of(search->routines, stmt->block->function) : NULL;
        g_autoptr(GPtrArray) stores = g_ptr_array_new();
        EACH (RoutineBlock, block, routine ? routine->blocks : NULL)
            EACH (Node, node, block->nodes)
                if (node->stmt == stmt && stores_pointer(node) && !member_of(node->reference))
                    g_ptr_array_add(stores, node);
        const Node *own = sharing_among(search, routine, stores);
        /* The statements come in no order, and the report must not depend on it. */
        found = own && (!found || node_place(own).line < node_place(found).line) ? own : found;
    }
    return found;
}

/* Node. The caller owns the array. */
static GPtrArray *stores_into_table(Routine *routine, const Node *table)
{
    GPtrArray *stores = g_ptr_array_new();
    EACH (RoutineBlock, block, routine->blocks)
        EACH (Node, node, block->nodes) {
            if (!stores_pointer(node) || member_of(node->reference))
                continue;
            EACH (Node, root, node_roots(routine, node->in[IN_ADDRESS]))
                if (is_same_table(root, table))
                    array_add_once(stores, node);
        }
    return stores;
}

static const Node *sharing_in_routine(Search *search, Routine *routine, const Node *table)
{
    g_autoptr(GPtrArray) stores = stores_into_table(routine, table);
    const Node *found = sharing_among(search, routine, stores);
    EACH (Node, store, stores)
        found = found ? found : sharing_in_callee(search, store);
    return found;
}

static const Node *sharing_in_table(Search *search, Routine *routine, const Node *table, int depth)
{
    EACH (Node, root, node_roots(routine, table)) {
        const Node *store = sharing_in_routine(search, routine, root);
        bool is_own = node_allocates(root) || (root->op == OP_ADDRESS && root->object->frame);
        bool is_older = !store && !is_own && routine->function->callers->len;
        const GPtrArray *callers = is_older && depth > 0 ? callers_in_sight(search->arena, routine) : NULL;
        search->is_cut_short |= is_older && !callers;
        EACH (Caller, caller, callers) {
            const Node *outside = caller_value(caller, root);
            if (outside && outside->op == OP_ADDRESS)
                store = store ? store : sharing_in_routine(search, caller->routine, outside);
            if (outside && !store && caller->routine != routine)
                store = sharing_in_table(search, caller->routine, outside, depth - 1);
        }
        if (store)
            return store;
    }
    return NULL;
}

static bool stores_part_of(Routine *routine, const Node *store, const Node *block)
{
    EACH (Node, root, store->in[IN_VALUE] ? node_roots(routine, store->in[IN_VALUE]) : NULL)
        if (root->op == OP_ADDRESS ? is_same_table(root, block) : node_is_same(root, block))
            return true;
    return false;
}

/* `table` and `block` are roots. */
static const Node *entry_into(Arena *arena, Routine *routine, const Node *table, const Node *block, int depth)
{
    g_autoptr(GPtrArray) stores = stores_into_table(routine, table);
    EACH (Node, store, stores)
        if (stores_part_of(routine, store, block))
            return store;
    EACH (Caller, caller, depth > 0 ? callers_in_sight(arena, routine) : NULL) {
        const Node *tables = caller_value(caller, table), *blocks = caller_value(caller, block);
        if (!tables || !blocks || caller->routine == routine)
            continue;
        EACH (Node, outer_table, node_roots(caller->routine, tables))
            EACH (Node, outer_block, node_roots(caller->routine, blocks)) {
                const Node *store = entry_into(arena, caller->routine, outer_table, outer_block, depth - 1);
                if (store)
                    return store;
            }
    }
    return NULL;
}

const Node *origins_find_entry_into(Region *region, const Base *row, const Base *block)
{
    const Node *load = row->atom->node, *start = block->atom->node;
    if (!load || load->op != OP_LOAD || load->owns || member_of(load->reference) ||
        row->atom->depth == DEPTH_FIXED || !start || block->atom->depth > DEPTH_FIXED)
        return NULL;
    const Node *store = NULL;
    EACH (Node, table, node_roots(region->routine, load->in[IN_ADDRESS]))
        EACH (Node, root, node_roots(region->routine, start))
            store = store ? store
                          : entry_into(region->arena, region->routine, table, root,
                                       limit(LIMIT_ALLOCATION_DEPTH));
    return store;
}

/* ---- Shared pointers ---- */

/* The type that a load finds behind a shared_ptr; or NULL. */
static const Shape *shared_type_of(const Node *load)
{
    const Prototype *getter = load->frame->call ? load->frame->call->prototype : NULL;
    return getter && standard_family(getter->owner) == FAMILY_SHARED ? getter->owner->element : NULL;
}

/* The argument of which a call of the library makes one more owner; or 0. */
static guint copied_owner(const Stmt *call, const Shape *type)
{
    const Prototype *callee = call ? call->prototype : NULL;
    for (guint i = 1; callee && callee->is_standard && callee->is_method && i < callee->parameters->len;
         i++) {
        const Shape *parameter = callee->parameters->pdata[i];
        if (parameter->kind == SHAPE_REFERENCE && standard_family(parameter->target) == FAMILY_SHARED &&
            parameter->target->element && parameter->target->element->id == type->id)
            return i;
    }
    return 0;
}

static bool is_renewed(Routine *routine, const Node *owner, const RoutineLoop *loop)
{
    EACH (Node, root, node_roots(routine, owner)) {
        bool is_set = false;
        EACH (Node, access, root->op == OP_ADDRESS ? root->object->accesses : NULL)
            is_set |= access->op == OP_STORE && routine_loop_holds(loop, access->block);
        if (!is_set)
            return false;
    }
    return true;
}

static const Node *sharing_of_owner(Routine *routine, const Stmt *call, guint index)
{
    EACH (RoutineBlock, block, routine ? routine->blocks : NULL)
        EACH (Node, node, block->loop ? block->nodes : NULL) {
            const GPtrArray *arguments =
                node->effect && node->effect->call == call ? node->effect->arguments : NULL;
            const Node *owner = arguments && index < arguments->len ? arguments->pdata[index] : NULL;
            if (owner && !is_renewed(routine, owner, block->loop) &&
                motion_of((Passes){routine, block->loop, block}, owner, NULL) != MOTION_ONWARD)
                return node;
        }
    return NULL;
}

/* A loop that copies one shared_ptr again and again, or picks it from a few. */
static const Node *sharing_in_owners(Routines *routines, const Shape *type)
{
    EACH (Function, function, routines->program->functions)
        EACH (Stmt, call, function->place.file && !function->place.file->system ? function->stmts : NULL) {
            guint index = copied_owner(call, type);
            const Node *copy = index ? sharing_of_owner(routine_of(routines, function), call, index) : NULL;
            if (copy)
                return copy;
        }
    return NULL;
}

static const Node *sharing_behind(Search *search, Routine *routine, const Node *load)
{
    if (!g_hash_table_add(search->seen, (void *)load))
        return NULL;
    if (shared_type_of(load))
        return sharing_in_owners(search->routines, shared_type_of(load));
    if (!member_of(load->reference))
        return sharing_in_table(search, routine, load->in[IN_ADDRESS], limit(LIMIT_TABLE_DEPTH));
    /* A store through an out-parameter names no member, so it is looked for in the array of structs. */
    Search unnamed = *search;
    const Node *store = sharing_in_member(search, load);
    return store ? store
                 : sharing_in_table(&unnamed, routine, load->in[IN_ADDRESS], limit(LIMIT_TABLE_DEPTH));
}

const Node *origins_find_sharing(Region *region, const Base *base, bool *is_cut_short)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    Search search = {region->arena, region->routine->routines, seen, members, false};
    const Node *store = NULL;
    for (; !store && base && base->atom->node && base->atom->node->op == OP_LOAD &&
           base->atom->depth > DEPTH_FIXED;
         base = base->parent)
        store = sharing_behind(&search, region->routine, base->atom->node);
    *is_cut_short |= search.is_cut_short;
    return store;
}
