#include "source/members.h"

#include "source/parsed.h"

typedef struct {
    gint64 offset;
    CXCursor field;
} FieldSearch;

static enum CXVisitorResult find_field(CXCursor field, CXClientData data)
{
    FieldSearch *search = data;
    gint64 begin = clang_Cursor_getOffsetOfField(field) / 8;
    if (search->offset < begin || search->offset >= begin + clang_Type_getSizeOf(clang_getCursorType(field)))
        return CXVisit_Continue;
    search->field = field;
    search->offset -= begin;
    return CXVisit_Break;
}

static bool can_name(CXCursor field)
{
    enum CX_CXXAccessSpecifier access = clang_getCXXAccessSpecifier(field);
    return !clang_Cursor_isNull(field) && !clang_Cursor_isBitField(field) && access != CX_CXXPrivate &&
           access != CX_CXXProtected;
}

/* Goes down to the scalar at an offset. Returns its type, which is invalid where there is none. */
static CXType descend(CXType type, gint64 offset, GString *suffix, Member *member)
{
    for (;;) {
        CXType plain = clang_getCanonicalType(type);
        if (plain.kind == CXType_ConstantArray) {
            type = clang_getArrayElementType(plain);
            gint64 size = MAX(clang_Type_getSizeOf(type), 1);
            member->siblings = offset ? 0 : clang_getArraySize(plain);
            g_string_append_printf(suffix, "[%" G_GINT64_FORMAT "]", offset / size);
            offset %= size;
        } else if (plain.kind == CXType_Record) {
            FieldSearch search = {offset, clang_getNullCursor()};
            clang_Type_visitFields(plain, find_field, &search);
            if (clang_getTypeDeclaration(plain).kind == CXCursor_UnionDecl || !can_name(search.field))
                return (CXType){CXType_Invalid};
            type = clang_getCursorType(search.field);
            offset = search.offset;
            member->siblings = 0;
            member->is_assignable &= !clang_isConstQualifiedType(clang_getCanonicalType(type));
            if (!clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(type)))
                g_string_append_printf(suffix, ".%s", member->field = cursor_name(search.field));
        } else {
            return offset ? (CXType){CXType_Invalid} : type;
        }
    }
}

static CXType pointee_of(CXType type)
{
    CXType pointee = clang_getPointeeType(type);
    return pointee.kind == CXType_Invalid ? clang_getPointeeType(clang_getCanonicalType(type)) : pointee;
}

/* C++ writes the canonical name with all its scopes. */
static bool describe_target(const Syntax *statement, CXType target, Member *member)
{
    CXType plain = clang_getCanonicalType(target);
    member->target_size = clang_Type_getSizeOf(target);
    member->target_alignment = clang_Type_getAlignOf(target);
    member->target_copying = statement->definition->cxx ? type_copying(plain) : COPYING_BYTES;
    member->has_const_target = clang_isConstQualifiedType(plain);
    if (plain.kind != CXType_Record || !clang_isConstQualifiedType(plain))
        return !clang_isVolatileQualifiedType(plain);
    member->mutable_type = clang_text(
        clang_getTypeSpelling(clang_getUnqualifiedType(statement->definition->cxx ? plain : target)));
    return !strchr(member->mutable_type, '(') && !clang_isVolatileQualifiedType(plain);
}

bool source_member_at(const Syntax *statement, const Variable *variable, const gint64 *offsets, int count,
                      Member *member)
{
    CXCursor cursor = names_declaration(statement, variable);
    CXType type = clang_getCursorType(cursor);
    g_autoptr(GString) suffix = g_string_new(NULL);
    *member = (Member){.suffix = ""};
    for (int i = 0; i < count && type.kind != CXType_Invalid; i++) {
        *member = (Member){.is_assignable = true};
        type = descend(i ? pointee_of(type) : type, offsets[i], g_string_truncate(suffix, 0), member);
        member->suffix = g_intern_string(suffix->str);
    }
    enum CXTypeKind kind = clang_getCanonicalType(type).kind;
    member->is_reference = kind == CXType_LValueReference;
    member->is_pointer = kind == CXType_Pointer || member->is_reference;
    member->size = clang_Type_getSizeOf(type);
    return kind != CXType_Invalid &&
           describe_target(statement, member->is_pointer ? pointee_of(type) : type, member);
}

static CXType element_type(const Syntax *statement, const Variable *table)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(names_declaration(statement, table)));
    return type.kind == CXType_Pointer ? clang_getPointeeType(type) : clang_getArrayElementType(type);
}

bool source_element_field(const Syntax *statement, const Variable *table, gint64 offset, Member *member)
{
    CXType type = clang_getCanonicalType(element_type(statement, table));
    FieldSearch search = {offset, clang_getNullCursor()};
    if (type.kind != CXType_Record || clang_getTypeDeclaration(type).kind == CXCursor_UnionDecl)
        return false;
    clang_Type_visitFields(type, find_field, &search);
    *member = (Member){.suffix = "",
                       .field = cursor_name(search.field),
                       .size = clang_Type_getSizeOf(clang_getCursorType(search.field))};
    return !clang_Cursor_isNull(search.field) && !search.offset && !clang_Cursor_isBitField(search.field);
}

bool source_element_member(const Syntax *statement, const Variable *table, gint64 offset, Member *member)
{
    g_autoptr(GString) suffix = g_string_new(NULL);
    *member = (Member){0};
    CXType type = descend(element_type(statement, table), offset, suffix, member);
    member->suffix = g_intern_string(suffix->str);
    member->size = clang_Type_getSizeOf(type);
    return type.kind != CXType_Invalid;
}

static bool is_struct(CXType type)
{
    return type.kind == CXType_Record && clang_getTypeDeclaration(type).kind != CXCursor_UnionDecl;
}

bool source_field_around(const Syntax *statement, const Variable *variable, gint64 begin, gint64 end,
                         Field *field)
{
    CXType type = clang_getCursorType(names_declaration(statement, variable));
    type = clang_getCanonicalType(variable->type.kind == TYPE_POINTER ? pointee_of(type) : type);
    g_autoptr(GString) suffix = g_string_new(NULL);
    *field = (Field){.end = clang_Type_getSizeOf(type)};
    if (!is_struct(type) || begin < 0 || end > field->end)
        return false;
    while (is_struct(type)) {
        FieldSearch search = {begin - field->begin, clang_getNullCursor()};
        clang_Type_visitFields(type, find_field, &search);
        CXType inner = clang_getCanonicalType(clang_getCursorType(search.field));
        if (!can_name(search.field) || clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(inner)) ||
            end > begin - search.offset + clang_Type_getSizeOf(inner))
            break;
        type = inner;
        field->begin = begin - search.offset;
        field->end = field->begin + clang_Type_getSizeOf(type);
        g_string_append_printf(suffix, ".%s", cursor_name(search.field));
    }
    field->suffix = g_intern_string(suffix->str);
    field->is_array = type.kind == CXType_ConstantArray;
    field->is_assignable = type_is_assignable(type) && !clang_isVolatileQualifiedType(type);
    return true;
}
