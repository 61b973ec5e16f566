#include "legal/accumulate.h"

#include "base/each.h"
#include "base/limits.h"
#include "spell/spell.h"

/* The accesses of a base, in groups that plainly share no byte. */
GPtrArray *accumulate_cells(Region *region, const Base *base)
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
        EACH (GPtrArray, cell, access->node == store ? accumulate_cells(region, access->base) : NULL)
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
    const Node *store = sharing_first_write(cell)->node;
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
    return sharing->needs_order = sharing_adopt(inquiry, sharing, share, all, grounds);
}

bool accumulate_share(Inquiry *inquiry, Sharing *sharing, const GPtrArray *cell, const Node **misuse)
{
    const Access *store = sharing_first_write(cell);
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
        sharing_blame(inquiry,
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
