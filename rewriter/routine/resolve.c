/* Finds the objects all of whose accesses are known, and gives their loads a value.
 *
 * The value is found by walking back from the load. A join gets a PHI only where a write to the same
 * bytes lies between it and its dominator. */
#include "routine/build.h"

#include "base/each.h"
#include "routine/sealing.h"

/* Some bytes of an object, read as one type. */
typedef struct {
    Object *object;
    gint64 offset, size;
    Type type;
    GPtrArray *writes;    /* Node: those that may change it, in order */
    GHashTable *at_start; /* a block, to the value there */
    GHashTable *after;    /* a write, to the value that it leaves */
} Slot;

static void add_user(Routine *routine, Node *used, Node *user)
{
    if (!used)
        return;
    GSList *link = ARENA_NEW(routine->arena, GSList);
    *link = (GSList){user, used->users};
    used->users = link;
}

static bool constant_of(const Node *node, gint64 *value)
{
    gint64 a, b;
    node = node_source(node);
    if (node->op == OP_CONVERT && node->type.bits == 64)
        return constant_of(node->in[0], value);
    if (node->op == OP_MULTIPLY)
        return constant_of(node->in[0], &a) && constant_of(node->in[1], &b) &&
               !__builtin_mul_overflow(a, b, value);
    return node_is_integer(node, value);
}

static void place_access(Node *access)
{
    gint64 offset = 0, step = 0;
    const Node *at = node_source(access->in[IN_ADDRESS]);
    for (; at->op == OP_WITHIN || at->op == OP_ADD; at = node_source(at->in[0]))
        if (at->op == OP_ADD &&
            (!constant_of(at->in[1], &step) || __builtin_add_overflow(offset, step, &offset)))
            return;
    if (at->op == OP_ADDRESS && ABS(offset) < G_MAXINT32) {
        access->object = at->object;
        access->integer = offset;
    }
}

static bool may_change(const Node *write, const Slot *slot)
{
    gint64 size;
    if (write->op == OP_LOAD)
        return false;
    if (!write->object)
        return true;
    return write->integer < slot->offset + slot->size &&
           (!node_is_integer(write->in[IN_SIZE], &size) || size > slot->offset - write->integer);
}

static int by_order(gconstpointer a, gconstpointer b)
{
    return node_is_before(*(Node *const *)b, *(Node *const *)a) -
           node_is_before(*(Node *const *)a, *(Node *const *)b);
}

static Slot *slot_of(Routine *routine, Object *object, gint64 offset, Type type)
{
    void *key = GSIZE_TO_POINTER((gsize)offset << 16 | (gsize)type.bits << 4 | type.kind);
    object->slots = object->slots ? object->slots : arena_table(routine->arena);
    Slot *slot = g_hash_table_lookup(object->slots, key);
    if (slot)
        return slot;
    slot = ARENA_NEW(routine->arena, Slot);
    *slot = (Slot){object,
                   offset,
                   (type.bits + 7) / 8,
                   type,
                   arena_list(routine->arena),
                   arena_table(routine->arena),
                   arena_table(routine->arena)};
    EACH (Node, access, object->accesses)
        if (may_change(access, slot))
            g_ptr_array_add(slot->writes, access);
    if (object->variable->is_static && !object->variable->is_const) {
        g_ptr_array_extend(slot->writes, routine->unknown_calls, NULL, NULL);
        g_ptr_array_sort(slot->writes, by_order);
    }
    g_hash_table_insert(object->slots, key, slot);
    return slot;
}

/* The last write, in the order of the blocks, before a point; or NULL. */
static Node *write_before(const Slot *slot, int order, int position)
{
    guint low = 0, high = slot->writes->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        const Node *write = slot->writes->pdata[middle];
        if (write->block->order < order || (write->block->order == order && write->position < position))
            low = middle + 1;
        else
            high = middle;
    }
    return low ? slot->writes->pdata[low - 1] : NULL;
}

static Node *made_up(Routine *routine, Op op, Type type, int count, const Node *origin)
{
    Node *node = routine_new_node(routine, op, type, count);
    node->block = origin->block;
    node->position = origin->position;
    node->frame = origin->frame;
    node->stmt = origin->stmt;
    return node;
}

static Node *made_up_integer(Routine *routine, gint64 value, Type type, const Node *origin)
{
    Node *node = made_up(routine, OP_INTEGER, type, 0, origin);
    node->integer = value;
    return node;
}

/* A part of a struct that is copied as a whole is a load of that part. */
static Node *part_of(Routine *routine, const Node *whole, gint64 offset, const Slot *slot)
{
    static const Type size_type = {TYPE_SIGNED, 64};
    if (whole->object && whole->object->tracked)
        return routine_value_at(routine, whole->object, whole->integer + offset, slot->type,
                                (Point){whole->block, whole->position});
    Node *address = made_up(routine, OP_ADD, (Type){TYPE_POINTER, 64}, 2, whole);
    address->in[0] = whole->in[IN_ADDRESS];
    address->in[1] = made_up_integer(routine, offset, size_type, whole);
    Node *load = made_up(routine, OP_LOAD, slot->type, 2, whole);
    load->in[IN_ADDRESS] = address;
    load->in[IN_SIZE] = made_up_integer(routine, slot->size, size_type, whole);
    return load;
}

static Node *stored_value(Routine *routine, const Node *write, const Slot *slot)
{
    gint64 size;
    if (write->op != OP_STORE || !write->object || write->partly || !write->in[IN_VALUE] ||
        !node_is_integer(write->in[IN_SIZE], &size) || write->integer > slot->offset ||
        size < slot->offset + slot->size - write->integer)
        return NULL;
    if (write->type.kind == slot->type.kind && write->type.bits == slot->type.bits)
        return write->in[IN_VALUE];
    const Node *whole = node_source(write->in[IN_VALUE]);
    if (write->type.kind != TYPE_AGGREGATE)
        return NULL;
    if (whole->op == OP_INTEGER && slot->type.kind != TYPE_REAL)
        return made_up_integer(routine, 0, slot->type, write);
    return whole->op == OP_LOAD ? part_of(routine, whole, slot->offset - write->integer, slot) : NULL;
}

static Node *content(Routine *routine, const Slot *slot, const Node *origin, bool is_write)
{
    Node *node = made_up(routine, OP_CONTENT, slot->type, is_write, origin);
    if (is_write)
        node->in[0] = (Node *)origin;
    node->object = slot->object;
    node->integer = slot->offset;
    return node;
}

static Node *value_after(Routine *routine, Slot *slot, Node *write)
{
    Node *value = g_hash_table_lookup(slot->after, write);
    if (!value) {
        value = stored_value(routine, write, slot);
        g_hash_table_insert(slot->after, write, value = value ? value : content(routine, slot, write, true));
    }
    return value;
}

static Node *value_at(Routine *routine, Slot *slot, RoutineBlock *block, int position);

static Node *make_phi(Routine *routine, Slot *slot, RoutineBlock *block)
{
    Node *phi = routine_new_node(routine, OP_PHI, slot->type, (int)block->predecessors->len), *only = NULL;
    phi->block = block;
    phi->position = -1;
    phi->frame = block->frame;
    phi->object = slot->object;
    phi->integer = slot->offset;
    g_hash_table_insert(slot->at_start, block, phi);
    bool needed = false;
    for (int i = 0; i < phi->count; i++) {
        phi->in[i] = value_at(routine, slot, block->predecessors->pdata[i], G_MAXINT);
        add_user(routine, phi->in[i], phi);
        needed |= only && phi->in[i] != only && phi->in[i] != phi;
        only = only || phi->in[i] == phi ? only : phi->in[i];
    }
    phi->value = needed ? NULL : only;
    return phi;
}

static bool is_written_on_way_to(const Slot *slot, const RoutineBlock *join)
{
    bool is_header = block_is_header(join);
    const Node *write = write_before(slot, is_header ? join->loop->last + 1 : join->order, -1);
    return write && write->block->order > join->dominator->order;
}

static Node *value_at(Routine *routine, Slot *slot, RoutineBlock *block, int position)
{
    for (;; block = block->dominator, position = G_MAXINT) {
        Node *write = write_before(slot, block->order, position);
        if (write && write->block == block)
            return value_after(routine, slot, write);
        Node *known = g_hash_table_lookup(slot->at_start, block);
        if (known)
            return known;
        if (!block->dominator || (slot->object->frame && block == slot->object->frame->entry)) {
            known = content(routine, slot, block->nodes->pdata[0], false);
            g_hash_table_insert(slot->at_start, block, known);
            return known;
        }
        if (block->predecessors->len > 1 && is_written_on_way_to(slot, block))
            return make_phi(routine, slot, block);
    }
}

Node *routine_value_at(Routine *routine, Object *object, gint64 offset, Type type, Point point)
{
    if (!object->tracked || !type.bits)
        return NULL;
    return value_at(routine, slot_of(routine, object, offset, type), point.block, point.position);
}

static bool is_access(const Node *node)
{
    return node->op == OP_LOAD || node->op == OP_STORE || node->op == OP_CLOBBER;
}

static void let_escape(Routine *routine, const Node *pointer)
{
    if (pointer && pointer->type.kind == TYPE_POINTER)
        EACH (Node, root, node_roots(routine, pointer))
            if (root->op == OP_ADDRESS)
                root->object->escapes = true;
}

static void find_escapes(Routine *routine, const Node *node)
{
    for (int i = 0; node_hides_pointers(node) && i < node->count; i++)
        let_escape(routine, node->in[i]);
    if (node->op == OP_STORE && !(node->object && node->object->in_register))
        let_escape(routine, node->in[IN_VALUE]);
}

/* A write in a recursion happens at depths that the walk does not see, unless each has its own object. */
static bool is_written_by_recursion(const Object *object)
{
    EACH (Node, access, object->accesses)
        if (access->op == OP_STORE && access->frame->repeat && !(object->frame && object->frame->repeat))
            return true;
    return false;
}

/* A container that the library has changed still owns its elements, which only the load tells. */
static void resolve_object(Routine *routine, Object *object)
{
    EACH (Node, load, object->accesses)
        if (load->op == OP_LOAD && load->object && !load->partly && !load->hazard) {
            Node *value = routine_value_at(routine, object, load->integer, load->type,
                                           (Point){load->block, load->position});
            if (value && load->owns && sealing_is_vague(value, node_is_of_library(load)))
                continue;
            load->value = value && node_source(value) != load ? value : NULL;
            add_user(routine, load->value, load);
        }
}

static void resolve_loads(Routine *routine, bool in_register)
{
    EACH (Object, object, routine->objects)
        if (object->in_register == in_register && object->variable)
            object->tracked =
                !object->escapes && !object->variable->is_volatile && !is_written_by_recursion(object);
    EACH (Object, object, routine->objects)
        if (object->in_register == in_register)
            resolve_object(routine, object);
}

static void list_register_access(Routine *routine, Node *node)
{
    for (int i = 0; i < node->count; i++)
        add_user(routine, node->in[i], node);
    if (node->hazard == HAZARD_UNKNOWN || node->hazard == HAZARD_TOO_LARGE || node->hazard == HAZARD_ASSEMBLY)
        g_ptr_array_add(routine->unknown_calls, node);
    Object *object =
        is_access(node) && node->in[IN_ADDRESS]->op == OP_ADDRESS ? node->in[IN_ADDRESS]->object : NULL;
    if (object && object->in_register) {
        node->object = object;
        g_ptr_array_add(object->accesses, node);
    }
}

static void list_memory_access(Routine *routine, Node *node)
{
    find_escapes(routine, node);
    if (!is_access(node) || node->object)
        return;
    place_access(node);
    EACH (Node, root, node_roots(routine, node->in[IN_ADDRESS]))
        if (root->op == OP_ADDRESS)
            g_ptr_array_add(root->object->accesses, node);
}

static void forget_roots(Routine *routine, Node *node)
{
    (void)routine;
    for (Node *each = node; each; each = each->value)
        each->roots = NULL;
    for (const GSList *user = node->users; user; user = user->next)
        ((Node *)user->data)->roots = NULL;
}

static void visit_nodes(Routine *routine, void (*visit)(Routine *, Node *))
{
    EACH (RoutineBlock, block, routine->blocks)
        EACH (Node, node, block->nodes)
            visit(routine, node);
}

static void list_again(Routine *routine, const GPtrArray *objects)
{
    EACH (Object, object, objects)
        g_ptr_array_set_size(object->accesses, 0);
    EACH (RoutineBlock, block, routine->blocks)
        EACH (Node, node, block->nodes)
            EACH (Node, root, is_access(node) ? node_roots(routine, node->in[IN_ADDRESS]) : NULL)
                if (root->op == OP_ADDRESS && g_ptr_array_find((GPtrArray *)objects, root->object, NULL)) {
                    place_access(node);
                    g_ptr_array_add(root->object->accesses, node);
                }
}

/* Tells whether any object is newly tracked. */
static bool resolve_sealed(Routine *routine)
{
    g_autoptr(GPtrArray) sealed = sealing_find(routine);
    bool is_any = false;
    if (sealed->len)
        list_again(routine, sealed);
    EACH (Object, object, sealed)
        is_any |= object->tracked = !is_written_by_recursion(object);
    EACH (Object, object, sealed)
        resolve_object(routine, object);
    if (is_any)
        visit_nodes(routine, forget_roots);
    return is_any;
}

/* Pointers travel through registers, so those come first. */
void routine_resolve(Routine *routine)
{
    visit_nodes(routine, list_register_access);
    resolve_loads(routine, true);
    visit_nodes(routine, list_memory_access);
    resolve_loads(routine, false);
    visit_nodes(routine, forget_roots);
    for (int level = 0; level < limit(LIMIT_HELD_ADDRESSES); level++)
        if (!resolve_sealed(routine))
            break;
}
