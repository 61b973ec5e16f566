#include "source/clones.h"

#include "source/parsed.h"

static bool is_self(const Body *body, CXCursor cursor)
{
    return clang_equalCursors(clang_getCanonicalCursor(clang_getCursorReferenced(cursor)),
                              clang_getCanonicalCursor(body->candidate->cursor));
}

/* A macro can drop its argument under today's settings, as assert does, and keep it under others. */
static bool is_named_in_macro(const Body *body)
{
    const char *name = cursor_name(body->candidate->cursor);
    EACH (const Token, token, source_tokens(&body->public, body->public.body->span))
        if (strcmp(token->text, name) == 0 && view_expansion(body->view, token->span.begin) &&
            word_is(view_code(body->view, token->span.end), "("))
            return true;
    return false;
}

/* CXCursor: the children of a kind. The caller owns the array. */
static GArray *children_of_kind(CXCursor cursor, enum CXCursorKind kind)
{
    GArray *children = cursor_children(cursor);
    for (guint i = children->len; i-- > 0;)
        if (CURSOR_AT(children, i).kind != kind)
            g_array_remove_index(children, i);
    return children;
}

/* The last name in the callee's text, outside the arguments of a template. */
static const Word *name_of_callee(const Body *body, Span callee)
{
    int depth = 0;
    for (const Word *word = view_code_before(body->view, callee.end);
         *word->public.text && word->public.span.begin >= callee.begin;
         word = view_code_before(body->view, word->public.span.begin)) {
        depth += word_is(word, ">") + 2 * word_is(word, ">>") - word_is(word, "<");
        if (!depth && !word_is(word, "<"))
            return word->public.is_name ? word : NULL;
    }
    return NULL;
}

static WrittenCall *read_call(const Body *body, CXCursor cursor, guint parameters)
{
    const Expression *expression = expression_of_cursor(body, cursor);
    if (strcmp(expression->operator, "call") != 0 || expression->overloaded || !expression->operands->len)
        return NULL;
    Span callee = ((const Expression *)expression->operands->pdata[0])->span;
    const Word *name = name_of_callee(body, callee), *opening = view_code(body->view, callee.end);
    if (!name || !word_is(opening, "(") || view_expansion(body->view, name->public.span.begin) ||
        view_expansion(body->view, expression->span.end - 1))
        return NULL;
    CXCursor target = clang_getCursorReferenced(cursor);
    bool is_open = clang_Cursor_isNull(target) || target.kind == CXCursor_OverloadedDeclRef;
    WrittenCall *call = ARENA_NEW(body->arena, WrittenCall);
    *call = (WrittenCall){.expression = expression,
                          .callee = name->public.text,
                          .name = name->public.span,
                          .arguments = opening->public.span.end,
                          .is_self = is_self(body, cursor),
                          .may_be_self = is_open && word_is(name, cursor_name(body->candidate->cursor)),
                          .omits_arguments = expression->operands->len != parameters + 1};
    return call;
}

GPtrArray *source_written_calls(const Definition *definition)
{
    const Body *body = body_of(definition);
    g_autoptr(GArray) cursors = cursor_descendants(body->candidate->body, CXCursor_CallExpr);
    g_autoptr(GArray) parameters = children_of_kind(body->candidate->cursor, CXCursor_ParmDecl);
    GPtrArray *calls = arena_list(body->arena);
    for (guint i = 0; i < cursors->len; i++) {
        WrittenCall *call = read_call(body, CURSOR_AT(cursors, i), parameters->len);
        if (call)
            g_ptr_array_add(calls, call);
    }
    return calls;
}

bool source_names_itself_only_in(const Definition *definition, const GPtrArray *calls)
{
    static const enum CXCursorKind kinds[] = {CXCursor_DeclRefExpr, CXCursor_MemberRefExpr};
    const Body *body = body_of(definition);
    int others = 0;
    for (size_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
        g_autoptr(GArray) references = cursor_descendants(body->candidate->body, kinds[kind]);
        for (guint i = 0; i < references->len; i++)
            others += is_self(body, CURSOR_AT(references, i));
    }
    EACH (WrittenCall, call, calls)
        others -= call->is_self;
    return others <= 0 && !is_named_in_macro(body);
}

/* ---- The head ---- */

bool source_is_c99_inline(const Definition *definition)
{
    CXCursor function = body_of(definition)->candidate->cursor;
    return !definition->cxx && clang_Cursor_isFunctionInlined(function) &&
           clang_getCursorLinkage(function) == CXLinkage_External;
}

const char *source_as_temporary(const Definition *definition, const char *name)
{
    return arena_printf(body_of(definition)->arena,
                        flags_mean_cxx98(definition->function->unit) ? "static_cast<__typeof__(%s)>(%s)"
                                                                     : "static_cast<decltype(%s) &&>(%s)",
                        name, name);
}

static bool is_reference(CXType type)
{
    enum CXTypeKind kind = clang_getCanonicalType(type).kind;
    return kind == CXType_LValueReference || kind == CXType_RValueReference;
}

/* NULL where the parameter cannot be passed on as it is. */
static const char *forwarded(const Definition *definition, CXCursor parameter, const Variable *variable)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(parameter));
    const char *name = cursor_name(parameter);
    /* GCC passes an object whose copy runs code as a reference. */
    bool runs_code = !is_reference(type) && (variable->is_class || variable->is_reference);
    if (!*name || type_has_own_copying(type) || (runs_code && type.kind != CXType_Record))
        return NULL;
    return (runs_code || type.kind == CXType_RValueReference) && !flags_mean_cxx98(definition->function->unit)
               ? source_as_temporary(definition, name)
               : name;
}

/* NULL where one of them cannot be passed on, as in a pack. */
static const char *arguments_of(const Body *body)
{
    const Definition *definition = &body->public;
    g_autoptr(GArray) parameters = children_of_kind(body->candidate->cursor, CXCursor_ParmDecl);
    const Function *function = definition->function;
    const Variable *first = function->parameter_count ? function->variables->pdata[0] : NULL;
    guint skipped = definition->cxx && first && g_strcmp0(first->name, "this") == 0;
    GPtrArray *texts = arena_list(body->arena);
    if (parameters->len + skipped != (guint)function->parameter_count)
        return NULL;
    for (guint i = 0; i < parameters->len; i++) {
        const char *text =
            forwarded(definition, CURSOR_AT(parameters, i), function->variables->pdata[i + skipped]);
        if (!text)
            return NULL;
        g_ptr_array_add(texts, (char *)text);
    }
    return arena_join(body->arena, ", ", texts);
}

/* Parameters without a name, and those after them, keep their defaults. */
static const char *instance_of(const Body *body)
{
    g_autoptr(GArray) children = cursor_children(body->candidate->cursor);
    GPtrArray *names = arena_list(body->arena);
    for (guint i = 0; i < children->len; i++) {
        CXCursor child = CURSOR_AT(children, i);
        if (child.kind < CXCursor_TemplateTypeParameter || child.kind > CXCursor_TemplateTemplateParameter)
            continue;
        const char *name = cursor_name(child);
        if (!*name || !view_mentions(body->view, name))
            break;
        g_ptr_array_add(names, (char *)name);
    }
    return names->len ? arena_printf(body->arena, "<%s>", arena_join(body->arena, ", ", names)) : "";
}

static bool head_spells(const Definition *definition, const char *word)
{
    return source_expands(definition, (Span){definition->span.begin, definition->body->span.begin}, word);
}

static bool can_reenter(const Body *body)
{
    const Definition *definition = &body->public;
    CXCursor function = body->candidate->cursor;
    return (function.kind == CXCursor_FunctionDecl || function.kind == CXCursor_CXXMethod ||
            function.kind == CXCursor_FunctionTemplate) &&
           view_word(body->view, definition->name.begin)->public.is_name &&
           !view_expansion(body->view, definition->name.begin) && !source_is_c99_inline(definition) &&
           !head_spells(definition, "...") && !clang_Cursor_isVariadic(function) &&
           clang_Cursor_isNull(clang_getSpecializedCursorTemplate(function)) &&
           !is_reference(clang_getCursorResultType(function)) && definition->body->kind == SYNTAX_BLOCK &&
           !definition->body->in_macro;
}

/* Only a function that was declared there before can be defined outside its class or namespace. */
static bool is_defined_in_its_scope(CXCursor function)
{
    return clang_equalCursors(clang_getCanonicalCursor(clang_getCursorSemanticParent(function)),
                              clang_getCanonicalCursor(clang_getCursorLexicalParent(function)));
}

/* As in `extern "C" void f()`, which a function that follows would lack. */
static bool has_own_linkage(const Body *body)
{
    return *view_code_before(body->view, body->public.span.begin)->public.text == '"' &&
           clang_getCursorLexicalParent(body->candidate->cursor).kind == CXCursor_LinkageSpec;
}

static bool takes_static(const Definition *definition)
{
    static const char *const obstacles[] = {"static", "extern", "visibility", "__visibility__", "weak", "["};
    CXCursor function = body_of(definition)->candidate->cursor;
    for (size_t i = 0; i < G_N_ELEMENTS(obstacles); i++)
        if (source_expands(definition, (Span){definition->span.begin, definition->name.begin}, obstacles[i]))
            return false;
    /* What an inline function calls must be the same in every unit. */
    return function.kind == CXCursor_FunctionDecl && definition->function->is_public &&
           !clang_Cursor_isFunctionInlined(function) &&
           clang_getCursorLexicalParent(function).kind != CXCursor_LinkageSpec;
}

/* In a template, only the instance tells whether the result is a class. */
static bool has_assignable_result(const Body *body)
{
    CXType type = clang_getCanonicalType(clang_getCursorResultType(body->candidate->cursor));
    const Function *function = body->public.function;
    bool is_open = type.kind == CXType_Unexposed || type.kind == CXType_Dependent || type.kind == CXType_Auto;
    return is_open ? function->result_type.bits > 0 : type_is_assignable(type);
}

Head source_head(const Definition *definition)
{
    const Body *body = body_of(definition);
    CXCursor function = body->candidate->cursor;
    bool is_virtual = function.kind == CXCursor_CXXMethod && clang_CXXMethod_isVirtual(function);
    bool has_default = view_find(body->view, definition->parameters.begin, "=") != NULL;
    const char *arguments = can_reenter(body) ? arguments_of(body) : NULL;
    return (Head){
        .can_reenter = arguments != NULL,
        .can_rename = arguments && !is_virtual && !definition->old_style &&
                      is_defined_in_its_scope(function) && !has_own_linkage(body) &&
                      !view_expansion(body->view, definition->parameters.end),
        .takes_static = takes_static(definition),
        .has_defaults = has_default && clang_equalCursors(function, clang_getCanonicalCursor(function)),
        .ends_with_default = has_default,
        .is_void = clang_getCanonicalType(clang_getCursorResultType(function)).kind == CXType_Void,
        .has_assignable_result = has_assignable_result(body),
        .scope = is_virtual
                     ? arena_printf(body->arena, "%s::", cursor_name(clang_getCursorSemanticParent(function)))
                     : "",
        .instance = instance_of(body),
        .arguments = arguments};
}
