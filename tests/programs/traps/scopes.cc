// What C++ evaluates once, or declares without a name or outside a function.
// run: 40 0
// other: 40 1, 0 0
// flags: -std=c++20
// find: over_call loop
// find: over_call_with_copy loop
// find: over_changing_choice loop
// find: with_init_statement loop
// trap: counts_in_init_statement
// find: sums_into_member loop
// find: member_as_scratch loop
// find: member_array_as_scratch loop
// trap: steps_member
// trap: counts_with_member
// refuse: anonymous_union loop
// find: kept_temporary loop
// find: abbreviated loop
// find: rewritten_test loop
// refuse: until_sentinel loop
// holds: auto &&range = batch(n);
#include <cstdio>
#include <cstdlib>
#include <list>
#include <vector>

static unsigned results[64], tickets;

static unsigned work(unsigned x)
{
    for (int k = 0; k < 200; k++)
        x = x * 2654435761u + (x >> 7) + 1;
    return x;
}

static void fill(unsigned *row, unsigned x)
{
    for (int k = 0; k < 8; k++)
        row[k] = x = work(x);
}

static std::vector<unsigned> batch(int n)
{
    return std::vector<unsigned>(n, ++tickets);
}

static unsigned over_call(int n)
{
    unsigned sum = 0;
    for (unsigned item : batch(n))
        sum += work(item);
    return sum + tickets;
}

static unsigned over_call_with_copy(int n)
{
    std::vector<unsigned> counts(8);
    for (unsigned item : batch(n))
        counts[work(item) % 8]++;
    return counts[0] + counts[1] * 3 + tickets * 1000;
}

static unsigned over_changing_choice(std::vector<std::vector<unsigned>> &rows, unsigned mask)
{
    for (unsigned &item : rows[rows[0][0] & mask])
        item = work(item) | 1;
    return rows[0].back() + rows[1].back();
}

static unsigned with_init_statement(const std::vector<unsigned> &items)
{
    unsigned sum = 0;
    for (const unsigned base = work(1); unsigned item : items)
        sum += work(item + base);
    return sum;
}

static void counts_in_init_statement(const std::vector<unsigned> &items)
{
    for (size_t at = 0; unsigned item : items)
        results[at++] += work(item);
}

struct Statistics {
    static inline unsigned total, last, place, row[8];
    static inline int at;

    static void sums_into_member(int n)
    {
        for (int i = 0; i < n; i++)
            total += work(i);
    }

    static void member_as_scratch(int n)
    {
        for (int i = 0; i < n; i++) {
            last = work(i);
            results[i] += last + work(last);
        }
    }

    static void member_array_as_scratch(int n)
    {
        for (int i = 0; i < n; i++) {
            fill(row, i);
            results[i] += row[7];
        }
    }

    static void steps_member(int n)
    {
        for (int i = 0; i < n; i++) {
            results[i] += work(place);
            place += 2;
        }
    }

    static int counts_with_member(int n)
    {
        for (at = 0; at < n; at++)
            results[at] += work(at);
        return at;
    }
};

static unsigned anonymous_union(int n)
{
    union {
        unsigned bits;
        float real;
    };
    unsigned sum = 0;
    for (int i = 0; i < n; i++) {
        bits = work(i) >> 9 | 0x3f800000u;
        sum += (unsigned)(real * 100);
    }
    return sum;
}

struct Buffer {
    unsigned cells[8];
    Buffer() {}
};

static unsigned kept_temporary(int n)
{
    auto &&buffer = Buffer();
    unsigned sum = 0;
    for (int i = 0; i < n; i++) {
        fill(buffer.cells, i);
        sum += buffer.cells[3] ^ buffer.cells[5];
    }
    return sum;
}

static void abbreviated(auto &items)
{
    for (auto &item : items)
        item = work(item);
}

static unsigned rewritten_test(const std::list<unsigned> &items)
{
    unsigned sum = 0;
    for (auto it = items.begin(); it != items.end(); ++it)
        sum += work(*it);
    return sum;
}

struct UntilZero {
    const std::vector<unsigned> &items;

    struct End {
        bool operator==(std::vector<unsigned>::const_iterator it) const { return !*it; }
    };
    auto begin() const { return items.begin(); }
    End end() const { return {}; }
};

static unsigned until_sentinel(std::vector<unsigned> items)
{
    unsigned sum = 0;
    items.push_back(0);
    for (unsigned item : UntilZero{items})
        sum += work(item);
    return sum;
}

int main(int argc, char **argv)
{
    int n = argc > 2 ? atoi(argv[1]) : 0;
    unsigned mode = argc > 2 ? atoi(argv[2]) : 0, hash = 0;
    std::vector<unsigned> items(n, 5);
    std::vector<std::vector<unsigned>> rows(2, std::vector<unsigned>(n + 1, 2));
    printf("%u\n", over_call(n));
    printf("%u\n", over_call_with_copy(n));
    printf("%u\n", over_changing_choice(rows, mode));
    printf("%u\n", with_init_statement(items));
    counts_in_init_statement(items);
    abbreviated(results);
    Statistics::sums_into_member(n);
    Statistics::member_as_scratch(n);
    Statistics::member_array_as_scratch(n);
    Statistics::steps_member(n);
    printf("%d\n", Statistics::counts_with_member(n));
    printf("%u\n", anonymous_union(n));
    printf("%u\n", kept_temporary(n));
    printf("%u %u\n", rewritten_test(std::list<unsigned>(n, 3)), until_sentinel(items));
    for (unsigned result : results)
        hash = hash * 31 + result;
    printf("%u %u\n", hash, Statistics::total);
}
