#include "legal/marks.h"

#include "base/each.h"
#include "facts/ending.h"
#include "facts/origins.h"
#include "legal/accumulate.h"

/* Two such stores cover the same bytes, or none in common. */
static bool stores_whole_cell(Region *region, const Access *access)
{
    const Node *store = access->node;
    return access->writes && store->reference && store->type.bits && !store->partly && !store->hazard &&
           store->in[IN_VALUE] && poly_divide(region->arena, access->offset, access->size) &&
           region_is_fixed(region, store->in[IN_VALUE]);
}

static bool store_alike(Region *region, const Access *a, const Access *b)
{
    const Node *first = a->node->in[IN_VALUE], *second = b->node->in[IN_VALUE];
    return a->node->type.kind == b->node->type.kind && poly_equal(a->size, b->size) &&
           (node_is_same(first, second) ||
            poly_equal(region_value(region, first), region_value(region, second)));
}

bool marks_are_all(Region *region, const GPtrArray *accesses)
{
    EACH (Access, access, accesses)
        if (!stores_whole_cell(region, access) || !store_alike(region, accesses->pdata[0], access))
            return false;
    return !ending_reads(region, accesses)->len;
}

/* Whether the access can touch the mark's cell, and is no such mark itself. */
static bool can_disturb(Region *region, const Access *mark, const Access *access)
{
    bool is_other_member = origins_member(mark->node) && origins_member(access->node) &&
                           !origins_same_member(mark->node, access->node) && access->node->type.bits &&
                           !access->node->reference->aliases_all;
    return !is_other_member && !node_types_differ(mark->node, access->node) &&
           !(stores_whole_cell(region, access) && store_alike(region, mark, access));
}

/* Pointers that need marks lead to shared cells, as `edge[i].from` does. So the runs are not trusted that
 * other pointers which each pass loads, such as `edge[i].to`, keep away from these. */
static bool can_meet_other_pointer(Inquiry *inquiry, const GPtrArray *marks)
{
    Region *region = inquiry->region;
    const Base *base = ((const Access *)marks->pdata[0])->base;
    EACH (Base, other, base->atom->depth > DEPTH_FIXED ? region->bases : NULL) {
        bool disturbs = false;
        if (other == base || other->local || other->atom->depth == DEPTH_FIXED ||
            (base_is_owned(base) && base_is_owned(other)))
            continue;
        EACH (Access, mark, marks)
            EACH (Access, access, other->accesses)
                disturbs |= can_disturb(region, mark, access);
        if (disturbs && !evidence_are_distinct(inquiry, base, other))
            return true;
    }
    return false;
}

bool marks_share(Inquiry *inquiry, Sharing *sharing, const GPtrArray *accesses)
{
    Grounds *grounds = grounds_new(inquiry->checker->arena);
    Share *share = sharing_new_share(inquiry, SHARE_MARK);
    return !can_meet_other_pointer(inquiry, accesses) && home_for_atomics(inquiry, accesses, share) &&
           evidence_is_alone(inquiry, accesses, grounds) &&
           sharing_adopt(inquiry, sharing, share, accesses, grounds);
}
