/* Traces two pointers to their roots, and on through the arguments of every call. */
#include "facts/relation.h"

#include "base/each.h"
#include "base/limits.h"
#include "facts/overlap.h"
#include "routine/callers.h"
#include "routine/readers.h"
#include "routine/standard.h"

typedef struct {
    Region *region;
    GHashTable *assumed; /* the pairs on the way: a cycle adds no way to meet */
    int questions;
    bool spans_passes; /* the two pointers are those of different passes */
} Trace;

static bool is_new_pair(Trace *trace, const void *a, const void *b)
{
    return g_hash_table_add(trace->assumed, g_strdup_printf("%p %p", a, b));
}

static bool is_own(const Node *root)
{
    return root->op == OP_ADDRESS || node_allocates(root) ||
           (root->op == OP_CALL && stmt_opens_reader(root->stmt));
}

static bool hands_on(const Node *user, const Node *value)
{
    return user->value == value || user->op == OP_PHI || user->op == OP_MERGE || user->op == OP_UNKNOWN ||
           (user->op >= OP_COPY && user->op <= OP_ADD) ||
           (user->op == OP_CALL && user->library && user->library->flags & LIBC_RETURNS_ARG);
}

/* A container hands its storage to another only by a store of its own. */
static bool is_other_owner(const Node *store, const Node *load)
{
    return load && load->owns && store->owns && store->object && store->object->tracked &&
           store->object->frame && !g_ptr_array_find(store->object->accesses, load, NULL);
}

bool relation_is_published(const Node *block, const Node *load)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const RoutineLoop *outermost = load ? load->block->loop : NULL;
    while (outermost && outermost->parent)
        outermost = outermost->parent;
    g_ptr_array_add(pending, (Node *)block);
    EACH (Node, value, pending)
        for (const GSList *each = value->users; each; each = each->next) {
            const Node *user = each->data;
            bool stores = user->op == OP_STORE && user->in[IN_VALUE] == value &&
                          !(user->object && user->object->in_register) && !is_other_owner(user, load);
            bool hides = (user->op == OP_CALL && (user->hazard || user->folded)) ||
                         (user->op == OP_CONVERT && user->type.kind != TYPE_POINTER);
            bool is_earlier = !load || !node_is_before(load, user) || user->frame->repeat ||
                              (outermost && routine_loop_holds(outermost, user->block));
            if ((stores || hides) && is_earlier && !user->block->ends_soon)
                return true;
            if (hands_on(user, value) && g_hash_table_add(seen, (void *)user))
                g_ptr_array_add(pending, (Node *)user);
        }
    return false;
}

/* GCC turns a short memcpy into the store of an integer that may alias anything. */
bool relation_may_copy_pointer(const Node *store)
{
    return !store->stream && (!store->type.bits ||
                              (store->type.bits >= 64 && store->reference && store->reference->aliases_all));
}

/* Whether a pointer of unknown origin cannot lead to a variable or a new block. */
static bool is_out_of_reach(const Node *own, const Node *other)
{
    bool is_from_outside = other->op == OP_PARAMETER || (other->op == OP_CONTENT && !other->count);
    if (own->op != OP_ADDRESS)
        return is_from_outside || !relation_is_published(own, other);
    const Object *object = own->object;
    if (object->kind != OBJECT_VARIABLE)
        return object->kind != OBJECT_STATE || (other->op != OP_CALL && !object->escapes);
    return !object->escapes || object->tracked || other->owns || (object->frame && is_from_outside);
}

static bool is_same_root(const Node *a, const Node *b)
{
    if (a->op == OP_ADDRESS && b->op == OP_ADDRESS)
        return a->object == b->object ||
               (!a->object->frame && a->object->variable && a->object->variable == b->object->variable);
    return a == b || (a->op == OP_LOAD && node_is_same(a, b));
}

static Relation relate(Trace *trace, Routine *routine, const Node *a, const Node *b);

static Relation relate_in_callers(Trace *trace, const Routine *routine, const Node *a, const Node *b)
{
    const GPtrArray *callers = callers_in_sight(trace->region->arena, routine);
    /* A call that is not followed may be the one that passes one block twice. */
    if (!callers)
        return RELATION_SUSPECT;
    Relation worst = callers_are_all_in_sight(routine) ? RELATION_DISTINCT : RELATION_UNKNOWN;
    EACH (Caller, caller, callers) {
        const Node *first = caller_value(caller, a), *second = caller_value(caller, b);
        Relation relation =
            first && second ? relate(trace, caller->routine, first, second) : RELATION_UNKNOWN;
        bool is_argument = a->op == OP_PARAMETER || b->op == OP_PARAMETER;
        if (relation == RELATION_SUSPECT ||
            (relation == RELATION_UNKNOWN && is_argument && !caller->frame->entry->runs))
            return RELATION_SUSPECT;
        worst = MAX(worst, relation);
    }
    return worst;
}

/* `restrict` says nothing of a pointer that the function itself may have derived, and kept in memory. */
static bool is_restricted_from(const Routine *routine, const Node *root, const Node *other)
{
    return root->op == OP_PARAMETER &&
           ((const Variable *)routine->function->variables->pdata[root->integer])->is_restrict &&
           (is_own(other) || is_out_of_reach(root, other));
}

/* The local array that a pointer is loaded from, if only stores of single pointers fill it; else NULL. */
static const Object *local_table_of(Routine *routine, const Node *root)
{
    const GPtrArray *tables = root->op == OP_LOAD ? node_roots(routine, root->in[IN_ADDRESS]) : NULL;
    const Node *table = tables && tables->len == 1 ? tables->pdata[0] : NULL;
    if (!table || table->op != OP_ADDRESS || !table->object->frame || table->object->escapes)
        return NULL;
    EACH (Node, access, table->object->accesses)
        if (access->op == OP_STORE && (access->type.kind != TYPE_POINTER || !access->in[IN_VALUE]))
            return NULL;
    return table->object;
}

bool relation_is_in_own_table(Routine *routine, const Node *root)
{
    const Object *table = local_table_of(routine, root);
    EACH (Node, access, table ? table->accesses : NULL)
        if (access->op == OP_STORE ? !node_allocates(node_unconverted(access->in[IN_VALUE]))
                                   : access->op == OP_LOAD && (access->type.kind != TYPE_POINTER ||
                                                               relation_is_published(access, NULL)))
            return false;
    return table != NULL;
}

static Relation relate_table(Trace *trace, Routine *routine, const Object *table, const Node *other)
{
    Relation worst = RELATION_DISTINCT;
    EACH (Node, store, is_new_pair(trace, table, other) ? table->accesses : NULL) {
        Relation relation =
            store->op == OP_STORE ? relate(trace, routine, store->in[IN_VALUE], other) : worst;
        worst = MAX(worst, relation);
    }
    return worst;
}

/* The object that a function returns is new, so no argument names it, and no container holds it. */
static bool is_new_result(const Routine *routine, const Node *root, const Node *other)
{
    return root == routine->result_place &&
           (other->op == OP_PARAMETER || other->owns || node_allocates(other));
}

/* Takes the constants off an address, and adds them to `offset`. */
static const Node *start_of(const Node *address, gint64 *offset)
{
    gint64 step = 0;
    for (address = node_source(address);
         address->op == OP_WITHIN || (address->op == OP_ADD && node_is_integer(address->in[1], &step));
         address = node_source(address->in[0]))
        *offset += address->op == OP_ADD ? step : 0;
    return address;
}

/* Whether a root is the storage of the container that lies `offset` bytes behind `start`. */
static bool is_storage_at(Routine *routine, const Node *start, gint64 offset, const Node *root)
{
    if (root->op == OP_LOAD && root->owns) {
        gint64 own = -standard_place_in_owner(root);
        return node_is_same(start_of(root->in[IN_ADDRESS], &own), start) && own == offset;
    }
    EACH (Node, store, start->op == OP_ADDRESS ? start->object->accesses : NULL)
        if (store->op == OP_STORE && store->owns && store->integer == offset && store->in[IN_VALUE] &&
            g_ptr_array_find(node_roots(routine, store->in[IN_VALUE]), root, NULL))
            return true;
    return false;
}

/* As the elements of `in_place ? a : b`, beside those of `a`. */
static bool can_choose_owner(Routine *routine, const Node *load, const Node *other)
{
    if (load->op != OP_LOAD || !load->owns)
        return false;
    gint64 offset = -standard_place_in_owner(load);
    const Node *start = start_of(load->in[IN_ADDRESS], &offset);
    g_autoptr(GPtrArray) choices = g_ptr_array_new();
    g_ptr_array_add(choices, (Node *)start);
    EACH (Node, choice, choices)
        for (int i = 0; choice->op == OP_PHI && !block_is_header(choice->block) && i < choice->count; i++) {
            gint64 own = offset;
            start = start_of(choice->in[i], &own);
            if (is_storage_at(routine, start, own, other))
                return true;
            if (own == offset)
                array_add_once(choices, (Node *)start);
        }
    return false;
}

static Relation relate_roots(Trace *trace, Routine *routine, const Node *a, const Node *b)
{
    const Object *first = local_table_of(routine, a), *second = local_table_of(routine, b);
    if (is_same_root(a, b) || can_choose_owner(routine, a, b) || can_choose_owner(routine, b, a))
        return RELATION_SUSPECT;
    if (!first != !second &&
        relate_table(trace, routine, first ? first : second, first ? b : a) == RELATION_DISTINCT)
        return RELATION_DISTINCT;
    if ((is_own(a) && (is_own(b) || is_out_of_reach(a, b))) || (is_own(b) && is_out_of_reach(b, a)) ||
        is_new_result(routine, a, b) || is_new_result(routine, b, a) || is_restricted_from(routine, a, b) ||
        is_restricted_from(routine, b, a) || !is_new_pair(trace, a, b))
        return RELATION_DISTINCT;
    /* A root that is a conversion was an integer. */
    if ((is_own(a) && b->op == OP_CONVERT) || (is_own(b) && a->op == OP_CONVERT))
        return RELATION_SUSPECT;
    bool is_made_here = node_allocates(a) || node_allocates(b) || (a->op == OP_ADDRESS && a->object->frame) ||
                        (b->op == OP_ADDRESS && b->object->frame);
    return is_made_here ? RELATION_UNKNOWN : relate_in_callers(trace, routine, a, b);
}

static const Node *without_offset(const Node *pointer)
{
    for (pointer = node_source(pointer); pointer->op == OP_ADD || pointer->op == OP_WITHIN;)
        pointer = node_source(pointer->in[0]);
    return pointer;
}

/* Two pointers that swap roles are PHIs of one block. At one time, they are apart if they are on each way
 * there. */
static Relation relate(Trace *trace, Routine *routine, const Node *a, const Node *b)
{
    Relation worst = RELATION_DISTINCT;
    a = without_offset(a);
    b = without_offset(b);
    if (limit_is_passed(LIMIT_POINTER_STEPS, ++trace->questions))
        return RELATION_SUSPECT;
    if (a != b && (a->op == OP_PHI || a->op == OP_MERGE) && a->op == b->op && a->block == b->block &&
        a->count == b->count &&
        !(trace->spans_passes && routine == trace->region->routine && region_holds(trace->region, a))) {
        for (int i = is_new_pair(trace, a, b) ? 0 : a->count; i < a->count; i++) {
            Relation relation = relate(trace, routine, a->in[i], b->in[i]);
            worst = MAX(worst, relation);
        }
        return worst;
    }
    EACH (Node, first, node_roots(routine, a))
        EACH (Node, second, node_roots(routine, b)) {
            Relation relation = relate_roots(trace, routine, first, second);
            worst = MAX(worst, relation);
        }
    return worst;
}

/* In a run of statements, storage can pass from one container to another between two loads. */
static bool is_owned_now(const Region *region, const Base *base)
{
    return base_is_owned(base) && (region->loop || base->atom->kind == ATOM_LOAD);
}

/* Not so a node that a table points to, which may lie in the storage of another such node. */
static bool is_in_one_tree(const Base *base)
{
    while (base_is_owned(base))
        base = base->parent;
    return base->atom->depth == DEPTH_FIXED;
}

/* As what is counted from a vector's first pointer, and from its last. */
static bool can_have_one_owner(Region *region, const Base *a, const Base *b)
{
    if (!base_is_owned(a) || !base_is_owned(b))
        return false;
    if (!overlap_same_shape(a->parent, b->parent))
        return can_have_one_owner(region, a->parent, b->parent);
    Base shifted = *b;
    shifted.place =
        poly_plus(region->arena, b->place,
                  standard_place_in_owner(a->atom->node) - standard_place_in_owner(b->atom->node));
    return overlap_same_shape(a, &shifted);
}

/* No container lies in its own storage, and two containers share none. */
static bool are_apart_by_owners(Region *region, const Base *a, const Base *b)
{
    for (int side = 0; side < 2; side++)
        for (const Base *inner = side ? b : a; base_is_owned(inner); inner = inner->parent)
            if (overlap_same_shape(inner->parent, side ? a : b) && is_in_one_tree(inner))
                return true;
    if (!is_owned_now(region, a) || !is_owned_now(region, b))
        return false;
    return overlap_same_shape(a->parent, b->parent)
               ? !can_have_one_owner(region, a, b)
               : relation_between(region, a->parent, b->parent) == RELATION_DISTINCT;
}

Relation relation_between(Region *region, const Base *a, const Base *b)
{
    g_autoptr(GHashTable) assumed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Trace trace = {.region = region, .assumed = assumed};
    if (a->local && b->local && can_have_one_owner(region, a, b))
        return RELATION_SUSPECT;
    if (a->local || b->local || are_apart_by_owners(region, a, b))
        return RELATION_DISTINCT;
    if (!a->atom->node || !b->atom->node)
        return (a->object && !a->object->escapes) || (b->object && !b->object->escapes) ? RELATION_DISTINCT
                                                                                        : RELATION_SUSPECT;
    /* A walker has the list's head and its links as roots, but is each of them in turn. */
    if (relation_is_walked(region, a) && relation_is_walked(region, b))
        return RELATION_UNKNOWN;
    return relate(&trace, region->routine, a->atom->node, b->atom->node);
}

static bool is_chosen_in_pass(const Base *base)
{
    return !base->local && base->atom->depth > DEPTH_FIXED && base->atom->kind == ATOM_NODE &&
           without_offset(base->atom->node)->op == OP_PHI;
}

static bool has_fixed_holder(const Base *base)
{
    return base->parent && base->place && base->parent->atom->depth == DEPTH_FIXED &&
           poly_depth(base->place) == DEPTH_FIXED;
}

static bool can_be_value_of(Region *region, const Node *value, const Base *base)
{
    EACH (Node, root, node_roots(region->routine, value))
        EACH (Node, own, node_roots(region->routine, base->atom->node))
            if (is_same_root(root, own) || (root->op == OP_LOAD && own->op == OP_LOAD &&
                                            poly_equal(region_value(region, root->in[IN_ADDRESS]),
                                                       region_value(region, own->in[IN_ADDRESS]))))
                return true;
    return false;
}

/* Whether the loop can store one pointer in the place that the other is loaded from, alone or with its
 * struct. */
static bool can_move_to(Region *region, const Base *from, const Base *to)
{
    if (!has_fixed_holder(to) || from->local || from->object || !from->atom->node)
        return false;
    const Poly *size = poly_constant(region->arena, sizeof(void *));
    EACH (Access, write, to->parent->accesses) {
        const Node *store = write->node;
        if (!write->writes || store->op != OP_STORE || store->frees ||
            overlap_plainly_apart(region, to->place, size, write))
            continue;
        if (store->type.kind == TYPE_POINTER && store->in[IN_VALUE]
                ? can_be_value_of(region, store->in[IN_VALUE], from)
                : relation_may_copy_pointer(store) && !base_is_owned(to) && has_fixed_holder(from) &&
                      from->parent->written)
            return true;
    }
    return false;
}

bool relation_can_trade(Region *region, const Base *a, const Base *b)
{
    if (!region->loop || a == b)
        return false;
    if (can_move_to(region, a, b) || can_move_to(region, b, a))
        return true;
    if (a->parent && b->parent)
        return relation_can_trade(region, a->parent, b->parent);
    if (!is_chosen_in_pass(a) || !is_chosen_in_pass(b) ||
        (relation_is_walked(region, a) && relation_is_walked(region, b)))
        return false;
    g_autoptr(GHashTable) assumed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Trace trace = {.region = region, .assumed = assumed, .spans_passes = true};
    return relate(&trace, region->routine, a->atom->node, b->atom->node) == RELATION_SUSPECT;
}

bool relation_is_walked(Region *region, const Base *base)
{
    while (base->parent)
        base = base->parent;
    const Node *walker = base->atom->kind == ATOM_NODE ? base->atom->node : NULL;
    if (!region->loop || !walker || walker->op != OP_PHI || walker->block != region->loop->header ||
        walker->count != 2)
        return false;
    const Node *next = node_source(walker->in[walker->block->predecessors->pdata[1] == region->loop->latch]);
    return next->op == OP_LOAD && without_offset(next->in[IN_ADDRESS]) == walker;
}
