/* libclang's strings, visitors and locations, as plain values. */
#include "source/parsed.h"

const char *clang_text(CXString string)
{
    /* GLib's own table of interned strings leaks each time that it grows. */
    static GStringChunk *interned;
    interned = interned ? interned : g_string_chunk_new(4096);
    const char *text = clang_getCString(string);
    text = g_string_chunk_insert_const(interned, text ? text : "");
    clang_disposeString(string);
    return text;
}

const char *cursor_name(CXCursor cursor)
{
    return clang_text(clang_getCursorSpelling(cursor));
}

static enum CXChildVisitResult add_child(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, CXClientData found)
{
    g_array_append_val((GArray *)found, cursor);
    return CXChildVisit_Continue;
}

GArray *cursor_children(CXCursor cursor)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(CXCursor));
    clang_visitChildren(cursor, add_child, found);
    return found;
}

typedef struct {
    enum CXCursorKind kind;
    GArray *found;
} Search;

static enum CXChildVisitResult add_of_kind(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, CXClientData data)
{
    Search *search = data;
    if (cursor.kind == search->kind)
        g_array_append_val(search->found, cursor);
    return CXChildVisit_Recurse;
}

GArray *cursor_descendants(CXCursor cursor, enum CXCursorKind kind)
{
    Search search = {kind, g_array_new(FALSE, FALSE, sizeof(CXCursor))};
    clang_visitChildren(cursor, add_of_kind, &search);
    return search.found;
}

bool cursor_has_start(CXCursor cursor)
{
    CXFile file;
    location_offset(clang_getRangeStart(clang_getCursorExtent(cursor)), &file);
    return file != NULL;
}

CXSourceLocation cursor_start(CXCursor cursor)
{
    /* A template that only its `auto` parameters make one has no extent. */
    CXSourceRange extent = clang_getCursorExtent(cursor);
    return cursor.kind == CXCursor_FunctionTemplate && !cursor_has_start(cursor)
               ? clang_getCursorLocation(cursor)
               : clang_getRangeStart(extent);
}

size_t location_offset(CXSourceLocation location, CXFile *file)
{
    unsigned offset;
    clang_getExpansionLocation(location, file, NULL, NULL, &offset);
    return offset;
}

GHashTable *name_table(Arena *arena)
{
    return arena_keep(arena, g_hash_table_new(g_str_hash, g_str_equal), (GDestroyNotify)g_hash_table_unref);
}

bool cursor_is_system(CXCursor cursor)
{
    return clang_Location_isInSystemHeader(clang_getCursorLocation(cursor));
}

CXCursor cursor_bare(CXCursor cursor)
{
    if (cursor.kind != CXCursor_UnexposedExpr)
        return cursor;
    g_autoptr(GArray) children = cursor_children(cursor);
    return children->len == 1 ? cursor_bare(CURSOR_AT(children, 0)) : cursor;
}
