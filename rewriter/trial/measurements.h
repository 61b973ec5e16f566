/* What the last `auto` measured, as stored in .cutask/measurements.json. */
#ifndef CUTASK_TRIAL_MEASUREMENTS_H
#define CUTASK_TRIAL_MEASUREMENTS_H

#include "base/arena.h"

#include <stdbool.h>

typedef enum {
    VERDICT_KEPT, /* 0, so any other tests as true */
    VERDICT_DOUBTFUL,
    VERDICT_TOO_SMALL, /* predicted to gain nothing, and not tried */
    VERDICT_BEATEN,    /* by one that overlaps it */
    VERDICT_NO_BUILD,
    VERDICT_DIFFERS,
    VERDICT_RACE,
    VERDICT_NO_FASTER,
    VERDICT_INCONCLUSIVE,
    VERDICT_NO_TIME,   /* the budget ran out */
    VERDICT_UNCHECKED, /* no compared result depends on it */
    VERDICT_COUNT
} Ruling;

const char *verdict_text(Ruling verdict);

/* Time before over time after: the median of interleaved rounds, and their range. */
typedef struct {
    double ratio, low, high;
    int rounds; /* 0 where it was not measured */
} Speedup;

typedef struct {
    const char *id, *file, *function, *kind, *construct, *evidence;
    int line;
    double share; /* of the timed run, where that was measured; else of the profile's work */
    int raw_found, raw_resolved;
    double predicted_local, predicted_whole;
    Speedup local; /* inside the region */
    Speedup whole; /* of the program, where it was tried alone on top of what was kept */
    Ruling verdict;
    const char *detail;   /* what went wrong, or which suggestion won; or NULL */
    const char *settings; /* "knob=value knob=value" where tuning changed any; or NULL */
    bool unseen;          /* skipping the region leaves the results the same, so they prove nothing */
} Measurement;

typedef struct {
    Arena *arena; /* owns all */
    int threads;
    GPtrArray *suggestions; /* Measurement, in the plan's order */
    Speedup whole;          /* of the patch */
    double predicted;
    int planned_threads; /* of the larger machine that the patch is chosen for; 0 where that is not known */
    double planned_speedup; /* predicted there, from the local speedups here */
    double original_seconds, patched_seconds;
    bool verified;    /* there is a patch, and every trial could have failed and did not */
    double seconds;   /* that the command took */
    GPtrArray *notes; /* char: what the user should know about the comparison */
} Measurements;

Measurements *measurements_new(void);
void measurements_free(Measurements *measurements);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Measurements, measurements_free)

bool measurements_save(const Measurements *measurements, const char *store, GError **error);
/* NULL, with no error, where there are none. Profiling again removes them. */
Measurements *measurements_load(const char *store, GError **error);
const Measurement *measurements_find(const Measurements *measurements, const char *id);

#endif
