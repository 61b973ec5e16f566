/* All of a call is one region. What is local to it is dropped. The accesses of each other base are sorted
 * into classes that a caller cannot tell apart, and each class is merged into a few ranges. */
#include "facts/summarize.h"

#include "base/each.h"
#include "base/limits.h"
#include "facts/address.h"
#include "facts/coverage.h"
#include "facts/entry.h"
#include "facts/extent.h"
#include "facts/failure.h"
#include "facts/fill.h"
#include "facts/presence.h"
#include "routine/operands.h"

/* With fewer cells, what is read and written may be accumulators, which only inlining shows. */
enum { LEAST_CELLS_OF_ARRAY = 16 };

typedef struct {
    Region *region;
    Entry *entry;
    Summary *summary;
    Arena *arena;
    RoutineBlock *exit; /* NULL where the function never returns */
} Summarizer;

/* Accesses of one base that are alike in all but their place. */
typedef struct {
    Effect kind;
    GPtrArray *accesses;
} Class;

static Effect *add_effect(const Summarizer *summarizer, Effect kind, const GPtrArray *nodes)
{
    Effect *effect = ARENA_NEW(summarizer->arena, Effect);
    *effect = kind;
    effect->values = arena_list(summarizer->arena);
    effect->stmts = arena_table(summarizer->arena);
    EACH (Node, node, nodes) {
        g_autoptr(GList) stmts = node_stmts(node);
        for (const GList *each = stmts; each; each = each->next)
            g_hash_table_add(effect->stmts, each->data);
        if (node->op == OP_STORE && node->in[IN_VALUE] && node->type.kind == TYPE_POINTER)
            entry_add_origins(summarizer->entry, node->in[IN_VALUE], effect->values);
    }
    g_ptr_array_add(summarizer->summary->effects, effect);
    return effect;
}

/* ---- Classes ---- */

static bool is_alike(const Effect *a, const Effect *b)
{
    return a->writes == b->writes && a->prior == b->prior && a->ran == b->ran && a->stream == b->stream &&
           a->frees == b->frees && a->library == b->library && a->type.kind == b->type.kind &&
           a->type.bits == b->type.bits;
}

static GPtrArray *classes_of(const Summarizer *summarizer, const Base *base, const Origin *origin,
                             const GPtrArray *writes)
{
    Region *region = summarizer->region;
    GPtrArray *classes = arena_list(region->arena);
    bool is_state = origin->kind == ORIGIN_STATE, is_one_block = base->atom->depth <= DEPTH_PASS;
    g_autoptr(GHashTable) open = g_hash_table_new(NULL, NULL);
    EACH (Access, read, coverage_open_reads(fills_new(region, writes), base->accesses))
        g_hash_table_add(open, read);
    bool is_bounded = !is_state && is_one_block && writes->len && g_hash_table_size(open) &&
                      base->accesses->len <= (guint)limit(LIMIT_SCRATCH_WRITES) &&
                      coverage_of(region, base->accesses).kind == COVERAGE_FOLLOWS;
    EACH (Access, access, base->accesses) {
        const Node *node = access->node;
        bool keeps_library =
            node->library && (is_state || node->stream || node->library->flags & LIBC_ATOMIC);
        Effect kind = {.pointer = origin,
                       .writes = access->writes,
                       .ran = node_runs(node) > 0,
                       .type = node_has_plain_type(node) ? node->type : (Type){0},
                       .stream = node->stream,
                       .frees = node->frees,
                       .library = keeps_library ? node->library : NULL,
                       .name = keeps_library ? node->name : NULL};
        if (!access->writes && !node->stream && is_one_block)
            kind.prior = !g_hash_table_contains(open, access) ? PRIOR_WRITTEN
                         : is_bounded                         ? PRIOR_BOUNDED
                                                              : PRIOR_NOTHING;
        Class *found = NULL;
        EACH (Class, class, classes)
            found = is_alike(&class->kind, &kind) ? class : found;
        if (!found) {
            found = ARENA_NEW(region->arena, Class);
            *found = (Class){kind, arena_list(region->arena)};
            g_ptr_array_add(classes, found);
        }
        g_ptr_array_add(found->accesses, access);
    }
    return classes;
}

/* ---- Ranges ---- */

static bool has_fixed_place(const Access *access)
{
    return poly_is_constant(access->offset, NULL) && poly_is_constant(access->size, NULL);
}

static int by_offset(gconstpointer a, gconstpointer b)
{
    gint64 first = poly_constant_term((*(Access *const *)a)->offset),
           second = poly_constant_term((*(Access *const *)b)->offset);
    return (first > second) - (first < second);
}

static bool is_always_written(const Summarizer *summarizer, Fills *fills, Range range)
{
    Region *region = summarizer->region;
    if (!summarizer->exit)
        return false;
    Access *first = fills->writes->pdata[0];
    Node end = {
        .op = OP_LOAD, .block = summarizer->exit, .frame = summarizer->exit->frame, .position = G_MAXINT};
    Access read = {.node = &end,
                   .base = first->base,
                   .offset = range.low,
                   .size = poly_subtract(region->arena, range.high, range.low),
                   .exact = true,
                   .facts = region_facts(region, summarizer->exit)};
    constraints_add(read.facts, poly_plus(region->arena, read.size, -1));
    return read.size && fills_cover(fills, &read);
}

static bool are_always_made(const Summarizer *summarizer, const GPtrArray *accesses)
{
    EACH (Access, access, accesses)
        if (!summarizer->exit || !access->exact || !has_fixed_place(access) ||
            !routine_dominates(access->node->block, summarizer->exit))
            return false;
    return true;
}

static void add_range(const Summarizer *summarizer, const Class *class, const GPtrArray *accesses,
                      Range range)
{
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    EACH (Access, access, accesses)
        g_ptr_array_add(nodes, access->node);
    const Base *base = ((const Access *)accesses->pdata[0])->base;
    Effect *effect = add_effect(summarizer, class->kind, nodes);
    effect->low = entry_amount(summarizer->entry, range.low);
    if (effect->low)
        effect->size =
            entry_amount(summarizer->entry, poly_subtract(summarizer->region->arena, range.high, range.low));
    bool is_one_block = true;
    for (const Origin *step = effect->pointer; step; step = step->holder)
        is_one_block &= step->kind != ORIGIN_FRESH && (!step->holder || step->offset);
    effect->is_certain = effect->writes && effect->size && is_one_block && !effect->stream &&
                         !effect->frees && !effect->values->len && base->atom->depth <= DEPTH_PASS &&
                         is_always_written(summarizer, fills_new(summarizer->region, accesses), range);
    effect->is_tight = effect->is_certain || are_always_made(summarizer, accesses);
}

/* Access lists: the runs of neighbouring cells. */
static GPtrArray *runs_of(Arena *arena, GPtrArray *cells)
{
    GPtrArray *runs = arena_list(arena), *run = NULL;
    gint64 end = 0;
    g_ptr_array_sort(cells, by_offset);
    EACH (Access, access, cells) {
        gint64 start = poly_constant_term(access->offset);
        if (!run || start > end) {
            g_ptr_array_add(runs, run = arena_list(arena));
            end = start;
        }
        end = MAX(end, start + poly_constant_term(access->size));
        g_ptr_array_add(run, access);
    }
    return runs;
}

static Range range_of_cells(Arena *arena, const GPtrArray *cells)
{
    gint64 end = G_MININT64;
    EACH (Access, access, cells)
        end = MAX(end, poly_constant_term(access->offset) + poly_constant_term(access->size));
    return (Range){((const Access *)cells->pdata[0])->offset, poly_constant(arena, end)};
}

static void add_class(const Summarizer *summarizer, const Class *class)
{
    Region *region = summarizer->region;
    GPtrArray *cells = arena_list(region->arena), *others = arena_list(region->arena);
    EACH (Access, access, class->accesses)
        g_ptr_array_add(has_fixed_place(access) ? cells : others, access);
    const GPtrArray *runs = runs_of(region->arena, cells);
    if (runs->len > (guint)limit(LIMIT_SUMMARY_RANGES))
        add_range(summarizer, class, cells, range_of_cells(region->arena, cells));
    else
        EACH (GPtrArray, run, runs)
            add_range(summarizer, class, run, range_of_cells(region->arena, run));
    if (!others->len)
        return;
    /* The bounds of a variable serve a caller as well as those of many subscripts. */
    bool is_worth_it =
        class->kind.pointer->kind != ORIGIN_VARIABLE || others->len <= (guint)limit(LIMIT_SUMMARY_RANGES);
    add_range(summarizer, class, others,
              is_worth_it ? extent_of_accesses(region, others, DEPTH_FIXED) : (Range){NULL, NULL});
}

/* ---- Bases ---- */

static bool loses_by_summary(const Summarizer *summarizer, const Base *base)
{
    const Origin *origin =
        base->atom->node ? entry_origin(summarizer->entry, base->atom->node) : summarizer->entry->any;
    if (!origin || base->local || origin->kind == ORIGIN_FRESH)
        return false;
    g_autoptr(GHashTable) cells = g_hash_table_new(NULL, NULL);
    bool is_read = false, is_constant = origin->kind == ORIGIN_VARIABLE && origin->variable->is_const;
    EACH (Access, access, base->accesses) {
        if (!(has_fixed_place(access) || is_constant) ||
            (access->writes && access->node->type.kind == TYPE_POINTER))
            return true;
        is_read |= !access->writes;
        if (access->writes)
            g_hash_table_add(cells, GSIZE_TO_POINTER(poly_constant_term(access->offset)));
    }
    for (const Origin *step = origin; step; step = step->holder)
        if (step->kind == ORIGIN_ANY || step->kind == ORIGIN_STATE || (step->holder && !step->offset))
            return true;
    return base->written && is_read && origin->kind != ORIGIN_RESULT &&
           g_hash_table_size(cells) < LEAST_CELLS_OF_ARRAY;
}

/* A block of the call's own matters only by the pointers that it holds when the caller gets it. */
static void add_fresh_contents(const Summarizer *summarizer, const Base *base)
{
    g_autoptr(GPtrArray) stores = g_ptr_array_new();
    bool copies_structs = false;
    EACH (Access, access, base->accesses) {
        if (access->writes && access->node->type.kind == TYPE_POINTER)
            g_ptr_array_add(stores, access->node);
        copies_structs |= access->writes && !access->node->frees && !access->node->type.bits;
    }
    if (!stores->len && !copies_structs)
        return;
    Effect *effect = add_effect(
        summarizer, (Effect){.pointer = summarizer->entry->fresh, .writes = true, .ran = true}, stores);
    if (copies_structs && summarizer->summary->stored->len)
        array_add_once(effect->values, summarizer->entry->any);
}

static bool add_base(const Summarizer *summarizer, const Base *base)
{
    Entry *entry = summarizer->entry;
    const Origin *origin = base->atom->node ? entry_origin(entry, base->atom->node) : entry->any;
    if (origin == entry->fresh || (base->local && !base->object))
        add_fresh_contents(summarizer, base);
    if (!origin || base->local || origin == entry->fresh || !base->accesses->len)
        return true;
    if (origin == entry->any && base->written)
        return false;
    GPtrArray *writes = arena_list(summarizer->region->arena);
    EACH (Access, access, base->accesses)
        if (access->writes)
            g_ptr_array_add(writes, access);
    EACH (Class, class, classes_of(summarizer, base, origin, writes))
        add_class(summarizer, class);
    return true;
}

/* ---- All that is no access ---- */

static void add_failure_reads(const Summarizer *summarizer, Node *load)
{
    g_autoptr(GPtrArray) origins = g_ptr_array_new(), alone = g_ptr_array_new();
    g_ptr_array_add(alone, load);
    entry_add_origins(summarizer->entry, load->in[IN_ADDRESS], origins);
    EACH (Origin, origin, origins) {
        bool is_known = origin->kind == ORIGIN_FRESH || origin->kind == ORIGIN_STATE;
        EACH (Effect, effect, summarizer->summary->effects)
            is_known |= effect->on_failure && effect->pointer == origin;
        if (!is_known)
            add_effect(summarizer, (Effect){.pointer = origin, .on_failure = true}, alone);
    }
}

static bool prints_varargs(const Summarizer *summarizer, const Node *call)
{
    return summarizer->region->routine->function->is_variadic && call->library &&
           call->library->flags & LIBC_VA_LIST && call->library->flags & LIBC_PRINTS;
}

static bool is_alike_call(const InnerCall *a, const InnerCall *b)
{
    return a->library == b->library && a->hazard == b->hazard && a->ran == b->ran &&
           (a->library || a->hazard || a->stmt == b->stmt) && !a->stmt->result == !b->stmt->result &&
           stmt_has_reals(a->stmt) == stmt_has_reals(b->stmt);
}

static void add_call(const Summarizer *summarizer, const Node *node)
{
    Summary *summary = summarizer->summary;
    bool is_call = node->op == OP_CALL, prints = prints_varargs(summarizer, node);
    summary->reads_varargs |= prints;
    summary->takes_varargs |= is_call && node->library && strcmp(node->library->name, ".VA_ARG") == 0;
    InnerCall call = {.stmt = node->stmt,
                      .name = is_call ? node->name : "memory in a callee",
                      .library = is_call && !node_allocates(node) ? node->library : NULL,
                      .argument_count = is_call && node->library ? node->count : 0,
                      .hazard = prints ? HAZARD_NONE : node->hazard,
                      .limit = node->limit,
                      .ran = node_runs(node) > 0 && !(node->hazard && node_allocates(node))};
    if (node->folded || (node_allocates(node) && !call.hazard) ||
        (node->block->fails && call.hazard != HAZARD_FAILS))
        return;
    EACH (InnerCall, known, summary->calls)
        if (is_alike_call(known, &call))
            return;
    InnerCall *kept = ARENA_NEW(summarizer->arena, InnerCall);
    *kept = call;
    g_ptr_array_add(summary->calls, kept);
    /* Whom a check protects shows only in its test. An assertion in a callee protects nothing outside it. */
    summary->is_lossless &= !call.hazard || (call.hazard == HAZARD_FAILS && failure_is_assertion(node));
}

static void add_test(const Summarizer *summarizer, AddressTest test)
{
    const Origin *fresh = summarizer->entry->fresh;
    if (test.first == test.second || test.first == fresh || test.second == fresh)
        return;
    EACH (AddressTest, known, summarizer->summary->tests)
        if (known->op == test.op && known->first == test.first && known->second == test.second &&
            known->ran == test.ran)
            return;
    AddressTest *kept = ARENA_NEW(summarizer->arena, AddressTest);
    *kept = test;
    g_ptr_array_add(summarizer->summary->tests, kept);
}

/* A caller that hands in a copy must know what the callee makes of its address. */
static void add_tests(const Summarizer *summarizer, const Node *node)
{
    g_autoptr(GPtrArray) firsts = g_ptr_array_new(), seconds = g_ptr_array_new();
    bool swaps = node_is_integer(node->in[0], NULL);
    entry_add_origins(summarizer->entry, node->in[swaps], firsts);
    if (node_is_integer(node->in[!swaps], NULL))
        g_ptr_array_add(seconds, NULL);
    else
        entry_add_origins(summarizer->entry, node->in[1], seconds);
    EACH (Origin, first, firsts)
        for (guint i = 0; i < seconds->len; i++)
            add_test(summarizer, (AddressTest){node->op, first, seconds->pdata[i], node_runs(node) > 0});
}

/* Vectors and complex numbers have no type of their own here. */
static void add_node(const Summarizer *summarizer, Node *node)
{
    Summary *summary = summarizer->summary;
    const Stmt *stmt = node->stmt;
    if (stmt && stmt->code && stmt->kind != STMT_PHI &&
        (type_may_be_real(node->type) ||
         (node->count && node->in[0] && type_may_be_real(node->in[0]->type))) &&
        node->op != OP_BRANCH && node->op != OP_STORE && node->op != OP_LOAD)
        summary->real_stmt = stmt;
    if (stmt && presence_may_divide_by_zero(summarizer->region, node))
        summary->division = stmt;
    if (node->op == OP_CALL || node->hazard)
        add_call(summarizer, node);
    if (node->op == OP_RETURN && node->in[0]->type.kind == TYPE_POINTER)
        entry_add_origins(summarizer->entry, node->in[0], summary->results);
    if (node->op == OP_LOAD && node->block->fails && !node->stream)
        add_failure_reads(summarizer, node);
    const Node *hidden = NULL;
    if (node->op == OP_STORE && !(node->object && node->object->in_register))
        hidden = node->in[IN_VALUE];
    else if (node->op == OP_CONVERT && node->type.kind != TYPE_POINTER)
        hidden = node->in[0];
    if (hidden && hidden->type.kind == TYPE_POINTER) {
        entry_add_origins(summarizer->entry, hidden, summary->stored);
        if (node->op == OP_CONVERT)
            entry_add_origins(summarizer->entry, hidden, summary->numbered);
    }
    if (address_is_compared(node))
        add_tests(summarizer, node);
}

static void add_sized_arrays(const Summarizer *summarizer)
{
    Region *region = summarizer->region;
    Summary *summary = summarizer->summary;
    const Poly *sum = poly_constant(region->arena, 0);
    g_autoptr(GPtrArray) calls = extent_sized_arrays(region);
    EACH (Node, call, calls) {
        const Poly *size = extent_of_sized_array(region, call);
        if (!entry_amount(summarizer->entry, size)) {
            summary->is_lossless = false;
            continue;
        }
        sum = poly_add(region->arena, sum, size);
        summary->stacked = entry_amount(summarizer->entry, sum);
        summary->stacker = call->library;
    }
}

Summary *summarize_routine(Routine *routine, bool only_lossless)
{
    g_autoptr(Arena) scratch = arena_new();
    Arena *arena = routine->routines->arena;
    Region *region = region_of_call(scratch, routine);
    Summary *summary = ARENA_NEW(arena, Summary);
    Summarizer summarizer = {region, entry_new(region, arena), summary, arena, NULL};
    *summary = (Summary){.effects = arena_list(arena),
                         .calls = arena_list(arena),
                         .results = arena_list(arena),
                         .stored = arena_list(arena),
                         .numbered = arena_list(arena),
                         .functions = arena_list(arena),
                         .tests = arena_list(arena),
                         .is_lossless = true};
    EACH (Frame, frame, routine->frames)
        array_add_once(summary->functions, frame->function);
    EACH (RoutineBlock, block, routine->blocks) {
        if (!block->frame->parent && block->block->id == 1)
            summarizer.exit = block;
        EACH (Node, node, block->nodes)
            add_node(&summarizer, node);
    }
    add_sized_arrays(&summarizer);
    summary->returns = summarizer.exit || !((const RoutineBlock *)routine->blocks->pdata[0])->fails;
    summary->is_lossless &= !summary->results->len && !summary->stored->len;
    EACH (Base, base, region->bases)
        summary->is_lossless = summary->is_lossless && !loses_by_summary(&summarizer, base);
    if (only_lossless && !summary->is_lossless)
        return NULL;
    EACH (Base, base, summary->returns ? region->bases : NULL)
        if (!add_base(&summarizer, base))
            return NULL;
    return summary;
}
