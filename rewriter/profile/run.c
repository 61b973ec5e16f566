/* What one run observed, merged into what the earlier runs did. */
#include "profile/loader.h"

#include "base/each.h"

#include <math.h>

/* The runtime's budgets keep a real path far shorter. */
enum { DEEPEST_PATH = 1 << 14, MILLION = 1000000 };

/* A set of things that are one if the words of their keys are. */
typedef struct {
    const void *words[7];
} Key;

static guint key_hash(gconstpointer key)
{
    guint64 hash = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(((Key *)key)->words); i++)
        hash = (hash ^ hash >> 31 ^ (guintptr)((const Key *)key)->words[i]) *
               G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    return (guint)(hash >> 32);
}

static gboolean key_equal(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(Key)) == 0;
}

/* The thing of `size` bytes under a key. A new one is zeroed, and is added to `list`. */
static void *merged(Loader *loader, Key key, size_t size, GPtrArray *list, bool *is_new)
{
    void *thing = g_hash_table_lookup(loader->merged, &key);
    *is_new = !thing;
    if (thing)
        return thing;
    Key *kept = ARENA_NEW(loader->scratch, Key);
    *kept = key;
    thing = arena_alloc(loader->arena, size);
    g_hash_table_insert(loader->merged, kept, thing);
    g_ptr_array_add(list, thing);
    return thing;
}

void run_prepare(Loader *loader)
{
    Arena *scratch = loader->scratch;
    loader->merged =
        arena_keep(scratch, g_hash_table_new(key_hash, key_equal), (GDestroyNotify)g_hash_table_unref);
    loader->loop_weights = arena_table(scratch);
    loader->run_units = arena_list(scratch);
    loader->run_nodes = arena_list(scratch);
}

static void *element(Loader *loader, const GPtrArray *list, const json_t *index)
{
    return unit_element(loader->linker, list, index);
}

static guint64 count_of(const json_t *number)
{
    return (guint64)MAX(json_integer_value(number), 0);
}

static double *sum_for(Arena *arena, GHashTable *sums, const void *key)
{
    if (!g_hash_table_contains(sums, key))
        g_hash_table_insert(sums, (void *)key, ARENA_NEW(arena, double));
    return g_hash_table_lookup(sums, key);
}

static Function *read_function(Loader *loader, const json_t *unit_number, const json_t *number)
{
    const Unit *unit = element(loader, loader->run_units, unit_number);
    return unit ? element(loader, unit->functions, number) : NULL;
}

/* [context, statement]; all NULL if there is none. */
static Site read_site(Loader *loader, const json_t *pair)
{
    const Context *context = pair ? element(loader, loader->run_nodes, json_array_get(pair, 0)) : NULL;
    return (Site){context,
                  context ? element(loader, context->function->stmts, json_array_get(pair, 1)) : NULL};
}

/* [context, loop]. */
static Loop *read_loop(Loader *loader, const json_t *pair, Node **node)
{
    *node = pair ? element(loader, loader->run_nodes, json_array_get(pair, 0)) : NULL;
    return *node ? element(loader, (*node)->context.function->loops, json_array_get(pair, 1)) : NULL;
}

static void add_arc(Loader *loader, Site call, Node *callee)
{
    bool is_new;
    Node *caller = (Node *)call.context;
    Arc *arc = merged(loader, (Key){{"arc", caller, call.stmt, callee}}, sizeof *arc, caller->arcs, &is_new);
    *arc = (Arc){.caller = caller, .callee = callee, .call = call.stmt};
}

static void start_node(Loader *loader, Node *node, Function *function)
{
    Context *context = &node->context;
    context->function = function;
    context->block_counts = ARENA_ARRAY(loader->arena, guint64, function->blocks->len);
    context->children = arena_list(loader->arena);
    node->depth = node->anchor ? node->anchor->depth + 1 : 0;
    node->arcs = arena_list(loader->arena);
    node->untracked = ARENA_ARRAY(loader->arena, bool, function->loops->len);
    g_ptr_array_add(function->contexts, context);
    if (node->anchor_call && !context->flat) {
        context->parent = &node->anchor->context;
        context->call = node->anchor_call;
        g_ptr_array_add(context->parent->children, context);
    }
}

static Node *read_node(Loader *loader, const json_t *record)
{
    Function *function =
        read_function(loader, json_object_get(record, "unit"), json_object_get(record, "function"));
    Site call = read_site(loader, json_object_get(record, "call"));
    Node *anchor = (Node *)call.context;
    const Loop *loop = anchor ? NULL : read_loop(loader, json_object_get(record, "loop"), &anchor);
    bool flat = unit_flag(record, "flat"), is_new;
    if (linker_is_damaged(loader->linker) || function->is_opaque || (loop && !flat) ||
        (call.stmt && call.stmt->kind != STMT_CALL) || (anchor && anchor->depth >= DEEPEST_PATH))
        return NULL;
    Key key = {{flat ? "flat" : "exact", function, anchor, call.stmt, loop}};
    Node *node = merged(loader, key, sizeof *node, loader->program->contexts, &is_new);
    if (is_new) {
        *node = (Node){.context.flat = flat, .anchor = anchor, .anchor_call = call.stmt};
        start_node(loader, node, function);
    }
    if (call.stmt)
        add_arc(loader, call, node);
    node->context.folded |= unit_flag(record, "folded");
    function->partly_observed |= unit_flag(record, "partial");
    return node;
}

/* Until run_finish, `spread` and `variation` are sums that are weighted by iterations. */
static void read_trips(Loader *loader, Node *node, const json_t *record, const json_t *counts)
{
    Loop *loop = element(loader, node->context.function->loops, json_object_get(record, "id"));
    if (!loop)
        return;
    node->untracked[loop->id] |= unit_flag(record, "untracked");
    guint64 least = count_of(json_object_get(record, "least"));
    if (least && (!loop->least_trips || least < loop->least_trips))
        loop->least_trips = least;
    loop->most_trips = MAX(loop->most_trips, count_of(json_object_get(record, "most")));
    const json_t *spread = json_object_get(record, "spread");
    double weight = spread ? (double)count_of(json_array_get(counts, loop->header->id)) : 0;
    *sum_for(loader->scratch, loader->loop_weights, loop) += weight;
    loop->variation += weight * (double)count_of(json_object_get(record, "variance")) / MILLION;
    for (size_t i = 0; i < LOOP_SPREAD_BINS; i++)
        loop->spread[i] += weight * (double)count_of(json_array_get(spread, i));
}

static bool read_context(Loader *loader, const json_t *record)
{
    Node *node = read_node(loader, record);
    const json_t *counts = json_object_get(record, "blocks");
    if (!node || json_array_size(counts) != node->context.function->blocks->len)
        return false;
    g_ptr_array_add(loader->run_nodes, node);
    size_t i;
    json_t *item;
    json_array_foreach (counts, i, item)
        node->context.block_counts[i] += count_of(item);
    json_array_foreach (json_object_get(record, "loops"), i, item)
        read_trips(loader, node, item, counts);
    json_array_foreach (json_object_get(record, "bytes"), i, item) {
        const Stmt *call = element(loader, node->context.function->stmts, json_array_get(item, 0));
        node->bytes = node->bytes ? node->bytes : arena_table(loader->arena);
        *sum_for(loader->arena, node->bytes, call) += (double)count_of(json_array_get(item, 1));
    }
    return true;
}

static bool read_link(Loader *loader, const json_t *record)
{
    Site call = read_site(loader, json_object_get(record, "call"));
    Node *callee = element(loader, loader->run_nodes, json_object_get(record, "to"));
    if (!call.stmt || call.stmt->kind != STMT_CALL || !callee)
        return false;
    add_arc(loader, call, callee);
    return true;
}

static bool read_dependence(Loader *loader, DependenceKind kind, const json_t *record)
{
    Site source = read_site(loader, json_object_get(record, "from"));
    Site sink = read_site(loader, json_object_get(record, "to"));
    Node *across, *within;
    Loop *loop = read_loop(loader, json_object_get(record, "across"), &across);
    read_loop(loader, json_object_get(record, "within"), &within);
    Site block = read_site(loader, json_object_get(record, "block"));
    const json_t *number = source.stmt ? NULL : json_object_get(record, "level");
    const Node *level =
        json_integer_value(number) >= 0 && number ? element(loader, loader->run_nodes, number) : NULL;
    if (linker_is_damaged(loader->linker) || !sink.stmt || (!source.stmt && kind != DEPENDENCE_WAR))
        return false;
    bool is_new;
    Key key = {{GINT_TO_POINTER(number ? -1 : (int)kind), level ? &level->context : source.context,
                source.stmt, sink.context, sink.stmt, loop ? across : within, loop}};
    Found *found = merged(loader, key, sizeof *found, loader->program->dependences, &is_new);
    if (!is_new)
        return true;
    *found = (Found){
        {kind, source, sink, loop, loop ? &across->context : NULL, NULL}, within, level, number != NULL};
    Origin origin = {block, unit_text(loader->scratch, json_object_get(record, "variable")),
                     unit_text(loader->scratch, json_object_get(record, "state"))};
    found->dependence.data = label_of(loader->arena, &found->dependence, &origin);
    if (loop)
        g_ptr_array_add(loop->carried, found);
    return true;
}

static bool read_flow(Loader *loader, const json_t *record)
{
    const json_t *from = json_object_get(record, "from"), *to = json_object_get(record, "to");
    const Function *writer = read_function(loader, json_array_get(from, 0), json_array_get(from, 1));
    const Function *reader = read_function(loader, json_array_get(to, 0), json_array_get(to, 1));
    if (!writer || !reader || !loader->program->flows)
        return false;
    bool is_new;
    Flow *flow =
        merged(loader, (Key){{"flow", writer, reader}}, sizeof *flow, loader->program->flows, &is_new);
    *flow = (Flow){writer, reader, flow->bytes + (double)count_of(json_object_get(record, "bytes"))};
    return true;
}

static bool read_beside(Loader *loader, const json_t *record)
{
    Function *function =
        read_function(loader, json_object_get(record, "unit"), json_object_get(record, "function"));
    if (function)
        function->runs_beside = true;
    return function != NULL;
}

static bool read_observation(Loader *loader, const char *kind, const json_t *record)
{
    static const char *const names[] = {
        [DEPENDENCE_RAW] = "raw", [DEPENDENCE_WAR] = "war", [DEPENDENCE_WAW] = "waw"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_str_equal(kind, names[i]))
            return read_dependence(loader, (DependenceKind)i, record);
    if (g_str_equal(kind, "context"))
        return read_context(loader, record);
    if (g_str_equal(kind, "link"))
        return read_link(loader, record);
    if (g_str_equal(kind, "beside"))
        return read_beside(loader, record);
    return g_str_equal(kind, "flow") && read_flow(loader, record);
}

bool run_read(Loader *loader, const char *kind, const json_t *record)
{
    return read_observation(loader, kind, record) && !linker_is_damaged(loader->linker);
}

static void finish_loop(Loader *loader, Loop *loop)
{
    double weight = *sum_for(loader->scratch, loader->loop_weights, loop), total = 0;
    loop->variation = weight > 0 ? sqrt(loop->variation / weight) : 0;
    for (size_t i = 0; i < LOOP_SPREAD_BINS; i++)
        total += loop->spread[i];
    for (size_t i = 0; total > 0 && i < LOOP_SPREAD_BINS; i++)
        loop->spread[i] /= total;
    EACH (const Block, block, loop->header->predecessors)
        if (block->loop != loop)
            loop->entries += block->count;
}

void run_finish(Loader *loader)
{
    EACH (Context, context, loader->program->contexts) {
        Function *function = (Function *)context->function;
        context->calls = context->block_counts[0];
        function->calls += context->calls;
        EACH (Block, block, function->blocks)
            block->count += context->block_counts[block->id];
    }
    EACH (Function, function, loader->program->functions) {
        function->regions = function->regions ? function->regions : arena_list(loader->arena);
        function->cus = function->cus ? function->cus : arena_list(loader->arena);
        EACH (Loop, loop, function->loops)
            finish_loop(loader, loop);
    }
}
