/* The patterns of loops whose generator cannot jump ahead. Each plans a parallel loop or a pipeline once
 * more, with a remedy of legal/draws.h. What stays blocked has been reported already. */
#include "plan/loop.h"

#include "base/each.h"
#include "legal/draws.h"
#include "plan/pipeline.h"

/* One thread draws, so with more of the work than this there, two would gain little. */
static const double most_drawn = 0.6;

typedef void Replanner(Planner *planner, const Loop *loop, Region *region);

/* Takes the result out of the plan; NULL for none. A reseeded patch must give one result on any threads, so
 * it reorders no sum unasked. */
static Suggestion *plan_with(Planner *planner, Region *region, const Draws *draws, Replanner *replan)
{
    Checker *checker = planner->checker;
    Plan *plan = planner->plan;
    guint suggested = plan->suggestions->len, blocked = plan->blocked->len;
    bool exact_fp = checker->exact_fp;
    checker->draws = draws;
    checker->drawing = region;
    checker->exact_fp |= draws->reseeds && !checker->reorder_fp;
    replan(planner, region->loop->loop, region);
    checker->drawing = NULL;
    checker->exact_fp = exact_fp;
    g_ptr_array_set_size(plan->blocked, (gint)blocked);
    return plan->suggestions->len > suggested ? g_ptr_array_steal_index(plan->suggestions, suggested) : NULL;
}

static void claim_edit(Planner *planner, Suggestion *suggestion, const Definition *definition, Span span)
{
    Declaration *edit = ARENA_NEW(planner->arena, Declaration);
    *edit = (Declaration){definition->file, span};
    g_ptr_array_add(suggestion->far_edits, edit);
}

static void admit(Planner *planner, Suggestion *suggestion, const Draws *draws)
{
    suggestion->draws = draws;
    suggestion->draws_by_thread = true;
    suggestion->construct = arena_printf(planner->arena, "%s, %s", suggestion->construct,
                                         draws->reseeds ? "reseeded" : "drawn ahead");
    EACH (DrawSite, site, draws->sites)
        claim_edit(planner, suggestion, site->definition,
                   site->callee.end ? site->callee : site->definition->span);
    if (draws->generator)
        claim_edit(planner, suggestion, draws->generator, draws->generator->span);
    g_ptr_array_add(planner->plan->suggestions, suggestion);
}

/* A fold writes a statement with several terms anew, and would not redirect a call in it. */
static bool folds_over_site(const LoopPlan *plan, const Draws *draws)
{
    EACH (Share, share, plan->sharing->shares)
        EACH (FoldUpdate, update, share->fold_updates)
            EACH (DrawSite, site, update->terms->len > 1 ? draws->sites : NULL)
                if (site->definition->file == plan->header->statement->definition->file &&
                    update->span.begin <= site->callee.begin && site->callee.begin < update->span.end)
                    return true;
    return false;
}

/* After an exception that is caught, the generator would be ahead, or a stream still be set. A log of
 * updates takes the iterations in rounds of its own. */
static Suggestion *plan_parallel_for(Planner *planner, Region *region, const Draws *draws)
{
    Suggestion *suggestion = plan_with(planner, region, draws, loop_plan_turns);
    const LoopPlan *plan = suggestion ? suggestion->detail : NULL;
    return plan && !plan->sharing->catches && !plan->sharing->deferred && !plan->header->gathers &&
                   !plan->header->turns.has_laps && !folds_over_site(plan, draws) &&
                   suggestion->evidence != EVIDENCE_DOUBTFUL
               ? suggestion
               : NULL;
}

/* A pipeline draws in its first stage while the others work. */
static bool has_better_pipeline(const Planner *planner, const Suggestion *own)
{
    int threads = planner->plan->options.threads;
    EACH (Suggestion, other, planner->plan->suggestions)
        if (other->loop == own->loop && other->evidence != EVIDENCE_DOUBTFUL &&
            suggestion_speedup(other, threads) >= 0.95 * suggestion_speedup(own, threads))
            return true;
    return false;
}

static Region *region_of(Planner *planner, const Loop *loop)
{
    Region *region =
        planner_focus_holds(planner->focus, loop) ? planner_sequential_loop(planner, loop) : NULL;
    return region && !source_recurses(region->statement->definition, region->statement->definition->span)
               ? region
               : NULL;
}

/* One call of libc's cannot serve both remedies, so --reseed takes all of them. */
void plan_drawn(Planner *planner, const Function *function)
{
    bool reseeds = planner->plan->options.reseed;
    EACH (Loop, loop, function->loops) {
        Region *region = region_of(planner, loop);
        if (!region)
            continue;
        Draws *draws = reseeds ? draws_reseeded(evidence_open(planner->checker, region)) : NULL;
        draws = draws ? draws : draws_ahead(evidence_open(planner->checker, region));
        if (!draws || draws->work > most_drawn * loop->work ||
            (reseeds && !draws->reseeds && draws->sites->len))
            continue;
        Suggestion *suggestion = plan_parallel_for(planner, region, draws);
        if (suggestion)
            suggestion->serial += draws->work;
        if (suggestion && (draws->reseeds || !has_better_pipeline(planner, suggestion)))
            admit(planner, suggestion, draws);
    }
}

/* The call of a split statement ends one stage, and the rest opens the next. */
static int stage_of(const Region *region, const PipelinePlan *plan, const Node *node)
{
    EACH (Cargo, cargo, plan->cargo)
        if (cargo->kind == CARGO_RESULT && region_span_holds(region, cargo->statement->span, node))
            return piece_first(cargo->saves) + !region_span_holds(region, cargo->call->span, node);
    for (guint i = 0; i < plan->stages->len; i++)
        EACH (Syntax, statement, ((const StagePlan *)plan->stages->pdata[i])->task->statements)
            if (region_span_holds(region, statement->span, node))
                return (int)i;
    return 0;
}

/* An item's stream lasts through one task. An iteration that the first stage skips would get no number. */
static bool draws_in_one_task(const Region *region, const PipelinePlan *plan, Draws *draws)
{
    draws->stage = stage_of(region, plan, ((const Access *)draws->accesses->pdata[0])->node);
    EACH (Access, access, draws->accesses)
        if (stage_of(region, plan, access->node) != draws->stage)
            return false;
    return draws->stage > 0 && !((const StagePlan *)plan->stages->pdata[0])->continues &&
           !((const StagePlan *)plan->stages->pdata[draws->stage])->is_sequential;
}

void plan_drawn_stages(Planner *planner, const Function *function)
{
    EACH (Loop, loop, planner->plan->options.reseed ? function->loops : NULL) {
        Region *region = region_of(planner, loop);
        Draws *draws = region ? draws_reseeded(evidence_open(planner->checker, region)) : NULL;
        Suggestion *suggestion = draws ? plan_with(planner, region, draws, pipeline_plan_loop) : NULL;
        if (suggestion && suggestion->evidence != EVIDENCE_DOUBTFUL &&
            draws_in_one_task(region, suggestion->detail, draws))
            admit(planner, suggestion, draws);
    }
}
