/* Each pointer that is assigned to a member or a static variable is followed back to where it starts, through
 * choices, offsets and arguments. Two bases agree where they share a start. Parts that are carved from one
 * block do not, as long as their distance is made from the sizes of one of them. */
#include "facts/agreement.h"

#include "base/each.h"
#include "facts/extent.h"
#include "facts/origins.h"
#include "profile/slots.h"
#include "routine/callers.h"

typedef struct {
    const Node *root;
    Routine *home;     /* of the root */
    const Node *store; /* that assigns it; NULL for the base's own value */
    Routine *routine;  /* of the store */
    GPtrArray *leaves; /* Node: what the offset from the root is computed from */
    gint64 offset;     /* its constant part */
    bool is_moved;     /* see is_moved */
    bool is_in_arm;    /* it is one arm of a choice */
    bool arm_shifts;   /* and that arm adds to the offset */
} Start;

typedef struct {
    Region *region;
    GPtrArray *starts;
    GHashTable *seen;
} Trace;

/* ---- Starts ---- */

static const Slot *slot_named_by(const Program *program, const Node *node)
{
    const char *member = slots_member(node->reference);
    EACH (Node, access, node->op == OP_CONTENT ? node->object->accesses : NULL)
        if (!member && access->object && access->integer == node->integer &&
            access->type.kind == TYPE_POINTER)
            member = slots_member(access->reference);
    if (member)
        return slots_of_member(program, member);
    const Variable *variable = node->object ? node->object->variable : NULL;
    return variable && variable->is_static ? slots_of_variable(program, variable) : NULL;
}

/* The one that a pointer is loaded from; or NULL. */
static const Slot *slot_of(const Program *program, const Node *node)
{
    return node && (node->op == OP_LOAD || node->op == OP_CONTENT) ? slot_named_by(program, node) : NULL;
}

static GPtrArray *leaves_of(Arena *arena, const Node *number)
{
    GPtrArray *leaves = arena_list(arena);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, node_source(number));
    EACH (Node, node, pending) {
        bool is_computed = node->op >= OP_COPY && node->op <= OP_UNEQUAL;
        for (int i = 0; is_computed && i < node->count; i++)
            array_add_once(pending, node_source(node->in[i]));
        if (!is_computed && node->op != OP_INTEGER)
            g_ptr_array_add(leaves, node);
    }
    return leaves;
}

static Start moved(Arena *arena, Start start, const Node *offset)
{
    gint64 bytes;
    start.arm_shifts |= start.is_in_arm;
    if (node_is_integer(offset, &bytes) && !__builtin_add_overflow(start.offset, bytes, &start.offset))
        return start;
    GPtrArray *leaves = leaves_of(arena, offset);
    g_ptr_array_extend(leaves, start.leaves, NULL, NULL);
    start.leaves = leaves;
    return start;
}

/* Whether the place that a pointer is loaded from gets another one next, as in a swap. */
static bool is_moved(const Node *pointer)
{
    pointer = origins_as_written(pointer);
    EACH (Node, store, pointer->op == OP_LOAD ? pointer->block->nodes : NULL)
        if (store->op == OP_STORE && store->position > pointer->position &&
            node_is_same(store->in[IN_ADDRESS], pointer->in[IN_ADDRESS]))
            return true;
    return false;
}

static void add_starts(Trace *trace, Routine *routine, const Node *pointer, Start start, int depth)
{
    Arena *arena = trace->region->arena;
    start.is_moved |= is_moved(pointer);
    for (pointer = node_unconverted(pointer); pointer->op == OP_ADD || pointer->op == OP_WITHIN;
         pointer = node_unconverted(pointer->in[0]))
        start = pointer->op == OP_ADD ? moved(arena, start, pointer->in[1]) : start;
    if (pointer->op == OP_INTEGER)
        return;
    start.root = pointer;
    start.home = routine;
    g_ptr_array_add(trace->starts, memcpy(ARENA_NEW(arena, Start), &start, sizeof start));
    if (!g_hash_table_add(trace->seen, (void *)pointer))
        return;
    start.is_in_arm |= pointer->op == OP_PHI;
    for (int i = 0; pointer->op == OP_PHI && !block_is_header(pointer->block) && i < pointer->count; i++)
        add_starts(trace, routine, pointer->in[i], start, depth);
    if (pointer->op != OP_PARAMETER || depth >= limit(LIMIT_ALLOCATION_DEPTH))
        return;
    EACH (Caller, caller, callers_in_sight(arena, routine))
        add_starts(trace, caller->routine, caller_value(caller, pointer), start, depth + 1);
}

/* Node: the pointers or numbers that a routine's own function stores by one statement, or else in a member.
 */
static GPtrArray *stores_of(Arena *arena, const Routine *routine, const Stmt *stmt, const char *member)
{
    GPtrArray *stores = arena_list(arena);
    EACH (RoutineBlock, block, routine ? routine->blocks : NULL)
        EACH (Node, node, block->frame->parent ? NULL : block->nodes)
            if (node->op == OP_STORE && node->reference && node->in[IN_VALUE] &&
                (stmt ? node->stmt == stmt : g_strcmp0(slots_member(node->reference), member) == 0))
                g_ptr_array_add(stores, node);
    return stores;
}

/* Not so a store of null, one of the library's, or one in a function that nothing calls. */
static bool can_matter(const Routines *routines, const Stmt *store)
{
    const Function *function = store->block->function;
    if ((store->kind == STMT_ASSIGN && store->operand_count && store->operands[0].kind == OPERAND_INTEGER) ||
        (function->place.file && function->place.file->system))
        return false;
    return function->calls || function->callers->len || function->address_taken || !routines->outside ||
           outside_user_of_function(routines->outside, function);
}

/* Whether the store goes to the place whose address `taker` hands to an inlined callee. */
static bool fills_out_parameter(const Node *store, const Stmt *taker, const Slot *slot,
                                const Program *program)
{
    const Frame *frame = store->frame;
    while (frame->parent && frame->parent->parent)
        frame = frame->parent;
    const Stmt *call = frame->parent ? frame->call : NULL;
    for (int i = 0; call && i < MIN(call->operand_count, frame->function->parameter_count); i++) {
        const Operand *argument = &call->operands[i];
        bool is_taken =
            call == taker
                ? argument->kind == OPERAND_ADDRESS && slots_named_by(program, argument->reference) == slot
                : argument->value && taker->result && argument->value == taker->result->value;
        if (is_taken && frame->parameters[i] && node_is_same(store->in[IN_ADDRESS], frame->parameters[i]))
            return true;
    }
    return false;
}

/* As in `obtain(&c->out, c->in)`. */
static void add_starts_from_callees(Trace *trace, const Slot *slot)
{
    Routines *routines = trace->region->routine->routines;
    EACH (Stmt, taker, slot->takers) {
        Routine *routine = can_matter(routines, taker) ? routine_of(routines, taker->block->function) : NULL;
        EACH (RoutineBlock, block, routine ? routine->blocks : NULL)
            EACH (Node, node, block->nodes)
                if (node->op == OP_STORE && node->type.kind == TYPE_POINTER && node->in[IN_VALUE] &&
                    fills_out_parameter(node, taker, slot, routines->program))
                    add_starts(trace, routine, node->in[IN_VALUE],
                               (Start){.store = node,
                                       .routine = routine,
                                       .leaves = arena_list(trace->region->arena)},
                               0);
    }
}

static const GPtrArray *starts_of(Region *region, GHashTable *known, const Base *base)
{
    Arena *arena = region->arena;
    Routines *routines = region->routine->routines;
    if (g_hash_table_contains(known, base))
        return g_hash_table_lookup(known, base);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Trace trace = {region, arena_list(arena), seen};
    const Slot *slot = slot_of(routines->program, base->atom->node);
    add_starts(&trace, region->routine, base->atom->node, (Start){.leaves = arena_list(arena)}, 0);
    EACH (Stmt, stmt, slot ? slot->stores : NULL) {
        Routine *routine = can_matter(routines, stmt) ? routine_of(routines, stmt->block->function) : NULL;
        EACH (Node, store, stores_of(arena, routine, stmt, NULL))
            add_starts(&trace, routine, store->in[IN_VALUE],
                       (Start){.store = store, .routine = routine, .leaves = arena_list(arena)}, 0);
    }
    if (slot)
        add_starts_from_callees(&trace, slot);
    g_hash_table_insert(known, (void *)base, trace.starts);
    return trace.starts;
}

/* ---- Parts of one block ---- */

static bool has_leaf(const Start *start, const Node *wanted)
{
    EACH (Node, leaf, start->leaves)
        if (node_is_same(leaf, wanted))
            return true;
    return false;
}

/* Whether the function that carves also sets a size of the base, from a value that moves neither start. */
static bool has_other_size(Region *region, const Base *base, const Start *own, const Start *other)
{
    g_autoptr(GPtrArray) sizes = g_ptr_array_new();
    poly_list_atoms(extent_of_accesses(region, base->accesses, DEPTH_FIXED).high, sizes);
    EACH (Atom, size, sizes) {
        const char *member = size->node ? slots_member(size->node->reference) : NULL;
        EACH (Node, store, member ? stores_of(region->arena, own->routine, NULL, member) : NULL) {
            bool moves = false;
            EACH (Node, leaf, own->leaves)
                moves |= g_strcmp0(slots_member(leaf->reference), member) == 0;
            EACH (Node, leaf, moves ? NULL : leaves_of(region->arena, store->in[IN_VALUE]))
                if (!has_leaf(own, leaf) && !has_leaf(other, leaf))
                    return true;
        }
    }
    return false;
}

/* Whether the runs may not have seen this start, as with `c->src = odd ? c->buf + 1 : calloc(...)`. */
static bool is_optional(const Start *start)
{
    return start->arm_shifts || (start->store && start->store->stmt && !start->store->stmt->block->count);
}

/* `own` is a start of `a`, and `other` one of `b`. An allocator's cursor moves on by the sizes. */
static bool can_overlap(Region *region, const Base *a, const Start *own, const Base *b, const Start *other)
{
    bool is_alike = own->offset == other->offset && own->leaves->len == other->leaves->len;
    EACH (Node, leaf, own->leaves) {
        if (leaf->op == OP_LOAD && origins_is_written_back(leaf))
            return false;
        is_alike &= has_leaf(other, leaf);
    }
    if (is_alike)
        return !own->leaves->len;
    /* A constant distance is a capacity, if it is the one that the runs had. */
    if (!own->leaves->len && !other->leaves->len)
        return is_optional(own) || is_optional(other);
    return has_other_size(region, a, own, other) && has_other_size(region, b, own, other);
}

/* ---- Two bases ---- */

static bool is_same_root(const Node *a, const Node *b)
{
    if (a->op == OP_ADDRESS && b->op == OP_ADDRESS)
        return a->object == b->object ||
               (!a->object->frame && a->object->variable && a->object->variable == b->object->variable);
    return a == b;
}

static bool share_root(Routine *routine, const Node *a, const Node *b)
{
    EACH (Node, first, node_roots(routine, a))
        EACH (Node, second, node_roots(routine, b))
            if (is_same_root(first, second) || (first->op == OP_LOAD && node_is_same(first, second)))
                return true;
    return false;
}

/* As in `c->out = c->in`, but not in a swap. */
static bool is_taken_from(const Program *program, const Start *start, const Base *base)
{
    const Node *root = start->root;
    const Slot *slot = slot_of(program, root);
    if (!slot || slot != slot_of(program, base->atom->node))
        return false;
    if (root->op == OP_CONTENT) {
        EACH (Node, access, root->object->accesses)
            if (access->op == OP_STORE && access->block == start->store->block &&
                access->integer == root->integer)
                return false;
        return true;
    }
    return !is_moved(root) &&
           (root->object || share_root(start->routine, root->in[IN_ADDRESS], start->store->in[IN_ADDRESS]));
}

static bool is_touched(Region *region, const Base *base, gint64 offset)
{
    EACH (Access, access, base->accesses) {
        Range range = extent_of_access(region, access, DEPTH_FIXED);
        gint64 low, high;
        if (!(poly_is_constant(range.low, &low) && offset < low) &&
            !(poly_is_constant(range.high, &high) && offset >= high))
            return true;
    }
    return false;
}

/* Into a variable, or into the struct that holds the pointer. */
static bool points_into(Region *region, const Base *a, const Start *start, const Base *b)
{
    bool is_variable = b->object && is_same_root(start->root, b->atom->node);
    if (start->leaves->len)
        return is_variable;
    bool is_holder = a->parent == b && start->root->op != OP_PHI &&
                     share_root(start->routine, start->root, start->store->in[IN_ADDRESS]);
    return (is_variable && b->object->variable && b->object->variable->rank) ||
           ((is_variable || is_holder) && is_touched(region, b, start->offset));
}

/* What a summary could not trace may be any pointer that the routine keeps in a struct or an array. */
static const Node *store_of_pointer_to(Routine *routine, const Base *base)
{
    EACH (RoutineBlock, block, routine->blocks)
        EACH (Node, node, block->nodes)
            if (node->op == OP_STORE && node->type.kind == TYPE_POINTER && node->in[IN_VALUE] &&
                !(node->object && node->object->variable && node->object->variable->type.bits) &&
                share_root(routine, node->in[IN_VALUE], base->atom->node))
                return node;
    return NULL;
}

static bool is_untraced(const Base *base)
{
    while (base->parent)
        base = base->parent;
    const Node *node = base->atom->node;
    return node && node->op == OP_UNKNOWN && node->frame->is_summary;
}

static const Node *leads_into(Region *region, GHashTable *known, const Base *a, const Base *b);

static bool is_plain_copy(const Start *start)
{
    return start->store && !start->offset && !start->leaves->len;
}

/* As in `child->work = parent->work`, or `plane[1] = plane[0]`. */
static bool repeats_in_slot(const Program *program, const Start *start, const Slot *slot)
{
    const Node *root = start->root;
    return is_plain_copy(start) && root->op == OP_LOAD && slot_of(program, root) == slot && !is_moved(root);
}

/* As where one function hands one buffer to two structs. */
static bool are_twins(const Start *a, const Start *b)
{
    return is_plain_copy(a) && is_plain_copy(b) && a->routine == b->routine &&
           is_same_root(a->root, b->root) && a->store->stmt != b->store->stmt &&
           node_dominates(a->store, b->store) && !a->is_moved && !b->is_moved &&
           !node_is_same(a->store->in[IN_ADDRESS], b->store->in[IN_ADDRESS]);
}

/* Whether the store copies a whole struct that is neither a temporary nor a constant. */
static bool copies_struct(const Node *store)
{
    EACH (Node, load, store->type.bits ? NULL : store->block->nodes) {
        const Variable *source = load->object ? load->object->variable : NULL;
        if (load->op == OP_LOAD && load->stmt == store->stmt && !load->type.bits &&
            (!load->object || (source && source->name && !source->is_const)))
            return true;
    }
    return false;
}

/* Whether the member gets a pointer of its own on the way on from the copy, whatever the input. */
static bool is_replaced(const Start *holder, const Node *copy, const Slot *slot)
{
    const Program *program = holder->home->routines->program;
    for (const RoutineBlock *block = copy->block; block;) {
        EACH (Node, node, block->nodes)
            if (node->op == OP_STORE && node_is_before(copy, node) && slot_named_by(program, node) == slot &&
                share_root(holder->home, node->in[IN_ADDRESS], holder->root))
                return true;
        const RoutineBlock *only = NULL;
        int ways = 0;
        EACH (RoutineBlock, next, block->successors)
            if (!next->fails) {
                only = next;
                ways++;
            }
        block = ways == 1 && only->order > block->order ? only : NULL;
    }
    return false;
}

/* As in `*clone = *original`, which hands on each buffer that is not replaced afterwards. */
static const Node *shallow_copy_into(Region *region, GHashTable *known, const Base *holder, const Slot *slot)
{
    EACH (Start, start, holder->atom->node ? starts_of(region, known, holder) : NULL)
        EACH (RoutineBlock, block, start->home->blocks)
            EACH (Node, node, block->nodes)
                if (node->op == OP_STORE && node_is_same(node->in[IN_ADDRESS], start->root) &&
                    copies_struct(node) && !is_replaced(start, node, slot))
                    return node;
    return NULL;
}

/* One member of two structs is also one pointer where the structs are one. */
static const Node *within_one_slot(Region *region, GHashTable *known, const Base *a, const Base *b)
{
    const Program *program = region->routine->routines->program;
    const GPtrArray *starts = starts_of(region, known, a);
    EACH (Start, own, starts) {
        if (repeats_in_slot(program, own, slot_of(program, a->atom->node)))
            return own->store;
        EACH (Start, other, starts)
            if (are_twins(own, other))
                return other->store;
    }
    if (!a->parent || !b->parent || a->parent == b->parent || !poly_equal(a->place, b->place))
        return NULL;
    const Node *copy = shallow_copy_into(region, known, a->parent, slot_of(program, a->atom->node));
    return copy ? copy : leads_into(region, known, a->parent, b->parent);
}

static const Node *leads_into(Region *region, GHashTable *known, const Base *a, const Base *b)
{
    const Program *program = region->routine->routines->program;
    if (!a->atom->node || !b->atom->node || base_is_owned(a) || base_is_owned(b))
        return NULL;
    if (is_untraced(a))
        return store_of_pointer_to(region->routine, b);
    const Slot *slot = slot_of(program, a->atom->node);
    if (!slot)
        return origins_find_entry_into(region, a, b);
    if (slot == slot_of(program, b->atom->node))
        return within_one_slot(region, known, a, b);
    const Start whole = {.leaves = arena_list(region->arena)};
    EACH (Start, own, starts_of(region, known, a)) {
        if (!own->store)
            continue;
        if (points_into(region, a, own, b) ||
            (is_taken_from(program, own, b) && can_overlap(region, a, own, b, &whole)))
            return own->store;
        EACH (Start, other, b->object || a->parent == b ? NULL : starts_of(region, known, b))
            if (is_same_root(own->root, other->root) && can_overlap(region, a, own, b, other))
                return own->store;
    }
    return NULL;
}

const Node *agreement_find(Region *region, GHashTable *known, const Base *a, const Base *b)
{
    const Node *store = leads_into(region, known, a, b);
    return store ? store : leads_into(region, known, b, a);
}

/* ---- Other names ---- */

static void add_other_slots(Region *region, const Start *start, const Slot *own, GPtrArray *names)
{
    const Program *program = region->routine->routines->program;
    EACH (RoutineBlock, block, start->routine->blocks)
        EACH (Node, node, block->frame->parent ? NULL : block->nodes) {
            const Slot *slot =
                node->op == OP_STORE && node->in[IN_VALUE] ? slot_named_by(program, node) : NULL;
            const Node *value = slot && slot != own ? node_unconverted(node->in[IN_VALUE]) : NULL;
            if (value && node->type.kind == TYPE_POINTER && !is_moved(node->in[IN_VALUE]) &&
                (value == start->root || slot_of(program, value) == own))
                array_add_once(names, slot);
        }
}

GPtrArray *agreement_other_names(Region *region, const Base *base)
{
    GPtrArray *names = arena_list(region->arena);
    const Slot *own =
        base_is_owned(base) ? NULL : slot_of(region->routine->routines->program, base->atom->node);
    EACH (Start, start, own ? starts_of(region, arena_table(region->arena), base) : NULL) {
        if (!is_plain_copy(start) || start->is_moved)
            continue;
        if (start->root->op == OP_ADDRESS && !start->root->object->frame && start->root->object->variable)
            array_add_once(names, start->root->object->variable);
        add_other_slots(region, start, own, names);
    }
    return names;
}

bool agreement_is_named(const Routine *routine, const GPtrArray *names, const Node *root)
{
    if (!names || !names->len)
        return false;
    const void *name = root->op == OP_ADDRESS ? (const void *)root->object->variable
                                              : slot_of(routine->routines->program, root);
    return name && g_ptr_array_find((GPtrArray *)names, name, NULL);
}
