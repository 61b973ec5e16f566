/* What the library's functions keep between calls, and the reentrant ones that keep nothing. */
// run: 2000 0
// other: 0 0, 1 1, 3001 5
// find: log_gammas loop
// find: weekdays loop
// find: draws loop
// find: own_tokens loop
// find: tallies loop
// find: aligned_rows loop
// refuse: tickets loop
// refuse: stamps loop hidden-state
// refuse: labels loop
// refuse: fields loop
// refuse: hits loop
// refuse: zone_names loop
// find: warns_unlocked loop proved
// holds: cutask_await_turn(); fputs_unlocked
// refuse: folder_and_file sections
// refuse: round_trip sections
// refuse: two_outputs sections
// refuse: dated_items
#define _GNU_SOURCE
#include <fcntl.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { MOST = 4000 };
static long out[MOST];
static char wanted[MOST];

static unsigned mix(unsigned x)
{
    for (int k = 0; k < 100; k++)
        x = x * 1664525u + (x >> 13);
    return x;
}

static void show(int n)
{
    unsigned long hash = 0;
    for (int i = 0; i < n; i++)
        hash = hash * 31 + out[i];
    printf("%lu\n", hash);
}

static void log_gammas(int n)
{
    for (int i = 0; i < n; i++)
        out[i] = lgamma(i + 0.5);
}

static void weekdays(int n)
{
    for (int i = 0; i < n; i++) {
        struct tm date;
        time_t when = 90000L * i;
        out[i] = gmtime_r(&when, &date)->tm_wday;
    }
}

static void draws(int n)
{
    struct drand48_data state;
    long drawn;
    for (int i = 0; i < n; i++) {
        srand48_r(i, &state);
        lrand48_r(&state, &drawn);
        out[i] = drawn;
    }
}

static void own_tokens(int n)
{
    char *position;
    for (int i = 0; i < n; i++) {
        char line[40];
        snprintf(line, sizeof line, "%d,%d,%d", i, 2 * i, i % 7);
        out[i] = 0;
        for (char *word = strtok_r(line, ",", &position); word; word = strtok_r(NULL, ",", &position))
            out[i] += atoi(word);
    }
}

static void tallies(int n)
{
    static atomic_long bins[8];
    for (int i = 0; i < n; i++)
        atomic_fetch_add(&bins[mix(i) % 8], i);
    printf("%ld\n", bins[3]);
}

static void aligned_rows(int n)
{
    for (int i = 0; i < n; i++) {
        unsigned *row;
        if (posix_memalign((void **)&row, 64, 8 * sizeof *row) != 0)
            abort();
        for (int k = 0; k < 8; k++)
            row[k] = mix(i + k);
        out[i] = row[i % 8] + (size_t)row % 64;
        free(row);
    }
}

static void tickets(int n)
{
    static int next;
    for (int i = 0; i < n; i++)
        out[i] = mix(i) + (wanted[i] ? __sync_fetch_and_add(&next, 1) : 0);
}

static void stamps(int n)
{
    for (int i = 0; i < n; i++) {
        struct tm when = {.tm_year = 121, .tm_mon = 10, .tm_mday = 7, .tm_hour = i % 3, .tm_isdst = -1};
        out[i] = mktime(&when);
    }
}

static void labels(int n)
{
    char text[] = "name a b c d e f", *position;
    strtok_r(text, " ", &position);
    for (int i = 0; i < n; i++)
        out[i] = mix(i) + (wanted[i] ? *strtok_r(NULL, " ", &position) : 0);
}

/* The pointer is each iteration's own, and the text that strsep cuts is not. */
static void fields(int n)
{
    char text[] = "a,b,c,d,e,f,g";
    for (int i = 0; i < n; i++) {
        char *rest = text;
        out[i] = mix(i);
        if (wanted[i]) {
            strsep(&rest, ",");
            out[i] += rest != NULL;
        }
    }
}

static int by_key(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static void hits(int n)
{
    int table[3][2] = {{0, 1}, {1, 1}, {2, 1}};
    for (int i = 0; i < n; i++) {
        int key = 1;
        out[i] = mix(i) + table[1][1];
        if (wanted[i])
            ((int *)bsearch(&key, table, 3, sizeof *table, by_key))[1] = i;
    }
}

static void save(FILE *file, int n)
{
    for (unsigned i = 0, state = 1; i < (unsigned)n; i++) {
        state = mix(state);
        fwrite(&state, sizeof state, 1, file);
    }
    fflush(file);
}

static unsigned load(FILE *file)
{
    unsigned digest = 0, word;
    while (fread(&word, sizeof word, 1, file) == 1)
        digest = mix(digest ^ word);
    return digest;
}

static unsigned round_trip(FILE *to, FILE *from, int n)
{
    unsigned digest;
    save(to, n);
    digest = load(from);
    return digest;
}

static void zone_names(int n)
{
    for (int i = 0; i < n; i++) {
        time_t moment = i * 86400L;
        struct tm date;
        localtime_r(&moment, &date);
        out[i] = tzname[date.tm_isdst > 0][1];
    }
}

static void warns_unlocked(int n)
{
    for (int i = 0; i < n; i++) {
        out[i] = mix(i);
        if (wanted[i])
            fputs_unlocked("marked\n", stderr);
    }
}

static void make_folder(int n)
{
    unsigned state = 3;
    for (int i = 0; i < n; i++)
        state = mix(state);
    mkdir("folder", 0700 | (state & 5));
}

static int make_file(int n)
{
    unsigned state = 4;
    for (int i = 0; i < n; i++)
        state = mix(state);
    return open("folder/file", O_WRONLY | O_CREAT, 0600 | (state & 4));
}

static void folder_and_file(int n)
{
    int file;
    make_folder(n);
    file = make_file(n);
    out[0] = file >= 0;
}

static void by_stream(int n)
{
    unsigned state = 1;
    for (int i = 0; i < n; i++)
        state = mix(state);
    printf("%u\n", state);
    fflush(stdout);
}

static void by_descriptor(int n)
{
    unsigned state = 2;
    for (int i = 0; i < n; i++)
        state = mix(state);
    dprintf(STDOUT_FILENO, "%u\n", state);
}

static void two_outputs(int n)
{
    by_stream(n);
    by_descriptor(n);
}

static void dated_items(int n)
{
    time_t now = 0;
    for (int i = 0; i < n / 10; i++) {
        now += 86400 + now % 7;
        struct tm *date = gmtime(&now);
        unsigned hash = mix(mix(mix(mix((unsigned)date->tm_yday))));
        printf("%u\n", hash);
    }
}

int main(int argc, char **argv)
{
    void (*const kernels[])(int) = {log_gammas, weekdays, draws,  own_tokens, tallies, aligned_rows,
                                    tickets,    stamps,   labels, fields,     hits,    two_outputs,
                                    zone_names, warns_unlocked, folder_and_file};
    int n = atoi(argv[argc - 2]), marked = atoi(argv[argc - 1]);
    char name[] = "spillXXXXXX";
    setenv("TZ", "EST5EDT,M3.2.0,M11.1.0", 1);
    for (int i = 0; i < marked; i++)
        wanted[i * (n / marked)] = 1;
    for (size_t k = 0; k < sizeof kernels / sizeof *kernels; k++) {
        kernels[k](n);
        show(n);
    }
    dated_items(n);
    FILE *to = fdopen(mkstemp(name), "wb"), *from = fopen(name, "rb");
    printf("%u\n", round_trip(to, from, n));
    return remove(name);
}
