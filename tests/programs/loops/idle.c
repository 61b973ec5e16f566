/* Code that no run reaches, and that need not cost the loop. */
// run: 200 -1
// other: 200 77, 0 -1
// find: warns_and_goes_on loop observed
// holds: messages to standard error may come in another order
// refuse: notes_on_output loop
// refuse: always_warns loop input-output
// find: blend_rows loop
// find: visit_all loop
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 256, WIDTH = 8 };
static unsigned values[MOST];

static void warns_and_goes_on(int n)
{
    for (int i = 0; i < n; i++) {
        if (values[i] == 77)
            fprintf(stderr, "odd value at %d\n", i);
        values[i] *= 3;
    }
}

static void notes_on_output(int n)
{
    for (int i = 0; i < n; i++) {
        if (values[i] > 1000)
            printf("large value at %d\n", i);
        values[i] += 5;
    }
}

static void always_warns(int n)
{
    for (int i = 0; i < n; i++) {
        if (i % 64 == 0)
            fprintf(stderr, "at %d\n", i);
        values[i] ^= 9;
    }
}

struct sheet {
    unsigned **rows, *tint;
};

static void blend_rows(unsigned **rows, const unsigned *tint, int n)
{
    for (int i = 0; i < n; i++)
        for (int k = 0; k < WIDTH; k++)
            rows[i][k] = rows[i][k] * 7 + tint[k];
}

void unused_wrapper(struct sheet *sheet, int n)
{
    blend_rows(sheet->rows, sheet->tint, n);
}

void used_wrapper(struct sheet *sheet, int n)
{
    blend_rows(sheet->rows, sheet->tint, n);
}

static void halve(unsigned *value) { *value /= 2; }
static void negate(unsigned *value) { *value = ~*value; }

static void visit_all(void (*visit)(unsigned *), int n)
{
    for (int i = 0; i < n; i++)
        visit(&values[i]);
}

static const struct {
    void *(*zeroed)(size_t, size_t);
    int (*draw)(void);
} hooks[] = {{calloc, rand}};

int main(int argc, char **argv)
{
    int n = argc > 2 ? atoi(argv[1]) : 0, odd = argc > 2 ? atoi(argv[2]) : -1;
    struct sheet *sheet = hooks[0].zeroed(1, sizeof *sheet);
    unsigned hash = 0;
    sheet->rows = calloc(MOST, sizeof *sheet->rows);
    sheet->tint = values;
    for (int i = 0; i < n; i++) {
        sheet->rows[i] = calloc(WIDTH, sizeof(unsigned));
        values[i] = i == odd ? 77 : 100 + (unsigned)i;
    }
    warns_and_goes_on(n);
    notes_on_output(n);
    always_warns(n);
    used_wrapper(sheet, n);
    visit_all(odd < 0 ? halve : negate, n);
    for (int i = 0; i < n; i++)
        hash = hash * 31 + values[i] + sheet->rows[i][1];
    printf("%u\n", hash);
    return 0;
}
