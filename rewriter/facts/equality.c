/* The sum is followed through arithmetic, pure calls, variables, members and results. It is not followed into
 * the elements of arrays, since in a solver all data comes from some sum. */
#include "facts/equality.h"

#include "base/each.h"
#include "base/limits.h"
#include "routine/callers.h"

typedef struct {
    Arena *arena;
    GPtrArray *updates;   /* Stmt */
    GHashTable *searched; /* Routine */
    bool cannot_cancel;   /* no term is negative, so the sum is zero in every order or in none */
} Search;

static bool is_never_negative(const Node *node, int depth)
{
    static const char *const calls[] = {"fabs", "fabsf", "fabsl", "sqrt",  "sqrtf", "sqrtl",
                                        "exp",  "expf",  "expl",  "hypot", NULL};
    node = node_source(node);
    if (depth > limit(LIMIT_COMPARISON_DEPTH))
        return false;
    if (node->op == OP_CONVERT)
        return node->in[0]->type.kind == TYPE_UNSIGNED ||
               (node->in[0]->type.kind == TYPE_REAL && is_never_negative(node->in[0], depth + 1));
    if (node->op == OP_ADD || node->op == OP_MULTIPLY || node->op == OP_DIVIDE)
        return (node->op == OP_MULTIPLY && node_is_same(node->in[0], node->in[1])) ||
               (is_never_negative(node->in[0], depth + 1) && is_never_negative(node->in[1], depth + 1));
    return node->op == OP_ABS || (node->op == OP_REAL && node->real >= 0) ||
           (node_is_pure_call(node) && g_strv_contains(calls, node->library->name));
}

bool node_is_never_negative(const Node *node)
{
    return is_never_negative(node, 0);
}

static bool adds_no_negative(const Node *store)
{
    const Node *sum = node_source(store->in[IN_VALUE]);
    return sum->op == OP_ADD && (is_never_negative(sum->in[0], 0) || is_never_negative(sum->in[1], 0));
}

static bool is_fragile_test(const Search *search, const Node *test)
{
    if ((test->op != OP_EQUAL && test->op != OP_UNEQUAL) ||
        node_source(test->in[0]) == node_source(test->in[1]))
        return false;
    const Node *right = node_source(test->in[1]);
    return !(search->cannot_cancel && right->op == OP_REAL && right->real == 0);
}

static bool is_fixed_place(const Node *access)
{
    const Node *address = node_source(access->in[IN_ADDRESS]);
    while (address->op == OP_WITHIN || (address->op == OP_ADD && node_is_integer(address->in[1], NULL)))
        address = node_source(address->in[0]);
    return address->op != OP_ADD && address->op != OP_PHI;
}

static void reach(GPtrArray *reached, GHashTable *seen, const Node *node)
{
    if (g_hash_table_add(seen, (Node *)node))
        g_ptr_array_add(reached, (Node *)node);
}

/* A load whose value is known is among the users of that value already. */
static void reach_loads(const Routine *routine, const Node *store, GPtrArray *reached, GHashTable *seen)
{
    EACH (RoutineBlock, block, routine->blocks)
        EACH (Node, load, block->nodes)
            if (load->op == OP_LOAD && load->type.kind == TYPE_REAL && !load->value &&
                (store->object ? load->object == store->object && load->integer == store->integer
                               : node_is_same(load->in[IN_ADDRESS], store->in[IN_ADDRESS])))
                reach(reached, seen, load);
}

static bool outlives_call(const Node *node)
{
    return node->op == OP_RETURN || (node->op == OP_STORE && !(node->object && node->object->frame));
}

static Place search_routine(Search *search, Routine *routine, int depth)
{
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    bool leaves = false;
    if (depth > limit(LIMIT_READER_DEPTH) || !g_hash_table_add(search->searched, routine))
        return (Place){0};
    EACH (RoutineBlock, block, routine->blocks)
        EACH (Node, node, block->nodes)
            if (node->type.kind == TYPE_REAL && node->stmt &&
                g_ptr_array_find(search->updates, node->stmt, NULL))
                reach(reached, seen, node->op == OP_STORE ? node->in[IN_VALUE] : node);
    EACH (Node, node, reached)
        for (const GSList *each = node->users; each; each = each->next) {
            const Node *user = each->data;
            if (is_fragile_test(search, user))
                return node_place(user);
            leaves |= outlives_call(user);
            if (user->op != OP_STORE && (user->type.kind == TYPE_REAL || user->op == OP_PHI))
                reach(reached, seen, user);
            else if (user->op == OP_STORE && !(user->object && user->object->in_register) &&
                     is_fixed_place(user))
                reach_loads(routine, user, reached, seen);
        }
    EACH (Caller, caller, leaves ? callers_of(search->arena, routine) : NULL) {
        Place place = search_routine(search, caller->routine, depth + 1);
        if (place.file)
            return place;
    }
    return (Place){0};
}

Place equality_test_of(Region *region, const GPtrArray *accesses)
{
    Search search = {region->arena, arena_list(region->arena), arena_table(region->arena), true};
    EACH (Access, access, accesses)
        if (access->writes) {
            g_ptr_array_add(search.updates, (Stmt *)access->node->stmt);
            search.cannot_cancel &= adds_no_negative(access->node);
        }
    return search_routine(&search, region->routine, 0);
}
