#include "facts/failure.h"

#include "base/each.h"
#include "facts/origins.h"
#include "facts/overlap.h"
#include "facts/presence.h"
#include "facts/control.h"

static bool is_new_block(Routine *routine, const Node *value)
{
    const GPtrArray *roots = value->type.kind == TYPE_POINTER ? node_roots(routine, value) : NULL;
    EACH (Node, root, roots)
        if (!node_allocates(root))
            return false;
    return roots && roots->len;
}

/* A pointer that was just allocated may have gone through memory that is not tracked. */
static bool reloads_new_block(Routine *routine, const Node *load)
{
    const Node *last = NULL;
    EACH (Node, node, load->block->nodes)
        if (node->op == OP_STORE && node->position < load->position &&
            node_is_same(node->in[IN_ADDRESS], load->in[IN_ADDRESS]))
            last = node->in[IN_VALUE];
    return last && is_new_block(routine, last);
}

static bool tests_allocation(Routine *routine, const Node *branch)
{
    Comparison test;
    if (!branch || !node_compares(branch->in[0], true, &test) || !node_is_integer(test.right, NULL))
        return false;
    const Node *value = node_unconverted(test.left);
    return test.op >= OP_EQUAL &&
           ((value->op == OP_CALL && value->library && value->library->flags & LIBC_STORES_BLOCK) ||
            is_new_block(routine, value) || (value->op == OP_LOAD && reloads_new_block(routine, value)));
}

bool failure_is_assertion(const Node *call)
{
    return call->hazard == HAZARD_FAILS && call->library && strcmp(call->library->name, "__assert_fail") == 0;
}

static void follow_to_end(Failure *failure)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, (RoutineBlock *)failure->entry);
    EACH (RoutineBlock, block, pending) {
        EACH (Node, node, block->nodes) {
            if (node->op == OP_LOAD && !node->stream)
                g_ptr_array_add(failure->reads, node);
            if (node->frees)
                g_ptr_array_add(failure->frees, node);
            if (failure_is_assertion(node))
                failure->kind = FAILURE_ASSERTION;
        }
        EACH (RoutineBlock, next, block->successors)
            array_add_once(pending, next);
    }
}

/* Whether an outer branch is a part of the same check, as the left side of `&&` is. A loop's test is not. */
static bool is_part_of_check(const Node *outer, const Node *branch)
{
    const RoutineLoop *loop = outer->block->loop;
    EACH (RoutineBlock, next, outer->block->successors)
        if (next->fails || (loop && !routine_loop_holds(loop, next)))
            return false;
    return loop == branch->block->loop || node_root(outer) == node_root(branch);
}

static GHashTable *accesses_by_node(Region *region)
{
    GHashTable *by_node = arena_table(region->arena);
    EACH (Access, access, region->accesses) {
        if (!g_hash_table_contains(by_node, access->node))
            g_hash_table_insert(by_node, access->node, arena_list(region->arena));
        g_ptr_array_add(g_hash_table_lookup(by_node, access->node), access);
    }
    return by_node;
}

/* The branches that choose among the inputs of a PHI, as in `bad = a || b`, or in a function that returns
 * false early. */
static void add_choosers(const Region *region, const Node *phi, GPtrArray *pending)
{
    const RoutineBlock *join = phi->block;
    for (int order = join->dominator->order; order < join->order; order++) {
        Node *branch = block_branch(region->routine->blocks->pdata[order]);
        if (branch)
            g_ptr_array_add(pending, branch);
    }
}

static bool counts_loop(Region *region, const Node *branch)
{
    Count count;
    return branch->block->loop && region_count(region, branch->block->loop, &count) && count.branch == branch;
}

/* A store such as `status->code = 2` or `errors++` stands for the tests that lead to it. */
static void add_inputs(Region *region, const Node *node, bool with_addresses, GPtrArray *pending)
{
    bool is_access = node->op == OP_LOAD || node->op == OP_STORE;
    for (int i = 0; i < node->count; i++)
        if (node->in[i] && (with_addresses || !is_access || i != IN_ADDRESS))
            g_ptr_array_add(pending, node->in[i]);
    if (node->op == OP_PHI && !block_is_header(node->block))
        add_choosers(region, node, pending);
    EACH (Node, branch, node->op == OP_STORE ? control_branches_of(region, node) : NULL)
        if (!counts_loop(region, branch))
            g_ptr_array_add(pending, branch);
}

/* A summary does not tell what its checks test, or what its results are computed from. */
static void add_summarized(const Region *region, const Node *node, GPtrArray *pending)
{
    EACH (Access, access, region->accesses)
        if (node_root(access->node) == node_root(node) || access->node->frame == node->frame)
            g_ptr_array_add(pending, access->node);
    for (int i = 0; i < node->frame->function->parameter_count; i++)
        g_ptr_array_add(pending, node->frame->parameters[i]);
}

/* The backward slice of the branch inside the region, through values and through the storage that the region
 * writes. */
static void find_checked(Region *region, Failure *failure, bool with_addresses)
{
    GHashTable *by_node = accesses_by_node(region);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const Stmt *root = node_root(failure->branch);
    g_ptr_array_add(pending, (Node *)failure->branch);
    EACH (Node, outer, control_branches_of(region, failure->branch))
        if (is_part_of_check(outer, failure->branch))
            g_ptr_array_add(pending, outer);
    EACH (Node, node, pending) {
        if (!region_holds(region, node) || !g_hash_table_add(seen, node))
            continue;
        add_inputs(region, node, with_addresses, pending);
        if (node->frame->is_summary && g_hash_table_add(seen, (void *)node->frame))
            add_summarized(region, node, pending);
        EACH (Access, read, node->op == OP_LOAD ? g_hash_table_lookup(by_node, node) : NULL) {
            g_ptr_array_add(failure->tested, read);
            if (!read->base->local || !region->loop)
                g_hash_table_add(failure->checked, read->base);
            if (!g_hash_table_add(seen, read->base))
                continue;
            EACH (Access, write, read->base->accesses)
                if (write->writes && (node_root(write->node) == root || node_is_before(write->node, node)))
                    g_ptr_array_add(pending, write->node);
        }
    }
}

GPtrArray *failures_of(Region *region)
{
    Arena *arena = region->arena;
    GPtrArray *failures = arena_list(arena);
    EACH (RoutineBlock, entry, region->failures)
        EACH (RoutineBlock, before, entry->predecessors) {
            if (!before->nodes->len || before->fails)
                continue;
            Failure *failure = ARENA_NEW(arena, Failure);
            *failure = (Failure){.kind = FAILURE_INPUT,
                                 .entry = entry,
                                 .branch = block_branch(before),
                                 .witness = before->nodes->pdata[before->nodes->len - 1],
                                 .reads = arena_list(arena),
                                 .frees = arena_list(arena)};
            follow_to_end(failure);
            if (tests_allocation(region->routine, failure->branch))
                failure->kind = FAILURE_MEMORY;
            g_ptr_array_add(failures, failure);
        }
    return failures;
}

const GPtrArray *failure_tested(Region *region, Failure *failure)
{
    if (!failure->checked) {
        failure->checked = arena_table(region->arena);
        failure->tested = arena_list(region->arena);
        if (failure->kind != FAILURE_MEMORY && failure->branch)
            find_checked(region, failure, true);
    }
    return failure->tested;
}

bool failure_checks(Region *region, Failure *failure, const Base *base)
{
    failure_tested(region, failure);
    return g_hash_table_contains(failure->checked, base);
}

/* What is known of a divisor is of no use here, since it may come from the very check. */
bool failure_can_trap(Region *region, const Node *load)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    g_ptr_array_add(values, (Node *)load);
    EACH (Node, value, values)
        for (const GSList *each = value->users; each; each = each->next) {
            const Node *user = each->data;
            if (!region_reaches(region, user))
                continue;
            if (((user->op == OP_LOAD || user->op == OP_STORE) && user->in[IN_ADDRESS] == value) ||
                (presence_is_division(user) && user->in[1] == value))
                return true;
            array_add_once(values, user);
        }
    return false;
}

/* Whether the pass itself tests what it reads there. */
static bool has_own_check(Region *region, const GPtrArray *failures, const Access *use)
{
    EACH (Failure, failure, failures)
        EACH (Access, tested, failure_tested(region, failure))
            if (tested->base == use->base && poly_equal(tested->offset, use->offset))
                return true;
    return false;
}

/* Whether the check looks at the value itself, and not just at what that leads to. */
static bool is_compared(Region *region, const Failure *failure, const Access *tested)
{
    Failure direct = {.branch = failure->branch,
                      .checked = arena_table(region->arena),
                      .tested = arena_list(region->arena)};
    find_checked(region, &direct, false);
    return g_ptr_array_find(direct.tested, tested, NULL);
}

/* Each pass tests its own element, and the use is of an earlier one, or of one that the data picks. */
static bool looks_back(Region *region, const Access *tested, Access *use)
{
    Arena *arena = region->arena;
    return poly_depth(tested->offset) == DEPTH_PASS && !tested->node->owns &&
           poly_has(tested->offset, region_counter(region, region->loop)) &&
           (poly_follows_data(use->offset) ||
            prover_implies(arena, access_facts(region, use),
                           poly_subtract(arena, tested->offset, use->offset)));
}

const Access *failure_protects_neighbour(Region *region, Failure *failure, const GPtrArray *all)
{
    gint64 gap;
    EACH (Access, tested, failure_tested(region, failure))
        EACH (Access, use, tested->base->local ? NULL : tested->base->accesses) {
            bool is_of_other_pass =
                !use->writes && (poly_differs_by_constant(tested->offset, use->offset, &gap)
                                     ? gap && poly_has(use->offset, region_counter(region, region->loop))
                                     : looks_back(region, tested, use) && !has_own_check(region, all, use) &&
                                           is_compared(region, failure, tested));
            if (is_of_other_pass && failure_can_trap(region, use->node) &&
                overlap_between(region, tested, use, WHEN_LATER_PASS, NULL) != OVERLAP_NEVER)
                return use;
        }
    return NULL;
}

/* As in `i == first` or `i < 1`. GCC makes `(i | size) == 0` of `i == 0 && size == 0`. */
static bool compares_with_start(Region *region, const Node *value, const Node *start)
{
    Arena *arena = region->arena;
    const Node *join = node_unconverted(value);
    gint64 distance;
    if (join->op == OP_OR)
        return compares_with_start(region, join->in[0], start) ||
               compares_with_start(region, join->in[1], start);
    return poly_differs_by_constant(
               poly_subtract(arena, region_value(region, value), region_value(region, start)),
               poly_atom(arena, region_counter(region, region->loop)), &distance) &&
           ABS(distance) <= 1;
}

/* Whether a test, or a part of it, tells the first pass from the others. */
static bool asks_for_first_pass(Region *region, const Node *test)
{
    Comparison comparison;
    const Node *join = node_unconverted(test);
    if ((join->op == OP_AND || join->op == OP_OR) && join->type.bits == 1)
        return asks_for_first_pass(region, join->in[0]) || asks_for_first_pass(region, join->in[1]);
    if (join->op >= OP_EQUAL && join->op <= OP_UNEQUAL && node_source(join->in[0])->type.bits == 1)
        return asks_for_first_pass(region, join->in[0]);
    return node_compares(test, true, &comparison) &&
           (compares_with_start(region, comparison.left, comparison.right) ||
            compares_with_start(region, comparison.right, comparison.left));
}

const Access *failure_protects_later_passes(Region *region, Failure *failure)
{
    bool is_once = failure->branch && asks_for_first_pass(region, failure->branch->in[0]);
    EACH (Node, outer, failure->branch ? control_branches_of(region, failure->branch) : NULL)
        is_once |= outer->count && asks_for_first_pass(region, outer->in[0]);
    EACH (Access, tested, is_once ? failure_tested(region, failure) : NULL)
        EACH (Access, use, tested->base->written ? NULL : tested->base->accesses)
            if (use != tested && failure_can_trap(region, use->node))
                return use;
    return NULL;
}

typedef struct {
    GPtrArray *found; /* Comparison */
    GHashTable *seen;
    Arena *arena;
} Equalities;

static void add_equalities(Equalities *equalities, const Node *test, bool holds);

/* The tests that lead from `from` to `to`, or to `from` where that has no branch. */
static void add_tests_of_edge(Equalities *equalities, const RoutineBlock *from, const RoutineBlock *to)
{
    const Node *branch = block_branch(from);
    if (branch && branch->op == OP_BRANCH)
        add_equalities(equalities, branch->in[0], from->successors->pdata[0] == to);
    EACH (RoutineBlock, before, branch || block_is_header(from) ? NULL : from->predecessors)
        if (block_branch(before))
            add_tests_of_edge(equalities, before, from);
}

/* Adds each equality that can make a test come out as `holds`, also as a part of `a || b`. */
static void add_equalities(Equalities *equalities, const Node *test, bool holds)
{
    Comparison comparison;
    gint64 value;
    test = node_unconverted(test);
    if (!g_hash_table_add(equalities->seen, (void *)test))
        return;
    if (test->type.bits == 1 && (test->op == OP_NOT || test->op == (holds ? OP_OR : OP_AND)))
        for (int i = 0; i < test->count; i++)
            add_equalities(equalities, test->in[i], holds != (test->op == OP_NOT));
    for (int i = 0; test->op == OP_PHI && !block_is_header(test->block) && i < test->count; i++)
        if (!node_is_integer(test->in[i], &value))
            add_equalities(equalities, test->in[i], holds);
        else if ((value != 0) == holds)
            add_tests_of_edge(equalities, test->block->predecessors->pdata[i], test->block);
    if (!node_compares(test, holds, &comparison) || comparison.op < OP_EQUAL)
        return;
    if (node_is_integer(comparison.right, &value) && !value)
        add_equalities(equalities, comparison.left, comparison.op == OP_UNEQUAL);
    if (comparison.op == OP_EQUAL)
        g_ptr_array_add(equalities->found,
                        memcpy(ARENA_NEW(equalities->arena, Comparison), &comparison, sizeof comparison));
}

/* Comparison: the failure follows where the two sides of one are equal. */
static GPtrArray *equalities_of(Region *region, const Failure *failure)
{
    Equalities equalities = {arena_list(region->arena), arena_table(region->arena), region->arena};
    const Node *branch = failure->branch;
    if (branch && branch->op == OP_BRANCH)
        add_equalities(&equalities, branch->in[0],
                       routine_dominates(branch->block->successors->pdata[0], failure->entry));
    return equalities.found;
}

static bool compares_counter_with_size(Region *region, const Comparison *test)
{
    const Atom *counter = region_counter(region, region->loop);
    const Poly *gap =
        poly_subtract(region->arena, region_value(region, test->left), region_value(region, test->right));
    const Poly *start = poly_substitute(region->arena, gap, counter, poly_constant(region->arena, 0));
    return start && poly_has(gap, counter) && !poly_is_constant(start, NULL) &&
           poly_depth(start) == DEPTH_FIXED;
}

const Access *failure_marks_end(Region *region, const Failure *failure)
{
    const Atom *counter = region_counter(region, region->loop);
    EACH (Comparison, test, equalities_of(region, failure))
        EACH (Access, use, compares_counter_with_size(region, test) ? region->accesses : NULL)
            if (!use->base->local && use->offset && poly_has(use->offset, counter) &&
                node_is_before(failure->branch, use->node))
                return use;
    return NULL;
}

bool failure_finds_terminator(Region *region, const Failure *failure)
{
    EACH (Comparison, test, equalities_of(region, failure))
        EACH (Access, access, node_is_integer(test->right, NULL) ? region->accesses : NULL)
            if (access->node == node_unconverted(test->left) && !access->base->local &&
                !base_is_owned(access->base) && access->offset &&
                poly_has(access->offset, region_counter(region, region->loop)))
                return true;
    return false;
}

static bool share_root(Routine *routine, const Node *a, const Node *b)
{
    EACH (Node, first, node_roots(routine, a))
        EACH (Node, second, node_roots(routine, b))
            if (first->op == OP_ADDRESS ? first->object == second->object : node_is_same(first, second))
                return true;
    return false;
}

bool failure_shows(Region *region, const Node *load, const Access *write)
{
    const Node *store = write->node;
    bool is_other_part = load->object && store->object && load->type.bits && store->type.bits &&
                         load->integer != store->integer;
    return !is_other_part && !node_types_differ(load, store) &&
           share_root(region->routine, load->in[IN_ADDRESS], store->in[IN_ADDRESS]);
}

/* As `row[k]` and `row[i]` are. */
static bool are_entries_of_one_table(Routine *routine, const Node *a, const Node *b)
{
    EACH (Node, first, node_roots(routine, a))
        EACH (Node, second, first->op == OP_LOAD ? node_roots(routine, b) : NULL)
            if (second->op == OP_LOAD && (!origins_member(first) || origins_same_member(first, second)) &&
                share_root(routine, first->in[IN_ADDRESS], second->in[IN_ADDRESS]))
                return true;
    return false;
}

bool failure_frees(Region *region, const Failure *failure, const Access *access)
{
    EACH (Node, end, access->base->object || access->node->stream ? NULL : failure->frees)
        if (share_root(region->routine, end->in[IN_ADDRESS], access->node->in[IN_ADDRESS]) ||
            are_entries_of_one_table(region->routine, end->in[IN_ADDRESS], access->node->in[IN_ADDRESS]))
            return true;
    return false;
}
