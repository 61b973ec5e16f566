#include "source/pulling.h"

#include "source/parsed.h"
#include "source/scan.h"

static bool expands_any(const Definition *definition, Span span, const char *const *words)
{
    for (; *words; words++)
        if (source_expands(definition, span, *words))
            return true;
    return false;
}

static bool is_plain_function(const Definition *definition)
{
    static const char *const obstacles[] = {"target",       "__target__", "target_clones", "optimize",
                                            "__optimize__", "weak",       "__weak__",      "naked",
                                            "noexcept",     "throw",      "constexpr",     NULL};
    CXCursor function = body_of(definition)->candidate->cursor;
    return function.kind == CXCursor_FunctionDecl &&
           clang_Cursor_isNull(clang_getSpecializedCursorTemplate(function)) &&
           definition->body->kind == SYNTAX_BLOCK && !definition->body->in_macro &&
           !expands_any(definition, (Span){definition->span.begin, definition->body->span.begin}, obstacles);
}

/* ---- The same meaning ---- */

typedef struct {
    const Body *callee;
    const Syntax *call;
    Span between; /* the text that one of the two has before it, and the other has not */
    bool differs;
} Comparison;

static bool is_between(const Comparison *comparison, CXCursor declaration)
{
    CXFile file;
    size_t offset = location_offset(clang_getCursorLocation(declaration), &file);
    return clang_File_isEqual(file, comparison->callee->view->handle) &&
           span_holds(comparison->between, offset);
}

static bool has_rival_between(const Comparison *comparison, CXCursor declaration)
{
    EACH (const Named, named,
          g_hash_table_lookup(comparison->callee->view->parsed->names, cursor_name(declaration)))
        if (is_between(comparison, clang_getCanonicalCursor(named->cursor)))
            return true;
    return false;
}

static bool means_other(const Comparison *comparison, CXCursor declaration)
{
    const Definition *callee = &comparison->callee->public;
    CXFile file;
    size_t offset = location_offset(clang_getCursorLocation(declaration), &file);
    if (clang_File_isEqual(file, comparison->callee->view->handle) && span_holds(callee->span, offset))
        return false;
    if (declaration.kind == CXCursor_FieldDecl)
        return is_between(comparison, declaration);
    CXCursor here = names_lookup(callee->body, cursor_name(declaration));
    CXCursor there = names_lookup(comparison->call, cursor_name(declaration));
    bool is_type = declaration.kind == CXCursor_StructDecl || declaration.kind == CXCursor_UnionDecl;
    return has_rival_between(comparison, declaration) ||
           (is_type && is_between(comparison, clang_getCursorDefinition(declaration))) ||
           (!clang_Cursor_isNull(here) && !(is_type && !callee->cxx) &&
            !clang_equalCursors(clang_getCanonicalCursor(here), clang_getCanonicalCursor(there)));
}

static enum CXChildVisitResult compare_name(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, CXClientData data)
{
    Comparison *comparison = data;
    bool is_name = cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_MemberRefExpr ||
                   clang_isReference(cursor.kind);
    CXCursor declaration = is_name ? clang_getCursorReferenced(cursor) : clang_getNullCursor();
    comparison->differs |= !clang_Cursor_isNull(declaration) && means_other(comparison, declaration);
    return CXChildVisit_Recurse;
}

/* Any other directive there may be a pragma, or bring in a header. */
static bool has_other_macros(const Comparison *comparison)
{
    static const char *const conditions[] = {"if", "ifdef", "ifndef", "elif", "else", "endif", NULL};
    const Definition *callee = &comparison->callee->public;
    for (const Word *word = view_word(comparison->callee->view, comparison->between.begin);
         *word->public.text && word->public.span.begin < comparison->between.end; word++) {
        if (!word->starts_directive || g_strv_contains(conditions, word[1].public.text))
            continue;
        if ((!word_is(word + 1, "define") && !word_is(word + 1, "undef")) ||
            source_expands(callee, callee->span, word[2].public.text))
            return true;
    }
    return false;
}

bool source_can_pull(const Definition *callee, const Syntax *call)
{
    static const char *const own_names[] = {"__func__", "__FUNCTION__", "__PRETTY_FUNCTION__", NULL};
    const Body *body = body_of(callee), *caller = body_of(call->definition);
    Comparison comparison = {body, call,
                             callee->span.begin < call->span.begin
                                 ? (Span){callee->span.end, call->span.begin}
                                 : (Span){call->span.end, callee->span.begin},
                             false};
    if (body->view != caller->view || body->view->renumbered || !is_plain_function(callee) ||
        !is_plain_function(call->definition) || source_is_c99_inline(call->definition) ||
        !clang_equalCursors(
            clang_getCanonicalCursor(clang_getCursorSemanticParent(body->candidate->cursor)),
            clang_getCanonicalCursor(clang_getCursorSemanticParent(caller->candidate->cursor))) ||
        expands_any(callee, callee->span, own_names) ||
        source_splits_conditional(callee, comparison.between) || has_other_macros(&comparison))
        return false;
    clang_visitChildren(body->candidate->cursor, compare_name, &comparison);
    return !comparison.differs;
}

bool source_is_outer_name(const Syntax *statement, const char *name)
{
    return !clang_Cursor_isNull(names_lookup(statement, name));
}

static bool is_mention(const Word *word, const GPtrArray *mentions)
{
    EACH (const Expression, mention, mentions)
        if (mention->written.begin == word->public.span.begin)
            return true;
    return false;
}

bool source_can_always_rename(const Syntax *statement, const Variable *variable)
{
    const View *view = body_of(statement->definition)->view;
    const GPtrArray *mentions = source_mentions(statement, variable);
    EACH (const Word, word, view_mentions(view, variable->name))
        if (span_holds(statement->span, word->public.span.begin) &&
            view_expansion(view, word->public.span.begin) && !word_is(word - 1, ".") &&
            !word_is(word - 1, "->") && !is_mention(word, mentions))
            return false;
    return source_can_rename(statement, variable);
}

/* ---- Arguments ---- */

static CXType plain_type(CXType type)
{
    return clang_getUnqualifiedType(clang_getCanonicalType(type));
}

static CXType target_of(CXType type)
{
    type = clang_getCanonicalType(type);
    return type.kind == CXType_Pointer ? clang_getPointeeType(type) : clang_getArrayElementType(type);
}

/* An array or an address differs from a pointer in its size and type, and a compiler warns where one is
 * tested. */
static bool is_only_followed(const Definition *callee, const Variable *parameter)
{
    static const char *const tests[] = {"!", "&&", "||", "?", "==", "!=", NULL};
    const View *view = body_of(callee)->view;
    EACH (const Expression, mention, source_mentions(callee->body, parameter)) {
        const Word *before = view_code_before(view, mention->written.begin),
                   *after = view_code(view, mention->written.end);
        if (word_is(after, "[") || word_is(after, "->"))
            continue;
        bool stands_alone = word_is(before, "(") && word_is(after, ")");
        while (word_is(before, "("))
            before = view_code_before(view, before->public.span.begin);
        bool follows_keyword =
            !before->public.is_name && (g_ascii_isalpha(*before->public.text) || *before->public.text == '_');
        if (mention->in_macro || g_strv_contains(tests, before->public.text) ||
            g_strv_contains(tests, after->public.text) || word_is(after, ";") ||
            (follows_keyword && (stands_alone || word_is(before, "sizeof"))))
            return false;
    }
    return true;
}

const char *source_as_parameter(const Definition *callee, int index, const Expression *argument,
                                const char *text)
{
    Arena *arena = body_of(callee)->arena;
    const Variable *parameter = callee->function->variables->pdata[index];
    CXType wanted =
        clang_getCursorType(clang_Cursor_getArgument(body_of(callee)->candidate->cursor, (unsigned)index));
    CXType given = clang_getCanonicalType(clang_getCursorType(expression_cursor(argument)));
    CXType referred = clang_getCanonicalType(clang_getNonReferenceType(wanted));
    /* A parameter of a callee further out may have given way to an address. */
    bool is_replaced = given.kind == CXType_Pointer && g_strcmp0(text, argument->name) != 0;
    bool is_address = source_decays(argument) || *argument->operator== '&' || is_replaced;
    if (clang_getCanonicalType(wanted).kind == CXType_LValueReference) {
        if (!clang_equalTypes(plain_type(referred), plain_type(given)))
            return NULL;
        return clang_equalTypes(referred, given)
                   ? text
                   : arena_printf(arena, "static_cast<%s>(%s)", clang_text(clang_getTypeSpelling(wanted)),
                                  text);
    }
    if (parameter->is_reference || !parameter->type.bits ||
        !source_variable_has_named_type(callee->body, parameter) ||
        (is_address && !is_only_followed(callee, parameter)))
        return NULL;
    bool has_target = target_of(referred).kind != CXType_Invalid && target_of(given).kind != CXType_Invalid;
    bool is_same = !has_target ? clang_equalTypes(plain_type(referred), plain_type(given))
                   : callee->cxx
                       ? clang_equalTypes(target_of(referred), target_of(given))
                       : clang_equalTypes(plain_type(target_of(referred)), plain_type(target_of(given)));
    /* In C++ a template or an overload can tell an array from a pointer. */
    if (is_same && !(callee->cxx && source_decays(argument)))
        return *argument->operator== '&' ? arena_printf(arena, "(%s)", text) : text;
    return has_target
               ? arena_printf(arena, "((%s)%s)",
                              g_strchomp(arena_strdup(arena, source_declarator(callee->body, parameter, ""))),
                              text)
               : NULL;
}

/* ---- Taking a function out ---- */

static bool starts_declaration(const View *view, size_t offset)
{
    const Word *before = view_code_before(view, offset);
    return !*before->public.text || word_is(before, ";") || word_is(before, "}") || word_is(before, "{");
}

/* Whole lines, with the comment that ends right above them and starts after an empty line. */
static Span with_lines(const View *view, Span span, bool takes_comment)
{
    const SourceFile *file = &view->file->public;
    const Word *before = view_word(view, span.begin) - 1;
    if (!scan_is_first_in_line(file->text, span.begin))
        return span;
    size_t end = scan_trailing_comments(file, span.end), begin = scan_blanks_back(file->text, span.begin);
    if (!strchr("\r\n", file->text[end]))
        return span;
    end = file_line_start(view->file, file_line(view->file, end) + 1);
    if (!takes_comment || view_word(view, 0) > before)
        return (Span){begin, end};
    size_t next = file_line_start(
        view->file, file_line(view->file, scan_trailing_comments(file, before->public.span.end)) + 1);
    size_t first = next + strspn(file->text + next, " \t\r\n");
    const char *comment_end = g_strstr_len(file->text + first, (gssize)(span.begin - first), "*/");
    bool is_own = first >= begin || !comment_end ||
                  comment_end + 2 + strspn(comment_end + 2, " \t\r\n") == file->text + span.begin;
    return (Span){is_own ? next : begin, end};
}

static bool add_declaration(const Definition *callee, CXCursor cursor, GPtrArray *spans)
{
    const Body *body = body_of(callee);
    const View *view = body->view;
    Span span = clang_isCursorDefinition(cursor) ? callee->span : view_span(view, cursor);
    if (span.begin == NOWHERE || !starts_declaration(view, span.begin))
        return false;
    if (!clang_isCursorDefinition(cursor)) {
        const Word *semicolon = view_find(view, span.begin, ";"), *comma = view_find(view, span.begin, ",");
        if (!semicolon || (comma && comma < semicolon))
            return false;
        span.end = semicolon->public.span.end;
    }
    Span *kept = ARENA_NEW(body->arena, Span);
    *kept = with_lines(view, span, clang_isCursorDefinition(cursor));
    g_ptr_array_add(spans, kept);
    return true;
}

GPtrArray *source_sole_declarations(const Definition *callee)
{
    const Body *body = body_of(callee);
    const Function *function = callee->function;
    const char *name = cursor_name(body->candidate->cursor);
    GPtrArray *spans = arena_list(body->arena);
    if (function->is_public || function->address_taken || function->callers->len != 1 ||
        strcmp(callee->file->path, function->unit->source->path) != 0)
        return NULL;
    EACH (const Named, named, g_hash_table_lookup(body->view->parsed->names, name))
        if (!clang_equalCursors(clang_getCanonicalCursor(named->cursor),
                                clang_getCanonicalCursor(body->candidate->cursor)) ||
            !add_declaration(callee, named->cursor, spans))
            return NULL;
    const GPtrArray *mentions = view_mentions(body->view, name);
    return mentions && mentions->len == spans->len + 1 ? spans : NULL;
}
