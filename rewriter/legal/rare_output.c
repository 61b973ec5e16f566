/* Each thread takes one block of iterations, and shows where it starts and how many of them have ended. A
 * statement that prints first waits until those counts add up to all that lies before its own block. So it
 * runs after all output of earlier iterations, and before any of later ones. The earliest iteration that has
 * not ended never waits, so all go on. Nothing rests on what a thread does after its block, where a library
 * may make it wait for the others to combine a reduction.
 *
 * - An error that the input causes waits too. So nothing that the original printed before it is lost, and no
 *   later iteration prints, since this one never ends. An exception that is carried out of the loop would let
 *   them, and is refused.
 * - A thread must not wait while it holds what an earlier iteration needs. The only lock that a region can
 * take is that of a static variable's initialization.
 * - The wait finds its loop through a variable of the thread. So the loop may run neither inside itself, nor
 *   inside another region.
 * - Outside the loop the wait does nothing, so the statement's other callers do not change. */
#include "legal/rare_output.h"

#include "base/each.h"
#include "legal/remedy.h"
#include "profile/profile.h"
#include "routine/operands.h"
#include "routine/summary.h"

/* The patch is long, and edits other functions. */
enum { LEAST_WORK_OF_ENTRY = 1000000 };

static bool add_wait(Inquiry *inquiry, const Stmt *stmt, GPtrArray *waits)
{
    const Function *function = stmt->block->function;
    const Definition *definition =
        stmt->block->count ? NULL : source_definition(inquiry->checker->sources, function, NULL);
    const Syntax *statement = definition ? source_statement_at(definition, stmt->place) : NULL;
    if (!statement || statement->shares_span || source_is_c99_inline(definition) ||
        (statement->kind != SYNTAX_EXPRESSION && statement->kind != SYNTAX_RETURN &&
         !(statement->in_macro && statement->kind != SYNTAX_DECLARATION)))
        return false;
    /* All of a macro's code has one place, and its test may well have run. */
    EACH (Stmt, other, function->stmts)
        if (other->block->count && other->kind != STMT_PHI &&
            source_span_holds(definition, statement->span, other->place))
            return false;
    array_add_once(waits, statement);
    return true;
}

static bool wait_before(Inquiry *inquiry, const Node *node, GPtrArray *waits)
{
    const Stmt *stmt = node->stmt;
    for (const Frame *frame = node->frame; frame->parent && function_is_system(frame->function);
         frame = frame->parent)
        stmt = frame->call;
    if (!node->effect || node_is_of_library(node))
        return stmt && add_wait(inquiry, stmt, waits);
    g_autoptr(GList) stmts = node_stmts(node);
    for (const GList *each = stmts; each; each = each->next)
        if (!add_wait(inquiry, each->data, waits))
            return false;
    return stmts != NULL;
}

static bool wait_before_failure(Inquiry *inquiry, const Failure *failure, GPtrArray *waits)
{
    EACH (Node, node, failure->entry->nodes)
        if (node->stmt && node->stmt->place.file && node->stmt->kind != STMT_PHI &&
            node->stmt->kind != STMT_CLOBBER)
            return wait_before(inquiry, node, waits);
    return false;
}

static bool can_wait(const Inquiry *inquiry)
{
    const Region *region = inquiry->region;
    const Loop *loop = region->loop->loop;
    for (int order = region->loop->header->order; order <= region->loop->last; order++)
        EACH (Node, node, ((RoutineBlock *)region->routine->blocks->pdata[order])->nodes)
            if ((node->folded && !node->folded->parent) ||
                (node->library && g_str_equal(node->library->name, "__cxa_guard_acquire")))
                return false;
    return !inquiry->catches && loop->work >= (double)LEAST_WORK_OF_ENTRY * (double)loop->entries &&
           !source_is_c99_inline(region->statement->definition);
}

/* A guard on a flag is shorter. */
static bool needs_wait(Inquiry *inquiry, const Base *base)
{
    bool is_ruled_out = true;
    if (!base->object || base->object->kind != OBJECT_STATE || !g_str_equal(base->name, "stdout"))
        return false;
    EACH (Access, access, base->accesses) {
        if (node_runs(access->node))
            return false;
        is_ruled_out =
            is_ruled_out && evidence_rules_out(inquiry, access->node, grounds_new(inquiry->region->arena));
    }
    return !is_ruled_out;
}

void rare_output_share(Inquiry *inquiry, Sharing *sharing)
{
    EACH (Base, base, inquiry->region->bases) {
        /* Appends and logs need other schedules. */
        if (sharing->appends || sharing->deferred || !needs_wait(inquiry, base) || !can_wait(inquiry))
            continue;
        GPtrArray *waits = arena_list(inquiry->checker->arena);
        EACH (Access, access, base->accesses)
            if (!wait_before(inquiry, access->node, waits))
                return;
        EACH (Failure, failure, inquiry->failures)
            if (failure->kind == FAILURE_INPUT && !wait_before_failure(inquiry, failure, waits))
                return;
        sharing->waits = waits;
        sharing->needs_order = sharing->needs_blocks = sharing->overreaches = true;
        remedy_apply(inquiry, REMEDY_WAIT, base->accesses, NULL);
    }
}
