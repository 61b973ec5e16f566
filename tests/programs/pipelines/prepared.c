/* Loops that a pattern fits only after a preparation, and what a preparation must not change. */
// run: 60
// other: 0, 1, 2, 300
// prepare: claims guarded with_statics by_switch distributed shared_static hidden_name
// prepare: hides_later with_literal two_deep lagging traced asserted unread_result
// find: claims pipeline
// find: guarded pipeline
// find: with_statics pipeline
// find: by_switch pipeline
// find: distributed loop
// options: --only claims --only guarded --only with_statics --only by_switch --only distributed
// options: --only shared_static --only hidden_name
// options: --only hides_later --only with_literal --only two_deep
// options: --only lagging --only traced --only asserted --only unread_result
// find: asserted pipeline
// find: unread_result pipeline
// refuse: lagging loop
// refuse: traced pipeline
// holds: int position =
// find: hides_later
// find: two_deep pipeline
// trap: with_literal
// trap: shared_static
// trap: hidden_name
#define NDEBUG
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

static unsigned seed = 1, total;

static unsigned churn(unsigned x)
{
    for (int k = 0; k < 300; k++)
        x = x * 69069 + x % 7;
    return x;
}

static void claim(int number)
{
    if (number % 7) {
        seed = seed * 1103515245 + (seed >> 9);
        unsigned n = churn(seed);
        total = total * 31 + n + (unsigned)number;
    }
}

static void claims(int n)
{
    for (int i = 0; i < n; i++)
        claim(i);
}

static int take(unsigned *sum, int number)
{
    for (int bit = 0; bit < 3; bit++)
        if (number >> bit == 5)
            return bit;
    if (number-- % 4 == 0)
        return -1;
    unsigned value = churn((unsigned)number);
    *sum = *sum * 31 + value;
    return (int)(value % 2);
}

static unsigned guarded(int n)
{
    unsigned sum = 0, odd = 0;
    for (int number = 0; number < n; number++) {
        if (take(&sum, number) > 0)
            odd = odd * 3 + sum;
    }
    return sum + odd;
}

static unsigned pack(unsigned x)
{
    static unsigned block[4], check;
    for (int i = 0; i < 4; i++)
        block[i] = x = churn(x);
    for (int i = 0; i < 4; i++)
        check = check * 31 + block[i];
    return check;
}

static unsigned with_statics(int n)
{
    unsigned last = 0;
    for (int i = 0; i < n / 3; i++)
        last = pack((unsigned)i);
    return last;
}

static unsigned by_switch(int n)
{
    unsigned digest = 0, value = 5;
    for (int i = 0; i < n; i++) {
        switch (i % 5) {
        case 0:
            continue;
        case 1:
            digest++;
            break;
        default: {
            unsigned offset = churn((unsigned)i);
            digest = digest * 31 + offset;
        }
        }
        digest += value;
    }
    return digest;
}

static unsigned distributed(int n)
{
    static unsigned running[6001], mixed[6001];
    for (int i = 1; i <= 20 * n; i++) {
        running[i] = running[i - 1] * 3 + 1;
        mixed[i] = (running[i] % 7 + running[i] % 11) * (running[i] % 13 + running[i] % 17);
    }
    return mixed[n];
}

static unsigned count_in(unsigned x)
{
    static unsigned count;
    unsigned value = churn(x);
    count = count * 31 + value;
    return count;
}

static unsigned shared_static(int n)
{
    for (int i = 0; i < n; i++)
        count_in((unsigned)i);
    return count_in(1);
}

static void add_to_total(unsigned x)
{
    unsigned value = churn(x);
    total = total * 31 + value;
}

static unsigned hidden_name(int n)
{
    unsigned total = 3;
    for (int i = 0; i < n; i++)
        add_to_total((unsigned)i + total);
    return total;
}

static void add_seeded(unsigned x)
{
    unsigned value = churn(x + seed);
    total = total * 31 + value;
}

static unsigned hides_later(int n)
{
    unsigned digest = 0;
    for (int i = 0; i < n; i++) {
        if (i % 5) {
            unsigned seed = churn((unsigned)i);
            digest = digest * 31 + seed;
        }
        add_seeded((unsigned)i);
    }
    return digest;
}

static void add_weighted(unsigned x)
{
    const unsigned *weights;
    if (x % 9 == 0)
        return;
    weights = (unsigned[]){x, 2, 3};
    unsigned value = churn(weights[x % 3]);
    total = total * 31 + value;
}

static void with_literal(int n)
{
    for (int i = 0; i < n; i++)
        add_weighted((unsigned)i);
}

static void add_named(const char *name, unsigned x)
{
    if (!name)
        return;
    unsigned value = churn(x + (unsigned)name[0]);
    total = total * 31 + value;
}

static void pass_on(const char *name, unsigned x)
{
    add_named(name, x);
}

static void two_deep(int n)
{
    char label[8] = "abc";
    for (int i = 0; i < n; i++)
        pass_on(label, (unsigned)i);
}

#ifdef LOOKS_AHEAD
#define LAG 1
#define NEED(test) do { if (!(test)) return; } while (0)
#else
#define LAG 0
#define NEED(test) ((void)0)
#endif

static unsigned lagging(int n)
{
    static unsigned running[6002], mixed[6002];
    for (int i = 1; i <= 20 * n; i++) {
        running[i] = running[i - 1] * 3 + 1;
        mixed[i] = (running[i + LAG] % 7 + running[i] % 11) * (running[i] % 13 + running[i] % 17);
    }
    return mixed[n];
}

static void add_needed(unsigned x)
{
    NEED(total % 5);
    unsigned value = churn(x);
    total = total * 31 + value;
}

static void traced(int n)
{
    for (int i = 0; i < n; i++)
        add_needed((unsigned)i);
}

static void add_asserted(int position)
{
    assert(position >= 0);
    unsigned value = churn((unsigned)position);
    total = total * 31 + value;
}

static void asserted(int n)
{
    for (int i = 0; i < n; i++)
        add_asserted(i);
}

static int add_with_status(unsigned x)
{
    int status = 0;
    unsigned value = churn(x);
    total = total * 31 + value;
    if (value == 7)
        status = -1;
    return status;
}

static void unread_result(int n)
{
    for (int i = 0; i < n; i++)
        add_with_status((unsigned)i);
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 10;
    claims(n);
    printf("%u\n", guarded(n));
    printf("%u\n", with_statics(n));
    printf("%u\n", by_switch(n));
    printf("%u\n", distributed(n));
    printf("%u\n", shared_static(n));
    printf("%u\n", hidden_name(n));
    printf("%u\n", hides_later(n));
    with_literal(n);
    two_deep(n);
    printf("%u\n", lagging(n));
    traced(n);
    asserted(n);
    unread_result(n);
    printf("%u %u\n", seed, total);
    return 0;
}
