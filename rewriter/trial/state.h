/* What the parts of a trial share. */
#ifndef CUTASK_TRIAL_STATE_H
#define CUTASK_TRIAL_STATE_H

#include "trial/expectation.h"
#include "trial/timers.h"
#include "trial/trial.h"

/* A limit for an untimed run of a candidate: so many times the original's time, and so many seconds. */
enum { CHECK_SLOWDOWN = 30, CHECK_SLACK_SECONDS = 30 };

/* How a program is built and run. */
typedef struct {
    Flavour flavour;
    int threads;
} Way;

/* What the original gives in one way. */
typedef struct {
    Way way;
    Expectation *expectation;
    bool varies;          /* between its runs */
    int fruitless;        /* further runs that taught nothing */
    bool skewed, rounded; /* it has run with the other clocks skewed; with other rounding */
} ReferenceRun;

typedef struct Watch Watch;

/* One of the user's commands, and what the original makes of it. */
typedef struct {
    const char *command;
    bool timed;
    const char *clock;          /* the "NAME=value" that sets the program's clock in every run */
    bool reads_clock, unpinned; /* the original does; it needs the real clock and real seeds */
    GPtrArray
        *references; /* ReferenceRun: first that of baseline_way, then those that a difference called for */
    Expectation *expectation; /* of the first; NULL before the original has run */
    Watch *watched;           /* the original under the race check; NULL until a candidate fails there */
    bool told_openmp;
    const Patch *reseeded; /* that stands in for the original; or NULL */
    GPtrArray *siblings;   /* Baseline: those of the same command that have one; or NULL */
} Baseline;

/* A run of a candidate that is to be compared. */
typedef struct {
    Baseline *baseline;
    const Patch *patch;
    Way way;
    Leeway leeway;
    const char *how;       /* such as "on 3 threads" */
    const Patch *reseeded; /* as in Candidate */
    bool own_build;        /* the patch itself adds -fopenmp to the build */
} Attempt;

/* One run of the timed command. */
typedef struct {
    double seconds;  /* at least, if it was ended */
    double finished; /* on the clock */
    bool ended, crowded;
    const Patch *patch;   /* that ran */
    const char *readings; /* of the timers; or NULL */
} Sample;

struct Candidate {
    const Patch *patch;
    const Patch *racing;   /* as the race check builds it */
    const Patch *timed;    /* with timers */
    const Patch *reseeded; /* the sequential program with its random numbers, where those are new; or NULL */
    Leeway leeway;
    bool foreign; /* it holds directives that are not ours, and so keep their thresholds in `racing` */
    bool given;   /* as a patch, so its regions may do what none of ours does */
    bool checked;
    Finding finding;    /* the first fault, whichever trial found it */
    GPtrArray *samples; /* Sample */
    GPtrArray *rounds;  /* of the duels in which it was the challenger */
};

struct Trial {
    Arena *arena;
    const Setup *setup; /* the user's, with the threads of trial_threads */
    int wanted_threads; /* as the user gave them */
    char *scratch;
    GPtrArray *workspaces; /* Workspace, the longest unused first */
    GHashTable *candidates;
    Candidate *original;
    GPtrArray *runs; /* Baseline, one for each --run */
    Baseline timed;
    Timers *timers; /* or NULL */
    GPtrArray *notes;
    double deadline;      /* of --budget; infinite without */
    double lost_seconds;  /* to other users of the machine */
    double build_seconds; /* the longest that a new workspace took */
    Pace pace;            /* 0 for a step that has not been taken */
    gint64 epoch;         /* the second at which every pinned clock starts */
    bool rounding_moves;  /* some result of the original is known to move with rounding */
    const char *own_race; /* names one that the original has by itself; or NULL */
    bool has_rivals;      /* a heat has had them */
    bool builds_beside;   /* the first build was confined, and left half of the processors idle */
    bool said_busy;
};

/* Sets `*workspace` to one that holds the patch, built. Where the code is at fault, it sets the finding. */
bool trial_build(Trial *trial, const Patch *patch, Flavour flavour, bool timed, Workspace **workspace,
                 Finding *finding, GError **error);
/* One of the builds that are about to be asked for. */
typedef struct {
    const Patch *patch;
    Flavour flavour;
    bool timed;
} BuildOrder;

/* Builds them side by side, where the machine has room for that, so that trial_build has nothing left to do.
 */
bool trial_build_ahead(Trial *trial, const BuildOrder *versions, size_t count, GError **error);
/* As trial_build, where a fault ends the trial. */
Workspace *trial_build_original(Trial *trial, Flavour flavour, bool timed, GError **error);

void trial_note(Trial *trial, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* ---- baseline.c ---- */

/* Runs the original once, with `baseline->clock` in its environment. */
typedef Result *Runner(Trial *trial, const Baseline *baseline, Workspace *workspace, double limit,
                       GError **error);

/* Runs the original, and pins its clock if it reads one. The runner's last result is the first reference. */
bool baseline_start(Trial *trial, Baseline *baseline, Workspace *workspace, Runner *runner, GError **error);
/* The way of the first reference. */
Way baseline_way(const Trial *trial, const Baseline *baseline);
/* A limit for a run that may be `factor` times slower than the original's. */
double baseline_limit(const Baseline *baseline, double factor, double slack);
/* A run that is not timed. `more` is one further "NAME=value", or NULL. */
Run baseline_run(Trial *trial, const Baseline *baseline, int threads, const char *more, double limit);
/* The "LD_PRELOAD=..." that adds one of the shims to a run in this workspace. */
const char *baseline_preload(Trial *trial, const Workspace *workspace, const char *name, GError **error);
/* Builds the original, and makes such a run of it. */
Result *baseline_repeat(Trial *trial, const Baseline *baseline, Way way, const char *more, double limit,
                        Workspace **workspace, GError **error);

/* That of the same command, for a program that stands in for the original. The baseline itself for NULL. */
Baseline *baseline_reseeded(Trial *trial, Baseline *baseline, const Patch *reseeded, GError **error);

/* Takes the result. */
ReferenceRun *baseline_add(Trial *trial, Baseline *baseline, Way way, Result *first);
/* That of a way, or else the first. */
ReferenceRun *baseline_reference(const Baseline *baseline, Way way);
/* From a run of the original that was made anyway. */
void baseline_learn(ReferenceRun *reference, const Result *result);
/* Runs the original again, to see what varies. */
bool baseline_relearn(Trial *trial, const Baseline *baseline, ReferenceRun *reference, GError **error);
/* Runs it twice more, to see what rounding moves. */
bool baseline_learn_rounding(Trial *trial, const Baseline *baseline, ReferenceRun *reference, GError **error);
/* Adds notes on what is left out. */
void baseline_note(Trial *trial, const Baseline *baseline);

/* ---- check.c ---- */

/* Sets `*started` where some --run of the patched program starts a team. */
bool check_starts_threads(Trial *trial, const Patch *patch, Flavour flavour, bool *started, GError **error);

/* ---- checker.c ---- */

/* Sets `*difference` where --check rejects the result that a workspace has just given. */
bool checker_ask(Trial *trial, const Expectation *expectation, Workspace *workspace, const Result *result,
                 const char **difference, GError **error);
bool checker_accepts_original(Trial *trial, const Baseline *baseline, Workspace *workspace, GError **error);

/* ---- judge.c ---- */

/* As trial_build, for an attempt. */
bool judge_build(Trial *trial, const Attempt *attempt, Workspace **workspace, Finding *finding,
                 GError **error);
/* Sets the finding where the result that a workspace has just given shows a fault of the patch. Afterwards
 * the workspace may hold another program. */
bool judge_result(Trial *trial, const Attempt *attempt, Workspace *workspace, const Result *result,
                  Finding *finding, GError **error);
/* Whether the comparison, as lenient as it has become, rejects a result. */
bool judge_differs(Trial *trial, const Attempt *attempt, Workspace *workspace, const Result *result,
                   bool *differs, GError **error);

/* ---- race.c ---- */

/* On the commands of an array of Baseline. */
bool race_check(Trial *trial, const Candidate *candidate, const GPtrArray *baselines, Finding *finding,
                GError **error);

/* ---- timing.c ---- */

/* Times the original, unless that is done. */
bool timing_prepare(Trial *trial, GError **error);
/* Builds a candidate as it is timed. A fault goes into its finding. */
bool timing_build(Trial *trial, Candidate *candidate, GError **error);
/* The fastest of its runs; or NULL. */
const Sample *timing_best(const Candidate *candidate);
/* Adds a sample to the candidate's. It is NULL where the candidate turns out to have a fault. */
bool timing_sample(Trial *trial, Candidate *candidate, double limit, const Sample **sample, GError **error);

#endif
