/* All that is computed from the accumulator is tainted. Each store to it must combine one fresh load of the
 * same bytes with untainted values, and taint must reach nothing else that matters. */
#include "facts/reduction.h"

#include "base/each.h"
#include "facts/control.h"
#include "facts/equality.h"
#include "facts/liveness.h"
#include "facts/overlap.h"
#include "facts/presence.h"

#include <math.h>

typedef struct {
    Region *region;
    const GPtrArray *accesses;
    Reduction *reduction;
    GHashTable *own;       /* a LOAD or STORE of the accumulator, to its Access */
    GHashTable *tainted;   /* Node */
    GHashTable *entered;   /* the PHIs that the present derivation has passed */
    GPtrArray *branches;   /* Node: the tainted ones that a form accounts for */
    GPtrArray *choices;    /* Node: the PHIs that those decide */
    const Access *store;   /* the one being derived */
    bool has_signed_terms; /* one of a minimum or maximum may be a negative zero */
} Analysis;

static bool is_tainted(const Analysis *analysis, const Node *node)
{
    return g_hash_table_contains(analysis->tainted, node);
}

static bool stands_for_accumulator(const Analysis *analysis, const Node *node)
{
    const Access *first = analysis->accesses->pdata[0];
    if (node->op != OP_PHI || !node->object || node->object != first->base->object)
        return g_hash_table_contains(analysis->own, node);
    EACH (Access, access, analysis->accesses)
        if (!access->node->object || access->node->integer == node->integer)
            return true;
    return false;
}

static GPtrArray *spread_taint(Analysis *analysis)
{
    GPtrArray *reached = arena_list(analysis->region->arena);
    EACH (Access, access, analysis->accesses)
        if (!access->writes && g_hash_table_add(analysis->tainted, access->node))
            g_ptr_array_add(reached, access->node);
    EACH (Node, node, reached)
        for (const GSList *each = node->users; each; each = each->next) {
            Node *user = each->data;
            bool is_address =
                user->count && user->in[IN_ADDRESS] == node && g_hash_table_contains(analysis->own, user);
            if ((is_address || !stands_for_accumulator(analysis, user)) &&
                region_holds(analysis->region, user) &&
                (g_hash_table_add(analysis->tainted, user) || is_address) &&
                !g_ptr_array_find(reached, user, NULL))
                g_ptr_array_add(reached, user);
        }
    return reached;
}

bool combiner_is_order(Combiner combiner)
{
    return combiner == COMBINE_MIN || combiner == COMBINE_MAX;
}

bool combiner_is_idempotent(Combiner combiner)
{
    return combiner != COMBINE_ADD && combiner != COMBINE_MULTIPLY && combiner != COMBINE_BIT_XOR;
}

static bool use_operator(Analysis *analysis, Combiner combiner)
{
    Reduction *reduction = analysis->reduction;
    reduction->combiner = reduction->combiner ? reduction->combiner : combiner;
    return reduction->combiner == combiner;
}

static bool widens(const Node *node)
{
    Type from = node->op == OP_CONVERT ? node->in[0]->type : node->type, to = node->type;
    return node->op == OP_CONVERT && (from.kind == TYPE_REAL) == (to.kind == TYPE_REAL) &&
           (from.kind == to.kind ? from.bits <= to.bits : from.kind == TYPE_UNSIGNED && from.bits < to.bits);
}

/* Follows copies, temporaries and conversions that keep every value, up to a load of the accumulator. */
static const Node *plain(const Analysis *analysis, const Node *node)
{
    while (!g_hash_table_contains(analysis->own, node) &&
           (node->value || node->op == OP_COPY || widens(node)))
        node = node->value ? node->value : node->in[0];
    return node;
}

/* Whether a node loads the bytes that the store writes, with no other update between the two. */
static bool is_fresh_load(const Analysis *analysis, const Node *node)
{
    const Access *load = g_hash_table_lookup(analysis->own, node), *store = analysis->store;
    const RoutineLoop *loop = store->node->block->loop;
    if (!load || load->writes || (loop && !routine_loop_holds(loop, node->block)) ||
        !node_dominates(node, store->node) ||
        !(poly_equal(load->offset, store->offset) ||
          node_is_same(node->in[IN_ADDRESS], store->node->in[IN_ADDRESS])))
        return false;
    const Routine *routine = analysis->region->routine;
    EACH (Access, other, analysis->accesses)
        if (other->writes && other != store && node_is_before(node, other->node) &&
            routine_leads_to(routine, other->node, store->node) &&
            routine_leads_to(routine, node, other->node))
            return false;
    for (int order = node->block->order; node->frame->repeat && order <= store->node->block->order; order++)
        EACH (Node, call, ((RoutineBlock *)routine->blocks->pdata[order])->nodes)
            if (call->folded && node_is_before(node, call) && node_is_before(call, store->node))
                return false;
    return true;
}

static bool fits_accumulator(const Analysis *analysis, const Node *value)
{
    Type have = plain(analysis, value)->type, want = analysis->reduction->type;
    return want.kind == TYPE_REAL || node_is_integer(value, NULL) ||
           (have.kind == want.kind ? have.bits <= want.bits
                                   : have.kind == TYPE_UNSIGNED && have.bits < want.bits);
}

static bool derive(Analysis *analysis, const Node *node);

static bool may_be_nan(const Node *node)
{
    node = node_source(node);
    if (node->op == OP_CONVERT || node->op == OP_ABS || node->op == OP_NEGATE)
        return may_be_nan(node->in[0]);
    return node->type.kind == TYPE_REAL && (node->op != OP_REAL || isnan(node->real));
}

static bool may_be_negative_zero(const Node *term)
{
    term = node_source(term);
    const Node *number = term->op == OP_CONVERT ? term->in[0] : term;
    return number->type.kind == TYPE_REAL && !node_is_never_negative(term);
}

/* A comparison with a NaN is false, so an update that runs where it fails takes the NaN. */
static int nan_rule_of(const Node *branch, Op op, const Node *term)
{
    const Node *raw = node_source(branch->in[0]);
    while (raw->count && (raw->op < OP_LESS || raw->op > OP_AT_LEAST))
        raw = node_source(raw->in[0]);
    if (raw->op == op)
        return NAN_STAYS;
    return may_be_nan(term) ? NAN_RESETS : NAN_SKIPPED;
}

/* The accumulator takes `candidate` where the branch's test is `holds`. */
static bool derive_order(Analysis *analysis, const Node *branch, bool holds, const Node *candidate)
{
    Comparison test;
    if (!node_compares(branch->in[0], holds, &test) || test.op > OP_AT_LEAST ||
        is_tainted(analysis, candidate))
        return false;
    bool own_is_left = is_tainted(analysis, test.left);
    const Node *own = plain(analysis, own_is_left ? test.left : test.right);
    const Node *other = plain(analysis, own_is_left ? test.right : test.left);
    bool left_is_less = test.op == OP_LESS || test.op == OP_AT_MOST;
    analysis->reduction->last_wins = test.op == OP_AT_MOST || test.op == OP_AT_LEAST;
    if (analysis->reduction->type.kind == TYPE_REAL)
        analysis->reduction->nan_rules |= nan_rule_of(branch, test.op, other);
    analysis->has_signed_terms |= may_be_negative_zero(other);
    array_add_once(analysis->branches, branch);
    return is_fresh_load(analysis, own) && !is_tainted(analysis, other) &&
           fits_accumulator(analysis, other) && node_is_same(other, plain(analysis, candidate)) &&
           use_operator(analysis, left_is_less == own_is_left ? COMBINE_MAX : COMBINE_MIN);
}

/* An arm of ?: loads the accumulator once more. It is as fresh as the load in the test. */
static bool is_reloaded(const Analysis *analysis, const Node *branch, const Node *node)
{
    const Access *load = g_hash_table_lookup(analysis->own, node), *store = analysis->store;
    return load && !load->writes && node_dominates(branch, node) &&
           (poly_equal(load->offset, store->offset) ||
            node_is_same(node->in[IN_ADDRESS], store->node->in[IN_ADDRESS]));
}

static bool derive_conditional(Analysis *analysis, const Node *phi, const Conditional *conditional)
{
    bool keeps_if_true = is_tainted(analysis, conditional->if_true);
    g_ptr_array_add(analysis->choices, (Node *)phi);
    const Node *kept = plain(analysis, keeps_if_true ? conditional->if_true : conditional->if_false);
    return (is_fresh_load(analysis, kept) || is_reloaded(analysis, conditional->branch, kept)) &&
           derive_order(analysis, conditional->branch, !keeps_if_true,
                        keeps_if_true ? conditional->if_false : conditional->if_true);
}

static bool is_untouched_between(const Analysis *analysis, const Node *first, const Node *second)
{
    EACH (Access, access, analysis->region->accesses)
        if (access->writes && node_is_before(first, access->node) && node_is_before(access->node, second))
            return false;
    return true;
}

/* std::max() compares what two references lead to, and returns one of the references. */
static bool derive_reference(Analysis *analysis, const Node *load)
{
    const Node *phi = node_source(load->in[IN_ADDRESS]), *own = analysis->store->node->in[IN_ADDRESS];
    Conditional conditional;
    Comparison test;
    if (!node_selects(phi, &conditional) || !node_compares(conditional.test, true, &test) ||
        node_root(conditional.branch) != node_root(phi) || !conditional.branch->frame->parent)
        return false;
    bool keeps_if_true = node_is_same(conditional.if_true, own);
    const Node *candidate = is_tainted(analysis, test.left) ? test.right : test.left;
    g_ptr_array_add(analysis->choices, (Node *)phi);
    return (keeps_if_true || node_is_same(conditional.if_false, own)) && candidate->op == OP_LOAD &&
           node_is_same(candidate->in[IN_ADDRESS],
                        keeps_if_true ? conditional.if_false : conditional.if_true) &&
           is_untouched_between(analysis, candidate, load) &&
           derive_order(analysis, conditional.branch, !keeps_if_true, candidate);
}

static Combiner combiner_of(const Node *node)
{
    static const char *const greater[] = {"fmax", "fmaxf", "fmaxl", NULL}, *const less[] = {"fmin", "fminf",
                                                                                            "fminl", NULL};
    static const Combiner combiners[] = {
        [OP_ADD] = COMBINE_ADD,     [OP_SUBTRACT] = COMBINE_ADD, [OP_MULTIPLY] = COMBINE_MULTIPLY,
        [OP_AND] = COMBINE_BIT_AND, [OP_OR] = COMBINE_BIT_OR,    [OP_XOR] = COMBINE_BIT_XOR,
        [OP_MIN] = COMBINE_MIN,     [OP_MAX] = COMBINE_MAX};
    if (node_is_pure_call(node))
        return g_strv_contains(greater, node->library->name) ? COMBINE_MAX
               : g_strv_contains(less, node->library->name)  ? COMBINE_MIN
                                                             : COMBINE_NONE;
    return node->op <= OP_MAX ? combiners[node->op] : COMBINE_NONE;
}

/* The load in `accumulator != 0`, or with `*holds` false in `accumulator == 0`; or NULL. */
static const Node *tested_load(const Analysis *analysis, const Node *node, bool *holds)
{
    Comparison test;
    gint64 zero;
    if (!node_compares(node, true, &test) || test.op < OP_EQUAL || !node_is_integer(test.right, &zero) ||
        zero)
        return NULL;
    *holds = test.op == OP_UNEQUAL;
    return is_fresh_load(analysis, plain(analysis, test.left)) ? test.left : NULL;
}

static bool derive_operation(Analysis *analysis, const Node *node)
{
    Combiner combiner = combiner_of(node);
    if (!combiner || is_tainted(analysis, node->in[0]) == is_tainted(analysis, node->in[1]))
        return false;
    int side = is_tainted(analysis, node->in[1]);
    bool holds;
    if (node->type.bits == 1 && tested_load(analysis, node->in[side], &holds))
        return holds && node->op != OP_XOR &&
               use_operator(analysis, node->op == OP_AND ? COMBINE_AND : COMBINE_OR);
    if ((node->op == OP_SUBTRACT && side) ||
        (combiner_is_order(combiner) && !fits_accumulator(analysis, node->in[!side])))
        return false;
    if (combiner_is_order(combiner) && node->type.kind == TYPE_REAL)
        analysis->reduction->nan_rules |= NAN_SKIPPED;
    analysis->has_signed_terms |= may_be_negative_zero(node->in[!side]);
    return use_operator(analysis, combiner) && derive(analysis, node->in[side]);
}

/* Whether a value is the accumulator, combined with any number of untainted values. */
static bool derive(Analysis *analysis, const Node *node)
{
    Type type = analysis->reduction->type;
    Conditional conditional;
    node = plain(analysis, node);
    const Access *load = g_hash_table_lookup(analysis->own, node);
    if (load && !load->exact && node_source(node->in[IN_ADDRESS])->op == OP_PHI &&
        !node_is_same(node->in[IN_ADDRESS], analysis->store->node->in[IN_ADDRESS]))
        return derive_reference(analysis, node);
    if (load)
        return is_fresh_load(analysis, node);
    if (node->op == OP_CONVERT)
        return (node->in[0]->type.kind == TYPE_REAL) == (type.kind == TYPE_REAL) &&
               (node->type.kind == TYPE_REAL) == (type.kind == TYPE_REAL) && node->type.bits >= type.bits &&
               derive(analysis, node->in[0]) &&
               (!combiner_is_order(analysis->reduction->combiner) || node->type.kind == type.kind);
    if (node->op == OP_UNEQUAL && type.bits == 1 && node_is_integer(node->in[1], NULL))
        return derive(analysis, node->in[0]) && combiner_is_idempotent(analysis->reduction->combiner) &&
               analysis->reduction->combiner && !combiner_is_order(analysis->reduction->combiner);
    if (node->op != OP_PHI)
        return node->count == 2 && derive_operation(analysis, node);
    if (node_selects(node, &conditional) && is_tainted(analysis, conditional.branch))
        return derive_conditional(analysis, node, &conditional);
    for (int i = g_hash_table_add(analysis->entered, (void *)node) ? 0 : node->count; i < node->count; i++)
        if (node->block == analysis->region->begin.block || !derive(analysis, node->in[i]))
            return false;
    return true;
}

static bool is_truth(const Node *node, GHashTable *seen)
{
    gint64 value;
    node = node_source(node);
    if (node_is_integer(node, &value))
        return value == 0 || value == 1;
    for (int i = node->op == OP_PHI && g_hash_table_add(seen, (void *)node) ? 0 : node->count;
         i < node->count; i++)
        if (!is_truth(node->in[i], seen))
            return false;
    return node->op == OP_PHI || node->type.bits == 1 ||
           (node->op == OP_CONVERT && is_truth(node->in[0], seen));
}

/* In `all && x`, the result can be true only behind a test that finds `all` true. Likewise for ||. */
static bool derive_logical(Analysis *analysis, const Node *phi, bool conjunction)
{
    for (int i = 0; i < phi->count; i++) {
        gint64 value;
        if (!node_is_integer(phi->in[i], &value) || (value != 0 && value != 1))
            return false;
        const Node *branch = NULL;
        for (const RoutineBlock *at = phi->block->predecessors->pdata[i];
             value == conjunction && !branch && at->order > phi->block->dominator->order;
             at = at->dominator) {
            bool taken, holds;
            branch = block_condition(at, &taken);
            branch = branch && tested_load(analysis, branch->in[0], &holds) && (taken == holds) == conjunction
                         ? branch
                         : NULL;
        }
        if (value == conjunction && !branch)
            return false;
        if (branch)
            array_add_once(analysis->branches, branch);
    }
    g_ptr_array_add(analysis->choices, (Node *)phi);
    return use_operator(analysis, conjunction ? COMBINE_AND : COMBINE_OR);
}

static const Node *start_value(const Analysis *analysis)
{
    const Node *store = analysis->store->node;
    return store->object ? routine_value_at(analysis->region->routine, store->object, store->integer,
                                            store->type, region_entry(analysis->region))
                         : NULL;
}

static bool is_zero_or(const Node *node, gint64 mark, GHashTable *seen)
{
    gint64 value;
    if (mark == 1)
        return is_truth(node, seen);
    node = node_source(node);
    if (node_is_integer(node, &value))
        return value == 0 || value == mark;
    for (int i = node->op == OP_PHI && g_hash_table_add(seen, (void *)node) ? 0 : node->count;
         i < node->count; i++)
        if (!is_zero_or(node->in[i], mark, seen))
            return false;
    return node->op == OP_PHI;
}

/* Zero wins under &, and any other constant under |, unless the flag starts with further bits. A flag that is
 * set only while it is zero keeps any other start, which | would not. */
static bool derive_flag(Analysis *analysis, gint64 value)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const Node *start = start_value(analysis);
    gint64 first;
    bool has_two_values = analysis->reduction->type.bits == 1 || (start && is_zero_or(start, value, seen));
    bool fits =
        !value || value == -1 || has_two_values || (node_is_integer(start, &first) && !(first & ~value));
    EACH (Access, other, analysis->accesses)
        fits = fits &&
               (!other->writes || (node_is_integer(other->node->in[IN_VALUE], &first) && first == value));
    for (const RoutineBlock *at = analysis->store->node->block;
         at->order > analysis->region->begin.block->order; at = at->dominator) {
        bool taken, holds;
        const Node *branch = block_condition(at, &taken);
        if (branch && (!value || has_two_values) && tested_load(analysis, branch->in[0], &holds) &&
            (taken == holds) == !value)
            array_add_once(analysis->branches, branch);
    }
    return fits && poly_depth(analysis->store->offset) == DEPTH_FIXED &&
           use_operator(analysis, value                                 ? COMBINE_BIT_OR
                                  : analysis->reduction->type.bits == 1 ? COMBINE_AND
                                                                        : COMBINE_BIT_AND);
}

static bool derive_store(Analysis *analysis, const Access *store)
{
    const Node *value = store->node->in[IN_VALUE], *source = plain(analysis, value);
    gint64 constant;
    analysis->store = store;
    g_hash_table_remove_all(analysis->entered);
    if (is_tainted(analysis, value))
        return derive(analysis, value);
    if (store->node->type.kind != TYPE_REAL && node_is_integer(value, &constant) &&
        derive_flag(analysis, constant))
        return true;
    if (source->op == OP_PHI && !source->object &&
        (derive_logical(analysis, source, true) || derive_logical(analysis, source, false)))
        return true;
    for (const RoutineBlock *at = store->node->block; at->order > analysis->region->begin.block->order;
         at = at->dominator) {
        bool holds;
        const Node *branch = block_condition(at, &holds);
        if (branch && is_tainted(analysis, branch))
            return derive_order(analysis, branch, holds, value);
    }
    return false;
}

static bool is_between(const Node *branch, const RoutineBlock *join, const Node *node)
{
    return node->block->order > branch->block->order && node->block->order < join->order;
}

static const Access *access_of(const Region *region, const Node *node)
{
    EACH (Access, access, region->accesses)
        if (access->node == node)
            return access;
    return NULL;
}

/* A store that a tainted branch decides must stay behind that branch, or be a companion. */
static bool is_harmless_store(Analysis *analysis, const Node *branch, const RoutineBlock *join, Node *store)
{
    const Access *own = access_of(analysis->region, store);
    const Base *base = own ? own->base : NULL;
    bool is_read = false;
    EACH (Access, access, base ? base->accesses : NULL) {
        if (overlap_plainly_apart(analysis->region, own->offset, own->size, access))
            continue;
        if (g_hash_table_contains(analysis->own, access->node) ||
            (!is_between(branch, join, access->node) && !base->local) ||
            (!access->writes && !is_between(branch, join, access->node)))
            return false;
        is_read |= !access->writes;
    }
    if (!base || base->local)
        return base != NULL;
    g_ptr_array_add(analysis->reduction->companions, store);
    return !is_read && store->block == analysis->store->node->block &&
           combiner_is_order(analysis->reduction->combiner);
}

/* The node by which a tainted branch does more than update the accumulator; or NULL. */
static const Node *side_effect_of(Analysis *analysis, const Node *branch)
{
    const Routine *routine = analysis->region->routine;
    const RoutineBlock *join = control_join(routine, branch);
    if (!join || !region_holds(analysis->region, &(Node){.block = (RoutineBlock *)join}))
        return branch;
    for (int order = branch->block->order + 1; order <= join->order; order++) {
        const RoutineBlock *block = routine->blocks->pdata[order];
        EACH (Node, node, block->nodes) {
            bool is_fine = block == join
                               ? node->op != OP_PHI || g_ptr_array_find(analysis->choices, node, NULL)
                           : node->op == OP_STORE ? g_hash_table_contains(analysis->own, node) ||
                                                        is_harmless_store(analysis, branch, join, node)
                                                  : !node->hazard && !node->folded;
            if (!is_fine)
                return node;
        }
    }
    return NULL;
}

static bool is_misuse(Analysis *analysis, const Node *node)
{
    Region *region = analysis->region;
    switch (node->op) {
    case OP_STORE: {
        const Base *base = access_of(region, node) ? access_of(region, node)->base : NULL;
        return !base || !base->object || !base->object->in_register ||
               g_hash_table_contains(analysis->own, node) ||
               (!base->local && liveness_after(region, base) != LIVENESS_DEAD);
    }
    case OP_LOAD:
        return is_tainted(analysis, node->in[IN_ADDRESS]);
    case OP_PHI:
        return region->loop && node->block == region->loop->header;
    case OP_CALL:
        return !node_is_pure_call(node);
    case OP_BRANCH:
        return !g_ptr_array_find(analysis->branches, node, NULL);
    default:
        return node->op == OP_SWITCH || node->op == OP_RETURN || node->op == OP_MERGE ||
               node->op == OP_UNKNOWN;
    }
}

static bool is_plain_number(const Access *access, Type type)
{
    const Node *node = access->node;
    return (access->exact || !node->partly) && !node->library && !node->hazard &&
           !(node->reference && node->reference->is_bit_field) && node->type.kind == type.kind &&
           node->type.bits == type.bits && type.kind >= TYPE_SIGNED && type.kind <= TYPE_REAL;
}

/* A copy that starts at the operator's identity must end as the original would. */
static const Node *read_on_error_path(const Analysis *analysis)
{
    const Access *first = analysis->accesses->pdata[0];
    EACH (Node, node, first->base->object ? first->base->object->accesses : NULL)
        if (node->op == OP_LOAD && node->block->fails && !analysis->region->begin.block->fails &&
            region_span_holds(analysis->region, analysis->region->inside, node))
            return node;
    return NULL;
}

static const Node *find_misuse(Analysis *analysis, const GPtrArray *reached)
{
    EACH (Node, node, reached)
        if (is_misuse(analysis, node))
            return node;
    EACH (Node, branch, analysis->branches) {
        const Node *effect = side_effect_of(analysis, branch);
        if (effect)
            return branch;
    }
    return read_on_error_path(analysis);
}

static const Node *first_shielded(const Analysis *analysis, FlagStart start)
{
    EACH (Node, branch, analysis->branches) {
        const Node *node = presence_needs_branch(analysis->region, branch, start);
        if (node)
            return node;
    }
    return NULL;
}

/* A thread's copy of a flag starts undecided, and does not learn what the other threads find. One that starts
 * as the original is undecided only where that is. */
static void find_shielded(const Analysis *analysis, const Node *start)
{
    Reduction *reduction = analysis->reduction;
    bool undecided = reduction->combiner == COMBINE_AND || reduction->combiner == COMBINE_BIT_AND;
    gint64 first;
    bool is_constant = start && node_is_integer(start, &first);
    reduction->shielded =
        first_shielded(analysis, (FlagStart){.runs_first = is_constant && (first != 0) == undecided});
    if (!reduction->shielded || !start || is_constant || !combiner_is_idempotent(reduction->combiner))
        return;
    const Node *test = node_source(start);
    while (widens(test))
        test = node_source(test->in[0]);
    reduction->start_shields = !first_shielded(analysis, (FlagStart){true, test, undecided});
}

static bool is_finite_constant(const Node *node, bool may_be_zero)
{
    node = node_source(node);
    if (node->op == OP_CONVERT && node->in[0]->type.kind != TYPE_REAL)
        return may_be_zero;
    return node->op == OP_REAL && isfinite(node->real) && (may_be_zero || node->real != 0);
}

Reduction *reduction_of(Region *region, const GPtrArray *accesses, const Node **misuse)
{
    Arena *arena = region->arena;
    Reduction *reduction = ARENA_NEW(arena, Reduction);
    *reduction = (Reduction){.type = ((const Access *)accesses->pdata[0])->node->type,
                             .companions = arena_list(arena)};
    Analysis analysis = {.region = region,
                         .accesses = accesses,
                         .reduction = reduction,
                         .own = arena_table(arena),
                         .tainted = arena_table(arena),
                         .entered = arena_table(arena),
                         .branches = arena_list(arena),
                         .choices = arena_list(arena)};
    int stores = 0;
    *misuse = NULL;
    EACH (Access, access, accesses) {
        if (access->node->effect || !is_plain_number(access, reduction->type))
            return NULL;
        g_hash_table_insert(analysis.own, access->node, access);
    }
    const GPtrArray *reached = spread_taint(&analysis);
    EACH (Access, store, accesses) {
        if (store->writes && !derive_store(&analysis, store)) {
            *misuse = reduction->combiner && is_tainted(&analysis, store->node->in[IN_VALUE]) && stores
                          ? store->node
                          : NULL;
            return NULL;
        }
        stores += store->writes;
    }
    if (!reduction->combiner || (*misuse = find_misuse(&analysis, reached)))
        return NULL;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const Node *start = start_value(&analysis);
    bool is_logical = reduction->combiner == COMBINE_AND || reduction->combiner == COMBINE_OR;
    if ((reduction->companions->len && stores > 1) ||
        (is_logical && reduction->type.bits > 1 && !(start && is_truth(start, seen))))
        return NULL;
    reduction->reorders_fp = reduction->type.kind == TYPE_REAL && !combiner_is_order(reduction->combiner);
    reduction->starts_finite = start && is_finite_constant(start, !analysis.has_signed_terms);
    if (combiner_is_order(reduction->combiner))
        reduction->needs_start = first_shielded(&analysis, (FlagStart){0}) != NULL;
    else
        find_shielded(&analysis, start);
    return reduction;
}
