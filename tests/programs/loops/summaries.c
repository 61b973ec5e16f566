/* Callees that are too large to inline, so that only their summaries are known. */
// run: 40 0
// other: 40 1, 0 0, 3 1, 200 2
// find: only_computes loop proved
// find: fills_own_row loop proved/guarded
// find: uses_static_scratch loop
// find: returns_new_block loop
// find: dies_with_format loop
// find: sized_in_callee loop guarded
// refuse: flows_inside loop carried-value
// refuse: flows_by_hidden_pointer loop
// refuse: counts_when_asked loop
// refuse: rows_overlap_by_one loop
// refuse: writes_through_result loop
// refuse: writes_through_new_block loop
// refuse: draws_inside loop hidden-state
// refuse: stale_scratch loop
// refuse: stale_in_recursion loop
// refuse: checks_then_walks sections
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 8, MOST = 256 };

__attribute__((noinline)) static unsigned level0(unsigned x) { return x * 2654435761u + (x >> 7) + (x % 13) + (x >> 11) * 3; }
#define LEVEL(name, below) \
    static unsigned name(unsigned x) { return below(below(x) ^ below(x + 1)) + below(below(x + 2)); }
LEVEL(level1, level0)
LEVEL(level2, level1)
LEVEL(level3, level2)
LEVEL(level4, level3)

/* Calls of a function that is small enough to be inlined make their caller too large for that. */
#define FOUR(line) line line line line
#define BULK(x) FOUR(FOUR(x = level2(x);))

static unsigned results[MOST], grid[MOST * WIDTH + 1], table[WIDTH], leftover[WIDTH], carry, calls, *hidden;
static int mode, links[MOST];

static void only_computes(int n)
{
    for (int i = 0; i < n; i++)
        results[i] = level4((unsigned)i);
}

static void fill(unsigned *row, int width, unsigned x)
{
    BULK(x)
    for (int k = 0; k < width; k++)
        row[k] = x + (unsigned)k;
}

static void fills_own_row(unsigned *cells, int n, int width)
{
    for (int i = 0; i < n; i++)
        fill(cells + i * width, width, (unsigned)i);
}

static void rows_overlap_by_one(unsigned *cells, int n)
{
    for (int i = 0; i < n; i++)
        fill(cells + i * WIDTH, WIDTH + (mode != 0 && i % 2), (unsigned)i);
}

static unsigned tabulate(unsigned x)
{
    BULK(x)
    for (int k = 0; k < WIDTH; k++)
        table[k] = x >> k;
    for (int k = 0; k < WIDTH; k++)
        x += table[k];
    return x;
}

static void uses_static_scratch(int n)
{
    for (int i = 0; i < n; i++)
        results[i] += tabulate((unsigned)i);
}

static unsigned tabulate_some(unsigned x)
{
    int length = mode && x % 3 ? 2 : WIDTH;
    BULK(x)
    for (int k = 0; k < length; k++)
        leftover[k] = x >> k;
    for (int k = 0; k < WIDTH; k++)
        x += leftover[k];
    return x;
}

static void stale_scratch(int n)
{
    for (int i = 0; i < n; i++)
        results[i] += tabulate_some((unsigned)i);
}

static unsigned pair[2];

static unsigned at_bottom(unsigned x, int depth)
{
    if (depth > 0)
        return at_bottom(x * 5 + 1, depth - 1);
    pair[0] = x;
    if (!mode || x % 3)
        pair[1] = x >> 3;
    return pair[x % 2];
}

static void stale_in_recursion(int n)
{
    for (int i = 0; i < n; i++)
        results[i] += at_bottom((unsigned)i, 2);
}

static unsigned pick_from_array(unsigned x, int length)
{
    unsigned cells[length];
    BULK(x)
    for (int k = 0; k < length; k++)
        cells[k] = x = x * 5 + 1;
    return cells[x % (unsigned)length];
}

static void sized_in_callee(int n, int length)
{
    for (int i = 0; i < n; i++)
        results[i] += pick_from_array((unsigned)i, length);
}

static unsigned chain(unsigned x)
{
    x += carry;
    BULK(x)
    return carry = x;
}

static void flows_inside(int n)
{
    for (int i = 0; i < n; i++)
        results[i] += chain((unsigned)i);
}

static unsigned peek(unsigned x)
{
    x += hidden[x / 2];
    BULK(x)
    return x;
}

static void flows_by_hidden_pointer(unsigned *cells, int n)
{
    for (int i = 0; i < n; i++)
        cells[i] = peek((unsigned)i);
}

static unsigned counted(unsigned x)
{
    BULK(x)
    if (x % 2 < (unsigned)mode)
        calls = calls * 3 + x;
    return x;
}

static void counts_when_asked(int n)
{
    for (int i = 0; i < n; i++)
        results[i] += counted((unsigned)i);
}

static unsigned *slot_in(unsigned *cells, unsigned x)
{
    unsigned own = x;
    BULK(x)
    return cells + (mode ? x % 4 : own);
}

static void writes_through_result(unsigned *cells, int n)
{
    for (int i = 0; i < n; i++)
        *slot_in(cells, (unsigned)i) = (unsigned)i;
}

struct ticket {
    unsigned value, *tally;
};

static struct ticket *issue(unsigned x, unsigned *tally)
{
    struct ticket *ticket = malloc(sizeof *ticket);
    BULK(x)
    ticket->value = x;
    ticket->tally = tally;
    return ticket;
}

static void returns_new_block(int n)
{
    for (int i = 0; i < n; i++) {
        struct ticket *ticket = issue((unsigned)i, NULL);
        results[i] += ticket->value;
        free(ticket);
    }
}

static void writes_through_new_block(int n)
{
    for (int i = 0; i < n; i++) {
        struct ticket *ticket = issue((unsigned)i, &calls);
        if (ticket->value % 2 < (unsigned)mode)
            *ticket->tally = *ticket->tally * 5 + ticket->value;
        free(ticket);
    }
}

static unsigned jitter(unsigned x)
{
    BULK(x)
    return x + (unsigned)rand() % 7;
}

static void draws_inside(int n)
{
    for (int i = 0; i < n; i++)
        results[i] += jitter((unsigned)i);
}

static void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    exit(3);
}

static void dies_with_format(int n)
{
    for (int i = 0; i < n; i++) {
        if (links[i] > MOST)
            die("%s: link %d is too long\n", "input", i);
        results[i] += level1((unsigned)links[i]);
    }
}

static unsigned audit(int n)
{
    unsigned x = 1;
    for (int i = 0; i < n; i++) {
        BULK(x)
        if (links[i] < 0)
            die("link %d is negative\n", i);
    }
    return x;
}

static unsigned walk(int n)
{
    unsigned x = 2;
    for (int i = n; i-- > 0;) {
        x += (unsigned)links[links[i]];
        BULK(x)
    }
    return x;
}

static unsigned checks_then_walks(int n)
{
    unsigned a = audit(n);
    unsigned b = walk(n);
    return a ^ b;
}

static void show(void)
{
    unsigned hash = carry + calls;
    for (int i = 0; i < MOST; i++)
        hash = hash * 31 + results[i] + grid[i * WIDTH];
    printf("%u\n", hash);
}

int main(int argc, char **argv)
{
    int n = argc > 2 ? atoi(argv[1]) : 0;
    mode = argc > 2 ? atoi(argv[2]) : 0;
    hidden = results;
    if (mode == 2)
        links[n - 1] = -2000000000;
    only_computes(n);
    fills_own_row(grid, n, WIDTH);
    show();
    rows_overlap_by_one(grid, n);
    uses_static_scratch(n);
    stale_scratch(n);
    stale_in_recursion(n);
    sized_in_callee(n, WIDTH + mode);
    flows_inside(n);
    flows_by_hidden_pointer(results, n);
    counts_when_asked(n);
    show();
    writes_through_result(results, n);
    returns_new_block(n);
    writes_through_new_block(n);
    draws_inside(n);
    dies_with_format(n);
    show();
    printf("%u\n", checks_then_walks(n));
    return 0;
}
