#include "facts/origins.h"

#include "base/each.h"
#include "base/limits.h"
#include "routine/callers.h"
#include "routine/operands.h"
#include "routine/standard.h"
#include "routine/summary.h"

static const Step *member_of(const Reference *reference)
{
    for (int i = reference ? reference->step_count : 0; i-- > 0;)
        if (reference->steps[i].field)
            return &reference->steps[i];
    return NULL;
}

/* ---- One store ---- */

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

static bool varies(const Node *node, const RoutineLoop *loop, int depth)
{
    node = node_source(node);
    if (!node->block || !routine_loop_holds(loop, node->block))
        return false;
    if (node->op == OP_PHI || node->op == OP_CALL || node->op == OP_MERGE || node->op == OP_CONTENT ||
        !depth || (node->op == OP_UNKNOWN && !node->count))
        return true;
    for (int i = 0; i < (node->op == OP_LOAD ? 1 : node->count); i++)
        if (node->in[i] && varies(node->in[i], loop, depth - 1))
            return true;
    return node->op == OP_LOAD && origins_is_written_back(node);
}

static bool varies_in(const Node *node, const RoutineLoop *loop)
{
    return varies(node, loop, limit(LIMIT_COMPARISON_DEPTH));
}

/* Whether it is the place that a map finds for a key. */
static bool is_place_of_key(const Node *number)
{
    static const char *const lookups[] = {"operator[]", "at", "find", "lower_bound", "upper_bound", NULL};
    const Prototype *callee = number->op == OP_UNKNOWN && number->stmt ? number->stmt->prototype : NULL;
    return callee && standard_family(callee->owner) == FAMILY_NODES && g_strv_contains(lookups, callee->name);
}

/* Whether different iterations can give one number: it is folded, or, where `data_folds`, looked up. */
static bool folds(const Node *number, const RoutineLoop *loop, bool data_folds, int depth)
{
    number = node_source(number);
    if (!varies_in(number, loop))
        return false;
    if (is_place_of_key(number))
        return true;
    if (!depth)
        return limit_is_passed(LIMIT_COMPARISON_DEPTH, G_MAXINT64);
    switch (number->op) {
    case OP_REMAINDER:
    case OP_DIVIDE:
    case OP_SHIFT_RIGHT:
    case OP_AND:
    case OP_MIN:
    case OP_MAX:
    case OP_ABS:
        return true;
    case OP_LOAD:
    case OP_CALL:
        return data_folds;
    case OP_PHI:
        if (block_is_header(number->block))
            return false;
        for (int i = 0; i < number->count; i++)
            if (!varies_in(number->in[i], loop))
                return true;
        break;
    default:
        break;
    }
    for (int i = 0; i < number->count; i++)
        if (number->in[i] && folds(number->in[i], loop, data_folds, depth - 1))
            return true;
    return false;
}

/* Offsets that are looked up in order to carve rows from a pool of numbers rise, as a rule. */
static bool selects_struct(const Node *offset)
{
    gint64 size;
    offset = node_unconverted(offset);
    return offset->op == OP_MULTIPLY && node_is_integer(offset->in[1], &size) &&
           size > (gint64)sizeof(double);
}

static bool offset_folds(const Node *address, const RoutineLoop *loop, bool is_table)
{
    for (address = node_unconverted(address); address->op == OP_ADD;
         address = node_unconverted(address->in[0]))
        if (folds(address->in[1], loop, is_table || selects_struct(address->in[1]),
                  limit(LIMIT_COMPARISON_DEPTH)))
            return true;
    return false;
}

/* As a cursor does, which the next iteration takes up. */
static bool is_carried_on(const Node *value, const RoutineLoop *loop)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    g_ptr_array_add(values, (Node *)value);
    EACH (Node, each, values)
        for (const GSList *link = each->users; link; link = link->next) {
            const Node *user = link->data;
            if (user->op == OP_PHI && user->block == loop->header)
                return true;
            if (user->value == each || user->op == OP_PHI || (user->op >= OP_COPY && user->op <= OP_ADD))
                array_add_once(values, user);
        }
    return false;
}

/* Whether two iterations can start a search at one place, such as a bucket of a hash table. */
static bool is_common_start(const Node *start, const RoutineLoop *loop)
{
    start = node_unconverted(start);
    return !varies_in(start, loop) ||
           (start->op == OP_LOAD && offset_folds(start->in[IN_ADDRESS], loop, true));
}

/* Whether it is the node or the element at which an inner loop, or the library, stops its search through one
 * list or table. */
static bool is_searched_for(const Node *pointer, const RoutineLoop *loop)
{
    if (pointer->op == OP_CALL && pointer->library)
        return (pointer->library->flags & (LIBC_RETURNS_ARG | LIBC_TOKENIZES)) == LIBC_RETURNS_ARG &&
               is_common_start(pointer->in[0], loop);
    const Node *offset = pointer->op == OP_ADD ? node_unconverted(pointer->in[1]) : NULL;
    bool is_element = offset && offset->op == OP_MULTIPLY && node_is_integer(offset->in[1], NULL);
    const Node *phi = is_element ? node_unconverted(offset->in[0]) : pointer;
    if (phi->op != OP_PHI || phi->count != 2 || !block_is_header(phi->block) || phi->block == loop->header ||
        !routine_loop_holds(loop, phi->block))
        return false;
    const Node *start =
        is_element ? pointer->in[0] : phi->in[phi->block->predecessors->pdata[0] == phi->block->loop->latch];
    return is_common_start(start, loop) && !is_carried_on(phi, loop);
}

static bool is_entry_beside(const Node *load, const Node *store)
{
    const Node *from = node_unconverted(load->in[IN_ADDRESS]), *to = node_unconverted(store->in[IN_ADDRESS]);
    while (from->op == OP_ADD || from->op == OP_WITHIN)
        from = node_unconverted(from->in[0]);
    while (to->op == OP_ADD || to->op == OP_WITHIN)
        to = node_unconverted(to->in[0]);
    return node_is_same(from, to) && (!member_of(load->reference) || origins_same_member(load, store));
}

/* The variable of the loop that moves an address; or NULL. */
static const Node *mover_of(const Node *address, const RoutineLoop *loop)
{
    address = node_unconverted(address);
    if (address->op == OP_PHI)
        return address->block == loop->header ? address : NULL;
    const Node *mover = NULL;
    for (int i = 0; !mover && address->op >= OP_WITHIN && address->op <= OP_MULTIPLY && i < address->count;
         i++)
        mover = address->in[i] ? mover_of(address->in[i], loop) : NULL;
    return mover;
}

/* As in `if (same) row[i] = row[i - 1]`. A shift of the table skips no entry. */
static bool takes_neighbour(const Node *load, const Node *store, const RoutineLoop *loop)
{
    const Node *mover = mover_of(store->in[IN_ADDRESS], loop);
    return mover && mover == mover_of(load->in[IN_ADDRESS], loop) && loop->latch &&
           !routine_dominates(store->block, loop->latch);
}

/* A loop that also allocates is filling the table. One that does not moves its pointers about, as a rule. */
static bool is_earlier_entry(const Node *load, const Node *store, const RoutineLoop *loop)
{
    if (!is_entry_beside(load, store))
        return false;
    if (takes_neighbour(load, store, loop))
        return true;
    g_autoptr(GPtrArray) blocks = g_ptr_array_new();
    g_ptr_array_add(blocks, loop->header);
    EACH (RoutineBlock, block, blocks) {
        EACH (Node, node, block->nodes)
            if (node_allocates(node))
                return true;
        EACH (RoutineBlock, next, block->successors)
            if (next->loop == loop)
                array_add_once(blocks, next);
    }
    return false;
}

static bool is_choice(const Node *value)
{
    return value->op == OP_PHI && !block_is_header(value->block);
}

/* Whether `next` can still be the loop's variable `phi`, on a way through the store. */
static bool can_stay(const Node *next, const Node *phi, const Node *store, int depth)
{
    next = node_unconverted(next);
    if (!depth || !is_choice(next))
        return next == phi;
    bool has_own_way = false;
    EACH (RoutineBlock, from, next->block->predecessors)
        has_own_way |= routine_dominates(store->block, from);
    for (int i = 0; i < next->count; i++)
        if ((!has_own_way || routine_dominates(store->block, next->block->predecessors->pdata[i])) &&
            can_stay(next->in[i], phi, store, depth - 1))
            return true;
    return false;
}

/* As the current group is, which only some items replace. */
static bool is_kept_for_next(const Node *value, const Node *store, const RoutineLoop *loop)
{
    return value->op == OP_PHI && value->block == loop->header && value->count == 2 &&
           can_stay(value->in[value->block->predecessors->pdata[1] == loop->latch], value, store,
                    limit(LIMIT_POINTER_CHOICES));
}

static bool repeats(const Node *value, const Node *store, const RoutineLoop *loop, int depth)
{
    value = node_unconverted(value);
    if (value->op == OP_INTEGER)
        return false;
    if (!depth)
        return limit_is_passed(LIMIT_POINTER_CHOICES, G_MAXINT64);
    if (is_choice(value) && routine_loop_holds(loop, value->block)) {
        for (int i = 0; i < value->count; i++)
            if (repeats(value->in[i], store, loop, depth - 1))
                return true;
        return false;
    }
    if (value->op == OP_LOAD && origins_is_written_back(value))
        return false;
    if (!varies_in(value, loop) || is_searched_for(value, loop) || is_kept_for_next(value, store, loop) ||
        (value->op == OP_LOAD && is_earlier_entry(value, store, loop)))
        return true;
    return value->op == OP_LOAD ? offset_folds(value->in[IN_ADDRESS], loop, true)
                                : offset_folds(value, loop, false);
}

/* Each call of a recursion hands its own node to all of its children, who keep it as their parent. */
static bool is_handed_down(const Node *value)
{
    value = node_unconverted(value);
    for (int i = 0;
         value->op == OP_MERGE && value->frame->repeat && i < value->frame->function->parameter_count; i++)
        if (value->frame->parameters[i] == value)
            return true;
    return false;
}

static void list_options(const Node *value, GPtrArray *options)
{
    g_ptr_array_add(options, (Node *)origins_as_written(value));
    EACH (Node, option, options)
        for (int i = 0; is_choice(option) && i < option->count; i++)
            array_add_once(options, origins_as_written(option->in[i]));
}

static bool is_subscripted(const Reference *reference)
{
    return reference && reference->step_count && reference->steps[reference->step_count - 1].index;
}

/* As in `row[1] = is_mono ? row[0] : malloc(size)`. The value of that load may be known. */
static bool takes_other_entry(const Node *store)
{
    g_autoptr(GPtrArray) options = g_ptr_array_new();
    list_options(store->in[IN_VALUE], options);
    EACH (Node, value, options)
        if (value->op == OP_LOAD && is_entry_beside(value, store) && !origins_is_written_back(value) &&
            !node_is_same(value->in[IN_ADDRESS], store->in[IN_ADDRESS]) &&
            (is_subscripted(value->reference) || member_of(value->reference)))
            return true;
    return false;
}

/* Node: the stores of pointers that the same call has made on each way to `store`, to other places. */
static void list_earlier_stores(const Node *store, GPtrArray *stores)
{
    for (const RoutineBlock *block = store->block; block; block = block->dominator)
        EACH (Node, other, block->frame == store->frame ? block->nodes : NULL)
            if (stores_pointer(other) && other->in[IN_VALUE] && node_is_before(other, store) &&
                !node_is_same(other->in[IN_ADDRESS], store->in[IN_ADDRESS]))
                g_ptr_array_add(stores, other);
}

static bool can_store_one_pointer(const Node *a, const Node *b)
{
    g_autoptr(GPtrArray) first = g_ptr_array_new(), second = g_ptr_array_new();
    list_options(a->in[IN_VALUE], first);
    list_options(b->in[IN_VALUE], second);
    EACH (Node, one, first)
        EACH (Node, other, one->op == OP_INTEGER ? NULL : second)
            if (one == other || (one->op == OP_ADDRESS && node_is_same(one, other)))
                return true;
    return false;
}

/* As in `float *plane[] = {red, is_gray ? red : green}`. */
static bool repeats_earlier_store(const Node *store)
{
    g_autoptr(GPtrArray) earlier = g_ptr_array_new();
    list_earlier_stores(store, earlier);
    EACH (Node, other, earlier)
        if (is_entry_beside(other, store) && !member_of(other->reference) == !member_of(store->reference) &&
            can_store_one_pointer(other, store))
            return true;
    return false;
}

static bool is_link_beside(const Node *access, const Node *link, const Node *store)
{
    return origins_same_member(link, access) && access->origin && store->origin &&
           node_is_same(access->origin, store->origin);
}

/* As in `node->right = is_symmetric ? node->left : grow()`. Two links may well start at one sentinel. */
static bool takes_other_link(const Node *store, const Node *link)
{
    g_autoptr(GPtrArray) options = g_ptr_array_new(), earlier = g_ptr_array_new();
    list_options(store->in[IN_VALUE], options);
    EACH (Node, value, options)
        if (value->op == OP_LOAD && is_link_beside(value, link, store) && !origins_is_written_back(value))
            return true;
    list_earlier_stores(store, earlier);
    EACH (Node, other, is_choice(options->pdata[0]) ? earlier : NULL) {
        const Node *value = origins_as_written(other->in[IN_VALUE]);
        if (is_link_beside(other, link, store) && value != options->pdata[0] && value->op != OP_INTEGER &&
            g_ptr_array_find(options, value, NULL))
            return true;
    }
    return false;
}

/* Two unique_ptrs with one pointer would delete it twice, unless their deleter is the user's. */
static bool is_of_sole_owner(const Node *store)
{
    for (const Frame *frame = store->frame; frame->parent && function_is_system(frame->function);
         frame = frame->parent) {
        const Shape *owner = frame->call->prototype ? frame->call->prototype->owner : NULL;
        EACH (Shape, argument, standard_family(owner) == FAMILY_UNIQUE ? owner->arguments : NULL)
            if (g_strcmp0(argument->standard, "default_delete") == 0)
                return true;
    }
    return false;
}

static bool shares(const Node *store)
{
    const Node *value = store->in[IN_VALUE];
    if (!value || store->block->fails || is_of_sole_owner(store))
        return false;
    /* The innermost loop that moves the place decides. */
    for (const RoutineLoop *loop = store->block->loop; loop; loop = loop->parent)
        if (varies_in(store->in[IN_ADDRESS], loop))
            return repeats(value, store, loop, limit(LIMIT_POINTER_CHOICES) + 1);
    return is_handed_down(value) || takes_other_entry(store) || repeats_earlier_store(store);
}

/* ---- The stores into a member ---- */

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

static bool is_users_setter(const Function *function, const Step *member)
{
    EACH (Stmt, stmt, function->place.file && !function->place.file->system ? function->stmts : NULL)
        if (stmt->result && stmt->result->type.kind == TYPE_POINTER &&
            is_member(stmt->result->reference, member))
            return true;
    return false;
}

/* The loop or the recursion that repeats a store may stand in a caller. Further up, only a function that ran
 * many times is followed. */
static const Node *sharing_in_function(Routines *routines, const Function *function, const Step *member,
                                       GHashTable *seen, int depth)
{
    if (!g_hash_table_add(seen, (void *)function))
        return NULL;
    const Routine *routine = routine_of(routines, function);
    EACH (RoutineBlock, block, routine ? routine->blocks : NULL)
        EACH (Node, node, block->nodes)
            if (stores_pointer(node) && is_member(node->reference, member) && shares(node))
                return node;
    EACH (Stmt, call,
          !depth || (function->calls > 1 && depth < limit(LIMIT_TABLE_DEPTH)) ? function->callers : NULL) {
        const Node *store = sharing_in_function(routines, call->block->function, member, seen, depth + 1);
        if (store)
            return store;
    }
    return NULL;
}

static const Node *sharing_in_member(Routines *routines, const Step *member)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    EACH (Function, function, routines->program->functions) {
        const Node *store = is_users_setter(function, member)
                                ? sharing_in_function(routines, function, member, seen, 0)
                                : NULL;
        if (store)
            return store;
    }
    return NULL;
}

const Node *origins_find_twin_link(Routines *routines, const Node *link, const Node *other)
{
    const Step *member = member_of(link->reference);
    EACH (Function, function,
          member && !origins_same_member(link, other) ? routines->program->functions : NULL) {
        const Routine *routine = is_users_setter(function, member) ? routine_of(routines, function) : NULL;
        EACH (RoutineBlock, block, routine ? routine->blocks : NULL)
            EACH (Node, node, block->nodes)
                if (stores_pointer(node) && node->in[IN_VALUE] && is_member(node->reference, member) &&
                    takes_other_link(node, other))
                    return node;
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

static const Node *sharing_in_routine(Routine *routine, const Node *table)
{
    EACH (RoutineBlock, block, routine->blocks)
        EACH (Node, node, block->nodes) {
            if (!stores_pointer(node) || member_of(node->reference))
                continue;
            EACH (Node, root, node_roots(routine, node->in[IN_ADDRESS]))
                if (is_same_table(root, table) && shares(node))
                    return node;
        }
    return NULL;
}

static const Node *sharing_in_table(Arena *arena, Routine *routine, const Node *table, int depth,
                                    bool *is_cut_short)
{
    EACH (Node, root, node_roots(routine, table)) {
        const Node *store = sharing_in_routine(routine, root);
        bool is_own = node_allocates(root) || (root->op == OP_ADDRESS && root->object->frame);
        bool is_older = !store && !is_own && routine->function->callers->len;
        const GPtrArray *callers = is_older && depth > 0 ? callers_in_sight(arena, routine) : NULL;
        *is_cut_short |= is_older && !callers;
        EACH (Caller, caller, callers) {
            const Node *outside = caller_value(caller, root);
            if (outside && outside->op == OP_ADDRESS)
                store = store ? store : sharing_in_routine(caller->routine, outside);
            if (outside && !store && caller->routine != routine)
                store = sharing_in_table(arena, caller->routine, outside, depth - 1, is_cut_short);
        }
        if (store)
            return store;
    }
    return NULL;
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
                repeats(owner, node, block->loop, limit(LIMIT_POINTER_CHOICES) + 1))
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

const Node *origins_find_sharing(Region *region, const Base *base, bool *is_cut_short)
{
    for (; base && base->atom->node && base->atom->node->op == OP_LOAD; base = base->parent) {
        const Node *load = base->atom->node, *store = NULL;
        const Step *member = member_of(load->reference);
        if (base->atom->depth == DEPTH_FIXED)
            break;
        if (shared_type_of(load))
            store = sharing_in_owners(region->routine->routines, shared_type_of(load));
        else if (member)
            store = sharing_in_member(region->routine->routines, member);
        else
            store = sharing_in_table(region->arena, region->routine, load->in[IN_ADDRESS],
                                     limit(LIMIT_TABLE_DEPTH), is_cut_short);
        if (store)
            return store;
    }
    return NULL;
}
