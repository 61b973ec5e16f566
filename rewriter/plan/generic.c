/* A verdict holds for the numbers that the macros gave. So the function is planned again with unknowns in
 * their place. Where that gives the same patch, nothing rests on them; where it gives another that is as
 * good, that one spells the macros. Else as few macros as will do keep their values, and the patch says so.
 * A macro that has only to stay positive is asserted to do that.
 */
#include "plan/draft.h"

#include "base/each.h"
#include "base/limits.h"

/* A draft in which all macros are unknown but for what `generic` says. */
typedef struct {
    const Generic *generic;
    Routines *routines;
    const Suggestion *focus;
    Draft *draft;
} Attempt;

typedef struct {
    const Planner *planner;
    Arena *scratch; /* holds the routines of the attempts */
    Sources *sources;
    const Function *function;
    GPtrArray *attempts;
    const Suggestion *focus; /* the one at hand, as it was first planned */
} Search;

static bool is_same_set(const GPtrArray *a, GPtrArray *b)
{
    if (!a || !b)
        return a == b;
    EACH (Macro, macro, a)
        if (!g_ptr_array_find(b, macro, NULL))
            return false;
    return a->len == b->len;
}

static bool has_sets(const Attempt *attempt, const GPtrArray *fixed, const GPtrArray *signs)
{
    return is_same_set(fixed, attempt->generic->fixed) && is_same_set(signs, attempt->generic->signs);
}

/* Attempts that know the same of the macros share their routines. As a rule a function needs only those that
 * know nothing. */
static void find_routines(const Search *search, Attempt *attempt, const GPtrArray *fixed,
                          const GPtrArray *signs)
{
    EACH (Attempt, other, search->attempts)
        if (has_sets(other, fixed, signs)) {
            *attempt = *other;
            return;
        }
    Routines *model = search->planner->checker->routines;
    Generic *generic = generic_new(search->planner->arena, fixed, signs);
    attempt->generic = generic;
    attempt->routines =
        fixed->len || !signs || signs->len
            ? arena_keep(search->scratch, routines_generic(model, generic), (GDestroyNotify)routines_free)
            : routines_most_generic(model);
}

static Attempt *make_attempt(const Search *search, const GPtrArray *fixed, const GPtrArray *signs)
{
    Attempt *attempt = ARENA_NEW(search->scratch, Attempt);
    Planner planner = *search->planner;
    find_routines(search, attempt, fixed, signs);
    attempt->focus = planner.focus = search->focus;
    attempt->draft = draft_make(&planner, search->function, attempt->routines);
    return attempt;
}

static bool serves(const Attempt *attempt, const Suggestion *own)
{
    return attempt->focus == own || (own->kind == KIND_LOOP && attempt->focus->pattern == own->pattern &&
                                     planner_focus_holds(attempt->focus, own->loop));
}

/* NULL past the limit, which the search for values and that for signs each have to themselves. */
static const Attempt *attempt_with(Search *search, const GPtrArray *fixed, const GPtrArray *signs)
{
    int made = 0;
    EACH (Attempt, attempt, search->attempts) {
        if (serves(attempt, search->focus) && has_sets(attempt, fixed, signs))
            return attempt;
        made += attempt->focus == search->focus && !signs == !attempt->generic->signs;
    }
    /* A large region gets only the attempt that is most likely to succeed, and none if it is doubtful. */
    gint64 further = made + (signs || search->focus->evidence == EVIDENCE_DOUBTFUL);
    if (made >= limit(LIMIT_FIXED_MACROS) ||
        further * search->focus->premises->accesses > limit(LIMIT_GENERIC_ACCESSES))
        return NULL;
    Attempt *attempt = make_attempt(search, fixed, signs);
    g_ptr_array_add(search->attempts, attempt);
    return attempt;
}

/* A further guard could fail for the very values that the macros have now. */
static bool is_as_good(const Suggestion *generic, const Suggestion *own)
{
    return generic->evidence <= own->evidence && generic->guards->len <= own->guards->len &&
           generic->assumptions->len <= own->assumptions->len;
}

/* The same patch, where no more is known of the macros that are not fixed than the `signs`; or NULL. */
static Suggestion *try_signs(Search *search, const Suggestion *own, const GPtrArray *signs)
{
    const Attempt *attempt = attempt_with(search, own->premises->fixed, signs);
    const Suggestion *generic = attempt ? draft_find(attempt->draft, own) : NULL;
    return generic && is_as_good(generic, own) ? draft_agree(search->planner, own, generic) : NULL;
}

/* `own` holds where all macros of the attempt keep their signs. As few as will do are asserted to. */
static Suggestion *settle_signs(Search *search, Suggestion *own, const Generic *attempt)
{
    g_autoptr(GPtrArray) signs = g_ptr_array_new(), suspects = g_ptr_array_new();
    EACH (UsedMacro, used, own->premises->suspects)
        if (g_ptr_array_find(attempt->trusted, used->macro, NULL))
            g_ptr_array_add(suspects, (Macro *)used->macro);
    Suggestion *found = attempt->trusted->len ? try_signs(search, own, signs) : own;
    for (guint i = suspects->len; !found && i-- > 0 && i + 3 >= suspects->len;) {
        g_ptr_array_set_size(signs, 0);
        g_ptr_array_add(signs, suspects->pdata[i]);
        found = try_signs(search, own, signs);
    }
    const GPtrArray *needed = found ? signs : suspects;
    found = found ? found : try_signs(search, own, suspects);
    EACH (Macro, macro, found ? needed : attempt->trusted)
        premises_keep_sign(own->premises, search->sources,
                           &(UsedMacro){macro, g_hash_table_lookup(attempt->users, macro), 0});
    return found ? found : own;
}

/* The suggestion that holds for all values of the macros but the fixed ones and `more`; or NULL. */
static Suggestion *try_fixing(Search *search, const Suggestion *own, UsedMacro *const *more, guint count)
{
    Premises *premises = own->premises;
    g_autoptr(GPtrArray) fixed = g_ptr_array_copy(premises->fixed, NULL, NULL);
    for (guint i = 0; i < count; i++)
        array_add_once(fixed, more[i]->macro);
    const Attempt *attempt = attempt_with(search, fixed, NULL);
    Suggestion *generic = attempt ? draft_find(attempt->draft, own) : NULL;
    if (!generic || !is_as_good(generic, own))
        return NULL;
    for (guint i = 0; i < count; i++)
        premises_fix(premises, search->sources, more[i]);
    premises->lengths = generic->premises->lengths;
    generic->id = own->id;
    generic->assumed = own->assumed;
    generic->premises = premises;
    Suggestion *agreed = draft_agree(search->planner, own, generic);
    return settle_signs(search, agreed ? agreed : generic, attempt->generic);
}

static void fix_all(Search *search, Premises *premises)
{
    EACH (UsedMacro, used, premises->traced)
        premises_fix(premises, search->sources, used);
    EACH (Attempt, attempt, premises->is_sized_by_callers ? search->attempts : NULL)
        EACH (Macro, macro, attempt->generic->met)
            premises_fix(premises, search->sources,
                         &(UsedMacro){macro, g_hash_table_lookup(attempt->generic->users, macro), 0});
}

static Suggestion *generalize(Search *search, Suggestion *own)
{
    Premises *premises = own->premises;
    if (!premises->traced->len && !premises->is_sized_by_callers)
        return own;
    UsedMacro *const *suspects = (UsedMacro *const *)premises->suspects->pdata;
    guint count = premises->suspects->len;
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    Suggestion *found = try_signs(search, own, none);
    found = found ? found : try_fixing(search, own, suspects, 0);
    /* The size of the problem is named first as a rule, and is what users change most. */
    for (guint i = count; !found && count > 1 && i-- > 0 && i + 3 >= count;)
        found = try_fixing(search, own, suspects + i, 1);
    found = found || !count ? found : try_fixing(search, own, suspects, count);
    if (!found)
        fix_all(search, premises);
    return found ? found : own;
}

/* The patched build defines _OPENMP, and so has code that the profile lacks. */
static void doubt_openmp_branches(const Planner *planner, Suggestion *suggestion)
{
    EACH (Setting, setting, suggestion->premises->settings)
        if (setting->names_openmp) {
            g_ptr_array_add(
                suggestion->doubts,
                grounds_doubt(grounds_new(planner->arena), REASON_UNTESTED_CODE,
                              "%s has code under an #if on _OPENMP, which differs in the patched build",
                              setting->file->name));
            suggestion->evidence = EVIDENCE_DOUBTFUL;
            suggestion->assumed = planner_assumes(planner->plan, suggestion);
            return;
        }
}

static void state_settings(const Planner *planner, Suggestion *suggestion)
{
    suggestion->settings = arena_list(planner->arena);
    EACH (Setting, setting, suggestion->premises->settings)
        if (!setting->names_openmp)
            g_ptr_array_add(suggestion->settings, setting);
    if (suggestion->settings->len)
        g_ptr_array_add(suggestion->notes,
                        arena_printf(planner->arena,
                                     "the patch holds only where %s, and tests that when it is compiled",
                                     settings_condition(planner->arena, suggestion->settings)));
}

void generic_settle(const Planner *planner, Draft *draft)
{
    g_autoptr(GPtrArray) attempts = g_ptr_array_new();
    g_autoptr(Arena) scratch = arena_new();
    Search search = {planner, scratch, planner->plan->sources, draft->function, attempts, NULL};
    /* Outer loops come last, and their attempts can serve the inner ones. */
    for (guint i = draft->suggestions->len; i-- > 0;) {
        search.focus = draft->suggestions->pdata[i];
        Suggestion *suggestion = draft->suggestions->pdata[i] =
            generalize(&search, draft->suggestions->pdata[i]);
        EACH (UsedMacro, used, suggestion->premises->lengths)
            premises_fix(suggestion->premises, search.sources, used);
        state_settings(planner, suggestion);
        doubt_openmp_branches(planner, suggestion);
    }
}
