/* Builds changed versions of a program in scratch copies, and compares, race-checks and times them.
 *
 * A function fails, with an error, only where no trial can go on: an interrupt, a full disk, an original
 * that does not run. What is wrong with a candidate is a Finding. The Trial owns all that is returned. */
#ifndef CUTASK_TRIAL_TRIAL_H
#define CUTASK_TRIAL_TRIAL_H

#include "trial/measurements.h"
#include "patch/patch.h"
#include "workspace/setup.h"

typedef struct Trial Trial;
/* One version of the program. It is built when first needed, and remembers its findings and times. */
typedef struct Candidate Candidate;

typedef struct {
    Ruling verdict;     /* VERDICT_KEPT where nothing speaks against the candidate */
    const char *detail; /* or NULL */
} Finding;

/* Builds the original and learns what each --run gives. The setup must outlive the trial. */
Trial *trial_new(const Setup *setup, GError **error);
void trial_free(Trial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trial, trial_free)

/* Gives timers to the functions of an array of Suggestion, for local speedups. It comes before any candidate
 * or timed run, and times the original. The plan must outlive the trial. */
bool trial_watch(Trial *trial, const Plan *plan, const GPtrArray *suggestions, GError **error);

/* Timers move the code, which on some processors changes a loop's speed by half. So from this call on, every
 * candidate is timed as it would be delivered, and its earlier times are forgotten. */
void trial_unwatch(Trial *trial);

/* char: what the user should know about the comparison. */
const GPtrArray *trial_notes(Trial *trial);
/* Seconds on a clock that stands still while others use the processors. */
double trial_clock(const Trial *trial);
/* Of --budget; infinite without one. */
double trial_seconds_left(const Trial *trial);
/* Says in what way the candidate's results need not be the original's to the byte; or NULL. */
const char *trial_looseness(Trial *trial, const Candidate *candidate);

Candidate *trial_original(Trial *trial);
/* The program with an array of Choice, which need not outlive the call. The same text gives the same
 * candidate, so a knob that changes nothing is seen by comparing pointers. */
Candidate *trial_candidate(Trial *trial, const GPtrArray *choices);
/* The program with any patch, which need not outlive the call. */
Candidate *trial_candidate_of_patch(Trial *trial, const Patch *patch);

/* Builds it with and without OpenMP, compares each --run at several thread counts, and looks for races. */
bool trial_check(Trial *trial, Candidate *candidate, Finding *finding, GError **error);
/* Whether the results change when its parallel regions are skipped. If not, comparing them shows nothing. */
bool trial_sees(Trial *trial, const Candidate *candidate, bool *seen, GError **error);
/* char: "file:line" of those regions, in a patch with several, of which that is not so. */
const GPtrArray *trial_unseen_regions(Trial *trial, const Candidate *candidate, GError **error);
/* `patch` is the candidate's, with changes to the build files. Checks that the user's build then starts
 * threads with no flag added, and gives the same results. */
bool trial_check_build(Trial *trial, const Candidate *candidate, const Patch *patch, Finding *finding,
                       GError **error);

/* One run of the timed command, whose results are compared too. One that takes more than `limit` seconds
 * (0: --timeout) is ended, and is VERDICT_NO_FASTER. `seconds` is infinite unless the finding is clean. */
bool trial_time(Trial *trial, Candidate *candidate, double limit, double *seconds, Finding *finding,
                GError **error);
/* Makes sure that one of its timed runs was compared, as none is where a duel ends them all for being slow.
 */
bool trial_check_timed(Trial *trial, Candidate *candidate, Finding *finding, GError **error);
/* The least time that any of its timed runs took; infinite before the first. */
double candidate_best_seconds(const Candidate *candidate);
/* The bytes that its patch adds: of two that are as fast, the smaller is the simpler. */
size_t candidate_size(const Candidate *candidate);
/* The part of the original's timed run that is spent in a function; -1 if it has no timer. */
double trial_share(const Trial *trial, const Function *function);

typedef struct {
    double predicted;         /* whole-program speedup; a result far below it is measured again. 0: none */
    double least_gain;        /* such as 0.03; 0 for the default */
    int least_rounds;         /* 0: as few as settle it */
    double seconds;           /* after which it ends, settled or not; 0 for no such limit */
    const Function *function; /* whose local speedup counts too; or NULL */
} DuelRules;

typedef struct {
    Finding finding; /* kept (faster by more than the noise), no faster, inconclusive, or a fault */
    Speedup whole, local;
} Duel;

/* Times two candidates in turn until it is settled whether the challenger is faster. */
bool trial_duel(Trial *trial, Candidate *holder, Candidate *challenger, const DuelRules *rules, Duel *duel,
                GError **error);
/* The speedup inside a function, over the rounds that the two have had so far. */
Speedup trial_local_speedup(const Trial *trial, const Candidate *holder, const Candidate *challenger,
                            const Function *function);

#endif
