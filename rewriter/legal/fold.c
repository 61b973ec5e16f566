/* A sum or product that must keep its order. The threads store its terms, a block of iterations at a time,
 * and one thread then applies them as the original would. So each update may run at most once in a pass. */
#include "legal/accumulate.h"

#include "base/each.h"
#include "facts/presence.h"
#include "legal/header.h"
#include "source/settings.h"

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

/* A product in a narrower type is rounded before the sum takes it. A template does not show its types. */
static void find_factors(FoldTerm *part, const Expression *term, int bits)
{
    const Expression *product = source_bare(term);
    Type type = source_number_type(product);
    if (part->sign == '*' || !is(product, "*") || (type.bits && (type.kind != TYPE_REAL || type.bits < bits)))
        return;
    const Expression *left = product->operands->pdata[0], *right = product->operands->pdata[1];
    if (!left->in_macro && !right->in_macro) {
        part->factors[0] = left->span;
        part->factors[1] = right->span;
    }
}

static bool add_term(Arena *arena, FoldUpdate *update, const Share *share, const Expression *term, char sign)
{
    FoldTerm *part = ARENA_NEW(arena, FoldTerm);
    *part = (FoldTerm){.span = term->span, .sign = sign};
    if (update->fusable_bits)
        find_factors(part, term, update->fusable_bits);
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

static const Node *sum_in(const Node *store)
{
    const Node *value = node_source(store->in[IN_VALUE]);
    return value->op == OP_CONVERT ? node_source(value->in[0]) : value;
}

static bool is_product(const Node *term)
{
    term = node_source(term);
    return term->op == OP_MULTIPLY || (term->op == OP_NEGATE && is_product(term->in[0])) ||
           (node_is_pure_call(term) && g_str_has_prefix(term->library->name, "pow") &&
            node_source(term->in[1])->op == OP_REAL && node_source(term->in[1])->real == 2);
}

static bool reads_any(const Node *node, const GPtrArray *accesses)
{
    EACH (Access, access, accesses)
        if (access->node == node)
            return true;
    if (node->op != OP_ADD && node->op != OP_SUBTRACT && node->op != OP_CONVERT && node->op != OP_COPY)
        return false;
    return reads_any(node->in[0], accesses) || (node->count > 1 && reads_any(node->in[1], accesses));
}

/* How many of the terms that a sum adds to the accumulator are products. */
static guint count_products(const Node *sum, const GPtrArray *accesses)
{
    if (sum->op == OP_COPY)
        return count_products(sum->in[0], accesses);
    if (sum->op != OP_ADD && sum->op != OP_SUBTRACT)
        return 0;
    int own = !reads_any(sum->in[0], accesses);
    return is_product(sum->in[!own]) + count_products(sum->in[own], accesses);
}

/* A fused multiply-add rounds once, and a stored product would be rounded twice. */
static bool keeps_rounding(const Definition *definition, FoldUpdate *update, guint products)
{
    guint spelled = 0;
    EACH (FoldTerm, term, update->terms)
        spelled += term->factors[0].end > 0;
    update->hides_product = spelled < products;
    return !update->hides_product || !source_may_fuse(definition);
}

static bool is_worth_folding(const Loop *loop, const Share *share)
{
    guint terms = 0;
    EACH (FoldUpdate, update, share->fold_updates)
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
    share->fold_updates = arena_list(arena);
    EACH (Access, access, accesses) {
        const Node *store = access->node;
        if (!access->writes)
            continue;
        const Expression *assignment = home_update_of(region, store);
        FoldUpdate *update = ARENA_NEW(arena, FoldUpdate);
        guint products = count_products(sum_in(store), accesses);
        *update = (FoldUpdate){.terms = arena_list(arena),
                               .fusable_bits = products ? sum_in(store)->type.bits : 0,
                               .is_conditional = !routine_dominates(store->block, region->loop->latch)};
        if (!assignment || store->block->loop != region->loop ||
            !read_terms(arena, update, share, assignment) || !read_type(update, store) ||
            !keeps_rounding(region->statement->definition, update, products) ||
            (share->may_be_absent && update->terms->len > 1))
            return false;
        g_ptr_array_add(share->fold_updates, update);
    }
    share->kind = SHARE_FOLD;
    share->original = share->home == HOME_CLAUSE ? share->name : share->original;
    share->home = HOME_TEMPORARY;
    return is_worth_folding(region->loop->loop, share);
}
