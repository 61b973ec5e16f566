#include "legal/pure_calls.h"

#include "base/each.h"
#include "base/limits.h"
#include "facts/relation.h"
#include "routine/callers.h"

static bool pure_calls_can_reach(Arena *arena, Routine *routine, const Node *pointer, int depth);

static bool pure_calls_can_reach_argument(Arena *arena, const Routine *routine, const Node *root, int depth)
{
    const GPtrArray *callers = depth < limit(LIMIT_ALLOCATION_DEPTH) ? callers_of(arena, routine) : NULL;
    EACH (Caller, caller, callers) {
        const Node *value = caller_value(caller, root);
        if (!value || pure_calls_can_reach(arena, caller->routine, value, depth + 1))
            return true;
    }
    return !callers;
}

/* A library knows the public variables, and each address that was stored or handed to it. */
static bool pure_calls_can_reach(Arena *arena, Routine *routine, const Node *pointer, int depth)
{
    EACH (Node, root, node_roots(routine, pointer)) {
        const Object *object = root->op == OP_ADDRESS ? root->object : NULL;
        if (object                 ? object->escapes || (object->variable && object->variable->is_public)
            : node_allocates(root) ? relation_is_published(root, NULL)
                                   : pure_calls_can_reach_argument(arena, routine, root, depth))
            return true;
    }
    return false;
}

static const Access *pure_calls_find_write(Region *region)
{
    EACH (Access, access, region->accesses)
        if (access->writes && !access->base->local && !access->node->stream &&
            pure_calls_can_reach(region->arena, region->routine, access->node->in[IN_ADDRESS], 0))
            return access;
    return NULL;
}

void pure_calls_check(Inquiry *inquiry, const GPtrArray *nodes, Grounds *grounds)
{
    const Node *call = NULL;
    EACH (Node, node, nodes)
        call = call || !node_reads_unseen(node) ? call : node;
    const Access *write = call ? pure_calls_find_write(inquiry->region) : NULL;
    if (!write)
        return;
    Reason *reason = grounds_doubt(
        grounds, REASON_UNKNOWN_CALLEE, "`%s' at %s is pure, but may read `%s', which is written at %s",
        call->name, evidence_where(inquiry, call), write->base->name, evidence_where(inquiry, write->node));
    reason->ends[0] = evidence_end(inquiry, write->node, "written here");
    reason->ends[1] = evidence_end(inquiry, call, "called here");
}
