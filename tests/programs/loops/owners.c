/* Scratch buffers that a context owns, or whose capacity differs from what each iteration uses. */
// run: 40 0
// other: 40 1, 0 0, 1 1, 3 1, 200 2
// find: local_context loop
// find: handle loop
// find: const_handle loop
// find: nested_handles loop
// find: context_with_fill_level loop
// find: longest_item loop
// find: from_caller loop
// find: global_buffer loop
// find: table_of_rows loop
// find: rows_in_context loop
// find: table_of_constants loop
// find: static_table loop
// find: small_buffer loop
// trap: static_table_of_structs
// trap: static_with_constant
// refuse: in_place loop shared-blocks
// refuse: handed_out loop shared-blocks
// refuse: shallow_clone loop shared-blocks
// find: deep_clone loop
// refuse: back_pointer loop shared-blocks
// refuse: borrowed_buffer loop shared-blocks
// refuse: carved_by_hop loop shared-blocks
// refuse: shifted_by_choice loop shared-blocks
// refuse: shifted_in_branch loop shared-blocks
// find: carved_by_width loop
// refuse: shown_later loop last-value
// refuse: kept_in_array loop last-value
// trap: repeated_row
// refuse: carries_in_buffer loop
// refuse: counts_in_context loop
// refuse: reads_buffer_later loop
// refuse: second_name loop
// refuse: rows_carry loop
// refuse: flexible_tail loop
#include <stdio.h>
#include <stdlib.h>

enum { MOST = 256 };

static long results[MOST];
static int lengths[MOST], mode;
static unsigned char picks[2] = {2, 0};

typedef struct {
    int width, used;
    long *work;
    int *order;
    const int *weights;
    long calls;
} Context;

static void context_init(Context *c, int width)
{
    c->width = width;
    c->used = 0;
    c->calls = 0;
    c->work = calloc(width, sizeof *c->work);
    c->order = calloc(width, sizeof *c->order);
    c->weights = lengths;
}

static Context *context_new(int width)
{
    Context *c = malloc(sizeof *c);
    context_init(c, width);
    return c;
}

static void context_free(Context *c)
{
    free(c->work);
    free(c->order);
}

static long whole(const Context *c, int seed)
{
    long sum = 0;
    for (int k = 0; k < c->width; k++) {
        c->work[k] = (seed + k) * c->weights[k % MOST];
        c->order[k] = k * seed % 7;
    }
    for (int k = 0; k < c->width; k++)
        sum += c->work[c->width - 1 - k] * c->order[k];
    return sum;
}

static long part(long *work, int length, int seed)
{
    long sum = 0;
    for (int k = 0; k < length; k++)
        work[k] = seed * k + 1;
    for (int k = 0; k < length; k++)
        sum += work[length - 1 - k] * k;
    return sum;
}

static void local_context(int n)
{
    Context c;
    context_init(&c, 20 + mode);
    for (int i = 0; i < n; i++)
        results[i] += whole(&c, i);
    context_free(&c);
}

static long part_of(Context *c, int i) { return part(c->work, lengths[i], i); }

static void handle(Context *c, int n)
{
    for (int i = 0; i < n; i++)
        results[i] += part_of(c, i);
}

static void const_handle(const Context *c, int n)
{
    for (int i = 0; i < n; i++)
        results[i] += whole(c, i);
}

struct solver {
    int offset;
    struct { Context *context; } parts;
};

static long solve(struct solver *s, int i) { return whole(s->parts.context, i + s->offset); }

static void nested_handles(struct solver *s, int n)
{
    for (int i = 0; i < n; i++)
        results[i] += solve(s, i);
}

static void collect(Context *c, int i)
{
    c->used = 0;
    for (int k = 0; k < lengths[i]; k++)
        if ((k + i) % 3)
            c->work[c->used++] = k * i;
}

static long weigh(const Context *c)
{
    long sum = 0;
    for (int k = 0; k < c->used; k++)
        sum += c->work[k] * k;
    return sum;
}

static void context_with_fill_level(Context *c, int n)
{
    for (int i = 0; i < n; i++) {
        collect(c, i);
        results[i] += weigh(c);
    }
}

static void longest_item(int n)
{
    int longest = 1;
    for (int i = 0; i < n; i++)
        if (lengths[i] > longest)
            longest = lengths[i];
    long *work = malloc(longest * sizeof *work);
    for (int i = 0; i < n; i++)
        results[i] += part(work, lengths[i], i);
    free(work);
}

static void from_caller(long *work, int n)
{
    for (int i = 0; i < n; i++)
        results[i] += part(work, lengths[i], i);
}

static long *shared_work;

static long with_global(int i) { return part(shared_work, lengths[i], i); }

static void global_buffer(int n)
{
    for (int i = 0; i < n; i++)
        results[i] += with_global(i);
}

static void table_of_rows(int n, int width)
{
    long *rows[3];
    for (int r = 0; r < 3; r++)
        rows[r] = malloc(width * sizeof(long));
    for (int i = 0; i < n; i++) {
        for (int r = 0; r < 3; r++)
            for (int k = 0; k < width; k++)
                rows[r][k] = r * i + k;
        for (int k = 0; k < width; k++)
            results[i] += rows[picks[i % 2]][k] * k;
    }
    for (int r = 0; r < 3; r++)
        free(rows[r]);
}

struct grid {
    int height, width;
    long **cells;
};

static long paths(struct grid *g, int i)
{
    for (int k = 0; k < g->width; k++)
        g->cells[0][k] = i + k;
    for (int r = 1; r < g->height; r++)
        for (int k = 0; k < g->width; k++)
            g->cells[r][k] = g->cells[r - 1][k] + g->cells[r - 1][g->width - 1 - k] % 5;
    long sum = 0;
    for (int r = 0; r < g->height; r++)
        for (int k = 0; k < g->width; k++)
            sum += g->cells[r][k];
    return sum;
}

static void rows_in_context(struct grid *g, int n)
{
    for (int i = 0; i < n; i++)
        results[i] += paths(g, i);
}

static void rows_carry(struct grid *g, int n)
{
    for (int i = 0; i < n; i++) {
        if (i % 2 == 0 || mode == 0)
            g->cells[1][0] = i;
        for (int r = 2; r < g->height; r++)
            g->cells[r][0] = g->cells[r - 1][0] + 1;
        results[i] += g->cells[g->height - 1][0];
    }
}

static long stale(Context *c, int i)
{
    for (int k = 0; k < (mode ? lengths[i] : c->width); k++)
        c->work[k] = i + k;
    return c->work[c->width - 1];
}

static void carries_in_buffer(Context *c, int n)
{
    for (int i = 0; i < n; i++)
        results[i] += stale(c, i);
}

static long counted(Context *c, int i)
{
    if (mode)
        c->calls = c->calls * 3 % 1001 + i;
    return whole(c, i);
}

static void counts_in_context(Context *c, int n)
{
    for (int i = 0; i < n; i++)
        results[i] += counted(c, i);
}

static long reads_buffer_later(Context *c, int n)
{
    for (int i = 0; i < n; i++)
        results[i] += whole(c, i);
    return mode ? c->work[1] : 0;
}

static Context *current;

static long peek(void) { return mode ? current->work[0] : 0; }

static void second_name(Context *c, int n)
{
    for (int i = 0; i < n; i++) {
        results[i] += whole(c, i);
        results[i] += peek();
    }
}

struct tailed {
    long *work;
    int tail[];
};

static long with_tail(struct tailed *t, int i) { return part(t->work, 5, i) + t->tail[i % 4]; }

static void flexible_tail(struct tailed *t, int n)
{
    for (int i = 0; i < n; i++)
        results[i] += with_tail(t, i);
}

static void table_of_constants(int n, int width)
{
    long *const rows[2] = {malloc(width * sizeof(long)), malloc(width * sizeof(long))};
    for (int i = 0; i < n; i++) {
        for (int r = 0; r < 2; r++)
            for (int k = 0; k < width; k++)
                rows[r][k] = r * i + k;
        for (int k = 0; k < width; k++)
            results[i] += rows[picks[i % 2] / 2][k] * k;
    }
    free(rows[0]);
    free(rows[1]);
}

static long *planes[2];
static struct lane { long *cells; } *lanes[2];
static struct { const int length; long *cells; } fixed = {5, NULL};

static long in_planes(int i) { return part(planes[0], 5, i) * part(planes[1], 4, i); }
static long in_lane(int i) { return part(lanes[1]->cells, 5, i); }
static long in_fixed(int i) { return part(fixed.cells, fixed.length, i); }

static void static_table(int n)
{
    for (int i = 0; i < n; i++)
        results[i] += in_planes(i);
}

static void static_table_of_structs(int n)
{
    for (int i = 0; i < n; i++)
        results[i] += in_lane(i);
}

static void static_with_constant(int n)
{
    for (int i = 0; i < n; i++)
        results[i] += in_fixed(i);
}

struct text {
    int length;
    long *data, small[8];
};

static void text_open(struct text *t, int length)
{
    t->length = length;
    t->data = length <= 8 ? t->small : malloc(length * sizeof *t->data);
}

static long in_text(struct text *t, int i) { return part(t->data, t->length, i); }

static void small_buffer(struct text *t, int n)
{
    for (int i = 0; i < n; i++)
        results[i] += in_text(t, i);
}

struct filter {
    long *in, *out;
    struct filter *parent;
};

static struct filter *filter_new(int is_in_place)
{
    struct filter *f = malloc(sizeof *f);
    f->in = calloc(5, sizeof *f->in);
    f->out = is_in_place ? f->in : calloc(5, sizeof *f->out);
    return f;
}

static long filtered(struct filter *f, int i) { return part(f->in, 5, i) + (part(f->out, 5, -i), f->in[2]); }

static void in_place(struct filter *f, int n)
{
    for (int i = 0; i < n; i++)
        results[i] += filtered(f, i);
}

struct halves {
    long *near, *far;
};

static void obtain(long **place, long *given) { *place = given ? given : calloc(5, sizeof **place); }

static long in_halves(struct halves *h, int i) { return part(h->near, 5, i) + (part(h->far, 5, -i), h->near[2]); }

static void handed_out(struct halves *h, int n)
{
    for (int i = 0; i < n; i++)
        results[i] += in_halves(h, i);
}

struct packer {
    long *window;
    int level;
};

static struct packer *packer_new(void)
{
    struct packer *c = calloc(1, sizeof *c);
    c->window = calloc(5, sizeof *c->window);
    return c;
}

static struct packer *packer_clone(const struct packer *from, int is_deep)
{
    struct packer *c = malloc(sizeof *c);
    *c = *from;
    if (is_deep)
        c->window = calloc(5, sizeof *c->window);
    return c;
}

static struct packer *packer_copy(const struct packer *from)
{
    struct packer *c = malloc(sizeof *c);
    *c = *from;
    c->window = calloc(5, sizeof *c->window);
    return c;
}

static long packed(struct packer *a, struct packer *b, int i)
{
    return part(a->window, 5, i) + (part(b->window, 5, -i), a->window[2]);
}

static void shallow_clone(struct packer *a, struct packer *b, int n)
{
    for (int i = 0; i < n; i++)
        results[i] += packed(a, b, i);
}

static void deep_clone(struct packer *a, struct packer *b, int n)
{
    for (int i = 0; i < n; i++)
        results[i] += packed(a, b, i);
}

static void run_clones(int n)
{
    struct halves *halves = malloc(sizeof *halves);
    struct packer *first = packer_new(), *second = packer_new();
    obtain(&halves->near, NULL);
    obtain(&halves->far, mode ? halves->near : NULL);
    handed_out(halves, n);
    shallow_clone(first, packer_clone(first, !mode), n);
    deep_clone(second, packer_copy(second), n);
}

static long with_parent(struct filter *f, int i) { return part(f->in, 5, i) ? f->parent->in[2] : 0; }

static void back_pointer(struct filter *f, int n)
{
    for (int i = 0; i < n; i++)
        results[i] += with_parent(f, i);
}

struct coder {
    long *room;
};

static long with_both(struct coder *a, struct coder *b, int i)
{
    return part(a->room, 5, i) + (part(b->room, 5, -i), a->room[2]);
}

static void borrowed_buffer(struct coder *a, struct coder *b, int n)
{
    for (int i = 0; i < n; i++)
        results[i] += with_both(a, b, i);
}

struct carving {
    int size;
    long *front, *by_hop, *by_width;
};

static struct carving *carve(int size, int hop)
{
    struct carving *c = malloc(sizeof *c);
    c->size = size;
    c->front = calloc(4 * size, sizeof(long));
    c->by_hop = c->front + hop;
    c->by_width = c->front + size;
    return c;
}

static long with_parts(long *front, long *back, int size, int i)
{
    for (int k = 0; k < size; k++)
        front[k] = i * k;
    part(back, size, i);
    return front[size - 1];
}

static long in_hop(struct carving *c, int i) { return with_parts(c->front, c->by_hop, c->size, i); }
static long in_width(struct carving *c, int i) { return with_parts(c->front, c->by_width, c->size, i); }

static void carved_by_hop(struct carving *c, int n)
{
    for (int i = 0; i < n; i++)
        results[i] += in_hop(c, i);
}

static void carved_by_width(struct carving *c, int n)
{
    for (int i = 0; i < n; i++)
        results[i] += in_width(c, i);
}

struct shifting {
    long *cells, *chosen, *branched;
};

static struct shifting *shifting_new(void)
{
    struct shifting *s = malloc(sizeof *s);
    s->cells = calloc(8, sizeof(long));
    s->chosen = mode ? s->cells + 1 : calloc(8, sizeof(long));
    s->branched = calloc(8, sizeof(long));
    if (mode)
        s->branched = s->cells + 2;
    return s;
}

static long by_choice(struct shifting *s, int i) { return part(s->cells, 5, i) + s->chosen[i % 3]; }
static long by_branch(struct shifting *s, int i) { return part(s->cells, 5, i) + s->branched[i % 3]; }

static void shifted_by_choice(struct shifting *s, int n)
{
    for (int i = 0; i < n; i++)
        results[i] += by_choice(s, i);
}

static void shifted_in_branch(struct shifting *s, int n)
{
    for (int i = 0; i < n; i++)
        results[i] += by_branch(s, i);
}

struct screen {
    long *pixels, *shown, *target;
};

static long last_frame[5];

static long draw(struct screen *s, int i) { return part(s->pixels, 5, i); }
static long aim(struct screen *s, int i) { return part(s->target, 5, i); }

static void shown_later(struct screen *s, int n)
{
    for (int i = 0; i < n; i++)
        results[i] += draw(s, i);
}

static void kept_in_array(struct screen *s, int n)
{
    for (int i = 0; i < n; i++)
        results[i] += aim(s, i);
}

static void repeated_row(int n)
{
    long *rows[2];
    rows[0] = calloc(5, sizeof(long));
    rows[1] = mode ? rows[0] : calloc(5, sizeof(long));
    for (int i = 0; i < n; i++) {
        for (int r = 0; r < 2; r++)
            for (int k = 0; k < 5; k++)
                rows[r][k] = r * i + k;
        for (int k = 0; k < 5; k++)
            results[i] += rows[picks[i % 2] / 2][k] * k;
    }
}

static void run_second_names(int n)
{
    struct coder *parent = malloc(sizeof *parent), *child = malloc(sizeof *child);
    struct screen *screen = malloc(sizeof *screen);
    parent->room = calloc(5, sizeof(long));
    child->room = mode ? parent->room : calloc(5, sizeof(long));
    screen->shown = screen->pixels = calloc(5, sizeof(long));
    screen->target = mode ? last_frame : calloc(5, sizeof(long));
    borrowed_buffer(parent, child, n);
    carved_by_hop(carve(6, mode ? 3 : 6), n);
    carved_by_width(carve(6 + mode, 0), n);
    shifted_by_choice(shifting_new(), n);
    shifted_in_branch(shifting_new(), n);
    shown_later(screen, n);
    kept_in_array(screen, n);
    repeated_row(n);
    results[0] += (mode ? screen->shown[1] : 0) + last_frame[1];
}

static void run_special_owners(int n)
{
    struct text text;
    struct filter *child = filter_new(0);
    planes[0] = malloc(5 * sizeof(long));
    planes[1] = malloc(4 * sizeof(long));
    lanes[1] = malloc(sizeof *lanes[1]);
    lanes[1]->cells = malloc(5 * sizeof(long));
    fixed.cells = malloc(5 * sizeof(long));
    text_open(&text, mode ? 5 : 20);
    child->parent = mode ? child : filter_new(0);
    table_of_constants(n, 6 + mode);
    static_table(n);
    static_table_of_structs(n);
    static_with_constant(n);
    small_buffer(&text, n);
    in_place(filter_new(mode), n);
    back_pointer(child, n);
    run_clones(n);
}

int main(int argc, char **argv)
{
    int n = atoi(argv[1]);
    mode = atoi(argv[2]);
    for (int i = 0; i < MOST; i++)
        lengths[i] = 1 + (i * 7 + mode) % (16 + 30 * mode);
    int capacity = 16 + 30 * mode;
    Context *contexts[8];
    for (int i = 0; i < 8; i++)
        contexts[i] = context_new(capacity);
    local_context(n);
    handle(contexts[0], n);
    const_handle(contexts[1], n);
    nested_handles(&(struct solver){3, {contexts[2]}}, n);
    context_with_fill_level(contexts[3], n);
    longest_item(n);
    long *work = malloc(capacity * sizeof *work);
    from_caller(work, n);
    shared_work = malloc(capacity * sizeof *work);
    global_buffer(n);
    table_of_rows(n, capacity);
    struct grid grids[2];
    for (int i = 0; i < 2; i++) {
        grids[i] = (struct grid){4 + mode, capacity, malloc((4 + mode) * sizeof(long *))};
        for (int r = 0; r < grids[i].height; r++)
            grids[i].cells[r] = calloc(capacity, sizeof(long));
    }
    rows_in_context(&grids[0], n);
    rows_carry(&grids[1], n);
    carries_in_buffer(contexts[4], n);
    counts_in_context(contexts[5], n);
    long total = reads_buffer_later(contexts[6], n) + contexts[5]->calls;
    second_name(current = contexts[7], n);
    struct tailed *t = calloc(1, sizeof *t + 4 * sizeof(int));
    t->work = malloc(5 * sizeof(long));
    t->tail[2] = 9;
    flexible_tail(t, n);
    run_special_owners(n);
    run_second_names(n);
    for (int i = 0; i < n; i++)
        total = total * 31 % 1000003 + results[i];
    printf("%ld\n", total);
    return 0;
}
