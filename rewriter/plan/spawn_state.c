/* Storage of which each task of a recursion has its own. That is right if no task needs what another leaves
 * there, and the spawning thread needs nothing that a task leaves:
 *
 * - state that every call puts back as it found it;
 * - scratch state, through which the runs saw no value flow from a call to a sibling;
 * - a variable that takes a result, and that only the rest of the same task reads. */
#include "plan/spawning.h"

#include "base/each.h"
#include "facts/depths.h"
#include "facts/liveness.h"
#include "facts/outputs.h"
#include "facts/restore.h"
#include "legal/copy.h"
#include "legal/named.h"
#include "source/copying.h"

/* Each spawn must hand the pointer on by its bare name, once. */
static bool find_arguments(Spawning *spawning, const Variable *pointer)
{
    bool is_array = pointer->type.kind != TYPE_POINTER || pointer->is_vla;
    for (int adds = 0; adds < 2; adds++)
        EACH (Spawn, spawn, spawning->plan->spawns) {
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

static bool is_put_back(Spawning *spawning, const Base *base)
{
    Region *whole = spawning_whole(spawning);
    const Base *same = whole ? depths_same_base(whole, base) : NULL;
    return same && restore_is_complete(whole, same);
}

static bool tasks_write(const Spawning *spawning, const Base *base)
{
    EACH (Access, access, base->accesses)
        if (access->writes && spawning_owner(spawning, access))
            return true;
    return false;
}

/* A copy takes the original's place only inside the calls. */
static bool is_used_in_calls(const Spawning *spawning, const Base *base)
{
    EACH (Access, access, base->accesses) {
        const Spawn *spawn = spawning_owner(spawning, access);
        if (access->node->stream || (spawn && !spawning_is_in_call(spawning, spawn->call, access->node)))
            return false;
    }
    return true;
}

/* The runs can vouch for scratch only where the calls met in them. */
static bool is_scratch(Spawning *spawning, const Base *base, Clash seen)
{
    const Variable *variable = base->object ? base->object->variable : NULL;
    return (seen.seen ? seen.seen->kind != DEPENDENCE_RAW : !seen.second) &&
           !calls_clash_unseen(spawning->calls, base) && (!variable || !variable->type.bits) &&
           liveness_after(spawning->region, base) != LIVENESS_LIVE;
}

/* Tells whether no sibling needs what a task leaves, and adds to `grounds` what that rests on. */
static bool leaves_siblings_alone(Spawning *spawning, const Base *base, Clash seen, Grounds *grounds)
{
    EACH (Access, access, calls_accesses(spawning->calls, base))
        if (access->node->frees)
            return false;
    if (!tasks_write(spawning, base) || is_put_back(spawning, base))
        return true;
    evidence_observe_scratch(spawning->inquiry, grounds, base);
    return is_scratch(spawning, base, seen);
}

bool spawn_state_copy(Spawning *spawning, const Base *base, Clash seen)
{
    const GPtrArray *accesses = calls_accesses(spawning->calls, base);
    const Variable *variable = base->object ? base->object->variable : NULL;
    Grounds *grounds = grounds_new(spawning->planner->arena);
    if (!is_used_in_calls(spawning, base) || base->atom->depth > DEPTH_FIXED || !base->atom->node ||
        (base->object && !variable) || !evidence_is_alone(spawning->inquiry, base->accesses, grounds) ||
        !leaves_siblings_alone(spawning, base, seen, grounds))
        return false;
    Share *share = sharing_new_share(spawning->inquiry, SHARE_SCRATCH);
    if (!copy_for_task(spawning->inquiry, base, accesses, share) ||
        (share->home == HOME_HEAP && !find_arguments(spawning, share->variable)))
        return false;
    if (share->home != HOME_CLAUSE)
        g_ptr_array_add(spawning->plan->shares, share);
    else
        EACH (Spawn, spawn, spawning->plan->spawns)
            g_ptr_array_add(spawn->carried, (Variable *)variable);
    remedy_apply(spawning->inquiry, REMEDY_RESTORED, accesses, grounds);
    return true;
}

/* ---- Containers ---- */

/* Every call gets the container in its own place, and nothing else that could lead into it. */
static bool is_handed_down(const Spawning *spawning, const Base *base, const GPtrArray *storage)
{
    Routine *routine = spawning->region->routine;
    const Node *parameter = base->atom->node;
    EACH (Frame, call, depths_next(spawning->region->arena, routine))
        for (int i = 0; i < routine->function->parameter_count; i++) {
            const Node *argument = depths_argument(call, i);
            if (!argument->type.bits || (i == parameter->integer) != (node_source(argument) == parameter))
                return false;
            EACH (Node, root,
                  i != parameter->integer && argument->type.kind == TYPE_POINTER
                      ? node_roots(routine, argument)
                      : NULL)
                EACH (Base, owned, storage)
                    if (root == parameter || (owned->atom->node && node_is_same(root, owned->atom->node)))
                        return false;
        }
    return !spawning->plan->is_mutual;
}

static bool container_leaves_siblings_alone(Spawning *spawning, const Base *base, const GPtrArray *storage,
                                            Grounds *grounds)
{
    Region *whole = spawning_whole(spawning);
    const Base *same = whole ? depths_same_base(whole, base) : NULL;
    if (!same || !restore_ignores_capacity(same))
        return false;
    if (same->written)
        return restore_pops_all(whole, same, named_storage(whole, same->accesses));
    bool is_needed = false;
    EACH (Base, owned, storage) {
        Clash clash = calls_clash(spawning->calls, owned);
        is_needed |= clash.second != NULL;
        if (owned->atom->depth > DEPTH_FIXED || !leaves_siblings_alone(spawning, owned, clash, grounds))
            return false;
    }
    return is_needed;
}

bool spawn_state_copy_container(Spawning *spawning, const Base *base)
{
    Region *region = spawning->region;
    const Node *parameter = base->atom->kind == ATOM_NODE ? base->atom->node : NULL;
    const Variable *variable = parameter && parameter->op == OP_PARAMETER
                                   ? region->routine->function->variables->pdata[parameter->integer]
                                   : NULL;
    if (!variable || !variable->is_reference || !source_traits(region->statement, variable).holds_numbers)
        return false;
    Grounds *grounds = grounds_new(spawning->planner->arena);
    GPtrArray *storage = named_storage(region, base->accesses),
              *accesses = calls_accesses(spawning->calls, base);
    bool is_plain = is_used_in_calls(spawning, base) && is_handed_down(spawning, base, storage);
    EACH (Base, owned, storage) {
        is_plain = is_plain && is_used_in_calls(spawning, owned);
        g_ptr_array_extend(accesses, calls_accesses(spawning->calls, owned), NULL, NULL);
    }
    if (!is_plain || !container_leaves_siblings_alone(spawning, base, storage, grounds) ||
        !evidence_is_alone_among(spawning->inquiry, base->accesses, base, storage, grounds))
        return false;
    EACH (Base, owned, storage)
        if (owned->accesses->len &&
            !evidence_is_alone_among(spawning->inquiry, owned->accesses, base, storage, grounds))
            return false;
    EACH (Spawn, spawn, spawning->plan->spawns)
        g_ptr_array_add(spawn->carried, (Variable *)variable);
    remedy_apply(spawning->inquiry, REMEDY_RESTORED, accesses, grounds);
    return true;
}

/* ---- Results ---- */

static bool call_sets(Spawning *spawning, const Spawn *spawn, const Base *base, const Poly *offset,
                      const Poly *size)
{
    Region *whole = spawning_whole(spawning);
    gint64 begin, length;
    return whole && !spawning->plan->is_mutual && poly_is_constant(offset, &begin) &&
           poly_is_constant(size, &length) &&
           outputs_are_set(whole, spawn->call->stmt, base->object, begin, length);
}

static bool follows_store(const Spawning *spawning, const Access *read)
{
    EACH (Access, store, read->base->accesses)
        if (store->writes && store->exact && !depths_is_deeper(store->node) &&
            spawning_owner(spawning, store) == spawning_owner(spawning, read) &&
            poly_equal(store->offset, read->offset) && poly_equal(store->size, read->size) &&
            node_dominates(store->node, read->node))
            return true;
    return false;
}

/* Whether the task reads only what it has written. A call that sets an output does not read it first. */
static bool task_sets(Spawning *spawning, const Spawn *spawn, const Base *base)
{
    const Poly *nothing = poly_constant(spawning->region->arena, 0);
    EACH (Access, read, base->accesses) {
        if (read->writes || spawning_owner(spawning, read) != spawn || follows_store(spawning, read))
            continue;
        bool is_deeper = depths_is_deeper(read->node);
        if (!is_deeper && !spawning_is_in_rest(spawning, spawn, read->node))
            return false;
        if (!call_sets(spawning, spawn, base, is_deeper ? nothing : read->offset,
                       is_deeper ? nothing : read->size))
            return false;
    }
    return true;
}

/* Whether the spawning thread sets all of the variable before the task, and after any earlier task. */
static bool is_set_for(const Spawning *spawning, const Spawn *spawn, const Base *base)
{
    const Access *latest = NULL;
    EACH (Access, access, base->accesses) {
        if (spawning_owner(spawning, access) == spawn)
            return latest && latest->node->block->loop == depths_own_loop(access->node) &&
                   node_dominates(latest->node, access->node);
        gint64 size;
        if (spawning_owner(spawning, access))
            latest = NULL;
        else if (access->writes && access->exact && poly_is_constant(access->size, &size) &&
                 size == base->object->variable->size)
            latest = access;
    }
    return false;
}

static bool is_used_by(const Spawning *spawning, const Spawn *spawn, const Base *base)
{
    EACH (Access, access, base->accesses)
        if (spawning_owner(spawning, access) == spawn)
            return true;
    return false;
}

/* That the address is not kept is for can_copy to show. */
static bool is_dead(Spawning *spawning, const Base *base)
{
    const Region *region = spawning->region, *whole = spawning_whole(spawning);
    const Base *same = whole ? depths_same_base(whole, base) : NULL;
    if (base->object->in_register)
        return liveness_after(spawning->region, base) == LIVENESS_DEAD;
    EACH (Access, read, same ? same->accesses : NULL)
        if (!read->writes && !region_holds(region, read->node) &&
            (read->node->block->order >= region->end.block->order || depths_own_loop(read->node)))
            return false;
    return same != NULL;
}

/* The spawning thread may only prepare the variable. The last call runs there, and keeps the original. */
static bool leaves_nothing(Spawning *spawning, const Base *base)
{
    const Spawn *last = spawning->plan->spawns->pdata[spawning->plan->spawns->len - 1];
    Arena *arena = spawning->region->arena;
    bool is_kept = last->is_hoisted && is_used_by(spawning, last, base), has_task = false;
    EACH (Access, access, base->accesses) {
        const Spawn *owner = spawning_owner(spawning, access);
        has_task |= owner != NULL;
        if (owner ? owner->is_hoisted && owner != last : has_task && !access->writes)
            return false;
        if (!owner && !access->writes && spawning->plan->loop && !base->local)
            return false;
    }
    const Access *final = base->accesses->pdata[base->accesses->len - 1];
    if (base->object->in_register && last->is_hoisted && !is_kept && final->writes &&
        node_root(final->node)->block == last->call->stmt->block && !spawning_owner(spawning, final))
        return true;
    if (is_kept)
        return is_set_for(spawning, last, base) ||
               call_sets(spawning, last, base, poly_constant(arena, 0),
                         poly_constant(arena, base->object->variable->size));
    return base->local || is_dead(spawning, base);
}

static bool can_copy(Spawning *spawning, const Base *base)
{
    const GPtrArray *accesses = calls_accesses(spawning->calls, base);
    Share *share = sharing_new_share(spawning->inquiry, SHARE_SCRATCH);
    return base->object->in_register ||
           (evidence_is_alone(spawning->inquiry, base->accesses, spawning->grounds) &&
            copy_for_task(spawning->inquiry, base, accesses, share) && share->home == HOME_CLAUSE);
}

bool spawn_state_take_result(Spawning *spawning, const Base *base)
{
    const Variable *variable = spawning_own_variable(base);
    bool is_folded = false, has_one_task = true;
    const Spawn *user = NULL;
    EACH (Access, access, variable && !variable->is_reference ? base->accesses : NULL) {
        const Spawn *spawn = spawning_owner(spawning, access);
        is_folded |= spawn && !access->writes && spawning_is_in_rest(spawning, spawn, access->node);
        has_one_task &= !spawn || !user || spawn == user;
        user = spawn ? spawn : user;
    }
    if (!is_folded || !leaves_nothing(spawning, base))
        return false;
    bool is_new = spawning->plan->loop && base->local && has_one_task;
    EACH (Spawn, spawn, spawning->plan->spawns)
        if (is_used_by(spawning, spawn, base) && !is_new && !is_set_for(spawning, spawn, base) &&
            !task_sets(spawning, spawn, base))
            return false;
    if (!can_copy(spawning, base))
        return false;
    EACH (Spawn, spawn, spawning->plan->spawns)
        if (is_used_by(spawning, spawn, base) && !spawn->is_hoisted)
            g_ptr_array_add(task_sets(spawning, spawn, base) ? spawn->private : spawn->carried,
                            (Variable *)variable);
    remedy_apply(spawning->inquiry, REMEDY_COPY, calls_accesses(spawning->calls, base), NULL);
    return true;
}
