/* Decides, base by base, whether storage is shared, an induction, an accumulator or scratch. */
#include "legal/sharing.h"

#include "base/each.h"
#include "base/limits.h"
#include "facts/control.h"
#include "facts/coverage.h"
#include "facts/ending.h"
#include "facts/liveness.h"
#include "facts/reset.h"
#include "facts/route.h"
#include "legal/accumulate.h"
#include "legal/captured.h"
#include "legal/copy.h"
#include "legal/deferral.h"
#include "legal/gather.h"
#include "legal/induction.h"
#include "legal/marks.h"
#include "legal/objects.h"
#include "legal/remedy.h"
#include "legal/rows.h"
#include "legal/streams.h"
#include "spell/spell.h"

Share *sharing_new_share(Inquiry *inquiry, ShareKind kind)
{
    Arena *arena = inquiry->checker->arena;
    Share *share = ARENA_NEW(arena, Share);
    *share = (Share){.kind = kind,
                     .mentions = arena_list(arena),
                     .declarations = arena_list(arena),
                     .companions = arena_list(arena)};
    return share;
}

static const Base *base_of(const GPtrArray *accesses)
{
    return ((const Access *)accesses->pdata[0])->base;
}

const Access *sharing_first_write(const GPtrArray *accesses)
{
    EACH (Access, access, accesses)
        if (access->writes)
            return access;
    return NULL;
}

/* The range of a range-for is evaluated before any pass, so it means the originals. */
static void spare_range(const Syntax *statement, Share *share)
{
    for (guint i = share->mentions && statement->kind == SYNTAX_RANGE_FOR ? share->mentions->len : 0;
         i-- > 0;)
        if (((const Span *)share->mentions->pdata[i])->end <= statement->condition.end)
            g_ptr_array_remove_index(share->mentions, i);
    EACH (Share, twin, share->twins)
        spare_range(statement, twin);
}

static bool belongs_to_call(const Base *base)
{
    while (base_is_owned(base))
        base = base->parent;
    return base->object ? base->object->frame != NULL : base->atom->node && node_allocates(base->atom->node);
}

/* A copy is filled and handed back as a whole, whichever of its bytes the loop touches. */
static bool overreaches(const Region *region, const Share *share, const GPtrArray *accesses)
{
    bool stays_apart = share->kind == SHARE_SCRATCH && !share->copy_in && !share->copy_out &&
                       share->home != HOME_STRUCT && share->home != HOME_OBJECT;
    if (stays_apart || share->home == HOME_ATOMIC || share->home == HOME_THREAD || !accesses->len ||
        belongs_to_call(base_of(accesses)))
        return false;
    const Access *store = sharing_first_write(accesses);
    bool is_one_cell =
        share->home == HOME_TEMPORARY ||
        (share->home == HOME_CLAUSE && base_of(accesses)->object && share->variable->type.bits);
    return !(is_one_cell && store && region->loop &&
             routine_dominates(store->node->block, region->loop->latch));
}

bool sharing_adopt(Inquiry *inquiry, Sharing *sharing, Share *share, const GPtrArray *accesses,
                   const Grounds *grounds)
{
    static const RemedyKind remedies[] = {
        [SHARE_COUNTER] = REMEDY_INDUCTION,   [SHARE_INDUCTION] = REMEDY_INDUCTION,
        [SHARE_LAG] = REMEDY_INDUCTION,       [SHARE_SCRATCH] = REMEDY_COPY,
        [SHARE_REDUCTION] = REMEDY_REDUCTION, [SHARE_WINNER] = REMEDY_WINNER,
        [SHARE_FOLD] = REMEDY_REDUCTION,      [SHARE_APPEND] = REMEDY_REDUCTION,
        [SHARE_STREAM] = REMEDY_STREAM};
    if (share->conditional)
        accumulate_keep_latest(inquiry, sharing, share, accesses);
    spare_range(inquiry->region->statement, share);
    g_ptr_array_add(sharing->shares, share);
    RemedyKind in_place = share->window ? REMEDY_WINDOW : REMEDY_ATOMIC;
    remedy_apply(inquiry, share->home == HOME_ATOMIC ? in_place : remedies[share->kind], accesses, grounds);
    if (share->variable && share->home == HOME_CLAUSE)
        inquiry->stacked += share->variable->size;
    inquiry->stacked += share->size;
    sharing->needs_entry |= share->reads_memory;
    sharing->overreaches |= overreaches(inquiry->region, share, accesses);
    sharing->needs_iteration |= share->copy_out && share->home == HOME_CLAUSE;
    return true;
}

Reason *sharing_blame(Inquiry *inquiry, Reason *reason, const Access *access, const char *label)
{
    reason->variable = arena_strdup(inquiry->checker->arena, spell_access(inquiry->region->arena, access));
    reason->ends[0] = evidence_end(inquiry, access->node, label);
    return reason;
}

/* ---- Scratch ---- */

/* A static variable of a callee holds only its initializer, which each thread's copy has too, and what
 * earlier calls left there. Where each write ran in the region, the runs would have seen a use of that. */
static bool is_callees_own(const Region *region, const GPtrArray *accesses)
{
    const Object *object = base_of(accesses)->object;
    const Function *owner = object && object->variable->is_static ? object->variable->function : NULL;
    EACH (Access, access, accesses)
        if (access->writes && !node_runs(access->node))
            return false;
    return owner && owner != region->routine->function;
}

static bool is_plain_storage(const GPtrArray *accesses)
{
    const Base *base = base_of(accesses);
    EACH (Access, access, accesses)
        if (access->node->stream || access->node->frees)
            return false;
    return base->atom->depth == DEPTH_FIXED && (!base->object || base->object->variable);
}

/* Where the guard fails, the one thread has a copy that starts with the original's bytes. */
static Coverage guarded_coverage(Inquiry *inquiry, const GPtrArray *accesses, Grounds *grounds)
{
    Region *region = inquiry->region;
    GPtrArray *conditions = inquiry->may_guard ? arena_list(region->arena) : NULL;
    Coverage coverage = coverage_under(region, accesses, conditions);
    EACH (Poly, condition, conditions)
        if (!spell_at_least_zero(region, condition))
            return coverage_of(region, accesses);
    EACH (Poly, condition, conditions)
        grounds_guard(grounds, guard_of_sign(region, condition));
    return coverage;
}

static bool is_refilled(Inquiry *inquiry, const GPtrArray *accesses, Grounds *grounds, bool *copy_in,
                        CoverageKind *kind)
{
    Region *region = inquiry->region;
    const Base *base = base_of(accesses);
    if (!is_plain_storage(accesses) || observed_flow(inquiry, accesses))
        return false;
    Coverage coverage = guarded_coverage(inquiry, ending_with_reads(region, accesses), grounds);
    *kind = coverage.kind;
    if (coverage.kind == COVERAGE_EXPOSED ||
        (coverage.kind == COVERAGE_VARIES && base->object && base->object->variable->type.bits) ||
        !evidence_is_alone(inquiry, accesses, grounds))
        return false;
    *copy_in = (coverage.kind != COVERAGE_FULL || (coverage.may_seem_unset && base->object)) &&
               liveness_is_set_before(region, base) &&
               !(coverage.kind == COVERAGE_FOLLOWS && is_callees_own(region, accesses));
    if (coverage.kind == COVERAGE_FOLLOWS)
        evidence_observe_scratch(inquiry, grounds, base);
    if (coverage.kind == COVERAGE_VARIES)
        sharing_blame(inquiry,
                      grounds_doubt(grounds, REASON_SCRATCH_EXTENT,
                                    "`%s' is read at %s, where this iteration may not have written it",
                                    base->name, evidence_where(inquiry, coverage.read->node)),
                      coverage.read, "read here");
    return true;
}

static Reset find_reset(Inquiry *inquiry, const GPtrArray *accesses, Grounds *grounds)
{
    Reset reset = is_plain_storage(accesses) ? reset_of(inquiry->region, accesses) : RESET_NONE;
    return reset != RESET_NONE && evidence_is_alone(inquiry, accesses, grounds) ? reset : RESET_NONE;
}

bool sharing_is_scratch(Inquiry *inquiry, const GPtrArray *accesses, Grounds *grounds, bool *copy_in)
{
    CoverageKind kind;
    if (is_refilled(inquiry, accesses, grounds, copy_in, &kind))
        return true;
    bool is_reset = find_reset(inquiry, accesses, grounds) == RESET_ALWAYS;
    *copy_in |= is_reset;
    return is_reset;
}

/* Whether the passes start by writing different parts, as they do of a result. */
static bool moves_with_pass(Region *region, const GPtrArray *accesses)
{
    return poly_has(sharing_first_write(accesses)->offset, region_counter(region, region->loop));
}

bool sharing_runs_saw_reuse(Inquiry *inquiry, const Base *base)
{
    EACH (Observed, observed, observed_dependences(inquiry, WHEN_LATER_PASS))
        if (observed->sink->base == base)
            return true;
    return false;
}

/* What no pass writes in one entry of the loop, one may have written in the entry before. */
static bool may_read_last_entry(Region *region, const Base *base, CoverageKind kind)
{
    bool is_renewed =
        (base->object && base->object->frame) || strcmp(region->routine->function->symbol, "main") == 0;
    return (region->loop->parent || !is_renewed) && kind == COVERAGE_OR_FIXED;
}

bool sharing_may_read_last_entry(Region *region, const Base *base, const GPtrArray *accesses)
{
    return may_read_last_entry(region, base,
                               coverage_under(region, accesses, arena_list(region->arena)).kind);
}

/* A patch can note the iteration only at a store that names the variable. */
static bool is_assigned_by_name(const Base *base)
{
    EACH (Access, access, base->accesses)
        if (access->writes && !base->object->in_register &&
            !(access->node->reference && access->node->reference->variable))
            return false;
    return true;
}

/* A struct with a constant member cannot be assigned. */
static bool can_copy_out(const Region *region, const Variable *variable)
{
    return variable->type.bits || variable->is_vla ||
           source_variable_is_assignable(region->statement, variable);
}

static void settle_last_value(Inquiry *inquiry, const Base *base, CoverageKind kind, Share *share,
                              Grounds *grounds)
{
    Region *region = inquiry->region;
    const Access *store = sharing_first_write(base->accesses);
    Liveness liveness = liveness_after(region, base);
    bool is_scalar = share->variable && share->variable->type.bits && base->object;
    bool is_read_again = may_read_last_entry(region, base, kind);
    if (liveness == LIVENESS_DEAD && is_read_again)
        liveness = LIVENESS_UNSEEN;
    if (liveness == LIVENESS_DEAD)
        return;
    bool is_uniform = coverage_is_uniform(region, base->accesses);
    if (share->home == HOME_CLAUSE &&
        ((is_uniform && can_copy_out(region, share->variable)) || (is_scalar && is_assigned_by_name(base)))) {
        share->copy_out = true;
        share->conditional = !is_uniform;
        share->copy_in = is_read_again || liveness_is_set_before(region, base) || share->variable->is_class;
    } else if (liveness == LIVENESS_UNSEEN) {
        evidence_observe_scratch(inquiry, grounds, base);
    } else {
        sharing_blame(inquiry,
                      grounds_doubt(grounds, REASON_LAST_VALUE,
                                    "what is written to `%s' at %s can be read after the loop", base->name,
                                    evidence_where(inquiry, store->node)),
                      store, "written here");
    }
}

/* It is tried only where the whole object can have no copy, or is read afterwards. */
static bool share_member(Inquiry *inquiry, Sharing *sharing, const Base *base)
{
    Region *region = inquiry->region;
    Grounds *grounds = grounds_new(inquiry->checker->arena);
    Share *share = sharing_new_share(inquiry, SHARE_SCRATCH);
    MemberArray member;
    CoverageKind kind;
    if (!copy_find_member(inquiry, base, &member) ||
        !is_refilled(inquiry, member.accesses, grounds, &share->copy_in, &kind) ||
        !copy_for_member(inquiry, base, &member, share))
        return false;
    Liveness liveness = liveness_of_part(region, base, member.begin, member.end);
    if (liveness == LIVENESS_UNSEEN || may_read_last_entry(region, base, kind))
        evidence_observe_scratch(inquiry, grounds, base);
    return liveness != LIVENESS_LIVE && sharing_adopt(inquiry, sharing, share, member.accesses, grounds);
}

static bool share_scratch(Inquiry *inquiry, Sharing *sharing, const Base *base)
{
    Grounds *grounds = grounds_new(inquiry->checker->arena);
    Share *share = sharing_new_share(inquiry, SHARE_SCRATCH);
    CoverageKind kind;
    bool is_read = false;
    EACH (Access, access, base->accesses)
        is_read |= !access->writes;
    bool is_scalar = base->object && base->object->variable && base->object->variable->type.bits;
    /* What is only written is a result, unless it is one variable. */
    if ((!is_read && !is_scalar && !(base->object && coverage_is_uniform(inquiry->region, base->accesses))) ||
        !is_refilled(inquiry, base->accesses, grounds, &share->copy_in, &kind))
        return false;
    const Access *store = sharing_first_write(base->accesses);
    bool is_reused = sharing_runs_saw_reuse(inquiry, base);
    /* The runs cannot vouch for scratch that they never saw reused. */
    if (!is_reused && !is_scalar && grounds->assumptions->len && node_runs(store->node))
        return false;
    Share wanted = *share;
    bool is_copied = copy_for_scratch(inquiry, base, share, grounds);
    if (!is_copied && is_reused) {
        *share = wanted;
        is_copied = copy_through_owner(inquiry, sharing, base, share);
    }
    if (!is_copied) {
        if (!is_read || !is_reused)
            return false;
        if (share_member(inquiry, sharing, base) || captured_share_array(inquiry, sharing, base) ||
            copy_of_owner(inquiry, sharing, base))
            return true;
        sharing_blame(
            inquiry,
            grounds_block(grounds, REASON_NO_PRIVATE_COPY,
                          "`%s', written at %s, is scratch, but a patch cannot give each thread a copy",
                          base->name, evidence_where(inquiry, store->node)),
            store, "written here");
        share->home = HOME_ATOMIC;
        return sharing_adopt(inquiry, sharing, share, base->accesses, grounds);
    }
    settle_last_value(inquiry, base, kind, share, grounds);
    if (grounds->reasons->len && is_reused && share_member(inquiry, sharing, base))
        return true;
    return sharing_adopt(inquiry, sharing, share, base->accesses, grounds);
}

/* Each copy starts as each pass does, and the original is already what the last pass would leave. Where the
 * first pass may find something else, it runs alone, and leaves its state in the original. */
static bool share_reset(Inquiry *inquiry, Sharing *sharing, const Base *base)
{
    Grounds *grounds = grounds_new(inquiry->checker->arena);
    Share *share = sharing_new_share(inquiry, SHARE_SCRATCH);
    Reset reset = find_reset(inquiry, base->accesses, grounds);
    share->copy_in = true;
    if (reset == RESET_NONE || !copy_for_scratch(inquiry, base, share, grounds))
        return false;
    if (reset == RESET_AFTER_FIRST) {
        bool is_original = share->home == HOME_THREAD && !share->declarator;
        if (!inquiry->may_peel || (share->home != HOME_CLAUSE && !is_original))
            return false;
        share->copy_out = !is_original;
        inquiry->peels = true;
    }
    return sharing_adopt(inquiry, sharing, share, base->accesses, grounds);
}

/* ---- Each base ---- */

static bool stays_apart(Inquiry *inquiry, const GPtrArray *accesses)
{
    const Base *base = base_of(accesses);
    return !(base->object && base->object->in_register) &&
           !evidence_conflicts(inquiry, accesses, accesses, WHEN_LATER_PASS,
                               grounds_new(inquiry->region->arena))
                ->len;
}

/* A C++ object that is withdrawn may be only a part of its base. */
static bool is_settled(const Inquiry *inquiry, const Base *base)
{
    EACH (Access, access, base->accesses)
        if (!g_hash_table_contains(inquiry->withdrawn, access))
            return g_hash_table_contains(inquiry->settled, access);
    return true;
}

static bool share_marks(Inquiry *inquiry, Sharing *sharing, const GPtrArray *accesses)
{
    return marks_are_all(inquiry->region, accesses) && !stays_apart(inquiry, accesses) &&
           marks_share(inquiry, sharing, accesses);
}

static void share_base(Inquiry *inquiry, Sharing *sharing, const Base *base)
{
    Region *region = inquiry->region;
    if (g_hash_table_contains(inquiry->owners, base) || is_settled(inquiry, base) ||
        (base->parent && rows_share(inquiry, sharing, base)))
        return;
    if (base->atom->depth > DEPTH_FIXED)
        share_marks(inquiry, sharing, base->accesses);
    if (base->atom->depth > DEPTH_FIXED || stays_apart(inquiry, base->accesses))
        return;
    /* The report of an error finds the value of an induction, but only a part of a sum. */
    if (ending_reads(region, base->accesses)->len && induction_share(inquiry, sharing, base))
        return;
    const GPtrArray *cells = accumulate_cells(region, base);
    const Node *misuse = NULL;
    guint before = sharing->shares->len;
    EACH (GPtrArray, cell, cells) {
        if (!sharing_first_write(cell) || g_hash_table_contains(inquiry->settled, cell->pdata[0]) ||
            (cells->len > 1 && stays_apart(inquiry, cell)) ||
            accumulate_share(inquiry, sharing, cell, &misuse) ||
            captured_share_scalar(inquiry, sharing, cell))
            continue;
        if (induction_share(inquiry, sharing, base) || induction_share_lag(inquiry, sharing, base) ||
            streams_share(inquiry, sharing, cell) ||
            (sharing->shares->len == before && !moves_with_pass(region, base->accesses) &&
             (share_scratch(inquiry, sharing, base) || share_reset(inquiry, sharing, base))))
            return;
        if (share_marks(inquiry, sharing, cell))
            continue;
        if (misuse && !evidence_exempts(inquiry, sharing_first_write(cell)->node, grounds_new(region->arena)))
            accumulate_explain_misuse(inquiry, cell, misuse);
    }
}

/* A struct that holds pointers comes after the blocks that it may own. What is only written comes last, since
 * it may be the companion of a winner. */
typedef enum { TURN_FIRST, TURN_OF_OWNERS, TURN_LAST, TURN_COUNT } Turn;

static Turn turn_of(const Base *base)
{
    bool is_read = false, holds_pointers = false;
    EACH (Access, access, base->accesses) {
        is_read |= !access->writes;
        holds_pointers |= !access->writes && access->node->type.kind == TYPE_POINTER;
    }
    bool is_scalar = base->object && base->object->variable && base->object->variable->type.bits;
    return !is_read ? TURN_LAST : holds_pointers && !is_scalar ? TURN_OF_OWNERS : TURN_FIRST;
}

Sharing *sharing_of_loop(Inquiry *inquiry, const Header *header)
{
    const Variable *counter = header ? header->counter : NULL;
    Sharing *sharing = ARENA_NEW(inquiry->checker->arena, Sharing);
    sharing->shares = arena_list(inquiry->checker->arena);
    sharing->catches = inquiry->catches;
    if (header && inquiry->region->routine->function->unit->has_shapes) {
        gather_share_iterator(inquiry, sharing, header);
        objects_share_appends(inquiry, sharing);
        objects_share_scratch(inquiry, sharing);
    }
    for (Turn turn = 0; turn < TURN_COUNT; turn++)
        EACH (Base, base, inquiry->region->bases) {
            if (!base->written || base->local || turn_of(base) != turn)
                continue;
            if (counter && base->object && base->object->variable == counter)
                induction_share_counter(inquiry, sharing, base);
            else
                share_base(inquiry, sharing, base);
        }
    if (inquiry->may_defer)
        deferral_share(inquiry, sharing);
    return sharing;
}

const Share *sharing_find(const Sharing *sharing, const Variable *variable)
{
    EACH (Share, share, sharing->shares)
        if (share->variable == variable)
            return share;
    return NULL;
}

bool sharing_is_plain(const Sharing *sharing)
{
    EACH (Share, share, sharing->shares)
        if (share->home != HOME_CLAUSE || share->is_object || share->is_declared || share->copy_out ||
            share->kind == SHARE_INDUCTION || share->kind == SHARE_LAG || share->kind == SHARE_WINNER)
            return false;
    return !sharing->needs_entry && !sharing->catches && !sharing->deferred && !sharing->waits;
}

bool sharing_needs_thread_lines(const Share *share)
{
    return share->kind == SHARE_WINNER || share->home == HOME_HEAP || share->home == HOME_CONTAINER ||
           share->home == HOME_STRUCT || share->home == HOME_OBJECT || share->keeper || share->window ||
           (share->home == HOME_THREAD && share->declarator && !share->owner);
}
