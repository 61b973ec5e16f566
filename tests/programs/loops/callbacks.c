/* A pointer leads only to the functions that can flow into it, though others have the same type. */
// run: 40 0
// other: 40 1, 0 0, 3 1
// find: through_member loop
// find: through_argument loop
// find: through_table loop
// refuse: through_changed_member loop
// refuse: through_initialized_member loop
// refuse: through_exposed_member loop
#include <stdio.h>
#include <stdlib.h>

typedef void Visit(void *);

static long total, cells[64];
static int mode;

static void twice(void *cell) { *(long *)cell = *(long *)cell * 2 + 1; }
static void thrice(void *cell) { *(long *)cell *= 3; }
static void chain(void *cell) { *(long *)cell += total = total * 3 % 101 + *(long *)cell % 7; }

static struct { void *(*take)(size_t); Visit *give_back; } hooks = {malloc, free};
static struct actor { Visit *act, *changed, *initialized, *exposed; } spare = {twice, twice, chain, twice};
static Visit *const table[] = {twice, thrice};

static void through_member(const struct actor *actor, int n)
{
    for (int i = 0; i < n; i++)
        actor->act(&cells[i]);
}

static void through_argument(Visit *visit, int n)
{
    for (int i = 0; i < n; i++)
        visit(&cells[i]);
}

static void through_table(int n)
{
    for (int i = 0; i < n; i++)
        table[i % 2](&cells[i]);
}

static void through_changed_member(const struct actor *actor, int n)
{
    for (int i = 0; i < n; i++)
        actor->changed(&cells[i]);
}

static void through_initialized_member(const struct actor *actor, int n)
{
    for (int i = 0; i < n; i++)
        actor->initialized(&cells[i]);
}

static void through_exposed_member(const struct actor *actor, int n)
{
    for (int i = 0; i < n; i++)
        actor->exposed(&cells[i]);
}

static void set(Visit **place, Visit *visit) { *place = visit; }

int main(int argc, char **argv)
{
    int n = atoi(argv[1]);
    struct actor *actor = hooks.take(sizeof *actor);
    mode = atoi(argv[2]);
    actor->act = mode ? thrice : twice;
    actor->changed = mode ? chain : twice;
    actor->initialized = actor->exposed = twice;
    if (mode)
        set(&actor->exposed, chain);
    through_member(actor, n);
    through_argument(mode ? twice : thrice, n);
    through_table(n);
    through_changed_member(actor, n);
    through_initialized_member(mode ? &spare : actor, n);
    through_exposed_member(actor, n);
    hooks.give_back(actor);
    long sum = 0;
    for (int i = 0; i < n; i++)
        sum = sum * 31 % 1000003 + cells[i];
    printf("%ld\n", sum);
    return 0;
}
