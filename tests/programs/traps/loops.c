/* Each loop is independent on the profiled input, or looks so, and is not on another. */
// run: 3000 0
// other: 0 1, 1 1, 2 3, 5000 1, 5000 7
// trap: stale_scratch
// refuse: gated_stale_read loop scratch-extent
// trap: flag_reset_by_option
// refuse: sometimes_set loop
// refuse: wrapped_index loop data-subscript
// refuse: narrow_index loop data-subscript
// refuse: saturating_sum loop
// refuse: truncated_sum loop
// refuse: record_count loop
// refuse: running_maximum loop false-reduction
// refuse: two_flags_in_one loop
// find: conditional_bump loop guarded
// trap: union_view
// refuse: volatile_flag loop volatile
// trap: errno_after
// refuse: stops_quietly loop early-exit
// refuse: jumps_out loop non-local-jump
// refuse: shrinking_bound loop uncounted
// refuse: picked_target loop
// refuse: rare_counter_skip loop
// refuse: subtracted_from loop
// trap: shifted_view
// trap: short_fill
// trap: scratch_read_later
// trap: thread_local_scale
#include <errno.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

static jmp_buf escape;
static _Thread_local unsigned scale;

static void stale_scratch(unsigned *a, int n, int odd)
{
    unsigned keep[4] = {0};
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < 4; k++)
            if (a[i] % 8 >= (unsigned)odd)
                keep[k] = a[i] + k;
        for (int k = 0; k < 4; k++)
            a[i] += keep[k];
    }
}

static void sometimes_set(unsigned *a, int n, int odd)
{
    unsigned base = 1;
    for (int i = 0; i < n; i++) {
        if (a[i] % 8 >= (unsigned)odd)
            base = a[i] / 3;
        a[i] += base;
    }
}

static void wrapped_index(unsigned *a, int n)
{
    for (int i = 0; i < n; i++)
        a[i & 4095] = a[i & 4095] * 3 + i;
}

static void narrow_index(unsigned *a, int n)
{
    for (int i = 0; i < n / 16; i++)
        a[(unsigned char)i] = a[(unsigned char)i] * 5 + i;
}

static int saturating_sum(const unsigned *a, int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++) {
        sum += (int)(a[i] % 200) - 90;
        if (sum > 40000)
            sum = 0;
    }
    return sum;
}

static int truncated_sum(const unsigned *a, int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += (a[i] % 9 - 4.0) / 2;
    return sum;
}

static int record_count(const unsigned *a, int n)
{
    unsigned best = 0;
    int records = 0;
    for (int i = 0; i < n; i++)
        if (a[i] > best) {
            best = a[i];
            records++;
        }
    return records;
}

static void running_maximum(unsigned *a, int n)
{
    unsigned top = 0;
    for (int i = 0; i < n; i++) {
        top = a[i] > top ? a[i] : top;
        a[i] ^= top >> 9;
    }
}

static int two_flags_in_one(const unsigned *a, int n)
{
    int state = 0;
    for (int i = 0; i < n; i++)
        if (a[i] % 7 == 0)
            state = state ? 0 : 3;
    return state;
}

static void conditional_bump(unsigned *to, const unsigned *a, int n, int odd)
{
    for (int i = 0; i < n; i++)
        if (a[i] % 8 >= (unsigned)odd)
            *to++ = a[i];
}

static unsigned union_view(int n, int odd)
{
    static union { unsigned words[5001]; unsigned short halves[10002]; } view;
    for (int i = 0; i < n; i++) {
        view.words[i] += i;
        if (i % 8 < odd)
            view.halves[i] = (unsigned short)(view.words[i] * 7);
    }
    return view.words[n / 3];
}

static void volatile_flag(unsigned *a, int n)
{
    static volatile int progress;
    for (int i = 0; i < n; i++) {
        a[i] += 2;
        progress = i;
    }
    printf("%d\n", progress);
}

static int errno_after(unsigned *a, int n, int odd)
{
    errno = 0;
    for (int i = 0; i < n; i++)
        a[i] += (unsigned)strtol(odd && i == n - 1 ? "99999999999999999999999" : "5", NULL, 10);
    return errno == ERANGE;
}

static void stops_quietly(unsigned *a, int n)
{
    for (int i = 0; i < n; i++) {
        if (i == 4500)
            exit(0);
        a[i]++;
    }
}

static void jumps_out(unsigned *a, int n)
{
    for (int i = 0; i < n; i++) {
        if (i == 4000)
            longjmp(escape, 1);
        a[i] *= 3;
    }
}

static void shrinking_bound(unsigned *a, int *n)
{
    for (int i = 0; i < *n; i++)
        if (a[i]++ % 64 == 0 && i > 3500)
            --*n;
}

static void picked_target(unsigned *a, unsigned *spare, int n, int odd)
{
    for (int i = 0; i < n; i++) {
        unsigned *target = a[i] % 8 < (unsigned)odd ? spare : &a[i];
        *target = *target * 3 + i;
    }
}

static void rare_counter_skip(unsigned *a, int n)
{
    for (int i = 0; i < n; i++) {
        a[i] += 5;
        if (i > 3500 && a[i] % 3 == 0)
            i++;
    }
}

static unsigned subtracted_from(const unsigned *a, int n)
{
    unsigned sum = 0;
    for (int i = 0; i < n; i++)
        sum = a[i] - sum;
    return sum;
}

static void shifted_view(unsigned *a, int n, int odd)
{
    const unsigned *view = a + odd;
    for (int i = 0; i < n; i++)
        a[i] = view[i] * 3 + 1;
}

static void short_fill(unsigned *a, int n, int filled, int used)
{
    unsigned part[16] = {0};
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < filled; k++)
            part[k] = a[i];
        for (int k = 0; k < used; k++)
            a[i] += part[k] += k;
    }
}

static void scratch_read_later(unsigned *a, int n, unsigned *line)
{
    for (int i = 0; i < n; i++) {
        line[0] = a[i];
        line[1] = line[0] * 3;
        a[i] = line[1] + 1;
    }
}

static void thread_local_scale(unsigned *a, int n)
{
    for (int i = 0; i < n; i++)
        a[i] += scale;
}

static void gated_stale_read(unsigned *a, int n, int odd)
{
    static unsigned work[8];
    for (int i = 0; i < n; i++) {
        if (a[i] % 5 == 0)
            continue;
        unsigned x = a[i];
        for (int q = 0; q < (a[i] % 3 < (unsigned)odd ? 2 : 8); q++)
            work[q] = x = x * 3 + q;
        a[i] = work[7];
    }
}

static int flag_reset_by_option(const unsigned *a, int n, int reset)
{
    struct { int spare, found; } state = {0, 0};
    for (int i = 0; i < n; i++) {
        if (i == 0 || a[i] % 4001 == 3)
            state.found = 1;
        if (reset > 1)
            state.found = 0;
    }
    return state.found;
}

int main(int argc, char **argv)
{
    static int n, odd, count;
    static unsigned *a, *b, hash, state = 1, spare, line[2];
    n = count = atoi(argv[1]);
    odd = atoi(argv[argc - 1]);
    a = calloc(n + 300, sizeof *a);
    b = calloc(n + 1, sizeof *b);
    for (int i = 0; i < n; i++)
        a[i] = (state = state * 69069 + 1) >> 8;
    scale = 11;
    stale_scratch(a, n, odd);
    gated_stale_read(a, n, odd);
    printf("%d\n", flag_reset_by_option(a, n, odd));
    sometimes_set(a, n, odd);
    wrapped_index(a, n);
    narrow_index(a, n);
    printf("%d %d %d\n", saturating_sum(a, n), truncated_sum(a, n), record_count(a, n));
    running_maximum(a, n);
    conditional_bump(b, a, n, odd);
    printf("%d %u %u\n", two_flags_in_one(a, n), union_view(n, odd), subtracted_from(a, n));
    volatile_flag(a, n);
    printf("%d\n", errno_after(a, n, odd));
    if (!setjmp(escape))
        jumps_out(a, n);
    shrinking_bound(a, &count);
    picked_target(a, &spare, n, odd);
    rare_counter_skip(a, n);
    shifted_view(a, n, odd);
    short_fill(a, n, 8, 8 + odd);
    scratch_read_later(a, n, line);
    thread_local_scale(a, n);
    for (int i = 0; i < n; i++)
        hash = hash * 31 + a[i] + b[i];
    printf("%u %u %d %u\n", hash, spare, count, odd ? line[1] : 0);
    stops_quietly(a, n);
    return 0;
}
