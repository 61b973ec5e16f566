/* How suggestions relate to each other, and what they are worth. */
#include "plan/price.h"

#include "base/each.h"

const char *evidence_name(Evidence evidence)
{
    static const char *const names[] = {"proved", "guarded", "observed", "doubtful"};
    return names[evidence];
}

const char *suggestion_kind_name(SuggestionKind kind)
{
    static const char *const names[] = {"loop", "sections", "dataflow", "recursion", "pipeline"};
    return names[kind];
}

bool suggestion_is_usable(const Suggestion *suggestion)
{
    return suggestion->evidence != EVIDENCE_DOUBTFUL || suggestion->assumed;
}

static bool lies_over(const Suggestion *suggestion, const SourceFile *file, Span span)
{
    return suggestion->definition->file == file && suggestion->span.begin < span.end &&
           span.begin < suggestion->span.end;
}

/* By a call that the code names, whether a run made it or not. */
static bool can_call(const Suggestion *outer, const Function *function)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, (Function *)function);
    EACH (Function, callee, pending)
        EACH (Stmt, call, callee->callers) {
            if (call->block->function == outer->function &&
                source_span_holds(outer->definition, outer->span, call->place))
                return true;
            array_add_once(pending, call->block->function);
        }
    return false;
}

/* `a` gives each thread a copy of what `b` shares, touches more than `b` has allowed for, or edits a
 * statement that `b` moves or reduces. */
static bool undermines(const Suggestion *a, const Suggestion *b)
{
    EACH (Variable, variable, a->thread_private)
        if (g_ptr_array_find(b->statics, variable, NULL) &&
            !g_ptr_array_find(b->thread_private, variable, NULL))
            return true;
    EACH (Declaration, edit, a->far_edits)
        if (lies_over(b, edit->file, edit->span))
            return true;
    if (a->draws_by_thread && (can_call(a, b->function) || suggestion_encloses(a, b)))
        return true;
    return a->overreaches && (can_call(b, a->function) || suggestion_encloses(b, a));
}

bool suggestions_clash(const Suggestion *a, const Suggestion *b)
{
    return lies_over(a, b->definition->file, b->span) || undermines(a, b) || undermines(b, a);
}

bool suggestion_calls_into(const Suggestion *outer, const Context *context)
{
    for (; context->parent; context = context->parent)
        if (context->parent->function == outer->function && context->call &&
            source_span_holds(outer->definition, outer->span, context->call->place))
            return true;
    return false;
}

double suggestion_part_inside(const Suggestion *outer, const Suggestion *inner)
{
    if (outer->definition->file == inner->definition->file && outer->span.begin <= inner->span.begin &&
        inner->span.end <= outer->span.end)
        return outer != inner;
    double inside = 0, all = 0;
    EACH (Context, context, inner->function->contexts) {
        all += context->work + 1;
        inside += suggestion_calls_into(outer, context) ? context->work + 1 : 0;
    }
    return inside ? inside / all : 0;
}

bool suggestion_encloses(const Suggestion *outer, const Suggestion *inner)
{
    return suggestion_part_inside(outer, inner) > 0;
}

double suggestion_speedup(const Suggestion *suggestion, int threads)
{
    RegionPrice price = price_of(suggestion);
    return price_speedup(&price, threads);
}

double suggestion_saving(const Suggestion *suggestion, int threads)
{
    return suggestion->share * (1 - 1 / suggestion_speedup(suggestion, threads));
}

/* In half steps: a call of an algorithm lies inside the loops around it, and outside those of its lambda. */
static int depth_of(const Suggestion *suggestion)
{
    const Loop *loop = suggestion->loop;
    int depth = !loop;
    EACH (Stmt, stmt, loop ? NULL : suggestion->function->stmts)
        if (stmt->callee && source_span_holds(suggestion->definition, suggestion->span, stmt->place))
            loop = stmt->block->loop;
    for (; loop; loop = loop->parent)
        depth += 2;
    return depth;
}

/* Loops before all else, and the outer before the inner. The sort is stable, so savings break ties. */
static int by_precedence(gconstpointer a, gconstpointer b)
{
    const Suggestion *first = *(Suggestion *const *)a, *second = *(Suggestion *const *)b;
    if (first->kind != KIND_LOOP || second->kind != KIND_LOOP)
        return (second->kind == KIND_LOOP) - (first->kind == KIND_LOOP);
    return depth_of(first) - depth_of(second);
}

/* Whether the loops inside it have little of its work, as one that makes a pipeline's input does. In a
 * recursion, a loop that is too short to gain counts for nothing. */
static bool outweighs_its_loops(const Plan *plan, const Suggestion *outer)
{
    enum { LEAD = 4 };
    bool is_recursion = outer->kind == KIND_RECURSION, has_loop = false;
    double inside = 0, speedup = suggestion_speedup(outer, 2);
    if (outer->kind == KIND_LOOP || !suggestion_is_usable(outer) || (speedup <= 1 && !is_recursion))
        return false;
    EACH (Suggestion, loop, plan->suggestions) {
        if (loop->kind != KIND_LOOP || !suggestion_is_usable(loop))
            continue;
        double work = loop->work * suggestion_part_inside(outer, loop);
        has_loop |= work > 0;
        inside += is_recursion && suggestion_speedup(loop, 2) < MIN(speedup, 1) ? 0 : work;
    }
    return has_loop && LEAD * inside < outer->work;
}

static bool is_outweighed(const GPtrArray *weighty, const Suggestion *loop)
{
    double inside = 0;
    EACH (Suggestion, outer, loop->kind == KIND_LOOP ? weighty : NULL)
        inside += suggestion_part_inside(outer, loop);
    return inside > 0.5;
}

static void choose_if_fits(GPtrArray *chosen, Suggestion *candidate, bool may_nest)
{
    /* Tasks of a few instructions each have no gain at all, however many threads there are. */
    bool fits = suggestion_is_usable(candidate) &&
                (candidate->kind != KIND_SECTIONS || candidate->overhead < 2 * candidate->work);
    EACH (Suggestion, taken, chosen)
        fits = fits && !suggestions_clash(candidate, taken) &&
               ((may_nest && taken->kind == KIND_LOOP) ||
                !(suggestion_encloses(candidate, taken) || suggestion_encloses(taken, candidate)));
    if (fits)
        g_ptr_array_add(chosen, candidate);
}

GPtrArray *plan_choose_all(const Plan *plan)
{
    g_autoptr(GPtrArray) candidates = g_ptr_array_copy(plan->suggestions, NULL, NULL),
                         weighty = g_ptr_array_new();
    GPtrArray *chosen = g_ptr_array_new();
    g_ptr_array_sort(candidates, by_precedence);
    EACH (Suggestion, candidate, candidates)
        if (outweighs_its_loops(plan, candidate))
            g_ptr_array_add(weighty, candidate);
    for (int is_late = 0; is_late < 2; is_late++)
        EACH (Suggestion, candidate, candidates)
            if (is_outweighed(weighty, candidate) == is_late)
                choose_if_fits(chosen, candidate, candidate->kind == KIND_LOOP);
    return chosen;
}

int suggestions_by_saving(gconstpointer a, gconstpointer b, gpointer threads)
{
    double first = suggestion_saving(*(const Suggestion *const *)a, GPOINTER_TO_INT(threads));
    double second = suggestion_saving(*(const Suggestion *const *)b, GPOINTER_TO_INT(threads));
    return (first < second) - (first > second);
}
