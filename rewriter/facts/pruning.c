#include "facts/pruning.h"

#include "base/each.h"
#include "facts/depths.h"
#include "facts/overlap.h"

static bool is_in(GHashTable *arms, const Node *node)
{
    return g_hash_table_contains(arms, node->block);
}

static bool has_deeper_code(GHashTable *arms)
{
    GHashTableIter iterator;
    void *block;
    g_hash_table_iter_init(&iterator, arms);
    while (g_hash_table_iter_next(&iterator, &block, NULL))
        EACH (Node, node, ((const RoutineBlock *)block)->nodes)
            if (depths_is_deeper(node) || node->folded || node->hazard)
                return true;
    return false;
}

bool pruning_cuts_calls(const RecordTest *test)
{
    return has_deeper_code(test->arms);
}

bool pruning_only_skips(const RecordUses *uses, const RecordTest *test)
{
    g_autoptr(GHashTable) own = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    g_ptr_array_add(open, (RoutineBlock *)test->worse);
    EACH (RoutineBlock, block, open)
        if (block != test->join && block != test->better && !block->fails && g_hash_table_add(own, block))
            g_ptr_array_extend(open, block->successors, NULL, NULL);
    EACH (RecordStore, update, uses->stores)
        if (is_in(own, update->store))
            return false;
    return !has_deeper_code(own);
}

/* ---- Results ---- */

typedef struct {
    const RecordUses *uses;
    GPtrArray *reached; /* Node: the values that depend on what is cut off */
    GHashTable *known;
    bool leaves, feeds_record;
} Results;

static void taint(Results *results, const Node *node)
{
    if (g_hash_table_add(results->known, (void *)node))
        g_ptr_array_add(results->reached, (Node *)node);
}

static const Access *access_of(const Region *whole, const Node *node)
{
    EACH (Access, access, whole->accesses)
        if (access->node == node)
            return access;
    return NULL;
}

static bool is_of_first_level(const Base *base)
{
    return base->object && base->object->frame && !base->object->frame->parent;
}

static void taint_reads(Results *results, const Base *base, GHashTable *spared)
{
    EACH (Access, read, base->accesses) {
        const Node *source = node_source(read->node);
        bool is_fresh = spared && source != read->node && source->op != OP_PHI && !is_in(spared, source);
        if (!read->writes && !depths_is_deeper(read->node) && !(spared && is_in(spared, read->node)) &&
            !is_fresh)
            taint(results, read->node);
    }
}

static void taint_decided(Results *results, const RecordTest *test, GHashTable *excused)
{
    EACH (Node, node, test->join ? test->join->nodes : NULL)
        if (node->op == OP_PHI && !node->object)
            taint(results, node);
    EACH (Access, store, results->uses->whole->accesses) {
        if (!store->writes || !is_in(test->arms, store->node) || depths_is_deeper(store->node))
            continue;
        if (store->base->object && store->base->object->frame)
            taint_reads(results, store->base, test->arms);
        else if (!pruning_cuts_calls(test) && !store->base->local &&
                 !g_hash_table_contains(excused, store->node))
            taint(results, store->node);
    }
}

static void taint_returned(Results *results)
{
    Region *whole = results->uses->whole;
    EACH (RoutineBlock, block, whole->routine->blocks)
        EACH (Node, node, block->nodes)
            for (int i = 0; i < node->count && !depths_is_deeper(node); i++)
                if (node->in[i] && depths_is_deeper(node->in[i]))
                    taint(results, node->in[i]);
    EACH (Access, store, whole->accesses)
        if (store->writes && depths_is_deeper(store->node) && is_of_first_level(store->base))
            taint_reads(results, store->base, NULL);
}

static const Node *as_loaded(const Node *node)
{
    while (node->op == OP_COPY || node->op == OP_CONVERT)
        node = node->in[0];
    return node;
}

static bool is_same_value(const Node *a, const Node *b)
{
    return a && b && node_is_same(node_unconverted(a), node_unconverted(b));
}

/* `best` has the better operand on each of the two successors. */
static bool stores_better(const Node *branch, const Node *store, const Node *const *best)
{
    int side = !routine_dominates(branch->block->successors->pdata[0], store->block);
    const Node *kept = as_loaded(best[!side]);
    return is_same_value(store->in[IN_VALUE], best[side]) && kept->op == OP_LOAD &&
           node_is_same(kept->in[IN_ADDRESS], store->in[IN_ADDRESS]);
}

/* Whether a branch does nothing but pick the better of the two values that it compares. */
static bool picks_better(Results *results, const Node *branch)
{
    Region *whole = results->uses->whole;
    Comparison test;
    Conditional choice;
    const RoutineBlock *join;
    GHashTable *arms = record_arms(whole, branch, &join);
    if (!join || !node_compares(branch->in[0], true, &test) || test.op > OP_AT_LEAST || has_deeper_code(arms))
        return false;
    bool takes_left = (test.op == OP_LESS || test.op == OP_AT_MOST) == results->uses->falls;
    const Node *best[] = {takes_left ? test.left : test.right, takes_left ? test.right : test.left};
    EACH (Access, store, whole->accesses) {
        if (!store->writes || !is_in(arms, store->node))
            continue;
        if (!stores_better(branch, store->node, best))
            return false;
        taint(results, store->node->in[IN_VALUE]);
    }
    EACH (Node, phi, join->nodes) {
        if (phi->op != OP_PHI || phi->object)
            continue;
        if (!node_selects(phi, &choice) || !is_same_value(choice.if_true, best[0]) ||
            !is_same_value(choice.if_false, best[1]))
            return false;
        taint(results, phi);
    }
    return true;
}

static bool is_output(const Access *store)
{
    const Node *pointer = store->base->atom->node;
    return pointer && pointer->op == OP_PARAMETER && poly_is_constant(store->offset, NULL);
}

static bool follow_store(Results *results, const Node *store)
{
    const Access *access = access_of(results->uses->whole, store);
    if (access && g_ptr_array_find(results->uses->accesses, access, NULL)) {
        results->feeds_record = true;
        return true;
    }
    if (!access || !(is_of_first_level(access->base) || is_output(access)))
        return false;
    results->leaves |= is_output(access);
    taint_reads(results, access->base, NULL);
    return true;
}

static bool is_test_of_record(const RecordUses *uses, const Node *branch)
{
    EACH (RecordTest, test, uses->tests)
        if (test->branch == branch)
            return true;
    return false;
}

static bool follow_use(Results *results, const Node *value, const Node *user)
{
    switch (user->op) {
    case OP_STORE:
        return user->in[IN_ADDRESS] != value && follow_store(results, user);
    case OP_RETURN:
        results->leaves = true;
        return true;
    case OP_BRANCH:
        return is_test_of_record(results->uses, user) || picks_better(results, user);
    default:
        taint(results, user);
        return user->op == OP_COPY || user->op == OP_CONVERT || user->op == OP_PHI ||
               user->op == (results->uses->falls ? OP_MIN : OP_MAX) ||
               (user->op == OP_LOAD && user->in[IN_ADDRESS] != value) ||
               (user->op >= OP_LESS && user->op <= OP_AT_LEAST && value->type.bits > 1);
    }
}

static bool can_be(const Node *output, const Node *value)
{
    output = node_unconverted(output);
    for (int i = 0; output->op == OP_PHI && !block_is_header(output->block) && i < output->count; i++)
        if (output->in[i] && can_be(output->in[i], value))
            return true;
    return is_same_value(output, value);
}

/* Whether each candidate for the record is also what its call hands back. */
static bool returns_candidates(const RecordUses *uses)
{
    g_autoptr(GPtrArray) outputs = g_ptr_array_new();
    EACH (RoutineBlock, block, uses->whole->routine->blocks)
        EACH (Node, node, block->nodes)
            if (node->op == OP_RETURN && node->count && node->in[0])
                g_ptr_array_add(outputs, node->in[0]);
    EACH (Access, store, uses->whole->accesses)
        if (store->writes && !depths_is_deeper(store->node) && is_output(store) &&
            store->node->in[IN_VALUE] && !g_ptr_array_find(uses->accesses, store, NULL))
            g_ptr_array_add(outputs, store->node->in[IN_VALUE]);
    EACH (RecordStore, update, uses->stores) {
        bool is_returned = false;
        EACH (Node, output, outputs)
            is_returned |= can_be(output, update->store->in[IN_VALUE]);
        if (!is_returned)
            return false;
    }
    return true;
}

bool pruning_keeps_results(const RecordUses *uses, bool prunes, GHashTable *excused)
{
    Arena *arena = uses->whole->arena;
    Results results = {uses, arena_list(arena), arena_table(arena), false, false};
    EACH (RecordTest, test, uses->tests)
        taint_decided(&results, test, excused);
    if (!prunes)
        return !results.reached->len;
    taint_returned(&results);
    EACH (Node, value, results.reached) {
        if (value->op == OP_STORE)
            return false;
        for (const GSList *each = value->users; each; each = each->next) {
            const Node *user = each->data;
            bool is_inner = depths_is_deeper(user) &&
                            (depths_is_deeper(value) || user->op == OP_PHI || user->op == OP_LOAD);
            if (!is_inner && (depths_is_deeper(user) || !follow_use(&results, value, user)))
                return false;
        }
    }
    return !results.leaves || results.feeds_record || returns_candidates(uses);
}

/* ---- Bounds ---- */

static bool is_number(const Node *node)
{
    node = node_unconverted(node);
    return node->op == OP_INTEGER || node->op == OP_REAL || node->op == OP_MACRO;
}

/* The operand that a node multiplies or divides by a constant; or NULL. */
static const Node *scaled_operand(const Node *node)
{
    node = node_unconverted(node);
    bool scales = node->op == OP_MULTIPLY || node->op == OP_DIVIDE || node->op == OP_SHIFT_LEFT ||
                  node->op == OP_SHIFT_RIGHT;
    if (!scales || !is_number(node->in[1]))
        return NULL;
    return scaled_operand(node->in[0]) ? scaled_operand(node->in[0]) : node_unconverted(node->in[0]);
}

static bool is_candidate(const RecordUses *uses, const Node *value)
{
    EACH (RecordStore, update, uses->stores)
        if (is_same_value(update->store->in[IN_VALUE], value))
            return true;
    return false;
}

static bool has_margin(const RecordUses *uses, const Node *bound)
{
    bound = node_unconverted(bound);
    if (scaled_operand(bound))
        return true;
    if (bound->op != OP_ADD && bound->op != OP_SUBTRACT)
        return false;
    for (int i = 0; i < 2; i++)
        if (is_same_value(scaled_operand(bound->in[i]), bound->in[!i]))
            return true;
    const Node *term = node_unconverted(bound->in[1]);
    double amount = term->op == OP_INTEGER ? (double)term->integer : term->op == OP_REAL ? term->real : 0;
    amount = (bound->op == OP_ADD) == uses->falls ? amount : -amount;
    return amount > (term->op == OP_INTEGER);
}

static const Poly *step_of(Region *whole, const Frame *call, int index)
{
    const Frame *own = whole->routine->frames->pdata[0];
    return poly_subtract(whole->arena, region_value(whole, depths_argument(call, index)),
                         region_value(whole, own->parameters[index]));
}

/* A bound that is only what has been spent must not get better on the way down. */
static bool can_recover(const RecordUses *uses, const Node *bound)
{
    Region *whole = uses->whole;
    bound = node_unconverted(bound);
    EACH (Frame, call, bound->op == OP_PARAMETER ? depths_next(whole->arena, whole->routine) : NULL) {
        const Node *argument = node_unconverted(depths_argument(call, (int)bound->integer));
        const Poly *step = type_is_whole(bound->type) ? step_of(whole, call, (int)bound->integer) : NULL;
        if (!step && argument->op == OP_SUBTRACT && uses->falls)
            return true;
        for (int i = 0; step && i < step->count; i++)
            if ((step->terms[i].factor < 0) == uses->falls)
                return true;
    }
    return false;
}

static bool is_overwritten(Region *whole, const Access *read)
{
    EACH (Access, write, read ? read->base->accesses : NULL)
        if (write->writes && !overlap_plainly_apart(whole, read->offset, read->size, write))
            return true;
    return false;
}

/* A value that is the same in all calls says nothing of the branch that it cuts off. */
static bool tells_of_branch(Region *whole, const Node *bound)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, (Node *)bound);
    EACH (Node, node, pending) {
        if (node->op == OP_LOAD && node->object && node->object->in_register && node->value) {
            array_add_once(pending, node->value);
            continue;
        }
        if ((node->op == OP_PARAMETER && !depths_passes_on(whole, node)) ||
            (node->op == OP_PHI && block_is_header(node->block)) ||
            (node->op == OP_LOAD && is_overwritten(whole, access_of(whole, node))))
            return true;
        if (node->op == OP_PHI && block_branch(node->block->dominator))
            array_add_once(pending, block_branch(node->block->dominator));
        for (int i = 0; i < node->count; i++)
            if (node->in[i])
                array_add_once(pending, node->in[i]);
    }
    return false;
}

const char *pruning_why_inexact(const RecordUses *uses, const RecordTest *test)
{
    if (!tells_of_branch(uses->whole, test->rival))
        return "it stops at any find that is good enough";
    if (!is_candidate(uses, test->rival) && has_margin(uses, test->rival))
        return "its bound has a margin";
    return can_recover(uses, test->rival) ? "its bound can get better further down" : NULL;
}

/* ---- The end ---- */

static bool advances(Region *whole, const Frame *call, int index)
{
    const Node *parameter = ((const Frame *)whole->routine->frames->pdata[0])->parameters[index];
    const Node *argument = node_unconverted(depths_argument(call, index));
    if (argument->op == OP_OR || argument->op == OP_AND || argument->op == OP_XOR)
        return node_unconverted(argument->in[0]) == parameter ||
               node_unconverted(argument->in[1]) == parameter;
    if (argument->op == OP_LOAD && argument->type.kind == TYPE_POINTER)
        return true;
    const Poly *step = step_of(whole, call, index);
    gint64 least = step ? poly_constant_term(step) : 0;
    for (int i = 0; least && i < step->count; i++) {
        const Term *term = &step->terms[i];
        if (term->degree &&
            (term->degree > 1 || term->atoms[0]->kind != ATOM_COUNTER || (term->factor < 0) != (least < 0)))
            return false;
    }
    return least != 0;
}

static bool mentions(Region *whole, const Node *value, const Node *parameter)
{
    const Atom *atom = poly_as_atom(region_value(whole, parameter));
    return atom && value->type.kind != TYPE_REAL && poly_has(region_value(whole, value), atom);
}

static bool is_record(const RecordUses *uses, const Node *value)
{
    EACH (Access, access, uses->accesses)
        if (node_unconverted(access->node) == node_unconverted(value))
            return true;
    return false;
}

/* With something else than the record. */
static bool is_tested(const RecordUses *uses, const Node *parameter)
{
    EACH (RoutineBlock, block, uses->whole->routine->blocks)
        EACH (Node, test, block->nodes)
            for (int side = 0; test->op >= OP_LESS && test->op <= OP_UNEQUAL && side < 2; side++)
                if (!depths_is_deeper(test) && mentions(uses->whole, test->in[side], parameter) &&
                    !is_record(uses, test->in[!side]))
                    return true;
    return false;
}

bool pruning_has_own_end(const RecordUses *uses)
{
    Region *whole = uses->whole;
    const Frame *own = whole->routine->frames->pdata[0];
    for (int i = 0; i < own->function->parameter_count; i++) {
        bool always = true;
        EACH (Frame, call, depths_next(whole->arena, whole->routine))
            always = always && advances(whole, call, i);
        if (always && is_tested(uses, own->parameters[i]))
            return true;
    }
    return false;
}
