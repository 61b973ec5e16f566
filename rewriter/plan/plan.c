#include "plan/draft.h"

#include "base/each.h"
#include "legal/deferral.h"
#include "base/error.h"
#include "plan/unset.h"
#include "profile/profile.h"

enum {
#define PATTERN(name, kind, letter) INDEX_##name,
#include "plan/patterns.def"
#undef PATTERN
};

static const Pattern patterns[] = {
#define PATTERN(name, kind, letter) {INDEX_##name, kind, letter, plan_##name},
#include "plan/patterns.def"
#undef PATTERN
};

/* From the function's name and the region's place in it, so that edits elsewhere do not change it. */
static const char *make_id(const Plan *plan, const Suggestion *suggestion)
{
    const Definition *definition = suggestion->definition;
    Span span = suggestion->span;
    g_autofree char *file = g_path_get_basename(definition->file->path);
    for (int attempt = 0;; attempt++) {
        g_autofree char *key =
            g_strdup_printf("%s %s %zu %zu %d", file, definition->function->name,
                            span.begin - definition->span.begin, span.end - span.begin, attempt);
        g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_MD5, key, -1);
        const char *id = arena_printf(plan->arena, "%c%.4s", suggestion->pattern->letter, digest);
        if (!plan_find(plan, id))
            return id;
    }
}

bool planner_assumes(const Plan *plan, const Suggestion *suggestion)
{
    const char *const *assume = (const char *const *)plan->options.assume;
    return suggestion->doubts->len && assume && g_strv_contains(assume, suggestion->id);
}

void planner_admit(Plan *plan, Suggestion *suggestion)
{
    suggestion->id = make_id(plan, suggestion);
    suggestion->assumed = planner_assumes(plan, suggestion);
    g_ptr_array_add(plan->suggestions, suggestion);
}

/* What the analysis says after it has passed a limit may be no dependence at all. What a run saw is one. */
static void name_limit(Arena *arena, GPtrArray *reasons)
{
    Limit passed = limits_take_passed();
    bool blocks = false;
    EACH (Reason, reason, reasons) {
        if (reason->dependence || reason->code == REASON_TOO_LARGE)
            return;
        blocks |= reason->blocks;
    }
    if (passed == LIMIT_COUNT || !reasons->len)
        return;
    Reason *reason =
        grounds_block_at_limit(grounds_new(arena), passed, "the rest is not certain, since the code");
    reason->blocks = blocks;
    g_ptr_array_insert(reasons, 0, reason);
}

Suggestion *planner_suggest(Planner *planner, const Definition *definition, Span span, double work,
                            const Verdict *verdict)
{
    g_assert(!verdict_is_blocked(verdict));
    const Grounds *grounds = verdict_grounds(verdict);
    Arena *arena = planner->arena;
    Suggestion *suggestion = ARENA_NEW(arena, Suggestion);
    *suggestion = (Suggestion){
        .kind = planner->pattern->kind,
        .pattern = planner->pattern,
        .function = definition->function,
        .definition = definition,
        .place = source_place(definition, span.begin),
        .span = span,
        .evidence = verdict_evidence(verdict),
        .assumptions = grounds->assumptions,
        .guards = verdict_conditions(verdict),
        .doubts = grounds->reasons,
        .notes = grounds->notes,
        .reorders_fp = grounds->reorders_fp,
        .share = program_share(planner->plan->program, work),
        .work = work,
        .parts = arena_list(arena),
        .cuts = arena_list(arena),
        .knobs = arena_list(arena),
        .thread_private = arena_list(arena),
        .statics = arena_list(arena),
        .far_edits = arena_list(arena),
        .zeroed = arena_list(arena),
    };
    suggestion->premises =
        premises_of(verdict_inquiry(verdict), span, suggestion->guards->len > 0, grounds->reorders_fp);
    /* An assertion that NDEBUG hides would read the original in place of a copy, or run out of its turn. */
    if (suggestion->kind != KIND_LOOP || verdict_inquiry(verdict)->remedies->len)
        premises_pin(suggestion->premises, source_pin_assertions(definition, span));
    name_limit(arena, suggestion->doubts);
    planner_admit(planner->plan, suggestion);
    return suggestion;
}

/* Reused storage is mostly the echo of a value that flows, or of an order that must be kept. */
static int weight_of(const Reason *reason)
{
    return !reason->blocks ? 0 : reason->code == REASON_CARRIED_STORAGE ? 1 : 2;
}

static int by_weight(gconstpointer a, gconstpointer b)
{
    return weight_of(*(Reason *const *)b) - weight_of(*(Reason *const *)a);
}

Blocked *planner_block(Planner *planner, const Function *function, const Loop *loop, Place place, double work,
                       const Grounds *grounds)
{
    Blocked *blocked = ARENA_NEW(planner->arena, Blocked);
    *blocked = (Blocked){planner->pattern->kind,
                         function,
                         loop,
                         place.file ? place : function->place,
                         program_share(planner->plan->program, work),
                         grounds->reasons,
                         arena_list(planner->arena)};
    name_limit(planner->arena, blocked->reasons);
    g_ptr_array_sort(blocked->reasons, by_weight);
    g_ptr_array_add(planner->plan->blocked, blocked);
    return blocked;
}

/* A copy reads the variable, or the compiler can no longer tell that it is set wherever it is read. */
static void add_unset(Inquiry *inquiry, const Share *share, GPtrArray *unset)
{
    bool is_clause = share->home == HOME_CLAUSE && share->copy_in;
    if ((is_clause || share->kind == SHARE_WINNER) && share->variable &&
        unset_at_start(inquiry->region, share->variable))
        unset_add(inquiry->checker->arena, unset, inquiry->region->statement->definition, share->variable);
}

void planner_claim(Suggestion *suggestion, const Sharing *sharing, Inquiry *inquiry)
{
    Arena *arena = inquiry->checker->arena;
    GPtrArray *unset = arena_list(arena);
    suggestion->statics = evidence_statics(inquiry);
    suggestion->overreaches = sharing->overreaches;
    EACH (Share, share, sharing->shares) {
        add_unset(inquiry, share, unset);
        EACH (FoldUpdate, update, share->fold_updates)
            if (update->hides_product)
                premises_pin(suggestion->premises,
                             source_pin_unfused(inquiry->checker->sources, suggestion->definition));
        if (share->home == HOME_THREAD)
            g_ptr_array_add(suggestion->thread_private, (Variable *)share->variable);
        g_ptr_array_extend(suggestion->far_edits, share->declarations, NULL, NULL);
        EACH (Declaration, value, share->bare_values)
            g_ptr_array_add(suggestion->far_edits, value);
        EACH (Declaration, mention, share->far_mentions)
            g_ptr_array_add(suggestion->far_edits, mention);
    }
    EACH (Deferral, deferral, sharing->deferred)
        if (deferral->may_fuse)
            premises_pin(suggestion->premises,
                         source_pin_unfused(inquiry->checker->sources, suggestion->definition));
    EACH (Syntax, statement, sharing->waits) {
        Declaration *edit = ARENA_NEW(arena, Declaration);
        *edit = (Declaration){statement->definition->file, statement->span};
        g_ptr_array_add(suggestion->far_edits, edit);
    }
    unset_claim(arena, suggestion, unset);
}

bool planner_has_parallel_for(const Planner *planner, const Loop *loop)
{
    EACH (Suggestion, other, planner->plan->suggestions)
        if (other->loop == loop && other->kind == KIND_LOOP && other->evidence != EVIDENCE_DOUBTFUL)
            return true;
    return false;
}

Region *planner_sequential_loop(Planner *planner, const Loop *loop)
{
    return !planner_has_parallel_for(planner, loop) && loop->work >= COST_OF_REGION * (double)loop->entries
               ? g_hash_table_lookup(planner->checker->regions, loop)
               : NULL;
}

void planner_knob(Planner *planner, Suggestion *suggestion, const char *name, ...)
{
    Knob *knob = ARENA_NEW(planner->arena, Knob);
    *knob = (Knob){name, arena_list(planner->arena)};
    va_list values;
    va_start(values, name);
    for (const char *value; (value = va_arg(values, const char *));)
        if (!g_ptr_array_find_with_equal_func(knob->values, value, g_str_equal, NULL))
            g_ptr_array_add(knob->values, arena_strdup(planner->arena, value));
    va_end(values);
    g_ptr_array_add(suggestion->knobs, knob);
}

static bool is_named(const Function *function, const char *name)
{
    size_t length = strcspn(function->name, "<");
    return strcmp(function->name, name) == 0 ||
           (strlen(name) == length && strncmp(function->name, name, length) == 0);
}

bool plan_only_allows(char **only, const Function *function)
{
    for (char **name = only; name && *name; name++)
        if (is_named(function, *name))
            return true;
    return !only;
}

bool plan_check_only(const Program *program, char **only, GError **error)
{
    for (char **name = only; name && *name; name++) {
        bool known = false;
        EACH (Function, function, program->functions)
            known |= is_named(function, *name);
        if (!known)
            return error_fail(error, "--only %s: the program has no function of that name", *name);
    }
    return true;
}

const Pattern *planner_pattern(int index)
{
    return &patterns[index];
}

/* A loop's patch depends on those of the loops inside it only where it can reshape the nest. */
bool planner_focus_holds(const Suggestion *focus, const Loop *loop)
{
    if (!focus || focus->loop == loop)
        return true;
    EACH (Knob, knob, focus->knobs)
        if (g_str_equal(knob->name, "nest"))
            return loop_holds(focus->loop, loop);
    return false;
}

/* Other patterns take the loops' regions, and task graphs build on what sections have found. */
static bool is_in_focus(const Suggestion *focus, const Pattern *pattern)
{
    return !focus || pattern == focus->pattern || pattern->index == INDEX_loop ||
           (pattern->index == INDEX_sections && !focus->loop);
}

Draft *draft_make(const Planner *planner, const Function *function, Routines *routines)
{
    g_autoptr(Arena) scratch = arena_new();
    Draft *draft = ARENA_NEW(planner->arena, Draft);
    *draft = (Draft){function, arena_list(planner->arena), arena_list(planner->arena)};
    Plan plan = *planner->plan;
    plan.suggestions = draft->suggestions;
    plan.blocked = draft->blocked;
    Checker checker = *planner->checker;
    checker.routines = routines;
    checker.scratch = scratch;
    checker.regions = arena_table(scratch);
    const GPtrArray *instances = g_hash_table_lookup(planner->instances, function);
    Planner own = {.plan = &plan,
                   .arena = planner->arena,
                   .scratch = scratch,
                   .checker = &checker,
                   .focus = planner->focus,
                   .is_shared = instances->len > 1};
    for (size_t i = 0; i < G_N_ELEMENTS(patterns) && !function->is_opaque; i++) {
        own.pattern = &patterns[i];
        limits_take_passed();
        if ((function->calls || own.pattern->kind == KIND_LOOP) && is_in_focus(own.focus, own.pattern))
            patterns[i].find(&own, function);
    }
    *planner->deepest_stack = MAX(*planner->deepest_stack, checker.deepest_stack);
    return draft;
}

const Suggestion *plan_find(const Plan *plan, const char *id)
{
    EACH (Suggestion, suggestion, plan->suggestions)
        if (strcmp(suggestion->id, id) == 0)
            return suggestion;
    return NULL;
}
