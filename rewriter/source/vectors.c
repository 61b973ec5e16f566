#include "source/vectors.h"

#include "source/parsed.h"

static bool is_vector(CXCursor expression)
{
    static const char *const names[] = {"vector", NULL};
    CXType type = clang_getCanonicalType(clang_getCursorType(expression));
    return cursor_is_standard(clang_getTypeDeclaration(type), names) &&
           clang_getCanonicalType(clang_Type_getTemplateArgumentAsType(type, 0)).kind != CXType_Bool;
}

static CXCursor first_child(CXCursor cursor)
{
    g_autoptr(GArray) children = cursor_children(cursor);
    return children->len ? cursor_bare(CURSOR_AT(children, 0)) : clang_getNullCursor();
}

/* The member of `this` of which an expression is an element; or a null cursor. */
static CXCursor indexed_member(CXCursor element)
{
    const char *name = element.kind == CXCursor_CallExpr ? cursor_name(element) : "";
    CXCursor vector = g_str_equal(name, "operator[]") ? first_child(element)
                      : g_str_equal(name, "at")       ? first_child(first_child(element))
                                                      : clang_getNullCursor();
    if (vector.kind != CXCursor_MemberRefExpr || !is_vector(vector))
        return clang_getNullCursor();
    CXCursor owner = first_child(vector);
    return clang_Cursor_isNull(owner) || owner.kind == CXCursor_CXXThisExpr ? vector : clang_getNullCursor();
}

/* The field of which a method returns an element; or a null cursor. A derived class could change what a
 * virtual one returns. */
static CXCursor accessed_field(CXCursor method)
{
    if (method.kind != CXCursor_CXXMethod || cursor_is_system(method) || clang_CXXMethod_isVirtual(method))
        return clang_getNullCursor();
    g_autoptr(GArray) returns = cursor_descendants(method, CXCursor_ReturnStmt);
    return returns->len == 1 ? clang_getCursorReferenced(indexed_member(first_child(CURSOR_AT(returns, 0))))
                             : clang_getNullCursor();
}

/* All patches add their lines to the class at one place, whichever accessor they go through. The members of a
 * template's instance are those of the template. */
static CXCursor first_accessor(CXCursor class, const char *member)
{
    CXCursor pattern = clang_getSpecializedCursorTemplate(class);
    g_autoptr(GArray) members = cursor_children(class);
    g_autoptr(GArray) shared =
        !members->len && !clang_Cursor_isNull(pattern) ? cursor_children(pattern) : NULL;
    const GArray *all = shared ? shared : members;
    for (guint i = 0; i < all->len; i++) {
        CXCursor method = CURSOR_AT(all, i);
        if (clang_getCXXAccessSpecifier(method) == CX_CXXPublic &&
            g_str_equal(cursor_name(accessed_field(method)), member))
            return method;
    }
    return clang_getNullCursor();
}

/* A class can keep its base to itself, and show the accessor through `using`. */
static bool has_hidden_base(CXCursor class)
{
    CXCursor pattern = clang_getSpecializedCursorTemplate(class);
    g_autoptr(GArray) members = cursor_children(clang_getCursorDefinition(class));
    if (!members->len)
        return !clang_Cursor_isNull(pattern) && has_hidden_base(pattern);
    for (guint i = 0; i < members->len; i++) {
        CXCursor member = CURSOR_AT(members, i);
        if (member.kind != CXCursor_CXXBaseSpecifier)
            continue;
        CXCursor base = clang_getTypeDeclaration(clang_getCanonicalType(clang_getCursorType(member)));
        if (clang_getCXXAccessSpecifier(member) != CX_CXXPublic || clang_isInvalid(base.kind) ||
            (!clang_equalCursors(clang_getCursorDefinition(base), clang_getCursorDefinition(class)) &&
             has_hidden_base(base)))
            return true;
    }
    return false;
}

static bool shows_all_methods(const Expression *object)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(expression_cursor(object)));
    return !has_hidden_base(
        clang_getTypeDeclaration(type.kind == CXType_Pointer ? clang_getPointeeType(type) : type));
}

static bool read_accessor(const Body *body, CXCursor call, VectorPath *path)
{
    CXCursor called = clang_getCursorDefinition(clang_getCursorReferenced(call)),
             field = accessed_field(called);
    CXCursor class = clang_getCursorSemanticParent(called);
    if (field.kind != CXCursor_FieldDecl || !clang_equalCursors(clang_getCursorSemanticParent(field), class))
        return false;
    path->member = cursor_name(field);
    CXFile handle;
    CXCursor method = first_accessor(class, path->member);
    location_offset(clang_getCursorLocation(method), &handle);
    if (!handle)
        return false;
    View *view = parsed_view(body->view->parsed, handle);
    view_load(view);
    Span span = view_span(view, method);
    path->accessor = (Declaration){&view->file->public, span};
    return span.begin != NOWHERE && !view_expansion(view, span.begin) &&
           !view_expansion(view, span.end - 1) && !view->renumbered;
}

static bool is_this(const Expression *expression)
{
    return expression_cursor(expression).kind == CXCursor_CXXThisExpr;
}

/* Members of a variable, of `this`, or of what a local pointer leads to. */
static bool read_holder(const Syntax *statement, Span inside, const Expression *object, const char *link,
                        VectorPath *path)
{
    const Definition *definition = statement->definition;
    const Expression *root = object;
    const char *last_link = link;
    for (; root->operands->len && g_str_equal(last_link, "."); root = root->operands->pdata[0])
        last_link = root->operator;
    bool follows = g_str_equal(last_link, "->");
    if (root->operands->len || root->in_macro || (!follows && !g_str_equal(last_link, ".")))
        return false;
    path->holder =
        arena_printf(body_of(definition)->arena, "%s%s", source_text(definition, object->span), link);
    if (is_this(root))
        return true;
    path->pointer = follows ? root : NULL;
    const char *spelled = source_path(definition, root);
    EACH (const Span, span, spelled ? source_survey_path(statement, inside, spelled).spans : NULL)
        if (span->begin == root->span.begin)
            return !follows || source_names_local(root);
    return false;
}

bool source_vector_of(const Syntax *statement, Span inside, const Expression *element, VectorPath *path)
{
    *path = (VectorPath){.holder = ""};
    element = source_bare(element);
    while (g_str_equal(element->operator, ".") && !element->overloaded &&
           clang_getCursorType(clang_getCursorReferenced(expression_cursor(element))).kind !=
               CXType_LValueReference)
        element = source_bare(element->operands->pdata[0]);
    bool is_call = g_str_equal(element->operator, "call");
    if (element->in_macro || !element->operands->len ||
        !(is_call || (element->overloaded && g_str_equal(element->operator, "[]"))))
        return false;
    const Expression *first = element->operands->pdata[0];
    if (element->overloaded && is_vector(expression_cursor(first)))
        return read_holder(statement, inside, first, ".", path);
    if (!read_accessor(body_of(statement->definition), expression_cursor(element), path))
        return false;
    if (!element->overloaded && !first->operands->len)
        return !has_hidden_base(
            clang_getCursorSemanticParent(body_of(statement->definition)->candidate->cursor));
    const Expression *object = element->overloaded ? first : first->operands->pdata[0];
    return shows_all_methods(object) &&
           read_holder(statement, inside, object, element->overloaded ? "." : first->operator, path);
}
