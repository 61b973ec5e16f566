/* What keeps a loop over C++ objects sequential. The profiled run takes none of the ways under `mode`. */
// flags: -std=c++17
// apply: loop
// run: 12 0
// refuse: cleared_sometimes loop
// refuse: cleared_late loop
// refuse: asks_capacity loop
// refuse: old_pointer loop
// refuse: second_reference loop
// refuse: counted_copies loop
// refuse: bucket_order loop
// refuse: solver_remembers loop
// refuse: solver_read_later loop
// refuse: append_reads_size loop
// refuse: append_reads_back loop
// refuse: append_to_itself loop
// refuse: append_by_two_names loop
// refuse: grows_list loop
// refuse: reads_neighbour loop
// refuse: skips_ahead loop
// refuse: looks_up_others loop
// refuse: running_greatest loop
// refuse: fills_argument loop
// refuse: handler_reads loop
// refuse: counts_errors loop
// refuse: guard_reads loop
// refuse: guard_behind_reference loop
// refuse: clean_up_reads loop
// refuse: throws_aggregate loop
// refuse: throws_through_qsort loop
// refuse: throws_on_parent loop
// refuse: copies_into_aggregate loop
// refuse: points_into_itself loop
// refuse: deduced_reference loop
// refuse: throws_at_end loop
// refuse: throws_at_terminator loop
// refuse: throws_at_end_or_mark loop
// refuse: throws_at_mark loop
// refuse: exits_at_end loop error-order
// refuse: two_destructors loop
// refuse: view_of_itself loop may-overlap
// refuse: map_entries loop shared-blocks
// refuse: pushed_entries loop shared-blocks
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <list>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

using Numbers = std::vector<long>;
using Table = std::map<int, long>;
static int mode;
static long errors;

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

static long checked(long x)
{
    if (mode && x % 50 == mode)
        throw std::runtime_error("bad item " + std::to_string(x));
    return heavy(x);
}

struct Counted {
    static long copies;
    Counted() = default;
    Counted(const Counted &) { copies++; }
};
long Counted::copies;

struct Report {
    const Numbers &done;
    ~Report() { printf("%ld\n", done.back()); }
};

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

    long remember(long x)
    {
        path_.clear();
        digits(heavy(x), path_);
        if (mode && x % 3)
            row_[0] += x;
        return row_[0] + digest(path_);
    }

    long last() const { return digest(path_); }

private:
    Numbers path_, row_, results_;
    long best_ = 0;
};

static long cleared_sometimes(int n)
{
    Numbers out(n), buffer;
    for (int i = 0; i < n; i++) {
        if (!mode || i % 2)
            buffer.clear();
        digits(heavy(i), buffer);
        out[i] = digest(buffer);
    }
    return digest(out);
}

static long cleared_late(int n)
{
    Numbers out(n), buffer{4};
    for (int i = 0; i < n; i++) {
        digits(heavy(i), buffer);
        out[i] = digest(buffer);
        buffer.clear();
    }
    return digest(out);
}

static long asks_capacity(int n)
{
    Numbers out(n), buffer;
    for (int i = 0; i < n; i++) {
        buffer.clear();
        digits(heavy(i), buffer);
        out[i] = buffer.capacity();
    }
    return digest(out);
}

static long old_pointer(int n)
{
    Numbers out(n), buffer(4);
    const long *first = buffer.data();
    for (int i = 0; i < n; i++) {
        buffer.assign(4, heavy(i));
        out[i] = mode ? *first : buffer[1];
    }
    return digest(out);
}

static long second_reference(int n)
{
    Numbers out(n), buffer;
    const Numbers &same = buffer;
    for (int i = 0; i < n; i++) {
        buffer.clear();
        digits(heavy(i), buffer);
        out[i] = digest(same);
    }
    return digest(out);
}

static long counted_copies(int n)
{
    std::vector<Counted> out;
    for (int i = 0; i < n; i++)
        if (heavy(i) % 2)
            out.emplace_back();
    return Counted::copies;
}

static long bucket_order(int n)
{
    std::unordered_set<long> seen;
    Numbers out(n);
    for (int i = 0; i < n; i++) {
        seen.clear();
        for (int k = 0; k < (i == 2 ? 90 : 9); k++)
            seen.insert(heavy(i + k));
        for (long each : seen)
            out[i] = (out[i] * 3 + each) % 1009;
    }
    return digest(out);
}

static long solver_remembers(int n)
{
    Solver solver(0);
    Numbers out(n);
    for (int i = 0; i < n; i++)
        out[i] = solver.remember(i);
    return digest(out);
}

static long solver_read_later(int n)
{
    Solver solver(0);
    Numbers out(n);
    for (int i = 0; i < n; i++)
        out[i] = solver.solve(i);
    return digest(out) + (mode ? solver.last() : 0);
}

static long append_reads_size(int n)
{
    Numbers out;
    for (int i = 0; i < n; i++)
        out.push_back(heavy(i) + (mode ? out.size() : 0));
    return digest(out);
}

static long append_reads_back(int n)
{
    Numbers out{1};
    for (int i = 0; i < n; i++)
        if (heavy(i) != out.back())
            out.push_back(heavy(i));
    return digest(out);
}

static long append_to_itself(int n)
{
    std::string text = "a";
    for (int i = 0; i < n; i++)
        if (heavy(i) >= 0 && i < 5)
            text += text;
    return text.size();
}

static void append_by_two_names(int n, Numbers &odd, Numbers &even)
{
    for (int i = 0; i < n; i++)
        if (heavy(i) % 2)
            odd.push_back(i);
        else if (mode)
            even.push_back(i);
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

static void guard_reads(int n)
{
    Numbers out(n + 1);
    Report report{out};
    for (int i = 0; i <= n; i++)
        out[i] = checked(i);
}

static void guard_behind_reference(int n)
{
    Numbers out(n + 1);
    [[maybe_unused]] const auto &report = Report{out};
    for (int i = 0; i <= n; i++)
        out[i] = checked(i);
}

static void show_sum(const long *sum) { printf("%ld\n", *sum); }

static void clean_up_reads(int n)
{
    long sum __attribute__((cleanup(show_sum))) = 0;
    for (int i = 0; i < n; i++)
        sum += checked(i);
}

struct Labelled {
    std::string text;
    long number;
};

static void throws_aggregate(Numbers &out, const std::string &text)
{
    for (size_t i = 0; i < out.size(); i++) {
        if (out[i] < 0)
            throw Labelled{text, out[i]};
        out[i] = heavy(out[i]);
    }
}

static int throws_through_qsort(const void *, const void *)
{
    static long out[9];
    for (int i = 0; i < 9; i++) {
        if (out[i] < 0)
            throw 1;
        out[i] = heavy(out[i] + i);
    }
    return int(out[8]);
}

static long throws_on_parent(const Numbers &parent)
{
    long sum = 0;
    for (long i = 1; i < long(parent.size()); i++) {
        if (parent[i] < 0 || parent[i] >= i)
            throw 1;
        sum += heavy(parent[parent[parent[i]]]);
    }
    return sum;
}

static long weigh_label(const Labelled &label) { return long(label.text.size()) + label.number; }

static void copies_into_aggregate(std::vector<std::string> &texts, const Numbers &marks)
{
    for (size_t i = 1; i < texts.size(); i++) {
        long length = marks[i] < 0 ? weigh_label(Labelled{texts[i - 1], 1}) : heavy(marks[i]);
        texts[i].assign(length % 40, 'x');
    }
}

struct Account {
    long balance = 0;
};

struct Payment {
    Account *to;
};

static void pushed_entries(int n, int odd)
{
    std::vector<Account> accounts(n);
    std::vector<Account *> picks;
    for (int i = 0; i < n; i++)
        picks.push_back(&accounts[i % (odd ? 3 : n)]);
    for (int i = 0; i < n; i++)
        picks[i]->balance = heavy(picks[i]->balance + i);
}

static void map_entries(int n, int odd)
{
    std::map<int, Account> accounts;
    std::vector<Payment> p(n);
    for (int i = 0; i < n; i++)
        p[i].to = &accounts[odd ? i % 3 : i];
    for (int i = 0; i < n; i++)
        p[i].to->balance = heavy(p[i].to->balance + i);
}

struct Word {
    std::string text;
    std::string_view view;
    explicit Word(long x) : text(std::to_string(x)), view(text) {}
};

static long points_into_itself(int n)
{
    std::list<Word> words;
    for (int i = 0; i < n; i++)
        words.emplace_back(heavy(i));
    return words.back().view[0];
}

static void deduced_reference(Numbers &buffer, long *out, int n)
{
    for (int i = 0; i < n; i++) {
        buffer.clear();
        decltype(auto) same = buffer;
        digits(heavy(i), same);
        out[i] = buffer.size();
    }
}

static long throws_at_end(const Numbers &numbers, size_t wanted)
{
    long sum = 0;
    for (size_t i = 0; i < wanted; i++) {
        if (i == numbers.size())
            throw 1;
        sum += heavy(numbers[i]);
    }
    return sum;
}

static long throws_at_terminator(const char *text, int wanted)
{
    long sum = 0;
    for (int i = 0; i < wanted; i++) {
        if (!text[i])
            throw 1;
        sum += heavy(text[i]);
    }
    return sum;
}

static long throws_at_end_or_mark(const Numbers &numbers, size_t wanted)
{
    long sum = 0;
    for (size_t i = 0; i < wanted; i++) {
        if (i == numbers.size() || numbers[i] < 0)
            throw 1;
        sum += heavy(numbers[i]);
    }
    return sum;
}

static long throws_at_mark(const long *numbers, int wanted)
{
    long sum = 0;
    for (int i = 0; i < wanted; i++) {
        if (numbers[i] == -1)
            throw 1;
        sum += heavy(numbers[i]);
    }
    return sum;
}

static long exits_at_end(const long *numbers, int size, int wanted)
{
    long sum = 0;
    for (int i = 0; i < wanted; i++) {
        if (i == size)
            exit(1);
        sum += heavy(numbers[i]);
    }
    return sum;
}

template <int key> static long opened()
{
    static const struct Closing {
        ~Closing() { printf("%d\n", key); }
    } closing;
    return key;
}

static long two_destructors(int n)
{
    long sum = 0;
    for (int i = 0; i < n; i++)
        sum += heavy(i) % 2 ? opened<1>() : opened<2>();
    return sum;
}

static void view_of_itself(std::string &text, std::string_view key)
{
    for (size_t i = 0; i < text.size(); i++)
        text[i] = char('a' + heavy(text[i] + key[i % key.size()]) % 26);
}

int main(int, char **argv)
{
    int n = atoi(argv[1]);
    mode = atoi(argv[2]);
    Numbers both, out(n);
    std::list<long> items(n, 3);
    Table table{{0, 1}, {1, 2}, {2, 3}, {3, 4}};
    append_by_two_names(n, both, both);
    grows_list(items);
    reads_neighbour(items);
    skips_ahead(items);
    looks_up_others(table);
    printf("%ld %ld %ld\n", cleared_sometimes(n), cleared_late(n), asks_capacity(n));
    printf("%ld %ld %ld\n", old_pointer(n), second_reference(n), counted_copies(n));
    printf("%ld %ld %ld\n", bucket_order(n), solver_remembers(n), solver_read_later(n));
    printf("%ld %ld %ld\n", append_reads_size(n), append_reads_back(n), append_to_itself(n));
    printf("%ld %ld\n", running_greatest(out), handler_reads(n));
    std::string text(n, 'q'), key = "abc";
    Numbers buffer;
    view_of_itself(text, mode ? text : key);
    deduced_reference(buffer, out.data(), n);
    printf("%ld %ld %ld\n", points_into_itself(n), exits_at_end(out.data(), out.size(), n), two_destructors(n));
    try {
        printf("%ld %ld\n", throws_at_end(out, n), throws_at_terminator(text.c_str(), n));
        printf("%ld %ld\n", throws_at_end_or_mark(out, n), throws_at_mark(out.data(), n));
        fills_argument(out);
        guard_reads(n);
        guard_behind_reference(n);
        clean_up_reads(n);
        throws_aggregate(out, key);
        char pair[2] = {};
        qsort(pair, 2, 1, throws_through_qsort);
        printf("%ld\n", throws_on_parent(Numbers(n)));
        printf("%ld\n", counts_errors(n));
    } catch (...) {
    }
    printf("%ld %ld %ld %ld %ld\n", digest(both), digest(out), items.back(), table[3], errors);
    std::vector<std::string> texts(n);
    copies_into_aggregate(texts, out);
    map_entries(n, mode);
    pushed_entries(n, mode);
}
