/* Finds where a statement mentions a variable or a member, and whether another name could stand there. */
#include "source/copying.h"

#include "source/parsed.h"

/* ---- Paths ---- */

typedef struct {
    Body *body;
    Span span;
    const Variable *variable; /* what is looked for: this, or else the path */
    const char *path;
    Mentions found;
    int lambdas;
} Survey;

static bool is_transparent(CXCursor cursor)
{
    return cursor.kind == CXCursor_ParenExpr || cursor.kind == CXCursor_UnexposedExpr;
}

static const char *path_of(const Survey *survey, CXCursor cursor);

static const char *path_of_name(const Survey *survey, CXCursor reference)
{
    CXFile file;
    size_t declared = location_offset(clang_getCursorLocation(clang_getCursorReferenced(reference)), &file);
    bool is_inner =
        clang_File_isEqual(file, survey->body->view->handle) && span_holds(survey->span, declared);
    return is_inner ? NULL : cursor_name(reference);
}

static const char *path_of_subscript(const Survey *survey, CXCursor cursor)
{
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    const char *number = NULL;
    if (result && clang_EvalResult_getKind(result) == CXEval_Int)
        number = arena_printf(survey->body->arena, "%lld", clang_EvalResult_getAsLongLong(result));
    if (result)
        clang_EvalResult_dispose(result);
    return number ? number : path_of(survey, cursor);
}

static bool is_dereference(CXCursor cursor)
{
    if (!is_transparent(cursor))
        return cursor.kind == CXCursor_UnaryOperator &&
               clang_getCanonicalType(clang_getCursorType(cursor)).kind != CXType_Pointer;
    g_autoptr(GArray) operands = cursor_children(cursor);
    return operands->len == 1 && is_dereference(CURSOR_AT(operands, 0));
}

static const char *path_of_member(const Survey *survey, CXCursor member, const GArray *operands)
{
    Arena *arena = survey->body->arena;
    if (!operands->len)
        return arena_printf(arena, "this->%s", cursor_name(member));
    const char *holder = path_of(survey, CURSOR_AT(operands, 0));
    if (holder && is_dereference(CURSOR_AT(operands, 0)))
        return arena_printf(arena, "%.*s->%s", (int)(strlen(holder) - strlen("[0]")), holder,
                            cursor_name(member));
    bool is_pointer =
        clang_getCanonicalType(clang_getCursorType(CURSOR_AT(operands, 0))).kind == CXType_Pointer;
    return holder ? arena_printf(arena, "%s%s%s", holder, is_pointer ? "->" : ".", cursor_name(member))
                  : NULL;
}

static const char *path_of_operation(const Survey *survey, CXCursor cursor, const GArray *operands)
{
    Arena *arena = survey->body->arena;
    const char *left = path_of(survey, CURSOR_AT(operands, 0));
    if (cursor.kind == CXCursor_UnaryOperator)
        return left && clang_getCursorUnaryOperatorKind(cursor) == CXUnaryOperator_Deref
                   ? arena_printf(arena, "%s[0]", left)
                   : NULL;
    if (!left || operands->len != 2)
        return NULL;
    const char *right = path_of_subscript(survey, CURSOR_AT(operands, 1));
    if (!right || cursor.kind == CXCursor_ArraySubscriptExpr)
        return right ? arena_printf(arena, "%s[%s]", left, right) : NULL;
    return arena_printf(
        arena, "%s %s %s", left,
        clang_text(clang_getBinaryOperatorKindSpelling(clang_getCursorBinaryOperatorKind(cursor))), right);
}

static const char *path_of(const Survey *survey, CXCursor cursor)
{
    g_autoptr(GArray) operands = cursor_children(cursor);
    for (guint i = operands->len; i-- > 0;)
        if (!clang_isExpression(CURSOR_AT(operands, i).kind))
            g_array_remove_index(operands, i);
    const char *inner =
        is_transparent(cursor) && operands->len == 1 ? path_of(survey, CURSOR_AT(operands, 0)) : NULL;
    switch (cursor.kind) {
    case CXCursor_DeclRefExpr:
        return path_of_name(survey, cursor);
    case CXCursor_CXXThisExpr:
        return "this";
    case CXCursor_IntegerLiteral:
        return path_of_subscript(survey, cursor);
    case CXCursor_MemberRefExpr:
        return path_of_member(survey, cursor, operands);
    case CXCursor_UnaryOperator:
    case CXCursor_BinaryOperator:
    case CXCursor_ArraySubscriptExpr:
        return operands->len ? path_of_operation(survey, cursor, operands) : NULL;
    case CXCursor_ParenExpr:
        return inner && CURSOR_AT(operands, 0).kind == CXCursor_BinaryOperator
                   ? arena_printf(survey->body->arena, "(%s)", inner)
                   : inner;
    default:
        return inner;
    }
}

const char *source_path(const Definition *definition, const Expression *expression)
{
    return path_of(&(Survey){.body = body_of(definition)}, expression_cursor(expression));
}

/* ---- Surveys ---- */

static size_t file_offset(const View *view, CXSourceLocation location)
{
    CXFile file;
    unsigned offset;
    clang_getFileLocation(location, &file, NULL, NULL, &offset);
    return clang_File_isEqual(file, view->handle) ? offset : NOWHERE;
}

/* Whether the words of a span are part of one argument, or of no macro call. */
static bool is_one_piece(const View *view, Span span)
{
    int depth = 0;
    for (const Word *word = view_word(view, span.begin); word->public.span.begin < span.end; word++) {
        depth += word_is(word, "(") - word_is(word, ")");
        if (depth < 0 || (!depth && word_is(word, ",")))
            return false;
    }
    return !depth;
}

/* The text that spells an expression and nothing else, in a macro's argument too; empty if there is none. */
static Span written_span(const View *view, CXCursor cursor)
{
    CXSourceRange extent = clang_getCursorExtent(cursor);
    Span span = {file_offset(view, clang_getRangeStart(extent)),
                 file_offset(view, clang_getRangeEnd(extent))};
    if (span.begin >= span.end || span.end == NOWHERE)
        return (Span){0, 0};
    const Expansion *first = view_expansion(view, span.begin), *last = view_expansion(view, span.end - 1);
    const Word *start = view_word(view, span.begin), *end = view_code_before(view, span.end);
    bool is_named = cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_MemberRefExpr;
    bool starts_with_macro = first && g_hash_table_contains(view->parsed->macros, start->public.text);
    if (first != last || starts_with_macro || (is_named && !word_is(end, cursor_name(cursor))) ||
        !is_one_piece(view, span) || (first && macros_quote(view, first->span)))
        return (Span){0, 0};
    return span;
}

static gint64 size_of_numbers(CXType array)
{
    CXType element = clang_getCanonicalType(array);
    while (element.kind == CXType_ConstantArray)
        element = clang_getCanonicalType(clang_getArrayElementType(element));
    return type_as_number(element).bits ? MAX(clang_Type_getSizeOf(array), 0) : 0;
}

static void add_mention(Survey *survey, CXCursor cursor, CXCursor user)
{
    Mentions *found = &survey->found;
    Span written = written_span(survey->body->view, cursor);
    bool is_array =
        clang_getArrayElementType(clang_getCanonicalType(clang_getCursorType(cursor))).kind != CXType_Invalid;
    bool decays = user.kind == CXCursor_ArraySubscriptExpr ||
                  (user.kind == CXCursor_UnexposedExpr &&
                   clang_getCanonicalType(clang_getCursorType(user)).kind == CXType_Pointer);
    g_autoptr(GArray) scopes = cursor_children(cursor);
    found->is_whole |= is_array && !decays;
    found->is_qualified |=
        survey->variable && (scopes->len || written.end - written.begin > strlen(cursor_name(cursor)));
    found->is_const |= clang_isConstQualifiedType(clang_getCanonicalType(clang_getCursorType(cursor)));
    CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
    found->has_const_elements |= clang_isConstQualifiedType(is_array ? type : clang_getPointeeType(type));
    found->array_size = is_array ? size_of_numbers(clang_getCursorType(cursor)) : 0;
    found->in_lambda |= survey->lambdas > 0;
    found->is_hidden |= written.begin == written.end || survey->lambdas > 0;
    EACH (Span, known, found->spans)
        if (known->begin == written.begin)
            return;
    if (written.begin < written.end)
        g_ptr_array_add(found->spans, memcpy(ARENA_NEW(survey->body->arena, Span), &written, sizeof written));
}

static bool is_wanted(const Survey *survey, CXCursor cursor)
{
    if (survey->variable)
        return (cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_VariableRef) &&
               names_declares(survey->body->view->parsed, clang_getCursorReferenced(cursor),
                              survey->variable);
    return clang_isExpression(cursor.kind) && !is_transparent(cursor) &&
           cursor.kind != CXCursor_BinaryOperator && g_strcmp0(path_of(survey, cursor), survey->path) == 0;
}

/* `user` is the nearest cursor around this one that is no pair of parentheses. */
static void visit(Survey *survey, CXCursor cursor, CXCursor user)
{
    if (is_wanted(survey, cursor)) {
        if (span_holds(survey->span, location_offset(clang_getCursorLocation(cursor), NULL)))
            add_mention(survey, cursor, user);
        return;
    }
    g_autoptr(GArray) children = cursor_children(cursor);
    survey->lambdas += cursor.kind == CXCursor_LambdaExpr;
    for (guint i = 0; i < children->len; i++)
        visit(survey, CURSOR_AT(children, i), cursor.kind == CXCursor_ParenExpr ? user : cursor);
    survey->lambdas -= cursor.kind == CXCursor_LambdaExpr;
}

static Mentions run_survey(const Syntax *statement, Survey survey)
{
    survey.body = body_of(statement->definition);
    survey.found.spans = arena_list(survey.body->arena);
    /* A run of statements starts with this one, and goes on in its block. */
    while (statement->parent && !span_covers(statement->span, survey.span))
        statement = statement->parent;
    visit(&survey, node_of(statement)->cursor, clang_getNullCursor());
    return survey.found;
}

static bool is_skipped_in(const View *view, Span span, const char *name)
{
    for (const Word *word = view_word(view, span.begin);
         *word->public.text && word->public.span.begin < span.end; word++)
        if (!word->is_code && word_is(word, name))
            return true;
    return false;
}

Mentions source_survey(const Syntax *statement, Span span, const Variable *variable)
{
    Mentions found = run_survey(statement, (Survey){.span = span, .variable = variable});
    found.is_hidden |= is_skipped_in(body_of(statement->definition)->view, span, variable->name);
    return found;
}

Mentions source_survey_path(const Syntax *statement, Span span, const char *path)
{
    return run_survey(statement, (Survey){.span = span, .path = path});
}
