/* Builds the tree of a function's statements. libclang gives the structure, and the tokens give what it
 * leaves out: semicolons, and which part of a `for` is which. */
#include "source/parsed.h"

static const struct {
    enum CXCursorKind cursor;
    SyntaxKind kind;
    bool has_keyword, needs_semicolon;
} shapes[] = {
    {CXCursor_CompoundStmt, SYNTAX_BLOCK, true, false},
    {CXCursor_DeclStmt, SYNTAX_DECLARATION, false, false},
    {CXCursor_IfStmt, SYNTAX_IF, true, false},
    {CXCursor_SwitchStmt, SYNTAX_SWITCH, true, false},
    {CXCursor_ForStmt, SYNTAX_FOR, true, false},
    {CXCursor_CXXForRangeStmt, SYNTAX_RANGE_FOR, true, false},
    {CXCursor_WhileStmt, SYNTAX_WHILE, true, false},
    {CXCursor_DoStmt, SYNTAX_DO, true, true},
    {CXCursor_ReturnStmt, SYNTAX_RETURN, true, true},
    {CXCursor_BreakStmt, SYNTAX_BREAK, true, true},
    {CXCursor_ContinueStmt, SYNTAX_CONTINUE, true, true},
    {CXCursor_GotoStmt, SYNTAX_GOTO, true, true},
    {CXCursor_IndirectGotoStmt, SYNTAX_GOTO, true, true},
    {CXCursor_LabelStmt, SYNTAX_LABEL, true, false},
    {CXCursor_CaseStmt, SYNTAX_LABEL, true, false},
    {CXCursor_DefaultStmt, SYNTAX_LABEL, true, false},
    {CXCursor_NullStmt, SYNTAX_EMPTY, false, false},
    {CXCursor_CXXTryStmt, SYNTAX_OTHER, true, false},
    {CXCursor_CXXCatchStmt, SYNTAX_OTHER, true, false},
};

bool syntax_is_loop(const Syntax *statement)
{
    return statement->kind == SYNTAX_FOR || statement->kind == SYNTAX_RANGE_FOR ||
           statement->kind == SYNTAX_WHILE || statement->kind == SYNTAX_DO;
}

bool syntax_encloses(const Syntax *outer, const Syntax *inner)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner != NULL;
}

static bool has_header(const Syntax *statement)
{
    return syntax_is_loop(statement) || statement->kind == SYNTAX_IF || statement->kind == SYNTAX_SWITCH;
}

/* ---- Headers ---- */

/* Splits the text between the parentheses. False where a macro hides a separator. */
static bool split_header(const View *view, Syntax *statement, Span inside)
{
    const Word *first = view_find(view, inside.begin, ";");
    Span rest = {first ? first->public.span.end : inside.begin, inside.end};
    const Word *second = view_find(view, rest.begin, statement->kind == SYNTAX_RANGE_FOR ? ":" : ";");
    if ((statement->kind == SYNTAX_FOR || statement->kind == SYNTAX_RANGE_FOR) && !second)
        return false;
    statement->init = view_trim(view, (Span){inside.begin, first ? first->public.span.begin : inside.begin});
    statement->condition = view_trim(view, rest);
    statement->step = (Span){inside.end, inside.end};
    if (!second)
        return true;
    Span before = view_trim(view, (Span){rest.begin, second->public.span.begin});
    Span after = view_trim(view, (Span){second->public.span.end, inside.end});
    if (statement->kind == SYNTAX_FOR) {
        statement->condition = before;
        statement->step = after;
    } else {
        statement->init = before;
        statement->condition = after;
    }
    return true;
}

/* `keyword` is the offset of the word before the parentheses. Returns their end, or NOWHERE. */
static size_t read_header(const View *view, Syntax *statement, size_t keyword)
{
    const Word *open = view_code(view, keyword + 1);
    if (word_is(open, "constexpr"))
        open = view_code(view, open->public.span.end);
    const Word *close = word_is(open, "(") ? view_find(view, open->public.span.end, ")") : NULL;
    if (view_expansion(view, keyword) || !close ||
        !split_header(view, statement, (Span){open->public.span.end, close->public.span.begin})) {
        statement->in_macro = true;
        return NOWHERE;
    }
    return close->public.span.end;
}

/* The first `count` children are the header's. */
static void assign_parts(const View *view, Node *node, const GArray *children, guint count)
{
    const Syntax *statement = &node->public;
    const Span spans[HEADER_PARTS] = {statement->init, statement->condition, statement->step};
    for (guint i = 0; i < count; i++) {
        CXCursor child = CURSOR_AT(children, i);
        if (statement->in_macro && statement->kind == SYNTAX_FOR && count == HEADER_PARTS)
            node->parts[i] = child;
        else if (statement->in_macro && statement->kind != SYNTAX_FOR)
            node->parts[HEADER_CONDITION] = child;
        for (int part = 0; part < HEADER_PARTS && !statement->in_macro; part++)
            if (span_holds(spans[part], view_span(view, child).begin) &&
                clang_Cursor_isNull(node->parts[part]))
                node->parts[part] = child;
    }
}

/* The index of the first child that is a statement of its own. */
static guint first_substatement(const View *view, const Node *node, const GArray *children, size_t header_end)
{
    if (node->public.kind == SYNTAX_BLOCK || node->cursor.kind == CXCursor_CXXTryStmt)
        return 0;
    if (node->public.kind != SYNTAX_IF) {
        bool has_body = has_header(&node->public) || node->public.kind == SYNTAX_LABEL ||
                        node->cursor.kind == CXCursor_CXXCatchStmt;
        return has_body && children->len ? children->len - 1 : children->len;
    }
    guint at = 0;
    if (header_end != NOWHERE) {
        while (at < children->len && view_span(view, CURSOR_AT(children, at)).begin < header_end)
            at++;
        return at;
    }
    while (at < children->len && !clang_isExpression(CURSOR_AT(children, at).kind))
        at++;
    return MIN(at + 1, children->len);
}

/* ---- The tree ---- */

static Node *build(Body *body, CXCursor cursor, const Syntax *parent);

typedef struct {
    Body *body;
    Node *node;
} Hiding;

static enum CXChildVisitResult find_hidden(CXCursor cursor, CXCursor parent, CXClientData data)
{
    const Hiding *hiding = data;
    if (cursor.kind == CXCursor_LambdaExpr || parent.kind == CXCursor_LambdaExpr)
        return CXChildVisit_Continue;
    if (cursor.kind != CXCursor_CompoundStmt)
        return CXChildVisit_Recurse;
    if (parent.kind == CXCursor_StmtExpr) {
        Node *node = hiding->node;
        node->hidden = node->hidden ? node->hidden : arena_list(hiding->body->arena);
        g_ptr_array_add(node->hidden, build(hiding->body, cursor, &node->public));
    }
    return CXChildVisit_Continue;
}

static void add_children(Body *body, Node *node)
{
    Syntax *statement = &node->public;
    g_autoptr(GArray) children = cursor_children(node->cursor);
    guint first, last = children->len;
    if (statement->kind == SYNTAX_DO && last == 2) {
        g_ptr_array_add(statement->children, build(body, CURSOR_AT(children, 0), statement));
        const Syntax *inner = statement->children->pdata[0];
        read_header(body->view, statement, view_code(body->view, inner->span.end)->public.span.begin);
        node->parts[HEADER_CONDITION] = CURSOR_AT(children, 1);
        g_array_remove_index(children, 0);
        first = last = 1;
    } else {
        size_t end =
            has_header(statement) ? read_header(body->view, statement, statement->span.begin) : NOWHERE;
        first = first_substatement(body->view, node, children, end);
        if (has_header(statement))
            assign_parts(body->view, node, children, first);
    }
    Hiding hiding = {body, node};
    for (guint i = 0; i < first; i++)
        if (find_hidden(CURSOR_AT(children, i), node->cursor, &hiding) == CXChildVisit_Recurse)
            clang_visitChildren(CURSOR_AT(children, i), find_hidden, &hiding);
    for (guint i = first; i < last; i++)
        g_ptr_array_add(statement->children, build(body, CURSOR_AT(children, i), statement));
}

/* In `MACRO(x);`, where the macro has a semicolon of its own, the second one is no statement to a reader. */
static void drop_absorbed_semicolons(Syntax *block)
{
    for (guint i = block->children->len; i-- > 1;) {
        const Syntax *before = block->children->pdata[i - 1], *statement = block->children->pdata[i];
        if (statement->kind == SYNTAX_EMPTY && span_covers(before->span, statement->span))
            g_ptr_array_remove_index(block->children, i);
    }
}

/* Between the statements of a block stand only macros that expand to nothing, such as a disabled TRACE(x);
 * they join the statement after them. Other text there is a statement that libclang dropped. */
static void close_gaps(Body *body, Syntax *block)
{
    size_t end = block->span.begin + 1;
    for (guint i = 0; i <= block->children->len; i++) {
        Syntax *next = i < block->children->len ? block->children->pdata[i] : NULL;
        size_t limit = next ? next->span.begin : block->span.end - 1;
        const Word *first = view_code(body->view, end), *word = first;
        for (const Expansion *call; word->public.span.begin < limit;
             word = view_code(body->view, call->span.end))
            if (!(call = view_expansion(body->view, word->public.span.begin)))
                break;
        if (word->public.span.begin < limit && !word_is(word, "__extension__") && !word_is(word, "[") &&
            !word_is(word, "_Pragma") && !word_is(word, "__attribute__"))
            body->stray = word->public.span.begin;
        if (next && !syntax_is_loop(next) && first->public.span.begin < limit)
            next->span.begin = first->public.span.begin;
        end = next ? MAX(end, next->span.end) : end;
    }
}

/* Looks through attributes, and pragmas that clang takes for attributes. */
static CXCursor without_attributes(CXCursor cursor)
{
    if (cursor.kind != CXCursor_UnexposedStmt)
        return cursor;
    g_autoptr(GArray) children = cursor_children(cursor);
    return children->len == 1 ? without_attributes(CURSOR_AT(children, 0)) : cursor;
}

static Node *build(Body *body, CXCursor cursor, const Syntax *parent)
{
    Node *node = ARENA_NEW(body->arena, Node);
    g_ptr_array_add(body->nodes, node);
    Syntax *statement = &node->public;
    node->cursor = cursor = without_attributes(cursor);
    for (int part = 0; part < HEADER_PARTS; part++)
        node->parts[part] = clang_getNullCursor();
    Span span = view_span(body->view, cursor), empty = {span.begin, span.begin};
    *statement = (Syntax){clang_isExpression(cursor.kind) ? SYNTAX_EXPRESSION : SYNTAX_OTHER,
                          &body->public,
                          parent,
                          arena_list(body->arena),
                          span,
                          empty,
                          empty,
                          empty,
                          false,
                          false};
    if (span.begin == NOWHERE) {
        body->stray = parent ? parent->span.begin : body->public.span.begin;
        return node;
    }
    bool needs_semicolon = true;
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
        if (shapes[i].cursor == cursor.kind) {
            statement->kind = shapes[i].kind;
            statement->in_macro = shapes[i].has_keyword && view_expansion(body->view, span.begin);
            needs_semicolon = shapes[i].needs_semicolon;
        }
    add_children(body, node);
    EACH (const Syntax, child, statement->children)
        if (child->span.begin != NOWHERE)
            statement->span.end = MAX(statement->span.end, child->span.end);
    const Word *next = view_code(body->view, statement->span.end);
    if (needs_semicolon && word_is(next, ";"))
        statement->span.end = next->public.span.end;
    if (statement->kind == SYNTAX_BLOCK && body->stray == NOWHERE) {
        drop_absorbed_semicolons(statement);
        close_gaps(body, statement);
    }
    return node;
}

/* ---- Macros that spell more than one statement ---- */

static void mark_shared(const View *view, Syntax *statement, bool end_is_shared)
{
    bool ends_with_child = statement->kind != SYNTAX_BLOCK && statement->kind != SYNTAX_DO;
    const GPtrArray *children = statement->children;
    for (guint i = 0; i < children->len; i++) {
        Syntax *child = children->pdata[i];
        const Syntax *before = i ? children->pdata[i - 1] : NULL;
        const Syntax *after = i + 1 < children->len ? children->pdata[i + 1] : NULL;
        bool begin =
            before ? before->span.end > child->span.begin : statement->span.begin >= child->span.begin;
        bool end = after ? after->span.begin < child->span.end
                         : statement->span.end <= child->span.end && (end_is_shared || !ends_with_child);
        /* The `else` must stand between the arms. */
        if (statement->kind == SYNTAX_IF && before)
            begin |= view_code(view, before->span.end)->public.span.begin >= child->span.begin;
        if (statement->kind == SYNTAX_IF && after)
            end |= view_code(view, child->span.end)->public.span.begin >= after->span.begin;
        child->shares_span = begin || end;
        mark_shared(view, child, end);
    }
    EACH (Syntax, block, node_of(statement)->hidden) {
        block->shares_span = view_expansion(view, block->span.begin) != NULL;
        mark_shared(view, block, block->shares_span);
    }
    statement->in_macro |= statement->shares_span;
}

const Syntax *statements_build(Body *body)
{
    Syntax *root = &build(body, body->candidate->body, NULL)->public;
    if (body->stray == NOWHERE)
        mark_shared(body->view, root, false);
    return root;
}
