/* Skipped text has no meaning that GCC could tell, only names. So the routines give the variables that lead
 * to the region's storage, and any skipped mention of one counts. */
#include "legal/skipped.h"

#include "base/each.h"
#include "facts/liveness.h"
#include "legal/thread_state.h"
#include "routine/callers.h"
#include "routine/operands.h"
#include "source/settings.h"

typedef struct {
    Inquiry *inquiry;
    Sources *sources;
    Passage passage;
    GPtrArray *settings;
    GHashTable *asked[2]; /* Variable, by whether a read is looked for */
} Search;

bool skipped_is_copied(const Inquiry *inquiry, const Base *base)
{
    return base->written && ((base->object && base->object->in_register) ||
                             g_hash_table_contains(inquiry->settled, base->accesses->pdata[0]));
}

/* `near` is a function in whose file a global variable is looked for. */
static void ask(const Search *search, const Variable *variable, const Function *near, bool reads,
                GPtrArray *settings)
{
    if (!variable || !variable->name ||
        (variable->function && !g_hash_table_add(search->asked[reads], (void *)variable)))
        return;
    const Function *user = variable->function ? variable->function : near;
    source_add_skipped_uses(search->sources, search->passage, user, variable, reads, settings);
    source_add_dropped_uses(search->sources, search->passage, user, variable, reads, settings);
}

/* ---- Values ---- */

/* Whether the routine knows more of a variable's value than that it has one. */
static bool is_derived(const Node *load)
{
    const Node *value = load->value;
    while (value && (value->op == OP_COPY || value->op == OP_CONVERT))
        value = value->in[0];
    if (!value || (value->op == OP_PHI && block_is_header(value->block)))
        return false;
    if (value->op == OP_LOAD)
        return value->object && value->object->variable && value->object->variable->name;
    return value->op != OP_CONTENT && value->op != OP_CALL && value->op != OP_PARAMETER;
}

static bool is_set_in(const Region *region, const Object *object)
{
    EACH (Base, base, region->bases)
        if (base->object == object)
            return base->written;
    return false;
}

static void ask_values(const Search *search, const GPtrArray *slice)
{
    const Region *region = search->inquiry->region;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    EACH (Node, load, slice)
        if (load->op == OP_LOAD && load->object && is_derived(load) && !is_set_in(region, load->object) &&
            g_hash_table_add(seen, load->object))
            ask(search, load->object->variable, load->frame->function, false, search->settings);
}

/* ---- Storage ---- */

static const void *identity_of(const Node *root)
{
    return root->op == OP_ADDRESS || root->op == OP_CONTENT ? (const void *)root->object : root;
}

static bool leads_into(Routine *routine, const Node *pointer, GHashTable *roots)
{
    EACH (Node, root, node_roots(routine, pointer))
        if (g_hash_table_contains(roots, identity_of(root)))
            return true;
    return false;
}

/* The variables of one routine that are, or point into, the storage which the addresses lead to. */
static void ask_holders(const Search *search, Routine *routine, const GPtrArray *addresses, bool reads,
                        GPtrArray *settings)
{
    g_autoptr(GHashTable) roots = g_hash_table_new(NULL, NULL);
    EACH (Node, address, addresses)
        EACH (Node, root, node_roots(routine, address))
            g_hash_table_add(roots, (void *)identity_of(root));
    EACH (Object, object, routine->objects) {
        bool is_root = g_hash_table_contains(roots, object), points = false;
        EACH (Node, store, object->accesses)
            points = points || (store->op == OP_STORE && store->type.kind == TYPE_POINTER &&
                                store->in[IN_VALUE] && leads_into(routine, store->in[IN_VALUE], roots));
        if (points || (is_root && object->variable && (reads || object->variable->type.kind == TYPE_POINTER)))
            ask(search, object->variable, routine->function, reads, settings);
    }
}

static void ask_upwards(const Search *search, Routine *routine, const GPtrArray *addresses, bool reads,
                        GPtrArray *settings, int depth)
{
    if (source_has_alternatives(search->sources, routine->function) ||
        source_drops_code(search->sources, routine->function))
        ask_holders(search, routine, addresses, reads, settings);
    g_autoptr(GPtrArray) handed = g_ptr_array_new();
    EACH (Node, address, depth < limit(LIMIT_READER_DEPTH) ? addresses : NULL)
        EACH (Node, root, node_roots(routine, address))
            if (root->op == OP_PARAMETER || (root->op != OP_CALL && !(root->object && root->object->frame)))
                array_add_once(handed, root);
    EACH (Caller, caller, handed->len ? callers_in_sight(search->inquiry->region->arena, routine) : NULL) {
        g_autoptr(GPtrArray) outer = g_ptr_array_new();
        EACH (Node, root, caller->routine == routine ? NULL : handed) {
            Node *value = caller_value(caller, root);
            if (value)
                g_ptr_array_add(outer, value);
            if (reads && root->object)
                ask(search, root->object->variable, caller->routine->function, true, settings);
        }
        ask_upwards(search, caller->routine, outer, reads, settings, depth + 1);
    }
}

static bool has_alternatives_above(Sources *sources, const Function *function)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_autoptr(GHashTable) units = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(pending, (Function *)function);
    EACH (Function, each, pending) {
        if (!each->place.file || each->place.file->system)
            continue;
        if ((g_hash_table_add(units, (void *)each->unit) && source_has_alternatives(sources, each)) ||
            source_drops_code(sources, each))
            return true;
        EACH (Stmt, call, each->callers)
            array_add_once(pending, call->block->function);
    }
    return false;
}

static void ask_readers(const Search *search, const Base *base)
{
    Region *region = search->inquiry->region;
    g_autoptr(GPtrArray) readers = g_ptr_array_new(), addresses = g_ptr_array_new();
    g_ptr_array_add(addresses, ((const Access *)base->accesses->pdata[0])->node->in[IN_ADDRESS]);
    g_hash_table_remove_all(search->asked[true]);
    ask_upwards(search, region->routine, addresses, true, readers, 0);
    if (readers->len && liveness_after(region, base) != LIVENESS_LIVE)
        g_ptr_array_extend(search->settings, readers, NULL, NULL);
}

/* ---- Words ---- */

static GPtrArray *function_with_callers(const Region *region)
{
    GPtrArray *functions = arena_list(region->arena);
    g_ptr_array_add(functions, (Function *)region->routine->function);
    EACH (Function, each, functions)
        EACH (Stmt, call, each->callers)
            array_add_once(functions, call->block->function);
    return functions;
}

static void ask_thread_state(const Search *search)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new(), units = g_ptr_array_new();
    thread_state_add_names(search->inquiry, search->passage.span, names);
    EACH (Function, user, function_with_callers(search->inquiry->region))
        if (!function_is_system(user) && array_add_once(units, user->unit))
            source_add_skipped_names(search->sources, search->passage, user, names, search->settings);
}

/* A header that an #if keeps out could make other instances of a template. */
static void ask_instances(const Search *search)
{
    g_autoptr(GPtrArray) headers = g_ptr_array_new();
    outside_instantiator(search->inquiry->checker->routines->outside, search->passage.function, headers);
    EACH (const char, header, headers)
        source_add_skipped_include(search->sources, search->passage, header, search->settings);
}

void skipped_add_equalities(Inquiry *inquiry, Span span, GPtrArray *settings)
{
    Sources *sources = inquiry->checker->sources;
    Passage passage = {inquiry->region->routine->function, span};
    if (inquiry->checker->reorder_fp || !has_alternatives_above(sources, passage.function))
        return;
    EACH (Function, user, function_with_callers(inquiry->region)) {
        source_add_skipped_word(sources, passage, user, "==", settings);
        source_add_skipped_word(sources, passage, user, "!=", settings);
    }
}

void skipped_add_settings(Inquiry *inquiry, Span span, const GPtrArray *slice, GPtrArray *settings)
{
    Region *region = inquiry->region;
    Search search = {inquiry,
                     inquiry->checker->sources,
                     {region->routine->function, span},
                     settings,
                     {arena_table(region->arena), arena_table(region->arena)}};
    ask_instances(&search);
    if (!has_alternatives_above(search.sources, search.passage.function))
        return;
    g_autoptr(GPtrArray) pointers = g_ptr_array_new();
    EACH (Base, base, region->bases) {
        const Variable *variable = base->object ? base->object->variable : NULL;
        if (base->local || !base->accesses->len)
            continue;
        if (skipped_is_copied(inquiry, base))
            ask_readers(&search, base);
        if (variable && !base->written && variable->type.kind == TYPE_POINTER)
            ask(&search, variable, search.passage.function, false, settings);
        if (!variable || variable->rank)
            g_ptr_array_add(pointers, ((const Access *)base->accesses->pdata[0])->node->in[IN_ADDRESS]);
    }
    ask_upwards(&search, region->routine, pointers, false, settings, 0);
    ask_values(&search, slice);
    ask_thread_state(&search);
}
