/* The reference runs first, for its output at each size. Then every cell gets one run in each round, so
 * that a slow spell of the machine hits all alike. The leaders end with more rounds among themselves. */
#include "variants/study.h"

#include "base/each.h"
#include "base/file.h"
#include "base/scratch.h"
#include "base/progress.h"
#include "variants/accuracy.h"
#include "variants/harness.h"
#include "variants/runlog.h"
#include "base/samples.h"

#include <math.h>

enum { FINALISTS = 6, FINAL_ROUNDS = 7, MOST_CELLS = 1000000, BATCHES_A_JOB = 4 };

/* Without --timeout, a run hangs when it takes this many times the reference's, and these seconds. */
static const double HANG_FACTOR = 30, HANG_SECONDS = 5, REFERENCE_SECONDS = 600;

/* What the reference did at one size. */
typedef struct {
    const GString *output;
    double limit;
} Expected;

typedef struct {
    Study *study;
    View *view;
    Harness *harness;
    RunLog *runlog;
    GHashTable *expected;     /* a size to its Expected */
    GHashTable *fingerprints; /* Entry to char */
    double deadline;
} Runner;

typedef struct {
    Entry *entry;
    Cell *cell;
} Job;

static void label_entry(Arena *arena, const StudyRules *rules, Entry *entry)
{
    GString *label = g_string_new(entry->variant->name);
    const char *parts[] = {rules->compilers->len > 1 ? entry->compiler : NULL,
                           rules->flag_sets->len > 1 ? entry->flags : NULL,
                           rules->precisions->len > 1 ? entry->precision : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i])
            g_string_append_printf(label, " %s", parts[i]);
    entry->label = arena_keep(arena, g_string_free(label, FALSE), g_free);
}

static void add_entry(Study *study, Entry model)
{
    Entry *entry = ARENA_NEW(study->arena, Entry);
    *entry = model;
    if (!*entry->compiler)
        entry->compiler =
            entry->variant->cxx || template_path_is_cxx(study->rules->driver) ? CUTASK_CXX : CUTASK_CC;
    label_entry(study->arena, study->rules, entry);
    entry->cells = arena_list(study->arena);
    EACH (const char, size, study->rules->sizes)
        EACH (const char, threads, study->rules->threads) {
            Cell *cell = ARENA_NEW(study->arena, Cell);
            *cell = (Cell){size, threads, samples_new(study->arena), NAN, STATUS_OK, NULL};
            g_ptr_array_add(entry->cells, cell);
        }
    g_ptr_array_add(study->entries, entry);
}

static bool add_entries(Study *study, const GPtrArray *variants, GError **error)
{
    const StudyRules *rules = study->rules;
    if ((double)variants->len * rules->compilers->len * rules->flag_sets->len * rules->precisions->len *
            rules->sizes->len * rules->threads->len >
        MOST_CELLS)
        return error_fail(error, "that makes more than %d measurements; ask for fewer", MOST_CELLS);
    EACH (const Variant, variant, variants)
        EACH (const char, compiler, rules->compilers)
            EACH (const char, flags, rules->flag_sets)
                EACH (const char, precision, rules->precisions)
                    add_entry(study, (Entry){.variant = variant,
                                             .compiler = compiler,
                                             .flags = flags,
                                             .precision = precision});
    return true;
}

static const char *describe(Arena *arena, const Outcome *outcome)
{
    g_autofree char *text = outcome_describe(outcome);
    return arena_keep(arena, g_utf8_make_valid(text, -1), g_free);
}

static bool has_failed(const Entry *entry)
{
    EACH (const Cell, cell, entry->cells)
        if (cell->status != STATUS_OK)
            return true;
    return false;
}

static bool out_of_time(const Runner *runner)
{
    return runner->study->out_of_time |= process_clock() > runner->deadline;
}

/* A failed build is not stored: it is cheap to try again, and its cause may lie outside the fingerprint. */
static bool build_entries(Runner *runner, const GPtrArray *entries, GError **error)
{
    g_autofree Command *commands = g_new0(Command, entries->len);
    for (guint i = 0; i < entries->len; i++) {
        Entry *entry = entries->pdata[i];
        if (!(commands[i].shell = harness_build_command(runner->harness, entry, &entry->program, error)))
            return false;
    }
    g_autoptr(GPtrArray) outcomes =
        view_run_all(runner->view, commands, entries->len, (int)g_get_num_processors(), true, NULL, error);
    for (guint i = 0; outcomes && i < entries->len; i++) {
        Cell *cell = ((Entry *)entries->pdata[i])->cells->pdata[0];
        if (outcome_succeeded(outcomes->pdata[i]))
            continue;
        cell->status = STATUS_NO_BUILD;
        cell->detail = arena_printf(runner->study->arena, "the compiler %s",
                                    describe(runner->study->arena, outcomes->pdata[i]));
    }
    return outcomes != NULL;
}

/* Builds the programs of the jobs from `first` on that have none, a few for each processor. */
static bool build_ahead(Runner *runner, const GArray *jobs, guint first, guint least, GError **error)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    guint most = BATCHES_A_JOB * g_get_num_processors();
    for (guint i = first; i < jobs->len; i++) {
        Entry *entry = g_array_index(jobs, Job, i).entry;
        if (i >= first + least && (entries->len == 0 || entries->len >= most))
            break;
        if (!entry->program)
            array_add_once(entries, entry);
    }
    return entries->len == 0 || build_entries(runner, entries, error);
}

static Command command_of(const Runner *runner, Arena *arena, Job job, double limit)
{
    const StudyRules *rules = runner->study->rules;
    const char **argv = ARENA_ARRAY(arena, const char *, 3),
               **environment = ARENA_ARRAY(arena, const char *, 2);
    argv[0] = job.entry->program;
    argv[1] = job.cell->size;
    environment[0] = arena_printf(arena, "OMP_NUM_THREADS=%s", job.cell->threads);
    return (Command){.argv = argv,
                     .environment = environment,
                     .limit = rules->setup->timeout > 0 ? rules->setup->timeout : limit};
}

/* Judges all but the output. */
static Record record_of(Arena *arena, const Cell *cell, const Outcome *outcome)
{
    double seconds = harness_seconds(outcome);
    if (outcome_succeeded(outcome) && seconds > 0)
        return (Record){STATUS_OK, seconds, NAN, NULL};
    Status status = outcome->timed_out         ? STATUS_TIMEOUT
                    : outcome_crashed(outcome) ? STATUS_CRASH
                                               : STATUS_FAILS;
    const char *cause =
        outcome_succeeded(outcome) ? "never returns from a call of VARIANT" : describe(arena, outcome);
    return (Record){
        status, 0, NAN,
        arena_printf(arena, "at size %s with OMP_NUM_THREADS=%s, it %s", cell->size, cell->threads, cause)};
}

static void enter_record(Cell *cell, const Record *record)
{
    if (record->status == STATUS_OK) {
        samples_add(cell->seconds, record->seconds);
        cell->error = fmax(cell->error, record->error);
    } else {
        cell->status = record->status;
        cell->detail = record->detail;
    }
}

/* Leaves a failure in the entry's cells. */
static bool try_reference(Runner *runner, Entry *entry, GError **error)
{
    Study *study = runner->study;
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, entry);
    if (!build_entries(runner, alone, error))
        return false;
    for (guint size = 0; size < study->rules->sizes->len && !has_failed(entry); size++) {
        Cell *cell = study_cell(study, entry, size, 0);
        Command command = command_of(runner, study->arena, (Job){entry, cell}, REFERENCE_SECONDS);
        GPtrArray *outcomes = view_run_all(runner->view, &command, 1, 1, false, NULL, error);
        if (!outcomes)
            return false;
        arena_keep(study->arena, outcomes, (GDestroyNotify)g_ptr_array_unref);
        const Outcome *outcome = outcomes->pdata[0];
        Record record = record_of(study->arena, cell, outcome);
        if (record.status != STATUS_OK)
            enter_record(cell, &record);
        Expected *expected = ARENA_NEW(study->arena, Expected);
        *expected = (Expected){outcome->out, MAX(HANG_SECONDS, HANG_FACTOR * outcome->seconds)};
        g_hash_table_insert(runner->expected, (char *)cell->size, expected);
    }
    study->reference = has_failed(entry) ? NULL : entry;
    return true;
}

static int precision_rank(const char *precision)
{
    static const char *const WIDER[] = {"float", "double", "long double", "_Float128", "__float128"};
    for (size_t i = 0; i < G_N_ELEMENTS(WIDER); i++)
        if (strcmp(precision, WIDER[i]) == 0)
            return (int)i;
    return -1;
}

static const char *widest_precision(const StudyRules *rules)
{
    const char *widest = rules->precisions->pdata[0];
    EACH (const char, precision, rules->precisions)
        if (precision_rank(precision) > precision_rank(widest))
            widest = precision;
    return widest;
}

static bool choose_reference(Runner *runner, GError **error)
{
    Study *study = runner->study;
    const char *name = study->rules->reference, *precision = widest_precision(study->rules);
    const Entry *first = NULL;
    EACH (Entry, entry, study->entries) {
        if (entry->precision != precision || (name && strcmp(entry->variant->name, name) != 0))
            continue;
        first = first ? first : entry;
        if (!try_reference(runner, entry, error))
            return false;
        if (study->reference)
            return true;
    }
    if (!first)
        return error_usage(error, "--reference: no variant is named `%s'", name);
    study_rank(study);
    return error_fail(error, "%s; %s: %s", name ? "the reference does not work" : "no variant works",
                      first->label, first->detail);
}

/* Names all that a run's record depends on. The caller frees it. */
static char *key_of(const Runner *runner, Job job)
{
    const StudyRules *rules = runner->study->rules;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s %s %s %s %g %s", (char *)g_hash_table_lookup(runner->fingerprints, job.entry),
                    (char *)g_hash_table_lookup(runner->fingerprints, runner->study->reference),
                    job.cell->size, job.cell->threads, rules->setup->timeout,
                    rules->setup->launcher ? rules->setup->launcher : "");
    EACH (const GRegex, regex, rules->ignore)
        g_string_append_printf(text, "\n%s", g_regex_get_pattern(regex));
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
}

static bool recall_runs(Runner *runner, GError **error)
{
    Study *study = runner->study;
    EACH (Entry, entry, study->entries) {
        const char *fingerprint = harness_fingerprint(runner->harness, entry, error);
        if (!fingerprint)
            return false;
        g_hash_table_insert(runner->fingerprints, entry, (char *)fingerprint);
    }
    EACH (Entry, entry, study->entries)
        EACH (Cell, cell, entry->cells) {
            g_autofree char *key = key_of(runner, (Job){entry, cell});
            EACH (const Record, record, runlog_find(runner->runlog, key)) {
                enter_record(cell, record);
                study->stored_runs++;
            }
        }
    return true;
}

static bool finish_job(Runner *runner, Job job, const Outcome *outcome, GError **error)
{
    Study *study = runner->study;
    const Expected *expected = g_hash_table_lookup(runner->expected, job.cell->size);
    Record record = record_of(study->arena, job.cell, outcome);
    if (record.status == STATUS_OK)
        record.error = accuracy_error(outcome->out, expected->output, study->rules->ignore);
    enter_record(job.cell, &record);
    study->new_runs++;
    g_autofree char *key = key_of(runner, job);
    return runlog_add(runner->runlog, key, &record, error);
}

static bool run_batch(Runner *runner, const Job *jobs, guint count, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Command *commands = ARENA_ARRAY(arena, Command, count);
    Job *started = ARENA_ARRAY(arena, Job, count);
    guint used = 0;
    for (const Job *job = jobs; job < jobs + count; job++) {
        const Expected *expected = g_hash_table_lookup(runner->expected, job->cell->size);
        if (has_failed(job->entry))
            continue;
        started[used] = *job;
        commands[used++] = command_of(runner, arena, *job, expected->limit);
    }
    g_autoptr(GPtrArray) outcomes =
        view_run_all(runner->view, commands, used, runner->study->rules->setup->jobs, false, NULL, error);
    for (guint i = 0; outcomes && i < used; i++)
        if (!finish_job(runner, started[i], outcomes->pdata[i], error))
            return false;
    return outcomes != NULL;
}

/* An interrupt loses one batch at most. */
static bool run_jobs(Runner *runner, const GArray *jobs, GError **error)
{
    int parallel = runner->study->rules->setup->jobs;
    guint batch = parallel > 1 ? BATCHES_A_JOB * parallel : 1;
    for (guint first = 0; first < jobs->len && !out_of_time(runner); first += batch)
        if (!build_ahead(runner, jobs, first, batch, error) ||
            !run_batch(runner, &g_array_index(jobs, Job, first), MIN(batch, jobs->len - first), error))
            return false;
    return true;
}

/* Gives one more run to each cell that has fewer than `round`; to a finalist, at its best thread count. */
static bool run_round(Runner *runner, const GPtrArray *entries, guint round, GError **error)
{
    const StudyRules *rules = runner->study->rules;
    g_autoptr(GArray) jobs = g_array_new(FALSE, FALSE, sizeof(Job));
    for (guint index = 0; index < rules->sizes->len * rules->threads->len; index++)
        EACH (Entry, entry, entries) {
            Job job = {entry, entry->cells->pdata[index]};
            if (job.cell->seconds->len < round && !has_failed(entry) &&
                (!entry->finalist || index % rules->threads->len == entry->best_threads))
                g_array_append_val(jobs, job);
        }
    if (jobs->len > 0 && !out_of_time(runner))
        progress("round %u%s: %u runs", round, round > (guint)rules->repeat ? ", for the leaders" : "",
                 jobs->len);
    return run_jobs(runner, jobs, error);
}

/* The best of many noisy times is partly luck, so the leaders run again. */
static bool run_finals(Runner *runner, GError **error)
{
    Study *study = runner->study;
    g_autoptr(GPtrArray) finalists = g_ptr_array_new();
    study_rank(study);
    EACH (Entry, entry, study->entries)
        if (entry->status == STATUS_OK && finalists->len < FINALISTS) {
            entry->finalist = true;
            g_ptr_array_add(finalists, entry);
        }
    for (int round = 1; finalists->len > 1 && round <= FINAL_ROUNDS; round++)
        if (!run_round(runner, finalists, study->rules->repeat + round, error))
            return false;
    study_rank(study);
    return true;
}

static bool measure(Runner *runner, const char *scratch, GError **error)
{
    Study *study = runner->study;
    const char *top = arena_printf(study->arena, "%s/view", scratch);
    g_autoptr(View) view = view_new(study->rules->setup, top, error);
    if (!view)
        return false;
    runner->view = view;
    runner->harness =
        harness_new(study->arena, study->rules, view, arena_printf(study->arena, "%s/" VIEW_OWN, top), error);
    if (!runner->harness || !choose_reference(runner, error) || !recall_runs(runner, error))
        return false;
    progress("%u to compare with %s; %d runs are stored", study->entries->len, study->reference->label,
             study->stored_runs);
    for (int round = 1; round <= study->rules->repeat; round++)
        if (!run_round(runner, study->entries, round, error))
            return false;
    return run_finals(runner, error);
}

Study *study_run(Arena *arena, const GPtrArray *variants, const StudyRules *rules, GError **error)
{
    Study *study = ARENA_NEW(arena, Study);
    *study = (Study){.arena = arena, .rules = rules, .entries = arena_list(arena)};
    Runner runner = {.study = study,
                     .expected = arena_table(arena),
                     .fingerprints = arena_table(arena),
                     .deadline =
                         rules->setup->budget > 0 ? process_clock() + rules->setup->budget : INFINITY};
    if (!add_entries(study, variants, error) ||
        !(runner.runlog = runlog_open(arena, rules->folder, rules->fresh, error)))
        return NULL;
    scratch_sweep(rules->folder);
    /* A launcher's nodes see the results' folder, and so the programs in it. */
    g_autofree char *scratch = scratch_make(rules->setup->launcher ? rules->folder : NULL, error);
    bool ok = scratch && measure(&runner, scratch, error);
    if (scratch)
        scratch_remove(scratch);
    return ok ? study : NULL;
}
