/* Each pair of accesses with a write needs a proof, a guard or an observation. What has none is a conflict.
 */
#include "legal/evidence.h"

#include "base/each.h"
#include "base/limits.h"
#include "facts/agreement.h"
#include "facts/bundle.h"
#include "facts/dead.h"
#include "facts/levels.h"
#include "facts/handover.h"
#include "facts/origins.h"
#include "facts/relation.h"
#include "facts/unwrap.h"
#include "legal/strips.h"
#include "legal/containers.h"
#include "legal/inspections.h"
#include "legal/overtaking.h"
#include "routine/names.h"
#include "spell/guard.h"
#include "spell/spell.h"

/* After this many conflicts, one of which no copy can remove, further pairs of bases change nothing. */
enum { MOST_CONFLICTS = 12 };
/* Accesses this near to each other are first asked about as one range. */
enum { WIDEST_GAP = 64 };

/* The accesses of one side that have one base. */
typedef struct {
    const Base *base;
    GPtrArray *accesses;
    bool writes, ran;
} AccessGroup;

typedef struct {
    Inquiry *inquiry;
    Region *region;
    When when;
    Grounds *grounds;
    GPtrArray *conflicts;
} Search;

static bool is_errno(const Base *base)
{
    return base->object && base->object->kind == OBJECT_ERRNO;
}

static bool is_out_of_question(const Search *search, const Base *base)
{
    return is_errno(base) || (base->local && search->when == WHEN_LATER_PASS);
}

static GPtrArray *groups_of(const Search *search, const GPtrArray *accesses)
{
    Arena *arena = search->region->arena;
    GPtrArray *groups = arena_list(arena);
    g_autoptr(GHashTable) by_base = g_hash_table_new(NULL, NULL);
    EACH (Access, access, accesses) {
        if (is_out_of_question(search, access->base) ||
            g_hash_table_contains(search->inquiry->withdrawn, access))
            continue;
        AccessGroup *group = g_hash_table_lookup(by_base, access->base);
        if (!group) {
            group = ARENA_NEW(arena, AccessGroup);
            *group = (AccessGroup){access->base, arena_list(arena), false, false};
            g_hash_table_insert(by_base, access->base, group);
            g_ptr_array_add(groups, group);
        }
        g_ptr_array_add(group->accesses, access);
        group->writes |= access->writes;
        group->ran = group->ran || node_runs(access->node);
    }
    return groups;
}

static bool is_settled(const Search *search, const Access *access)
{
    return g_hash_table_contains(search->inquiry->settled, access);
}

static bool has_conflict(const Search *search, const Base *first, const Base *second)
{
    EACH (Conflict, conflict, search->conflicts)
        if ((conflict->first ? conflict->first->base : NULL) == first && conflict->second->base == second)
            return true;
    return false;
}

static bool has_two_bases(const Search *search)
{
    EACH (Conflict, conflict, search->conflicts)
        if (conflict->first && conflict->first->base != conflict->second->base)
            return true;
    return false;
}

static void add_conflict(Search *search, Access *first, Access *second, const Dependence *seen)
{
    Conflict *conflict = ARENA_NEW(search->region->arena, Conflict);
    *conflict =
        (Conflict){first, second, conflict_reason(search->inquiry, first, second, search->when, seen)};
    g_ptr_array_add(search->conflicts, conflict);
}

static bool is_exempt(Search *search, const Access *first, const Access *second)
{
    return (first && evidence_exempts(search->inquiry, first->node, search->grounds)) ||
           evidence_exempts(search->inquiry, second->node, search->grounds);
}

static Relation relation_of(Inquiry *inquiry, const Base *a, const Base *b)
{
    GHashTable *known = g_hash_table_lookup(inquiry->relations, a);
    if (!known)
        g_hash_table_insert(inquiry->relations, (void *)a, known = arena_table(inquiry->region->arena));
    if (!g_hash_table_contains(known, b)) {
        bool is_hidden = (a->object && a->object->in_register) || (b->object && b->object->in_register);
        Relation relation = is_hidden ? RELATION_DISTINCT : relation_between(inquiry->region, a, b);
        g_hash_table_insert(known, (void *)b, GINT_TO_POINTER(relation));
    }
    return GPOINTER_TO_INT(g_hash_table_lookup(known, b));
}

static Relation relation_at(Inquiry *inquiry, When when, const Base *a, const Base *b)
{
    return when == WHEN_LATER_PASS && relation_can_trade(inquiry->region, a, b) ? RELATION_SUSPECT
                                                                                : relation_of(inquiry, a, b);
}

bool evidence_are_distinct(Inquiry *inquiry, const Base *a, const Base *b)
{
    return relation_of(inquiry, a, b) == RELATION_DISTINCT;
}

bool evidence_are_suspect(Inquiry *inquiry, const Base *a, const Base *b)
{
    return relation_of(inquiry, a, b) == RELATION_SUSPECT;
}

/* ---- What the runs saw ---- */

/* A run takes a block that the library has freed and allocated again for the same one, and does not tell
 * which of its arguments a call has touched. */
static bool is_refuted(Search *search, Access *source, Access *sink)
{
    if (!source || (source->base->local && sink->base->local) ||
        !(node_is_of_library(source->node) || node_is_of_library(sink->node) || base_is_owned(sink->base)))
        return false;
    if (overlap_same_shape(source->base, sink->base))
        return containers_keep_apart(search->region, search->when, source, sink);
    return node_types_differ(source->node, sink->node) ||
           containers_differ(search->region, search->when, source->base, sink->base) ||
           relation_at(search->inquiry, search->when, source->base, sink->base) == RELATION_DISTINCT;
}

/* The runs do not name every reader. Any read that the code cannot keep away from the write may be it. */
static Access *likely_reader(Search *search, const GPtrArray *first, Access *write)
{
    for (int same = 1; same >= 0; same--)
        EACH (Access, read, first) {
            if (read->writes || is_out_of_question(search, read->base) || !node_runs(read->node) ||
                overlap_same_shape(read->base, write->base) != same)
                continue;
            if (same ? overlap_between(search->region, read, write, search->when, NULL) != OVERLAP_NEVER
                     : !node_types_differ(read->node, write->node) &&
                           relation_at(search->inquiry, search->when, read->base, write->base) !=
                               RELATION_DISTINCT)
                return read;
        }
    return NULL;
}

/* Where only some passes overtake others, the subscripts decide, where they explain what a run saw. */
static bool is_left_to_subscripts(Search *search, Access *source, Access *sink)
{
    const Overtaking *overtaking = search->inquiry->overtaking;
    return overtaking && source && overlap_same_shape(source->base, sink->base) &&
           overtaking_allows_meeting(search->region, overtaking, source, sink);
}

static void search_runs(Search *search, const GPtrArray *first, const GPtrArray *second)
{
    const GPtrArray *all_observed = observed_dependences(search->inquiry, search->when);
    g_autoptr(GHashTable) earlier = g_hash_table_new(NULL, NULL), later = g_hash_table_new(NULL, NULL),
                          unnamed = g_hash_table_new(NULL, NULL);
    EACH (Access, access, all_observed->len ? first : NULL)
        g_hash_table_add(earlier, access);
    EACH (Access, access, all_observed->len ? second : NULL)
        g_hash_table_add(later, access);
    for (int flows = 1; flows >= 0; flows--)
        EACH (Observed, observed, all_observed) {
            Access *source = observed->source, *sink = observed->sink;
            if ((observed->dependence->kind == DEPENDENCE_RAW) != flows ||
                !g_hash_table_contains(later, sink) || is_out_of_question(search, sink->base) ||
                (source && !g_hash_table_contains(earlier, source)) ||
                (source && is_out_of_question(search, source->base)) ||
                (is_settled(search, sink) && (!source || is_settled(search, source))))
                continue;
            if (!observed->dependence->source.stmt) {
                if (has_conflict(search, sink->base, sink->base) || !g_hash_table_add(unnamed, sink))
                    continue;
                source = likely_reader(search, first, sink);
                if (!source)
                    continue;
            }
            if (!has_conflict(search, source ? source->base : NULL, sink->base) &&
                !is_refuted(search, source, sink) && !is_left_to_subscripts(search, source, sink) &&
                !is_exempt(search, source, sink))
                add_conflict(search, source, sink, observed->dependence);
        }
}

/* ---- One base ---- */

/* Keeps the options that can be written down. Tells whether there is one. */
static bool add_guard(Search *search, const Disjunction *guard)
{
    Disjunction *spelled = arena_list(search->region->arena);
    EACH (Poly, option, guard)
        if (spell_at_least_zero(search->region, option))
            g_ptr_array_add(spelled, option);
    if (spelled->len)
        grounds_guard(search->grounds, guard_of_signs(search->region, spelled));
    return spelled->len > 0;
}

typedef struct {
    Overlap overlap;
    GPtrArray *guards; /* Disjunction */
} Answer;

static Overlap compare_subscripts(Search *search, Access *first, Access *second, GPtrArray *guards)
{
    Region *region = search->region;
    if (search->inquiry->overtaking && search->when == WHEN_LATER_PASS)
        return overtaking_overlap(region, search->inquiry->overtaking, first, second, guards);
    Overlap overlap = overlap_between(region, first, second, search->when, guards);
    return overlap == OVERLAP_MAYBE ? unwrap_overlap(region, first, second, search->when, guards) : overlap;
}

/* A loop asks about each base when it looks for remedies, and again in the check. */
static const Answer *answer_for(Search *search, Access *first, Access *second)
{
    Arena *arena = search->region->arena;
    GHashTable *answers = search->inquiry->answers[search->when];
    if (!g_hash_table_contains(answers, first))
        g_hash_table_insert(answers, first, arena_table(arena));
    GHashTable *row = g_hash_table_lookup(answers, first);
    Answer *answer = g_hash_table_lookup(row, second);
    if (!answer) {
        g_hash_table_insert(row, second, answer = ARENA_NEW(arena, Answer));
        answer->guards = search->inquiry->may_guard ? arena_list(arena) : NULL;
        answer->overlap = compare_subscripts(search, first, second, answer->guards);
        if (answer->guards)
            answer->overlap = levels_refine(search->region, first, second, answer->overlap, answer->guards);
    }
    return answer;
}

static bool may_inspect(const Search *search)
{
    return search->inquiry->may_inspect && search->when == WHEN_LATER_PASS;
}

/* A guard that fails leaves the copies in place, so it cannot speak for accesses with a remedy. */
static bool inspect_subscripts(Search *search, Access *first, Access *second)
{
    return may_inspect(search) && !is_settled(search, first) && !is_settled(search, second) &&
           inspections_add(search->inquiry, inspection_of_subscripts(search->region, first, second),
                           search->grounds);
}

static bool stay_apart(Search *search, Access *first, Access *second)
{
    const Answer *answer = answer_for(search, first, second);
    const GPtrArray *guards = answer->guards;
    Overlap overlap = answer->overlap;
    if (overlap == OVERLAP_NEVER || is_exempt(search, first, second))
        return true;
    EACH (Disjunction, guard, overlap == OVERLAP_GUARDED ? guards : NULL)
        if (!add_guard(search, guard))
            return inspect_subscripts(search, first, second);
    return overlap == OVERLAP_GUARDED || inspect_subscripts(search, first, second);
}

/* Bundle, with the writes first or last. Accesses with a remedy and without one are kept apart. */
static GPtrArray *bundled(Search *search, const AccessGroup *group, bool writes_first)
{
    GPtrArray *bundles = arena_list(search->region->arena);
    for (int kind = 0; kind < 4; kind++) {
        g_autoptr(GPtrArray) alike = g_ptr_array_new();
        EACH (Access, access, group->accesses)
            if ((access->writes != writes_first) == kind / 2 && is_settled(search, access) == kind % 2)
                g_ptr_array_add(alike, access);
        if (alike->len)
            g_ptr_array_extend(bundles, bundles_of(search->region, alike, WIDEST_GAP), NULL, NULL);
    }
    return bundles;
}

static bool repeats_previous(const GPtrArray *members, guint index)
{
    const Access *own = members->pdata[index], *previous = index ? members->pdata[index - 1] : NULL;
    return previous && poly_equal(own->offset, previous->offset) && poly_equal(own->size, previous->size);
}

static bool are_plainly_apart(Search *search, Access *first, Access *second)
{
    return overlap_between(search->region, first, second, search->when, NULL) == OVERLAP_NEVER;
}

/* Asks about the two ranges, then about each member of the first, and only then about each pair. */
static bool bundles_stay_apart(Search *search, const Bundle *a, const Bundle *b, int *proofs)
{
    if (a->members->len > 1 && b->members->len > 1 && are_plainly_apart(search, a->range, b->range))
        return true;
    for (guint i = 0; i < a->members->len; i++) {
        Access *first = a->members->pdata[i];
        if (repeats_previous(a->members, i) ||
            (b->members->len > 1 && are_plainly_apart(search, first, b->range)))
            continue;
        for (guint k = 0; k < b->members->len; k++) {
            Access *second = b->members->pdata[k];
            bool is_past_limit = !repeats_previous(b->members, k) && limit_is_passed(LIMIT_PROOFS, ++*proofs);
            if (repeats_previous(b->members, k) || (!is_past_limit && stay_apart(search, first, second)) ||
                is_exempt(search, first, second))
                continue;
            add_conflict(search, first, second, NULL);
            if (is_past_limit)
                conflict_past_limit(search->inquiry, search->conflicts->pdata[search->conflicts->len - 1],
                                    limits_take_passed());
            return false;
        }
    }
    return true;
}

static bool types_stay_apart(Search *search, const Bundle *a, const Bundle *b, bool trusts_runs)
{
    EACH (Access, first, a->members)
        EACH (Access, second, b->members)
            if (!trusts_runs && !node_types_differ(first->node, second->node) &&
                !is_exempt(search, first, second)) {
                add_conflict(search, first, second, NULL);
                return false;
            }
    return true;
}

static const Base *root_of(const Base *base)
{
    while (base->parent)
        base = base->parent;
    return base;
}

static bool guard_unrelated(Search *search, const AccessGroup *a, const AccessGroup *b);

static bool are_all_settled(const Search *search, const AccessGroup *group)
{
    EACH (Access, access, group->accesses)
        if (!is_settled(search, access))
            return false;
    return true;
}

static bool has_remedy(const Search *search, const Base *base)
{
    EACH (Access, access, base->accesses)
        if (is_settled(search, access))
            return true;
    return false;
}

/* Where the code shows that two entries of a table can hold one pointer, a guard tests whether they do. */
static bool inspect_rows(Search *search, const Base *base)
{
    return may_inspect(search) && base->parent && !has_remedy(search, base) &&
           evidence_doubts_blocks(search->inquiry, grounds_new(search->region->arena), base) &&
           inspections_add(search->inquiry, inspection_of_rows(search->region, base), search->grounds);
}

static void search_same_shape(Search *search, const AccessGroup *a, const AccessGroup *b)
{
    Region *region = search->region;
    if ((are_all_settled(search, a) && are_all_settled(search, b)) ||
        (search->when == WHEN_LATER_PASS && a->base == b->base &&
         strips_stay_apart(search->inquiry, a->base, search->grounds)))
        return;
    bool comparable = containers_can_compare(search->region, search->when, a->base) &&
                      containers_can_compare(search->region, search->when, b->base),
         asked = false;
    bool walked = search->when == WHEN_LATER_PASS && relation_is_walked(region, a->base);
    const GPtrArray *seconds = bundled(search, b, false);
    int proofs = 0;
    EACH (Bundle, first, bundled(search, a, true))
        EACH (Bundle, second, seconds) {
            if ((!first->range->writes && !second->range->writes) ||
                (is_settled(search, first->members->pdata[0]) &&
                 is_settled(search, second->members->pdata[0])))
                continue;
            asked = true;
            if (comparable && !walked ? !bundles_stay_apart(search, first, second, &proofs)
                                      : !types_stay_apart(search, first, second, walked && a->ran && b->ran))
                return;
        }
    if (asked && a->base == b->base && inspect_rows(search, a->base))
        return;
    const Base *one = a->base, *other = b->base;
    containers_climb(&one, &other);
    if (asked && one->parent &&
        (evidence_doubts_blocks(search->inquiry, search->grounds, one) ||
         evidence_doubts_blocks(search->inquiry, search->grounds, other)))
        return;
    if (asked && one != other && one == a->base && guard_unrelated(search, a, b))
        return;
    if (asked && walked)
        evidence_observe(search->inquiry, search->grounds, ASSUME_NODES_APART, root_of(one)->name, NULL);
    else if (asked && one->parent && (one != other || one->atom->depth > DEPTH_FIXED))
        evidence_observe(search->inquiry, search->grounds, ASSUME_BLOCKS_APART, one->name, NULL);
}

/* ---- Two bases ---- */

/* The region goes on using the container or the table in which it finds the blocks that it frees. */
static bool frees_from(const Access *end, const Access *other)
{
    for (const Base *holder = end->node->frees ? end->base->parent : NULL; holder; holder = holder->parent)
        if (holder == other->base && (holder->atom->depth == DEPTH_FIXED || base_is_owned(holder)) &&
            (base_is_owned(end->base->parent) || base_is_owned(end->base)))
            return true;
    return false;
}

static bool can_alias(const Access *first, const Access *second)
{
    if (frees_from(first, second) || frees_from(second, first))
        return false;
    return first->node->stream == second->node->stream && !node_types_differ(first->node, second->node);
}

static bool find_pair(const AccessGroup *a, const AccessGroup *b, Access **first, Access **second)
{
    for (int idle = 0; idle < 2; idle++)
        EACH (Access, one, a->accesses)
            EACH (Access, other, b->accesses)
                if ((one->writes || other->writes) && can_alias(one, other) &&
                    (idle || (node_runs(one->node) && node_runs(other->node)))) {
                    *first = one;
                    *second = other;
                    return true;
                }
    return false;
}

/* As in out[i] = f(in[i]), which may also be called with one array for both. */
static bool is_safe_in_place(Search *search, const Base *a, const Base *b)
{
    EACH (Access, one, a->accesses)
        EACH (Access, other, b->accesses)
            if ((one->writes || other->writes) &&
                (a->parent || b->parent ||
                 overlap_between(search->region, one, other, search->when, NULL) != OVERLAP_NEVER ||
                 overlap_between(search->region, other, one, search->when, NULL) != OVERLAP_NEVER))
                return false;
    return true;
}

static bool guard_ranges(Search *search, const Base *a, const Base *b)
{
    Region *region = search->region;
    Guard *guard = guard_of_ranges(region, a, b, false);
    if (!guard || !spell_guard(region->arena, region, guard))
        return false;
    g_autoptr(GPtrArray) conditions = g_ptr_array_new();
    for (int i = 0; i < 2; i++)
        EACH (Poly, condition, extent_of_base(region, guard->bases[i])->conditions) {
            if (!spell_at_least_zero(region, condition))
                return false;
            g_ptr_array_add(conditions, condition);
        }
    EACH (Poly, condition, conditions)
        grounds_guard(search->grounds, guard_of_sign(region, condition));
    guard->allows_same_start =
        search->when == WHEN_LATER_PASS && !search->inquiry->overtaking && is_safe_in_place(search, a, b);
    grounds_guard(search->grounds, guard);
    return true;
}

/* As `node->parent->dirty` beside `node->dirty`: `link` is loaded from `holder`, and both name one member. */
static bool leads_to_same_member(const Base *holder, const Base *link)
{
    const Base *above = link->parent;
    while (above && above != holder)
        above = above->parent;
    EACH (Access, own, above ? holder->accesses : NULL)
        EACH (Access, linked, link->accesses)
            if ((own->writes || linked->writes) && origins_same_member(own->node, linked->node))
                return true;
    return false;
}

static void assume_apart(Inquiry *inquiry, Grounds *grounds, const Base *a, const Base *b)
{
    if ((leads_to_same_member(a, b) && evidence_doubts_blocks(inquiry, grounds, b)) ||
        (leads_to_same_member(b, a) && evidence_doubts_blocks(inquiry, grounds, a)))
        return;
    bool swaps = strcmp(a->name, b->name) > 0;
    const Node *store = agreement_find(inquiry->region, inquiry->starts, a, b);
    if (store)
        grounds_doubt(grounds, REASON_SHARED_BLOCKS, "`%s' and `%s' can overlap by the assignment at %s",
                      swaps ? b->name : a->name, swaps ? a->name : b->name, evidence_where(inquiry, store))
            ->ends[0] = (ReasonEnd){node_place(store), NULL, "stored here"};
    else if (strcmp(a->name, b->name) == 0)
        evidence_observe(inquiry, grounds, ASSUME_BLOCKS_APART, a->name, NULL);
    else
        evidence_observe(inquiry, grounds, ASSUME_APART, swaps ? b->name : a->name,
                         swaps ? a->name : b->name);
}

static bool prints(const Access *access)
{
    return access->node->stream && access->node->library->flags & LIBC_OUTPUT;
}

static bool all_exempt(Search *search, const AccessGroup *group, bool only_writes)
{
    Grounds *grounds = grounds_new(search->region->arena);
    EACH (Access, access, group->accesses)
        if ((access->writes || !only_writes) && !evidence_exempts(search->inquiry, access->node, grounds))
            return false;
    EACH (Guard, guard, grounds->guards)
        grounds_guard(search->grounds, guard);
    return true;
}

/* OpenMP reads a loop's bound once, even where a guard fails. */
static bool holds_bound(const Region *region, const AccessGroup *group)
{
    EACH (Access, access, region->loop ? group->accesses : NULL)
        if (region_span_holds(region, region->statement->condition, access->node))
            return true;
    return false;
}

/* A range that data bounds is much wider than what is touched, and may well reach the next block. */
static bool has_tight_range(const Base *base)
{
    EACH (Access, access, base->accesses)
        if (poly_follows_data(access->offset))
            return false;
    return true;
}

/* Only a pointer into its own members could lead from a struct to the numbers of an array. */
static bool is_descriptor(const Base *base)
{
    EACH (Access, access, base->accesses)
        if (poly_depth(access->offset) > DEPTH_FIXED || !reference_has_field(access->node->reference))
            return false;
    return true;
}

/* Two pointers that the code does not relate get a guard before the runs are trusted. A guard that fails
 * leaves the copies in place, and the bound as it was read, so it cannot speak for those. One that
 * guesses the direction of a stride would fail for every image that is stored bottom up. */
static bool guard_unrelated(Search *search, const AccessGroup *a, const AccessGroup *b)
{
    const AccessGroup *groups[] = {a, b};
    if (!search->inquiry->may_guard || search->grounds->guards->len >= (guint)limit(LIMIT_GUARDS) ||
        is_descriptor(a->base) != is_descriptor(b->base))
        return false;
    for (int i = 0; i < 2; i++)
        if (holds_bound(search->region, groups[i]) || has_remedy(search, groups[i]->base) ||
            !has_tight_range(groups[i]->base) ||
            extent_of_base(search->region, groups[i]->base)->guesses_direction)
            return false;
    return guard_ranges(search, a->base, b->base);
}

/* As `s->time` and `s->next->time`: what one pass finds behind a link, another finds in its own node. */
static bool find_neighbours(const Search *search, const AccessGroup *a, const AccessGroup *b, Access **first,
                            Access **second)
{
    const Base *one = a->base, *other = b->base;
    if (search->when != WHEN_LATER_PASS || root_of(one) != root_of(other) ||
        !relation_is_walked(search->region, one))
        return false;
    for (; one->parent && other->parent; one = one->parent, other = other->parent)
        if (!origins_same_member(one->atom->node, other->atom->node))
            return false;
    EACH (Access, own, a->accesses)
        EACH (Access, access, b->accesses)
            if ((own->writes || access->writes) && can_alias(own, access) &&
                (one != a->base || origins_same_member(own->node, access->node))) {
                *first = own;
                *second = access;
                return true;
            }
    return false;
}

static void search_two_bases(Search *search, const AccessGroup *a, const AccessGroup *b)
{
    Access *first, *second;
    const Access *one = a->accesses->pdata[0], *other = b->accesses->pdata[0];
    /* A stream that is handed in may be the standard output on another day. */
    bool both_print = prints(one) && prints(other) && (a->base->object || b->base->object);
    Relation relation =
        both_print ? RELATION_SUSPECT : relation_at(search->inquiry, search->when, a->base, b->base);
    if (relation == RELATION_DISTINCT || !find_pair(a, b, &first, &second) ||
        containers_differ(search->region, search->when, a->base, b->base))
        return;
    if (relation == RELATION_UNKNOWN && a->ran && b->ran && !find_neighbours(search, a, b, &first, &second) &&
        !containers_can_meet_unseen(a->accesses, b->accesses) &&
        !containers_can_meet_unseen(b->accesses, a->accesses)) {
        if (!guard_unrelated(search, a, b))
            assume_apart(search->inquiry, search->grounds, a->base, b->base);
        return;
    }
    bool is_bound =
        search->inquiry->may_guard && (holds_bound(search->region, a) || holds_bound(search->region, b));
    if (!is_bound && (all_exempt(search, a, !b->writes) || all_exempt(search, b, !a->writes)))
        return;
    if (both_print || is_bound || !search->inquiry->may_guard || is_settled(search, first) ||
        is_settled(search, second) || !guard_ranges(search, a->base, b->base))
        add_conflict(search, first, second, NULL);
}

/* ---- New blocks ---- */

static bool are_other_members(const Node *a, const Node *b)
{
    return a->type.bits && b->type.bits && reference_has_field(a->reference) &&
           reference_has_field(b->reference) && !origins_same_member(a, b);
}

static void search_handover(Search *search, const AccessGroup *a, const AccessGroup *b)
{
    Region *region = search->region;
    if (has_conflict(search, a->base, b->base) ||
        !(handover_reaches(region, a->base, b->base, search->when) ||
          (search->when == WHEN_SAME_PASS && handover_reaches(region, b->base, a->base, search->when))))
        return;
    EACH (Access, first, a->accesses)
        EACH (Access, second, b->accesses)
            if ((first->writes || second->writes) && can_alias(first, second) &&
                !are_other_members(first->node, second->node) && !is_exempt(search, first, second)) {
                add_conflict(search, first, second, NULL);
                return;
            }
}

/* The earlier accesses are grouped as for one pass, which keeps those to its new blocks. */
static void search_new_blocks(Search *search, const GPtrArray *first, const GPtrArray *later)
{
    Search same_pass = *search;
    same_pass.when = WHEN_SAME_PASS;
    EACH (AccessGroup, a, groups_of(&same_pass, first))
        EACH (AccessGroup, b, a->base->object ? NULL : later)
            if (a->base->local != b->base->local)
                search_handover(search, a, b);
}

GPtrArray *evidence_conflicts(Inquiry *inquiry, const GPtrArray *first, const GPtrArray *second, When when,
                              Grounds *grounds)
{
    Search search = {inquiry, inquiry->region, when, grounds, arena_list(inquiry->region->arena)};
    search_runs(&search, first, second);
    const GPtrArray *later = groups_of(&search, second);
    EACH (AccessGroup, a, groups_of(&search, first))
        EACH (AccessGroup, b, later) {
            if ((!a->writes && !b->writes) || has_conflict(&search, a->base, b->base))
                continue;
            if (overlap_same_shape(a->base, b->base))
                search_same_shape(&search, a, b);
            else if (search.conflicts->len < MOST_CONFLICTS || !has_two_bases(&search))
                search_two_bases(&search, a, b);
        }
    search_new_blocks(&search, first, later);
    return search.conflicts;
}

static bool any_ran(const GPtrArray *accesses)
{
    EACH (Access, access, accesses)
        if (node_runs(access->node))
            return true;
    return false;
}

static bool are_all_dead(const GPtrArray *accesses)
{
    EACH (Access, access, accesses)
        if (!dead_node(access->node))
            return false;
    return true;
}

bool evidence_keeps_away(Inquiry *inquiry, const GPtrArray *accesses, const GPtrArray *others,
                         Grounds *grounds)
{
    if (are_all_dead(others))
        return true;
    const Base *base = ((const Access *)accesses->pdata[0])->base,
               *other = ((const Access *)others->pdata[0])->base;
    AccessGroup own = {base, (GPtrArray *)accesses, true, true},
                theirs = {other, (GPtrArray *)others, true, true};
    Access *first, *second;
    Relation relation = overlap_same_shape(base, other) ? RELATION_SUSPECT
                                                        : relation_at(inquiry, WHEN_LATER_PASS, base, other);
    if (relation == RELATION_DISTINCT || !find_pair(&own, &theirs, &first, &second))
        return true;
    /* The runs say nothing of a pointer that they never followed. Nor does a guard help, since the copy stays
     * when it fails. */
    if (relation == RELATION_SUSPECT || (any_ran(accesses) && !any_ran(others)))
        return false;
    assume_apart(inquiry, grounds, base, other);
    return true;
}

bool evidence_is_alone(Inquiry *inquiry, const GPtrArray *accesses, Grounds *grounds)
{
    return evidence_is_alone_among(inquiry, accesses, NULL, NULL, grounds);
}

bool evidence_is_alone_among(Inquiry *inquiry, const GPtrArray *accesses, const Base *holder,
                             const GPtrArray *storage, Grounds *grounds)
{
    const Base *base = ((const Access *)accesses->pdata[0])->base;
    EACH (Base, other, base->object && base->object->in_register ? NULL : inquiry->region->bases) {
        if (other == base ||
            (other->accesses->len && other->parent &&
             g_ptr_array_find((GPtrArray *)accesses, other->accesses->pdata[0], NULL)) ||
            (other->local && other->object) || is_errno(other))
            continue;
        /* Two containers share no storage. */
        if (holder && (other == holder || g_ptr_array_find((GPtrArray *)storage, other, NULL) ||
                       (base != holder && base_is_owned(base) && base_is_owned(other))))
            continue;
        if (!evidence_keeps_away(inquiry, accesses, other->accesses, grounds))
            return false;
    }
    return !observed_leak(inquiry, accesses, storage);
}
