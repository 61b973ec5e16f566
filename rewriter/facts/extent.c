#include "facts/extent.h"

#include "base/each.h"
#include "base/limits.h"
#include "facts/bundle.h"
#include "facts/sizes.h"
#include "routine/callers.h"

typedef struct {
    Region *region;
    Constraints facts;
    int depth, tries;
    GPtrArray *gone; /* Atom: those that are replaced by their bounds already */
    Sizes *sizes;    /* unless NULL, the bound is for a guard: it must be tight, and may have conditions */
} Search;

/* Neighbouring accesses have the same ends as one range, whatever lies between them. */
enum { WIDEST_GAP = 1 << 20 };

static const Atom *deepest_atom(const Poly *value, int depth)
{
    g_autoptr(GPtrArray) atoms = g_ptr_array_new();
    const Atom *deepest = NULL;
    poly_list_atoms(value, atoms);
    EACH (Atom, atom, atoms)
        if (atom->depth > depth && (!deepest || atom->depth > deepest->depth ||
                                    (atom->depth == deepest->depth && atom->id > deepest->id)))
            deepest = atom;
    return deepest;
}

static bool mentions_any(const Poly *value, const GPtrArray *atoms)
{
    EACH (Atom, atom, atoms)
        if (poly_has(value, atom))
            return true;
    return false;
}

/* From `fact`, which is -k * sign * atom + rest >= 0: a bound on weight * sign * atom, for weight >= 0. */
static const Poly *bound_from(Search *search, const Poly *fact, const Atom *atom, gint64 sign,
                              const Poly *weight)
{
    Arena *arena = search->region->arena;
    gint64 factor;
    if (!poly_is_constant(poly_coefficient(arena, fact, atom), &factor) || factor * sign >= 0)
        return NULL;
    const Poly *rest = poly_substitute(arena, fact, atom, poly_constant(arena, 0)),
               *k = poly_constant(arena, ABS(factor));
    if (!rest || mentions_any(rest, search->gone))
        return NULL;
    const Poly *share = poly_divide(arena, weight, k);
    if (share)
        return poly_multiply(arena, share, rest);
    return sign > 0 && poly_depth(rest) <= search->depth
               ? poly_multiply(arena, weight, region_operation(search->region, ATOM_QUOTIENT, rest, k))
               : NULL;
}

/* The prover does not know that a product of sizes has their sign. */
static bool is_sum_of_sizes(const Search *search, const Poly *value)
{
    Arena *arena = search->region->arena;
    for (int i = 0; i < value->count; i++) {
        if (value->terms[i].factor < 0)
            return false;
        for (int k = 0; k < value->terms[i].degree; k++)
            if (!prover_implies(arena, search->facts, poly_atom(arena, value->terms[i].atoms[k])))
                return false;
    }
    return true;
}

static bool is_never_negative(const Search *search, const Poly *value)
{
    if (search->sizes)
        return sizes_show(search->sizes, search->facts, value);
    return prover_implies(search->region->arena, search->facts, value) ||
           (value && value->count && value->terms[0].degree > 1 && is_sum_of_sizes(search, value));
}

/* 1 for a value that is at least zero, -1 for one that is at most that, and 0 where neither is known. */
static gint64 known_sign(const Search *search, const Poly *value)
{
    if (is_never_negative(search, value))
        return 1;
    return is_never_negative(search, poly_scale(search->region->arena, value, -1)) ? -1 : 0;
}

/* The same, under new conditions if need be. */
static gint64 sign_of(const Search *search, const Poly *value)
{
    gint64 known = known_sign(search, value);
    for (gint64 sign = 1; sign >= -1 && !known && search->sizes; sign -= 2)
        if (sizes_ensure(search->sizes, search->facts, poly_scale(search->region->arena, value, sign)))
            return sign;
    return known;
}

static const Poly *greatest(Search *search, const Poly *value);

/* Where a number cannot be on one side of zero, a test that it is not zero moves its bound. */
static void sharpen(Region *region, Constraints facts)
{
    Arena *arena = region->arena;
    EACH (Poly, value, facts.not_zero)
        for (gint64 sign = -1; sign <= 1; sign += 2)
            if (prover_implies(arena, facts, poly_scale(arena, value, sign)))
                constraints_add(facts, poly_plus(arena, poly_scale(arena, value, sign), -1));
}

/* The two values that an atom chooses from, as a clamped or periodic neighbour does, and what holds then. */
static bool find_arms(const Search *search, const Atom *atom, const Poly *arms[2], Constraints facts[2])
{
    Region *region = search->region;
    Conditional choice;
    bool is_order = (atom->kind == ATOM_MIN || atom->kind == ATOM_MAX) && atom->type.kind == TYPE_SIGNED;
    if (!is_order &&
        (atom->kind != ATOM_NODE || atom->type.kind != TYPE_SIGNED || atom->node->frame->repeat ||
         block_is_header(atom->node->block) || !node_selects(atom->node, &choice)))
        return false;
    for (int i = 0; i < 2; i++) {
        facts[i] = constraints_copy(region->arena, search->facts);
        if (is_order) {
            const Poly *lead = poly_subtract(region->arena, atom->a, atom->b);
            arms[i] = i ? atom->a : atom->b;
            constraints_add(facts[i],
                            poly_scale(region->arena, lead, i == (atom->kind == ATOM_MAX) ? 1 : -1));
        } else {
            arms[i] = region_value(region, i ? choice.if_true : choice.if_false);
            region_add_test(region, facts[i], choice.test, i);
        }
        if (poly_has(arms[i], atom))
            return false;
        region_bound_atoms(region, facts[i], arms[i]);
        sharpen(region, facts[i]);
    }
    return true;
}

static const Poly *greatest_by_arms(Search *search, const Poly *value, const Atom *atom)
{
    Arena *arena = search->region->arena;
    const Poly *arms[2];
    Constraints facts[2], outside = search->facts;
    if (!find_arms(search, atom, arms, facts))
        return NULL;
    for (int i = 0; i < 2; i++) {
        search->facts = facts[i];
        arms[i] = greatest(search, poly_substitute(arena, value, atom, arms[i]));
    }
    search->facts = outside;
    gint64 sign = arms[0] && arms[1] ? sign_of(search, poly_subtract(arena, arms[0], arms[1])) : 0;
    return sign ? arms[sign < 0] : region_operation(search->region, ATOM_MAX, arms[0], arms[1]);
}

static bool is_no_better(const Poly *bound, const GPtrArray *tried)
{
    gint64 gap;
    EACH (Poly, other, tried)
        if (poly_differs_by_constant(bound, other, &gap) && gap >= 0)
            return true;
    return false;
}

/* Any bound will do but for a guard, which fails where a range reaches into the next block of a pool. */
static bool goes_on(const Search *search, const Poly *found)
{
    if (found)
        return search->sizes && search->tries < limit(LIMIT_BOUND_TRIES) / 2;
    return !limit_is_passed(LIMIT_BOUND_TRIES, search->tries + 1);
}

static const Poly *greatest_by_facts(Search *search, const Poly *value, const Atom *atom, const Poly *slope)
{
    Arena *arena = search->region->arena;
    gint64 sign = sign_of(search, slope);
    const Poly *weight = poly_scale(arena, slope, sign), *found = NULL,
               *rest = poly_substitute(arena, value, atom, poly_constant(arena, 0));
    g_autoptr(GPtrArray) tried = g_ptr_array_new();
    EACH (Poly, fact, sign ? search->facts.at_least_zero : NULL) {
        const Poly *bound = goes_on(search, found) ? bound_from(search, fact, atom, sign, weight) : NULL;
        if (!bound || is_no_better(bound, tried))
            continue;
        search->tries++;
        g_ptr_array_add(tried, (Poly *)bound);
        const Poly *end = greatest(search, poly_add(arena, rest, bound));
        if (end && (!found || known_sign(search, poly_subtract(arena, end, found)) < 0))
            found = end;
    }
    return found;
}

/* Replaces the deepest atom by a bound on it, until none is too deep. */
static const Poly *greatest(Search *search, const Poly *value)
{
    const Atom *atom = value ? deepest_atom(value, search->depth) : NULL;
    const Poly *slope = atom ? poly_coefficient(search->region->arena, value, atom) : NULL;
    if (!slope)
        return atom ? NULL : value;
    g_ptr_array_add(search->gone, (Atom *)atom);
    bool may_split = search->sizes && search->tries++ < limit(LIMIT_BOUND_TRIES) / 2;
    const Poly *found = may_split ? greatest_by_arms(search, value, atom) : NULL;
    found = found ? found : greatest_by_facts(search, value, atom, slope);
    g_ptr_array_remove(search->gone, (Atom *)atom);
    return found;
}

static Range range_of(Region *region, Access *access, int depth, Sizes *sizes)
{
    Arena *arena = region->arena;
    Search search = {region, access_facts(region, access), depth, 0, arena_list(arena), sizes};
    if (sizes && search.facts.not_zero->len) {
        search.facts = constraints_copy(arena, search.facts);
        sharpen(region, search.facts);
    }
    const Poly *high = greatest(&search, poly_add(arena, access->offset, access->size));
    search.tries = 0;
    return (Range){poly_scale(arena, greatest(&search, poly_scale(arena, access->offset, -1)), -1), high};
}

Range extent_of_access(Region *region, Access *access, int depth)
{
    return range_of(region, access, depth, NULL);
}

/* In halves, since the text of each choice has its operands twice. */
static const Poly *choice_among(Region *region, AtomKind kind, void **rivals, guint count)
{
    guint half = (count + 1) / 2;
    if (count < 2)
        return count ? rivals[0] : NULL;
    const Poly *first = choice_among(region, kind, rivals, half);
    return region_operation(region, kind, first, choice_among(region, kind, rivals + half, count - half));
}

/* The greatest, or the least, of some ends. Only those that no other one always passes are kept. */
static const Poly *outermost(Search search, const GPtrArray *ends, gint64 sign)
{
    Region *region = search.region;
    Arena *arena = region->arena;
    g_autoptr(GPtrArray) rivals = g_ptr_array_new();
    search.facts = constraints_copy(arena, search.facts);
    EACH (Poly, end, ends) {
        bool is_passed = poly_is_listed(end, rivals);
        if (!is_passed && ends->len > 1)
            region_bound_atoms(region, search.facts, end);
        for (guint i = rivals->len; i-- > 0 && !is_passed;) {
            gint64 lag =
                sign_of(&search, poly_scale(arena, poly_subtract(arena, rivals->pdata[i], end), sign));
            is_passed = lag > 0;
            if (lag < 0)
                g_ptr_array_remove_index(rivals, i);
        }
        if (!is_passed)
            g_ptr_array_add(rivals, end);
        if (limit_is_passed(LIMIT_BOUND_RIVALS, rivals->len))
            return NULL;
    }
    return choice_among(region, sign > 0 ? ATOM_MAX : ATOM_MIN, rivals->pdata, rivals->len);
}

/* What holds wherever any of the accesses runs. */
static Constraints common_facts(Region *region, const GPtrArray *accesses)
{
    RoutineBlock *common = NULL;
    EACH (Access, access, accesses)
        for (common = common ? common : access->node->block; !routine_dominates(common, access->node->block);)
            common = common->dominator;
    return region_facts(region, common ? common : region->begin.block);
}

/* `*guesses` tells that the ends of the single accesses have conditions already. */
static Range range_of_all(Region *region, const GPtrArray *accesses, int depth, Sizes *sizes, bool *guesses)
{
    g_autoptr(GPtrArray) lows = g_ptr_array_new(), highs = g_ptr_array_new();
    EACH (Access, access, accesses) {
        Range range = range_of(region, access, depth, sizes);
        if (range.low)
            g_ptr_array_add(lows, (Poly *)range.low);
        if (range.high)
            g_ptr_array_add(highs, (Poly *)range.high);
    }
    *guesses = sizes && sizes->conditions->len;
    Search search = {.region = region, .facts = common_facts(region, accesses), .sizes = sizes};
    const Poly *low = lows->len == accesses->len ? outermost(search, lows, -1) : NULL;
    return (Range){low, highs->len == accesses->len ? outermost(search, highs, 1) : NULL};
}

Range extent_of_accesses(Region *region, const GPtrArray *accesses, int depth)
{
    bool guesses;
    return range_of_all(region, accesses, depth, NULL, &guesses);
}

const Reach *extent_for_guard(Region *region, const GPtrArray *accesses)
{
    g_autoptr(GPtrArray) ranges = g_ptr_array_new();
    EACH (Bundle, bundle, bundles_of(region, accesses, WIDEST_GAP))
        g_ptr_array_add(ranges, bundle->range);
    Sizes *sizes = sizes_new(region, ranges);
    Reach *reach = ARENA_NEW(region->arena, Reach);
    reach->range = range_of_all(region, ranges, DEPTH_FIXED, sizes, &reach->guesses_direction);
    reach->conditions = sizes->conditions;
    return reach;
}

const Reach *extent_of_base(Region *region, const Base *base)
{
    if (!base->reach)
        ((Base *)base)->reach = extent_for_guard(region, base->accesses);
    return base->reach;
}

/* ---- Blocks ---- */

/* Writes a caller's polynomial over the callee's values. Each of those has a stand-in among the caller's
 * atoms. */
typedef struct {
    Region *inner, *outer;
    const Poly *value;
    GHashTable *meanings; /* a stand-in, to the callee's polynomial */
} Translation;

static void express_by(Translation *translation, const Node *outside, const Node *inside)
{
    Arena *arena = translation->outer->arena;
    const Poly *given = region_value(translation->outer, outside);
    const Atom *atom = deepest_atom(given, -1);
    const Poly *unit =
        atom && outside->type.kind != TYPE_POINTER ? poly_coefficient(arena, given, atom) : NULL;
    const Poly *times =
        unit ? poly_divide(arena, poly_coefficient(arena, translation->value, atom), unit) : NULL;
    if (!times || !times->count)
        return;
    const Atom *stand_in = region_new_atom(translation->outer, ATOM_FREE, DEPTH_FIXED);
    g_hash_table_insert(translation->meanings, (void *)stand_in,
                        (void *)region_value(translation->inner, inside));
    const Poly *nothing = poly_subtract(arena, poly_atom(arena, stand_in), given);
    translation->value = poly_add(arena, translation->value, poly_multiply(arena, times, nothing));
}

static const Poly *translate(Region *inner, Region *outer, const Caller *caller, const Poly *value)
{
    Arena *arena = inner->arena;
    Translation translation = {inner, outer, value, arena_table(arena)};
    const Frame *own = inner->routine->frames->pdata[0];
    for (int i = 0; i < own->function->parameter_count; i++)
        express_by(&translation, caller->frame->parameters[i], own->parameters[i]);
    EACH (Access, access, inner->accesses) {
        const Node *root = node_source(access->node);
        bool is_steady = !access->writes && (root->op == OP_CONTENT || root->op == OP_LOAD) &&
                         root->type.bits && poly_depth(translation.value) == DEPTH_FIXED &&
                         region_is_fixed(inner, root);
        const Node *outside = is_steady ? caller_value(caller, root) : NULL;
        if (outside)
            express_by(&translation, outside, root);
    }
    g_autoptr(GPtrArray) atoms = g_ptr_array_new();
    poly_list_atoms(translation.value, atoms);
    EACH (Atom, atom, atoms)
        if (atom->kind == ATOM_NODE && atom->node->macro)
            g_hash_table_insert(
                translation.meanings, atom,
                (void *)region_value(inner, routine_macro(inner->routine, atom->node->macro)));
    const Poly *sum = translation.value ? poly_constant(arena, 0) : NULL;
    for (int i = 0; sum && i < translation.value->count; i++) {
        const Term *term = &translation.value->terms[i];
        const Poly *product = poly_constant(arena, term->factor);
        for (int k = 0; k < term->degree; k++)
            product =
                poly_multiply(arena, product, g_hash_table_lookup(translation.meanings, term->atoms[k]));
        sum = poly_add(arena, sum, product);
    }
    return sum;
}

static const Poly *block_size(Region *region, const Node *pointer, int budget, bool *may_be_null);

static bool is_null(const Node *pointer, bool *may_be_null)
{
    bool is_constant = node_is_integer(pointer, NULL);
    *may_be_null |= is_constant;
    return is_constant;
}

static const Poly *size_in_callers(Region *region, const Node *root, int budget, bool *may_be_null)
{
    const Poly *agreed = NULL;
    EACH (Caller, caller, callers_of(region->arena, region->routine)) {
        const Node *argument = caller_value(caller, root);
        if (is_null(argument, may_be_null) ||
            (argument && caller->routine == region->routine && node_source(argument) == root))
            continue;
        Region *outer = region_at(region->arena, caller->routine, (Point){caller->frame->entry, 0});
        const Poly *size = argument ? block_size(outer, argument, budget - 1, may_be_null) : NULL;
        size = size ? translate(region, outer, caller, size) : NULL;
        if (!size || (agreed && !poly_equal(agreed, size)))
            return NULL;
        agreed = size;
    }
    return agreed;
}

/* As in `wanted ? malloc(n) : NULL`. */
static const Poly *size_of_choice(Region *region, const Node *phi, int budget, bool *may_be_null)
{
    const Poly *agreed = NULL;
    for (int i = 0; i < phi->count; i++) {
        if (is_null(phi->in[i], may_be_null))
            continue;
        const Poly *size = block_size(region, phi->in[i], budget - 1, may_be_null);
        if (!size || (agreed && !poly_equal(agreed, size)))
            return NULL;
        agreed = size;
    }
    return agreed;
}

static const Poly *block_size(Region *region, const Node *pointer, int budget, bool *may_be_null)
{
    const Atom *start = poly_as_atom(region_value(region, pointer));
    const Node *root = start ? start->node : NULL;
    if (!root || budget < 0)
        return NULL;
    if (root->op == OP_ADDRESS) {
        const Variable *variable = root->object->variable;
        return variable && variable->size > 0 ? region_size_of(region, root->object) : NULL;
    }
    if (node_allocates(root))
        return root->in[root->count - 1]->op == OP_UNKNOWN ? NULL
                                                           : region_value(region, root->in[root->count - 1]);
    if (root->op == OP_PHI && !block_is_header(root->block))
        return size_of_choice(region, root, budget, may_be_null);
    return size_in_callers(region, root, budget, may_be_null);
}

const Poly *extent_of_block(Region *region, const Base *base, bool *may_be_null)
{
    *may_be_null = false;
    return base->atom->node ? block_size(region, base->atom->node, limit(LIMIT_ALLOCATION_DEPTH), may_be_null)
                            : NULL;
}

GPtrArray *extent_sized_arrays(const Region *region)
{
    GPtrArray *calls = g_ptr_array_new();
    for (int order = region->begin.block->order; order <= region->end.block->order; order++)
        EACH (Node, node, ((RoutineBlock *)region->routine->blocks->pdata[order])->nodes)
            if (node_allocates(node) && node->library->flags & LIBC_ON_STACK && region_holds(region, node))
                g_ptr_array_add(calls, node);
    return calls;
}

const Poly *extent_of_sized_array(Region *region, const Node *call)
{
    const Poly *size = region_value(region, call->in[call->count - 1]);
    return size && poly_depth(size) == DEPTH_FIXED ? size : NULL;
}
