/* Decides, base by base, whether storage is shared, an induction, an accumulator or scratch. */
#include "legal/sharing.h"

#include "base/each.h"
#include "base/limits.h"
#include "facts/control.h"
#include "facts/coverage.h"
#include "facts/liveness.h"
#include "facts/route.h"
#include "legal/remedy.h"
#include "spell/spell.h"

Share *sharing_new_share(Inquiry *inquiry, ShareKind kind)
{
    Arena *arena = inquiry->checker->arena;
    Share *share = ARENA_NEW(arena, Share);
    *share = (Share){.kind = kind,
                     .mentions = arena_list(arena),
                     .declarations = arena_list(arena),
                     .companions = arena_list(arena)};
    return share;
}

static const Base *base_of(const GPtrArray *accesses)
{
    return ((const Access *)accesses->pdata[0])->base;
}

static const Access *first_write(const GPtrArray *accesses)
{
    EACH (Access, access, accesses)
        if (access->writes)
            return access;
    return NULL;
}

static bool adopt(Inquiry *inquiry, Sharing *sharing, Share *share, const GPtrArray *accesses,
                  const Grounds *grounds)
{
    static const RemedyKind remedies[] = {[SHARE_COUNTER] = REMEDY_INDUCTION,
                                          [SHARE_INDUCTION] = REMEDY_INDUCTION,
                                          [SHARE_SCRATCH] = REMEDY_COPY,
                                          [SHARE_REDUCTION] = REMEDY_REDUCTION,
                                          [SHARE_WINNER] = REMEDY_WINNER};
    g_ptr_array_add(sharing->shares, share);
    remedy_apply(inquiry, share->home == HOME_ATOMIC ? REMEDY_ATOMIC : remedies[share->kind], accesses,
                 grounds);
    if (share->variable && (share->home == HOME_CLAUSE || share->home == HOME_THREAD))
        inquiry->stacked += share->variable->size;
    if (share->home == HOME_HEAP &&
        g_regex_match_simple("\\b([2-9]|\\d\\d+)\\b", share->length, G_REGEX_RAW, 0))
        grounds_note(
            inquiry->grounds,
            "the length of each copy of `%s' holds a number, which will not follow a macro that you change",
            share->name);
    sharing->needs_iteration |= share->copy_out && share->home == HOME_CLAUSE;
    return true;
}

static Reason *blame(Inquiry *inquiry, Reason *reason, const Access *access, const char *label)
{
    reason->variable = arena_strdup(inquiry->checker->arena, spell_access(inquiry->region->arena, access));
    reason->ends[0] = evidence_end(inquiry, access->node, label);
    return reason;
}

/* ---- Counters and inductions ---- */

static bool share_counter(Inquiry *inquiry, Sharing *sharing, const Base *base)
{
    Share *share = sharing_new_share(inquiry, SHARE_COUNTER);
    share->variable = base->object->variable;
    share->name = share->variable->name;
    share->copy_out = source_sees(inquiry->region->statement, share->variable) &&
                      liveness_after(inquiry->region, base) != LIVENESS_DEAD;
    return route_of(inquiry->region, base->accesses).kind == ROUTE_VARIABLE &&
           adopt(inquiry, sharing, share, base->accesses, NULL);
}

static bool share_induction(Inquiry *inquiry, Sharing *sharing, const Base *base)
{
    Region *region = inquiry->region;
    const Variable *variable = base->object ? base->object->variable : NULL;
    if (!variable || !variable->name || (variable->is_enum && region->routine->function->unit->cxx) ||
        variable->is_reference || route_of(region, base->accesses).kind != ROUTE_VARIABLE)
        return false;
    const Node *phi =
        routine_value_at(region->routine, base->object, 0, variable->type, (Point){region->loop->header, 0});
    const Poly *step = phi && phi->block == region->loop->header ? region_step(region, phi) : NULL;
    if (variable->type.kind == TYPE_POINTER)
        step = poly_divide(region->arena, step, poly_constant(region->arena, MAX(variable->element_size, 1)));
    const char *text = step && variable->element_size >= 0 ? spell_value(region, step) : NULL;
    if (!text || !step->count)
        return false;
    Share *share = sharing_new_share(inquiry, SHARE_INDUCTION);
    share->variable = variable;
    share->name = variable->name;
    share->step = arena_strdup(inquiry->checker->arena, text);
    share->copy_out = true;
    return adopt(inquiry, sharing, share, base->accesses, NULL);
}

/* ---- Reductions ---- */

/* The accesses of a base, in groups that plainly share no byte. */
static GPtrArray *cells_of(Region *region, const Base *base)
{
    GPtrArray *cells = arena_list(region->arena);
    if (base->accesses->len > (guint)limit(LIMIT_FIELD_ACCESSES) ||
        (base->object && base->object->in_register)) {
        g_ptr_array_add(cells, base->accesses);
        return cells;
    }
    EACH (Access, access, base->accesses) {
        GPtrArray *own = arena_list(region->arena);
        for (guint i = cells->len; i-- > 0;) {
            bool meets = false;
            EACH (Access, other, (GPtrArray *)cells->pdata[i])
                meets = meets || (!overlap_plainly_apart(region, access->offset, access->size, other) &&
                                  !overlap_plainly_apart(region, other->offset, other->size, access));
            if (meets)
                g_ptr_array_extend(own, g_ptr_array_steal_index(cells, i), NULL, NULL);
        }
        g_ptr_array_add(own, access);
        g_ptr_array_add(cells, own);
    }
    return cells;
}

static GPtrArray *cell_with(Region *region, const Node *store)
{
    EACH (Access, access, region->accesses)
        EACH (GPtrArray, cell, access->node == store ? cells_of(region, access->base) : NULL)
            if (g_ptr_array_find(cell, access, NULL))
                return cell;
    return NULL;
}

static bool name_copy(Inquiry *inquiry, const GPtrArray *cell, Share *share, Grounds *grounds)
{
    Arena *arena = inquiry->checker->arena;
    const Syntax *statement = inquiry->region->statement;
    if (!cell || !evidence_is_alone(inquiry, cell, grounds) || !home_for_scalar(inquiry, cell, share))
        return false;
    if (share->home == HOME_TEMPORARY)
        return true;
    share->original = share->name;
    share->name = source_fresh_name(statement->definition, arena_printf(arena, "my_%s", share->original));
    share->declarator = source_declarator(statement, share->variable, share->name);
    EACH (Expression, mention, source_mentions(statement, share->variable)) {
        if (mention->written.begin == mention->written.end)
            return false;
        g_ptr_array_add(share->mentions, (Span *)&mention->written);
    }
    return share->declarator != NULL;
}

/* Each thread finds its own winner, and notes the iteration, so that the same one wins a tie. */
static bool share_winner(Inquiry *inquiry, Sharing *sharing, const GPtrArray *cell,
                         const Reduction *reduction)
{
    Region *region = inquiry->region;
    Grounds *grounds = grounds_new(inquiry->checker->arena);
    Share *share = sharing_new_share(inquiry, SHARE_WINNER);
    GPtrArray *all = arena_list(region->arena);
    const Node *store = first_write(cell)->node;
    const Syntax *update = source_statement_at(region->statement->definition, node_root(store)->place);
    if (store->frame->parent || !update || update->kind != SYNTAX_EXPRESSION || update->shares_span ||
        !name_copy(inquiry, cell, share, grounds))
        return false;
    EACH (Node, companion, reduction->companions) {
        Share *part = sharing_new_share(inquiry, SHARE_SCRATCH);
        GPtrArray *accesses = cell_with(region, companion);
        if (!name_copy(inquiry, accesses, part, grounds))
            return false;
        g_ptr_array_add(share->companions, part);
        g_ptr_array_extend(all, accesses, NULL, NULL);
    }
    g_ptr_array_extend(all, (GPtrArray *)cell, NULL, NULL);
    share->symbol = reduction->symbol;
    share->last_wins = reduction->last_wins;
    share->update = update->span;
    return sharing->needs_order = adopt(inquiry, sharing, share, all, grounds);
}

static bool share_reduction(Inquiry *inquiry, Sharing *sharing, const GPtrArray *cell, const Node **misuse)
{
    const Access *store = first_write(cell);
    const Reduction *reduction = reduction_of(inquiry->region, cell, misuse);
    Grounds *grounds = grounds_new(inquiry->checker->arena);
    if (!reduction || !evidence_is_alone(inquiry, cell, grounds))
        return false;
    if (reduction->companions->len)
        return share_winner(inquiry, sharing, cell, reduction);
    Share *share = sharing_new_share(inquiry, SHARE_REDUCTION);
    share->symbol = reduction->symbol;
    if (!home_for_reduction(inquiry, cell, reduction->type, share) && !home_for_atomics(inquiry, cell, share))
        return false;
    const char *name = spell_access(inquiry->region->arena, store);
    if (reduction->reorders_fp && inquiry->checker->exact_fp)
        blame(inquiry,
              grounds_block(grounds, REASON_INEXACT_SUM,
                            "the terms of `%s' at %s would be combined in another order", name,
                            evidence_where(inquiry, store->node)),
              store, "combined here");
    if (reduction->reorders_fp)
        grounds_note(grounds,
                     "the terms of `%s' are combined in another order, so its last digits may change", name);
    grounds->reorders_fp = reduction->reorders_fp;
    EACH (Access, access, share->home == HOME_ATOMIC ? cell : NULL)
        sharing->overhead += access->writes ? COST_OF_ATOMIC * (double)node_runs(access->node) : 0;
    if (share->variable && share->variable->rank && share->variable->size > 0)
        sharing->work_per_thread += (double)share->variable->size;
    return adopt(inquiry, sharing, share, cell, grounds);
}

/* ---- Scratch ---- */

/* A static variable of a callee holds only its initializer, which each thread's copy has too, and what
 * earlier calls left there. Where each write ran in the region, the runs would have seen a use of that. */
static bool is_callees_own(const Region *region, const GPtrArray *accesses)
{
    const Object *object = base_of(accesses)->object;
    const Function *owner = object && object->variable->is_static ? object->variable->function : NULL;
    EACH (Access, access, accesses)
        if (access->writes && !node_runs(access->node))
            return false;
    return owner && owner != region->routine->function;
}

bool sharing_is_scratch(Inquiry *inquiry, const GPtrArray *accesses, Grounds *grounds, bool *copy_in)
{
    Region *region = inquiry->region;
    const Base *base = base_of(accesses);
    if (base->atom->depth > DEPTH_FIXED || (base->object && !base->object->variable) ||
        observed_flow(inquiry, accesses))
        return false;
    EACH (Access, access, accesses)
        if (access->node->stream || access->node->frees)
            return false;
    Coverage coverage = coverage_of(region, accesses);
    if (coverage.kind == COVERAGE_EXPOSED ||
        (coverage.kind == COVERAGE_VARIES && base->object && base->object->variable->type.bits) ||
        !evidence_is_alone(inquiry, accesses, grounds))
        return false;
    *copy_in = coverage.kind != COVERAGE_FULL && liveness_is_set_before(region, base) &&
               !(coverage.kind == COVERAGE_FOLLOWS && is_callees_own(region, accesses));
    if (coverage.kind == COVERAGE_FOLLOWS)
        evidence_observe_scratch(inquiry, grounds, base);
    if (coverage.kind == COVERAGE_VARIES)
        blame(inquiry,
              grounds_doubt(grounds, REASON_SCRATCH_EXTENT,
                            "`%s' is read at %s, where this iteration may not have written it", base->name,
                            evidence_where(inquiry, coverage.read->node)),
              coverage.read, "read here");
    return true;
}

/* Whether the passes start by writing different parts, as they do of a result. */
static bool moves_with_pass(Region *region, const GPtrArray *accesses)
{
    return poly_has(first_write(accesses)->offset, region_counter(region, region->loop));
}

static bool runs_saw_reuse(Inquiry *inquiry, const Base *base)
{
    EACH (Observed, observed, observed_dependences(inquiry, WHEN_LATER_PASS))
        if (observed->sink->base == base)
            return true;
    return false;
}

/* What no pass writes in one entry of the loop, one may have written in the entry before. */
static bool may_read_last_entry(Region *region, const Base *base)
{
    bool is_renewed =
        (base->object && base->object->frame) || strcmp(region->routine->function->symbol, "main") == 0;
    return (region->loop->parent || !is_renewed) &&
           coverage_of(region, base->accesses).kind == COVERAGE_OR_FIXED;
}

/* A conditional lastprivate notices no store through a pointer. */
static bool is_assigned_by_name(const Base *base)
{
    EACH (Access, access, base->accesses)
        if (access->writes && !base->object->in_register &&
            !(access->node->reference && access->node->reference->variable))
            return false;
    return true;
}

static void settle_last_value(Inquiry *inquiry, const Base *base, Share *share, Grounds *grounds)
{
    Region *region = inquiry->region;
    const Access *store = first_write(base->accesses);
    Liveness liveness = liveness_after(region, base);
    bool is_scalar = share->variable && share->variable->type.bits && base->object;
    if (liveness == LIVENESS_DEAD && may_read_last_entry(region, base))
        liveness = LIVENESS_UNSEEN;
    if (liveness == LIVENESS_DEAD)
        return;
    bool is_uniform = coverage_is_uniform(region, base->accesses);
    if (share->home == HOME_CLAUSE && (is_uniform || (is_scalar && is_assigned_by_name(base)))) {
        share->copy_out = true;
        share->conditional = !is_uniform;
        share->copy_in = liveness_is_set_before(region, base) || share->variable->is_class;
    } else if (liveness == LIVENESS_UNSEEN) {
        evidence_observe_scratch(inquiry, grounds, base);
    } else {
        blame(inquiry,
              grounds_doubt(grounds, REASON_LAST_VALUE,
                            "what is written to `%s' at %s can be read after the loop", base->name,
                            evidence_where(inquiry, store->node)),
              store, "written here");
    }
}

static bool share_scratch(Inquiry *inquiry, Sharing *sharing, const Base *base)
{
    Grounds *grounds = grounds_new(inquiry->checker->arena);
    Share *share = sharing_new_share(inquiry, SHARE_SCRATCH);
    bool is_read = false;
    EACH (Access, access, base->accesses)
        is_read |= !access->writes;
    bool is_scalar = base->object && base->object->variable && base->object->variable->type.bits;
    /* What is only written is a result, unless it is one variable. */
    if ((!is_read && !is_scalar && !(base->object && coverage_is_uniform(inquiry->region, base->accesses))) ||
        !sharing_is_scratch(inquiry, base->accesses, grounds, &share->copy_in))
        return false;
    const Access *store = first_write(base->accesses);
    bool is_reused = runs_saw_reuse(inquiry, base);
    /* The runs cannot vouch for scratch that they never saw reused. */
    if (!is_reused && !is_scalar && grounds->assumptions->len && node_runs(store->node))
        return false;
    if (!home_for_scratch(inquiry, base->accesses, share)) {
        if (!is_read || !is_reused)
            return false;
        blame(inquiry,
              grounds_block(grounds, REASON_NO_PRIVATE_COPY,
                            "`%s', written at %s, is scratch, but a patch cannot give each thread a copy",
                            base->name, evidence_where(inquiry, store->node)),
              store, "written here");
        share->home = HOME_ATOMIC;
        return adopt(inquiry, sharing, share, base->accesses, grounds);
    }
    settle_last_value(inquiry, base, share, grounds);
    return adopt(inquiry, sharing, share, base->accesses, grounds);
}

/* ---- Each base ---- */

static bool stays_apart(Inquiry *inquiry, const GPtrArray *accesses)
{
    const Base *base = base_of(accesses);
    return !(base->object && base->object->in_register) &&
           !evidence_conflicts(inquiry, accesses, accesses, WHEN_LATER_PASS,
                               grounds_new(inquiry->region->arena))
                ->len;
}

static void explain_misuse(Inquiry *inquiry, const GPtrArray *cell, const Node *misuse)
{
    const Access *store = first_write(cell);
    if (!node_runs(store->node) || poly_depth(store->offset) > DEPTH_FIXED)
        return;
    Reason *reason = (node_runs(misuse) ? grounds_block : grounds_doubt)(
        inquiry->grounds, REASON_FALSE_REDUCTION, "`%s' is accumulated at %s, but also %s at %s",
        spell_access(inquiry->region->arena, store), evidence_where(inquiry, store->node),
        misuse->op == OP_STORE && misuse->object == store->node->object && misuse->object
            ? "changed in another way"
            : "used",
        evidence_where(inquiry, misuse));
    blame(inquiry, reason, store, "accumulated here")->ends[1] = evidence_end(inquiry, misuse, "used here");
}

static void share_base(Inquiry *inquiry, Sharing *sharing, const Base *base)
{
    Region *region = inquiry->region;
    if (base->atom->depth > DEPTH_FIXED || stays_apart(inquiry, base->accesses))
        return;
    const GPtrArray *cells = cells_of(region, base);
    const Node *misuse = NULL;
    guint before = sharing->shares->len;
    EACH (GPtrArray, cell, cells) {
        if (!first_write(cell) || g_hash_table_contains(inquiry->settled, cell->pdata[0]) ||
            (cells->len > 1 && stays_apart(inquiry, cell)) ||
            share_reduction(inquiry, sharing, cell, &misuse))
            continue;
        if (share_induction(inquiry, sharing, base) ||
            (sharing->shares->len == before && !moves_with_pass(region, base->accesses) &&
             share_scratch(inquiry, sharing, base)))
            return;
        if (misuse && !evidence_exempts(inquiry, first_write(cell)->node, grounds_new(region->arena)))
            explain_misuse(inquiry, cell, misuse);
    }
}

static bool is_only_written(const Base *base)
{
    EACH (Access, access, base->accesses)
        if (!access->writes)
            return false;
    return true;
}

Sharing *sharing_of_loop(Inquiry *inquiry, const Variable *counter)
{
    Sharing *sharing = ARENA_NEW(inquiry->checker->arena, Sharing);
    sharing->shares = arena_list(inquiry->checker->arena);
    /* What is only written comes last, since it may be the companion of a winner. */
    for (int late = 0; late < 2; late++)
        EACH (Base, base, inquiry->region->bases) {
            if (!base->written || base->local || is_only_written(base) != late)
                continue;
            if (counter && base->object && base->object->variable == counter)
                share_counter(inquiry, sharing, base);
            else
                share_base(inquiry, sharing, base);
        }
    return sharing;
}

const Share *sharing_find(const Sharing *sharing, const Variable *variable)
{
    EACH (Share, share, sharing->shares)
        if (share->variable == variable)
            return share;
    return NULL;
}
