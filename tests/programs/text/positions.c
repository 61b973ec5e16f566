/* Code that depends on where it stands or on how it is spelled, and code in unusual layouts. */
// run: 200
// other: 0, 1, 7, 300
// apply: recursion/sections
// find: named recursion
// find: salted sections
// refuse: numbered recursion not-editable
// find: quoted sections
// find: short_sum recursion
// find: paint recursion
// find: branchy recursion
// find: crowded sections
// find: tabled recursion
// holds: #define __func__ "named"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WHO strlen(__func__)
#define SALT(x) ((x) + __LINE__)
#define TICKET __COUNTER__
#define WITH_NAME(x) ((x) + sizeof #x)

static unsigned results[512];

static unsigned churn(unsigned x, int rounds)
{
    while (rounds-- > 0)
        x = x * 69069u + (x >> 11) + 1;
    return x;
}

static unsigned named(int low, int high)
{
    if (high - low < 2)
        return churn(SALT(low) + WHO, 3000);
    return named(low, (low + high) / 2) + named((low + high) / 2, high) + SALT(WHO);
}

static unsigned salted(int n)
{
    unsigned a = churn(SALT(1), 2000 * n);
    unsigned b = churn(__LINE__, 2000 * n);
    return a + b + __LINE__;
}

static unsigned numbered(int low, int high)
{
    if (high - low < 2)
        return churn(low + TICKET, 3000);
    return numbered(low, (low + high) / 2) + numbered((low + high) / 2, high);
}

static unsigned quoted(int n)
{
    unsigned a = 1, b = 2;
    for (int i = 0; i < 2000 * n; i++)
        a = WITH_NAME(a) * 69069u + (a >> 11);
    for (int i = 0; i < 2000 * n; i++)
        b = WITH_NAME(b) * 40503u + (b >> 9);
    return a + b;
}

// clang-format off
static unsigned short_sum(int a, int b) { if (b - a < 2) return churn(a, 3000); int m = (a + b) / 2; return short_sum(a, m) + short_sum(m, b); }

static void paint(int a, int b) { if (b - a < 2) { results[a] = churn(a, 3000); return; } paint(a, (a + b) / 2); paint((a + b) / 2, b); results[a]++; }

static unsigned branchy(int a, int b)
{   unsigned l = 0, r = 0; int m = (a + b) / 2;
    if (b - a < 2) return churn(a, 3000);
    if (m > a) l = branchy(a, m); /* left */
    if (b > m) r = branchy(m, b); // right
    return l + 3 * r; }

static unsigned crowded(int n)
{
    unsigned a, b;
    a = churn(1, 2000 * n); b = churn(2, 2000 * n); if (a > b) a -= b; b++;
    return a + b;
}
// clang-format on

static unsigned tabled(int low, int high)
{
    static const int rounds[] = {2000, 3000, 4000};
    if (high - low < 2)
        return churn(low + sizeof tabled(0, 0), rounds[low % 3]);
    return tabled(low, (low + high) / 2) ^ tabled((low + high) / 2, high);
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 0;
    printf("%u\n", named(0, n));
    printf("%u\n", salted(n));
    printf("%u\n", numbered(0, n));
    printf("%u\n", quoted(n));
    printf("%u\n", short_sum(0, n));
    paint(0, n);
    printf("%u %u\n", results[0], results[n / 2]);
    printf("%u\n", branchy(0, n));
    printf("%u %u\n", tabled(0, n), crowded(n));
    printf("%d %d\n", __LINE__, TICKET);
    return 0;
}
