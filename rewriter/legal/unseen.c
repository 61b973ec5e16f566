/* A call's own part is what code that did run touches, written in the values of that call. A witness is one
 * such access, which must be a write if the unseen one is. It gives one of three parts, none of which has a
 * gap:
 *
 * - its own bytes, also as they are where the loops before it make no iteration;
 * - the range that it walks through, element by element, in a counted loop;
 * - the record that it is a member of, if no call reaches that member in another record.
 *
 * The unseen access must be proved to lie in one of these. The first and the last are there only for the
 * bounds with which the witness runs, since a call with an empty range has no element of its own. */
#include "legal/unseen.h"

#include "base/each.h"
#include "facts/depths.h"
#include "facts/origins.h"
#include "facts/overlap.h"
#include "facts/relation.h"

struct Unseen {
    Region *region;
    GHashTable *answers; /* by Access */
};

/* From the address `begin` up to `end`. */
typedef struct {
    const Poly *begin, *end;
} Part;

Unseen *unseen_new(Region *region)
{
    Unseen *unseen = ARENA_NEW(region->arena, Unseen);
    *unseen = (Unseen){region, arena_table(region->arena)};
    return unseen;
}

static Part bytes_of(Region *region, const Node *access)
{
    const Poly *begin = region_value(region, access->in[IN_ADDRESS]);
    const Poly *size = access->in[IN_SIZE] ? region_value(region, access->in[IN_SIZE]) : NULL;
    return (Part){begin, poly_add(region->arena, begin, size)};
}

static Part part_with(Arena *arena, Part part, const Atom *atom, const Poly *value)
{
    return (Part){poly_substitute(arena, part.begin, atom, value),
                  poly_substitute(arena, part.end, atom, value)};
}

static Part range_of(Region *region, const Node *access)
{
    Arena *arena = region->arena;
    const RoutineLoop *loop = access->block->loop;
    Part bytes = bytes_of(region, access);
    Count count;
    gint64 step;
    if (!loop || loop->frame != access->frame || !bytes.end || !region_count(region, loop, &count) ||
        !count.only_exit || !poly_is_constant(count.step, &step) || step != 1)
        return (Part){NULL, NULL};
    const Atom *counter = region_counter(region, loop);
    const Poly *size = poly_subtract(arena, bytes.end, bytes.begin),
               *stride = poly_coefficient(arena, bytes.begin, counter);
    Part first = part_with(arena, bytes, counter, poly_constant(arena, 0)),
         last = part_with(arena, bytes, counter, count.margin);
    if (!stride || !first.begin || !region_is_steady_in(region, first.begin, loop))
        return (Part){NULL, NULL};
    if (poly_equal(stride, size))
        return (Part){first.begin, last.end};
    return poly_equal(stride, poly_scale(arena, size, -1)) ? (Part){last.begin, first.end}
                                                           : (Part){NULL, NULL};
}

static const Node *earliest_input(const Node *phi)
{
    const GPtrArray *from = phi->block->predecessors;
    int earliest = 0;
    for (int i = 1; i < phi->count; i++)
        if (((const RoutineBlock *)from->pdata[i])->order <
            ((const RoutineBlock *)from->pdata[earliest])->order)
            earliest = i;
    return phi->in[earliest];
}

/* The value that an atom starts with, if it comes from code that `unseen` does not follow; else NULL. */
static const Poly *start_of(Region *region, const Atom *atom, const Node *unseen)
{
    if (atom->kind == ATOM_COUNTER && !routine_loop_holds(atom->loop, unseen->block))
        return poly_constant(region->arena, 0);
    const Node *phi = atom->kind == ATOM_NODE && atom->node->op == OP_PHI ? atom->node : NULL;
    bool is_later =
        phi && phi->count && region_holds(region, phi) && !routine_dominates(phi->block, unseen->block);
    return is_later && earliest_input(phi) ? region_value(region, earliest_input(phi)) : NULL;
}

static Part without_loops(Region *region, Part part, const Node *unseen)
{
    for (int depth = 0; part.begin && part.end && depth < limit(LIMIT_COMPARISON_DEPTH); depth++) {
        g_autoptr(GPtrArray) atoms = g_ptr_array_new();
        poly_list_atoms(part.begin, atoms);
        poly_list_atoms(part.end, atoms);
        EACH (Atom, atom, atoms) {
            const Poly *start = start_of(region, atom, unseen);
            part = start ? part_with(region->arena, part, atom, start) : part;
        }
    }
    return part;
}

static bool is_at_most(Region *region, Constraints facts, const Poly *low, const Poly *high)
{
    const Poly *gap = poly_subtract(region->arena, high, low);
    if (!gap)
        return false;
    facts = constraints_copy(region->arena, facts);
    region_bound_atoms(region, facts, gap);
    return prover_implies(region->arena, facts, gap);
}

static bool lies_in(Region *region, Constraints facts, Part inner, Part outer)
{
    return is_at_most(region, facts, outer.begin, inner.begin) &&
           is_at_most(region, facts, inner.end, outer.end);
}

/* The address of the struct of which the access names a member; or NULL. */
static const Poly *record_of(Region *region, const Node *access, gint64 *steps)
{
    const Reference *reference = access->reference;
    gint64 offset = 0;
    int count = reference ? reference->step_count : 0;
    while (count && reference->steps[count - 1].field)
        offset += reference->steps[--count].offset;
    *steps = count;
    return reference && count < reference->step_count
               ? poly_plus(region->arena, region_value(region, access->in[IN_ADDRESS]), -offset)
               : NULL;
}

static bool share_record(Region *region, const Node *a, const Node *b)
{
    gint64 first, second;
    const Poly *one = record_of(region, a, &first), *other = record_of(region, b, &second);
    return one && other && first == second && poly_equal(one, other);
}

static bool can_touch_member(Region *region, const Access *access, const Access *other)
{
    if (other->base == access->base)
        return !overlap_plainly_apart(region, access->offset, access->size, other);
    return (origins_same_member(access->node, other->node) || !other->node->type.bits) &&
           relation_between(region, access->base, other->base) != RELATION_DISTINCT;
}

/* A sibling may use other members of a call's record than that call was seen to touch. */
static bool keeps_member_in_record(Region *region, const Access *access)
{
    const Frame *level = depths_activation(region->routine, access->node);
    EACH (Access, other, region->accesses)
        if ((access->writes || other->writes) && depths_activation(region->routine, other->node) == level &&
            can_touch_member(region, access, other) && !share_record(region, other->node, access->node))
            return false;
    return true;
}

/* Atom: the parameters in a value that differ from call to call. Tells whether all else in it is fixed. */
static bool list_bounds(const Region *region, const Poly *value, GPtrArray *bounds)
{
    g_autoptr(GPtrArray) atoms = g_ptr_array_new();
    bool is_plain = value != NULL;
    if (value)
        poly_list_atoms(value, atoms);
    EACH (Atom, atom, atoms) {
        if (atom->kind == ATOM_NODE && (atom->node->op == OP_MERGE || atom->node->op == OP_PARAMETER)) {
            if (atom->node->op == OP_MERGE || !depths_passes_on(region, atom->node))
                array_add_once(bounds, atom);
        } else if (atom->a && atom->kind != ATOM_LOAD) {
            is_plain &= list_bounds(region, atom->a, bounds);
            is_plain &= !atom->b || list_bounds(region, atom->b, bounds);
        } else {
            is_plain &= atom->depth == DEPTH_FIXED;
        }
    }
    return is_plain;
}

/* A fact of the witness, as it is when the call starts; NULL where it is no condition on the call's bounds.
 */
static const Poly *condition_of(Region *region, const Poly *fact, const Node *unseen)
{
    g_autoptr(GPtrArray) bounds = g_ptr_array_new();
    fact = without_loops(region, (Part){fact, fact}, unseen).begin;
    return list_bounds(region, fact, bounds) && bounds->len ? fact : NULL;
}

static bool has_bounds_of(Region *region, Constraints facts, const Node *witness, const Node *unseen)
{
    Arena *arena = region->arena;
    Constraints needed = region_facts(region, witness->block);
    EACH (Poly, fact, needed.at_least_zero) {
        const Poly *condition = condition_of(region, fact, unseen);
        if (condition && !is_at_most(region, facts, poly_constant(arena, 0), condition))
            return false;
    }
    EACH (Poly, fact, needed.not_zero) {
        const Poly *condition = condition_of(region, fact, unseen);
        Constraints opposite = constraints_copy(arena, facts);
        if (condition)
            constraints_add_zero(arena, opposite, condition);
        if (condition && !prover_refutes(arena, opposite))
            return false;
    }
    return true;
}

/* What only the outermost call touches says nothing of the parts. */
static bool ran_in_siblings(const Region *region, const Node *node)
{
    const Block *block = node->stmt ? node->stmt->block : NULL;
    guint64 runs = 0;
    EACH (Context, context, block ? block->function->contexts : NULL) {
        int level = 0;
        for (const Context *at = context; at; at = at->parent)
            level += at->function == region->routine->function;
        runs += level > 1       ? context->block_counts[block->id] > 0
                : context->flat ? context->block_counts[block->id]
                                : 0;
    }
    return runs > 1;
}

static bool can_witness(const Region *region, const Node *witness, const Node *unseen)
{
    return node_runs(witness) && ran_in_siblings(region, witness) &&
           (witness->op == OP_STORE || unseen->op == OP_LOAD) && !witness->frees && !witness->partly &&
           !witness->stream &&
           depths_activation(region->routine, witness) == depths_activation(region->routine, unseen);
}

static bool has_witness(Region *region, const Access *access)
{
    const Node *node = access->node;
    Part own = bytes_of(region, node);
    if (!own.end || node->frees || node->stream || poly_depth(own.begin) == DEPTH_FIXED)
        return false;
    Constraints facts = region_facts(region, node->block);
    EACH (Access, each, access->base->accesses) {
        const Node *witness = each->node;
        if (!can_witness(region, witness, node))
            continue;
        if (lies_in(region, facts, own, range_of(region, witness)))
            return true;
        bool is_inside = (share_record(region, witness, node) && keeps_member_in_record(region, access)) ||
                         lies_in(region, facts, own, without_loops(region, bytes_of(region, witness), node));
        if (is_inside && has_bounds_of(region, facts, witness, node))
            return true;
    }
    return false;
}

bool unseen_stays_in_part(Unseen *unseen, const Access *access)
{
    if (!g_hash_table_contains(unseen->answers, access))
        g_hash_table_insert(unseen->answers, (void *)access,
                            GINT_TO_POINTER(has_witness(unseen->region, access)));
    return g_hash_table_lookup(unseen->answers, access);
}

/* ---- Arguments ---- */

/* Node: the choices before the calls of which an input that never ran goes into a value. */
static void list_unseen_choices(const Poly *value, GPtrArray *choices)
{
    g_autoptr(GPtrArray) atoms = g_ptr_array_new();
    if (value)
        poly_list_atoms(value, atoms);
    EACH (Atom, atom, atoms) {
        const Node *phi = atom->kind == ATOM_NODE && atom->node->op == OP_PHI ? atom->node : NULL;
        EACH (RoutineBlock, from, phi && !block_is_header(phi->block) ? phi->block->predecessors : NULL)
            if (!from->runs && phi->block->runs)
                array_add_once(choices, phi);
        list_unseen_choices(atom->a, choices);
        list_unseen_choices(atom->b, choices);
    }
}

/* A part of the level `frame`, for a call with these arguments. It has no end where it rests on more. */
static Part part_of_call(Region *region, Part part, const Frame *frame, const Frame *call)
{
    for (int i = 0; i < frame->function->parameter_count; i++) {
        const Node *passed = call->parent ? depths_argument(call, i) : call->parameters[i];
        const Atom *atom = poly_as_atom(region_value(region, frame->parameters[i]));
        if (atom && frame->parameters[i]->op == OP_MERGE)
            part = part_with(region->arena, part, atom, region_value(region, passed));
    }
    bool is_fixed = part.begin && part.end && poly_depth(part.begin) == DEPTH_FIXED &&
                    poly_depth(part.end) == DEPTH_FIXED;
    return is_fixed ? part : (Part){NULL, NULL};
}

static bool parts_are_nested(Region *region, Constraints facts, Part part, const Frame *frame,
                             const GPtrArray *calls)
{
    Part whole = part_of_call(region, part, frame, region->routine->frames->pdata[0]);
    for (guint i = 0; i < calls->len; i++) {
        Part own = part_of_call(region, part, frame, calls->pdata[i]);
        if (!lies_in(region, facts, own, whole))
            return false;
        for (guint k = 0; k < i; k++) {
            Part other = part_of_call(region, part, frame, calls->pdata[k]);
            if (!is_at_most(region, facts, own.end, other.begin) &&
                !is_at_most(region, facts, other.end, own.begin))
                return false;
        }
    }
    return true;
}

static bool holds_on_unseen_arms(Region *region, const Node *choice, Part part, const Frame *frame,
                                 const GPtrArray *calls)
{
    for (int i = 0; i < choice->count; i++) {
        const RoutineBlock *from = choice->block->predecessors->pdata[i];
        if (from->runs || !choice->in[i])
            continue;
        Constraints facts = constraints_copy(region->arena, region_facts(region, frame->entry));
        const Poly *gap =
            poly_subtract(region->arena, region_value(region, choice), region_value(region, choice->in[i]));
        constraints_add_zero(region->arena, facts, gap);
        if (!parts_are_nested(region, facts, part, frame, calls))
            return false;
    }
    return true;
}

/* Atom: the parameters that a write's address is made of, and those that its conditions compare them with. */
static void list_placing_bounds(Region *region, const Node *write, const Frame *frame, GPtrArray *bounds)
{
    const Node *entry = frame->parameters[0];
    list_bounds(region, without_loops(region, bytes_of(region, write), entry).begin, bounds);
    EACH (Poly, fact, bounds->len ? region_facts(region, write->block).at_least_zero : NULL) {
        g_autoptr(GPtrArray) compared = g_ptr_array_new();
        bool is_related = false;
        list_bounds(region, without_loops(region, (Part){fact, fact}, entry).begin, compared);
        EACH (Atom, atom, compared)
            is_related |= g_ptr_array_find(bounds, atom, NULL);
        EACH (Atom, atom, is_related ? compared : NULL)
            array_add_once(bounds, atom);
    }
}

/* Poly: what the calls pass for those parameters. */
static void list_placing_arguments(Region *region, const Node *write, const GPtrArray *calls,
                                   GPtrArray *arguments)
{
    const Frame *frame = calls->pdata[0];
    g_autoptr(GPtrArray) bounds = g_ptr_array_new();
    list_placing_bounds(region, write, frame, bounds);
    for (int i = 0; i < frame->function->parameter_count; i++) {
        const Atom *atom = poly_as_atom(region_value(region, frame->parameters[i]));
        EACH (Frame, call, atom && g_ptr_array_find(bounds, atom, NULL) ? calls : NULL) {
            const Poly *argument = region_value(region, depths_argument(call, i));
            if (argument)
                array_add_once(arguments, argument);
        }
    }
}

/* As in `middle - halo`: the runs may have had only a 0 there. */
static bool has_margin(const Region *region, const Poly *argument)
{
    for (int i = 0; argument->count > 1 && i < argument->count; i++) {
        const Atom *atom = argument->terms[i].degree == 1 ? argument->terms[i].atoms[0] : NULL;
        const Node *node =
            atom && atom->depth == DEPTH_FIXED && type_is_whole(atom->type) ? atom->node : NULL;
        if (node && (node->op == OP_PARAMETER ? depths_passes_on(region, node)
                                              : node->op == OP_CONTENT && !node->object->frame))
            return true;
    }
    return false;
}

/* Node: the choices that go into the calls' parts. Tells whether those stay apart on all their arms. */
static bool prove_choices(Region *region, Part part, const GPtrArray *calls, GPtrArray *proved)
{
    const Frame *frame = calls->pdata[0];
    g_autoptr(GPtrArray) choices = g_ptr_array_new();
    EACH (Frame, call, calls) {
        Part own = part_of_call(region, part, frame, call);
        list_unseen_choices(own.begin, choices);
        list_unseen_choices(own.end, choices);
    }
    EACH (Node, choice, choices) {
        if (!holds_on_unseen_arms(region, choice, part, frame, calls))
            return false;
        array_add_once(proved, choice);
    }
    return true;
}

/* There is no proof for calls in a loop, nor without a counted range. */
bool unseen_moves_parts(Unseen *unseen, const Base *base)
{
    Region *region = unseen->region;
    g_autoptr(GPtrArray) calls = g_ptr_array_new(), arguments = g_ptr_array_new(),
                         choices = g_ptr_array_new(), proved = g_ptr_array_new();
    EACH (Frame, frame, depths_next(region->arena, region->routine))
        if (!frame->is_summary && frame->function->parameter_count &&
            region_holds(region, frame->parameters[0]))
            g_ptr_array_add(calls, frame);
    EACH (Access, write, calls->len ? base->accesses : NULL) {
        if (!write->writes || !node_runs(write->node) ||
            depths_activation(region->routine, write->node) != calls->pdata[0])
            continue;
        list_placing_arguments(region, write->node, calls, arguments);
        if (!region->loop && !prove_choices(region, range_of(region, write->node), calls, proved))
            return true;
    }
    EACH (Poly, argument, arguments) {
        if (has_margin(region, argument))
            return true;
        list_unseen_choices(argument, choices);
    }
    EACH (Node, choice, choices)
        if (!g_ptr_array_find(proved, choice, NULL))
            return true;
    return false;
}
