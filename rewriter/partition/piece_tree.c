#include "partition/piece_tree.h"

/* Of two pieces that must keep their order. No CU shows an overwritten value, or a flow that no run saw. */
static const double affinity_of_order = 0.01;
/* A coarser level may take this much longer than the best. */
static const double tolerance = 1.01;

/* Bit i stands for the vertex whose first piece is piece i. */
typedef PieceSet VertexSet;

typedef struct {
    const Division *division;
    PieceTree *tree;
    VertexSet vertices;
    PieceSet members[MOST_PIECES]; /* by vertex */
    VertexSet after[MOST_PIECES];
    Affinities affinities;
} Cutter;

/* ---- Vertices ---- */

static void contract(Cutter *cutter, int a, int b)
{
    cutter->members[MIN(a, b)] |= cutter->members[MAX(a, b)];
    cutter->vertices &= ~PIECE(MAX(a, b));
}

static int vertex_of(const Cutter *cutter, int piece)
{
    VertexSet rest = cutter->vertices;
    while (!(cutter->members[piece_first(rest)] & PIECE(piece)))
        rest &= rest - 1;
    return piece_first(rest);
}

static void contract_ties(Cutter *cutter)
{
    const Division *division = cutter->division;
    for (PieceSet rest = division->anchors; rest; rest &= rest - 1)
        for (PieceSet tied = division->ties[piece_first(rest)] & division->anchors; tied; tied &= tied - 1) {
            int a = vertex_of(cutter, piece_first(rest)), b = vertex_of(cutter, piece_first(tied));
            if (a != b)
                contract(cutter, a, b);
        }
}

/* That of its anchors; negative where it has none. */
static double work_of(const Cutter *cutter, int vertex)
{
    PieceSet anchors = cutter->members[vertex] & cutter->division->anchors;
    return anchors ? graph_work_of(cutter->division->graph, anchors) : -1;
}

static int lightest_of(const Cutter *cutter, VertexSet vertices)
{
    int lightest = piece_first(vertices);
    for (; vertices; vertices &= vertices - 1)
        if (work_of(cutter, piece_first(vertices)) < work_of(cutter, lightest))
            lightest = piece_first(vertices);
    return lightest;
}

static double affinity_of(const Cutter *cutter, int a, int b)
{
    return affinities_across(cutter->division->affinities, cutter->members[a], cutter->members[b]);
}

/* The other vertices to which one has its greatest affinity. */
static VertexSet closest_to(const Cutter *cutter, int vertex)
{
    VertexSet closest = 0;
    double greatest = 0;
    for (VertexSet rest = cutter->vertices & ~PIECE(vertex); rest; rest &= rest - 1) {
        double affinity = affinity_of(cutter, vertex, piece_first(rest));
        if (affinity > greatest)
            closest = 0;
        if (affinity >= greatest)
            closest |= PIECE(piece_first(rest));
        greatest = MAX(greatest, affinity);
    }
    return closest;
}

/* A minimum cut knows no balance, and would split off one cheap piece after the other. */
static void contract_light(Cutter *cutter)
{
    while (cutter->vertices & (cutter->vertices - 1)) {
        int light = lightest_of(cutter, cutter->vertices);
        if (work_of(cutter, light) >= cutter->division->least_work)
            return;
        contract(cutter, light, lightest_of(cutter, closest_to(cutter, light)));
    }
}

static PieceSet anchors_of(const Cutter *cutter, VertexSet vertices)
{
    PieceSet members = 0;
    for (; vertices; vertices &= vertices - 1)
        members |= cutter->members[piece_first(vertices)];
    return members & cutter->division->anchors;
}

static bool follows(const Cutter *cutter, int later, int earlier)
{
    const PieceSet *after = cutter->division->after;
    for (PieceSet rest = after ? anchors_of(cutter, PIECE(later)) : 0; rest; rest &= rest - 1)
        if (after[piece_first(rest)] & anchors_of(cutter, PIECE(earlier)))
            return true;
    return false;
}

static void connect_vertices(Cutter *cutter)
{
    for (VertexSet rest = cutter->vertices; rest; rest &= rest - 1)
        for (VertexSet others = rest & (rest - 1); others; others &= others - 1) {
            int a = piece_first(rest), b = piece_first(others);
            bool is_later = follows(cutter, a, b), is_earlier = follows(cutter, b, a);
            cutter->after[a] |= is_later ? PIECE(b) : 0;
            cutter->after[b] |= is_earlier ? PIECE(a) : 0;
            affinities_add(&cutter->affinities, a, b,
                           affinity_of(cutter, a, b) + (is_later || is_earlier ? affinity_of_order : 0));
        }
}

/* ---- Cuts ---- */

/* The side with all in `among` that it follows. */
static VertexSet with_sources(const Cutter *cutter, VertexSet side, VertexSet among)
{
    for (VertexSet rest = side; rest; rest &= rest - 1)
        side |= cutter->after[piece_first(rest)] & among;
    return side;
}

/* The side without what follows anything else in `among`. */
static VertexSet without_followers(const Cutter *cutter, VertexSet side, VertexSet among)
{
    VertexSet others = among & ~side;
    for (VertexSet rest = side; rest; rest &= rest - 1)
        if (cutter->after[piece_first(rest)] & others)
            side &= ~PIECE(piece_first(rest));
    return side;
}

/* A minimum cut knows no direction either. Of the ways to close its sides under paths, this takes the one
 * that cuts least, and returns the side that runs first. Some side lacks a last vertex, so there always is
 * one. */
static VertexSet first_side(const Cutter *cutter, VertexSet vertices, double *affinity)
{
    VertexSet side = mincut_side(&cutter->affinities, vertices), other = vertices & ~side, best = 0;
    VertexSet closed[] = {with_sources(cutter, side, vertices), with_sources(cutter, other, vertices),
                          without_followers(cutter, side, vertices),
                          without_followers(cutter, other, vertices)};
    for (size_t i = 0; i < G_N_ELEMENTS(closed); i++) {
        double across = affinities_across(&cutter->affinities, closed[i], vertices & ~closed[i]);
        if (closed[i] && closed[i] != vertices && (!best || across < *affinity)) {
            best = closed[i];
            *affinity = across;
        }
    }
    return best;
}

static int cut(const Cutter *cutter, VertexSet vertices, int parent)
{
    int index = cutter->tree->count++;
    PieceGroup *group = &cutter->tree->groups[index];
    *group = (PieceGroup){.members = anchors_of(cutter, vertices), .parent = parent};
    VertexSet first = vertices & (vertices - 1) ? first_side(cutter, vertices, &group->affinity) : 0;
    if (first) {
        group->is_cut = true;
        group->sides[0] = cut(cutter, first, index);
        group->sides[1] = cut(cutter, vertices & ~first, index);
    }
    return index;
}

PieceTree *piece_tree_new(const Division *division)
{
    PieceTree *tree = ARENA_NEW(division->graph->inquiry->region->arena, PieceTree);
    tree->graph = division->graph;
    if (!division->anchors)
        return tree;
    g_autofree Cutter *cutter = g_new0(Cutter, 1);
    cutter->division = division;
    cutter->tree = tree;
    cutter->vertices = division->pieces;
    for (int i = 0; i < MOST_PIECES; i++)
        cutter->members[i] = PIECE(i);
    if (division->ties)
        contract_ties(cutter);
    contract_light(cutter);
    connect_vertices(cutter);
    cut(cutter, cutter->vertices, -1);
    return tree;
}

/* ---- Levels ---- */

static Level level_of(const PieceTree *tree)
{
    PieceSet by_first[MOST_PIECES] = {0};
    Level level = {.count = 0};
    for (const PieceGroup *group = tree->groups; group < tree->groups + tree->count; group++)
        if (!group->is_cut && (group->parent < 0 || tree->groups[group->parent].is_cut))
            by_first[piece_first(group->members)] = group->members;
    for (int i = 0; i < MOST_PIECES; i++)
        if (by_first[i])
            level.groups[level.count++] = by_first[i];
    return level;
}

static bool is_as_good(Price price, Price best, bool are_related)
{
    return price.widest < G_MAXDOUBLE && price.widest / tolerance <= best.widest &&
           price.planned / tolerance <= best.planned &&
           (are_related || price.planned * tolerance < best.planned);
}

Level piece_tree_choose(PieceTree *tree, LevelPrice *price_of, void *data)
{
    Level level = level_of(tree);
    Price best = level.count > 2 ? price_of(&level, data) : PRICE_OF_NONE;
    for (int i = tree->count - 1; i > 0; i--) {
        PieceGroup *group = &tree->groups[i];
        if (!group->is_cut || tree->groups[group->sides[0]].is_cut || tree->groups[group->sides[1]].is_cut)
            continue;
        group->is_cut = false;
        level = level_of(tree);
        Price price = price_of(&level, data);
        if (is_as_good(price, best, group->affinity > 0))
            best = (Price){MIN(best.planned, price.planned), MIN(best.widest, price.widest)};
        else
            group->is_cut = true;
    }
    return level_of(tree);
}
