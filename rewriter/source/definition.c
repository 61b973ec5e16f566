/* Finds a function's text, and refuses it unless libclang and GCC agree on that text. */
#include "base/error.h"
#include "source/parsed.h"

/* GCC gives no columns in a line that is about this long. */
enum { LONGEST_LINE = 4000 };

static guint line_number(const Body *body, size_t offset)
{
    return file_line(body->view->file, offset) + 1;
}

/* ---- The head ---- */

static Span find_name(const Body *body)
{
    size_t at = location_offset(clang_getCursorLocation(body->candidate->cursor), NULL);
    const Expansion *call = view_expansion(body->view, at);
    if (call)
        return call->span;
    Span name = view_code(body->view, at)->public.span;
    const char *last = NULL;
    if (body->candidate->cursor.kind == CXCursor_LambdaExpr)
        last = "]";
    const Word *end = last ? view_find(body->view, name.end, last) : NULL;
    if (strcmp(cursor_name(body->candidate->cursor), "operator()") == 0)
        end = view_code(body->view, view_code(body->view, name.end)->public.span.end);
    return (Span){name.begin, end ? end->public.span.end : name.end};
}

static Span find_parameters(const Body *body)
{
    const Definition *definition = &body->public;
    const Word *open = view_code(body->view, definition->name.end);
    while (!word_is(open, "(") && open->public.span.begin < definition->body->span.begin)
        open = view_code(body->view, open->public.span.end);
    const Word *close = word_is(open, "(") ? view_find(body->view, open->public.span.end, ")") : NULL;
    if (!close || close->public.span.begin > definition->body->span.begin)
        return (Span){definition->name.end, definition->name.end};
    return (Span){open->public.span.end, close->public.span.begin};
}

/* The parentheses hold names alone. */
static bool is_old_style(const Body *body)
{
    const Word *first = view_code(body->view, body->public.parameters.begin);
    const Word *second = view_code(body->view, first->public.span.end);
    return !body->public.cxx && first->public.is_name &&
           !view_expansion(body->view, first->public.span.begin) &&
           (word_is(second, ",") || word_is(second, ")"));
}

/* The commonest step from a block's line to that of its first statement. */
static const char *find_indent_step(const Body *body)
{
    const char *best = "    ";
    guint most = 0;
    g_autoptr(GHashTable) votes = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const Syntax, block, body->nodes) {
        if (block->kind != SYNTAX_BLOCK || !block->children->len)
            continue;
        const Syntax *first = block->children->pdata[0];
        const Syntax *owner =
            block->parent && block->parent->kind != SYNTAX_BLOCK &&
                    view_code_before(body->view, block->span.begin)->public.span.begin >=
                        file_line_start(body->view->file, line_number(body, block->span.begin) - 1)
                ? block->parent
                : block;
        const char *outer = source_indent(body->public.file, owner->span.begin);
        const char *inner = source_indent(body->public.file, first->span.begin);
        if (!g_str_has_prefix(inner, outer) || !inner[strlen(outer)])
            continue;
        const char *step = inner + strlen(outer);
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(votes, step)) + 1;
        g_hash_table_insert(votes, (gpointer)step, GUINT_TO_POINTER(count));
        if (count > most) {
            most = count;
            best = step;
        }
    }
    return best;
}

static void number_lines(Body *body)
{
    const View *view = body->view;
    body->first_line = file_line(view->file, body->public.span.begin);
    body->renumbered = view->renumbered;
    body->lines = arena_keep(body->arena, g_array_new(0, 0, sizeof(BodyLine)), (GDestroyNotify)g_array_unref);
    for (guint index = body->first_line; index <= file_line(view->file, body->public.span.end - 1); index++) {
        size_t start = file_line_start(view->file, index);
        BodyLine line = {{view->file->public.path, (int)index + 1},
                         view_word(view, start)->public.span.begin,
                         view_code(view, start)->public.span.begin < file_line_start(view->file, index + 1)};
        if (view->renumbered)
            line.presumed = parsed_presumed(
                view->parsed, clang_getLocationForOffset(view->parsed->tree, view->handle, (unsigned)start),
                NULL);
        g_array_append_val(body->lines, line);
    }
}

/* ---- Agreement ---- */

static bool check_errors(const Body *body, GError **error)
{
    CXTranslationUnit tree = body->view->parsed->tree;
    for (unsigned i = 0, count = clang_getNumDiagnostics(tree); i < count; i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(tree, i);
        CXFile file;
        size_t offset = location_offset(clang_getDiagnosticLocation(diagnostic), &file);
        bool inside = clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error &&
                      clang_File_isEqual(file, body->view->handle) && span_holds(body->public.span, offset);
        const char *message = inside ? clang_text(clang_getDiagnosticSpelling(diagnostic)) : NULL;
        clang_disposeDiagnostic(diagnostic);
        if (inside)
            return error_fail(error, "libclang cannot parse line %u: %s", line_number(body, offset), message);
    }
    return true;
}

static bool check_branches(const Body *body, GError **error)
{
    EACH (const Stmt, stmt, body->public.function->stmts) {
        size_t offset = body_offset(body, stmt->place);
        const Word *word = view_word(body->view, offset);
        if (offset != NOWHERE && !word->is_code && !word->in_directive)
            return error_fail(error, "GCC compiled line %u, but libclang takes another branch of its #if",
                              line_number(body, offset));
    }
    return true;
}

static bool check_line_lengths(const Body *body, GError **error)
{
    const File *file = body->view->file;
    EACH (const Syntax, statement, body->nodes) {
        guint line = file_line(file, statement->span.begin);
        size_t start = file_line_start(file, line);
        if (file_line_start(file, line + 1) - start > LONGEST_LINE &&
            view_code(body->view, start)->public.span.begin < statement->span.begin)
            return error_fail(error, "line %u is too long for GCC to tell its statements apart", line + 1);
    }
    return true;
}

/* A place must mean one line of code. */
static bool check_line_numbers(const Body *body, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; body->view->renumbered && i < body->lines->len; i++) {
        Presumed presumed = g_array_index(body->lines, BodyLine, i).presumed;
        guint line = body->first_line + i;
        const Word *code = view_code(body->view, file_line_start(body->view->file, line));
        if (file_line(body->view->file, code->public.span.begin) == line &&
            !g_hash_table_add(seen, g_strdup_printf("%d %s", presumed.line, presumed.path)))
            return error_fail(error, "#line gives line %u the number of an earlier one", line + 1);
    }
    return true;
}

static bool check_head(const Body *body, GError **error)
{
    const Definition *definition = &body->public;
    if (definition->body->in_macro &&
        definition->body->span.end <= view_expansion(body->view, definition->body->span.begin)->span.end)
        return error_fail(error, "a macro spells its body");
    for (const Word *word = view_word(body->view, definition->span.begin);
         definition->cxx && word->public.span.begin < definition->name.begin; word++)
        if (word_is(word, "constexpr") || word_is(word, "consteval"))
            return error_fail(error, "it is %s, and so can hold no OpenMP directive", word->public.text);
    return true;
}

/* ---- The definition ---- */

/* A head without an extent starts after the declaration or the label before it. */
static Span span_of(const View *view, const Candidate *candidate)
{
    if (cursor_has_start(candidate->cursor))
        return view_span(view, candidate->cursor);
    Span span = {location_offset(cursor_start(candidate->cursor), NULL),
                 view_span(view, candidate->body).end};
    for (const Word *word = view_code_before(view, span.begin);
         !g_strv_contains((const char *[]){"", ";", ":", "{", "}", NULL}, word->public.text);
         word = view_code_before(view, span.begin))
        span.begin = word->public.span.begin;
    return span;
}

static Body *new_body(Parsed *parsed, const Candidate *candidate, const Function *function)
{
    CXFile handle;
    location_offset(cursor_start(candidate->body), &handle);
    Arena *arena = parsed->arena;
    Body *body = ARENA_NEW(arena, Body);
    *body = (Body){.arena = arena,
                   .view = parsed_view(parsed, handle),
                   .candidate = candidate,
                   .nodes = arena_list(arena),
                   .loops = arena_table(arena),
                   .stray = NOWHERE};
    view_load(body->view);
    body->file = body->view->file;
    body->public = (Definition){.function = function,
                                .file = &body->view->file->public,
                                .span = span_of(body->view, candidate),
                                .c89 = parsed->c89,
                                .cxx = parsed->unit->cxx};
    return body;
}

static bool read_body(Body *body, GError **error)
{
    Definition *definition = &body->public;
    if (definition->span.begin == NOWHERE)
        return error_fail(error, "its text lies in more than one file");
    if (!check_errors(body, error))
        return false;
    definition->body = statements_build(body);
    if (body->stray != NOWHERE)
        return error_fail(error, "libclang does not see the statements at line %u as they are written there",
                          line_number(body, body->stray));
    definition->name = find_name(body);
    definition->parameters = find_parameters(body);
    definition->old_style = is_old_style(body);
    definition->indent_step = find_indent_step(body);
    number_lines(body);
    return check_head(body, error) && check_line_lengths(body, error) && check_line_numbers(body, error) &&
           check_branches(body, error);
}

static bool find_body(Sources *sources, const Function *function, Body **body, GError **error)
{
    if (!function->place.file)
        return error_fail(error, "the compiler made it up");
    if (function->place.file->system)
        return error_fail(error, "it is in a system header");
    Parsed *parsed = parsed_unit(sources, function->unit);
    if (!parsed->tree)
        return error_fail(error, "libclang cannot read %s", function->unit->source->name);
    *body = g_hash_table_lookup(parsed->bodies, function);
    if (*body)
        return true;
    const Candidate *candidate = parsed_candidate(parsed, function);
    if (!candidate)
        return error_fail(error, "libclang finds no definition of it at %s:%d", function->place.file->name,
                          function->place.line);
    *body = new_body(parsed, candidate, function);
    return read_body(*body, error);
}

const Definition *source_definition(Sources *sources, const Function *function, GError **error)
{
    Body *body = NULL;
    char *refusal = g_hash_table_lookup(sources->refusals, function);
    g_autoptr(GError) cause = NULL;
    if (!refusal && find_body(sources, function, &body, &cause)) {
        g_hash_table_insert(body->view->parsed->bodies, (gpointer)function, body);
        body->view->parsed->is_lent = true;
        return &body->public;
    }
    if (!refusal) {
        refusal = arena_printf(sources->arena, "%s() cannot be edited: %s", function->name, cause->message);
        g_hash_table_insert(sources->refusals, (gpointer)function, refusal);
    }
    g_set_error_literal(error, CUTASK_ERROR, CUTASK_ERROR_FAILED, refusal);
    return NULL;
}
