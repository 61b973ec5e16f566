/* Parses a unit, and indexes its names, macros and function definitions in one walk. */
#include "source/parsed.h"

#include "base/unsaved.h"
#include "base/text.h"

#include <stdlib.h>

View *parsed_view(Parsed *parsed, CXFile handle)
{
    /* A file that is reached under two names has two handles. */
    const char *path = clang_text(clang_File_tryGetRealPathName(handle));
    path = *path ? path : clang_text(clang_getFileName(handle));
    View *view = g_hash_table_lookup(parsed->views, path);
    if (view)
        return view;
    Arena *arena = parsed->arena;
    view = ARENA_NEW(arena, View);
    view->parsed = parsed;
    view->handle = handle;
    view->expansions = arena_keep(arena, g_array_new(0, 0, sizeof(Expansion)), (GDestroyNotify)g_array_unref);
    view->landmarks = arena_keep(arena, g_array_new(0, 0, sizeof(Landmark)), (GDestroyNotify)g_array_unref);
    g_hash_table_insert(parsed->views, (gpointer)path, view);
    return view;
}

static const char *resolve(Parsed *parsed, const char *name)
{
    const char *path = g_hash_table_lookup(parsed->paths, name);
    if (path)
        return path;
    g_autofree char *joined =
        g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(parsed->unit->directory, name, NULL);
    g_autofree char *real = realpath(joined, NULL);
    g_autofree char *canonical = g_canonicalize_filename(joined, NULL);
    path = g_intern_string(real ? real : canonical);
    /* A name from #line need not exist, and then the profile may hold it as it was written. */
    if (!real && !g_hash_table_contains(parsed->sources->program_files, path))
        path = g_hash_table_contains(parsed->sources->program_files, joined) ? g_intern_string(joined) : name;
    g_hash_table_insert(parsed->paths, (gpointer)name, (gpointer)path);
    return path;
}

/* The column is GCC's, which does not count a BOM. */
Presumed parsed_presumed(Parsed *parsed, CXSourceLocation location, unsigned *column)
{
    CXString name;
    CXFile handle;
    unsigned line, at;
    clang_getPresumedLocation(location, &name, &line, &at);
    size_t size, offset = location_offset(location, &handle);
    if (handle && offset + 1 == at && at > 1)
        at -= text_mark_length(clang_getFileContents(parsed->tree, handle, &size));
    if (column)
        *column = at;
    return (Presumed){resolve(parsed, clang_text(name)), (int)line};
}

/* ---- The walk ---- */

typedef struct {
    Parsed *parsed;
    guint order;
    const Candidate *inside;
} Walk;

static void add_to(Parsed *parsed, GHashTable *table, gconstpointer key, gpointer element)
{
    GPtrArray *list = g_hash_table_lookup(table, key);
    if (!list) {
        list = arena_list(parsed->arena);
        g_hash_table_insert(table, (gpointer)key, list);
    }
    g_ptr_array_add(list, element);
}

static void add_named(Walk *walk, GHashTable *table, CXCursor cursor)
{
    Named *named = ARENA_NEW(walk->parsed->arena, Named);
    *named = (Named){cursor, walk->order};
    add_to(walk->parsed, table, cursor_name(cursor), named);
}

static void add_preprocessing(Walk *walk, CXCursor cursor, bool system)
{
    if (cursor.kind == CXCursor_MacroDefinition)
        add_named(walk, walk->parsed->macros, cursor);
    if (system)
        return;
    CXFile handle;
    CXSourceRange extent = clang_getCursorExtent(cursor);
    Landmark landmark = {location_offset(clang_getRangeStart(extent), &handle), walk->order};
    if (!handle)
        return;
    View *view = parsed_view(walk->parsed, handle);
    g_array_append_val(view->landmarks, landmark);
    if (cursor.kind == CXCursor_MacroExpansion) {
        Expansion expansion = {{landmark.offset, location_offset(clang_getRangeEnd(extent), NULL)}, cursor};
        g_array_append_val(view->expansions, expansion);
    }
}

static bool is_function(enum CXCursorKind kind)
{
    return kind == CXCursor_FunctionDecl || kind == CXCursor_CXXMethod || kind == CXCursor_Constructor ||
           kind == CXCursor_Destructor || kind == CXCursor_ConversionFunction ||
           kind == CXCursor_FunctionTemplate || kind == CXCursor_LambdaExpr;
}

static const Candidate *add_candidate(Walk *walk, CXCursor cursor)
{
    g_autoptr(GArray) children = cursor_children(cursor);
    CXCursor body = children->len ? CURSOR_AT(children, children->len - 1) : clang_getNullCursor();
    if (body.kind != CXCursor_CompoundStmt && body.kind != CXCursor_CXXTryStmt)
        return NULL;
    Parsed *parsed = walk->parsed;
    Candidate *candidate = ARENA_NEW(parsed->arena, Candidate);
    *candidate = (Candidate){cursor, body, walk->order, walk->inside};
    g_ptr_array_add(parsed->candidates, candidate);
    int name = parsed_presumed(parsed, clang_getCursorLocation(cursor), NULL).line;
    int first = parsed_presumed(parsed, cursor_start(cursor), NULL).line;
    int last = parsed_presumed(parsed, cursor_start(body), NULL).line;
    /* A #line within the head can put its ends anywhere. */
    enum { LONGEST_HEAD = 200 };
    for (int line = CLAMP(first, name - LONGEST_HEAD, name); line <= CLAMP(last, name, name + LONGEST_HEAD);
         line++)
        add_to(parsed, parsed->heads, GINT_TO_POINTER(line), candidate);
    return candidate;
}

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent, CXClientData data)
{
    Walk *walk = data;
    walk->order++;
    bool is_declaration = clang_isDeclaration(cursor.kind), cxx = walk->parsed->unit->cxx;
    if (!is_declaration && !clang_isPreprocessing(cursor.kind) && cursor.kind != CXCursor_LambdaExpr)
        return CXChildVisit_Recurse;
    bool system = clang_Location_isInSystemHeader(clang_getCursorLocation(cursor));
    if (clang_isPreprocessing(cursor.kind)) {
        add_preprocessing(walk, cursor, system);
        return CXChildVisit_Continue;
    }
    bool is_name = cursor.kind != CXCursor_ParmDecl && (cxx || cursor.kind != CXCursor_FieldDecl);
    if (is_declaration && is_name && !walk->inside && parent.kind != CXCursor_FriendDecl)
        add_named(walk, walk->parsed->names, cursor);
    if (system)
        return cursor.kind == CXCursor_LinkageSpec || cursor.kind == CXCursor_EnumDecl
                   ? CXChildVisit_Recurse
                   : CXChildVisit_Continue;
    if (!is_function(cursor.kind))
        return cxx || cursor.kind != CXCursor_VarDecl ? CXChildVisit_Recurse : CXChildVisit_Continue;
    const Candidate *outer = walk->inside;
    walk->inside = add_candidate(walk, cursor);
    if (walk->inside && cxx)
        clang_visitChildren(cursor, visit, walk);
    walk->inside = outer;
    return CXChildVisit_Continue;
}

static CXTranslationUnit parse(Arena *arena, Sources *sources, const Unit *unit)
{
    g_autoptr(GPtrArray) arguments = flags_for_clang(unit);
    g_autoptr(GArray) unsaved = g_array_new(FALSE, FALSE, sizeof(struct CXUnsavedFile));
    EACH (const Unsaved, file, unsaved_all()) {
        struct CXUnsavedFile text = {file->path, g_bytes_get_data(file->text, NULL),
                                     g_bytes_get_size(file->text)};
        g_array_append_val(unsaved, text);
    }
    CXTranslationUnit tree = clang_parseTranslationUnit(
        sources->index, NULL, (const char *const *)arguments->pdata, (int)arguments->len,
        (struct CXUnsavedFile *)(void *)unsaved->data, unsaved->len,
        CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_KeepGoing);
    return tree ? arena_keep(arena, tree, (GDestroyNotify)clang_disposeTranslationUnit) : NULL;
}

Parsed *parsed_new(Sources *sources, const Unit *unit)
{
    Arena *arena = arena_new();
    Parsed *parsed = ARENA_NEW(arena, Parsed);
    *parsed = (Parsed){
        .arena = arena,
        .sources = sources,
        .unit = unit,
        .tree = parse(arena, sources, unit),
        .bodies = arena_table(arena),
        .homes = arena_table(arena),
        .c89 = flags_mean_c89(unit),
        .views = arena_table(arena),
        .names = name_table(arena),
        .macros = name_table(arena),
        .reached = name_table(arena),
        .candidates = arena_list(arena),
        .heads = arena_table(arena),
        .paths = arena_table(arena),
    };
    if (parsed->tree)
        clang_visitChildren(clang_getTranslationUnitCursor(parsed->tree), visit, &(Walk){.parsed = parsed});
    return parsed;
}

/* ---- From GCC's function to libclang's ---- */

/* Negative, zero or positive as the location is before, at or after the place. */
static int compare(Parsed *parsed, CXSourceLocation location, Place place)
{
    unsigned column;
    int line = parsed_presumed(parsed, location, &column).line;
    if (line != place.line)
        return line - place.line;
    return place.column ? (int)column - place.column : 0;
}

/* GCC places a function at its name, at its qualifier, or for a lambda in its brackets: in its head.
 * Heads overlap where a lambda stands in a constructor's initializers, or a file is included twice. */
const Candidate *parsed_candidate(Parsed *parsed, const Function *function)
{
    const Candidate *best = NULL;
    Place place = function->place;
    EACH (const Candidate, candidate, g_hash_table_lookup(parsed->heads, GINT_TO_POINTER(place.line))) {
        Presumed name = parsed_presumed(parsed, clang_getCursorLocation(candidate->cursor), NULL);
        if (strcmp(name.path, place.file->path) != 0 ||
            compare(parsed, cursor_start(candidate->cursor), place) > 0 ||
            compare(parsed, cursor_start(candidate->body), place) < 0)
            continue;
        if (strcmp(cursor_name(candidate->cursor), function->name) == 0)
            return candidate;
        if (parsed->unit->cxx)
            best = candidate;
    }
    return best;
}
