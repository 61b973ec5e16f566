/* The prover and the polynomials against brute force, on seeded random systems in a small box. */
#include "facts/prover.h"

#include "base/each.h"
#include "suite.h"

enum { ATOMS = 3, REACH = 4, SIDE = 2 * REACH + 1, POINTS = SIDE * SIDE * SIDE, SYSTEMS = 1500 };

typedef struct {
    Arena *arena;
    GRand *random;
    Atom atoms[ATOMS]; /* the first is fixed, and the others vary */
    Constraints facts;
} System;

static gint64 value_at(const Poly *poly, int point)
{
    const gint64 values[ATOMS] = {point % SIDE - REACH, point / SIDE % SIDE - REACH,
                                  point / SIDE / SIDE - REACH};
    gint64 sum = 0;
    for (int i = 0; i < poly->count; i++) {
        gint64 product = poly->terms[i].factor;
        for (int k = 0; k < poly->terms[i].degree; k++)
            product *= values[poly->terms[i].atoms[k]->id];
        sum += product;
    }
    return sum;
}

static const Poly *random_poly(System *system, bool has_product)
{
    Arena *arena = system->arena;
    const Poly *sum = poly_constant(arena, g_rand_int_range(system->random, -9, 7));
    for (int i = 0; i < ATOMS + has_product; i++) {
        const Poly *term = poly_atom(arena, &system->atoms[i % ATOMS]);
        if (i == ATOMS)
            term = poly_multiply(
                arena, term, poly_atom(arena, &system->atoms[g_rand_int_range(system->random, 0, ATOMS)]));
        sum = poly_add(arena, sum, poly_scale(arena, term, g_rand_int_range(system->random, -3, 4)));
    }
    return sum;
}

/* The box is among the facts, so brute force finds every solution. */
static void make_system(System *system, Arena *arena, guint32 seed)
{
    *system = (System){.arena = arena,
                       .random = arena_keep(arena, g_rand_new_with_seed(seed), (GDestroyNotify)g_rand_free),
                       .facts = constraints_new(arena)};
    for (int i = 0; i < ATOMS; i++) {
        system->atoms[i] = (Atom){.id = i, .kind = ATOM_FREE, .depth = i ? DEPTH_PASS : DEPTH_FIXED};
        for (int sign = -1; sign <= 1; sign += 2)
            constraints_add(
                system->facts,
                poly_plus(arena, poly_scale(arena, poly_atom(arena, &system->atoms[i]), sign), REACH));
    }
    for (int count = g_rand_int_range(system->random, 1, 6); count > 0; count--)
        constraints_add(system->facts, random_poly(system, seed % 4 == 0));
    if (seed % 3 == 0)
        constraints_add_zero(arena, system->facts, random_poly(system, false));
    if (seed % 5 == 0)
        g_ptr_array_add(system->facts.not_zero, (Poly *)random_poly(system, false));
}

static bool solves(const System *system, int point)
{
    EACH (Poly, fact, system->facts.at_least_zero)
        if (value_at(fact, point) < 0)
            return false;
    EACH (Poly, fact, system->facts.not_zero)
        if (value_at(fact, point) == 0)
            return false;
    return true;
}

static bool holds_in_all_solutions(const System *system, const Poly *at_least_zero)
{
    for (int point = 0; point < POINTS; point++)
        if (solves(system, point) && value_at(at_least_zero, point) < 0)
            return false;
    return true;
}

START_TEST(refutes_only_what_has_no_solution_and_most_of_that)
{
    int unsolvable = 0, refuted = 0;
    for (guint32 seed = 0; seed < SYSTEMS; seed++) {
        g_autoptr(Arena) arena = arena_new();
        System system;
        make_system(&system, arena, seed);
        bool has_none = holds_in_all_solutions(&system, poly_constant(arena, -1));
        bool is_refuted = prover_refutes(arena, system.facts);
        ck_assert_msg(has_none || !is_refuted, "seed %u: a system with a solution is refuted", seed);
        unsolvable += has_none;
        refuted += is_refuted;
    }
    ck_assert_int_gt(unsolvable, SYSTEMS / 10);
    ck_assert_int_gt(refuted, unsolvable * 2 / 3);
}
END_TEST

START_TEST(what_is_implied_or_projected_holds_in_every_solution)
{
    int implied = 0, projected = 0;
    for (guint32 seed = 0; seed < SYSTEMS; seed++) {
        g_autoptr(Arena) arena = arena_new();
        System system;
        make_system(&system, arena, seed);
        const Poly *claim = random_poly(&system, false);
        bool is_implied = prover_implies(arena, system.facts, claim);
        ck_assert_msg(!is_implied || holds_in_all_solutions(&system, claim),
                      "seed %u: a false claim is implied", seed);
        implied += is_implied && !prover_refutes(arena, system.facts);
        EACH (Poly, demand, prover_project(arena, system.facts)) {
            ck_assert_int_eq(poly_depth(demand), DEPTH_FIXED);
            ck_assert_msg(holds_in_all_solutions(&system, demand), "seed %u: a solution fails a demand",
                          seed);
            projected++;
        }
    }
    ck_assert_int_gt(implied, SYSTEMS / 50);
    ck_assert_int_gt(projected, SYSTEMS / 2);
}
END_TEST

START_TEST(polynomials_compute_as_their_values_do)
{
    for (guint32 seed = 0; seed < SYSTEMS; seed++) {
        g_autoptr(Arena) arena = arena_new();
        System system;
        make_system(&system, arena, seed);
        const Poly *a = random_poly(&system, true), *b = random_poly(&system, false);
        const Poly *product = poly_multiply(arena, a, b), *quotient = poly_divide(arena, product, b);
        int point = g_rand_int_range(system.random, 0, POINTS),
            first = g_rand_int_range(system.random, 0, SIDE);
        const Poly *fixed = poly_substitute(arena, a, &system.atoms[0], poly_constant(arena, first - REACH));
        ck_assert_int_eq(value_at(product, point), value_at(a, point) * value_at(b, point));
        ck_assert_int_eq(value_at(poly_subtract(arena, a, b), point),
                         value_at(a, point) - value_at(b, point));
        ck_assert_int_eq(value_at(fixed, point), value_at(a, point - point % SIDE + first));
        ck_assert(!quotient || poly_equal(quotient, a));
    }
}
END_TEST

START_TEST(an_overflow_loses_the_proof_and_makes_none)
{
    g_autoptr(Arena) arena = arena_new();
    Atom atoms[2] = {{.id = 0, .kind = ATOM_FREE}, {.id = 1, .kind = ATOM_FREE}};
    const Poly *x = poly_atom(arena, &atoms[0]), *y = poly_atom(arena, &atoms[1]);
    gint64 huge = (G_GINT64_CONSTANT(1) << 55) + 1;
    ck_assert_ptr_null(poly_scale(arena, poly_scale(arena, x, huge), huge));
    /* x = y = 1 solves both. */
    Constraints facts = constraints_new(arena);
    constraints_add(
        facts,
        poly_plus(arena, poly_subtract(arena, poly_scale(arena, x, huge), poly_scale(arena, y, huge - 2)),
                  -2));
    constraints_add(
        facts,
        poly_plus(arena, poly_subtract(arena, poly_scale(arena, y, huge + 4), poly_scale(arena, x, huge + 1)),
                  -3));
    ck_assert(!prover_refutes(arena, facts));
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("prover");
    tcase_set_timeout(tests, 60);
    tcase_add_test(tests, refutes_only_what_has_no_solution_and_most_of_that);
    tcase_add_test(tests, what_is_implied_or_projected_holds_in_every_solution);
    tcase_add_test(tests, polynomials_compute_as_their_values_do);
    tcase_add_test(tests, an_overflow_loses_the_proof_and_makes_none);
    return run_suite("prover", tests);
}
