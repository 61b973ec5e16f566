/* The sum is followed through arithmetic, pure calls, variables, members, results and the elements of arrays.
 * One element that holds it stands for all of its array. */
#include "facts/equality.h"

#include "base/each.h"
#include "base/limits.h"
#include "facts/dead.h"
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
    if ((test->op != OP_EQUAL && test->op != OP_UNEQUAL) || test->in[0]->type.kind != TYPE_REAL ||
        node_source(test->in[0]) == node_source(test->in[1]) || dead_node_as_built(test))
        return false;
    const Node *right = node_source(test->in[1]);
    return !(search->cannot_cancel && right->op == OP_REAL && right->real == 0);
}

static void reach(GPtrArray *reached, GHashTable *seen, const Node *node)
{
    if (g_hash_table_add(seen, (Node *)node))
        g_ptr_array_add(reached, (Node *)node);
}

/* ---- Through memory ---- */

/* The storage that an address leads into. A pointer from memory goes by the storage that holds it, so that
 * all rows of a table count as one. */
static void add_storage(Routine *routine, const Node *address, GPtrArray *storage, GHashTable *seen)
{
    EACH (Node, root, node_roots(routine, address)) {
        if (!g_hash_table_add(seen, root))
            continue;
        if (root->op == OP_LOAD)
            add_storage(routine, root->in[IN_ADDRESS], storage, seen);
        else
            array_add_once(storage, root->object ? (void *)root->object : root);
        for (const GSList *each = node_allocates(root) ? root->users : NULL; each; each = each->next) {
            const Node *user = each->data;
            if (user->op == OP_STORE && user->in[IN_VALUE] == root)
                add_storage(routine, user->in[IN_ADDRESS], storage, seen);
        }
    }
}

static GPtrArray *storage_of(Routine *routine, const Node *access)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *storage = g_ptr_array_new();
    add_storage(routine, access->in[IN_ADDRESS], storage, seen);
    return storage;
}

/* From some storage to the loads that can take a real number out of it. A load whose value is known is among
 * the users of that value already. */
static GHashTable *index_loads(Arena *arena, Routine *routine)
{
    GHashTable *loads = arena_table(arena);
    EACH (RoutineBlock, block, routine->blocks)
        EACH (Node, load, block->nodes) {
            if (load->op != OP_LOAD || load->value || (load->type.kind != TYPE_REAL && load->type.bits))
                continue;
            g_autoptr(GPtrArray) storage = storage_of(routine, load);
            EACH (char, key, storage) {
                if (!g_hash_table_contains(loads, key))
                    g_hash_table_insert(loads, key, arena_list(arena));
                g_ptr_array_add(g_hash_table_lookup(loads, key), load);
            }
        }
    return loads;
}

static const char *last_field(const Node *access)
{
    const Reference *reference = access->type.kind == TYPE_REAL ? access->reference : NULL;
    for (int i = reference ? reference->step_count : 0; i-- > 0;)
        if (reference->steps[i].field)
            return reference->steps[i].field;
    return NULL;
}

static bool can_read(const Node *load, const Node *store)
{
    const RoutineLoop *outermost = store->block->loop;
    while (outermost && outermost->parent)
        outermost = outermost->parent;
    bool is_local = store->object && store->object->frame && !store->frame->repeat;
    if (is_local && node_is_before(load, store) && !(outermost && routine_loop_holds(outermost, load->block)))
        return false;
    if (load->type.kind != TYPE_REAL || store->type.kind != TYPE_REAL)
        return true;
    if (load->object && store->object)
        return load->integer == store->integer;
    return load->type.bits == store->type.bits &&
           (!last_field(load) || !last_field(store) || g_str_equal(last_field(load), last_field(store)));
}

static void reach_loads(Routine *routine, GHashTable *loads, const Node *store, GPtrArray *reached,
                        GHashTable *seen)
{
    g_autoptr(GPtrArray) storage = storage_of(routine, store);
    EACH (char, key, storage) {
        GPtrArray *waiting = g_hash_table_lookup(loads, key);
        for (guint i = waiting ? waiting->len : 0; i-- > 0;)
            if (can_read(waiting->pdata[i], store))
                reach(reached, seen, g_ptr_array_remove_index_fast(waiting, i));
    }
}

/* A function such as memcpy() hands on the bytes that it reads. */
static void reach_copies(const Node *load, GPtrArray *reached, GHashTable *seen)
{
    EACH (Node, store, load->block->nodes)
        if (store->op == OP_STORE && store->stmt == load->stmt && !store->stream)
            reach(reached, seen, store);
}

/* ---- The search ---- */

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
    g_autoptr(Arena) arena = arena_new();
    GHashTable *loads = index_loads(arena, routine);
    EACH (Node, node, reached) {
        bool reads_bytes = node->op == OP_LOAD && node->library;
        if (reads_bytes && g_str_equal(node->library->name, "memcmp"))
            return node_place(node);
        if (reads_bytes)
            reach_copies(node, reached, seen);
        leaves |= outlives_call(node);
        if (node->op == OP_STORE && !(node->object && node->object->in_register))
            reach_loads(routine, loads, node, reached, seen);
        for (const GSList *each = node->users; each; each = each->next) {
            const Node *user = each->data;
            if (is_fragile_test(search, user))
                return node_place(user);
            if (user->op == OP_STORE || user->op == OP_RETURN || user->op == OP_PHI ||
                user->type.kind == TYPE_REAL)
                reach(reached, seen, user);
        }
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
