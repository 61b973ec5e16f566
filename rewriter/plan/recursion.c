/* The pattern of a recursion whose sibling calls become tasks: each call is a group, and none waits. */
#include "plan/recursion.h"

#include "base/each.h"
#include "facts/liveness.h"
#include "facts/restore.h"
#include "legal/accumulate.h"
#include "legal/calls.h"
#include "legal/frame.h"
#include "plan/unset.h"
#include "profile/profile.h"
#include "legal/copy.h"
#include "source/copying.h"

enum { FEW_ENTRIES = 8, DEEP_BUDGET = 4096 };

typedef struct {
    Planner *planner;
    Inquiry *inquiry;
    Region *region;
    RecursionPlan *plan;
    Grounds *grounds;
    Calls *calls;
    double overhead;
} Case;

static Spawn *spawn_of(const Case *c, const Access *access)
{
    int index = calls_task_of(c->calls, access);
    return index < 0 ? NULL : c->plan->spawns->pdata[index];
}

static bool is_in_call(const Case *c, const SelfCall *call, const Node *node)
{
    /* The result of a call that can throw is copied by a later statement at the same place. */
    bool takes_result = !node->frame->parent && node->op == OP_STORE && !node->library &&
                        (node->stmt == call->stmt || (node->object && node->object->in_register &&
                                                      node->stmt && node->stmt->id > call->stmt->id));
    return !takes_result && (node_root(node) == call->stmt || region_span_holds(c->region, call->span, node));
}

static bool is_register(const Access *access)
{
    return access->base->object && access->base->object->in_register;
}

/* A statement that goes with a call moves up past those between, which must not skip it or declare for it. */
static bool can_join_call(const Spawn *spawn, const Syntax *moved)
{
    const Syntax *call = spawn->call->statement;
    EACH (Syntax, between, call->parent->children)
        if (between->span.begin >= call->span.end && between->span.end <= moved->span.begin &&
            (source_crossing_jump(between, false) || source_declares_for(between, moved)))
            return false;
    return !source_crossing_jump(moved, false) && moved->kind != SYNTAX_DECLARATION && graph_can_move(moved);
}

/* In a loop, the statements after a call that use its result go with it. */
static void find_rest(Case *c, Spawn *spawn)
{
    const Syntax *statement = spawn->call->statement;
    bool is_after = false;
    EACH (Syntax, later,
          c->plan->loop && statement->kind == SYNTAX_DECLARATION ? statement->parent->children : NULL) {
        bool uses = false;
        EACH (Declarator, declarator, is_after ? source_declarators(statement) : NULL) {
            const Variable *variable = task_variable(statement, declarator);
            uses |= !variable || source_mentions(later, variable)->len;
        }
        if (uses)
            g_ptr_array_add(spawn->rest->statements, later);
        if (uses && !can_join_call(spawn, later))
            grounds_block(c->grounds, REASON_EARLY_EXIT, "what follows the call at %s depends on its result",
                          place_text(c->grounds->arena, spawn->call->stmt->place));
        is_after |= later == statement;
    }
}

static Calls *sort_accesses(Case *c, int levels)
{
    guint count = c->plan->spawns->len;
    GPtrArray **accesses = ARENA_ARRAY(c->region->arena, GPtrArray *, count + 1);
    for (guint i = 0; i <= count; i++)
        accesses[i] = arena_list(c->region->arena);
    EACH (Spawn, spawn, c->plan->spawns)
        find_rest(c, spawn);
    bool has_started = c->plan->loop != NULL;
    EACH (Access, access, c->region->accesses) {
        Spawn *owner = NULL;
        bool is_final = false;
        EACH (Spawn, spawn, c->plan->spawns) {
            bool in_statement = region_span_holds(c->region, spawn->call->statement->span, access->node);
            EACH (Syntax, later, spawn->rest->statements)
                in_statement |= region_span_holds(c->region, later->span, access->node);
            owner = is_in_call(c, spawn->call, access->node) || (in_statement && !spawn->is_hoisted) ? spawn
                                                                                                     : owner;
            is_final |= in_statement && spawn->is_hoisted;
        }
        /* What comes before a nested call may compute an argument. */
        EACH (Spawn, spawn, is_final && !owner ? c->plan->spawns : NULL)
            if (spawn->call->is_nested && node_root(access->node)->id < spawn->call->stmt->id) {
                is_final = false;
                has_started = true;
            }
        has_started |= owner != NULL;
        guint index = count;
        if (g_ptr_array_find(c->plan->spawns, owner, &index) || (has_started && !is_final))
            g_ptr_array_add(accesses[index], access);
    }
    return calls_new(c->inquiry, accesses, (int)count, levels,
                     (Span){c->plan->first->span.begin, c->plan->last->span.end});
}

static void object_to(Case *c, const Access *first, const Access *second)
{
    grounds_add(c->grounds, conflict_reason(c->inquiry, first, second, WHEN_SAME_PASS, NULL));
}

static bool is_declared_in(const Syntax *statement, const Variable *variable)
{
    return source_span_holds(statement->definition, statement->span, variable->place);
}

/* Whether a place lies in a block inside the statements with the calls. Such a block ends before the wait. */
static bool is_in_inner_block(const Case *c, Place place)
{
    const Syntax *first = c->plan->first, *last = c->plan->last;
    const Syntax *statement = source_statement_at(first->definition, place);
    return first != last && statement &&
           source_span_holds(first->definition, (Span){first->span.begin, last->span.end}, place) &&
           (statement->parent != first->parent || statement->children->len);
}

/* Whether storage of the function's own ends before the tasks are waited for. */
static bool ends_before_wait(const Case *c, const Base *base)
{
    if (c->plan->loop)
        return base->local;
    if (base->object && base->object->variable->name)
        return is_in_inner_block(c, base->object->variable->place);
    EACH (Access, access, base->accesses)
        if (!spawn_of(c, access) && node_root(access->node) &&
            is_in_inner_block(c, node_root(access->node)->place))
            return true;
    return false;
}

static void object_to_end(Case *c, const Base *base)
{
    grounds_block(c->grounds, REASON_NO_PRIVATE_COPY, "`%s' ends with its %s, while a task may still use it",
                  base->name, c->plan->loop ? "iteration" : "block");
}

/* A task reads the function's scalars when it is spawned. One that it writes is its result, or an
 * accumulator. */
static void share_result(Case *c, const Base *base)
{
    const GPtrArray *accesses = calls_accesses(c->calls, base);
    const Variable *variable = base->object->variable;
    const Access *write = NULL, *other = NULL;
    const Node *misuse;
    EACH (Access, access, accesses)
        write = access->writes && spawn_of(c, access) && !write ? access : write;
    Spawn *spawn = write ? spawn_of(c, write) : NULL;
    if (!write || (c->plan->loop && is_declared_in(spawn->call->statement, variable)))
        return;
    if (!c->plan->loop && variable->name && ends_before_wait(c, base))
        object_to_end(c, base);
    EACH (Access, access, accesses)
        other = spawn_of(c, access) != spawn || c->plan->loop ? access : other;
    EACH (Access, access, base->accesses)
        EACH (Spawn, each, c->plan->spawns)
            if (access->writes ? is_in_call(c, each->call, access->node)
                               : other && is_in_call(c, each->call, access->node)) {
                object_to(c, write, access);
                return;
            }
    const Reduction *reduction = other ? reduction_of(c->region, accesses, &misuse) : NULL;
    bool is_all_in_tasks = true;
    EACH (Access, access, accesses)
        is_all_in_tasks = is_all_in_tasks && spawn_of(c, access);
    if (other && (!reduction || reduction->companions->len || !is_all_in_tasks || base->local ||
                  !accumulate_in_any_order(c->inquiry, accesses, reduction, c->grounds)))
        return;
    if (other)
        remedy_apply(c->inquiry, REMEDY_ATOMIC, accesses, NULL);
    EACH (Access, access, accesses) {
        array_add_once(spawn_of(c, access)->shared, variable);
        spawn_of(c, access)->is_critical |= other != NULL;
    }
}

static bool share_accumulators(Case *c, const GPtrArray *accesses)
{
    const Node *misuse;
    const Reduction *reduction = reduction_of(c->region, accesses, &misuse);
    Share *share = sharing_new_share(c->inquiry, SHARE_REDUCTION);
    if (!reduction || reduction->companions->len || !home_for_atomics(c->inquiry, accesses, share))
        return false;
    /* An update that holds a call of the function would keep its lock, or be moved. */
    EACH (Declaration, update, share->declarations) {
        EACH (SelfCall, call, c->plan->calls)
            if (update->file == c->region->statement->definition->file &&
                update->span.begin <= call->span.begin && call->span.end <= update->span.end)
                return false;
    }
    if (!accumulate_in_any_order(c->inquiry, accesses, reduction, c->grounds))
        return false;
    g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
    EACH (Access, access, accesses)
        if (access->writes && g_hash_table_add(counted, (void *)access->node->stmt))
            c->overhead += COST_OF_ATOMIC * (double)access->node->stmt->block->count;
    g_ptr_array_add(c->plan->shares, share);
    remedy_apply(c->inquiry, REMEDY_ATOMIC, accesses, NULL);
    return true;
}

/* Each spawn must hand the pointer on by its bare name, once. */
static bool find_arguments(Case *c, const Variable *pointer)
{
    bool is_array = pointer->type.kind != TYPE_POINTER || pointer->is_vla;
    for (int adds = 0; adds < 2; adds++)
        EACH (Spawn, spawn, c->plan->spawns) {
            const Expression *found = NULL;
            int count = 0;
            EACH (Expression, mention, source_mentions(spawn->call->statement, pointer))
                if (spawn->call->span.begin <= mention->span.begin &&
                    mention->span.end <= spawn->call->span.end) {
                    found = mention;
                    count++;
                }
            if (count != 1 || found->in_macro ||
                (is_array && source_survey(spawn->call->statement, spawn->call->span, pointer).is_whole))
                return false;
            if (adds)
                g_ptr_array_add(spawn->arguments, (Span *)&found->span);
        }
    return true;
}

static bool is_put_back(Case *c, const Base *base)
{
    const Syntax *body = c->region->statement->definition->body;
    Region *whole = region_of_statements(c->region->arena, c->region->routine, body->children->pdata[0],
                                         body->children->pdata[body->children->len - 1]);
    EACH (Base, same, whole ? whole->bases : NULL)
        if (same->atom->node && node_is_same(same->atom->node, base->atom->node))
            return restore_is_complete(whole, same);
    return false;
}

/* Each task gets a copy of a search's state, if no sibling needs what it leaves there. */
static bool share_state(Case *c, const Base *base, const GPtrArray *accesses, Clash seen)
{
    Region *region = c->region;
    const Variable *variable = base->object ? base->object->variable : NULL;
    bool task_writes = false;
    EACH (Access, access, accesses) {
        task_writes |= access->writes && spawn_of(c, access);
        if (access->node->stream || access->node->frees ||
            (spawn_of(c, access) && !is_in_call(c, spawn_of(c, access)->call, access->node)))
            return false;
    }
    if (base->atom->depth > DEPTH_FIXED || !base->atom->node || (base->object && !variable) ||
        !evidence_is_alone(c->inquiry, base->accesses, c->grounds))
        return false;
    /* The runs can vouch for scratch only where the calls met in them. */
    bool is_scratch = (seen.seen ? seen.seen->kind != DEPENDENCE_RAW : !seen.second) &&
                      !calls_clash_unseen(c->calls, base) && (!variable || !variable->type.bits) &&
                      liveness_after(region, base) != LIVENESS_LIVE;
    bool is_restored = task_writes && is_put_back(c, base);
    if (task_writes && !is_scratch && !is_restored)
        return false;
    if (task_writes && !is_restored)
        evidence_observe_scratch(c->inquiry, c->grounds, base);
    Share *share = sharing_new_share(c->inquiry, SHARE_SCRATCH);
    if (!copy_for_task(c->inquiry, base, accesses, share) ||
        (share->home == HOME_HEAP && !find_arguments(c, share->variable)))
        return false;
    if (share->home != HOME_CLAUSE)
        g_ptr_array_add(c->plan->shares, share);
    else
        EACH (Spawn, spawn, c->plan->spawns)
            g_ptr_array_add(spawn->carried, (Variable *)variable);
    return true;
}

static void share_base(Case *c, const Base *base)
{
    const GPtrArray *accesses = calls_accesses(c->calls, base);
    const Object *object = base->object;
    bool is_own = object && object->frame && !object->frame->parent && object->variable->name;
    Clash clash = calls_clash(c->calls, base);
    bool in_task = c->plan->loop && accesses->len;
    EACH (Access, access, accesses)
        in_task |= spawn_of(c, access) != NULL;
    bool ends_early = in_task && is_own && ends_before_wait(c, base);
    if ((clash.second || ends_early) && share_state(c, base, accesses, clash)) {
        remedy_apply(c->inquiry, REMEDY_RESTORED, accesses, NULL);
        return;
    }
    if (clash.second && !ends_early && share_accumulators(c, accesses))
        return;
    if (ends_early && !clash.second)
        object_to_end(c, base);
    EACH (Access, access, accesses)
        EACH (Spawn, spawn, c->plan->spawns)
            if (is_own && spawn_of(c, access) &&
                spawn->call->statement == spawn_of(c, access)->call->statement)
                array_add_once(spawn->shared, object->variable);
}

/* A task would get a copy of the object behind a C++ reference, and of an array of run-time length. */
static void share_references(Case *c)
{
    EACH (Access, access, c->region->accesses) {
        const Object *object = access->base->object;
        const Spawn *own = spawn_of(c, access);
        if (!own || !object || !object->frame || object->frame->parent || !object->variable->name ||
            !(object->variable->is_reference || object->variable->is_vla))
            continue;
        if (ends_before_wait(c, access->base))
            object_to_end(c, access->base);
        EACH (Spawn, spawn, c->plan->spawns)
            if (spawn->call->statement == own->call->statement)
                array_add_once(spawn->shared, object->variable);
    }
}

/* No clause copies an array of run-time length for a task, whichever pointer leads to it. */
static void check_sized_arrays(Case *c)
{
    EACH (Access, access, c->region->accesses) {
        const Node *block = access->base->atom->node;
        if (block && node_allocates(block) && block->library->flags & LIBC_ON_STACK &&
            !block->frame->parent && spawn_of(c, access) &&
            (c->plan->loop ? access->base->local : is_in_inner_block(c, node_place(block))))
            object_to_end(c, access->base);
    }
}

/* No clause can name a compound literal, or what a structured binding stands for. */
static void check_unnamed_storage(Case *c)
{
    EACH (Base, base, c->region->bases) {
        const Object *object = base->object;
        bool is_unnamed = object && object->frame && !object->frame->parent && !object->variable->name;
        bool in_task = false, outside = false;
        EACH (Access, access, is_unnamed && ends_before_wait(c, base) ? base->accesses : NULL) {
            in_task |= spawn_of(c, access) != NULL;
            outside |= spawn_of(c, access) == NULL;
        }
        if (in_task && outside)
            grounds_block(c->grounds, REASON_NO_PRIVATE_COPY,
                          "an object with no name ends with its block, while a task may still use it");
    }
}

static void hoist_results(Case *c)
{
    EACH (Spawn, spawn, c->plan->spawns) {
        const Syntax *statement = spawn->call->statement;
        spawn->is_declared_apart =
            !c->plan->loop && !spawn->is_hoisted && statement->kind == SYNTAX_DECLARATION;
        if (spawn->is_declared_apart && !task_can_hoist(statement))
            grounds_block(c->grounds, REASON_NOT_EDITABLE,
                          "the declaration at %s cannot be split from its value",
                          place_text(c->grounds->arena, spawn->call->stmt->place));
    }
}

/* The statement that takes the last results must not feed their calls, and scalars that a task's later
 * statements read must be the same as when it is spawned. */
static void check_moved_code(Case *c)
{
    EACH (Access, read, c->region->accesses) {
        const Spawn *spawn = spawn_of(c, read);
        EACH (Access, write, spawn && !read->writes && is_register(read) ? read->base->accesses : NULL) {
            bool is_final = spawn->is_hoisted && !spawn_of(c, write) &&
                            region_span_holds(c->region, spawn->call->statement->span, write->node);
            bool is_passed = !spawn_of(c, write) && spawn->rest->statements->len &&
                             node_root(read->node)->id > spawn->call->stmt->id &&
                             write->node->stmt->id > spawn->call->stmt->id;
            if (write->writes && (is_final || is_passed) && node_is_before(write->node, read->node))
                object_to(c, write, read);
        }
    }
}

static bool is_named_by_call(const SelfCall *call, const Variable *variable)
{
    if (!variable)
        return true;
    Mentions mentions = source_survey(call->statement, call->span, variable);
    return mentions.spans->len || mentions.is_hidden;
}

/* The calls of the last statement run before all the rest of it, so they must need nothing that it declares
 * or stores ahead of them, and change no variable that it has read by then. */
static void check_hoisted_call(Case *c, const Spawn *spawn)
{
    const Syntax *statement = spawn->call->statement;
    GPtrArray *ahead = arena_list(c->region->arena), *own = arena_list(c->region->arena);
    EACH (Declarator, declarator,
          statement->kind == SYNTAX_DECLARATION ? source_declarators(statement) : NULL)
        if (is_named_by_call(spawn->call, task_variable(statement, declarator)))
            grounds_block(c->grounds, REASON_NOT_EDITABLE, "the call at %s needs `%s' of its own declaration",
                          place_text(c->grounds->arena, spawn->call->stmt->place), declarator->name);
    EACH (Access, access, c->region->accesses)
        if (spawn_of(c, access) == spawn)
            g_ptr_array_add(own, access);
    EACH (Access, access, evidence_accesses(c->inquiry, statement->span)) {
        const Object *object = access->base->object;
        bool is_named = object && object->variable && object->variable->name;
        if (!spawn_of(c, access) && !is_register(access) &&
            node_root(access->node)->id < spawn->call->stmt->id &&
            (is_named || (access->writes && !access->base->local)))
            g_ptr_array_add(ahead, access);
    }
    EACH (Conflict, conflict, evidence_conflicts(c->inquiry, ahead, own, WHEN_SAME_PASS, c->grounds))
        grounds_add(c->grounds, conflict->reason);
}

typedef struct {
    double entries, top_work;
    int levels;
} Outline;

static Outline shape_of(const Function *function)
{
    Outline shape = {0, 0, 0};
    EACH (Context, context, function->contexts) {
        int level = 0;
        for (const Context *at = context; at && at->function == function; at = at->parent)
            level++;
        shape.levels = MAX(shape.levels, level);
        shape.entries += level == 1 && !context->flat ? (double)context->calls : 0;
        shape.top_work += level == 1 && !context->flat ? context->work : level == 2 ? -context->work : 0;
    }
    shape.entries = MAX(shape.entries, 1);
    return shape;
}

/* The spawning thread runs the last group, and so keeps the order of its passes. */
static const Verdict *examine(Case *c, Outline shape)
{
    const Function *function = c->region->routine->function;
    c->calls = sort_accesses(c, shape.levels);
    EACH (Base, base, c->region->bases)
        if (base->object && base->object->in_register)
            share_result(c, base);
        else
            share_base(c, base);
    check_moved_code(c);
    EACH (Spawn, spawn, c->plan->spawns)
        if (spawn->is_hoisted)
            check_hoisted_call(c, spawn);
    share_references(c);
    check_sized_arrays(c);
    check_unnamed_storage(c);
    hoist_results(c);
    EACH (Frame, frame, c->region->routine->frames)
        if (frame->parent && frame->parent->function != function && frame->function == function)
            grounds_block(c->grounds, REASON_NOT_EDITABLE, "%s() also calls itself through %s()",
                          function->name, frame->parent->function->name);
    Schedule *schedule = schedule_new(c->calls->graph);
    for (int i = 0; i <= c->calls->count; i++)
        schedule_add(schedule, PIECE(i), 0, i == c->calls->count);
    return check_schedule(schedule);
}

/* Whether the function has storage of its own that a task could point to. */
static bool keeps_storage(const Case *c)
{
    EACH (Base, base, c->region->bases)
        if (base->object && base->object->frame &&
            base->object->frame->function == c->region->routine->function && !base->object->in_register)
            return true;
    return frame_grows(c->region->routine->function);
}

/* A thread that waits runs only its own children, and so may idle beside an uneven half. */
static bool needs_wait(const RecursionPlan *plan)
{
    EACH (Spawn, spawn, plan->spawns)
        if (spawn->shared->len || spawn->carried->len ||
            spawn->call->statement->span.end - spawn->call->statement->span.begin >
                spawn->call->span.end - spawn->call->span.begin + 1)
            return true;
    for (const Syntax *at = plan->last; at->parent; at = at->parent)
        if (at->parent->kind == SYNTAX_BLOCK
                ? at != at->parent->children->pdata[at->parent->children->len - 1]
                : at->parent->kind != SYNTAX_IF)
            return true;
    return plan->result || plan->shares->len || plan->calls->len > plan->spawns->len ||
           plan->last->definition->cxx;
}

/* A task copies each scalar that it names, even one that it reads only where that has a value. */
static void claim_unset(const Case *c, Suggestion *suggestion)
{
    Arena *arena = c->planner->arena;
    GPtrArray *unset = arena_list(arena);
    EACH (Access, access, c->region->accesses)
        if (spawn_of(c, access) && !access->writes && is_register(access) && !access->node->frame->parent &&
            access->base->object->variable->name && unset_reaches(access->node))
            unset_add(arena, unset, suggestion->definition, access->base->object->variable);
    unset_claim(arena, suggestion, unset);
}

static void suggest(Case *c, const Definition *definition, Outline shape, const Verdict *verdict)
{
    Planner *planner = c->planner;
    const Function *function = definition->function;
    RecursionPlan *plan = c->plan;
    Suggestion *suggestion = planner_suggest(planner, definition, definition->span, function->work, verdict);
    double spawned = 0, each = function->work / shape.entries;
    EACH (Spawn, spawn, plan->spawns)
        spawned += (double)spawn->call->stmt->block->count;
    plan->branching =
        (int)CLAMP(plan->loop ? spawned / (double)plan->loop->entries + 0.5 : plan->spawns->len, 2, 16);
    /* Calls near the top of a search have more children than the mean tells. */
    plan->branching =
        plan->loop ? MAX(plan->branching, (int)MIN(plan->loop->most_trips / 2, 8)) : plan->branching;
    int tasks = each > 20000.0 * COST_OF_TASK ? 128 : each > 300.0 * COST_OF_TASK ? 32 : 8;
    plan->needs_wait = needs_wait(plan) || keeps_storage(c);
    /* Halving a budget does not halve uneven work. Tasks that nobody waits for are cheap, so a recursion that
     * starts seldom goes deep. */
    int budget = !plan->needs_wait && shape.entries < FEW_ENTRIES ? DEEP_BUDGET : tasks;
    suggestion->place = function->place;
    suggestion->construct = "recursive tasks";
    suggestion->detail = plan;
    suggestion->serial = MAX(shape.top_work, 0);
    suggestion->critical = MAX(2 * suggestion->serial, function->work / 64);
    suggestion->barriers = shape.entries;
    suggestion->overhead = shape.entries * (COST_OF_REGION + tasks * COST_OF_TASK) + c->overhead;
    planner_claim(suggestion, &(Sharing){.shares = plan->shares}, c->inquiry);
    claim_unset(c, suggestion);
    planner_knob(planner, suggestion, "tasks", arena_printf(planner->arena, "%d", budget), "8", "32", "128",
                 "512", NULL);
}

void plan_recursion(Planner *planner, const Function *function)
{
    Outline shape = shape_of(function);
    const Definition *definition =
        shape.levels > 1 ? source_definition(planner->plan->sources, function, NULL) : NULL;
    Grounds *grounds = grounds_new(planner->arena);
    RecursionPlan *plan = definition ? siblings_find(planner, definition, grounds) : NULL;
    Routine *routine = plan ? routine_of(planner->checker->routines, function) : NULL;
    Region *region = !routine     ? NULL
                     : plan->loop ? g_hash_table_lookup(planner->checker->regions, plan->loop)
                                  : region_of_statements(planner->scratch, routine, plan->first, plan->last);
    if (region && (evidence_is_too_large(region) || plan->spawns->len >= MOST_PIECES)) {
        if (evidence_is_too_large(region))
            grounds_block_at_limit(grounds, evidence_passed_limit(region), "the recursion");
        else
            grounds_block(grounds, REASON_TOO_LARGE, "the recursion is past the limit of %d calls",
                          MOST_PIECES - 1);
        region = NULL;
    }
    if (!region) {
        if (grounds_are_blocked(grounds))
            planner_block(planner, function, NULL, function->place, function->work, grounds);
        return;
    }
    Inquiry *inquiry = evidence_open(planner->checker, region);
    Case c = {planner, inquiry, region, plan, inquiry->grounds, NULL, 0};
    const Verdict *verdict = examine(&c, shape);
    if (verdict_is_blocked(verdict))
        planner_block(planner, function, NULL, function->place, function->work, verdict_grounds(verdict));
    else
        suggest(&c, definition, shape, verdict);
}
