/* The driver of `make bench`. One arena owns all. */
#ifndef CUTASK_BENCH_H
#define CUTASK_BENCH_H

#include "base/process.h"
#include "trial/measurements.h"

/* UNTUNED holds the suggestions that were kept, with the planner's own settings. */
typedef enum { CUTASK, REFERENCE, UNTUNED, GCC, POLLY, VERSION_COUNT } Version;

/* One version of a program on one thread count. */
typedef struct {
    GArray *speedups;  /* over the sequential program, one for each round */
    const char *fault; /* why there are none; or NULL */
} Result;

/* A program of the suite. */
typedef struct {
    const char *name;
    const char *function, *kind; /* of the suggestion that it is meant to get */
    const char *prepare, *libraries, *run, *time;
    const char *reference, *effects; /* files; or NULL */
    bool assume;                     /* the suggestion is doubtful, and the row accepts it */
    const char *folder;              /* where it is built and run */

    const Measurements *measurements;  /* by `parrewrite auto`; NULL where that failed */
    GArray *seconds;                   /* of the sequential program */
    GPtrArray *results[VERSION_COUNT]; /* Result, one for each thread count */
} Row;

typedef struct {
    Arena *arena;
    const char *suite, *out; /* folders */
    GPtrArray *rows;
    GArray *threads; /* int, ascending */
    int rounds;
    bool measured[VERSION_COUNT]; /* with UNTUNED, `parrewrite tune` takes the place of `auto` */
} Bench;

#define EACH_VERSION(version, bench)                              \
    for (Version version = 0; version < VERSION_COUNT; version++) \
        if ((bench)->measured[version])

/* row.c */
/* The rows of suite.conf that `names` lists; all of them for an empty list. */
bool rows_load(Bench *bench, char **names, GError **error);
/* Makes the row's folder anew, with the sequential program and its inputs in `source`. */
bool row_prepare(const Bench *bench, const Row *row, GError **error);
/* Runs a shell command in the row's `source`, or a folder beside it. NULL, with an error, unless it succeeds.
 */
const Outcome *row_shell(const Bench *bench, const Row *row, const char *folder, const char *command,
                         GError **error);
/* Profiles the row, and gives the ID of the suggestion that it is meant to get; NULL with an error. */
const char *row_find_suggestion(const Bench *bench, const Row *row, GError **error);
/* Runs `parrewrite auto`, which leaves cutask.patch, and untuned.patch if that is measured, in the row's
 * folder. */
bool row_run_auto(const Bench *bench, Row *row, GError **error);

/* timing.c */
const char *version_name(Version version);
int bench_most_threads(const Bench *bench);
/* The most threads get `bench->rounds`, and the other counts half of them. */
int bench_rounds(const Bench *bench, int threads);
bool row_measure(const Bench *bench, Row *row, GError **error);

/* tables.c */
/* One line with the row's speedups on the most threads. */
const char *row_summary(const Bench *bench, const Row *row);
/* Prints the tables, and writes them, the CSV files and the plot to `bench->out`. */
bool bench_report(const Bench *bench, GError **error);

#endif
