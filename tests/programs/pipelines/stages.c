// run: 60
// other: 0, 1, 2, 333
// find: ordered_end pipeline
// find: heap_buffers pipeline
// find: skips_and_stops pipeline
// find: reads_at_the_end pipeline
// find: cheap_nodes pipeline
// find: three_states pipeline
// find: ends_on_error pipeline
// holds: omp ordered
// holds: omp taskwait depend
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct node { struct node *next; unsigned value; };
struct pair { unsigned low, high; };

static unsigned grind(unsigned x, int rounds)
{
    for (int r = 0; r < rounds; r++)
        x = x * 33 + (x >> 7) + r;
    return x;
}

static void ordered_end(int n)
{
    unsigned value;
    for (int i = 0; i < n; i++) {
        value = grind(i, 24000);
        printf("%d %u\n", i, value);
    }
}

static void heap_buffers(FILE *file, int size)
{
    unsigned char *in = malloc(size), *out = malloc(size * 2);
    size_t got;
    rewind(file);
    while ((got = fread(in, 1, size, file)) > 0) {
        size_t made = 0;
        for (size_t k = 0; k < got; k++) {
            out[made++] = 'a' + grind(in[k], 2000) % 26;
            if (in[k] % 2)
                out[made++] = ' ';
        }
        fwrite(out, 1, made, stdout);
    }
    free(in);
    free(out);
}

static void skips_and_stops(FILE *file)
{
    char line[40];
    int number = 0;
    rewind(file);
    while (fgets(line, sizeof line, file)) {
        number++;
        if (line[0] == '3')
            continue;
        if (number == 300)
            break;
        unsigned key = grind(atoi(line), 300);
        if (key % 3 == 0)
            continue;
        printf("%d %u %s", number, key, line);
    }
    printf("%d %ld\n", number, ftell(file));
}

static void reads_at_the_end(FILE *file)
{
    int c = 'x';
    unsigned digest = 0;
    rewind(file);
    do {
        struct pair pair = {grind(c, 6000), c};
        digest = digest * 31 + pair.low + pair.high;
        c = getc(file);
    } while (c != EOF);
    printf("%u\n", digest);
}

static unsigned cheap_nodes(struct node *node)
{
    unsigned digest = 0;
    while (node != NULL) {
        node->value = grind(node->value, 40);
        digest = digest * 7 + node->value;
        node = node->next;
    }
    return digest;
}

static void three_states(int n)
{
    unsigned first = 1, second = 2, third = 3, block[8];
    for (int i = 0; i < n; i++) {
        first = grind(first, 5000);
        for (int k = 0; k < 8; k++)
            block[k] = second = grind(second + first, 700);
        for (int k = 0; k < 8; k++)
            third = grind(third ^ block[k], 700);
    }
    printf("%u %u %u\n", first, second, third);
}

static void ends_on_error(FILE *file)
{
    char line[40];
    rewind(file);
    while (fgets(line, sizeof line, file)) {
        if (atoi(line) > 2000000) {
            fprintf(stderr, "too large: %s", line);
            exit(1);
        }
        unsigned key = grind(atoi(line), 9000);
        printf("%u\n", key);
    }
}

int main(int argc, char **argv)
{
    int n = atoi(argv[argc - 1]);
    FILE *file = tmpfile();
    struct node *nodes = calloc(40 * n + 1, sizeof *nodes), *head = NULL;
    for (int i = 0; i < n; i++)
        fprintf(file, "%d\n", i * 7919);
    for (int i = 0; i < 40 * n; i++) {
        nodes[i] = (struct node){head, i};
        head = &nodes[i];
    }
    ordered_end(n);
    heap_buffers(file, 16);
    skips_and_stops(file);
    reads_at_the_end(file);
    printf("%u\n", cheap_nodes(head));
    three_states(n);
    ends_on_error(file);
    fclose(file);
    free(nodes);
    return 0;
}
