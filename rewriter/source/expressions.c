/* Expressions and declarators as they are written. */
#include "source/parsed.h"

typedef struct {
    Expression public;
    CXCursor cursor;
    bool open_begin, open_end; /* the macro call at this end also spells something outside the expression */
} Term;

CXCursor expression_cursor(const Expression *expression)
{
    return ((const Term *)expression)->cursor;
}

/* The children that are expressions with text: no types, and no default arguments. */
static GArray *written_operands(const Body *body, CXCursor cursor)
{
    GArray *children = cursor_children(cursor);
    Span whole = view_span(body->view, cursor);
    for (guint i = children->len; i-- > 0;) {
        CXCursor child = CURSOR_AT(children, i);
        if (!clang_isExpression(child.kind) || !span_covers(whole, view_span(body->view, child)))
            g_array_remove_index(children, i);
    }
    return children;
}

static bool is_conversion(CXCursor cursor)
{
    enum CXCursorKind callee = clang_getCursorReferenced(cursor).kind;
    return cursor.kind == CXCursor_UnexposedExpr ||
           (cursor.kind == CXCursor_CallExpr && callee == CXCursor_Constructor) ||
           (cursor.kind != CXCursor_DeclRefExpr && callee == CXCursor_ConversionFunction);
}

static CXCursor without_conversions(const Body *body, CXCursor cursor)
{
    if (!is_conversion(cursor))
        return cursor;
    g_autoptr(GArray) operands = written_operands(body, cursor);
    if (operands->len == 1 &&
        clang_equalRanges(clang_getCursorExtent(cursor), clang_getCursorExtent(CURSOR_AT(operands, 0))))
        return without_conversions(body, CURSOR_AT(operands, 0));
    return cursor;
}

/* Turns the call of an overloaded operator into that operator, by dropping the callee from its operands. */
static void read_call(const Body *body, Term *term, GArray *operands)
{
    const char *name = cursor_name(term->cursor);
    term->public.operator= "call";
    term->public.name = *name ? name : NULL;
    for (guint i = 0; i < MIN(operands->len, 2); i++) {
        CXCursor callee = without_conversions(body, CURSOR_AT(operands, i));
        const char *symbol = callee.kind == CXCursor_DeclRefExpr ? cursor_name(callee) : "";
        if (!body->public.cxx || !g_str_has_prefix(symbol, "operator") || !g_ascii_ispunct(symbol[8]) ||
            symbol[8] == '_' ||
            word_is(view_code(body->view, view_span(body->view, callee).begin), "operator"))
            continue;
        symbol += strlen("operator");
        g_array_remove_index(operands, i);
        term->public.overloaded = true;
        term->public.operator= strcmp(symbol, "()") == 0 ? "call" : symbol;
        term->public.name = NULL;
        term->public.postfix = i == 1 && (strcmp(symbol, "++") == 0 || strcmp(symbol, "--") == 0);
        if (term->public.postfix)
            g_array_set_size(operands, 1);
        return;
    }
}

static const char *member_operator(const GArray *operands)
{
    if (!operands->len)
        return "";
    CXType base = clang_getCanonicalType(clang_getCursorType(CURSOR_AT(operands, 0)));
    return base.kind == CXType_Pointer || clang_getArrayElementType(base).kind != CXType_Invalid ? "->" : ".";
}

static const char *plain_operator(enum CXCursorKind kind)
{
    switch (kind) {
    case CXCursor_ParenExpr:
        return "()";
    case CXCursor_ArraySubscriptExpr:
        return "[]";
    case CXCursor_ConditionalOperator:
        return "?:";
    case CXCursor_UnaryExpr:
        return "sizeof";
    case CXCursor_InitListExpr:
        return "{}";
    case CXCursor_CStyleCastExpr:
    case CXCursor_CXXStaticCastExpr:
    case CXCursor_CXXFunctionalCastExpr:
    case CXCursor_CXXConstCastExpr:
    case CXCursor_CXXReinterpretCastExpr:
        return "cast";
    default:
        return "";
    }
}

/* C++20 makes `!(a == b)` of `a != b`, and that `!` stands at the operator. */
static void read_rewritten(const Body *body, Term *term, GArray *operands)
{
    CXCursor negation = CURSOR_AT(operands, 0);
    if (negation.kind != CXCursor_UnaryOperator ||
        !word_is(view_code(body->view, view_span(body->view, negation).begin), "!="))
        return;
    g_autoptr(GArray) inner = cursor_children(negation);
    g_autoptr(GArray) sides = written_operands(body, without_conversions(body, CURSOR_AT(inner, 0)));
    if (sides->len != 3)
        return;
    g_array_remove_index(sides, 1);
    g_array_append_vals(g_array_set_size(operands, 0), sides->data, sides->len);
    term->public.operator= "!=";
    term->public.overloaded = true;
}

static void read_operator(const Body *body, Term *term, GArray *operands)
{
    Expression *expression = &term->public;
    CXCursor cursor = term->cursor;
    expression->operator= plain_operator(cursor.kind);
    if (cursor.kind == CXCursor_BinaryOperator || cursor.kind == CXCursor_CompoundAssignOperator) {
        expression->operator=
            clang_text(clang_getBinaryOperatorKindSpelling(clang_getCursorBinaryOperatorKind(cursor)));
    } else if (cursor.kind == CXCursor_UnaryOperator) {
        enum CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(cursor);
        expression->operator= clang_text(clang_getUnaryOperatorKindSpelling(kind));
        expression->postfix = kind == CXUnaryOperator_PostInc || kind == CXUnaryOperator_PostDec;
    } else if (cursor.kind == CXCursor_CallExpr) {
        read_call(body, term, operands);
    } else if (cursor.kind == CXCursor_UnexposedExpr && operands->len == 1) {
        read_rewritten(body, term, operands);
    } else if (cursor.kind == CXCursor_MemberRefExpr || cursor.kind == CXCursor_DeclRefExpr) {
        expression->operator= member_operator(operands);
        expression->name = cursor_name(cursor);
        /* In a template, a member of a dependent type has no spelling but its token. */
        const Word *last = view_code_before(body->view, expression->span.end);
        if (!*expression->name && last->public.is_name)
            expression->name = last->public.text;
    }
}

static bool ends_with_operand(const Term *term)
{
    enum CXCursorKind kind = term->cursor.kind;
    const char *symbol = term->public.operator;
    if (term->public.overloaded)
        return !term->public.postfix && strcmp(symbol, "[]") != 0 && strcmp(symbol, "call") != 0;
    return kind == CXCursor_BinaryOperator || kind == CXCursor_CompoundAssignOperator ||
           kind == CXCursor_ConditionalOperator || kind == CXCursor_CStyleCastExpr ||
           kind == CXCursor_UnaryExpr || (kind == CXCursor_UnaryOperator && !term->public.postfix);
}

/* The name's own token, where the file spells it. */
static Span written_name(const Body *body, CXCursor reference)
{
    CXFile file;
    unsigned offset;
    clang_getFileLocation(clang_getCursorLocation(reference), &file, NULL, NULL, &offset);
    const Word *word = view_word(body->view, offset);
    const Expansion *call = view_expansion(body->view, offset);
    bool found = clang_File_isEqual(file, body->view->handle) && word_is(word, cursor_name(reference)) &&
                 !(call && call->span.begin == offset);
    return found ? word->public.span : (Span){offset, offset};
}

static Term *new_term(const Body *body, CXCursor cursor, bool open_begin, bool open_end)
{
    Term *term = ARENA_NEW(body->arena, Term);
    Span span = view_span(body->view, cursor);
    term->cursor = cursor;
    term->open_begin = open_begin && view_expansion(body->view, span.begin);
    term->open_end = open_end && view_expansion(body->view, span.end - 1);
    term->public =
        (Expression){.span = span, .operator= "", .operands = arena_list(body->arena), .written = span};
    term->public.in_macro = term->open_begin || term->open_end;
    if (term->public.in_macro)
        term->public.written =
            cursor.kind == CXCursor_DeclRefExpr ? written_name(body, cursor) : (Span){span.begin, span.begin};
    return term;
}

/* Whether no word of the file stands between two operands, so that a macro spells their operator. */
static bool touch(const Body *body, CXCursor left, CXCursor right)
{
    return view_code(body->view, view_span(body->view, left).end)->public.span.begin >=
           view_span(body->view, right).begin;
}

static Expression *build(const Body *body, CXCursor cursor, bool open_begin, bool open_end)
{
    Term *term = new_term(body, without_conversions(body, cursor), open_begin, open_end);
    g_autoptr(GArray) operands = written_operands(body, term->cursor);
    read_operator(body, term, operands);
    for (guint i = 0; i < operands->len && term->cursor.kind != CXCursor_LambdaExpr; i++) {
        CXCursor operand = CURSOR_AT(operands, i);
        Span span = view_span(body->view, operand);
        bool begin =
            span.begin == term->public.span.begin &&
            (term->open_begin || !clang_equalLocations(cursor_start(operand), cursor_start(term->cursor)));
        bool end = span.end == term->public.span.end && (term->open_end || !ends_with_operand(term));
        begin |= i > 0 && touch(body, CURSOR_AT(operands, i - 1), operand);
        end |= i + 1 < operands->len && touch(body, operand, CURSOR_AT(operands, i + 1));
        g_ptr_array_add(term->public.operands, build(body, operand, begin, end));
    }
    return &term->public;
}

const Expression *expression_of_cursor(const Body *body, CXCursor cursor)
{
    return build(body, cursor, false, false);
}

const Expression *expression_of_mention(Body *body, CXCursor reference, bool is_replaceable)
{
    Term *term = new_term(body, reference, true, true);
    if (!is_replaceable)
        term->public.written.end = term->public.written.begin;
    term->public.name = cursor_name(reference);
    return &term->public;
}

/* ---- Declarations ---- */

static const Expression *initializer_of(const Body *body, CXCursor variable, bool in_macro)
{
    CXCursor value = clang_Cursor_getVarDeclInitializer(variable);
    if (clang_Cursor_isNull(value) || view_span(body->view, value).begin == NOWHERE)
        return NULL;
    /* A default constructor has no text but the variable's name. */
    if (!in_macro &&
        view_span(body->view, value).end <=
            view_word(body->view, location_offset(clang_getCursorLocation(variable), NULL))->public.span.end)
        return NULL;
    return build(body, value, in_macro, in_macro);
}

/* C++ can use a constant where no variable will do, as in the size of an array. */
static bool is_constant(const Body *body, CXCursor variable)
{
    CXEvalResult value =
        body->public.cxx && clang_isConstQualifiedType(clang_getCanonicalType(clang_getCursorType(variable)))
            ? clang_Cursor_Evaluate(variable)
            : NULL;
    clang_EvalResult_dispose(value);
    return value != NULL;
}

bool source_is_constant(const Definition *definition, const Variable *variable)
{
    return is_constant(body_of(definition), names_declaration(definition->body, variable));
}

static bool can_split(const Body *body, CXCursor variable, const Declarator *declarator)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(variable));
    const Expression *value = declarator->initializer;
    if (declarator->is_static || declarator->in_macro || !type_allows_redeclaring(body, variable) ||
        clang_isVolatileQualifiedType(type) || is_constant(body, variable) || !type_is_assignable(type))
        return false;
    const Word *sign = view_code(body->view, declarator->name_span.end);
    return !value || (type.kind != CXType_ConstantArray && word_is(sign, "=") &&
                      !word_is(view_code(body->view, sign->public.span.end), "{") &&
                      strcmp(value->operator, "{}") != 0);
}

static Declarator *read_declarator(const Body *body, CXCursor variable)
{
    Declarator *declarator = ARENA_NEW(body->arena, Declarator);
    size_t name = location_offset(clang_getCursorLocation(variable), NULL), begin = name;
    const Expansion *call = view_expansion(body->view, name);
    for (const Word *word = view_code_before(body->view, name); !call && *word->public.text;
         word = view_code_before(body->view, word->public.span.begin)) {
        if (strchr("*&", *word->public.text) ||
            (word_is(word, "(") && begin != name &&
             word->public.span.begin > location_offset(cursor_start(variable), NULL)))
            begin = word->public.span.begin;
        else if (!word_is(word, "const") && !word_is(word, "volatile") &&
                 !strstr(word->public.text, "restrict"))
            break;
    }
    *declarator = (Declarator){
        .name = cursor_name(variable),
        .span = {begin, view_span(body->view, variable).end},
        .name_span = call ? call->span : view_word(body->view, name)->public.span,
        .initializer = initializer_of(body, variable, call != NULL),
        .is_const = clang_isConstQualifiedType(clang_getCanonicalType(clang_getCursorType(variable))),
        .is_static = clang_Cursor_hasVarDeclGlobalStorage(variable) == 1,
        .in_macro = call != NULL,
    };
    declarator->can_split = can_split(body, variable, declarator);
    return declarator;
}

static GArray *declared_variables(CXCursor declaration)
{
    bool several = declaration.kind == CXCursor_DeclStmt;
    GArray *variables = several ? cursor_children(declaration) : g_array_new(FALSE, FALSE, sizeof(CXCursor));
    if (!several)
        g_array_append_val(variables, declaration);
    for (guint i = variables->len; i-- > 0;)
        if (CURSOR_AT(variables, i).kind != CXCursor_VarDecl)
            g_array_remove_index(variables, i);
    return variables;
}

GPtrArray *source_declarators(const Syntax *statement)
{
    const Body *body = body_of(statement->definition);
    const Node *node = node_of(statement);
    g_autoptr(GArray) variables =
        declared_variables(statement->kind == SYNTAX_DECLARATION ? node->cursor : node->parts[HEADER_INIT]);
    GPtrArray *declarators = arena_list(body->arena);
    for (guint i = 0; i < variables->len; i++)
        g_ptr_array_add(declarators, read_declarator(body, CURSOR_AT(variables, i)));
    return declarators;
}

static const Expression *declaration_as_assignment(const Body *body, CXCursor declaration)
{
    g_autoptr(GArray) variables = declared_variables(declaration);
    const Declarator *declarator =
        variables->len == 1 ? read_declarator(body, CURSOR_AT(variables, 0)) : NULL;
    if (!declarator || !declarator->initializer)
        return NULL;
    Term *name = new_term(body, CURSOR_AT(variables, 0), false, false);
    name->public.name = declarator->name;
    name->public.span = name->public.written = declarator->name_span;
    Term *whole = new_term(body, CURSOR_AT(variables, 0), false, false);
    whole->public.operator= "=";
    whole->public.in_macro = name->public.in_macro = declarator->in_macro;
    g_ptr_array_add(whole->public.operands, name);
    g_ptr_array_add(whole->public.operands, (gpointer)declarator->initializer);
    return &whole->public;
}

/* ---- Finding an expression ---- */

static const Expression *expression_of(const Body *body, CXCursor cursor, bool in_macro)
{
    if (cursor.kind == CXCursor_ReturnStmt) {
        g_autoptr(GArray) operands = written_operands(body, cursor);
        return operands->len ? build(body, CURSOR_AT(operands, 0), in_macro, in_macro) : NULL;
    }
    if (clang_isExpression(cursor.kind))
        return build(body, cursor, in_macro, in_macro);
    return declaration_as_assignment(body, cursor);
}

const Expression *source_header(const Syntax *statement, HeaderPart part)
{
    return expression_of(body_of(statement->definition), node_of(statement)->parts[part],
                         statement->in_macro);
}

static Span without_semicolon(const View *view, Span span)
{
    span = view_trim(view, span);
    if (span.begin < span.end && view->file->public.text[span.end - 1] == ';')
        return view_trim(view, (Span){span.begin, span.end - 1});
    return span;
}

typedef struct {
    const View *view;
    Span span;
    CXCursor found;
} Search;

static enum CXChildVisitResult find_operand(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, CXClientData data)
{
    Search *search = data;
    Span span = view_span(search->view, cursor);
    if (!span_covers(span, search->span))
        return CXChildVisit_Continue;
    if (!span_covers(search->span, span) || !clang_isExpression(cursor.kind))
        return CXChildVisit_Recurse;
    search->found = cursor;
    return CXChildVisit_Break;
}

const Expression *source_expression(const Definition *definition, Span span)
{
    const Body *body = body_of(definition);
    span = without_semicolon(body->view, span);
    if (span.begin == span.end)
        return NULL;
    const Syntax *statement = source_statement_at(definition, source_place(definition, span.begin));
    if (!statement)
        return NULL;
    const Span parts[HEADER_PARTS] = {statement->init, statement->condition, statement->step};
    for (int part = 0; part < HEADER_PARTS; part++)
        if (parts[part].begin == span.begin && parts[part].end == span.end)
            return source_header(statement, part);
    Span whole = without_semicolon(body->view, statement->span);
    if (whole.begin == span.begin && whole.end == span.end)
        return expression_of(body, node_of(statement)->cursor, statement->in_macro);
    Search search = {body->view, span, clang_getNullCursor()};
    clang_visitChildren(node_of(statement)->cursor, find_operand, &search);
    return expression_of(body, search.found, false);
}

const Expression *source_bare(const Expression *expression)
{
    while (expression && strcmp(expression->operator, "()") == 0 && expression->operands &&
           expression->operands->len)
        expression = expression->operands->pdata[0];
    return expression;
}

bool source_has_plain_operands(const Expression *expression)
{
    static const char effects[] = "^(call|\\+\\+|--|([-+*/%&|^]|<<|>>)?=|\\{\\}|&&|\\|\\||\\?:|,)$";
    EACH (Expression, operand, expression->operands)
        if (operand->overloaded || (!*operand->operator&& operand->operands && operand->operands->len) ||
            g_regex_match_simple(effects, operand->operator, G_REGEX_RAW, 0) ||
            !source_has_plain_operands(operand))
            return false;
    return true;
}
