/* Looks at each operation that takes a pointer and gives something other than a pointer or its target. */
#include "facts/address.h"

#include "base/each.h"
#include "facts/ending.h"
#include "facts/liveness.h"
#include "facts/relation.h"

static bool is_pointer(const Node *node)
{
    return node && node->type.kind == TYPE_POINTER;
}

bool address_is_compared(const Node *node)
{
    bool is_binary = node->op == OP_SUBTRACT || node->op == OP_MIN || node->op == OP_MAX ||
                     (node->op >= OP_LESS && node->op <= OP_UNEQUAL);
    return is_binary && is_pointer(node->in[0]) && is_pointer(node->in[1]);
}

static bool assumes_alignment(const Node *node)
{
    return node->op == OP_CALL && node->library && node->count > 1 &&
           strcmp(node->library->name, "assume_aligned") == 0;
}

static bool observes(const Node *node)
{
    return address_is_compared(node) || assumes_alignment(node) ||
           (node->op == OP_CONVERT && !is_pointer(node) && is_pointer(node->in[0])) ||
           (node->op == OP_STORE && is_pointer(node->in[IN_VALUE]));
}

static const GPtrArray *observers_of(Region *region)
{
    if (region->observers)
        return region->observers;
    region->observers = arena_list(region->arena);
    for (int order = region->begin.block->order; order <= region->end.block->order; order++)
        EACH (Node, node, ((RoutineBlock *)region->routine->blocks->pdata[order])->nodes)
            if (observes(node) && region_reaches(region, node))
                g_ptr_array_add(region->observers, node);
    EACH (Node, node, ending_nodes(region))
        if (address_is_compared(node))
            g_ptr_array_add(region->observers, node);
    return region->observers;
}

static bool leads_to(Region *region, const Node *pointer, const Base *base)
{
    const Atom *start = region_pointer(region_value(region, pointer));
    if (start && start->depth == DEPTH_FIXED)
        return start == base->atom;
    EACH (Node, root, node_roots(region->routine, pointer))
        EACH (Node, own, node_roots(region->routine, base->atom->node))
            if (node_is_same(root, own))
                return true;
    return false;
}

/* Whoever copies a base has shown that no other base of the region leads to its bytes. */
static bool is_elsewhere(Region *region, const Node *comparison, const Node *pointer, const Base *base)
{
    const Atom *start = region_pointer(region_value(region, pointer));
    if (!start || start == base->atom || !start->node)
        return false;
    const Base *other = g_hash_table_lookup(region->base_of, start);
    Relation relation = relation_between(region, base, other ? other : &(Base){.atom = start});
    return relation == RELATION_DISTINCT ||
           (relation == RELATION_UNKNOWN && other && other->accesses->len && comparison->op >= OP_EQUAL);
}

static void note_comparison(Region *region, const Node *node, const Base *base, AddressUses *uses)
{
    for (int side = 0; side < 2; side++) {
        Node *own = node->in[side], *other = node->in[1 - side];
        if (node_is_integer(own, NULL) || !leads_to(region, own, base))
            continue;
        if (node_is_integer(other, NULL)) {
            uses->tests_null = true;
        } else if (!is_elsewhere(region, node, other, base)) {
            g_ptr_array_add(uses->compared, own);
            g_ptr_array_add(uses->compared, other);
        }
    }
}

/* As in `(uintptr_t)p % 32 == 0`. */
static void note_number(const Node *number, AddressUses *uses)
{
    for (const GSList *each = number->users; each; each = each->next) {
        const Node *user = each->data;
        gint64 constant;
        bool takes_low_bits = (user->op == OP_AND || user->op == OP_REMAINDER) &&
                              node_is_integer(user->in[1], &constant) && constant > 0 && constant < G_MAXINT;
        gint64 divisor = takes_low_bits ? constant + (user->op == OP_AND) : 0;
        if (divisor && !(divisor & (divisor - 1)))
            uses->tested_alignment = MAX(uses->tested_alignment, divisor);
        else if (user->op == OP_CONVERT || user->op == OP_COPY)
            note_number(user, uses);
        else
            uses->escape = number;
    }
}

static bool outlives_region(Region *region, const Node *store)
{
    const Atom *holder = region_pointer(region_value(region, store->in[IN_ADDRESS]));
    const Base *base = holder ? g_hash_table_lookup(region->base_of, holder) : NULL;
    if (!base)
        return true;
    /* What a pass declares ends with it, but later code can see what a run of statements declares. */
    if (base->local && (region->loop || (base->object && base->object->frame->parent)))
        return !base->object && relation_is_published(base->atom->node, NULL);
    return liveness_after(region, base) != LIVENESS_DEAD;
}

/* An access of a vector type is an instruction that may fault at any other boundary. */
static gint64 alignment_of_vectors(const Base *base)
{
    gint64 most = 0;
    EACH (Access, access, base->accesses) {
        const Node *node = access->node;
        if (node->reference && node->type.kind == TYPE_OTHER)
            most = MAX(most, node->reference->size & -node->reference->size);
    }
    return most;
}

/* A summary leaves out the comparisons of pointers that come from one argument. */
static void note_summaries(Region *region, const Base *base, AddressUses *uses)
{
    EACH (Frame, frame, region->routine->frames) {
        if (!frame->is_summary || frame->entry->order < 0 ||
            !region_reaches(region, frame->entry->nodes->pdata[0]))
            continue;
        for (int i = 0; i < frame->function->parameter_count; i++)
            if (is_pointer(frame->parameters[i]) && leads_to(region, frame->parameters[i], base)) {
                g_ptr_array_add(uses->compared, frame->parameters[i]);
                uses->tests_null |= !base->object;
            }
    }
}

AddressUses address_uses(Region *region, const Base *base)
{
    AddressUses uses = {.compared = arena_list(region->arena), .keepers = arena_list(region->arena)};
    if (!base->atom->node || (base->object && base->object->in_register))
        return uses;
    uses.needed_alignment = alignment_of_vectors(base);
    note_summaries(region, base, &uses);
    EACH (Node, node, observers_of(region)) {
        gint64 alignment;
        if (address_is_compared(node))
            note_comparison(region, node, base, &uses);
        else if (!leads_to(region, node->in[node->op == OP_STORE ? IN_VALUE : 0], base))
            continue;
        else if (node->op == OP_CONVERT)
            note_number(node, &uses);
        else if (node->op == OP_STORE && outlives_region(region, node))
            g_ptr_array_add(uses.keepers, node);
        else if (node->op == OP_CALL && node_is_integer(node->in[1], &alignment))
            uses.needed_alignment = MAX(uses.needed_alignment, alignment);
    }
    if (uses.keepers->len)
        uses.escape = uses.keepers->pdata[uses.keepers->len - 1];
    return uses;
}
