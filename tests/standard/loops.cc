/* The first loop of each marked function is parallel, or must stay sequential. Most of the latter depend on
 * an earlier iteration only where a value is `rare`. No profiled run has one, so the code must show it. */
#include <algorithm>
#include <cstdio>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <random>
#include <set>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>
using namespace std;
using V = vector<unsigned>;

enum { N = 24 };

static unsigned rare, total;

static unsigned work(unsigned x)
{
    for (int k = 0; k < 1500; k++)
        x = x * 1664525u + (x >> 9);
    return x;
}

// sequential
void map_inserts(map<unsigned, unsigned> &m, V &out)
{
    for (unsigned i = 0; i < N; i++)
        out[i] = work(m[out[i] == rare ? 999 + i : 1]);
}

// sequential
void bits(vector<bool> &b)
{
    for (unsigned i = 0; i < N; i++)
        b[i] = work(i) & 1;
}

// sequential
void appends(V &all, V &out)
{
    for (unsigned i = 0; i < N; i++)
        if (work(i) && (i % 5 == rare))
            all.push_back(all.size());
}

// sequential
void sorts_shared(V &all, V &out)
{
    for (unsigned i = 0; i < N; i++) {
        if (i % 5 == rare)
            sort(all.begin(), all.end());
        out[i] = work(all[i]);
    }
}

// sequential
void sorts_overlap(V &all)
{
    for (unsigned i = 0; i < N; i++) {
        sort(all.begin() + i, all.begin() + i + 2);
        work(i);
    }
}

struct Cached {
    mutable map<unsigned, unsigned> memo;

    unsigned get(unsigned k) const
    {
        return k == rare ? memo[k]++ : k;
    }
};

// sequential
void mutable_cache(const Cached &c, V &out)
{
    for (unsigned i = 0; i < N; i++)
        out[i] = work(c.get(out[i]));
}

struct Key {
    unsigned k;
    mutable unsigned hits;

    bool operator<(const Key &o) const
    {
        if (k == rare)
            hits++;
        return k < o.k;
    }
};

// sequential
void mutable_key(const set<Key> &s, V &out)
{
    for (unsigned i = 0; i < N; i++)
        out[i] = work(s.count(Key{out[i], 0}));
}

// sequential
void counting_comparator(V &out)
{
    for (unsigned i = 0; i < N; i++) {
        V v{3, i, 1};
        sort(v.begin(), v.end(), [&](unsigned a, unsigned b) {
            if (a == rare)
                total = total * 3 + b;
            return a < b;
        });
        out[i] = work(v[0]);
    }
}

static bool noisy_less(unsigned a, unsigned b)
{
    if (a == rare)
        total = total * 3 + b;
    return a < b;
}

// sequential
void function_comparator(V &out)
{
    for (unsigned i = 0; i < N; i++) {
        V v{3, i, 1};
        sort(v.begin(), v.end(), noisy_less);
        out[i] = work(v[0]);
    }
}

struct Order {
    unsigned *calls;

    bool operator()(unsigned a, unsigned b) const
    {
        if (a == rare)
            *calls = *calls * 3 + b;
        return a < b;
    }
};

// sequential
void stateful_policy(V &out)
{
    unsigned calls = 0;
    for (unsigned i = 0; i < N; i++) {
        set<unsigned, Order> s(Order{&calls});
        s.insert(i);
        s.insert(3);
        out[i] = work(s.size());
    }
    total += calls;
}

// sequential
void stepping_predicate(V &in, V &out)
{
    for (unsigned i = 0; i < N; i++) {
        unsigned k = i;
        out[i] =
            work(count_if(in.begin(), in.begin() + 2, [&](unsigned x) { return x == rare && out[k++]; }));
    }
}

struct Noisy {
    unsigned v;

    ~Noisy()
    {
        if (v == rare)
            total = total * 3 + 1;
    }
};

// sequential
void ending_elements(V &out)
{
    for (unsigned i = 0; i < N; i++) {
        list<Noisy> l;
        l.emplace_back();
        l.back().v = out[i];
        out[i] = work(i);
    }
}

// sequential
void ending_shared(V &out)
{
    for (unsigned i = 0; i < N; i++) {
        auto p = make_shared<Noisy>();
        p->v = out[i];
        out[i] = work(i);
    }
}

// sequential
void pointer_elements(V &out)
{
    for (unsigned i = 0; i < N; i++) {
        vector<unsigned *> v;
        v.push_back(&out[0]);
        if (i % 5 == rare)
            *v[0] = i;
        out[i] = work(out[i]);
    }
}

// sequential
void mapped_pointers(V &out)
{
    for (unsigned i = 0; i < N; i++) {
        map<int, unsigned *> m;
        m[1] = &total;
        if (i % 5 == rare)
            *m[1] = *m[1] * 3 + i;
        out[i] = work(i);
    }
}

// sequential
void copied_pointers(const deque<unsigned *> &all, V &out)
{
    for (unsigned i = 0; i < N; i++) {
        deque<unsigned *> d = all;
        if (i % 5 == rare)
            *d[0] = *d[0] * 3 + i;
        out[i] = work(i);
    }
}

// sequential
void held_container(V &all, V &out)
{
    for (unsigned i = 0; i < N; i++) {
        list<V *> l;
        l.push_back(&all);
        if (i % 5 == rare)
            (*l.front())[0] = (*l.front())[0] * 3 + i;
        out[i] = work(i);
    }
}

// sequential
void wrapped(V &out)
{
    for (unsigned i = 0; i < N; i++) {
        vector<reference_wrapper<unsigned>> v;
        v.emplace_back(total);
        if (i % 5 == rare)
            v[0].get() = v[0] * 3 + i;
        out[i] = work(i);
    }
}

// sequential
void through_find(map<unsigned, unsigned> &m, V &out)
{
    for (unsigned i = 0; i < N; i++) {
        auto it = m.find(1);
        if (i % 5 == rare)
            it->second = it->second * 3 + i;
        out[i] = work(i);
    }
}

// sequential
void same_twice(const vector<string> &in, vector<string> &names)
{
    for (unsigned i = 1; i < N; i++)
        names[i] = in[i - 1] + char('a' + work(i) % 9);
}

// sequential
void stale_views(const vector<string_view> &views, vector<string> &names)
{
    for (unsigned i = 1; i < N; i++)
        names[i].replace(0, 1, 1, char(views[i - 1][0] + work(i) % 2));
}

// sequential
void one_string(vector<string *> &names)
{
    for (unsigned i = 0; i < N; i++)
        names[i]->append(1, char('a' + work(i) % 9));
}

// sequential
void deep_read(vector<V> &rows, V &out)
{
    for (unsigned i = 0; i < N; i++) {
        if (i % 5 == rare)
            out[i] = set<V>(rows.begin(), rows.end()).size();
        rows[i][0] = work(i);
    }
}

// sequential
void neighbour(vector<V> &rows, V &out)
{
    for (unsigned i = 1; i < N; i++)
        rows[i][1] = work((i % 5 == rare) ? rows[i - 1].back() : 1);
}

// sequential
void moved_from(vector<string> &names, V &out)
{
    for (unsigned i = 0; i < N; i++) {
        string s;
        if (i % 5 == rare)
            s = move(names[0]);
        out[i] = work(s.size());
    }
}

// sequential
void inserter(V &in, V &all, V &out)
{
    for (unsigned i = 0; i < N; i++) {
        copy_if(in.begin(), in.end(), back_inserter(all), [](unsigned x) { return x == rare; });
        out[i] = work(i);
    }
}

// sequential
void generator(V &out)
{
    mt19937 g(1);
    uniform_int_distribution<int> d(0, 9);
    for (unsigned i = 0; i < N; i++)
        out[i] = work((i % 5 == rare) ? d(g) : 1);
}

// sequential
void remembers(V &out)
{
    normal_distribution<> d(9, 1);
    for (unsigned i = 0; i < N; i++) {
        minstd_rand g(i + 1);
        out[i] = work((i % 5 == rare) ? d(g) : 1);
    }
}

// sequential
void stream(V &out)
{
    ostringstream os;
    for (unsigned i = 0; i < N; i++)
        if (work(i) && (i % 5 == rare))
            os << i;
    total += os.str().size();
}

static unsigned first_seen(unsigned x)
{
    static const V kept(1, x);
    return kept[0];
}

// sequential
void static_from_pass(V &out)
{
    for (unsigned i = 0; i < N; i++)
        out[i] = work((i % 5 == rare) ? first_seen(i) : 1);
}

// sequential
void owners(const shared_ptr<int> &p, V &out)
{
    for (unsigned i = 0; i < N; i++) {
        auto q = p;
        out[i] = work(q.use_count());
    }
}

struct Tally {
    virtual unsigned add(unsigned x)
    {
        return x;
    }

    virtual ~Tally()
    {
    }
};

struct Pad {
    virtual ~Pad()
    {
    }

    long pad = 0;
};

struct Sum : Pad, Tally {
    unsigned sum = 0;

    unsigned add(unsigned x) override
    {
        return sum = sum * 3 + x;
    }
};

// sequential
void overrider(Tally &t, V &out)
{
    for (unsigned i = 0; i < N; i++)
        out[i] = work(t.add(i));
}

// sequential
void closures(V &all, V &out)
{
    for (unsigned i = 0; i < N; i++) {
        auto inner = [&] { all[0] = all[0] * 3 + i; };
        auto outer = [&] {
            if (i % 5 == rare)
                inner();
        };
        outer();
        out[i] = work(i);
    }
}

// sequential
void moved_counter(V &out)
{
    for (unsigned i = 0; i < N; i++) {
        auto skip = [&] { i++; };
        if (i % 5 == rare)
            skip();
        out[i] = work(i);
    }
}

// sequential
void caught(const map<unsigned, unsigned> &m, V &out)
{
    try {
        for (unsigned i = 0; i < N; i++)
            out[i] = work(m.at((i % 5 == rare) ? 77 : 1));
    } catch (const out_of_range &) {
        total++;
    }
}

struct Branch {
    unsigned depth;
    vector<Branch> twigs;
};

// sequential
void handed_down(const vector<Branch *> &branches)
{
    for (Branch *branch : branches)
        for (Branch &twig : branch->twigs)
            twig.depth = work(branch->depth);
}

/* The two calls are no sections. */
unsigned both_ends(unsigned seed)
{
    V v;
    v.push_back(seed);
    v.back() = work(work(work(seed)));
    unsigned read = work(work(work(v[0])));
    return read;
}

// parallel
void sorts_apart(V &all)
{
    for (unsigned i = 0; i < N; i++) {
        sort(all.begin() + 2 * i, all.begin() + 2 * i + 2,
             [](unsigned a, unsigned b) { return work(a) < work(b); });
    }
}

// parallel
void captured_counter(V &out)
{
    for (unsigned i = 0; i < N; i++) {
        auto f = [&] { return work(i + out[i]); };
        out[i] = f();
    }
}

// parallel
void local_containers(const vector<string> &names, V &out)
{
    for (unsigned i = 0; i < N; i++) {
        map<char, V> places;
        deque<unsigned> last;
        for (char c : names[i]) {
            places[c].push_back(i);
            last.push_front(c);
        }
        for (auto &[c, at] : places)
            out[i] += at.size() * c;
        out[i] = work(out[i] + last.size());
    }
}

// parallel
void labels(vector<string> &names)
{
    for (unsigned i = 0; i < N; i++) {
        ostringstream text;
        text << hex << work(i);
        names[i] = "n" + to_string(i) + text.str();
    }
}

// parallel
void sorted_rows(vector<V> &rows)
{
    for (V &row : rows) {
        row.push_back(work(row.back()));
        sort(row.begin(), row.end());
    }
}

// parallel
void looked_up(const map<unsigned, unsigned> &m, V &out)
{
    for (unsigned i = 0; i < N; i++)
        out.at(i) += work(m.at(1) + max(i, 3u));
}

// parallel
void seeded(V &out)
{
    uniform_int_distribution<int> d(0, 9);
    for (unsigned i = 0; i < N; i++) {
        minstd_rand g(i + 1);
        out[i] += work(d(g));
    }
}

static unsigned weight(unsigned k)
{
    static const V table{3, 1, 4};
    return table[k % 3];
}

// parallel
void weighted(V &out)
{
    for (unsigned i = 0; i < N; i++)
        out[i] += work(i) * weight(i);
}

struct Price {
    virtual unsigned of(unsigned x) const
    {
        return work(x);
    }

    virtual ~Price()
    {
    }
};

// parallel
void priced(const shared_ptr<Price> &price, V &out)
{
    for (unsigned i = 0; i < N; i++) {
        auto own = price;
        out[i] += own->of(i);
    }
}

// parallel
V returned(const V &in)
{
    V result(N);
    for (unsigned i = 0; i < N; i++)
        result[i] = work(in[i]);
    return result;
}

class Grid {
    size_t columns;
    V cells;

public:
    explicit Grid(size_t n) : columns(n), cells(N * n)
    {
    }

    size_t width() const
    {
        return columns;
    }

    unsigned &at(size_t row, size_t column)
    {
        return cells[row * columns + column];
    }
};

// parallel
Grid like(const Grid &model, size_t width)
{
    Grid grid(width);
    for (size_t row = 0; row < N; row++)
        for (size_t column = 0; column < model.width(); column++)
            grid.at(row, column) = work(row + column);
    return grid;
}

struct Smoother {
    V window;

    void run(const V &in, V &out)
    {
// parallel
        for (unsigned i = 0; i < N; i++) {
            window.assign(3, in[i]);
            window[i % 3] = work(i);
            out[i] += window[1];
        }
    }
};

struct Finder {
    V row = V(4);
    unsigned least = 0;

    unsigned closest(unsigned x)
    {
        least = ~0u;
        for (unsigned k = 0; k < 4; k++)
            row[k] = x + k;
        for (unsigned k = 0; k < 4; k++)
            least = min(least, work(row[k]));
        return least;
    }
};

// parallel
void found(V &out)
{
    Finder finder;
    for (unsigned i = 0; i < N; i++)
        out[i] += finder.closest(i);
}

// parallel
void kept_owner(const shared_ptr<double> &unit, V &out)
{
    for (unsigned i = 0; i < N; i++) {
        shared_ptr<double> best;
        best = unit;
        best = unit;
        out[i] += work(*best);
    }
}

// parallel
vector<string> moved_keys(const vector<string> &names)
{
    vector<string> keys;
    for (string key : names) {
        key[0] = char('a' + work(key.size()) % 26);
        keys.push_back(std::move(key));
    }
    return keys;
}

// parallel
void inserts_at_end(const V &in, V &all)
{
    for (unsigned i = 0; i < N; i++) {
        unsigned own[] = {work(i), in[i]};
        all.insert(all.end(), own, own + 2);
    }
}

// sequential
void inserts_its_tail(V &all)
{
    for (unsigned i = 0; i < N; i++)
        all.insert(all.end(), i % 5 == rare ? *(all.end() - 1) : work(i));
}

// sequential
void ends_what_is_read(vector<shared_ptr<double>> &owners, const vector<double *> &plain, V &out)
{
    for (unsigned i = 0; i < N; i++) {
        out[i] += work(i % 5 == rare ? *plain[i + 1] : 1);
        shared_ptr<double> last = std::move(owners[i]);
    }
}

unsigned algorithms(const V &in, V &out, V &grown)
{
// parallel
    transform(in.rbegin(), in.rend(), out.begin(), work);
// parallel
    transform(in.begin(), in.end(), back_inserter(grown), [](unsigned x) { return work(x); });
// parallel
    for_each(out.begin(), out.end(), [](unsigned &x) { x = work(x); });
// parallel
    unsigned sum = accumulate(out.begin(), out.end(), 1u, [](unsigned s, unsigned x) { return s + work(x); }) / 2;
// parallel
    return sum + count_if(out.begin(), out.end(), [](unsigned x) { return work(x) % 3; });
}

struct Scale {
    const unsigned &factor;

    void operator()(unsigned &x) const
    {
        x = work(x) * factor;
    }
};

unsigned ordered_algorithms(V &v, V &grown, const V *none)
{
// sequential
    for_each(v.begin(), v.end(), [k = 0u](unsigned &x) mutable { x = work(x % 7 == rare ? k++ : x); });
// sequential
    transform(v.begin(), v.end() - 1, v.begin() + 1, work);
// sequential
    transform(v.begin(), v.end(), back_inserter(grown), [&](unsigned x) { return work(x == rare ? grown.size() : x); });
// sequential
    for_each(v.begin(), v.end(), [](const unsigned &factor) { return Scale{factor}; }(rare + 3));
// sequential
    unsigned hash = accumulate(v.begin(), v.end(), 0u, [](unsigned s, unsigned x) { return s * 31 + work(x); });
// sequential
    return none ? count_if(none->begin(), none->end(), [](unsigned x) { return work(x) & 1; }) : hash;
}

int main(int argc, char **)
{
    rare = argc > 1 ? 1 : 4000000007u;
    V out(N + 2, 1), in(N, 2), all(2 * N, 3);
    vector<bool> b(N);
    map<unsigned, unsigned> m{{1, 2}};
    vector<string> names(N, "a name that is too long to lie in its string");
    vector<V> rows(N, V(2));
    vector<string *> same;
    vector<string_view> views;
    map_inserts(m, out), bits(b), appends(all, out), sorts_shared(all, out), sorts_overlap(all),
        mutable_cache(Cached(), out);
    mutable_key({{1, 0}, {2, 0}}, out), counting_comparator(out), function_comparator(out),
        stateful_policy(out);
    stepping_predicate(in, out), ending_elements(out), ending_shared(out), pointer_elements(out),
        mapped_pointers(out);
    copied_pointers({&total}, out), held_container(all, out), wrapped(out), through_find(m, out),
        same_twice(names, names);
    for (unsigned i = 0; i < N; i++)
        views.push_back(names[i]), same.push_back(&names[argc + i / N]);
    stale_views(views, names), one_string(same), deep_read(rows, out), neighbour(rows, out),
        moved_from(names, out);
    inserter(in, all, out), generator(out), remembers(out), stream(out), static_from_pass(out),
        owners(make_shared<int>(), out);
    Branch root{1, {}};
    vector<Branch *> branches{&root};
    for (unsigned i = 0; i < N; i++) {
        branches[i]->twigs.resize(1);
        branches.push_back(&branches[i]->twigs[0]);
        total += both_ends(i);
    }
    handed_down(branches);
    total += branches[N]->depth;
    Tally plain;
    Sum sum;
    overrider(argc > 1 ? sum : plain, out), closures(all, out), moved_counter(out), caught(m, out),
        sorts_apart(all), captured_counter(out);
    local_containers(names, out), labels(names), sorted_rows(rows), looked_up(m, out), seeded(out),
        weighted(out);
    priced(make_shared<Price>(), out);
    vector<shared_ptr<double>> doomed;
    vector<double *> pointers;
    for (unsigned i = 0; i <= N; i++)
        doomed.push_back(make_shared<double>(i)), pointers.push_back(doomed[i].get());
    ends_what_is_read(doomed, pointers, out), inserts_at_end(in, all), inserts_its_tail(all);
    Smoother().run(in, out), found(out), kept_owner(make_shared<double>(5), out);
    total += like(Grid(3), argc > 1 ? 2 + argc : 3).at(N - 1, 1) + moved_keys(names)[3][0] + algorithms(in, out, all);
    total += ordered_algorithms(out, all, argc > 1 ? nullptr : &in) + all[2 * N + 9];
    for (unsigned x : returned(out))
        total = total * 31 + x;
    printf("%u %u %u %s\n", total, all[5], rows[3].back(), names[7].c_str());
}
