/* A thread can have a copy of an object if no pass finds in it what another pass wrote. A container that is
 * cleared or assigned before any other use passes on only its capacity, and a hash table the number of its
 * buckets, so neither may be asked for. All else that is written in the object, and in the containers that it
 * keeps at their size, must be scratch as an array is. */
#include "legal/objects.h"

#include "base/each.h"
#include "facts/address.h"
#include "facts/extent.h"
#include "facts/liveness.h"
#include "legal/accumulate.h"
#include "legal/copy.h"
#include "legal/named.h"
#include "legal/stack.h"
#include "spell/copy.h"

typedef struct {
    NamedObject named;
    Grounds *grounds;
    GHashTable *renewed; /* the Accesses of containers that are reset, and the Bases that those own */
    ContainerCall reset; /* of the object itself, where that is a container; else it has no statement */
    bool copies_out;
} Scratch;

/* ---- Containers that are reset ---- */

static bool is_reset(Region *region, const Access *access, ContainerCall *call, gint64 *offset)
{
    static const char *const resets[] = {"clear", "assign", "operator=", NULL};
    gint64 other, size;
    if (!container_call_of(access->node, call) ||
        !container_argument_at(region, call->arguments[0], access->base, offset))
        return false;
    for (int i = 1; i < call->count; i++)
        if (container_argument_at(region, call->arguments[i], access->base, &other) && other == *offset)
            return false;
    bool empties = container_call_is(call, (const char *[]){"resize", NULL}) &&
                   node_is_integer(call->arguments[1], &size) && !size;
    return (empties || container_call_is(call, resets)) && poly_is_constant(access->offset, &other) &&
           other >= *offset && other < *offset + call->owner->size;
}

static bool tells_history(const Access *access, const Shape *owner)
{
    static const char *const lookups[] = {
        "clear",      "insert", "emplace", "try_emplace", "insert_or_assign", "find", "count", "contains",
        "operator[]", "at",     "size",    "empty",       "reserve",          "end",  "cend",  NULL};
    ContainerCall call;
    bool is_call = container_call_of(access->node, &call);
    if (g_str_has_prefix(owner->standard, "unordered"))
        return !is_call || !container_call_is(&call, lookups) || call.owner->id != owner->id;
    return is_call && container_call_is(&call, (const char *[]){"capacity", NULL});
}

static bool follows_reset(const GPtrArray *resets, const Node *node)
{
    EACH (Node, reset, resets)
        if (reset == node || node_dominates(reset, node))
            return true;
    return false;
}

/* What the last pass leaves can be handed back only by a clause. */
static bool settle_last_value(Scratch *scratch, const GPtrArray *resets, const ContainerCall *call,
                              Liveness liveness)
{
    const NamedObject *named = &scratch->named;
    const RoutineBlock *latch = named->region->loop->latch;
    bool is_always = false;
    EACH (Node, reset, resets)
        is_always |= routine_dominates(reset->block, latch);
    if (liveness == LIVENESS_DEAD)
        return true;
    scratch->copies_out = is_always && named_is_container(named, call) && container_is_plain(call->owner) &&
                          !*named->spelling.fields &&
                          copy_can_name(named->region, named->spelling.variable) && named->base->object &&
                          !g_str_has_prefix(call->owner->standard, "unordered");
    if (!scratch->copies_out)
        evidence_observe(named->inquiry, scratch->grounds, ASSUME_SCRATCH,
                         named->is_this ? named->base->name : named->text, NULL);
    return scratch->copies_out || liveness == LIVENESS_UNSEEN;
}

static bool renew(Scratch *scratch, const ContainerCall *call, gint64 offset)
{
    const NamedObject *named = &scratch->named;
    Region *region = named->region;
    GPtrArray *accesses = arena_list(region->arena), *resets = arena_list(region->arena);
    gint64 size = call->owner->size, other;
    EACH (Access, access, named->accesses) {
        if (overlap_plainly_apart(region, poly_constant(region->arena, offset),
                                  poly_constant(region->arena, size), access))
            continue;
        g_ptr_array_add(accesses, access);
        if (is_reset(region, access, &(ContainerCall){0}, &other))
            g_ptr_array_add(resets, access->node);
    }
    EACH (Access, access, accesses) {
        if (!follows_reset(resets, access->node) || tells_history(access, call->owner) ||
            !poly_is_constant(access->offset, &other) || other < offset ||
            !poly_is_constant(access->size, &size) || other + size > offset + call->owner->size)
            return false;
        g_hash_table_add(scratch->renewed, access);
    }
    Liveness liveness = liveness_of_part(region, named->base, offset, offset + call->owner->size);
    EACH (Base, base, named_storage(region, accesses))
        g_hash_table_add(scratch->renewed, base);
    if (named_is_container(named, call))
        scratch->reset = *call;
    return settle_last_value(scratch, resets, call, liveness);
}

/* ---- The rest ---- */

static bool is_scratch(Scratch *scratch, const GPtrArray *accesses, gint64 begin, gint64 end)
{
    Inquiry *inquiry = scratch->named.inquiry;
    Region *region = inquiry->region;
    const Access *store = sharing_first_write(accesses);
    bool is_read = false, copy_in;
    EACH (Access, access, accesses)
        is_read |= !access->writes;
    if (poly_has(store->offset, region_counter(region, region->loop)) ||
        (node_runs(store->node) && !sharing_runs_saw_reuse(inquiry, store->base)) ||
        !sharing_is_scratch(inquiry, accesses, scratch->grounds, &copy_in))
        return false;
    Liveness liveness = liveness_of_part(region, store->base, begin, end);
    if (liveness == LIVENESS_UNSEEN || sharing_may_read_last_entry(region, store->base, accesses))
        evidence_observe_scratch(inquiry, scratch->grounds, store->base);
    return liveness == LIVENESS_DEAD || (liveness == LIVENESS_UNSEEN && is_read && node_runs(store->node));
}

static bool has_scratch_members(Scratch *scratch)
{
    const NamedObject *named = &scratch->named;
    Base rest = *named->base;
    rest.accesses = arena_list(named->region->arena);
    EACH (Access, access, named->accesses)
        if (!g_hash_table_contains(scratch->renewed, access))
            g_ptr_array_add(rest.accesses, access);
    EACH (GPtrArray, cell, accumulate_cells(named->region, &rest)) {
        if (!sharing_first_write(cell))
            continue;
        Range range = extent_of_accesses(named->region, cell, DEPTH_FIXED);
        gint64 low, high;
        if (!poly_is_constant(range.low, &low) || !poly_is_constant(range.high, &high))
            low = high = 0;
        if (!is_scratch(scratch, cell, low, high))
            return false;
    }
    return true;
}

static bool is_all_scratch(Scratch *scratch)
{
    const NamedObject *named = &scratch->named;
    ContainerCall call;
    gint64 offset;
    EACH (Access, access, named->accesses)
        if (!g_hash_table_contains(scratch->renewed, access) &&
            is_reset(named->region, access, &call, &offset) && !renew(scratch, &call, offset))
            return false;
    /* A container that keeps its size is an array to legal/copy.c. */
    if (named->type.name && !scratch->reset.stmt && named->base->object && !*named->spelling.fields)
        return false;
    EACH (Base, base, named->storage)
        if (base->written && !base->local && !g_hash_table_contains(scratch->renewed, base) &&
            !is_scratch(scratch, base->accesses, 0, 0))
            return false;
    return has_scratch_members(scratch);
}

bool objects_is_scratch(const NamedObject *named, Grounds *grounds)
{
    Scratch scratch = {.named = *named, .grounds = grounds, .renewed = arena_table(named->region->arena)};
    return is_all_scratch(&scratch) && !scratch.copies_out;
}

/* ---- The copy ---- */

/* Behind a pointer there may be an array, or a derived class that a cast leads to. */
static bool stays_inside(const NamedObject *named)
{
    Region *region = named->region;
    gint64 low, high;
    if (named->type.name || *named->spelling.fields ||
        (named->base->object && named->base->object->variable == named->spelling.variable))
        return true;
    Range range = extent_of_accesses(region, named->accesses, DEPTH_FIXED);
    return !named->base->object && poly_is_constant(range.low, &low) && poly_is_constant(range.high, &high) &&
           low >= 0 && high <= named->type.size;
}

static bool place_copy(const Scratch *scratch, Share *share)
{
    const NamedObject *named = &scratch->named;
    const Variable *variable = named->spelling.variable;
    Region *region = named->region;
    Arena *arena = named->inquiry->checker->arena;
    if (scratch->reset.stmt && !*named->spelling.fields && copy_can_name(region, variable) &&
        named->base->object && named->base->object->variable == variable &&
        !copy_is_always_shared(region, variable)) {
        share->copy_in = true;
        share->copy_out = scratch->copies_out;
        return copy_by_clause(share, variable);
    }
    share->home = HOME_OBJECT;
    share->size = MAX(named->type.size, 0);
    const Definition *definition = region->statement->definition;
    share->name = named->is_this            ? source_fresh_name(definition, "own")
                  : *named->spelling.fields ? spell_path_name(arena, definition, named->text)
                                            : spell_copy_name(arena, definition, variable->name);
    share->declarator = spell_copy_declarator(arena, SHAPE_SAME, named->text, share->name);
    share->reads_memory = named->is_behind_pointer && strcmp(variable->name, "this") != 0;
    return !named->is_hidden && !scratch->copies_out && stack_suits(named->inquiry, share->size) &&
           !(share->reads_memory && address_uses(region, named->base).tests_null);
}

/* Plain structs and arrays are left to legal/copy.c. Returns the accesses that it has looked at, or NULL. */
static const GPtrArray *share_object(Inquiry *inquiry, Sharing *sharing, const Access *seed)
{
    Scratch scratch = {.grounds = grounds_new(inquiry->checker->arena),
                       .renewed = arena_table(inquiry->region->arena)};
    const NamedObject *named = &scratch.named;
    Share *share = sharing_new_share(inquiry, SHARE_SCRATCH);
    if (!named_find(inquiry, seed, &scratch.named))
        return NULL;
    if ((named->type.copying >= COPYING_DEEP || named->is_this) && stays_inside(named) &&
        is_all_scratch(&scratch) && named_is_value(named, scratch.reset.stmt ? &scratch.reset : NULL) &&
        place_copy(&scratch, share))
        named_adopt(named, sharing, share, scratch.grounds);
    return named->accesses;
}

static bool is_reused(Inquiry *inquiry, const Access *access)
{
    Region *region = inquiry->region;
    if (access->writes)
        return is_reset(region, access, &(ContainerCall){0}, &(gint64){0}) ||
               sharing_runs_saw_reuse(inquiry, access->base);
    const Base *storage =
        access->node->owns
            ? g_hash_table_lookup(region->base_of, region_pointer(region_value(region, access->node)))
            : NULL;
    return storage && storage->written && sharing_runs_saw_reuse(inquiry, storage);
}

void objects_share_scratch(Inquiry *inquiry, Sharing *sharing)
{
    Region *region = inquiry->region;
    g_autoptr(GHashTable) tried = g_hash_table_new(NULL, NULL);
    EACH (Base, base, region->bases)
        EACH (Access, access,
              base->local || (base->object && base->object->in_register) ? NULL : base->accesses) {
            if (g_hash_table_contains(tried, access) || g_hash_table_contains(inquiry->settled, access) ||
                !is_reused(inquiry, access))
                continue;
            const GPtrArray *accesses = share_object(inquiry, sharing, access);
            if (!accesses)
                break;
            EACH (Access, each, accesses)
                g_hash_table_add(tried, each);
        }
}
