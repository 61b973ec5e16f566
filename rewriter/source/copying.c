/* Reads from a type what copying an object of it does. */
#include "source/copying.h"

#include "source/parsed.h"

bool cursor_is_standard(CXCursor declaration, const char *const *names)
{
    CXCursor scope = clang_getCursorSemanticParent(declaration);
    while (scope.kind == CXCursor_Namespace && clang_Cursor_isInlineNamespace(scope))
        scope = clang_getCursorSemanticParent(scope);
    return scope.kind == CXCursor_Namespace && strcmp(cursor_name(scope), "std") == 0 &&
           g_strv_contains(names, cursor_name(declaration));
}

static bool is_container(CXType type)
{
    static const char *const containers[] = {"vector", "valarray", "array", NULL};
    return cursor_is_standard(clang_getTypeDeclaration(type), containers);
}

static CXType element_of(CXType container)
{
    return clang_getCanonicalType(clang_Type_getTemplateArgumentAsType(container, 0));
}

static enum CXVisitorResult add_field(CXCursor field, CXClientData data)
{
    Copying *worst = data, own = type_copying(clang_getCursorType(field));
    *worst = MAX(*worst, own);
    return CXVisit_Continue;
}

static enum CXChildVisitResult add_member(CXCursor member, CXCursor parent G_GNUC_UNUSED, CXClientData data)
{
    Copying *worst = data, own = COPYING_BYTES;
    bool is_usual =
        clang_CXXMethod_isDefaulted(member) && clang_getCXXAccessSpecifier(member) == CX_CXXPublic;
    if (member.kind == CXCursor_CXXBaseSpecifier)
        own = type_copying(clang_getCursorType(member));
    else if (clang_CXXConstructor_isMoveConstructor(member) ||
             clang_CXXMethod_isMoveAssignmentOperator(member))
        own = COPYING_CODE;
    else if (member.kind == CXCursor_Destructor || clang_CXXConstructor_isCopyConstructor(member) ||
             clang_CXXMethod_isCopyAssignmentOperator(member))
        own = is_usual ? COPYING_BYTES : COPYING_CODE;
    *worst = MAX(*worst, own);
    return CXChildVisit_Continue;
}

static Copying copying_of_arguments(CXType type)
{
    Copying worst = COPYING_DEEP;
    for (int i = 0; i < clang_Type_getNumTemplateArguments(type); i++) {
        Copying own = type_copying(clang_Type_getTemplateArgumentAsType(type, i));
        worst = MAX(worst, own);
    }
    return worst;
}

static Copying copying_of_type(CXType type)
{
    static const char *const values[] = {"complex", "basic_string", "allocator", NULL};
    static const char *const holders[] = {
        "pair",          "tuple",    "optional", "deque",          "list",
        "set",           "multiset", "map",      "multimap",       "unordered_set",
        "unordered_map", "queue",    "stack",    "priority_queue", NULL};
    type = clang_getCanonicalType(type);
    while (clang_getArrayElementType(type).kind != CXType_Invalid)
        type = clang_getCanonicalType(clang_getArrayElementType(type));
    CXCursor declaration = clang_getTypeDeclaration(type);
    if (is_container(type)) {
        Copying element = type_copying(element_of(type));
        return MAX(element, COPYING_DEEP);
    }
    if (cursor_is_standard(declaration, values))
        return COPYING_DEEP;
    if (cursor_is_standard(declaration, holders))
        return copying_of_arguments(type);
    if (type.kind != CXType_Record)
        return type.kind == CXType_Unexposed || type.kind == CXType_Dependent || type.kind == CXType_Auto
                   ? COPYING_DEPENDENT
                   : COPYING_BYTES;
    Copying worst = clang_isPODType(type) ? COPYING_BYTES : COPYING_FROM_ORIGINAL;
    clang_Type_visitFields(type, add_field, &worst);
    /* libclang shows no members of an instance, but those of its template. */
    CXCursor pattern = clang_getSpecializedCursorTemplate(declaration);
    clang_visitChildren(declaration, add_member, &worst);
    if (!clang_Cursor_isNull(pattern))
        clang_visitChildren(clang_getCursorDefinition(pattern), add_member, &worst);
    return worst;
}

/* A class can hold a container of itself, which adds nothing. */
Copying type_copying(CXType type)
{
    static GSList *open; /* CXType: those that are being looked at */
    type = clang_getCanonicalType(type);
    for (const GSList *each = open; each; each = each->next)
        if (clang_equalTypes(*(const CXType *)each->data, type))
            return COPYING_BYTES;
    open = g_slist_prepend(open, &type);
    Copying copying = copying_of_type(type);
    open = g_slist_delete_link(open, open);
    return copying;
}

/* The type that a subscript gives; any other type stays as it is. */
static CXType target_of(CXType type)
{
    for (CXType form = type;; form = clang_getCanonicalType(type)) {
        if (form.kind == CXType_Pointer)
            return clang_getPointeeType(form);
        if (clang_getArrayElementType(form).kind != CXType_Invalid)
            return clang_getArrayElementType(form);
        if (clang_equalTypes(form, clang_getCanonicalType(type)))
            return type;
    }
}

static bool has_const_member(CXType type);

static enum CXVisitorResult find_const_field(CXCursor field, CXClientData data)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(field));
    *(bool *)data |=
        clang_isConstQualifiedType(type) || type.kind == CXType_LValueReference || has_const_member(type);
    return CXVisit_Continue;
}

static bool has_const_member(CXType type)
{
    bool found = false;
    while (clang_getArrayElementType(type).kind != CXType_Invalid)
        type = clang_getCanonicalType(clang_getArrayElementType(type));
    if (type.kind == CXType_Record)
        clang_Type_visitFields(type, find_const_field, &found);
    return found;
}

TypeTraits source_traits(const Syntax *statement, const Variable *variable)
{
    CXCursor cursor = names_declaration(statement, variable);
    if (clang_Cursor_isNull(cursor))
        return (TypeTraits){.copying = COPYING_CODE};
    CXType written = clang_getNonReferenceType(clang_getCursorType(cursor)),
           type = clang_getCanonicalType(written);
    TypeTraits traits = {.copying = statement->definition->cxx ? type_copying(type) : COPYING_BYTES,
                         .is_container = is_container(type)};
    enum CXCursorKind scope = clang_getCursorSemanticParent(cursor).kind;
    traits.is_member = scope == CXCursor_StructDecl || scope == CXCursor_ClassDecl ||
                       scope == CXCursor_UnionDecl || scope == CXCursor_ClassTemplate ||
                       scope == CXCursor_ClassTemplatePartialSpecialization;
    traits.has_const_member = has_const_member(type);
    traits.element = type_as_number(target_of(written));
    if (traits.is_container)
        traits.holds_numbers =
            element_of(type).kind > CXType_Bool && element_of(type).kind <= CXType_LongDouble;
    if (traits.copying != COPYING_DEPENDENT)
        traits.alignment = clang_Type_getAlignOf(target_of(written));
    g_autoptr(GArray) children = cursor_children(cursor);
    for (guint i = 0; i < children->len; i++)
        traits.asks_alignment |= CURSOR_AT(children, i).kind == CXCursor_AlignedAttr;
    return traits;
}

static CXType plain_element(const Syntax *statement, const Variable *variable)
{
    CXType type = clang_getCursorType(names_declaration(statement, variable));
    return clang_getUnqualifiedType(clang_getCanonicalType(target_of(type)));
}

bool source_have_same_elements(const Syntax *statement, const Variable *a, const Variable *b)
{
    CXType first = plain_element(statement, a);
    return first.kind != CXType_Void && clang_equalTypes(first, plain_element(statement, b));
}

gint64 source_unit(const Expression *expression)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(expression_cursor(expression)));
    CXType target = target_of(type);
    if (clang_equalTypes(type, target))
        return type_as_number(type).bits || type.kind == CXType_Enum;
    return target.kind == CXType_Void ? 1 : MAX(clang_Type_getSizeOf(target), 0);
}

bool source_is_packed(const Expression *expression)
{
    gint64 size = source_number_type(expression).bits / 8;
    for (; expression; expression = expression->operands->len ? expression->operands->pdata[0] : NULL) {
        CXCursor field = clang_getCursorReferenced(expression_cursor(expression));
        if (field.kind != CXCursor_FieldDecl)
            continue;
        gint64 alignment = clang_Type_getAlignOf(clang_getCursorType(clang_getCursorSemanticParent(field)));
        if (clang_getCanonicalType(clang_getCursorType(field)).kind == CXType_Pointer)
            return false;
        if (alignment > 0 && alignment < size)
            return true;
        if (g_str_equal(expression->operator, "->"))
            return false;
    }
    return false;
}

bool source_is_variably_modified(const Syntax *statement, const Variable *variable)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(names_declaration(statement, variable)));
    while (type.kind != CXType_VariableArray && !clang_equalTypes(type, target_of(type)))
        type = clang_getCanonicalType(target_of(type));
    return type.kind == CXType_VariableArray;
}

bool source_declares(const Definition *definition, const char *name)
{
    const Parsed *parsed = body_of(definition)->view->parsed;
    return g_hash_table_contains(parsed->names, name) || g_hash_table_contains(parsed->macros, name);
}
