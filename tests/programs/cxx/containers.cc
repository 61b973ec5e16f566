// run: 3000
// other: 0, 1, 2, 20001
// find: by_index loop
// find: by_range loop
// find: by_iterator loop
// find: smooth loop
// find: total loop
// find: scaled loop
// find: deduced loop
// find: with_lambda loop
// find: own_vector loop
// find: nested_vectors loop
// find: through_reference loop
// find: reused_vector loop
// find: histograms loop
// lacks: omp atomic
// find: virtual_calls loop
// refuse: appends loop
// refuse: checked loop non-local-jump
// refuse: streams loop input-output
#include <array>
#include <array>
#include <cstdlib>
#include <iostream>
#include <stdexcept>
#include <vector>

static unsigned mix(unsigned x) { return (x ^ x >> 13) * 2654435761u + 1; }

template <typename T> static void deduced(std::vector<T> &v)
{
    for (std::size_t i = 0; i < v.size(); i++) {
        auto item = v[i];
        auto *cell = &v[i];
        *cell = mix(item);
    }
}

static void by_index(std::vector<unsigned> &v)
{
    for (std::size_t i = 0; i < v.size(); i++)
        v[i] = mix(i);
}

static void by_range(std::vector<unsigned> &v)
{
    for (auto &x : v)
        x = mix(x);
}

static unsigned by_iterator(const std::vector<unsigned> &v)
{
    unsigned sum = 0;
    for (auto it = v.begin(); it != v.end(); ++it)
        sum += mix(*it);
    return sum;
}

class Grid {
    int n;
    std::vector<unsigned> now, next;
    unsigned sum = 0;

public:
    explicit Grid(const std::vector<unsigned> &start) : n(start.size()), now(start), next(start.size()) {}
    void smooth()
    {
        for (int i = 1; i < n - 1; i++)
            next[i] = now[i - 1] + now[i + 1];
        now.swap(next);
    }
    unsigned total()
    {
        for (int i = 0; i < n; i++)
            sum += now[i];
        return sum;
    }
};

template <class T> static void scaled(T *data, int n, T factor)
{
    for (int i = 0; i < n; i++)
        data[i] *= factor;
}

static void with_lambda(std::vector<unsigned> &v, unsigned key)
{
    auto sign = [&](unsigned x) { return mix(x ^ key); };
    std::array<unsigned, 2> pair;
    for (int i = 0; i < static_cast<int>(v.size()); i++) {
        pair[0] = sign(v[i]);
        pair[1] = sign(i);
        v[i] = pair[0] + pair[1];
    }
}

static void own_vector(std::vector<unsigned> &v)
{
    for (std::size_t i = 0; i < v.size(); i++) {
        std::vector<unsigned> digits;
        for (unsigned x = v[i]; x; x /= 10)
            digits.push_back(x % 10);
        v[i] += digits.size();
    }
}

static void nested_vectors(std::vector<std::vector<unsigned>> &rows)
{
    for (std::size_t y = 0; y < rows.size(); y++)
        for (std::size_t x = 1; x < rows[y].size(); x++)
            rows[y][x] = mix(rows[y][x - 1] + y);
}

static void through_reference(const std::vector<unsigned> &v, long &odd)
{
    for (unsigned x : v)
        odd += x % 2;
}

static void appends(std::vector<unsigned> &to, const std::vector<unsigned> &v)
{
    for (std::size_t i = 0; i < v.size(); i++)
        to.push_back(v[i]);
}

static void checked(std::vector<unsigned> &v, int n)
{
    for (int i = 0; i < n; i++) {
        if (i == 9000)
            throw std::runtime_error("too long");
        v[i]++;
    }
}

static void streams(const std::vector<unsigned> &v)
{
    for (std::size_t i = 0; i < v.size(); i++)
        if (v[i] % 512 == 0)
            std::cout << i << '\n';
}

static void reused_vector(std::vector<unsigned> &v)
{
    std::vector<unsigned> window(9);
    for (std::size_t i = 0; i < v.size(); i++) {
        unsigned state = v[i];
        for (unsigned &cell : window)
            cell = state = state * 69069 + 1;
        for (std::size_t k = 1; k < window.size(); k++)
            window[k] ^= window[k - 1] >> 3;
        v[i] = window[v[i] % 9];
    }
}

static long histograms(const std::vector<unsigned> &v)
{
    std::vector<long> sums(13, 5);
    std::array<int, 7> counts{};
    for (unsigned value : v) {
        sums[value % 13] += value % 100;
        counts[value % 7]++;
    }
    return sums[3] * 1000 + counts[2];
}

struct Filter {
    virtual ~Filter() = default;
    virtual unsigned apply(const unsigned &value) const { return value + 1; }
};

struct Doubler : Filter {
    unsigned apply(const unsigned &value) const override { return value * 2; }
};

static void virtual_calls(std::vector<unsigned> &v, const Filter &filter)
{
    for (unsigned &value : v)
        value = filter.apply(value);
}

int main(int argc, char **argv)
{
    int n = std::atoi(argv[argc - 1]);
    std::vector<unsigned> v(n), copy;
    std::vector<long> wide(n, 3);
    std::vector<std::vector<unsigned>> rows(n / 10 + 1, std::vector<unsigned>(5));
    long odd = 0;
    by_index(v);
    by_range(v);
    Grid grid(v);
    grid.smooth();
    scaled(v.data(), n, 3u);
    scaled(wide.data(), n, 5L);
    deduced(v);
    with_lambda(v, 9);
    own_vector(v);
    std::cout << histograms(v) << '\n';
    reused_vector(v);
    virtual_calls(v, Doubler());
    nested_vectors(rows);
    through_reference(v, odd);
    appends(copy, v);
    try {
        checked(v, n);
    } catch (const std::exception &error) {
        std::cout << error.what() << '\n';
    }
    streams(v);
    std::cout << by_iterator(v) << ' ' << grid.total() << ' ' << rows.back()[4] << ' ' << odd << ' ' << copy.size() << '\n';
}
