#include "facts/record.h"

#include "base/each.h"
#include "facts/control.h"
#include "facts/depths.h"
#include "facts/overlap.h"
#include "facts/reduction.h"
#include "routine/operands.h"

typedef struct {
    RecordUses *uses;
    Combiner combiner;
    GHashTable *own;     /* Node: the loads and stores of the record */
    GHashTable *tainted; /* Node: what is computed from those loads */
} Reading;

const Stmt *record_users_statement(const Node *node, const Frame **frame)
{
    const Stmt *stmt = node->stmt;
    for (*frame = node->frame; (*frame)->parent && function_is_system((*frame)->function);
         *frame = (*frame)->parent)
        stmt = (*frame)->call;
    return stmt;
}

GHashTable *record_arms(Region *whole, const Node *branch, const RoutineBlock **join)
{
    GHashTable *arms = arena_table(whole->arena);
    g_autoptr(GPtrArray) open = g_ptr_array_copy(branch->block->successors, NULL, NULL);
    *join = control_join(whole->routine, branch);
    EACH (RoutineBlock, block, open)
        if (block != *join && !block->fails && g_hash_table_add(arms, block))
            g_ptr_array_extend(open, block->successors, NULL, NULL);
    return arms;
}

static bool is_plain_number(const Access *access, Type type)
{
    const Node *node = access->node;
    return !node->partly && !node->library && !node->effect && !node->hazard &&
           !(node->reference && node->reference->is_bit_field) && node->type.kind == type.kind &&
           node->type.bits == type.bits && type.kind >= TYPE_SIGNED && type.kind <= TYPE_REAL &&
           type.bits > 1 && type.bits <= 64;
}

/* Every level must mean the same place, and reach it with the code of the first. */
static bool gather_accesses(Reading *reading, const GPtrArray *cell)
{
    Region *whole = reading->uses->whole;
    const Access *first = cell->pdata[0];
    const Base *base = depths_same_base(whole, first->base);
    g_autoptr(GHashTable) stmts = g_hash_table_new(NULL, NULL);
    gint64 offset;
    if (!base || base->atom->depth > DEPTH_FIXED || !poly_is_constant(first->offset, &offset))
        return false;
    EACH (Access, access, base->accesses) {
        if (overlap_plainly_apart(whole, first->offset, first->size, access))
            continue;
        if (!is_plain_number(access, first->node->type) || !poly_equal(access->offset, first->offset) ||
            (access->writes && !access->exact))
            return false;
        if (depths_is_deeper(access->node))
            continue;
        g_ptr_array_add(reading->uses->accesses, access);
        g_hash_table_add(reading->own, access->node);
        g_hash_table_add(stmts, (void *)access->node->stmt);
    }
    EACH (Access, access, cell)
        if (!g_hash_table_contains(stmts, access->node->stmt))
            return false;
    return true;
}

static void spread_taint(Reading *reading)
{
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    EACH (Access, access, reading->uses->accesses)
        if (!access->writes && g_hash_table_add(reading->tainted, access->node))
            g_ptr_array_add(reached, access->node);
    const Object *record = ((const Access *)reading->uses->accesses->pdata[0])->base->object;
    EACH (Node, node, reached)
        for (const GSList *each = node->users; each; each = each->next) {
            Node *user = each->data;
            bool is_record =
                (user->op == OP_PHI && user->object && user->object == record) ||
                (user->op == OP_LOAD && user->value == node && !(user->object && user->object->in_register));
            if (!is_record && !g_hash_table_contains(reading->own, user) &&
                g_hash_table_add(reading->tainted, user))
                g_ptr_array_add(reached, user);
        }
}

static bool keeps_order(const Node *node)
{
    Type from = node->in[0]->type, to = node->type;
    if (to.kind == TYPE_REAL)
        return from.bits <= to.bits;
    return from.kind == to.kind ? from.bits <= to.bits : from.kind == TYPE_UNSIGNED && from.bits < to.bits;
}

/* Follows copies, scalars and conversions that keep the order of values. */
static const Node *plain(const Reading *reading, const Node *node)
{
    while (!g_hash_table_contains(reading->own, node) &&
           (node->value || node->op == OP_COPY || (node->op == OP_CONVERT && keeps_order(node))))
        node = node->value ? node->value : node->in[0];
    return node;
}

/* ---- Tests ---- */

/* The constant that a PHI takes where a block leads straight to it; else -1. */
static int truth_after(const RoutineBlock *block, const Node *phi)
{
    guint index;
    gint64 value;
    while (block->successors->len == 1 && !g_ptr_array_find(phi->block->predecessors, block, &index))
        block = block->successors->pdata[0];
    return g_ptr_array_find(phi->block->predecessors, block, &index) && block->successors->len == 1 &&
                   node_is_integer(phi->in[index], &value)
               ? value != 0
               : -1;
}

/* The one use of a truth value, if that is a branch; `*holds` tells the successor that a true value takes. */
static const Node *branch_on(const Node *value, bool *holds)
{
    for (*holds = true; value->users && !value->users->next;) {
        gint64 zero;
        value = value->users->data;
        if (value->op == OP_BRANCH)
            return value;
        bool is_test = (value->op == OP_EQUAL || value->op == OP_UNEQUAL) &&
                       node_is_integer(value->in[1], &zero) && !zero;
        if (value->op == OP_EQUAL || (value->op == OP_NOT && value->type.bits == 1))
            *holds = !*holds;
        else if (value->op != OP_COPY && value->op != OP_CONVERT && value->op != OP_UNEQUAL)
            return NULL;
        if ((value->op == OP_EQUAL || value->op == OP_UNEQUAL) && !is_test)
            return NULL;
    }
    return NULL;
}

static const Node *only_choice(const Reading *reading, const Node *branch)
{
    const RoutineBlock *join;
    const Node *choice = NULL;
    GHashTable *arms = record_arms(reading->uses->whole, branch, &join);
    EACH (Access, access, reading->uses->whole->accesses)
        if (access->writes && g_hash_table_contains(arms, access->node->block))
            return NULL;
    EACH (Node, node, join ? join->nodes : NULL) {
        if (node->op == OP_PHI && !node->object && choice)
            return NULL;
        choice = node->op == OP_PHI && !node->object ? node : choice;
    }
    return choice;
}

/* `a || b`, and a helper that answers yes or no, compute a truth value on which a second branch decides. */
static void follow_truth_value(const Reading *reading, RecordTest *test)
{
    const Node *phi = only_choice(reading, test->decider);
    bool holds;
    const Node *next = phi ? branch_on(phi, &holds) : NULL;
    int if_better = next ? truth_after(test->better, phi) : -1,
        if_worse = next ? truth_after(test->worse, phi) : -1;
    if (if_better == if_worse)
        return;
    int side = (if_worse >= 0 ? if_worse : !if_better) != holds;
    test->decider = next;
    test->worse = next->block->successors->pdata[side];
    test->better = next->block->successors->pdata[!side];
    test->implies_better = if_worse >= 0;
    test->implies_worse = if_better >= 0;
}

/* `better` is the successor for a rival that lies below the record, until the direction is known. */
static RecordTest *read_test(const Reading *reading, const Node *branch)
{
    Comparison comparison;
    if (branch->op != OP_BRANCH || !node_compares(branch->in[0], true, &comparison) ||
        comparison.op > OP_AT_LEAST)
        return NULL;
    bool is_left = g_hash_table_contains(reading->own, plain(reading, comparison.left));
    const Node *load = plain(reading, is_left ? comparison.left : comparison.right),
               *rival = is_left ? comparison.right : comparison.left;
    if (!g_hash_table_contains(reading->own, load) || g_hash_table_contains(reading->tainted, rival))
        return NULL;
    bool is_below = (comparison.op == OP_LESS || comparison.op == OP_AT_MOST) != is_left;
    bool is_strict = comparison.op == OP_LESS || comparison.op == OP_GREATER;
    RoutineBlock **successors = (RoutineBlock **)branch->block->successors->pdata;
    RecordTest *test = ARENA_NEW(reading->uses->whole->arena, RecordTest);
    *test = (RecordTest){.branch = branch,
                         .load = load,
                         .rival = plain(reading, rival),
                         .decider = branch,
                         .better = successors[!is_below],
                         .worse = successors[is_below],
                         .implies_better = true,
                         .implies_worse = true,
                         .is_strict = is_strict == is_below};
    follow_truth_value(reading, test);
    return test;
}

static void turn_around(RecordTest *test)
{
    const RoutineBlock *better = test->worse;
    test->worse = test->better;
    test->better = better;
    bool implies_better = test->implies_worse;
    test->implies_worse = test->implies_better;
    test->implies_better = implies_better;
    test->is_strict = !test->is_strict;
}

static bool leads_alone_to(const RoutineBlock *successor, const RoutineBlock *block)
{
    return successor->predecessors->len == 1 && routine_dominates(successor, block);
}

/* ---- Stores ---- */

static bool use_direction(Reading *reading, Combiner combiner)
{
    reading->combiner = reading->combiner ? reading->combiner : combiner;
    return combiner_is_order(combiner) && reading->combiner == combiner;
}

static bool is_written_between(const Reading *reading, const Node *load, const Node *store)
{
    const Routine *routine = reading->uses->whole->routine;
    const Access *first = reading->uses->accesses->pdata[0];
    if (store->block->loop && !routine_loop_holds(store->block->loop, load->block))
        return true;
    EACH (Access, other, first->base->accesses)
        if (other->writes && other->node != store && poly_equal(other->offset, first->offset) &&
            node_is_before(load, other->node) && node_is_before(other->node, store) &&
            routine_leads_to(routine, load, other->node) && routine_leads_to(routine, other->node, store))
            return true;
    return false;
}

static bool is_admitted(Reading *reading, RecordStore *update)
{
    const Node *store = update->store, *value = plain(reading, store->in[IN_VALUE]);
    EACH (RecordTest, test, reading->uses->tests) {
        bool is_below = test->implies_better && leads_alone_to(test->better, store->block);
        if ((is_below || (test->implies_worse && leads_alone_to(test->worse, store->block))) &&
            node_is_same(test->rival, value) && !is_written_between(reading, test->load, store) &&
            use_direction(reading, is_below ? COMBINE_MIN : COMBINE_MAX))
            update->test = test;
    }
    return update->test != NULL;
}

static bool is_in_statement_of(const Reading *reading, const Node *store, const Node *node)
{
    const Stmt *stmt = node->stmt;
    const Frame *frame = node->frame;
    for (; frame && frame != store->frame; frame = frame->parent)
        stmt = frame->call;
    const Definition *definition =
        frame && stmt
            ? source_definition(reading->uses->whole->routine->routines->sources, frame->function, NULL)
            : NULL;
    const Syntax *statement = definition ? source_statement_at(definition, store->stmt->place) : NULL;
    return statement && source_span_holds(definition, statement->span, stmt->place);
}

/* As in `best = max(best, x)`. */
static bool is_combined(Reading *reading, const Node *store)
{
    GPtrArray *accesses = arena_list(reading->uses->whole->arena);
    const Node *misuse;
    EACH (Access, access, reading->uses->accesses)
        if (is_in_statement_of(reading, store, access->node))
            g_ptr_array_add(accesses, access);
    const Reduction *reduction = accesses->len ? reduction_of(reading->uses->whole, accesses, &misuse) : NULL;
    return reduction && !reduction->companions->len && !(reduction->nan_rules & NAN_RESETS) &&
           use_direction(reading, reduction->combiner);
}

static bool is_in_combination(const Reading *reading, const Node *node)
{
    EACH (RecordStore, update, reading->uses->stores)
        if (!update->test && is_in_statement_of(reading, update->store, node))
            return true;
    return false;
}

static bool read_stores(Reading *reading)
{
    EACH (Access, access, reading->uses->accesses) {
        if (!access->writes)
            continue;
        RecordStore *update = ARENA_NEW(reading->uses->whole->arena, RecordStore);
        update->store = access->node;
        if (!access->node->in[IN_VALUE] ||
            !(is_admitted(reading, update) || is_combined(reading, access->node)))
            return false;
        g_ptr_array_add(reading->uses->stores, update);
    }
    return reading->uses->stores->len > 0;
}

/* ---- All other uses ---- */

static bool is_permitted(const Reading *reading, const Node *node)
{
    if (depths_is_deeper(node))
        return false;
    if (g_hash_table_contains(reading->own, node) || is_in_combination(reading, node))
        return true;
    EACH (RecordTest, test, reading->uses->tests)
        if (test->branch == node)
            return true;
    if (node->op == OP_LOAD || node->op == OP_STORE)
        return node->object && node->object->in_register;
    return node->op == OP_COPY || node->op == OP_CONVERT || node->type.bits == 1;
}

static bool has_other_use(const Reading *reading)
{
    GHashTableIter iterator;
    void *node;
    g_hash_table_iter_init(&iterator, reading->tainted);
    while (g_hash_table_iter_next(&iterator, &node, NULL))
        if (!is_permitted(reading, node))
            return true;
    return false;
}

static void find_tests(Reading *reading)
{
    EACH (RoutineBlock, block, reading->uses->whole->routine->blocks) {
        const Node *branch = block_branch(block);
        RecordTest *test =
            branch && g_hash_table_contains(reading->tainted, branch) ? read_test(reading, branch) : NULL;
        if (test)
            g_ptr_array_add(reading->uses->tests, test);
    }
}

RecordUses *record_uses(Region *whole, const GPtrArray *cell)
{
    Arena *arena = whole->arena;
    RecordUses *uses = ARENA_NEW(arena, RecordUses);
    *uses = (RecordUses){whole, arena_list(arena), arena_list(arena), arena_list(arena), false};
    Reading reading = {uses, COMBINE_NONE, arena_table(arena), arena_table(arena)};
    if (!gather_accesses(&reading, cell))
        return NULL;
    spread_taint(&reading);
    find_tests(&reading);
    if (!read_stores(&reading) || has_other_use(&reading))
        return NULL;
    uses->falls = reading.combiner == COMBINE_MIN;
    for (guint i = uses->tests->len; i-- > 0;)
        if (is_in_combination(&reading, ((const RecordTest *)uses->tests->pdata[i])->branch))
            g_ptr_array_remove_index(uses->tests, i);
    EACH (RecordTest, test, uses->tests) {
        if (!uses->falls)
            turn_around(test);
        test->arms = record_arms(whole, test->decider, &test->join);
    }
    return uses;
}
