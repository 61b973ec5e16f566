#include "source/pointers.h"

#include "source/parsed.h"

static bool is_zero(const Definition *definition, const Expression *subscript)
{
    return g_strcmp0(source_path(definition, subscript), "0") == 0;
}

/* A parameter that is written as an array is a pointer. */
static bool can_be_null(const Expression *expression)
{
    CXCursor cursor = expression_cursor(expression);
    enum CXTypeKind kind = clang_getCanonicalType(clang_getCursorType(cursor)).kind;
    bool is_parameter = cursor.kind == CXCursor_DeclRefExpr &&
                        clang_getCursorReferenced(cursor).kind == CXCursor_ParmDecl &&
                        clang_getCursorType(clang_getCursorReferenced(cursor)).kind != CXType_LValueReference;
    return cursor.kind != CXCursor_CXXThisExpr &&
           (kind == CXType_Pointer || (is_parameter && kind != CXType_Record));
}

bool source_list_pointers(const Definition *definition, const Expression *place, Arena *arena,
                          GPtrArray *pointers)
{
    place = source_bare(place);
    if (!place->operands->len)
        return true;
    const Expression *holder = place->operands->pdata[0];
    bool is_subscript = g_str_equal(place->operator, "[]");
    if (place->in_macro || (place->operands->len > 1 && !is_subscript) ||
        !source_list_pointers(definition, holder, arena, pointers))
        return false;
    if (!can_be_null(source_bare(holder)))
        return true;
    g_ptr_array_add(pointers, arena_strdup(arena, source_text(definition, holder->span)));
    return !is_subscript || is_zero(definition, place->operands->pdata[1]);
}
