/* Chooses among a plan's suggestions by trying them. The steps below are called in their order. */
#ifndef CUTASK_SEARCH_SELECTION_H
#define CUTASK_SEARCH_SELECTION_H

#include "trial/trial.h"

/* A suggestion that cannot save so much of the work is never tried. */
#define SELECTION_LEAST_SHARE 0.005

/* One suggestion, and how it has fared. */
typedef struct {
    Choice choice;
    Measurement *measurement;
    double share; /* of the timed run, as well as that is known */
    bool open;    /* worth a trial, and has had none of its own */
    bool seen;    /* some compared result is known to depend on it */
} Entry;

typedef struct {
    const Plan *plan;
    const Setup *setup;
    Measurements *measurements; /* its arena owns what is here */
    GPtrArray *entries;         /* Entry: those worth a trial, the most promising first */
    GPtrArray *kept;            /* Entry, in that order */
    Trial *trial;               /* NULL where nothing is worth one */
    double deadline;            /* after which no suggestion's trial starts */
    double speedup;             /* of what is kept, before tuning */
    double growth;              /* of a region's work, from the profiled to the timed run; a guess */
} Selection;

/* Lists what is worth a trial, and if anything is, builds and times the original. */
Selection *selection_new(const Plan *plan, const Setup *setup, GError **error);
void selection_free(Selection *selection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Selection, selection_free)

/* Where the plan has several parts, tries them in one patch. All that it does not keep stays open. */
bool selection_try_together(Selection *selection, GError **error);
/* Tries each on top of those kept, unless it is a rival of one: they overlap, or one runs inside the other.
 */
bool selection_add_up(Selection *selection, GError **error);
/* Lets each rival, with the best companions that it can have, challenge those that it would displace. */
bool selection_try_rivals(Selection *selection, double seconds, GError **error);
/* The hottest that was right but no faster, though it should be, and has settings to try; or NULL. */
Entry *selection_hopeful(const Selection *selection);
/* Tries one on top of those kept. */
bool selection_try(Selection *selection, Entry *entry, GError **error);
/* Takes the local speedups of what is kept. After that, the trial has no timers. */
bool selection_time_locally(Selection *selection, GError **error);
/* Leaves out those on which no compared result depends, and tries those that only they stood in the way of.
 */
bool selection_drop_unchecked(Selection *selection, GError **error);
/* Times the whole against the original, and fills the measurements. */
bool selection_conclude(Selection *selection, GError **error);

/* Choice: those of an array of Entry. The selection owns the array. */
GPtrArray *selection_choices(const Selection *selection, const GPtrArray *entries);
Candidate *selection_candidate(const Selection *selection, const GPtrArray *entries);

/* Fills what the measurements say of a whole patch, from its duel with the original. */
void selection_record(Trial *trial, const Candidate *candidate, const Duel *duel, Measurements *measurements);

#endif
