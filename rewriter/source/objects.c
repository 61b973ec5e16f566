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

static enum CXChildVisitResult find_constructor_template(CXCursor member, CXCursor parent G_GNUC_UNUSED,
                                                         CXClientData found)
{
    *(bool *)found |= member.kind == CXCursor_FunctionTemplate &&
                      clang_getTemplateCursorKind(member) == CXCursor_Constructor;
    return CXChildVisit_Continue;
}

static ObjectType describe(CXType type)
{
    type = clang_getCanonicalType(clang_getNonReferenceType(type));
    CXCursor declaration = clang_getTypeDeclaration(type),
             pattern = clang_getSpecializedCursorTemplate(declaration);
    bool is_odd = type.kind == CXType_Invalid || clang_isVolatileQualifiedType(type);
    bool forwards = false;
    CXCursor written = clang_Cursor_isNull(pattern) ? declaration : clang_getCursorDefinition(pattern);
    clang_visitChildren(written, find_virtual, &is_odd);
    if (!cursor_is_system(declaration))
        clang_visitChildren(written, find_constructor_template, &forwards);
    return (ObjectType){is_odd ? COPYING_CODE : type_copying(type), clang_Type_getSizeOf(type),
                        cursor_is_system(declaration) ? cursor_name(declaration) : NULL, forwards};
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
    return (ObjectType){COPYING_CODE, -1, NULL, false};
}

/* The canonical name, which stands in for `auto`, has all its scopes. */
const char *source_object_spelling(const Syntax *statement, const Variable *variable)
{
    if (source_variable_has_named_type(statement, variable))
        return g_strchomp(
            arena_strdup(body_of(statement->definition)->arena, source_declarator(statement, variable, "")));
    CXType type = clang_getCursorType(names_declaration(statement, variable));
    const char *name =
        clang_text(clang_getTypeSpelling(clang_getUnqualifiedType(clang_getCanonicalType(type))));
    return type.kind == CXType_Auto && !strchr(name, '(') ? name : NULL;
}

ObjectType source_own_type(const Definition *definition)
{
    return describe(
        clang_getCursorType(clang_getCursorSemanticParent(body_of(definition)->candidate->cursor)));
}

bool source_asks_declared_type(const Definition *definition, Span mention)
{
    const View *view = body_of(definition)->view;
    const Word *before = view_code_before(view, mention.begin);
    return word_is(before, "(") && word_is(view_code(view, mention.end), ")") &&
           word_is(view_code_before(view, before->public.span.begin), "decltype");
}

bool source_passes_declared_type(const Definition *definition, Span mention)
{
    static const char *const backwards[] = {"=", NULL, ")", "auto"};
    const View *view = body_of(definition)->view;
    size_t offset = mention.begin;
    for (size_t i = 0; i < G_N_ELEMENTS(backwards); i++) {
        const Word *word = view_code_before(view, offset);
        if (backwards[i] && !word_is(word, backwards[i]))
            return false;
        offset = word->public.span.begin;
    }
    return true;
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

/* ---- Members that others can read ---- */

static CXCursor only_child(CXCursor cursor)
{
    g_autoptr(GArray) children = cursor_children(cursor);
    return children->len == 1 ? CURSOR_AT(children, 0) : clang_getNullCursor();
}

/* Its body is `return field;`, and converts nothing. */
static bool only_returns(CXCursor method, CXCursor field)
{
    g_autoptr(GArray) children = cursor_children(clang_getCursorDefinition(method));
    CXCursor body = children->len ? CURSOR_AT(children, children->len - 1) : clang_getNullCursor();
    CXCursor statement = body.kind == CXCursor_CompoundStmt ? only_child(body) : clang_getNullCursor();
    CXCursor value = cursor_bare(only_child(statement));
    CXType result = clang_getCanonicalType(clang_getNonReferenceType(clang_getCursorResultType(method)));
    return statement.kind == CXCursor_ReturnStmt && value.kind == CXCursor_MemberRefExpr &&
           starts_at_this(value) && clang_equalCursors(clang_getCursorReferenced(value), field) &&
           result.kind == clang_getCanonicalType(clang_getCursorType(field)).kind &&
           type_as_number(result).bits;
}

/* A call without arguments could pick any member of that name. */
static bool is_getter(const GArray *members, CXCursor method, CXCursor field)
{
    for (guint i = 0; i < members->len; i++) {
        CXCursor other = CURSOR_AT(members, i);
        if (g_str_equal(cursor_name(other), cursor_name(method)) &&
            (other.kind != CXCursor_CXXMethod || clang_getCXXAccessSpecifier(other) != CX_CXXPublic ||
             clang_CXXMethod_isVirtual(other) || clang_Cursor_getNumArguments(other) ||
             !only_returns(other, field)))
            return false;
    }
    return true;
}

static CXCursor field_among(const GArray *members, const char *name)
{
    for (guint i = 0; i < members->len; i++)
        if (CURSOR_AT(members, i).kind == CXCursor_FieldDecl &&
            g_str_equal(cursor_name(CURSOR_AT(members, i)), name))
            return CURSOR_AT(members, i);
    return clang_getNullCursor();
}

/* A null cursor for a lambda, and for a function without `this`. */
static CXCursor class_of(const Definition *definition)
{
    CXCursor function = body_of(definition)->candidate->cursor;
    bool has_this = (function.kind == CXCursor_CXXMethod && !clang_CXXMethod_isStatic(function)) ||
                    function.kind == CXCursor_Constructor;
    return has_this ? clang_getCursorSemanticParent(function) : clang_getNullCursor();
}

bool source_are_of_one_class(const Definition *a, const Definition *b, const char *field)
{
    g_autoptr(GArray) members = cursor_children(class_of(a));
    return clang_equalCursors(class_of(a), class_of(b)) && !clang_Cursor_isNull(field_among(members, field));
}

const char *source_public_member(const Syntax *statement, const Variable *variable, const char *field,
                                 gint64 offset, Type type)
{
    CXType whole = clang_getCanonicalType(
        clang_getNonReferenceType(clang_getCursorType(names_lookup(statement, variable->name))));
    if (whole.kind != CXType_Record || clang_Type_getOffsetOf(whole, field) != offset * CHAR_BIT)
        return NULL;
    CXCursor declaration = clang_getTypeDeclaration(whole),
             pattern = clang_getSpecializedCursorTemplate(declaration);
    g_autoptr(GArray) own = cursor_children(declaration),
                      general = cursor_children(clang_getCursorDefinition(pattern));
    const GArray *members = own->len ? own : general;
    CXCursor found = field_among(members, field);
    Type number = type_as_number(clang_getCursorType(found));
    if (number.kind != type.kind || number.bits != type.bits)
        return NULL;
    if (clang_getCXXAccessSpecifier(found) == CX_CXXPublic)
        return field;
    for (guint i = 0; i < members->len; i++)
        if (clang_CXXMethod_isConst(CURSOR_AT(members, i)) &&
            is_getter(members, CURSOR_AT(members, i), found))
            return arena_printf(body_of(statement->definition)->arena, "%s()",
                                cursor_name(CURSOR_AT(members, i)));
    return NULL;
}

bool source_is_modern(const Definition *definition)
{
    return definition->cxx && !flags_mean_cxx98(definition->function->unit);
}
