/* Containers and objects that the iterations reuse, and results that they append. */
// flags: -std=c++17
// apply: loop
// run: 40 0
// other: 0 0, 1 1, 3 1, 700 1
// find: refilled loop
// find: assigned_text loop
// find: read_afterwards loop
// find: through_reference loop
// find: seen_set loop
// find: solver_object loop
// find: in_member loop
// find: by_method loop
// find: appended loop
// find: appended_in_callee loop
// find: appended_text loop
// find: collect loop
// find: appended_flags loop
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
#include <cstdio>
#include <cstdlib>
#include <set>
#include <string>
#include <unordered_set>
#include <vector>

using Numbers = std::vector<long>;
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

static long assigned_text(int n)
{
    std::string text;
    std::vector<bool> marks;
    long sum = 0;
    for (int i = 0; i < n; i++) {
        text = "x";
        text += std::to_string(heavy(i));
        marks.assign(128, false);
        for (char c : text)
            marks[c] = true;
        sum += text.size() + marks['1'];
    }
    return sum;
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

static long seen_set(int n)
{
    std::set<long> seen;
    long sum = 0;
    for (int i = 0; i < n; i++) {
        seen.clear();
        for (long x = heavy(i); x; x /= 4)
            seen.insert(x % 4);
        sum += seen.size();
    }
    return sum;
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

    long remember(long x)
    {
        path_.clear();
        digits(heavy(x), path_);
        if (mode && x % 3)
            row_[0] += x;
        return row_[0] + digest(path_);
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

    long last() const { return digest(path_); }

private:
    Numbers path_, row_, results_;
    long best_ = 0;
};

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

static void appended_in_callee(const Numbers &in, Numbers *out)
{
    for (long each : in)
        digits(heavy(each), *out);
}

struct Entry {
    Entry(std::string name, long value) : name(name), value(value) {}
    std::string name;
    long value;
};

static long appended_text(int n)
{
    std::string text;
    std::vector<Entry> entries;
    for (int i = 0; i < n; i++) {
        long value = heavy(i);
        text += std::to_string(value);
        text.push_back(',');
        if (value % 2)
            entries.emplace_back("odd", value);
    }
    long sum = 0;
    for (const Entry &entry : entries)
        sum = (sum * 3 + entry.value + entry.name.size()) % 1000003;
    return sum + digest(Numbers(text.begin(), text.end()));
}

static long appended_flags(int n)
{
    std::vector<bool> flags;
    for (int i = 0; i < n; i++)
        flags.push_back(heavy(i) % 2);
    return digest(Numbers(flags.begin(), flags.end()));
}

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

struct Counted {
    static long copies;
    Counted() = default;
    Counted(const Counted &) { copies++; }
};
long Counted::copies;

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

int main(int, char **argv)
{
    int n = atoi(argv[1]);
    mode = atoi(argv[2]);
    Numbers buffer, in(n, 7), out, both;
    Solver first(n), second(n), third(1);
    appended_in_callee(in, &out);
    append_by_two_names(n, both, both);
    printf("%ld %ld %ld\n", refilled(n), assigned_text(n), read_afterwards(n));
    printf("%ld %ld %ld\n", through_reference(n, buffer), seen_set(n), solver_object(n));
    printf("%ld %ld %ld\n", first.in_member(n), second.by_method(n), third.collect(n));
    printf("%ld %ld %ld %ld\n", appended(n), digest(out), appended_text(n), appended_flags(n));
    printf("%ld %ld %ld\n", cleared_sometimes(n), cleared_late(n), asks_capacity(n));
    printf("%ld %ld %ld\n", old_pointer(n), second_reference(n), counted_copies(n));
    printf("%ld %ld %ld\n", bucket_order(n), solver_remembers(n), solver_read_later(n));
    printf("%ld %ld %ld\n", append_reads_size(n), append_reads_back(n), append_to_itself(n));
    printf("%ld\n", digest(both));
}
