#include "legal/marks.h"

#include "base/each.h"
#include "facts/ending.h"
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

bool marks_share(Inquiry *inquiry, Sharing *sharing, const GPtrArray *accesses)
{
    Grounds *grounds = grounds_new(inquiry->checker->arena);
    Share *share = sharing_new_share(inquiry, SHARE_MARK);
    return home_for_atomics(inquiry, accesses, share) && evidence_is_alone(inquiry, accesses, grounds) &&
           sharing_adopt(inquiry, sharing, share, accesses, grounds);
}
