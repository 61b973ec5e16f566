/* Types that a setting chooses: a macro that names one, and a typedef, variable or member under an #if. A
 * declaration that a patch writes follows them (types.c), but a verdict has seen only today's type. */
#include "source/preprocessed.h"

enum { DEEPEST = 8 };

typedef struct TypeName {
    const char *word;
    View *view; /* where it is declared; NULL for a macro */
    Type type;
    size_t offset; /* of a variable or member; NOWHERE for a typedef, whose twin can stand in any group */
} TypeName;

typedef struct {
    Home *home;
    Arena *arena;
    GArray *path;      /* CXCursor: from the body to the cursor at hand */
    GHashTable *known; /* the place of a declaration, to its list of TypeName */
} Finder;

/* ---- Macros ---- */

/* The keywords that decide a type. Those with a zero leave that field as the others make it. */
static const struct {
    const char *word;
    Type type;
} keywords[] = {{"int", {TYPE_OTHER, 0}},   {"signed", {TYPE_OTHER, 0}}, {"unsigned", {TYPE_UNSIGNED, 0}},
                {"char", {TYPE_OTHER, 8}},  {"short", {TYPE_OTHER, 16}}, {"long", {TYPE_OTHER, 64}},
                {"float", {TYPE_REAL, 32}}, {"double", {TYPE_REAL, 64}}};

static bool add_keyword(const char *word, Type *type)
{
    for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++)
        if (g_str_equal(word, keywords[i].word)) {
            Type own = keywords[i].type;
            type->kind = own.kind == TYPE_OTHER ? type->kind : own.kind;
            type->bits = own.kind == TYPE_REAL && type->bits == 64 ? 128 : own.bits ? own.bits : type->bits;
            return true;
        }
    return false;
}

static bool is_typedef(CXCursor cursor)
{
    return cursor.kind == CXCursor_TypedefDecl || cursor.kind == CXCursor_TypeAliasDecl;
}

static bool add_typedef(Parsed *parsed, const char *word, Type *type)
{
    EACH (const Named, named, g_hash_table_lookup(parsed->names, word))
        if (is_typedef(named->cursor)) {
            *type = type_as_number(clang_getCanonicalType(clang_getCursorType(named->cursor)));
            return type->bits > 0;
        }
    return false;
}

/* Whether a word is a macro that spells the type of a number and nothing else. */
static bool add_macro(Parsed *parsed, const char *word, Type *type, bool *is_optional, int depth)
{
    const GPtrArray *definitions = g_hash_table_lookup(parsed->macros, word);
    if (!definitions || definitions->len > 1 || depth > DEEPEST)
        return false;
    CXCursor definition = ((const Named *)definitions->pdata[0])->cursor;
    if (!macro_is_users(definition))
        return false;
    g_autoptr(GPtrArray) words = macro_words(parsed, definition);
    EACH (const char, inner, words)
        if (!add_macro(parsed, inner, type, is_optional, depth + 1) && !add_keyword(inner, type) &&
            !add_typedef(parsed, inner, type) && !g_str_equal(inner, "std") && !g_str_equal(inner, "::"))
            return false;
    *is_optional |= words->len && macro_is_optional(parsed, definition);
    return words->len > 0;
}

static void add_name(const Finder *finder, TypeName name, GPtrArray *names)
{
    g_ptr_array_add(names, memcpy(ARENA_NEW(finder->arena, TypeName), &name, sizeof name));
}

/* ---- Declarations ---- */

static View *view_at(Parsed *parsed, CXSourceLocation location, size_t *offset)
{
    CXFile handle;
    *offset = location_offset(location, &handle);
    View *view = handle && !clang_Location_isInSystemHeader(location) ? parsed_view(parsed, handle) : NULL;
    if (view)
        view_load(view);
    return view;
}

/* The number that a variable holds, be that in an array or behind a pointer. */
static Type number_held(CXType type)
{
    type = clang_getCanonicalType(type);
    CXType inner = type.kind == CXType_Pointer ? clang_getPointeeType(type) : clang_getArrayElementType(type);
    return inner.kind == CXType_Invalid ? type_as_number(type) : number_held(inner);
}

/* Adds the names in the type of a declaration, a cast or a `sizeof`, whose own words end at `end`. */
static void add_names(const Finder *finder, CXCursor cursor, size_t end, GPtrArray *names, int depth)
{
    Parsed *parsed = finder->home->parsed;
    size_t begin;
    View *view = view_at(parsed, cursor_start(cursor), &begin);
    if (!view || depth > DEEPEST)
        return;
    for (const Word *word = view_word(view, begin); *word->public.text && word->public.span.begin < end;
         word++) {
        TypeName name = {.word = word->public.text, .type = {TYPE_SIGNED, 32}};
        bool is_optional = false;
        if (word->is_code && add_macro(parsed, name.word, &name.type, &is_optional, 0) && is_optional)
            add_name(finder, name, names);
    }
    bool is_object = cursor.kind == CXCursor_VarDecl || cursor.kind == CXCursor_FieldDecl;
    if ((is_object || is_typedef(cursor)) && view_is_conditional(view, begin))
        add_name(finder,
                 (TypeName){cursor_name(cursor), view, number_held(clang_getCursorType(cursor)),
                            is_object ? begin : NOWHERE},
                 names);
    g_autoptr(GArray) children = cursor_children(cursor);
    for (guint i = 0; i < children->len; i++) {
        CXCursor type = clang_getCursorReferenced(CURSOR_AT(children, i));
        if (CURSOR_AT(children, i).kind == CXCursor_TypeRef && is_typedef(type))
            add_names(finder, type, location_offset(clang_getRangeEnd(clang_getCursorExtent(type)), NULL) + 1,
                      names, depth + 1);
    }
}

static const GPtrArray *names_of_declaration(const Finder *finder, CXCursor declaration)
{
    if (!clang_isDeclaration(declaration.kind) || cursor_is_system(declaration))
        return NULL;
    CXFile file;
    size_t end = location_offset(clang_getCursorLocation(declaration), &file);
    g_autofree char *key = g_strdup_printf("%p %zu", file, end);
    GPtrArray *names = g_hash_table_lookup(finder->known, key);
    if (!names) {
        g_hash_table_insert(finder->known, g_steal_pointer(&key), names = arena_list(finder->arena));
        /* Only the canonical cursor of the `y` in `int x, y` starts at the type. */
        add_names(finder, clang_getCanonicalCursor(declaration),
                  location_offset(clang_getCursorLocation(clang_getCanonicalCursor(declaration)), NULL),
                  names, 0);
    }
    return names;
}

/* ---- Expressions ---- */

static bool is_cast(CXCursor cursor)
{
    return cursor.kind == CXCursor_CStyleCastExpr || cursor.kind == CXCursor_CXXStaticCastExpr ||
           cursor.kind == CXCursor_CXXFunctionalCastExpr;
}

/* TypeName: those of the declaration or cast that gives a variable, an element or a result its type. */
static const GPtrArray *names_of(const Finder *finder, CXCursor cursor)
{
    g_autoptr(GArray) children = cursor_children(cursor);
    if (cursor.kind == CXCursor_VarDecl)
        return names_of_declaration(finder, cursor);
    if (is_cast(cursor) && children->len) {
        GPtrArray *names = arena_list(finder->arena);
        add_names(finder, cursor, location_offset(cursor_start(CURSOR_AT(children, children->len - 1)), NULL),
                  names, 0);
        return names;
    }
    bool is_call = cursor.kind == CXCursor_CallExpr;
    if (cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_MemberRefExpr ||
        (is_call && !g_str_equal(cursor_name(cursor), "operator[]")))
        return names_of_declaration(finder, clang_getCursorReferenced(cursor));
    return children->len && clang_isExpression(cursor.kind) ? names_of(finder, CURSOR_AT(children, 0)) : NULL;
}

static const GPtrArray *names_measured(const Finder *finder, CXCursor size)
{
    g_autoptr(GArray) children = cursor_children(size);
    if (children->len && clang_isExpression(CURSOR_AT(children, 0).kind))
        return names_of(finder, CURSOR_AT(children, 0));
    GPtrArray *names = arena_list(finder->arena);
    add_names(finder, size, view_span(finder->home->view, size).end, names, 0);
    return names;
}

static bool is_first_child(CXCursor parent, CXCursor child)
{
    g_autoptr(GArray) children = cursor_children(parent);
    return clang_equalRanges(clang_getCursorExtent(CURSOR_AT(children, 0)), clang_getCursorExtent(child));
}

static bool is_assignment(CXCursor cursor)
{
    return cursor.kind == CXCursor_CompoundAssignOperator ||
           (cursor.kind == CXCursor_BinaryOperator &&
            clang_getCursorBinaryOperatorKind(cursor) == CXBinaryOperator_Assign);
}

static bool has_name(const GPtrArray *names, const TypeName *name)
{
    EACH (const TypeName, each, names)
        if (g_str_equal(each->word, name->word))
            return true;
    return false;
}

/* Whether it calls the library, and only with elements of that type, or with its own objects such as a FILE.
 */
static bool works_on(const Finder *finder, CXCursor call, const TypeName *name)
{
    for (int i = 0; i < clang_Cursor_getNumArguments(call); i++) {
        CXCursor argument = clang_Cursor_getArgument(call, (unsigned)i);
        CXType target = clang_getPointeeType(clang_getCanonicalType(clang_getCursorType(argument)));
        if (target.kind != CXType_Invalid && !has_name(names_of(finder, argument), name) &&
            !(target.kind == CXType_Record && cursor_is_system(clang_getTypeDeclaration(target))))
            return false;
    }
    return cursor_is_system(clang_getCursorReferenced(call));
}

/* Finds what the cursor at the end of the path goes into. Tells whether that is a call that works on elements
 * of its type. */
static bool place_use(const Finder *finder, TypeUse *use)
{
    const GArray *path = finder->path;
    CXCursor inner = CURSOR_AT(path, path->len - 1);
    bool is_argument = false;
    use->offset = view_span(finder->home->view, inner).begin;
    use->is_target = is_assignment(CURSOR_AT(path, path->len - 2)) &&
                     is_first_child(CURSOR_AT(path, path->len - 2), inner);
    for (guint i = path->len - 1; i-- > 0 && !clang_isDeclaration(inner.kind);) {
        CXCursor outer = CURSOR_AT(path, i);
        if (!clang_isExpression(outer.kind) && outer.kind != CXCursor_VarDecl)
            break;
        bool is_call = outer.kind == CXCursor_CallExpr && use->is_size;
        is_argument |= is_call && use->use.kind != USE_ADDRESS && works_on(finder, outer, use->name);
        if (is_call || outer.kind == CXCursor_ArraySubscriptExpr ||
            (outer.kind == CXCursor_CallExpr && g_str_equal(cursor_name(outer), "operator[]")) ||
            (outer.kind != CXCursor_UnaryOperator &&
             clang_getCanonicalType(clang_getCursorType(outer)).kind == CXType_Pointer))
            use->use.kind = USE_ADDRESS;
        inner = outer;
    }
    use->use.span = view_span(finder->home->view, inner);
    return is_argument;
}

static bool yields_own_type(CXCursor cursor)
{
    return is_cast(cursor) || cursor.kind == CXCursor_VarDecl || cursor.kind == CXCursor_DeclRefExpr ||
           cursor.kind == CXCursor_MemberRefExpr || cursor.kind == CXCursor_ArraySubscriptExpr ||
           cursor.kind == CXCursor_CallExpr ||
           (cursor.kind == CXCursor_UnaryOperator &&
            clang_getCursorUnaryOperatorKind(cursor) == CXUnaryOperator_Deref);
}

/* The kind decides, since libclang gives an `auto` that is not deduced yet as its own pointee. */
static bool is_instance(CXType type)
{
    type = clang_getCanonicalType(type);
    bool points = type.kind == CXType_Pointer || type.kind == CXType_LValueReference ||
                  type.kind == CXType_RValueReference;
    return points ? is_instance(clang_getPointeeType(type)) : clang_Type_getNumTemplateArguments(type) > 0;
}

static void add_template_uses(const Finder *finder, CXCursor cursor)
{
    if ((cursor.kind != CXCursor_DeclRefExpr && cursor.kind != CXCursor_MemberRefExpr) ||
        !is_instance(clang_getCursorType(cursor)))
        return;
    EACH (const TypeName, name, names_of(finder, cursor)) {
        TypeUse *use = ARENA_NEW(finder->arena, TypeUse);
        *use = (TypeUse){.type = name->type, .is_in_template = true, .name = name};
        g_ptr_array_add(finder->home->type_uses, use);
    }
}

/* A size that malloc() or memcpy() gets for such elements grows with them. */
static void add_uses(const Finder *finder, CXCursor cursor)
{
    bool is_size = cursor.kind == CXCursor_UnaryExpr;
    Type type = type_as_number(clang_getCanonicalType(clang_getCursorType(cursor)));
    if (!type.bits || (!is_size && !yields_own_type(cursor)))
        return;
    const GPtrArray *names = is_size ? names_measured(finder, cursor) : names_of(finder, cursor);
    EACH (const TypeName, name, names) {
        TypeUse *use = ARENA_NEW(finder->arena, TypeUse);
        *use = (TypeUse){.type = name->type, .is_size = is_size, .name = name};
        bool is_argument = place_use(finder, use);
        if (is_size ? !is_argument : name->type.kind == type.kind && name->type.bits == type.bits)
            g_ptr_array_add(finder->home->type_uses, use);
    }
}

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, CXClientData data)
{
    Finder *finder = data;
    g_array_append_val(finder->path, cursor);
    add_uses(finder, cursor);
    add_template_uses(finder, cursor);
    if (cursor.kind != CXCursor_LambdaExpr && cursor.kind != CXCursor_UnaryExpr)
        clang_visitChildren(cursor, visit, finder);
    g_array_set_size(finder->path, finder->path->len - 1);
    return CXChildVisit_Continue;
}

const GPtrArray *source_type_uses(Sources *sources, const Function *function)
{
    Home *home = home_of(sources, function);
    if (!home || home->type_uses)
        return home ? home->type_uses : NULL;
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(CXCursor));
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    home->type_uses = arena_list(sources->arena);
    g_array_append_val(path, home->candidate->body);
    clang_visitChildren(home->candidate->body, visit, &(Finder){home, sources->arena, path, known});
    return home->type_uses;
}

/* ---- Settings ---- */

static const char *condition_of(Arena *arena, const TypeName *name, TypeDemand demand, bool is_cxx)
{
    const char *macro = name->word;
    int bytes = name->type.bits / 8;
    if (demand == DEMAND_WHOLE)
        return arena_printf(arena, "(%s)3 / 2 == 1", macro);
    if (demand == DEMAND_REAL)
        return arena_printf(arena, "(%s)3 / 2 > 1", macro);
    if (demand == DEMAND_RANGE)
        return arena_printf(arena, "sizeof(%s) >= %d && (%s)-3 / 2 %s", macro, bytes, macro,
                            name->type.kind == TYPE_SIGNED ? "== -1" : "> 1");
    if (demand == DEMAND_SIZE || name->type.kind != TYPE_REAL)
        return arena_printf(arena,
                            demand == DEMAND_SIZE ? "sizeof(%1$s) == %2$d"
                                                  : "sizeof(%1$s) == %2$d && (%1$s)3 / 2 == 1",
                            macro, bytes);
    return arena_printf(arena, "%s(%s, %s)", is_cxx ? "__is_same" : "__builtin_types_compatible_p", macro,
                        bytes > 8   ? "long double"
                        : bytes > 4 ? "double"
                                    : "float");
}

void source_pin_type(Sources *sources, const Function *function, const TypeUse *use, TypeDemand demand,
                     GPtrArray *settings)
{
    const TypeName *name = use->name;
    if (demand != DEMAND_NONE && name->view)
        view_add_other_declarations(name->view, name->word, name->offset, settings);
    else if (demand != DEMAND_NONE)
        g_ptr_array_add(
            settings, (Setting *)source_pin(sources, function, &(Macro){.name = name->word},
                                            condition_of(sources->arena, name, demand, function->unit->cxx)));
}
