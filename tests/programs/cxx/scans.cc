// run: 3000
// other: 0, 1, 30000
// find: by_source loop
// find: long_words loop
// trap: free_ends
// holds: cutask_part(edges
#include <cstdio>
#include <cstdlib>
#include <vector>

struct Edge {
    int source, target;
};

static std::vector<int> by_source(int nodes, const std::vector<Edge> &edges)
{
    std::vector<int> offset(nodes + 1), target(edges.size());
    for (const Edge &edge : edges)
        offset[edge.source + 1]++;
    for (int v = 0; v < nodes; v++)
        offset[v + 1] += offset[v];
    std::vector<int> next(offset);
    for (const Edge &edge : edges)
        target[next[edge.source]++] = edge.target;
    return target;
}

static size_t long_words(const std::vector<Edge> &edges, std::vector<double> &weight)
{
    size_t count = 0;
    for (size_t i = 0; i < edges.size(); ++i) {
        if (edges[i].source % 3 == 0)
            continue;
        double w = edges[i].target;
        for (int k = 0; k < 40; k++)
            w = w / 2 + k;
        weight[count++] = w + edges[i].target;
    }
    return count;
}

struct View {
    const Edge *first, *last;
};

static const Edge *begin(const View &view)
{
    return view.first;
}

static const Edge *end(const View &view)
{
    return view.last;
}

static size_t free_ends(View view, double *weight)
{
    size_t count = 0;
    for (Edge edge : view)
        if (edge.source % 3) {
            double w = edge.target;
            for (int k = 0; k < 20; k++)
                w = w / 2 + k;
            weight[count++] = w;
        }
    return count;
}

int main(int argc, char **argv)
{
    std::vector<Edge> edges(argc > 1 ? std::atoi(argv[1]) : 0);
    std::vector<double> weight(edges.size());
    unsigned digest = 1;
    for (Edge &edge : edges) {
        digest = digest * 31 + (digest >> 7);
        edge = {int(digest % 40), int(digest % 1000)};
    }
    for (int target : by_source(40, edges))
        digest = digest * 31 + target;
    digest += free_ends({edges.data(), edges.data() + edges.size()}, weight.data());
    digest += long_words(edges, weight);
    for (double w : weight)
        digest = digest * 31 + unsigned(w);
    std::printf("%u\n", digest);
}
