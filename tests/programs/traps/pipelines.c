/* Loops that look like pipelines, and in which a later stage reaches an earlier one. */
// run: 60 0
// other: 0 1, 1 1, 60 1, 333 1
// refuse: rare_feedback pipeline
// refuse: late_break pipeline
// refuse: late_return pipeline
// refuse: late_read pipeline
// refuse: growing_list pipeline
// trap: pointer_into_line
// trap: previous_line
// trap: buffer_read_after
// trap: global_buffer
// trap: far_distance
// trap: last_block
// trap: table_of_blocks
// trap: block_in_table
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct node { struct node *next; unsigned value; };
static char shared_line[40];

static unsigned grind(unsigned x)
{
    for (int r = 0; r < 6000; r++)
        x = x * 33 + (x >> 7) + r;
    return x;
}

static void rare_feedback(int n, int odd)
{
    unsigned seed = 1;
    for (int i = 0; i < n; i++) {
        seed = seed * 69069 + 1;
        unsigned value = grind(seed);
        if (odd && value % 5 == 0)
            seed = value;
        printf("%u\n", value);
    }
}

static void late_break(FILE *file, int odd)
{
    char line[40];
    rewind(file);
    while (fgets(line, sizeof line, file)) {
        unsigned value = grind(atoi(line));
        if (odd && value % 7 == 0)
            break;
        printf("%u\n", value);
    }
    printf("%ld\n", ftell(file));
}

static int late_return(int n, int odd)
{
    for (int i = 0; i < n; i++) {
        unsigned value = grind(i);
        printf("%u\n", value);
        if (odd && value % 9 == 0)
            return i;
    }
    return -1;
}

static void late_read(FILE *file, int odd)
{
    char line[40];
    rewind(file);
    while (fgets(line, sizeof line, file)) {
        unsigned value = grind(atoi(line));
        printf("%u %d\n", value, odd && value % 3 == 0 ? getc(file) : 0);
    }
}

static void growing_list(struct node *node, int odd)
{
    for (; node; node = node->next) {
        node->value = grind(node->value);
        if (odd && node->next && node->value % 4 == 0)
            node->next = node->next->next;
    }
}

static void pointer_into_line(FILE *file)
{
    char line[40];
    rewind(file);
    while (fgets(line, sizeof line, file)) {
        const char *rest = line + (line[0] == '1');
        unsigned value = grind(atoi(rest));
        printf("%u %s", value, rest);
    }
}

static void previous_line(FILE *file, int odd)
{
    char line[40], before[40] = "";
    rewind(file);
    while (fgets(line, sizeof line, file)) {
        if (!odd || line[0] < '5')
            strcpy(before, line);
        unsigned value = grind(atoi(before));
        printf("%u\n", value);
    }
}

static void buffer_read_after(int n)
{
    unsigned pair[2] = {0, 0}, digest = 0;
    for (int i = 0; i < n; i++) {
        pair[0] = pair[1] = grind(i);
        digest = digest * 3 + pair[0];
    }
    printf("%u %u\n", digest, pair[1]);
}

static unsigned grind_shared(void)
{
    return grind(atoi(shared_line));
}

static void global_buffer(FILE *file)
{
    rewind(file);
    while (fgets(shared_line, sizeof shared_line, file)) {
        unsigned value = grind_shared();
        printf("%u\n", value);
    }
}

static void far_distance(unsigned *a, int n, int odd)
{
    unsigned x = 1, y = 2;
    for (int i = 0; i < n; i++)
        a[i] = x = x * 3 + (x >> 3) + i;
    for (int i = 0; i < n; i++)
        y = y * 5 + a[odd ? n - 1 - i : i];
    printf("%u\n", y);
}

/* Each block is new, but the next iteration finds it again. */
static void last_block(int n, int odd)
{
    unsigned *last = NULL, sum = 0;
    for (int i = 0; i < n; i++) {
        if (odd && last)
            sum = sum * 3 + *last;
        unsigned *fresh = calloc(1, sizeof *fresh);
        last = fresh;
        *fresh = grind(grind(grind(grind(i))));
    }
    printf("%u\n", sum);
}

static void table_of_blocks(int n)
{
    unsigned *kept[400], sum = 0;
    for (int i = 0; i < n; i++) {
        if (i)
            sum = sum * 3 + *kept[i - 1];
        unsigned *fresh = calloc(1, sizeof *fresh);
        kept[i] = fresh;
        *fresh = grind(grind(grind(grind(i))));
    }
    printf("%u\n", sum);
}

static unsigned block_in_table(int odd)
{
    unsigned old = 1, *table[2] = {&old, &old}, result;
    if (odd < 0)
        return 0;
    unsigned *fresh = calloc(1, sizeof *fresh);
    table[1] = fresh;
    *fresh = grind(grind(7));
    result = grind(grind(*table[odd]));
    return result;
}

int main(int argc, char **argv)
{
    int n = atoi(argv[1]), odd = atoi(argv[argc - 1]);
    FILE *file = tmpfile();
    struct node *nodes = calloc(n + 1, sizeof *nodes);
    unsigned *a = calloc(300 * n + 1, sizeof *a), hash = 0;
    for (int i = 0; i < n; i++) {
        fprintf(file, "%d\n", i * 7919);
        nodes[i] = (struct node){&nodes[i + 1], i};
    }
    rare_feedback(n, odd);
    late_break(file, odd);
    printf("%d\n", late_return(n, odd));
    late_read(file, odd);
    growing_list(nodes, odd);
    pointer_into_line(file);
    previous_line(file, odd);
    buffer_read_after(n);
    global_buffer(file);
    last_block(n, odd);
    table_of_blocks(n);
    printf("%u\n", block_in_table(odd));
    far_distance(a, 300 * n, odd);
    for (int i = 0; i < n; i++)
        hash = hash * 31 + nodes[i].value;
    printf("%u\n", hash);
    fclose(file);
    free(nodes);
    free(a);
    return 0;
}
