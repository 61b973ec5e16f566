/* Walks forward from the region to the first read, and on in each caller. */
#include "facts/liveness.h"

#include "base/each.h"
#include "base/limits.h"
#include "facts/coverage.h"
#include "facts/relation.h"
#include "routine/callers.h"
#include "routine/summary.h"
#include "routine/threads.h"

/* The storage that is followed, in one routine. */
typedef struct {
    Region *region;
    Routine *routine;
    const Variable *variable; /* where it is one */
    GPtrArray *roots;         /* Node: else where pointers to it come from */
    Point begin, end;         /* of the region, or of the call that leads to it */
    bool is_above_itself;     /* that call is one of the routine by itself */
} Quarry;

static bool is_own(const Region *region, const Node *node)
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

static bool is_target(const Quarry *quarry, const Node *root)
{
    const Object *object = root->op == OP_ADDRESS ? root->object : NULL;
    if (quarry->variable)
        return object && object->variable == quarry->variable && !(object->frame && object->frame->parent);
    EACH (Node, own, quarry->roots)
        if (node_is_same(own, root) || (own->op == OP_CONTENT && root->op == OP_CONTENT &&
                                        own->object == root->object && own->integer == root->integer))
            return true;
    return false;
}

static bool touches(const Quarry *quarry, const Node *node)
{
    if (node->op != OP_LOAD && node->op != OP_STORE && node->op != OP_CLOBBER)
        return false;
    if (node->object && node->object->in_register)
        return node->object->variable == quarry->variable;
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
    bool returns, meets_unknown;
} Walk;

static bool walk_block(const Quarry *quarry, Point from, Walk *walk)
{
    EACH (Node, node, from.block->nodes) {
        bool is_unknown =
            node->op == OP_CALL && (node->hazard == HAZARD_UNKNOWN || node->hazard == HAZARD_TOO_LARGE ||
                                    node->hazard == HAZARD_JUMP || node_reads_unseen(node));
        if (node->position < from.position ||
            !(is_unknown || touches(quarry, node) || ends_value(quarry, node)) ||
            is_own(quarry->region, node))
            continue;
        if (ends_value(quarry, node))
            return false;
        walk->meets_unknown |= is_unknown;
        if (node->op == OP_LOAD && !(node->effect && node->effect->prior == PRIOR_WRITTEN))
            g_ptr_array_add(walk->reads, node);
    }
    walk->returns |= !from.block->successors->len && from.block->block->id == 1 && !from.block->frame->parent;
    return true;
}

static Walk walk_forward(const Quarry *quarry)
{
    Walk walk = {arena_list(quarry->region->arena), false, false};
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
    g_autoptr(Arena) arena = arena_new();
    Region *part = region_between(arena, quarry->routine, begin, end);
    Liveness worst = LIVENESS_DEAD;
    EACH (Base, base, part->bases) {
        GPtrArray *accesses = arena_list(arena);
        bool is_read = false;
        EACH (Access, access, base->accesses)
            if (access->writes ? !is_own(quarry->region, access->node)
                               : g_ptr_array_remove_fast(reads, access->node)) {
                g_ptr_array_add(accesses, access);
                is_read |= !access->writes;
            }
        CoverageKind kind = is_read ? coverage_of(part, accesses).kind : COVERAGE_FULL;
        worst = MAX(worst, kind == COVERAGE_FULL      ? LIVENESS_DEAD
                           : kind == COVERAGE_FOLLOWS ? LIVENESS_UNSEEN
                                                      : LIVENESS_LIVE);
    }
    return worst;
}

static Liveness judge_reads(const Quarry *quarry, GPtrArray *reads)
{
    if (!reads->len || (quarry->variable && quarry->variable->type.bits))
        return reads->len ? LIVENESS_LIVE : LIVENESS_DEAD;
    const GPtrArray *blocks = quarry->routine->blocks;
    if (limit_is_passed(LIMIT_LATER_READS, reads->len) || limit_is_passed(LIMIT_LATER_BLOCKS, blocks->len))
        return LIVENESS_LIVE;
    Liveness worst =
        reads_between(quarry, quarry->end, (Point){blocks->pdata[blocks->len - 1], G_MAXINT}, reads);
    for (const RoutineLoop *loop = quarry->begin.block->loop; loop && reads->len; loop = loop->parent)
        if (loop->header != quarry->begin.block) {
            Liveness earlier = reads_between(quarry, (Point){loop->header, -1}, quarry->begin, reads);
            worst = MAX(worst, earlier);
        }
    return reads->len ? LIVENESS_LIVE : worst;
}

static Liveness follow(const Quarry *quarry, int depth);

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
        const Node *value = caller_value(caller, root);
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
        if (root->op != OP_ADDRESS || !root->object->frame)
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
    Liveness worst = judge_reads(quarry, walk.reads);
    if ((walk.meets_unknown && (outlives_call(quarry) || catches(quarry->routine->function))) ||
        has_other_pointers(quarry))
        worst = MAX(worst, LIVENESS_UNSEEN);
    if (worst == LIVENESS_LIVE || !walk.returns || !outlives_call(quarry) ||
        strcmp(quarry->routine->function->symbol, "main") == 0)
        return worst;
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

static bool run_saw_read(Region *region, const Base *base)
{
    g_autoptr(GHashTable) own = g_hash_table_new(NULL, NULL);
    EACH (Access, access, region->accesses) {
        g_autoptr(GList) stmts = node_stmts(access->node);
        for (const GList *each = stmts; each; each = each->next)
            g_hash_table_add(own, each->data);
    }
    EACH (Access, write, base->accesses) {
        g_autoptr(GPtrArray) flows =
            write->writes ? node_flows(region->routine->routines, write->node) : NULL;
        EACH (Dependence, flow, flows)
            if (!g_hash_table_contains(own, flow->sink.stmt))
                return true;
    }
    return false;
}

Liveness liveness_after(Region *region, const Base *base)
{
    const Object *object = base->object;
    if (object ? !object->variable : !base->atom->node)
        return LIVENESS_LIVE;
    Quarry quarry = {region,
                     region->routine,
                     object ? object->variable : NULL,
                     object ? NULL : node_roots(region->routine, base->atom->node),
                     region->begin,
                     region->end,
                     false};
    Liveness found = follow(&quarry, 0);
    if (found == LIVENESS_LIVE || (object && object->in_register))
        return found;
    if (run_saw_read(region, base))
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
