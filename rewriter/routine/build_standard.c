/* Lowers a call of the C++ library by its row. What only hands out a size or a position is exact. */
#include "routine/build_standard.h"

#include "base/each.h"
#include "routine/summary.h"

static const Type pointer_type = {TYPE_POINTER, 64}, size_type = {TYPE_SIGNED, 64},
                  count_type = {TYPE_UNSIGNED, 64};

/* Where a string has its length. The picture gives it to the other containers too. */
enum { OFFSET_OF_SIZE = 8 };

Node *call_unknown(const StandardCall *call, Type type)
{
    return build_node(call->builder, OP_UNKNOWN, type, 0);
}

Node *call_step(const StandardCall *call, Node *pointer, Node *count, const Shape *shape)
{
    Builder *builder = call->builder;
    count = count ? build_binary(builder, OP_CONVERT, size_type, count, NULL) : call_unknown(call, size_type);
    Node *size = build_integer(builder, shape ? MAX(shape->size, 1) : 1);
    return build_binary(builder, OP_ADD, pointer_type, pointer,
                        build_binary(builder, OP_MULTIPLY, size_type, count, size));
}

Node *call_load(StandardCall *call, Type type, Node *address, Node *size)
{
    Node *load = build_load(call->builder, type, address, size);
    load->effect = call->effect;
    load->name = call->stmt->callee_name;
    load->ordinal = ++call->loads;
    load->has_plain_type = type.bits > 8;
    g_ptr_array_add(call->inputs, load);
    return load;
}

Node *call_store(StandardCall *call, Node *address, Node *size, Node *value)
{
    Node *store = build_store(call->builder, address, size, value);
    store->effect = call->effect;
    store->name = call->stmt->callee_name;
    store->has_plain_type = value != NULL;
    return store;
}

Node *call_load_pointer(StandardCall *call, Node *address, bool owns)
{
    Node *load = call_load(call, pointer_type, address, build_integer(call->builder, sizeof(void *)));
    load->owns = owns;
    return load;
}

Node *call_temporary(const StandardCall *call, const Shape *shape)
{
    Builder *builder = call->builder;
    Variable *variable = ARENA_NEW(builder->routine->routines->arena, Variable);
    *variable = (Variable){.function = builder->active->frame->function,
                           .place = call->stmt->place,
                           .type = {TYPE_AGGREGATE, 0},
                           .size = MAX(shape->size, 1)};
    return build_address(builder, build_variable(builder, variable));
}

Node *call_result_place(const StandardCall *call)
{
    const Operand *target = call->stmt->result;
    return target && target->reference ? build_reference(call->builder, target->reference)
                                       : call_temporary(call, call->prototype->result);
}

Node *call_outcome(const StandardCall *call, Type type)
{
    Node *outcome = build_opaque_call(call->builder, NULL, call->inputs, size_type, HAZARD_NONE);
    outcome->op = OP_UNKNOWN;
    return build_binary(call->builder, type.kind == TYPE_POINTER ? OP_CONVERT : OP_UNKNOWN, type, outcome,
                        NULL);
}

static Node *argument(const StandardCall *call, guint index)
{
    return index < call->arguments->len ? call->arguments->pdata[index] : call_unknown(call, size_type);
}

/* A pointer, a reference, or an iterator whose first word is that pointer. */
static Node *give_position(StandardCall *call, Node *pointer)
{
    if (call->prototype->result->kind != SHAPE_CLASS)
        return pointer;
    call_store(call, call_result_place(call), build_integer(call->builder, sizeof(void *)), pointer);
    return NULL;
}

/* ---- Containers ---- */

static Node *size_of_container(StandardCall *call)
{
    Builder *builder = call->builder;
    Node *address = build_binary(builder, OP_ADD, pointer_type, argument(call, 0),
                                 build_integer(builder, OFFSET_OF_SIZE));
    return call_load(call, count_type, address, build_integer(builder, sizeof(guint64)));
}

static Node *lower_accessor(StandardCall *call, const StandardRow *row)
{
    Builder *builder = call->builder;
    if (row->action == ACTION_SIZE)
        return size_of_container(call);
    if (row->action == ACTION_EMPTY) {
        Node *size = size_of_container(call), *zero = build_integer(builder, 0);
        zero->type = count_type;
        return build_binary(builder, OP_EQUAL, call->prototype->result->type, size, zero);
    }
    Node *start = call_load_pointer(call, argument(call, 0), true);
    if (row->uses & USE_THROWS)
        size_of_container(call);
    if (row->action == ACTION_BEGIN)
        return give_position(call, start);
    Node *count = row->action == ACTION_END ? size_of_container(call) : argument(call, 1);
    return give_position(call, call_step(call, start, count, call->prototype->owner->element));
}

/* ---- Iterators of the picture ---- */

static const Shape *cursor_at(const StandardCall *call, guint index)
{
    const GPtrArray *parameters = call->prototype->parameters;
    const Shape *shape = index < parameters->len ? ((const Shape *)parameters->pdata[index])->target : NULL;
    return standard_family(shape) == FAMILY_CURSOR ? shape : NULL;
}

/* The outcome is not known, so no loop over such iterators counts as one that OpenMP can divide. */
static Node *compare_cursors(StandardCall *call)
{
    for (guint i = 0; i < 2; i++)
        call_load_pointer(call, argument(call, i), false);
    if (call->prototype->result->kind != SHAPE_CLASS)
        return call_outcome(call, call->prototype->result->type);
    call_store(call, call_result_place(call), build_integer(call->builder, call->prototype->result->size),
               NULL);
    return NULL;
}

static Node *lower_cursor(StandardCall *call)
{
    Builder *builder = call->builder;
    if (cursor_at(call, 0) && cursor_at(call, 1))
        return compare_cursors(call);
    guint own = cursor_at(call, 0) ? 0 : 1;
    const char *symbol = call->prototype->name + strlen("operator");
    Node *old = call_load_pointer(call, argument(call, own), false);
    if (g_str_equal(symbol, "*") || g_str_equal(symbol, "->"))
        return old;
    bool is_single = g_str_equal(symbol, "++") || g_str_equal(symbol, "--");
    Node *count = is_single ? build_integer(builder, 1) : argument(call, 1 - own);
    if (*symbol == '-')
        count = build_binary(builder, OP_NEGATE, size_type, count, NULL);
    Node *moved = call_step(call, old, count, cursor_at(call, own) ? cursor_at(call, own)->element : NULL);
    if (!is_single && symbol[1] != '=')
        return give_position(call, moved);
    call_store(call, argument(call, own), build_integer(builder, sizeof(void *)), moved);
    return call->prototype->result->kind == SHAPE_CLASS ? give_position(call, old) : argument(call, own);
}

/* ---- Streams ---- */

static bool takes_stream(const Prototype *prototype)
{
    const Shape *first = prototype->parameters->len ? prototype->parameters->pdata[0] : NULL;
    Family family = standard_family(first ? first->target : NULL);
    return family == FAMILY_STREAM || family == FAMILY_STRING_STREAM;
}

/* The address of the string stream that a pointer visibly leads into; or NULL. */
static Node *string_stream_at(const Node *pointer)
{
    Node *at = node_source(pointer);
    while (at->op == OP_ADD)
        at = node_source(at->in[0]);
    const Variable *variable = at->op == OP_ADDRESS ? at->object->variable : NULL;
    return variable && standard_family(variable->shape) == FAMILY_STRING_STREAM ? at : NULL;
}

/* The user's own manipulators and types bring code that is inlined. */
static bool has_plain_operands(const StandardCall *call)
{
    for (guint i = 1; i < call->arguments->len; i++) {
        const Shape *shape = call->prototype->parameters->pdata[i];
        const Node *value = node_source(call->arguments->pdata[i]);
        shape = shape->target ? shape->target : shape;
        if (shape->kind == SHAPE_FUNCTION
                ? value->op != OP_FUNCTION || !g_str_has_prefix(value->function->symbol, "_ZSt")
                : shape->members && standard_family(shape) != FAMILY_STRING &&
                      standard_family(shape) != FAMILY_VIEW &&
                      !(shape->standard && g_str_has_prefix(shape->standard, "_Set")))
            return false;
    }
    return true;
}

/* The row for what a function such as getline does to a stream that is not known to be a string's, where its
 * other operand is a string; or NULL. */
static const LibcFunction *row_for_stream(const StandardCall *call)
{
    const Prototype *prototype = call->prototype;
    const Shape *operand = prototype->parameters->len > 1 ? prototype->parameters->pdata[1] : NULL;
    if (prototype->is_method || !takes_stream(prototype) || !operand ||
        standard_family(operand->target) != FAMILY_STRING || string_stream_at(argument(call, 0)))
        return NULL;
    return libc_find(g_str_equal(prototype->name, "operator<<") ? "_ZNSo3putEc" : "_ZNSi3getEv");
}

/* ---- The call ---- */

static void add_rejection(StandardCall *call)
{
    Builder *builder = call->builder;
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    build_binary(builder, OP_BRANCH, (Type){0}, call_outcome(call, (Type){TYPE_UNSIGNED, 1}), NULL);
    RoutineBlock *before = builder->block, *after = build_block(builder, before->block, before->loop);
    build_edge(before, builder->block = build_block(builder, before->block, before->loop));
    builder->block->is_idle = true;
    build_library_call(builder, libc_find("_ZSt20__throw_out_of_rangePKc"), call->stmt->callee_name, none,
                       (Type){0});
    build_edge(builder->block, after);
    build_edge(before, after);
    builder->block = after;
}

static bool find_footprint(StandardCall *call, const StandardRow *row, Arena *arena)
{
    Reaches *reaches = call->builder->routine->routines->reaches;
    const Shape *stream = NULL;
    bool is_walked =
        row->action == ACTION_TOUCH && !takes_stream(call->prototype) && !(row->uses & USE_CLOSED);
    call->reach = (is_walked ? reach_of : reach_of_call_alone)(reaches, call->stmt);
    if (row->action != ACTION_TOUCH)
        return row->action != ACTION_UNKNOWN;
    if (row_for_stream(call)) {
        call->stream = argument(call, 0);
        stream = ((const Shape *)call->prototype->parameters->pdata[0])->target;
    } else if (takes_stream(call->prototype)) {
        call->stream =
            row->family == FAMILY_STRING_STREAM ? argument(call, 0) : string_stream_at(argument(call, 0));
        if (!call->stream || !has_plain_operands(call))
            return false;
        stream = row->family == FAMILY_STRING_STREAM ? call->prototype->owner
                                                     : call->stream->object->variable->shape;
    }
    call->footprint = footprint_of(arena, call->prototype, row->uses, call->reach, stream);
    return call->footprint != NULL;
}

static bool needs_picture(const Prototype *prototype)
{
    EACH (Shape, shape, prototype->parameters)
        if (shape->target && standard_is_pictured(standard_family(shape->target)) &&
            (prototype->is_method ? shape->target == prototype->owner
                                  : g_str_has_prefix(prototype->name, "operator")))
            return true;
    return false;
}

static Effect *effect_of(const StandardCall *call)
{
    Effect *effect = ARENA_NEW(call->builder->arena, Effect);
    GPtrArray *arguments = arena_list(call->builder->arena);
    g_ptr_array_extend(arguments, (GPtrArray *)call->arguments, NULL, NULL);
    *effect = (Effect){.stmts = call->reach->stmts, .call = call->stmt, .arguments = arguments};
    return effect;
}

bool build_standard(Builder *builder, const GPtrArray *arguments, Type type, Node **result)
{
    const Stmt *stmt = builder->stmt;
    const StandardRow *row = standard_row(stmt);
    if (!row)
        return false;
    g_autoptr(Arena) arena = arena_new();
    StandardCall call = {builder, stmt, stmt->prototype, arguments, .inputs = arena_list(arena)};
    if (!find_footprint(&call, row, arena)) {
        if (row->action == ACTION_TOUCH && !needs_picture(stmt->prototype))
            return false;
        *result = build_opaque_call(builder, stmt->callee_name, arguments, type, HAZARD_UNKNOWN);
        return true;
    }
    call.effect = effect_of(&call);
    if (call.footprint && row_for_stream(&call))
        build_library_call(builder, row_for_stream(&call), stmt->callee_name, arguments, pointer_type);
    EACH (Node, each, arguments)
        if (each->type.kind != TYPE_POINTER && each->type.kind != TYPE_AGGREGATE)
            g_ptr_array_add(call.inputs, each);
    *result = call.footprint                 ? build_footprint(&call)
              : row->action == ACTION_CURSOR ? lower_cursor(&call)
                                             : lower_accessor(&call, row);
    if (!builder->again && (row->uses & USE_THROWS || call.reach->throws))
        add_rejection(&call);
    return true;
}
