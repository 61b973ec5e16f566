/* A study builds variants with the user's driver, measures them and ranks them. One arena owns all. */
#ifndef CUTASK_VARIANTS_STUDY_H
#define CUTASK_VARIANTS_STUDY_H

#include "variants/template.h"
#include "workspace/setup.h"

/* The lists hold char, and none but `ignore` is empty. */
typedef struct {
    const char *driver;
    GPtrArray *compilers; /* "" for the configured GCC */
    GPtrArray *flag_sets, *precisions;
    char **libraries;   /* ended by NULL; or NULL */
    GPtrArray *sizes;   /* numbers, ascending */
    GPtrArray *threads; /* numbers, ascending */
    int repeat;

    const char *reference;  /* a variant's name; NULL for the first that works */
    const char *operations; /* a formula in n; or NULL */
    double tolerance;
    GPtrArray *ignore; /* GRegex */

    const char *folder; /* for the results */
    bool fresh;         /* forget the stored runs */
    const Setup *setup; /* for the limits, and for where runs take place */
} StudyRules;

/* In the order of the ranking. */
typedef enum {
    STATUS_OK,
    STATUS_INACCURATE,
    STATUS_UNMEASURED,
    STATUS_TIMEOUT,
    STATUS_CRASH,
    STATUS_FAILS,
    STATUS_NO_BUILD,
    STATUS_COUNT
} Status;

/* Such as "no-build". */
const char *status_code(Status status);

/* The runs of one entry at one size and thread count. */
typedef struct {
    const char *size, *threads;
    GArray *seconds;
    double error; /* the greatest; NAN where there was nothing to compare */
    Status status;
    const char *detail; /* of a failure */
} Cell;

/* A variant, built in one way. */
typedef struct {
    const Variant *variant;
    const char *compiler, *flags, *precision;
    const char *label;   /* its name, and whatever else tells it from the others */
    const char *program; /* NULL until it is built */
    GPtrArray *cells;    /* Cell, by size and then by thread count */

    bool finalist; /* it gets more runs than the others, at its best thread count */

    /* Set by study_rank. */
    Status status;
    const char *detail;
    double error;
    guint best_threads;         /* an index */
    double seconds, slow, fast; /* there: geometric means over the sizes, of the median and the quartiles */
} Entry;

typedef struct {
    Arena *arena;
    const StudyRules *rules;
    GPtrArray *entries; /* Entry, the best first */
    const Entry *reference;
    int new_runs, stored_runs;
    bool out_of_time;
} Study;

/* A variant that fails is an entry like any other. Runs that `rules->folder` holds are not made again. */
Study *study_run(Arena *arena, const GPtrArray *variants, const StudyRules *rules, GError **error);

Cell *study_cell(const Study *study, const Entry *entry, guint size, guint threads);
/* Sums up each entry's cells, and sorts the entries. */
void study_rank(Study *study);
/* The fastest that is accurate enough; or NULL. */
const Entry *study_winner(const Study *study);
/* An entry's time over the winner's, in the rounds that both ran. */
double study_lag(const Study *study, const Entry *entry);
/* Whether the noise could hide the winner's lead over an entry. */
bool study_ties(const Study *study, const Entry *entry);
/* Billions of operations a second; NAN without a formula. */
double study_performance(const Study *study, const Cell *cell, double seconds);

/* Writes results.csv and results.json, and the plots, to the study's folder. */
bool study_write_results(const Study *study, GError **error);
bool study_write_plots(const Study *study, GError **error);
/* The ranking and the verdict, for a terminal. */
const char *study_summary(const Study *study);

#endif
