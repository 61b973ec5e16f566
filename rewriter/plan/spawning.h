/* A recursion while it is planned: which accesses its tasks make, and how they share each piece of storage.
 */
#ifndef CUTASK_PLAN_SPAWNING_H
#define CUTASK_PLAN_SPAWNING_H

#include "legal/calls.h"
#include "plan/recursion.h"

typedef struct {
    Planner *planner;
    Inquiry *inquiry;
    Region *region;
    RecursionPlan *plan;
    Grounds *grounds;
    Calls *calls;
    Region *whole;   /* use spawning_whole */
    double overhead; /* the work that the remedies add */
} Spawning;

/* ---- spawning.c ---- */

/* Gives each spawn the statements that use its result, and each access its piece. */
void spawning_sort(Spawning *spawning, int levels);
/* The spawn whose task makes an access; NULL for one of the spawning thread. */
Spawn *spawning_owner(const Spawning *spawning, const Access *access);
bool spawning_is_in_call(const Spawning *spawning, const SelfCall *call, const Node *node);
bool spawning_is_in_rest(const Spawning *spawning, const Spawn *spawn, const Node *node);
/* The region of the function's whole body; or NULL. */
Region *spawning_whole(Spawning *spawning);
/* The variable of a base that the function's first level declares; or NULL. */
const Variable *spawning_own_variable(const Base *base);
/* Whether storage of the function's own ends before the tasks are waited for. */
bool spawning_ends_before_wait(const Spawning *spawning, const Base *base);
void spawning_object_to(Spawning *spawning, const Access *first, const Access *second);
void spawning_object_to_end(Spawning *spawning, const Base *base);
/* Objects to text that would mean something else where the patch puts it. */
void spawning_check_text(Spawning *spawning);

/* ---- spawn_sharing.c ---- */

/* Chooses the remedies, and the clauses of each task. */
void spawn_sharing_choose(Spawning *spawning);

/* ---- spawn_state.c ---- */

/* Gives each task a copy of a search's state, if no sibling needs what it leaves there. */
bool spawn_state_copy(Spawning *spawning, const Base *base, Clash seen);
/* Likewise for a vector of numbers that the function gets by reference, with its elements. */
bool spawn_state_copy_container(Spawning *spawning, const Base *base);
/* Gives each task a variable of its own for a result that it folds. */
bool spawn_state_take_result(Spawning *spawning, const Base *base);

#endif
