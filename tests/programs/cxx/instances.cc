/* One text that is several functions, and the variables that a lambda captures. */
// run: 20000 0
// other: 0 1, 1 1, 50000 1
// find: scale loop
// refuse: sweep loop
// refuse: visit loop
// refuse: count_keys loop shared-text
// refuse: folded_sum loop shared-text
// find: discarded_sum loop
// find: flagged_sum loop
// find: folded_fill loop
// refuse: count_parts loop shared-text
// refuse: spare_class loop shared-text
// find: spare_number loop
// refuse: same_size loop shared-text
// find: braced loop proved
// holds: my_peak_turn
// holds: reduction(+:my_total)
// holds: reduction(+:my_steps)
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <type_traits>
#include <utility>
#include <vector>

static unsigned mix(unsigned x)
{
    for (int k = 0; k < 40; k++)
        x = x * 31 % 1009 + k;
    return x;
}

template <class T> static void scale(T *values, int n)
{
    for (int i = 0; i < n; i++)
        values[i] = values[i] * 2 + mix(i);
}

template <int Lag> static void sweep(unsigned *a, int n)
{
    for (int i = 1; i < n; i++)
        a[i] = mix(a[i - Lag] + i);
}

struct Square {
    unsigned operator()(int i) const
    {
        return mix(i * i);
    }
};

struct Counter {
    unsigned state;
    unsigned operator()(int i)
    {
        return state = mix(state + i);
    }
};

template <class Source> static void visit(unsigned *a, int n, Source source)
{
    for (int i = 0; i < n; i++)
        a[i] += source(i);
}

template <class T> struct Bins {
    static T counts[16];
};
template <class T> T Bins<T>::counts[16];

template <class T> static void note(unsigned key)
{
    Bins<T>::counts[key % 16] += T(1);
}

static void count_keys(int n)
{
    for (int i = 0; i < n; i++)
        note<long>(mix(i));
}

template <class T> static void add_part(T *to, unsigned key)
{
    to[key % 16].sum += key;
}

struct Whole {
    long sum;
};

struct Wave {
    __complex__ double sum;
};

static Whole wholes[16];
static Wave waves[16];

static void count_parts(int n)
{
    for (int i = 0; i < n; i++)
        add_part(wholes, mix(i));
}

template <class T> static T folded_sum(int n)
{
    T sum = T();
    if (std::is_integral<T>::value)
        for (int i = 0; i < n; i++)
            sum += T(mix(i));
    return sum;
}

template <class T> static T discarded_sum(int n)
{
    T sum = T(n);
    if constexpr (std::is_integral<T>::value)
        for (int i = 0; i < n; i++)
            sum += T(mix(i));
    return sum;
}

template <class T, bool Wanted> static T flagged_sum(int n)
{
    T sum = T();
    if (Wanted)
        for (int i = 0; i < n; i++)
            sum += T(mix(i));
    return sum;
}

template <class T> static void folded_fill(T *values, int n)
{
    if (std::is_integral<T>::value)
        for (int i = 0; i < n; i++)
            values[i] += T(mix(i));
}

static void without_code(unsigned *a, int n)
{
    std::complex<double> wave = folded_sum<std::complex<double>>(n) + discarded_sum<std::complex<double>>(n);
    folded_fill(&wave, 1);
    folded_fill(a, n);
    printf("%g %ld %ld\n", wave.real(), folded_sum<long>(n), discarded_sum<long>(n));
    printf("%ld %ld\n", flagged_sum<long, true>(n), flagged_sum<long, false>(n));
}

static unsigned by_reference(int n)
{
    unsigned term = 0, hash = 0, sum = 0;
    [&] {
        for (int i = 0; i < n; i++) {
            term = mix(i);
            hash = mix(hash + term);
            sum = mix(sum ^ term);
        }
    }();
    return hash + sum;
}

static unsigned captured_sums(const unsigned *in, int n)
{
    unsigned total = 1, steps = 2;
    [&] {
        for (int i = 0; i < n; i++)
            total += mix(in[i]);
    }();
    auto count = [=]() mutable {
        for (int i = 0; i < n; i++)
            steps += mix(in[i] + total);
        return steps;
    };
    unsigned first = count();
    return first + count() + steps;
}

static unsigned captured_pointers(unsigned *a, int n, int shift)
{
    unsigned *to = a + shift;
    const unsigned *from = a + n / 2;
    [to, &from, n] {
        for (int i = 0; i < n / 4; i++)
            to[i] = mix(from[i]);
    }();
    return a[n / 2 + n / 8];
}

static unsigned by_binding(int n)
{
    auto [term, hash] = std::make_pair(0u, 0u);
    for (int i = 0; i < n; i++) {
        term = mix(term + i);
        hash = mix(hash + term);
    }
    return hash;
}

static unsigned generic(unsigned *a, int n, bool in_order)
{
    auto fill = [a, n](auto pick) {
        for (int i = 1; i < n; i++)
            a[i] = mix(pick(i));
    };
    fill([](int i) { return i; });
    if (in_order)
        fill([a](int i) { return a[i - 1]; });
    return a[n / 2];
}

struct Cents {
    long count;
    void operator+=(Cents other) { count += other.count; }
};

static inline Cents mix(Cents cents)
{
    return cents;
}

template <class T> static T spare_class(const T *values, int n)
{
    T sum = T();
    for (int i = 0; i < n; i++)
        sum += mix(values[i]);
    return sum;
}

template <class T> static T spare_number(const T *values, int n)
{
    T sum = T();
    for (int i = 0; i < n; i++)
        sum += mix(values[i]);
    return sum;
}

inline long never_called(const Cents *cents, const long *numbers)
{
    return spare_class(cents, 3).count + spare_number(numbers, 3);
}

struct Pair {
    unsigned parts[2];
};

struct Pinned {
    unsigned parts[2];
    Pinned() {}
    Pinned(const Pinned &) = delete;
};

template <class T> static void same_size(unsigned *a, int n)
{
    T pair;
    if (std::is_same<T, Pair>::value)
        for (int i = 0; i < n; i++) {
            pair.parts[0] = mix(i);
            pair.parts[1] = i;
            a[i] += pair.parts[i % 2u];
        }
}

template <class T> static T nested_generic(int n, T start)
{
    return [=](auto scale) {
        T peak = start;
        for (int i = 0; i < n; i++) {
            T height = mix(i) * scale;
            if (height > peak)
                peak = height;
        }
        return peak;
    }(0.5);
}

static unsigned braced(int n)
{
    unsigned sum = 0;
    for (int i{}; i < n; ++i)
        sum += mix(i);
    for (int i(1); i < n; ++i)
        sum += mix(i + 1);
    return sum;
}

int main(int, char **argv)
{
    int n = atoi(argv[1]), more = atoi(argv[2]);
    std::vector<float> floats(n + 1);
    std::vector<double> doubles(n + 1);
    std::vector<unsigned> a(n + 1);
    scale(floats.data(), n);
    sweep<0>(a.data(), n);
    visit(a.data(), n, Square());
    count_keys(n);
    count_parts(n);
    without_code(a.data(), n);
    if (more) {
        scale(doubles.data(), n);
        sweep<1>(a.data(), n);
        visit(a.data(), n, Counter{1});
        note<std::complex<double>>(3);
        add_part(waves, 3);
    }
    same_size<Pair>(a.data(), n);
    same_size<Pinned>(a.data(), n);
    printf("%u %u %u %g\n", spare_class(a.data(), n), spare_number(a.data(), n), braced(n),
           nested_generic<double>(n, more));
    unsigned hash = a[n / 2] + by_reference(n) + by_binding(n) + generic(a.data(), n, more);
    hash += captured_sums(a.data(), n) + captured_pointers(a.data(), n, more ? n / 2 + 1 : 0);
    printf("%g %g %u %ld\n", floats[n / 2], doubles[n / 2], hash, Bins<long>::counts[3] + wholes[3].sum);
}
