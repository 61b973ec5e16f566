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

bool induction_share(Inquiry *inquiry, Sharing *sharing, const Base *base)
{
    Region *region = inquiry->region;
    const Variable *variable = base->object ? base->object->variable : NULL;
    if (!variable || !variable->name || (variable->is_enum && region->routine->function->unit->cxx) ||
        variable->is_reference || copy_is_always_shared(region, variable) ||
        (route_of(region, base->accesses).kind != ROUTE_VARIABLE && !is_named_by_callee(region, base)))
        return false;
    const Node *phi =
        routine_value_at(region->routine, base->object, 0, variable->type, (Point){region->loop->header, 0});
    const Poly *step = phi && phi->block == region->loop->header ? region_step(region, phi) : NULL;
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
    if (is_named_by_callee(region, base) && !give_to_threads(inquiry, sharing, base, share))
        return false;
    sharing->needs_entry |= spell_reads_memory(region, step);
    return sharing_adopt(inquiry, sharing, share, base->accesses, NULL);
}
