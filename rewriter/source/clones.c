/* What it takes to copy a function under another name. */
#include "source/parsed.h"

static bool is_self(const Body *body, CXCursor cursor)
{
    return clang_equalCursors(clang_getCanonicalCursor(clang_getCursorReferenced(cursor)),
                              clang_getCanonicalCursor(body->candidate->cursor));
}

/* A macro can drop its argument under today's settings, as assert does, and keep it under others. */
static bool is_named_in_macro(const Body *body, const GArray *references)
{
    const char *name = cursor_name(body->candidate->cursor);
    EACH (const Token, token, source_tokens(&body->public, body->public.body->span)) {
        bool is_hidden = strcmp(token->text, name) == 0 && view_expansion(body->view, token->span.begin);
        for (guint i = 0; is_hidden && i < references->len; i++) {
            unsigned offset;
            clang_getFileLocation(clang_getCursorLocation(CURSOR_AT(references, i)), NULL, NULL, NULL,
                                  &offset);
            is_hidden = offset != token->span.begin;
        }
        if (is_hidden && word_is(view_code(body->view, token->span.end), "("))
            return true;
    }
    return false;
}

GPtrArray *source_self_calls(const Definition *definition)
{
    const Body *body = body_of(definition);
    g_autoptr(GArray) calls = cursor_descendants(body->candidate->body, CXCursor_CallExpr);
    g_autoptr(GArray) references = cursor_descendants(body->candidate->body, CXCursor_DeclRefExpr);
    GPtrArray *found = arena_list(body->arena);
    guint mentions = 0;
    for (guint i = 0; i < references->len; i++)
        mentions += is_self(body, CURSOR_AT(references, i));
    for (guint i = 0; i < calls->len; i++) {
        if (!is_self(body, CURSOR_AT(calls, i)))
            continue;
        const Expression *call = expression_of_cursor(body, CURSOR_AT(calls, i));
        /* The copies have no default arguments. */
        if ((int)call->operands->len != definition->function->parameter_count + 1)
            return NULL;
        const Expression *callee = call->operands->pdata[0];
        if (!callee->name || view_expansion(body->view, callee->span.end - 1) ||
            view_expansion(body->view, call->span.end - 1))
            return NULL;
        g_ptr_array_add(found, (gpointer)call);
    }
    return found->len == mentions && !is_named_in_macro(body, references) ? found : NULL;
}

static bool has_default_arguments(CXCursor function)
{
    for (int i = 0; i < clang_Cursor_getNumArguments(function); i++)
        if (!clang_Cursor_isNull(
                clang_Cursor_getVarDeclInitializer(clang_Cursor_getArgument(function, (unsigned)i))))
            return true;
    return false;
}

/* Whether each parameter can be passed on as it is. */
static bool has_plain_parameters(const Body *body)
{
    CXCursor function = body->candidate->cursor;
    int count = clang_Cursor_getNumArguments(function);
    for (int i = 0; i < count; i++) {
        CXCursor parameter = clang_Cursor_getArgument(function, (unsigned)i);
        if (!*cursor_name(parameter) || type_has_own_copying(clang_getCursorType(parameter)))
            return false;
    }
    /* A method has one more, which is `this`. */
    return count > 0 && count == body->public.function->parameter_count;
}

/* Only a function that was declared there before can be defined outside its class or namespace. */
static bool is_defined_in_its_scope(CXCursor function)
{
    return clang_equalCursors(clang_getCanonicalCursor(clang_getCursorSemanticParent(function)),
                              clang_getCanonicalCursor(clang_getCursorLexicalParent(function)));
}

bool source_is_c99_inline(const Definition *definition)
{
    CXCursor function = body_of(definition)->candidate->cursor;
    return !definition->cxx && clang_Cursor_isFunctionInlined(function) &&
           clang_getCursorLinkage(function) == CXLinkage_External;
}

bool source_has_plain_head(const Definition *definition)
{
    const Body *body = body_of(definition);
    CXCursor function = body->candidate->cursor;
    CXType result = clang_getCursorResultType(function);
    return (function.kind == CXCursor_FunctionDecl || function.kind == CXCursor_CXXMethod) &&
           view_word(body->view, definition->name.begin)->public.is_name &&
           !view_expansion(body->view, definition->name.begin) && !definition->old_style &&
           !source_is_c99_inline(definition) && !view_expansion(body->view, definition->parameters.end) &&
           !clang_Cursor_isVariadic(function) &&
           clang_Cursor_isNull(clang_getSpecializedCursorTemplate(function)) && has_plain_parameters(body) &&
           !has_default_arguments(function) && is_defined_in_its_scope(function) &&
           clang_getCursorSemanticParent(function).kind != CXCursor_ClassTemplate &&
           clang_getCanonicalType(result).kind != CXType_LValueReference &&
           clang_getCanonicalType(result).kind != CXType_RValueReference &&
           definition->body->kind == SYNTAX_BLOCK && !definition->body->in_macro;
}

bool source_takes_static(const Definition *definition)
{
    static const char *const obstacles[] = {"static", "extern", "visibility", "__visibility__", "weak", "["};
    CXCursor function = body_of(definition)->candidate->cursor;
    for (size_t i = 0; i < G_N_ELEMENTS(obstacles); i++)
        if (source_expands(definition, (Span){definition->span.begin, definition->name.begin}, obstacles[i]))
            return false;
    /* What an inline function calls must be the same in every unit. */
    return definition->function->is_public && !clang_Cursor_isFunctionInlined(function) &&
           clang_getCursorLexicalParent(function).kind != CXCursor_LinkageSpec;
}

const char *source_as_temporary(const Definition *definition, const char *name)
{
    return arena_printf(body_of(definition)->arena,
                        flags_mean_cxx98(definition->function->unit) ? "static_cast<__typeof__(%s)>(%s)"
                                                                     : "static_cast<decltype(%s) &&>(%s)",
                        name, name);
}

const char *source_forwarded(const Definition *definition, int parameter)
{
    const Body *body = body_of(definition);
    CXCursor cursor = clang_Cursor_getArgument(body->candidate->cursor, (unsigned)parameter);
    CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
    const char *name = cursor_name(cursor);
    const Variable *variable = definition->function->variables->pdata[parameter];
    /* GCC passes an object whose copy runs code as a reference. */
    bool moves = type.kind == CXType_RValueReference ||
                 (type.kind == CXType_Record && (variable->is_class || variable->is_reference));
    return definition->cxx && moves && !flags_mean_cxx98(definition->function->unit)
               ? source_as_temporary(definition, name)
               : name;
}
