/* Objects that end with a block or an iteration, in recursions, pipelines and copied loops. */
// run: 200 0
// other: 0 0, 7 1, 900 1
// trap: halves_in_branches
// trap: late_constant
// find: joins_temporaries recursion
// trap: declares_in_test
// trap: owned_item
// trap: scoped_depth
// trap: traced_copies
// trap: text_of_item
// trap: logs_result
// find: overloaded_result pipeline
// trap: constant_in_body
// find: deduced_counters pipeline
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>
#include <vector>

static unsigned mix(unsigned x)
{
    for (int k = 0; k < 300; k++)
        x = x * 2654435761u + (x >> 13);
    return x;
}

static unsigned halves_in_branches(const std::vector<unsigned> &keys)
{
    unsigned left = 0, right = 0;
    size_t half = keys.size() / 2;
    if (keys.size() < 4)
        return keys.empty() ? 0 : mix(mix(keys[0]));
    if (half > 0) {
        std::vector<unsigned> lower(keys.begin(), keys.begin() + half);
        left = halves_in_branches(lower);
    }
    if (half < keys.size()) {
        std::vector<unsigned> upper(keys.begin() + half, keys.end());
        right = halves_in_branches(upper);
    }
    return left * 3 + right;
}

static unsigned late_constant(unsigned key, int depth)
{
    unsigned total = 0;
    if (depth <= 0)
        return mix(key);
    for (unsigned i = 0; i < 3; i++) {
        unsigned value = late_constant(key * 3 + i, depth - 1);
        constexpr unsigned weight = 7;
        total += value * weight;
    }
    return total;
}

struct Stats {
    unsigned sum, count;
};

static Stats join(Stats &&a, Stats &&b)
{
    return {a.sum * 3 + b.sum, a.count + b.count};
}

static Stats joins_temporaries(unsigned key, int depth)
{
    if (depth <= 0)
        return {mix(key), 1};
    return join(joins_temporaries(key * 2, depth - 1), joins_temporaries(key * 2 + 1, depth - 1));
}

struct Item {
    unsigned key;
};

static Item items[1000];
static int taken, depth_now, ended;

static Item *take(int n)
{
    return taken < n ? &items[taken++] : nullptr;
}

static void declares_in_test(int n)
{
    while (Item *item = take(n)) {
        unsigned hash = mix(item->key);
        std::printf("%u\n", hash);
    }
}

static void owned_item(int n)
{
    unsigned seed = 1;
    for (int i = 0; i < n; i++) {
        std::unique_ptr<Item> owner(new Item{seed = seed * 5 + 1});
        const Item *item = owner.get();
        unsigned hash = mix(mix(item->key));
        std::printf("%u\n", hash);
    }
}

struct Nesting {
    Nesting() { depth_now++; }
    ~Nesting() { depth_now--; }
};

static void scoped_depth(int n)
{
    for (int i = 0; i < n; i++) {
        Nesting nesting;
        unsigned hash = mix(items[i].key);
        std::printf("%d %u\n", depth_now, hash);
    }
}

struct Trace {
    unsigned key;
    ~Trace() { ended++; }
};

static unsigned traced_copies(int n)
{
    unsigned a = 1, b = 2;
    for (int i = 0; i < n; i++) {
        Trace trace{items[i].key};
        a = mix(a + trace.key);
        b = mix(b ^ trace.key);
    }
    return a + b;
}

static void text_of_item(int n)
{
    unsigned seed = 1;
    for (int i = 0; i < n; i++) {
        std::vector<unsigned> words(4, seed = seed * 5 + 1);
        const unsigned *first = words.data();
        unsigned hash = mix(mix(mix(first[1])));
        std::printf("%u\n", hash);
    }
}

struct Line {
    unsigned value;
    ~Line() { std::printf("%u\n", value); }
};

static void logs_result(int n)
{
    for (int i = 0; i < n; i++) {
        unsigned hash = mix(items[i].key);
        Line line{hash};
        ended = ended * 3 % 1000 + 1;
    }
}

static void emit(unsigned &&value)
{
    std::printf("%u\n", value);
}

static void overloaded_result(int n)
{
    for (int i = 0; i < n; i++)
        emit(mix(items[i].key));
}

static unsigned constant_in_body(int n)
{
    unsigned a = 1, b = 2;
    for (int i = 0; i < n; i++) {
        const int lanes = 4;
        a = mix(a + i % lanes);
        {
            unsigned lane[lanes] = {a, 1, 2, 3};
            b = mix(b + lane[i % lanes]);
        }
    }
    return a + b;
}

static unsigned outcome[1024];

static unsigned grind(unsigned x)
{
    for (int k = 0; k < 2000; k++)
        x = (x ^ x >> 13) * 2654435761u + 1;
    return x;
}

static void deduced_counters(int n, int seed)
{
    unsigned s = seed, t = 2;
    for (auto i = 0u; i < unsigned(n); ++i) {
        s = grind(s + (i - 1) / 2);
        outcome[i] = s;
    }
    for (auto i = 0u; i < unsigned(n); ++i) {
        t = grind(t + outcome[i] + (i - 1) / 2);
    }
    std::printf("%u\n", t);
}

int main(int argc, char **argv)
{
    int n = argc > 2 ? std::atoi(argv[1]) : 0;
    std::vector<unsigned> keys(n);
    for (int i = 0; i < n; i++)
        keys[i] = items[i].key = i * 7;
    std::printf("%u\n", halves_in_branches(keys));
    std::printf("%u\n", late_constant(1, n ? 5 : 0));
    std::printf("%u\n", joins_temporaries(1, n ? 7 : 0).sum);
    declares_in_test(n);
    owned_item(n);
    scoped_depth(n);
    std::printf("%u\n", traced_copies(n));
    text_of_item(n);
    logs_result(n);
    overloaded_result(n);
    std::printf("%d\n", ended);
    std::printf("%u\n", constant_in_body(n));
    deduced_counters(n, 1);
}
