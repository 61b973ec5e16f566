/* Walks forward from the region to the first read, and on in each caller. */
#include "facts/liveness.h"

#include "base/each.h"
#include "base/limits.h"
#include "facts/agreement.h"
#include "facts/containers.h"
#include "facts/origins.h"
#include "facts/overlap.h"
#include "facts/refill.h"
#include "facts/relation.h"
#include "routine/callers.h"
#include "routine/exits.h"
#include "routine/names.h"
#include "routine/summary.h"
#include "routine/threads.h"

/* The storage that is followed, in one routine. */
typedef struct {
    Region *region;
    Routine *routine;
    const Variable *variable;     /* where it is one */
    GPtrArray *roots;             /* Node: else where pointers to it come from */
    const GPtrArray *other_names; /* see facts/agreement.h; or NULL */
    Point begin, end;             /* of the region, or of the call that leads to it */
    bool is_above_itself;         /* that call is one of the routine by itself */
    bool is_read_at_exit;
    gint64 low, high; /* the bytes that count, from the variable or from each root; all where `high` is 0 */
    /* Where the routine is an exit handler's: */
    const ExitHandler *handler;
    const GPtrArray *holders; /* Holder */
} Quarry;

/* Static storage that can hold a pointer to what is followed. */
typedef struct {
    const Variable *variable;
    gint64 offset;
} Holder;

bool liveness_is_own(const Region *region, const Node *node)
{
    Span span = {MIN(region->statement->span.begin, region->inside.begin),
                 MAX(region->statement->span.end, region->inside.end)};
    const Stmt *stmt = node->stmt;
    /* The start of a `for` runs before the region. */
    if (region->loop && node->frame == region->loop->frame && node->block->order < region->begin.block->order)
        return false;
    for (const Frame *frame = node->frame; frame; stmt = frame->call, frame = frame->parent)
        if (frame->function == region->routine->function && stmt &&
            source_span_holds(region->statement->definition, span, stmt->place))
            return true;
    return false;
}

/* Where a pointer is loaded from. `argument` is what the routine's first parameter points to, or NULL. */
static Holder holder_of(const Node *root, const Variable *argument)
{
    Holder holder = {NULL, 0};
    if (root->op != OP_CONTENT && root->op != OP_LOAD)
        return holder;
    if (root->object)
        return (Holder){root->object->frame ? NULL : root->object->variable, root->integer};
    const Node *at = node_source(root->in[IN_ADDRESS]);
    for (gint64 step; at->op == OP_ADD && node_is_integer(at->in[1], &step); at = node_source(at->in[0]))
        holder.offset += step;
    holder.variable = at->op == OP_PARAMETER && !at->integer ? argument : NULL;
    return holder;
}

static bool handler_reaches(const Quarry *quarry, const Node *root)
{
    Holder source = holder_of(root, quarry->handler->argument);
    EACH (Holder, holder, quarry->holders)
        if (holder->variable == source.variable && holder->offset == source.offset)
            return true;
    return root->op == OP_PARAMETER && quarry->variable && quarry->handler->argument == quarry->variable;
}

/* The table from which a pointer is loaded at a place that varies; else NULL. */
static const Node *table_of(const Node *root, bool *varies)
{
    const Node *at = root->op == OP_LOAD ? node_source(root->in[IN_ADDRESS]) : NULL;
    for (; at && (at->op == OP_ADD || at->op == OP_WITHIN); at = node_source(at->in[0]))
        *varies |= at->op == OP_ADD && !node_is_integer(at->in[1], NULL);
    return at;
}

/* One row of a table may be any other. */
static bool may_be_same_row(const Node *own, const Node *root)
{
    bool varies = false;
    const Node *first = table_of(own, &varies), *second = table_of(root, &varies);
    return varies && first && second && node_is_same(first, second) &&
           (!reference_has_field(own->reference) || origins_same_member(own, root));
}

static bool is_target(const Quarry *quarry, const Node *root)
{
    if (quarry->handler && handler_reaches(quarry, root))
        return true;
    const Object *object = root->op == OP_ADDRESS ? root->object : NULL;
    if (quarry->variable)
        return object && object->variable == quarry->variable && !(object->frame && object->frame->parent);
    EACH (Node, own, quarry->roots)
        if (node_is_same(own, root) || may_be_same_row(own, root) ||
            (own->op == OP_CONTENT && root->op == OP_CONTENT && own->object == root->object &&
             own->integer == root->integer))
            return true;
    return agreement_is_named(quarry->routine, quarry->other_names, root);
}

/* The bound of an array is a sum or product of constants. */
static bool bound_of(const Node *node, gint64 *value)
{
    gint64 a, b;
    if (node->op != OP_ADD && node->op != OP_MULTIPLY)
        return node_is_integer(node, value);
    return bound_of(node->in[0], &a) && bound_of(node->in[1], &b) &&
           !(node->op == OP_ADD ? __builtin_add_overflow(a, b, value) : __builtin_mul_overflow(a, b, value));
}

/* Whether an access stays outside the bytes that count, by constant offsets and the bounds of arrays. */
static bool is_other_part(const Quarry *quarry, const Node *node)
{
    gint64 offset = 0, size, step;
    bool is_known = node_is_integer(node->in[IN_SIZE], &size);
    const Node *at = node_source(node->in[IN_ADDRESS]);
    for (; at->op == OP_ADD || at->op == OP_WITHIN; at = node_source(at->in[0]))
        if (at->op == OP_ADD) {
            is_known = is_known && node_is_integer(at->in[1], &step);
            offset += is_known ? step : 0;
        } else if (!is_known) {
            is_known = bound_of(at->in[1], &size);
            offset = 0;
        }
    return is_known && is_target(quarry, at) && (offset >= quarry->high || offset + size <= quarry->low);
}

static bool touches(const Quarry *quarry, const Node *node)
{
    if (node->op != OP_LOAD && node->op != OP_STORE && node->op != OP_CLOBBER)
        return false;
    if (node->object && node->object->in_register)
        return node->object->variable == quarry->variable;
    if (quarry->high && is_other_part(quarry, node))
        return false;
    EACH (Node, root, node_roots(quarry->routine, node->in[IN_ADDRESS]))
        if (is_target(quarry, root))
            return true;
    return false;
}

static bool ends_value(const Quarry *quarry, const Node *node)
{
    gint64 size;
    if (node->op == OP_LOAD || !node->object || !touches(quarry, node))
        return false;
    return quarry->variable && !node->partly && node_is_integer(node->in[IN_SIZE], &size) &&
           size == quarry->variable->size;
}

typedef struct {
    GPtrArray *reads; /* Node */
    bool returns, exits, meets_unknown;
} Walk;

static bool walk_block(const Quarry *quarry, Point from, Walk *walk)
{
    EACH (Node, node, from.block->nodes) {
        bool is_unknown =
            node->op == OP_CALL && (node->hazard == HAZARD_UNKNOWN || node->hazard == HAZARD_TOO_LARGE ||
                                    node->hazard == HAZARD_JUMP || node_reads_unseen(node));
        walk->exits |= node->position >= from.position &&
                       exits_runs_handlers(quarry->routine->routines, node) &&
                       !liveness_is_own(quarry->region, node);
        if (node->position < from.position ||
            !(is_unknown || touches(quarry, node) || ends_value(quarry, node)) ||
            liveness_is_own(quarry->region, node))
            continue;
        if (ends_value(quarry, node))
            return false;
        walk->meets_unknown |= is_unknown;
        if (node->op == OP_LOAD && !(node->effect && node->effect->prior == PRIOR_WRITTEN) &&
            !container_discards(node))
            g_ptr_array_add(walk->reads, node);
    }
    walk->returns |= !from.block->successors->len && from.block->block->id == 1 && !from.block->frame->parent;
    return true;
}

static Walk walk_forward(const Quarry *quarry)
{
    Walk walk = {.reads = arena_list(quarry->region->arena)};
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    if (walk_block(quarry, quarry->begin, &walk))
        g_ptr_array_extend(pending, quarry->begin.block->successors, NULL, NULL);
    EACH (RoutineBlock, block, pending)
        if (g_hash_table_add(seen, block) && walk_block(quarry, (Point){block, 0}, &walk))
            g_ptr_array_extend(pending, block->successors, NULL, NULL);
    return walk;
}

/* Whether code between two points writes an array anew before those of `reads` that lie there. */
static Liveness reads_between(const Quarry *quarry, Point begin, Point end, GPtrArray *reads)
{
    bool has_read = false;
    EACH (Node, read, reads)
        has_read |= region_holds(&(Region){.begin = begin, .end = end}, read);
    if (!has_read)
        return LIVENESS_DEAD;
    g_autoptr(Arena) arena = arena_new();
    Region *part = region_between(arena, quarry->routine, begin, end);
    Liveness worst = LIVENESS_DEAD;
    EACH (Base, base, part->bases) {
        GPtrArray *accesses = arena_list(arena);
        bool is_read = false;
        EACH (Access, access, base->accesses)
            if (access->writes ? !liveness_is_own(quarry->region, access->node)
                               : g_ptr_array_remove_fast(reads, access->node)) {
                g_ptr_array_add(accesses, access);
                is_read |= !access->writes;
            }
        Liveness found = is_read ? refill_liveness(coverage_of_first_use(part, accesses)) : LIVENESS_DEAD;
        worst = MAX(worst, found);
    }
    return worst;
}

static Liveness judge_reads(const Quarry *quarry, GPtrArray *reads)
{
    if (!reads->len || (quarry->variable && quarry->variable->type.bits))
        return reads->len ? LIVENESS_LIVE : LIVENESS_DEAD;
    const GPtrArray *blocks = quarry->routine->blocks;
    int last = quarry->end.block->order;
    EACH (Node, read, reads) {
        last = MAX(last, read->block->order);
        for (const RoutineLoop *loop = read->block->loop; loop; loop = loop->parent)
            last = MAX(last, loop->last);
    }
    if (limit_is_passed(LIMIT_LATER_READS, reads->len) ||
        limit_is_passed(LIMIT_LATER_BLOCKS, last - quarry->end.block->order))
        return LIVENESS_LIVE;
    Liveness worst = reads_between(quarry, quarry->end, (Point){blocks->pdata[last], G_MAXINT}, reads);
    for (const RoutineLoop *loop = quarry->begin.block->loop; loop && reads->len && worst != LIVENESS_LIVE;
         loop = loop->parent)
        if (loop->header != quarry->begin.block) {
            Liveness earlier = reads_between(quarry, (Point){loop->header, -1}, quarry->begin, reads);
            worst = MAX(worst, earlier);
        }
    return reads->len ? LIVENESS_LIVE : worst;
}

static Liveness follow(const Quarry *quarry, int depth);

/* Whether a block that the function allocates can get to its caller. */
static bool is_handed_up(const Routine *routine, const Node *root)
{
    return node_allocates(root) &&
           (routine->function->result_type.kind == TYPE_POINTER || relation_is_published(root, NULL));
}

static Liveness follow_in_caller(const Quarry *quarry, const Caller *caller, int depth)
{
    Quarry outer = *quarry;
    Liveness least = LIVENESS_DEAD;
    outer.routine = caller->routine;
    outer.is_above_itself = caller->routine == quarry->routine;
    outer.roots = arena_list(quarry->region->arena);
    outer.end.block = NULL;
    EACH (RoutineBlock, block, caller->routine->blocks)
        if (block->frame == caller->frame && block->block->id == 1)
            outer.begin = outer.end = (Point){block, 0};
    EACH (Node, root, quarry->roots) {
        const Node *value = is_handed_up(quarry->routine, root) ? caller_allocation(caller, root)
                                                                : caller_value(caller, root);
        if (value && !g_ptr_array_find(node_roots(caller->routine, value), node_source(value), NULL) &&
            node_source(value)->op != OP_ADDRESS)
            outer.high = 0;
        if (value)
            g_ptr_array_extend(outer.roots, node_roots(caller->routine, value), NULL, NULL);
        else if (root->op != OP_ADDRESS)
            least = LIVENESS_UNSEEN;
    }
    Liveness found = outer.end.block ? follow(&outer, depth + 1) : LIVENESS_DEAD;
    return MAX(least, found);
}

static bool outlives_call(const Quarry *quarry)
{
    EACH (Node, root, quarry->roots)
        if (root->op == OP_ADDRESS ? !root->object->frame : !relation_is_in_own_table(quarry->routine, root))
            return true;
    return quarry->variable && quarry->variable->is_static;
}

/* A routine does not hold the code that handles an exception. */
static bool catches(const Function *function)
{
    EACH (Stmt, stmt, function->unit->cxx ? function->stmts : NULL)
        if (stmt->callee && g_strcmp0(stmt->callee->symbol, "__cxa_begin_catch") == 0)
            return true;
    return false;
}

static bool has_other_pointers(const Quarry *quarry)
{
    EACH (Node, root, quarry->roots)
        if (node_allocates(root) ? relation_is_published(root, NULL)
                                 : root->op == OP_ADDRESS && root->object->escapes)
            return true;
    return false;
}

static Liveness follow(const Quarry *quarry, int depth)
{
    Walk walk = walk_forward(quarry);
    bool is_main = strcmp(quarry->routine->function->symbol, "main") == 0;
    if (quarry->is_read_at_exit && (walk.exits || (walk.returns && is_main)))
        return LIVENESS_LIVE;
    Liveness worst = judge_reads(quarry, walk.reads);
    if ((walk.meets_unknown && (outlives_call(quarry) || catches(quarry->routine->function))) ||
        has_other_pointers(quarry))
        worst = MAX(worst, LIVENESS_UNSEEN);
    if (worst == LIVENESS_LIVE || !walk.returns || !outlives_call(quarry) || is_main)
        return worst;
    Liveness by_users = quarry->variable && !depth && !quarry->high
                            ? refill_after_return(quarry->routine, quarry->variable)
                            : LIVENESS_LIVE;
    if (by_users != LIVENESS_LIVE)
        return MAX(worst, by_users);
    const GPtrArray *callers = !limit_is_passed(LIMIT_READER_DEPTH, depth + 1)
                                   ? callers_of(quarry->region->arena, quarry->routine)
                                   : NULL;
    EACH (Caller, caller, callers) {
        Liveness found =
            worst == LIVENESS_LIVE || (caller->routine == quarry->routine && quarry->is_above_itself)
                ? worst
                : follow_in_caller(quarry, caller, depth);
        worst = MAX(worst, found);
    }
    return callers ? worst : LIVENESS_LIVE;
}

/* ---- Exit handlers ---- */

static void add_holder(Arena *arena, GPtrArray *holders, Holder holder)
{
    if (holder.variable)
        g_ptr_array_add(holders, memcpy(ARENA_NEW(arena, Holder), &holder, sizeof holder));
}

static bool stores_pointer_to(const Quarry *quarry, const Node *store)
{
    const Node *value = store->op == OP_STORE && store->object ? store->in[IN_VALUE] : NULL;
    if (!value || value->type.kind != TYPE_POINTER)
        return false;
    EACH (Node, root, node_roots(quarry->routine, value))
        if (is_target(quarry, root))
            return true;
    return false;
}

static void find_holders(const Quarry *quarry, GPtrArray *holders, int depth)
{
    Arena *arena = quarry->region->arena;
    bool is_passed = false;
    EACH (Node, root, quarry->roots) {
        add_holder(arena, holders, holder_of(root, NULL));
        is_passed |= root->op == OP_PARAMETER || (root->op == OP_LOAD && !root->object);
    }
    EACH (Object, object, quarry->routine->objects)
        EACH (Node, access, object->accesses)
            if (!object->frame && stores_pointer_to(quarry, access))
                add_holder(arena, holders, (Holder){object->variable, access->integer});
    if (!is_passed || depth >= limit(LIMIT_READER_DEPTH))
        return;
    EACH (Caller, caller, callers_in_sight(arena, quarry->routine)) {
        Quarry outer = {.region = quarry->region, .routine = caller->routine, .roots = arena_list(arena)};
        EACH (Node, root, quarry->roots)
            if (caller_value(caller, root))
                g_ptr_array_extend(outer.roots, node_roots(caller->routine, caller_value(caller, root)), NULL,
                                   NULL);
        if (caller->routine != quarry->routine)
            find_holders(&outer, holders, depth + 1);
    }
}

static bool reads_first(const Quarry *late)
{
    return judge_reads(late, walk_forward(late).reads) != LIVENESS_DEAD;
}

static bool frees_block(const Quarry *late)
{
    EACH (RoutineBlock, block, late->routine->blocks)
        EACH (Node, node, block->nodes)
            if (node->frees && touches(late, node))
                return true;
    return false;
}

static bool some_handler(const Quarry *quarry, bool (*does)(const Quarry *late))
{
    Routines *routines = quarry->routine->routines;
    const Variable *variable = quarry->variable && quarry->variable->is_static ? quarry->variable : NULL;
    GPtrArray *holders = arena_list(quarry->region->arena);
    if (exits_handlers(routines)->len)
        find_holders(quarry, holders, 0);
    if (!variable && !holders->len)
        return false;
    EACH (ExitHandler, handler, exits_handlers(routines)) {
        Routine *routine = routine_of(routines, handler->function);
        if (!routine)
            continue;
        Point entry = {routine->blocks->pdata[0], 0};
        Quarry late = {.region = quarry->region,
                       .routine = routine,
                       .variable = variable,
                       .begin = entry,
                       .end = entry,
                       .handler = handler,
                       .holders = holders};
        if (does(&late))
            return true;
    }
    return false;
}

/* ---- The answers ---- */

static Quarry quarry_of(Region *region, const Base *base)
{
    Quarry quarry = {.region = region,
                     .routine = region->routine,
                     .variable = base->object ? base->object->variable : NULL,
                     .roots = base->object ? NULL : node_roots(region->routine, base->atom->node),
                     .begin = region->begin,
                     .end = region->end};
    quarry.is_read_at_exit =
        !(base->object && base->object->in_register) && some_handler(&quarry, reads_first);
    return quarry;
}

bool liveness_at_exit(Region *region, const Base *base)
{
    return (base->object ? base->object->variable != NULL : base->atom->node != NULL) &&
           quarry_of(region, base).is_read_at_exit;
}

bool liveness_is_freed_at_exit(Region *region, const Base *base)
{
    if (base->object || !base->atom->node)
        return false;
    Quarry quarry = quarry_of(region, base);
    return some_handler(&quarry, frees_block);
}

/* A helper of the region may also be called from elsewhere, and read there what the region left. */
static bool is_own_site(GHashTable *own, Site site)
{
    EACH (Node, node, g_hash_table_lookup(own, site.stmt))
        if (node_is_site(node, site))
            return true;
    /* A call of the C++ library stands for all that runs inside it. */
    const Context *context = site.context;
    return context && context->parent && context->function->place.file &&
           context->function->place.file->system && is_own_site(own, (Site){context->parent, context->call});
}

/* A context that many calls share does not tell which container the library has written. */
static bool is_of_any_container(const Access *write, const Dependence *flow)
{
    return flow->source.context && flow->source.context->flat &&
           container_call_of(write->node, &(ContainerCall){0});
}

static bool run_saw_read(Region *region, const Base *base, gint64 begin, gint64 end)
{
    g_autoptr(GHashTable) own = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    EACH (Access, access, region->accesses) {
        g_autoptr(GList) stmts = node_stmts(access->node);
        for (const GList *each = stmts; each; each = each->next) {
            if (!g_hash_table_contains(own, each->data))
                g_hash_table_insert(own, each->data, g_ptr_array_new());
            g_ptr_array_add(g_hash_table_lookup(own, each->data), access->node);
        }
    }
    EACH (Access, write, base->accesses) {
        bool counts = write->writes &&
                      !(end && overlap_plainly_apart(region, poly_constant(region->arena, begin),
                                                     poly_constant(region->arena, end - begin), write));
        g_autoptr(GPtrArray) flows = counts ? node_flows(region->routine->routines, write->node) : NULL;
        EACH (Dependence, flow, flows)
            if (!is_own_site(own, flow->sink) && !container_site_discards(flow->sink) &&
                !(end && is_of_any_container(write, flow)))
                return true;
    }
    return false;
}

Liveness liveness_after(Region *region, const Base *base)
{
    return liveness_of_part(region, base, 0, 0);
}

Liveness liveness_of_part(Region *region, const Base *base, gint64 begin, gint64 end)
{
    const Object *object = base->object;
    if (object ? !object->variable : !base->atom->node)
        return LIVENESS_LIVE;
    Quarry quarry = quarry_of(region, base);
    if (object || g_ptr_array_find(quarry.roots, node_source(base->atom->node), NULL)) {
        quarry.low = begin;
        quarry.high = end;
    }
    quarry.other_names = object ? NULL : agreement_other_names(region, base);
    Liveness found = follow(&quarry, 0);
    if (found == LIVENESS_LIVE || (object && object->in_register))
        return found;
    if (run_saw_read(region, base, begin, end))
        return LIVENESS_LIVE;
    bool is_published = object ? object->escapes : base->atom->kind == ATOM_LOAD;
    found = is_published ? LIVENESS_UNSEEN : found;
    /* No run sees what another thread reads. */
    return found == LIVENESS_UNSEEN && region->routine->routines->threads->uses_pointers ? LIVENESS_LIVE
                                                                                         : found;
}

bool liveness_is_set_before(Region *region, const Base *base)
{
    const Object *object = base->object;
    if (!object || !object->frame)
        return true;
    const RoutineLoop *outermost = region_entry(region).block->loop;
    while (outermost && outermost->parent)
        outermost = outermost->parent;
    EACH (Node, access, object->accesses)
        if (access->op == OP_STORE && !region_holds(region, access) &&
            (node_is_before(access,
                            &(Node){.block = region->begin.block, .position = region->begin.position}) ||
             (outermost && routine_loop_holds(outermost, access->block))))
            return true;
    return object->escapes;
}
