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

static bool sets_errno(const Node *node)
{
    if (node->op == OP_STORE)
        return node->object && node->object->kind == OBJECT_ERRNO;
    return node->op == OP_CALL && node->library && errno_flow_is_set_by(node->stmt, node->library);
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
        if (sets_errno(node) && (node->op == OP_STORE || !region_span_holds(moved->region, body->span, node)))
            return false;
    EACH (Stmt, stmt, loop->definition->function->stmts)
        if (stmt->callee && source_span_holds(loop->definition, loop->init, stmt->place))
            return false;
    return true;
}

/* The walk passes over the moved statements, so one that sets errno stands for all in its span. */
static void check_errno_out(const Moved *moved, Span span)
{
    const Node *setter = NULL;
    EACH (Node, node, moved->nodes)
        if (!setter && sets_errno(node) && region_span_holds(moved->region, span, node))
            setter = node;
    const Stmt *read = setter ? errno_flow_out(moved->routines->errno_flow, node_root(setter),
                                               (ErrnoScope){moved_holds, moved})
                              : NULL;
    if (!read || (errno_shows_in_body(moved) && moved_carries(moved, CARRY_ERRNO)))
        return;
    Reason *reason = grounds_doubt(moved->grounds, REASON_ERRNO,
                                   "`errno' can be set at %s and read at %s, and each thread has its own",
                                   evidence_where(moved->inquiry, setter), moved_place(moved, read));
    moved_blame(moved, reason, setter, "set here")->ends[1] = (ReasonEnd){read->place, NULL, "read here"};
}

static void check_errno_of_group(PieceGraph *graph, PieceSet members, Grounds *grounds)
{
    Region *region = graph->inquiry->region;
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    Moved moved = {graph->inquiry, region, region->routine->routines, .nodes = nodes, .grounds = grounds};
    for (PieceSet rest = members; rest; rest &= rest - 1)
        moved.spans[moved.span_count++] = graph_piece(graph, piece_first(rest))->span;
    moved_gather(&moved);
    for (PieceSet starts = members & ~(members << 1); starts; starts &= starts - 1)
        check_errno_in(&moved, graph_piece(graph, piece_first(starts))->span);
    for (int i = 0; i < moved.span_count; i++)
        check_errno_out(&moved, moved.spans[i]);
}

void thread_state_check_errno(const Schedule *schedule, Grounds *grounds)
{
    if (!schedule->graph->inquiry->region->routine->routines->errno_flow)
        return;
    for (int i = 0; i < schedule->count; i++)
        if (!schedule->groups[i].stays)
            check_errno_of_group(schedule->graph, schedule->groups[i].members, grounds);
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

/* <locale.h> declares uselocale only under some feature macros, which the unit of the call is known to have.
 */
static unsigned carry_of(const Moved *moved, const ThreadRule *rule)
{
    bool is_near = rule->call->block->function->unit == moved->region->routine->function->unit;
    return rule->carry == CARRY_LOCALE && !is_near ? 0 : rule->carry;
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
