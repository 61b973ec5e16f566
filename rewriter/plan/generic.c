/* A verdict holds for the numbers that the macros gave. So the function is planned again with unknowns in
 * their place. Where that gives the same patch, nothing rests on them; where it gives another that is as
 * good, that one spells the macros. Else as few macros as will do keep their values, and the patch says so.
 */
#include "plan/draft.h"

#include "base/each.h"
#include "base/limits.h"

/* A draft in which all macros are unknown but those in `generic.fixed`. */
typedef struct {
    Generic generic;
    Draft *draft;
} Attempt;

typedef struct {
    const Planner *planner;
    Sources *sources;
    const Function *function;
    GPtrArray *attempts;
} Search;

static bool is_same_set(const GPtrArray *a, GPtrArray *b)
{
    EACH (Macro, macro, a)
        if (!g_ptr_array_find(b, macro, NULL))
            return false;
    return a->len == b->len;
}

/* NULL past the limit. */
static const Attempt *attempt_with(Search *search, const GPtrArray *fixed)
{
    EACH (Attempt, attempt, search->attempts)
        if (is_same_set(fixed, attempt->generic.fixed))
            return attempt;
    if (search->attempts->len >= (guint)limit(LIMIT_FIXED_MACROS))
        return NULL;
    Arena *arena = search->planner->arena;
    Attempt *attempt = ARENA_NEW(arena, Attempt);
    attempt->generic = (Generic){arena_list(arena), arena_list(arena), arena_table(arena)};
    g_ptr_array_extend(attempt->generic.fixed, (GPtrArray *)fixed, NULL, NULL);
    g_autoptr(Routines) routines = routines_generic(search->planner->checker->routines, &attempt->generic);
    attempt->draft = draft_make(search->planner, search->function, routines);
    g_ptr_array_add(search->attempts, attempt);
    return attempt;
}

/* A further guard could fail for the very values that the macros have now. */
static bool is_as_good(const Suggestion *generic, const Suggestion *own)
{
    return generic->evidence <= own->evidence && generic->guards->len <= own->guards->len &&
           generic->assumptions->len <= own->assumptions->len;
}

/* The suggestion that holds for all values of the macros but the fixed ones and `more`; or NULL. */
static Suggestion *try_fixing(Search *search, const Suggestion *own, UsedMacro *const *more, guint count)
{
    Premises *premises = own->premises;
    g_autoptr(GPtrArray) fixed = g_ptr_array_copy(premises->fixed, NULL, NULL);
    for (guint i = 0; i < count; i++)
        array_add_once(fixed, more[i]->macro);
    const Attempt *attempt = attempt_with(search, fixed);
    Suggestion *generic = attempt ? draft_find(attempt->draft, own) : NULL;
    if (!generic || !is_as_good(generic, own))
        return NULL;
    for (guint i = 0; i < count; i++)
        premises_fix(premises, search->sources, more[i]);
    generic->id = own->id;
    generic->assumed = own->assumed;
    generic->premises = premises;
    Suggestion *agreed = draft_agree(search->planner, own, generic);
    return agreed ? agreed : generic;
}

static void fix_all(Search *search, Premises *premises)
{
    EACH (UsedMacro, used, premises->traced)
        premises_fix(premises, search->sources, used);
    const Attempt *first = search->attempts->len ? search->attempts->pdata[0] : NULL;
    EACH (Macro, macro, first && premises->is_sized_by_callers ? first->generic.met : NULL)
        premises_fix(premises, search->sources,
                     &(UsedMacro){macro, g_hash_table_lookup(first->generic.users, macro), 0});
}

static Suggestion *generalize(Search *search, Suggestion *own)
{
    Premises *premises = own->premises;
    if (!premises->traced->len && !premises->is_sized_by_callers)
        return own;
    UsedMacro *const *suspects = (UsedMacro *const *)premises->suspects->pdata;
    guint count = premises->suspects->len;
    Suggestion *found = try_fixing(search, own, suspects, 0);
    /* The size of the problem is named first as a rule, and is what users change most. */
    for (guint i = count; !found && count > 1 && i-- > 0 && i + 3 >= count;)
        found = try_fixing(search, own, suspects + i, 1);
    found = found || !count ? found : try_fixing(search, own, suspects, count);
    if (!found)
        fix_all(search, premises);
    return found ? found : own;
}

/* Small counts and the values of knobs are the patch's own. A step has a suffix. */
static bool is_size(const Suggestion *suggestion, const GMatchInfo *numeral)
{
    int end;
    g_autofree char *digits = g_match_info_fetch(numeral, 0);
    g_match_info_fetch_pos(numeral, 0, NULL, &end);
    EACH (Knob, knob, suggestion->kind == KIND_LOOP ? NULL : suggestion->knobs)
        if (g_str_equal(knob->values->pdata[0], digits))
            return false;
    return g_ascii_strtoll(digits, NULL, 10) > (g_match_info_get_string(numeral)[end] == 'L' ? 1 : 2);
}

/* The sizes of rows and members stay numbers in every routine. A patch that writes one asserts its macros. */
static void fix_written_lengths(Search *search, const Suggestion *suggestion)
{
    Premises *premises = suggestion->premises;
    g_autofree char *edits = premises->lengths->len ? draft_edits(search->planner, suggestion) : NULL;
    g_autoptr(GRegex) numeral = g_regex_new("(?<![\\w.])\\d+(?=L?[^\\w.])", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(numeral, edits ? edits : "", 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *digits = g_match_info_fetch(match, 0);
        gint64 number = g_ascii_strtoll(digits, NULL, 10);
        g_autofree char *alone = g_strdup_printf("\\b%s\\b", digits);
        bool is_users = g_regex_match_simple(alone, source_text(suggestion->definition, suggestion->span),
                                             G_REGEX_RAW, 0);
        EACH (UsedMacro, used, premises->lengths)
            if (is_size(suggestion, match) && used->length > 0 && number % used->length == 0 && !is_users)
                premises_fix(premises, search->sources, used);
    }
}

static void state_settings(const Planner *planner, Suggestion *suggestion)
{
    suggestion->settings = arena_list(planner->arena);
    g_autoptr(GPtrArray) conditions = g_ptr_array_new();
    EACH (Setting, setting, suggestion->premises->settings)
        if (!setting->names_openmp) {
            g_ptr_array_add(suggestion->settings, setting);
            g_ptr_array_add(conditions, (char *)setting->condition);
        }
    if (conditions->len)
        g_ptr_array_add(suggestion->notes,
                        arena_printf(planner->arena,
                                     "the patch holds only where %s, and tests that when it is compiled",
                                     arena_join(planner->arena, " && ", conditions)));
}

void generic_settle(const Planner *planner, Draft *draft)
{
    g_autoptr(GPtrArray) attempts = g_ptr_array_new();
    Search search = {planner, planner->plan->sources, draft->function, attempts};
    for (guint i = 0; i < draft->suggestions->len; i++) {
        Suggestion *suggestion = draft->suggestions->pdata[i] =
            generalize(&search, draft->suggestions->pdata[i]);
        fix_written_lengths(&search, suggestion);
        state_settings(planner, suggestion);
    }
}
