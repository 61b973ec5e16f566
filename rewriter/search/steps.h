/* What the steps of a selection share. A team is an array of Entry, which the selection owns. */
#ifndef CUTASK_SEARCH_STEPS_H
#define CUTASK_SEARCH_STEPS_H

#include "search/selection.h"

/* A region that is predicted to gain this much, and does not, gets further chances. */
#define PROMISING_SPEEDUP 1.3
/* The threads of a long shot are taken to cost so many times less than their price. */
#define LONG_SHOT_DISCOUNT 4
/* Only in a region with this share of the time can a knob change the whole by more than the noise. */
#define HOT_SHARE 0.1

/* ---- lineup.c ---- */

/* Which of the untried entries a team may have, beside all that are known to gain. */
typedef enum {
    ADMIT_NONE,
    ADMIT_FREE,       /* those with timers that nothing kept stands in the way of */
    ADMIT_LONG_SHOTS, /* the same, were their threads far cheaper than they are priced */
    ADMIT_RIVALS,     /* all with timers */
    ADMIT_UNTIMED,    /* those without */
} Admission;

GPtrArray *lineup_choose(const Selection *selection, Admission admission);
/* Whether a team is forecast to beat what is kept by enough to be worth a trial. */
bool lineup_is_worth(const Selection *selection, const GPtrArray *team, Admission admission);
/* The forecast for the whole program. */
double lineup_speedup(const Selection *selection, const GPtrArray *team, int threads);
/* The kept entry that leaves this one no room; or NULL. */
const Entry *lineup_obstacle(const Selection *selection, const Entry *entry);

GPtrArray *team_copy(const Selection *selection, const GPtrArray *team);
bool team_has(const GPtrArray *team, const Entry *entry);
GPtrArray *team_in_stage(const Selection *selection, const GPtrArray *team, EntryStage stage);
/* Suggestion. */
GPtrArray *team_suggestions(const Selection *selection, const GPtrArray *team);
Candidate *entry_candidate(const Selection *selection, Entry *entry);
/* Of the original's timed run. */
double entry_share(const Selection *selection, const Entry *entry);
/* Whether it has such a share, and its price promises a clear gain. */
bool entry_is_promising(const Selection *selection, const Entry *entry, double least_share);
/* Its knob `nest`, where that stands at "plain" and has the value; or NULL. */
const Knob *entry_plain_nest(const Entry *entry, const char *value);
/* Ends its trials. It leaves what is kept. */
void entry_drop(Selection *selection, Entry *entry, Finding finding);
/* Forgets how it has fared. */
void entry_reopen(Entry *entry);

/* ---- budget.c ---- */

/* Of the original's timed run. */
double budget_run_seconds(const Selection *selection);
/* The least that the last duel takes. */
double budget_for_ending(const Selection *selection);
/* The least that it takes to deliver a team that is not checked yet. */
double budget_for_delivery(const Selection *selection, const GPtrArray *team);
/* The seconds that may be spent before such a reserve. */
double budget_spare(const Selection *selection, double reserve);
/* Whether there is time for so many seconds. If not, the selection is late. */
bool budget_allows(Selection *selection, double seconds);
/* Lengthens --budget where the first trial, of so many seconds, does not fit into it. */
void budget_make_room_for_first(Selection *selection, double seconds);

/* ---- heats.c ---- */

/* Times teams until no untried entry promises a better one. What is then kept is not checked yet. */
bool heats_run(Selection *selection, GError **error);

/* ---- checks.c ---- */

/* A test of a team, which sets the finding. */
typedef bool TeamTest(Selection *selection, const GPtrArray *team, Finding *finding, GError **error);
/* Cuts a team down to one that passes, and drops the entries at fault. A test costs `seconds`, and goes ahead
 * only if `reserve` remains after it; the first always does. */
bool checks_sift(Selection *selection, GPtrArray *team, TeamTest *test, double seconds, double reserve,
                 GError **error);
/* Drops those of a team on which no compared result depends. */
bool checks_drop_unseen(Selection *selection, const GPtrArray *team, GError **error);
/* Checks what is kept. `*is_final` is false where some of it was dropped, so that others may take its place.
 */
bool checks_run(Selection *selection, bool *is_final, GError **error);

/* ---- duels.c ---- */

/* Tries the entries without timers one by one, each on top of those kept. */
bool duels_try_untimed(Selection *selection, GError **error);
/* Times what is kept against the original, and empties it if it does not stand. */
bool duels_time_whole(Selection *selection, Duel *duel, GError **error);

/* ---- selection.c ---- */

/* Searches the knobs of `turned`, which are part of `team`. */
bool selection_tune(Selection *selection, const GPtrArray *team, const GPtrArray *turned, GError **error);

#endif
