// Sums into cells that data names, in arrays that a patch cannot name.
// run: 900
// other: 0, 1, 5, 20000
// find: by_accessor loop
// find: by_member loop
// find: by_hidden_base loop
// find: in_callee loop
// find: by_pointer loop
// find: by_reference loop
// find: by_operator loop
// find: by_element loop
// refuse: by_counted_element loop no-private-copy
// refuse: by_greedy_operator loop
// holds: *(long *)cutask_copied(&window, &mesh.pull(
// holds: cutask_open(sizeof(long), mesh->cutask_start_of_pull_(), mesh->cutask_end_of_pull_());
// holds: cutask_open(sizeof(int), counts.data(), counts.data() + counts.capacity());
// holds: *(::Vector *)update->its_cell -= (const ::Vector &)update->its_term;
// holds: (*(unsigned int *)cutask_own(&window_2, &nodes[at].visits))++;
// holds: #pragma omp atomic
#include <cstdio>
#include <cstdlib>
#include <vector>

class Mesh {
public:
    explicit Mesh(unsigned size) : pull_(size, 3), flags_(size) {}
    long &pull(unsigned at) { return pull_[at]; }
    long &operator()(unsigned row, unsigned column) { return pull_.at(row ^ column); }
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

static void by_pointer(Mesh *mesh, unsigned size)
{
    for (unsigned i = 0; i < size; i++)
        for (unsigned k = 0; k < 4; k++)
            mesh->pull(pick(i + k, size)) += k;
}

static void by_reference(std::vector<int> &counts, Mesh &mesh, unsigned size)
{
    for (unsigned i = 0; i < size; i++)
        for (unsigned k = 0; k < 4; k++) {
            counts[pick(i + k, size)]++;
            mesh(pick(i, size) ^ k, k) ^= i;
        }
}

static float last_x;

struct Vector {
    float x, y;
    void operator+=(const Vector &other) { x += other.x, y += other.y; }
    void operator-=(const Vector &other) { x -= other.x, y -= other.y; }
    void operator*=(float factor) { x *= factor, y += last_x; }
};

struct Body {
    Vector place, force;
};

static Vector attraction(const Vector &from, const Vector &to)
{
    Vector pull = {to.x - from.x, to.y - from.y};
    for (int k = 1; k < 99; k++)
        pull.x = pull.x * 0.9f + pull.y / k;
    return pull;
}

static void by_operator(Body *bodies, unsigned size)
{
    for (unsigned i = 0; i < size; i++)
        for (unsigned k = 0; k < 4; k++) {
            Body *other = &bodies[pick(i + k, size)];
            Vector pull = attraction(bodies[i].place, other->place);
            bodies[i].force += pull;
            other->force -= pull;
        }
}

static void by_greedy_operator(Body *bodies, unsigned size)
{
    for (unsigned i = 0; i < size; i++)
        for (unsigned k = 0; k < 4; k++) {
            last_x = attraction(bodies[i].place, bodies[k % size].place).x;
            bodies[pick(i + k, size)].force *= 0.5f;
        }
}

static int ended;

template <class Number> struct Element {
    Element() : corners(4) {}
    ~Element() {}
    const unsigned corners;
    Number part[4];
};

template <class Number> struct CountedElement {
    ~CountedElement() { ended++; }
    Number part[4];
};

template <class Scratch> static long load_of(Scratch &element, unsigned i)
{
    for (unsigned k = 0; k < 4; k++)
        element.part[k] = i + k;
    return element.part[i % 4];
}

template <class Number> static void by_element(Mesh &mesh, unsigned size)
{
    Element<Number> element;
    for (unsigned i = 0; i < size; i++)
        mesh.pull(i) += load_of(element, i);
}

template <class Number> static void by_counted_element(Mesh &mesh, unsigned size)
{
    CountedElement<Number> element;
    for (unsigned i = 0; i < size; i++)
        mesh.pull(i) += load_of(element, i);
}

class Load : Mesh {
public:
    using Mesh::Mesh;
    using Mesh::pull;
};

static long by_hidden_base(unsigned size)
{
    Load load(size + 1);
    for (unsigned i = 0; i < size; i++)
        for (unsigned k = 0; k < 4; k++)
            load.pull(pick(i + k, size)) += i;
    return load.pull(size / 2);
}

int main(int argc, char **argv)
{
    unsigned size = std::atoi(argv[argc - 1]);
    Mesh mesh(size);
    std::vector<Node> nodes(size, Node{1, 2, 3});
    by_accessor(mesh, size);
    by_member(nodes.data(), size);
    in_callee(mesh, size);
    std::vector<int> counts(size);
    std::vector<Body> bodies(size);
    for (unsigned at = 0; at < size; at++)
        bodies[at].place = Vector{at * 0.3f, 1.0f / (at + 1)};
    by_pointer(size ? &mesh : nullptr, size);
    by_reference(counts, mesh, size);
    by_operator(bodies.data(), size);
    by_element<long>(mesh, size);
    by_counted_element<long>(mesh, size);
    by_greedy_operator(bodies.data(), size);
    for (unsigned at = 0; at < size; at++)
        std::printf("%d %a %a\n", counts[at], bodies[at].force.x, bodies[at].force.y);
    unsigned long digest = ended + by_hidden_base(size);
    for (unsigned at = 0; at < size; at++)
        digest = digest * 31 + mesh.pull(at) + mesh.flags(at) + nodes[at].weight + nodes[at].visits + nodes[at].label;
    std::printf("%lu\n", digest);
}
