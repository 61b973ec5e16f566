/* Declarations that a setting chooses. GCC folds an enumerator, a constant and a `sizeof` to numbers, so an
 * #if far from a function can change its code. What such a number is made of is followed through the
 * declarations, and each #if in them, or around another one of the same name, counts. */
#include "source/preprocessed.h"

typedef struct {
    Parsed *parsed;
    CXCursorSet seen;
    bool with_sizes;
    GPtrArray *settings;
} Walk;

static View *view_of(Parsed *parsed, CXCursor declaration)
{
    CXFile handle;
    location_offset(clang_getCursorLocation(declaration), &handle);
    View *view = handle && !cursor_is_system(declaration) ? parsed_view(parsed, handle) : NULL;
    if (view)
        view_load(view);
    return view;
}

static void walk_declaration(Walk *walk, CXCursor declaration);
static void walk_type(Walk *walk, CXType type);

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent, CXClientData data)
{
    Walk *walk = data;
    if (parent.kind == CXCursor_UnaryExpr && !walk->with_sizes)
        return CXChildVisit_Continue;
    if (parent.kind == CXCursor_UnaryExpr)
        walk_type(walk, clang_getCursorType(cursor));
    if (cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_MemberRefExpr)
        walk_declaration(walk, clang_getCursorReferenced(cursor));
    return CXChildVisit_Recurse;
}

static void walk_expression(Walk *walk, CXCursor expression)
{
    visit(expression, clang_getNullCursor(), walk);
    clang_visitChildren(expression, visit, walk);
}

static enum CXVisitorResult walk_member(CXCursor member, CXClientData walk)
{
    walk_declaration(walk, member);
    walk_type(walk, clang_getCursorType(member));
    return CXVisit_Continue;
}

static void walk_type(Walk *walk, CXType type)
{
    type = clang_getCanonicalType(type);
    if (type.kind == CXType_ConstantArray)
        walk_type(walk, clang_getArrayElementType(type));
    CXCursor record = clang_getTypeDeclaration(type);
    if (type.kind != CXType_Record || clang_CXCursorSet_contains(walk->seen, record))
        return;
    walk_declaration(walk, record);
    if (!cursor_is_system(record))
        clang_Type_visitFields(type, walk_member, walk);
}

CXCursor chosen_anchor(CXCursor enumerator, gint64 *distance)
{
    g_autoptr(GArray) all = cursor_descendants(clang_getCursorSemanticParent(enumerator), enumerator.kind);
    CXCursor anchor = clang_getNullCursor();
    for (guint i = 0; i < all->len; i++) {
        g_autoptr(GArray) value = cursor_children(CURSOR_AT(all, i));
        anchor = value->len ? CURSOR_AT(all, i) : anchor;
        if (clang_equalCursors(CURSOR_AT(all, i), enumerator))
            break;
    }
    *distance = clang_Cursor_isNull(anchor)
                    ? 0
                    : clang_getEnumConstantDeclValue(enumerator) - clang_getEnumConstantDeclValue(anchor);
    return anchor;
}

/* An enumerator without a value counts those before it. */
static size_t start_of_count(Walk *walk, const View *view, CXCursor enumerator)
{
    gint64 distance;
    CXCursor anchor = chosen_anchor(enumerator, &distance);
    if (clang_Cursor_isNull(anchor))
        return view_span(view, clang_getCursorSemanticParent(enumerator)).begin;
    walk_declaration(walk, anchor);
    return view_span(view, anchor).begin;
}

static void walk_declaration(Walk *walk, CXCursor declaration)
{
    enum CXCursorKind kind = declaration.kind;
    bool is_record = kind == CXCursor_StructDecl || kind == CXCursor_UnionDecl || kind == CXCursor_ClassDecl;
    bool is_value =
        kind == CXCursor_EnumConstantDecl || kind == CXCursor_VarDecl || kind == CXCursor_FieldDecl;
    View *view = is_record || is_value ? view_of(walk->parsed, declaration) : NULL;
    if (!view || !clang_CXCursorSet_insert(walk->seen, declaration))
        return;
    Span span = view_span(view, declaration);
    if (span.begin == NOWHERE)
        return;
    view_add_other_declarations(view, cursor_name(declaration), span.begin, walk->settings);
    if (kind == CXCursor_EnumConstantDecl)
        span.begin = start_of_count(walk, view, declaration);
    view_add_groups_in(view, span, NULL, walk->settings);
    if (is_value)
        clang_visitChildren(declaration, visit, walk);
}

void chosen_add_constant(Parsed *parsed, CXCursor expression, bool with_sizes, GPtrArray *settings)
{
    Walk walk = {parsed, clang_createCXCursorSet(), with_sizes, settings};
    walk_expression(&walk, expression);
    clang_disposeCXCursorSet(walk.seen);
}

/* ---- Members ---- */

static bool makes_members_share(const Word *word)
{
    return word_is(word, "union") || (word_is(word, ":") && g_ascii_isdigit(*word[1].public.text));
}

void chosen_add_member(Parsed *parsed, CXCursor member, GPtrArray *settings)
{
    CXCursor record = clang_getCursorSemanticParent(member);
    View *view = member.kind == CXCursor_FieldDecl ? view_of(parsed, record) : NULL;
    if (!view)
        return;
    Span span = view_span(view, record);
    view_add_groups_in(view, span, makes_members_share, settings);
    view_add_groups_around(view, span, cursor_name(member), makes_members_share, settings);
}

/* ---- Callees ---- */

static void add_table(Parsed *parsed, CXCursor variable, const char *callee, GPtrArray *settings)
{
    View *view = variable.kind == CXCursor_VarDecl ? view_of(parsed, variable) : NULL;
    EACH (const Word, word, view ? view_mentions(view, callee) : NULL)
        if (span_holds(view_span(view, variable), word->public.span.begin)) {
            view_add_groups_in(view, view_span(view, variable), NULL, settings);
            return;
        }
}

static void add_tables(const Home *home, const char *callee, GPtrArray *settings)
{
    g_autoptr(GArray) locals = cursor_descendants(home->candidate->body, CXCursor_VarDecl);
    for (guint i = 0; i < locals->len; i++)
        add_table(home->parsed, CURSOR_AT(locals, i), callee, settings);
    GHashTableIter each;
    g_hash_table_iter_init(&each, home->parsed->names);
    for (void *declarations; g_hash_table_iter_next(&each, NULL, &declarations);)
        EACH (const Named, named, declarations)
            add_table(home->parsed, named->cursor, callee, settings);
}

void source_add_other_callees(Sources *sources, const Function *user, const Function *callee,
                              GPtrArray *settings)
{
    const Home *home = home_of(sources, user), *other = home ? home_of(sources, callee) : NULL;
    if (!other)
        return;
    const char *name = cursor_name(other->candidate->cursor);
    EACH (const ProgramFile, file, user->unit->files) {
        CXFile handle = file->system ? NULL : clang_getFile(home->parsed->tree, file->path);
        if (handle)
            view_add_aliases(parsed_view(home->parsed, handle), name, settings);
    }
    if (callee->address_taken && source_has_alternatives(sources, user))
        add_tables(home, name, settings);
}

/* ---- Code that a constant test has dropped ---- */

static bool is_arm(const Word *word)
{
    return word_is(word - 1, "?") || word_is(word - 1, ":");
}

static bool choice_uses(const Home *home, Span choice, const Variable *variable, bool reads)
{
    for (const Word *word = view_word(home->view, choice.begin); word->public.span.begin < choice.end; word++)
        if (word_uses(word, variable->name, reads) ||
            (word_is(word, variable->name) &&
             (reads || (variable->type.kind == TYPE_POINTER && is_arm(word)))))
            return true;
    return false;
}

void source_add_dropped_uses(Sources *sources, Passage passage, const Function *user,
                             const Variable *variable, bool reads, GPtrArray *settings)
{
    EACH (const MacroUse, use, source_macro_uses(sources, user)) {
        if (use->choice.begin == use->choice.end ||
            !choice_uses(home_of(sources, user), use->choice, variable, reads))
            continue;
        g_autoptr(GPtrArray) macros = g_ptr_array_new();
        formula_add_macros(use->formula, macros);
        EACH (const Macro, macro, macros) {
            Setting *setting = (Setting *)source_pin(sources, user, macro, use->truth);
            const Setting *here = source_pin(sources, passage.function, macro, use->truth);
            setting->is_lasting &= here && here->is_lasting;
            g_ptr_array_add(settings, setting);
        }
        EACH (Setting, setting, use->settings)
            g_ptr_array_add(settings, setting);
    }
}

bool source_drops_code(Sources *sources, const Function *function)
{
    EACH (const MacroUse, use, source_macro_uses(sources, function))
        if (use->choice.begin != use->choice.end)
            return true;
    return false;
}
