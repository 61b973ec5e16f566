/* Which #if groups decide what code a passage has. */
#include "source/groups.h"

/* A pragma or a message of the preprocessor changes no access. */
static bool has_code(const View *view, Span span)
{
    static const char *const harmless[] = {"pragma", "error", "warning", "if",    "ifdef",
                                           "ifndef", "elif",  "else",    "endif", NULL};
    for (const Word *word = view_word(view, span.begin); word->public.span.begin < span.end; word++)
        if (word->starts_directive ? !g_strv_contains(harmless, word[1].public.text) : !word->in_directive)
            return true;
    return false;
}

typedef struct {
    const Home *home;
    const Function *function;
    Dispensable *is_dispensable;
    gconstpointer data;
} Survey;

static bool has_jump(const View *view, Span span)
{
    static const char *const jumps[] = {"break", "continue", "goto",    "return",
                                        "else",  "case",     "default", NULL};
    int depth = 0;
    const Word *last = NULL;
    for (const Word *word = view_word(view, span.begin); word->public.span.begin < span.end; word++) {
        depth += word_is(word, "{") - word_is(word, "}");
        last = word->in_directive ? last : word;
        if (depth < 0 || g_strv_contains(jumps, word->public.text) || word_is(word, "define"))
            return true;
    }
    return depth || !last || !strchr(";}", *last->public.text);
}

static bool chooses_code(const Survey *survey, const Group *group)
{
    EACH (const Branch, branch, group->branches)
        if (has_code(group->view, branch->body) &&
            (!branch->is_taken || has_jump(group->view, branch->body) ||
             !survey->is_dispensable(survey->function, branch->body, survey->data)))
            return true;
    return false;
}

void view_add_other_declarations(View *view, const char *name, size_t within, GPtrArray *settings)
{
    static const char *const ends[] = {";", "=", ",", "[", "{", "}", ")", NULL};
    EACH (const Group, group, groups_of(view)) {
        const Word *word = within == NOWHERE || span_holds(group->span, within)
                               ? group_skipped_word(group, name, NULL)
                               : NULL;
        while (word && !g_strv_contains(ends, word[1].public.text))
            word = group_skipped_word(group, name, word);
        if (word)
            group_add_setting(group, settings);
    }
}

static bool skips_such(const Group *group, WordTest *test)
{
    for (const Word *word = view_word(group->view, group->span.begin);
         word->public.span.begin < group->span.end; word++)
        if (!word->in_directive && test(word) && group_skips(group, word))
            return true;
    return false;
}

void view_add_groups_in(View *view, Span span, WordTest *test, GPtrArray *settings)
{
    EACH (const Group, group, groups_of(view))
        if (span_holds(span, group->span.begin) &&
            (test ? skips_such(group, test) : has_code(view, group->span)))
            group_add_setting(group, settings);
}

void view_add_groups_around(View *view, Span span, const char *name, WordTest *test, GPtrArray *settings)
{
    EACH (const Group, group, groups_of(view))
        if (span_holds(group->span, span.begin) && group_skipped_word(group, name, NULL) &&
            skips_such(group, test))
            group_add_setting(group, settings);
}

/* As `#ifndef HOOK` does, so that the command line can give the macro any text. */
static bool gives_default(const Group *group, const char *macro)
{
    const Branch *first = group->branches->pdata[0];
    return group_next_mention(group, macro, NULL) <= directive_end(first->directive);
}

void view_add_aliases(View *view, const char *name, GPtrArray *settings)
{
    EACH (const Group, group, groups_of(view))
        for (const Word *word = NULL; (word = group_next_mention(group, name, word));) {
            if (!word->in_directive || word != directive_end(word) || !word_is(word - 2, "define") ||
                group_skips(group, word))
                continue;
            const char *macro = word[-1].public.text;
            if (group_skipped_word(group, macro, NULL) || gives_default(group, macro))
                group_add_setting(group, settings);
        }
}

static bool is_maths(const char *name)
{
    return g_regex_match_simple(
        "^(sqrt|cbrt|exp|exp2|log|log2|log10|pow|fabs|floor|ceil|a?(sin|cos|tan)h?)[fl]?$", name, G_REGEX_RAW,
        0);
}

static bool has_parameters(const Word *name)
{
    return word_is(name + 1, "(") && name[1].public.span.begin == name->public.span.end;
}

/* Whether the #define of a name only yields a value: it neither assigns, nor is a statement, nor calls what
 * is not in <math.h>. */
static bool is_inert(const Word *name)
{
    for (const Word *word = name + 1; word <= directive_end(name); word++) {
        const char *text = word->public.text;
        bool calls = word->public.is_name && word < directive_end(name) && word_is(word + 1, "(");
        if (calls ? !is_maths(text)
                  : g_regex_match_simple("^([-+*/%&|^]?=|<<=|>>=|\\+\\+|--|[;{\\[]|->|static|volatile)$",
                                         text, G_REGEX_RAW, 0))
            return false;
    }
    return true;
}

/* Whether a word can only be part of a type or of a number. */
static bool names_no_storage(const Parsed *parsed, const char *word)
{
    static const char specifiers[] =
        "^(_[_A-Z].*|\\w+_t|(un)?signed|char|short|int|long|float|double|"
        "bool|void|const|constexpr|restrict|register|inline|static|extern|noexcept|"
        "sizeof|true|false|std)$";
    EACH (const Named, named, g_hash_table_lookup(parsed->names, word))
        if (named->cursor.kind == CXCursor_TypedefDecl || named->cursor.kind == CXCursor_TypeAliasDecl)
            return true;
    return g_hash_table_contains(parsed->macros, word) || is_maths(word) ||
           g_regex_match_simple(specifiers, word, G_REGEX_RAW, 0);
}

/* Whether a macro without parameters stands for an operator, or for a variable or a function. */
static bool stands_for_code(const Parsed *parsed, const Word *name)
{
    const Word *last = directive_end(name);
    if (has_parameters(name) || last == name)
        return false;
    for (const Word *word = name + 1; word <= last; word++)
        if (word->public.is_name && !names_no_storage(parsed, word->public.text))
            return true;
    return last == name + 1 && strchr("+-*/%&|^<>=!", *last->public.text);
}

/* Whether it computes with its parameters, and so may be a subscript. */
static bool has_operator(const Word *name)
{
    for (const Word *word = name + 1; has_parameters(name) && word <= directive_end(name); word++)
        if (strchr("+-*/%&|^<>?", *word->public.text))
            return true;
    return false;
}

static bool redefines(const Group *group, const char *name)
{
    bool has_other = false, acts = false;
    for (const Word *word = NULL; (word = group_next_mention(group, name, word));)
        if (word_is(word - 1, "define") && word[-2].starts_directive) {
            bool is_code = stands_for_code(group->view->parsed, word);
            has_other |= group_skips(group, word - 2) || (is_code && gives_default(group, name));
            acts |= is_code || !is_inert(word) || has_operator(word);
        }
    return has_other && acts;
}

static void add_redefinitions(Parsed *parsed, const char *name, GPtrArray *settings)
{
    EACH (const Named, named, g_hash_table_lookup(parsed->macros, name)) {
        CXFile handle;
        location_offset(clang_getCursorLocation(named->cursor), &handle);
        if (!handle || !macro_is_users(named->cursor))
            continue;
        EACH (const Group, group, groups_defining(parsed_view(parsed, handle), name))
            if (redefines(group, name))
                group_add_setting(group, settings);
    }
}

static bool has_other_definition(const Home *home, const Group *group)
{
    return span_covers(group->span, home->span) &&
           group_skipped_word(group, cursor_name(home->candidate->cursor), NULL) && group->branches->len > 1;
}

void source_add_branches(Sources *sources, Passage passage, Dispensable *is_dispensable, gconstpointer data,
                         GPtrArray *settings)
{
    const Home *home = home_of(sources, passage.function);
    if (!home)
        return;
    Survey survey = {home, passage.function, is_dispensable, data};
    bool is_whole = passage.span.begin == passage.span.end;
    Span span = is_whole ? home->span : passage.span;
    EACH (const Group, group, groups_of(home->view)) {
        bool is_inside = span_holds(span, group->span.begin) || span_holds(span, group->span.end);
        if (is_inside ? chooses_code(&survey, group) : is_whole && has_other_definition(home, group))
            group_add_setting(group, settings);
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Word *word = view_word(home->view, span.begin); word->public.span.begin < span.end; word++)
        if (word->is_code && word->public.is_name)
            macro_add_closure(home->parsed, word->public.text, names);
    EACH (const char, name, names)
        add_redefinitions(home->parsed, name, settings);
}
