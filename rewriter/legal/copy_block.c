/* A copy on the heap: its names, its length and its alignment. */
#include "legal/copier.h"

#include "base/each.h"
#include "facts/alignment.h"
#include "facts/allocation.h"
#include "facts/extent.h"
#include "spell/copy.h"
#include "spell/spell.h"

enum { SMALL_REACH = 1 << 24 };

/* ---- Names ---- */

static bool is_array(const Route *route)
{
    return route->kind == ROUTE_VARIABLE || route->variable->is_vla;
}

/* Where a macro spells the name, the copy takes that name, and hides the original. */
static bool name_after(const Original *original, const Route *route, Share *share)
{
    Arena *arena = original->inquiry->checker->arena;
    const Syntax *statement = original->region->statement;
    const Variable *variable = route->variable;
    bool is_in_scope = copy_can_name(original->region, variable) ||
                       (original->is_argument && original->base->local && variable->name);
    if (!is_in_scope || (route->kind == ROUTE_VARIABLE &&
                         (variable->is_class || copy_traits(original, variable).copying == COPYING_CODE)))
        return false;
    Mentions mentions =
        original->is_argument ? (Mentions){0} : source_survey(statement, original->region->inside, variable);
    bool is_whole = mentions.is_whole || (!variable->rank && !variable->is_vla);
    CopyShape shape = !is_array(route) ? SHAPE_SAME : is_whole ? SHAPE_WHOLE : SHAPE_ELEMENTS;
    share->variable = variable;
    share->original = variable->name;
    share->shape = shape;
    share->has_const_elements = mentions.has_const_elements;
    share->hides = mentions.is_hidden;
    share->name =
        share->hides ? variable->name : spell_copy_name(arena, statement->definition, variable->name);
    share->mentions = share->hides ? NULL : mentions.spans;
    share->declarator = shape == SHAPE_SAME
                            ? source_declarator(statement, variable, share->name)
                            : spell_copy_declarator(arena, shape, variable->name, share->name);
    /* A lambda may capture an array by value. */
    return share->declarator && !(share->hides && (mentions.is_qualified || shape == SHAPE_WHOLE ||
                                                   (mentions.in_lambda && shape != SHAPE_SAME)));
}

/* The offset from the base that each load of a name gives, if it is the same; else NULL. */
static const Poly *offset_of(const Original *original, const Route *route)
{
    Region *region = original->region;
    const Atom *start = original->base->atom;
    const Poly *offset = route->kind == ROUTE_VARIABLE && original->base->object &&
                                 original->base->object->variable == route->variable
                             ? poly_constant(region->arena, 0)
                             : NULL;
    EACH (Node, load, route->loads) {
        const Poly *value =
            node_is_same(load, start->node) ? poly_atom(region->arena, start) : region_value(region, load);
        const Poly *own = region_pointer(value) == start
                              ? poly_subtract(region->arena, value, poly_atom(region->arena, start))
                              : NULL;
        if (!own || (offset && !poly_equal(offset, own)))
            return NULL;
        offset = own;
    }
    return offset;
}

static bool is_start(const Original *original, const Route *route)
{
    const Poly *offset = offset_of(original, route);
    return offset && !offset->count;
}

/* The region may use only pointers into the middle, as where a workspace is cut into parts. */
static Route start_in_scope(const Original *original)
{
    Region *region = original->region;
    const Base *base = original->base;
    if (base->object)
        return (Route){.kind = ROUTE_VARIABLE, .variable = base->object->variable};
    EACH (Object, object, region->routine->objects) {
        const Variable *variable = object->variable;
        if (!variable || variable->type.kind != TYPE_POINTER || (object->frame && object->frame->parent))
            continue;
        const Node *value =
            routine_value_at(region->routine, object, 0, variable->type, region_entry(region));
        if (value && poly_as_atom(region_value(region, value)) == base->atom && variable->name &&
            source_sees(region->statement, variable))
            return (Route){.kind = ROUTE_POINTER, .variable = variable};
    }
    return (Route){.kind = ROUTE_MIXED};
}

static bool add_twin(const Original *original, const Route *route, Share *share)
{
    Share *twin = sharing_new_share(original->inquiry, SHARE_SCRATCH);
    if (route->kind != ROUTE_POINTER || !offset_of(original, route) || !name_after(original, route, twin) ||
        twin->hides || twin->shape != SHAPE_SAME)
        return false;
    bool is_alike = share->shape != SHAPE_WHOLE && twin->variable->element_size > 0 &&
                    source_have_same_elements(original->region->statement, share->variable, twin->variable);
    twin->element = is_alike ? NULL : "char";
    g_ptr_array_add(share->twins, twin);
    return true;
}

static bool name_all(const Original *original, Share *share)
{
    Region *region = original->region;
    const Route *whole = &original->route;
    share->twins = arena_list(original->inquiry->checker->arena);
    if (whole->kind == ROUTE_LOADED)
        return is_start(original, whole) &&
               copy_rename_path(original->inquiry,
                                spell_value(region, poly_atom(region->arena, original->base->atom)),
                                whole->loads, share);
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    if (whole->kind == ROUTE_MIXED && whole->parts)
        g_ptr_array_extend(parts, whole->parts, NULL, NULL);
    else if (whole->kind == ROUTE_VARIABLE || whole->kind == ROUTE_POINTER)
        g_ptr_array_add(parts, (Route *)whole);
    Route start = {.kind = ROUTE_MIXED};
    EACH (Route, part, parts)
        if (part->variable && start.kind != ROUTE_VARIABLE && is_start(original, part))
            start = *part;
    if (parts->len && start.kind == ROUTE_MIXED)
        start = start_in_scope(original);
    if (!start.variable || !name_after(original, &start, share))
        return false;
    EACH (Route, part, parts)
        if ((part->variable != start.variable || part->kind != start.kind) &&
            !add_twin(original, part, share))
            return false;
    return !share->twins->len || !share->hides;
}

/* ---- Length ---- */

/* The bytes from the base's start that the accesses can reach; NULL where they may lie before it. */
static const Poly *reach_of(const Original *original)
{
    Region *region = original->region;
    const GPtrArray *accesses = original->base->accesses;
    Range range = extent_of_accesses(region, accesses, DEPTH_FIXED);
    EACH (Access, access, accesses)
        if (!range.low || !prover_implies(region->arena, access_facts(region, access), access->offset))
            return NULL;
    return range.high;
}

/* Whether a store goes through its whole range in every pass. Else the bound may be a limit that nothing
 * comes near, or a size that is set only where a flag is. */
static bool is_reached(const Original *original)
{
    Region *region = original->region;
    EACH (Access, access, original->base->accesses) {
        const RoutineBlock *block = access->writes ? access->node->block : NULL;
        while (block && block->loop && block->loop->latch && routine_dominates(block, block->loop->latch)) {
            if (block->loop == region->loop)
                return true;
            block = region_trips(region, block->loop) ? block->loop->preheader : NULL;
        }
    }
    return false;
}

/* Whether the access stops short of its bound by design: its loop has another exit, or data moves it. */
static bool may_stop_short(Region *region, const Access *access)
{
    for (const RoutineLoop *loop = access->node->block->loop;
         loop && region_counter(region, loop)->depth > DEPTH_PASS; loop = loop->parent)
        if (poly_has(access->offset, region_counter(region, loop)) && !region_trips(region, loop))
            return true;
    return poly_follows_data(access->offset);
}

/* Whether only such accesses give the reach, which may then be a number like INT_MAX that means "no limit".
 */
static bool may_be_limit(const Original *original, const Poly *reach)
{
    Region *region = original->region;
    g_autoptr(GPtrArray) thorough = g_ptr_array_new();
    gint64 bytes;
    if (poly_is_constant(reach, &bytes) && bytes <= SMALL_REACH)
        return false;
    EACH (Access, access, original->base->accesses)
        if (!may_stop_short(region, access))
            g_ptr_array_add(thorough, access);
    return !thorough->len || !poly_equal(reach, extent_of_accesses(region, thorough, DEPTH_FIXED).high);
}

/* Counts in the pointer's own elements where it can, so that the text follows a change of their type. */
static bool set_length(const Original *original, const Poly *bytes, Share *share)
{
    Region *region = original->region;
    gint64 unit = share->number.bits ? share->number.bits / 8
                  : share->variable  ? share->variable->element_size
                  : original->member ? original->member->target_size
                                     : 0;
    const Poly *length =
        unit > 0 ? poly_divide(region->arena, bytes, poly_constant(region->arena, unit)) : NULL;
    const char *text = length ? spell_value(region, length) : NULL;
    bool in_bytes = !text && !share->number.bits;
    if (in_bytes)
        text = spell_value(region, length = bytes);
    /* The length could read through the name that the copy hides. */
    if (!text || (share->hides && spell_reads_memory(region, length)))
        return false;
    if (!share->number.bits)
        share->element = in_bytes ? "char" : NULL;
    share->length = arena_strdup(original->inquiry->checker->arena, text);
    share->is_never_empty = poly_is_constant(length, NULL) && poly_constant_term(length) > 0;
    share->reads_memory = !share->variable || spell_reads_memory(region, length);
    return true;
}

/* A merge indexes the pointer itself where that gives the accumulators' type. */
static bool set_element(const Original *original, Share *share)
{
    Type own = share->variable && share->shape != SHAPE_WHOLE ? copy_traits(original, share->variable).element
                                                              : (Type){0};
    bool is_direct = own.kind == share->number.kind && own.bits == share->number.bits;
    share->element = is_direct ? NULL : spell_number_type(share->number);
    return is_direct || share->element;
}

/* A test that is the same in all passes may say whether the pointer was ever set. */
static bool is_sure_to_be_set(const Original *original)
{
    const Node *pointer = original->base->atom->node;
    EACH (Access, access, original->base->accesses)
        if (access->writes && spell_can_hoist(original->region, access->node))
            return true;
    return pointer->object ? !pointer->object->frame : pointer->op == OP_PARAMETER || node_allocates(pointer);
}

static bool ask_allocator(const Original *original, Share *share)
{
    if (!is_sure_to_be_set(original) ||
        !allocation_is_from_malloc(original->region, original->base,
                                   original->member ? original->member->field : NULL))
        return false;
    share->asks_allocator = share->reads_memory = true;
    share->element = "char";
    share->length = "";
    return true;
}

static bool measure(const Original *original, Share *share)
{
    bool may_be_null = false, is_total = share->number.bits != 0;
    bool needs_all = share->copy_in || share->shape == SHAPE_WHOLE;
    const Poly *reach = needs_all ? NULL : reach_of(original);
    if (is_total && !set_element(original, share))
        return false;
    if (share->shape != SHAPE_SAME) {
        if (is_total || !reach || poly_is_constant(reach, NULL) || may_be_limit(original, reach) ||
            !set_length(original, reach, share))
            share->length = NULL;
        return true;
    }
    const Poly *block = extent_of_block(original->region, original->base, &may_be_null);
    share->is_optional = original->uses.tests_null || (share->copy_in && may_be_null);
    share->may_be_absent = may_be_null && !share->copy_in;
    bool is_limit = !is_total && reach && may_be_limit(original, reach);
    if (!is_total && reach && !is_limit && is_reached(original) && set_length(original, reach, share))
        return true;
    if (block && set_length(original, block, share))
        return true;
    /* A subscript may be able to reach further than the original does. */
    share->may_be_absent = true;
    if (!is_total && ask_allocator(original, share))
        return true;
    return reach && !is_limit && set_length(original, reach, share);
}

/* ---- Alignment ---- */

bool copy_align(const Original *original, const Variable *variable, Share *share)
{
    Alignment given = alignment_of_block(original->region, original->base);
    TypeTraits traits = variable ? copy_traits(original, variable) : (TypeTraits){0};
    bool is_declared = traits.asks_alignment && share->shape != SHAPE_SAME;
    gint64 wanted = MAX(MAX(given.most, traits.alignment), original->uses.needed_alignment);
    share->keeps_alignment = is_declared;
    /* A macro may choose the boundary by the instruction set. */
    share->alignment = wanted > ALIGNMENT_OF_MALLOC || is_declared ? MAX(wanted, ALIGNMENT_OF_VECTORS) : 0;
    return is_declared || original->uses.tested_alignment <= MAX(given.least, traits.alignment);
}

bool copy_on_heap(const Original *original, Share *share)
{
    if (!original->base->atom->node || !name_all(original, share) || !measure(original, share) ||
        !copy_align(original, share->variable, share))
        return false;
    share->home = HOME_HEAP;
    return true;
}

bool copy_behind_member(const Original *original, Share *share)
{
    share->home = HOME_HEAP;
    share->shape = SHAPE_SAME;
    share->has_const_elements = original->member->has_const_target;
    if (!measure(original, share) || !copy_align(original, NULL, share))
        return false;
    return original->member->target_alignment <= MAX(share->alignment, ALIGNMENT_OF_MALLOC);
}
