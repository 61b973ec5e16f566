#include "facts/bundle.h"

#include "base/each.h"

static guint family_hash(gconstpointer key)
{
    const Access *access = key;
    guint hash = g_direct_hash(access->node->block) + g_direct_hash(access->base) + access->writes;
    for (int i = 0; i < access->offset->count; i++)
        hash += access->offset->terms[i].degree ? (guint)access->offset->terms[i].factor : 0;
    return hash;
}

static gboolean is_same_family(gconstpointer first, gconstpointer second)
{
    const Access *a = first, *b = second;
    gint64 gap;
    return a->node->block == b->node->block && a->base == b->base && a->writes == b->writes &&
           a->exact == b->exact && poly_differs_by_constant(a->offset, b->offset, &gap);
}

static gint64 start_of(const Access *access)
{
    return poly_constant_term(access->offset);
}

static int by_start(gconstpointer a, gconstpointer b)
{
    gint64 first = start_of(*(Access *const *)a), second = start_of(*(Access *const *)b);
    return (first > second) - (first < second);
}

/* Access lists. An access of unknown size has one to itself. */
static GPtrArray *families_of(Arena *arena, const GPtrArray *accesses)
{
    GPtrArray *families = arena_list(arena);
    g_autoptr(GHashTable) known = g_hash_table_new(family_hash, is_same_family);
    EACH (Access, access, accesses) {
        bool is_sized = poly_is_constant(access->size, NULL);
        GPtrArray *family = is_sized ? g_hash_table_lookup(known, access) : NULL;
        if (!family)
            g_ptr_array_add(families, family = arena_list(arena));
        if (is_sized && !family->len)
            g_hash_table_insert(known, access, family);
        g_ptr_array_add(family, access);
    }
    return families;
}

/* All members run whenever one does, so what holds at either end holds for the range. */
static Access *range_of(Region *region, const GPtrArray *members, gint64 end, bool has_gaps)
{
    Access *low = members->pdata[0], *high = members->pdata[members->len - 1];
    if (members->len == 1)
        return low;
    Access *range = ARENA_NEW(region->arena, Access);
    *range = *low;
    range->size = poly_constant(region->arena, end - start_of(low));
    range->exact = low->exact && !has_gaps;
    range->facts = constraints_copy(region->arena, access_facts(region, low));
    EACH (Poly, fact, access_facts(region, high).at_least_zero)
        if (!poly_is_listed(fact, range->facts.at_least_zero))
            constraints_add(range->facts, fact);
    EACH (Access, member, members)
        if ((member->node->position > range->node->position) == low->writes)
            range->node = member->node;
    return range;
}

static void split_family(Region *region, GPtrArray *family, gint64 widest_gap, GPtrArray *bundles)
{
    g_ptr_array_sort(family, by_start);
    for (guint next = 0; next < family->len;) {
        Bundle *bundle = ARENA_NEW(region->arena, Bundle);
        gint64 end = start_of(family->pdata[next]);
        bool has_gaps = false;
        bundle->members = arena_list(region->arena);
        for (; next < family->len && start_of(family->pdata[next]) - end <= widest_gap; next++) {
            Access *member = family->pdata[next];
            has_gaps |= start_of(member) > end;
            end = MAX(end, start_of(member) + poly_constant_term(member->size));
            g_ptr_array_add(bundle->members, member);
        }
        bundle->range = range_of(region, bundle->members, end, has_gaps);
        g_ptr_array_add(bundles, bundle);
    }
}

GPtrArray *bundles_of(Region *region, const GPtrArray *accesses, gint64 widest_gap)
{
    GPtrArray *bundles = arena_list(region->arena);
    EACH (GPtrArray, family, families_of(region->arena, accesses))
        split_family(region, family, widest_gap, bundles);
    return bundles;
}
