#include "legal/check.h"

#include "base/each.h"
#include "legal/distance.h"
#include "legal/failures.h"
#include "legal/scopes.h"
#include "legal/spawn.h"
#include "legal/thread_state.h"
#include "spell/guard.h"

struct Verdict {
    bool passed, has_futile_guards;
    Inquiry *inquiry;
    Grounds *grounds;
    GPtrArray *conditions;
};

Schedule *schedule_new(PieceGraph *graph)
{
    Arena *arena = graph->inquiry->region->arena;
    Schedule *schedule = ARENA_NEW(arena, Schedule);
    schedule->graph = graph;
    schedule->remedies = arena_list(arena);
    schedule->drained = arena_table(arena);
    return schedule;
}

Group *schedule_add(Schedule *schedule, PieceSet members, PieceSet waits, bool in_order)
{
    Group *group = &schedule->groups[schedule->count++];
    *group = (Group){.members = members, .waits = waits, .in_order = in_order};
    for (; waits; waits &= waits - 1)
        group->waits |= schedule->groups[piece_first(waits)].waits;
    return group;
}

/* ---- What a schedule keeps in order ---- */

static bool precedes(const Schedule *schedule, int first, int second)
{
    return first == second || schedule->groups[second].waits & PIECE(first);
}

/* A pass overtakes an earlier one unless a group that keeps their order lies between the two. */
static bool keeps_order(const Schedule *schedule, int first, int second, When when)
{
    const Group *a = &schedule->groups[first], *b = &schedule->groups[second];
    if (a->is_spawner || a->links & PIECE(second) || b->links & PIECE(first))
        return true;
    if (when == WHEN_SAME_PASS)
        return precedes(schedule, first, second);
    for (int between = 0; between < schedule->count; between++)
        if (schedule->groups[between].in_order && precedes(schedule, first, between) &&
            precedes(schedule, between, second))
            return true;
    return false;
}

/* ---- Edges ---- */

/* Two pieces that the original runs in this order, and the groups that the schedule does not. */
typedef struct {
    const Group *groups[2];
    Placement first, second;
    When when;
} Pair;

static bool lag_covers(const Schedule *schedule, const Pair *pair, const Conflict *conflict)
{
    const Group *ahead = pair->groups[0], *behind = pair->groups[1];
    if (!ahead->tiled || !behind->tiled)
        return false;
    int distance = distance_of_conflict(schedule->graph, conflict, pair->first.piece, pair->second.piece,
                                        ahead->tiled, behind->tiled);
    return distance >= 0 && distance <= behind->lag - ahead->lag;
}

static bool is_removed(const Schedule *schedule, const Pair *pair, const Conflict *conflict)
{
    EACH (Remedy, remedy, schedule->remedies)
        if (remedy_removes(remedy, schedule->graph, conflict, pair->first, pair->second, pair->when))
            return true;
    return false;
}

static void check_pair(const Schedule *schedule, const Pair *pair, Grounds *grounds)
{
    const Edge *edge = graph_edge(schedule->graph, pair->first.piece, pair->second.piece, pair->when);
    grounds_merge(grounds, edge->grounds);
    EACH (Conflict, conflict, edge->conflicts)
        if (!is_removed(schedule, pair, conflict) && !lag_covers(schedule, pair, conflict))
            grounds_add(grounds, conflict->reason);
    /* Each copy of a replicated piece has the outcome of the one beside it. */
    bool is_repeated = pair->second.group & PIECE(pair->first.piece) && pair->groups[0] != pair->groups[1];
    if (!is_repeated)
        failures_check(schedule, pair->first.piece, pair->second.piece, pair->when, grounds);
}

/* Two copies of one piece count too, and so does a piece before the step that ends its pass. */
static bool comes_before(const Schedule *schedule, int first, int second)
{
    if (schedule->trailing & PIECE(second))
        return first < second || !(schedule->trailing & PIECE(first));
    return first <= second && (first == 0 || !(schedule->trailing & PIECE(first)));
}

static void check_groups(const Schedule *schedule, int first, int second, When when, Grounds *grounds)
{
    const Group *a = &schedule->groups[first], *b = &schedule->groups[second];
    for (PieceSet earlier = a->members; earlier; earlier &= earlier - 1)
        for (PieceSet later = b->members; later; later &= later - 1) {
            Pair pair = {{a, b}, {piece_first(earlier), a->members}, {piece_first(later), b->members}, when};
            if (when == WHEN_LATER_PASS || comes_before(schedule, pair.first.piece, pair.second.piece))
                check_pair(schedule, &pair, grounds);
        }
}

static void check_edges(const Schedule *schedule, Grounds *grounds)
{
    When last = schedule->graph->inquiry->region->loop ? WHEN_LATER_PASS : WHEN_SAME_PASS;
    for (When when = WHEN_SAME_PASS; when <= last; when++)
        for (int first = 0; first < schedule->count; first++)
            for (int second = 0; second < schedule->count; second++)
                if (!keeps_order(schedule, first, second, when))
                    check_groups(schedule, first, second, when, grounds);
}

static bool is_handed_on(const Schedule *schedule, const Conflict *conflict)
{
    EACH (Remedy, remedy, schedule->remedies)
        if (remedy->kind == REMEDY_SLOT && remedy_covers(remedy, conflict->second->base))
            return true;
    return false;
}

/* An object ends with its group, which may be before a later piece of the pass has run. */
static void check_endings(const Schedule *schedule, const Group *group, Grounds *grounds)
{
    EACH (Piece, owner, schedule->graph->pieces)
        EACH (Piece, later, schedule->graph->pieces)
            if (group->members & PIECE(owner->index) && !(group->members & PIECE(later->index)))
                EACH (Conflict, conflict,
                      graph_outlasts(schedule->graph, owner->index, later->index, grounds))
                    if (!is_handed_on(schedule, conflict))
                        grounds_add(grounds, conflict->reason);
}

/* A statement that joins the step runs after those that follow it in the text. */
static void check_trailing(const Schedule *schedule, Grounds *grounds)
{
    EACH (Piece, step, schedule->graph->pieces)
        EACH (Piece, later,
              step->index && schedule->trailing & PIECE(step->index) ? schedule->graph->pieces : NULL) {
            if (later->index <= step->index || schedule->trailing & PIECE(later->index))
                continue;
            const Edge *edge = graph_edge(schedule->graph, step->index, later->index, WHEN_SAME_PASS);
            grounds_merge(grounds, edge->grounds);
            EACH (Conflict, conflict, edge->conflicts)
                grounds_add(grounds, conflict->reason);
        }
}

/* ---- The verdict ---- */

static void add_grounds_of(const GPtrArray *remedies, Grounds *grounds)
{
    EACH (Remedy, remedy, remedies)
        if (remedy->grounds)
            grounds_merge(grounds, remedy->grounds);
}

static void add_code(const Schedule *schedule, Grounds *grounds)
{
    PieceSet all = 0;
    for (int i = 0; i < schedule->count; i++)
        all |= schedule->groups[i].members;
    if (schedule->graph->inquiry->region->loop && all != PIECE(schedule->graph->pieces->len) - 1)
        grounds_block(grounds, REASON_NOT_EDITABLE, "a statement of the loop would be left out");
    for (; all; all &= all - 1)
        grounds_merge(grounds, graph_piece(schedule->graph, piece_first(all))->code);
}

static bool write_conditions(Verdict *verdict, Region *region)
{
    Grounds *grounds = verdict->grounds;
    const GPtrArray *guards = guards_simplify(region, grounds->guards);
    bool is_written = guards != NULL;
    EACH (Guard, guard, guards) {
        Condition *condition = spell_guard(grounds->arena, region, guard);
        bool is_new = condition != NULL;
        EACH (Condition, known, verdict->conditions)
            is_new = is_new && strcmp(known->text, condition->text) != 0;
        if (is_new)
            g_ptr_array_add(verdict->conditions, condition);
        is_written &= condition != NULL;
    }
    if (!is_written)
        grounds_block(grounds, REASON_UNPROVED_SUBSCRIPT,
                      "no test at run time can show that the accesses stay apart");
    return is_written;
}

const Verdict *check_schedule(const Schedule *schedule)
{
    Inquiry *inquiry = schedule->graph->inquiry;
    Arena *arena = inquiry->checker->arena;
    Verdict *verdict = ARENA_NEW(arena, Verdict);
    Grounds *grounds = grounds_new(arena);
    *verdict =
        (Verdict){.passed = false, .inquiry = inquiry, .grounds = grounds, .conditions = arena_list(arena)};
    grounds_merge(grounds, inquiry->grounds);
    add_grounds_of(inquiry->remedies, grounds);
    add_grounds_of(schedule->remedies, grounds);
    check_edges(schedule, grounds);
    check_trailing(schedule, grounds);
    for (int i = 0; i < schedule->count; i++)
        check_endings(schedule, &schedule->groups[i], grounds);
    add_code(schedule, grounds);
    scopes_check(schedule, grounds);
    spawn_check(schedule, grounds);
    thread_state_check_errno(schedule, grounds);
    if (!grounds_are_blocked(grounds)) {
        verdict->passed = write_conditions(verdict, inquiry->region);
        verdict->has_futile_guards = !verdict->passed;
    }
    return verdict;
}

bool verdict_is_blocked(const Verdict *verdict)
{
    return !verdict->passed;
}

bool verdict_has_futile_guards(const Verdict *verdict)
{
    return verdict->has_futile_guards;
}

Evidence verdict_evidence(const Verdict *verdict)
{
    if (verdict->grounds->reasons->len)
        return EVIDENCE_DOUBTFUL;
    if (verdict->grounds->assumptions->len)
        return EVIDENCE_OBSERVED;
    return verdict->conditions->len ? EVIDENCE_GUARDED : EVIDENCE_PROVED;
}

Inquiry *verdict_inquiry(const Verdict *verdict)
{
    return verdict->inquiry;
}

const Grounds *verdict_grounds(const Verdict *verdict)
{
    return verdict->grounds;
}

GPtrArray *verdict_conditions(const Verdict *verdict)
{
    return verdict->conditions;
}
