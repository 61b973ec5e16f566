/* All that is computed from a reading is followed. It may go through arithmetic, into variables that end with
 * the pass, and into those that nothing reads after the loop. Any other use keeps the order. */
#include "legal/timers.h"

#include "base/each.h"
#include "facts/liveness.h"
#include "legal/remedy.h"

typedef struct {
    Region *region;
    GPtrArray *reached; /* Node */
    GHashTable *seen;
} Trail;

/* A sleep has the clock's state too, and is there to take its time. */
static bool is_reading(const Node *node)
{
    static const char *const sleeps[] = {"sleep", "usleep", "nanosleep", NULL};
    return node->library && !node->effect && g_strcmp0(node->library->state, "clock") == 0 &&
           !g_strv_contains(sleeps, node->library->name);
}

static void reach(Trail *trail, const Node *node)
{
    if (g_hash_table_add(trail->seen, (void *)node))
        g_ptr_array_add(trail->reached, (Node *)node);
}

/* Reaches the loads of the variable that a store goes to. */
static bool follow_store(Trail *trail, const Node *store)
{
    bool is_known = false;
    EACH (Access, access, trail->region->accesses) {
        const Base *base = access->base;
        if (access->node != store || (base->object && base->object->kind == OBJECT_ERRNO))
            continue;
        if (!base->object || base->object->escapes || !base->object->frame ||
            (!base->local && liveness_after(trail->region, base) != LIVENESS_DEAD))
            return false;
        is_known = true;
        EACH (Node, load, base->object->accesses)
            if (load->op == OP_LOAD)
                reach(trail, load);
    }
    return is_known;
}

static bool is_harmless(Trail *trail, const Node *node)
{
    if (node->op == OP_STORE)
        return follow_store(trail, node);
    if (node->op == OP_LOAD)
        return !node->library && !node->effect;
    return node->type.kind != TYPE_POINTER &&
           ((node->op >= OP_COPY && node->op <= OP_PHI) || is_reading(node) || node_is_pure_call(node));
}

static bool leads_nowhere(Trail *trail)
{
    EACH (Node, node, trail->reached) {
        if (!is_harmless(trail, node))
            return false;
        for (const GSList *each = node->op == OP_STORE ? NULL : node->users; each; each = each->next)
            reach(trail, each->data);
    }
    return true;
}

static void reach_readings(Trail *trail)
{
    Region *region = trail->region;
    for (int order = region->loop->header->order; order <= region->loop->last; order++)
        EACH (Node, node, ((RoutineBlock *)region->routine->blocks->pdata[order])->nodes)
            if (node->op == OP_CALL && is_reading(node))
                reach(trail, node);
    EACH (Access, access, region->accesses)
        if (access->writes && is_reading(access->node) &&
            !(access->base->object && access->base->object->kind != OBJECT_VARIABLE))
            reach(trail, access->node);
}

void timers_release(Inquiry *inquiry)
{
    Region *region = inquiry->region;
    EACH (Base, base, region->bases) {
        bool is_clock = region->loop && base->object && base->object->kind == OBJECT_STATE;
        EACH (Access, access, base->accesses)
            is_clock = is_clock && is_reading(access->node);
        if (!is_clock || !base->accesses->len)
            continue;
        Trail trail = {region, arena_list(region->arena), arena_table(region->arena)};
        reach_readings(&trail);
        if (leads_nowhere(&trail))
            remedy_apply(inquiry, REMEDY_ATOMIC, base->accesses, NULL);
    }
}
