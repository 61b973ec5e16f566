/* Each loop's iterations are independent, and the plain directive would still be wrong. */
// run: 2000 0
// other: 0 1, 1 1, 3 2, 90000 0, 90000 1
// find: start_in_memory loop
// find: start_by_call loop
// find: wider_signed_bound loop
// find: real_bound loop
// find: bound_on_two_lines loop
// find: read_on_next_entry loop
// find: read_after_self_call loop
// find: counts_by_column loop
// find: many_large_copies loop
// find: stored_scratch loop observed
// trap: fractional_bound
// trap: start_is_scratch
// trap: bound_in_target
// trap: through_integer
// trap: wrapping_inner_bound
// trap: found_under_lock
// refuse: counter_by_pointer loop
// refuse: last_by_pointer loop last-value
// refuse: logs_its_sum loop
// trap: other_member_cleared
// refuse: exits_with_status loop early-exit
// refuse: listed_scratch loop
// find: huge_scratch loop
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 100000 };
static unsigned a[MOST], b[MOST];

static void start_in_memory(unsigned n)
{
    for (unsigned i = a[0]; i < n; i++)
        a[i] += 7;
}

static int first_zero(void)
{
    int k = 0;
    while (a[k] && k < 9)
        k++;
    return k;
}

static void start_by_call(int n)
{
    for (int i = first_zero(); i < n; i++)
        a[i] += 1 + i % 3;
}

static void wider_signed_bound(long n)
{
    for (unsigned i = 0; i < n; i++)
        a[i] += i;
}

static void real_bound(void)
{
    for (int i = 0; i < 5e4; i++)
        a[i] += i;
}

static void fractional_bound(void)
{
    for (int i = 0; i < 2000.5; i++)
        a[i] += i;
}

static void bound_on_two_lines(int n, int odd)
{
    unsigned last = 0;
    for (int i = 0; i < n + // and one more
                        odd; i++) {
        last = i * 5;
        a[i] = last;
    }
    b[0] = last;
}

static unsigned slow(unsigned x)
{
    for (int k = 0; k < 9000; k++)
        x = x * 31 + (x >> 9);
    return x;
}

static void start_is_scratch(int t)
{
    unsigned value;
    for (int i = t; i < 30; i++) {
        t = i * 3;
        value = slow(t);
        printf("%d %u\n", i, value);
    }
}

static void read_on_next_entry(int n)
{
    unsigned x = 0;
    for (int t = 0; t < 2; t++)
        for (int i = 0; i < n; i++) {
            if (t == 0)
                x = i * 3;
            a[i] = a[i] * 3 + x;
        }
}

static unsigned latest;

static void read_after_self_call(int depth, int n)
{
    if (depth) {
        read_after_self_call(depth - 1, n);
        printf("%u\n", latest);
        return;
    }
    for (int i = 0; i < n; i++) {
        latest = i * 2;
        a[i] = latest;
    }
}

static unsigned char table[MOST][32];

static void counts_by_column(int n)
{
    static unsigned counts[32][4];
    for (int c = 0; c < 32; c++)
        for (int r = 0; r < n; r++)
            counts[c][table[r][c] & 3]++;
    memcpy(a, counts, sizeof counts);
}

static void wrapping_inner_bound(size_t n)
{
    for (size_t c = 0; c < n; c++)
        for (size_t r = 0; r < n - 1; r++)
            table[r][c] ^= r;
}

static void many_large_copies(int n)
{
    static double p[1 << 17], q[1 << 17], r[1 << 17], s[1 << 17], t[1 << 17], u[1 << 17], v[1 << 17], w[1 << 17],
        x[1 << 17];
    for (int i = 0; i < 8; i++) {
        for (int k = 0; k < n; k++)
            p[k] = q[k] = r[k] = s[k] = t[k] = u[k] = v[k] = w[k] = x[k] = k + i;
        for (int k = 0; k < n; k++)
            a[i] = a[i] * 3 + (unsigned)(p[k] + q[k] + r[k] + s[k] + t[k] + u[k] + v[k] + w[k] + x[k]);
    }
}

static unsigned *kept;

static void stored_scratch(int n)
{
    unsigned *work = calloc(8, sizeof *work);
    kept = work;
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < 8; k++)
            work[k] = i + k;
        a[i] = work[1] * work[7];
    }
}

static void bound_in_target(unsigned *target, const unsigned *n)
{
    for (unsigned i = 0; i < *n; i++)
        target[i] = 3;
}

static void through_integer(int n, int shift)
{
    unsigned *from = calloc(3 * n + 2, sizeof *from), *to = (unsigned *)((uintptr_t)from + sizeof *from * shift);
    for (int i = 0; i < n; i++)
        to[i] = from[i] + 1;
    a[0] = from[n];
    free(from);
}

static int found_under_lock(int n)
{
    int at = -1;
    unsigned most = 0;
    for (int i = 0; i < n; i++)
        if (a[i] > most) {
            most = a[i];
            at = i;
        }
    return at;
}

static void counter_by_pointer(int n)
{
    int i = 0;
    const int *at = &i;
    for (i = 0; i < n; i++)
        a[i] = *at * 2;
}

static void note(int *where, int value)
{
    *where = value;
}

static void last_by_pointer(int n)
{
    int last = -1;
    for (int i = 0; i < n; i++)
        if (a[i] == 40)
            note(&last, i);
    b[0] = last;
}

static unsigned sum;

static void say(const char *text, ...)
{
    printf("%s %u\n", text, sum);
}

static void logs_its_sum(int n, int debug)
{
    for (int i = 0; i < n; i++) {
        sum += i;
        if (debug)
            say("so far");
    }
}

static struct {
    int traces, idle;
} state;

static void other_member_cleared(int n)
{
    for (int i = 0; i < n; i++) {
        a[i] = i;
        if (state.traces) {
            state.idle = 0;
            b[0] = b[0] * 31 + i;
        }
    }
}

static unsigned listed[16], huge[3000000];
static const void *const blocks[] = {listed, a};

static unsigned fold_listed(unsigned x)
{
    for (int k = 0; k < 16; k++)
        listed[k] = x * k;
    return listed[3] ^ listed[9];
}

static void listed_scratch(int n)
{
    for (int i = 0; i < n; i++)
        a[i] = fold_listed(i);
}

static unsigned fold_huge(unsigned x)
{
    for (int k = 0; k < 16; k++)
        huge[k] = x * k;
    return huge[3] ^ huge[9];
}

static void huge_scratch(int n)
{
    for (int i = 0; i < n; i++)
        a[i] = fold_huge(i);
}

static void exits_with_status(int n, int status)
{
    for (int i = 0; i < n; i++) {
        b[i] = i * 7u;
        if (i >= 44999) {
            printf("first %d\n", i);
            exit(status);
        }
    }
}

static void show(void)
{
    unsigned hash = 0;
    for (int i = 0; i < MOST; i++)
        hash = (hash ^ a[i]) * 16777619u + b[i];
    printf("%u\n", hash);
}

int main(int argc, char **argv)
{
    int n = atoi(argv[1]), odd = atoi(argv[2]), at;
    state.traces = odd == 2;
    start_in_memory(n), show();
    a[2] = 0, start_by_call(n), show();
    wider_signed_bound(n - 1), real_bound(), fractional_bound(), show();
    bound_on_two_lines(n, odd), show();
    start_is_scratch(argc);
    read_on_next_entry(n), show();
    read_after_self_call(odd, n), show();
    wrapping_inner_bound(n % 33), counts_by_column(n), show();
    many_large_copies(n), show();
    stored_scratch(n), show();
    a[odd ? 10 : 900] = 100, bound_in_target(a, a + (odd ? 10 : 900)), show();
    through_integer(n, odd ? 1 : n), show();
#pragma omp critical
    at = found_under_lock(n);
    counter_by_pointer(n), last_by_pointer(n), show();
    logs_its_sum(n, odd == 2), other_member_cleared(n), show();
    listed_scratch(n), huge_scratch(n), show();
    printf("%d %d\n", at, blocks[odd & 1] != NULL);
    exits_with_status(n, argc - 3);
    return 0;
}
