/* Every declaration of a variable of static storage, over all the units that use it. */
#include "source/parsed.h"

/* False where no line can follow the declaration. */
static bool add_declaration(GPtrArray *found, Parsed *parsed, CXCursor cursor)
{
    CXFile handle;
    CXSourceLocation name = clang_getCursorLocation(cursor);
    size_t offset = location_offset(name, &handle);
    if (!handle || clang_Location_isInSystemHeader(name))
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
