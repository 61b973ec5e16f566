/* Each read of the variable lies in a call of a function that names it. If every such call, or every call of
 * each of its callers, writes the bytes before it reads them, then a value reaches no call that starts later.
 * That leaves the calls that are still under way, so none of those functions may lead to the routine. */
#include "facts/refill.h"

#include "base/each.h"
#include "base/limits.h"
#include "routine/callers.h"
#include "routine/summary.h"

Liveness refill_liveness(CoverageKind kind)
{
    return kind == COVERAGE_FULL ? LIVENESS_DEAD : kind == COVERAGE_FOLLOWS ? LIVENESS_UNSEEN : LIVENESS_LIVE;
}

bool function_names(const Function *function, const Variable *variable)
{
    EACH (Stmt, stmt, function->stmts)
        for (int i = -1; i < stmt->operand_count; i++) {
            const Operand *operand = i < 0 ? stmt->result : &stmt->operands[i];
            if (operand && operand->reference && operand->reference->variable == variable)
                return true;
        }
    return false;
}

static Liveness judge_call(Routine *routine, const Object *object)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GHashTable) reads = g_hash_table_new(NULL, NULL);
    EACH (Node, access, object->accesses)
        if (access->op == OP_LOAD)
            g_hash_table_add(reads, access);
    if (!g_hash_table_size(reads))
        return LIVENESS_DEAD;
    Region *region = region_of_call(arena, routine);
    EACH (Base, base, region->bases) {
        EACH (Access, access, base->object == object ? base->accesses : NULL)
            g_hash_table_remove(reads, access->node);
        /* A region lacks the reads of an error's report. */
        if (base->object == object && !g_hash_table_size(reads))
            return refill_liveness(coverage_of_first_use(region, base->accesses));
    }
    return LIVENESS_LIVE;
}

/* Whether one call reads what was there before. */
static Liveness at_call(Routine *routine, Object *object)
{
    if (!object->refill) {
        Liveness found = judge_call(routine, object);
        found = found == LIVENESS_UNSEEN && object->variable->type.bits ? LIVENESS_LIVE : found;
        object->refill = 1 + (int)MAX(found, routine->unknown_calls->len ? LIVENESS_UNSEEN : LIVENESS_DEAD);
    }
    return (Liveness)(object->refill - 1);
}

static bool can_call(const Routine *routine, const Function *function)
{
    EACH (Node, call, routine->unknown_calls)
        if (call->hazard == HAZARD_TOO_LARGE)
            return true;
    EACH (Frame, frame, routine->frames) {
        const Summary *summary = frame->is_summary ? summary_of(routine->routines, frame->function) : NULL;
        if ((frame->parent && frame->function == function) ||
            (summary && g_ptr_array_find(summary->functions, function, NULL)))
            return true;
    }
    return false;
}

static Liveness in_user(const Routine *own, const Function *function, const Variable *variable, int depth)
{
    Routine *routine = routine_of(own->routines, function);
    Object *object = routine ? routine_object(routine, variable) : NULL;
    if (!object || object->escapes || can_call(routine, own->function))
        return LIVENESS_LIVE;
    Liveness found = at_call(routine, object);
    if (found != LIVENESS_LIVE || routine == own || !callers_are_all_in_sight(routine) ||
        depth >= limit(LIMIT_READER_DEPTH) || function->callers->len > (guint)limit(LIMIT_CALLERS))
        return found;
    Liveness worst = LIVENESS_DEAD;
    EACH (Stmt, call, function->callers) {
        found = worst == LIVENESS_LIVE ? worst : in_user(own, call->block->function, variable, depth + 1);
        worst = MAX(worst, found);
    }
    return worst;
}

Liveness refill_after_return(Routine *routine, const Variable *variable)
{
    Routines *routines = routine->routines;
    if (variable->in_initializer ||
        (routines->outside && outside_user_of_variable(routines->outside, variable)))
        return LIVENESS_LIVE;
    Liveness worst = in_user(routine, routine->function, variable, 0);
    EACH (Function, function, routines->program->functions) {
        if (worst == LIVENESS_LIVE)
            break;
        Liveness found = function->is_opaque                  ? LIVENESS_LIVE
                         : function_names(function, variable) ? in_user(routine, function, variable, 0)
                                                              : LIVENESS_DEAD;
        worst = MAX(worst, found);
    }
    return worst;
}
