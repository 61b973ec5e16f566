/* Pointers that stay apart in the profiled run. With the second argument they meet. */
// run: 600 0
// other: 600 1, 600 2, 1 1, 0 0
// find: smooth loop guarded
// find: scale_by loop guarded
// find: mix_layers loop guarded
// find: add_layers loop guarded
// holds: const void *const used[][2]
// find: wrapped_rows loop guarded
// find: spare_row loop guarded
// refuse: credit_owners loop shared-blocks
// find: own_rows loop observed
// find: carved_rows loop observed
// refuse: bubble_up recursion shared-blocks
// find: fill_payloads recursion observed
// refuse: either_way loop
// refuse: repeated_rows loop shared-blocks
// refuse: pays_accounts loop shared-blocks
// refuse: clamps_to_next
// find: reads_next pipeline observed
// trap: restrict_with_view
// trap: rows_of_counts
// trap: current_group
// trap: merged_rows
// trap: interned
// trap: by_bsearch
// trap: mono_channel
// trap: gray_planes
// trap: default_style
// find: compacts_rows loop observed
// find: chained_rows loop observed
// find: sorted_rows loop observed
// find: listed_rows loop observed
// trap: copied_table
// trap: padded_table
// refuse: ring_of_rows loop shared-blocks
// trap: tiled_rows
// trap: picked_rows
// trap: copied_model
// find: strided recursion observed
// holds: task if(stride
// refuse: scaled_bins recursion
// refuse: shared_subtree recursion shared-blocks
// refuse: shared_child recursion shared-blocks
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 16 };

struct layer {
    double *cells;
};

struct group {
    unsigned credit, members, spare;
};

struct member {
    struct group *owner;
    unsigned amount;
};

struct branch {
    struct branch *up, *left, *right;
    unsigned *payload, weight, is_reporting;
};

static unsigned churn(unsigned x)
{
    for (int k = 0; k < 300; k++)
        x = x * 1103515245u + (x >> 9);
    return x;
}

static void smooth(struct layer *to, const struct layer *from, int n)
{
    for (int i = 1; i < n; i++)
        to->cells[i] = (from->cells[i - 1] + from->cells[i]) / 2;
}

static void scale_by(double *cells, const double *factor, int n)
{
    for (int i = 0; i < n; i++)
        cells[i] = cells[i] * *factor + 1;
}

static void mix_layers(double *out, const double *a, const double *b, const double *c, int n)
{
    for (int i = 1; i < n - 1; i++)
        out[i] = a[i - 1] + b[i] - c[i + 1];
}

static void add_layers(double *out, const double *a, const double *b, const double *c, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = a[i] + b[i] - c[i];
}

#define STIR_ROWS(rows, n)                  \
    for (int k = 0; k < WIDTH; k++)         \
    (rows)[i][k] = churn((rows)[i][k] + (unsigned)i)

static void wrapped_rows(unsigned **rows, int n)
{
    for (int i = 0; i < n; i++)
        STIR_ROWS(rows, n);
}

static void spare_row(unsigned **rows, int n)
{
    for (int i = 0; i < n; i++)
        STIR_ROWS(rows, n);
}

static void own_rows(unsigned **rows, int n)
{
    for (int i = 0; i < n; i++)
        STIR_ROWS(rows, n);
}

static void carved_rows(unsigned **rows, int n)
{
    for (int i = 0; i < n; i++)
        STIR_ROWS(rows, n);
}

static void join(struct member *member, struct group *group)
{
    member->owner = group;
}

static void credit_owners(struct member *members, int n)
{
    for (int i = 0; i < n; i++)
        members[i].owner->credit = churn(members[i].owner->credit + members[i].amount);
}

static struct branch *grow(struct branch *up, int depth, unsigned is_reporting, unsigned all)
{
    struct branch *branch = calloc(1, sizeof *branch);
    branch->up = up;
    branch->is_reporting = is_reporting;
    branch->payload = calloc(WIDTH, sizeof *branch->payload);
    if (depth) {
        branch->left = grow(branch, depth - 1, 1, all);
        branch->right = grow(branch, depth - 1, all, all);
    }
    return branch;
}

static void bubble_up(struct branch *branch)
{
    if (!branch)
        return;
    bubble_up(branch->left);
    bubble_up(branch->right);
    if (branch->is_reporting)
        branch->up->weight = churn(branch->up->weight + branch->weight + (branch == branch->up->left));
}

static void fill_payloads(struct branch *branch)
{
    if (!branch)
        return;
    for (int k = 0; k < WIDTH; k++)
        branch->payload[k] = churn(branch->weight + (unsigned)k);
    fill_payloads(branch->left);
    fill_payloads(branch->right);
}

/* Each arm is ruled out by the other's guard. */
static void either_way(unsigned *cells, int n, int is_quiet, int is_idle)
{
    for (int i = 1; i < n; i++) {
        cells[i] += 3;
        if (is_idle && cells[i] == 12345) {
            if (is_quiet)
                cells[0] = cells[i];
            else
                cells[i - 1]++;
        }
    }
}

static unsigned digest(unsigned **rows, int n)
{
    unsigned hash = 0;
    for (int i = 0; i < n; i++)
        hash = hash * 31 + rows[i][3];
    return hash;
}

struct account {
    int id;
    unsigned balance;
};

struct stop {
    struct stop *next;
    unsigned time, fare;
};

static unsigned stir(unsigned x, int rounds)
{
    while (rounds--)
        x = (x ^ x >> 13) * 2654435761u + 1;
    return x;
}

static void repeated_rows(unsigned **row, int n)
{
    for (int i = 0; i < n; i++)
        *row[i] = stir(*row[i] + (unsigned)i, 9);
}

static struct account *find_account(struct account *accounts, int n, int id)
{
    for (int k = 0; k < n; k++)
        if (accounts[k].id == id)
            return &accounts[k];
    return NULL;
}

static void pays_accounts(struct account **payee, int n)
{
    for (int i = 0; i < n; i++)
        payee[i]->balance = stir(payee[i]->balance + (unsigned)i, 9);
}

static void clamps_to_next(struct stop *head)
{
    for (struct stop *s = head; s; s = s->next) {
        s->fare = stir(s->time, 300);
        if (s->next && s->next->time < s->time)
            s->next->time = s->time;
    }
}

static void reads_next(struct stop *head)
{
    for (struct stop *s = head; s; s = s->next)
        s->fare += stir(s->next ? s->next->time - s->time : 0, 300);
}

static void restrict_with_view(double *restrict signal, int n, int shift)
{
    struct layer *ahead = malloc(sizeof *ahead);
    ahead->cells = signal + shift;
    for (int i = 0; i < n - shift; i++)
        signal[i] = ahead->cells[i] / 2 + i;
    free(ahead);
}

static unsigned counts[8][8], firsts[8];

static void count_row(int y, int n)
{
    for (int x = 0; x < n; x++)
        counts[y][stir((unsigned)(x + y), 3) & 7]++;
}

static void rows_of_counts(int n)
{
    for (int y = 0; y < 8; y++) {
        count_row(y, n);
        firsts[y] = counts[y][0];
    }
}

static void linked_data(int n, int meet)
{
    size_t count = (size_t)n + 1;
    unsigned **row = calloc(count, sizeof *row);
    struct account *accounts = calloc(count, sizeof *accounts), **payee = calloc(count, sizeof *payee);
    struct stop *stops = calloc(count, sizeof *stops);
    for (int i = 0; i < n; i++) {
        row[i] = meet && i ? row[i - 1] : calloc(1, sizeof **row);
        accounts[i].id = i;
        stops[i].next = &stops[i + 1];
        stops[i].time = (unsigned)(meet ? n - i : i);
    }
    stops[n].time = (unsigned)n;
    for (int i = 0; i < n; i++)
        payee[i] = find_account(accounts, n, meet ? 0 : i);
    repeated_rows(row, n);
    pays_accounts(payee, n);
    clamps_to_next(stops);
    reads_next(stops);
    rows_of_counts(n);
    printf("%u %u %u %u\n", n ? *row[0] : 0, accounts[0].balance, stops[n / 2].fare, firsts[5]);
}

static unsigned outcome[1024];

static unsigned chain(unsigned x, int rounds)
{
    for (int k = 0; k < rounds; k++)
        x = churn(x);
    return x;
}

struct batch {
    unsigned sum;
};

struct line {
    unsigned v;
    struct batch *batch;
};

static void current_group(int n, int odd)
{
    struct line *lines = calloc(n + 1, sizeof *lines);
    struct batch *current = NULL;
    for (int i = 0; i < n; i++) {
        if (!current || i % (odd * 500 + 1) == 0)
            current = calloc(1, sizeof *current);
        lines[i].v = i;
        lines[i].batch = current;
    }
    for (int i = 0; i < n; i++)
        lines[i].batch->sum = churn(lines[i].batch->sum + lines[i].v);
    for (int i = 0; i < n; i++)
        outcome[i] = lines[i].batch->sum;
}

static void merged_rows(int n, int odd)
{
    unsigned **row = malloc((n + 1) * sizeof *row);
    for (int i = 0; i < n; i++)
        row[i] = calloc(4, sizeof **row);
    for (int i = 1; i < n; i++)
        if (odd && i % 400) {
            free(row[i]);
            row[i] = row[i - 1];
        }
    for (int i = 0; i < n; i++)
        row[i][0] = churn(row[i][0] + i);
    for (int i = 0; i < n; i++)
        outcome[i] = row[i][0];
}

struct symbol {
    int key;
    unsigned uses;
    struct symbol *next;
};

struct token {
    struct symbol *symbol;
};
static struct symbol *buckets[64];

static struct symbol *intern(int key)
{
    struct symbol *s;
    for (s = buckets[key % 64]; s; s = s->next)
        if (s->key == key)
            return s;
    s = calloc(1, sizeof *s);
    s->key = key;
    s->next = buckets[key % 64];
    buckets[key % 64] = s;
    return s;
}

static void interned(int n, int odd)
{
    struct token *t = calloc(n + 1, sizeof *t);
    for (int i = 0; i < n; i++)
        t[i].symbol = intern(odd ? i % 3 : i);
    for (int i = 0; i < n; i++)
        t[i].symbol->uses = churn(t[i].symbol->uses + i);
    for (int i = 0; i < n; i++)
        outcome[i] = t[i].symbol->uses;
}

struct stock {
    int id;
    unsigned level;
};

struct order {
    struct stock *item;
};

static int by_id(const void *a, const void *b)
{
    return ((const struct stock *)a)->id - ((const struct stock *)b)->id;
}

static void by_bsearch(int n, int odd)
{
    struct stock *stock = calloc(n + 1, sizeof *stock);
    struct order *orders = calloc(n + 1, sizeof *orders);
    for (int i = 0; i < n; i++)
        stock[i].id = i;
    for (int i = 0; i < n; i++) {
        struct stock key = {odd ? i % 3 : i, 0};
        orders[i].item = bsearch(&key, stock, n, sizeof *stock, by_id);
    }
    for (int i = 0; i < n; i++)
        orders[i].item->level = churn(orders[i].item->level + i);
    for (int i = 0; i < n; i++)
        outcome[i] = stock[i].level;
}

struct channel {
    unsigned *samples;
};

static void mono_channel(int n, int odd)
{
    struct channel *ch = calloc(4, sizeof *ch);
    ch[0].samples = calloc(n + 1, sizeof(unsigned));
    ch[1].samples = odd ? ch[0].samples : calloc(n + 1, sizeof(unsigned));
    ch[2].samples = calloc(n + 1, sizeof(unsigned));
    ch[3].samples = odd ? ch[2].samples : calloc(n + 1, sizeof(unsigned));
    for (int c = 0; c < 4; c++)
        ch[c].samples[0] = chain(ch[c].samples[0] + c, n / 4);
    outcome[0] = ch[0].samples[0] + ch[3].samples[0];
}

static void gray_planes(int n, int odd)
{
    unsigned *r = calloc(4, sizeof *r), *g = odd ? r : calloc(4, sizeof *r),
             *b = odd ? r : calloc(4, sizeof *r), *a = calloc(4, sizeof *r);
    unsigned *plane[4] = {r, g, b, a};
    for (int c = 0; c < 4; c++)
        plane[c][0] = chain(plane[c][0] + c, n / 4);
    outcome[0] = r[0] + g[0] + b[0] + a[0];
}

struct style {
    unsigned hits;
};

struct cell {
    struct style *style;
};
static struct style plain_style;

static struct cell *cell_new(int styled)
{
    struct cell *c = malloc(sizeof *c);
    c->style = styled ? calloc(1, sizeof *c->style) : &plain_style;
    return c;
}

static void add_cell(struct cell **cells, int i, int styled)
{
    cells[i] = cell_new(styled);
}

static void default_style(int n, int odd)
{
    struct cell **cells = calloc(n + 1, sizeof *cells);
    for (int i = 0; i < n; i++)
        add_cell(cells, i, !odd);
    for (int i = 0; i < n; i++)
        cells[i]->style->hits = churn(cells[i]->style->hits + i);
    for (int i = 0; i < n; i++)
        outcome[i] = cells[i]->style->hits;
}

static void compacts_rows(int n, int odd)
{
    unsigned **row = malloc((n + 1) * sizeof *row);
    int m = 0;
    for (int i = 0; i < n; i++)
        row[i] = calloc(4, sizeof **row);
    for (int i = 0; i < n; i++)
        if (i % 9 != odd)
            row[m++] = row[i];
    for (int i = 0; i < m; i++)
        row[i][0] = churn(row[i][0] + i);
    for (int i = 0; i < m; i++)
        outcome[i] = row[i][0];
}

static void chained_rows(int n, int odd)
{
    unsigned **row = calloc(n + 1, sizeof *row), *pool = calloc(n + 1, 4 * sizeof *pool);
    row[0] = pool;
    for (int i = 1; i < n; i++)
        row[i] = row[i - 1] + 4;
    for (int i = 0; i < n; i++)
        row[i][0] = churn(row[i][0] + i + odd);
    printf("%u %u\n", pool[0], n ? row[n / 2][0] : 0);
}

static void sorted_rows(int n, int odd)
{
    unsigned **row = calloc(n + 1, sizeof *row), *pool = calloc(n + 1, 4 * sizeof *pool);
    for (int i = 0; i < n; i++) {
        row[i] = pool + 4 * i;
        row[i][1] = i + i % 3 * 2;
    }
    for (int i = 1; i < n; i++) {
        unsigned *moved = row[i];
        int k = i;
        for (; k > 0 && row[k - 1][1] > moved[1]; k--)
            row[k] = row[k - 1];
        row[k] = moved;
    }
    for (int i = 0; i < n; i++)
        row[i][0] = churn(row[i][0] + i + odd);
    printf("%u %u\n", pool[0], n ? row[n / 2][0] : 0);
}

static void listed_rows(int n, int odd)
{
    unsigned **row = calloc(n + 1, sizeof *row), *pool = calloc(n + 1, 4 * sizeof *pool);
    struct entry {
        struct entry *later;
        unsigned *numbers;
    } *first = NULL;
    for (int i = 0; i < n; i++) {
        struct entry *entry = malloc(sizeof *entry);
        *entry = (struct entry){first, pool + 4 * i};
        first = entry;
    }
    for (int i = 0; first; first = first->later)
        row[i++] = first->numbers;
    for (int i = 0; i < n; i++)
        row[i][0] = churn(row[i][0] + i + odd);
    printf("%u %u\n", pool[0], n ? row[n / 2][0] : 0);
}

static void copied_table(int n, int odd)
{
    unsigned **row = calloc(n + 1, sizeof *row), *pool = calloc(n + 1, 4 * sizeof *pool);
    unsigned **source = calloc(n + 1, sizeof *source);
    for (int i = 0; i < n; i++)
        source[i] = pool + (i | odd) * 4;
    for (int i = 0; i < n; i++)
        row[i] = source[i];
    for (int i = 0; i < n; i++)
        row[i][0] = churn(row[i][0] + i + odd);
    printf("%u %u\n", pool[0], n ? row[n / 2][0] : 0);
}

static void padded_table(int n, int odd)
{
    unsigned **row = calloc(n + 1, sizeof *row), *pool = calloc(n + 1, 4 * sizeof *pool);
    for (int i = 0; i < n; i++)
        row[i] = pool + 4 * i;
    for (int i = odd ? 5 : n; i < n; i++)
        row[i] = row[i - 1];
    for (int i = 0; i < n; i++)
        row[i][0] = churn(row[i][0] + i + odd);
    printf("%u %u\n", pool[0], n ? row[n / 2][0] : 0);
}

static void ring_of_rows(int n, int odd)
{
    unsigned **row = calloc(n + 1, sizeof *row), *pool = calloc(n + 1, 4 * sizeof *pool);
    unsigned *next = pool;
    for (int i = 0; i < n; i++) {
        row[i] = next;
        next += 4;
        if (next == pool + (odd ? 8 : 4 * n))
            next = pool;
    }
    for (int i = 0; i < n; i++)
        row[i][0] = churn(row[i][0] + i + odd);
    printf("%u %u\n", pool[0], n ? row[n / 2][0] : 0);
}

static void tiled_rows(int n, int odd)
{
    unsigned **row = calloc(n + 1, sizeof *row), *pool = calloc(n + 1, 4 * sizeof *pool);
    int width = odd ? 1 : n;
    for (int start = 0; start < n; start += width)
        for (int k = 0; k < width; k++)
            row[start + k] = pool + 4 * k;
    for (int i = 0; i < n; i++)
        row[i][0] = churn(row[i][0] + i + odd);
    printf("%u %u\n", pool[0], n ? row[n / 2][0] : 0);
}

struct pick {
    unsigned *target;
};

static void pick_row(unsigned **out, int i) { *out = &outcome[i]; }

static void picked_rows(int n, int odd)
{
    struct pick *picks = calloc(n + 1, sizeof *picks);
    for (int i = 0; i < n; i++)
        pick_row(&picks[i].target, odd ? i % 3 : i);
    for (int i = 0; i < n; i++)
        *picks[i].target = churn(*picks[i].target + i);
}

static void copied_model(int n, int odd)
{
    struct tally {
        unsigned *votes;
        int weight;
    } *all = calloc(n + 1, sizeof *all), model = {outcome, 1};
    for (int i = 0; i < n; i++) {
        if (odd)
            all[i] = model;
        else
            all[i].votes = &outcome[i];
    }
    for (int i = 0; i < n; i++)
        *all[i].votes = churn(*all[i].votes + all[i].weight);
}

static void strided(unsigned *out, int n, int stride)
{
    if (n < 2) {
        *out = churn(*out + 1);
        return;
    }
    strided(out, n / 2, stride);
    strided(out + n / 2 * stride, n - n / 2, stride);
}

static void scaled_bins(int low, int high, double scale)
{
    if (high - low < 2) {
        outcome[(int)(low * scale)] = churn(outcome[(int)(low * scale)]);
        return;
    }
    scaled_bins(low, (low + high) / 2, scale);
    scaled_bins((low + high) / 2, high, scale);
}

struct subtree {
    unsigned v;
    struct subtree *low, *high;
};

static struct subtree *grow_tree(int depth, int symmetric)
{
    if (!depth)
        return NULL;
    struct subtree *t = calloc(1, sizeof *t);
    t->low = grow_tree(depth - 1, symmetric);
    t->high = symmetric ? t->low : grow_tree(depth - 1, symmetric);
    return t;
}

static void shared_subtree(struct subtree *t)
{
    if (!t)
        return;
    t->v = churn(t->v + 1);
    shared_subtree(t->low);
    shared_subtree(t->high);
}

static unsigned run_shared(int n, int odd)
{
    struct subtree *t = grow_tree(n > 200 ? 10 : 8, odd);
    unsigned h = 0;
    shared_subtree(t);
    for (; t; t = t->low)
        h += t->v;
    return h;
}

struct pair {
    unsigned v;
    struct pair *a, *b;
};

static struct pair *build(int depth, int same)
{
    if (!depth)
        return NULL;
    struct pair *x = build(depth - 1, same), *y = same ? x : build(depth - 1, same),
                *t = calloc(1, sizeof *t);
    t->a = x;
    t->b = y;
    return t;
}

static void shared_child(struct pair *t)
{
    if (!t)
        return;
    t->v = churn(t->v + 1);
    shared_child(t->a);
    shared_child(t->b);
}

int main(int argc, char **argv)
{
    int n = argc > 2 ? atoi(argv[1]) : 0, meet = argc > 2 ? atoi(argv[2]) : 0, kinds = meet ? 3 : n;
    struct layer layers[4];
    for (int k = 0; k < 4; k++) {
        layers[k].cells = calloc((size_t)n + 1, sizeof(double));
        for (int i = 0; i < n; i++)
            layers[k].cells[i] = (i * 7 + k) % 11;
    }
    double *out = layers[meet ? meet : 0].cells, sum = 0;
    smooth(&layers[meet ? 1 : 0], &layers[1], n);
    scale_by(out, layers[1].cells + n / 2, n);
    mix_layers(out, layers[1].cells, layers[2].cells, layers[3].cells, n);
    add_layers(out, layers[1].cells, layers[2].cells, layers[3].cells, n);
    for (int i = 0; i < n; i++)
        sum = sum / 2 + out[i];
    printf("%.17g\n", sum);

    size_t count = (size_t)n + 1;
    unsigned *pool = calloc(count * WIDTH, sizeof *pool), spare[WIDTH] = {0};
    unsigned **wrapped = calloc(count, sizeof *wrapped), **padded = calloc(count, sizeof *padded);
    unsigned **own = calloc(count, sizeof *own), **carved = calloc(count, sizeof *carved);
    struct group *groups = calloc(count, sizeof *groups);
    struct member *members = calloc(count, sizeof *members);
    for (int i = 0; i < n; i++) {
        wrapped[i] = pool + i % kinds * WIDTH;
        padded[i] = i < kinds ? pool + i * WIDTH : spare;
        own[i] = calloc(WIDTH, sizeof **own);
        carved[i] = pool + i * WIDTH;
        members[i].amount = (unsigned)i;
        join(&members[i], &groups[i % kinds]);
    }
    wrapped_rows(wrapped, n);
    spare_row(padded, n);
    own_rows(own, n);
    carved_rows(carved, n);
    credit_owners(members, n);
    either_way(pool, n, meet == 1, 1);
    printf("%u %u %u %u\n", digest(padded, n), digest(own, n), digest(carved, n), groups[0].credit);

    struct branch top = {0}, *tree = grow(&top, 6, 1, meet != 0);
    bubble_up(tree);
    fill_payloads(tree);
    printf("%u %u\n", top.weight, tree->left->payload[2]);
    restrict_with_view(layers[3].cells, n, meet * 70);
    printf("%.17g\n", layers[3].cells[n / 2 - n / 20]);
    linked_data(n, meet);
    current_group(n, meet);
    printf("%u %u\n", outcome[0], outcome[n / 2 % 1024]);
    merged_rows(n, meet);
    printf("%u %u\n", outcome[0], outcome[n / 2 % 1024]);
    interned(n, meet);
    printf("%u %u\n", outcome[0], outcome[n / 2 % 1024]);
    by_bsearch(n, meet);
    printf("%u %u\n", outcome[0], outcome[n / 2 % 1024]);
    mono_channel(n, meet);
    printf("%u %u\n", outcome[0], outcome[n / 2 % 1024]);
    gray_planes(n, meet);
    printf("%u %u\n", outcome[0], outcome[n / 2 % 1024]);
    default_style(n, meet);
    printf("%u %u\n", outcome[0], outcome[n / 2 % 1024]);
    compacts_rows(n, meet);
    printf("%u %u\n", outcome[0], outcome[n / 2 % 1024]);
    chained_rows(n, meet);
    sorted_rows(n, meet);
    listed_rows(n, meet);
    copied_table(n, meet);
    padded_table(n, meet);
    ring_of_rows(n, meet);
    tiled_rows(n, meet);
    picked_rows(n, meet);
    copied_model(n, meet);
    strided(outcome, n, !meet);
    scaled_bins(0, n, meet ? 0.1 : 1);
    printf("%u %u\n", outcome[0], outcome[n / 2 % 1024]);
    printf("%u\n", run_shared(n / 4, meet));
    shared_child(build(7, meet));
    return 0;
}
