// run: 3000
// other: 0, 1, 2, 20001
// apply: recursion
// find: merge_sort recursion
// find: least recursion
// find: fold recursion
// find: ways recursion
// find: weigh recursion
// find: grow_all recursion
// find: pack recursion
// find: tour recursion
// refuse: leaky recursion
// refuse: counted recursion false-reduction
// holds: firstprivate(taken
// holds: threadprivate(budget)
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <vector>

using Iterator = std::vector<unsigned>::iterator;

static void merge_sort(Iterator first, Iterator last, Iterator spare)
{
    if (last - first < 2)
        return;
    auto half = (last - first) / 2;
    merge_sort(first, first + half, spare);
    merge_sort(first + half, last, spare + half);
    std::copy(spare, std::merge(first, first + half, first + half, last, spare), first);
}

static const unsigned *least(const unsigned *values, int count)
{
    if (count < 2)
        return values;
    int half = count / 2;
    const unsigned *left = least(values, half);
    const unsigned *right = least(values + half, count - half);
    return *right < *left ? right : left;
}

template <int Leaf, class T> T fold(const T *values, int count, T scale = 3)
{
    if (count <= Leaf)
        return count ? values[0] : 0;
    return fold<Leaf>(values, count / 2) * scale + fold<Leaf>(values + count / 2, count - count / 2, scale);
}

static long ways(std::vector<int> &taken, int length)
{
    if ((int)taken.size() == length)
        return taken.empty() ? 1 : taken[0] + taken.back();
    long sum = 0;
    for (int move = 0; move < 3; move++) {
        taken.push_back(move);
        sum += ways(taken, length);
        taken.pop_back();
    }
    return sum;
}

static long leaky(std::vector<int> &taken, int left, bool keeps)
{
    if (!left)
        return taken.size();
    long sum = 0;
    for (int move = 0; move < 3; move++) {
        taken.push_back(move);
        sum += leaky(taken, left - 1, keeps);
        if (!keeps || move)
            taken.pop_back();
    }
    return sum;
}

struct Part {
    std::vector<Part *> parts;
    unsigned mass = 1;
    virtual unsigned weigh() const
    {
        unsigned sum = mass;
        for (const Part *part : parts)
            sum += part->weigh();
        return sum;
    }
    void grow_all(unsigned by);
};

void Part::grow_all(unsigned by)
{
    mass = mass * 3 + by;
    for (auto &part : parts)
        part->grow_all(mass);
}

static Part *build(int depth)
{
    Part *part = new Part;
    for (int i = 0; depth && i < 3; i++)
        part->parts.push_back(build(depth - 1));
    return part;
}

struct Packer {
    int items, best = 0, visits = 0;
    int pack(int item, int room, int value)
    {
        if (value > best)
            best = value;
        if (item == items || value + 9 * (items - item) < best)
            return value;
        int without = pack(item + 1, room, value);
        int with = 0;
        if (room > item % 5)
            with = pack(item + 1, room - item % 5 - 1, value + item * 7 % 10);
        return with > without ? with : without;
    }
    void counted(int item, int value)
    {
        visits++;
        best = std::max(best, value);
        if (item == items || value + 9 * (items - item) <= best)
            return;
        counted(item + 1, value);
        counted(item + 1, value + item * 7 % 10);
    }
};

static double shortest = 1e9;
static int stops, route[12], best_route[12];

static void tour(int at, unsigned served, double length)
{
    if (length >= shortest)
        return;
    if (at == stops) {
        shortest = length;
        for (int i = 0; i < stops; i++)
            best_route[i] = route[i];
        return;
    }
    for (int next = 0; next < stops; next++)
        if (!(served >> next & 1)) {
            route[at] = next;
            tour(at + 1, served | 1u << next, length + (next * 5 + at * at) % 3 + 1);
        }
}

static void search_all(int n)
{
    stops = n;
    std::vector<unsigned> small(n * 50, 7);
    std::vector<unsigned long> large(n * 50, 9);
    std::vector<int> taken;
    Part *root = build(n);
    Packer packer{2 * n}, counter{2 * n};
    root->grow_all(1);
    counter.counted(0, 0);
    tour(0, 0, 0);
    std::printf("%u %lu %u\n", fold<2>(small.data(), n * 50), fold<3>(large.data(), n * 50), root->weigh());
    std::printf("%ld\n", ways(taken, n));
    std::printf("%ld\n", leaky(taken, n, n == 9));
    std::printf("%d\n", packer.pack(0, 2 * n, 0));
    std::printf("%d %d %g\n", packer.best, counter.visits, shortest);
    for (int stop : best_route)
        std::printf("%d ", stop);
}

int main(int argc, char **argv)
{
    std::vector<unsigned> v(std::atoi(argv[argc - 1]) + 1), spare(v.size());
    unsigned state = 1, hash = 0;
    for (unsigned &value : v)
        value = state = state * 69069 + 1;
    std::cout << least(v.data(), v.size()) - v.data() << ' ';
    merge_sort(v.begin(), v.end(), spare.begin());
    for (unsigned value : v)
        hash = hash * 31 + value;
    std::cout << hash << std::endl;
    search_all(v.size() > 9000 ? 9 : v.size() > 9 ? 7 : v.size() - 1);
}
