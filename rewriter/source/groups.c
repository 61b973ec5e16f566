#include "source/groups.h"

static Arena *arena_of(const View *view)
{
    return view->parsed->sources->arena;
}

const Word *directive_end(const Word *word)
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
    *branch = (Branch){directive, {directive_end(directive)->public.span.end, 0}, false};
    g_ptr_array_add(group->branches, branch);
}

const GPtrArray *groups_of(View *view)
{
    view_load(view);
    if (view->groups)
        return view->groups;
    view->groups = arena_list(view->parsed->arena);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    for (const Word *word = view_word(view, 0); *word->public.text; word++) {
        const char *name = word->starts_directive && directive_end(word) != word ? word[1].public.text : "";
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

bool group_is_guard(const Group *group)
{
    const Word *test = ((const Branch *)group->branches->pdata[0])->directive,
               *next = directive_end(test) + 1;
    return group->branches->len == 1 && word_is(test, "ifndef") && next->starts_directive &&
           directive_end(next) == next + 2 && word_is(next + 1, "define") &&
           word_is(next + 2, test[1].public.text);
}

const Word *group_next_mention(const Group *group, const char *name, const Word *after)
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

const GPtrArray *groups_defining(View *view, const char *name)
{
    const GPtrArray *all = groups_of(view);
    GPtrArray *groups = g_hash_table_lookup(view->groups_by_name, name);
    if (groups)
        return groups;
    groups = arena_list(view->parsed->arena);
    g_hash_table_insert(view->groups_by_name, arena_strdup(view->parsed->arena, name), groups);
    EACH (Group, group, all) {
        const Word *word = group_next_mention(group, name, NULL);
        while (word && !word_is(word - 1, "define"))
            word = group_next_mention(group, name, word);
        if (word && !group_is_guard(group))
            g_ptr_array_add(groups, group);
    }
    return groups;
}

bool view_is_conditional(View *view, size_t offset)
{
    EACH (const Group, group, groups_of(view))
        if (span_holds(group->span, offset) && !group_is_guard(group))
            return true;
    return false;
}

bool group_skips(const Group *group, const Word *word)
{
    EACH (const Branch, branch, group->branches)
        if (span_holds(branch->body, word->public.span.begin))
            return !branch->is_taken;
    return false;
}

const Word *group_skipped_word(const Group *group, const char *name, const Word *after)
{
    for (const Word *word = after; (word = group_next_mention(group, name, word));)
        if (group_skips(group, word))
            return word;
    return NULL;
}

/* ---- Conditions ---- */

static const char *test_of(const View *view, const Branch *branch, bool holds)
{
    const Word *first = branch->directive + 1, *last = directive_end(branch->directive);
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

bool macro_changes_later(const View *view, size_t offset, const char *name)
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

bool group_look_at_names(const Group *group, const Branch *branch, Setting *setting)
{
    bool can_change = false;
    for (const Word *word = branch->directive + 1; word <= directive_end(branch->directive); word++)
        if (word->public.is_name && !names_compiler(word->public.text)) {
            can_change = true;
            setting->names_openmp |= word_is(word, "_OPENMP");
            setting->is_lasting &= !macro_changes_later(group->view, group->span.begin, word->public.text);
        }
    return can_change;
}

void group_add_setting(const Group *group, GPtrArray *settings)
{
    const View *view = group->view;
    Setting *setting = ARENA_NEW(arena_of(view), Setting);
    *setting = (Setting){.unit = view->parsed->unit,
                         .file = &view->file->public,
                         .offset = group->span.begin,
                         .is_lasting = true};
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    EACH (const Branch, branch, group->branches) {
        if (group_look_at_names(group, branch, setting))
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
