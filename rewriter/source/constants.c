/* Constant expressions as formulas over macros. They are followed through enumerators, `const` variables and
 * the `sizeof` of an array, since GCC folds all of those. */
#include "source/preprocessed.h"

enum { DEEPEST = 24 };

const Formula *formula_new(Arena *arena, char sign, const Formula *left, const Formula *right, gint64 value)
{
    Formula *formula = ARENA_NEW(arena, Formula);
    *formula = (Formula){sign, left, right, NULL, value};
    return formula;
}

bool formula_has_macro(const Formula *formula)
{
    return formula &&
           (formula->macro || formula_has_macro(formula->left) || formula_has_macro(formula->right));
}

void formula_add_macros(const Formula *formula, GPtrArray *macros)
{
    if (!formula)
        return;
    if (formula->macro)
        array_add_once(macros, formula->macro);
    formula_add_macros(formula->left, macros);
    formula_add_macros(formula->right, macros);
}

bool formula_is_exact(const Formula *formula)
{
    return !formula->sign ||
           (formula->sign != '?' && formula_is_exact(formula->left) && formula_is_exact(formula->right));
}

bool formula_equal(const Formula *a, const Formula *b)
{
    if (!a || !b)
        return a == b;
    return a->sign == b->sign && a->macro == b->macro && a->value == b->value &&
           formula_equal(a->left, b->left) && formula_equal(a->right, b->right);
}

static bool evaluate(CXCursor expression, gint64 *value)
{
    /* libclang crashes on the list that initializes a vector. */
    CXEvalResult result = expression.kind == CXCursor_InitListExpr ? NULL : clang_Cursor_Evaluate(expression);
    bool is_whole = result && clang_EvalResult_getKind(result) == CXEval_Int;
    *value = is_whole ? clang_EvalResult_getAsLongLong(result) : 0;
    if (result)
        clang_EvalResult_dispose(result);
    return is_whole;
}

static GArray *operands_of(CXCursor cursor)
{
    GArray *children = cursor_children(cursor);
    for (guint i = children->len; i-- > 0;)
        if (!clang_isExpression(CURSOR_AT(children, i).kind))
            g_array_remove_index(children, i);
    return children;
}

static const Formula *formula_of(Parsed *parsed, CXCursor expression, int depth);

/* Whatever else it is, it changes with these. */
static const Formula *some_function_of(Parsed *parsed, const GArray *operands, gint64 value, int depth)
{
    Arena *arena = parsed->sources->arena;
    const Formula *all = formula_new(arena, 0, NULL, NULL, value);
    for (guint i = 0; i < operands->len; i++) {
        const Formula *operand = formula_of(parsed, CURSOR_AT(operands, i), depth + 1);
        g_autoptr(GArray) inner = operand ? NULL : operands_of(CURSOR_AT(operands, i));
        operand = operand ? operand : some_function_of(parsed, inner, value, depth + 1);
        if (formula_has_macro(operand))
            all = formula_new(arena, '?', all, operand, value);
    }
    return all;
}

static const Formula *of_declaration(Parsed *parsed, CXCursor declaration, int depth)
{
    Arena *arena = parsed->sources->arena;
    gint64 distance = 0;
    if (declaration.kind == CXCursor_EnumConstantDecl && !cursor_is_system(declaration))
        declaration = chosen_anchor(declaration, &distance);
    g_autoptr(GArray) operands = operands_of(declaration);
    bool is_constant = declaration.kind == CXCursor_EnumConstantDecl || declaration.kind == CXCursor_VarDecl;
    const Formula *start = is_constant && operands->len
                               ? formula_of(parsed, CURSOR_AT(operands, operands->len - 1), depth + 1)
                               : NULL;
    return start && distance ? formula_new(arena, '+', start, formula_new(arena, 0, NULL, NULL, distance),
                                           start->value + distance)
                             : start;
}

/* For a part of a constant, such as `config.lag` or `steps[0]`: adds the first value of the whole. */
static void add_whole(CXCursor part, GArray *operands)
{
    if (part.kind != CXCursor_MemberRefExpr && part.kind != CXCursor_ArraySubscriptExpr)
        return;
    g_autoptr(GArray) inner = operands_of(part);
    CXCursor whole = inner->len ? cursor_bare(CURSOR_AT(inner, 0)) : clang_getNullCursor();
    CXCursor value = whole.kind == CXCursor_DeclRefExpr
                         ? clang_Cursor_getVarDeclInitializer(clang_getCursorReferenced(whole))
                         : clang_getNullCursor();
    if (clang_Cursor_isNull(value))
        add_whole(whole, operands);
    else
        g_array_append_val(operands, value);
}

static void add_dimensions(Parsed *parsed, CXCursor declaration, GPtrArray *dimensions, int depth)
{
    g_autoptr(GArray) children = cursor_children(declaration);
    CXCursor initializer = clang_Cursor_getVarDeclInitializer(declaration);
    for (guint i = children->len; i-- > 0 && depth < DEEPEST;) {
        CXCursor child = CURSOR_AT(children, i), type = clang_getCursorReferenced(child);
        const Formula *length = clang_isExpression(child.kind) && !clang_equalCursors(child, initializer)
                                    ? formula_of(parsed, child, depth + 1)
                                    : NULL;
        if (length)
            g_ptr_array_add(dimensions, (Formula *)length);
        else if (child.kind == CXCursor_TypeRef && type.kind == CXCursor_TypedefDecl)
            add_dimensions(parsed, type, dimensions, depth + 1);
    }
}

GPtrArray *constant_dimensions(Parsed *parsed, CXCursor declaration)
{
    GPtrArray *dimensions = arena_list(parsed->sources->arena);
    add_dimensions(parsed, declaration, dimensions, 0);
    return dimensions;
}

/* The size of a whole array is its first length times that of an element. */
static const Formula *of_size(Parsed *parsed, const GArray *operands, gint64 value)
{
    if (operands->len != 1)
        return NULL;
    CXCursor operand = CURSOR_AT(operands, 0);
    while (operand.kind == CXCursor_ParenExpr) {
        g_autoptr(GArray) inner = cursor_children(operand);
        operand = CURSOR_AT(inner, 0);
    }
    CXType type = clang_getCanonicalType(clang_getCursorType(operand));
    if (operand.kind != CXCursor_DeclRefExpr || type.kind != CXType_ConstantArray)
        return NULL;
    const GPtrArray *dimensions = constant_dimensions(parsed, clang_getCursorReferenced(operand));
    const Formula *length = dimensions->len ? dimensions->pdata[0] : NULL;
    if (!length || length->value <= 0 || length->value != clang_getArraySize(type))
        return NULL;
    Arena *arena = parsed->sources->arena;
    return formula_new(arena, '*', length, formula_new(arena, 0, NULL, NULL, value / length->value), value);
}

static const Formula *of_operator(Parsed *parsed, CXCursor expression, const GArray *operands, gint64 value,
                                  int depth)
{
    static const char *const exact[] = {"+", "-", "*", "/", "%", "<<", ">>", NULL};
    Arena *arena = parsed->sources->arena;
    const Formula *last = formula_of(parsed, CURSOR_AT(operands, operands->len - 1), depth + 1);
    if (expression.kind == CXCursor_UnaryOperator)
        return last && clang_getCursorUnaryOperatorKind(expression) == CXUnaryOperator_Minus
                   ? formula_new(arena, '-', formula_new(arena, 0, NULL, NULL, 0), last, value)
                   : NULL;
    const char *sign =
        clang_text(clang_getBinaryOperatorKindSpelling(clang_getCursorBinaryOperatorKind(expression)));
    const Formula *first = formula_of(parsed, CURSOR_AT(operands, 0), depth + 1);
    return first && last && g_strv_contains(exact, sign) ? formula_new(arena, *sign, first, last, value)
                                                         : NULL;
}

static const Formula *of_parts(Parsed *parsed, CXCursor expression, gint64 value, int depth)
{
    g_autoptr(GArray) operands = operands_of(expression);
    const Formula *formula = NULL;
    if (expression.kind == CXCursor_DeclRefExpr || expression.kind == CXCursor_MemberRefExpr)
        formula = of_declaration(parsed, clang_getCursorReferenced(expression), depth);
    else if (expression.kind == CXCursor_UnaryExpr)
        formula = of_size(parsed, operands, value);
    else if (operands->len &&
             (expression.kind == CXCursor_UnaryOperator || expression.kind == CXCursor_BinaryOperator))
        formula = of_operator(parsed, expression, operands, value, depth);
    else if (operands->len == 1 && expression.kind != CXCursor_CallExpr)
        formula = formula_of(parsed, CURSOR_AT(operands, 0), depth + 1);
    if (formula && formula->value == value)
        return formula;
    g_array_set_size(operands, expression.kind == CXCursor_UnaryExpr ? 0 : operands->len);
    add_whole(expression, operands);
    return some_function_of(parsed, operands, value, depth);
}

static const Formula *formula_of(Parsed *parsed, CXCursor expression, int depth)
{
    gint64 value;
    if (depth > DEEPEST * 4 || !clang_isExpression(expression.kind) || !evaluate(expression, &value))
        return NULL;
    Arena *arena = parsed->sources->arena;
    /* A conversion that is not written may change the value. */
    const Macro *macro =
        expression.kind == CXCursor_UnexposedExpr ? NULL : macro_of_expression(parsed, expression, value);
    if (macro) {
        Formula *formula = ARENA_NEW(arena, Formula);
        *formula = (Formula){.macro = macro, .value = value};
        return formula;
    }
    const Formula *formula = of_parts(parsed, expression, value, depth);
    return formula_has_macro(formula) ? formula : formula_new(arena, 0, NULL, NULL, value);
}

const Formula *constant_formula(Parsed *parsed, CXCursor expression)
{
    return formula_of(parsed, expression, 0);
}

static CXCursor declaration_of(Parsed *parsed, const Variable *variable)
{
    const Home *home = variable->function ? home_of(parsed->sources, variable->function) : NULL;
    g_autoptr(GArray) locals = home ? cursor_descendants(home->candidate->body, CXCursor_VarDecl) : NULL;
    for (guint i = 0; locals && i < locals->len; i++)
        if (names_declares(home->parsed, CURSOR_AT(locals, i), variable))
            return CURSOR_AT(locals, i);
    EACH (const Named, named, g_hash_table_lookup(parsed->names, variable->name))
        if (names_declares(parsed, named->cursor, variable) &&
            clang_getCanonicalType(clang_getCursorType(named->cursor)).kind == CXType_ConstantArray)
            return named->cursor;
    return clang_getNullCursor();
}

const Formula *source_dimension(Sources *sources, const Unit *unit, const Variable *variable)
{
    const Formula *length = NULL;
    if (!variable->name || variable->type.kind != TYPE_AGGREGATE || !variable->rank || variable->size <= 0 ||
        !variable->place.file || variable->place.file->system ||
        g_hash_table_lookup_extended(sources->dimensions, variable, NULL, (void **)&length))
        return length;
    Parsed *parsed = parsed_unit(sources, variable->function ? variable->function->unit : unit);
    CXCursor declaration = declaration_of(parsed, variable);
    const GPtrArray *lengths =
        clang_Cursor_isNull(declaration) ? NULL : constant_dimensions(parsed, declaration);
    length = lengths && lengths->len ? lengths->pdata[0] : NULL;
    if (!formula_has_macro(length) || length->value * variable->element_size != variable->size)
        length = NULL;
    g_hash_table_insert(sources->dimensions, (void *)variable, (Formula *)length);
    return length;
}
