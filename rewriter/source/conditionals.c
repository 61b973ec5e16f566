/* The #if groups of a file, and which of them decide what code a passage has. */
#include "source/preprocessed.h"

typedef struct {
    const Word *directive; /* its name */
    Span body;
    bool is_taken;
} Branch;

/* From #if to #endif, where the #if itself is not skipped. */
typedef struct {
    View *view;
    Span span;
    GPtrArray *branches;
} Group;

static Arena *arena_of(const View *view)
{
    return view->parsed->sources->arena;
}

static const Word *line_end(const Word *word)
{
    while (word[1].in_directive && !word[1].starts_directive)
        word++;
    return word;
}

static void end_branch(Group *group, size_t offset)
{
    Branch *last = group->branches->pdata[group->branches->len - 1];
    last->body.end = group->span.end = offset;
    last->is_taken = !view_skips(group->view, offset - 1);
}

static void start_branch(Group *group, const Word *directive)
{
    Branch *branch = ARENA_NEW(group->view->parsed->arena, Branch);
    *branch = (Branch){directive, {line_end(directive)->public.span.end, 0}, false};
    g_ptr_array_add(group->branches, branch);
}

static const GPtrArray *groups_of(View *view)
{
    view_load(view);
    if (view->groups)
        return view->groups;
    view->groups = arena_list(view->parsed->arena);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    for (const Word *word = view_word(view, 0); *word->public.text; word++) {
        const char *name = word->starts_directive && line_end(word) != word ? word[1].public.text : "";
        size_t offset = word->public.span.begin;
        Group *group = open->len ? open->pdata[open->len - 1] : NULL;
        if (g_str_has_prefix(name, "if")) {
            group = ARENA_NEW(view->parsed->arena, Group);
            *group = (Group){view, {offset, offset}, arena_list(view->parsed->arena)};
            g_ptr_array_add(open, group);
            if (!offset || !view_skips(view, offset - 1))
                g_ptr_array_add(view->groups, group);
        } else if (group && (g_str_has_prefix(name, "el") || g_str_equal(name, "endif"))) {
            end_branch(group, offset);
        } else {
            continue;
        }
        if (g_str_equal(name, "endif"))
            g_ptr_array_set_size(open, (int)open->len - 1);
        else
            start_branch(group, word + 1);
    }
    return view->groups;
}

/* As in `#ifndef X`, `#define X` and nothing more in that line. */
static bool is_guard(const Group *group)
{
    const Word *test = ((const Branch *)group->branches->pdata[0])->directive, *next = line_end(test) + 1;
    return group->branches->len == 1 && word_is(test, "ifndef") && next->starts_directive &&
           line_end(next) == next + 2 && word_is(next + 1, "define") &&
           word_is(next + 2, test[1].public.text);
}

/* The first mention of a name in the group, after `after` if that is not NULL. */
static const Word *next_mention(const Group *group, const char *name, const Word *after)
{
    const GPtrArray *words = view_mentions(group->view, name);
    size_t begin = after ? after->public.span.begin + 1 : group->span.begin;
    guint low = 0, high = words ? words->len : 0;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (((const Word *)words->pdata[middle])->public.span.begin < begin)
            low = middle + 1;
        else
            high = middle;
    }
    const Word *word = words && low < words->len ? words->pdata[low] : NULL;
    return word && word->public.span.begin < group->span.end ? word : NULL;
}

/* Group: those that hold a #define of the name, other than a header's guard. */
static const GPtrArray *groups_defining(View *view, const char *name)
{
    const GPtrArray *all = groups_of(view);
    GPtrArray *groups = g_hash_table_lookup(view->groups_by_name, name);
    if (groups)
        return groups;
    groups = arena_list(view->parsed->arena);
    g_hash_table_insert(view->groups_by_name, arena_strdup(view->parsed->arena, name), groups);
    EACH (Group, group, all) {
        const Word *word = next_mention(group, name, NULL);
        while (word && !word_is(word - 1, "define"))
            word = next_mention(group, name, word);
        if (word && !is_guard(group))
            g_ptr_array_add(groups, group);
    }
    return groups;
}

bool view_is_conditional(View *view, size_t offset)
{
    EACH (const Group, group, groups_of(view))
        if (span_holds(group->span, offset) && !is_guard(group))
            return true;
    return false;
}

/* ---- Conditions ---- */

static const char *test_of(const View *view, const Branch *branch, bool holds)
{
    const Word *first = branch->directive + 1, *last = line_end(branch->directive);
    const char *name = branch->directive->public.text;
    if (g_str_has_suffix(name, "def"))
        return arena_printf(arena_of(view), "%sdefined(%s)",
                            holds == g_str_has_suffix(name, "ndef") ? "!" : "", first->public.text);
    GString *text = arena_text(arena_of(view));
    bool is_compound = false, is_choice = false;
    for (const Word *word = first; word <= last; word++) {
        bool has_gap = word > first && word[-1].public.span.end < word->public.span.begin;
        g_string_append_printf(text, "%s%s", has_gap ? " " : "", word->public.text);
        is_compound |= !word->public.is_name && !strchr("()!", *word->public.text);
        is_compound |= word_is(word, "!=");
        is_choice |= word_is(word, "||") || word_is(word, "?");
    }
    if (holds)
        return is_choice ? arena_printf(arena_of(view), "(%s)", text->str) : text->str;
    if (!is_compound && word_is(first, "!"))
        return g_strchug(text->str + 1);
    return arena_printf(arena_of(view), is_compound ? "!(%s)" : "!%s", text->str);
}

/* libclang answers these as another compiler than GCC, and no user sets them. */
static bool names_compiler(const char *name)
{
    return g_regex_match_simple("^(defined|__(GNU[CG].*|clang.*|cplusplus|cpp_.*|STDC.*|has_.*|INTEL.*|ICC)|"
                                "_MSC_VER|_WIN(32|64)|__(APPLE|linux|unix|MINGW..|CYGWIN)__)$",
                                name, G_REGEX_RAW, 0);
}

/* Whether a later #define or #undef, in the unit or in this file, may change what the name means. */
static bool changes_later(const View *view, size_t offset, const char *name)
{
    guint order = G_MAXUINT;
    for (guint i = view->landmarks->len; i-- > 0;) {
        Landmark landmark = g_array_index(view->landmarks, Landmark, i);
        order = landmark.offset >= offset || order == G_MAXUINT ? landmark.order : order;
    }
    EACH (const Named, named, g_hash_table_lookup(view->parsed->macros, name))
        if (named->order >= order || order == G_MAXUINT)
            return true;
    return view_undefines(view, name, NOWHERE);
}

/* Returns whether it names a macro that a user can set. */
static bool look_at_names(const Group *group, const Branch *branch, Setting *setting)
{
    bool can_change = false;
    for (const Word *word = branch->directive + 1; word <= line_end(branch->directive); word++)
        if (word->public.is_name && !names_compiler(word->public.text)) {
            can_change = true;
            setting->names_openmp |= word_is(word, "_OPENMP");
            setting->is_lasting &= !changes_later(group->view, group->span.begin, word->public.text);
        }
    return can_change;
}

static void add_setting(const Group *group, GPtrArray *settings)
{
    const View *view = group->view;
    Setting *setting = ARENA_NEW(arena_of(view), Setting);
    *setting = (Setting){.unit = view->parsed->unit,
                         .file = &view->file->public,
                         .offset = group->span.begin,
                         .is_lasting = true};
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    EACH (const Branch, branch, group->branches) {
        if (look_at_names(group, branch, setting))
            g_ptr_array_add(tests, (char *)test_of(view, branch, branch->is_taken));
        if (branch->is_taken)
            break;
    }
    setting->condition = arena_join(arena_of(view), " && ", tests);
    if (tests->len)
        g_ptr_array_add(settings, setting);
}

const char *settings_condition(Arena *arena, const GPtrArray *settings)
{
    static const char conjunction[] = " && ";
    g_autoptr(GPtrArray) terms = g_ptr_array_new();
    EACH (const Setting, setting, settings)
        for (const char *start = setting->condition, *at = start; *start;
             start = at += *at ? strlen(conjunction) : 0) {
            for (int depth = 0; *at && (depth || !g_str_has_prefix(at, conjunction)); at++)
                depth += (*at == '(') - (*at == ')');
            char *term = arena_printf(arena, "%.*s", (int)(at - start), start);
            if (!g_ptr_array_find_with_equal_func(terms, term, g_str_equal, NULL))
                g_ptr_array_add(terms, term);
        }
    return arena_join(arena, conjunction, terms);
}

/* ---- Which groups count ---- */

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

/* Not by an #if inside it, which is a group of its own. */
static bool skips(const Group *group, const Word *word)
{
    EACH (const Branch, branch, group->branches)
        if (span_holds(branch->body, word->public.span.begin))
            return !branch->is_taken;
    return false;
}

/* The first mention of a name in what a group skips, from `after` on if that is not NULL. */
static const Word *skipped_word(const Group *group, const char *name, const Word *after)
{
    for (const Word *word = after; (word = next_mention(group, name, word));)
        if (skips(group, word))
            return word;
    return NULL;
}

void view_add_other_declarations(View *view, const char *name, size_t within, GPtrArray *settings)
{
    static const char *const ends[] = {";", "=", ",", "[", "{", "}", ")", NULL};
    EACH (const Group, group, groups_of(view)) {
        const Word *word =
            within == NOWHERE || span_holds(group->span, within) ? skipped_word(group, name, NULL) : NULL;
        while (word && !g_strv_contains(ends, word[1].public.text))
            word = skipped_word(group, name, word);
        if (word)
            add_setting(group, settings);
    }
}

static bool skips_such(const Group *group, WordTest *test)
{
    for (const Word *word = view_word(group->view, group->span.begin);
         word->public.span.begin < group->span.end; word++)
        if (!word->in_directive && test(word) && skips(group, word))
            return true;
    return false;
}

void view_add_groups_in(View *view, Span span, WordTest *test, GPtrArray *settings)
{
    EACH (const Group, group, groups_of(view))
        if (span_holds(span, group->span.begin) &&
            (test ? skips_such(group, test) : has_code(view, group->span)))
            add_setting(group, settings);
}

void view_add_groups_around(View *view, Span span, const char *name, WordTest *test, GPtrArray *settings)
{
    EACH (const Group, group, groups_of(view))
        if (span_holds(group->span, span.begin) && skipped_word(group, name, NULL) && skips_such(group, test))
            add_setting(group, settings);
}

/* As `#ifndef HOOK` does, so that the command line can give the macro any text. */
static bool gives_default(const Group *group, const char *macro)
{
    const Branch *first = group->branches->pdata[0];
    return next_mention(group, macro, NULL) <= line_end(first->directive);
}

void view_add_aliases(View *view, const char *name, GPtrArray *settings)
{
    EACH (const Group, group, groups_of(view))
        for (const Word *word = NULL; (word = next_mention(group, name, word));) {
            if (!word->in_directive || word != line_end(word) || !word_is(word - 2, "define") ||
                skips(group, word))
                continue;
            const char *macro = word[-1].public.text;
            if (skipped_word(group, macro, NULL) || gives_default(group, macro))
                add_setting(group, settings);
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
    for (const Word *word = name + 1; word <= line_end(name); word++) {
        const char *text = word->public.text;
        bool calls = word->public.is_name && word < line_end(name) && word_is(word + 1, "(");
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
    const Word *last = line_end(name);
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
    for (const Word *word = name + 1; has_parameters(name) && word <= line_end(name); word++)
        if (strchr("+-*/%&|^<>?", *word->public.text))
            return true;
    return false;
}

static bool redefines(const Group *group, const char *name)
{
    bool has_other = false, acts = false;
    for (const Word *word = NULL; (word = next_mention(group, name, word));)
        if (word_is(word - 1, "define") && word[-2].starts_directive) {
            bool is_code = stands_for_code(group->view->parsed, word);
            has_other |= skips(group, word - 2) || (is_code && gives_default(group, name));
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
                add_setting(group, settings);
    }
}

static bool has_other_definition(const Home *home, const Group *group)
{
    return span_covers(group->span, home->span) &&
           skipped_word(group, cursor_name(home->candidate->cursor), NULL) && group->branches->len > 1;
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
            add_setting(group, settings);
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Word *word = view_word(home->view, span.begin); word->public.span.begin < span.end; word++)
        if (word->is_code && word->public.is_name)
            macro_add_closure(home->parsed, word->public.text, names);
    EACH (const char, name, names)
        add_redefinitions(home->parsed, name, settings);
}

/* ---- Code outside the passage ---- */

/* A question to the text of `user`, for a patch in `home`. */
typedef struct {
    const Home *home, *user;
    const Function *function; /* of the user */
    Span region, text;        /* of the patch in its file, and what is searched in that of the user */
    const char *name;
    bool reads;
    GPtrArray *settings;
} Query;

bool word_uses(const Word *word, const char *name, bool reads)
{
    if (!word->public.is_name && word->in_directive)
        return false;
    if (!word_is(word, name) || word_is(word - 1, ".") || word_is(word - 1, "->"))
        return false;
    if (reads)
        return !word_is(word + 1, "=") || word_is(word - 1, "*");
    return word_is(word - 1, "&") || word_is(word - 1, "++") || word_is(word - 1, "--") ||
           g_regex_match_simple("^([-+*/%&|^]?=|<<=|>>=|\\+\\+|--)$", word[1].public.text, G_REGEX_RAW, 0);
}

/* Without it, the variable would keep what it had before. */
static bool is_overwrite(const Query *query, const Word *word)
{
    if (!word_is(word, query->name))
        return false;
    while (query->reads && word && word_is(word + 1, "["))
        word = view_find(query->user->view, word[1].public.span.end, "]");
    return word && word_is(word + 1, "=");
}

static bool decides_use(const Query *query, const Group *group)
{
    bool is_beside = query->user == query->home && span_covers(query->home->span, group->span) &&
                     (group->span.end <= query->region.begin || query->region.end <= group->span.begin);
    for (const Word *word = view_word(group->view, group->span.begin) + 1;
         word->public.span.begin < group->span.end; word++)
        if (word->is_code ? is_beside && is_overwrite(query, word)
                          : word_uses(word, query->name, query->reads) && skips(group, word))
            return true;
    return false;
}

/* The patch can test an #if that follows it only if no macro of that is defined in between. */
static void add_setting_for(const Query *query, const Group *group)
{
    guint count = query->settings->len;
    add_setting(group, query->settings);
    if (query->settings->len == count ||
        (group->view == query->home->view && group->span.begin < query->region.end))
        return;
    Setting *setting = query->settings->pdata[count];
    EACH (const Branch, branch, group->branches)
        for (const Word *word = branch->directive + 1; word <= line_end(branch->directive); word++)
            setting->is_lasting &= !word->public.is_name ||
                                   !changes_later(query->home->view, query->region.begin, word->public.text);
}

static bool has_word(const View *view, Span span, const char *text)
{
    for (const Word *word = view_word(view, span.begin); word->public.span.begin < span.end; word++)
        if (word_is(word, text))
            return true;
    return false;
}

/* Whether a skipped definition of a macro has statements, or names the variable. */
static bool has_other_effect(const Query *query, const Group *group, const char *macro, bool is_argument)
{
    for (const Word *word = skipped_word(group, macro, NULL); word; word = skipped_word(group, macro, word)) {
        Span text = {word->public.span.end, line_end(word)->public.span.end};
        bool can_set = has_word(group->view, text, "=");
        if (word_is(word - 1, "define") && (query->reads || can_set) &&
            (is_argument || has_word(group->view, text, query->name)))
            return true;
    }
    return false;
}

/* NULL where assertions are compiled. */
static Setting *pin_ndebug(Parsed *parsed, const Function *function)
{
    const Macro switch_off = {.name = "NDEBUG", .is_plain = true};
    Setting *setting = g_hash_table_contains(parsed->macros, switch_off.name)
                           ? (Setting *)source_pin(parsed->sources, function, &switch_off, "defined(NDEBUG)")
                           : NULL;
    if (setting)
        setting->is_lasting = true;
    return setting;
}

const Setting *source_pin_assertions(const Definition *definition, Span span)
{
    return source_expands(definition, span, "assert")
               ? pin_ndebug(body_of(definition)->view->parsed, definition->function)
               : NULL;
}

static void add_other_expansions(const Query *query, const char *macro, bool is_argument)
{
    Parsed *parsed = query->user->parsed;
    Setting *ndebug = is_argument && query->reads && g_str_equal(macro, "assert")
                          ? pin_ndebug(parsed, query->function)
                          : NULL;
    if (ndebug)
        g_ptr_array_add(query->settings, ndebug);
    EACH (const Named, named, g_hash_table_lookup(parsed->macros, macro)) {
        CXFile handle;
        location_offset(clang_getCursorLocation(named->cursor), &handle);
        EACH (const Group, group,
              handle && macro_is_users(named->cursor) ? groups_defining(parsed_view(parsed, handle), macro)
                                                      : NULL)
            if (has_other_effect(query, group, macro, is_argument))
                add_setting(group, query->settings);
    }
}

/* As `TRACE(last)` does, where another definition of the macro prints its argument. */
static void add_dropped_uses(const Query *query)
{
    const View *view = query->user->view;
    g_autoptr(GHashTable) asked = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = view_expansions_before(view, query->text.begin); i < view->expansions->len; i++) {
        Span call = g_array_index(view->expansions, Expansion, i).span;
        if (call.begin >= query->text.end)
            break;
        if (view == query->home->view && span_holds(query->region, call.begin))
            continue;
        const char *word = view_word(view, call.begin)->public.text;
        bool is_argument = has_word(view, call, query->name);
        g_autoptr(GPtrArray) macros = g_ptr_array_new();
        if (is_argument || g_hash_table_add(asked, (char *)word))
            macro_add_closure(view->parsed, word, macros);
        EACH (const char, macro, macros)
            add_other_expansions(query, macro, is_argument);
    }
}

static void ask_text(const Query *query)
{
    EACH (const Group, group, groups_of(query->user->view))
        if (span_holds(query->text, group->span.begin) && decides_use(query, group))
            add_setting_for(query, group);
    add_dropped_uses(query);
}

void source_add_skipped_word(Sources *sources, Passage passage, const Function *user, const char *word,
                             GPtrArray *settings)
{
    const Home *home = home_of(sources, passage.function), *other = home_of(sources, user);
    if (home && other)
        ask_text(&(Query){home, other, user, passage.span, other->span, word, true, settings});
}

/* Group: those in the user's files of the unit that `home` lies in; none for NULL. The caller owns the array.
 */
static GPtrArray *groups_of_unit(const Home *home, const Unit *unit)
{
    GPtrArray *groups = g_ptr_array_new();
    EACH (const ProgramFile, file, unit->files) {
        CXFile handle = file->system || !home ? NULL : clang_getFile(home->parsed->tree, file->path);
        if (handle)
            g_ptr_array_extend(groups, (GPtrArray *)groups_of(parsed_view(home->parsed, handle)), NULL, NULL);
    }
    return groups;
}

void source_add_skipped_names(Sources *sources, Passage passage, const Function *user, const GPtrArray *names,
                              GPtrArray *settings)
{
    Query query = {home_of(sources, passage.function), home_of(sources, user), user, passage.span,
                   .settings = settings};
    g_autoptr(GPtrArray) groups = groups_of_unit(query.home ? query.user : NULL, user->unit);
    EACH (const Group, group, groups)
        EACH (const char, name, names)
            if (skipped_word(group, name, NULL))
                add_setting_for(&query, group);
}

static bool skips_include(const Group *group, const char *header)
{
    const char *text = group->view->file->public.text;
    for (const Word *word = NULL; (word = skipped_word(group, "include", word));) {
        size_t begin = word->public.span.end;
        if (word[-1].starts_directive &&
            g_strstr_len(text + begin, (gssize)(line_end(word)->public.span.end - begin), header))
            return true;
    }
    return false;
}

void source_add_skipped_include(Sources *sources, Passage passage, const char *header, GPtrArray *settings)
{
    const Home *home = home_of(sources, passage.function);
    Query query = {home, home, passage.function, passage.span, .settings = settings};
    g_autoptr(GPtrArray) groups = groups_of_unit(home, passage.function->unit);
    EACH (const Group, group, groups)
        if (skips_include(group, header))
            add_setting_for(&query, group);
}

void source_add_skipped_uses(Sources *sources, Passage passage, const Function *user,
                             const Variable *variable, bool reads, GPtrArray *settings)
{
    Query query = {home_of(sources, passage.function),
                   home_of(sources, user),
                   user,
                   passage.span,
                   {0, NOWHERE},
                   variable->name,
                   reads,
                   settings};
    if (!query.home || !query.user || !variable->name)
        return;
    if (!variable->is_static || variable->function)
        query.text = query.user->span;
    ask_text(&query);
}

/* Whether the text has more than the lines that include a file, whose words no question here can see. */
static bool has_own_words(const View *view, Span span)
{
    for (const Word *word = view_word(view, span.begin); word->public.span.begin < span.end; word++)
        if (word->starts_directive ? !word_is(word + 1, "include") : !word->in_directive)
            return true;
    return false;
}

static bool is_alternative(const Group *group)
{
    bool can_change = false, has_words = false;
    EACH (const Branch, branch, group->branches) {
        can_change |= look_at_names(group, branch, &(Setting){0});
        has_words |= has_own_words(group->view, branch->body);
    }
    return can_change && has_words;
}

bool source_has_alternatives(Sources *sources, const Function *function)
{
    const Home *home = home_of(sources, function);
    if (!home || g_hash_table_contains(home->parsed->macros, "NDEBUG"))
        return home != NULL;
    g_autoptr(GPtrArray) groups = groups_of_unit(home, function->unit);
    EACH (const Group, group, groups)
        if (!is_guard(group) && is_alternative(group))
            return true;
    return false;
}

bool source_is_called_where_skipped(Sources *sources, const Function *function)
{
    const Home *home = home_of(sources, function);
    if (!home)
        return false;
    const char *name = cursor_name(home->candidate->cursor);
    CXFile source = clang_getFile(home->parsed->tree, function->unit->source->path);
    View *views[] = {home->view, source ? parsed_view(home->parsed, source) : home->view};
    for (size_t i = 0; i < G_N_ELEMENTS(views); i++)
        EACH (const Group, group, groups_of(views[i])) {
            g_autoptr(GPtrArray) settings = g_ptr_array_new();
            bool is_around = views[i] == home->view && span_covers(group->span, home->span);
            if (!is_around && skipped_word(group, name, NULL))
                add_setting(group, settings);
            if (settings->len)
                return true;
        }
    return false;
}
