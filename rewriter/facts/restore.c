/* Each store needs a later one that runs whenever it does, and that writes the old value again. */
#include "facts/restore.h"

#include "base/each.h"
#include "facts/control.h"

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

/* As in `if (!used[i]) { used[i] = 1; ... used[i] = 0; }`. */
static bool was_tested(const GPtrArray *accesses, const Access *change, const Node *value)
{
    for (const RoutineBlock *at = change->node->block; at; at = at->dominator) {
        bool holds;
        Comparison test;
        gint64 tested, restored;
        const Node *branch = block_condition(at, &holds);
        if (branch && node_compares(branch->in[0], holds, &test) && test.op == OP_EQUAL &&
            node_is_integer(test.right, &tested) && node_is_integer(as_assigned(value), &restored) &&
            tested == restored && is_same_place(load_of(accesses, test.left), change))
            return true;
    }
    return false;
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

bool restore_is_complete(Region *region, const Base *base)
{
    g_autoptr(GPtrArray) accesses = g_ptr_array_new(), open = g_ptr_array_new();
    EACH (Access, access, base->accesses)
        if (!access->node->frame->repeat ||
            access->node->frame->repeat->function != region->routine->function)
            g_ptr_array_add(accesses, access);
    EACH (Access, store, accesses) {
        const Node *value = store->writes ? store->node->in[IN_VALUE] : NULL;
        bool undoes = false;
        for (guint i = open->len; value && !undoes && i-- > 0;) {
            const Access *change = open->pdata[i];
            undoes = is_same_place(change, store) && change->node->in[IN_VALUE] &&
                     always_follows(region, change, store) &&
                     (was_tested(accesses, change, value) || was_saved(accesses, change, value) ||
                      is_inverse(region, accesses, change, store));
            if (undoes)
                g_ptr_array_remove_index(open, i);
        }
        if (store->writes && !undoes)
            g_ptr_array_add(open, store);
    }
    return !open->len;
}
