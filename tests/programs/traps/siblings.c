/* Recursions whose calls stand in inner blocks, in loops beside other calls, or behind what they need. */
// run: 7 0
// other: 0 0, 3 1, 8 1
// apply: recursion
// trap: midpoint_in_declaration
// trap: threaded_state
// trap: commas
// trap: boxes_in_branches
// trap: skips_some
// find: first_then_loop recursion
// trap: two_loops
// trap: late_type
// refuse: joined_results recursion
// refuse: mirrored_halves recursion
// refuse: clamped_bins recursion
// refuse: wide_bins recursion
// refuse: shifted_bins recursion
// find: own_bins recursion
// refuse: folded_bins recursion
// refuse: compact_halves recursion
// refuse: compact_offsets recursion
// refuse: good_enough recursion
// find: optional_record recursion
// refuse: mends_neighbour recursion
// find: marks_own recursion
// refuse: marks_empty recursion
// refuse: halo_in_loop recursion
// refuse: halo_of_one recursion
// refuse: halo_as_margin recursion
#include <stdio.h>
#include <stdlib.h>

static int mode;

static unsigned mix(unsigned x)
{
    for (int k = 0; k < 60; k++)
        x = x * 2654435761u + (x >> 13);
    return x;
}

struct point {
    unsigned x, y;
};

static struct point between(struct point a, struct point b)
{
    struct point middle = {mix(a.x + b.y), a.y / 2 + b.x / 2};
    return middle;
}

static struct point midpoint_in_declaration(struct point a, struct point b, int depth)
{
    if (depth <= 0)
        return between(a, b);
    struct point m = between(a, b), l = midpoint_in_declaration(a, m, depth - 1),
                 r = midpoint_in_declaration(m, b, depth - 1);
    return between(l, r);
}

static struct point threaded_state(struct point state, int depth)
{
    if (depth <= 0)
        return between(state, state);
    struct point l = threaded_state(state, depth - 1), r = threaded_state(l, depth - 1);
    return between(l, r);
}

static unsigned commas(const struct point *at, int depth)
{
    struct point next;
    if (depth <= 0)
        return mix(at->x) + at->y;
    next = *at;
    return next.x += 3, commas(&next, depth - 1) + commas(at, depth - 1);
}

struct box {
    unsigned low, high;
};

static unsigned boxes_in_branches(const struct box *box, int depth)
{
    unsigned left = 0, right = 0, middle = box->low / 2 + box->high / 2;
    if (depth <= 0)
        return mix(box->low) ^ box->high;
    if (middle > box->low) {
        struct box lower = {box->low, middle};
        left = boxes_in_branches(&lower, depth - 1);
    }
    if (middle < box->high) {
        struct box upper = {middle, box->high};
        right = boxes_in_branches(&upper, depth - 1);
    }
    return left * 3 + right;
}

static unsigned skips_some(unsigned key, int depth)
{
    unsigned total = 0;
    if (depth <= 0)
        return mix(key);
    for (unsigned i = 0; i < 3; i++) {
        unsigned value = skips_some(key * 3 + i, depth - 2);
        if (mode && i == 1)
            continue;
        total += value;
    }
    return total;
}

static unsigned first_then_loop(unsigned key, int depth)
{
    unsigned own, others = 0;
    if (depth <= 0)
        return mix(key);
    own = first_then_loop(key * 4, depth - 2);
    for (unsigned i = 1; i < 4; i++)
        others += first_then_loop(key * 4 + i, depth - 2);
    return own * 5 + others;
}

static unsigned two_loops(unsigned key, int depth)
{
    unsigned captures = 0, quiet = 0;
    if (depth <= 0)
        return mix(key);
    for (unsigned i = 0; i < 2; i++)
        captures = captures * 31 + two_loops(key * 4 + i, depth - 2);
    for (unsigned i = 2; i < 4; i++)
        quiet += two_loops(key * 4 + i, depth - 2);
    return captures ^ quiet;
}

static unsigned late_type(unsigned key, int depth)
{
    unsigned total = 0;
    if (depth <= 0)
        return mix(key);
    for (unsigned i = 0; i < 3; i++) {
        unsigned value = late_type(key * 3 + i, depth - 2);
        enum { WEIGHT = 7 };
        total += value * WEIGHT;
    }
    return total;
}

static unsigned bins[1024];

static void joined_results(unsigned seed, int depth, unsigned *result)
{
    unsigned left = 0, right = 0;
    if (depth <= 0) {
        *result += mix(seed);
        return;
    }
    joined_results(2 * seed, depth - 1, &left);
    joined_results(2 * seed + 1, depth - 1, mode ? &left : &right);
    *result += 3 * left + right;
}

static void mirrored_halves(unsigned *part, int count)
{
    if (count < 2) {
        *part = mix(*part);
        return;
    }
    mirrored_halves(part, count / 2);
    mirrored_halves(mode ? part : part + count / 2, count / 2);
}

static void clamped_bins(int from, int to, int last)
{
    if (to - from < 2) {
        int k = from < last ? from : last;
        bins[k] = mix(bins[k] + (unsigned)from);
        return;
    }
    clamped_bins(from, (from + to) / 2, last);
    clamped_bins((from + to) / 2, to, last);
}

static void wide_bins(int from, int to, int width)
{
    if (to - from < 2) {
        int k = from / width;
        bins[k] = mix(bins[k] + (unsigned)from);
        return;
    }
    wide_bins(from, (from + to) / 2, width);
    wide_bins((from + to) / 2, to, width);
}

static void shifted_bins(int from, int to, int shift)
{
    if (to - from < 2) {
        int k = from >> shift;
        bins[k] = mix(bins[k] + (unsigned)from);
        return;
    }
    shifted_bins(from, (from + to) / 2, shift);
    shifted_bins((from + to) / 2, to, shift);
}

static void own_bins(int from, int to, int start)
{
    if (to - from < 2) {
        int k = start + from;
        bins[k] = mix(bins[k] + (unsigned)from);
        return;
    }
    own_bins(from, (from + to) / 2, start);
    own_bins((from + to) / 2, to, start);
}

static void folded_bins(int lo, int hi, int n, int odd)
{
    if (hi - lo < 2) {
        int at = odd ? abs(lo - n / 2) : lo;
        bins[at] = mix(bins[at] + lo);
        return;
    }
    int m = (lo + hi) / 2;
    folded_bins(lo, m, n, odd);
    folded_bins(m, hi, n, odd);
}

static void compact_halves(unsigned *room, int n, int compact)
{
    if (n < 2) {
        room[0] = mix(room[0] + 1);
        return;
    }
    compact_halves(room, n / 2, compact);
    compact_halves(room + (compact ? 0 : n / 2), n - n / 2, compact);
}

static void compact_offsets(int at, int n, int compact)
{
    if (n < 2) {
        bins[at] = mix(bins[at] + 1);
        return;
    }
    compact_offsets(at, n / 2, compact);
    compact_offsets(compact ? at : at + n / 2, n - n / 2, compact);
}

static unsigned least = ~0u, enough;

static void good_enough(unsigned path, int depth)
{
    if (least <= enough)
        return;
    if (depth <= 0) {
        unsigned cost = mix(path);
        if (cost < least)
            least = cost;
        return;
    }
    good_enough(2 * path, depth - 1);
    good_enough(2 * path + 1, depth - 1);
}

static unsigned optional_record(unsigned path, int depth, struct point *most)
{
    if (depth <= 0) {
        unsigned cost = mix(path);
        if (!mode && cost > most->y)
            most->y = cost;
        return path;
    }
    return optional_record(2 * path, depth - 1, most) + optional_record(2 * path + 1, depth - 1, most);
}

static struct {
    unsigned in, out, is_odd;
} cells[1024];

static void mends_neighbour(int low, int high)
{
    if (high - low < 2) {
        cells[low].out = mix(cells[low].in + cells[low + 1].in);
        if (cells[low].in > 5)
            cells[low].in = 5;
        return;
    }
    mends_neighbour(low, (low + high) / 2);
    mends_neighbour((low + high) / 2, high);
}

static void marks_own(int low, int high)
{
    if (high - low < 2) {
        cells[low].out += mix(cells[low].in + cells[low + 1].in);
        if (cells[low].in > 4)
            cells[low].is_odd = 1;
        return;
    }
    marks_own(low, (low + high) / 2);
    marks_own((low + high) / 2, high);
}

static void marks_empty(int low, int high, int depth)
{
    if (depth <= 0) {
        if (low == high)
            bins[low] = 0;
        for (int i = low; i < high; i++)
            bins[i] = mix(bins[i]);
        return;
    }
    marks_empty(low, (low + high) / 2, depth - 1);
    marks_empty((low + high) / 2, high, depth - 1);
}

static void halo_in_loop(int low, int high, int has_halo)
{
    if (high - low < 5) {
        for (int i = low; i < high; i++)
            bins[i] = mix(bins[i]);
        return;
    }
    for (int k = 0; k < 2; k++) {
        int from = low + (high - low) * k / 2;
        if (has_halo && k)
            from--;
        halo_in_loop(from, low + (high - low) * (k + 1) / 2, has_halo);
    }
}

static void halo_of_one(int low, int high, int has_halo)
{
    if (high - low < 2) {
        bins[low] = mix(bins[low]);
        return;
    }
    int middle = (low + high) / 2, from = middle;
    if (has_halo && high - low > 8)
        from--;
    halo_of_one(low, middle, has_halo);
    halo_of_one(from, high, has_halo);
}

static void halo_as_margin(int low, int high, int halo)
{
    if (high - low < 5) {
        for (int i = low; i < high; i++)
            bins[i] = mix(bins[i]);
        return;
    }
    halo_as_margin(low, (low + high) / 2, halo);
    halo_as_margin((low + high) / 2 - halo, high, halo);
}

int main(int argc, char **argv)
{
    int depth = argc > 2 ? atoi(argv[1]) : 0;
    struct point a = {1, 2}, b = {30, 40};
    struct box all = {0, 1u << 20};
    mode = argc > 2 ? atoi(argv[2]) : 0;
    printf("%u\n", midpoint_in_declaration(a, b, depth).x);
    printf("%u\n", threaded_state(a, depth).x);
    printf("%u\n", commas(&a, depth));
    printf("%u\n", boxes_in_branches(&all, depth));
    printf("%u\n", skips_some(1, depth + 2));
    printf("%u\n", first_then_loop(1, depth));
    printf("%u\n", two_loops(1, depth));
    printf("%u\n", late_type(1, depth + 2));
    joined_results(1, depth + 2, bins);
    mirrored_halves(bins, 4 << depth);
    clamped_bins(0, 4 << depth, 600);
    wide_bins(0, 4 << depth, 1 + 99 * mode);
    shifted_bins(0, 4 << depth, 7 * mode);
    own_bins(0, 2 << depth, mode);
    compact_halves(bins, 2 << depth, mode);
    compact_offsets(0, 2 << depth, mode);
    enough = mode << 28;
    good_enough(1, depth);
    unsigned digest = optional_record(1, depth, mode ? NULL : &a);
    for (int i = 0; i < 1024; i++)
        cells[i].in = i % 4 * (1 + 2 * mode);
    mends_neighbour(0, 2 << depth);
    marks_own(0, 2 << depth);
    marks_empty(0, 2 << depth, depth + 2 * mode);
    halo_in_loop(0, 2 << depth, mode);
    halo_of_one(0, 2 << depth, mode);
    halo_as_margin(0, 2 << depth, mode);
    digest += least + a.y;
    for (int i = 0; i < 1024; i++)
        digest = digest * 31 + bins[i] + cells[i].out + cells[i].is_odd;
    printf("%u\n", digest);
    folded_bins(0, 2 << depth, 2 << depth, mode);
    printf("%u\n", bins[1]);
    return 0;
}
