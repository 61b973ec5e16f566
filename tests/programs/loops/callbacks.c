/* A pointer leads only to the functions that can flow into it, though others have the same type. */
// run: 40 0
// other: 40 1, 0 0, 3 1
// find: through_member loop
// find: through_argument loop
// find: through_table loop
// refuse: through_changed_member loop
// refuse: through_initialized_member loop
// refuse: through_exposed_member loop
// refuse: through_cast_table loop
// refuse: through_option loop
// refuse: through_copied_entry loop
// refuse: through_void_pointer loop
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void Visit(void *);

static long total, cells[64];
static int mode;

static void twice(void *cell) { *(long *)cell = *(long *)cell * 2 + 1; }
static void thrice(void *cell) { *(long *)cell *= 3; }
static void chain(void *cell) { *(long *)cell += total = total * 3 % 101 + *(long *)cell % 7; }

static struct { void *(*take)(size_t); Visit *give_back; } hooks = {malloc, free};
static struct actor { Visit *act, *changed, *initialized; } spare = {twice, twice, chain};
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

/* A function that gets into a member without its name may be in any member. So each kind has its own type. */
#define KIND(name, parameters, ...)                                                       \
    typedef void name##_t parameters;                                                     \
    static void name##_calm parameters { twice(cell), (void)(__VA_ARGS__); }              \
    static void name##_wild parameters { chain(cell), (void)(__VA_ARGS__); }              \
    struct name { name##_t *name##_run; };
KIND(exposed, (void *cell, int a), a)
KIND(cast, (void *cell, double a), a)
KIND(option, (void *cell, void *a), a)
KIND(entry, (void *cell, int a, int b), a + b)
KIND(plugin, (void *cell, int a, double b), a + b)

static void through_exposed_member(const struct exposed *holder, int n)
{
    for (int i = 0; i < n; i++)
        holder->exposed_run(&cells[i], 0);
}

static void through_cast_table(const struct cast *holder, int n)
{
    for (int i = 0; i < n; i++)
        holder->cast_run(&cells[i], 0);
}

static void through_option(const struct option *holder, int n)
{
    for (int i = 0; i < n; i++)
        holder->option_run(&cells[i], NULL);
}

static void through_copied_entry(const struct entry *holder, int n)
{
    for (int i = 0; i < n; i++)
        holder->entry_run(&cells[i], 0, 0);
}

static void through_void_pointer(const void *holder, int n)
{
    for (int i = 0; i < n; i++)
        ((const struct plugin *)holder)->plugin_run(&cells[i], 0, 0);
}

static void set(exposed_t **place, exposed_t *visit) { *place = visit; }

static void set_option(void *options, size_t offset, option_t *value)
{
    memcpy((char *)options + offset, &value, sizeof value);
}

static const struct codec { cast_t *encode; } codec = {cast_wild};
static const struct { plugin_t *start; } driver = {plugin_wild};

static void encode_first(const struct codec *any) { any->encode(cells, 0); }

static void run_unnamed(int n)
{
    struct exposed exposed = {exposed_calm};
    struct cast cast = {cast_calm};
    struct option option = {option_calm};
    struct entry entry = {entry_calm};
    struct plugin plugin = {plugin_calm};
    entry_t **entries = calloc(2, sizeof *entries);
    entries[1] = entry_wild;
    if (mode) {
        set(&exposed.exposed_run, exposed_wild);
        set_option(&option, offsetof(struct option, option_run), option_wild);
        memcpy(&entry, entries + mode, sizeof entry);
    }
    encode_first(&codec);
    through_exposed_member(&exposed, n);
    through_cast_table(mode ? (const struct cast *)&codec : &cast, n);
    through_option(&option, n);
    through_copied_entry(&entry, n);
    through_void_pointer(mode ? (const void *)&driver : &plugin, n);
    free(entries);
}

int main(int argc, char **argv)
{
    int n = atoi(argv[1]);
    struct actor *actor = hooks.take(sizeof *actor);
    mode = atoi(argv[2]);
    actor->act = mode ? thrice : twice;
    actor->changed = mode ? chain : twice;
    actor->initialized = twice;
    through_member(actor, n);
    through_argument(mode ? twice : thrice, n);
    through_table(n);
    through_changed_member(actor, n);
    through_initialized_member(mode ? &spare : actor, n);
    run_unnamed(n);
    hooks.give_back(actor);
    long sum = 0;
    for (int i = 0; i < n; i++)
        sum = sum * 31 % 1000003 + cells[i];
    printf("%ld\n", sum);
    return 0;
}
