// Overloads, structured bindings, and objects whose start or end runs code.
// flags: -std=c++17
// run: 200
// other: 0, 1, 7, 300
// apply: recursion/sections/loop/pipeline
// find: cost recursion
// find: inner recursion
// find: defaulted recursion
// find: with_lambda recursion
// find: bound_loop loop
// find: bound_rows loop
// find: bound_halves recursion
// find: bound_in_if loop
// find: bound_in_switch loop
// find: bound_in_macro loop
// find: halves_in_if recursion
// find: guarded sections
// find: extended sections
// find: constants sections
// find: no_default sections
// find: mix pipeline
// find: from_c recursion
// refuse: by_value recursion not-editable
// trap: fixed_key
#include <array>
#include <cstdio>
#include <cstdlib>
#include <utility>

static unsigned results[512];

static unsigned churn(unsigned x, int rounds)
{
    while (rounds-- > 0)
        x = x * 69069u + (x >> 11) + 1;
    return x;
}

struct Leaf {
    int index;
};

static unsigned cost(Leaf leaf)
{
    return churn(leaf.index, 3000);
}

static unsigned cost(int low, int high)
{
    if (high - low < 2)
        return cost(Leaf{low});
    return cost(low, (low + high) / 2) + cost((low + high) / 2, high);
}

namespace tree {
inline unsigned inner(int low, int high)
{
    if (high - low < 2)
        return churn(low, 3000);
    return tree::inner(low, (low + high) / 2) + ::tree::inner((low + high) / 2, high);
}
} // namespace tree

static unsigned defaulted(int low, int high, int rounds = 3000);

static unsigned defaulted(int low, int high, int rounds)
{
    if (high - low < 2)
        return churn(low, rounds);
    return defaulted(low, (low + high) / 2) + defaulted((low + high) / 2, high, rounds + 1);
}

static unsigned with_lambda(int low, int high)
{
    auto leaf = [](int at) { return churn(at, 3000) + sizeof with_lambda(at, at); };
    if (high - low < 2)
        return leaf(low);
    return with_lambda(low, (low + high) / 2) + with_lambda((low + high) / 2, high);
}

struct Pace {
    unsigned seed;
    int rounds;
};

static void bound_loop(int n, Pace pace)
{
    auto [seed, rounds] = pace;
    for (int i = 0; i < n; i++)
        results[i] = churn(seed + i, rounds);
}

static void bound_rows(int n)
{
    const std::pair<unsigned, int> paces[] = {{1, 2000}, {2, 3000}};
    for (const auto &[seed, rounds] : paces)
        for (int i = 0; i < n; i++)
            results[i] = churn(results[i] + seed, rounds);
}

struct Cut {
    int left, right;
};

static unsigned bound_halves(int low, int high)
{
    if (high - low < 2)
        return churn(low, 3000);
    auto [left, right] = Cut{(low + high) / 2, (low + high) / 2};
    unsigned a = bound_halves(low, left);
    unsigned b = bound_halves(right, high);
    return a + 3 * b;
}

static void bound_in_if(int n, Pace pace)
{
    if (auto [seed, rounds] = pace; rounds > 0)
        for (int i = 0; i < n; i++)
            results[i] = churn(seed + i, rounds);
    else
        results[0] = seed;
}

static void bound_in_switch(int n, Pace pace)
{
    switch (auto [seed, rounds] = pace; seed) {
    case 7:
        for (int i = 0; i < n; i++)
            results[i] += churn(seed + i, rounds);
        break;
    default:
        results[0] = seed;
    }
}

#define UNPACK(pace) auto [seed, rounds] = pace

static void bound_in_macro(int n, Pace pace)
{
    UNPACK(pace);
    for (int i = 0; i < n; i++)
        results[i] += churn(seed * i, rounds);
}

static unsigned halves_in_if(int low, int high)
{
    if (auto [left, right] = Cut{(low + high) / 2, (low + high) / 2}; high - low >= 2) {
        unsigned a = halves_in_if(low, left);
        unsigned b = halves_in_if(right, high);
        return a + 3 * b;
    }
    return churn(low, 3000);
}

static unsigned ended;

struct Scope {
    unsigned seed;
    explicit Scope(unsigned value) : seed(value) {}
    ~Scope() { ended = ended * 7 + seed; }
};

static unsigned guarded(int n)
{
    Scope first(1);
    unsigned a = churn(first.seed, 2000 * n);
    Scope second(2);
    unsigned b = churn(second.seed, 2000 * n);
    ended++;
    return a + b;
}

static unsigned extended(int n)
{
    unsigned a = churn(3, 2000 * n);
    const Scope &scope = Scope(4);
    unsigned b = churn(scope.seed, 2000 * n);
    ended++;
    return a + b;
}

static unsigned constants(int n)
{
    unsigned a = churn(5, 2000 * n);
    const int width = 4;
    unsigned b = churn(width, 2000 * n);
    std::array<unsigned, width> all{{a, b}};
    return all[0] + all[1];
}

struct Point {
    unsigned x;
    explicit Point(unsigned value) : x(value) {}
};

static unsigned no_default(int n)
{
    unsigned a = churn(6, 2000 * n);
    Point point = Point(n);
    unsigned b = churn(point.x, 2000 * n);
    return a + b + point.x;
}

struct Base {
    unsigned slot = 3, ring = 4;
};

#define KEY (slot + ring)

struct Mixer : Base {
    unsigned mix(int n) const
    {
        unsigned seed = 1, state = 2, hash = 0;
        for (int i = 0; i < n; i++) {
            seed = churn(seed + KEY, 9000);
            state = churn(state + seed, 9000);
            const unsigned word = state + KEY;
            hash = churn(hash + word, 9000);
        }
        return hash;
    }
};

extern "C" unsigned from_c(int low, int high)
{
    if (high - low < 2)
        return churn(low, 3000);
    return from_c(low, (low + high) / 2) + from_c((low + high) / 2, high);
}

struct Trail {
    unsigned copies = 0;
    Trail() = default;
    Trail(const Trail &other) : copies(other.copies + 1) {}
};

static unsigned by_value(Trail trail, int depth)
{
    return depth ? by_value(trail, depth - 1) + 3 * by_value(trail, depth - 1) : churn(trail.copies, 3000);
}

static unsigned fixed_key(int n)
{
    unsigned seed = 1, hash = 0;
    for (int i = 0; i < n; i++) {
        seed = churn(seed, 9000);
        std::pair<const unsigned, unsigned> entry(churn(seed, 30000), seed);
        hash = churn(hash + entry.first + entry.second, 9000);
    }
    return hash;
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? std::atoi(argv[1]) : 0;
    std::printf("%u\n", cost(0, n));
    std::printf("%u\n", tree::inner(0, n));
    std::printf("%u\n", defaulted(0, n));
    std::printf("%u\n", with_lambda(0, n));
    bound_loop(n, Pace{7, 3000});
    std::printf("%u\n", results[n / 2]);
    bound_rows(n);
    std::printf("%u\n", results[n / 3]);
    std::printf("%u\n", bound_halves(0, n));
    bound_in_if(n, Pace{7, 3000});
    bound_in_switch(n, Pace{7, 3000});
    bound_in_macro(n, Pace{7, 3000});
    std::printf("%u\n", results[n / 2]);
    std::printf("%u\n", halves_in_if(0, n));
    std::printf("%u\n", guarded(n));
    std::printf("%u\n", extended(n));
    std::printf("%u\n", constants(n));
    std::printf("%u\n", no_default(n));
    std::printf("%u\n", Mixer().mix(n));
    std::printf("%u\n", from_c(0, n));
    std::printf("%u\n", by_value(Trail(), n % 9 + 6));
    std::printf("%u\n", fixed_key(n));
    std::printf("%u\n", ended);
}
