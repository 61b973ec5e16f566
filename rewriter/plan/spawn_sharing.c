/* Decides, base by base, how the tasks of a recursion share storage. */
#include "plan/spawning.h"

#include "base/each.h"
#include "facts/depths.h"
#include "facts/route.h"
#include "legal/accumulate.h"
#include "source/copying.h"
#include "source/project.h"
#include "spell/spell.h"

/* A task can take so many bytes of a variable along, in place of waiting for it. */
enum { MOST_TAKEN_ALONG = 64 };
/* Atomic updates are avoided where they add more than one in so many to the work. */
enum { NOTICEABLE_PART = 50 };

static bool is_declared_in(const Syntax *statement, const Variable *variable)
{
    return source_span_holds(statement->definition, statement->span, variable->place);
}

static bool has_task_write(const Spawning *spawning, const GPtrArray *accesses)
{
    EACH (Access, access, accesses)
        if (access->writes && spawning_owner(spawning, access))
            return true;
    return false;
}

/* ---- Accumulators ---- */

/* Only the tasks update it, each after its call. They do so one at a time. */
static bool fold_in_tasks(Spawning *spawning, const GPtrArray *cell)
{
    const Base *base = ((const Access *)cell->pdata[0])->base;
    const Node *misuse;
    EACH (Access, access, cell) {
        const Spawn *spawn = spawning_owner(spawning, access);
        if (!spawn || spawning_is_in_call(spawning, spawn->call, access->node) ||
            (spawn->call->statement->kind == SYNTAX_DECLARATION &&
             !spawning_is_in_rest(spawning, spawn, access->node)))
            return false;
    }
    const Reduction *reduction = reduction_of(spawning->region, cell, &misuse);
    if (!reduction || reduction->companions->len || base->local ||
        !accumulate_in_any_order(spawning->inquiry, cell, reduction, spawning->grounds))
        return false;
    remedy_apply(spawning->inquiry, REMEDY_ATOMIC, cell, NULL);
    EACH (Access, access, cell) {
        Spawn *spawn = spawning_owner(spawning, access);
        *(spawning_is_in_rest(spawning, spawn, access->node) ? &spawn->rest_is_critical
                                                             : &spawn->is_critical) = true;
        if (spawning_own_variable(base))
            array_add_once(spawn->shared, spawning_own_variable(base));
    }
    return true;
}

/* Each thread adds to a part of its own, and hands that in before the team ends. The updates must all stand
 * in the function itself, name one place in the same way on all levels, and be compiled in one unit and
 * instance. */
static bool sum_in_parts(Spawning *spawning, const GPtrArray *accesses, const Reduction *reduction,
                         Share *share)
{
    const Definition *definition = spawning->region->statement->definition;
    const Function *function = definition->function;
    const Access *first = accesses->pdata[0];
    const char *path = NULL, *type = spell_number_type(reduction->type);
    GPtrArray *mentions = arena_list(spawning->planner->arena);
    if (reduction->combiner != COMBINE_ADD || !type || spawning->plan->is_mutual ||
        first->base->atom->depth > DEPTH_FIXED || function->place.file != function->unit->source ||
        source_is_template(spawning->planner->plan->sources, function))
        return false;
    EACH (Access, access, accesses)
        if (access->node->frame->function != function || !access->exact ||
            !poly_is_constant(access->offset, NULL))
            return false;
    EACH (Declaration, update, share->declarations) {
        const Expression *target =
            source_bare(source_expression(definition, update->span))->operands->pdata[0];
        const char *own = source_path(definition, target);
        if (!own || (path && strcmp(own, path) != 0))
            return false;
        path = own;
        Mentions all = source_survey_path(definition->body, definition->body->span, path);
        guint before = mentions->len;
        EACH (Span, mention, all.spans)
            if (update->span.begin <= mention->begin && mention->end <= update->span.end)
                g_ptr_array_add(mentions, mention);
        if (all.is_hidden || mentions->len == before)
            return false;
    }
    *share = (Share){.kind = SHARE_REDUCTION,
                     .home = HOME_TEMPORARY,
                     .original = arena_strdup(spawning->planner->arena, path),
                     .element = type,
                     .mentions = mentions,
                     .declarations = arena_list(spawning->planner->arena)};
    return true;
}

static bool update_atomically(Spawning *spawning, const GPtrArray *accesses)
{
    const Node *misuse;
    const Reduction *reduction = reduction_of(spawning->region, accesses, &misuse);
    Share *share = sharing_new_share(spawning->inquiry, SHARE_REDUCTION);
    if (!reduction || reduction->companions->len || !home_for_atomics(spawning->inquiry, accesses, share))
        return false;
    /* An update that holds a call of the function would keep its lock, or be moved. */
    EACH (Declaration, update, share->declarations) {
        EACH (SelfCall, call, spawning->plan->calls)
            if (update->file == spawning->region->statement->definition->file &&
                update->span.begin <= call->span.begin && call->span.end <= update->span.end)
                return false;
    }
    if (!accumulate_in_any_order(spawning->inquiry, accesses, reduction, spawning->grounds))
        return false;
    double cost = 0;
    g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
    EACH (Access, access, accesses)
        if (access->writes && g_hash_table_add(counted, (void *)access->node->stmt))
            cost += COST_OF_ATOMIC * (double)access->node->stmt->block->count;
    if (cost * NOTICEABLE_PART < spawning->region->routine->function->work ||
        !sum_in_parts(spawning, accesses, reduction, share))
        spawning->overhead += cost;
    g_ptr_array_add(spawning->plan->shares, share);
    remedy_apply(spawning->inquiry, REMEDY_ATOMIC, accesses, NULL);
    return true;
}

/* The compiler chooses the order of the calls in one expression. */
static bool can_take_turns(const RecursionPlan *plan)
{
    for (guint i = 1; i < plan->spawns->len; i++) {
        const SelfCall *call = ((const Spawn *)plan->spawns->pdata[i])->call,
                       *before = ((const Spawn *)plan->spawns->pdata[i - 1])->call;
        if (call->statement == before->statement &&
            (call->is_nested || before->is_nested || call->stmt->id < before->stmt->id))
            return false;
    }
    return plan->is_renamed && !plan->takes_turns;
}

static bool keep_record(Spawning *spawning, const GPtrArray *cell)
{
    RecursionPlan *plan = spawning->plan;
    Region *whole = spawning_whole(spawning);
    Record *record = whole ? record_find(spawning->inquiry, whole, cell, plan->is_mutual) : NULL;
    if (!record || (record->winner && !can_take_turns(plan)))
        return false;
    record_adopt(spawning->inquiry, record);
    g_ptr_array_add(plan->records, record);
    plan->takes_turns |= record->winner != NULL;
    return true;
}

/* Lists of Access: the parts of a base that tasks write, and that have no remedy yet. */
static GPtrArray *open_cells(const Spawning *spawning, const Base *base)
{
    Base open = *base;
    open.accesses = calls_accesses(spawning->calls, base);
    GPtrArray *cells = accumulate_cells(spawning->region, &open);
    for (guint i = cells->len; i-- > 0;)
        if (!has_task_write(spawning, cells->pdata[i]))
            g_ptr_array_remove_index(cells, i);
    return cells;
}

/* ---- Each base ---- */

/* A task reads the function's scalars when it is spawned. One that it writes is its result, or an
 * accumulator. */
static void share_scalar(Spawning *spawning, const Base *base)
{
    const GPtrArray *accesses = calls_accesses(spawning->calls, base);
    const Variable *variable = base->object->variable;
    const Access *write = NULL;
    bool has_others = spawning->plan->loop != NULL;
    EACH (Access, access, accesses)
        write = access->writes && spawning_owner(spawning, access) && !write ? access : write;
    Spawn *spawn = write ? spawning_owner(spawning, write) : NULL;
    if (!write ||
        (!spawn->is_hoisted && !spawn->is_declared_apart && is_declared_in(spawn->call->statement, variable)))
        return;
    EACH (Access, access, accesses)
        has_others |=
            spawning_owner(spawning, access) != spawn && !calls_prepares(spawning->calls, access, write);
    if (has_others && spawn_state_take_result(spawning, base))
        return;
    if (!spawning->plan->loop && variable->name && spawning_ends_before_wait(spawning, base))
        spawning_object_to_end(spawning, base);
    EACH (Access, access, base->accesses)
        EACH (Spawn, each, spawning->plan->spawns)
            if ((access->writes || has_others) && spawning_is_in_call(spawning, each->call, access->node)) {
                spawning_object_to(spawning, write, access);
                return;
            }
    if (has_others)
        fold_in_tasks(spawning, accesses);
    else
        array_add_once(spawn->shared, variable);
}

/* Whether only the arguments read it, so that the task's own copy serves. */
static bool is_taken_along(const Spawning *spawning, const Base *base)
{
    const Variable *variable = base->object->variable;
    EACH (Access, access, calls_accesses(spawning->calls, base))
        if (access->writes ||
            (spawning_owner(spawning, access) &&
             (depths_is_deeper(access->node) ||
              !source_mentions(spawning_owner(spawning, access)->call->statement, variable)->len)))
            return false;
    return route_of(spawning->region, base->accesses).kind == ROUTE_VARIABLE && !variable->is_class &&
           !variable->rank && !base->object->escapes && variable->size >= 0 &&
           variable->size <= MOST_TAKEN_ALONG;
}

static void share_variable(Spawning *spawning, const Base *base)
{
    if (!spawning_own_variable(base) || is_taken_along(spawning, base))
        return;
    EACH (Access, access, calls_accesses(spawning->calls, base)) {
        const Spawn *own = spawning_owner(spawning, access);
        EACH (Spawn, spawn, own ? spawning->plan->spawns : NULL)
            if (spawn->call->statement == own->call->statement)
                array_add_once(spawn->shared, base->object->variable);
    }
}

static void share_storage(Spawning *spawning, const Base *base)
{
    const GPtrArray *accesses = calls_accesses(spawning->calls, base);
    Clash clash = calls_clash(spawning->calls, base);
    bool in_task = spawning->plan->loop && accesses->len;
    EACH (Access, access, accesses)
        in_task |= spawning_owner(spawning, access) != NULL;
    bool ends_early = in_task && spawning_own_variable(base) && spawning_ends_before_wait(spawning, base);
    if ((clash.second || ends_early) &&
        (spawn_state_take_result(spawning, base) || spawn_state_copy(spawning, base, clash)))
        return;
    if (ends_early && !clash.second)
        spawning_object_to_end(spawning, base);
    share_variable(spawning, base);
    EACH (GPtrArray, cell, clash.second && !ends_early ? open_cells(spawning, base) : NULL)
        if (!fold_in_tasks(spawning, cell))
            update_atomically(spawning, cell);
}

static bool can_point_to(const Spawn *spawn, const Variable *reference)
{
    EACH (Syntax, later, spawn->rest->statements)
        if (!source_can_rename(later, reference))
            return false;
    return reference->is_reference && !is_declared_in(spawn->call->statement, reference) &&
           source_can_rename(spawn->call->statement, reference);
}

/* A task would get a copy of the object behind a C++ reference, and of an array of run-time length. */
static void share_reference(Spawning *spawning, const Access *access, bool is_waited_for)
{
    const Variable *variable = spawning_own_variable(access->base);
    const Spawn *own = spawning_owner(spawning, access);
    if (!own || !variable || !(variable->is_reference || variable->is_vla) ||
        g_ptr_array_find(own->carried, variable, NULL))
        return;
    bool ends_early = spawning_ends_before_wait(spawning, access->base);
    bool is_pointed = (ends_early || !is_waited_for) && can_point_to(own, variable);
    if (ends_early && !is_pointed)
        spawning_object_to_end(spawning, access->base);
    EACH (Spawn, spawn, spawning->plan->spawns)
        if (spawn->call->statement == own->call->statement)
            array_add_once(is_pointed ? spawn->pointed : spawn->shared, variable);
}

static bool is_scalar(const Base *base)
{
    return base->object && base->object->in_register;
}

void spawn_sharing_choose(Spawning *spawning)
{
    /* A record comes first, since it takes its companions along. */
    EACH (Base, base, spawning->region->bases)
        EACH (GPtrArray, cell,
              !is_scalar(base) && !base->local && calls_clash(spawning->calls, base).second
                  ? open_cells(spawning, base)
                  : NULL)
            if (!g_hash_table_contains(spawning->inquiry->settled, cell->pdata[0]))
                keep_record(spawning, cell);
    EACH (Base, base, spawning->region->bases)
        spawn_state_copy_container(spawning, base);
    EACH (Base, base, spawning->region->bases)
        (is_scalar(base) ? share_scalar : share_storage)(spawning, base);
    EACH (Access, access, spawning->region->accesses)
        share_reference(spawning, access, spawning->plan->needs_wait);
    EACH (Record, record, spawning->plan->records)
        record_check_effects(spawning->inquiry, record);
}
