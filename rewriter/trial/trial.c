/* The trial itself, its candidates, and the workspaces in which they take turns. */
#include "trial/state.h"

#include "base/each.h"
#include "base/file.h"
#include "base/scratch.h"
#include "base/progress.h"
#include "trial/load.h"
#include "workspace/inputs.h"

#include <math.h>

/* Timers that slow the original by less than this part are not worth a build to be rid of. */
static const double HARMLESS = 0.01;
/* Until one is measured, a check is taken to cost so many whole builds and so many runs. */
static const double BUILDS_IN_CHECK = 2.5, RUNS_IN_CHECK = 16;

/* A new workspace costs a whole build, and a reused one only what differs. A duel needs two, and a heat
 * may need three. */
static guint most_workspaces(const Trial *trial, Flavour flavour)
{
    const Setup *setup = trial->setup;
    if (flavour != FLAVOUR_OPENMP)
        return 1;
    return setup->build || setup->files[1] || inputs_is_database(setup->files[0]) ? 2 + trial->has_rivals : 6;
}

static bool holds(const Workspace *workspace, const Patch *patch)
{
    g_autofree char *held = patch_fingerprint(workspace->patch), *wanted = patch_fingerprint(patch);
    return strcmp(held, wanted) == 0;
}

static Workspace *choose_workspace(Trial *trial, const Patch *patch, Flavour flavour, bool timed)
{
    Workspace *oldest = NULL;
    guint count = 0;
    EACH (Workspace, workspace, trial->workspaces) {
        if (workspace->flavour != flavour || workspace->timed != timed)
            continue;
        if (holds(workspace, patch))
            return workspace;
        oldest = count++ ? oldest : workspace;
    }
    if (count >= most_workspaces(trial, flavour))
        return oldest;
    return arena_keep(
        trial->arena,
        workspace_new(trial->setup, trial->scratch, (int)trial->workspaces->len, flavour, timed),
        (GDestroyNotify)workspace_free);
}

static Workspace *take_workspace(Trial *trial, BuildOrder version)
{
    const Setup *setup = trial->setup;
    Workspace *workspace = choose_workspace(trial, version.patch, version.flavour,
                                            version.timed && (setup->time_flags || setup->time_build));
    g_ptr_array_remove(trial->workspaces, workspace);
    g_ptr_array_add(trial->workspaces, workspace);
    return workspace;
}

static void note_build(Trial *trial, bool is_fresh, double start)
{
    double *longest = is_fresh ? &trial->build_seconds : &trial->pace.rebuild;
    *longest = MAX(*longest, process_clock() - start);
}

bool trial_build_ahead(Trial *trial, const BuildOrder *versions, size_t count, GError **error)
{
    if (!trial->builds_beside)
        return true;
    g_autoptr(GPtrArray) workspaces = g_ptr_array_new(), patches = g_ptr_array_new();
    bool is_fresh = false;
    for (const BuildOrder *version = versions; version < versions + count; version++) {
        Workspace *workspace = take_workspace(trial, *version);
        is_fresh |= !workspace->view;
        if ((!workspace->view || !holds(workspace, version->patch)) && array_add_once(workspaces, workspace))
            g_ptr_array_add(patches, (gpointer)version->patch);
    }
    double start = process_clock();
    if (workspaces->len < 2)
        return true;
    if (!workspace_build_ahead(workspaces, patches, error))
        return false;
    note_build(trial, is_fresh, start);
    return true;
}

bool trial_build(Trial *trial, const Patch *patch, Flavour flavour, bool timed, Workspace **workspace,
                 Finding *finding, GError **error)
{
    *workspace = take_workspace(trial, (BuildOrder){patch, flavour, timed});
    g_autofree char *failure = NULL;
    bool is_fresh = !(*workspace)->view, is_work = !(*workspace)->built || !holds(*workspace, patch);
    double start = process_clock();
    if (!workspace_build(*workspace, patch, &failure, error))
        return false;
    if (is_work)
        note_build(trial, is_fresh, start);
    const char *how = flavour == FLAVOUR_PLAIN    ? "with its own flags"
                      : flavour == FLAVOUR_OPENMP ? "with -fopenmp"
                                                  : "for the race check";
    if (failure)
        *finding = (Finding){VERDICT_NO_BUILD, arena_printf(trial->arena, "%s, %s", how, failure)};
    return true;
}

Workspace *trial_build_original(Trial *trial, Flavour flavour, bool timed, GError **error)
{
    Workspace *workspace;
    Finding finding = {0};
    const Patch *patch = timed ? trial->original->timed : trial->original->patch;
    if (!trial_build(trial, patch, flavour, timed, &workspace, &finding, error))
        return NULL;
    if (finding.verdict == VERDICT_KEPT)
        return workspace;
    (void)error_fail(error, "the program does not build%s: %s",
                     flavour == FLAVOUR_PLAIN ? "" : ", even with no patch", finding.detail);
    return NULL;
}

void trial_note(Trial *trial, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *note = arena_keep(trial->arena, g_strdup_vprintf(format, arguments), g_free);
    va_end(arguments);
    if (!g_ptr_array_find_with_equal_func(trial->notes, note, g_str_equal, NULL))
        g_ptr_array_add(trial->notes, note);
}

/* ---- Candidates ---- */

static const Patch *keep_patch(Trial *trial, Patch *patch)
{
    return patch ? arena_keep(trial->arena, patch, (GDestroyNotify)patch_free) : NULL;
}

static Candidate *new_candidate(Trial *trial, const Patch *patch)
{
    Candidate *candidate = ARENA_NEW(trial->arena, Candidate);
    *candidate = (Candidate){.patch = patch,
                             .racing = patch,
                             .timed = patch,
                             .samples = arena_list(trial->arena),
                             .rounds = arena_list(trial->arena)};
    return candidate;
}

static Candidate *known_candidate(Trial *trial, const Patch *patch, bool *is_new)
{
    char *fingerprint = arena_keep(trial->arena, patch_fingerprint(patch), g_free);
    *is_new = !g_hash_table_contains(trial->candidates, fingerprint);
    if (*is_new)
        g_hash_table_insert(trial->candidates, fingerprint,
                            new_candidate(trial, keep_patch(trial, patch_copy(patch))));
    return g_hash_table_lookup(trial->candidates, fingerprint);
}

/* For its choices, and for the Suggestions in `regions`. Where a timer would stand in text that a choice
 * replaces, the candidate goes without timers. */
static void add_timers(Trial *trial, Candidate *candidate, const GPtrArray *choices, const GPtrArray *regions,
                       bool is_survey)
{
    g_autoptr(Edits) edits = edits_new();
    g_autoptr(GPtrArray) all =
        regions ? g_ptr_array_copy((GPtrArray *)regions, NULL, NULL) : g_ptr_array_new();
    EACH (const Choice, choice, choices)
        g_ptr_array_add(all, (gpointer)choice->suggestion);
    timers_open(trial->timers, all, is_survey, edits);
    EACH (const Choice, choice, choices)
        emit_choice(choice, EMIT_PATCH, edits);
    timers_close(trial->timers, all, is_survey, edits);
    const Patch *timed = keep_patch(trial, patch_from_edits(edits, NULL));
    candidate->timed = timed ? timed : candidate->patch;
}

/* Candidates with the same streams share one patch, and so its runs. NULL where none is reseeded. */
static const Patch *reseeded_original(Trial *trial, const GPtrArray *choices)
{
    g_autoptr(Edits) edits = edits_new();
    bool is_reseeded = false, is_new;
    EACH (const Choice, choice, choices)
        is_reseeded |= emit_reseeded_original(choice->suggestion, edits);
    g_autoptr(Patch) patch = is_reseeded ? patch_from_edits(edits, NULL) : NULL;
    return patch ? known_candidate(trial, patch, &is_new)->patch : NULL;
}

Candidate *trial_candidate(Trial *trial, const GPtrArray *choices)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Patch) patch = patch_from_choices(choices, EMIT_PATCH, &error);
    g_autoptr(Patch) racing = patch ? patch_from_choices(choices, EMIT_RACE_CHECK, &error) : NULL;
    if (!racing) {
        Candidate *faulty = new_candidate(trial, trial->original->patch);
        faulty->finding = (Finding){VERDICT_NO_BUILD, arena_strdup(trial->arena, error->message)};
        return faulty;
    }
    bool is_new;
    Candidate *candidate = known_candidate(trial, patch, &is_new);
    if (!is_new)
        return candidate;
    candidate->racing = keep_patch(trial, g_steal_pointer(&racing));
    candidate->reseeded = reseeded_original(trial, choices);
    EACH (const Choice, choice, choices)
        if (choice->suggestion->reorders_fp)
            candidate->leeway = LEEWAY_ROUNDING;
    if (trial->timers)
        add_timers(trial, candidate, choices, NULL, false);
    return candidate;
}

static bool has_directive(const Patch *patch, const char *words)
{
    g_autofree char *pattern = g_strdup_printf("\\bomp\\b(.|\\\\\\r?\\n)*\\b(%s)\\b", words);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    EACH (const Change, change, patch->changes)
        if (change->after && g_regex_match_full(regex, g_bytes_get_data(change->after, NULL),
                                                (gssize)g_bytes_get_size(change->after), 0, 0, NULL, NULL))
            return true;
    return false;
}

Candidate *trial_candidate_of_patch(Trial *trial, const Patch *patch)
{
    bool is_new;
    Candidate *candidate = known_candidate(trial, patch, &is_new);
    /* The text does not tell the type of what is summed. */
    if (!trial->setup->exact_fp && has_directive(patch, "reduction|atomic|critical"))
        candidate->leeway = LEEWAY_ROUNDING;
    candidate->given = true;
    candidate->foreign = has_directive(patch, "parallel");
    return candidate;
}

/* ---- The trial ---- */

static Result *run_untimed(Trial *trial, const Baseline *baseline, Workspace *workspace, double limit,
                           GError **error)
{
    Run run = baseline_run(trial, baseline, trial->setup->threads, NULL, limit);
    return result_run(workspace, &run, error);
}

/* The second run of each command comes at once, since a patch will take this build's place. */
static bool run_original(Trial *trial, GError **error)
{
    progress("building and running the original");
    Load before = load_now();
    Workspace *workspace = trial_build_original(trial, FLAVOUR_PLAIN, false, error);
    if (!workspace)
        return false;
    trial->builds_beside = view_is_confined(workspace->view) && load_left_room(before);
    for (char **command = trial->setup->runs; *command; command++) {
        Baseline *baseline = ARENA_NEW(trial->arena, Baseline);
        baseline->command = *command;
        g_ptr_array_add(trial->runs, baseline);
        if (!baseline_start(trial, baseline, workspace, run_untimed, error) ||
            (!trial->setup->check &&
             !baseline_relearn(trial, baseline, baseline->references->pdata[0], error)))
            return false;
        trial->pace.runs += expectation_result(baseline->expectation)->outcome->seconds;
    }
    return true;
}

Trial *trial_new(const Setup *setup, GError **error)
{
    char *scratch = workspace_make_scratch(setup, error);
    if (!scratch)
        return NULL;
    Arena *arena = arena_new();
    g_autoptr(Trial) trial = ARENA_NEW(arena, Trial);
    const char *timed = setup->time ? setup->time : setup->runs[g_strv_length(setup->runs) - 1];
    Setup *own = ARENA_NEW(arena, Setup);
    *own = *setup;
    if (!setup->launcher)
        own->threads = MIN(setup->threads, MAX(load_processors(), 2));
    *trial = (Trial){.arena = arena,
                     .setup = own,
                     .wanted_threads = setup->threads,
                     .scratch = scratch,
                     .workspaces = arena_list(arena),
                     .candidates = arena_keep(arena, g_hash_table_new(g_str_hash, g_str_equal),
                                              (GDestroyNotify)g_hash_table_unref),
                     .runs = arena_list(arena),
                     .timed = {.command = timed, .timed = true},
                     .notes = arena_list(arena),
                     .epoch = g_get_real_time() / G_USEC_PER_SEC,
                     .deadline = setup->budget > 0 ? process_clock() + setup->budget : INFINITY};
    /* __DATE__ and __TIME__ are then the same in every build. */
    g_setenv("SOURCE_DATE_EPOCH", arena_printf(arena, "%" G_GINT64_FORMAT, trial->epoch), FALSE);
    g_autoptr(Patch) none = patch_new();
    trial->original = trial_candidate_of_patch(trial, none);
    trial->original->checked = true;
    return run_original(trial, error) ? g_steal_pointer(&trial) : NULL;
}

void trial_free(Trial *trial)
{
    g_autofree char *scratch = trial->scratch;
    arena_free(trial->arena);
    scratch_remove(scratch);
}

void trial_unwatch(Trial *trial)
{
    if (!trial->timers)
        return;
    GHashTableIter each;
    g_hash_table_iter_init(&each, trial->candidates);
    for (Candidate *candidate; g_hash_table_iter_next(&each, NULL, (void **)&candidate);) {
        candidate->timed = candidate->patch;
        g_ptr_array_set_size(candidate->rounds, 0);
        /* The original's still serve as estimates. */
        if (candidate != trial->original)
            g_ptr_array_set_size(candidate->samples, 0);
    }
    trial->timers = NULL;
}

static bool build_watched(Trial *trial, const Plan *plan, const GPtrArray *suggestions, bool is_coarse,
                          GError **error)
{
    Timers *timers = timers_new(plan, suggestions, is_coarse, error);
    if (!timers)
        return false;
    trial->timers = arena_keep(trial->arena, timers, (GDestroyNotify)timers_free);
    add_timers(trial, trial->original, NULL, suggestions, true);
    return timing_build(trial, trial->original, error);
}

/* A pragma of the user's may allow nothing between it and its loop. */
bool trial_watch(Trial *trial, const Plan *plan, const GPtrArray *suggestions, GError **error)
{
    const Candidate *original = trial->original;
    if (!build_watched(trial, plan, suggestions, false, error))
        return false;
    bool is_refused = !candidate_has_timers(original) && !original->finding.verdict;
    return (!is_refused || build_watched(trial, plan, suggestions, true, error)) &&
           timing_prepare(trial, error);
}

void trial_narrow(Trial *trial, const GPtrArray *suggestions)
{
    const Sample *survey = timing_best(trial->original);
    if (survey && survey->readings &&
        timers_waste(trial->timers, survey->readings, suggestions) > HARMLESS * survey->seconds)
        add_timers(trial, trial->original, NULL, suggestions, false);
}

Candidate *trial_original(Trial *trial)
{
    return trial->original;
}

const GPtrArray *trial_notes(Trial *trial)
{
    EACH (const Baseline, baseline, trial->runs)
        baseline_note(trial, baseline);
    baseline_note(trial, &trial->timed);
    return trial->notes;
}

double trial_clock(const Trial *trial)
{
    return process_clock() - trial->lost_seconds;
}

void trial_move_deadline(Trial *trial, double seconds)
{
    trial->deadline += seconds;
}

double trial_seconds_left(const Trial *trial)
{
    return trial->deadline - process_clock();
}

Pace trial_pace(const Trial *trial)
{
    Pace pace = trial->pace;
    if (pace.rebuild <= 0)
        pace.rebuild = trial->build_seconds;
    if (pace.check <= 0)
        pace.check = BUILDS_IN_CHECK * trial->build_seconds + RUNS_IN_CHECK * pace.runs;
    return pace;
}

int trial_threads(const Trial *trial)
{
    return trial->setup->threads;
}

const char *trial_looseness(Trial *trial, const Candidate *candidate)
{
    const Setup *setup = trial->setup;
    if (setup->check)
        return arena_printf(trial->arena, "results are not compared, but judged by `%s'", setup->check);
    if (candidate->reseeded)
        return "the random numbers change (--reseed), so results are compared with those of the sequential "
               "program with the same streams";
    if (setup->tolerance.given)
        return arena_printf(trial->arena,
                            "numbers are compared within a tolerance of %g relative or %g absolute",
                            setup->tolerance.relative, setup->tolerance.absolute);
    if (candidate->leeway == LEEWAY_NONE)
        return NULL;
    return arena_printf(
        trial->arena,
        "floating-point sums may be reordered, so numbers with a fraction or an exponent are compared "
        "within a tolerance of 1e-9 relative or one unit in the last of six or more digits%s (--exact-fp "
        "forbids "
        "that)",
        trial->rounding_moves ? ", or by how far they move when the original rounds up or down" : "");
}

bool candidate_has_timers(const Candidate *candidate)
{
    return candidate->timed != candidate->patch;
}

size_t candidate_size(const Candidate *candidate)
{
    size_t before = 0, after = 0;
    EACH (const Change, change, candidate->patch->changes) {
        before += change->before ? g_bytes_get_size(change->before) : 0;
        after += change->after ? g_bytes_get_size(change->after) : 0;
    }
    return after - MIN(before, after);
}
