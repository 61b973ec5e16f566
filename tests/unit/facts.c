/* The answers of facts/ about the first loop of a snippet. */
#include "facts/coverage.h"
#include "facts/guard.h"
#include "facts/liveness.h"
#include "facts/reduction.h"
#include "facts/relation.h"
#include "snippet.h"

#define EACH_I "for (int i = 0; i < n; i++) "
#define EACH_Q(bound) "for (int q = 0; q < " bound "; q++) "

/* ---- Overlap: of any two accesses to `a`, in different iterations ---- */

static const struct {
    const char *code;
    Overlap expected;
} overlaps[] = {
    {EACH_I "a[i] += b[i + 1];", OVERLAP_NEVER},
    {EACH_I "a[2 * i] = a[2 * i + 1];", OVERLAP_NEVER},
    {EACH_I "a[i] = a[i + n];", OVERLAP_NEVER},
    {EACH_I "set(a + n - i, i);", OVERLAP_NEVER},
    {EACH_I EACH_Q("n") "a[i * n + q] = q;", OVERLAP_NEVER},
    {EACH_I EACH_Q("4") "a[i * 4 + q] = q;", OVERLAP_NEVER},
    {"for (int i = 1; i < n; i += 2) a[i] = a[i - 1];", OVERLAP_NEVER},
    {"int (*m)[8] = (void *)a; " EACH_I EACH_Q("k + 3") "set(&m[i][q], q);", OVERLAP_NEVER},
    {"int (*m)[8] = (void *)a; " EACH_I EACH_Q("k + 3") "set(&m[0][i * 8 + q], q);", OVERLAP_GUARDED},
    {"int (*m)[8][8][4] = (void *)a; " EACH_I EACH_Q("k + 3") "set(m[0][i][q], q);", OVERLAP_NEVER},
    {"int (*m)[8][8][4] = (void *)a; " EACH_I EACH_Q("k + 3") "set(m[i][0][q], q), set(m[i][7][0], q);",
     OVERLAP_NEVER},
    {"int (*m)[4][8] = (void *)a; " EACH_I EACH_Q("2") "set(&m[k][0][(i + q) * 8], q);", OVERLAP_MAYBE},
    {EACH_I "a[i] = a[i + k];", OVERLAP_GUARDED},
    {EACH_I "a[i * (k + 1)] = i;", OVERLAP_GUARDED},
    {EACH_I EACH_Q("k + 3") "a[i * n + q] = q;", OVERLAP_GUARDED},
    {EACH_I "a[i] = a[i + 1];", OVERLAP_MAYBE},
    {EACH_I EACH_Q("5") "a[i * 4 + q] = q;", OVERLAP_MAYBE},
    {EACH_I "a[b[i] & 63] = i;", OVERLAP_MAYBE},
    {EACH_I "a[i / 2] = i;", OVERLAP_MAYBE},
    {EACH_I "memset(a + i, 0, 2 * sizeof *a);", OVERLAP_MAYBE},
};

/* The worst answer for any pair with a write. Guards that leave no room for two iterations are no answer. */
static Overlap worst_overlap(Region *region, const Base *base, GPtrArray *guards)
{
    g_autoptr(GPtrArray) conditions = g_ptr_array_new();
    Overlap worst = OVERLAP_NEVER;
    EACH (Access, first, base->accesses)
        EACH (Access, second, base->accesses) {
            if (!first->writes && !second->writes)
                continue;
            Overlap overlap = overlap_between(region, first, second, WHEN_LATER_PASS, conditions);
            worst = MAX(worst, overlap);
        }
    EACH (Disjunction, options, conditions)
        g_ptr_array_add(guards, guard_of_signs(region, options));
    return guards_simplify(region, guards) ? worst : OVERLAP_MAYBE;
}

START_TEST(overlap_between_iterations)
{
    Region *region = snippet_loop(overlaps[_i].code);
    Overlap overlap = worst_overlap(region, snippet_base(region, "a"), arena_list(region->arena));
    SNIPPET_EXPECT(overlaps[_i].code, overlap, overlaps[_i].expected);
}
END_TEST

/* ---- Coverage of `w` ---- */

#define WITH_W "int w[16] = {0}; "

static const struct {
    const char *code;
    CoverageKind best, worst;
} coverages[] = {
    {"int w; " EACH_I "{ w = b[i]; a[i] = w; }", COVERAGE_FULL, COVERAGE_FULL},
    {"int w; " EACH_I "{ if (b[i]) w = 1; else set(&w, 2); a[i] = w; }", COVERAGE_FULL, COVERAGE_FULL},
    {WITH_W EACH_I "{ " EACH_Q("8") "w[q] = i; " EACH_Q("8") "a[i] += w[7 - q]; }", COVERAGE_FULL,
     COVERAGE_FULL},
    {WITH_W EACH_I "{ memset(w, 0, sizeof w); a[i] = w[b[i] & 15]; }", COVERAGE_FULL, COVERAGE_FULL},
    {WITH_W EACH_I "{ w[0] = i; a[i] = w[0] + w[1]; }", COVERAGE_OR_FIXED, COVERAGE_OR_FIXED},
    {WITH_W EACH_I "{ " EACH_Q("8 - i % 2") "w[q] = i; a[i] = w[7]; }", COVERAGE_VARIES, COVERAGE_EXPOSED},
    {WITH_W EACH_I
     "{ int at = 0; for (unsigned q = k - 1u; q < k + 3u; q++) w[at++] = i; " EACH_Q("4") "a[i] += w[q]; }",
     COVERAGE_OR_FIXED, COVERAGE_EXPOSED},
    {WITH_W EACH_I "{ for (int r = 0; r < 2 - k; r++) " EACH_Q("n - 38") "w[r * (n - 38) + q] = i; " EACH_Q(
         "(2 - k) * (n - 38)") "a[i] += w[q]; }",
     COVERAGE_OR_FIXED, COVERAGE_EXPOSED},
    {WITH_W EACH_I "{ int c = 2 + (b[i] & 7), f = c - (k && b[i] == 3); " EACH_Q("f") "w[q] = i; " EACH_Q(
         "c") "a[i] += w[q]; }",
     COVERAGE_VARIES, COVERAGE_EXPOSED},
    {"int w = 0; " EACH_I "{ if (!b[i]) w = i; a[i] = w; }", COVERAGE_VARIES, COVERAGE_EXPOSED},
    {"int w = 0; " EACH_I "{ a[i] = w; w = i; }", COVERAGE_EXPOSED, COVERAGE_EXPOSED},
    {WITH_W EACH_I "{ a[i] = w[3]; " EACH_Q("8") "w[q] = i; }", COVERAGE_EXPOSED, COVERAGE_EXPOSED},
};

START_TEST(coverage_of_scratch)
{
    Region *region = snippet_loop(coverages[_i].code);
    Coverage coverage = coverage_of(region, snippet_base(region, "w")->accesses);
    SNIPPET_EXPECT(coverages[_i].code, coverage.kind,
                   CLAMP(coverage.kind, coverages[_i].best, coverages[_i].worst));
    ck_assert(coverage.kind == COVERAGE_FULL ? !coverage.read : !coverage.read->writes);
}
END_TEST

/* ---- Liveness of `w` after the loop ---- */

#define USE_W EACH_I "{ w[0] = i; a[i] = w[0]; } "

static const struct {
    const char *code;
    bool is_live;
} livenesses[] = {
    {WITH_W USE_W, false},
    {"int *w = malloc(64); " USE_W "free(w);", false},
    {"int w; " EACH_I "{ w = i; a[i] = w; } w = 1; sink = w;", false},
    {WITH_W USE_W "sink = w[0];", true},
    {WITH_W USE_W "if (k) sink = w[0];", true},
    {WITH_W USE_W "if (k) w[0] = 1; sink = w[0];", true},
    {WITH_W "int *alias = w; " USE_W "if (k) sink = *alias;", true},
    {WITH_W USE_W "if (k) fwrite(w, 4, 1, stdout);", true},
    {WITH_W USE_W "if (k) { fprintf(stderr, \"%d\", w[0]); exit(1); }", true},
    {"static int w[16]; rows[1] = k ? w : third; " USE_W "if (k) sink = *rows[1];", true},
};

START_TEST(liveness_after_the_loop)
{
    Region *region = snippet_loop(livenesses[_i].code);
    Liveness liveness = liveness_after(region, snippet_base(region, "w"));
    SNIPPET_EXPECT(livenesses[_i].code, liveness == LIVENESS_LIVE, livenesses[_i].is_live);
}
END_TEST

/* ---- Extents of `w`, in bytes ---- */

enum { UNKNOWN = -1000 };

static const struct {
    const char *code;
    gint64 low, high, block;
} extents[] = {
    {WITH_W EACH_Q("8") "w[q] = q;", 0, 32, 64},
    {WITH_W EACH_Q("4") "w[2 * q + 3] = w[q + 1];", 4, 40, 64},
    {WITH_W "for (int q = 9; q > 1; q--) w[q] = q;", 8, 40, 64},
    {"int *w = malloc(100); " EACH_I "w[b[i] & 7] = i;", 0, 32, 100},
    {"int *w = calloc(10, 8); " EACH_I "memset(w + 2, 0, 12);", 8, 20, 80},
    {EACH_Q("3") "w[q] = 0;", 0, 12, UNKNOWN},
    {EACH_I "w[b[i]] = 0;", UNKNOWN, UNKNOWN, UNKNOWN},
};

static gint64 constant_or_unknown(const Poly *poly)
{
    gint64 value;
    return poly && poly_is_constant(poly, &value) && ABS(value) < G_MAXINT ? value : UNKNOWN;
}

START_TEST(extent_in_bytes)
{
    Region *region = snippet_loop(extents[_i].code);
    const Base *base = snippet_base(region, "w");
    Range range = extent_of_accesses(region, base->accesses, DEPTH_FIXED);
    SNIPPET_EXPECT(extents[_i].code, constant_or_unknown(range.low), extents[_i].low);
    SNIPPET_EXPECT(extents[_i].code, constant_or_unknown(range.high), extents[_i].high);
    SNIPPET_EXPECT(extents[_i].code, constant_or_unknown(extent_of_block(region, base, &(bool){false})),
                   extents[_i].block);
}
END_TEST

static const char *const stencil = EACH_I "a[i + 2] = b[i];";

START_TEST(extent_follows_the_bound)
{
    Region *region = snippet_loop(stencil);
    Arena *arena = region->arena;
    Range range = extent_of_accesses(region, snippet_base(region, "a")->accesses, DEPTH_FIXED);
    ck_assert_int_eq(constant_or_unknown(range.low), 8);
    const Poly *count = poly_divide(arena, poly_plus(arena, range.high, -8), poly_constant(arena, 4));
    const Atom *n = count ? poly_as_atom(count) : NULL;
    ck_assert(n && n->node->op == OP_PARAMETER && n->node->integer == 0);
}
END_TEST

/* ---- Relations of `p` and `r` ---- */

#define COPY EACH_I "p[i] = r[i];"

static const struct {
    const char *code;
    Relation expected;
} relations[] = {
    {"int p[64], r[64] = {0}; " COPY, RELATION_DISTINCT},
    {"int *p = malloc(400), *r = calloc(100, 4); " COPY, RELATION_DISTINCT},
    {"int *p = malloc(400); " COPY, RELATION_DISTINCT},
    {"int *p = k > 1 ? first : second, *r = k ? third : third + 9; " COPY, RELATION_DISTINCT},
    {"int *p = k > 1 ? first : second, *r = k ? second : third; " COPY, RELATION_SUSPECT},
    {COPY, RELATION_UNKNOWN},
};

START_TEST(relation_of_two_bases)
{
    Region *region = snippet_loop(relations[_i].code);
    const Base *p = snippet_base(region, "p"), *r = snippet_base(region, "r");
    SNIPPET_EXPECT(relations[_i].code, relation_between(region, p, r), relations[_i].expected);
    SNIPPET_EXPECT(relations[_i].code, relation_between(region, r, p), relations[_i].expected);
}
END_TEST

/* ---- Reductions into `s` ---- */

#define REDUCE(type, statement) type " s = 1; " EACH_I "{ " statement " } sink = s;"

static const struct {
    const char *code;
    Combiner combiner;
    bool reorders_fp;
} reductions[] = {
    {REDUCE("int", "s += b[i];"), COMBINE_ADD, false},
    {REDUCE("int", "s = b[i] + s - 3;"), COMBINE_ADD, false},
    {REDUCE("int", "if (b[i]) s++; else s -= i;"), COMBINE_ADD, false},
    {REDUCE("unsigned", "s *= b[i];"), COMBINE_MULTIPLY, false},
    {REDUCE("int", "s ^= b[i];"), COMBINE_BIT_XOR, false},
    {REDUCE("int", "if (b[i] > s) s = b[i];"), COMBINE_MAX, false},
    {REDUCE("int", "s = s < b[i] ? s : b[i];"), COMBINE_MIN, false},
    {REDUCE("double", "s += b[i] * 0.5;"), COMBINE_ADD, true},
    {REDUCE("int", "s = b[i] - s;"), COMBINE_NONE, false},
    {REDUCE("unsigned", "s = s * 3 + b[i];"), COMBINE_NONE, false},
    {REDUCE("unsigned", "s += b[i]; if (k) s *= 2;"), COMBINE_NONE, false},
    {REDUCE("int", "s += b[i]; a[i] = s;"), COMBINE_NONE, false},
    {REDUCE("int", "if (s < 100) s += b[i];"), COMBINE_NONE, false},
    {REDUCE("int", "if (b[i] > s) s = b[i] / 2;"), COMBINE_NONE, false},
    {REDUCE("int", "s += b[i] * 0.5;"), COMBINE_NONE, false},
};

START_TEST(reduction_and_its_operator)
{
    Region *region = snippet_loop(reductions[_i].code);
    const Node *misuse;
    const Reduction *reduction = reduction_of(region, snippet_base(region, "s")->accesses, &misuse);
    Combiner combiner = reduction ? reduction->combiner : COMBINE_NONE;
    SNIPPET_EXPECT(reductions[_i].code, combiner, reductions[_i].combiner);
    SNIPPET_EXPECT(reductions[_i].code, reduction && reduction->reorders_fp, reductions[_i].reorders_fp);
}
END_TEST

/* ---- Guards on the number of iterations ---- */

/* factor * n + constant >= 0. A factor of 0 ends a list. */
typedef struct {
    gint64 factor, constant;
} Bound;

enum { FUTILE = -1, MOST_BOUNDS = 3 };

static const struct {
    const char *code;
    Bound bounds[MOST_BOUNDS];
    int left;
} simplified[] = {
    {EACH_I "a[i] = 1;", {{-1, 100}}, 1},
    {EACH_I "a[i] = 1;", {{-1, 100}, {-1, 100}}, 1},
    {EACH_I "a[i] = 1;", {{-1, 100}, {-1, 50}, {1, -10}}, 2},
    {EACH_I "a[i] = 1;", {{1, 0}, {-1, -1}}, FUTILE},
    {EACH_I "a[i] = 1;", {{-1, 1}}, FUTILE},
    {"if (n > 20) " EACH_I "a[i] = 1;", {{1, -10}}, 0},
    {"if (n > 20) " EACH_I "a[i] = 1;", {{-1, 20}}, FUTILE},
};

START_TEST(guards_are_simplified_together)
{
    Region *region = snippet_loop(simplified[_i].code);
    Arena *arena = region->arena;
    GPtrArray *guards = arena_list(arena);
    for (const Bound *bound = simplified[_i].bounds; guards->len < MOST_BOUNDS && bound->factor; bound++) {
        const Poly *scaled = poly_scale(arena, region_trips(region, region->loop), bound->factor);
        Disjunction *options = arena_list(arena);
        g_ptr_array_add(options, (Poly *)poly_plus(arena, scaled, bound->constant));
        g_ptr_array_add(guards, guard_of_signs(region, options));
    }
    const GPtrArray *left = guards_simplify(region, guards);
    ck_assert_int_eq(left ? (int)left->len : FUTILE, simplified[_i].left);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("facts");
    SNIPPETS_TEST(tests, overlap_between_iterations, overlaps);
    SNIPPETS_TEST(tests, coverage_of_scratch, coverages);
    SNIPPETS_TEST(tests, liveness_after_the_loop, livenesses);
    SNIPPETS_TEST(tests, extent_in_bytes, extents);
    SNIPPETS_TEST(tests, relation_of_two_bases, relations);
    SNIPPETS_TEST(tests, reduction_and_its_operator, reductions);
    SNIPPETS_TEST(tests, guards_are_simplified_together, simplified);
    snippets_add(stencil);
    tcase_add_test(tests, extent_follows_the_bound);
    return snippets_run_suite("facts", tests);
}
