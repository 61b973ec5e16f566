/* What the skipped code outside a passage could do with its names. */
#include "source/groups.h"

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
                          : word_uses(word, query->name, query->reads) && group_skips(group, word))
            return true;
    return false;
}

/* The patch can test an #if that follows it only if no macro of that is defined in between. */
static void add_setting_for(const Query *query, const Group *group)
{
    guint count = query->settings->len;
    group_add_setting(group, query->settings);
    if (query->settings->len == count ||
        (group->view == query->home->view && group->span.begin < query->region.end))
        return;
    Setting *setting = query->settings->pdata[count];
    EACH (const Branch, branch, group->branches)
        for (const Word *word = branch->directive + 1; word <= directive_end(branch->directive); word++)
            setting->is_lasting &=
                !word->public.is_name ||
                !macro_changes_later(query->home->view, query->region.begin, word->public.text);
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
    for (const Word *word = group_skipped_word(group, macro, NULL); word;
         word = group_skipped_word(group, macro, word)) {
        Span text = {word->public.span.end, directive_end(word)->public.span.end};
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
                group_add_setting(group, query->settings);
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
            if (group_skipped_word(group, name, NULL))
                add_setting_for(&query, group);
}

static bool skips_include(const Group *group, const char *header)
{
    const char *text = group->view->file->public.text;
    for (const Word *word = NULL; (word = group_skipped_word(group, "include", word));) {
        size_t begin = word->public.span.end;
        if (word[-1].starts_directive &&
            g_strstr_len(text + begin, (gssize)(directive_end(word)->public.span.end - begin), header))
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
        can_change |= group_look_at_names(group, branch, &(Setting){0});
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
        if (!group_is_guard(group) && is_alternative(group))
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
            if (!is_around && group_skipped_word(group, name, NULL))
                group_add_setting(group, settings);
            if (settings->len)
                return true;
        }
    return false;
}
