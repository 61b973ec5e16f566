/* Builds changed versions of a program in scratch copies, and compares, race-checks and times them.
 *
 * A function fails, with an error, only where no trial can go on: an interrupt, a full disk, an original
 * that does not run. What is wrong with a candidate is a Finding. The Trial owns all that is returned. */
#ifndef CUTASK_TRIAL_TRIAL_H
#define CUTASK_TRIAL_TRIAL_H

#include "trial/measurements.h"
#include "patch/patch.h"
#include "trial/timers.h"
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

/* The threads of a timed run: those of the setup, as far as the machine has processors for them. */
int trial_threads(const Trial *trial);

/* Gives timers to the regions of an array of Suggestion, and times the original with all of them. It comes
 * before any candidate or timed run. The plan must outlive the trial. */
bool trial_watch(Trial *trial, const Plan *plan, const GPtrArray *suggestions, GError **error);
/* What one of those regions did in the original, with the least seconds of all its runs. */
Timing trial_timing(const Trial *trial, const Suggestion *region);
/* Takes the timers of all other regions out of the original, if they slow it. */
void trial_narrow(Trial *trial, const GPtrArray *suggestions);

/* Timers move the code, which on some processors changes a loop's speed by half. So from this call on, every
 * candidate is timed as it would be delivered, and its earlier times are forgotten. */
void trial_unwatch(Trial *trial);

/* char: what the user should know about the comparison. */
const GPtrArray *trial_notes(Trial *trial);
/* Seconds on a clock that stands still while others use the processors. */
double trial_clock(const Trial *trial);
/* Of --budget; infinite without one. */
double trial_seconds_left(const Trial *trial);
void trial_move_deadline(Trial *trial, double seconds);
/* About the seconds that each step takes, by those so far. */
typedef struct {
    double rebuild; /* of one version, where another was built */
    double runs;    /* all of --run, once */
    double check;   /* trial_check */
} Pace;
Pace trial_pace(const Trial *trial);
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
/* The same for each of `parts`, the Candidates that `whole` joins. One build of `whole` mostly serves for
 * all.
 */
bool trial_sees_each(Trial *trial, const Candidate *whole, const GPtrArray *parts, bool *seen,
                     GError **error);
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
/* False where its own text has no room for them, which may show only when it is built. */
bool candidate_has_timers(const Candidate *candidate);

typedef struct {
    double predicted;  /* whole-program speedup; a result far below it is measured again. 0: none */
    double least_gain; /* such as 0.03; 0 for the default */
    int least_rounds;  /* 0: as few as settle it */
    double seconds;    /* after which it ends, settled or not; 0 for no such limit */
} DuelRules;

typedef struct {
    Finding finding; /* kept (faster by more than the noise), no faster, inconclusive, or a fault */
    Speedup whole;
} Duel;

/* Times two candidates in turn until it is settled whether the challenger is faster. */
bool trial_duel(Trial *trial, Candidate *holder, Candidate *challenger, const DuelRules *rules, Duel *duel,
                GError **error);

typedef struct {
    Candidate *team;
    Candidate *rivals;          /* holds the regions that the team's would displace; or NULL */
    const GPtrArray *newcomers; /* Suggestion: those of the team that are to be judged */
    const GPtrArray *promising; /* Suggestion: those of them for which a poor result is measured again */
    double seconds;             /* within which it ends, if one round allows */
} Heat;

/* Times the original and a team in turn until it is settled which of its regions gain. The finding is clean
 * unless the team has a fault, or is so slow that it was ended. */
bool trial_heat(Trial *trial, const Heat *heat, Duel *duel, GError **error);

/* How one region has fared in a candidate's heats. */
typedef struct {
    Finding finding; /* kept, no faster, or inconclusive */
    Speedup local;   /* with no rounds where its timer gave no readings */
    double after;    /* its least seconds */
} Standing;

Standing trial_standing(const Trial *trial, const Candidate *candidate, const Suggestion *region);

#endif
