// run: 3000 0
// other: 0 0, 1 0, 5 0, 40000 0, 3000 1, 3000 2, 3000 3
// find: counting_sort loop guarded
// find: radix_sort loop guarded
// find: shifted_counts loop
// find: adjacency loop
// find: transpose loop
// find: fixed_buckets loop
// find: listed_buckets loop
// find: other_keys loop
// find: changed_keys loop
// find: select_odd loop guarded
// find: split_sides loop
// find: into_list loop
// find: through_pointer loop
// find: expand_runs loop
// find: running_sum loop
// find: checked_keys loop
// trap: into_own_input
// refuse: in_place loop
// refuse: without_branch loop
// refuse: looks_back loop
// refuse: up_to_limit loop
// refuse: reads_result loop
// refuse: beyond_slot loop
// refuse: other_cursor loop
// holds: sort_counts
// holds: cutask_is_beside
// holds: cutask_are_apart
/* The second argument breaks what the tests between the passes look for: 1 makes ranges or arrays overlap, 2
 * makes lengths negative, and 3 gives a key that a check rejects. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { KEYS = 16, SIZE = 40000, ROOM = 8 * SIZE };

struct edge {
    int from, to;
};

struct list {
    int count;
    unsigned *items;
};

static int mode;

static unsigned mix(unsigned x)
{
    for (int round = 0; round < 6; round++)
        x = (x ^ x >> 13) * 2654435761u + 1;
    return x;
}

static void counting_sort(int n, const unsigned *in, unsigned *out)
{
    int next[KEYS] = {0};
    for (int i = 0; i < n; i++)
        next[(in[i] ^ in[i] >> 9) % KEYS]++;
    int slot = 0;
    for (int k = KEYS - 1; k >= 0; k--) {
        int count = next[k];
        next[k] = mode == 1 ? slot / 2 : slot;
        slot += count;
    }
    for (int i = 0; i < n; i++)
        out[next[(in[i] ^ in[i] >> 9) % KEYS]++] = in[i];
}

static void radix_sort(int n, unsigned *in, unsigned *out)
{
    size_t count[256];
    int i, shift;
    for (shift = 0; shift < 16; shift += 8) {
        memset(count, 0, sizeof count);
        for (i = 0; i < n; i++)
            ++count[in[i] >> shift & 255];
        for (i = 1; i < 256; i++)
            count[i] += count[i - 1];
        for (i = n - 1; i >= 0; i--)
            out[--count[in[i] >> shift & 255]] = in[i];
        unsigned *sorted = out;
        out = in;
        in = sorted;
    }
}

static void shifted_counts(size_t n, const unsigned *in, unsigned *out)
{
    unsigned count[KEYS + 1] = {0};
    for (size_t i = 0; i < n; i++)
        count[in[i] % KEYS + 1]++;
    for (int k = 0; k < KEYS; k++)
        count[k + 1] += count[k];
    for (size_t i = 0; i < n; i++) {
        unsigned key = in[i] % KEYS;
        out[count[key]] = in[i];
        count[key] += 1;
    }
}

static void adjacency(int nodes, int n, const struct edge *edge, unsigned *out)
{
    int *start = calloc(nodes + 1, sizeof *start), *filled = calloc(nodes, sizeof *filled);
    for (int e = 0; e < n; e++) {
        start[edge[e].from + 1]++;
        start[edge[e].to + 1]++;
    }
    for (int v = 0; v < nodes; v++)
        start[v + 1] += mode == 1 ? 0 : start[v];
    for (int e = 0; e < n; e++) {
        int u = edge[e].from, v = edge[e].to;
        out[start[u] + filled[u]++] = v;
        out[start[v] + filled[v]++] = u;
    }
    free(start);
    free(filled);
}

static void transpose(int rows, const unsigned *column, unsigned *out, double *value)
{
    int next[KEYS];
    for (int k = 0; k < KEYS; k++)
        next[k] = k * (mode == 1 ? 3 : rows / 2);
    for (int r = 0; r < rows; r++)
        for (int j = 3 * r; j < 3 * r + 3; j++) {
            int slot = next[column[j] % KEYS]++;
            out[slot] = r;
            value[slot] = mix(j);
        }
}

static void fixed_buckets(int n, const unsigned *in, unsigned *out, int room)
{
    int size[KEYS] = {0};
    for (int i = 0; i < n; i++) {
        int key = in[i] % KEYS;
        out[key * room + size[key]++] = mix(in[i]);
    }
    out[ROOM - 1] = size[3];
}

static void listed_buckets(int n, const unsigned *in, unsigned *out)
{
    unsigned *bucket[KEYS];
    int size[KEYS] = {0};
    for (int k = 0; k < KEYS; k++)
        bucket[k] = calloc(n + 1, sizeof **bucket);
    for (int i = 0; i < n; i++) {
        unsigned key = in[i] % KEYS;
        bucket[key][size[key]++] = mix(i);
    }
    for (int k = 0; k < KEYS; k++) {
        out[k] = bucket[k][size[k] / 2];
        free(bucket[k]);
    }
}

/* In these two, the earlier loop does not count what the later one places. */
static void other_keys(int n, const unsigned *in, unsigned *out)
{
    int next[KEYS] = {0};
    for (int i = 0; i < n; i++)
        next[in[i] % KEYS]++;
    for (int k = 1; k < KEYS; k++)
        next[k] += next[k - 1] + n / 4;
    for (int i = 0; i < n; i++)
        out[next[in[n - 1 - i] % KEYS]++] = mix(i);
}

static void changed_keys(int n, unsigned *in, unsigned *out)
{
    int next[KEYS] = {0};
    for (int i = 0; i < n; i++)
        next[in[i] % KEYS]++;
    for (int k = 1; k < KEYS; k++)
        next[k] += next[k - 1] + n / 4;
    in[n / 3]++;
    for (int i = 0; i < n; i++)
        out[next[in[i] % KEYS]++] = mix(i);
}

static int select_odd(int n, const unsigned *in, unsigned *out)
{
    int kept = 0;
    unsigned sum = 0;
    for (int i = 0; i < n; i++) {
        unsigned x = in[i], unused_there = x + 1;
        if (x % 2 == 0)
            continue;
        unsigned y = mix(unused_there);
        sum += y;
        out[kept++] = y;
    }
    return kept + sum % 7;
}

static int split_sides(int n, const unsigned *in, unsigned *out, double *other)
{
    long low = 0, high = n;
    for (int i = 0; i < n; i++)
        if (in[i] % 3) {
            out[2 * low] = i;
            out[2 * low + 1] = mix(i);
            low = low + 1;
        } else {
            other[--high] = mix(in[i]);
        }
    return low * 3 + high;
}

static void into_list(int n, const unsigned *in, struct list *list)
{
    for (int i = 0; i < n; i++)
        if (in[i] & 4)
            list->items[list->count++] = mix(in[i]);
}

static int through_pointer(int n, const unsigned *in, unsigned *out)
{
    unsigned *end = out;
    for (int i = 0; i < n; i++)
        if (in[i] & 8)
            *end++ = mix(in[i]);
    return end - out;
}

static int expand_runs(int n, const int *length, unsigned *out)
{
    int at = 4;
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < length[i]; k++)
            out[at + k] = mix(i + k);
        at += length[i];
    }
    return at;
}

static unsigned running_sum(int n, unsigned *cell)
{
    unsigned sum = 7;
    for (int i = 0; i < n; i++) {
        unsigned own = cell[i];
        cell[i] = mix(sum);
        sum += own;
    }
    return sum;
}

static void checked_keys(int n, const struct edge *edge, unsigned *out)
{
    int seen[KEYS] = {0};
    for (int i = 0; i < n; i++) {
        int key = mode == 3 && i == n / 2 ? 1 << 28 : edge[i].to % KEYS;
        if (key >= KEYS) {
            fprintf(stderr, "bad key\n");
            exit(2);
        }
        out[i] = mix(seen[key]++);
    }
}

static int into_own_input(int n, const unsigned *in, unsigned *out, unsigned *copy)
{
    int kept = 0;
    for (int i = 0; i < n; i++) {
        copy[i] = mix(i);
        if (in[i] & 1)
            out[kept++] = mix(i + 1);
    }
    return kept;
}

static int in_place(int n, unsigned *cell)
{
    int kept = 0;
    for (int i = 0; i < n; i++)
        if (cell[i] & 1)
            cell[kept++] = mix(cell[i]);
    return kept;
}

static int without_branch(int n, const unsigned *in, unsigned *out)
{
    int kept = 0;
    for (int i = 0; i < n; i++) {
        out[kept] = mix(i);
        kept += in[i] & 1;
    }
    return kept;
}

static int looks_back(int n, const unsigned *in, unsigned *out)
{
    int kept = 1;
    for (int i = 0; i < n; i++)
        if (in[i] & 1) {
            out[kept] = mix(out[kept - 1]);
            kept++;
        }
    return kept;
}

static int up_to_limit(int n, const unsigned *in, unsigned *out)
{
    int kept = 0;
    for (int i = 0; i < n; i++)
        if (in[i] & 1 && kept < 2000)
            out[kept++] = mix(i);
    return kept;
}

static int reads_result(int n, unsigned *in, unsigned *out)
{
    int kept = 0;
    for (int i = 0; i < n; i++) {
        in[i] += i;
        if (in[i] & 1)
            out[kept++] = mix(i);
    }
    return kept;
}

static int beyond_slot(int n, const unsigned *in, unsigned *out)
{
    int kept = 0;
    for (int i = 0; i < n; i++)
        if (in[i] & 1) {
            out[kept++] = mix(i);
            out[kept] = i;
        }
    return kept;
}

static void other_cursor(int n, const unsigned *in, unsigned *out)
{
    int seen[KEYS] = {0};
    for (int i = 0; i < n; i++) {
        seen[in[i] % KEYS]++;
        out[i] = mix(seen[(in[i] >> 4) % KEYS]);
    }
}

static unsigned in[SIZE + 1], out[ROOM], copy[SIZE + 1];
static double value[ROOM];
static struct edge edges[SIZE];
static int lengths[SIZE];

static void show(const char *name, unsigned digest)
{
    for (int i = 0; i < ROOM; i += i < 12000 ? 1 : 37)
        digest = digest * 31 + out[i] + (unsigned)value[i] + in[i % SIZE];
    printf("%s %u\n", name, digest);
}

int main(int argc, char **argv)
{
    int n = argc > 2 ? atoi(argv[1]) : 0;
    struct list list = {2, out};
    mode = argc > 2 ? atoi(argv[2]) : 0;
    for (int i = 0; i < n; i++) {
        in[i] = mix(in[i / 2] + i);
        edges[i] = (struct edge){in[i] % 50, (in[i] >> 8) % 50};
        lengths[i] = mode == 2 && i % 9 == 8 ? -1 : (int)(in[i] % 5);
    }
    counting_sort(n, in, out);
    radix_sort(n, out, copy);
    show("sorts", copy[n / 2]);
    shifted_counts(n, in, out);
    show("shifted_counts", 0);
    adjacency(50, n, edges, out);
    show("adjacency", 0);
    transpose(n / 3, in, out, value);
    show("transpose", 0);
    fixed_buckets(n, in, out, mode == 1 ? 10 : n / 4);
    listed_buckets(n, in, out);
    show("buckets", out[ROOM - 1]);
    other_keys(n, in, out);
    show("other_keys", 0);
    changed_keys(n, in, out);
    show("changed_keys", 0);
    show("select_odd", select_odd(n, in, mode == 1 ? in : out));
    show("split_sides", split_sides(n, in, out, value));
    into_list(n, in, &list);
    show("into_list", list.count);
    show("through_pointer", through_pointer(n, in, out));
    show("expand_runs", expand_runs(n, lengths, out));
    show("running_sum", running_sum(n, in));
    checked_keys(n, edges, out);
    show("into_own_input", into_own_input(n, in, out, mode == 1 ? in : copy));
    show("in_place", in_place(n, in));
    show("without_branch", without_branch(n, in, out));
    show("looks_back", looks_back(n, in, out));
    show("up_to_limit", up_to_limit(n, in, out));
    show("reads_result", reads_result(n, in, out));
    show("beyond_slot", beyond_slot(n, in, out));
    other_cursor(n, in, out);
    show("other_cursor", 0);
    return 0;
}
