/* The heavy call and the sequential use of its result are one statement. */
// run: 60
// other: 0, 1, 2, 900
// apply: pipeline
// find: list_sum pipeline
// find: random_mean pipeline
// find: print_each pipeline
// find: count_hits pipeline
// find: skip_misses pipeline
// find: hash_lines pipeline
// refuse: feeds_back pipeline
// refuse: only_sometimes pipeline
// refuse: shared_text pipeline
// trap: halved_history
// holds: ->value
#include <stdio.h>
#include <stdlib.h>

struct item { unsigned seed; struct item *next; };
static unsigned salt = 7;

static unsigned grind(unsigned state)
{
    for (int round = 0; round < 3000; round++)
        state = (state ^ state >> 15) * 2654435761u + round;
    return state;
}

static unsigned grind_text(const char *text)
{
    unsigned state = 0;
    while (*text)
        state = grind(state + *text++);
    return state;
}

static const char *spelled(unsigned seed)
{
    static char text[16];
    sprintf(text, "%u", grind(seed));
    return text;
}

static unsigned list_sum(const struct item *item)
{
    unsigned sum = 0;
    for (; item; item = item->next)
        sum += grind(item->seed + salt); /* in any order */
    return sum;
}

static double random_mean(int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++) {
        int drawn = rand();
        sum += 1.0 / (grind(drawn) % 100 + 1);
    }
    return sum;
}

static void print_each(int count)
{
    for (int i = 0; i < count; i++)
        printf("%d %u\n", i, grind(i));
}

static int count_hits(const struct item *item)
{
    int hits = 0;
    while (item) {
        if (grind(item->seed) % 3 == 0 && item->seed > 4)
            printf("hit %d: %u\n", ++hits, item->seed);
        item = item->next;
    }
    return hits;
}

static void skip_misses(int count)
{
    for (int i = 0; i < count; i++) {
        if (grind(i) % 4)
            continue;
        printf("%d\n", i);
    }
}

static unsigned hash_lines(FILE *file)
{
    char line[32];
    unsigned hash = 0;
    while (fgets(line, sizeof line, file))
        hash = hash * 31 + grind_text(line);
    return hash;
}

static unsigned feeds_back(const struct item *item)
{
    unsigned sum = 0;
    for (; item; item = item->next)
        sum += grind(item->seed + sum);
    return sum;
}

static unsigned only_sometimes(const struct item *item)
{
    unsigned sum = 1;
    for (; item; item = item->next)
        sum += sum % 5 ? grind(item->seed) : 1;
    return sum;
}

static void shared_text(int count)
{
    for (int i = 0; i < count; i++)
        puts(spelled(i));
}

static unsigned halved_history(int count)
{
    static unsigned history[1000];
    unsigned digest = 0;
    for (int i = 0; i < count; i++) {
        history[i] = grind(i);
        history[i / 2] = history[i] * 3;
        digest = digest * 31 + grind(history[i] + digest);
    }
    return digest;
}

int main(int argc, char **argv)
{
    int count = atoi(argv[argc - 1]);
    struct item *list = NULL;
    FILE *file = tmpfile();
    for (int i = 0; i < count; i++) {
        struct item *item = malloc(sizeof *item);
        *item = (struct item){i, list};
        list = item;
        fprintf(file, "%d\n", i * i);
    }
    rewind(file);
    printf("%u %.9f\n", list_sum(list), random_mean(count));
    print_each(count);
    printf("%d\n", count_hits(list));
    skip_misses(count);
    printf("%u %u %u\n", hash_lines(file), feeds_back(list), only_sometimes(list));
    shared_text(count);
    printf("%u\n", halved_history(count));
    return 0;
}
