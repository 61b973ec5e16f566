#include "source/updates.h"

#include "source/parsed.h"

enum { WIDEST_ALIGNMENT = 16 };

static bool is_flat(CXType type);

typedef struct {
    int fields;
    bool is_flat;
} Flatness;

/* A base class or a virtual table would come before the first member. */
static enum CXVisitorResult check_field(CXCursor field, CXClientData data)
{
    Flatness *flatness = data;
    flatness->is_flat &=
        is_flat(clang_getCursorType(field)) && (flatness->fields++ || !clang_Cursor_getOffsetOfField(field));
    return CXVisit_Continue;
}

static bool is_flat(CXType type)
{
    type = clang_getCanonicalType(type);
    if (clang_isConstQualifiedType(type) || clang_isVolatileQualifiedType(type))
        return false;
    if (type.kind == CXType_ConstantArray)
        return is_flat(clang_getArrayElementType(type));
    Flatness flatness = {0, true};
    if (type.kind == CXType_Record)
        clang_Type_visitFields(type, check_field, &flatness);
    return type.kind == CXType_Record ? flatness.is_flat && flatness.fields : type_as_number(type).bits > 0;
}

static CXType value_type(CXType type)
{
    return clang_getUnqualifiedType(
        clang_getCanonicalType(clang_getNonReferenceType(clang_getCanonicalType(type))));
}

/* With `::` before it, no local name hides that of a class in a namespace. */
static const char *name_of_class(const Definition *definition, CXType type)
{
    const char *text = clang_text(clang_getTypeSpelling(type));
    enum CXCursorKind scope = clang_getCursorSemanticParent(clang_getTypeDeclaration(type)).kind;
    bool is_plain = type.kind == CXType_Record && is_flat(type) &&
                    type_copying(type) <= COPYING_FROM_ORIGINAL &&
                    clang_Type_getAlignOf(type) <= WIDEST_ALIGNMENT;
    return is_plain && !strchr(text, '(') &&
                   (scope == CXCursor_TranslationUnit || scope == CXCursor_Namespace)
               ? arena_printf(body_of(definition)->arena, "::%s", text)
               : NULL;
}

static const char *name_of_type(const Definition *definition, const Expression *expression)
{
    if (source_number_type(expression).bits)
        return source_has_named_type(definition, expression) ? source_type_of(definition, expression) : NULL;
    return definition->cxx
               ? name_of_class(definition, value_type(clang_getCursorType(expression_cursor(expression))))
               : NULL;
}

/* The stored term must pick the overload that the expression did. */
static bool read_parameter(const Expression *update, UpdateTypes *types)
{
    CXType function = clang_getCursorType(clang_getCursorReferenced(expression_cursor(update)));
    int count = clang_getNumArgTypes(function);
    if (count < 1)
        return false;
    const Expression *term = update->operands->pdata[1];
    CXType parameter = clang_getCanonicalType(clang_getArgType(function, (unsigned)count - 1));
    types->takes_const = parameter.kind == CXType_LValueReference &&
                         clang_isConstQualifiedType(clang_getPointeeType(parameter));
    if (parameter.kind == CXType_RValueReference)
        return false;
    return source_number_type(term).bits
               ? type_as_number(value_type(parameter)).bits > 0
               : clang_equalTypes(value_type(parameter),
                                  value_type(clang_getCursorType(expression_cursor(term))));
}

bool source_update_types(const Definition *definition, const Expression *update, UpdateTypes *types)
{
    const Expression *cell = update->operands->pdata[0], *term = update->operands->pdata[1];
    const GPtrArray *between = source_tokens(definition, (Span){cell->span.end, term->span.begin});
    if (cell->in_macro || term->in_macro || between->len != 1 || source_is_packed(source_bare(cell)))
        return false;
    const Token *sign = between->pdata[0];
    *types = (UpdateTypes){name_of_type(definition, cell), name_of_type(definition, term), false, sign->span};
    return types->cell && types->term && g_str_equal(sign->text, update->operator) &&
           (!update->overloaded || read_parameter(update, types));
}
