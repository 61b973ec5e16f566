#include "routine/footprint.h"

#include "base/each.h"

static void expand(Footprint *footprint, Cell *cell);

static Cell *add_cell(Footprint *footprint, Cell value)
{
    Cell *cell = ARENA_NEW(footprint->arena, Cell);
    *cell = value;
    g_ptr_array_add(footprint->cells, cell);
    footprint->is_beyond |= footprint->cells->len > (guint)limit(LIMIT_LIBRARY_CELLS);
    return cell;
}

static Cell part_of(Cell *parent, CellKind kind, const Shape *shape)
{
    Cell part = *parent;
    part.kind = kind;
    part.parent = parent;
    part.shape = shape;
    part.pointee = NULL;
    part.is_range = false;
    return part;
}

static Cell *add_expanded(Footprint *footprint, Cell value)
{
    Cell *cell = add_cell(footprint, value);
    expand(footprint, cell);
    return cell;
}

/* ---- Pointers ---- */

static bool is_character(const Shape *shape)
{
    return shape->kind == SHAPE_NUMBER && shape->size == 1;
}

/* The nearest class around a cell that says what its pointers are for. */
static Family holder_of(const Cell *cell)
{
    for (; cell; cell = cell->kind == CELL_MEMBER ? cell->parent : NULL)
        if (standard_family(cell->shape) >= FAMILY_VIEW)
            return standard_family(cell->shape);
    return FAMILY_NONE;
}

/* A pointer that is passed by reference is a value to store or to look for. */
static bool is_followed(const Footprint *footprint, const Cell *cell, Family holder)
{
    if (cell->is_new || cell->is_users || cell->is_untouched || cell->pointee->kind >= SHAPE_FUNCTION)
        return false;
    /* An owner that is moved from leaves its object to one that may end soon. */
    if (standard_family(cell->shape) == FAMILY_SHARED)
        return cell->index == 0 && footprint->prototype->is_method
                   ? footprint->uses & USE_RELEASES
                   : cell->kind == CELL_REFERRED && cell->writes;
    if (cell->shape->kind == SHAPE_REFERENCE || cell->shape->kind == SHAPE_RVALUE ||
        holder == FAMILY_UNIQUE || holder == FAMILY_REFERENCE || holder == FAMILY_VIEW ||
        is_character(cell->pointee))
        return true;
    return !cell->is_data && (cell->kind != CELL_REFERRED || cell->shape->kind != SHAPE_POINTER ||
                              footprint->uses & USE_FORWARDS);
}

static bool is_written_through(const Cell *cell, Family holder)
{
    if (cell->shape->kind == SHAPE_RVALUE || holder == FAMILY_MOVER || holder == FAMILY_INSERTER)
        return true;
    if (cell->shape->kind == SHAPE_REFERENCE || holder == FAMILY_UNIQUE || holder == FAMILY_SHARED)
        return cell->writes;
    return cell->writes_through && !cell->is_data;
}

static void expand_pointer(Footprint *footprint, Cell *cell, const Shape *pointee)
{
    Family holder = holder_of(cell);
    cell->pointee = pointee;
    if (!pointee || !is_followed(footprint, cell, holder))
        return;
    Cell target = part_of(cell, CELL_TARGET, pointee);
    bool is_one = cell->shape->kind == SHAPE_REFERENCE || cell->shape->kind == SHAPE_RVALUE ||
                  holder == FAMILY_INSERTER || holder == FAMILY_REFERENCE;
    target.is_range = !is_one;
    target.is_many |= !is_one;
    target.is_data |= !is_one;
    target.writes = is_written_through(cell, holder) && (!cell->shape->is_const || holder == FAMILY_UNIQUE);
    target.is_untouched = footprint->uses & USE_SHALLOW;
    target.end = NULL;
    if (holder == FAMILY_SHARED)
        add_cell(footprint, target);
    else
        add_expanded(footprint, target);
}

/* ---- Classes ---- */

static bool is_class(const Shape *shape)
{
    return shape->kind == SHAPE_CLASS || shape->kind == SHAPE_UNION;
}

/* The library reaches deeper levels only through the user's own functions, which are followed. */
static bool repeats(const Cell *cell)
{
    for (const Cell *outer = cell->parent; outer; outer = outer->parent)
        if (outer->shape->id == cell->shape->id)
            return true;
    return false;
}

static void expand_members(Footprint *footprint, Cell *cell, Family family)
{
    EACH (ShapeMember, member, cell->shape->members) {
        Cell part = part_of(cell, CELL_MEMBER, member->shape);
        part.offset = member->offset;
        part.is_users |= family == FAMILY_NONE;
        part.is_data |= family == FAMILY_NONE || family == FAMILY_VALUE;
        part.is_many |= cell->shape->kind == SHAPE_UNION;
        part.is_untouched |= footprint->uses & USE_KEYS && cell->kind == CELL_STORAGE && !cell->index &&
                             cell->parent->kind == CELL_REFERRED && member->offset > 0 &&
                             strstr(cell->parent->shape->standard, "map");
        if (member->shape->kind != SHAPE_NUMBER || (family == FAMILY_VALUE && !part.is_users))
            add_expanded(footprint, part);
    }
}

/* A container keeps its comparator or hash among its inner members. */
static void expand_policies(Footprint *footprint, Cell *cell, const Shape *shape, gint64 offset, int depth)
{
    EACH (ShapeMember, member, depth > 0 ? shape->members : NULL) {
        Cell part = part_of(cell, CELL_MEMBER, member->shape);
        part.offset = offset + member->offset;
        if (member->shape->standard && strcmp(member->shape->standard, "function") != 0)
            expand_policies(footprint, cell, member->shape, part.offset, depth - 1);
        else if (member->shape->kind == SHAPE_CLASS ||
                 (member->shape->kind == SHAPE_POINTER && member->shape->target->kind == SHAPE_FUNCTION))
            add_expanded(footprint, part);
    }
}

static void expand_owner(Footprint *footprint, Cell *cell, Family family)
{
    enum { DEEPEST_POLICY = 10 };
    Cell storage = part_of(cell, CELL_STORAGE, cell->shape->element);
    storage.is_many = storage.is_data = true;
    storage.is_untouched |= footprint->uses & USE_SHALLOW;
    add_expanded(footprint, storage);
    if (family == FAMILY_NODES && !storage.is_untouched)
        expand_policies(footprint, cell, cell->shape, 0, DEEPEST_POLICY);
}

/* As std::function and std::valarray, which own what their pointers lead to in ways of their own. */
static bool is_strange(const Cell *cell, Family family)
{
    bool has_pointer = false;
    EACH (ShapeMember, member, cell->shape->members)
        has_pointer |= member->shape->kind == SHAPE_POINTER;
    return family == FAMILY_INNER || family == FAMILY_STREAM || family == FAMILY_STRING_STREAM ||
           (family == FAMILY_OTHER && cell->shape->runs_code && has_pointer &&
            *cell->shape->standard != '_') ||
           (family == FAMILY_OTHER && cell->shape->element && cell->shape->runs_code && cell->is_data &&
            *cell->shape->standard != '_' && !g_str_has_suffix(cell->shape->standard, "iterator"));
}

static void expand(Footprint *footprint, Cell *cell)
{
    const Shape *shape = cell->shape;
    Family family = standard_family(shape);
    if (footprint->is_beyond || cell->is_untouched || repeats(cell))
        return;
    if (shape_is_pointer(shape)) {
        expand_pointer(footprint, cell, shape->target);
    } else if (family == FAMILY_CURSOR || family == FAMILY_SHARED) {
        expand_pointer(footprint, cell, shape->element);
    } else if (standard_owns(family)) {
        expand_owner(footprint, cell, family);
    } else if (shape->kind == SHAPE_ARRAY) {
        Cell item = part_of(cell, CELL_ITEM, shape->target);
        item.is_many = item.is_data = true;
        add_expanded(footprint, item);
    } else if (is_class(shape) && is_strange(cell, family)) {
        footprint->is_beyond |= !cell->is_users;
    } else if (is_class(shape)) {
        expand_members(footprint, cell, family);
    }
}

/* ---- Arguments ---- */

static const Shape *parameter(const Footprint *footprint, int index)
{
    const GPtrArray *parameters = footprint->prototype->parameters;
    return index >= 0 && index < (int)parameters->len ? parameters->pdata[index] : NULL;
}

static bool is_iterator(const Shape *shape)
{
    if (shape->kind == SHAPE_POINTER)
        return shape->target->kind != SHAPE_FUNCTION;
    return shape->standard && (strstr(shape->standard, "iterator") || strstr(shape->standard, "_Iterator"));
}

static int last_iterator(const Footprint *footprint)
{
    int index = (int)footprint->prototype->parameters->len - 1;
    while (index >= footprint->prototype->is_method && !is_iterator(parameter(footprint, index)))
        index--;
    return index;
}

/* A view such as filter_view remembers where it begins. */
static bool changes_when_read(const Shape *shape)
{
    Family family = standard_family(shape);
    return family == FAMILY_GENERATOR ||
           (family == FAMILY_OTHER && g_str_has_suffix(shape->standard, "_view"));
}

static void add_argument(Footprint *footprint, int index)
{
    const Prototype *prototype = footprint->prototype;
    const Shape *shape = parameter(footprint, index);
    unsigned uses = footprint->uses;
    bool is_this = prototype->is_method && index == 0;
    Cell cell = {.shape = shape, .index = index};
    cell.writes_through =
        !is_this && (uses & USE_WRITES || (uses & USE_OUTPUT && index == last_iterator(footprint)));
    if (is_this || shape->kind == SHAPE_REFERENCE || shape->kind == SHAPE_RVALUE) {
        cell.kind = CELL_REFERRED;
        cell.shape = shape->target;
        cell.writes = !shape->is_const && (is_this ? !(uses & USE_READS)
                                                   : cell.writes_through || shape->kind == SHAPE_RVALUE ||
                                                         changes_when_read(cell.shape));
        cell.is_new = is_this && (prototype->is_constructor || uses & USE_SETS);
    } else if (shape->kind == SHAPE_POINTER) {
        cell.kind = CELL_ARGUMENT;
        cell.is_data = standard_family(prototype->owner) == FAMILY_SHARED;
    } else {
        cell.kind = shape->runs_code ? CELL_REFERRED : CELL_COPIED;
        cell.writes = shape->runs_code;
    }
    if (cell.shape->kind != SHAPE_FUNCTION && (cell.kind != CELL_COPIED || is_class(shape)))
        add_expanded(footprint, cell);
}

static Cell *pointer_of(const Footprint *footprint, int index)
{
    const Shape *shape = parameter(footprint, index);
    if (!shape || (shape->kind != SHAPE_POINTER && standard_family(shape) != FAMILY_POSITION))
        return NULL;
    EACH (Cell, cell, footprint->cells)
        if (cell->index == index && cell->pointee)
            return cell;
    return NULL;
}

/* The iterators after the first of a range lead to nothing more. */
static void join_range(Footprint *footprint, int first, int last)
{
    Cell *begin = pointer_of(footprint, first), *end = pointer_of(footprint, last);
    if (!begin || !end || first < footprint->prototype->is_method ||
        parameter(footprint, first)->id != parameter(footprint, last)->id)
        return;
    begin->end = end;
    EACH (Cell, cell, footprint->cells)
        if (cell->index > first && cell->index <= last &&
            (cell->kind == CELL_TARGET || (cell->parent && cell->parent->is_untouched)))
            cell->is_untouched = true;
}

static void join_ranges(Footprint *footprint)
{
    const Prototype *prototype = footprint->prototype;
    int first = prototype->is_method, count = (int)prototype->parameters->len;
    if (standard_owns(standard_family(prototype->owner))) {
        join_range(footprint, count - 2, count - 1);
    } else if (!g_str_has_prefix(prototype->name, "operator") || prototype->is_method) {
        join_range(footprint, first, first + (footprint->uses & USE_MIDDLE ? 2 : 1));
        if (footprint->uses & USE_TWO)
            join_range(footprint, first + 2, first + 3);
    }
}

static Cell *add_new(Footprint *footprint, CellKind kind, const Shape *shape)
{
    return add_expanded(footprint,
                        (Cell){.kind = kind, .shape = shape, .index = -1, .is_new = true, .writes = true});
}

/* ---- Callbacks ---- */

bool footprint_converts(const Shape *from, const Shape *to)
{
    return to->kind == SHAPE_VOID || from->kind == SHAPE_VOID || shape_is_a(from, to) || shape_is_a(to, from);
}

static bool holds(const Shape *shape, const Shape *part, int depth)
{
    if (part ? footprint_converts(shape, part)
             : shape_is_pointer(shape) || standard_family(shape) == FAMILY_CURSOR)
        return true;
    if (!depth)
        return !part;
    if (standard_owns(standard_family(shape)) || shape->kind == SHAPE_ARRAY)
        return holds(shape->target ? shape->target : shape->element, part, depth - 1);
    EACH (ShapeMember, member, shape->members)
        if (holds(member->shape, part, depth - 1))
            return true;
    return false;
}

enum { DEEPEST_PART = 8 };

/* A shared pointer may also point into a member of what it owns. */
static bool can_be_made(const Footprint *footprint, const Callback *callback)
{
    EACH (Cell, cell, callback->shared ? footprint->cells : NULL)
        if (standard_family(cell->shape) == FAMILY_SHARED && cell->pointee && cell->writes &&
            (holds(callback->shared, cell->pointee, DEEPEST_PART) || callback->prototype->is_standard))
            return true;
    return !callback->shared;
}

static bool is_special(const Prototype *prototype)
{
    return prototype->is_constructor || prototype->is_destructor || strcmp(prototype->name, "operator=") == 0;
}

static bool is_by_reference(const Prototype *prototype, guint index)
{
    const Shape *shape = prototype->parameters->pdata[index];
    return (prototype->is_method && !index) || shape->kind == SHAPE_REFERENCE || shape->kind == SHAPE_RVALUE;
}

/* The library constructs, assigns to, ends and moves from only what the call may change. */
static bool is_choice(const Prototype *prototype, guint index, const Cell *cell)
{
    const Shape *shape = prototype->parameters->pdata[index];
    if (cell->is_untouched || (cell->is_new && cell->kind == CELL_RESULT && !cell->shape->runs_code))
        return false;
    if (!is_by_reference(prototype, index) && shape->kind == SHAPE_POINTER)
        return cell->pointee && footprint_converts(cell->pointee, shape->target);
    if (cell->kind == CELL_ARGUMENT)
        return false;
    if (!is_by_reference(prototype, index))
        return cell->shape->id == shape->id && (!shape->runs_code || cell->kind == CELL_TEMPORARY);
    bool changes = is_special(prototype) && (!index || shape->kind == SHAPE_RVALUE);
    bool is_dynamic = cell->kind == CELL_TARGET && shape_is_a(shape->target, cell->shape);
    return (cell->shape->id == shape->target->id || is_dynamic) && (cell->writes || !changes);
}

static GPtrArray *choices_for(Footprint *footprint, const Prototype *prototype, guint index)
{
    GPtrArray *choices = arena_list(footprint->arena);
    EACH (Cell, cell, footprint->cells)
        if (!cell->is_last && is_choice(prototype, index, cell))
            g_ptr_array_add(choices, cell);
    return choices;
}

/* No other thread can see a shared object any more when it ends. */
static GPtrArray *last_object(Footprint *footprint, const Shape *shape)
{
    GPtrArray *choices = arena_list(footprint->arena);
    Cell cell = {
        .kind = CELL_TEMPORARY, .shape = shape, .index = -1, .is_new = true, .writes = true, .is_last = true};
    g_ptr_array_add(choices, add_expanded(footprint, cell));
    return choices;
}

static void add_temporaries(Footprint *footprint, const Prototype *prototype)
{
    for (guint i = 0; i < prototype->parameters->len; i++) {
        const Shape *shape = prototype->parameters->pdata[i];
        if ((is_by_reference(prototype, i) || is_class(shape)) && !choices_for(footprint, prototype, i)->len)
            add_new(footprint, CELL_TEMPORARY, shape->target ? shape->target : shape);
    }
}

/* What the library does with a pointer that it gets back, as from the user's iterator, is not known. */
static void add_invocation(Footprint *footprint, const Callback *callback)
{
    const Prototype *prototype = callback->prototype;
    Invocation *invocation = ARENA_NEW(footprint->arena, Invocation);
    *invocation = (Invocation){callback, arena_list(footprint->arena), NULL};
    bool allocates = g_str_has_prefix(prototype->name, "operator new");
    footprint->is_beyond |=
        !is_special(prototype) && !allocates && holds(prototype->result, NULL, DEEPEST_PART);
    if (prototype->result->runs_code)
        invocation->result = add_new(footprint, CELL_TEMPORARY, prototype->result);
    for (guint i = 0; i < prototype->parameters->len; i++)
        g_ptr_array_add(invocation->choices,
                        callback->shared && !i && prototype->is_destructor
                            ? last_object(footprint, ((const Shape *)prototype->parameters->pdata[0])->target)
                            : choices_for(footprint, prototype, i));
    g_ptr_array_add(footprint->invocations, invocation);
}

static void add_invocations(Footprint *footprint, const Reach *reach)
{
    g_autoptr(GPtrArray) callbacks = g_ptr_array_new();
    EACH (Callback, callback, reach->callbacks)
        if (can_be_made(footprint, callback))
            g_ptr_array_add(callbacks, callback);
    EACH (Callback, callback, callbacks)
        if (!callback->shared || !callback->prototype->is_destructor)
            add_temporaries(footprint, callback->prototype);
    EACH (Callback, callback, callbacks)
        add_invocation(footprint, callback);
}

Footprint *footprint_of(Arena *arena, const Prototype *prototype, unsigned uses, const Reach *reach,
                        const Shape *stream)
{
    Footprint *footprint = ARENA_NEW(arena, Footprint);
    *footprint =
        (Footprint){arena, prototype, uses, arena_list(arena), arena_list(arena), NULL, reach->is_open};
    if (stream)
        add_cell(footprint, (Cell){.kind = CELL_REFERRED,
                                   .shape = stream,
                                   .writes = !parameter(footprint, 0)->is_const,
                                   .is_new = prototype->is_constructor});
    for (int i = stream ? 1 : 0; i < (int)prototype->parameters->len; i++)
        add_argument(footprint, i);
    join_ranges(footprint);
    if (uses & USE_MAKES && prototype->result->element)
        add_new(footprint, CELL_FRESH, prototype->result->element);
    if (is_class(prototype->result))
        footprint->result = add_new(footprint, CELL_RESULT, prototype->result);
    add_invocations(footprint, reach);
    return footprint->is_beyond ? NULL : footprint;
}
