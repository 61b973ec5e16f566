/* References, exceptions and iterators that OpenMP treats in its own way. */
// run: 20000 0
// other: 0 1, 1 1, 90000 1, 90000 0
// find: fill recursion
// find: read_in_handler loop
// refuse: numbered_and_summed sections
// refuse: throws_by_option loop non-local-jump
// refuse: own_iterator loop
// refuse: shared_default loop shared-blocks
// find: one_owner_each loop observed
#include <iostream>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <vector>

static long out[100000];

static void fill(std::vector<double> &v, int low, int high)
{
    if (high - low < 200) {
        for (int i = low; i < high; i++)
            v[i] = (i > low ? v[i - 1] : 0) + i * 0.5;
        return;
    }
    int middle = (low + high) / 2;
    fill(v, low, middle);
    fill(v, middle, high);
}

static void check(int bad)
{
    if (bad)
        throw 1;
}

static void read_in_handler(int n, int bad)
{
    long last = 0;
    try {
        for (int i = 0; i < n; i++) {
            last = i * 2;
            out[i] = last;
        }
        check(bad);
    } catch (int) {
        printf("last %ld\n", last);
    }
}

static void throws_by_option(int n, int strict)
{
    for (int i = 0; i < n; i++) {
        if (strict && i == 7)
            throw 1;
        out[i] = i;
    }
}

struct Cursor {
    long *at;
    long &operator*() const { return *at; }
    void operator++() { ++at; }
    bool operator!=(const Cursor &other) const { return at != other.at; }
};

struct Row {
    long *first, *last;
    Cursor begin() const { return {first}; }
    Cursor end() const { return {last}; }
};

static void own_iterator(Row row)
{
    for (long &x : row)
        x = x * 2 + 1;
    for (Cursor at = row.begin(), end = row.end(); at != end; ++at)
        *at += 3;
}

static unsigned lines_printed;

static std::ostream &counted(std::ostream &out)
{
    lines_printed++;
    return out << '\n';
}

static unsigned stir(unsigned x)
{
    for (int k = 0; k < 30000; k++)
        x = x * 69069u + (x >> 11) + 1;
    return x;
}

static void print_stirred(unsigned seed, bool is_wanted)
{
    unsigned x = stir(seed);
    if (is_wanted || x == 77)
        std::cout << x << counted;
    std::cout << x << std::endl;
}

static unsigned numbered_and_summed(bool is_wanted)
{
    unsigned sum;
    print_stirred(1, is_wanted);
    sum = stir(lines_printed);
    return sum;
}

struct Material {
    unsigned wear = 0;
};

struct Body {
    unsigned wear = 0;
};

static void shared_default(const std::vector<std::shared_ptr<Material>> &parts)
{
    for (size_t i = 0; i < parts.size(); i++)
        parts[i]->wear = parts[i]->wear * 3 + i;
}

static void one_owner_each(const std::vector<std::shared_ptr<Body>> &bodies)
{
    for (size_t i = 0; i < bodies.size(); i++)
        bodies[i]->wear = bodies[i]->wear * 3 + i;
}

static unsigned shared_pointers(int n, int odd)
{
    std::vector<std::shared_ptr<Material>> parts;
    std::vector<std::shared_ptr<Body>> bodies;
    auto standard = std::make_shared<Material>();
    for (int i = 0; i <= n; i++) {
        auto body = std::make_shared<Body>();
        bodies.push_back(body);
        parts.push_back(odd ? standard : std::make_shared<Material>());
    }
    shared_default(parts);
    one_owner_each(bodies);
    return parts[n]->wear + bodies[n]->wear;
}

int main(int, char **argv)
{
    std::cout << numbered_and_summed(false) << std::endl;
    int n = atoi(argv[1]), odd = atoi(argv[2]);
    std::vector<double> v(n + 1);
    fill(v, 0, n + 1);
    read_in_handler(n, odd);
    try {
        throws_by_option(n, odd);
    } catch (int) {
        puts("caught");
    }
    own_iterator({out, out + n});
    printf("%.1f %.1f %ld\n", v[n / 9], v[n], out[n / 2]);
    printf("%u\n", shared_pointers(n / 20, odd));
}
