/* Whether a patch can call a function of libc's by its name, and include its header. */
#include "source/parsed.h"

/* ---- The names in a header ---- */

static enum CXChildVisitResult add_name(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, CXClientData names)
{
    if ((clang_isDeclaration(cursor.kind) || cursor.kind == CXCursor_MacroDefinition) &&
        cursor_is_system(cursor) && g_ascii_isalpha(*cursor_name(cursor)))
        g_ptr_array_add(names, (gpointer)cursor_name(cursor));
    return cursor.kind == CXCursor_EnumDecl ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

/* char: the most that the header can declare. */
static const GPtrArray *names_in(Sources *sources, const char *header)
{
    static const char *const arguments[] = {"-D_GNU_SOURCE"};
    GPtrArray *names = g_hash_table_lookup(sources->headers, header);
    if (names)
        return names;
    names = arena_list(sources->arena);
    g_hash_table_insert(sources->headers, arena_strdup(sources->arena, header), names);
    const char *text = arena_printf(sources->arena, "#include <%s>\n", header);
    struct CXUnsavedFile file = {"header.c", text, strlen(text)};
    CXTranslationUnit tree =
        clang_parseTranslationUnit(sources->index, file.Filename, arguments, G_N_ELEMENTS(arguments), &file,
                                   1, CXTranslationUnit_DetailedPreprocessingRecord);
    clang_visitChildren(clang_getTranslationUnitCursor(tree), add_name, names);
    clang_disposeTranslationUnit(tree);
    return names;
}

/* ---- The program's names ---- */

static bool has_own(GHashTable *table, const char *name)
{
    EACH (const Named, named, g_hash_table_lookup(table, name))
        if (!cursor_is_system(named->cursor) && named->cursor.kind != CXCursor_FieldDecl &&
            named->cursor.kind != CXCursor_CXXMethod)
            return true;
    return false;
}

static bool clashes_with(const Parsed *parsed, const char *header)
{
    EACH (const char, name, names_in(parsed->sources, header))
        if (has_own(parsed->names, name) || has_own(parsed->macros, name))
            return true;
    return false;
}

typedef struct {
    const char *name;
    bool found;
} Search;

static enum CXChildVisitResult find_local(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, CXClientData data)
{
    Search *search = data;
    search->found |= clang_isDeclaration(cursor.kind) && strcmp(cursor_name(cursor), search->name) == 0;
    return CXChildVisit_Recurse;
}

LibraryName source_library_name(const Definition *definition, const char *function, const char *header)
{
    const Body *body = body_of(definition);
    const Parsed *parsed = body->view->parsed;
    CXCursor outer = names_lookup(definition->body, function);
    Search local = {function, false};
    clang_visitChildren(body->candidate->cursor, find_local, &local);
    if (local.found || has_own(parsed->macros, function) || has_own(parsed->names, function))
        return LIBRARY_HIDDEN;
    if (!clang_Cursor_isNull(outer))
        return cursor_is_system(outer) ? LIBRARY_DECLARED : LIBRARY_HIDDEN;
    return clashes_with(parsed, header) ? LIBRARY_HIDDEN : LIBRARY_NEEDS_HEADER;
}
