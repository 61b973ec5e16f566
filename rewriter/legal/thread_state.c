#include "legal/thread_state.h"

#include "base/each.h"
#include "facts/coverage.h"
#include "legal/atomics.h"
#include "legal/pure_calls.h"
#include "profile/profile.h"
#include "routine/errno_flow.h"
#include "routine/operands.h"
#include "routine/threads.h"

/* The statements that would move to another thread. */
typedef struct {
    Inquiry *inquiry;
    Region *region;
    const Routines *routines;
    Span spans[MOST_PIECES];
    int span_count;
    GPtrArray *nodes; /* Node: theirs, callees included, but for the paths that end with an error */
    Grounds *grounds;
} Moved;

static bool moved_holds(const Stmt *stmt, const void *data)
{
    const Moved *moved = data;
    for (int i = 0; stmt && i < moved->span_count; i++)
        if (source_span_holds(moved->region->statement->definition, moved->spans[i], stmt->place))
            return true;
    return false;
}

static void moved_gather(Moved *moved)
{
    const Region *region = moved->region;
    const Stmt *tested = NULL;
    bool holds = false;
    for (int order = region->begin.block->order; order <= region->end.block->order; order++)
        EACH (Node, node, ((RoutineBlock *)region->routine->blocks->pdata[order])->nodes) {
            if (node_root(node) != tested) {
                tested = node_root(node);
                holds = moved_holds(tested, moved);
            }
            if (holds && region_reaches(region, node))
                g_ptr_array_add(moved->nodes, node);
        }
}

static const char *moved_place(const Moved *moved, const Stmt *stmt)
{
    return place_text(moved->grounds->arena, stmt->place);
}

static Reason *moved_blame(const Moved *moved, Reason *reason, const Node *node, const char *label)
{
    reason->ends[0] = evidence_end(moved->inquiry, node, label);
    return reason;
}

static bool moved_carries(const Moved *moved, unsigned carry)
{
    moved->inquiry->carries |= moved->inquiry->may_carry & carry;
    return moved->inquiry->may_carry & carry;
}

/* ---- errno ---- */

static bool sets_errno(const Moved *moved, const Node *node)
{
    if (node->op == OP_STORE)
        return node->object && node->object->kind == OBJECT_ERRNO;
    return node->op == OP_CALL && node->library &&
           errno_flow_is_set_by(moved->routines->errno_flow, node->stmt, node->library);
}

/* The walk also finds reads on the way to an error exit. The region leaves those out. */
static void check_errno_in(const Moved *moved, Span span)
{
    const Node *first = NULL;
    EACH (Node, node, moved->nodes)
        first = first || !region_span_holds(moved->region, span, node) ? first : node;
    GPtrArray *accesses = arena_list(moved->region->arena);
    EACH (Access, access, moved->region->accesses)
        if (access->base->object && access->base->object->kind == OBJECT_ERRNO &&
            moved_holds(node_root(access->node), moved))
            g_ptr_array_add(accesses, access);
    const Access *read = accesses->len ? coverage_of(moved->region, accesses).read : NULL;
    if (read && first &&
        errno_flow_in(moved->routines->errno_flow, node_root(first), (ErrnoScope){moved_holds, moved}))
        moved_blame(
            moved,
            grounds_doubt(moved->grounds, REASON_ERRNO,
                          "`errno' is read at %s, but not always set before, and each thread has its own",
                          evidence_where(moved->inquiry, read->node)),
            read->node, "read here");
}

/* A patch tells that an iteration has set errno by a zero that it puts there before the body. */
static bool errno_shows_in_body(const Moved *moved)
{
    const Syntax *loop = moved->region->statement;
    if (!(moved->inquiry->may_carry & CARRY_ERRNO))
        return false;
    const Syntax *body = loop->children->pdata[loop->children->len - 1];
    EACH (Node, node, moved->nodes)
        if (sets_errno(moved, node) &&
            (node->op == OP_STORE || !region_span_holds(moved->region, body->span, node)))
            return false;
    EACH (Stmt, stmt, loop->definition->function->stmts)
        if (stmt->callee && source_span_holds(loop->definition, loop->init, stmt->place))
            return false;
    return true;
}

/* A stage tells so by a zero too, which the program's own assignments would hide. */
static bool errno_shows_in_stages(const Moved *moved)
{
    EACH (Access, access, moved->region->accesses)
        if (access->writes && access->base->object && access->base->object->kind == OBJECT_ERRNO)
            return false;
    return true;
}

/* A statement that can read what the span leaves in errno; or NULL. The walk passes over the moved
 * statements, so one setter stands for all of its kind. */
static const Stmt *errno_reader(const Moved *moved, Span span, const Node **setter)
{
    g_autoptr(GPtrArray) walked = g_ptr_array_new();
    EACH (Node, node, moved->nodes) {
        ErrnoFlow *flow = errno_flow_from(moved->routines->errno_flow, node->library);
        if (!sets_errno(moved, node) || !region_span_holds(moved->region, span, node) ||
            !array_add_once(walked, flow))
            continue;
        const Stmt *read = errno_flow_out(flow, node_root(node), (ErrnoScope){moved_holds, moved});
        *setter = node;
        if (read)
            return read;
    }
    return NULL;
}

static void check_errno_out(const Moved *moved, Span span)
{
    const Node *setter = NULL;
    const Stmt *read = errno_reader(moved, span, &setter);
    if (!read || (errno_shows_in_body(moved) && moved_carries(moved, CARRY_ERRNO)) ||
        (errno_shows_in_stages(moved) && moved_carries(moved, CARRY_STAGE_ERRNO)))
        return;
    Reason *reason = grounds_doubt(moved->grounds, REASON_ERRNO,
                                   "`errno' can be set at %s and read at %s, and each thread has its own",
                                   evidence_where(moved->inquiry, setter), moved_place(moved, read));
    moved_blame(moved, reason, setter, "set here")->ends[1] = (ReasonEnd){read->place, NULL, "read here"};
}

static Moved moved_of_group(const Schedule *schedule, int group, Grounds *grounds)
{
    Inquiry *inquiry = schedule->graph->inquiry;
    Region *region = inquiry->region;
    Moved moved = {inquiry, region, region->routine->routines, .nodes = arena_list(region->arena),
                   .grounds = grounds};
    for (PieceSet rest = schedule->groups[group].members; rest; rest &= rest - 1)
        moved.spans[moved.span_count++] = graph_piece(schedule->graph, piece_first(rest))->span;
    moved_gather(&moved);
    return moved;
}

static void check_errno_into(const Moved *moved, const PieceGraph *graph, PieceSet members)
{
    for (PieceSet starts = members & ~(members << 1); starts; starts &= starts - 1)
        check_errno_in(moved, graph_piece(graph, piece_first(starts))->span);
}

static bool moved_sets_errno(const Moved *moved)
{
    EACH (Node, node, moved->nodes)
        if (sets_errno(moved, node))
            return true;
    return false;
}

/* The thread of a pipeline's first stage runs tasks too, whenever it waits: at the end, and before the report
 * of an error. Where the stages hand errno back, it clears its own for each item. */
static void check_errno_of_stages(const Schedule *schedule, Grounds *grounds)
{
    Inquiry *inquiry = schedule->graph->inquiry;
    for (int i = 0; i < schedule->count; i++) {
        Moved moved = moved_of_group(schedule, i, grounds);
        inquiry->errno_groups |= moved_sets_errno(&moved) ? PIECE(i) : 0;
    }
    Moved first = moved_of_group(schedule, 0, grounds);
    const Node *setter;
    bool is_read = schedule->moves_exits || g_hash_table_size(schedule->drained) > 0;
    for (int i = 0; i < first.span_count; i++)
        is_read = is_read || errno_reader(&first, first.spans[i], &setter);
    if (is_read && inquiry->errno_groups & PIECE(0))
        inquiry->carries |= CARRY_FIRST_ERRNO;
    if (inquiry->carries & CARRY_STAGE_ERRNO)
        check_errno_into(&first, schedule->graph, schedule->groups[0].members);
}

void thread_state_check_errno(const Schedule *schedule, Grounds *grounds)
{
    const Inquiry *inquiry = schedule->graph->inquiry;
    if (!inquiry->region->routine->routines->errno_flow)
        return;
    for (int i = 0; i < schedule->count; i++) {
        if (schedule->groups[i].stays)
            continue;
        Moved moved = moved_of_group(schedule, i, grounds);
        check_errno_into(&moved, schedule->graph, schedule->groups[i].members);
        for (int k = 0; k < moved.span_count; k++)
            check_errno_out(&moved, moved.spans[k]);
    }
    if (inquiry->may_carry & CARRY_STAGE_ERRNO)
        check_errno_of_stages(schedule, grounds);
}

/* ---- Modes, masks and children ---- */

static bool computes_with_reals(const Node *node)
{
    const Stmt *stmt = node->stmt;
    if (node->library && node->library->flags & LIBC_SCANS)
        return true;
    return stmt && stmt->kind != STMT_PHI && (stmt->code || node->op == OP_CALL) && stmt_has_reals(stmt);
}

static bool is_concerned(const Node *node, Concern concern)
{
    if (concern == CONCERNS_LOCALE)
        return node->library && node->library->uses & LIBC_USES_LOCALE;
    return concern == CONCERNS_ALL || computes_with_reals(node);
}

/* uselocale and sigprocmask are declared only under some feature macros, which the unit of the call is known
 * to have. */
static unsigned carry_of(const Moved *moved, const ThreadRule *rule)
{
    bool is_near = rule->call->block->function->unit == moved->region->routine->function->unit;
    return rule->carry & (CARRY_LOCALE | CARRY_MASK) && !is_near ? 0 : rule->carry;
}

static void check_rule(const Moved *moved, const ThreadRule *rule)
{
    EACH (Node, node, moved->nodes) {
        if (!is_concerned(node, rule->concern) || !succession_holds(rule->code, node_root(node)))
            continue;
        if (moved_carries(moved, carry_of(moved, rule)))
            return;
        Reason *reason = grounds_doubt(moved->grounds, REASON_THREAD_STATE, "%s() at %s can run %s, and %s",
                                       rule->call->callee_name, moved_place(moved, rule->call),
                                       rule->comes_first ? "afterwards" : "before", rule->effect);
        moved_blame(moved, reason, node, "this code")->ends[1] =
            (ReasonEnd){rule->call->place, NULL, "this call"};
        return;
    }
}

/* ---- Thread-local variables ---- */

static bool is_thread_local(const Object *object)
{
    return object && object->variable && object->variable->is_thread_local && !object->variable->is_const;
}

static void doubt_thread_local(const Moved *moved, const Node *node, const Object *object)
{
    moved_blame(moved,
                grounds_doubt(moved->grounds, REASON_NO_PRIVATE_COPY,
                              "`%s' is thread-local, so other threads would not see its value", object->name),
                node, "used here");
}

/* Its address differs too, and the report of an error may read it. */
static void check_thread_locals(const Moved *moved)
{
    EACH (Node, node, moved->nodes)
        if (node->op == OP_ADDRESS && is_thread_local(node->object))
            doubt_thread_local(moved, node, node->object);
        else if (node->op == OP_CALL && !node->hazard && threads_bind_call(node->stmt))
            moved_blame(moved,
                        grounds_doubt(moved->grounds, REASON_THREAD_STATE,
                                      "%s() at %s has another answer on each thread", node->name,
                                      evidence_where(moved->inquiry, node)),
                        node, "called here");
    EACH (Object, object, moved->region->routine->objects) {
        if (!is_thread_local(object))
            continue;
        EACH (Node, access, object->accesses)
            if (access->block->fails && moved_holds(node_root(access), moved))
                doubt_thread_local(moved, access, object);
    }
}

/* ---- The program's own threads ---- */

/* Code without atomics, locks or volatile cannot meet another thread, unless the program has a race. But that
 * thread may read afterwards what the region has written, which no run has seen. */
static void check_other_threads(const Moved *moved)
{
    const Threads *threads = moved->routines->threads;
    EACH (Access, access, evidence_accesses(moved->inquiry, moved->spans[0])) {
        const Object *object = access->base->object;
        const Stmt *other = object ? g_hash_table_lookup(threads->named, object->variable) : NULL;
        Reason *reason = NULL;
        if (atomics_made(access) && (threads->walks_memory || !atomics_commute(moved->inquiry, access)))
            reason =
                grounds_doubt(moved->grounds, REASON_OTHER_THREAD,
                              "the atomic access at %s may order the work with the thread that runs %s()",
                              evidence_where(moved->inquiry, access->node), threads->entry->name);
        else if (other && access->writes && !atomics_made(access))
            reason =
                grounds_doubt(moved->grounds, REASON_OTHER_THREAD,
                              "`%s' is written here, and another thread can use it in %s() at %s",
                              access->base->name, other->block->function->name, moved_place(moved, other));
        if (reason)
            moved_blame(moved, reason, access->node, "here");
    }
}

void thread_state_add_names(Inquiry *inquiry, Span span, GPtrArray *names)
{
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    Moved moved = {inquiry, inquiry->region, inquiry->region->routine->routines, {span}, 1, nodes, NULL};
    moved_gather(&moved);
    for (Concern concern = CONCERNS_ALL; concern <= CONCERNS_LOCALE; concern++)
        EACH (Node, node, nodes)
            if (is_concerned(node, concern)) {
                threads_add_names(concern, names);
                break;
            }
}

void thread_state_check(Inquiry *inquiry, Span span, Grounds *grounds)
{
    Region *region = inquiry->region;
    const Routines *routines = region->routine->routines;
    const Function *allocator = routines->threads->allocator;
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    Moved moved = {inquiry, region, routines, {span}, 1, nodes, grounds};
    moved_gather(&moved);
    EACH (ThreadRule, rule, routines->threads->rules)
        check_rule(&moved, rule);
    check_thread_locals(&moved);
    if (routines->threads->entry)
        check_other_threads(&moved);
    pure_calls_check(inquiry, nodes, grounds);
    if (allocator)
        grounds_doubt(grounds, REASON_OWN_ALLOCATOR,
                      "the program has its own %s(), which libraries and OpenMP call from every thread",
                      allocator->name)
            ->ends[0] = (ReasonEnd){allocator->place, NULL, "defined here"};
}
