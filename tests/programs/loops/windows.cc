// Sums into cells that data names, in arrays that a patch cannot name.
// run: 900
// other: 0, 1, 5, 20000
// find: by_accessor loop
// find: by_member loop
// find: in_callee loop
// holds: *(long *)cutask_own(&window, &mesh.pull(
// holds: (*(unsigned int *)cutask_own(&window_2, &nodes[at].visits))++;
// holds: #pragma omp atomic
#include <cstdio>
#include <cstdlib>
#include <vector>

class Mesh {
public:
    explicit Mesh(unsigned size) : pull_(size, 3), flags_(size) {}
    long &pull(unsigned at) { return pull_[at]; }
    unsigned char &flags(unsigned at) { return flags_[at]; }

private:
    std::vector<long> pull_;
    std::vector<unsigned char> flags_;
};

struct Node {
    short weight;
    unsigned visits;
    long label;
};

static unsigned pick(unsigned i, unsigned size)
{
    return (i * 2654435761u >> 7) % size;
}

static void by_accessor(Mesh &mesh, unsigned size)
{
    for (unsigned i = 0; i < size; i++)
        for (unsigned k = 0; k < 4; k++) {
            mesh.pull(pick(i + k, size)) += i;
            if (k) mesh.pull((size - i + k) % size) -= k;
            mesh.flags(pick(i, size)) |= 1 << k;
        }
}

static void by_member(Node *nodes, unsigned size)
{
    for (unsigned i = 0; i < size; i++) {
        unsigned at = pick(i, size);
        nodes[at].weight += 3;
        nodes[at].visits++;
    }
}

static void add(Mesh &mesh, unsigned at)
{
    mesh.pull(at) += 2;
}

static void in_callee(Mesh &mesh, unsigned size)
{
    for (unsigned i = 0; i < size; i++)
        add(mesh, pick(i, size));
}

int main(int argc, char **argv)
{
    unsigned size = std::atoi(argv[argc - 1]);
    Mesh mesh(size);
    std::vector<Node> nodes(size, Node{1, 2, 3});
    by_accessor(mesh, size);
    by_member(nodes.data(), size);
    in_callee(mesh, size);
    unsigned long digest = 0;
    for (unsigned at = 0; at < size; at++)
        digest = digest * 31 + mesh.pull(at) + mesh.flags(at) + nodes[at].weight + nodes[at].visits + nodes[at].label;
    std::printf("%lu\n", digest);
}
