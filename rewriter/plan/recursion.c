/* The pattern of a recursion whose sibling calls become tasks.
 *
 * Whether siblings meet through pointers and subscripts is the runs' to tell. The code decides the rest: what
 * has one address at all depths, subscripts from data, and code that never ran. */
#include "plan/recursion.h"

#include "base/each.h"
#include "facts/liveness.h"
#include "facts/restore.h"
#include "facts/route.h"
#include "profile/profile.h"
#include "spell/spell.h"

enum { LEAST_LEVELS = 4, FEW_ENTRIES = 8, DEEP_BUDGET = 4096 };

typedef struct {
    Planner *planner;
    Inquiry *inquiry;
    Region *region;
    RecursionPlan *plan;
    Verdict *verdict;
    GHashTable *spawn_of; /* an Access that runs in a task, to its Spawn */
    GPtrArray *beside;    /* Access: all that can run while a task does */
    double overhead;
} Case;

static Spawn *spawn_of(const Case *c, const Access *access)
{
    return g_hash_table_lookup(c->spawn_of, access);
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
        if (uses && (source_crossing_jump(later, false) || later->kind == SYNTAX_DECLARATION ||
                     !sequence_can_move(later)))
            verdict_block(c->verdict, REASON_EARLY_EXIT, "what follows the call at %s depends on its result",
                          place_text(c->verdict->arena, spawn->call->stmt->place));
        is_after |= later == statement;
    }
}

static void sort_accesses(Case *c)
{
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
        if (owner)
            g_hash_table_insert(c->spawn_of, access, owner);
        if (owner || (has_started && !is_final))
            g_ptr_array_add(c->beside, access);
    }
}

static GPtrArray *accesses_of(const Case *c, const Base *base)
{
    GPtrArray *accesses = arena_list(c->region->arena);
    EACH (Access, access, c->beside)
        if (access->base == base)
            g_ptr_array_add(accesses, access);
    return accesses;
}

static void accuse(Case *c, const Access *first, const Access *second, const Dependence *seen)
{
    verdict_add(c->verdict, conflict_reason(c->inquiry, first, second, WHEN_SAME_PASS, seen));
}

static bool is_declared_in(const Syntax *statement, const Variable *variable)
{
    return source_span_holds(statement->definition, statement->span, variable->place);
}

/* A task reads the function's scalars when it is spawned. One that it writes is its result, or an
 * accumulator. */
static void share_result(Case *c, const Base *base)
{
    const GPtrArray *accesses = accesses_of(c, base);
    const Variable *variable = base->object->variable;
    const Access *write = NULL, *other = NULL;
    const Node *misuse;
    EACH (Access, access, accesses)
        write = access->writes && spawn_of(c, access) && !write ? access : write;
    Spawn *spawn = write ? spawn_of(c, write) : NULL;
    if (!write || (c->plan->loop && is_declared_in(spawn->call->statement, variable)))
        return;
    EACH (Access, access, accesses)
        other = spawn_of(c, access) != spawn || c->plan->loop ? access : other;
    EACH (Access, access, base->accesses)
        EACH (Spawn, each, c->plan->spawns)
            if (access->writes ? is_in_call(c, each->call, access->node)
                               : other && is_in_call(c, each->call, access->node)) {
                accuse(c, write, access, NULL);
                return;
            }
    const Reduction *reduction = other ? reduction_of(c->region, accesses, &misuse) : NULL;
    bool is_all_in_tasks = true;
    EACH (Access, access, accesses)
        is_all_in_tasks = is_all_in_tasks && spawn_of(c, access);
    if (other && (!reduction || reduction->companions->len || !is_all_in_tasks || base->local ||
                  (reduction->reorders_fp && c->planner->plan->options.exact_fp))) {
        accuse(c, write, other, NULL);
        return;
    }
    EACH (Access, access, accesses) {
        array_add_once(spawn_of(c, access)->shared, variable->name);
        spawn_of(c, access)->is_critical |= other != NULL;
    }
    c->verdict->reorders_fp |= reduction && reduction->reorders_fp;
}

/* A subscript that no recursion divides up. */
static bool is_from_data(const Poly *value)
{
    g_autoptr(GPtrArray) atoms = g_ptr_array_new();
    poly_list_atoms(value, atoms);
    EACH (Atom, atom, atoms)
        if (atom->depth > DEPTH_FIXED &&
            (atom->kind == ATOM_LOAD || atom->kind == ATOM_REMAINDER ||
             (atom->kind == ATOM_NODE && (atom->node->op == OP_LOAD || atom->node->op == OP_AND))))
            return true;
    return false;
}

typedef struct {
    const Access *first, *second;
    const Dependence *seen;
} Clash;

static bool run_apart(const Case *c, const Access *a, const Access *b)
{
    return (spawn_of(c, a) || spawn_of(c, b)) && (spawn_of(c, a) != spawn_of(c, b) || c->plan->loop);
}

/* A flow is preferred, since no copy removes it. */
static Clash clash_in_runs(const Case *c, const Base *base)
{
    Clash clash = {NULL, NULL, NULL};
    for (When when = WHEN_SAME_PASS; when <= (c->plan->loop ? WHEN_LATER_PASS : WHEN_SAME_PASS); when++)
        EACH (Observed, observed, observed_dependences(c->inquiry, when)) {
            const Access *source = observed->source, *sink = observed->sink;
            if (sink->base == base && g_ptr_array_find(c->beside, sink, NULL) &&
                (!source || (spawn_of(c, source) && run_apart(c, source, sink))) &&
                (!source || when == WHEN_LATER_PASS || observed->dependence->loop ||
                 spawn_of(c, source) != spawn_of(c, sink)) &&
                (!clash.seen || observed->dependence->kind == DEPENDENCE_RAW))
                clash = (Clash){source, sink, observed->dependence};
        }
    return clash;
}

static Clash clash_in_code(const Case *c, const Base *base, const GPtrArray *accesses, bool only_idle)
{
    bool is_fixed = base->atom->depth == DEPTH_FIXED;
    EACH (Access, write, accesses) {
        if (!write->writes)
            continue;
        if (!node_runs(write->node) && spawn_of(c, write) && !is_fixed)
            return (Clash){write, write, NULL};
        EACH (Access, other, accesses) {
            bool is_idle = !node_runs(write->node) || !node_runs(other->node);
            bool is_certain =
                is_fixed && (is_from_data(write->offset) || (poly_depth(write->offset) == DEPTH_FIXED &&
                                                             poly_depth(other->offset) == DEPTH_FIXED));
            bool frees_early = write->node->frees && !spawn_of(c, write);
            if (run_apart(c, write, other) && (is_idle || (!only_idle && is_certain) || frees_early) &&
                !overlap_plainly_apart(c->region, write->offset, write->size, other))
                return (Clash){write, other, NULL};
        }
    }
    return (Clash){NULL, NULL, NULL};
}

static bool share_accumulators(Case *c, const GPtrArray *accesses)
{
    const Node *misuse;
    const Reduction *reduction = reduction_of(c->region, accesses, &misuse);
    Share *share = sharing_new_share(c->inquiry, SHARE_REDUCTION);
    if (!reduction || reduction->companions->len ||
        (reduction->reorders_fp && c->planner->plan->options.exact_fp) ||
        !home_for_atomics(c->inquiry, accesses, share))
        return false;
    /* An update that holds a call of the function would keep its lock, or be moved. */
    EACH (Declaration, update, share->declarations) {
        EACH (SelfCall, call, c->plan->calls)
            if (update->file == c->region->statement->definition->file &&
                update->span.begin <= call->span.begin && call->span.end <= update->span.end)
                return false;
    }
    g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
    EACH (Access, access, accesses)
        if (access->writes && g_hash_table_add(counted, (void *)access->node->stmt))
            c->overhead += COST_OF_ATOMIC * (double)access->node->stmt->block->count;
    c->verdict->reorders_fp |= reduction->reorders_fp;
    g_ptr_array_add(c->plan->shares, share);
    return true;
}

/* Each spawn must hand the pointer on by its bare name, once. */
static bool find_arguments(Case *c, const Variable *pointer)
{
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
            if (count != 1 || found->in_macro)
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
        !evidence_is_alone(c->inquiry, base->accesses, c->verdict))
        return false;
    bool is_scratch = !(seen.seen && seen.seen->kind == DEPENDENCE_RAW) &&
                      !clash_in_code(c, base, accesses, true).second && (!variable || !variable->type.bits) &&
                      liveness_after(region, base) != LIVENESS_LIVE;
    bool is_restored = task_writes && is_put_back(c, base);
    if (task_writes && !is_scratch && !is_restored)
        return false;
    if (task_writes && !is_restored)
        evidence_observe_scratch(c->inquiry, c->verdict, base);
    Share *share = sharing_new_share(c->inquiry, SHARE_SCRATCH);
    share->copy_in = true;
    if (variable && !variable->is_static) {
        EACH (Spawn, spawn, c->plan->spawns)
            g_ptr_array_add(spawn->carried, (char *)variable->name);
        return route_of(region, accesses).kind == ROUTE_VARIABLE && variable->size <= LARGEST_ON_STACK / 16 &&
               !variable->is_class;
    }
    if (variable) {
        share->declarations = source_declarations(c->planner->plan->sources, variable);
        share->home = HOME_THREAD;
        share->variable = variable;
        if (!share->declarations || variable->function || variable->size > LARGEST_ON_STACK / 16 ||
            variable->is_class || route_of(region, accesses).kind > ROUTE_STATIC ||
            route_of(region, accesses).kind == ROUTE_MIXED || !source_sees(region->statement, variable))
            return false;
    } else if (!home_on_heap(c->inquiry, base->accesses, share) || !share->variable ||
               !find_arguments(c, share->variable)) {
        return false;
    }
    g_ptr_array_add(c->plan->shares, share);
    return true;
}

/* Tells whether the tasks write to it, on the runs' word that they do so apart. */
static bool share_base(Case *c, const Base *base)
{
    const GPtrArray *accesses = accesses_of(c, base);
    const Object *object = base->object;
    bool is_own = object && object->frame && !object->frame->parent, writes = false;
    if (!accesses->len || (base->local && !is_own && (object || base->atom->node->frame->parent)) ||
        (object && object->kind == OBJECT_ERRNO))
        return false;
    Clash seen = clash_in_runs(c, base), clash = seen.second ? seen : clash_in_code(c, base, accesses, false);
    /* What an iteration declares ends before its task runs. */
    bool ends_early = is_own && object->variable->name && c->plan->loop && base->local;
    if ((clash.second || ends_early) &&
        (share_state(c, base, accesses, seen) || (!ends_early && share_accumulators(c, accesses))))
        return false;
    if (clash.second)
        accuse(c, clash.first, clash.second, clash.seen);
    else if (ends_early)
        verdict_block(c->verdict, REASON_NO_PRIVATE_COPY,
                      "`%s' ends with its iteration, while a task may still use it", base->name);
    EACH (Access, access, accesses) {
        EACH (Spawn, spawn, is_own && object->variable->name && spawn_of(c, access) ? c->plan->spawns : NULL)
            if (spawn->call->statement == spawn_of(c, access)->call->statement)
                array_add_once(spawn->shared, object->variable->name);
        writes |= access->writes && spawn_of(c, access) && !is_own;
    }
    return writes;
}

/* A task would get a copy of the object behind a C++ reference. */
static void share_references(Case *c)
{
    EACH (Access, access, c->region->accesses) {
        const Object *object = access->base->object;
        const Spawn *own = spawn_of(c, access);
        if (!own || !object || !object->frame || object->frame->parent || !object->variable->name ||
            !object->variable->is_reference)
            continue;
        if (c->plan->loop && access->base->local)
            verdict_block(c->verdict, REASON_NO_PRIVATE_COPY,
                          "the reference `%s' ends with its iteration, while a task may still use it",
                          access->base->name);
        EACH (Spawn, spawn, c->plan->spawns)
            if (spawn->call->statement == own->call->statement)
                array_add_once(spawn->shared, (char *)object->variable->name);
    }
}

static void hoist_results(Case *c)
{
    EACH (Spawn, spawn, c->plan->loop ? NULL : c->plan->spawns)
        if (!spawn->is_hoisted && spawn->call->statement->kind == SYNTAX_DECLARATION &&
            (spawn->call->statement->definition->c89 ||
             !task_hoist(c->planner, spawn->call->statement, c->plan->replacements, spawn->hoisted)))
            verdict_block(c->verdict, REASON_NOT_EDITABLE,
                          "the declaration at %s cannot be split from its value",
                          place_text(c->verdict->arena, spawn->call->stmt->place));
}

/* The statement that takes the last results must not feed their calls, and scalars that a task's later
 * statements read must be the same as when it is spawned. */
static void check_moved_code(Case *c)
{
    EACH (Access, read, c->beside) {
        const Spawn *spawn = spawn_of(c, read);
        EACH (Access, write, spawn && !read->writes && is_register(read) ? read->base->accesses : NULL) {
            bool is_final = spawn->is_hoisted && !spawn_of(c, write) &&
                            region_span_holds(c->region, spawn->call->statement->span, write->node);
            bool is_passed = !spawn_of(c, write) && spawn->rest->statements->len &&
                             node_root(read->node)->id > spawn->call->stmt->id &&
                             write->node->stmt->id > spawn->call->stmt->id;
            if (write->writes && (is_final || is_passed) && node_is_before(write->node, read->node))
                accuse(c, write, read, NULL);
        }
    }
}

typedef struct {
    double entries, top_work;
    int levels;
} Shape;

static Shape shape_of(const Function *function)
{
    Shape shape = {0, 0, 0};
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

static void examine(Case *c, Shape shape)
{
    const Function *function = c->region->routine->function;
    bool trusts_runs = false;
    sort_accesses(c);
    EACH (Base, base, c->region->bases)
        if (base->object && base->object->in_register)
            share_result(c, base);
        else
            trusts_runs |= share_base(c, base);
    check_moved_code(c);
    share_references(c);
    hoist_results(c);
    evidence_check_code(c->inquiry, (Span){c->plan->first->span.begin, c->plan->last->span.end}, c->verdict);
    EACH (Frame, frame, c->region->routine->frames)
        if (frame->parent && frame->parent->function != function && frame->function == function)
            verdict_block(c->verdict, REASON_NOT_EDITABLE, "%s() also calls itself through %s()",
                          function->name, frame->parent->function->name);
    if (trusts_runs && shape.levels < LEAST_LEVELS)
        verdict_doubt(c->verdict, REASON_TOO_FEW_ITERATIONS, "no run went three levels deep into %s()",
                      function->name);
    else if (trusts_runs)
        evidence_observe(c->inquiry, c->verdict, "sibling calls of %s() do not touch the same data",
                         function->name);
    if (c->verdict->reorders_fp)
        verdict_note(c->verdict,
                     "the calls' results are combined in another order, so their last digits may change");
}

/* Whether the function has storage of its own that a task could point to. */
static bool keeps_storage(const Case *c)
{
    EACH (Base, base, c->region->bases)
        if (base->object && base->object->frame &&
            base->object->frame->function == c->region->routine->function && !base->object->in_register)
            return true;
    return false;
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

static void suggest(Case *c, const Definition *definition, Shape shape)
{
    Planner *planner = c->planner;
    const Function *function = definition->function;
    RecursionPlan *plan = c->plan;
    Suggestion *suggestion =
        planner_suggest(planner, definition, definition->span, function->work, c->verdict);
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
    suggestion->overhead = shape.entries * (COST_OF_REGION + tasks * COST_OF_TASK) + c->overhead;
    planner_claim(suggestion, &(Sharing){.shares = plan->shares}, c->inquiry);
    planner_knob(planner, suggestion, "tasks", arena_printf(planner->arena, "%d", budget), "8", "32", "128",
                 "512", NULL);
}

void plan_recursion(Planner *planner, const Function *function)
{
    Shape shape = shape_of(function);
    const Definition *definition =
        shape.levels > 1 ? source_definition(planner->plan->sources, function, NULL) : NULL;
    Verdict *verdict = verdict_new(planner->arena);
    RecursionPlan *plan = definition ? siblings_find(planner, definition, verdict) : NULL;
    Routine *routine = plan ? routine_of(planner->checker->routines, function) : NULL;
    Region *region = !routine     ? NULL
                     : plan->loop ? g_hash_table_lookup(planner->checker->regions, plan->loop)
                                  : region_of_statements(planner->scratch, routine, plan->first, plan->last);
    if (region && evidence_is_too_large(region)) {
        verdict_block(verdict, REASON_TOO_LARGE, "%s() reaches too much code to be followed", function->name);
        region = NULL;
    }
    Case c = {planner,
              region ? evidence_open(planner->checker, region) : NULL,
              region,
              plan,
              verdict,
              arena_table(planner->scratch),
              arena_list(planner->scratch),
              0};
    if (region)
        examine(&c, shape);
    if (verdict_is_blocked(verdict))
        planner_block(planner, function, NULL, function->place, function->work, verdict);
    else if (region)
        suggest(&c, definition, shape);
}
