/* Each store needs a later one that runs whenever it does, and that writes the old value again. */
#include "facts/restore.h"

#include "base/each.h"
#include "facts/containers.h"
#include "facts/control.h"
#include "facts/depths.h"

static const Node *unconverted(const Node *node)
{
    while (node->op == OP_CONVERT || node->op == OP_COPY ||
           (node->value && node->object && node->object->in_register))
        node = node->value ? node->value : node->in[0];
    return node;
}

static const Access *load_of(const GPtrArray *accesses, const Node *value)
{
    value = value ? unconverted(value) : NULL;
    EACH (Access, access, accesses)
        if (access->node == value && !access->writes)
            return access;
    return NULL;
}

static bool is_same_place(const Access *a, const Access *b)
{
    return a && b && a->exact && b->exact && poly_equal(a->offset, b->offset) && poly_equal(a->size, b->size);
}

/* In `a[i] = b[k] = 0`, the value is loaded from where the other assignment has just put it. */
static const Node *as_assigned(const Node *value)
{
    const Node *load = unconverted(value);
    for (int at = load->op == OP_LOAD && !load->value ? load->position : 0; at-- > 0;) {
        const Node *store = load->block->nodes->pdata[at];
        if (store->op == OP_STORE)
            return store->in[IN_VALUE] && node_is_same(store->in[IN_ADDRESS], load->in[IN_ADDRESS])
                       ? as_assigned(store->in[IN_VALUE])
                       : value;
    }
    return value;
}

/* The read of a boolean that is false where the test comes out as `holds`; or NULL. */
static const Access *flag_that_is_clear(const GPtrArray *accesses, const Node *test, bool holds)
{
    gint64 zero;
    test = unconverted(test);
    if ((test->op == OP_EQUAL || test->op == OP_UNEQUAL) && node_is_integer(test->in[1], &zero) && !zero)
        return flag_that_is_clear(accesses, test->in[0], holds == (test->op == OP_UNEQUAL));
    if (test->op == OP_NOT && test->type.bits == 1)
        return flag_that_is_clear(accesses, test->in[0], !holds);
    return !holds && test->type.bits == 1 ? load_of(accesses, test) : NULL;
}

/* The read by which a test on the way to a block has found the value in the bytes of `place`; or NULL. */
static const Access *test_before(const GPtrArray *accesses, const RoutineBlock *block, const Access *place,
                                 const Node *value)
{
    for (const RoutineBlock *at = block; at; at = at->dominator) {
        bool holds;
        Comparison test;
        gint64 tested, restored;
        const Node *branch = block_condition(at, &holds);
        const Access *flag = branch ? flag_that_is_clear(accesses, branch->in[0], holds) : NULL;
        if (is_same_place(flag, place) && node_is_integer(as_assigned(value), &restored) && !restored)
            return flag;
        if (branch && node_compares(branch->in[0], holds, &test) && test.op == OP_EQUAL &&
            node_is_integer(test.right, &tested) && node_is_integer(as_assigned(value), &restored) &&
            tested == restored && is_same_place(load_of(accesses, test.left), place))
            return load_of(accesses, test.left);
    }
    return NULL;
}

/* The offset at which a call makes the change that the first level makes at this one; or NULL. */
static const Poly *offset_in_call(Region *region, const Poly *offset, const Frame *call)
{
    const Frame *own = region->routine->frames->pdata[0];
    g_autoptr(GPtrArray) atoms = g_ptr_array_new(), places = g_ptr_array_new();
    poly_list_atoms(offset, atoms);
    EACH (Atom, atom, atoms) {
        if (atom->kind != ATOM_NODE || atom->node->op != OP_PARAMETER || atom->node->frame != own)
            return NULL;
        g_ptr_array_add(places, region_new_atom(region, ATOM_FREE, DEPTH_INNER));
        offset = poly_substitute(region->arena, offset, atom,
                                 poly_atom(region->arena, places->pdata[places->len - 1]));
    }
    for (guint i = 0; i < atoms->len; i++) {
        const Node *argument = depths_argument(call, (int)((const Atom *)atoms->pdata[i])->node->integer);
        offset = poly_substitute(region->arena, offset, places->pdata[i], region_value(region, argument));
    }
    return offset;
}

static bool is_changed_between(const GPtrArray *accesses, const Node *first, const Node *second)
{
    EACH (Access, store, accesses)
        if (store->writes && node_is_before(first, store->node) && node_is_before(store->node, second))
            return true;
    return false;
}

/* As in `seen[x] = 1; ... if (!seen[next]) walk(next); ... seen[x] = 0;`. The outermost call makes its
 * changes in the original, so it need not put anything back. */
static bool callers_have_tested(Region *region, const GPtrArray *accesses, const Access *change,
                                const Node *value)
{
    const GPtrArray *calls = depths_next(region->arena, region->routine);
    EACH (Frame, frame, region->routine->frames)
        if (frame->parent && frame->parent->parent && frame->function == region->routine->function)
            return false;
    EACH (Frame, call, calls) {
        Access place = *change;
        place.offset = offset_in_call(region, change->offset, call);
        const Access *test = place.offset ? test_before(accesses, call->entry, &place, value) : NULL;
        if (!test || is_changed_between(accesses, test->node, call->entry->nodes->pdata[0]))
            return false;
    }
    return calls->len > 0;
}

/* As in `if (!used[i]) { used[i] = 1; ... used[i] = 0; }`. */
static bool was_tested(Region *region, const GPtrArray *accesses, const Access *change, const Node *value)
{
    return test_before(accesses, change->node->block, change, value) ||
           callers_have_tested(region, accesses, change, value);
}

/* The value is one that was saved before the change, maybe in the other half of a swap. */
static bool was_saved(const GPtrArray *accesses, const Access *change, const Node *value)
{
    const Access *load = load_of(accesses, value), *latest = NULL;
    EACH (Access, store, load ? accesses : NULL)
        if (store->writes && is_same_place(store, load) && node_dominates(store->node, load->node))
            latest = store;
    load = latest ? load_of(accesses, latest->node->in[IN_VALUE]) : load;
    return is_same_place(load, change) && node_is_before(load->node, change->node);
}

static bool is_inverse(Region *region, const GPtrArray *accesses, const Access *change, const Access *undo)
{
    const Node *done = unconverted(change->node->in[IN_VALUE]),
               *undone = unconverted(undo->node->in[IN_VALUE]);
    if (done->count != 2 || undone->count != 2 || done->type.kind == TYPE_REAL || done->op < OP_ADD ||
        done->op > OP_XOR)
        return false;
    int first = !is_same_place(load_of(accesses, done->in[0]), change),
        second = !is_same_place(load_of(accesses, undone->in[0]), undo);
    if (!is_same_place(load_of(accesses, done->in[first]), change) ||
        !is_same_place(load_of(accesses, undone->in[second]), undo))
        return false;
    const Node *a = done->in[!first], *b = undone->in[!second];
    gint64 up, down,
        mask = change->node->type.bits < 64 ? (G_GINT64_CONSTANT(1) << change->node->type.bits) - 1 : -1;
    if (done->op == OP_ADD && undone->op == OP_ADD)
        return node_is_integer(a, &up) && node_is_integer(b, &down) &&
               !(((guint64)up + (guint64)down) & (guint64)mask);
    bool cancels = (done->op == OP_XOR && undone->op == OP_XOR) ||
                   (done->op == OP_ADD && undone->op == OP_SUBTRACT && !second) ||
                   (done->op == OP_SUBTRACT && undone->op == OP_ADD && !first);
    return cancels && (poly_equal(region_value(region, a), region_value(region, b)) ||
                       (node_is_same(a, b) && !load_of(accesses, a)));
}

static bool always_follows(Region *region, const Access *change, const Access *undo)
{
    g_autoptr(GPtrArray) target = g_ptr_array_new();
    g_ptr_array_add(target, undo->node);
    return node_dominates(change->node, undo->node) && change->node->block->loop == undo->node->block->loop &&
           !control_branches(region, target, change->node->block)->len;
}

/* A deeper call that gets the storage in another role changes it with other code. */
static bool levels_are_alike(const Base *base, const GPtrArray *own)
{
    g_autoptr(GHashTable) stores = g_hash_table_new(NULL, NULL);
    EACH (Access, store, own)
        if (store->writes)
            g_hash_table_add(stores, (void *)store->node->stmt);
    EACH (Access, store, base->accesses)
        if (store->writes && !g_hash_table_contains(stores, store->node->stmt))
            return false;
    return !base->object || !base->object->frame || own->len == base->accesses->len;
}

bool restore_is_complete(Region *region, const Base *base)
{
    g_autoptr(GPtrArray) accesses = g_ptr_array_new(), open = g_ptr_array_new();
    EACH (Access, access, base->accesses)
        if (!depths_is_deeper(access->node))
            g_ptr_array_add(accesses, access);
    EACH (Access, store, accesses) {
        const Node *value = store->writes ? store->node->in[IN_VALUE] : NULL;
        bool undoes = false;
        for (guint i = open->len; value && !undoes && i-- > 0;) {
            const Access *change = open->pdata[i];
            undoes = is_same_place(change, store) && change->node->in[IN_VALUE] &&
                     always_follows(region, change, store) &&
                     (was_tested(region, accesses, change, value) || was_saved(accesses, change, value) ||
                      is_inverse(region, accesses, change, store));
            if (undoes)
                g_ptr_array_remove_index(open, i);
        }
        if (store->writes && !undoes)
            g_ptr_array_add(open, store);
    }
    return !open->len && levels_are_alike(base, accesses);
}

/* ---- Vectors ---- */

bool restore_ignores_capacity(const Base *container)
{
    ContainerCall call;
    EACH (Access, access, container->accesses)
        if (!container_call_of(access->node, &call) ||
            container_call_is(&call, (const char *[]){"capacity", NULL}))
            return false;
    return true;
}

/* The block in which the function's own text makes the access, or the call that leads to it. */
static const RoutineBlock *first_level_block(const Node *node)
{
    const RoutineBlock *block = node->block;
    while (block->frame->parent || block->block != node_root(node)->block)
        block = block->dominator;
    return block;
}

static bool always_comes_to(Region *region, const RoutineBlock *from, const Node *node)
{
    const RoutineBlock *to = first_level_block(node);
    g_autoptr(GPtrArray) target = g_ptr_array_new();
    g_ptr_array_add(target, &(Node){.block = (RoutineBlock *)to, .frame = to->frame});
    return routine_dominates(from, to) && from->loop == to->loop &&
           !control_branches(region, target, from)->len;
}

/* 1 for an access of a call that adds an element at the end, -1 for one that takes it off, and else 0. */
static int growth_by(const Access *access, ContainerCall *call)
{
    if (!container_call_of(access->node, call))
        return 0;
    return container_call_is(call, (const char *[]){"push_back", "emplace_back", NULL}) -
           container_call_is(call, (const char *[]){"pop_back", NULL});
}

bool restore_pops_all(Region *region, const Base *container, const GPtrArray *storage)
{
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    ContainerCall call;
    EACH (Base, owned, storage)
        EACH (Access, write, owned->accesses)
            if (write->writes && !growth_by(write, &call))
                return false;
    EACH (Access, write, container->accesses) {
        if (!write->writes || depths_is_deeper(write->node))
            continue;
        int growth = growth_by(write, &call);
        if (!growth || call.stmt != node_root(write->node))
            return false;
        if (!g_hash_table_add(seen, (void *)call.stmt))
            continue;
        if (growth > 0)
            g_ptr_array_add(open, (void *)first_level_block(write->node));
        else if (!open->len ||
                 !always_comes_to(region, g_ptr_array_steal_index(open, open->len - 1), write->node))
            return false;
    }
    return !open->len;
}
