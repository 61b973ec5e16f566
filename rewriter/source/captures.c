#include "source/captures.h"

#include "source/parsed.h"

static bool is_hidden(const Body *body, const char *name)
{
    g_autoptr(GArray) locals = cursor_descendants(body->candidate->body, CXCursor_VarDecl);
    for (guint i = 0; i < locals->len; i++)
        if (g_str_equal(cursor_name(CURSOR_AT(locals, i)), name))
            return true;
    return g_hash_table_contains(body->view->parsed->macros, name);
}

Capture source_capture(const Definition *definition, const char *name)
{
    const Body *body = body_of(definition);
    const Word *word = view_code(body->view, definition->span.begin);
    if (body->candidate->cursor.kind != CXCursor_LambdaExpr || !word_is(word, "[") || is_hidden(body, name))
        return CAPTURE_NONE;
    const Word *last = view_find(body->view, word->public.span.end, "]");
    Capture capture = CAPTURE_NONE;
    for (; word && word < last; word = view_find(body->view, word->public.span.end, ",")) {
        bool by_reference = word_is(word + 1, "&");
        const Word *item = word + 1 + by_reference;
        if (word_is(item, name))
            return by_reference ? CAPTURE_BY_REFERENCE : CAPTURE_BY_VALUE;
        if (by_reference ? word_is(item, ",") || item == last : word_is(item, "="))
            capture = by_reference ? CAPTURE_BY_REFERENCE : CAPTURE_BY_VALUE;
    }
    return capture;
}

static CXType type_of_mention(const Definition *definition, const char *name)
{
    g_autoptr(GArray) mentions =
        cursor_descendants(body_of(definition)->candidate->body, CXCursor_DeclRefExpr);
    for (guint i = 0; i < mentions->len; i++)
        if (g_str_equal(cursor_name(CURSOR_AT(mentions, i)), name))
            return clang_getCanonicalType(clang_getCursorType(CURSOR_AT(mentions, i)));
    return (CXType){.kind = CXType_Invalid};
}

static bool is_scalar(CXType type, gint64 size)
{
    return ((type.kind >= CXType_Bool && type.kind <= CXType_LongDouble) || type.kind == CXType_Pointer) &&
           clang_Type_getSizeOf(type) == size;
}

bool source_captures_scalar(const Definition *definition, const char *name, gint64 size)
{
    return is_scalar(type_of_mention(definition, name), size);
}

bool source_captures_pointer(const Definition *definition, const char *name, gint64 element_size)
{
    CXType type = type_of_mention(definition, name);
    return type.kind == CXType_Pointer && is_scalar(clang_getPointeeType(type), element_size);
}
