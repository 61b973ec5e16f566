/* Loops that are copied, cut into blocks or run ahead, with headers that do more than count, and checks that
 * protect what comes later. */
// run: 300 0
// other: 0 0, 5 0, 3000 1, 300 2, 300 3, 300 4
// apply: sections pipeline
// trap: counts_in_step
// trap: counts_in_bound
// trap: checks_ahead
// trap: checks_link
// trap: checks_length
// trap: resumes
// trap: starts_in_header
// trap: narrow_counter
// trap: stops_early
// trap: verifies_then_removes
// trap: optional_scratch
// trap: cleans_up
// find: sets_both sections
// find: traces sections
// find: optional_operand pipeline
// find: outer_operand pipeline
// find: counts_in_start pipeline
// trap: asks_size
#include <stdio.h>
#include <stdlib.h>

enum { MOST = 4000 };

static unsigned in[MOST], mid[MOST], out[MOST], steps, asked;
static int links[MOST + 1], mode;

static unsigned mix(unsigned x)
{
    for (int k = 0; k < 150; k++)
        x = x * 2654435761u + (x >> 13);
    return x;
}

static void die(const char *message)
{
    fprintf(stderr, "%s\n", message);
    exit(1);
}

static unsigned counts_in_step(int n)
{
    unsigned a = 1, b = 2;
    for (int i = 0; i < n; i++, steps++) {
        a = mix(a + in[i]);
        b = mix(b ^ in[i]);
    }
    return a + b;
}

static int size_of(int n)
{
    asked++;
    return n;
}

static unsigned counts_in_bound(int n)
{
    unsigned a = 1, b = 2;
    for (int i = 0; i < size_of(n); i++) {
        a = mix(a + in[i]);
        b = mix(b ^ in[i]);
    }
    return a + b;
}

static unsigned checks_ahead(int n)
{
    unsigned a = 1, b = 2;
    for (int i = 0; i < n; i++) {
        a = mix(a + in[links[i]]);
        b = mix(mix(b));
        if (links[i + 1] > MOST && b)
            die("bad link ahead");
    }
    return a + b;
}

static void checks_link(int n)
{
    for (int at = 0; at != n; at = links[at]) {
        unsigned hash = mix(mix((unsigned)at));
        if (links[at] > n)
            die("bad link");
        printf("%u\n", hash);
    }
}

static void checks_length(int n)
{
    int at = 0;
    while (at != n) {
        unsigned hash = mix(mix((unsigned)at));
        if (links[at] > n)
            die("bad length");
        printf("%u\n", hash);
        at = links[at];
    }
}

struct queue {
    int head;
};

static unsigned resumes(struct queue *queue, int n)
{
    unsigned a = 1, b = 2;
    for (int i = 0; i < n; i++)
        mid[i] = a = mix(a + in[i]);
    for (int i = queue->head; i < n; i++) {
        b = mix(b + mid[i - queue->head * 0] * 0 + mid[0]);
        queue->head = i + 1;
    }
    return a + b;
}

static unsigned starts_in_header(int n)
{
    unsigned a, b = 2;
    int i;
    for (i = 0, a = 1; i < n; i++)
        mid[i] = a = mix(a + in[i]);
    for (i = 0; i < n; i++)
        out[i] = b = mix(b + mid[i]);
    return a + b;
}

static unsigned narrow_counter(unsigned char taps, int n)
{
    unsigned a = 1, b = 2;
    for (unsigned char t = 0; t < taps; t++)
        mid[t] = a = mix(a + in[t]);
    for (int i = 0; i < n; i++)
        out[i] = b = mix(b + mid[i]);
    return a + b;
}

static unsigned stops_early(int n)
{
    unsigned a = 1, b = 2;
    for (int i = 0; i < n; i++) {
        if (mode && in[i] == 70)
            break;
        mid[i] = a = mix(a + in[i]);
    }
    for (int i = 0; i < n; i++)
        out[i] = b = mix(b + mid[i]);
    return a + b;
}

static unsigned verify(int n)
{
    unsigned hash = 0;
    for (int i = 0; i < n; i++)
        hash = mix(hash + in[i]);
    if (hash == 12345)
        die("the copy is damaged");
    return hash;
}

static unsigned retire(const char *name)
{
    unsigned hash = 0;
    for (int i = 0; i < 300; i++)
        hash = mix(hash + out[i]);
    remove(name);
    return hash;
}

static unsigned verifies_then_removes(int n)
{
    unsigned a = verify(n);
    unsigned b = retire("no-such-original");
    return a + b;
}

__attribute__((noinline)) static unsigned level0(unsigned x) { return x * 2654435761u + (x >> 7) + (x % 13) + (x >> 11) * 3; }
#define LEVEL(name, below) \
    static unsigned name(unsigned x) { return below(below(x) ^ below(x + 1)) + below(below(x + 2)); }
LEVEL(level1, level0)
LEVEL(level2, level1)
#define FOUR(line) line line line line

static unsigned tabulate(unsigned *table, unsigned x)
{
    FOUR(FOUR(x = level2(x);))
    if (!table)
        return x;
    for (int k = 0; k < 32; k++)
        table[k] = x >> k;
    for (int k = 0; k < 32; k++)
        x += table[k];
    return x;
}

static void optional_scratch(unsigned *table, int n)
{
    for (int i = 0; i < n; i++) {
        unsigned value = tabulate(table, in[i]);
        printf("%u\n", value);
    }
}

static void release(unsigned **block)
{
    free(*block);
}

static void cleans_up(int n)
{
    unsigned seed = 1;
    for (int i = 0; i < n; i++) {
        __attribute__((cleanup(release))) unsigned *block = malloc(sizeof *block);
        unsigned *cell = block;
        *cell = seed = seed * 5 + 1;
        unsigned hash = mix(mix(*cell));
        printf("%u\n", hash);
    }
}

static void link_up(int bad_mode)
{
    for (int i = 0; i <= MOST; i++)
        links[i] = i < MOST - 1 ? i + 1 : 0;
    if (mode == bad_mode)
        links[200] = 2000000000;
}

static unsigned sets_both(int n)
{
    unsigned a = 1, b = 2;
    for (int i = 0; i < n; i++) {
        unsigned low, high;
        if (in[i] & 1)
            low = in[i], high = 1;
        else
            low = 2, high = in[i];
        a = mix(a + low);
        b = mix(b ^ high);
    }
    return a + b;
}

#define TRACE(level) (void)(level)

static unsigned traces(int n, int level)
{
    unsigned a = 1, b = 2;
    for (int i = 0; i < n; i++) {
        TRACE(level);
        a = mix(a + in[i]);
        b = mix(b ^ in[i]);
    }
    return a + b;
}

static unsigned optional_operand(int n)
{
    unsigned a = 1, b = 2;
    for (int i = 0; i < n; i++) {
        unsigned operand;
        a = mix(a + in[i]);
        int has_operand = a % 3 == 0;
        if (has_operand)
            operand = a >> 4;
        b = mix(has_operand ? b + operand : b);
    }
    return a + b;
}

static unsigned outer_operand(int n)
{
    unsigned a = 1, b = 2, operand;
    for (int i = 0; i < n; i++) {
        a = mix(a + in[i]);
        int has_operand = a % 3 == 0;
        if (has_operand)
            operand = a >> 4;
        b = mix(has_operand ? b + operand : b);
    }
    return a + b;
}

static unsigned counts_in_start(int n)
{
    unsigned a = 1, b = 2;
    for (int i = 0, seen[4] = {0}, hits = 0; i < n; i++) {
        unsigned item = a = mix(a + in[i]);
        b = mix(b + item + seen[item % 4]++ + hits++);
    }
    return a + b;
}

static unsigned asks_size(int n)
{
    unsigned a = 1, b = 2;
    for (int i = 0; i < n; i++) {
        unsigned word = in[i];
        a = mix(a + word);
        b = mix(b + a % sizeof word);
    }
    return a + b;
}

int main(int argc, char **argv)
{
    int n = argc > 2 ? atoi(argv[1]) : 0;
    struct queue queue = {0};
    mode = argc > 2 ? atoi(argv[2]) : 0;
    unsigned *table = mode == 1 ? NULL : malloc(32 * sizeof *table);
    for (int i = 0; i < MOST; i++)
        in[i] = (unsigned)i;
    printf("%u\n", counts_in_step(n));
    printf("%u\n", counts_in_bound(n));
    link_up(2);
    printf("%u\n", checks_ahead(n));
    link_up(3);
    checks_link(n);
    link_up(4);
    checks_length(n);
    printf("%u\n", resumes(&queue, n));
    printf("%u\n", starts_in_header(n));
    printf("%u\n", narrow_counter((unsigned char)(n < 250 ? n : 250), n));
    printf("%u\n", stops_early(n));
    printf("%u\n", verifies_then_removes(n));
    printf("%u\n", sets_both(n));
    printf("%u\n", traces(n, mode));
    printf("%u\n", optional_operand(n));
    printf("%u\n", outer_operand(n));
    printf("%u\n", counts_in_start(n));
    printf("%u\n", asks_size(n));
    optional_scratch(table, n / 8);
    cleans_up(n);
    printf("%u %u\n", steps, asked);
    free(table);
    return 0;
}
