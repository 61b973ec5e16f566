/* Every declaration of a variable of static storage, over all the units that use it. */
#include "source/parsed.h"

static bool names_variable(CXCursor cursor, CXCursor variable, bool counts_sizeof)
{
    if (cursor.kind == CXCursor_DeclRefExpr)
        return clang_equalCursors(clang_getCanonicalCursor(clang_getCursorReferenced(cursor)), variable);
    g_autoptr(GArray) children = cursor_children(cursor);
    for (guint i = 0; i < children->len && (counts_sizeof || cursor.kind != CXCursor_UnaryExpr); i++)
        if (names_variable(CURSOR_AT(children, i), variable, counts_sizeof))
            return true;
    return false;
}

static enum CXChildVisitResult add_static(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, CXClientData found)
{
    if (cursor_is_system(cursor))
        return CXChildVisit_Continue;
    if (cursor.kind != CXCursor_VarDecl || clang_Cursor_hasVarDeclGlobalStorage(cursor) != 1)
        return CXChildVisit_Recurse;
    g_array_append_val((GArray *)found, cursor);
    return CXChildVisit_Continue;
}

/* Whether an initializer needs the variable's one address, even in code that nothing uses, or its own
 * declaration names it again before a directive can follow. */
static bool is_needed_as_it_is(Parsed *parsed, CXCursor variable)
{
    if (!parsed->statics) {
        parsed->statics = arena_keep(parsed->sources->arena, g_array_new(FALSE, FALSE, sizeof(CXCursor)),
                                     (GDestroyNotify)g_array_unref);
        clang_visitChildren(clang_getTranslationUnitCursor(parsed->tree), add_static, parsed->statics);
    }
    variable = clang_getCanonicalCursor(variable);
    for (guint i = 0; i < parsed->statics->len; i++) {
        CXCursor other = clang_getCanonicalCursor(CURSOR_AT(parsed->statics, i));
        if (names_variable(CURSOR_AT(parsed->statics, i), variable,
                           clang_equalLocations(cursor_start(other), cursor_start(variable))))
            return true;
    }
    return false;
}

/* False where no line can follow the declaration. */
static bool add_declaration(GPtrArray *found, Parsed *parsed, CXCursor cursor)
{
    CXFile handle;
    CXSourceLocation name = clang_getCursorLocation(cursor);
    size_t offset = location_offset(name, &handle);
    if (!handle || clang_Location_isInSystemHeader(name) || is_needed_as_it_is(parsed, cursor))
        return false;
    View *view = parsed_view(parsed, handle);
    view_load(view);
    size_t begin = view_span(view, cursor).begin;
    if (begin == NOWHERE || view_expansion(view, offset))
        return false;
    /* libclang starts the second variable of a local declaration at its name. */
    const Word *semicolon = view_find(view, begin, ";");
    if (!semicolon)
        return false;
    Span span = {begin, semicolon->public.span.end};
    EACH (const Declaration, known, found)
        if (known->file == &view->file->public && known->span.end == span.end)
            return true;
    Declaration *declaration = ARENA_NEW(parsed->sources->arena, Declaration);
    *declaration = (Declaration){&view->file->public, span};
    g_ptr_array_add(found, declaration);
    return true;
}

static bool add_local(GPtrArray *found, Parsed *parsed, const Candidate *candidate, const Variable *variable)
{
    g_autoptr(GArray) locals = cursor_descendants(candidate->body, CXCursor_VarDecl);
    for (guint i = 0; i < locals->len; i++)
        if (names_declares(parsed, CURSOR_AT(locals, i), variable) &&
            !add_declaration(found, parsed, CURSOR_AT(locals, i)))
            return false;
    return true;
}

static bool add_of_unit(GPtrArray *found, Parsed *parsed, const Variable *variable)
{
    if (!parsed->tree)
        return false;
    EACH (const Named, named, g_hash_table_lookup(parsed->names, variable->name))
        if (names_declares(parsed, named->cursor, variable) && !add_declaration(found, parsed, named->cursor))
            return false;
    EACH (const Candidate, candidate, parsed->candidates)
        if (!add_local(found, parsed, candidate, variable))
            return false;
    return true;
}

GPtrArray *source_declarations(Sources *sources, const Variable *variable)
{
    GPtrArray *found = arena_list(sources->arena);
    const Function *function = variable->function;
    if (!variable->name)
        return NULL;
    if (function) {
        const Definition *definition = source_definition(sources, function, NULL);
        const Body *body = body_of(definition);
        return body && add_local(found, body->view->parsed, body->candidate, variable) && found->len ? found
                                                                                                     : NULL;
    }
    EACH (const Unit, unit, sources->program->units)
        if (g_ptr_array_find(unit->globals, variable, NULL) &&
            !add_of_unit(found, parsed_unit(sources, unit), variable))
            return NULL;
    return found->len ? found : NULL;
}
