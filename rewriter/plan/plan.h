/* The plan: what can run in parallel, on what evidence, and why the rest cannot. Its arena owns all. */
#ifndef CUTASK_PLAN_PLAN_H
#define CUTASK_PLAN_PLAN_H

#include "legal/assumption.h"
#include "legal/reason.h"
#include "source/source.h"
#include "spell/condition.h"

typedef enum { KIND_LOOP, KIND_SECTIONS, KIND_DATAFLOW, KIND_RECURSION, KIND_PIPELINE } SuggestionKind;

/* A parameter of a patch, which `tune` may search. Every value gives a right patch. */
typedef struct {
    const char *name;  /* such as "schedule" */
    GPtrArray *values; /* char: the planner's choice, then the others, simpler patches first */
} Knob;

/* A section, task or stage, for reports. */
typedef struct {
    const char *label;
    GPtrArray *statements; /* Syntax */
    double work;
    bool replicated;     /* several of it run at once */
    GPtrArray *after;    /* Part: those that it waits for */
    GPtrArray *receives; /* char: the data that crosses into it */
} Part;

/* A group of the cut tree from which a suggestion took its parts, for reports. */
typedef struct {
    int parent;      /* the index of the group that it was cut from; -1 for the first */
    int part;        /* the index of the part that it became; -1 where it is cut, or stays in order */
    bool is_cut;     /* its two sides follow in the list */
    double affinity; /* between those; or between the sides of a cut that would have gained nothing */
    double work;
    GPtrArray *statements; /* Syntax: without the cheap ones, which go where they are needed */
} CutGroup;

typedef struct Pattern Pattern;
typedef struct Premises Premises;

/* Reports see only its outline: the fields that plan/outline.c names. The others are zero there. */
typedef struct {
    const char *id; /* such as "L3f2a"; the same as long as the function and its name are */
    SuggestionKind kind;
    const Pattern *pattern;
    const Function *function;
    const Definition *definition;
    const Loop *loop; /* that it rewrites, or NULL */
    Place place;
    Span span;             /* of the statements that it runs in parallel */
    const char *construct; /* such as "parallel for" or "4 sections" */

    Evidence evidence;
    bool assumed;           /* doubtful, but named by --assume */
    GPtrArray *assumptions; /* Assumption */
    GPtrArray *guards;      /* Condition: all must hold */
    GPtrArray *doubts;      /* Reason */
    GPtrArray *notes;       /* char: what the user should know, such as that last digits may change */
    GPtrArray *settings;    /* Setting: of the macros, outside which the patch must not be compiled */
    Premises *premises;     /* what those follow from */
    bool reorders_fp;
    bool overreaches;     /* as in Sharing, so it must not run in several threads at once */
    bool draws_by_thread; /* a thread holds its iteration's random numbers, so no team may start inside */
    bool may_use_cache_better; /* a knob can gain more than the threads do */

    double share;    /* of the program's work, 0 to 1 */
    double work;     /* over all runs */
    double critical; /* the work on its critical path: its span */
    double serial;   /* the part of the work during which no other thread has any */
    double overhead; /* the work that regions and tasks add, on two threads */
    double barriers; /* how often its threads all meet; 0 for once in each entry */
    double merges;   /* the part of `overhead` that each further pair of threads adds again */
    int raw_found, raw_resolved;
    GPtrArray *zeroed; /* Unset: the scalars that its patch initializes */

    /* What tells whether it clashes with another. */
    GPtrArray *statics;        /* Variable: those of static storage that it can access */
    GPtrArray *thread_private; /* Variable: those that it makes threadprivate */
    GPtrArray *far_edits;      /* Declaration: statements outside `span` that it edits */

    GPtrArray *parts;          /* Part; empty for a loop */
    GPtrArray *cuts;           /* CutGroup; empty unless a cut tree chose the parts */
    GPtrArray *knobs;          /* Knob */
    const struct Draws *draws; /* how those get there; or NULL */
    void *detail;              /* the pattern's own, for its emitter */
    GBytes *preview;           /* its own patch, from PlanOptions.preview */
    bool is_outline;           /* it cannot be emitted: see plan_complete */
} Suggestion;

/* A region that ran, and stays sequential. */
typedef struct {
    SuggestionKind kind; /* what was tried */
    const Function *function;
    const Loop *loop; /* or NULL */
    Place place;
    double share;
    GPtrArray *reasons; /* Reason, the most telling first */
    GPtrArray *parts;   /* Part: stages that were found but cannot be written */
} Blocked;

/* An option that changes what is planned must go into the key in plan/kept.c. */
typedef struct {
    int threads;
    bool exact_fp, reorder_fp, reseed;
    char **assume;       /* IDs; or NULL */
    char **only;         /* function names; or NULL */
    const char *effects; /* a file of declared effects; or NULL */
    /* The edits of a suggestion without its thresholds and schedule, to compare; the caller frees them. */
    char *(*write)(const Suggestion *suggestion);
    GBytes *(*preview)(const Suggestion *suggestion);
    const char *store; /* the folder in which the analysis is kept */
    /* Saves time only: plan_complete is likely to follow for the functions with so much of the work. */
    double emitted_share;
} PlanOptions;

typedef struct Planning Planning;

typedef struct {
    Arena *arena;
    const Program *program;
    Sources *sources;
    PlanOptions options;
    GPtrArray *suggestions; /* Suggestion, the greatest predicted saving first; they may overlap */
    GPtrArray *blocked;     /* Blocked, the greatest share first */
    Planning *planning;
} Plan;

/* The program must outlive the plan. Fails on an --assume or --only that names nothing. */
Plan *plan_make(const Program *program, const PlanOptions *options, GError **error);
/* Plans the functions again of which one of these suggestions is only an outline, and tells whether there was
 * any. The plan then has new lists, in which the caller must choose again. */
bool plan_complete(Plan *plan, const GPtrArray *suggestions);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

/* For the names of --only, or NULL. The name of a template means all its instances. */
bool plan_only_allows(char **only, const Function *function);
bool plan_check_only(const Program *program, char **only, GError **error);

const Suggestion *plan_find(const Plan *plan, const char *id);
/* What `apply --all` takes. The caller owns the array. */
GPtrArray *plan_choose_all(const Plan *plan);

/* Not doubtful, or assumed. */
bool suggestion_is_usable(const Suggestion *suggestion);
/* Whether no patch can hold both: their text overlaps, or one undoes what the other rests on. */
bool suggestions_clash(const Suggestion *a, const Suggestion *b);
/* Whether `inner` can run inside `outer`, in the same function or a callee. */
bool suggestion_encloses(const Suggestion *outer, const Suggestion *inner);
/* The part of its work that does, from 0 to 1. */
double suggestion_part_inside(const Suggestion *outer, const Suggestion *inner);
/* The predicted speedup of the suggestion's own region, as plan/price.h has it. */
double suggestion_speedup(const Suggestion *suggestion, int threads);
/* The predicted fraction of the program's time that it saves; negative for a loss. */
double suggestion_saving(const Suggestion *suggestion, int threads);
/* For sorting: the greatest saving on GPOINTER_TO_INT(threads) comes first. */
int suggestions_by_saving(gconstpointer a, gconstpointer b, gpointer threads);
/* Whether a run reached a context through a call in the suggestion's statements. */
bool suggestion_calls_into(const Suggestion *outer, const Context *context);

const char *evidence_name(Evidence evidence);
const char *suggestion_kind_name(SuggestionKind kind);

#endif
