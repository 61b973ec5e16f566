/* What a name means at a statement, and where a variable is mentioned and declared. */
#include "source/copying.h"
#include "source/parsed.h"

/* ---- From GCC's variable to libclang's ---- */

static bool is_local(CXCursor declaration)
{
    return clang_getCursorLinkage(declaration) == CXLinkage_NoLinkage;
}

static bool is_at(Parsed *parsed, CXCursor declaration, Place place)
{
    unsigned column;
    Presumed presumed = parsed_presumed(parsed, clang_getCursorLocation(declaration), &column);
    return place.file && presumed.line == place.line && (!place.column || (int)column == place.column) &&
           strcmp(presumed.path, place.file->path) == 0;
}

/* The two compilers place an old-style parameter differently, but a function has one of each name. */
static bool is_parameter_of(Parsed *parsed, CXCursor declaration, const Variable *variable)
{
    guint index;
    const Function *function = variable->function;
    if (!g_ptr_array_find(function->variables, variable, &index) || (int)index >= function->parameter_count)
        return false;
    const Candidate *candidate = function->place.file ? parsed_candidate(parsed, function) : NULL;
    size_t offset = location_offset(clang_getCursorLocation(declaration), NULL);
    return candidate && offset >= location_offset(cursor_start(candidate->cursor), NULL) &&
           offset <= location_offset(cursor_start(candidate->body), NULL);
}

bool names_declares(Parsed *parsed, CXCursor declaration, const Variable *variable)
{
    if ((declaration.kind != CXCursor_VarDecl && declaration.kind != CXCursor_ParmDecl) || !variable->name ||
        strcmp(cursor_name(declaration), variable->name) != 0)
        return false;
    if (variable->function)
        return is_at(parsed, declaration, variable->place) ||
               (declaration.kind == CXCursor_ParmDecl && is_parameter_of(parsed, declaration, variable));
    if (is_local(declaration))
        return false;
    /* Another unit's static variable can have the same name. */
    if (clang_getCursorLinkage(declaration) == CXLinkage_External
            ? !variable->is_public
            : !g_ptr_array_find(parsed->unit->globals, variable, NULL))
        return is_at(parsed, declaration, variable->place) &&
               g_ptr_array_find(parsed->unit->globals, variable, NULL);
    return !parsed->unit->cxx || is_at(parsed, declaration, variable->place) ||
           (variable->symbol && strstr(variable->symbol, clang_text(clang_Cursor_getMangling(declaration))));
}

/* ---- Lookup ---- */

typedef struct {
    const char *name;
    CXCursor found;
} Lookup;

/* Looks at the names that one declaration brings into its scope. */
static enum CXChildVisitResult find_declared(CXCursor cursor, CXCursor parent G_GNUC_UNUSED,
                                             CXClientData data)
{
    Lookup *lookup = data;
    if (cursor.kind == CXCursor_DeclStmt || cursor.kind == CXCursor_EnumDecl ||
        cursor.kind == CXCursor_UnexposedDecl)
        return CXChildVisit_Recurse;
    bool is_tag = cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_UnionDecl;
    if (clang_isDeclaration(cursor.kind) && !is_tag && strcmp(cursor_name(cursor), lookup->name) == 0)
        lookup->found = cursor;
    return CXChildVisit_Continue;
}

static void look_before(Lookup *lookup, const Syntax *block, const Syntax *statement)
{
    EACH (const Syntax, sibling, block->children) {
        if (sibling == statement)
            return;
        const Syntax *inner = sibling;
        while (inner->kind == SYNTAX_LABEL && inner->children->len)
            inner = inner->children->pdata[0];
        if (inner->kind == SYNTAX_DECLARATION)
            clang_visitChildren(node_of(inner)->cursor, find_declared, lookup);
    }
}

static CXCursor lookup_local(const Syntax *statement, const char *name)
{
    Lookup lookup = {name, clang_getNullCursor()};
    const Body *body = body_of(statement->definition);
    for (; statement->parent && clang_Cursor_isNull(lookup.found); statement = statement->parent) {
        if (statement->parent->kind == SYNTAX_BLOCK)
            look_before(&lookup, statement->parent, statement);
        else
            clang_visitChildren(node_of(statement->parent)->cursor, find_declared, &lookup);
    }
    if (clang_Cursor_isNull(lookup.found))
        clang_visitChildren(body->candidate->cursor, find_declared, &lookup);
    return lookup.found;
}

static enum CXChildVisitResult find_anywhere(CXCursor cursor, CXCursor parent, CXClientData data)
{
    find_declared(cursor, parent, data);
    return CXChildVisit_Recurse;
}

/* The class, named namespace or unit whose member a declaration counts as. */
static CXCursor scope_of(CXCursor cursor)
{
    do
        cursor = clang_getCursorSemanticParent(cursor);
    while (cursor.kind == CXCursor_LinkageSpec ||
           (cursor.kind == CXCursor_EnumDecl && !clang_EnumDecl_isScoped(cursor)) ||
           (cursor.kind == CXCursor_Namespace &&
            (clang_Cursor_isAnonymous(cursor) || clang_Cursor_isInlineNamespace(cursor))));
    return cursor;
}

static CXCursor lookup_member(const Body *body, CXCursor scope, const char *name)
{
    CXCursor found = clang_getNullCursor();
    bool is_class = scope.kind != CXCursor_Namespace && scope.kind != CXCursor_TranslationUnit;
    const char *key = clang_text(clang_getCursorUSR(scope));
    EACH (const Named, named, g_hash_table_lookup(body->view->parsed->names, name)) {
        bool is_tag = named->cursor.kind == CXCursor_StructDecl || named->cursor.kind == CXCursor_UnionDecl;
        if ((is_class || named->order <= body->candidate->order) && (!is_tag || clang_Cursor_isNull(found)) &&
            (!body->public.cxx || clang_text(clang_getCursorUSR(scope_of(named->cursor))) == key))
            found = named->cursor;
    }
    g_autoptr(GArray) members = is_class ? cursor_children(scope) : NULL;
    for (guint i = 0; members && i < members->len && clang_Cursor_isNull(found); i++) {
        if (CURSOR_AT(members, i).kind != CXCursor_CXXBaseSpecifier)
            continue;
        CXCursor base = clang_getCursorDefinition(CURSOR_AT(members, i));
        if (!clang_Cursor_isNull(base) && !clang_equalCursors(base, scope))
            found = lookup_member(body, base, name);
    }
    return found;
}

CXCursor names_lookup(const Syntax *statement, const char *name)
{
    const Body *body = body_of(statement->definition);
    Lookup search = {name, lookup_local(statement, name)};
    const Candidate *outermost = body->candidate;
    /* Any declaration in the function around a lambda may hide the global name. */
    for (; outermost->outer && clang_Cursor_isNull(search.found); outermost = outermost->outer)
        clang_visitChildren(outermost->outer->cursor, find_anywhere, &search);
    CXCursor unit = clang_getTranslationUnitCursor(body->view->parsed->tree);
    CXCursor scope = outermost->cursor.kind == CXCursor_LambdaExpr ? unit : scope_of(outermost->cursor);
    for (; clang_isDeclaration(scope.kind) && clang_Cursor_isNull(search.found); scope = scope_of(scope))
        search.found = lookup_member(body, scope, name);
    return clang_Cursor_isNull(search.found) ? lookup_member(body, unit, name) : search.found;
}

/* The last definition of a macro before the statement, or NULL. */
static const Named *lookup_macro(const Syntax *statement, const char *name)
{
    const View *view = body_of(statement->definition)->view;
    const GPtrArray *definitions = g_hash_table_lookup(view->parsed->macros, name);
    guint limit = G_MAXUINT;
    for (guint i = 0; definitions && i < view->landmarks->len && limit == G_MAXUINT; i++) {
        Landmark landmark = g_array_index(view->landmarks, Landmark, i);
        if (landmark.offset >= statement->span.begin)
            limit = landmark.order;
    }
    /* After a header's last landmark, the macros of the file that includes it are not there yet. */
    if (limit == G_MAXUINT && strcmp(view->file->public.path, view->parsed->unit->source->path) != 0)
        limit = view->landmarks->len
                    ? g_array_index(view->landmarks, Landmark, view->landmarks->len - 1).order + 1
                    : 0;
    const Named *found = NULL;
    EACH (const Named, named, definitions)
        if (named->order < limit)
            found = named;
    return found;
}

bool source_sees(const Syntax *statement, const Variable *variable)
{
    if (!variable->name)
        return false;
    /* The search in the function around a lambda also finds the lambda's own, later declarations. */
    if (variable->function == statement->definition->function &&
        body_of(statement->definition)->candidate->outer &&
        clang_Cursor_isNull(lookup_local(statement, variable->name)))
        return false;
    const Named *macro = lookup_macro(statement, variable->name);
    /* libc defines `stdout` as itself. */
    if (macro && !clang_Cursor_isMacroFunctionLike(macro->cursor) &&
        !clang_Location_isInSystemHeader(clang_getCursorLocation(macro->cursor)) && !variable->function)
        return false;
    return names_declares(body_of(statement->definition)->view->parsed,
                          names_lookup(statement, variable->name), variable);
}

CXCursor names_declaration(const Syntax *statement, const Variable *variable)
{
    const Body *body = body_of(statement->definition);
    Parsed *parsed = body->view->parsed;
    if (!variable->name)
        return clang_getNullCursor();
    CXCursor seen = names_lookup(statement, variable->name);
    if (names_declares(parsed, seen, variable))
        return seen;
    EACH (const Named, named, g_hash_table_lookup(parsed->names, variable->name))
        if (names_declares(parsed, named->cursor, variable))
            return named->cursor;
    const Function *owner = variable->function;
    const Candidate *candidate =
        owner && owner->place.file ? parsed_candidate(parsed, owner) : body->candidate;
    for (int pass = 0; candidate && pass < 2; pass++) {
        g_autoptr(GArray) all =
            cursor_descendants(candidate->cursor, pass ? CXCursor_ParmDecl : CXCursor_VarDecl);
        for (guint i = 0; i < all->len; i++)
            if (names_declares(parsed, CURSOR_AT(all, i), variable))
                return CURSOR_AT(all, i);
    }
    return clang_getNullCursor();
}

/* ---- Fresh names ---- */

static enum CXChildVisitResult add_name(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, CXClientData used)
{
    if (clang_isDeclaration(cursor.kind) || cursor.kind == CXCursor_DeclRefExpr ||
        cursor.kind == CXCursor_MemberRefExpr || cursor.kind == CXCursor_LabelStmt)
        g_hash_table_add(used, (gpointer)cursor_name(cursor));
    return CXChildVisit_Recurse;
}

static bool is_taken(Body *body, const char *name)
{
    if (!body->used) {
        body->used = name_table(body->arena);
        EACH (const Token, token, source_tokens(&body->public, body->public.span))
            g_hash_table_add(body->used, (gpointer)token->text);
        /* Macros can declare names that are no tokens of the function. */
        macros_add_words(body->view, body->public.span, body->used);
        const Candidate *around = body->candidate;
        while (around->outer)
            around = around->outer;
        clang_visitChildren(around->cursor, add_name, body->used);
    }
    const Parsed *parsed = body->view->parsed;
    return g_hash_table_contains(body->used, name) || g_hash_table_contains(parsed->names, name) ||
           g_hash_table_contains(parsed->macros, name) ||
           !clang_Cursor_isNull(names_lookup(body->public.body, name));
}

const char *source_fresh_name(const Definition *definition, const char *wish)
{
    Body *body = body_of(definition);
    const char *name = arena_strdup(body->arena, wish);
    for (int number = 2; is_taken(body, name); number++)
        name = arena_printf(body->arena, "%s%s%d", wish,
                            *wish && g_ascii_isdigit(wish[strlen(wish) - 1]) ? "_" : "", number);
    return name;
}

const char *source_name_for(const Definition *definition, const char *wish, const char *original)
{
    Body *body = body_of(definition);
    const char *name = source_fresh_name(definition, wish), *holder;
    body->given = body->given ? body->given : name_table(body->arena);
    for (int number = 2; (holder = g_hash_table_lookup(body->given, name)) && !g_str_equal(holder, original);
         number++)
        name = source_fresh_name(definition, arena_printf(body->arena, "%s_%d", wish, number));
    g_hash_table_insert(body->given, (char *)name, arena_strdup(body->arena, original));
    return name;
}

/* ---- Mentions ---- */

static bool is_listed(const GPtrArray *mentions, const Expression *mention)
{
    EACH (const Expression, other, mentions)
        if (other->span.begin == mention->span.begin && other->written.begin == mention->written.begin &&
            other->written.end == mention->written.end)
            return true;
    return false;
}

static unsigned written_offset(CXCursor cursor)
{
    unsigned offset;
    clang_getFileLocation(clang_getCursorLocation(cursor), NULL, NULL, NULL, &offset);
    return offset;
}

typedef struct {
    CXCursor reference;
    bool found;
} Twin;

static enum CXChildVisitResult find_twin(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, CXClientData data)
{
    Twin *twin = data;
    bool is_name = cursor.kind == CXCursor_MemberRefExpr || cursor.kind == CXCursor_MemberRef ||
                   cursor.kind == CXCursor_VarDecl;
    twin->found |= is_name && written_offset(cursor) == written_offset(twin->reference);
    return CXChildVisit_Recurse;
}

/* A macro can also use its argument as a member's name, quote it or paste it. */
static bool is_replaceable(const Syntax *statement, CXCursor reference)
{
    const View *view = body_of(statement->definition)->view;
    const Expansion *call = view_expansion(view, view_span(view, reference).begin);
    Twin twin = {reference, false};
    if (call) {
        find_twin(node_of(statement)->cursor, reference, &twin);
        clang_visitChildren(node_of(statement)->cursor, find_twin, &twin);
    }
    return reference.kind != CXCursor_VariableRef && !twin.found && !(call && macros_quote(view, call->span));
}

GPtrArray *source_mentions(const Syntax *statement, const Variable *variable)
{
    Body *body = body_of(statement->definition);
    CXCursor cursor = node_of(statement)->cursor;
    g_autoptr(GArray) references = cursor_descendants(cursor, CXCursor_DeclRefExpr);
    if (cursor.kind == CXCursor_DeclRefExpr)
        g_array_append_val(references, cursor);
    /* Only a plain name can stand in a lambda's list of captures. */
    g_autoptr(GArray) captures = body->public.cxx ? cursor_descendants(cursor, CXCursor_VariableRef) : NULL;
    if (captures)
        g_array_append_vals(references, captures->data, captures->len);
    GPtrArray *mentions = arena_list(body->arena);
    for (guint i = 0; i < references->len; i++) {
        CXCursor reference = CURSOR_AT(references, i);
        if (!names_declares(body->view->parsed, clang_getCursorReferenced(reference), variable) ||
            view_span(body->view, reference).begin == NOWHERE)
            continue;
        const Expression *mention =
            expression_of_mention(body, reference, is_replaceable(statement, reference));
        if (!is_listed(mentions, mention))
            g_ptr_array_add(mentions, (gpointer)mention);
    }
    return mentions;
}

bool source_can_rename(const Syntax *statement, const Variable *variable)
{
    EACH (const Expression, mention, source_mentions(statement, variable))
        if (mention->written.begin == mention->written.end)
            return false;
    return true;
}
