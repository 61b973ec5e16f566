/* The user's macros, and which of them an expression is. */
#include "source/preprocessed.h"

/* Where a token is spelled. The command line has no file. */
typedef struct {
    CXFile file;
    size_t offset;
} Spot;

GPtrArray *macro_words(Parsed *parsed, CXCursor definition)
{
    GPtrArray *words = g_ptr_array_new();
    CXToken *tokens;
    unsigned count;
    clang_tokenize(parsed->tree, clang_getCursorExtent(definition), &tokens, &count);
    for (unsigned i = 1; i < count; i++)
        if (clang_getTokenKind(tokens[i]) != CXToken_Comment)
            g_ptr_array_add(words, (char *)clang_text(clang_getTokenSpelling(parsed->tree, tokens[i])));
    clang_disposeTokens(parsed->tree, tokens, count);
    return words;
}

bool macro_is_users(CXCursor definition)
{
    CXFile file;
    location_offset(clang_getCursorLocation(definition), &file);
    return file ? !clang_Location_isInSystemHeader(clang_getCursorLocation(definition))
                : *cursor_name(definition) != '_';
}

void macro_add_closure(Parsed *parsed, const char *word, GPtrArray *names)
{
    const GPtrArray *definitions = g_hash_table_lookup(parsed->macros, word);
    if (!definitions || g_ptr_array_find_with_equal_func(names, word, g_str_equal, NULL))
        return;
    g_ptr_array_add(names, (char *)word);
    EACH (const Named, named, definitions) {
        g_autoptr(GPtrArray) words =
            macro_is_users(named->cursor) ? macro_words(parsed, named->cursor) : NULL;
        EACH (const char, inner, words)
            macro_add_closure(parsed, inner, names);
    }
}

/* ---- Definitions ---- */

static bool is_name(const char *word)
{
    return g_ascii_isalpha(*word) || *word == '_';
}

static bool is_number(const char *word)
{
    return g_ascii_isdigit(*word) || *word == '\'';
}

static bool is_plain(Parsed *parsed, const char *name, int depth)
{
    const GPtrArray *definitions = g_hash_table_lookup(parsed->macros, name);
    if (!definitions || depth > 8)
        return false;
    CXCursor definition = ((const Named *)definitions->pdata[definitions->len - 1])->cursor;
    g_autoptr(GPtrArray) words = macro_words(parsed, definition);
    EACH (const char, word, words)
        if (is_name(word) ? !is_plain(parsed, word, depth + 1) : strchr(word, '.') != NULL)
            return false;
    return !clang_Cursor_isMacroFunctionLike(definition);
}

static bool is_one_operand(const GPtrArray *words)
{
    int depth = 0;
    for (guint i = 0; i < words->len; i++) {
        const char *word = words->pdata[i];
        depth += (*word == '(') - (*word == ')');
        if (!depth && (i + 1 < words->len || is_name(word)))
            return false;
    }
    return true;
}

static bool names_one_operand(Parsed *parsed, const GPtrArray *words)
{
    const GPtrArray *definitions =
        words->len == 1 ? g_hash_table_lookup(parsed->macros, words->pdata[0]) : NULL;
    g_autoptr(GPtrArray) inner =
        definitions ? macro_words(parsed, ((const Named *)definitions->pdata[0])->cursor) : NULL;
    return inner && definitions->len == 1 && is_one_operand(inner);
}

bool macro_is_optional(Parsed *parsed, CXCursor definition)
{
    CXFile file;
    size_t offset = location_offset(clang_getCursorLocation(definition), &file);
    return !file || view_is_conditional(parsed_view(parsed, file), offset);
}

static const char *key_of(Parsed *parsed, CXCursor definition, gint64 value)
{
    CXFile file;
    size_t offset = location_offset(clang_getCursorLocation(definition), &file);
    const char *path = file ? clang_text(clang_File_tryGetRealPathName(file)) : "";
    return arena_printf(parsed->sources->arena, "%s %" G_GINT64_FORMAT " %zu %s", cursor_name(definition),
                        value, file ? offset : 0, path);
}

static const Macro *macro_of(Parsed *parsed, CXCursor definition, CXCursor expression, gint64 value)
{
    Sources *sources = parsed->sources;
    const char *key = key_of(parsed, definition, value), *name = cursor_name(definition);
    Macro *macro = g_hash_table_lookup(sources->macros, key);
    if (macro)
        return macro;
    g_autoptr(GPtrArray) words = macro_words(parsed, definition);
    macro = ARENA_NEW(sources->arena, Macro);
    *macro =
        (Macro){.name = name,
                .text = is_one_operand(words) || names_one_operand(parsed, words)
                            ? name
                            : arena_printf(sources->arena, "(%s)", name),
                .value = value,
                .type = {TYPE_SIGNED, clang_Type_getSizeOf(clang_getCursorType(expression)) > 4 ? 64 : 32},
                .is_unsigned = type_as_number(clang_getCursorType(expression)).kind == TYPE_UNSIGNED,
                .is_optional = macro_is_optional(parsed, definition),
                .is_plain = is_plain(parsed, name, 0)};
    g_hash_table_insert(sources->macros, (char *)key, macro);
    return macro;
}

/* ---- Expressions ---- */

/* Tokens lie where they are spelled, which no location tells before libclang 19. */
static Spot spelled_at(Parsed *parsed, CXCursor expression)
{
    Spot spot = {NULL, NOWHERE};
    CXToken *tokens;
    unsigned count;
    CXSourceLocation start = cursor_start(expression);
    clang_tokenize(parsed->tree, clang_getRange(start, start), &tokens, &count);
    if (count)
        spot.offset = location_offset(clang_getTokenLocation(parsed->tree, tokens[0]), &spot.file);
    clang_disposeTokens(parsed->tree, tokens, count);
    return spot;
}

/* The word of a file, in a macro's argument or not, that expands to the start of the expression. */
static Spot written_at(Parsed *parsed G_GNUC_UNUSED, CXCursor expression)
{
    Spot spot;
    unsigned offset;
    clang_getFileLocation(cursor_start(expression), &spot.file, NULL, NULL, &offset);
    spot.offset = offset;
    return spot;
}

typedef struct {
    Parsed *parsed;
    Spot (*locate)(Parsed *, CXCursor);
    CXFile file;
    Span span;
    guint numbers;
    bool strays;
} Extent;

static enum CXChildVisitResult measure(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, CXClientData data)
{
    Extent *extent = data;
    Spot spot = extent->locate(extent->parsed, cursor);
    extent->strays |= !clang_File_isEqual(spot.file, extent->file) || !span_holds(extent->span, spot.offset);
    extent->numbers += cursor.kind == CXCursor_IntegerLiteral || cursor.kind == CXCursor_CharacterLiteral ||
                       cursor.kind == CXCursor_FloatingLiteral;
    return extent->strays ? CXChildVisit_Break : CXChildVisit_Recurse;
}

static bool lies_in(Extent *extent, CXCursor expression)
{
    if (measure(expression, expression, extent) == CXChildVisit_Recurse)
        clang_visitChildren(expression, measure, extent);
    return !extent->strays;
}

static Extent extent_of(Parsed *parsed, CXCursor definition)
{
    CXSourceRange range = clang_getCursorExtent(definition);
    Extent extent = {.parsed = parsed, .locate = spelled_at};
    extent.span.begin = location_offset(clang_getRangeStart(range), &extent.file);
    extent.span.end = location_offset(clang_getRangeEnd(range), NULL);
    return extent;
}

/* A definition without parameters or other macros in it. */
typedef struct {
    CXCursor cursor;
    Extent extent;
    guint numbers;
} Leaf;

static void add_leaf(Parsed *parsed, CXCursor definition)
{
    if (clang_Cursor_isMacroFunctionLike(definition) || !macro_is_users(definition))
        return;
    g_autoptr(GPtrArray) words = macro_words(parsed, definition);
    Leaf leaf = {definition, extent_of(parsed, definition), 0};
    EACH (const char, word, words) {
        leaf.numbers += is_number(word);
        if (g_hash_table_contains(parsed->macros, word))
            return;
    }
    if (leaf.numbers)
        g_ptr_array_add(parsed->leaves, memcpy(ARENA_NEW(parsed->arena, Leaf), &leaf, sizeof leaf));
}

static const GPtrArray *leaves_of(Parsed *parsed)
{
    if (parsed->leaves)
        return parsed->leaves;
    parsed->leaves = arena_list(parsed->arena);
    GHashTableIter each;
    g_hash_table_iter_init(&each, parsed->macros);
    for (void *definitions; g_hash_table_iter_next(&each, NULL, &definitions);)
        EACH (const Named, named, definitions)
            add_leaf(parsed, named->cursor);
    return parsed->leaves;
}

bool macro_has_numbers(Parsed *parsed)
{
    return leaves_of(parsed)->len > 0;
}

/* A default such as `#define HEIGHT WIDTH` is a setting of its own. */
static const Macro *optional_macro(Parsed *parsed, CXCursor expression, gint64 value)
{
    Spot spot = written_at(parsed, expression);
    if (!spot.file || clang_Location_isInSystemHeader(clang_getLocationForOffset(parsed->tree, spot.file, 0)))
        return NULL;
    View *view = parsed_view(parsed, spot.file);
    view_load(view);
    const GPtrArray *definitions =
        g_hash_table_lookup(parsed->macros, view_word(view, spot.offset)->public.text);
    if (!definitions || definitions->len > 1)
        return NULL;
    CXCursor definition = ((const Named *)definitions->pdata[0])->cursor;
    Extent extent = {parsed, written_at, spot.file, {spot.offset, spot.offset + 1}, 0, false};
    g_autoptr(GPtrArray) words = macro_words(parsed, definition);
    return !clang_Cursor_isMacroFunctionLike(definition) && macro_is_users(definition) &&
                   (words->len == 1 || is_one_operand(words)) && macro_is_optional(parsed, definition) &&
                   lies_in(&extent, expression)
               ? macro_of(parsed, definition, expression, value)
               : NULL;
}

const Macro *macro_of_expression(Parsed *parsed, CXCursor expression, gint64 value)
{
    const Macro *macro = optional_macro(parsed, expression, value);
    Spot spot = spelled_at(parsed, expression);
    if (macro || spot.offset == NOWHERE)
        return macro;
    EACH (const Leaf, leaf, leaves_of(parsed)) {
        Extent extent = leaf->extent;
        if (span_holds(extent.span, spot.offset) && lies_in(&extent, expression) &&
            extent.numbers == leaf->numbers)
            return macro_of(parsed, leaf->cursor, expression, value);
    }
    return NULL;
}

/* ---- Settings ---- */

/* Whether the preprocessor has read a definition when it comes to the function. */
static bool precedes(const Home *home, const Named *definition)
{
    const GArray *landmarks = home->view->landmarks;
    CXFile file;
    location_offset(clang_getCursorLocation(definition->cursor), &file);
    for (guint i = 0; file && i < landmarks->len; i++)
        if (g_array_index(landmarks, Landmark, i).offset >= home->span.begin)
            return definition->order < g_array_index(landmarks, Landmark, i).order;
    return !file || g_str_equal(home->view->file->public.path, home->parsed->unit->source->path) ||
           (landmarks->len &&
            definition->order <= g_array_index(landmarks, Landmark, landmarks->len - 1).order);
}

static bool is_defined_for(const Home *home, const Macro *macro)
{
    const GPtrArray *definitions = g_hash_table_lookup(home->parsed->macros, macro->name);
    if (!definitions || definitions->len > 1)
        return false;
    const Named *definition = definitions->pdata[0];
    if (view_undefines(home->view, macro->name, home->span.end))
        return false;
    const char *key = key_of(home->parsed, definition->cursor, macro->value);
    return precedes(home, definition) && g_hash_table_lookup(home->parsed->sources->macros, key) == macro;
}

bool source_sees_macro(const Syntax *statement, const Macro *macro)
{
    const Body *body = body_of(statement->definition);
    const Home *home = home_of(body->view->parsed->sources, statement->definition->function);
    return home && is_defined_for(home, macro);
}

/* Where the function first names it, or a macro that expands to it; else at the end of the unit. */
static void place_where_defined(const Home *home, const Macro *macro, Setting *setting)
{
    const View *view = home->view;
    for (const Word *word = view_word(view, home->span.begin); word->public.span.begin < home->span.end;
         word++) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        if (word->is_code)
            macro_add_closure(home->parsed, word->public.text, names);
        if (g_ptr_array_find_with_equal_func(names, macro->name, g_str_equal, NULL)) {
            setting->offset = file_line_start(view->file, file_line(view->file, word->public.span.begin));
            return;
        }
    }
    View *last =
        parsed_view(home->parsed, clang_getFile(home->parsed->tree, home->parsed->unit->source->path));
    view_load(last);
    setting->file = &last->file->public;
    setting->offset = setting->file->size;
}

const Setting *source_pin(Sources *sources, const Function *function, const Macro *macro,
                          const char *condition)
{
    const Home *home = home_of(sources, function);
    if (!home)
        return NULL;
    Setting *setting = ARENA_NEW(sources->arena, Setting);
    if (!condition)
        condition = arena_printf(sources->arena,
                                 macro->is_unsigned && macro->value < 0 ? "%s == %" G_GUINT64_FORMAT "u"
                                                                        : "%s == %" G_GINT64_FORMAT,
                                 macro->text, macro->value);
    *setting = (Setting){.condition = condition,
                         .unit = function->unit,
                         .file = &home->view->file->public,
                         .offset = home->span.begin,
                         .is_lasting = is_defined_for(home, macro),
                         .for_compiler = !macro->is_plain};
    if (!setting->is_lasting)
        place_where_defined(home, macro, setting);
    if (setting->for_compiler && setting->offset != setting->file->size)
        setting->offset =
            view_word(home->view, view_span(home->view, home->candidate->body).begin)->public.span.end;
    return setting;
}

const Setting *source_pin_sign(Sources *sources, const Function *function, const Macro *macro)
{
    return source_pin(sources, function, macro,
                      arena_printf(sources->arena, macro->value ? "%s > 0" : "%s >= 0", macro->text));
}

bool source_can_test(const Definition *definition, const Setting *setting)
{
    return setting->is_lasting && !setting->for_compiler && setting->unit == definition->function->unit;
}
