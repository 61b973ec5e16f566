/* Turns the operands and plain statements of the model into nodes. */
#include "routine/build.h"

#include "routine/names.h"
#include "routine/operands.h"
#include "routine/standard.h"

static const Type pointer_type = {TYPE_POINTER, 64}, size_type = {TYPE_SIGNED, 64},
                  truth_type = {TYPE_UNSIGNED, 1};

static Op op_of(const char *code)
{
    static const struct {
        const char *code;
        Op op;
    } ops[] = {
        {"nop_expr", OP_CONVERT},
        {"convert_expr", OP_CONVERT},
        {"plus_expr", OP_ADD},
        {"pointer_plus_expr", OP_ADD},
        {"minus_expr", OP_SUBTRACT},
        {"pointer_diff_expr", OP_SUBTRACT},
        {"mult_expr", OP_MULTIPLY},
        {"trunc_div_expr", OP_DIVIDE},
        {"exact_div_expr", OP_DIVIDE},
        {"trunc_mod_expr", OP_REMAINDER},
        {"negate_expr", OP_NEGATE},
        {"lshift_expr", OP_SHIFT_LEFT},
        {"rshift_expr", OP_SHIFT_RIGHT},
        {"bit_and_expr", OP_AND},
        {"bit_ior_expr", OP_OR},
        {"bit_xor_expr", OP_XOR},
        {"bit_not_expr", OP_NOT},
        {"min_expr", OP_MIN},
        {"max_expr", OP_MAX},
        {"abs_expr", OP_ABS},
        {"lt_expr", OP_LESS},
        {"le_expr", OP_AT_MOST},
        {"gt_expr", OP_GREATER},
        {"ge_expr", OP_AT_LEAST},
        {"eq_expr", OP_EQUAL},
        {"ne_expr", OP_UNEQUAL},
        {"paren_expr", OP_COPY},
        {"float_expr", OP_CONVERT},
        {"fix_trunc_expr", OP_CONVERT},
        {"rdiv_expr", OP_DIVIDE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(ops); i++)
        if (strcmp(ops[i].code, code) == 0)
            return ops[i].op;
    return OP_UNKNOWN;
}

bool build_keeps_variable(const Builder *builder, const Variable *variable)
{
    const Activation *active = builder->active;
    return (!active->caller || (active->keeps_numbers && variable->type.kind != TYPE_POINTER)) &&
           variable->name && variable != variable->function->result;
}

bool build_is_register(const Builder *builder, const Value *value)
{
    const Variable *variable = value->variable;
    return variable && build_keeps_variable(builder, variable);
}

static Node *register_address(Builder *builder, const Variable *variable)
{
    Object *object = build_variable(builder, variable);
    object->in_register = true;
    return build_address(builder, object);
}

static Node *size_node(Builder *builder, gint64 size)
{
    return size < 0 ? NULL : build_integer(builder, size);
}

static Node *build_value(Builder *builder, const Value *value)
{
    const Frame *frame = builder->active->frame;
    const Variable *variable = value->variable;
    if (build_is_register(builder, value))
        return build_load(builder, value->type, register_address(builder, variable),
                          size_node(builder, variable->size));
    Node *known = builder->active->values[value - frame->function->values];
    guint index;
    if (known)
        return known;
    if (variable && variable == frame->function->result && builder->active->result_address)
        return builder->active->result_address;
    if (variable && g_ptr_array_find(frame->function->variables, variable, &index) &&
        (int)index < frame->function->parameter_count)
        return frame->parameters[index];
    return build_node(builder, OP_UNKNOWN, value->type, 0);
}

static bool is_in_first_row(const Reference *reference, int at)
{
    const Operand *row = at ? reference->steps[at - 1].index : NULL;
    if (at)
        return row && row->kind == OPERAND_INTEGER && !row->integer;
    const Value *pointer = reference->pointer ? reference->pointer->value : NULL;
    return !pointer || !pointer->definition || g_strcmp0(pointer->definition->code, "pointer_plus_expr") != 0;
}

static bool has_product(const Operand *index)
{
    const Stmt *stmt = index->value ? index->value->definition : NULL;
    bool is_computed = stmt && stmt->kind == STMT_ASSIGN && stmt->code;
    for (int i = 0; is_computed && i < stmt->operand_count; i++)
        if (strcmp(stmt->code, "mult_expr") == 0 ||
            (stmt->operands[i].value && !stmt->operands[i].value->variable &&
             has_product(&stmt->operands[i])))
            return true;
    return false;
}

/* &a[0][k] is a common way to reach a number in any row, and &a[0][i * n + j] to reach any element. */
static bool may_leave_row(const Reference *reference, int at, const Node *stride)
{
    gint64 bytes;
    bool is_number = node_is_integer(stride, &bytes) && bytes <= (gint64)sizeof(double);
    return is_in_first_row(reference, at) && (is_number || has_product(reference->steps[at].index));
}

static Node *add_subscript(Builder *builder, Node *address, const Reference *reference, int at,
                           bool is_access)
{
    const Step *step = &reference->steps[at];
    Node *stride = build_operand(builder, step->stride);
    if (step->scale > 1)
        stride = build_binary(builder, OP_MULTIPLY, size_type, stride, build_integer(builder, step->scale));
    /* &a[0][0] is often used to walk all of `a`, so only an access is held to its array. */
    if (is_access && address->op == OP_ADDRESS && address->object->size) {
        address = build_binary(builder, OP_WITHIN, pointer_type, address, address->object->size);
    } else if (step->last && is_access) {
        Node *count = build_binary(builder, OP_ADD, size_type, build_operand(builder, step->last),
                                   build_integer(builder, 1));
        address = build_binary(builder, OP_WITHIN, pointer_type, address,
                               build_binary(builder, OP_MULTIPLY, size_type, count, stride));
    }
    Node *offset = build_binary(builder, OP_MULTIPLY, size_type, build_operand(builder, step->index), stride);
    Node *element = build_binary(builder, OP_ADD, pointer_type, address, offset);
    /* The subscript of an address is still held to its row. Here `integer` is the length of that. */
    if (!is_access && step->last && step->last->kind == OPERAND_INTEGER && address->op != OP_ADDRESS &&
        !may_leave_row(reference, at, stride) && element->op == OP_ADD && element->in[1] == offset &&
        offset->op == OP_MULTIPLY)
        element->integer = step->last->integer + 1;
    return element;
}

static Node *origin_of(Builder *builder, const Reference *reference)
{
    if (reference->pointer)
        return build_operand(builder, reference->pointer);
    return build_address(builder, reference->variable
                                      ? build_variable(builder, reference->variable)
                                      : build_object(builder, OBJECT_CONSTANT, reference->text));
}

static Node *take_steps(Builder *builder, Node *address, const Reference *reference, bool is_access)
{
    for (int i = 0; i < reference->step_count; i++) {
        const Step *step = &reference->steps[i];
        if (step->index)
            address = add_subscript(builder, address, reference, i, is_access);
        else if (step->offset)
            address =
                build_binary(builder, OP_ADD, pointer_type, address, build_integer(builder, step->offset));
    }
    if (reference->member_array && reference->size > 0)
        address =
            build_binary(builder, OP_WITHIN, pointer_type, address, build_integer(builder, reference->size));
    return address;
}

Node *build_reference(Builder *builder, const Reference *reference)
{
    const Frame *frame = builder->active->frame;
    Node *origin = origin_of(builder, reference), *address = take_steps(builder, origin, reference, false);
    bool names_member = !function_is_system(frame->function) && frame->function->unit->has_shapes &&
                        reference_has_field(reference);
    /* An iterator is made from a reference to the vector's pointer. */
    if (names_member || standard_names_storage(reference)) {
        address = build_binary(builder, OP_COPY, pointer_type, address, NULL);
        address->reference = reference;
        address->origin = names_member ? origin : NULL;
    }
    return address;
}

/* A load, or a store of `value`. */
static Node *build_access(Builder *builder, const Operand *operand, Node *value)
{
    Node *origin = origin_of(builder, operand->reference);
    Node *address = take_steps(builder, origin, operand->reference, true);
    bool is_whole_array = origin->op == OP_ADDRESS && origin->object->size &&
                          origin->object->variable->size == operand->reference->size &&
                          !operand->reference->step_count;
    Node *size = is_whole_array ? origin->object->size : size_node(builder, operand->reference->size);
    Node *access = value ? build_store(builder, address, size, value)
                         : build_load(builder, operand->type, address, size);
    access->origin = origin;
    access->type = operand->type;
    access->reference = operand->reference;
    access->partly = operand->reference->is_bit_field;
    access->hazard = operand->reference->is_volatile ? HAZARD_VOLATILE : HAZARD_NONE;
    access->owns = operand->type.kind == TYPE_POINTER && builder->active->frame->function->unit->has_shapes &&
                   standard_storage_of(access);
    return access;
}

/* Nothing writes a virtual table. */
static Node *build_read(Builder *builder, const Operand *operand)
{
    const Reference *reference = operand->reference;
    const char *field = reference->step_count ? reference->steps[reference->step_count - 1].field : NULL;
    Node *load = build_access(builder, operand, NULL);
    return field && g_str_has_prefix(field, "_vptr.")
               ? build_address(builder, build_object(builder, OBJECT_CONSTANT, NULL))
               : load;
}

Node *build_operand(Builder *builder, const Operand *operand)
{
    Node *node = operand->kind == OPERAND_INTEGER ? build_generic_constant(builder, operand) : NULL;
    if (node)
        return node;
    switch (operand->kind) {
    case OPERAND_VALUE:
        return build_value(builder, operand->value);
    case OPERAND_ADDRESS:
        return build_reference(builder, operand->reference);
    case OPERAND_MEMORY:
        return build_read(builder, operand);
    case OPERAND_FUNCTION:
        node = build_node(builder, OP_FUNCTION, operand->type, 0);
        node->function = operand;
        return node;
    case OPERAND_REAL:
        node = build_node(builder, OP_REAL, operand->type, 0);
        node->real = operand->real;
        return node;
    default:
        node = build_node(builder,
                          operand->kind == OPERAND_INTEGER || !operand->integer ? OP_INTEGER : OP_UNKNOWN,
                          operand->type, 0);
        node->integer = operand->integer;
        return node;
    }
}

void build_assignment(Builder *builder, const Operand *target, Node *value)
{
    if (target->kind == OPERAND_MEMORY) {
        build_access(builder, target, value);
    } else if (build_is_register(builder, target->value)) {
        const Variable *variable = target->value->variable;
        build_store(builder, register_address(builder, variable), size_node(builder, variable->size), value)
            ->type = target->type;
    } else {
        builder->active->values[target->value - builder->active->frame->function->values] = value;
    }
}

static Node *build_operation(Builder *builder, const Stmt *stmt, Op op, Type type)
{
    g_autofree Node **inputs = g_new(Node *, stmt->operand_count + 1);
    for (int i = 0; i < stmt->operand_count; i++)
        inputs[i] = build_operand(builder, &stmt->operands[i]);
    bool is_unary = op == OP_CONVERT || op == OP_COPY || op == OP_NEGATE || op == OP_NOT || op == OP_ABS;
    bool is_arithmetic = op >= OP_COPY && op <= OP_UNEQUAL;
    if (is_arithmetic && stmt->operand_count != (is_unary ? 1 : 2))
        op = OP_UNKNOWN;
    Node *node = build_node(builder, build_generic_op(builder, stmt, op), type, stmt->operand_count);
    for (int i = 0; i < stmt->operand_count; i++)
        node->in[i] = inputs[i];
    return node;
}

static void build_return(Builder *builder, const Stmt *stmt)
{
    Node *value = stmt->operand_count ? build_operand(builder, &stmt->operands[0]) : NULL;
    if (!builder->active->caller)
        build_binary(builder, OP_RETURN, (Type){0}, value ? value : build_integer(builder, 0), NULL);
    else if (value)
        g_ptr_array_add(builder->active->returns, build_binary(builder, OP_COPY, value->type, value, NULL));
}

static void build_clobber(Builder *builder, const Operand *target)
{
    if (target->kind != OPERAND_MEMORY)
        return;
    Node *address = build_reference(builder, target->reference);
    build_store(builder, address, size_node(builder, target->reference->size), NULL)->op = OP_CLOBBER;
}

void build_stmt(Builder *builder, const Stmt *stmt)
{
    builder->stmt = stmt;
    Node *value = NULL;
    switch (stmt->kind) {
    case STMT_ASSIGN:
        value = stmt->code ? build_operation(builder, stmt, op_of(stmt->code), stmt->result->type)
                           : build_operand(builder, &stmt->operands[0]);
        break;
    case STMT_CALL:
        value = build_call(builder, stmt);
        builder->stmt = stmt;
        break;
    case STMT_BRANCH:
        build_binary(builder, OP_BRANCH, (Type){0},
                     build_operation(builder, stmt, op_of(stmt->code), truth_type), NULL);
        break;
    case STMT_SWITCH:
        build_operation(builder, stmt, OP_SWITCH, (Type){0});
        break;
    case STMT_RETURN:
        build_return(builder, stmt);
        break;
    case STMT_CLOBBER:
        build_clobber(builder, stmt->result);
        break;
    case STMT_ASM:
    case STMT_THROW:
        value = build_operation(builder, stmt, OP_CALL, (Type){0});
        value->hazard = stmt->kind == STMT_ASM ? HAZARD_ASSEMBLY : HAZARD_JUMP;
        value->name = stmt->kind == STMT_ASM ? "asm" : "throw";
        break;
    default:
        break;
    }
    if (value && stmt->result)
        build_assignment(builder, stmt->result, value);
}
