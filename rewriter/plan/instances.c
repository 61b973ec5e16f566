/* A template, a generic lambda, a header in several units and a file that is compiled twice are one text and
 * several functions. An edit changes them all, so each must allow it, whether it ran or not. */
#include "plan/draft.h"

#include "base/each.h"
#include "base/limits.h"
#include "plan/loop.h"
#include "profile/profile.h"
#include "source/copying.h"
#include "source/project.h"
#include "source/specializations.h"

static bool is_same_place(Place a, Place b)
{
    return a.file && a.file == b.file && a.line == b.line && a.column == b.column;
}

GHashTable *instances_find(Arena *arena, const Program *program)
{
    GHashTable *by_function = arena_table(arena);
    g_autoptr(GHashTable) by_place = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) functions = g_ptr_array_copy(program->functions, NULL, NULL);
    g_ptr_array_sort(functions, functions_by_work);
    EACH (Function, function, functions) {
        Place place = function->place;
        if (!place.file || place.file->system)
            continue;
        char *key = g_strdup_printf("%d %d %s", place.line, place.column, place.file->path);
        GPtrArray *instances = g_hash_table_lookup(by_place, key);
        instances = instances ? instances : arena_list(arena);
        g_hash_table_insert(by_place, key, instances);
        g_ptr_array_add(instances, function);
        g_hash_table_insert(by_function, function, instances);
    }
    return by_function;
}

static const char *name_of(Arena *arena, const Function *instance, const Function *own)
{
    if (instance->unit != own->unit)
        return arena_printf(arena, "%s() as %s compiles it", instance->name, instance->unit->source->name);
    return arena_printf(arena, g_str_equal(instance->name, own->name) ? "another instance of %s()" : "%s()",
                        instance->name);
}

/* An instance may have no code for a statement. It still compiles the text, unless `if constexpr` drops it.
 */
static bool can_be_discarded(const Syntax *statement)
{
    for (; statement; statement = statement->parent) {
        Span head = {statement->span.begin, statement->condition.begin};
        EACH (Token, token, statement->kind == SYNTAX_IF ? source_tokens(statement->definition, head) : NULL)
            if (g_str_equal(token->text, "constexpr"))
                return true;
    }
    return false;
}

/* Whether code that nothing uses makes an instance in which the span has other types. */
static bool has_unlike_spare(const Planner *planner, const Function *function, Span span)
{
    const GPtrArray *instances = g_hash_table_lookup(planner->instances, function);
    const Definition *definition = source_definition(planner->plan->sources, function, NULL);
    if (!instances || !definition || !source_is_template(planner->plan->sources, function))
        return false;
    Specializations made = source_specializations(definition, span);
    return made.count > instances->len && !made.are_alike;
}

/* ---- Edits far from the region ---- */

typedef struct {
    int calls, stores;
    const Stmt *last; /* NULL where there is no code */
} Update;

static Update update_in(Sources *sources, const Function *function, Span span)
{
    Update update = {0};
    EACH (Stmt, stmt, function->stmts) {
        size_t offset = source_offset(sources, function, stmt->place);
        if (offset < span.begin || offset >= span.end)
            continue;
        update.last = stmt;
        update.calls += stmt->kind == STMT_CALL;
        update.stores += stmt->kind == STMT_ASSIGN && stmt->result->reference && stmt->result->type.bits &&
                         stmt->result->type.bits <= 64 && !stmt->result->reference->is_bit_field;
    }
    return update;
}

static bool is_discarded(Sources *sources, const Function *function, Update own, Update other)
{
    const Definition *definition = other.last ? NULL : source_definition(sources, function, NULL);
    return definition && can_be_discarded(source_statement_at(definition, own.last->place));
}

/* `atomic` takes only an update of a plain number. Another instance may have an operator or a complex one. */
static const Function *refuser_of(const Planner *planner, const Declaration *edit)
{
    Sources *sources = planner->plan->sources;
    EACH (Function, function, planner->plan->program->functions) {
        const GPtrArray *instances = g_hash_table_lookup(planner->instances, function);
        if (!instances || !g_str_equal(function->place.file->path, edit->file->path))
            continue;
        Update own = update_in(sources, function, edit->span);
        if (own.stores && has_unlike_spare(planner, function, edit->span))
            return function;
        EACH (Function, other, own.stores && instances->len > 1 ? instances : NULL) {
            Update update = update_in(sources, other, edit->span);
            if (other->is_opaque || update.calls > own.calls ||
                (!update.stores && !is_discarded(sources, function, own, update)))
                return other;
        }
    }
    return NULL;
}

/* `threadprivate` after one declaration takes every variable that is compiled from it. */
static void check_thread_private(const Planner *planner, Suggestion *suggestion, Grounds *grounds)
{
    g_autoptr(GPtrArray) twins = g_ptr_array_new();
    EACH (Variable, variable, suggestion->thread_private) {
        const char *user = outside_user_of_variable(planner->checker->routines->outside, variable);
        if (user)
            grounds_block(grounds, REASON_NO_PRIVATE_COPY,
                          "each thread needs its own `%s', but %s can use it too", variable->name, user);
        EACH (Variable, twin, planner->plan->program->globals) {
            if (!is_same_place(twin->place, variable->place) ||
                g_ptr_array_find(suggestion->thread_private, twin, NULL))
                continue;
            if (twin->is_class || twin->in_initializer || g_ptr_array_find(suggestion->statics, twin, NULL))
                grounds_block(grounds, REASON_SHARED_TEXT,
                              "each thread needs its own `%s', but the declaration at %s also makes a "
                              "variable that must stay shared",
                              variable->name, place_text(grounds->arena, variable->place));
            array_add_once(twins, twin);
        }
    }
    g_ptr_array_extend(suggestion->thread_private, twins, NULL, NULL);
}

static void check_far_edits(const Planner *planner, Suggestion *suggestion, Grounds *grounds)
{
    check_thread_private(planner, suggestion, grounds);
    EACH (Declaration, edit, suggestion->far_edits) {
        const Function *refuser = refuser_of(planner, edit);
        if (refuser)
            grounds_block(grounds, REASON_SHARED_TEXT,
                          "an update must be atomic, but the same text in %s() updates no plain number",
                          refuser->name);
    }
}

/* ---- Agreement ---- */

static bool has_code_in(const Function *instance, const Suggestion *suggestion)
{
    EACH (Stmt, stmt, instance->stmts)
        if (source_span_holds(suggestion->definition, suggestion->span, stmt->place))
            return true;
    return instance->is_opaque;
}

static bool is_dependent(const Suggestion *suggestion, const Variable *variable)
{
    return source_traits(source_statement_at(suggestion->definition, suggestion->place), variable).copying ==
           COPYING_DEPENDENT;
}

/* The profile tells only the kind and the size of a type, and two classes may have the same. */
static bool has_same_types(const Function *instance, const Suggestion *own, guint instances)
{
    Specializations made = source_specializations(own->definition, own->span);
    if (!made.are_alike)
        return false;
    EACH (Variable, one, own->function->variables) {
        const Variable *twin = NULL;
        EACH (Variable, other, one->name ? instance->variables : NULL)
            twin = is_same_place(one->place, other->place) ? other : twin;
        bool is_number = one->type.bits && one->type.kind != TYPE_POINTER;
        if (one->name && !is_number && made.count < instances && is_dependent(own, one))
            return false;
        if (twin ? twin->is_enum != one->is_enum || twin->type.kind != one->type.kind ||
                       twin->size != one->size || twin->element_size != one->element_size
                 : one->name && is_dependent(own, one))
            return false;
    }
    return true;
}

/* Whether a patch names only variables that have one type in all instances. */
static bool needs_no_types(const Suggestion *suggestion)
{
    const LoopPlan *plan = suggestion->kind == KIND_LOOP && suggestion->loop ? suggestion->detail : NULL;
    if (!plan || !plan->header->counter || suggestion->guards->len)
        return false;
    EACH (Share, share, plan->sharing->shares)
        if (share->home != HOME_CLAUSE || !share->variable->type.bits ||
            share->variable->type.kind == TYPE_POINTER || is_dependent(suggestion, share->variable))
            return false;
    return true;
}

/* A constant condition can leave an instance without the code, and so without a plan. */
static bool is_indifferent(const Function *instance, const Suggestion *own, guint instances)
{
    return !has_code_in(instance, own) &&
           (!own->definition->cxx || can_be_discarded(source_statement_at(own->definition, own->place)) ||
            needs_no_types(own) || has_same_types(instance, own, instances));
}

/* Whether a guard that names the variables of one compiles for the other. */
static bool have_like_variables(const Function *a, const Function *b)
{
    EACH (Variable, one, a->variables)
        EACH (Variable, other, one->name ? b->variables : NULL)
            if (is_same_place(one->place, other->place) &&
                (one->type.kind != other->type.kind || one->is_reference != other->is_reference) &&
                (one->type.kind >= TYPE_POINTER || other->type.kind >= TYPE_POINTER))
                return false;
    return true;
}

static GPtrArray *joined(Arena *arena, GPtrArray *first, const GPtrArray *second, GEqualFunc equal)
{
    GPtrArray *all = arena_list(arena);
    g_ptr_array_extend(all, first, NULL, NULL);
    EACH (char, element, second)
        if (!g_ptr_array_find_with_equal_func(all, element, equal, NULL))
            g_ptr_array_add(all, element);
    return all;
}

static gboolean is_same_condition(gconstpointer a, gconstpointer b)
{
    return g_str_equal(((const Condition *)a)->text, ((const Condition *)b)->text);
}

static gboolean is_same_assumption(gconstpointer a, gconstpointer b)
{
    return g_str_equal(((const Assumption *)a)->text, ((const Assumption *)b)->text);
}

static gboolean is_same_setting(gconstpointer a, gconstpointer b)
{
    return g_str_equal(((const Setting *)a)->condition, ((const Setting *)b)->condition);
}

/* A guard that follows a pointer is safe only where its instance follows it too. */
static bool can_take_guards(const Suggestion *taker, const GPtrArray *guards, const Suggestion *giver)
{
    EACH (Condition, guard, guards)
        if (!g_ptr_array_find_with_equal_func(taker->guards, guard, is_same_condition, NULL) &&
            (guard->reads_memory || !have_like_variables(taker->function, giver->function)))
            return false;
    return true;
}

static void add_costs(Suggestion *sum, const Suggestion *other)
{
    sum->share = MIN(sum->share + other->share, 1);
    sum->work += other->work;
    sum->critical += other->work > 0 ? other->critical : 0;
    sum->serial += other->serial;
    sum->overhead += other->overhead;
    sum->barriers += other->barriers;
    sum->merges += other->merges;
}

/* One suggestion on the grounds of both; NULL where their edits differ otherwise. */
static Suggestion *merge(const Planner *planner, const Suggestion *own, const Suggestion *other)
{
    Arena *arena = planner->arena;
    Suggestion mine = *own, theirs = *other;
    if (!can_take_guards(own, other->guards, other) || !can_take_guards(other, own->guards, own))
        return NULL;
    mine.guards = theirs.guards = joined(arena, own->guards, other->guards, is_same_condition);
    mine.assumptions = theirs.assumptions =
        joined(arena, own->assumptions, other->assumptions, is_same_assumption);
    mine.doubts = theirs.doubts = joined(arena, own->doubts, other->doubts, NULL);
    mine.settings = theirs.settings = NULL;
    Suggestion *merged = draft_agree(planner, &mine, &theirs);
    merged = merged && joined(arena, own->settings, other->settings, is_same_setting)->len ==
                           MAX(own->settings->len, other->settings->len)
                 ? merged
                 : NULL;
    if (!merged)
        return NULL;
    merged->settings = joined(arena, own->settings, other->settings, is_same_setting);
    merged->evidence = MAX(own->evidence, other->evidence);
    merged->reorders_fp |= other->reorders_fp;
    merged->overreaches |= other->overreaches;
    merged->notes = joined(arena, own->notes, other->notes, g_str_equal);
    merged->statics = joined(arena, own->statics, other->statics, NULL);
    merged->thread_private = joined(arena, own->thread_private, other->thread_private, NULL);
    add_costs(merged, other);
    return merged;
}

static void add_refusal(const Draft *draft, const Suggestion *own, Grounds *grounds)
{
    const char *name = name_of(grounds->arena, draft->function, own->function);
    grounds_block(grounds, REASON_SHARED_TEXT,
                  draft_find(draft, own) ? "the same text is also %s, which needs another patch"
                                         : "the same text is also %s, which must stay as it is",
                  name);
    EACH (Blocked, blocked, draft->blocked)
        if (blocked->kind == own->kind && source_span_holds(own->definition, own->span, blocked->place) &&
            (!own->loop || (blocked->loop && is_same_place(blocked->loop->place, own->loop->place))))
            EACH (Reason, reason, blocked->reasons)
                grounds_add(grounds, reason);
}

static Suggestion *agree_on(const Planner *planner, Suggestion *own, const GPtrArray *drafts,
                            Grounds *grounds)
{
    if (!needs_no_types(own) && has_unlike_spare(planner, own->function, own->span)) {
        grounds_block(
            grounds, REASON_SHARED_TEXT,
            "the same text is also an instance of %s() with other types, which only unused code calls",
            own->function->name);
        return NULL;
    }
    Suggestion *agreed = own;
    EACH (Draft, draft, drafts) {
        if (draft->function == own->function || is_indifferent(draft->function, own, drafts->len))
            continue;
        const Suggestion *other = draft_find(draft, own);
        agreed = other ? merge(planner, agreed, other) : NULL;
        if (!agreed) {
            add_refusal(draft, own, grounds);
            return NULL;
        }
    }
    return agreed;
}

static void doubt_unseen_instances(const Planner *planner, Suggestion *suggestion)
{
    const char *user = outside_instantiator(planner->checker->routines->outside, suggestion->function, NULL);
    if (!user)
        return;
    Grounds *grounds = grounds_new(planner->arena);
    g_ptr_array_add(suggestion->doubts,
                    grounds_doubt(grounds, REASON_SHARED_TEXT,
                                  "%s can make other instances of %s(), which the profile does not hold",
                                  user, suggestion->function->name));
    suggestion->evidence = EVIDENCE_DOUBTFUL;
}

static void adopt(const Planner *planner, Suggestion *own, const GPtrArray *drafts, Grounds *grounds)
{
    Plan *plan = planner->plan;
    Suggestion *agreed = grounds_are_blocked(grounds) ? NULL : agree_on(planner, own, drafts, grounds);
    if (agreed)
        check_far_edits(planner, agreed, grounds);
    if (grounds_are_blocked(grounds)) {
        Planner blocker = *planner;
        blocker.pattern = own->pattern;
        planner_block(&blocker, own->function, own->loop, own->loop ? own->loop->place : own->place,
                      own->work, grounds);
        return;
    }
    doubt_unseen_instances(planner, agreed);
    planner_admit(plan, agreed);
}

static bool has_run(const Function *function, const Loop *loop)
{
    return loop ? loop->entries : function->calls;
}

/* Whether an earlier instance has the last word on it. */
static bool is_settled(const GPtrArray *drafts, const Draft *own, const Suggestion *suggestion)
{
    for (guint i = 0; drafts->pdata[i] != own; i++) {
        const Suggestion *earlier = draft_find(drafts->pdata[i], suggestion);
        if (earlier && has_run(earlier->function, earlier->loop))
            return true;
    }
    return false;
}

static GPtrArray *make_drafts(const Planner *planner, const GPtrArray *instances, bool *is_past_limit)
{
    GPtrArray *drafts = arena_list(planner->arena);
    bool is_wanted = false;
    *is_past_limit = instances->len > (guint)limit(LIMIT_INSTANCES);
    for (int ran = 1; ran >= 0; ran--)
        EACH (Function, instance, instances) {
            if ((instance->calls > 0) != ran || (!ran && (!is_wanted || *is_past_limit)))
                continue;
            Draft *draft = draft_make(planner, instance, planner->checker->routines);
            generic_settle(planner, draft);
            is_wanted |= draft->suggestions->len > 0;
            g_ptr_array_add(drafts, draft);
        }
    return drafts;
}

void instances_plan(const Planner *planner, const GPtrArray *instances)
{
    bool is_past_limit;
    const GPtrArray *drafts = make_drafts(planner, instances, &is_past_limit);
    EACH (Draft, draft, drafts) {
        EACH (Blocked, blocked, draft->blocked)
            if (has_run(draft->function, blocked->loop))
                g_ptr_array_add(planner->plan->blocked, blocked);
        EACH (Suggestion, suggestion, draft->suggestions) {
            Grounds *grounds = grounds_new(planner->arena);
            if (is_past_limit)
                grounds_block_at_limit(grounds, LIMIT_INSTANCES, "the function");
            if (has_run(draft->function, suggestion->loop) && !is_settled(drafts, draft, suggestion))
                adopt(planner, suggestion, drafts, grounds);
        }
    }
}
