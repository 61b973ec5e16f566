/* What stands in the way of an edit: jumps, OpenMP directives and conditional text. */
#include "source/jumps.h"
#include "source/parsed.h"

/* ---- Jumps ---- */

static const Syntax *enclosing(const Syntax *statement, bool loop, bool selection)
{
    do
        statement = statement->parent;
    while (statement && !(loop && syntax_is_loop(statement)) &&
           !(selection && statement->kind == SYNTAX_SWITCH));
    return statement;
}

/* A computed goto may go to any label. */
static bool may_go_to(const Syntax *jump, const Syntax *label)
{
    CXCursor from = node_of(jump)->cursor, to = node_of(label)->cursor;
    return to.kind == CXCursor_LabelStmt &&
           (from.kind == CXCursor_IndirectGotoStmt ||
            (from.kind == CXCursor_GotoStmt &&
             clang_equalLocations(clang_getCursorLocation(clang_getCursorReferenced(from)),
                                  clang_getCursorLocation(to))));
}

/* Whether a goto or a label in the region has a partner outside it. */
static bool has_partner_outside(const Syntax *region, const Syntax *inner)
{
    EACH (const Syntax, other, body_of(region->definition)->nodes)
        if ((may_go_to(inner, other) || may_go_to(other, inner)) && !syntax_encloses(region, other))
            return true;
    return false;
}

static bool crosses(const Syntax *region, const Syntax *inner, bool is_iteration)
{
    switch (inner->kind) {
    case SYNTAX_RETURN:
        return true;
    case SYNTAX_BREAK:
        return !syntax_encloses(region, enclosing(inner, true, true));
    case SYNTAX_CONTINUE: {
        const Syntax *loop = enclosing(inner, true, false);
        return !syntax_encloses(region, loop) && !(is_iteration && loop == region->parent);
    }
    case SYNTAX_LABEL:
        if (node_of(inner)->cursor.kind != CXCursor_LabelStmt)
            return !syntax_encloses(region, enclosing(inner, false, true));
        return has_partner_outside(region, inner);
    case SYNTAX_GOTO:
        return has_partner_outside(region, inner);
    default:
        return false;
    }
}

static void list_crossing(const Syntax *region, const Syntax *inner, bool is_iteration, GPtrArray *found)
{
    if (crosses(region, inner, is_iteration))
        g_ptr_array_add(found, (Syntax *)inner);
    EACH (const Syntax, child, node_of(inner)->hidden)
        list_crossing(region, child, is_iteration, found);
    EACH (const Syntax, child, inner->children)
        list_crossing(region, child, is_iteration, found);
}

GPtrArray *source_crossing_jumps(const Syntax *statement, bool is_iteration)
{
    GPtrArray *found = arena_list(body_of(statement->definition)->arena);
    list_crossing(statement, statement, is_iteration, found);
    return found;
}

const Syntax *source_crossing_jump(const Syntax *statement, bool is_iteration)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    list_crossing(statement, statement, is_iteration, found);
    return found->len ? found->pdata[0] : NULL;
}

const Syntax *source_jump(const Syntax *statement, SyntaxKind kind)
{
    bool is_loop = syntax_is_loop(statement);
    if ((is_loop && (kind == SYNTAX_BREAK || kind == SYNTAX_CONTINUE)) ||
        (statement->kind == SYNTAX_SWITCH && kind == SYNTAX_BREAK))
        return NULL;
    const Syntax *found = statement->kind == kind ? statement : NULL;
    EACH (const Syntax, child, node_of(statement)->hidden)
        found = found ? found : source_jump(child, kind);
    EACH (const Syntax, child, statement->children)
        found = found ? found : source_jump(child, kind);
    return found;
}

/* ---- Pragmas ---- */

typedef struct {
    size_t offset;
    size_t target; /* where the statement that it applies to starts, or NOWHERE */
    bool is_openmp;
    const char *text;
} Pragma;

static bool mentions_word(const char *text, const char *pattern)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

/* Appends the words of a macro's definition, and of the macros that it uses. */
static void append_definition(GString *text, const Parsed *parsed, const char *name, int depth)
{
    EACH (const Named, named, depth < 3 ? g_hash_table_lookup(parsed->macros, name) : NULL) {
        CXToken *tokens;
        unsigned count;
        if (clang_Location_isInSystemHeader(clang_getCursorLocation(named->cursor)))
            continue;
        clang_tokenize(parsed->tree, clang_getCursorExtent(named->cursor), &tokens, &count);
        for (unsigned i = 1; i < count; i++) {
            const char *word = clang_text(clang_getTokenSpelling(parsed->tree, tokens[i]));
            g_string_append_printf(text, " %s", word);
            append_definition(text, parsed, word, depth + 1);
        }
        clang_disposeTokens(parsed->tree, tokens, count);
    }
}

/* Reads the pragma that starts at a word, as a directive, as _Pragma or through a macro. Returns its end, or
 * NOWHERE if it is none. */
static size_t read_pragma(const View *view, const Word *word, GString *text)
{
    Span span = word->public.span;
    const Expansion *call = word->is_code ? view_expansion(view, span.begin) : NULL;
    g_string_truncate(text, 0);
    if (word->starts_directive && word_is(word + 1, "pragma")) {
        for (word += 2; word->in_directive && !word->starts_directive; word++)
            span.end = word->public.span.end;
    } else if (word_is(word, "_Pragma") && word_is(word + 1, "(") && *word[2].public.text) {
        span.end = word[3].public.span.end;
    } else if (call && call->span.begin == span.begin) {
        span = call->span;
        append_definition(text, view->parsed, word->public.text, 0);
        if (!strstr(text->str, "_Pragma"))
            return NOWHERE;
    } else {
        return NOWHERE;
    }
    g_string_append_c(text, ' ');
    g_string_append_len(text, view->file->public.text + span.begin, (gssize)(span.end - span.begin));
    return span.end;
}

/* A directive that #if skips counts only where the condition names _OPENMP, which the patched build defines.
 */
static bool is_switched_off(const View *view, size_t offset)
{
    for (guint i = 0; i < view->skipped->len; i++) {
        Span span = g_array_index(view->skipped, Span, i);
        if (!span_holds(span, offset))
            continue;
        g_autofree char *before = g_strndup(view->file->public.text + span.begin, offset - span.begin);
        return !mentions_word(before, "\\b_OPENMP\\b|^\\s*#\\s*else");
    }
    return false;
}

static const GArray *pragmas_of(Body *body)
{
    if (body->directives)
        return body->directives;
    body->directives =
        arena_keep(body->arena, g_array_new(0, 0, sizeof(Pragma)), (GDestroyNotify)g_array_unref);
    g_autoptr(GString) text = g_string_new(NULL);
    Span span = body->public.body->span;
    for (const Word *word = view_word(body->view, span.begin); word->public.span.begin < span.end; word++) {
        size_t end = read_pragma(body->view, word, text);
        if (end == NOWHERE || is_switched_off(body->view, word->public.span.begin))
            continue;
        Pragma pragma = {word->public.span.begin, view_code(body->view, end)->public.span.begin,
                         mentions_word(text->str, "\\bomp\\b"), arena_strdup(body->arena, text->str)};
        if (mentions_word(text->str,
                          "\\bomp\\s+(barrier|taskwait|taskyield|flush|threadprivate|declare|cancel)"))
            pragma.target = NOWHERE;
        if (pragma.is_openmp || mentions_word(text->str, "\\b(GCC\\s+(unroll|ivdep|novector)|acc)\\b"))
            g_array_append_val(body->directives, pragma);
    }
    return body->directives;
}

bool source_has_openmp(const Syntax *statement)
{
    const GArray *pragmas = pragmas_of(body_of(statement->definition));
    for (guint i = 0; i < pragmas->len; i++) {
        Pragma pragma = g_array_index(pragmas, Pragma, i);
        if (pragma.is_openmp && span_holds(statement->span, pragma.offset))
            return true;
        for (const Syntax *outer = statement; outer && pragma.is_openmp; outer = outer->parent)
            if (outer->span.begin == pragma.target || outer->span.begin == pragma.offset)
                return true;
    }
    return false;
}

GPtrArray *source_directives(const Definition *definition)
{
    Body *body = body_of(definition);
    const GArray *pragmas = pragmas_of(body);
    GPtrArray *directives = arena_list(body->arena);
    for (guint i = 0; i < pragmas->len; i++) {
        Pragma pragma = g_array_index(pragmas, Pragma, i);
        if (!pragma.is_openmp)
            continue;
        Directive *directive = ARENA_NEW(body->arena, Directive);
        *directive = (Directive){pragma.offset, pragma.text, NULL};
        EACH (const Syntax, statement, body->nodes)
            if (!directive->statement && statement->span.begin == pragma.target)
                directive->statement = statement;
        g_ptr_array_add(directives, directive);
    }
    return directives;
}

bool source_has_loop_pragma(const Syntax *statement)
{
    const GArray *pragmas = pragmas_of(body_of(statement->definition));
    for (guint i = 0; i < pragmas->len; i++) {
        Pragma pragma = g_array_index(pragmas, Pragma, i);
        if (!pragma.is_openmp && pragma.target == statement->span.begin)
            return true;
    }
    return false;
}

/* ---- Conditional text ---- */

bool source_has_directive(const Definition *definition, Span span)
{
    for (const Word *word = view_word(body_of(definition)->view, span.begin);
         *word->public.text && word->public.span.begin < span.end; word++)
        if (word->starts_directive)
            return true;
    return false;
}

bool source_splits_conditional(const Definition *definition, Span span)
{
    int depth = 0;
    for (const Word *word = view_word(body_of(definition)->view, span.begin);
         *word->public.text && word->public.span.begin < span.end; word++) {
        const char *directive = word->starts_directive ? word[1].public.text : "";
        bool ends = strcmp(directive, "endif") == 0;
        if (depth == 0 && (ends || g_str_has_prefix(directive, "el")))
            return true;
        depth += g_str_has_prefix(directive, "if") - ends;
    }
    return depth != 0;
}
