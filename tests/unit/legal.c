/* The one check, on schedules that are made by hand. A wrong schedule must be blocked, whoever proposes it.
 */
#include "legal/check.h"
#include "legal/sharing.h"
#include "snippet.h"

#define EACH_I "for (int i = 0; i < n; i++) "

enum { BLOCKED = -1, MOST_GROUPS = 4 };
enum { A = 1, B = 2, C = 4, D = 8 };

/* Pieces and groups are both named by letters, in their order. No members end a list. */
typedef struct {
    PieceSet members, waits;
    bool in_order;
} Proposal;

static Schedule *schedule_of(PieceGraph *graph, const Proposal *groups)
{
    Schedule *schedule = schedule_new(graph);
    for (int i = 0; i < MOST_GROUPS && groups[i].members; i++)
        schedule_add(schedule, groups[i].members, groups[i].waits, groups[i].in_order);
    return schedule;
}

/* A doubtful verdict is not applied either. Neither comes without a reason. */
static int judge(const Schedule *schedule)
{
    const Verdict *verdict = check_schedule(schedule);
    if (!verdict_is_blocked(verdict) && verdict_evidence(verdict) != EVIDENCE_DOUBTFUL) {
        ck_assert_uint_eq(verdict_grounds(verdict)->reasons->len, 0);
        return (int)verdict_evidence(verdict);
    }
    ck_assert_uint_gt(verdict_grounds(verdict)->reasons->len, 0);
    return BLOCKED;
}

/* ---- A loop as one group, whose passes run in any order ---- */

enum { REMEDIES = 1, GUARDS = 2 };

static const struct {
    const char *code;
    int allowed, expected;
} loops[] = {
    {EACH_I "a[i] = b[i];", 0, EVIDENCE_PROVED},
    {EACH_I "a[i + 1] = a[i];", REMEDIES | GUARDS, BLOCKED},
    {EACH_I "a[i] = a[i + 1];", REMEDIES | GUARDS, BLOCKED},
    {EACH_I "a[i] = a[i + k];", GUARDS, EVIDENCE_GUARDED},
    {EACH_I "a[i] = a[i + k];", 0, BLOCKED},
    {EACH_I "if (k) a[0] = a[0] * 3 + i; else a[i] = 0;", GUARDS, EVIDENCE_GUARDED},
    {EACH_I "if (b[i] > 9999) a[0] = a[0] * 3 + i;", REMEDIES | GUARDS, BLOCKED},
    {"int s = 0; " EACH_I "s += b[i]; sink = s;", REMEDIES, EVIDENCE_PROVED},
    {"int s = 0; " EACH_I "s += b[i]; sink = s;", 0, BLOCKED},
    {"int s = 0; " EACH_I "a[i] = s += b[i];", REMEDIES | GUARDS, BLOCKED},
    {"int w[2]; " EACH_I "{ w[0] = i; w[1] = 2; a[i] = w[i & 1]; }", REMEDIES, EVIDENCE_PROVED},
    {"int w[2]; " EACH_I "{ w[0] = i; w[1] = 2; a[i] = w[i & 1]; }", 0, BLOCKED},
    {EACH_I "a[i] = rand() & 7;", REMEDIES | GUARDS, BLOCKED},
    {EACH_I "if (b[i] > 9999) puts(\"large\");", REMEDIES | GUARDS, BLOCKED},
    {EACH_I "a[i] = sink;", REMEDIES | GUARDS, BLOCKED},
};

/* The counter's own remedy is all that a loop gets without REMEDIES. */
START_TEST(loop_in_any_order)
{
    static const Proposal whole[MOST_GROUPS] = {{A, 0, false}};
    Region *region = snippet_loop(loops[_i].code);
    Inquiry *inquiry = evidence_open(&snippets.checker, region);
    const Base *counter = snippet_base(region, "i");
    inquiry->may_guard = loops[_i].allowed & GUARDS;
    if (loops[_i].allowed & REMEDIES)
        sharing_of_loop(inquiry, &(Header){.counter = counter->object->variable});
    else
        remedy_apply(inquiry, REMEDY_INDUCTION, counter->accesses, NULL);
    SNIPPET_EXPECT(loops[_i].code, judge(schedule_of(graph_of_loop(inquiry), whole)), loops[_i].expected);
}
END_TEST

/* ---- Statements in groups that wait for each other ---- */

static const char diamond[] = "int x, y, z; { x = a[0]; y = x + 1; z = x * 2; b[0] = y + z; }";
static const char halves[] = "{ " EACH_I "a[i] = 1; " EACH_I "a[n + i] = 2; " EACH_I "b[i] = a[i]; }";
static const char overwritten[] = "{ b[0] = a[0]; a[0] = 1; set(a, 2); }";

static const struct {
    const char *code;
    Proposal groups[MOST_GROUPS];
    int expected;
} blocks[] = {
    {diamond, {{A, 0, false}, {B, A, false}, {C, A, false}, {D, B | C, false}}, EVIDENCE_PROVED},
    {diamond, {{A | B, 0, false}, {C, A, false}, {D, B, false}}, EVIDENCE_PROVED},
    {diamond, {{B, 0, false}, {C, 0, false}}, EVIDENCE_PROVED},
    {diamond, {{A, 0, false}, {B, A, false}, {C, 0, false}, {D, B | C, false}}, BLOCKED},
    {diamond, {{A, 0, false}, {B, A, false}, {C, A, false}, {D, B, false}}, BLOCKED},
    {diamond, {{B, 0, false}, {A, A, false}}, BLOCKED},
    {diamond, {{A | D, 0, false}, {B | C, A, false}}, BLOCKED},
    {halves, {{A | C, 0, false}, {B, 0, false}}, EVIDENCE_PROVED},
    {halves, {{A | B, 0, false}, {C, 0, false}}, BLOCKED},
    {overwritten, {{A, 0, false}, {B, 0, false}}, BLOCKED},
    {overwritten, {{B, 0, false}, {C, 0, false}}, BLOCKED},
    {"{ a[0] = 1; if (k) a[0] = 2; }", {{A, 0, false}, {B, 0, false}}, BLOCKED},
    {"{ a[0] = rand(); b[0] = rand(); }", {{A, 0, false}, {B, 0, false}}, BLOCKED},
    {"{ a[0]++; b[0] = 1; }", {{A, 0, false}, {A | B, 0, false}}, BLOCKED},
};

START_TEST(groups_of_statements)
{
    Inquiry *inquiry = evidence_open(&snippets.checker, snippet_statements(blocks[_i].code));
    PieceGraph *graph = graph_new(inquiry, snippet_block(blocks[_i].code), NULL);
    SNIPPET_EXPECT(blocks[_i].code, judge(schedule_of(graph, blocks[_i].groups)), blocks[_i].expected);
}
END_TEST

/* ---- A variable that two groups use for values of their own ---- */

static const struct {
    const char *code;
    bool can_rename;
} reuses[] = {
    {"int t; { t = a[1]; a[0] = t; t = b[1]; b[0] = t; }", true},
    {"int t; { t = a[1]; a[0] = t; t += b[1]; b[0] = t; }", false},
    {"int t; { t = a[1]; a[0] = t; if (!k) t = b[1]; b[0] = t; }", false},
};

START_TEST(renaming_parts_two_groups)
{
    static const Proposal pairs[MOST_GROUPS] = {{A | B, 0, false}, {C | D, 0, false}};
    Region *region = snippet_statements(reuses[_i].code);
    PieceGraph *graph =
        graph_new(evidence_open(&snippets.checker, region), snippet_block(reuses[_i].code), NULL);
    Schedule *schedule = schedule_of(graph, pairs);
    ck_assert_int_eq(judge(schedule), BLOCKED);
    Remedy *remedy = remedy_rename(graph, graph_usage(graph, snippet_base(region, "t")), A | B);
    SNIPPET_EXPECT(reuses[_i].code, remedy != NULL, reuses[_i].can_rename);
    if (remedy) {
        g_ptr_array_add(schedule->remedies, remedy);
        ck_assert_int_eq(judge(schedule), EVIDENCE_PROVED);
    }
}
END_TEST

/* ---- The statements of a loop's body as stages ---- */

static const char chain[] =
    EACH_I "{ a[i + 1] = a[i] / 2; b[i] = a[i + 1] / 3; third[0] = third[0] / 5 + b[i]; }";
static const char feedback[] = EACH_I "{ a[i] = third[0]; b[i] = a[i] / 3; third[0] = b[i]; }";

static const struct {
    const char *code;
    Proposal groups[MOST_GROUPS];
    int expected;
} stagings[] = {
    {chain, {{A, 0, true}, {B, A, false}, {C, B, true}}, EVIDENCE_PROVED},
    {chain, {{A | B, 0, true}, {C, A, true}}, EVIDENCE_PROVED},
    {chain, {{A, 0, false}, {B, A, false}, {C, B, true}}, BLOCKED},
    {chain, {{A, 0, true}, {B, A, false}, {C, B, false}}, BLOCKED},
    {chain, {{A, 0, true}, {B, 0, false}, {C, B, true}}, BLOCKED},
    {feedback, {{A | B | C, 0, true}}, EVIDENCE_PROVED},
    {feedback, {{A, 0, true}, {B, A, true}, {C, B, true}}, BLOCKED},
};

START_TEST(stages_of_a_loop)
{
    Region *region = snippet_loop(stagings[_i].code);
    Inquiry *inquiry = evidence_open(&snippets.checker, region);
    PieceGraph *graph = graph_new(inquiry, graph_body(region->arena, region->statement), NULL);
    SNIPPET_EXPECT(stagings[_i].code, judge(schedule_of(graph, stagings[_i].groups)), stagings[_i].expected);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("legal");
    SNIPPETS_TEST(tests, loop_in_any_order, loops);
    SNIPPETS_TEST(tests, groups_of_statements, blocks);
    SNIPPETS_TEST(tests, renaming_parts_two_groups, reuses);
    SNIPPETS_TEST(tests, stages_of_a_loop, stagings);
    return snippets_run_suite("legal", tests);
}
