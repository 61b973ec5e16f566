#include "facts/cursor.h"

#include "base/each.h"
#include "facts/control.h"
#include "facts/likeness.h"

/* ---- Advances ---- */

static bool is_among(const GPtrArray *accesses, const Node *node)
{
    EACH (Access, access, accesses)
        if (access->node == node)
            return true;
    return false;
}

/* Sums and conversions that keep the cursor's bits leave the rest of the sum a plain term. */
static const Node *added_to(const Cursor *cursor, const Node *value, int depth)
{
    if (is_among(cursor->accesses, value))
        return value;
    bool is_sum = value->op == OP_ADD || value->op == OP_SUBTRACT;
    if ((!is_sum && value->op != OP_COPY && value->op != OP_CONVERT) ||
        (!type_is_whole(value->type) && value->type.kind != TYPE_POINTER) ||
        value->type.bits < cursor->type.bits || depth > limit(LIMIT_COMPARISON_DEPTH))
        return NULL;
    const Node *load = added_to(cursor, value->in[0], depth + 1);
    return load || value->op != OP_ADD ? load : added_to(cursor, value->in[1], depth + 1);
}

/* Whether the store runs in the same trip of its loop whenever the node does. */
static bool runs_with(Region *region, const Node *node, const Node *store)
{
    if (!routine_loop_holds(store->block->loop, node->block))
        return false;
    return node_dominates(store, node) ||
           (node_is_before(node, store) && !control_branches_from(region, store, node->block)->len);
}

static bool has_store_between(const Cursor *cursor, const Node *load, const Node *store)
{
    const RoutineLoop *around = NULL;
    for (const RoutineLoop *loop = load->block->loop; loop != store->block->loop; loop = loop->parent)
        around = loop;
    EACH (Access, other, cursor->accesses)
        if (other->writes && other->node != store &&
            (node_is_before(other->node, load) != node_is_before(other->node, store) ||
             (around && routine_loop_holds(around, other->node->block))))
            return true;
    return false;
}

/* Whether a load finds what the advance adds to, or what it leaves. */
static bool belongs_to(Region *region, const Cursor *cursor, const Access *load, const Advance *advance)
{
    const Node *store = advance->store->node;
    return runs_with(region, load->node, store) && !has_store_between(cursor, load->node, store) &&
           (poly_equal(load->offset, advance->store->offset) ||
            likeness_in_pass(region, load->node->in[IN_ADDRESS], store->in[IN_ADDRESS]));
}

static bool read_advance(Region *region, Cursor *cursor, const Access *store)
{
    const Node *value = store->node->in[IN_VALUE], *load = value ? added_to(cursor, value, 0) : NULL;
    if (!load)
        return false;
    Advance *advance = ARENA_NEW(region->arena, Advance);
    *advance = (Advance){.store = store, .load = load, .old = region_value(region, load)};
    advance->term = poly_subtract(region->arena, region_value(region, value), advance->old);
    advance->key = cursor->is_table ? poly_divide(region->arena, store->offset, store->size) : NULL;
    g_ptr_array_add(cursor->advances, advance);
    EACH (Access, access, cursor->accesses)
        if (access->node == load)
            return advance->term && cursor->is_table == (advance->key != NULL) &&
                   belongs_to(region, cursor, access, advance);
    return false;
}

static bool follows(Region *region, Constraints facts, const Poly *at_least_zero)
{
    Constraints known = constraints_copy(region->arena, facts);
    if (at_least_zero)
        region_bound_atoms(region, known, at_least_zero);
    return at_least_zero && prover_implies(region->arena, known, at_least_zero);
}

static void find_direction(Region *region, Cursor *cursor)
{
    const Advance *first = cursor->advances->pdata[0];
    bool is_even = poly_is_constant(first->term, &cursor->step);
    EACH (Advance, advance, cursor->advances)
        is_even &= poly_equal(advance->term, first->term);
    cursor->step = is_even ? cursor->step : 0;
    EACH (Advance, advance, cursor->advances)
        cursor->may_turn |=
            !cursor->step &&
            !follows(region, region_facts(region, advance->store->node->block), advance->term);
}

static const Advance *advance_of(Region *region, const Cursor *cursor, const Access *load)
{
    EACH (Advance, advance, cursor->advances)
        if (belongs_to(region, cursor, load, advance))
            return advance;
    return NULL;
}

static bool is_plain_cell(const Cursor *cursor, const Access *access)
{
    const Access *first = cursor->accesses->pdata[0];
    const Node *node = access->node;
    return access->exact && !node->hazard && !node->effect && !node->library && !node->frame->parent &&
           !(node->reference && node->reference->is_bit_field) && node->type.kind == cursor->type.kind &&
           node->type.bits == cursor->type.bits &&
           (cursor->is_table || poly_equal(access->offset, first->offset));
}

Cursor *cursor_of(Region *region, const GPtrArray *accesses)
{
    const Access *first = accesses->pdata[0];
    Cursor *cursor = ARENA_NEW(region->arena, Cursor);
    *cursor = (Cursor){.accesses = accesses,
                       .advances = arena_list(region->arena),
                       .type = first->node->type,
                       .is_table = poly_depth(first->offset) > DEPTH_FIXED};
    bool is_number = type_is_whole(cursor->type) && (cursor->type.bits == 32 || cursor->type.bits == 64);
    if (first->base->atom->depth > DEPTH_FIXED ||
        !(is_number || (cursor->type.kind == TYPE_POINTER && !cursor->is_table)))
        return NULL;
    EACH (Access, access, accesses)
        if (!is_plain_cell(cursor, access) || (access->writes && !read_advance(region, cursor, access)))
            return NULL;
    if (!cursor->advances->len)
        return NULL;
    find_direction(region, cursor);
    /* So a count that is not zero marks each cell that a range of iterations touches. */
    EACH (Access, access, accesses)
        if (cursor->is_table && !access->writes && !advance_of(region, cursor, access))
            return NULL;
    return cursor->is_table && !cursor->step ? NULL : cursor;
}

/* ---- Slots ---- */

typedef struct {
    Region *region;
    const Cursor *cursor;
    Origin origin;
} Layout;

/* With each load of the cursor in terms of its advance. */
static const Poly *address_of(const Layout *layout, const Access *access)
{
    Region *region = layout->region;
    const Poly *address = region_value(region, access->node->in[IN_ADDRESS]);
    EACH (Access, load, layout->cursor->accesses) {
        const Atom *atom = load->writes ? NULL : poly_as_atom(region_value(region, load->node));
        const Advance *advance =
            atom && atom->node == load->node ? advance_of(region, layout->cursor, load) : NULL;
        if (advance && advance->load != load->node)
            address = poly_substitute(region->arena, address, atom,
                                      node_is_before(load->node, advance->store->node)
                                          ? advance->old
                                          : poly_add(region->arena, advance->old, advance->term));
    }
    return address;
}

/* The fixed number of times that `part` goes into `whole`, as one of its changing atoms shows; or NULL. */
static const Poly *ratio(Arena *arena, const Poly *whole, const Poly *part)
{
    g_autoptr(GPtrArray) atoms = g_ptr_array_new();
    poly_list_atoms(part, atoms);
    EACH (Atom, atom, atoms) {
        const Poly *times = atom->depth > DEPTH_FIXED
                                ? poly_divide(arena, poly_coefficient(arena, whole, atom),
                                              poly_coefficient(arena, part, atom))
                                : NULL;
        if (times && times->count && poly_depth(times) == DEPTH_FIXED)
            return times;
    }
    return NULL;
}

/* Finds the entry of a table that the key selects among the atoms of an address. */
static const Atom *find_entry(Region *region, const Poly *address, const Poly *key, Origin *origin)
{
    Arena *arena = region->arena;
    g_autoptr(GPtrArray) atoms = g_ptr_array_new();
    poly_list_atoms(address, atoms);
    EACH (Atom, atom, atoms) {
        const Atom *pointer =
            atom->kind == ATOM_LOAD && !poly_has(key, atom) ? region_pointer(atom->a) : NULL;
        const Poly *spacing = pointer ? ratio(arena, atom->a, key) : NULL,
                   *first = poly_subtract(arena, atom->a, poly_multiply(arena, spacing, key));
        if (!first || poly_depth(first) > DEPTH_FIXED || !poly_is_constant(spacing, &origin->spacing))
            continue;
        origin->table = g_hash_table_lookup(region->base_of, pointer);
        origin->entry = poly_subtract(arena, first, poly_atom(arena, pointer));
        origin->type = atom->type;
        return origin->table ? atom : NULL;
    }
    return NULL;
}

/* The address, less that of the advance's first slot, as if `start` were zero. */
static const Poly *distance_from_slot(const Layout *layout, const Poly *address, const Advance *advance)
{
    Arena *arena = layout->region->arena;
    const Origin *origin = &layout->origin;
    const Poly *place =
        layout->cursor->step < 0 ? poly_add(arena, advance->old, advance->term) : advance->old;
    if (origin->product)
        place = poly_add(arena, place, poly_multiply(arena, origin->product, advance->key));
    if (origin->table) {
        Origin own = {0};
        const Atom *entry = find_entry(layout->region, address, advance->key, &own);
        if (!entry || own.table != origin->table || own.spacing != origin->spacing ||
            !poly_equal(own.entry, origin->entry) || own.type.kind != origin->type.kind ||
            own.type.bits != origin->type.bits)
            return NULL;
        if (entry->type.kind == TYPE_POINTER)
            address = poly_subtract(arena, address, poly_atom(arena, entry));
        else
            place = poly_add(arena, place, poly_atom(arena, entry));
    }
    return poly_subtract(arena, address, poly_multiply(arena, layout->origin.scale, place));
}

static bool propose_layout(Layout *layout, const Access *access, const Advance *advance)
{
    Arena *arena = layout->region->arena;
    const Poly *address = address_of(layout, access);
    layout->origin = (Origin){0};
    layout->origin.scale = address ? ratio(arena, address, advance->old) : NULL;
    if (!layout->origin.scale)
        return false;
    if (advance->key && !find_entry(layout->region, address, advance->key, &layout->origin))
        layout->origin.product =
            poly_divide(arena, ratio(arena, address, advance->key), layout->origin.scale);
    const Poly *distance = distance_from_slot(layout, address, advance);
    layout->origin.start = poly_constant(arena, 0);
    for (int i = 0; distance && i < distance->count; i++)
        if (term_depth(&distance->terms[i]) == DEPTH_FIXED)
            layout->origin.start =
                poly_add(arena, layout->origin.start, poly_term(arena, distance->terms[i]));
    return distance != NULL;
}

static bool is_in_slots(const Layout *layout, Access *access)
{
    Region *region = layout->region;
    Arena *arena = region->arena;
    const Poly *address = address_of(layout, access);
    EACH (Advance, advance, address ? layout->cursor->advances : NULL) {
        const Poly *before =
            poly_subtract(arena, distance_from_slot(layout, address, advance), layout->origin.start);
        const Poly *room = poly_multiply(arena, layout->origin.scale,
                                         poly_scale(arena, advance->term, layout->cursor->step < 0 ? -1 : 1));
        const Poly *after = poly_subtract(arena, room, poly_add(arena, before, access->size));
        if (runs_with(region, access->node, advance->store->node) &&
            follows(region, access_facts(region, access), before) &&
            follows(region, access_facts(region, access), after))
            return true;
    }
    return false;
}

static bool all_are_in_slots(const Layout *layout, const GPtrArray *accesses)
{
    EACH (Access, access, accesses)
        if (access->node->frees || !is_in_slots(layout, access))
            return false;
    return true;
}

/* Any of the accesses may be the one at the start of a slot. */
bool cursor_gives_slots(Region *region, const Cursor *cursor, const GPtrArray *accesses, Origin *origin)
{
    Layout layout = {.region = region, .cursor = cursor};
    if (limit_is_passed(LIMIT_FIELD_ACCESSES, (gint64)accesses->len * cursor->advances->len))
        return false;
    EACH (Access, access, accesses)
        EACH (Advance, advance, cursor->advances)
            if (propose_layout(&layout, access, advance) && all_are_in_slots(&layout, accesses)) {
                *origin = layout.origin;
                return true;
            }
    return false;
}
