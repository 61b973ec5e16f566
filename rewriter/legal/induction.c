#include "legal/induction.h"

#include "base/each.h"
#include "facts/liveness.h"
#include "facts/route.h"
#include "legal/copier.h"
#include "spell/spell.h"

bool induction_share_counter(Inquiry *inquiry, Sharing *sharing, const Base *base)
{
    const Syntax *statement = inquiry->region->statement;
    Share *share = sharing_new_share(inquiry, SHARE_COUNTER);
    share->variable = base->object->variable;
    share->name = share->variable->name;
    share->copy_out = !source_span_holds(statement->definition, statement->init, share->variable->place) &&
                      liveness_after(inquiry->region, base) != LIVENESS_DEAD;
    return !(share->copy_out && copy_is_always_shared(inquiry->region, share->variable)) &&
           route_of(inquiry->region, base->accesses).kind == ROUTE_VARIABLE &&
           sharing_adopt(inquiry, sharing, share, base->accesses, NULL);
}

/* The report of an error counts, such as one that prints the number of the row. */
static bool is_named_by_callee(Region *region, const Base *base)
{
    return route_of(region, base->accesses).kind == ROUTE_STATIC;
}

bool induction_needs_turns(Inquiry *inquiry, const Variable *counter)
{
    EACH (Base, base, inquiry->region->bases)
        if (base->object && base->object->variable == counter)
            return is_named_by_callee(inquiry->region, base);
    return false;
}

/* A callee sees only a threadprivate copy. The loop sets it, and so must be able to name it. */
static bool give_to_threads(Inquiry *inquiry, Sharing *sharing, const Base *base, Share *share)
{
    Original original;
    share->copy_out = false;
    sharing->needs_entry = true;
    return copy_can_name(inquiry->region, share->variable) &&
           copy_survey(inquiry, base, base->accesses, &original) &&
           copy_as_threadprivate(&original, share->variable, share);
}

/* The PHI at the loop's header of a variable that a clause can take; or NULL. */
static const Node *phi_of(Region *region, const Base *base)
{
    const Variable *variable = base->object ? base->object->variable : NULL;
    if (!variable || !variable->name || (variable->is_enum && region->routine->function->unit->cxx) ||
        variable->is_reference || copy_is_always_shared(region, variable) ||
        (route_of(region, base->accesses).kind != ROUTE_VARIABLE && !is_named_by_callee(region, base)))
        return NULL;
    const Node *phi =
        routine_value_at(region->routine, base->object, 0, variable->type, (Point){region->loop->header, 0});
    return phi && phi->block == region->loop->header ? phi : NULL;
}

bool induction_share(Inquiry *inquiry, Sharing *sharing, const Base *base)
{
    Region *region = inquiry->region;
    const Node *phi = phi_of(region, base);
    if (!phi)
        return false;
    const Variable *variable = base->object->variable;
    const Poly *step = region_step(region, phi);
    if (variable->type.kind == TYPE_POINTER)
        step = poly_divide(region->arena, step, poly_constant(region->arena, MAX(variable->element_size, 1)));
    /* clang multiplies the step by the number of the iteration in the type of those two. */
    bool widens = variable->type.bits == 64 && !poly_equal(step, poly_constant(region->arena, 1));
    const char *text =
        step && variable->element_size >= 0 ? (widens ? spell_wide_value : spell_value)(region, step) : NULL;
    if (!text || !step->count)
        return false;
    Share *share = sharing_new_share(inquiry, SHARE_INDUCTION);
    share->variable = variable;
    share->name = variable->name;
    share->step = arena_strdup(inquiry->checker->arena, text);
    share->copy_out = true;
    if (is_named_by_callee(region, base)) {
        if (!give_to_threads(inquiry, sharing, base, share))
            return false;
        /* A report would name whichever iteration fails first in time. */
        evidence_foresee_exits(inquiry);
    }
    sharing->needs_entry |= spell_reads_memory(region, step);
    return sharing_adopt(inquiry, sharing, share, base->accesses, NULL);
}

static bool is_read_from_last_pass(const Base *base, const Node *phi)
{
    EACH (Access, access, base->accesses)
        if (!access->writes && node_source(access->node) == phi)
            return true;
    return false;
}

static const char *start_text(Region *region, const Variable *variable, const Poly *start)
{
    if (variable->type.kind != TYPE_POINTER)
        return spell_value(region, start);
    const Atom *pointer = region_pointer(start);
    const Base *target = pointer ? g_hash_table_lookup(region->base_of, pointer) : NULL;
    const char *text =
        target ? spell_pointer(region, target,
                               poly_subtract(region->arena, start, poly_atom(region->arena, pointer)))
               : NULL;
    return text ? arena_printf(region->arena, "(__typeof__(%s))%s", variable->name,
                               spell_operand(region->arena, text))
                : NULL;
}

/* `*cut` gets the narrower type that the value wraps in before the variable takes it, if there is one. */
static const Poly *value_for_next_pass(Region *region, const Node *phi, Type *cut)
{
    const Node *next = phi->in[phi->block->predecessors->pdata[1] == region->loop->latch];
    if (phi->type.bits < 64 || phi->type.kind == TYPE_POINTER)
        return region_value(region, next);
    const Poly *value = region_exact_value(region, next);
    const Atom *atom = value ? poly_as_atom(value) : NULL;
    if (!atom || atom->kind != ATOM_CUT || !spell_number_type(atom->type))
        return value;
    *cut = atom->type;
    return atom->a;
}

bool induction_share_lag(Inquiry *inquiry, Sharing *sharing, const Base *base)
{
    Region *region = inquiry->region;
    Arena *arena = region->arena;
    const Node *phi = phi_of(region, base);
    if (!phi || phi->op != OP_PHI || phi->count != 2 || phi->type.kind == TYPE_REAL ||
        !is_read_from_last_pass(base, phi) || is_named_by_callee(region, base))
        return false;
    const Variable *variable = base->object->variable;
    const Atom *counter = region_counter(region, region->loop);
    Type cut = {0};
    const Poly *next = value_for_next_pass(region, phi, &cut);
    const Poly *start = poly_substitute(arena, next, counter, poly_constant(arena, 0));
    const Poly *step = poly_divide(
        arena, poly_coefficient(arena, next, counter),
        poly_constant(arena, phi->type.kind == TYPE_POINTER ? MAX(variable->element_size, 1) : 1));
    if (!start || !step || !step->count || poly_depth(start) > DEPTH_FIXED ||
        poly_depth(step) > DEPTH_FIXED || !copy_can_name(region, variable) ||
        (phi->type.kind == TYPE_POINTER && variable->element_size <= 0))
        return false;
    const char *from = start->count ? start_text(region, variable, start) : "",
               *by = spell_value(region, step);
    if (!from || !by || spell_reads_memory(region, start) || spell_reads_memory(region, step))
        return false;
    Share *share = sharing_new_share(inquiry, SHARE_LAG);
    copy_by_clause(share, variable);
    share->start = arena_strdup(inquiry->checker->arena, from);
    share->step =
        poly_equal(step, poly_constant(arena, 1)) ? NULL : arena_strdup(inquiry->checker->arena, by);
    share->cut = cut.bits ? spell_number_type(cut) : NULL;
    share->has_constant_start = poly_is_constant(start, NULL);
    share->has_constant_step = poly_is_constant(step, NULL);
    share->copy_in = liveness_is_set_before(region, base);
    share->copy_out = liveness_after(region, base) != LIVENESS_DEAD;
    sharing->needs_order = true;
    return sharing_adopt(inquiry, sharing, share, base->accesses, NULL);
}
