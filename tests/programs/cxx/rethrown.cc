/* The exception of the earliest iteration leaves the loop, where nobody can see what the later ones did. */
// flags: -std=c++17
// apply: loop
// run: 40 0
// other: 0 0, 1 1, 300 1, 300 7
// find: checked_sum loop
// find: checked_results loop
// find: looks_up loop
// find: tries_around loop
// refuse: fills_argument loop
// refuse: handler_reads loop
// refuse: counts_errors loop
// refuse: guard_reads loop
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

using Numbers = std::vector<long>;
static int mode;
static long errors;

static long heavy(long x)
{
    for (int k = 0; k < 300; k++)
        x = (x * 31 + k) % 1009;
    return x;
}

static long checked(long x)
{
    if (mode && x % 50 == mode)
        throw std::runtime_error("bad item " + std::to_string(x));
    return heavy(x);
}

static long checked_sum(int n)
{
    long sum = 0;
    for (int i = 0; i < n; i++)
        sum += checked(i);
    return sum;
}

static Numbers checked_results(int n)
{
    Numbers out;
    for (int i = n; i > 0; i--) {
        if (mode && i % 40 == mode)
            throw std::invalid_argument("no");
        out.push_back(heavy(i));
    }
    return out;
}

static long looks_up(const Numbers &table)
{
    long sum = 0;
    for (long each : table)
        sum += heavy(table.at(each + mode));
    return sum;
}

static long tries_around(int n)
{
    try {
        Numbers out(n + 1);
        for (int i = 0; i < n; i++)
            out[i] = checked(i);
        return out[n / 2];
    } catch (const std::exception &error) {
        puts(error.what());
        return -1;
    }
}

static void fills_argument(Numbers &out)
{
    for (size_t i = 0; i < out.size(); i++)
        out[i] = checked(i);
}

static long handler_reads(int n)
{
    long sum = 0;
    try {
        for (int i = 0; i < n; i++)
            sum += checked(i);
    } catch (const std::exception &) {
        return -sum;
    }
    return sum;
}

static long counts_errors(int n)
{
    long sum = 0;
    for (int i = 0; i < n; i++) {
        if (mode && i % 9 == mode) {
            errors++;
            throw 1;
        }
        sum += heavy(i);
    }
    return sum;
}

struct Report {
    const Numbers &done;
    ~Report() { printf("%ld\n", done.back()); }
};

static void guard_reads(int n)
{
    Numbers out(n + 1);
    Report report{out};
    for (int i = 0; i <= n; i++)
        out[i] = checked(i);
}

#define TRY(call)                                                                                            \
    try {                                                                                                    \
        printf("%ld\n", (long)(call));                                                                       \
    } catch (const std::exception &error) {                                                                  \
        puts(error.what());                                                                                  \
    } catch (int) {                                                                                          \
    }

int main(int, char **argv)
{
    int n = atoi(argv[1]);
    mode = atoi(argv[2]);
    Numbers table, out(n + 1);
    for (int i = 0; i < n; i++)
        table.push_back(i);
    TRY(checked_sum(n))
    TRY(checked_results(n).size())
    TRY(looks_up(table))
    TRY(tries_around(n))
    TRY((fills_argument(out), 0))
    TRY(handler_reads(n))
    TRY(counts_errors(n))
    TRY((guard_reads(n), 0))
    printf("%ld %ld\n", out.back(), errors);
}
