/* A region that runs inside a chosen one gets a team of one thread there, so only the rest of it gains.
 *
 * Regions are offered a place from the innermost outward, and one takes it if it is worth more than all that
 * it displaces. Where regions nest as a tree, that finds the best set. Calls from several places and clashes
 * break the tree, so each member must then prove better than whatever would fill its place. */
#include "plan/cover.h"

/* A region that runs this much inside others is not taken beside them. */
static const double MOSTLY = 0.9;
static const double LEAST_PROGRESS = 1e-12;

struct Cover {
    guint count;
    double *inside; /* by outer * count + inner */
    bool *clashes;
    double *depth; /* the sum of its parts inside others */
};

typedef struct {
    guint members[COVER_MOST_REGIONS];
    guint count;
    double worth;
} Team;

typedef struct {
    const Cover *cover;
    const Offer *offers;
    GArray *order; /* guint: the regions that gain, the innermost first */
} Search;

Cover *cover_new(Arena *arena, guint count)
{
    g_assert(count <= COVER_MOST_REGIONS);
    Cover *cover = ARENA_NEW(arena, Cover);
    *cover = (Cover){count, ARENA_ARRAY(arena, double, count *count + 1),
                     ARENA_ARRAY(arena, bool, count *count + 1), ARENA_ARRAY(arena, double, count + 1)};
    return cover;
}

void cover_relate(Cover *cover, guint outer, guint inner, double part, bool clashes)
{
    cover->inside[outer * cover->count + inner] = part;
    cover->depth[inner] += part;
    if (clashes)
        cover->clashes[outer * cover->count + inner] = cover->clashes[inner * cover->count + outer] = true;
}

Cover *cover_of(Arena *arena, const GPtrArray *suggestions)
{
    Cover *cover = cover_new(arena, suggestions->len);
    for (guint outer = 0; outer < suggestions->len; outer++)
        for (guint inner = 0; inner < suggestions->len; inner++) {
            const Suggestion *a = suggestions->pdata[outer], *b = suggestions->pdata[inner];
            if (outer != inner)
                cover_relate(cover, outer, inner, suggestion_part_inside(a, b),
                             outer < inner && suggestions_clash(a, b));
        }
    return cover;
}

static double part_inside(const Cover *cover, guint outer, guint inner)
{
    return cover->inside[outer * cover->count + inner];
}

double cover_overlap(const Cover *cover, guint a, guint b)
{
    return cover->clashes[a * cover->count + b] ? 1 : MAX(part_inside(cover, a, b), part_inside(cover, b, a));
}

bool cover_are_rivals(const Cover *cover, guint a, guint b)
{
    return cover_overlap(cover, a, b) >= MOSTLY;
}

double cover_outside(const Cover *cover, const bool *chosen, guint region)
{
    double outside = 1;
    for (guint other = 0; other < cover->count; other++)
        outside -= chosen[other] ? part_inside(cover, other, region) : 0;
    return MAX(outside, 0);
}

/* ---- The search ---- */

static double worth_in(const Search *search, const Team *team, guint region)
{
    const Offer *offer = &search->offers[region];
    double inside = 0;
    for (guint i = 0; i < team->count; i++)
        inside += part_inside(search->cover, team->members[i], region);
    return inside >= MOSTLY ? -1 : (1 - inside) * offer->gain - inside * offer->nested - offer->cost;
}

/* Drops the members that are worth nothing, and sums up the rest. */
static void settle(const Search *search, Team *team)
{
    team->worth = 0;
    for (guint i = 0; i < team->count; i++) {
        double worth = worth_in(search, team, team->members[i]);
        if (worth <= 0) {
            team->members[i] = team->members[--team->count];
            settle(search, team);
            return;
        }
        team->worth += worth;
    }
}

/* Tells whether the team is better with the region in place of its rivals, and then makes that change. */
static bool offer_place(const Search *search, Team *team, guint region)
{
    Team other;
    other.count = 0;
    for (guint i = 0; i < team->count; i++) {
        if (team->members[i] == region)
            return false;
        if (!cover_are_rivals(search->cover, team->members[i], region))
            other.members[other.count++] = team->members[i];
    }
    other.members[other.count++] = region;
    settle(search, &other);
    if (other.worth <= team->worth + LEAST_PROGRESS)
        return false;
    *team = other;
    return true;
}

/* Offers a place to each region that overlaps `gone`; or to all, where that is no region. */
static bool fill(const Search *search, Team *team, guint gone)
{
    bool grew = false;
    for (guint i = 0; i < search->order->len; i++) {
        guint region = g_array_index(search->order, guint, i);
        if (gone == search->cover->count || cover_overlap(search->cover, gone, region) > 0)
            grew |= offer_place(search, team, region);
    }
    return grew;
}

static bool replace_one(const Search *search, Team *team)
{
    for (guint i = 0; i < team->count; i++) {
        Team other = *team;
        other.members[i] = other.members[--other.count];
        settle(search, &other);
        fill(search, &other, team->members[i]);
        if (other.worth > team->worth + LEAST_PROGRESS) {
            *team = other;
            return true;
        }
    }
    return false;
}

static int by_depth(gconstpointer a, gconstpointer b, gpointer cover)
{
    const double *depth = ((const Cover *)cover)->depth;
    double first = depth[*(const guint *)a], second = depth[*(const guint *)b];
    return (first < second) - (first > second);
}

double cover_choose(const Cover *cover, const Offer *offers, bool *chosen)
{
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint region = 0; region < cover->count; region++) {
        chosen[region] = false;
        if (offers[region].gain > offers[region].cost)
            g_array_append_val(order, region);
    }
    g_array_sort_with_data(order, by_depth, (gpointer)cover);
    Search search = {cover, offers, order};
    Team team = {0};
    while (fill(&search, &team, cover->count) || replace_one(&search, &team))
        continue;
    for (guint i = 0; i < team.count; i++)
        chosen[team.members[i]] = true;
    return team.worth;
}
