/* Loops over containers that have no subscripts, and std::min and std::max in reductions and bounds. */
// flags: -std=c++17
// apply: loop
// run: 40 0
// other: 0 0, 1 1, 3 1, 300 1
// find: greatest loop
// find: least_real loop
// find: bounded loop
// find: over_list loop
// find: over_map loop
// find: over_hashes loop
// find: by_iterator loop
// find: backwards loop
// find: best_of_vector loop
// find: over_pairs loop
// refuse: grows_list loop
// refuse: reads_neighbour loop
// refuse: skips_ahead loop
// refuse: looks_up_others loop
// refuse: running_greatest loop
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <list>
#include <map>
#include <unordered_map>
#include <vector>

using Table = std::map<int, long>;
static int mode;

static long heavy(long x)
{
    for (int k = 0; k < 300; k++)
        x = (x * 31 + k) % 1009;
    return x;
}

static long greatest(int n)
{
    long most = -1, least = 5000;
    for (int i = 0; i < n; i++) {
        long value = heavy(i);
        most = std::max(most, value);
        least = std::min(value + 1, least);
    }
    return most * 10000 + least;
}

static double least_real(const std::vector<long> &in)
{
    double least = 1e9;
    for (long each : in)
        least = std::min(least, heavy(each) / 4.0);
    return least;
}

static void bounded(std::vector<long> &out, int from, int to)
{
    for (int i = std::max(from, 0); i < std::min(to, (int)out.size()); i++)
        out[i] = heavy(i);
}

static void over_list(std::list<long> &items)
{
    for (long &item : items) {
        if (item % 5 == 0)
            continue;
        item = heavy(item);
    }
}

static long over_map(Table &table)
{
    long sum = 0;
    for (auto &[key, value] : table) {
        value = heavy(key + value);
        sum += value;
    }
    return sum;
}

static std::vector<long> over_hashes(const std::unordered_map<int, long> &table)
{
    std::vector<long> out;
    for (const auto &entry : table)
        if (heavy(entry.second) % 2)
            out.push_back(entry.first);
    return out;
}

static void by_iterator(const Table &table, std::vector<long> &out)
{
    int at = 0;
    for (Table::const_iterator it = table.begin(); it != table.end(); ++it, ++at)
        out[at] = heavy(it->second);
}

static long backwards(std::list<long> &items)
{
    auto it = items.rbegin();
    for (; it != items.rend(); it++)
        *it = heavy(*it);
    return it == items.rend();
}

static long best_of_vector(const std::vector<long> &in)
{
    long best = -1, where = -1;
    for (long each : in) {
        long value = heavy(each) % 50;
        if (value > best) {
            best = value;
            where = each;
        }
    }
    return where;
}

static long over_pairs(const std::vector<std::pair<int, long>> &pairs)
{
    long sum = 0;
    for (auto [key, value] : pairs)
        sum += heavy(key + value);
    return sum;
}

static void grows_list(std::list<long> &items)
{
    for (long item : items)
        if (heavy(item) % 7 == 0 && mode && item < 2000)
            items.push_back(item + 1500);
}

static void reads_neighbour(std::list<long> &items)
{
    for (auto it = items.begin(); it != items.end(); ++it)
        *it = heavy(mode && it != items.begin() ? *std::prev(it) : *it);
}

static void skips_ahead(std::list<long> &items)
{
    for (auto it = items.begin(); it != items.end(); ++it) {
        *it = heavy(*it);
        if (mode && std::next(it) != items.end())
            ++it;
    }
}

static void looks_up_others(Table &table)
{
    for (auto &[key, value] : table)
        value = heavy(mode ? table.at(key / 2) : key);
}

static long running_greatest(std::vector<long> &out)
{
    long most = 0;
    for (size_t i = 0; i < out.size(); i++)
        out[i] += most = std::max(most, heavy(i));
    return most;
}

template <class Range> static long digest(const Range &range)
{
    long sum = 0;
    for (long each : range)
        sum = (sum * 7 + each) % 1000003;
    return sum;
}

int main(int, char **argv)
{
    int n = atoi(argv[1]);
    mode = atoi(argv[2]);
    std::vector<long> numbers(n);
    std::list<long> items;
    Table table;
    for (int i = 0; i < n; i++)
        items.push_back(table[i] = i * 3);
    bounded(numbers, -2, n - 1);
    printf("%ld %g %ld\n", greatest(n), least_real(numbers), best_of_vector(numbers));
    over_list(items);
    printf("%ld\n", over_map(table));
    printf("%ld\n", backwards(items));
    printf("%ld\n", digest(over_hashes({table.begin(), table.end()})));
    printf("%ld\n", over_pairs({table.begin(), table.end()}));
    grows_list(items);
    reads_neighbour(items);
    skips_ahead(items);
    looks_up_others(table);
    by_iterator(table, numbers);
    printf("%ld\n", running_greatest(numbers));
    printf("%ld %ld\n", digest(items), digest(numbers));
}
