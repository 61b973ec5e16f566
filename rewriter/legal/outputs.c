/* Where a guard fails, the first pass has changed nothing, and the loop runs as one chunk. But that pass may
 * then have read data which the original overwrites before it gets there. So where the code shows that an
 * output can be an input, as after a swap of two buffers, no value of that input may lead the first pass
 * astray. */
#include "legal/outputs.h"

#include "base/each.h"
#include "facts/extent.h"
#include "spell/spell.h"

static const char *kept(const Inquiry *inquiry, const char *text)
{
    return text ? arena_strdup(inquiry->checker->arena, text) : NULL;
}

static bool spell_slots(Inquiry *inquiry, const CursorShare *cursor, const Output *output, Stretch *stretch)
{
    Region *region = inquiry->region;
    const Base *base = output->base;
    *stretch = (Stretch){.cursor = cursor};
    if (cursor->type.kind == TYPE_POINTER)
        return !output->origin.start->count;
    if (base->atom->depth > DEPTH_FIXED)
        return false;
    const Poly *offset =
        poly_subtract(region->arena, output->origin.start, poly_atom(region->arena, base->atom));
    stretch->start = kept(inquiry, spell_pointer(region, base, offset));
    stretch->slot_size = kept(inquiry, spell_wide_value(region, output->origin.scale));
    return stretch->start && stretch->slot_size;
}

/* A range that data bounds may well reach the next block. The loop's bound is read only once. */
static bool spell_other(Inquiry *inquiry, const GPtrArray *cursors, const Base *base, Stretch *stretch)
{
    Region *region = inquiry->region;
    EACH (CursorShare, cursor, cursors)
        EACH (Output, output, cursor->outputs)
            if (output->base == base)
                return spell_slots(inquiry, cursor, output, stretch);
    EACH (Access, access, base->accesses)
        if (base->atom->depth > DEPTH_FIXED || poly_follows_data(access->offset) ||
            region_span_holds(region, region->statement->condition, access->node))
            return false;
    Range range = extent_of_accesses(region, base->accesses, DEPTH_FIXED);
    if (!range.low || !range.high)
        return false;
    *stretch = (Stretch){.start = kept(inquiry, spell_pointer(region, base, range.low)),
                         .end = kept(inquiry, spell_pointer(region, base, range.high))};
    return stretch->start && stretch->end;
}

static bool can_meet(Inquiry *inquiry, const Base *output, const Base *other)
{
    bool is_out_of_reach = other == output || (other->local && other->object) ||
                           (other->object && other->object->kind == OBJECT_ERRNO) ||
                           evidence_are_distinct(inquiry, output, other);
    EACH (Access, own, is_out_of_reach ? NULL : output->accesses)
        EACH (Access, access, other->accesses)
            if (!node_types_differ(own->node, access->node))
                return true;
    return false;
}

static bool can_lead_astray(Inquiry *inquiry, const Base *input)
{
    Region *region = inquiry->region;
    EACH (Access, access, input->accesses)
        if (!access->writes && failure_can_trap(region, access->node))
            return true;
    EACH (RoutineLoop, loop, region->routine->loops)
        if (loop != region->loop && routine_loop_holds(region->loop, loop->header) &&
            !region_trips(region, loop))
            return true;
    return inquiry->failures->len > 0;
}

static bool has_guard(const GPtrArray *guards, const Stretch *slots, const Stretch *other)
{
    EACH (OutputGuard, guard, guards)
        if (guard->slots.cursor == other->cursor && guard->other.cursor == slots->cursor &&
            g_strcmp0(guard->slots.start, other->start) == 0 &&
            g_strcmp0(guard->other.start, slots->start) == 0)
            return true;
    return false;
}

/* The remedy of a cursor has already kept it from all other storage. */
static bool is_cursor(const GPtrArray *cursors, const Base *base)
{
    EACH (CursorShare, cursor, cursors)
        if (cursor->facts->accesses->len == base->accesses->len &&
            sharing_first_write(cursor->facts->accesses)->base == base)
            return true;
    return false;
}

static void guard_output(Inquiry *inquiry, const GPtrArray *cursors, const CursorShare *cursor,
                         const Output *output, bool is_counted, GPtrArray *guards)
{
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    EACH (Base, base, inquiry->region->bases) {
        if (is_cursor(cursors, base) || !can_meet(inquiry, output->base, base))
            continue;
        OutputGuard *guard = ARENA_NEW(inquiry->checker->arena, OutputGuard);
        bool is_risky = !is_counted && evidence_are_suspect(inquiry, output->base, base) &&
                        can_lead_astray(inquiry, base);
        if (is_risky || !spell_slots(inquiry, cursor, output, &guard->slots) ||
            !spell_other(inquiry, cursors, base, &guard->other) ||
            (!guard->other.cursor && g_hash_table_contains(inquiry->settled, base->accesses->pdata[0])))
            return;
        if (!has_guard(guards, &guard->slots, &guard->other))
            g_ptr_array_add(own, guard);
    }
    g_ptr_array_extend(guards, own, NULL, NULL);
    EACH (Access, access, output->base->accesses)
        g_hash_table_add(inquiry->withdrawn, access);
}

GPtrArray *outputs_guard(Inquiry *inquiry, const GPtrArray *cursors, bool is_counted)
{
    GPtrArray *guards = arena_list(inquiry->checker->arena);
    EACH (CursorShare, cursor, cursors)
        EACH (Output, output, cursor->outputs)
            guard_output(inquiry, cursors, cursor, output, is_counted, guards);
    return guards;
}
