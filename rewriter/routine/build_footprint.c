/* Turns a footprint into loads, stores and a loop of callbacks. All addresses are computed first, from the
 * values that the call starts with. */
#include "routine/build_standard.h"

#include "base/each.h"

static const Type pointer_type = {TYPE_POINTER, 64}, size_type = {TYPE_SIGNED, 64};

/* ---- Addresses ---- */

static Node *address_of(StandardCall *call, Cell *cell);

static Node *size_node(const StandardCall *call, const Shape *shape)
{
    return shape->size > 0 ? build_integer(call->builder, shape->size) : NULL;
}

/* The pointer that a cell holds, or by which it owns its elements. */
static Node *value_of(StandardCall *call, Cell *cell)
{
    if (!cell->value)
        cell->value = cell->kind == CELL_ARGUMENT
                          ? call->arguments->pdata[cell->index]
                          : call_load_pointer(call, address_of(call, cell), !cell->pointee);
    return cell->value;
}

/* A view of two words has its pointer in one, and the number of its elements in the other. */
static Node *length_of_view(StandardCall *call, const Cell *element)
{
    Builder *builder = call->builder;
    const Cell *pointer = element->parent;
    Cell *view = pointer->kind == CELL_MEMBER ? pointer->parent : NULL;
    if (!view || standard_family(view->shape) != FAMILY_VIEW || view->shape->size != 2 * sizeof(void *) ||
        view->is_many || element->shape->size <= 0)
        return NULL;
    Node *address = build_binary(builder, OP_ADD, pointer_type, address_of(call, view),
                                 build_integer(builder, (gint64)sizeof(void *) - pointer->offset));
    Node *count = call_load(call, (Type){TYPE_UNSIGNED, 64}, address, build_integer(builder, sizeof(void *)));
    return build_binary(builder, OP_MULTIPLY, size_type,
                        build_binary(builder, OP_CONVERT, size_type, count, NULL),
                        build_integer(builder, element->shape->size));
}

/* NULL unless the cell is an element of a range whose end is known. */
static Node *length_of(StandardCall *call, const Cell *cell)
{
    if (cell->kind != CELL_TARGET || !cell->parent->end)
        return cell->kind == CELL_TARGET ? length_of_view(call, cell) : NULL;
    Node *end = value_of(call, (Cell *)cell->parent->end);
    return build_binary(call->builder, OP_SUBTRACT, size_type, end, value_of(call, cell->parent));
}

/* A callback may change the functor that the library has copied. */
static Node *copy_of_argument(StandardCall *call, const Cell *cell)
{
    Node *argument = call->arguments->pdata[cell->index];
    if (argument->op == OP_LOAD && !call->footprint->invocations->len)
        return argument->in[IN_ADDRESS];
    Node *copy = call_temporary(call, cell->shape);
    build_store(call->builder, copy, size_node(call, cell->shape), argument)->type =
        (Type){TYPE_AGGREGATE, 0};
    return copy;
}

static Node *allocate(const StandardCall *call, Node *size)
{
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    g_ptr_array_add(arguments, size);
    return build_library_call(call->builder, libc_find("_Znwm"), call->stmt->callee_name, arguments,
                              pointer_type);
}

static Node *target_of(StandardCall *call, const Cell *cell)
{
    Node *start = value_of(call, cell->parent), *length = length_of(call, cell);
    if (length)
        start = build_binary(call->builder, OP_WITHIN, pointer_type, start, length);
    return cell->is_range ? call_step(call, start, NULL, cell->shape) : start;
}

static Node *find_address(StandardCall *call, Cell *cell)
{
    Builder *builder = call->builder;
    switch (cell->kind) {
    case CELL_COPIED:
        return copy_of_argument(call, cell);
    case CELL_RESULT:
        return call_result_place(call);
    case CELL_TEMPORARY:
        return call_temporary(call, cell->shape);
    case CELL_FRESH:
        return allocate(call, build_integer(builder, MAX(cell->shape->size, 1)));
    case CELL_MEMBER: {
        Node *whole = address_of(call, cell->parent);
        return cell->offset
                   ? build_binary(builder, OP_ADD, pointer_type, whole, build_integer(builder, cell->offset))
                   : whole;
    }
    case CELL_ITEM: {
        Node *array = address_of(call, cell->parent), *size = size_node(call, cell->parent->shape);
        array = size ? build_binary(builder, OP_WITHIN, pointer_type, array, size) : array;
        return call_step(call, array, NULL, cell->shape);
    }
    case CELL_STORAGE:
        return call_step(call, value_of(call, cell->parent), NULL, cell->shape);
    case CELL_TARGET:
        return target_of(call, cell);
    default:
        return call->stream && !cell->index ? call->stream : call->arguments->pdata[cell->index];
    }
}

static Node *address_of(StandardCall *call, Cell *cell)
{
    if (!cell->address)
        cell->address = find_address(call, cell);
    return cell->address;
}

/* A position that the call hands out may be moved out of the range that it was found in. */
static Node *position_in(StandardCall *call, Cell *cell)
{
    return cell->kind == CELL_TARGET && cell->is_range
               ? call_step(call, value_of(call, cell->parent), NULL, cell->shape)
               : address_of(call, cell);
}

/* ---- The bytes ---- */

static bool is_null(StandardCall *call, const Cell *cell)
{
    return cell->parent &&
           (is_null(call, cell->parent) ||
            (cell->parent->kind == CELL_ARGUMENT && node_is_integer(value_of(call, cell->parent), NULL)));
}

/* Members lie in their objects, and an empty class has no bytes of its own. */
static bool has_own_bytes(StandardCall *call, const Cell *cell)
{
    bool is_empty = cell->shape->kind == SHAPE_CLASS && !cell->shape->members->len && cell->shape->size <= 1;
    return cell->kind != CELL_ARGUMENT && cell->kind != CELL_COPIED && cell->kind != CELL_MEMBER &&
           cell->kind != CELL_ITEM && !cell->is_untouched && !is_empty && !is_null(call, cell);
}

typedef struct {
    Cell *cell;
    Node *address, *size;
    bool is_text;
} Bytes;

/* The characters that a member of a string is given end at their terminator, unless a count follows. */
static bool is_text(const StandardCall *call, const Cell *cell)
{
    const GPtrArray *parameters = call->prototype->parameters;
    return cell->kind == CELL_TARGET && cell->parent->kind == CELL_ARGUMENT && !cell->parent->end &&
           !cell->writes && cell->shape->size == 1 && cell->index >= 0 &&
           (call->stream || g_str_has_prefix(call->prototype->name, "operator+") ||
            g_str_has_prefix(call->prototype->name, "operator=") ||
            standard_family(call->prototype->owner) == FAMILY_STRING) &&
           (cell->index + 1 == (int)parameters->len ||
            ((const Shape *)parameters->pdata[cell->index + 1])->kind == SHAPE_REFERENCE);
}

static Bytes bytes_of(StandardCall *call, Cell *cell)
{
    Node *length = length_of(call, cell);
    if (cell->kind == CELL_STORAGE || length || is_text(call, cell))
        return (Bytes){cell, value_of(call, cell->parent), length, is_text(call, cell)};
    return (Bytes){cell, address_of(call, cell), size_node(call, cell->shape), false};
}

/* The bits of a vector<bool> lie in words. Whoever writes a container's own words does so without a type, or
 * as pointers. */
static Type type_of(const Cell *cell, bool writes)
{
    const Shape *shape = cell->shape;
    if (shape->kind == SHAPE_NUMBER && shape->type.bits > 8)
        return shape->type;
    return !writes && standard_owns(standard_family(shape)) && cell->kind != CELL_STORAGE ? pointer_type
                                                                                          : (Type){0};
}

static void touch_bytes(StandardCall *call, const Bytes *bytes, bool writes)
{
    const Cell *cell = bytes->cell;
    if (writes ? !cell->writes : cell->is_new)
        return;
    Type type = type_of(cell, writes);
    Node *access = writes ? call_store(call, bytes->address, bytes->size, NULL)
                          : call_load(call, type, bytes->address, bytes->size);
    access->type = type;
    access->has_plain_type = type.bits > 0;
    access->partly = !cell->is_new || cell->is_many;
    access->string = bytes->is_text;
    access->is_unwatched =
        cell->kind == CELL_STORAGE && standard_family(cell->parent->shape) == FAMILY_STRING;
    if (cell->kind == CELL_TARGET && standard_family(cell->parent->shape) == FAMILY_SHARED)
        access->releaser = cell->parent->address;
    access->draws = writes && standard_family(cell->shape) == FAMILY_GENERATOR;
}

/* ---- Pointers that move ---- */

static bool stems_from(const Cell *cell, CellKind kind)
{
    while (cell->parent && cell->kind != kind)
        cell = cell->parent;
    return cell->kind == kind;
}

static bool is_source(StandardCall *call, const Cell *cell)
{
    return !stems_from(cell, CELL_RESULT) && !cell->is_last && !is_null(call, cell);
}

/* Node: the objects of a type. A container hands out its own elements, and a map the second of a pair. */
static GPtrArray *objects_of(StandardCall *call, const Shape *shape)
{
    bool is_own = standard_owns(standard_family(call->prototype->owner)) && call->prototype->is_method;
    GPtrArray *objects = arena_list(call->footprint->arena);
    Cell *own = NULL;
    EACH (Cell, cell, call->footprint->cells)
        if (is_own && cell->index == 0 && cell->shape->id == shape->id && !stems_from(cell, CELL_TARGET))
            own = cell;
    EACH (Cell, cell, call->footprint->cells) {
        bool is_end = cell->is_untouched && cell->kind == CELL_TARGET;
        if (own ? cell == own
                : cell->shape->id == shape->id && cell->is_many && !is_end && is_source(call, cell))
            g_ptr_array_add(objects, position_in(call, cell));
    }
    return objects;
}

/* Node: what a pointer that the call stores can be. */
static GPtrArray *sources_of(StandardCall *call, const Cell *slot)
{
    GPtrArray *sources =
        stems_from(slot, CELL_RESULT) ? objects_of(call, slot->pointee) : arena_list(call->footprint->arena);
    if (slot->is_last)
        g_ptr_array_add(sources, call_unknown(call, pointer_type));
    EACH (Cell, cell, slot->is_last || (sources->len && !slot->is_data) ? NULL : call->footprint->cells) {
        if (!is_source(call, cell))
            continue;
        if (cell->pointee && !cell->is_new && (cell != slot || !slot->is_many) &&
            footprint_converts(cell->pointee, slot->pointee)) {
            Node *value = value_of(call, cell);
            bool moves = stems_from(slot, CELL_RESULT) && !slot->is_data && !slot->shape->runs_code;
            g_ptr_array_add(sources, moves ? call_step(call, value, NULL, slot->pointee) : value);
        }
        bool can_be_named = cell->kind == CELL_FRESH || (cell->index >= call->prototype->is_method &&
                                                         call->footprint->uses & USE_FORWARDS);
        if (can_be_named && cell->shape->id == slot->pointee->id && !stems_from(cell, CELL_TARGET))
            g_ptr_array_add(sources, address_of(call, cell));
    }
    return sources;
}

/* Node: a container can take over the storage of another that the call changes. */
static GPtrArray *storage_for(StandardCall *call, const Cell *owner)
{
    GPtrArray *sources = arena_list(call->footprint->arena);
    EACH (Cell, cell, call->footprint->cells)
        if (cell->index != owner->index && cell->shape->id == owner->shape->id && cell->writes &&
            !cell->is_new && !cell->is_untouched &&
            (cell->index > 0 || !call->prototype->is_method || call->footprint->uses & USE_WRITES))
            g_ptr_array_add(sources, value_of(call, cell));
    return sources;
}

static Node *any_of(const StandardCall *call, const GPtrArray *pointers)
{
    if (pointers->len == 1)
        return pointers->pdata[0];
    Node *join = build_opaque_call(call->builder, NULL, pointers, pointer_type, HAZARD_NONE);
    join->op = OP_UNKNOWN;
    return join;
}

typedef struct {
    Cell *cell;
    GPtrArray *sources;
} Move;

static Move move_into(StandardCall *call, Cell *cell)
{
    bool owns = standard_owns(standard_family(cell->shape));
    if (!cell->writes || cell->is_untouched || is_null(call, cell) || (!owns && !cell->pointee))
        return (Move){NULL, NULL};
    Move move = {cell, owns ? storage_for(call, cell) : sources_of(call, cell)};
    if (!owns && !move.sources->len && !cell->is_many) {
        bool is_position = stems_from(cell, CELL_RESULT) && !cell->is_data && !cell->shape->runs_code;
        g_ptr_array_add(move.sources,
                        is_position ? call_unknown(call, pointer_type) : build_integer(call->builder, 0));
        ((Node *)move.sources->pdata[0])->type = pointer_type;
    }
    if (move.sources->len)
        address_of(call, cell);
    return move;
}

static void store_pointers(StandardCall *call, const Move *move)
{
    Cell *cell = move->cell;
    if (cell->pointee && !cell->is_many) {
        Node *value = any_of(call, move->sources);
        call_store(call, cell->address, build_integer(call->builder, sizeof(void *)), value);
        return;
    }
    EACH (Node, source, move->sources) {
        Node *store = call_store(call, cell->address, build_integer(call->builder, sizeof(void *)), source);
        store->partly = true;
        store->owns = !cell->pointee;
    }
}

/* ---- Callbacks ---- */

typedef struct {
    const Invocation *invocation;
    guint round; /* which of its choices each parameter takes */
} Turn;

static guint rounds_of(const Invocation *invocation)
{
    guint rounds = 1;
    EACH (GPtrArray, choices, invocation->choices)
        rounds = MAX(rounds, choices->len);
    return rounds;
}

static Node *pass(StandardCall *call, const Prototype *prototype, guint index, Cell *cell)
{
    const Shape *shape = prototype->parameters->pdata[index];
    if (!cell)
        return call_unknown(call, shape->type);
    if (shape->kind == SHAPE_POINTER && (index || !prototype->is_method))
        return cell->kind == CELL_ARGUMENT ? value_of(call, cell)
                                           : call_load_pointer(call, cell->address, false);
    if (shape_is_pointer(shape) || shape->runs_code)
        return cell->address;
    Node *copy = call_load(call, shape->type, cell->address, size_node(call, shape));
    copy->has_plain_type = false;
    return copy;
}

/* A function that the call is given by name, or else one that is not known. */
static Node *callee_of(const StandardCall *call, const Callback *callback)
{
    Node *given = NULL;
    int count = 0;
    EACH (Cell, cell, call->footprint->cells)
        count += cell->pointee && cell->pointee->kind == SHAPE_FUNCTION;
    EACH (Node, argument, call->arguments)
        given = node_source(argument)->op == OP_FUNCTION ? argument : given;
    if (!callback->function)
        return given && count == 1 ? given : call_unknown(call, pointer_type);
    Node *callee = build_node(call->builder, OP_FUNCTION, pointer_type, 0);
    callee->function = callback->function;
    return callee;
}

static void take_turn(StandardCall *call, Turn turn)
{
    Builder *builder = call->builder;
    const Invocation *invocation = turn.invocation;
    const Prototype *prototype = invocation->callback->prototype;
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    EACH (GPtrArray, choices, invocation->choices)
        g_ptr_array_add(arguments, pass(call, prototype, arguments->len,
                                        choices->len ? choices->pdata[turn.round % choices->len] : NULL));
    CallingBack outer = builder->calling_back;
    builder->calling_back =
        (CallingBack){call->stmt, invocation->result ? invocation->result->address : NULL};
    Node *result =
        build_call_of(builder, callee_of(call, invocation->callback), arguments, prototype->result->type);
    builder->calling_back = outer;
    builder->stmt = call->stmt;
    if (result && !builder->again)
        build_binary(builder, OP_UNKNOWN, size_type, result, NULL);
}

static RoutineLoop *open_loop(const StandardCall *call)
{
    Builder *builder = call->builder;
    RoutineBlock *before = builder->block;
    Loop *text = ARENA_NEW(builder->arena, Loop);
    *text = (Loop){
        .function = builder->active->frame->function, .header = before->block, .place = call->stmt->place};
    RoutineLoop *loop = ARENA_NEW(builder->arena, RoutineLoop);
    *loop = (RoutineLoop){.loop = text,
                          .frame = builder->active->frame,
                          .parent = before->loop,
                          .depth = before->loop ? before->loop->depth + 1 : 1,
                          .exits = arena_list(builder->arena)};
    g_ptr_array_add(builder->routine->loops, loop);
    builder->block = loop->header = build_block(builder, before->block, loop);
    build_edge(before, loop->header);
    build_binary(builder, OP_BRANCH, (Type){0}, call_unknown(call, (Type){TYPE_UNSIGNED, 1}), NULL);
    return loop;
}

/* The callbacks run in any order, any number of times. */
static void call_back(StandardCall *call)
{
    Builder *builder = call->builder;
    const Block *block = builder->block->block;
    const RoutineLoop *loop = open_loop(call);
    RoutineBlock *fork = builder->block = build_block(builder, block, loop),
                 *latch = build_block(builder, block, loop);
    build_edge(loop->header, fork);
    build_node(builder, OP_SWITCH, (Type){0}, 0);
    EACH (Invocation, invocation, call->footprint->invocations)
        for (guint round = 0; round < rounds_of(invocation) && !builder->again; round++) {
            build_edge(fork, builder->block = build_block(builder, block, loop));
            guint inputs = call->inputs->len;
            take_turn(call, (Turn){invocation, round});
            g_ptr_array_set_size(call->inputs, (int)inputs);
            build_edge(builder->block, latch);
        }
    build_edge(fork, latch);
    build_edge(latch, loop->header);
    build_edge(loop->header, builder->block = build_block(builder, block, loop->parent));
}

static void prepare_callbacks(StandardCall *call)
{
    EACH (Invocation, invocation, call->footprint->invocations) {
        if (invocation->result)
            address_of(call, invocation->result);
        EACH (GPtrArray, choices, invocation->choices)
            EACH (Cell, cell, choices)
                if (cell->kind != CELL_ARGUMENT)
                    address_of(call, cell);
    }
}

/* ---- The call ---- */

/* Whether a lack of memory can be caught depends on the size that is asked for. */
static void note_growth(const StandardCall *call)
{
    EACH (Cell, cell, call->prototype->is_destructor ? NULL : call->footprint->cells) {
        Family family = standard_family(cell->shape);
        if (cell->writes && !cell->is_many && (family == FAMILY_VECTOR || family == FAMILY_STRING)) {
            allocate(call, call_unknown(call, size_type));
            return;
        }
    }
}

/* NULL unless the call returns a pointer or a reference. */
static Node *returned_pointer(StandardCall *call)
{
    const Shape *result = call->prototype->result;
    if (!shape_is_pointer(result))
        return NULL;
    const Shape *first = call->arguments->len ? call->prototype->parameters->pdata[0] : NULL;
    if (call->stream ||
        (result->kind != SHAPE_POINTER && first && first->target && first->target->id == result->target->id))
        return call->arguments->pdata[0];
    return any_of(call, objects_of(call, result->target));
}

Node *build_footprint(StandardCall *call)
{
    g_autoptr(GArray) touched = g_array_new(FALSE, FALSE, sizeof(Bytes));
    g_autoptr(GArray) moves = g_array_new(FALSE, FALSE, sizeof(Move));
    EACH (Cell, cell, call->footprint->cells) {
        if (has_own_bytes(call, cell))
            g_array_append_vals(touched, (Bytes[]){bytes_of(call, cell)}, 1);
        Move move = move_into(call, cell);
        if (move.cell)
            g_array_append_val(moves, move);
    }
    Node *pointer = returned_pointer(call);
    prepare_callbacks(call);
    note_growth(call);
    for (int writes = 0; writes < 2; writes++)
        for (guint i = 0; i < touched->len; i++)
            touch_bytes(call, &g_array_index(touched, Bytes, i), writes);
    for (guint i = 0; i < moves->len; i++)
        store_pointers(call, &g_array_index(moves, Move, i));
    if (call->reach->real_stmt)
        call_unknown(call, (Type){TYPE_REAL, 64})->stmt = call->reach->real_stmt;
    if (call->footprint->invocations->len)
        call_back(call);
    Node *outcome =
        call_outcome(call, pointer || call->footprint->result ? size_type : call->prototype->result->type);
    return call->footprint->result ? NULL : pointer ? pointer : outcome;
}
