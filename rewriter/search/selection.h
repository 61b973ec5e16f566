/* Chooses among a plan's suggestions by trying them, as many at a time as fit into one patch.
 *
 *     survey.c    times the original's regions          lineup.c     picks sets, by forecast.h
 *     heats.c     times a set, region by region         checks.c     compares results and looks for races
 *     duels.c     what has no timer, and the whole      selection.c  the order of these steps */
#ifndef CUTASK_SEARCH_SELECTION_H
#define CUTASK_SEARCH_SELECTION_H

#include "search/forecast.h"
#include "trial/trial.h"

/* A suggestion with less of the profile's work is never tried. On 16 threads, this is 1.6% of the time. */
#define SELECTION_LEAST_SHARE 0.001

typedef enum {
    STAGE_OPEN,  /* not tried yet */
    STAGE_GAINS, /* faster in its region; it may still lose to a rival */
    STAGE_OUT,   /* its measurement says why */
} EntryStage;

/* One suggestion, and how it has fared. */
typedef struct {
    Choice choice;
    Measurement *measurement;
    guint index; /* among the entries, and in the cover */
    Forecast forecast;
    EntryStage stage;
    bool is_timed; /* a timer tells its local speedup */
    bool is_tuned;
    bool was_unlucky; /* it lost along with most of its team */
    bool was_retried; /* for that reason */
    bool seen;        /* some compared result is known to depend on it */
} Entry;

typedef struct {
    const Plan *plan;
    const Setup *setup;
    Measurements *measurements;
    Arena *arena;        /* that of the measurements, which owns what is here */
    GPtrArray *entries;  /* Entry: those worth a trial, the hottest first */
    Cover *cover;        /* of those */
    GPtrArray *kept;     /* Entry: the best set so far */
    GPtrArray *verified; /* Entry: the best set that has passed every check */
    Trial *trial;        /* NULL where nothing is worth one */
    bool thorough;
    int contests;          /* heats against rivals of what is kept */
    double deadline;       /* without --budget, after which no trial starts */
    double first_deadline; /* with --budget, until when the first heat may start; 0 once it has */
    bool is_late;          /* a trial was left out for lack of time */
} Selection;

/* Lists what is worth a trial, and if anything is, builds and times the original. So many seconds of the
 * setup's budget are `spent` already. */
Selection *selection_new(const Plan *plan, const Setup *setup, double spent, GError **error);
void selection_free(Selection *selection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Selection, selection_free)

/* Leaves in `kept` a set that is right and faster, or none, and fills the measurements. */
bool selection_run(Selection *selection, bool thorough, GError **error);

/* Choice: those of an array of Entry. The selection owns the array. */
GPtrArray *selection_choices(const Selection *selection, const GPtrArray *entries);
Candidate *selection_candidate(const Selection *selection, const GPtrArray *entries);

/* Fills what the measurements say of a whole patch, from its duel with the original. */
void selection_record(Trial *trial, const Candidate *candidate, const Duel *duel, Measurements *measurements);

#endif
