/* The iterations of a parallel loop may be interleaved in any way, as long as each keeps its own order and
 * its own copies. So such a loop can be split between any two statements of its body, and can move into an
 * inner loop that always runs equally long, whatever that loop carries. Only the copies stand in the way:
 * after the change, the iterations share them. Where the loop is parallel only under guards, the patch keeps
 * its original text for when they fail. */
#include "plan/nest.h"

#include "base/each.h"
#include "spell/guard.h"

enum { FEW_ITERATIONS = 8, CACHE_LINE = 64 };

typedef struct {
    Planner *planner;
    Suggestion *suggestion;
    Region *region;
    LoopPlan *plan;
} Nest;

static bool can_reorder(const Nest *nest)
{
    return !nest->suggestion->guards->len || nest->plan->can_repeat;
}

/* The nest's base that has all accesses of an inner loop's base; or NULL. */
static const Base *outer_base(const Nest *nest, const Base *inner)
{
    const Base *base = NULL;
    EACH (Access, own, inner->accesses) {
        bool is_found = false;
        EACH (Access, access, nest->region->accesses) {
            if (access->node != own->node)
                continue;
            if (base && base != access->base)
                return NULL;
            base = access->base;
            is_found = true;
        }
        if (!is_found)
            return NULL;
    }
    return base;
}

/* The ranges of the nest hold those of each loop in it. Where they may be equal, the pointers must be too.
 * Under `is_strict` they may not. */
static bool implies(const Nest *nest, const Guard *inner, bool is_strict)
{
    if (inner->kind != GUARD_APART)
        return false;
    const Base *a = outer_base(nest, inner->bases[0]), *b = outer_base(nest, inner->bases[1]);
    bool allows_same = a && b && inner->allows_same_start &&
                       node_is_same(a->atom->node, inner->bases[0]->atom->node) &&
                       node_is_same(b->atom->node, inner->bases[1]->atom->node);
    EACH (Guard, guard, nest->plan->guards)
        if (guard->kind == GUARD_APART && (is_strict || !guard->allows_same_start || allows_same) &&
            ((guard->bases[0] == a && guard->bases[1] == b) ||
             (guard->bases[0] == b && guard->bases[1] == a)))
            return true;
    return false;
}

static bool implies_guards(const Nest *nest, const Suggestion *other, bool is_strict)
{
    const LoopPlan *plan = other->detail;
    if (!other->guards->len)
        return true;
    if (!nest->plan->can_repeat || plan->region->routine != nest->region->routine ||
        !routine_loop_holds(nest->region->loop, plan->region->loop->header))
        return false;
    EACH (Guard, guard, guards_simplify(plan->region, plan->guards))
        if (!implies(nest, guard, is_strict))
            return false;
    return true;
}

/* The plan of a loop that is parallel wherever the nest is, with no weaker evidence; or NULL. */
static LoopPlan *parallel_plan(const Nest *nest, const Suggestion *other, bool is_strict)
{
    LoopPlan *plan = other->pattern == nest->suggestion->pattern ? other->detail : NULL;
    return plan && other->function == nest->suggestion->function &&
                   other->evidence <= MIN(nest->suggestion->evidence, EVIDENCE_OBSERVED) &&
                   header_is_plain(plan->header) && sharing_is_plain(plan->sharing) &&
                   implies_guards(nest, other, is_strict)
               ? plan
               : NULL;
}

static void take_assumptions(const Nest *nest, const Suggestion *inner)
{
    EACH (Assumption, assumption, inner->assumptions)
        assumption_add(nest->suggestion->assumptions, assumption);
}

/* ---- Headers that change places ---- */

static bool is_in_memory(const Region *region, const char *name)
{
    EACH (Object, object, region->routine->objects)
        if (object->variable && !object->in_register && !(object->frame && object->frame->parent) &&
            g_strcmp0(object->variable->name, name) == 0)
            return true;
    return false;
}

static bool follows_pointer(const Expression *expression, const char *name)
{
    const Expression *first =
        expression->operands && expression->operands->len ? expression->operands->pdata[0] : NULL;
    if (first && strcmp(expression->operator, "->") == 0 && !*first->operator)
        return g_strcmp0(first->name, name) == 0;
    EACH (Expression, operand, expression->operands)
        if (follows_pointer(operand, name))
            return true;
    return false;
}

/* Whether it can be evaluated where the outer loop makes no iteration: it follows no pointer that the outer
 * loop's test does not. */
static bool cannot_fail(const Expression *expression, const Expression *outer_test)
{
    static const char *const harmless[] = {"",   "()", ".",  "cast", "sizeof", "+", "-",  "=",  "+=",
                                           "-=", "++", "--", "<",    "<=",     ">", ">=", "!=", NULL};
    guint count = expression->operands ? expression->operands->len : 0;
    const Expression *last = count ? expression->operands->pdata[count - 1] : NULL;
    if (last && strcmp(expression->operator, "->") == 0)
        return !*last->operator&& last->name && follows_pointer(outer_test, last->name);
    EACH (Expression, operand, expression->operands)
        if (!cannot_fail(operand, outer_test))
            return false;
    /* An unsigned n - 1 would count to the end of its range. */
    if (strcmp(expression->operator, "-") == 0 && source_number_type(expression).kind == TYPE_UNSIGNED)
        return false;
    return !expression->overloaded && (g_strv_contains(harmless, expression->operator) ||
                                       (strcmp(expression->operator, "*") == 0 && count == 2));
}

/* Whether its names mean the same, and hold the same, before and inside the other header. The region does not
 * hold the loop's start, so nothing shows that the memory which that reads stays as it is. */
static bool keeps_meaning(const Nest *nest, const Expression *expression, const char *counter, bool is_start)
{
    const char *name = *expression->operator? NULL : expression->name;
    if (is_start && strcmp(expression->operator, "->") == 0)
        return false;
    EACH (Expression, operand, expression->operands)
        if (!keeps_meaning(nest, operand, counter, is_start))
            return false;
    return !name || strcmp(name, counter) == 0 ||
           !(header_written_variable(nest->region, name) || (is_start && is_in_memory(nest->region, name)));
}

static bool headers_can_swap(const Nest *nest, const Header *inner)
{
    const Header *outer = nest->plan->header;
    const Expression *test = source_header(outer->statement, HEADER_CONDITION);
    for (HeaderPart part = 0; part < HEADER_PARTS; part++) {
        const Expression *own = source_header(outer->statement, part),
                         *other = source_header(inner->statement, part);
        if (header_mentions(own, inner->counter) ||
            !keeps_meaning(nest, own, outer->counter->name, part == HEADER_INIT) ||
            (part == HEADER_INIT && !cannot_fail(own, test)) ||
            !keeps_meaning(nest, other, inner->counter->name, false) || !cannot_fail(other, test))
            return false;
    }
    return strcmp(outer->counter->name, inner->counter->name) != 0;
}

/* Whether an inner loop always counts through the same values, and its header can stand outside. */
static bool is_rectangular(const Nest *nest, const Loop *inner, const Header *header)
{
    Routine *routine = nest->region->routine;
    const RoutineLoop *loop = routine_loop(routine, inner);
    const Node *start = routine_value_at(routine, routine_object(routine, header->counter), 0,
                                         header->counter->type, (Point){loop->preheader, G_MAXINT});
    Count count;
    return start && region_is_fixed(nest->region, start) && region_count(nest->region, loop, &count) &&
           poly_depth(count.margin) == DEPTH_FIXED && headers_can_swap(nest, header);
}

/* ---- Strides ---- */

static bool is_short_stride(const Poly *stride)
{
    gint64 bytes;
    return poly_is_constant(stride, &bytes) && ABS(bytes) <= CACHE_LINE / 4;
}

/* How many of an inner loop's accesses go down columns that the outer loop goes along, and how many along
 * rows. */
typedef struct {
    int columns, rows;
} Walks;

static Walks count_walks(Region *region, const Loop *inner)
{
    const RoutineLoop *loop = routine_loop(region->routine, inner);
    const Atom *slow = region_counter(region, region->loop), *fast = region_counter(region, loop);
    Walks walks = {0, 0};
    EACH (Access, access, region->accesses) {
        if (!routine_loop_holds(loop, access->node->block))
            continue;
        bool stays_near = access->base->atom->depth <= DEPTH_PASS &&
                          is_short_stride(poly_coefficient(region->arena, access->offset, fast));
        walks.columns += !stays_near && poly_has(access->offset, slow) &&
                         is_short_stride(poly_coefficient(region->arena, access->offset, slow));
        walks.rows += stays_near && poly_has(access->offset, fast);
    }
    return walks;
}

/* ---- A nest of two parallel loops ---- */

/* Whether one loop needs a copy that the other does not make. */
static bool has_copies(const Sharing *sharing, const Sharing *other)
{
    EACH (Share, share, sharing->shares) {
        const Share *same = sharing_find(other, share->variable);
        if (share->kind != SHARE_COUNTER &&
            !(same && (same->kind == share->kind || same->kind == SHARE_COUNTER)))
            return true;
    }
    return false;
}

/* The suggestion for a loop that is all of this one's body. */
static const Suggestion *perfect_inner(const Nest *nest)
{
    const Syntax *nested = nest->plan->header->body;
    while (nested->kind == SYNTAX_BLOCK && nested->children->len == 1)
        nested = nested->children->pdata[0];
    EACH (Suggestion, other, nest->planner->plan->suggestions) {
        const LoopPlan *inner = parallel_plan(nest, other, false);
        if (inner && inner->header->statement == nested && is_rectangular(nest, other->loop, inner->header) &&
            !has_copies(nest->plan->sharing, inner->sharing) &&
            !has_copies(inner->sharing, nest->plan->sharing))
            return other;
    }
    return NULL;
}

static void add_fragment(const Nest *nest, GPtrArray *fragments, const Syntax *statement, bool is_loop)
{
    Fragment *last = fragments->len ? fragments->pdata[fragments->len - 1] : NULL;
    if (!last || last->is_loop || is_loop) {
        last = ARENA_NEW(nest->planner->arena, Fragment);
        *last = (Fragment){statement, statement, is_loop};
        g_ptr_array_add(fragments, last);
    }
    last->last = statement;
}

/* Returns the planner's choice. */
static const char *take_inner(const Nest *nest, const Suggestion *inner)
{
    Suggestion *suggestion = nest->suggestion;
    const Loop *loop = suggestion->loop;
    nest->plan->inner = ((const LoopPlan *)inner->detail)->header;
    take_assumptions(nest, inner);
    if (can_reorder(nest)) {
        nest->plan->fragments = arena_list(nest->planner->arena);
        add_fragment(nest, nest->plan->fragments, nest->plan->inner->statement, true);
    }
    if (loop->most_trips <= FEW_ITERATIONS && inner->work > 50 * loop_iterations(inner->loop)) {
        suggestion->critical = inner->critical / loop_iterations(loop) * (double)loop->entries;
        return "collapse";
    }
    Walks walks = count_walks(nest->region, inner->loop);
    return nest->plan->fragments && walks.columns > walks.rows ? "interchange" : "plain";
}

/* ---- Fission ---- */

/* The header of a statement that is a loop down columns, into which the nest's loop can move; or NULL. */
static const Header *column_loop(const Nest *nest, const Syntax *statement)
{
    EACH (Loop, loop, nest->suggestion->function->loops) {
        Region *region = g_hash_table_lookup(nest->planner->checker->regions, loop);
        if (!region || region->statement != statement)
            continue;
        const Header *header =
            header_of(nest->planner->checker, region, true, grounds_new(nest->planner->scratch));
        if (header_is_plain(header) && is_rectangular(nest, loop, header) &&
            count_walks(nest->region, loop).columns)
            return header;
    }
    return NULL;
}

/* Whether each read of a private variable in `span` gets its value from `source`. */
static bool copies_stay_in(const Nest *nest, Span span, Span source, const Variable *counter)
{
    EACH (Access, read, nest->region->accesses) {
        const Variable *variable = read->base->object ? read->base->object->variable : NULL;
        const Share *share = variable ? sharing_find(nest->plan->sharing, variable) : NULL;
        bool is_met = read->writes || !share || share->kind == SHARE_COUNTER || variable == counter ||
                      !region_span_holds(nest->region, span, read->node);
        EACH (Access, write, is_met ? NULL : read->base->accesses)
            is_met |= write->writes && read->base->object->in_register &&
                      node_dominates(write->node, read->node) &&
                      region_span_holds(nest->region, source, write->node);
        if (!is_met)
            return false;
    }
    return true;
}

/* Whether something other than a plain private variable may take a value from one statement to the next. */
static bool has_hidden_crossing(const Nest *nest)
{
    EACH (Share, share, nest->plan->sharing->shares)
        if (share->kind == SHARE_REDUCTION || share->copy_in)
            return true;
    EACH (Base, base, nest->region->bases)
        if (base->object && (base->object->kind == OBJECT_ERRNO || (base->local && base->object->escapes)))
            return true;
    return false;
}

/* Fragment; NULL unless the loop can be split, and one of the fragments is a loop. */
static GPtrArray *find_fragments(const Nest *nest)
{
    const Syntax *body = nest->plan->header->body;
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    GPtrArray *fragments = arena_list(nest->planner->arena);
    bool has_loop = false;
    g_ptr_array_add(alone, (Syntax *)body);
    if (has_hidden_crossing(nest))
        return NULL;
    EACH (Syntax, statement, body->kind == SYNTAX_BLOCK ? body->children : alone) {
        const Header *header = column_loop(nest, statement);
        if (statement->kind == SYNTAX_DECLARATION || statement->shares_span ||
            source_crossing_jump(statement, false) ||
            (header && !copies_stay_in(nest, statement->span, header->body->span, header->counter)))
            return NULL;
        add_fragment(nest, fragments, statement, header != NULL);
        has_loop |= header != NULL;
    }
    EACH (Fragment, fragment, has_loop ? fragments : NULL) {
        Span span = {fragment->first->span.begin, fragment->last->span.end};
        if (!fragment->is_loop && !copies_stay_in(nest, span, span, NULL))
            return NULL;
    }
    return has_loop && !body->in_macro && !nest->region->failures->len ? fragments : NULL;
}

/* Condition. The rows of a product of matrices are independent even where it overwrites its first factor, but
 * its columns are not. */
static GPtrArray *strict_guards(const Nest *nest)
{
    Arena *arena = nest->planner->arena;
    GPtrArray *conditions = arena_list(arena);
    EACH (Guard, guard, guards_simplify(nest->region, nest->plan->guards)) {
        Guard strict = *guard;
        strict.allows_same_start = false;
        g_ptr_array_add(conditions, spell_guard(arena, nest->region, &strict));
    }
    return conditions;
}

/* The loops inside the nest that can move inward. The innermost were planned first, and go first. */
static void find_movable(const Nest *nest)
{
    Span span = nest->suggestion->span;
    EACH (Suggestion, other, nest->planner->plan->suggestions) {
        LoopPlan *plan = other == nest->suggestion ? NULL : parallel_plan(nest, other, true);
        const Syntax *parent = plan ? plan->header->statement->parent : NULL;
        bool fits = plan && plan->fragments && span.begin <= other->span.begin &&
                    other->span.end <= span.end && other->may_use_cache_better &&
                    other->reorders_fp <= nest->suggestion->reorders_fp && !parent->in_macro &&
                    (parent->kind == SYNTAX_BLOCK || parent->kind == SYNTAX_FOR);
        EACH (LoopPlan, taken, fits ? nest->plan->movable : NULL) {
            Span own = taken->header->statement->span;
            fits &= own.end <= other->span.begin || other->span.end <= own.begin;
        }
        if (fits) {
            g_ptr_array_add(nest->plan->movable, plan);
            if (other->guards->len)
                nest->plan->strict_guards = strict_guards(nest);
            take_assumptions(nest, other);
        }
    }
}

/* The lanes of a vector would share a copy that starts with a value. */
static bool can_vectorize(const Nest *nest)
{
    EACH (Share, share, nest->plan->sharing->shares)
        if (share->copy_in)
            return false;
    return can_reorder(nest) && !nest->region->failures->len && !nest->region->hazards->len;
}

static bool is_innermost(const Region *region)
{
    EACH (RoutineLoop, loop, region->routine->loops)
        if (loop->parent == region->loop)
            return false;
    return true;
}

void nest_add_knob(Planner *planner, Suggestion *suggestion, Region *region)
{
    LoopPlan *plan = suggestion->detail;
    const Nest nest = {planner, suggestion, region, plan};
    plan->movable = arena_list(planner->arena);
    if (plan->carries || !plan->header->canonical || !plan->header->counter ||
        !sharing_is_plain(plan->sharing))
        return;
    if (is_innermost(region)) {
        if (can_vectorize(&nest))
            planner_knob(planner, suggestion, "nest", "plain", "simd", NULL);
        return;
    }
    if (!header_is_plain(plan->header) || source_has_directive(suggestion->definition, suggestion->span))
        return;
    const Suggestion *inner = perfect_inner(&nest);
    const char *first = inner ? take_inner(&nest, inner) : "plain";
    if (!inner && can_reorder(&nest))
        plan->fragments = find_fragments(&nest);
    find_movable(&nest);
    suggestion->may_use_cache_better =
        plan->movable->len || (plan->fragments && (!inner || count_walks(region, inner->loop).columns));
    /* A fission makes a longer patch, and pays only on data that outgrows the caches: tuning must choose it.
     */
    if (inner || plan->fragments || plan->movable->len)
        planner_knob(planner, suggestion, "nest", first, plan->movable->len ? "inner-interchange" : first,
                     "plain", plan->fragments ? "interchange" : first, inner ? "collapse" : first, NULL);
}
