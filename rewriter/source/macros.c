/* What the macros of a unit can spell. The syntax tree shows neither the preprocessor's own names nor what a
 * macro leaves out under today's settings, so this reads the definitions: all of them, whichever is in force.
 */
#include "source/parsed.h"

typedef struct {
    GHashTable *own; /* through the program's macros alone */
    GHashTable *all;
} Reach;

static void follow(const Parsed *parsed, const char *name, bool into_system, GHashTable *words)
{
    if (!g_hash_table_add(words, (gpointer)name))
        return;
    EACH (const Named, named, g_hash_table_lookup(parsed->macros, name)) {
        CXToken *tokens;
        unsigned count;
        if (!into_system && cursor_is_system(named->cursor))
            continue;
        clang_tokenize(parsed->tree, clang_getCursorExtent(named->cursor), &tokens, &count);
        g_autoptr(GPtrArray) parameters = g_ptr_array_new();
        bool in_head = clang_Cursor_isMacroFunctionLike(named->cursor);
        for (unsigned i = 1; i < count; i++) {
            const char *word = clang_text(clang_getTokenSpelling(parsed->tree, tokens[i]));
            if (in_head)
                g_ptr_array_add(parameters, (gpointer)word);
            else if (!g_ptr_array_find(parameters, word, NULL))
                follow(parsed, word, into_system, words);
            in_head = in_head && strcmp(word, ")") != 0;
        }
        clang_disposeTokens(parsed->tree, tokens, count);
    }
}

/* NULL for a word that is no macro. */
static const Reach *reach_of(const Parsed *parsed, const char *word)
{
    Reach *reach = g_hash_table_lookup(parsed->reached, word);
    if (reach || !g_hash_table_contains(parsed->macros, word))
        return reach;
    Arena *arena = parsed->arena;
    reach = ARENA_NEW(arena, Reach);
    *reach = (Reach){name_table(arena), name_table(arena)};
    follow(parsed, word, false, reach->own);
    follow(parsed, word, true, reach->all);
    g_hash_table_insert(parsed->reached, (gpointer)word, reach);
    return reach;
}

static bool expands(const View *view, Span span, const char *wanted, bool into_system)
{
    for (const Word *word = view_word(view, span.begin);
         *word->public.text && word->public.span.begin < span.end; word++) {
        const Reach *reach = reach_of(view->parsed, word->public.text);
        if (word_is(word, wanted) ||
            (reach && g_hash_table_contains(into_system ? reach->all : reach->own, wanted)))
            return true;
    }
    return false;
}

bool source_expands(const Definition *definition, Span span, const char *word)
{
    return expands(body_of(definition)->view, span, word, false);
}

bool macros_quote(const View *view, Span span)
{
    return expands(view, span, "#", false) || expands(view, span, "##", false);
}

static void add_key(gpointer key, gpointer value G_GNUC_UNUSED, gpointer set)
{
    g_hash_table_add(set, key);
}

void macros_add_words(const View *view, Span span, GHashTable *words)
{
    for (const Word *word = view_word(view, span.begin);
         *word->public.text && word->public.span.begin < span.end; word++) {
        if (!view_expansion(view, word->public.span.begin))
            continue;
        const Reach *reach = reach_of(view->parsed, word->public.text);
        g_hash_table_add(words, (gpointer)word->public.text);
        if (reach)
            g_hash_table_foreach(reach->own, add_key, words);
    }
}

static void note_macro(gpointer name, gpointer definitions, gpointer macros)
{
    bool is_plain = g_hash_table_lookup(macros, name);
    EACH (const Named, named, definitions)
        is_plain |= !clang_Cursor_isMacroFunctionLike(named->cursor);
    g_hash_table_insert(macros, name, GINT_TO_POINTER(is_plain));
}

void macros_note(const View *view)
{
    g_hash_table_foreach(view->parsed->macros, note_macro, view->file->public.macros);
}

bool source_is_macro(const SourceFile *file, const char *name, bool before_parenthesis)
{
    gpointer is_plain;
    return file->macros && g_hash_table_lookup_extended(file->macros, name, NULL, &is_plain) &&
           (before_parenthesis || is_plain);
}

/* ---- __LINE__ ---- */

/* As in fail(__FILE__, __LINE__), the file's name may stand elsewhere in the statement. */
static Span statement_around(const View *view, Span span)
{
    const Word *first = view_word(view, span.begin), *last = view_word(view, span.end);
    while (first > &g_array_index(view->words, Word, 0) && first[-1].is_code &&
           !strchr(";{}", *first[-1].public.text))
        first--;
    while (last->is_code && !strchr(";{}", *last->public.text))
        last++;
    return (Span){first->public.span.begin, last->public.span.begin};
}

static void find_line_uses(const View *view, GPtrArray *uses)
{
    for (guint i = 0; i < view->expansions->len; i++) {
        Expansion call = g_array_index(view->expansions, Expansion, i);
        if (!view_word(view, call.span.begin)->is_code || !expands(view, call.span, "__LINE__", false) ||
            expands(view, statement_around(view, call.span), "__FILE__", true))
            continue;
        LineUse *use = ARENA_NEW(view->file->arena, LineUse);
        *use =
            (LineUse){call.span.begin, parsed_presumed(view->parsed, cursor_start(call.cursor), NULL).line};
        g_ptr_array_add(uses, use);
    }
}

GPtrArray *source_line_uses(const SourceFile *public)
{
    File *file = public->macros ? (File *)public : NULL;
    if (!file || !file->reader)
        return NULL;
    if (!file->line_uses) {
        Parsed *parsed = parsed_unit(file->sources, file->reader);
        CXFile handle = parsed->tree ? clang_getFile(parsed->tree, public->path) : NULL;
        file->line_uses = arena_list(file->arena);
        if (handle) {
            view_load(parsed_view(parsed, handle));
            find_line_uses(parsed_view(parsed, handle), file->line_uses);
        }
    }
    return file->line_uses;
}
