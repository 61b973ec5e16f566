// run: 3000
// other: 0, 1, 2, 20001
// apply: recursion
// find: merge_sort recursion
// find: least recursion
#include <algorithm>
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
    std::cout << hash << '\n';
}
