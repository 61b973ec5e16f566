#include "legal/admission.h"

#include "base/each.h"
#include "base/limits.h"
#include "profile/profile.h"

/* A loop in which the runs saw more flows than LIMIT_FLOWS is not looked at. Nor, past the budget of the
 * facts, is one with calls and less than this share. */
static const double least_share = 0.005, light_share = 0.02;
enum { SHOWN_FLOWS = 5 };

static bool is_editable(const Syntax *statement, Grounds *grounds)
{
    const Definition *definition = statement->definition;
    const char *at = grounds_where(grounds, definition, statement->span.begin);
    Reason *reason = NULL;
    if (source_has_openmp(statement))
        reason = grounds_block(grounds, REASON_ALREADY_PARALLEL,
                               "the code at %s is under OpenMP directives already", at);
    else if (statement->shares_span)
        reason = grounds_block(grounds, REASON_NOT_EDITABLE, "the statement at %s is part of a macro", at);
    else if (source_has_loop_pragma(statement))
        reason = grounds_block(grounds, REASON_NOT_EDITABLE,
                               "another pragma must stay right before the statement at %s", at);
    if (reason)
        reason_at(reason, definition, statement->span.begin, "this statement");
    return !reason;
}

/* A context that many call paths share does not tell which call of the user's leads into a header. */
static Place place_of_end(const Loop *loop, Site site)
{
    Place place = site_of_user(site).stmt->place;
    return place.file && !place.file->system ? place : loop->place;
}

/* What the runs saw is all that can be said of a loop that is not looked at. */
static void add_flows(const Loop *loop, Grounds *grounds)
{
    EACH (Dependence, flow, loop->carried) {
        if (flow->kind != DEPENDENCE_RAW || grounds->reasons->len >= SHOWN_FLOWS)
            continue;
        Place source = place_of_end(loop, flow->source), sink = place_of_end(loop, flow->sink);
        Reason *reason = grounds_block(
            grounds, REASON_CARRIED_VALUE, "`%s' is written at %s and read at %s in a later iteration",
            flow->data, place_text(grounds->arena, source), place_text(grounds->arena, sink));
        reason->variable = flow->data;
        reason->ends[0] = (ReasonEnd){source, NULL, "written here"};
        reason->ends[1] = (ReasonEnd){sink, NULL, "read here"};
        reason->dependence = flow;
    }
}

static Region *refuse_at_limit(const Loop *loop, Limit passed, Grounds *grounds)
{
    add_flows(loop, grounds);
    grounds_block_at_limit(grounds, passed, "the loop, with the code around it,");
    return NULL;
}

static bool has_calls(const Syntax *statement)
{
    EACH (Stmt, stmt, statement->definition->function->stmts)
        if (stmt->callee && (stmt->callee->function || stmt->callee->kind != OPERAND_FUNCTION) &&
            source_span_holds(statement->definition, statement->span, stmt->place))
            return true;
    return false;
}

Region *admit_loop(Checker *checker, const Loop *loop, Grounds *grounds)
{
    g_autoptr(GError) error = NULL;
    const Definition *definition = source_definition(checker->sources, loop->function, &error);
    const Syntax *statement = definition && loop->is_statement ? source_loop(definition, loop) : NULL;
    if (!statement) {
        add_flows(loop, grounds);
        grounds_block(grounds, REASON_NOT_EDITABLE, "%s",
                      error ? error->message : "the loop is not written as a for, while or do statement");
        return NULL;
    }
    if (!is_editable(statement, grounds))
        return NULL;
    int flows = 0;
    EACH (Dependence, dependence, loop->carried)
        flows += dependence->kind == DEPENDENCE_RAW;
    if (flows > limit(LIMIT_FLOWS))
        return refuse_at_limit(loop, LIMIT_FLOWS, grounds);
    if (checker->routines->node_count >= limit(LIMIT_ALL_NODES) &&
        loop->work < least_share * checker->program->work && has_calls(statement))
        return refuse_at_limit(loop, LIMIT_ALL_NODES, grounds);
    Routine *routine = routine_of(checker->routines, loop->function);
    const RoutineLoop *own = routine ? routine_loop(routine, loop) : NULL;
    if (!own || !own->latch || !own->preheader) {
        grounds_block(grounds, REASON_NON_LOCAL_JUMP, "the jumps of %s() do not form plain loops",
                      loop->function->name);
        return NULL;
    }
    Region *region = region_of_loop(checker->scratch, routine, own, statement);
    if (evidence_is_too_large(region))
        return refuse_at_limit(loop, evidence_passed_limit(region), grounds);
    if (loop->work < light_share * checker->program->work &&
        region->accesses->len > (guint)limit(LIMIT_LIGHT_ACCESSES))
        return refuse_at_limit(loop, LIMIT_LIGHT_ACCESSES, grounds);
    g_hash_table_insert(checker->regions, (void *)loop, region);
    return region;
}
