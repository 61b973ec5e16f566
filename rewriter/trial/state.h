/* What the parts of a trial share. */
#ifndef CUTASK_TRIAL_STATE_H
#define CUTASK_TRIAL_STATE_H

#include "trial/expectation.h"
#include "trial/timers.h"
#include "trial/trial.h"

/* One of the user's commands, and what the original makes of it. */
typedef struct {
    const char *command;
    bool timed;
    Expectation *expectation; /* NULL before the original has run */
    int relearned;            /* times that the original ran again, to see whether a difference is its own */
} Baseline;

/* One run of the timed command. */
typedef struct {
    double seconds;  /* at least, if it was ended */
    double finished; /* on the clock */
    bool ended, crowded;
    const char *readings; /* of the timers; or NULL */
} Sample;

struct Candidate {
    const Patch *patch;
    const Patch *racing; /* as the race check builds it */
    const Patch *timed;  /* with timers */
    bool reorders_fp;
    bool foreign; /* it holds directives that are not ours, and so keep their thresholds in `racing` */
    bool checked;
    Finding finding;    /* the first fault, whichever trial found it */
    GPtrArray *samples; /* Sample */
    GPtrArray *rounds;  /* of the duels in which it was the challenger */
};

struct Trial {
    Arena *arena;
    const Setup *setup;
    char *scratch;
    GPtrArray *workspaces; /* Workspace, the longest unused first */
    GHashTable *candidates;
    Candidate *original;
    GPtrArray *runs; /* Baseline, one for each --run */
    Baseline timed;
    Timers *timers; /* or NULL */
    GPtrArray *notes;
    double deadline;     /* of --budget; infinite without */
    double lost_seconds; /* to other users of the machine */
    bool said_busy;
};

/* Sets `*workspace` to one that holds the patch, built. Where the code is at fault, it sets the finding. */
bool trial_build(Trial *trial, const Patch *patch, Flavour flavour, bool timed, Workspace **workspace,
                 Finding *finding, GError **error);
/* The same where a fault ends the trial. */
Workspace *trial_build_original(Trial *trial, Flavour flavour, bool timed, GError **error);

void trial_note(Trial *trial, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* For a run on so many threads that is not timed. `more` is one further "NAME=value", or NULL. */
const char *const *trial_environment(Trial *trial, int threads, const char *more);

/* ---- baseline.c ---- */

/* Takes the original's first result, and runs it once more. */
bool baseline_start(Trial *trial, Baseline *baseline, Workspace *workspace, Result *first, GError **error);
/* A limit for a run that may be `factor` times slower than the original's. */
double baseline_limit(const Baseline *baseline, double factor, double slack);
/* Sets `*difference` where the result that a workspace has just given is not the original's. */
bool baseline_compare(Trial *trial, const Baseline *baseline, Workspace *workspace, const Result *result,
                      bool reorders_fp, const char **difference, GError **error);
/* The same, but makes sure first that the original does not differ from itself, and sets a finding.
 * `how` is such as "on 3 threads". */
bool baseline_judge(Trial *trial, Baseline *baseline, Workspace *workspace, const Result *result,
                    bool reorders_fp, const char *how, Finding *finding, GError **error);

/* ---- race.c ---- */

/* On the commands of an array of Baseline. */
bool race_check(Trial *trial, const Candidate *candidate, const GPtrArray *baselines, Finding *finding,
                GError **error);

/* ---- timing.c ---- */

/* Times the original, unless that is done. */
bool timing_prepare(Trial *trial, GError **error);
/* Adds a sample to the candidate's. It is NULL where the candidate turns out to have a fault. */
bool timing_sample(Trial *trial, Candidate *candidate, double limit, const Sample **sample, GError **error);

#endif
