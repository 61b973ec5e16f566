/* Scratch in objects, appends, containers without subscripts, std::min and std::max, and exceptions. */
// flags: -std=c++17
// apply: loop
// run: 12 0
// other: 0 0, 1 1, 700 0, 300 7
// find: refilled loop
// find: read_afterwards loop
// find: through_reference loop
// find: solver_object loop
// find: appended loop
// find: appended_text loop
// find: appended_flags loop
// find: greatest loop
// find: bounded loop
// find: over_map loop
// find: by_iterator loop
// find: backwards loop
// find: checked_results loop
// find: in_member loop
// find: by_method loop
// find: collect loop
// find: forwarding_constructor loop
// find: drops_status loop
// find: two_tables loop
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

using Numbers = std::vector<long>;
using Table = std::map<int, long>;
static int mode;

static long heavy(long x)
{
    for (int k = 0; k < 300; k++)
        x = (x * 31 + k) % 1009;
    return x;
}

static long digest(const Numbers &numbers)
{
    long sum = 0;
    for (long each : numbers)
        sum = (sum * 7 + each) % 1000003;
    return sum;
}

static void digits(long x, Numbers &out)
{
    for (; x; x /= 3)
        out.push_back(x % 3);
}

class Solver {
public:
    explicit Solver(int n) : row_(8), results_(n) {}

    long solve(long x)
    {
        path_.clear();
        digits(heavy(x), path_);
        for (int k = 0; k < 8; k++)
            row_[k] = x + k;
        best_ = digest(path_);
        for (int k = 0; k < 8; k++)
            best_ += row_[7 - k] * k;
        return best_;
    }

    long in_member(int n)
    {
        for (int i = 0; i < n; i++) {
            path_.clear();
            digits(heavy(i), this->path_);
            results_[i] = digest(path_);
        }
        return digest(results_);
    }

    long by_method(int n)
    {
        for (int i = 0; i < n; i++) {
            long found = solve(i);
            results_[i] = found + path_.size();
        }
        return digest(results_);
    }

    long collect(int n)
    {
        for (int i = n; i > 0; i -= 2)
            if (heavy(i) % 3)
                results_.emplace_back(i);
        return digest(results_);
    }

private:
    Numbers path_, row_, results_;
    long best_ = 0;
};

static long refilled(int n)
{
    Numbers out(n), buffer;
    for (int i = 0; i < n; i++) {
        buffer.clear();
        digits(heavy(i), buffer);
        out[i] = digest(buffer);
    }
    return digest(out);
}

static long read_afterwards(int n)
{
    Numbers out(n), buffer(2, 5);
    for (int i = 0; i < n; i++) {
        buffer.assign(3, i);
        digits(heavy(i), buffer);
        out[i] = digest(buffer);
    }
    return digest(out) + digest(buffer);
}

static long through_reference(int n, Numbers &buffer)
{
    long sum = 0;
    for (int i = 0; i < n; i++) {
        buffer.clear();
        digits(heavy(i), buffer);
        sum += digest(buffer);
    }
    return sum;
}

static long solver_object(int n)
{
    Solver solver(0);
    Numbers out(n);
    for (int i = 0; i < n; i++)
        out[i] = solver.solve(i);
    return digest(out);
}

static long appended(int n)
{
    Numbers out{1, 2}, buffer;
    for (int i = 2; i <= n; i++) {
        buffer.clear();
        digits(heavy(i), buffer);
        if (buffer.size() % 2)
            out.push_back(digest(buffer));
        else
            out.push_back(-i);
    }
    return digest(out);
}

static long appended_text(int n)
{
    std::string text;
    for (int i = 0; i < n; i++) {
        text += char('a' + heavy(i) % 26);
        text.push_back(',');
    }
    return text.size() + text.find("e,") + text.rfind("k,");
}

static long appended_flags(int n)
{
    std::vector<bool> flags;
    for (int i = 0; i < n; i++)
        flags.push_back(heavy(i) % 2);
    long sum = 0;
    for (size_t i = 0; i < flags.size(); i++)
        sum = (sum * 3 + flags[i]) % 1009;
    return sum;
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

static void bounded(std::vector<long> &out, int from, int to)
{
    for (int i = std::max(from, 0); i < std::min(to, (int)out.size()); i++)
        out[i] = heavy(i);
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

static void by_iterator(const Table &table, std::vector<long> &out)
{
    int at = 0;
    for (Table::const_iterator it = table.begin(); it != table.end(); ++it, ++at)
        out[at] = heavy(it->second);
}

static long backwards(Table &items)
{
    auto it = items.rbegin();
    for (; it != items.rend(); it++)
        it->second = heavy(it->second);
    return it == items.rend();
}

static Numbers checked_results(int n)
{
    Numbers out;
    for (int i = n; i > 0; i--) {
        if (mode && i % 40 == mode)
            throw std::invalid_argument(i > n - 40 ? "first" : "later");
        out.push_back(heavy(i));
    }
    return out;
}

struct Fitter {
    Numbers weights, path;
    template <class Range> explicit Fitter(Range &&range) : weights(range.begin(), range.end()) {}

    long fit(long x)
    {
        path.clear();
        path.push_back(heavy(x + weights[0]));
        return digest(path);
    }
};

static long forwarding_constructor(int n)
{
    Fitter fitter(Numbers{3});
    Numbers out;
    for (int i = 0; i < n; i++) {
        decltype(out)::value_type value = fitter.fit(i);
        out.push_back(value);
    }
    return digest(out);
}

struct Refine {
    [[nodiscard]] bool operator()(long &x) const { return (x = heavy(heavy(heavy(heavy(x + 1))))); }
};

static long drops_status(int n)
{
    Numbers numbers(4 * n);
    std::for_each(numbers.begin(), numbers.end(), Refine());
    return digest(numbers);
}

static long two_tables(int n)
{
    long sum = 0;
    for (int i = 0; i < n; i++) {
        static const Numbers odd(2, 3), even(2, 4);
        sum += heavy(i + odd[i % 2] + even[0]);
    }
    return sum;
}

int main(int, char **argv)
{
    int n = atoi(argv[1]);
    mode = atoi(argv[2]);
    Numbers buffer, numbers(n);
    Solver first(n), second(n), third(1);
    Table table;
    for (int i = 0; i < n; i++)
        table[i] = i * 3;
    bounded(numbers, -2, n - 1);
    printf("%ld %ld %ld\n", digest(numbers), greatest(n), over_map(table));
    printf("%ld\n", backwards(table));
    by_iterator(table, numbers);
    printf("%ld %ld %ld\n", digest(numbers), refilled(n), read_afterwards(n));
    printf("%ld %ld\n", through_reference(n, buffer), solver_object(n));
    printf("%ld %ld %ld\n", first.in_member(n), second.by_method(n), third.collect(n));
    printf("%ld %ld %ld\n", appended(n), appended_text(n), appended_flags(n));
    printf("%ld %ld %ld\n", forwarding_constructor(n), drops_status(n), two_tables(n));
    try {
        printf("%ld\n", digest(checked_results(n)));
    } catch (const std::exception &error) {
        puts(error.what());
    }
}
