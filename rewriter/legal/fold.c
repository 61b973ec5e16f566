/* A sum or product that must keep its order. The threads store its terms, a block of iterations at a time,
 * and one thread then applies them as the original would. So each update may run at most once in a pass. */
#include "legal/accumulate.h"

#include "base/each.h"
#include "facts/presence.h"
#include "legal/header.h"

/* With less work than this for each term, the threads would save less than storing it costs. */
enum { LEAST_WORK_OF_TERM = 20 };

static bool is(const Expression *expression, const char *operator)
{
    return strcmp(expression->operator, operator) == 0 && expression->operands->len == 2 &&
           !expression->overloaded && !expression->in_macro;
}

static bool is_accumulator(const Share *share, const Expression *expression)
{
    EACH (Span, mention, share->mentions)
        if (mention->begin >= expression->span.begin && mention->end <= expression->span.end)
            return true;
    return share->variable && header_mentions(expression, share->variable);
}

static bool add_term(Arena *arena, FoldUpdate *update, const Share *share, const Expression *term, char sign)
{
    FoldTerm *part = ARENA_NEW(arena, FoldTerm);
    *part = (FoldTerm){term->span, sign};
    g_ptr_array_add(update->terms, part);
    return !term->in_macro && !is_accumulator(share, term);
}

/* As in `sum + a - b`, or `a + sum`. */
static bool read_chain(Arena *arena, FoldUpdate *update, const Share *share, const Expression *value)
{
    static const char *const places[] = {"", ".", "->", "[]", "*", NULL};
    bool is_product = share->combiner == COMBINE_MULTIPLY;
    value = source_bare(value);
    if (is_product ? !is(value, "*") : !is(value, "+") && !is(value, "-"))
        return is_accumulator(share, value) && g_strv_contains(places, value->operator);
    guint own = !is_accumulator(share, value->operands->pdata[0]);
    return read_chain(arena, update, share, value->operands->pdata[own]) &&
           add_term(arena, update, share, value->operands->pdata[!own], *value->operator);
}

static bool read_terms(Arena *arena, FoldUpdate *update, const Share *share, const Expression *assignment)
{
    bool is_compound = is(assignment, "+=") || is(assignment, "-=") || is(assignment, "*=");
    if ((!is_compound && !is(assignment, "=")) || !is_accumulator(share, assignment->operands->pdata[0]))
        return false;
    update->span = assignment->span;
    return is_compound
               ? add_term(arena, update, share, assignment->operands->pdata[1], *assignment->operator)
               : read_chain(arena, update, share, assignment->operands->pdata[1]) && update->terms->len;
}

/* A term is stored in the type of the operation that takes it, which rounds it as that would. */
static bool read_type(FoldUpdate *update, const Node *store)
{
    const Node *value = node_source(store->in[IN_VALUE]);
    update->wider_bits = value->op == OP_CONVERT ? value->in[0]->type.bits : 0;
    return !update->wider_bits || update->terms->len == 1;
}

static bool is_worth_folding(const Loop *loop, const Share *share)
{
    guint terms = 0;
    EACH (FoldUpdate, update, share->updates)
        terms += update->terms->len;
    return loop->work >= (double)LEAST_WORK_OF_TERM * terms * (double)loop->header->count;
}

bool home_for_fold(Inquiry *inquiry, const GPtrArray *accesses, Share *share)
{
    Arena *arena = inquiry->checker->arena;
    Region *region = inquiry->region;
    /* The blocks are ranges of turns, which these headers cannot count. */
    if (region->statement->kind == SYNTAX_RANGE_FOR || region->statement->in_macro ||
        !home_for_scalar(inquiry, accesses, share))
        return false;
    share->may_be_absent = presence_of(region, accesses) == PRESENCE_UNKNOWN;
    share->updates = arena_list(arena);
    EACH (Access, access, accesses) {
        const Node *store = access->node;
        if (!access->writes)
            continue;
        const Expression *assignment = home_update_of(region, store);
        FoldUpdate *update = ARENA_NEW(arena, FoldUpdate);
        *update = (FoldUpdate){.terms = arena_list(arena),
                               .is_conditional = !routine_dominates(store->block, region->loop->latch)};
        if (!assignment || store->block->loop != region->loop ||
            !read_terms(arena, update, share, assignment) || !read_type(update, store) ||
            (share->may_be_absent && update->terms->len > 1))
            return false;
        g_ptr_array_add(share->updates, update);
    }
    share->kind = SHARE_FOLD;
    share->original = share->home == HOME_CLAUSE ? share->name : share->original;
    share->home = HOME_TEMPORARY;
    return is_worth_folding(region->loop->loop, share);
}
