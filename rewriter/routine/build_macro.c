/* In a generic routine, a constant that macros give is computed from unknowns, at the routine's entry. What
 * holds there holds for every value of those macros. */
#include "routine/build.h"

#include "base/each.h"

static const Type size_type = {TYPE_SIGNED, 64};

static Node *entry_node(Routine *routine, Op op, Type type, Node *a, Node *b)
{
    Frame *frame = routine->frames->pdata[0];
    Node *node = routine_new_node(routine, op, type, (a != NULL) + (b != NULL));
    node->block = frame->entry;
    node->frame = frame;
    node->position = (int)frame->entry->nodes->len;
    g_ptr_array_add(frame->entry->nodes, node);
    for (int i = 0; i < node->count; i++)
        node->in[i] = i ? b : a;
    return node;
}

static Node *entry_integer(Routine *routine, gint64 value)
{
    Node *node = entry_node(routine, OP_INTEGER, size_type, NULL, NULL);
    node->integer = value;
    return node;
}

Node *routine_macro(Routine *routine, const Macro *macro)
{
    Node *node = g_hash_table_lookup(routine->macros, macro);
    if (!node) {
        node = entry_node(routine, OP_MACRO, macro->type, NULL, NULL);
        node->macro = macro;
        g_hash_table_insert(routine->macros, (void *)macro, node);
    }
    return node;
}

static bool is_free(const Generic *generic, const Formula *formula)
{
    return formula && (formula->macro ? !g_ptr_array_find(generic->fixed, formula->macro, NULL)
                                      : is_free(generic, formula->left) || is_free(generic, formula->right));
}

static Node *formula_node(Builder *builder, const Formula *formula, Type type)
{
    static const char signs[] = "+-*/%<>";
    static const Op ops[] = {OP_ADD,       OP_SUBTRACT,   OP_MULTIPLY,   OP_DIVIDE,
                             OP_REMAINDER, OP_SHIFT_LEFT, OP_SHIFT_RIGHT};
    Routine *routine = builder->routine;
    Generic *generic = routine->routines->generic;
    if (!is_free(generic, formula))
        return entry_integer(routine, formula->value);
    if (formula->macro) {
        if (!g_hash_table_contains(generic->users, formula->macro)) {
            g_hash_table_insert(generic->users, (void *)formula->macro,
                                (void *)builder->active->frame->function);
            g_ptr_array_add(generic->met, (Macro *)formula->macro);
        }
        return routine_macro(routine, formula->macro);
    }
    Node *left = formula_node(builder, formula->left, type),
         *right = formula_node(builder, formula->right, type);
    const char *sign = strchr(signs, formula->sign);
    return entry_node(routine, sign ? ops[sign - signs] : OP_UNKNOWN, type, left, right);
}

Node *build_generic_constant(Builder *builder, const Operand *constant)
{
    Routine *routine = builder->routine;
    const Routines *routines = routine->routines;
    const Formula *formula =
        routines->generic && constant->type.kind != TYPE_POINTER
            ? source_formula(routines->sources, builder->active->frame->function, constant)
            : NULL;
    if (!is_free(routines->generic, formula))
        return NULL;
    Node *value = formula_node(builder, formula, size_type);
    if (constant->type.bits < 32)
        return entry_node(routine, OP_CONVERT, constant->type, value, NULL);
    return entry_node(routine, OP_ADD, constant->type, value, entry_integer(routine, 0));
}

Op build_generic_op(Builder *builder, const Stmt *stmt, Op op)
{
    const Routines *routines = builder->routine->routines;
    if (!routines->generic || (op != OP_AND && op != OP_SHIFT_RIGHT) || stmt->operand_count != 2)
        return op;
    const Formula *formula = source_formula(routines->sources, stmt->block->function, &stmt->operands[1]);
    if (!is_free(routines->generic, formula) || formula->value == stmt->operands[1].integer)
        return op;
    return op == OP_AND ? OP_REMAINDER : OP_DIVIDE;
}

Node *build_generic_size(Builder *builder, const Variable *variable)
{
    Routine *routine = builder->routine;
    const Routines *routines = routine->routines;
    const Formula *length =
        routines->generic
            ? source_dimension(routines->sources, builder->active->frame->function->unit, variable)
            : NULL;
    if (!is_free(routines->generic, length))
        return NULL;
    Node *count = formula_node(builder, length, size_type);
    return entry_node(routine, OP_MULTIPLY, size_type, count, entry_integer(routine, variable->element_size));
}
