#include "legal/accumulate.h"

#include "base/each.h"
#include "base/limits.h"
#include "facts/equality.h"
#include "legal/window.h"
#include "profile/profile.h"
#include "source/specializations.h"
#include "spell/spell.h"

GPtrArray *accumulate_cells(Region *region, const Base *base)
{
    GPtrArray *cells = arena_list(region->arena);
    if (limit_is_passed(LIMIT_FIELD_ACCESSES, base->accesses->len) ||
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
        EACH (GPtrArray, cell, access->node == store ? accumulate_cells(region, access->base) : NULL)
            if (g_ptr_array_find(cell, access, NULL))
                return cell;
    return NULL;
}

static bool is_cxx_enum(const Region *region, const GPtrArray *cell)
{
    EACH (Access, access, region->statement->definition->cxx ? cell : NULL) {
        const Object *object = access->base->object;
        const Expression *update = access->writes ? source_bare(home_update_of(region, access->node)) : NULL;
        if ((object && object->variable && object->variable->is_enum) || (update && source_is_enum(update)))
            return true;
    }
    return false;
}

/* ---- The order of the updates ---- */

const char *accumulate_why_in_order(Inquiry *inquiry, const GPtrArray *cell, const Reduction *reduction)
{
    Arena *arena = inquiry->region->arena;
    if (inquiry->checker->exact_fp)
        return "--exact-fp is given";
    if (inquiry->checker->reorder_fp)
        return NULL;
    if (reduction->combiner == COMBINE_MULTIPLY)
        return "a product may overflow in another";
    if (reduction->type.bits < 64)
        return "a sum in `float' loses too many digits";
    Place test = equality_test_of(inquiry->region, cell);
    return test.file ? arena_printf(arena, "it is tested for equality at %s", place_text(arena, test)) : NULL;
}

static void doubt_shielded(Inquiry *inquiry, const Access *store, const Node *shielded, Grounds *grounds)
{
    Reason *reason =
        grounds_doubt(grounds, REASON_FALSE_REDUCTION,
                      "`%s' keeps the %s at %s from running, and a thread's copy would not",
                      spell_access(inquiry->region->arena, store),
                      shielded->op == OP_LOAD ? "read" : "division", evidence_where(inquiry, shielded));
    sharing_blame(inquiry, reason, store, "decided here")->ends[1] =
        evidence_end(inquiry, shielded, "could fail here");
}

/* A start that is no NaN, and terms that are passed over, leave one rule. */
static bool has_one_nan_rule(const Reduction *reduction)
{
    return !(reduction->nan_rules & (reduction->nan_rules - 1)) ||
           (reduction->starts_finite && !(reduction->nan_rules & NAN_RESETS));
}

bool accumulate_in_any_order(Inquiry *inquiry, const GPtrArray *cell, const Reduction *reduction,
                             Grounds *grounds)
{
    const Access *store = sharing_first_write(cell);
    const char *name = spell_access(inquiry->region->arena, store);
    if (reduction->nan_rules & NAN_RESETS || !has_one_nan_rule(reduction) ||
        (reduction->reorders_fp && accumulate_why_in_order(inquiry, cell, reduction)))
        return false;
    if (reduction->shielded)
        doubt_shielded(inquiry, store, reduction->shielded, grounds);
    if (reduction->reorders_fp) {
        grounds_assume(grounds, ASSUME_REORDERED, name, NULL);
        grounds->reorders_fp = true;
    }
    return true;
}

static void object_to_order(Inquiry *inquiry, const GPtrArray *cell, const Reduction *reduction,
                            Grounds *grounds)
{
    const Access *store = sharing_first_write(cell);
    const char *name = spell_access(inquiry->region->arena, store),
               *where = evidence_where(inquiry, store->node);
    Reason *reason =
        reduction->reorders_fp
            ? grounds_block(grounds, REASON_INEXACT_SUM, "the terms of `%s' at %s keep their order, since %s",
                            name, where, accumulate_why_in_order(inquiry, cell, reduction))
            : grounds_doubt(grounds, REASON_FALSE_REDUCTION,
                            "after a NaN, the value of `%s' at %s depends on the order of the iterations",
                            name, where);
    sharing_blame(inquiry, reason, store, "combined here");
}

/* ---- Winners ---- */

static bool rename_variable(Inquiry *inquiry, Share *share)
{
    const Syntax *statement = inquiry->region->statement;
    share->original = share->name;
    share->name = spell_copy_name(inquiry->checker->arena, statement->definition, share->original);
    share->declarator = source_declarator(statement, share->variable, share->name);
    EACH (Expression, mention, source_mentions(statement, share->variable)) {
        bool is_new = true;
        if (mention->written.begin == mention->written.end)
            return false;
        /* A macro may repeat its argument. */
        EACH (Span, known, share->mentions)
            is_new &= known->begin != mention->written.begin;
        if (is_new)
            g_ptr_array_add(share->mentions, (Span *)&mention->written);
    }
    return share->declarator && home_spares_header(inquiry->region, share);
}

static bool name_copy(Inquiry *inquiry, const GPtrArray *cell, Share *share, Grounds *grounds)
{
    if (!cell || !evidence_is_alone(inquiry, cell, grounds) || !home_for_scalar(inquiry, cell, share))
        return false;
    share->is_enum = is_cxx_enum(inquiry->region, cell);
    return share->home == HOME_TEMPORARY || rename_variable(inquiry, share);
}

/* Under `once`, a store that always follows another in its pass is left out. */
static bool list_updates(Inquiry *inquiry, const GPtrArray *cell, bool once, Share *share)
{
    share->takings = arena_list(inquiry->checker->arena);
    EACH (Access, store, cell) {
        bool is_needed = store->writes;
        EACH (Access, other, cell)
            is_needed &=
                !(once && other != store && other->writes && node_dominates(other->node, store->node));
        const Expression *update = is_needed ? home_update_of(inquiry->region, store->node) : NULL;
        if (is_needed && !update)
            return false;
        if (update)
            array_add_once(share->takings, update);
    }
    return true;
}

/* Each thread finds its own winner, and notes the iteration, so that the same one wins a tie. After a NaN
 * that resets it, only the threads from that iteration on count. */
static bool share_winner(Inquiry *inquiry, Sharing *sharing, const GPtrArray *cell,
                         const Reduction *reduction)
{
    Region *region = inquiry->region;
    Grounds *grounds = grounds_new(inquiry->checker->arena);
    Share *share = sharing_new_share(inquiry, SHARE_WINNER);
    GPtrArray *all = arena_list(region->arena);
    if (!has_one_nan_rule(reduction) || !list_updates(inquiry, cell, false, share) ||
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
    share->copy_in = reduction->nan_rules != NAN_RESETS;
    if (share->copy_in && !home_for_early_read(inquiry, sharing, cell, share))
        return false;
    g_ptr_array_extend(all, (GPtrArray *)cell, NULL, NULL);
    share->combiner = reduction->combiner;
    share->nan_rules = reduction->nan_rules;
    share->last_wins = reduction->last_wins;
    sharing->needs_order = true;
    sharing->needs_blocks |= reduction->nan_rules == NAN_RESETS;
    return sharing_adopt(inquiry, sharing, share, all, grounds);
}

/* clang 19 compiles lastprivate(conditional:) wrongly: in C, and wherever no iteration assigns. */
void accumulate_keep_latest(Inquiry *inquiry, Sharing *sharing, Share *share, const GPtrArray *accesses)
{
    share->kind = SHARE_WINNER;
    share->is_enum = is_cxx_enum(inquiry->region, accesses);
    share->conditional = share->copy_out = false;
    sharing->needs_order = true;
    if (list_updates(inquiry, accesses, true, share) && rename_variable(inquiry, share))
        return;
    const Access *store = sharing_first_write(accesses);
    sharing_blame(
        inquiry,
        grounds_block(inquiry->grounds, REASON_LAST_VALUE,
                      "the last value that `%s' gets at %s can be read after the loop, and no patch can "
                      "note which iteration assigned it",
                      store->base->name, evidence_where(inquiry, store->node)),
        store, "written here");
}

/* ---- Reductions ---- */

static Share *share_of(Inquiry *inquiry, const GPtrArray *cell, const Reduction *reduction)
{
    Share *share = sharing_new_share(inquiry, SHARE_REDUCTION);
    share->combiner = reduction->combiner;
    share->nan_rules = reduction->nan_rules;
    share->is_enum = is_cxx_enum(inquiry->region, cell);
    /* OpenMP's min and max lose a start that is a NaN, and under clang one that is infinite. For their
     * operators on a wide number, clang calls a library that the program does not link. */
    share->is_declared = share->is_enum || reduction->needs_start || reduction->type.bits > 64 ||
                         (reduction->nan_rules && !reduction->starts_finite);
    return share;
}

bool accumulate_share(Inquiry *inquiry, Sharing *sharing, const GPtrArray *cell, const Node **misuse)
{
    Reduction *reduction = reduction_of(inquiry->region, cell, misuse);
    Grounds *grounds = grounds_new(inquiry->checker->arena);
    if (!reduction || !evidence_is_alone(inquiry, cell, grounds))
        return false;
    Share *share = share_of(inquiry, cell, reduction);
    /* GCC 12 crashes on a reduction that is declared in a generic lambda of a template. */
    bool can_declare = !source_is_nested_template(inquiry->region->statement->definition);
    bool needs_winner = reduction->companions->len || (share->is_declared && !can_declare);
    if ((needs_winner || reduction->nan_rules == NAN_RESETS) && combiner_is_order(reduction->combiner) &&
        share_winner(inquiry, sharing, cell, reduction))
        return true;
    if (needs_winner || (share->is_enum && !combiner_is_idempotent(share->combiner)))
        return false;
    const Object *object = sharing_first_write(cell)->base->object;
    if (reduction->start_shields && can_declare && object && object->in_register) {
        share->is_declared = true;
        reduction->shielded = NULL;
    }
    if (!accumulate_in_any_order(inquiry, cell, reduction, grounds)) {
        if (reduction->reorders_fp && home_for_fold(inquiry, cell, share)) {
            sharing->folds = true;
            return sharing_adopt(inquiry, sharing, share, cell, grounds);
        }
        if (reduction->reorders_fp && inquiry->may_defer)
            return false;
        share = share_of(inquiry, cell, reduction);
        object_to_order(inquiry, cell, reduction, grounds);
    }
    if (!home_for_reduction(inquiry, sharing, cell, reduction->type, share) &&
        (share->is_enum || !home_for_atomics(inquiry, cell, share)))
        return false;
    double atomics = 0;
    EACH (Access, access, share->home == HOME_ATOMIC ? cell : NULL)
        atomics += access->writes ? (double)node_runs(access->node) : 0;
    share->window = share->home == HOME_ATOMIC ? window_of(inquiry, sharing, cell, share->combiner) : NULL;
    if (share->window)
        sharing->windowed += atomics;
    else
        sharing->overhead += COST_OF_ATOMIC * atomics;
    if (share->variable && share->variable->rank && share->variable->size > 0)
        sharing->work_per_thread += (double)share->variable->size;
    return sharing_adopt(inquiry, sharing, share, cell, grounds);
}

void accumulate_explain_misuse(Inquiry *inquiry, const GPtrArray *cell, const Node *misuse)
{
    const Access *store = sharing_first_write(cell);
    if (!node_runs(store->node) || poly_depth(store->offset) > DEPTH_FIXED)
        return;
    Reason *reason = (node_runs(misuse) ? grounds_block : grounds_doubt)(
        inquiry->grounds, REASON_FALSE_REDUCTION, "`%s' is accumulated at %s, but also %s at %s",
        spell_access(inquiry->region->arena, store), evidence_where(inquiry, store->node),
        misuse->op == OP_STORE && misuse->object == store->node->object && misuse->object
            ? "changed in another way"
            : "used",
        evidence_where(inquiry, misuse));
    sharing_blame(inquiry, reason, store, "accumulated here")->ends[1] =
        evidence_end(inquiry, misuse, "used here");
}
