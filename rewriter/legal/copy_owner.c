/* A copy of a block that callees reach through an owner: a context struct, a handle, or a static pointer.
 * Each thread gets a shallow copy of every struct on the way, and in it a pointer to its own copy of the
 * next.
 *
 * The way starts at one variable. Every access to a struct on it must come from the one pointer before it,
 * and stay inside the struct's type, so that none misses the copy. What the region writes in such a struct is
 * scratch, a sum or a generator that can jump ahead, since nothing else comes back to the original. */
#include "legal/copier.h"

#include "base/each.h"
#include "base/limits.h"
#include "facts/extent.h"
#include "facts/liveness.h"
#include "facts/presence.h"
#include "legal/accumulate.h"
#include "legal/remedy.h"
#include "legal/stack.h"
#include "legal/streams.h"
#include "source/members.h"
#include "spell/copy.h"

enum { MOST_HOPS = 4 };

/* From a variable, through the pointer at each offset of a holder, which is that variable at first. */
typedef struct {
    Inquiry *inquiry;
    const Variable *variable;
    bool is_far; /* callees name the variable */
    int count;
    const Base *holders[MOST_HOPS + 1];
    gint64 offsets[MOST_HOPS + 1];
    GPtrArray *adoptions; /* Adoption */
} Way;

/* An object in the original, and in a thread's copy. Each text is followed by `link` and a member. */
typedef struct {
    const char *original, *copy;
    bool is_pointed_to; /* `original` is a pointer to it */
} Names;

/* A share that is taken only if the whole way can be copied. */
typedef struct {
    const Base *holder; /* that it copies, or NULL */
    Share *share;
    const GPtrArray *accesses;
    Grounds *grounds;
} Adoption;

/* ---- The way ---- */

const Base *copy_holder_of(const Original *original, gint64 *offset)
{
    Region *region = original->region;
    const Base *base = original->base;
    const Poly *place = NULL;
    EACH (Node, load, route_loads(region, base->accesses, original->uses.compared)) {
        const Poly *own = region_value(region, load->in[IN_ADDRESS]);
        if (poly_as_atom(region_value(region, load)) != base->atom || (place && !poly_equal(place, own)))
            return NULL;
        place = own;
    }
    const Atom *start = place ? region_pointer(place) : NULL;
    const Base *holder = start ? g_hash_table_lookup(region->base_of, start) : NULL;
    bool is_fixed = holder && !holder->local && start->depth == DEPTH_FIXED &&
                    poly_differs_by_constant(place, poly_atom(region->arena, start), offset);
    return is_fixed && *offset >= 0 ? holder : NULL;
}

/* Leaves the base itself after the last of the holders. */
static bool find_way(Way *way, const Base *base)
{
    Original original;
    if (!copy_survey(way->inquiry, base, base->accesses, &original))
        return false;
    if (base->object && (original.route.kind == ROUTE_VARIABLE || original.route.kind == ROUTE_STATIC)) {
        way->variable = original.route.variable;
        way->is_far = original.route.kind == ROUTE_STATIC;
        way->count = 0;
        way->holders[0] = base;
        return way->variable == base->object->variable && !original.uses.tested_alignment;
    }
    gint64 offset;
    const Base *holder = copy_holder_of(&original, &offset);
    if (!holder || ++way->count > MOST_HOPS || !find_way(way, holder))
        return false;
    way->offsets[way->count++] = offset;
    way->holders[way->count] = base;
    return true;
}

static bool member_at(const Way *way, int count, Member *member)
{
    return source_member_at(way->inquiry->region->statement, way->variable, way->offsets, count, member);
}

static Names names_of_member(const Way *way, Names holder, const Member *member)
{
    Arena *arena = way->inquiry->checker->arena;
    const char *suffix = member->suffix;
    const char *original = !holder.is_pointed_to ? arena_printf(arena, "%s%s", holder.original, suffix)
                           : *suffix == '.'      ? arena_printf(arena, "%s->%s", holder.original, suffix + 1)
                                                 : arena_printf(arena, "(*%s)%s", holder.original, suffix);
    return (Names){original, arena_printf(arena, "%s%s", holder.copy, suffix), false};
}

static void propose(Way *way, const Base *holder, Share *share, const GPtrArray *accesses, Grounds *grounds)
{
    Adoption *adoption = ARENA_NEW(way->inquiry->region->arena, Adoption);
    *adoption = (Adoption){holder, share, accesses, grounds};
    g_ptr_array_add(way->adoptions, adoption);
}

/* ---- What is written in a holder ---- */

/* Names the one number of the holder that the cell is. */
static bool name_number(const Way *way, int hops, Names holder, const GPtrArray *cell, int bits, Share *share)
{
    Way inner = *way;
    Member member;
    EACH (Access, access, cell)
        if (!poly_is_constant(access->offset, &inner.offsets[hops]) ||
            !poly_equal(access->offset, sharing_first_write(cell)->offset))
            return false;
    if (!member_at(&inner, hops + 1, &member) || member.is_pointer || member.size * 8 != bits)
        return false;
    Names own = names_of_member(way, holder, &member);
    share->home = HOME_MEMBER;
    share->name = own.copy;
    share->original = own.original;
    return true;
}

static bool draws_in_copy(Way *way, int hops, Names names, const GPtrArray *cell)
{
    Share *share = way->is_far ? NULL : streams_new_share(way->inquiry, cell);
    if (!share || !name_number(way, hops, names, cell, sharing_first_write(cell)->node->type.bits, share))
        return false;
    propose(way, NULL, share, cell, NULL);
    return true;
}

static bool sums_in_copy(Way *way, int hops, Names names, const GPtrArray *cell)
{
    Inquiry *inquiry = way->inquiry;
    const Node *misuse;
    const Reduction *reduction = reduction_of(inquiry->region, cell, &misuse);
    Grounds *grounds = grounds_new(inquiry->checker->arena);
    Share *share = sharing_new_share(inquiry, SHARE_REDUCTION);
    share->combiner = COMBINE_ADD;
    if (!reduction || reduction->combiner != COMBINE_ADD || (way->is_far && !hops) ||
        !name_number(way, hops, names, cell, reduction->type.bits, share) ||
        !accumulate_in_any_order(inquiry, cell, reduction, grounds))
        return false;
    propose(way, NULL, share, cell, grounds);
    return true;
}

static bool is_scratch_in_copy(Inquiry *inquiry, const Base *holder, const GPtrArray *cell, Grounds *grounds)
{
    Range range = extent_of_accesses(inquiry->region, cell, DEPTH_FIXED);
    gint64 low = 0, high = 0;
    bool copy_in;
    if (!poly_is_constant(range.low, &low) || !poly_is_constant(range.high, &high))
        low = high = 0;
    Liveness liveness = liveness_of_part(inquiry->region, holder, low, high);
    if (liveness == LIVENESS_UNSEEN || sharing_may_read_last_entry(inquiry->region, holder, cell))
        evidence_observe_scratch(inquiry, grounds, holder);
    return liveness != LIVENESS_LIVE && sharing_is_scratch(inquiry, cell, grounds, &copy_in);
}

static bool copy_contents(Way *way, int hops, Names names, Share *share)
{
    Inquiry *inquiry = way->inquiry;
    const Base *holder = way->holders[hops];
    Grounds *grounds = grounds_new(inquiry->checker->arena);
    GPtrArray *copied = arena_list(inquiry->region->arena);
    /* Its declaration comes before that of any sum in it. */
    propose(way, holder, share, copied, grounds);
    EACH (Access, access, holder->accesses)
        if (g_hash_table_contains(inquiry->settled, access))
            return false;
    if (!holder->written)
        return evidence_is_alone(inquiry, holder->accesses, grounds);
    EACH (GPtrArray, cell, accumulate_cells(inquiry->region, holder)) {
        if (!sharing_first_write(cell) || sums_in_copy(way, hops, names, cell) ||
            draws_in_copy(way, hops, names, cell))
            continue;
        if (!is_scratch_in_copy(inquiry, holder, cell, grounds))
            return false;
        g_ptr_array_extend(copied, cell, NULL, NULL);
    }
    return evidence_is_alone(inquiry, holder->accesses, grounds);
}

/* ---- The holders ---- */

/* A subscript of a member array stays inside that array, unless it is the last member. */
static bool stays_inside(Region *region, const Base *holder, gint64 size)
{
    Arena *arena = region->arena;
    EACH (Access, access, holder->accesses) {
        const Reference *reference = access->node->reference;
        const Poly *room =
            poly_subtract(arena, poly_constant(arena, size), poly_add(arena, access->offset, access->size));
        /* The copy of a base class would have that class's virtual functions. */
        for (int i = 0; reference && i < reference->step_count; i++)
            if (reference->steps[i].field && g_str_has_prefix(reference->steps[i].field, "_vptr"))
                return false;
        if (!prover_implies(arena, access_facts(region, access), access->offset) ||
            !prover_implies(arena, access_facts(region, access), room))
            return false;
    }
    return true;
}

bool copy_is_sure_to_exist(Region *region, const Base *holder)
{
    bool may_be_null;
    EACH (Access, access, holder->accesses) {
        g_autoptr(GPtrArray) alone = g_ptr_array_new();
        g_ptr_array_add(alone, access);
        if (poly_depth(access->offset) == DEPTH_FIXED && presence_of(region, alone) != PRESENCE_UNKNOWN)
            return true;
    }
    return extent_of_block(region, holder, &may_be_null) && !may_be_null;
}

static bool can_copy_struct(const Way *way, const Member *member)
{
    return member->target_size > 0 && member->target_copying <= COPYING_FROM_ORIGINAL &&
           stack_suits(way->inquiry, member->target_size);
}

static Share *share_of_struct(const Way *way, const Member *member, const char *original, const char *name)
{
    Share *share = sharing_new_share(way->inquiry, SHARE_SCRATCH);
    Arena *arena = way->inquiry->checker->arena;
    share->home = HOME_STRUCT;
    share->name = name;
    share->original = original;
    share->size = member->target_size;
    share->declarator = member->mutable_type ? arena_printf(arena, "%s %s", member->mutable_type, name)
                                             : spell_copy_declarator(arena, SHAPE_SAME, original, name);
    return share;
}

static bool rename_variable(const Way *way, Share *share)
{
    const Region *region = way->inquiry->region;
    Mentions mentions = source_survey(region->statement, region->inside, way->variable);
    Mentions in_step = source_survey(region->statement, region->statement->step, way->variable);
    share->mentions = mentions.spans;
    return !mentions.is_hidden && !in_step.is_hidden && !in_step.spans->len;
}

/* The thread that enters the loop has the original, so its pointers are put back at the end. */
static Share *share_in_thread(const Way *way, Names *names)
{
    Inquiry *inquiry = way->inquiry;
    const Base *base = way->holders[0];
    Share *share = sharing_new_share(inquiry, SHARE_SCRATCH);
    Original original;
    share->copy_in = true;
    if (!copy_survey(inquiry, base, base->accesses, &original) ||
        !stack_suits_static(inquiry, way->variable->size) ||
        !copy_as_threadprivate(&original, way->variable, share))
        return NULL;
    const Definition *definition = inquiry->region->statement->definition;
    share->keeper =
        source_fresh_name(definition, arena_printf(inquiry->checker->arena, "all_%s", share->name));
    *names = (Names){share->keeper, share->name, false};
    return share;
}

/* A pointer or a reference needs no copy before that of its target. */
static bool copy_variable(Way *way, Names *names)
{
    Inquiry *inquiry = way->inquiry;
    const Variable *variable = way->variable;
    const Syntax *statement = inquiry->region->statement;
    Member member;
    if (!variable->name || variable->is_volatile || variable->is_thread_local || variable->is_vla ||
        !source_sees(statement, variable) || !member_at(way, 0, &member))
        return false;
    *names = (Names){variable->name,
                     spell_copy_name(inquiry->checker->arena, statement->definition, variable->name), false};
    Share *share = NULL;
    if (member.is_pointer && way->holders[0]->written)
        return false;
    if (way->is_far) {
        share = variable->is_const || member.is_reference ? NULL : share_in_thread(way, names);
    } else if (member.is_pointer) {
        return true;
    } else if (!variable->rank && can_copy_struct(way, &member) &&
               !source_traits(statement, variable).asks_alignment) {
        share = share_of_struct(way, &member, names->original, names->copy);
        share = rename_variable(way, share) ? share : NULL;
    }
    return share &&
           (g_hash_table_contains(inquiry->owners, way->holders[0]) || copy_contents(way, 0, *names, share));
}

/* Takes the names of a pointer, and gives those of the struct that it leads to. */
static bool copy_target(Way *way, int hops, const Member *member, Names *names)
{
    Inquiry *inquiry = way->inquiry;
    Region *region = inquiry->region;
    Arena *arena = inquiry->checker->arena;
    const Base *holder = way->holders[hops];
    bool is_named = hops == 1 && !way->is_far && !*member->suffix;
    if (!can_copy_struct(way, member) || !stays_inside(region, holder, member->target_size) ||
        (member->is_reference
             ? !is_named
             : address_uses(region, holder).tests_null || !copy_is_sure_to_exist(region, holder)))
        return false;
    const char *pointer = names->copy,
               *name = member->is_reference ? pointer
                                            : spell_target_name(arena, region->statement->definition,
                                                                way->is_far ? pointer : names->original);
    Share *share = share_of_struct(
        way, member, member->is_reference ? names->original : arena_printf(arena, "*%s", names->original),
        name);
    share->reads_memory = !member->is_reference;
    share->link = member->is_reference ? NULL : pointer;
    if (is_named && share->link)
        share->link_declarator = source_declarator(region->statement, way->variable, pointer);
    *names = (Names){names->original, name, !member->is_reference};
    return (!is_named || rename_variable(way, share)) &&
           (g_hash_table_contains(inquiry->owners, holder) || copy_contents(way, hops, *names, share));
}

/* Copies all holders before hop number `last`, and gives the names of the object that this one starts from.
 */
static bool copy_holders(Way *way, int last, Names *names)
{
    /* The keeper of an array is filled by a statement, too late for the declaration of a struct's copy. */
    if ((way->is_far && way->variable->rank && last > 0) || !copy_variable(way, names))
        return false;
    for (int hops = 1; hops <= last; hops++) {
        Member member;
        if (!member_at(way, hops, &member) || !member.is_pointer || !member.is_assignable)
            return false;
        *names = names_of_member(way, *names, &member);
        if (!copy_target(way, hops, &member, names))
            return false;
    }
    return true;
}

static bool adopt_all(Way *way, Sharing *sharing)
{
    EACH (Adoption, adoption, way->adoptions) {
        if (adoption->holder)
            g_hash_table_add(way->inquiry->owners, (void *)adoption->holder);
        sharing_adopt(way->inquiry, sharing, adoption->share, adoption->accesses, adoption->grounds);
    }
    return true;
}

static bool open_way(Inquiry *inquiry, const Base *base, Way *way)
{
    *way = (Way){.inquiry = inquiry, .adoptions = arena_list(inquiry->region->arena)};
    return inquiry->region->loop && find_way(way, base);
}

/* ---- The ends of a way ---- */

bool copy_through_owner(Inquiry *inquiry, Sharing *sharing, const Base *base, Share *share)
{
    Way way;
    Names names;
    Member member;
    Original original;
    if (!open_way(inquiry, base, &way) || !way.count || !member_at(&way, way.count, &member) ||
        !member.is_pointer || member.is_reference || !member.is_assignable ||
        member.target_copying > COPYING_FROM_ORIGINAL || (!way.is_far && !*member.suffix && way.count == 1) ||
        !copy_holders(&way, way.count - 1, &names) || !copy_survey(inquiry, base, base->accesses, &original))
        return false;
    names = names_of_member(&way, names, &member);
    share->original = names.original;
    share->name = names.copy;
    original.member = &member;
    return copy_behind_member(&original, share) && adopt_all(&way, sharing);
}

bool copy_of_owner(Inquiry *inquiry, Sharing *sharing, const Base *base)
{
    Way way;
    Names names;
    return open_way(inquiry, base, &way) && copy_holders(&way, way.count, &names) && adopt_all(&way, sharing);
}

bool copy_member_table(Inquiry *inquiry, Sharing *sharing, const Base *holder, gint64 offset, Share *rows)
{
    Way way;
    Names names;
    Member member;
    if (!open_way(inquiry, holder, &way))
        return false;
    way.offsets[way.count] = offset;
    if (!member_at(&way, way.count + 1, &member) || !member.siblings || !member.is_pointer ||
        !member.is_assignable || member.target_copying != COPYING_BYTES ||
        !copy_holders(&way, way.count, &names))
        return false;
    member.suffix = arena_printf(inquiry->region->arena, "%.*s", (int)(strlen(member.suffix) - strlen("[0]")),
                                 member.suffix);
    names = names_of_member(&way, names, &member);
    rows->original = names.original;
    rows->name = names.copy;
    return adopt_all(&way, sharing);
}
