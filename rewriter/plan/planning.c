/* Makes the plan from the findings of all subjects. Each is first planned alone, by a worker or in an earlier
 * command. Then the findings join a ledger, the hottest first. The few that do not fit there are made again,
 * starting from the ledger. */
#include "plan/findings.h"

#include "base/each.h"
#include "base/limits.h"
#include "base/workers.h"
#include "facts/summarize.h"
#include "plan/draft.h"
#include "plan/kept.h"
#include "profile/profile.h"

typedef struct {
    const GPtrArray *instances; /* Function, the hottest first */
    guint number;               /* the same under any --only */
    double share;               /* of the work, over all of them */
    int nodes;                  /* its part of LIMIT_PROGRAM_NODES */
    bool is_emitted;            /* an outline will not do */
} Subject;

/* One way to plan a subject. */
typedef struct {
    const Subject *subject;
    const Findings *ledger; /* to start from; or NULL */
    bool assumes;           /* it heeds --assume */
} Start;

struct Planning {
    Plan *plan;
    GPtrArray *all; /* Subject, the hottest first */
    GHashTable *instances;
    Routines *routines; /* the model for those of each subject */
    Project *project;
    Outliner outliner;
    Kept *kept;
    GHashTable *outlined, *whole; /* the name of a Start, to its Findings */
    GPtrArray *missing;           /* Subject: the workers' jobs */
    bool is_refuted;              /* a subject has given other findings than were kept */
};

/* ---- One subject ---- */

static const char *name_of(Planning *planning, Start start)
{
    Plan *plan = planning->plan;
    GString *name = arena_text(plan->arena);
    g_string_printf(name, "%u", start.subject->number);
    for (char **id = start.assumes ? plan->options.assume : NULL; id && *id; id++)
        g_string_append_printf(name, " %s", *id);
    if (!start.ledger)
        return name->str;
    Findings shared = {.thread_homes = start.ledger->thread_homes,
                       .deepest_stack = start.ledger->deepest_stack};
    g_autoptr(GBytes) bytes = outline_write(&planning->outliner, &shared);
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_MD5);
    g_checksum_update(digest, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
    EACH (Suggestion, suggestion, start.ledger->suggestions)
        g_checksum_update(digest, (const guchar *)suggestion->id, -1);
    return g_string_append(g_string_append(name, " after "), g_checksum_get_string(digest))->str;
}

/* What all subjects need. It comes before the fork, so that the workers share it. */
static void prepare(Planning *planning)
{
    Plan *plan = planning->plan;
    if (!planning->routines->outside)
        planning->routines->outside =
            outside_new(plan->arena, plan->program, plan->sources, planning->project);
}

static Findings *plan_subject(Planning *planning, Start start, Arena *arena)
{
    prepare(planning);
    g_autoptr(Routines) routines = routines_apart(planning->routines);
    routines->node_count = MAX(limit(LIMIT_ALL_NODES) - start.subject->nodes, 0);
    Findings *findings = findings_new(arena);
    if (start.ledger)
        ledger_add(findings, start.ledger);
    g_ptr_array_set_size(findings->blocked, 0);
    guint earlier = findings->suggestions->len;
    Plan plan = *planning->plan;
    plan.arena = arena;
    plan.suggestions = findings->suggestions;
    plan.blocked = findings->blocked;
    plan.options.assume = start.assumes ? plan.options.assume : NULL;
    Checker checker = {.arena = arena,
                       .program = plan.program,
                       .sources = plan.sources,
                       .routines = routines,
                       .exact_fp = plan.options.exact_fp,
                       .reorder_fp = plan.options.reorder_fp,
                       .thread_homes = findings->thread_homes,
                       .thread_bytes = ledger_thread_bytes(findings),
                       .deepest_stack = findings->deepest_stack};
    instances_plan(&(Planner){.plan = &plan,
                              .arena = arena,
                              .checker = &checker,
                              .instances = planning->instances,
                              .deepest_stack = &findings->deepest_stack},
                   start.subject->instances);
    g_ptr_array_remove_range(findings->suggestions, 0, earlier);
    EACH (Suggestion, suggestion, findings->suggestions)
        suggestion->preview =
            arena_keep(arena, plan.options.preview(suggestion), (GDestroyNotify)g_bytes_unref);
    return findings;
}

/* For kept_add. All else that it made is freed. */
static GBytes *plan_for_outline(Planning *planning, Start start)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GBytes) outline = outline_write(&planning->outliner, plan_subject(planning, start, arena));
    sources_let_go(planning->plan->sources);
    return kept_pack(planning->kept, outline);
}

static const Findings *plan_whole(Planning *planning, Start start, const char *name)
{
    Plan *plan = planning->plan;
    Findings *findings =
        plan_subject(planning, start, arena_keep(plan->arena, arena_new(), (GDestroyNotify)arena_free));
    sources_hold(plan->sources);
    g_hash_table_insert(planning->whole, (char *)name, findings);
    g_autoptr(GBytes) outline = outline_write(&planning->outliner, findings);
    GBytes *known = kept_find(planning->kept, name);
    if (known) {
        planning->is_refuted |= !g_bytes_equal(known, outline);
    } else {
        g_autoptr(GBytes) packed = kept_pack(planning->kept, outline);
        kept_add(planning->kept, name, packed);
    }
    return findings;
}

static const Findings *findings_of(Planning *planning, Start start, bool is_whole)
{
    const char *name = name_of(planning, start);
    const Findings *findings = g_hash_table_lookup(planning->whole, name);
    if (findings || is_whole)
        return findings ? findings : plan_whole(planning, start, name);
    if (!kept_find(planning->kept, name)) {
        g_autoptr(GBytes) packed = plan_for_outline(planning, start);
        kept_add(planning->kept, name, packed);
    }
    if (!g_hash_table_contains(planning->outlined, name))
        g_hash_table_insert(
            planning->outlined, (char *)name,
            outline_read(&planning->outliner, planning->plan->arena, kept_find(planning->kept, name)));
    return g_hash_table_lookup(planning->outlined, name);
}

/* ---- All subjects ---- */

static GBytes *do_job(guint index, void *data)
{
    Planning *planning = data;
    return plan_for_outline(planning, (Start){.subject = planning->missing->pdata[index]});
}

static const Unit *unit_of(const Subject *subject)
{
    return ((const Function *)subject->instances->pdata[0])->unit;
}

static int by_rank_of_unit(gconstpointer a, gconstpointer b, gpointer ranks)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(ranks, unit_of(*(Subject *const *)a))) -
           GPOINTER_TO_INT(g_hash_table_lookup(ranks, unit_of(*(Subject *const *)b)));
}

/* Only a few syntax trees are kept at a time, so in any other order a unit is parsed again and again. */
static void group_by_unit(GPtrArray *subjects)
{
    g_autoptr(GHashTable) ranks = g_hash_table_new(NULL, NULL);
    EACH (Subject, subject, subjects)
        if (!g_hash_table_contains(ranks, unit_of(subject)))
            g_hash_table_insert(ranks, (void *)unit_of(subject), GINT_TO_POINTER(g_hash_table_size(ranks)));
    g_ptr_array_sort_with_data(subjects, by_rank_of_unit, ranks);
}

/* Plans each subject of which nothing is kept. Those that are likely to be emitted stay in this process. */
static void gather(Planning *planning)
{
    g_autoptr(GPtrArray) own = g_ptr_array_new(), missing = planning->missing = g_ptr_array_new();
    EACH (Subject, subject, planning->all) {
        const char *name = name_of(planning, (Start){.subject = subject});
        if (!kept_find(planning->kept, name) && !g_hash_table_contains(planning->whole, name))
            g_ptr_array_add(subject->share >= planning->plan->options.emitted_share ? own : missing, subject);
    }
    if (!own->len && !missing->len)
        return;
    /* Many programs have most of their work in one unit, whose tree the workers then share. */
    prepare(planning);
    source_definition(planning->plan->sources, ((Subject *)planning->all->pdata[0])->instances->pdata[0],
                      NULL);
    sources_let_go(planning->plan->sources);
    group_by_unit(missing);
    Workers *workers = workers_start(missing->len, missing->len - !own->len, do_job, planning);
    EACH (Subject, subject, own)
        findings_of(planning, (Start){.subject = subject}, true);
    g_autoptr(GPtrArray) results = workers_finish(workers);
    for (guint i = 0; i < missing->len; i++)
        kept_add(planning->kept, name_of(planning, (Start){.subject = missing->pdata[i]}), results->pdata[i]);
}

static bool is_assumed(const Findings *findings, char **assume)
{
    EACH (Suggestion, suggestion, findings->suggestions)
        if (assume && g_strv_contains((const char *const *)assume, suggestion->id))
            return true;
    return false;
}

static void join(Planning *planning, const Subject *subject, Findings *ledger)
{
    Start start = {.subject = subject};
    const Findings *findings = findings_of(planning, start, false);
    start.assumes = is_assumed(findings, planning->plan->options.assume);
    if (start.assumes)
        findings = findings_of(planning, start, false);
    if (!ledger_accepts(ledger, findings))
        start = (Start){subject, ledger, true};
    findings = findings_of(planning, start, subject->is_emitted);
    /* What was just found counts, and not what was kept. */
    if (!start.ledger && !ledger_accepts(ledger, findings))
        findings = findings_of(planning, (Start){subject, ledger, true}, subject->is_emitted);
    ledger_add(ledger, findings);
}

static int by_share(gconstpointer a, gconstpointer b)
{
    double first = (*(Blocked *const *)a)->share, second = (*(Blocked *const *)b)->share;
    return (first < second) - (first > second);
}

static void assemble(Planning *planning)
{
    Plan *plan = planning->plan;
    Findings *ledger = findings_new(plan->arena);
    gather(planning);
    EACH (Subject, subject, planning->all)
        join(planning, subject, ledger);
    plan->suggestions = ledger->suggestions;
    plan->blocked = ledger->blocked;
    g_ptr_array_sort_with_data(plan->suggestions, suggestions_by_saving,
                               GINT_TO_POINTER(MAX(plan->options.threads, 2)));
    g_ptr_array_sort(plan->blocked, by_share);
    kept_save(planning->kept);
}

static bool is_planned(const Function *function)
{
    return function->calls && !function->is_opaque && function->place.file && !function->place.file->system;
}

/* Subject: those of the whole program, the hottest first. */
static GPtrArray *find_subjects(const Planning *planning)
{
    const Plan *plan = planning->plan;
    GPtrArray *subjects = arena_list(plan->arena);
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) functions = g_ptr_array_copy(plan->program->functions, NULL, NULL);
    g_ptr_array_sort(functions, functions_by_work);
    EACH (Function, function, functions) {
        GPtrArray *instances = g_hash_table_lookup(planning->instances, function);
        if (!is_planned(function) || !g_hash_table_add(listed, instances))
            continue;
        Subject *subject = ARENA_NEW(plan->arena, Subject);
        *subject = (Subject){.instances = instances, .number = subjects->len};
        EACH (Function, instance, instances)
            subject->share = MIN(subject->share + program_share(plan->program, instance->work), 1);
        g_ptr_array_add(subjects, subject);
    }
    return subjects;
}

static bool has_loops(const Subject *subject)
{
    return ((const Function *)subject->instances->pdata[0])->loops->len > 0;
}

/* Half of the nodes go by the work, and half in equal parts, of which a function without loops seldom uses
 * any. The parts are fixed beforehand, so that no subject depends on what another takes. */
static void allot_nodes(const GPtrArray *subjects)
{
    double half = limit(LIMIT_PROGRAM_NODES) / 2.0, shares = 0, takers = 0;
    EACH (Subject, subject, subjects) {
        shares += subject->share;
        takers += has_loops(subject);
    }
    EACH (Subject, subject, subjects)
        subject->nodes = (int)(half / MAX(takers, 1) + half * subject->share / MAX(shares, 1));
}

static bool is_wanted(const Subject *subject, char **only)
{
    EACH (Function, instance, subject->instances)
        if (is_planned(instance) && plan_only_allows(only, instance))
            return true;
    return false;
}

static void list_subjects(Planning *planning)
{
    const GPtrArray *subjects = find_subjects(planning);
    allot_nodes(subjects);
    EACH (Subject, subject, subjects)
        if (is_wanted(subject, planning->plan->options.only))
            g_ptr_array_add(planning->all, subject);
}

static GHashTable *new_table(Arena *arena)
{
    return arena_keep(arena, g_hash_table_new(g_str_hash, g_str_equal), (GDestroyNotify)g_hash_table_unref);
}

static Planning *planning_new(Plan *plan, Routines *routines)
{
    Arena *arena = plan->arena;
    routines->summarize = summarize_routine;
    routines->sources = plan->sources;
    Planning *planning = ARENA_NEW(arena, Planning);
    *planning = (Planning){.plan = plan,
                           .all = arena_list(arena),
                           .instances = instances_find(arena, plan->program),
                           .routines = arena_keep(arena, routines, (GDestroyNotify)routines_free),
                           .project = project_read(arena, plan->program),
                           .outliner = {numbering_new(arena, plan->program), plan->sources},
                           .outlined = new_table(arena),
                           .whole = new_table(arena)};
    planning->kept = kept_open(plan, planning->project, routines->effects_text);
    list_subjects(planning);
    return planning;
}

static bool check_assumed(const Plan *plan, GError **error)
{
    for (char **id = plan->options.assume; id && *id; id++)
        if (!plan_find(plan, *id))
            return error_fail(error, "--assume %s: no suggestion has that ID; `parrewrite report' lists them",
                              *id);
    return true;
}

Plan *plan_make(const Program *program, const PlanOptions *options, GError **error)
{
    Routines *routines = plan_check_only(program, options->only, error)
                             ? routines_new(program, options->effects, error)
                             : NULL;
    if (!routines)
        return NULL;
    Arena *arena = arena_new();
    g_autoptr(Plan) plan = ARENA_NEW(arena, Plan);
    *plan = (Plan){.arena = arena,
                   .program = program,
                   .sources = arena_keep(arena, sources_new(program), (GDestroyNotify)sources_free),
                   .options = *options};
    plan->planning = planning_new(plan, routines);
    assemble(plan->planning);
    return check_assumed(plan, error) ? g_steal_pointer(&plan) : NULL;
}

bool plan_complete(Plan *plan, const GPtrArray *suggestions)
{
    Planning *planning = plan->planning;
    bool has_outline = false, was_refuted = planning->is_refuted;
    EACH (Suggestion, suggestion, suggestions) {
        const GPtrArray *instances = g_hash_table_lookup(planning->instances, suggestion->function);
        has_outline |= suggestion->is_outline;
        EACH (Subject, subject, planning->all)
            subject->is_emitted |= subject->instances == instances;
    }
    if (has_outline)
        assemble(planning);
    /* Then the key has missed a change, and the other outlines are no better. */
    if (planning->is_refuted && !was_refuted) {
        g_debug("the kept analysis is refuted");
        kept_clear(planning->kept);
        g_hash_table_remove_all(planning->outlined);
        assemble(planning);
    }
    return has_outline;
}

void plan_free(Plan *plan)
{
    arena_free(plan->arena);
}
