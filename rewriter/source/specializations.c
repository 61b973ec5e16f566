#include "source/specializations.h"

#include "source/parsed.h"

static bool is_template(CXCursor cursor)
{
    for (; clang_isDeclaration(cursor.kind); cursor = clang_getCursorSemanticParent(cursor))
        if (cursor.kind == CXCursor_FunctionTemplate || cursor.kind == CXCursor_ClassTemplate ||
            cursor.kind == CXCursor_ClassTemplatePartialSpecialization)
            return true;
    return false;
}

static bool is_generic_lambda(CXCursor cursor)
{
    g_autoptr(GArray) members = cursor.kind == CXCursor_LambdaExpr
                                    ? cursor_children(clang_getTypeDeclaration(clang_getCursorType(cursor)))
                                    : NULL;
    for (guint i = 0; members && i < members->len; i++)
        if (CURSOR_AT(members, i).kind == CXCursor_FunctionTemplate)
            return true;
    return false;
}

bool source_is_nested_template(const Definition *definition)
{
    int levels = 0;
    for (const Candidate *each = body_of(definition)->candidate; each; each = each->outer)
        levels += each->outer ? is_generic_lambda(each->cursor)
                              : is_generic_lambda(each->cursor) || is_template(each->cursor);
    return levels > 1;
}

/* ---- Finding them ---- */

static guint hash_cursor(gconstpointer cursor)
{
    return clang_hashCursor(*(const CXCursor *)cursor);
}

static gboolean is_same_cursor(gconstpointer a, gconstpointer b)
{
    return (gboolean)clang_equalCursors(*(const CXCursor *)a, *(const CXCursor *)b);
}

typedef struct {
    GArray *functions; /* CXCursor */
    GHashTable *seen;
} Walk;

static void reach(Walk *walk, CXCursor function)
{
    if (g_hash_table_add(walk->seen, g_memdup2(&function, sizeof function)))
        g_array_append_val(walk->functions, function);
}

/* The body of a generic lambda counts where it is called, since only then are all its types known. */
static enum CXChildVisitResult find_callees(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, CXClientData walk)
{
    if (cursor.kind == CXCursor_LambdaExpr && is_generic_lambda(cursor))
        return CXChildVisit_Continue;
    if (cursor.kind != CXCursor_CallExpr && cursor.kind != CXCursor_DeclRefExpr)
        return CXChildVisit_Recurse;
    CXCursor callee = clang_getCursorDefinition(clang_getCursorReferenced(cursor));
    if ((callee.kind == CXCursor_FunctionDecl || callee.kind == CXCursor_CXXMethod ||
         callee.kind == CXCursor_Constructor || callee.kind == CXCursor_ConversionFunction) &&
        !cursor_is_system(callee))
        reach(walk, callee);
    return CXChildVisit_Recurse;
}

/* CXCursor: the program's functions that are no templates, and all instances that they lead to. */
static const GArray *functions_of(Parsed *parsed)
{
    if (parsed->instantiated)
        return parsed->instantiated;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(hash_cursor, is_same_cursor, g_free, NULL);
    Walk walk = {g_array_new(FALSE, FALSE, sizeof(CXCursor)), seen};
    EACH (const Candidate, candidate, parsed->candidates)
        if (candidate->cursor.kind != CXCursor_LambdaExpr && !candidate->outer &&
            !is_template(candidate->cursor))
            reach(&walk, candidate->cursor);
    for (guint i = 0; i < walk.functions->len; i++)
        clang_visitChildren(CURSOR_AT(walk.functions, i), find_callees, &walk);
    parsed->instantiated = arena_keep(parsed->sources->arena, walk.functions, (GDestroyNotify)g_array_unref);
    return walk.functions;
}

/* ---- Comparing them ---- */

static bool are_alike(CXType a, CXType b)
{
    /* A template's argument may be a value, which is no type, and on which libclang crashes. */
    if (a.kind == CXType_Invalid || b.kind == CXType_Invalid)
        return false;
    a = clang_getUnqualifiedType(clang_getCanonicalType(a));
    b = clang_getUnqualifiedType(clang_getCanonicalType(b));
    Type first = type_as_number(a), second = type_as_number(b);
    if (clang_equalTypes(a, b) || (first.bits && second.bits))
        return (first.kind == TYPE_REAL) == (second.kind == TYPE_REAL);
    if (a.kind != b.kind)
        return false;
    if (a.kind == CXType_Pointer)
        return are_alike(clang_getPointeeType(a), clang_getPointeeType(b));
    if (a.kind != CXType_Record)
        return clang_getArrayElementType(a).kind != CXType_Invalid &&
               are_alike(clang_getArrayElementType(a), clang_getArrayElementType(b));
    CXCursor pattern = clang_getSpecializedCursorTemplate(clang_getTypeDeclaration(a));
    return !clang_Cursor_isNull(pattern) &&
           clang_equalCursors(pattern, clang_getSpecializedCursorTemplate(clang_getTypeDeclaration(b))) &&
           are_alike(clang_Type_getTemplateArgumentAsType(a, 0), clang_Type_getTemplateArgumentAsType(b, 0));
}

typedef struct {
    const View *view;
    Span span;
    GHashTable *types; /* the offset of a variable's declaration, to its first CXType */
    bool are_alike;
} Comparing;

static enum CXChildVisitResult compare(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, CXClientData data)
{
    Comparing *comparing = data;
    CXCursor named = clang_getCursorReferenced(cursor);
    if ((cursor.kind != CXCursor_DeclRefExpr && cursor.kind != CXCursor_MemberRefExpr) ||
        (named.kind != CXCursor_VarDecl && named.kind != CXCursor_ParmDecl &&
         named.kind != CXCursor_FieldDecl) ||
        !span_holds(comparing->span, view_span(comparing->view, cursor).begin))
        return CXChildVisit_Recurse;
    gpointer key = GSIZE_TO_POINTER(location_offset(clang_getCursorLocation(named), NULL));
    CXType type = clang_getCursorType(cursor);
    const CXType *known = g_hash_table_lookup(comparing->types, key);
    if (known)
        comparing->are_alike &= are_alike(*known, type);
    else
        g_hash_table_insert(comparing->types, key, g_memdup2(&type, sizeof type));
    return CXChildVisit_Recurse;
}

Specializations source_specializations(const Definition *definition, Span span)
{
    const Body *body = body_of(definition);
    const GArray *functions = definition->cxx ? functions_of(body->view->parsed) : NULL;
    g_autoptr(GHashTable) types = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Comparing comparing = {body->view, span, types, true};
    guint count = 0;
    for (guint i = 0; functions && i < functions->len; i++) {
        CXCursor function = CURSOR_AT(functions, i);
        if (view_span(body->view, function).end != definition->span.end)
            continue;
        count++;
        clang_visitChildren(function, compare, &comparing);
    }
    return (Specializations){count, comparing.are_alike};
}
