// run: 3000 50
// other: 0 1, 1 1, 2 9, 20001 300
// tolerance: 1e-9
// find: wide_numbers loop
// find: last_minimum loop
// find: best_field loop
// find: through_helper loop
// find: spelled_out loop
// find: bins loop
// find: member_sum loop
// find: all_positive loop
// find: macro_extremes loop
// find: real_sum loop
// find: last_match loop
// find: callee_statistic loop
// holds: omp atomic
// find: largest_divisor loop proved
// find: newest_alive loop proved
// refuse: keeps_first_status loop
// find: sets_status_once loop proved
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define LARGER(a, b) ((a) > (b) ? (a) : (b))
struct tally { long total; short largest; };
static unsigned long calls;

static void last_minimum(const int *a, int n)
{
    int least = 5, at = 99;
    long square = -1;
    for (int i = n - 1; i >= 0; i--)
        if (a[i] % 17 <= least) {
            at = i;
            least = a[i] % 17;
            square = (long)a[i] * a[i];
        }
    printf("%d %d %ld\n", least, at, square);
}

static void best_field(const int *a, int n)
{
    struct { int value, at; } best = {-1, -1};
    for (int i = 0; i < n; i++)
        if (best.value < a[i] % 100) {
            best.value = a[i] % 100;
            best.at = i;
        }
    printf("%d %d\n", best.value, best.at);
}

static int smaller(int x, int y) { return x < y ? x : y; }

static int through_helper(const int *a, int n)
{
    int low = 1 << 30;
    for (int i = 0; i < n; i++)
        low = smaller(a[i] + 3, low);
    return low;
}

static long spelled_out(const int *a, int n)
{
    long sum = 9;
    for (int i = 0; i < n; i++) {
        long before = sum - i;
        sum = a[i] + before + 1;
    }
    return sum;
}

static void bins(const int *a, int n, int count)
{
    long *bin = calloc(count, sizeof *bin), hash = 0;
    for (int i = 0; i < n; i++)
        bin[a[i] % count] += i;
    for (int k = 0; k < count; k++)
        hash = hash * 31 % 1000003 + bin[k];
    printf("%ld\n", hash);
    free(bin);
}

static void member_sum(struct tally *tally, const int *a, int n)
{
    for (int i = 0; i < n; i++) {
        short low = (short)(a[i] % 3000);
        tally->total += a[i];
        if (low > tally->largest)
            tally->largest = low;
    }
}

static bool all_positive(const int *a, int n)
{
    bool fine = true;
    for (int i = 0; i < n; i++)
        if (fine && a[i] % 9973 == 0)
            fine = false;
    return fine;
}

static int macro_extremes(const int *a, int n)
{
    int top = 0;
    for (int i = 0; i < n; i++)
        top = LARGER(top, a[i] ^ i);
    return top;
}

static double real_sum(const int *a, int n)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += 1.0 / (1 + a[i]);
    return sum;
}

static int last_match(const int *a, int n)
{
    int at = -1;
    for (int i = 0; i < n; i++)
        if (a[i] % 50 == 7)
            at = i;
    return at;
}

static int counted(int x)
{
    calls = calls + 1;
    return x / 2;
}

static void callee_statistic(int *a, int n)
{
    for (int i = 0; i < n; i++)
        a[i] = counted(a[i]);
}

static void wide_numbers(const int *a, int n)
{
    unsigned __int128 sum = 5, product = 3, top = 0, parity = 9, all = ~(unsigned __int128)0, bins[4] = {1};
    long double real = 0.5L, least = 1e9L;
    for (int i = 0; i < n; i++) {
        unsigned __int128 wide = (unsigned __int128)a[i] << 70 | 1;
        sum += wide;
        product *= wide + 2;
        parity ^= wide;
        all &= wide | (unsigned __int128)1 << 100;
        bins[a[i] % 4] += wide;
        if (wide > top)
            top = wide;
        real += a[i] / 4.0L;
        if (a[i] < least)
            least = a[i];
    }
    printf("%lu %lu %lu %lu %lu\n", (unsigned long)(sum >> 64), (unsigned long)(product >> 64),
           (unsigned long)(parity >> 64), (unsigned long)(all >> 64), (unsigned long)(top >> 64));
    printf("%lu %.2Lf %.2Lf\n", (unsigned long)(bins[0] >> 64) + (unsigned long)bins[0], real, least);
}

static int largest_divisor(const int *a, int n, int total)
{
    int best = 0;
    for (int i = 0; i < n; i++) {
        int width = a[i] % 97;
        if (width > best && total % width == 0)
            best = width;
    }
    return best;
}

static int newest_alive(const int *a, const int *alive, int n)
{
    int newest = -1;
    for (int i = 0; i < n; i++) {
        int id = a[i] % 7 ? a[i] % n : -2000000000;
        if (id > newest && alive[id] % 3)
            newest = id;
    }
    return newest;
}

static int keeps_first_status(const int *a, int n, int status)
{
    for (int i = 0; i < n; i++)
        if (status == 0 && a[i] % 100 == 0)
            status = -1;
    return status;
}

static int sets_status_once(const int *a, int n)
{
    int status = 0;
    for (int i = 0; i < n; i++)
        if (status == 0 && a[i] % 100 == 0)
            status = -1;
    return status;
}

int main(int argc, char **argv)
{
    int n = atoi(argv[1]), *a = calloc(n + 1, sizeof *a);
    unsigned state = argc;
    struct tally tally = {4, 2};
    for (int i = 0; i < n; i++)
        a[i] = (state = state * 69069 + 1) >> 12;
    last_minimum(a, n);
    best_field(a, n);
    wide_numbers(a, n);
    bins(a, n, atoi(argv[2]));
    member_sum(&tally, a, n);
    printf("%d %ld %ld %d\n", through_helper(a, n), spelled_out(a, n), tally.total, tally.largest);
    printf("%d %d %.12g %d\n", all_positive(a, n), macro_extremes(a, n), real_sum(a, n), last_match(a, n));
    printf("%d %d\n", largest_divisor(a, n, 360 * n), newest_alive(a, a, n));
    printf("%d %d\n", keeps_first_status(a, n, n % 2 * 2), sets_status_once(a, n));
    callee_statistic(a, n);
    printf("%lu %d\n", calls, a[n / 2]);
    free(a);
    return 0;
}
