#include "source/functions.h"

#include "source/parsed.h"

bool source_sees_function(const Syntax *statement, const Function *function)
{
    CXCursor found = names_lookup(statement, function->name);
    return found.kind == CXCursor_FunctionDecl &&
           !source_is_macro(statement->definition->file, function->name, true) &&
           g_str_equal(clang_text(clang_Cursor_getMangling(found)), function->symbol);
}

bool source_can_return_number(const Definition *definition)
{
    CXType result = clang_getCursorResultType(body_of(definition)->candidate->cursor);
    return !definition->cxx ||
           (result.kind != CXType_Auto && clang_getCanonicalType(result).kind != CXType_Enum);
}

static bool is(const GPtrArray *tokens, guint index, const char *text)
{
    return index < tokens->len && g_str_equal(((const Token *)tokens->pdata[index])->text, text);
}

Span source_callee_at(const Definition *definition, Place place, const char *name)
{
    const Syntax *statement = source_statement_at(definition, place);
    const GPtrArray *tokens = source_tokens(definition, statement ? statement->span : definition->span);
    for (guint i = 0; i < tokens->len; i++) {
        if (!is(tokens, i, name) || !is(tokens, i + 1, "(") || !is(tokens, i + 2, ")"))
            continue;
        guint first = i - is(tokens, i - 1, "::");
        first -= first < i && is(tokens, first - 1, "std");
        Span call = {((const Token *)tokens->pdata[first])->span.begin,
                     ((const Token *)tokens->pdata[i + 2])->span.end};
        if (source_span_holds(definition, call, place))
            return (Span){call.begin, ((const Token *)tokens->pdata[i])->span.end};
    }
    return (Span){0, 0};
}
