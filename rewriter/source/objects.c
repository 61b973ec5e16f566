#include "source/objects.h"

#include "source/parsed.h"

static enum CXChildVisitResult find_virtual(CXCursor member, CXCursor parent G_GNUC_UNUSED,
                                            CXClientData found)
{
    if (member.kind == CXCursor_CXXBaseSpecifier)
        clang_visitChildren(clang_getTypeDeclaration(clang_getCanonicalType(clang_getCursorType(member))),
                            find_virtual, found);
    *(bool *)found |= clang_CXXMethod_isVirtual(member) || clang_isVirtualBase(member);
    return CXChildVisit_Continue;
}

static ObjectType describe(CXType type)
{
    type = clang_getCanonicalType(clang_getNonReferenceType(type));
    CXCursor declaration = clang_getTypeDeclaration(type),
             pattern = clang_getSpecializedCursorTemplate(declaration);
    bool is_odd = type.kind == CXType_Invalid || clang_isVolatileQualifiedType(type);
    clang_visitChildren(clang_Cursor_isNull(pattern) ? declaration : clang_getCursorDefinition(pattern),
                        find_virtual, &is_odd);
    return (ObjectType){is_odd ? COPYING_CODE : type_copying(type), clang_Type_getSizeOf(type),
                        cursor_is_system(declaration) ? cursor_name(declaration) : NULL};
}

ObjectType source_object_type(const Definition *definition, const GPtrArray *mentions, bool is_pointed_to)
{
    const View *view = body_of(definition)->view;
    CXTranslationUnit tree = view->parsed->tree;
    EACH (Span, span, mentions) {
        CXCursor cursor =
            clang_getCursor(tree, clang_getLocationForOffset(tree, view->handle, (unsigned)span->end - 1));
        CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
        if (cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_MemberRefExpr)
            return describe(is_pointed_to ? clang_getPointeeType(type) : type);
    }
    return (ObjectType){COPYING_CODE, -1, NULL};
}

ObjectType source_own_type(const Definition *definition)
{
    return describe(
        clang_getCursorType(clang_getCursorSemanticParent(body_of(definition)->candidate->cursor)));
}

/* ---- Members of *this ---- */

typedef struct {
    const Body *body;
    GPtrArray *members;
    bool is_hidden;
} OwnSearch;

/* libclang does not show a `this` that is not written. */
static bool starts_at_this(CXCursor cursor)
{
    g_autoptr(GArray) children = cursor_children(cursor);
    for (guint i = 0; i < children->len; i++) {
        CXCursor child = CURSOR_AT(children, i);
        if (clang_isExpression(child.kind))
            return child.kind == CXCursor_CXXThisExpr ||
                   (child.kind == CXCursor_UnexposedExpr && starts_at_this(child));
    }
    return true;
}

static enum CXChildVisitResult add_own(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, CXClientData data)
{
    OwnSearch *search = data;
    const View *view = search->body->view;
    search->is_hidden |= cursor.kind == CXCursor_CXXThisExpr || cursor.kind == CXCursor_LambdaExpr;
    if (cursor.kind != CXCursor_MemberRefExpr || !starts_at_this(cursor))
        return CXChildVisit_Recurse;
    OwnMember *member = ARENA_NEW(search->body->arena, OwnMember);
    *member = (OwnMember){view_span(view, cursor), cursor_name(cursor)};
    const Word *first = view_code(view, member->span.begin), *last = view_code_before(view, member->span.end);
    search->is_hidden |= view_expansion(view, member->span.begin) || !word_is(last, member->name) ||
                         (first != last && !(word_is(first, "this") && first + 2 == last));
    g_ptr_array_add(search->members, member);
    return CXChildVisit_Continue;
}

GPtrArray *source_own_members(const Syntax *statement)
{
    const Body *body = body_of(statement->definition);
    OwnSearch search = {body, arena_list(body->arena),
                        source_has_directive(statement->definition, statement->span)};
    clang_visitChildren(node_of(statement)->cursor, add_own, &search);
    return search.is_hidden ? NULL : search.members;
}

const Variable *source_returned_variable(const Syntax *statement)
{
    const Definition *definition = statement->definition;
    const Variable *result = definition->function->result;
    CXCursor declaration = names_lookup(statement, result->name);
    size_t offset = location_offset(clang_getCursorLocation(declaration), NULL);
    if (declaration.kind != CXCursor_VarDecl || !span_holds(definition->body->span, offset))
        return NULL;
    Variable *variable = ARENA_NEW(body_of(definition)->arena, Variable);
    *variable = (Variable){.name = result->name,
                           .function = definition->function,
                           .place = source_place(definition, offset),
                           .type = {TYPE_AGGREGATE, 0},
                           .is_class = true};
    return variable;
}

bool source_is_modern(const Definition *definition)
{
    return definition->cxx && !flags_mean_cxx98(definition->function->unit);
}
