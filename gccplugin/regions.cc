/* Two edges bound a region when every cycle holds both or neither, once the exit leads back to the entry.
 *
 * To find such edges, each edge outside a spanning tree gets a random label, and each tree edge the XOR of
 * the labels of the cycles that pass through it. Equal labels then mean the same cycles, but for a chance
 * of 2^-64. A depth-first search meets the edges of one label in the order in which control passes them,
 * so each two in a row bound a region.
 *
 * A block is an edge too, from the node where control enters it to the node where control leaves. So a
 * region can start between a condition and its arms, and end where they join. */
#include "regions.h"

namespace
{

struct Link {
    int from, to;
    uint64_t label;
    bool in_tree;
};

struct FlowGraph {
    std::vector<std::vector<int>> successors; /* by node */
    std::vector<int> degree;
    std::vector<Link> links; /* in the order of the search */

    void connect(int from, int to)
    {
        successors[from].push_back(to);
        degree[from]++;
        degree[to]++;
    }
};

} // namespace

static int way_in(basic_block block)
{
    return 2 * block->index;
}

static int way_out(basic_block block)
{
    return 2 * block->index + 1;
}

static void mark_leading_to(basic_block last, std::vector<bool> &marked)
{
    std::vector<basic_block> pending = {last};
    marked[last->index] = true;
    while (!pending.empty()) {
        basic_block block = pending.back();
        pending.pop_back();
        for (edge link : block->preds)
            if (!marked[link->src->index]) {
                marked[link->src->index] = true;
                pending.push_back(link->src);
            }
    }
}

/* Such as a failed assert. It stays a dead end inside its region, so that a loop keeps its one exit. */
static bool is_error_exit(basic_block block)
{
    return EDGE_COUNT(block->succs) == 0 && single_pred_p(block) && !single_succ_p(single_pred(block));
}

static FlowGraph flow_graph(const FunctionIndex &index)
{
    size_t nodes = 2 * static_cast<size_t>(last_basic_block_for_fn(cfun));
    FlowGraph graph = {std::vector<std::vector<int>>(nodes), std::vector<int>(nodes), {}};
    basic_block exit = EXIT_BLOCK_PTR_FOR_FN(cfun);
    for (basic_block block : index.blocks) {
        graph.connect(way_in(block), way_out(block));
        for (edge link : block->succs)
            graph.connect(way_out(block), way_in(link->dest));
    }
    graph.connect(way_out(exit), way_in(ENTRY_BLOCK_PTR_FOR_FN(cfun)));

    /* Code that never returns is led to the exit from its last block. */
    std::vector<bool> returns(nodes / 2);
    mark_leading_to(exit, returns);
    for (auto block = index.blocks.rbegin(); block != index.blocks.rend(); ++block)
        if (!returns[(*block)->index] && !is_error_exit(*block)) {
            graph.connect(way_out(*block), way_in(exit));
            mark_leading_to(*block, returns);
        }
    return graph;
}

static void search(FlowGraph &graph, int start)
{
    std::vector<bool> seen(graph.successors.size());
    std::vector<std::pair<int, size_t>> path = {{start, 0}};
    seen[start] = true;
    while (!path.empty()) {
        int from = path.back().first;
        if (path.back().second == graph.successors[from].size()) {
            path.pop_back();
            continue;
        }
        int to = graph.successors[from][path.back().second++];
        graph.links.push_back({from, to, 0, !seen[to]});
        if (!seen[to])
            path.emplace_back(to, 0);
        seen[to] = true;
    }
}

/* The same in every compilation, so that builds can be reproduced. */
static uint64_t random_label(uint64_t seed)
{
    for (int round = 0; round < 3; round++) {
        seed = (seed + 1) * 0x9e3779b97f4a7c15U;
        seed ^= seed >> 29;
    }
    return seed;
}

static void label(FlowGraph &graph)
{
    std::vector<uint64_t> below(graph.successors.size());
    uint64_t count = 0;
    for (Link &link : graph.links)
        if (!link.in_tree) {
            link.label = random_label(count++);
            below[link.from] ^= link.label;
            below[link.to] ^= link.label;
        }
    for (auto link = graph.links.rbegin(); link != graph.links.rend(); ++link)
        if (link->in_tree) {
            link->label = below[link->to];
            below[link->from] ^= link->label;
        }
}

static Regions nest(const FlowGraph &graph)
{
    struct Chain {
        int left;    /* edges of this label that the search has yet to meet */
        int outside; /* the region that holds them; -1 before the first */
    };
    std::map<uint64_t, Chain> chains;
    for (const Link &link : graph.links)
        chains.emplace(link.label, Chain{0, -1}).first->second.left++;

    Regions regions = {{{"function", -1, 0, 0, 0, 0, {}}}, std::vector<int>(graph.successors.size() / 2)};
    std::vector<int> of_node(graph.successors.size());
    for (const Link &link : graph.links) {
        Chain &chain = chains[link.label];
        /* An edge with no label is on no cycle: it leads into a dead end, and bounds nothing. */
        if (chain.outside < 0 || link.label == 0)
            chain.outside = of_node[link.from];
        int inside = chain.outside;
        if (link.from % 2 == 0)
            regions.of_block[link.from / 2] = inside;
        if (--chain.left > 0 && link.label != 0 && link.in_tree && graph.degree[link.to] > 2) {
            /* Paths that join right behind the only entry come from inside: they loop. */
            const char *kind = link.to % 2 == 0 ? "loop" : "branch";
            regions.list.push_back({kind, inside, regions.list[inside].depth + 1, 0, 0, 0, {}});
            inside = static_cast<int>(regions.list.size()) - 1;
        }
        if (link.in_tree)
            of_node[link.to] = inside;
    }
    return regions;
}

int regions_line(const gimple *stmt)
{
    expanded_location place = expand_location(gimple_location(stmt));
    const char *file = DECL_SOURCE_FILE(current_function_decl);
    return place.file && file && strcmp(place.file, file) == 0 ? place.line : 0;
}

static void take_line(Region &region, int line)
{
    if (line == 0)
        return;
    region.first_line = region.first_line ? MIN(region.first_line, line) : line;
    region.last_line = MAX(region.last_line, line);
}

static void measure(Regions &regions, const FunctionIndex &index)
{
    for (size_t i = 0; i < index.blocks.size(); i++)
        regions.list[regions.of_block[index.blocks[i]->index]].blocks.push_back(static_cast<int>(i));
    for (const gimple *stmt : index.stmts) {
        Region &region = regions.list[regions.of_block[gimple_bb(stmt)->index]];
        region.instructions++;
        take_line(region, regions_line(stmt));
    }
    take_line(regions.list[0], DECL_SOURCE_LINE(current_function_decl));
    take_line(regions.list[0], expand_location(cfun->function_end_locus).line);
    for (size_t i = regions.list.size() - 1; i > 0; i--) {
        const Region &region = regions.list[i];
        Region &parent = regions.list[region.parent];
        parent.instructions += region.instructions;
        take_line(parent, region.first_line);
        take_line(parent, region.last_line);
    }
}

Regions regions_find(const FunctionIndex &index)
{
    FlowGraph graph = flow_graph(index);
    search(graph, way_in(ENTRY_BLOCK_PTR_FOR_FN(cfun)));
    label(graph);
    Regions regions = nest(graph);
    measure(regions, index);
    return regions;
}
