/* One counter that / and % split into several, and stores that all have one value. */
// run: 24 16
// other: 0 0, 1 1, 8 8, 7 30, 41 25, -16 -8
// find: squares loop guarded
// find: transpose loop
// find: transpose_unsigned loop
// find: volume loop
// find: mark loop proved
// find: stamp loop proved
// find: mark_member loop proved
// find: mark_given loop
// find: mark_handler loop
// find: mark_labels loop
// flags: -pedantic
// trap: wide_squares
// refuse: two_divisors loop
// refuse: two_marks loop
// refuse: mark_by_item loop
// refuse: mark_if_new loop
// refuse: mark_bit loop
// refuse: mark_across loop
// refuse: mark_two_sides loop
// find: mark_both_ends loop
// refuse: mark_parents shared-blocks
// holds: #pragma omp atomic write
// holds: if (columns > 0
#include <stdio.h>
#include <stdlib.h>

enum { CELLS = 8192, FEW = 97 };

static unsigned cells[CELLS];
static struct {
    unsigned short seen;
    unsigned odd : 1, even : 1;
    unsigned hits;
} items[FEW];

static unsigned stir(unsigned x)
{
    for (int round = 0; round < 8; round++)
        x = x * 5 + (x >> 7) + 1;
    return x;
}

static void squares(unsigned *picture, int width, int height)
{
    int across = width / 4, count = across * (height / 4);
    for (int square = 0; square < count; square++)
        for (int y = 0; y < 4; y++)
            for (int x = 0; x < 4; x++) {
                unsigned *at = &picture[(square / across * 4 + y) * width + square % across * 4 + x];
                *at = stir(*at + square);
            }
}

static void transpose(int rows, int columns)
{
    for (int at = 0; at < rows * columns; at++)
        cells[at % columns * rows + at / columns] = stir(at);
}

static void transpose_unsigned(size_t rows, size_t columns)
{
    for (size_t at = 0; at < rows * columns; at++)
        cells[at / columns * (columns + 1) + at % columns] = stir((unsigned)at);
}

static void volume(unsigned (*block)[44][44], int depth, int height, int width)
{
    for (int at = 0; at < depth * height * width; at++)
        block[at / width / height][at / width % height][at % width] = stir(at);
}

static void wide_squares(int width, int height)
{
    int across = width / 4;
    for (int square = 0; square < across * height; square++)
        for (int x = 0; x < 5; x++)
            cells[square / across * width + square % across * 4 + x] = stir(square + x);
}

static void two_divisors(int width, int height)
{
    for (int at = 0; at < width * height; at++)
        cells[at / width * width + at % height] = stir(at);
}

static void mark(unsigned *seen, int count)
{
    for (int i = 0; i < count; i++)
        if (i % 3) seen[stir(i) % FEW] = 1; else seen[i % FEW] = 1;
}

static void set(unsigned at, unsigned value)
{
    cells[at % FEW] = value;
}

static void stamp(int count, unsigned day)
{
    for (int i = 0; i < count; i++)
        set(stir(i), day + 1);
}

static void mark_member(int count)
{
    for (int i = 0; i < count; i++) {
        unsigned at = stir(i) % FEW;
        items[at].seen = 7;
        items[at].hits++;
    }
}

static _Bool is_named[FEW];
static unsigned (*handlers[FEW])(unsigned);

static void mark_given(int count, const char *name)
{
    for (int i = 0; i < count; i++)
        is_named[stir(i) % FEW] = name;
}

static void mark_handler(int count, unsigned (*handler)(unsigned))
{
    for (int i = 0; i < count; i++)
        handlers[stir(i) % FEW] = handler;
}

static const char *labels[FEW], *notes[FEW];
static unsigned (*mixers[FEW])(unsigned);

static void mark_labels(int count)
{
    static const char label[] = "seen";
    static const unsigned level = 4;
    for (int i = 0; i < count; i++) {
        unsigned at = stir(i) % FEW;
        labels[at] = label;
        notes[at] = "hit";
        mixers[at] = stir;
        cells[at] = level;
    }
}

static void two_marks(int count, int rare)
{
    for (int i = 0; i < count; i++) {
        cells[stir(i) % FEW] = 1;
        if (i % 64 == rare)
            cells[i % FEW] = 2;
    }
}

static void mark_by_item(int count)
{
    for (int i = 0; i < count; i++)
        cells[stir(i) % FEW] = i;
}

static void mark_if_new(int count)
{
    for (int i = 0; i < count; i++)
        if (cells[i % FEW] != 3)
            cells[stir(i) % FEW] = 3;
}

static void mark_bit(int count)
{
    for (int i = 0; i < count; i++)
        items[stir(i) % FEW].odd = 1;
}

static void mark_across(unsigned char *bytes, int count)
{
    typedef unsigned __attribute__((aligned(1), may_alias)) loose;
    for (int i = 0; i < count; i++)
        *(loose *)(bytes + stir(i) % FEW) = 0x01020304;
}

static struct edge {
    unsigned *from, *to;
} edges[FEW];

static void mark_two_sides(int count)
{
    for (int i = 0; i < count; i++) {
        const struct edge *edge = &edges[stir(i) % FEW];
        *edge->from = 1;
        *edge->to = 2;
    }
}

static void mark_both_ends(int count)
{
    for (int i = 0; i < count; i++) {
        const struct edge *edge = &edges[stir(i) % FEW];
        *edge->from = 3;
        *edge->to = 3;
    }
}

/* The two sides meet unless the height is even. */
static void mark_edges(int count, int height)
{
    unsigned *nodes = calloc(8, sizeof *nodes);
    for (int i = 0; i < FEW; i++) {
        edges[i].from = &nodes[i % 4];
        edges[i].to = &nodes[i % 3 + (height % 2 ? 0 : 4)];
    }
    mark_two_sides(count);
    printf("%u %u %u\n", nodes[0], nodes[1], nodes[2]);
    mark_both_ends(count);
    printf("%u\n", nodes[3] + nodes[4]);
    free(nodes);
}

struct part {
    unsigned dirty;
    struct part *parent;
};

static void mark_parents(struct part *parts, int count)
{
    for (int i = 0; i < count; i++) {
        cells[i] = stir(parts[i].dirty + i);
        parts[i].parent->dirty = 1;
    }
}

static void adopt(struct part *parent, struct part *child)
{
    child->parent = parent;
}

static void mark_parts(int count, int height)
{
    struct part *root = calloc(1, sizeof *root), *parts = calloc(count + 1, sizeof *parts);
    for (int i = 0; i < count; i++)
        adopt(height % 2 ? &parts[count - 1] : root, &parts[i]);
    mark_parents(parts, count);
    free(parts);
    free(root);
}

static void show(void)
{
    unsigned digest = 0;
    for (int at = 0; at < CELLS; at++)
        digest = digest * 31 + cells[at] + items[at % FEW].seen + items[at % FEW].hits + items[at % FEW].odd;
    printf("%u\n", digest);
}

int main(int argc, char **argv)
{
    int width = atoi(argv[argc - 2]), height = atoi(argv[argc - 1]), count = width * height;
    squares(cells + CELLS / 2, width, height), show();
    width = abs(width), height = abs(height);
    transpose(height, width), show();
    transpose_unsigned((size_t)height, (size_t)width), show();
    volume((unsigned (*)[44][44])cells, 3, height, width), show();
    wide_squares(width, height), show();
    two_divisors(width, height), show();
    mark(cells, count), show();
    stamp(count, (unsigned)width), show();
    mark_member(count), show();
    mark_given(count, height % 2 ? NULL : "even");
    mark_handler(count, stir);
    for (int at = 0; at < FEW; at++)
        cells[at] += is_named[at] + (handlers[at] ? handlers[at](at) : 0);
    show();
    mark_labels(count);
    for (int at = 0; at < FEW; at++)
        cells[at] += labels[at] ? mixers[at](labels[at][1] + notes[at][1]) : 0;
    show();
    two_marks(count, height), show();
    mark_by_item(count), show();
    mark_if_new(count), show();
    mark_bit(count), show();
    mark_across((unsigned char *)cells, count), show();
    mark_edges(count, height);
    mark_parts(count, height), show();
    return 0;
}
