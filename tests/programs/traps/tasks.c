/* Statements and sibling calls that meet, most of them only on an input that the profile does not see. */
// run: 4000 0
// other: 0 1, 1 1, 9 1, 4000 1, 20000 2
// refuse: rare_meeting sections
// refuse: rare_output sections
// refuse: halves_that_touch sections
// refuse: shared_generator sections
// refuse: handed_through_pointer sections
// refuse: fused_with_feedback sections
// refuse: memoized recursion
// refuse: pruned recursion
// refuse: numbered recursion
// refuse: rarely_printing recursion
// refuse: left_marked recursion
// trap: checked_first
#include <stdio.h>
#include <stdlib.h>

static unsigned overflow, table[64], best_seen, next_number;

static unsigned stir(unsigned *a, int n, int odd)
{
    unsigned h = 1;
    for (int i = 0; i < n; i++)
        a[i] = h = h * 33 + a[i];
    if (odd == 1)
        overflow = overflow * 3 + h;
    return h;
}

static unsigned plain(unsigned *a, int n)
{
    unsigned h = 1;
    for (int i = 0; i < n; i++)
        a[i] = h = h * 35 + a[i];
    return h;
}

static unsigned noisy(unsigned *a, int n)
{
    unsigned h = plain(a, n);
    if (n != 4000)
        printf("%u\n", h);
    return h;
}

static void dither(unsigned *a, int n)
{
    for (int i = 0; i < n; i++)
        a[i] += rand() % 3;
}

static void rare_meeting(unsigned *a, unsigned *b, int n, int odd)
{
    stir(a, n, odd);
    stir(b, n, odd);
}

static void rare_output(unsigned *a, unsigned *b, int n)
{
    noisy(a, n);
    noisy(b, n);
}

static void halves_that_touch(unsigned *a, int n, int odd)
{
    plain(a, n / 2 + odd);
    plain(a + n / 2, n / 2);
}

static void shared_generator(unsigned *a, unsigned *b, int n)
{
    dither(a, n);
    dither(b, n);
}

static void handed_through_pointer(unsigned *a, unsigned *b, int n, int odd)
{
    unsigned *second = odd ? a : b;
    plain(a, n);
    plain(second, n);
}

static unsigned fused_with_feedback(const unsigned *a, int n)
{
    unsigned x = 1, y = 2;
    for (int i = 0; i < n; i++) {
        x = x * 3 + (x >> 3) + a[i] + (i > 5000 ? y : 0);
        y = y * 5 + (y >> 5) + a[i];
    }
    return x + y;
}

static void checked_first(unsigned *a, unsigned *b, int n)
{
    plain(a, n);
    if (n == 9) {
        fprintf(stderr, "nine\n");
        exit(3);
    }
    plain(b, n == 9 ? 1 << 30 : n);
    plain(a, n);
}

static unsigned memoized(int n, int odd)
{
    if (n < 2)
        return n;
    if (odd && table[n])
        return table[n] + 1;
    unsigned sum = memoized(n - 1, odd) * 3;
    sum += memoized(n - 2, odd);
    if (odd)
        table[n] = sum;
    return sum;
}

static unsigned pruned(unsigned cost, int depth)
{
    unsigned visits = 1;
    if (depth == 0 && cost > best_seen)
        best_seen = cost;
    for (unsigned move = 0; move < 3 && depth > 0 && cost + 9 * depth > best_seen; move++)
        visits += pruned(cost + (move * 5 + depth) % 9, depth - 1);
    return visits;
}

static void numbered(unsigned *a, int n)
{
    if (n < 2) {
        *a = next_number++;
        return;
    }
    numbered(a, n / 2);
    numbered(a + n / 2, n - n / 2);
}

static void rarely_printing(unsigned *a, int n, int odd)
{
    if (n < 2) {
        if (++*a % 512 == 7 && odd)
            printf("%u\n", *a);
        return;
    }
    rarely_printing(a, n / 2, odd);
    rarely_printing(a + n / 2, n - n / 2, odd);
}

static unsigned left_marked(char *seen, int at, int depth)
{
    unsigned count = 1;
    for (int step = 1; step < 4 && depth > 0; step++)
        if (!seen[(at + step * 7) % 200]) {
            seen[(at + step * 7) % 200] = 1;
            count += left_marked(seen, at + step * 7, depth - 1);
        }
    return count;
}

int main(int argc, char **argv)
{
    int n = atoi(argv[1]), odd = atoi(argv[argc - 1]);
    unsigned *a = calloc(n + 3, 4), *b = calloc(n + 3, 4), hash = 0;
    char seen[200] = {0};
    numbered(a, n);
    rare_meeting(a, b, n, odd);
    rare_output(a, b, n);
    halves_that_touch(a, n, odd);
    shared_generator(a, b, n);
    handed_through_pointer(a, b, n, odd);
    rarely_printing(a, n, odd);
    printf("%u\n", fused_with_feedback(a, n));
    printf("%u\n", memoized(18, odd));
    printf("%u\n", pruned(0, 8));
    printf("%u\n", left_marked(seen, 0, 9));
    checked_first(a, b, n);
    for (int i = 0; i < n; i++)
        hash = hash * 31 + a[i] + b[i];
    printf("%u %u\n", hash, overflow);
    free(a);
    free(b);
    return 0;
}
