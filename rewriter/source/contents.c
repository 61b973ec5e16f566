/* What a statement declares, names and creates: all that ties it to its block and to its neighbours. */
#include "source/parsed.h"

/* ---- Names ---- */

static bool has_written_base(CXCursor member)
{
    g_autoptr(GArray) children = cursor_children(member);
    for (guint i = 0; i < children->len; i++)
        if (clang_isExpression(CURSOR_AT(children, i).kind))
            return true;
    return false;
}

static enum CXChildVisitResult add_name(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, CXClientData names)
{
    /* The spelling of a reference to a type has its keyword, so the declaration is asked. */
    if (clang_isReference(cursor.kind) && cursor.kind != CXCursor_MemberRef &&
        cursor.kind != CXCursor_OverloadedDeclRef)
        g_hash_table_add(names, (gpointer)cursor_name(clang_getCursorReferenced(cursor)));
    else if (cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_OverloadedDeclRef ||
             (cursor.kind == CXCursor_MemberRefExpr && !has_written_base(cursor)))
        g_hash_table_add(names, (gpointer)cursor_name(cursor));
    return CXChildVisit_Recurse;
}

/* What a declaration brings into the block. */
static enum CXChildVisitResult add_declared(CXCursor cursor, CXCursor parent, CXClientData declared)
{
    if (clang_isDeclaration(cursor.kind) && cursor.kind != CXCursor_FieldDecl &&
        cursor.kind != CXCursor_ParmDecl)
        g_array_append_val((GArray *)declared, cursor);
    /* A member of an anonymous union is such a name too. */
    if (cursor.kind == CXCursor_FieldDecl && parent.kind == CXCursor_UnionDecl)
        g_array_append_val((GArray *)declared, cursor);
    bool has_more = cursor.kind == CXCursor_EnumDecl || cursor.kind == CXCursor_StructDecl ||
                    cursor.kind == CXCursor_UnionDecl || cursor.kind == CXCursor_UnexposedDecl;
    return has_more ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

static GArray *declared_by(const Syntax *statement)
{
    GArray *declared = g_array_new(FALSE, FALSE, sizeof(CXCursor));
    if (statement->kind == SYNTAX_DECLARATION)
        clang_visitChildren(node_of(statement)->cursor, add_declared, declared);
    return declared;
}

static GHashTable *names_of(const Syntax *statement)
{
    Node *node = (Node *)statement;
    const Body *body = body_of(statement->definition);
    if (node->names)
        return node->names;
    node->names = name_table(body->arena);
    add_name(node->cursor, node->cursor, node->names);
    clang_visitChildren(node->cursor, add_name, node->names);
    macros_add_words(body->view, statement->span, node->names);
    g_autoptr(GArray) declared = declared_by(statement);
    for (guint i = 0; i < declared->len; i++)
        g_hash_table_add(node->names, (gpointer)cursor_name(CURSOR_AT(declared, i)));
    g_hash_table_remove(node->names, "");
    return node->names;
}

bool source_declares_for(const Syntax *declaration, const Syntax *user)
{
    g_autoptr(GArray) declared = declared_by(declaration);
    for (guint i = 0; i < declared->len; i++)
        if (CURSOR_AT(declared, i).kind == CXCursor_UsingDirective ||
            g_hash_table_contains(names_of(user), cursor_name(CURSOR_AT(declared, i))))
            return true;
    return false;
}

/* ---- Objects ---- */

/* A literal that is only read is the operand of a conversion to its own type. */
static enum CXChildVisitResult find_literal(CXCursor cursor, CXCursor parent, CXClientData found)
{
    if (cursor.kind == CXCursor_CompoundStmt)
        return CXChildVisit_Continue;
    if (cursor.kind != CXCursor_CompoundLiteralExpr)
        return CXChildVisit_Recurse;
    CXType own = clang_getUnqualifiedType(clang_getCanonicalType(clang_getCursorType(cursor)));
    *(bool *)found |= parent.kind != CXCursor_UnexposedExpr ||
                      !clang_equalTypes(own, clang_getCanonicalType(clang_getCursorType(parent)));
    return CXChildVisit_Recurse;
}

/* Whether GCC has storage in the span whose end runs code, or that it made up for a reference. */
static bool has_lasting_variable(const Syntax *statement, bool has_reference)
{
    EACH (const Variable, variable, statement->definition->function->variables)
        if ((variable->name ? variable->is_class && !variable->is_reference : has_reference) &&
            source_span_holds(statement->definition, statement->span, variable->place))
            return true;
    return false;
}

bool source_makes_literal(const Syntax *statement)
{
    bool found = false;
    if (!statement->definition->cxx)
        clang_visitChildren(node_of(statement)->cursor, find_literal, &found);
    return found;
}

bool source_makes_lasting_object(const Syntax *statement)
{
    bool lasts = false, has_reference = false;
    if (statement->kind != SYNTAX_DECLARATION && statement->kind != SYNTAX_EXPRESSION)
        return false;
    g_autoptr(GArray) declared = declared_by(statement);
    for (guint i = 0; i < declared->len; i++) {
        CXCursor variable = CURSOR_AT(declared, i);
        enum CXTypeKind kind = clang_getCanonicalType(clang_getCursorType(variable)).kind;
        has_reference |= kind == CXType_LValueReference || kind == CXType_RValueReference ||
                         variable.kind == CXCursor_UnexposedDecl;
        /* libclang does not tell `cleanup` from most other attributes. */
        lasts |= variable.kind == CXCursor_VarDecl && clang_Cursor_hasAttrs(variable) &&
                 source_expands(statement->definition, statement->span, "__attribute__");
    }
    return lasts || source_makes_literal(statement) ||
           (declared->len && has_lasting_variable(statement, has_reference));
}

bool source_declares_static(const Syntax *statement)
{
    g_autoptr(GArray) variables = cursor_descendants(node_of(statement)->cursor, CXCursor_VarDecl);
    for (guint i = 0; i < variables->len; i++) {
        CXCursor variable = CURSOR_AT(variables, i);
        if (clang_Cursor_hasVarDeclGlobalStorage(variable) != 1 ||
            clang_Cursor_hasVarDeclExternalStorage(variable) == 1)
            continue;
        /* In C++, a constant can take its value from the first call. */
        g_autoptr(GArray) calls = cursor_descendants(variable, CXCursor_CallExpr);
        g_autoptr(GArray) names = cursor_descendants(variable, CXCursor_DeclRefExpr);
        if (!clang_isConstQualifiedType(clang_getCanonicalType(clang_getCursorType(variable))) ||
            (statement->definition->cxx && (calls->len || names->len)))
            return true;
    }
    return false;
}

bool source_has_label(const Syntax *statement)
{
    g_autoptr(GArray) labels = cursor_descendants(node_of(statement)->cursor, CXCursor_LabelStmt);
    return labels->len || node_of(statement)->cursor.kind == CXCursor_LabelStmt;
}

bool source_can_indent(const Syntax *statement)
{
    EACH (const Token, token, source_tokens(statement->definition, statement->span))
        if (strpbrk(token->text, "\r\n"))
            return false;
    return true;
}

/* ---- Structured bindings ---- */

/* No jump to a `case` may pass a new declaration. */
static const Syntax *part_with(const Syntax *statement, Span span, bool goes_down)
{
    EACH (Syntax, child, statement->children)
        if (span_covers(child->span, span)) {
            const Syntax *inner =
                goes_down && child->span.begin < span.begin ? part_with(child, span, true) : NULL;
            return inner ? inner : child;
        }
    return NULL;
}

static Binding *binding_of(const Definition *definition, CXCursor declaration, Span span)
{
    const Body *body = body_of(definition);
    Span name = view_span(body->view, declaration);
    const Syntax *statement = source_statement_at(definition, source_place(definition, name.begin));
    while (statement->parent && statement->parent->span.begin >= name.begin)
        statement = statement->parent;
    bool is_plain = source_declares_bindings(statement) ||
                    (statement->kind == SYNTAX_RANGE_FOR && span_holds(statement->init, name.begin));
    Binding *binding = ARENA_NEW(body->arena, Binding);
    *binding = (Binding){cursor_name(declaration), name, statement,
                         part_with(statement, span, statement->kind == SYNTAX_SWITCH)};
    if (!is_plain || view_expansion(body->view, name.begin))
        binding->declared = (Span){0, 0};
    return binding;
}

/* libclang exposes neither a binding nor its declaration, but only a binding of the two is ever named. */
GPtrArray *source_bindings(const Definition *definition, Span span)
{
    const Body *body = body_of(definition);
    GPtrArray *bindings = arena_list(body->arena);
    if (!definition->cxx)
        return bindings;
    g_autoptr(GArray) references = cursor_descendants(body->candidate->body, CXCursor_DeclRefExpr);
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < references->len; i++) {
        CXCursor declaration = clang_getCursorReferenced(CURSOR_AT(references, i));
        if (declaration.kind != CXCursor_UnexposedDecl)
            continue;
        Span name = view_span(body->view, declaration);
        if (!span_holds(span, view_span(body->view, CURSOR_AT(references, i)).begin) ||
            span_holds(span, name.begin) || !span_holds(definition->body->span, name.begin) ||
            !g_hash_table_add(listed, (char *)cursor_name(declaration)))
            continue;
        Binding *binding = binding_of(definition, declaration, span);
        if (binding->part || binding->statement->span.end <= span.begin)
            g_ptr_array_add(bindings, binding);
    }
    return bindings;
}

bool source_declares_bindings(const Syntax *statement)
{
    g_autoptr(GArray) declared = declared_by(statement);
    return declared->len > 1 && CURSOR_AT(declared, 0).kind == CXCursor_UnexposedDecl;
}
