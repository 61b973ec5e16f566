/* The text shows the class's own special members. In a template it does not show the types of the other
 * members, so those are asked of GCC's instance. */
#include "source/destructors.h"

#include "profile/shape.h"
#include "source/parsed.h"

/* An #if between the braces counts as code. */
static bool is_empty(Parsed *parsed, CXCursor destructor)
{
    g_autoptr(GArray) children = cursor_children(clang_getCursorDefinition(destructor));
    if (!children->len || CURSOR_AT(children, children->len - 1).kind != CXCursor_CompoundStmt)
        return false;
    CXCursor body = CURSOR_AT(children, children->len - 1);
    CXFile handle;
    size_t offset = location_offset(cursor_start(body), &handle);
    View *view = handle ? parsed_view(parsed, handle) : NULL;
    if (view)
        view_load(view);
    return view && word_is(view_word(view, offset), "{") && word_is(view_word(view, offset) + 1, "}");
}

/* A template of a constructor can be chosen to copy. */
static bool is_idle_class(Parsed *parsed, CXCursor class)
{
    g_autoptr(GArray) members = cursor_children(class);
    for (guint i = 0; i < members->len; i++) {
        CXCursor member = CURSOR_AT(members, i);
        if (member.kind == CXCursor_Destructor
                ? clang_getCXXAccessSpecifier(member) != CX_CXXPublic || !is_empty(parsed, member)
                : clang_getTemplateCursorKind(member) == CXCursor_Constructor ||
                      clang_CXXConstructor_isCopyConstructor(member) ||
                      clang_CXXConstructor_isMoveConstructor(member) ||
                      clang_CXXMethod_isMoveAssignmentOperator(member) ||
                      clang_CXXMethod_isCopyAssignmentOperator(member))
            return false;
    }
    return true;
}

static bool is_class(CXCursor cursor)
{
    return cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_ClassDecl ||
           cursor.kind == CXCursor_ClassTemplate ||
           cursor.kind == CXCursor_ClassTemplatePartialSpecialization;
}

/* All classes of that name are asked, since any specialization may be the one. */
bool source_has_idle_destructor(const Syntax *statement, const Variable *variable)
{
    const Shape *shape = variable->shape;
    if (!shape || shape->kind != SHAPE_CLASS || shape->standard)
        return false;
    EACH (ShapeMember, member, shape->members) {
        const Shape *inner = member->shape;
        while (inner->kind == SHAPE_ARRAY)
            inner = inner->target;
        if (inner->runs_code)
            return false;
    }
    Parsed *parsed = body_of(statement->definition)->view->parsed;
    CXCursor class = clang_getTypeDeclaration(
        clang_getCanonicalType(clang_getCursorType(names_declaration(statement, variable))));
    CXCursor pattern = clang_getSpecializedCursorTemplate(class);
    bool is_listed = false;
    EACH (const Named, named, g_hash_table_lookup(parsed->names, cursor_name(class))) {
        CXCursor definition = clang_getCursorDefinition(named->cursor);
        is_listed |= clang_equalCursors(
            definition, clang_getCursorDefinition(clang_Cursor_isNull(pattern) ? class : pattern));
        if (is_class(definition) && !is_idle_class(parsed, definition))
            return false;
    }
    return is_class(class) && is_listed;
}
