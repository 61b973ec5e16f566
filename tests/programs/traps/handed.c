/* Recursions that free or change what a call may still use, which it reaches by another pointer. */
// run: 100
// other: 0, 7 1, 300 1
// apply: recursion
// trap: frees_between
// trap: frees_in_loop
// trap: frees_block_of_helper
// trap: refills_between
// trap: points_at_counter
// trap: literal_in_branch
// trap: rarely_fixes
// refuse: checks_child recursion error-order
// refuse: checks_by_flag recursion error-order
// refuse: checks_chosen_child recursion error-order
// refuse: checks_far_back recursion error-order
// find: checks_own_node recursion
#include <stdio.h>
#include <stdlib.h>

static int mode;

static unsigned mix(unsigned x)
{
    for (int k = 0; k < 200; k++)
        x = x * 2654435761u + (x >> 13);
    return x;
}

struct list {
    unsigned *keys;
    int count;
};

static struct list list_part(const struct list *all, int from, int to)
{
    struct list part = {malloc((size_t)(to - from) * sizeof *part.keys), to - from};
    for (int i = from; i < to; i++)
        part.keys[i - from] = all->keys[i];
    return part;
}

static unsigned frees_between(const struct list *all)
{
    unsigned left, right;
    if (all->count < 2)
        return all->count ? mix(all->keys[0]) : 0;
    struct list lower = list_part(all, 0, all->count / 2);
    struct list upper = list_part(all, all->count / 2, all->count);
    left = frees_between(&lower);
    free(lower.keys);
    right = frees_between(&upper);
    free(upper.keys);
    return left * 3 + right;
}

static unsigned frees_in_loop(const struct list *all)
{
    unsigned total = 0;
    if (all->count < 3)
        return all->count ? mix(all->keys[0]) : 0;
    for (int i = 0; i < 3; i++) {
        struct list part = list_part(all, all->count * i / 3, all->count * (i + 1) / 3);
        total += frees_in_loop(&part);
        free(part.keys);
    }
    return total;
}

static unsigned *new_key(unsigned value)
{
    unsigned *key = malloc(sizeof *key);
    *key = value;
    return key;
}

static unsigned frees_block_of_helper(const unsigned *key, int depth)
{
    unsigned total = 0;
    if (depth <= 0)
        return mix(*key);
    for (unsigned i = 0; i < 3; i++) {
        unsigned *child = new_key(*key * 3 + i);
        total += frees_block_of_helper(child, depth - 1);
        free(child);
    }
    return total;
}

static unsigned refills_between(struct list all)
{
    unsigned left, right;
    if (all.count < 2)
        return all.count ? mix(all.keys[0]) : 0;
    struct list half = list_part(&all, 0, all.count / 2);
    left = refills_between(half);
    for (int i = 0; i < half.count; i++)
        half.keys[i] = all.keys[half.count + i];
    right = refills_between(half);
    free(half.keys);
    return left * 3 + right;
}

struct job {
    const unsigned *offset;
    unsigned key;
};

static unsigned points_at_counter(struct job job, int depth)
{
    unsigned total = 0;
    if (depth <= 0)
        return mix(job.key + *job.offset);
    for (unsigned i = 0; i < 3; i++) {
        struct job child = {&i, job.key * 3 + *job.offset};
        total += points_at_counter(child, depth - 1);
    }
    return total;
}

static unsigned literal_in_branch(const unsigned *range, int depth)
{
    unsigned left = 0, right = 0;
    if (depth <= 0)
        return mix(range[0]) ^ range[1];
    if (range[0] != 5) {
        const unsigned *lower = (unsigned[]){range[0] * 2, range[1]};
        left = literal_in_branch(lower, depth - 1);
    }
    if (range[1] != 0) {
        unsigned upper[depth + 1];
        upper[0] = range[0] * 2 + 1, upper[1] = range[1] + 1;
        right = literal_in_branch(upper, depth - 1);
    }
    return left * 3 + right;
}

static unsigned rarely_fixes(unsigned *keys, int n)
{
    unsigned left, right;
    if (n < 2)
        return n ? mix(keys[0]) : 0;
    left = rarely_fixes(keys, n / 2);
    if (mode)
        keys[0] = 0;
    right = rarely_fixes(keys + n / 2, n - n / 2);
    return left * 3 + right;
}

struct term {
    const struct term *left, *right;
    unsigned value;
};

static const struct term *make_term(int depth, unsigned value)
{
    static struct term pool[256], *next = pool;
    struct term *term = next++;
    term->value = value;
    term->left = depth ? make_term(depth - 1, value * 2) : NULL;
    term->right = depth ? make_term(depth - 1, value * 2 + 1) : NULL;
    return term;
}

static unsigned checks_child(const struct term *term)
{
    if (!term) {
        fprintf(stderr, "an operand is missing\n");
        exit(1);
    }
    if (!term->right)
        return mix(term->value);
    unsigned left = checks_child(term->left);
    unsigned weight = term->left->value;
    unsigned right = checks_child(term->right);
    return left * weight + right;
}

static unsigned checks_by_flag(const struct term *term)
{
    int is_sound = term && term->value;
    if (!is_sound) {
        fprintf(stderr, "an operand is missing\n");
        exit(1);
    }
    if (!term->right)
        return mix(term->value);
    unsigned left = checks_by_flag(term->left);
    unsigned weight = term->left->value;
    unsigned right = checks_by_flag(term->right);
    return left * weight + right;
}

static unsigned checks_chosen_child(const struct term *term)
{
    if (!term) {
        fprintf(stderr, "an operand is missing\n");
        exit(1);
    }
    if (!term->right)
        return mix(term->value);
    const struct term *heavier = term->value % 2 ? term->left : term->right;
    unsigned left = checks_chosen_child(term->left);
    unsigned weight = heavier->value;
    unsigned right = checks_chosen_child(term->right);
    return left * weight + right;
}

static unsigned spread(unsigned x)
{
    x = (x ^ x >> 16) * 0x85ebca6bu + 1;
    x = (x ^ x >> 13) * 0xc2b2ae35u + 1;
    x = (x ^ x >> 16) * 0x85ebca6bu + 1;
    x = (x ^ x >> 13) * 0xc2b2ae35u + 1;
    return x ^ x >> 16;
}

static unsigned checks_far_back(const struct term *term)
{
    static const unsigned weights[4] = {1, 3, 5, 7};
    if (!spread(term->value)) {
        fprintf(stderr, "an operand is damaged\n");
        exit(1);
    }
    if (!term->right)
        return mix(term->value);
    unsigned left = checks_far_back(term->left);
    unsigned weight = weights[spread(term->left->value) % 4];
    unsigned right = checks_far_back(term->right);
    return left * weight + right;
}

static unsigned checks_own_node(const struct term *term)
{
    if (!term) {
        fprintf(stderr, "an operand is missing\n");
        exit(1);
    }
    if (!term->right)
        return mix(term->value);
    unsigned left = checks_own_node(term->left);
    unsigned weight = term->value;
    unsigned right = checks_own_node(term->right);
    return left * weight + right;
}

int main(int argc, char **argv)
{
    static unsigned keys[1000], one = 1;
    struct list all = {keys, atoi(argv[1])};
    mode = argc > 2;
    for (int i = 0; i < 1000; i++)
        keys[i] = i;
    printf("%u\n", frees_between(&all));
    printf("%u\n", frees_in_loop(&all));
    printf("%u\n", frees_block_of_helper(&one, 5));
    printf("%u\n", refills_between(all));
    printf("%u\n", points_at_counter((struct job){&one, 1}, 5));
    printf("%u\n", literal_in_branch((unsigned[]){1, 2}, 7));
    printf("%u\n", rarely_fixes(keys, all.count));
    const struct term *whole = make_term(6, 1), broken = {NULL, whole, 1};
    printf("%u\n", checks_own_node(whole));
    printf("%u %u %u\n", checks_by_flag(whole), checks_chosen_child(whole), checks_far_back(whole));
    printf("%u\n", checks_child(mode ? &broken : whole));
}
