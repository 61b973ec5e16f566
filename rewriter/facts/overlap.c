/* Two accesses meet where the difference D of their offsets lies between the two sizes. The prover is linear,
 * so a stride M, such as a row length, is taken out: with D = M * Q + R, each of Q >= 1, Q <= -1 and Q = 0
 * tells something linear about M * Q. What the prover cannot refute, it may still reduce to a condition on
 * fixed values, and the opposite of that is a guard. */
#include "facts/overlap.h"

#include "base/each.h"
#include "base/limits.h"
#include "facts/digits.h"

typedef struct {
    Arena *arena;
    Region *region;
    const GPtrArray *quotients; /* see digits_of */
    Constraints given;          /* without the meeting */
    const GPtrArray *hopes;     /* as in Access */
    bool wants_guards;
    int attempts;
} Question;

static const Poly *twin_of(Arena *arena, Region *region, const Poly *poly, int least_depth)
{
    g_autoptr(GPtrArray) atoms = g_ptr_array_new();
    poly_list_atoms(poly, atoms);
    EACH (Atom, atom, atoms) {
        if (atom->depth < least_depth)
            continue;
        if (!atom->twin) {
            atom->twin = region_new_atom(region, ATOM_FREE, atom->depth);
        }
        poly = poly_substitute(arena, poly, atom, poly_atom(arena, atom->twin));
    }
    return poly;
}

const Poly *overlap_twin(Region *region, const Poly *poly, int least_depth)
{
    return twin_of(region->arena, region, poly, least_depth);
}

static gint64 stride_of(const Poly *poly, gint64 stride)
{
    for (int i = 0; i < poly->count; i++)
        stride = poly->terms[i].degree ? integer_gcd(stride, poly->terms[i].factor) : stride;
    return stride;
}

/* Ranges that are apart modulo the common divisor of all that varies never meet. */
static bool ranges_apart(Arena *arena, const Poly *a, gint64 a_size, const Poly *b, gint64 b_size)
{
    bool fixed = poly_depth(a) == DEPTH_FIXED && poly_depth(b) == DEPTH_FIXED;
    const Poly *difference = poly_subtract(arena, b, a);
    if (!difference)
        return false;
    gint64 stride = fixed ? stride_of(difference, 0) : stride_of(a, stride_of(b, 0)),
           gap = poly_constant_term(difference);
    if (!stride)
        return gap >= a_size || gap <= -b_size;
    gap = (gap % stride + stride) % stride;
    return gap >= a_size && gap + b_size <= stride;
}

bool overlap_plainly_apart(Region *region, const Poly *offset, const Poly *size, const Access *access)
{
    gint64 first, second;
    if (offset && poly_is_constant(size, &first) && poly_is_constant(access->size, &second) &&
        ranges_apart(region->arena, offset, first, access->offset, second))
        return true;
    /* A member beside an array in the same struct. */
    if (!offset || poly_depth(offset) != DEPTH_FIXED || !poly_is_constant(size, NULL))
        return false;
    Arena *arena = region->arena;
    Constraints facts = access_facts(region, (Access *)access);
    return prover_implies(arena, facts,
                          poly_subtract(arena, access->offset, poly_add(arena, offset, size))) ||
           prover_implies(arena, facts,
                          poly_subtract(arena, offset, poly_add(arena, access->offset, access->size)));
}

bool overlap_same_shape(const Base *a, const Base *b)
{
    if (a == b)
        return true;
    if (!a->parent || !b->parent || !a->place || !b->place || !overlap_same_shape(a->parent, b->parent))
        return false;
    gint64 stride = stride_of(a->place, stride_of(b->place, 0));
    gint64 gap = poly_constant_term(a->place) - poly_constant_term(b->place);
    return stride ? gap % stride == 0 : gap == 0;
}

static int by_size(gconstpointer first, gconstpointer second)
{
    const Term *a = &(*(const Poly *const *)first)->terms[0], *b = &(*(const Poly *const *)second)->terms[0];
    return a->degree != b->degree ? a->degree - b->degree : (a->factor > b->factor) - (a->factor < b->factor);
}

/* Where a subscript is 2 * y or 2 * y + 1, the stride is that of a row, and not of two. */
static const Poly *finest_stride(Arena *arena, const Poly *difference, const Poly *stride)
{
    Term names = stride->terms[0];
    names.factor = 1;
    const Poly *multiples = poly_quotient(arena, difference, poly_term(arena, names));
    if (!names.degree || !multiples)
        return stride;
    gint64 common = stride_of(multiples, integer_gcd(poly_constant_term(multiples), stride->terms[0].factor));
    const Poly *finer = poly_divide(arena, stride, poly_constant(arena, stride->terms[0].factor / common));
    return finer ? finer : stride;
}

/* The fixed factors of what varies, the smallest first. The very smallest constant is the element's size. */
static GPtrArray *strides_in(Arena *arena, const Poly *difference)
{
    GPtrArray *strides = arena_list(arena), *atoms = arena_list(arena);
    poly_list_atoms(difference, atoms);
    gint64 unit = difference ? stride_of(difference, 0) : 0, constant;
    EACH (Atom, atom, atoms) {
        /* A fixed row number has a stride too. */
        const Poly *stride = poly_coefficient(arena, difference, atom);
        if (!stride || !stride->count || poly_depth(stride) > DEPTH_FIXED ||
            (atom->depth == DEPTH_FIXED && (stride->count > 1 || poly_is_constant(stride, NULL))))
            continue;
        stride =
            finest_stride(arena, difference, poly_scale(arena, stride, stride->terms[0].factor < 0 ? -1 : 1));
        if (!(poly_is_constant(stride, &constant) && constant == unit) && !poly_is_listed(stride, strides))
            g_ptr_array_add(strides, (Poly *)stride);
    }
    g_ptr_array_sort(strides, by_size);
    g_ptr_array_set_size(strides, MIN((int)strides->len, limit(LIMIT_STRIDES)));
    return strides;
}

static int by_length(gconstpointer a, gconstpointer b)
{
    return (*(const Poly *const *)a)->count - (*(const Poly *const *)b)->count;
}

/* As rows * columns >= 2 does: a guard against that would ask for a table that is not worth threads. */
static bool asks_only_for_area(const Poly *demand)
{
    enum { SMALL_AREA = 16 };
    for (int i = 0; i < demand->count; i++)
        if (demand->terms[i].degree && demand->terms[i].factor < 0)
            return false;
    return demand->count && demand->terms[0].degree > 1 && poly_constant_term(demand) > -SMALL_AREA;
}

/* A guard that holds only where the accesses do not both run is of no use. */
static Overlap find_guard(Question *question, Constraints constraints, GPtrArray *guards)
{
    Arena *arena = question->arena;
    if (!question->wants_guards)
        return OVERLAP_MAYBE;
    Disjunction *guard = arena_list(arena);
    GPtrArray *demands = prover_project(arena, constraints);
    g_ptr_array_sort(demands, by_length);
    EACH (Poly, demand, demands) {
        Constraints others = constraints_copy(arena, question->given);
        EACH (Poly, taken, guard)
            constraints_add(others, poly_plus(arena, poly_scale(arena, taken, -1), -1));
        EACH (Poly, hope, question->hopes)
            constraints_add(others, hope);
        if (guard->len < (guint)limit(LIMIT_DISJUNCTS) && !asks_only_for_area(demand) &&
            !prover_implies(arena, others, demand))
            g_ptr_array_add(guard, (Poly *)poly_plus(arena, poly_scale(arena, demand, -1), -1));
    }
    if (!guard->len)
        return OVERLAP_MAYBE;
    g_ptr_array_add(guards, guard);
    return OVERLAP_GUARDED;
}

static bool is_refuted(const Question *question, Constraints constraints)
{
    return digits_refute(question->arena, question->region, question->quotients, constraints);
}

static Overlap refute(Question *question, Constraints constraints, const GPtrArray *differences, int depth,
                      GPtrArray *guards);

typedef struct {
    Constraints constraints;
    const Poly *stride, *quotient;
    GPtrArray *differences; /* what is left to split where the quotient is fixed */
    int depth;
} Split;

static Constraints with_quotient(Question *question, const Split *split, gint64 sign, gint64 least,
                                 bool exactly)
{
    Arena *arena = question->arena;
    Constraints constraints = constraints_copy(arena, split->constraints);
    const Poly *excess = poly_plus(arena, poly_scale(arena, split->quotient, sign), -least);
    const Poly *both[] = {excess, poly_multiply(arena, excess, split->stride)};
    for (size_t i = 0; i < G_N_ELEMENTS(both); i++)
        if (exactly)
            constraints_add_zero(arena, constraints, both[i]);
        else
            constraints_add(constraints, both[i]);
    return constraints;
}

/* Where the remainder is counted from the end of a row, the quotient is off by one. */
static Overlap refute_side(Question *question, const Split *split, gint64 sign, GPtrArray *guards)
{
    Arena *arena = question->arena;
    Constraints beyond = with_quotient(question, split, sign, 1, false);
    if (prover_refutes(arena, beyond))
        return OVERLAP_NEVER;
    g_autoptr(GPtrArray) unused = g_ptr_array_new();
    if (prover_refutes(arena, with_quotient(question, split, sign, 2, false)) &&
        refute(question, with_quotient(question, split, sign, 1, true), split->differences, split->depth,
               unused) == OVERLAP_NEVER)
        return OVERLAP_NEVER;
    return find_guard(question, beyond, guards);
}

static Overlap refute_split(Question *question, Split split, GPtrArray *guards)
{
    Arena *arena = question->arena;
    Overlap worst = OVERLAP_NEVER;
    Constraints given = question->given;
    if (!prover_implies(arena, split.constraints, split.stride)) {
        const Poly *opposite = poly_scale(arena, split.stride, -1);
        if (prover_implies(arena, split.constraints, opposite)) {
            split.stride = opposite;
        } else {
            Disjunction *positive = arena_list(arena);
            g_ptr_array_add(positive, (Poly *)split.stride);
            g_ptr_array_add(guards, positive);
            split.constraints = constraints_copy(arena, split.constraints);
            constraints_add(split.constraints, split.stride);
            /* No further guard may contradict this one. */
            question->given = constraints_copy(arena, given);
            constraints_add(question->given, split.stride);
            worst = question->wants_guards ? OVERLAP_GUARDED : OVERLAP_MAYBE;
        }
    }
    for (gint64 sign = -1; sign <= 1 && worst != OVERLAP_MAYBE; sign++) {
        Overlap part = sign ? refute_side(question, &split, sign, guards)
                            : refute(question, with_quotient(question, &split, 1, 0, true), split.differences,
                                     split.depth, guards);
        worst = MAX(worst, part);
    }
    question->given = given;
    return worst;
}

/* By long division, since (n + 2) * (n + 2) has more multiples of n than of n + 2. */
static const Poly *whole_strides(Arena *arena, const Poly *value, const Poly *stride)
{
    const Poly *quotient = poly_quotient(arena, value, stride);
    for (int round = 0; stride->count > 1 && round < MOST_DEGREE; round++) {
        const Poly *rest = poly_subtract(arena, value, poly_multiply(arena, quotient, stride));
        quotient = poly_add(arena, quotient, poly_quotient(arena, rest, stride));
    }
    return quotient;
}

static Split split_by(Arena *arena, Constraints constraints, const GPtrArray *differences,
                      const Poly *difference, const Poly *stride)
{
    Split split = {constraints, stride, whole_strides(arena, difference, stride), arena_list(arena), 0};
    const Poly *rest = poly_subtract(arena, difference, poly_multiply(arena, split.quotient, stride));
    EACH (Poly, other, differences)
        if (other != difference)
            g_ptr_array_add(split.differences, other);
    if (rest) {
        g_ptr_array_add(split.differences, (Poly *)split.quotient);
        g_ptr_array_add(split.differences, (Poly *)rest);
    }
    return split;
}

static Overlap refute(Question *question, Constraints constraints, const GPtrArray *differences, int depth,
                      GPtrArray *guards)
{
    Arena *arena = question->arena;
    if (is_refuted(question, constraints))
        return OVERLAP_NEVER;
    GPtrArray *best = NULL;
    EACH (Poly, difference, depth < limit(LIMIT_DIMENSIONS) ? differences : NULL) {
        GPtrArray *strides = strides_in(arena, difference);
        EACH (Poly, stride, strides) {
            Split split = split_by(arena, constraints, differences, difference, stride);
            GPtrArray *needed = arena_list(arena);
            split.depth = depth + 1;
            Overlap overlap =
                split.quotient && !limit_is_passed(LIMIT_SPLIT_ATTEMPTS, ++question->attempts + 1)
                    ? refute_split(question, split, needed)
                    : OVERLAP_MAYBE;
            if (overlap == OVERLAP_NEVER)
                return overlap;
            if (overlap == OVERLAP_GUARDED && (!best || needed->len < best->len))
                best = needed;
        }
    }
    if (!best)
        return find_guard(question, constraints, guards);
    g_ptr_array_extend(guards, best, NULL, NULL);
    return OVERLAP_GUARDED;
}

static Constraints both_run(Arena *arena, Region *region, Access *first, Access *second, When when)
{
    int least = when == WHEN_LATER_PASS ? DEPTH_PASS : DEPTH_INNER;
    Constraints constraints = constraints_copy(arena, access_facts(region, first)),
                later = access_facts(region, second);
    EACH (Poly, fact, later.at_least_zero)
        constraints_add(constraints, twin_of(arena, region, fact, least));
    EACH (Poly, fact, later.not_zero)
        if (poly_depth(fact) >= least)
            g_ptr_array_insert(constraints.not_zero, 0, (Poly *)twin_of(arena, region, fact, least));
    if (when == WHEN_LATER_PASS) {
        const Poly *counter = poly_atom(arena, region_counter(region, region->loop));
        constraints_add(constraints, counter);
        constraints_add(
            constraints,
            poly_plus(arena, poly_subtract(arena, twin_of(arena, region, counter, least), counter), -1));
    }
    return constraints;
}

/* A loop could not run to its end if this were huge. */
static bool is_length(Region *region, const Atom *atom, const Access *access)
{
    Count count;
    for (const RoutineLoop *loop = access->node->block->loop; loop; loop = loop->parent)
        if (region_count(region, loop, &count) && count.only_exit && poly_has(count.margin, atom))
            return true;
    return false;
}

/* An unsigned offset or stride may stand for a negative one, and a limit for none. A guard must not take it
 * for a large number. */
static void bound_unsigned(Region *region, const Access *first, const Access *second, GPtrArray *guards)
{
    Arena *arena = region->arena;
    g_autoptr(GPtrArray) atoms = g_ptr_array_new();
    EACH (Disjunction, guard, guards)
        EACH (Poly, option, guard)
            poly_list_atoms(option, atoms);
    EACH (Atom, atom, atoms) {
        if (atom->type.kind != TYPE_UNSIGNED || atom->type.bits < 32 || atom->kind == ATOM_COUNTER ||
            atom->kind == ATOM_QUOTIENT || is_length(region, atom, first) || is_length(region, atom, second))
            continue;
        Disjunction *is_small = arena_list(arena);
        g_ptr_array_add(
            is_small, (Poly *)poly_subtract(arena, poly_constant(arena, G_MAXINT32), poly_atom(arena, atom)));
        g_ptr_array_add(guards, is_small);
    }
}

static void keep_guards(Arena *arena, const GPtrArray *found, GPtrArray *guards)
{
    EACH (Disjunction, guard, found) {
        Disjunction *kept = arena_list(arena);
        EACH (Poly, option, guard)
            g_ptr_array_add(kept, (Poly *)poly_add(arena, option, poly_constant(arena, 0)));
        g_ptr_array_add(guards, kept);
    }
}

static Overlap ask(Question question, Access *first, Access *second, When when, GPtrArray *guards)
{
    Arena *arena = question.arena;
    Region *region = question.region;
    int least = when == WHEN_LATER_PASS ? DEPTH_PASS : DEPTH_INNER;
    const Poly *difference =
        poly_subtract(arena, first->offset, twin_of(arena, region, second->offset, least));
    if (!difference)
        return OVERLAP_MAYBE;
    question.hopes = first->hopes;
    question.given = both_run(arena, region, first, second, when);
    Constraints meeting = constraints_copy(arena, question.given);
    GPtrArray *differences = arena_list(arena);
    g_ptr_array_add(differences, (Poly *)difference);
    for (const Base *a = first->base, *b = second->base; a->parent && b->parent;
         a = a->parent, b = b->parent) {
        const Poly *apart = poly_subtract(arena, a->place, twin_of(arena, region, b->place, least));
        constraints_add_zero(arena, meeting, apart);
        if (apart)
            g_ptr_array_add(differences, (Poly *)apart);
    }
    constraints_add(meeting, poly_plus(arena, poly_add(arena, difference, first->size), -1));
    constraints_add(
        meeting,
        poly_plus(arena, poly_subtract(arena, twin_of(arena, region, second->size, least), difference), -1));
    GPtrArray *needed = arena_list(arena);
    Overlap overlap = refute(&question, meeting, differences, 0, needed);
    /* Looking for guards costs several times as much as a proof. */
    if (overlap != OVERLAP_NEVER && guards) {
        guint passes = limits_count_passes();
        question.wants_guards = true;
        question.attempts = 0;
        overlap = refute(&question, meeting, differences, 0, needed);
        /* A prover that has dropped facts takes for a guard what can never hold. */
        if (overlap == OVERLAP_GUARDED && limits_count_passes() != passes)
            overlap = OVERLAP_MAYBE;
    }
    if (overlap == OVERLAP_GUARDED) {
        bound_unsigned(region, first, second, needed);
        keep_guards(region->arena, needed, guards);
    }
    return overlap;
}

Overlap overlap_between(Region *region, Access *first, Access *second, When when, GPtrArray *guards)
{
    g_autoptr(Arena) arena = arena_new();
    gint64 first_size, second_size;
    if (poly_is_constant(first->size, &first_size) && poly_is_constant(second->size, &second_size) &&
        ranges_apart(arena, first->offset, first_size, second->offset, second_size))
        return OVERLAP_NEVER;
    Question question = {.arena = arena, .region = region};
    question.quotients = when == WHEN_LATER_PASS ? digits_of(arena, region, first, second) : NULL;
    GPtrArray *signs = digits_conditions(arena, region, guards ? question.quotients : NULL, first, second);
    if (!signs->len)
        return ask(question, first, second, when, guards);
    if (ask(question, first, second, when, NULL) == OVERLAP_NEVER)
        return OVERLAP_NEVER;
    if (ask(question, digits_assume(arena, region, first, signs), digits_assume(arena, region, second, signs),
            when, guards) == OVERLAP_MAYBE)
        return OVERLAP_MAYBE;
    GPtrArray *needed = arena_list(arena);
    EACH (Poly, sign, signs) {
        Disjunction *only = arena_list(arena);
        g_ptr_array_add(only, sign);
        g_ptr_array_add(needed, only);
    }
    keep_guards(region->arena, needed, guards);
    return OVERLAP_GUARDED;
}
