#include "plan/planner.h"

#include "base/each.h"

void plan_loop(Planner *planner, const Function *function)
{
    EACH (Loop, loop, function->loops) {
        Verdict *verdict = verdict_new(planner->arena);
        verdict_block(verdict, REASON_TOO_LARGE, "loops are not analysed");
        planner_block(planner, function, loop, loop->place, loop->work, verdict);
    }
}
