/* A run that fails must fail with the same message, and keep what it had written. The second argument picks the
 * kernel whose input is bad. */
// run: 300 0
// other: 300 1, 300 2, 300 3, 300 4, 300 5, 300 6, 300 7, 300 8, 0 0
// other: 300 9, 300 10, 300 11, 300 12, 300 13, 300 14
// refuse: checks_deep_inside pipeline error-order
// find: checks_its_result pipeline
// find: checks_in_reader pipeline
// refuse: checks_then_follows sections
// refuse: checks_own_table sections
// find: checks_own_input sections
// find: allocates_twice sections
// refuse: reports_other_result sections
// refuse: saves_progress loop error-order
// find: reports_own_element loop
// refuse: checks_end_of_row loop error-order
// find: first_checks loop
// find: reports_in_loop loop
// refuse: derived_before sections error-order
// refuse: both_views sections error-order
// refuse: follows_parents loop error-order
// refuse: checks_by_helper loop error-order
// refuse: counts_bad_entries sections error-order
// refuse: asks_summarized_helper sections error-order
// find: checks_neighbours loop proved
// find: freed_at_exit loop guarded
// refuse: prints_all_so_far loop error-order
// refuse: prints_two_results loop error-order
// refuse: cleans_up_first loop error-order
// refuse: frees_all_rows loop error-order
// find: first_divides loop
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 400 };
static int mode, links[SIZE], weights[SIZE];
static unsigned results[SIZE], first_total;

static unsigned churn(unsigned x)
{
    for (int k = 0; k < 3000; k++)
        x = x * 1103515245u + (x >> 9);
    return x;
}

static unsigned churn_checked(int item)
{
    if (mode == 1 && item == 120) {
        fputs("cannot churn\n", stderr);
        exit(3);
    }
    return churn((unsigned)item);
}

static void checks_deep_inside(int n)
{
    for (int i = 0; i < n; i++) {
        unsigned value = churn_checked(i);
        printf("%u\n", value);
    }
}

static void checks_its_result(int n)
{
    for (int i = 0; i < n; i++) {
        unsigned value = churn((unsigned)i);
        if (mode == 2 && value % 64 == 5) {
            fputs("out of range\n", stderr);
            exit(4);
        }
        printf("%u\n", value);
    }
}

static unsigned next_record(unsigned *state)
{
    *state = *state * 69069 + 1;
    if (mode == 3 && *state % 128 == 77) {
        fputs("damaged record\n", stderr);
        exit(5);
    }
    return *state;
}

static void checks_in_reader(int n)
{
    unsigned state = 9;
    for (int i = 0; i < n; i++) {
        unsigned record = next_record(&state);
        unsigned value = churn(record);
        printf("%u\n", value);
    }
}

static unsigned audit(const int *table, int n)
{
    unsigned sum = 0;
    for (int i = 0; i < n; i++) {
        sum = churn(sum);
        if (table[i] < 0) {
            fputs("negative entry\n", stderr);
            exit(6);
        }
    }
    return sum;
}

static unsigned follow(int n)
{
    unsigned sum = 0;
    for (int i = 0; i < n; i++)
        sum = churn(sum + (unsigned)links[links[n - 1 - i]]);
    return sum;
}

static unsigned checks_then_follows(int n)
{
    unsigned a = audit(links, n);
    unsigned b = follow(n);
    return a ^ b;
}

static unsigned chase(const int *table, int n)
{
    unsigned sum = 0;
    for (int i = n; i-- > 0;)
        sum = churn(sum + (unsigned)table[table[i]]);
    return sum;
}

static unsigned checks_own_table(int n)
{
    int *table = calloc(SIZE, sizeof *table);
    table[SIZE / 2] = mode == 8 ? -2000000000 : 1;
    unsigned a = audit(table, n);
    unsigned b = chase(table, n);
    free(table);
    return a ^ b;
}

static unsigned checks_own_input(int n)
{
    unsigned a = audit(weights, n);
    unsigned b = follow(n);
    return a ^ b;
}

static unsigned with_buffer(int n, unsigned seed)
{
    unsigned *buffer = calloc((size_t)n + 1, sizeof *buffer);
    if (!buffer)
        abort();
    for (int i = 0; i < n; i++)
        buffer[i + 1] = churn(buffer[i] + seed);
    seed = buffer[n];
    free(buffer);
    return seed;
}

static unsigned allocates_twice(int n)
{
    unsigned a = with_buffer(n, 1);
    unsigned b = with_buffer(n, 2);
    return a ^ b;
}

static unsigned second_phase(int n)
{
    if (mode == 5) {
        fprintf(stderr, "gave up after %u\n", first_total);
        exit(7);
    }
    return with_buffer(n, 4);
}

static unsigned reports_other_result(int n)
{
    first_total = with_buffer(n, 3);
    unsigned b = second_phase(n);
    return b;
}

static void saves_progress(int n)
{
    for (int i = 0; i < n; i++) {
        if (mode == 6 && i == 250) {
            fprintf(stderr, "stopped after %u\n", results[i - 1]);
            exit(8);
        }
        results[i] = churn((unsigned)i);
    }
}

static void reports_own_element(int n)
{
    for (int i = 0; i < n; i++) {
        results[i] = churn(results[i]);
        if (mode == 7 && i == 250) {
            fprintf(stderr, "implausible: %u\n", results[i]);
            exit(9);
        }
    }
}

static void checks_end_of_row(int n)
{
    for (int i = 0; i < n - 1; i++) {
        if (links[i + 1] < links[i] || links[i + 1] >= SIZE) {
            fputs("bad offset\n", stderr);
            exit(3);
        }
        results[i] += churn((unsigned)weights[links[i]]);
    }
}

static unsigned outcome[1024], other[1], lookup[1024];

static void die(const char *why)
{
    fprintf(stderr, "%s\n", why);
    exit(1);
}

static unsigned chain(unsigned x, int rounds)
{
    for (int k = 0; k < rounds; k++)
        x = churn(x);
    return x;
}

static void first_checks(int n, int odd)
{
    unsigned *table = odd ? NULL : lookup;
    for (int i = 0; i < n; i++) {
        if (i == 0) {
            other[0] = chain(1, 20);
            if (!table)
                die("no table");
        }
        outcome[i] = churn(table[i]);
    }
}

static void reports_in_loop(int n, int odd)
{
    int parts = 1 - odd;
    for (int i = 1; i <= n; i++) {
        if (i == 1 && parts == 0) {
            other[0] = chain(1, 20);
            die("no parts");
        }
        outcome[i] = churn(i / parts);
    }
}

static unsigned verify(int parts, int n)
{
    unsigned h = chain(7, n);
    if (parts == 0)
        die("no parts");
    return h;
}

static void derived_before(int n, int odd)
{
    int parts = 1 - odd;
    int halves = 2 * parts;
    outcome[0] = verify(parts, n);
    other[0] = chain(1000 / halves, n);
}

struct view {
    const unsigned *index;
    int n;
};

static unsigned validate(const struct view *v)
{
    unsigned h = 0;
    for (int i = 0; i < v->n; i++) {
        h = churn(h);
        if (v->index[i] >= 1024)
            die("bad index");
    }
    return h;
}

static unsigned gather(const unsigned *index, int n)
{
    unsigned h = 0;
    for (int i = n - 1; i >= 0; i--)
        h = churn(h + lookup[index[i]]);
    return h;
}

static void both_views(const struct view *v, const unsigned *index, int n)
{
    outcome[0] = validate(v);
    other[0] = gather(index, n);
}

static void checked_view(int n, int odd)
{
    unsigned *index = calloc(n + 1, sizeof *index);
    struct view v = {index, n};
    if (odd)
        index[n - 1] = 1u << 30;
    both_views(&v, index, n);
}

static unsigned *pool;

static void release_pool(void)
{
    free(pool);
    fprintf(stderr, "%u\n", chain(1, 50));
}

static void freed_at_exit(int n, int odd)
{
    pool = calloc(1 << 20, sizeof *pool);
    if (odd)
        atexit(release_pool);
    for (int i = 0; i < n; i++) {
        if (odd && i == 7)
            die("bad record");
        pool[i * 1000] = churn(i);
    }
    outcome[0] = pool[1000];
}

static void follows_parents(int n, const int *parent)
{
    for (int i = 1; i < n; i++) {
        if (parent[i] < 0 || parent[i] >= i)
            die("bad parent");
        unsigned depth = 0;
        for (int at = i; at > 0; at = parent[at])
            depth++;
        outcome[i] = churn(depth);
    }
}

static int is_valid(int link)
{
    if (link < 0)
        return 0;
    return link < SIZE ? 1 : 0;
}

static void checks_by_helper(int n)
{
    for (int i = 1; i < n; i++) {
        if (!is_valid(links[i]))
            die("bad link");
        outcome[i] += churn(weights[links[i - 1]]);
    }
}

static int bad_entries;

static unsigned scan(const unsigned *index, int n)
{
    unsigned h = 0;
    for (int i = 0; i < n; i++) {
        h = churn(h);
        if (index[i] > 9)
            bad_entries++;
    }
    if (bad_entries)
        die("bad entries");
    return h;
}

static void counts_bad_entries(const unsigned *index, int n)
{
    outcome[0] += scan(index, n);
    other[0] += gather(index, n);
}

static int are_below(const unsigned *index, int n, ...)
{
    va_list rest;
    va_start(rest, n);
    unsigned bound = va_arg(rest, unsigned), h = 1;
    va_end(rest);
    for (int i = 0; i < n && h; i++)
        h = index[i] < bound ? churn(h) | 1 : 0;
    return h != 0;
}

static void demand_small(const unsigned *index, int n)
{
    if (!are_below(index, n, 10u))
        die("large index");
}

static void asks_summarized_helper(const unsigned *index, int n)
{
    demand_small(index, n);
    other[0] += gather(index, n);
}

/* The check looks at `weights`, and `links` only leads there. */
static void checks_neighbours(int n)
{
    for (int i = 0; i < n; i++) {
        if (weights[links[i]] < 0)
            die("bad weight");
        outcome[i] += churn(weights[links[links[i]]]);
    }
}

static unsigned partial[SIZE];

static void prints_all_so_far(int n)
{
    for (int i = 0; i < n; i++) {
        if (weights[i] < 0) {
            for (int k = 0; k < i; k++)
                fprintf(stderr, "%u\n", partial[k]);
            exit(2);
        }
        partial[i] += churn(i);
    }
}

static void prints_two_results(int n)
{
    for (int i = 1; i < n; i++) {
        partial[i] += churn(i);
        if (weights[i] < 0) {
            fprintf(stderr, "%u\n", partial[i]);
            fprintf(stderr, "%u\n", partial[i - 1]);
            exit(2);
        }
    }
}

static void cleans_up_first(unsigned *table, int n)
{
    for (int i = 0; i < n; i++) {
        if (weights[i] < 0) {
            free(table);
            exit(2);
        }
        partial[i] += churn(table[i]);
    }
    free(table);
}

static void frees_all_rows(unsigned **rows, int n)
{
    for (int i = 0; i < n; i++) {
        if (weights[i] < 0) {
            for (int k = 0; k < n; k++)
                free(rows[k]);
            exit(2);
        }
        rows[i][0] = churn(i);
    }
}

/* GCC joins the two tests into one. */
static void first_divides(int n, int parts)
{
    for (int i = 0; i < n; i++) {
        if (i == 0 && parts == 0)
            die("no parts");
        partial[i] += churn(i / parts);
    }
}

int main(int argc, char **argv)
{
    int n = argc > 2 ? atoi(argv[1]) : 0;
    mode = argc > 2 ? atoi(argv[2]) : 0;
    for (int i = 0; i < n; i++)
        links[i] = mode == 4 && i == n - 1 ? -2000000000 : i / 2;
    checks_deep_inside(n);
    checks_its_result(n);
    checks_in_reader(n);
    printf("%u\n", checks_then_follows(n));
    printf("%u\n", checks_own_table(n));
    printf("%u\n", checks_own_input(n));
    printf("%u\n", allocates_twice(n));
    printf("%u\n", reports_other_result(n));
    saves_progress(n);
    reports_own_element(n);
    checks_end_of_row(n);
    printf("%u %u\n", first_total, results[n / 2]);
    first_checks(n, mode == 9);
    reports_in_loop(n, mode == 10);
    derived_before(n, mode == 11);
    checked_view(n, mode == 12);
    freed_at_exit(n, mode == 13);
    static const unsigned zeros[SIZE];
    follows_parents(n / 10, links);
    checks_by_helper(n / 10);
    counts_bad_entries(zeros, n / 10);
    asks_summarized_helper(zeros, n / 10);
    checks_neighbours(n / 10);
    prints_all_so_far(n / 10);
    prints_two_results(n / 10);
    cleans_up_first(calloc(SIZE, sizeof(unsigned)), n / 10);
    static unsigned *rows[SIZE];
    for (int i = 0; i < n / 10; i++)
        rows[i] = malloc(sizeof **rows);
    frees_all_rows(rows, n / 10);
    first_divides(n / 3, 14 - mode);
    printf("%u\n", partial[n / 20]);
    printf("%u %u %u\n", outcome[0], outcome[n / 2], other[0]);
    return 0;
}
