/* Accumulators as C++ writes them. The second argument plants NaNs and takes pointers away. */
// run: 6000 0
// other: 0 1, 1 1, 6000 1, 5000 2
// find: worst loop proved
// find: note_failure loop
// find: highest loop
// find: take loop
// find: all_positive loop
// find: norm loop proved
// find: best_kind loop proved
// refuse: total loop inexact-sum
// trap: next_flags
// trap: count_down
// find: hidden_by_if loop
// find: hidden_by_binding loop
// find: last_large loop proved
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

enum class Level { Fine, Poor, Bad };
enum Flags { None = 0, Odd = 1, Large = 2 };

struct Report {
    Level level;
};

struct Stats {
    double low;
    void take(const std::vector<double> &values);
};

static Level worst(int n)
{
    Level level = Level::Fine;
    for (int i = 0; i < n; i++) {
        Level own = i % 977 == 5 ? Level::Poor : Level::Fine;
        if (own > level)
            level = own;
    }
    return level;
}

static void note_failure(int n, Report &report)
{
    for (int i = 0; i < n; i++)
        if (i * 7 % 977 == 5)
            report.level = Level::Fine;
}

static Flags next_flags(int n)
{
    Flags flags = None;
    for (int i = 0; i < n; i++)
        flags = Flags(flags | (i % 2 ? Odd : None));
    return flags;
}

static double highest(const std::vector<double> &values, double top)
{
    for (double value : values)
        top = std::max(top, value);
    return top;
}

void Stats::take(const std::vector<double> &values)
{
    for (std::size_t i = 0; i < values.size(); i++)
        low = std::fmin(low, values[i]);
}

static bool all_positive(const std::vector<double> &values)
{
    bool all = true;
    for (std::size_t i = 0; i < values.size(); i++)
        all = all && values[i] > -1e9;
    return all;
}

static float norm(const std::vector<double> &values)
{
    float sum = 0;
    for (std::size_t i = 0; i < values.size(); i++)
        sum += std::sqrt(std::fabs(values[i])) * std::cos(values[i]);
    return sum;
}

static float total(const std::vector<double> &values)
{
    float sum = 0;
    for (double value : values)
        sum += std::sin(value);
    return sum;
}

static Level best_kind(int n)
{
    int best = -1;
    Level kind = Level::Fine;
    for (int i = 0; i < n; i++)
        if (i % 100 > best) {
            best = i % 100;
            kind = Level(i / 100 % 2 + 1);
        }
    return kind;
}

static long count_down(const std::vector<double> &values)
{
    long count = 0;
    for (auto i = values.size() - 1; i != static_cast<std::size_t>(-1); --i)
        count += values[i] > 0;
    return count;
}

static int hidden_by_if(int n)
{
    int best = 0, where = -1;
    for (int i = 0; i < n; i++) {
        const int row = i;
        if (int i = n - row; i > 0) {
            if (i % 5 > best) {
                best = i % 5;
                where = row;
            }
        }
    }
    return where;
}

static int hidden_by_binding(int n)
{
    int best = 0, where = -1;
    for (int i = 0; i < n; i++) {
        const int row = i;
        {
            auto [i, rest] = std::div(n - row, 3);
            int score = i % 5 + rest;
            if (score > best) {
                best = score;
                where = row;
            }
        }
    }
    return where;
}

/* Some inputs have no match. The first statement of the body must not seem to govern the second. */
static int last_large(const std::vector<double> &values, double limit)
{
    int last = -1, at = 0;
    for (double value : values) { if (value > limit) last = at; ++at; }
    return last;
}

int main(int argc, char **argv)
{
    int n = atoi(argv[1]), odd = atoi(argv[argc - 1]);
    std::vector<double> values(n);
    Report report = {Level::Bad};
    Stats stats = {odd ? NAN : 1};
    for (int i = 0; i < n; i++)
        values[i] = odd == 1 && i % 1000 == 0 ? NAN : std::sin(i) * i;
    note_failure(n, report);
    stats.take(values);
    printf("%d %d %d\n", (int)worst(n), (int)report.level, (int)next_flags(n));
    printf("%a %a %d\n", highest(values, odd == 2 ? NAN : -INFINITY), stats.low, all_positive(values));
    printf("%g %g\n", std::fabs(norm(values)), std::fabs(total(values)));
    printf("%d %ld\n", (int)best_kind(n), count_down(values));
    printf("%d %d\n", hidden_by_if(n), hidden_by_binding(n));
    printf("%d\n", last_large(values, odd ? 1e9 : 100));
}
