/* A struct that several stages are given, as a variable or through a pointer. Each slot has a copy, made
 * before the loop, which all stages but the first use. A member that the loop writes is a buffer of its own.
 * Scratch lives in the copy. State belongs to one sequential stage, which takes it from the original and puts
 * it back, so the original ends as it did before. A block that a member points to gets a copy for each slot
 * too.
 *
 * Every access starts at the one variable and stays inside a member, so none misses the copy. */
#include "legal/buffers.h"

#include "base/each.h"
#include "facts/alignment.h"
#include "facts/extent.h"
#include "legal/copier.h"
#include "spell/copy.h"

enum { LARGEST_CONTEXT = 8 << 20 };

/* ---- The struct ---- */

static bool starts_at_variable(const Original *original)
{
    const Route *route = &original->route;
    EACH (Node, load, route->loads)
        if (poly_as_atom(region_value(original->region, load)) != original->base->atom)
            return false;
    if (route->kind == ROUTE_POINTER)
        return !original->base->object || original->base->object->variable != route->variable;
    return route->kind == ROUTE_VARIABLE && !route->variable->rank && !route->variable->type.bits;
}

static bool describe(const Original *original, Member *whole)
{
    const Syntax *loop = original->region->statement;
    const Variable *variable = original->route.variable;
    static const gint64 start = 0;
    if (!starts_at_variable(original) || original->uses.tested_alignment || !variable->name ||
        variable->is_volatile || variable->is_thread_local || !source_sees(loop, variable) ||
        !source_can_rename(loop, variable) || source_survey(loop, loop->span, variable).is_hidden ||
        source_has_attributes(loop, variable) || !source_member_at(loop, variable, &start, 0, whole))
        return false;
    return whole->target_copying <= (whole->is_pointer ? COPYING_BYTES : COPYING_FROM_ORIGINAL) &&
           (whole->is_pointer || !whole->has_const_target) && whole->target_size > 0 &&
           whole->target_size <= LARGEST_CONTEXT && whole->target_alignment <= ALIGNMENT_OF_MALLOC &&
           (!whole->is_pointer || copy_is_sure_to_exist(original->region, original->base));
}

/* ---- Its members ---- */

typedef struct {
    Field field;
    GPtrArray *accesses;
    bool is_written;
} Cell;

static bool lies_in(Region *region, Access *access, const Field *field)
{
    Arena *arena = region->arena;
    const Poly *end = poly_add(arena, access->offset, access->size);
    return prover_implies(arena, access_facts(region, access),
                          poly_plus(arena, access->offset, -field->begin)) &&
           prover_implies(arena, access_facts(region, access),
                          poly_subtract(arena, poly_constant(arena, field->end), end));
}

/* An extent may be bounded by the whole variable, where the access cannot even leave its member. */
static bool field_of(const Buffer *context, Region *region, Access *access, Field *field)
{
    gint64 low = poly_constant_term(access->offset), high;
    if (source_field_around(region->statement, context->variable, low, low + 1, field) &&
        lies_in(region, access, field))
        return true;
    Range range = extent_of_access(region, access, DEPTH_FIXED);
    return poly_is_constant(range.low, &low) && poly_is_constant(range.high, &high) &&
           source_field_around(region->statement, context->variable, low, high, field);
}

/* Two fields lie apart, or one holds the other. */
static void add_to_cells(Arena *arena, GPtrArray *cells, Field field, Access *access)
{
    Cell *own = ARENA_NEW(arena, Cell);
    *own = (Cell){field, arena_list(arena), access->writes};
    g_ptr_array_add(own->accesses, access);
    for (guint i = cells->len; i-- > 0;) {
        const Cell *other = cells->pdata[i];
        if (other->field.end <= field.begin || field.end <= other->field.begin)
            continue;
        if (other->field.end - other->field.begin > own->field.end - own->field.begin)
            own->field = other->field;
        own->is_written |= other->is_written;
        g_ptr_array_extend(own->accesses, other->accesses, NULL, NULL);
        g_ptr_array_remove_index(cells, i);
    }
    g_ptr_array_add(cells, own);
}

const char *buffer_member_path(Arena *arena, const Variable *context, const char *suffix)
{
    bool has_arrow = context->type.kind == TYPE_POINTER && !context->is_reference;
    return arena_printf(arena, "%s%s%s", context->name, has_arrow ? "->" : ".", suffix + 1);
}

/* What is assumed to be scratch is the member, and not the struct. */
static void name_in_assumptions(Buffer *member)
{
    Arena *arena = member->grounds->arena;
    const GPtrArray *assumptions = member->grounds->assumptions;
    for (guint i = 0; i < assumptions->len; i++)
        if (((const Assumption *)assumptions->pdata[i])->kind == ASSUME_SCRATCH)
            assumptions->pdata[i] = assumption_new(
                arena, ASSUME_SCRATCH, buffer_member_path(arena, member->variable, member->suffix), NULL);
}

static bool add_member(Buffers *buffers, Buffer *context, const Cell *cell)
{
    Inquiry *inquiry = buffers->graph->inquiry;
    Buffer *member = ARENA_NEW(inquiry->region->arena, Buffer);
    GPtrArray *accesses = arena_list(inquiry->region->arena);
    *member = (Buffer){.kind = BUFFER_MEMBER,
                       .base = context->base,
                       .variable = context->variable,
                       .grounds = grounds_new(inquiry->checker->arena),
                       .context = context,
                       .suffix = cell->field.suffix,
                       .is_array = cell->field.is_array,
                       .size = cell->field.end - cell->field.begin};
    EACH (Piece, piece, buffers->graph->pieces)
        EACH (Access, access, piece->accesses)
            if (g_ptr_array_find(cell->accesses, access, NULL))
                buffer_add_access(buffers, member, piece, access);
    EACH (Access, access, context->base->accesses)
        if (g_ptr_array_find(cell->accesses, access, NULL))
            g_ptr_array_add(accesses, access);
    g_ptr_array_add(context->members, member);
    if (!*cell->field.suffix || !cell->field.is_assignable ||
        !buffer_classify(buffers, member, accesses, cell->field.begin, cell->field.end))
        return false;
    name_in_assumptions(member);
    return true;
}

/* The pieces also have what the reports of errors read. */
static bool find_members(Buffers *buffers, Buffer *context)
{
    Region *region = buffers->graph->inquiry->region;
    GPtrArray *cells = arena_list(region->arena);
    Field field;
    EACH (Piece, piece, buffers->graph->pieces)
        EACH (Access, access, piece->accesses) {
            if (access->base != context->base)
                continue;
            if (!field_of(context, region, access, &field))
                return false;
            add_to_cells(region->arena, cells, field, access);
        }
    EACH (Cell, cell, cells)
        if (cell->is_written && !add_member(buffers, context, cell))
            return false;
    return true;
}

bool buffer_as_context(Buffers *buffers, Buffer *buffer)
{
    Inquiry *inquiry = buffers->graph->inquiry;
    const Base *base = buffer->base;
    Buffer context = *buffer;
    Original original;
    Member whole;
    if (base->local || !base->accesses->len || limit_is_passed(LIMIT_FIELD_ACCESSES, base->accesses->len) ||
        !copy_survey(inquiry, base, base->accesses, &original) || !original.route.variable ||
        !describe(&original, &whole))
        return false;
    buffer->kind = BUFFER_CONTEXT;
    buffer->variable = original.route.variable;
    buffer->members = arena_list(inquiry->region->arena);
    buffer->type = whole.mutable_type;
    buffer->size = whole.target_size;
    buffer->grounds = grounds_new(inquiry->checker->arena);
    if (find_members(buffers, buffer) && evidence_is_alone(inquiry, base->accesses, buffer->grounds))
        return true;
    *buffer = context;
    return false;
}

/* ---- Blocks behind it ---- */

static const Base *holder_of(Inquiry *inquiry, const Base *base, Original *original, gint64 *offset)
{
    return copy_survey(inquiry, base, base->accesses, original) ? copy_holder_of(original, offset) : NULL;
}

static bool pointer_at(const Region *region, const Variable *variable, gint64 offset, Member *member)
{
    bool is_behind = variable->type.kind == TYPE_POINTER;
    gint64 offsets[] = {0, offset};
    return source_member_at(region->statement, variable, offsets + !is_behind, 1 + is_behind, member) &&
           member->is_pointer && !member->is_reference && member->is_assignable && *member->suffix == '.' &&
           member->target_copying <= COPYING_FROM_ORIGINAL;
}

bool buffer_measure_in_context(Inquiry *inquiry, const Buffer *block)
{
    Arena *arena = inquiry->checker->arena;
    const Variable *variable = block->context->variable;
    Share share = *block->share;
    Original original;
    Member member;
    gint64 offset;
    if (!holder_of(inquiry, block->base, &original, &offset) ||
        !pointer_at(inquiry->region, variable, offset, &member))
        return false;
    share.original = buffer_member_path(arena, variable, member.suffix);
    share.name = spell_path_name(arena, inquiry->region->statement->definition, share.original);
    share.declarator = spell_copy_declarator(arena, SHAPE_SAME, share.original, share.name);
    original.member = &member;
    if (!copy_behind_member(&original, &share))
        return false;
    *block->share = share;
    return true;
}

bool buffer_as_block_of_context(Buffers *buffers, Buffer *buffer)
{
    Inquiry *inquiry = buffers->graph->inquiry;
    Original original;
    Member member;
    gint64 offset;
    const Base *holder = holder_of(inquiry, buffer->base, &original, &offset);
    const Variable *own = holder && holder->object ? holder->object->variable : NULL;
    const Buffer *context = holder && !(own && own->type.bits) ? buffers_find(buffers, holder) : NULL;
    if (!context || context->kind != BUFFER_CONTEXT ||
        !pointer_at(inquiry->region, context->variable, offset, &member))
        return false;
    buffer->context = context;
    buffer->suffix = member.suffix;
    return buffer_measure_in_context(inquiry, buffer);
}
