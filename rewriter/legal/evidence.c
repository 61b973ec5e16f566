/* What the code of a region may do on another thread, and how far the runs can be trusted. */
#include "legal/evidence.h"

#include "base/each.h"
#include "base/limits.h"
#include "facts/ending.h"
#include "facts/origins.h"
#include "legal/atomics.h"
#include "legal/draws.h"
#include "legal/remedy.h"
#include "legal/thread_state.h"
#include "legal/throws.h"
#include "legal/timers.h"
#include "profile/profile.h"
#include "routine/names.h"
#include "routine/operands.h"
#include "routine/readers.h"
#include "routine/summary.h"
#include "spell/spell.h"
#include "legal/stack.h"
#include "facts/liveness.h"

/* The library makes each use of such a state under its own lock. */
static void allow_any_order(Inquiry *inquiry, const char *state, AssumptionKind assumption)
{
    EACH (Base, base, inquiry->region->bases)
        if (base->object && base->object->kind == OBJECT_STATE && strcmp(base->name, state) == 0) {
            Grounds *grounds = grounds_new(inquiry->checker->arena);
            grounds_assume(grounds, assumption, NULL, NULL);
            remedy_apply(inquiry, REMEDY_ATOMIC, base->accesses, grounds);
        }
}

/* Owners may give up one shared object in any order. Its other uses still conflict with that. */
static void allow_releases(Inquiry *inquiry)
{
    EACH (Base, base, inquiry->region->loop ? inquiry->region->bases : NULL) {
        bool only_releases = base->accesses->len > 0;
        EACH (Access, access, base->accesses)
            only_releases &= access->node->releaser != NULL;
        if (only_releases)
            remedy_apply(inquiry, REMEDY_ATOMIC, base->accesses, NULL);
    }
}

static bool is_misplaced(const Region *region, const Node *node)
{
    const Stmt *root = node_root(node);
    return root && root->place.line == region->routine->function->end_line &&
           !region_span_holds(region, region->statement->span, node) &&
           !region_span_holds(region, region->inside, node);
}

/* A C++ profile without shapes puts the parts of an initializer at the function's closing brace, so their
 * statement is unknown. */
static void check_places(Inquiry *inquiry)
{
    Region *region = inquiry->region;
    const Unit *unit = region->routine->function->unit;
    bool is_unknown = false;
    if (!unit->cxx || unit->has_shapes || !region->statement)
        return;
    EACH (Access, access, region->accesses)
        is_unknown |= is_misplaced(region, access->node);
    EACH (Node, node, region->hazards)
        is_unknown |= is_misplaced(region, node);
    EACH (Node, node, ending_nodes(region))
        is_unknown |= is_misplaced(region, node);
    if (is_unknown)
        grounds_block(
            inquiry->grounds, REASON_NOT_EDITABLE,
            "this profile does not tell in which statement an initializer runs; profile the program again");
}

Inquiry *evidence_open(Checker *checker, Region *region)
{
    Arena *arena = region->arena;
    Inquiry *inquiry = ARENA_NEW(arena, Inquiry);
    *inquiry = (Inquiry){.checker = checker,
                         .region = region,
                         .grounds = grounds_new(checker->arena),
                         .remedies = arena_list(arena),
                         .failures = failures_of(region),
                         .owners = arena_table(arena),
                         .withdrawn = arena_table(arena),
                         .settled = arena_table(arena),
                         .by_stmt = arena_table(arena),
                         .answers = {arena_table(arena), arena_table(arena)},
                         .relations = arena_table(arena),
                         .sharers = arena_table(arena),
                         .starts = arena_table(arena),
                         .exemptions = arena_table(arena)};
    EACH (Access, access, region->accesses) {
        g_autoptr(GList) stmts = node_stmts(access->node);
        for (const GList *each = stmts; each; each = each->next) {
            if (!g_hash_table_contains(inquiry->by_stmt, each->data))
                g_hash_table_insert(inquiry->by_stmt, each->data, arena_list(arena));
            g_ptr_array_add(g_hash_table_lookup(inquiry->by_stmt, each->data), access);
        }
    }
    check_places(inquiry);
    atomics_keep(inquiry);
    allow_any_order(inquiry, STATE_OF_MESSAGES, ASSUME_MESSAGES);
    allow_any_order(inquiry, STATE_OF_READERS, ASSUME_FILES);
    allow_releases(inquiry);
    if (checker->drawing == region)
        remedy_apply(inquiry, REMEDY_DRAWN, checker->draws->accesses, checker->draws->grounds);
    timers_release(inquiry);
    return inquiry;
}

bool evidence_is_too_large(const Region *region)
{
    return evidence_passed_limit(region) != LIMIT_COUNT;
}

Limit evidence_passed_limit(const Region *region)
{
    return evidence_passed_limit_of_parts(region, 1);
}

Limit evidence_passed_limit_of_parts(const Region *region, int parts)
{
    int written = 0;
    EACH (Base, base, region->bases)
        written += base->written && !base->local && !(base->object && base->object->in_register);
    /* Such a hazard makes it doubtful at best, which is worth less effort. */
    EACH (Node, node, region->hazards)
        if ((node->hazard == HAZARD_TOO_LARGE || node->hazard == HAZARD_JUMP) &&
            region->accesses->len > (guint)limit(LIMIT_DOUBTFUL_ACCESSES))
            return node->hazard == HAZARD_TOO_LARGE ? node->limit : LIMIT_DOUBTFUL_ACCESSES;
    if (region->accesses->len / parts > (guint)limit(LIMIT_ACCESSES))
        return LIMIT_ACCESSES;
    return written / parts > limit(LIMIT_WRITTEN_BASES) ? LIMIT_WRITTEN_BASES : LIMIT_COUNT;
}

GPtrArray *evidence_accesses(Inquiry *inquiry, Span span)
{
    GPtrArray *accesses = arena_list(inquiry->region->arena);
    const Stmt *tested = NULL;
    bool holds = false;
    EACH (Access, access, inquiry->region->accesses) {
        if (node_root(access->node) != tested)
            holds =
                (tested = node_root(access->node)) && region_span_holds(inquiry->region, span, access->node);
        if (holds)
            g_ptr_array_add(accesses, access);
    }
    return accesses;
}

/* A lambda is called by the library, and that by the user's code. */
static const Stmt *users_call(const Frame *frame)
{
    while (frame->parent->parent && function_is_system(frame->parent->function))
        frame = frame->parent;
    return frame->call;
}

ReasonEnd evidence_end(Inquiry *inquiry, const Node *node, const char *label)
{
    GPtrArray *calls = arena_list(inquiry->checker->arena);
    Place place = node_place(node);
    for (const Frame *frame = node->frame; frame->parent; frame = frame->parent)
        if (frame->function->place.file && !frame->function->place.file->system)
            g_ptr_array_insert(calls, 0, (Stmt *)users_call(frame));
    return (ReasonEnd){place, calls, label};
}

const char *evidence_where(Inquiry *inquiry, const Node *node)
{
    return place_text(inquiry->checker->arena, node_place(node));
}

GPtrArray *evidence_statics(Inquiry *inquiry)
{
    GPtrArray *statics = arena_list(inquiry->checker->arena);
    EACH (Base, base, inquiry->region->bases)
        if (base->object && base->object->variable && base->object->variable->is_static)
            g_ptr_array_add(statics, (Variable *)base->object->variable);
    return statics;
}

void evidence_observe(Inquiry *inquiry, Grounds *grounds, AssumptionKind kind, const char *first,
                      const char *second)
{
    const Region *region = inquiry->region;
    const Loop *loop = region->loop ? region->loop->loop : NULL;
    const char *claim = assumption_new(region->arena, kind, first, second)->text;
    /* The header runs once more than the body. */
    if (loop && loop->most_trips < 3)
        grounds_doubt(grounds, REASON_TOO_FEW_ITERATIONS,
                      "no run made two iterations, which could show that %s", claim);
    else if (loop ? loop->partly_observed : region->routine->function->partly_observed)
        grounds_doubt(grounds, REASON_PARTLY_OBSERVED,
                      "the runs were only partly observed here, and do not show that %s", claim);
    else
        grounds_assume(grounds, kind, first, second);
}

void evidence_observe_scratch(Inquiry *inquiry, Grounds *grounds, const Base *base)
{
    evidence_observe(inquiry, grounds, ASSUME_SCRATCH, base->name, NULL);
}

static Grounds *doubts_on_blocks(Inquiry *inquiry, const Base *base)
{
    Grounds *doubts = grounds_new(inquiry->checker->arena);
    bool is_cut_short = false;
    const Node *store = origins_find_sharing(inquiry->region, base, &is_cut_short);
    if (store) {
        Reason *reason = grounds_doubt(
            doubts, REASON_SHARED_BLOCKS, "`%s' %scan get the same pointer several times at %s", base->name,
            base->written ? "is written through, and " : "", evidence_where(inquiry, store));
        reason->variable = arena_strdup(doubts->arena, base->name);
        reason->ends[0] = (ReasonEnd){node_place(store), NULL, "stored here"};
    } else if (is_cut_short) {
        grounds_doubt(doubts, REASON_TOO_LARGE, "the code that fills `%s' lies past the limit on callers",
                      base->name);
    }
    return doubts;
}

bool evidence_doubts_blocks(Inquiry *inquiry, Grounds *grounds, const Base *base)
{
    if (!g_hash_table_contains(inquiry->sharers, base))
        g_hash_table_insert(inquiry->sharers, (void *)base, doubts_on_blocks(inquiry, base));
    const Grounds *doubts = g_hash_table_lookup(inquiry->sharers, base);
    grounds_merge(grounds, doubts);
    return doubts->reasons->len > 0;
}

/* ---- Hazards ---- */

/* A loop whose guard fails is still a parallel region with copies: nothing may jump out of it, and code that
 * is not in sight would use the originals. */
static bool is_harmless_on_one_thread(const Inquiry *inquiry, const Node *node)
{
    bool is_unseen = node->hazard == HAZARD_UNKNOWN || node->hazard == HAZARD_TOO_LARGE;
    EACH (Access, access, is_unseen ? inquiry->region->accesses : NULL) {
        const Object *object = access->base->object;
        if (g_hash_table_contains(inquiry->settled, access) && (!object || !object->frame || object->escapes))
            return false;
    }
    return node->hazard != HAZARD_JUMP;
}

static void add_hazard(Inquiry *inquiry, const Node *node, Grounds *grounds)
{
    static const struct {
        ReasonCode code;
        const char *text;
    } kinds[] = {
        [HAZARD_UNKNOWN] = {REASON_UNKNOWN_CALLEE, "has unknown effects"},
        [HAZARD_TOO_LARGE] = {REASON_TOO_LARGE, "is past the limit of "},
        [HAZARD_JUMP] = {REASON_NON_LOCAL_JUMP, "can jump out of the region"},
        [HAZARD_ASSEMBLY] = {REASON_ASSEMBLY, "has unknown effects"},
        [HAZARD_VOLATILE] = {REASON_VOLATILE, "is volatile"},
        [HAZARD_ENDS] = {REASON_EARLY_EXIT, "ends the program without an error"},
    };
    if (node->hazard == HAZARD_FAILS || (inquiry->catches && throws_is_part(inquiry->region, node)) ||
        (is_harmless_on_one_thread(inquiry, node) && evidence_exempts(inquiry, node, grounds)))
        return;
    const char *name = node->op == OP_CALL ? name_of_call(node)
                                           : name_of_pointer(inquiry->region->arena, node->in[IN_ADDRESS]);
    /* What the runs saw inside a callee that is too large cannot be told from the rest. */
    bool blocks =
        node_runs(node) && !node_allocates(node) &&
        (node->hazard == HAZARD_ENDS || node->hazard == HAZARD_JUMP || node->hazard == HAZARD_TOO_LARGE);
    g_autofree char *passed = node->hazard == HAZARD_TOO_LARGE ? limit_describe(node->limit) : NULL;
    Reason *reason = (blocks ? grounds_block : grounds_doubt)(
        grounds, kinds[node->hazard].code, "`%s' at %s %s%s", name, evidence_where(inquiry, node),
        kinds[node->hazard].text, passed ? passed : "");
    reason->variable = node->op == OP_CALL ? NULL : arena_strdup(grounds->arena, name);
    reason->ends[0] = evidence_end(inquiry, node, "here");
    reason->untested = node_runs(node) ? (Place){0} : node_place(node);
}

/* A call that runs the exit handlers; NULL where guards rule them all out. */
static const Node *open_exit(Inquiry *inquiry)
{
    Grounds *guards = grounds_new(inquiry->checker->arena);
    EACH (Node, exit, ending_exits(inquiry->region))
        if (!inquiry->may_repeat || !evidence_rules_out(inquiry, exit, guards))
            return exit;
    grounds_merge(inquiry->grounds, guards);
    inquiry->repeats = true;
    return NULL;
}

const Node *evidence_exit_reads(Inquiry *inquiry, const Base *base)
{
    return ending_exits(inquiry->region)->len && liveness_at_exit(inquiry->region, base) ? open_exit(inquiry)
                                                                                         : NULL;
}

/* An exit handler sees no copy, and would find other work half done. */
static void check_exit_handlers(Inquiry *inquiry, Span span, Grounds *grounds)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    if (!ending_exits(inquiry->region)->len)
        return;
    EACH (Access, access, evidence_accesses(inquiry, span)) {
        bool is_new = access->writes && !access->base->local && g_hash_table_add(seen, access->base);
        const Node *exit = is_new ? evidence_exit_reads(inquiry, access->base) : NULL;
        if (exit)
            grounds_doubt(grounds, REASON_ERROR_ORDER,
                          "the program can end at %s, and an exit handler then reads `%s'",
                          evidence_where(inquiry, exit), access->base->name)
                ->ends[0] = evidence_end(inquiry, exit, "ends here");
    }
}

/* The other threads work on while one runs the exit handlers. A program that is out of memory has no orderly
 * end to rely on. */
static void check_freed_at_exit(Inquiry *inquiry, Span span, Grounds *grounds)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const GPtrArray *exits = ending_exits(inquiry->region);
    bool has_bad_input = false;
    EACH (Failure, failure, exits->len ? inquiry->failures : NULL)
        has_bad_input |= failure->kind == FAILURE_INPUT;
    EACH (Access, access, has_bad_input ? evidence_accesses(inquiry, span) : NULL) {
        const Base *base = access->base;
        bool is_new = !base->local && g_hash_table_add(seen, (void *)base);
        const Node *exit =
            is_new && liveness_is_freed_at_exit(inquiry->region, base) ? open_exit(inquiry) : NULL;
        if (exit) {
            grounds_doubt(
                grounds, REASON_ERROR_ORDER,
                "the program can end at %s, and an exit handler then frees `%s' while other threads use it",
                evidence_where(inquiry, exit), base->name)
                ->ends[0] = evidence_end(inquiry, exit, "ends here");
            return;
        }
    }
}

void evidence_check_code(Inquiry *inquiry, Span span, Grounds *grounds)
{
    Region *region = inquiry->region;
    EACH (Node, node, region->hazards)
        if (region_span_holds(region, span, node))
            add_hazard(inquiry, node, grounds);
    thread_state_check(inquiry, span, grounds);
    stack_check(inquiry, span, grounds);
    check_exit_handlers(inquiry, span, grounds);
    check_freed_at_exit(inquiry, span, grounds);
    EACH (RoutineBlock, block, region->failures)
        if (!block->nodes->len || region_span_holds(region, span, block->nodes->pdata[0]))
            grounds_note(grounds,
                         "if several pieces of the work fail, any of them may be the one that is reported");
}
