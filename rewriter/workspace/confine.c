/* Runs commands in a view. Where one writes a path that the view keeps closed, the view opens that path and
 * the command starts again; where it cannot, the command fails with the path's name. */
#include "workspace/state.h"

#include "base/each.h"
#include "base/file.h"
#include "base/gcc.h"
#include "base/text.h"
#include "workspace/compile.h"
#include "workspace/job.h"
#include "workspace/overlay.h"
#include "workspace/tree.h"

#include <unistd.h>

/* A program that takes a new name outside the view at each start would be repeated for ever. */
enum { MOST_STARTS = 100 };

/* Programs find these folders by name, and in a copy they get the copy's. */
static const char *const HOMES[] = {"HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME",
                                    "XDG_STATE_HOME"};

typedef struct {
    View *view;
    const Command *command;
    Slot *slot;
    bool launched, builds, traces_reads;
    bool read_only; /* with no overlay */
    bool continues; /* in the slot as it is */
    Job job;
    Outcome *outcome;
    bool started;
    GPtrArray *events;
} Attempt;

/* ---- The job ---- */

static const char *const *keep_words(Arena *arena, GStrvBuilder *words)
{
    return arena_keep(arena, g_strv_builder_end(words), (GDestroyNotify)g_strfreev);
}

/* The scratch folder may lie in a place, and an overlay must not show its own upper layer. */
static const char *const *guard_of(const View *view, Arena *arena, const Attempt *attempt, bool nested,
                                   GError **error)
{
    const Slot *slot = attempt->slot;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "bwrap", "--die-with-parent", "--unshare-pid", "--as-pid-1", NULL);
    if (!overlay_add_options(words, attempt->read_only ? NULL : view->places, slot->tree, slot->work, nested,
                             error))
        return NULL;
    g_strv_builder_add_many(words, "--tmpfs", view->scratch, "--bind", view->own, view->own, "--", NULL);
    return keep_words(arena, words);
}

static const char *const *orders_of(const View *view, Arena *arena, const Attempt *attempt)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    const Slot *slot = attempt->slot;
    /* Compiled scripts are no results. MPICH would start its ranks with srun, outside the view. */
    g_strv_builder_add_many(words, "-e", "PYTHONDONTWRITEBYTECODE=1", NULL);
    if (view->confinement != CONFINE_NONE)
        g_strv_builder_add_many(words, "-e", "HYDRA_LAUNCHER=fork", "-e", "I_MPI_HYDRA_BOOTSTRAP=fork", NULL);
    else
        g_strv_builder_add(words, "-u");
    if (attempt->traces_reads)
        g_strv_builder_add(words, "-r");
    if (attempt->builds && view->setup->build)
        g_strv_builder_add(words, "-s");
    if (view->confinement == CONFINE_OVERLAY && attempt->job.launcher)
        g_strv_builder_add_many(words, "-e", arena_printf(arena, "TMPDIR=%s", view->temporary), NULL);
    if (view->confinement == CONFINE_OVERLAY)
        return keep_words(arena, words);
    g_strv_builder_add_many(words, "-w", slot->tree, "-w", view->own, "-e",
                            arena_printf(arena, "TMPDIR=%s%s", slot->tree, view->temporary), NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(HOMES); i++) {
        const char *home = g_getenv(HOMES[i]);
        if (home && *home == '/')
            g_strv_builder_add_many(words, "-e", arena_printf(arena, "%s=%s%s", HOMES[i], slot->tree, home),
                                    NULL);
    }
    g_strv_builder_add_many(words, "-e", "CUTASK_PIN_PID=1", NULL);
    if (!file_below("/dev/shm", view->root))
        g_strv_builder_add(words, "-m");
    return keep_words(arena, words);
}

static Command command_in_copy(const View *view, Arena *arena, const Attempt *attempt)
{
    Command command = *attempt->command;
    command.directory = arena_printf(arena, "%s%s", attempt->slot->tree, view->root);
    GString *shell = g_string_append(arena_text(arena), command.shell ? command.shell : "");
    if (redirect_text(view, attempt->slot, shell))
        command.shell = shell->str;
    return command;
}

/* A real copy, since a launcher hands its directory on to its nodes, where no mount of ours shows. */
static const char *launcher_directory(const View *view, Arena *arena, GError **error)
{
    Copy copy = {arena_printf(arena, "%s/launcher", view->scratch), view->root, view->scratch};
    if (!g_file_test(copy.tree, G_FILE_TEST_IS_DIR) && !copy_for_command(&copy, view->setup->launcher, error))
        return NULL;
    return arena_printf(arena, "%s%s", copy.tree, view->root);
}

/* The launcher may write the scratch folder alone. Under Landlock its tasks could mount nothing, so where
 * they have overlays, it has mounts too. They see its temporary files, in which MPI keeps its sockets. */
static bool confine_launcher(const View *view, Arena *arena, Attempt *attempt, GError **error)
{
    Job *job = &attempt->job;
    const char *temporary = arena_printf(arena, "%s/tmp", view->own);
    g_autoptr(GStrvBuilder) orders = g_strv_builder_new(), guard = g_strv_builder_new();
    g_strv_builder_add_many(orders, "-e", arena_printf(arena, "TMPDIR=%s", temporary), NULL);
    if (view->confinement == CONFINE_LANDLOCK)
        g_strv_builder_add_many(orders, "-w", view->scratch, file_below("/dev/shm", view->root) ? NULL : "-m",
                                NULL);
    job->launcher_orders = keep_words(arena, orders);
    if (view->confinement == CONFINE_OVERLAY) {
        g_strv_builder_add(guard, "bwrap");
        overlay_add_launcher_options(guard, view->scratch);
        job->launcher_guard = keep_words(arena, guard);
        if (!(job->nested_guard = guard_of(view, arena, attempt, true, error)))
            return false;
    }
    job->launcher_directory = launcher_directory(view, arena, error);
    return job->launcher_directory && file_make_folder(temporary, error);
}

/* Each run gets the {} program alone in a new folder, so that what it writes there is its own result. */
static bool stage_program(const View *view, Arena *arena, Attempt *attempt, GError **error)
{
    const char *built = arena_printf(arena, "%s/" COMPILE_PROGRAM, view->own);
    const char *folder = arena_printf(arena, "%s" STAGE_FOLDER, attempt->slot->stage);
    const char *staged = arena_printf(arena, "%s/" COMPILE_PROGRAM, folder);
    Command *command = &attempt->job.command;
    if (attempt->builds || !command->shell || !g_file_test(built, G_FILE_TEST_IS_REGULAR))
        return true;
    GString *shell = g_string_append(arena_text(arena), command->shell);
    text_replace(shell, built, staged);
    command->shell = shell->str;
    if (attempt->continues)
        return true;
    file_remove_tree(attempt->slot->stage);
    return file_make_folder(folder, error) && tree_copy_file(built, staged, error);
}

static bool reset_slot(const View *view, const Attempt *attempt, GError **error)
{
    Slot *slot = attempt->slot;
    struct stat status;
    file_remove_tree(slot->box);
    if (attempt->continues)
        return file_make_folder(slot->box, error);
    if (!tree_match(view->saved, slot->tree, slot->since, error) || !file_make_folder(slot->box, error))
        return false;
    slot->since = stat(slot->box, &status) == 0 ? tree_stamp(&status) : 0;
    return true;
}

static bool prepare(const View *view, Arena *arena, Attempt *attempt, Command *command, GError **error)
{
    Job *job = &attempt->job;
    *job = (Job){.command = *attempt->command,
                 .warden = arena_printf(arena, "%s/warden", view->own),
                 .box = attempt->slot->box,
                 .launcher = attempt->launched ? view->setup->launcher : NULL};
    job->orders = orders_of(view, arena, attempt);
    job->command.directory = view->root;
    if (view->confinement != CONFINE_OVERLAY)
        job->command = command_in_copy(view, arena, attempt);
    else if (!(job->guard = guard_of(view, arena, attempt, false, error)))
        return false;
    if (job->launcher && !confine_launcher(view, arena, attempt, error))
        return false;
    return stage_program(view, arena, attempt, error) && reset_slot(view, attempt, error) &&
           job_prepare(job, arena, command, error);
}

static bool start_all(Arena *arena, const GPtrArray *attempts, GError **error)
{
    Command *commands = ARENA_ARRAY(arena, Command, attempts->len);
    for (guint i = 0; i < attempts->len; i++) {
        Attempt *attempt = attempts->pdata[i];
        if (!prepare(attempt->view, arena, attempt, &commands[i], error))
            return false;
    }
    g_autoptr(GPtrArray) outcomes = process_run_all(commands, attempts->len, (int)attempts->len, error);
    if (!outcomes)
        return false;
    EACH (Attempt, attempt, attempts) {
        g_clear_pointer(&attempt->outcome, outcome_free);
        attempt->outcome = g_ptr_array_steal_index(outcomes, 0);
        if (!job_collect(&attempt->job, attempt->outcome, &attempt->started, error))
            return false;
        attempt->events = job_events(&attempt->job, arena);
        view_unmap(attempt->view, attempt->outcome->out);
        view_unmap(attempt->view, attempt->outcome->err);
    }
    return true;
}

static void attempt_clear(Attempt *attempt)
{
    outcome_free(attempt->outcome);
}

static Attempt *add_attempt(Arena *arena, GPtrArray *attempts, Attempt model)
{
    Attempt *attempt = ARENA_NEW(arena, Attempt);
    *attempt = model;
    g_ptr_array_add(attempts, attempt);
    return arena_keep(arena, attempt, (GDestroyNotify)attempt_clear);
}

static char *first_complaint(const Outcome *outcome)
{
    return outcome->err->len ? g_strndup(outcome->err->str, strcspn(outcome->err->str, "\n"))
                             : outcome_describe(outcome);
}

bool confine_probe(View *view, char **cause, GError **error)
{
    g_autofree char *bubblewrap = g_find_program_in_path("bwrap");
    if (view->confinement == CONFINE_OVERLAY && !bubblewrap)
        *cause = g_strdup("bubblewrap is not installed");
    else if (view->confinement == CONFINE_OVERLAY && strcmp(view->root, "/") == 0)
        *cause = g_strdup("none can cover /");
    for (int launched = 0; launched <= (view->setup->launcher != NULL) && !*cause; launched++) {
        g_autoptr(Arena) arena = arena_new();
        GPtrArray *attempts = arena_list(arena);
        Command nothing = {.shell = ":"};
        const Attempt *attempt = add_attempt(
            arena, attempts,
            (Attempt){.view = view, .command = &nothing, .slot = view_slot(view, 0), .launched = launched});
        if (!start_all(arena, attempts, error))
            return false;
        if (!attempt->started)
            *cause = first_complaint(attempt->outcome);
        else if (view->confinement == CONFINE_LANDLOCK && !attempt->events->len)
            *cause = g_strdup("Landlock leaves modes and times open, and no command's calls can be read");
    }
    return true;
}

/* ---- What it tried to do ---- */

/* Any other write would fail without us too. */
static bool is_users_to_write(const Event *event)
{
    g_autofree char *folder = g_path_get_dirname(event->path);
    return (event->kind == EVENT_WRITE && access(event->path, W_OK) == 0) ||
           ((event->kind == EVENT_NAME || event->kind == EVENT_MOVE) && access(folder, W_OK) == 0);
}

static bool is_refused(const View *view, const Event *event)
{
    if (file_below(view->scratch, event->path) || !is_users_to_write(event))
        return false;
    EACH (const char, place, view->places)
        if (file_below(place, event->path))
            return false;
    return true;
}

/* In a copy, an absolute path leads to the user's file, and not to the one that is patched or built. */
static bool misses_the_copy(const View *view, const Event *event)
{
    if (view->confinement == CONFINE_OVERLAY ||
        (event->kind != EVENT_EXECUTE && event->kind != EVENT_COMPILE && event->kind != EVENT_READ))
        return false;
    g_autofree char *own = g_strconcat(view->saved, event->path, NULL);
    struct stat ours, users;
    if (stat(own, &ours) != 0 || stat(event->path, &users) != 0 || tree_same_age(&ours, &users))
        return false;
    g_autoptr(GBytes) changed = file_read(own, NULL), original = file_read(event->path, NULL);
    return changed && original && !g_bytes_equal(changed, original);
}

static const char *name_of(Arena *arena, const View *view, const Attempt *attempt)
{
    GString *text = arena_text(arena);
    g_string_append(text, attempt->command->shell ? attempt->command->shell : attempt->command->argv[0]);
    view_unmap(view, text);
    g_string_replace(text, "/" VIEW_OWN "/program", "{}", 0);
    return attempt->builds ? "the build" : arena_printf(arena, "the run `%s'", text->str);
}

#define COPY_ADVICE                                                                                      \
    "without overlays, commands work in a copy of this directory, which only relative paths reach; use " \
    "such a path and rebuild, or allow user namespaces, or give --unconfined to use the real file"

/* A build that succeeds did not need what it was refused. A run may have lost a result. */
static bool check_events(const View *view, Arena *arena, const Attempt *attempt, GError **error)
{
    bool excused = attempt->builds && outcome_succeeded(attempt->outcome);
    const char *name = name_of(arena, view, attempt);
    EACH (const Event, event, attempt->events) {
        if (misses_the_copy(view, event))
            return error_fail(error, "%s uses your %s in place of the changed one\n" COPY_ADVICE, name,
                              event->path);
        if (!excused && event->kind == EVENT_ESCAPE)
            return error_fail(error,
                              "%s starts %s, whose tasks could change your files\ngive that command as "
                              "--launcher, which confines them; or give --unconfined",
                              name, event->path);
        if (!excused && is_refused(view, event))
            return error_fail(error, "%s needs to write %s\n%s", name, event->path,
                              view->confinement == CONFINE_OVERLAY
                                  ? "no overlay can cover that folder; let it write elsewhere"
                                  : COPY_ADVICE);
    }
    return true;
}

static bool admit_writes(View *view, const Attempt *attempt, bool *grew, GError **error)
{
    EACH (const Event, event, attempt->events)
        if (!file_below(view->scratch, event->path) &&
            (is_users_to_write(event) || event->kind == EVENT_ENTER) &&
            !view_admit(view, event->path, event->kind, grew, error))
            return false;
    return true;
}

/* What a command in a copy missed although the copy has it, it named by an absolute path. */
static bool redirect_misses(const View *view, const Attempt *attempt, bool *changed, GError **error)
{
    EACH (const Event, event, attempt->events)
        if (view->confinement != CONFINE_OVERLAY && !*changed &&
            (is_refused(view, event) || misses_the_copy(view, event)) &&
            !redirect_learn(view, event->path, attempt->builds, changed, error))
            return false;
    return true;
}

/* ---- Runs that write nothing ---- */

/* To take an overlay down, the kernel flushes its disk, which takes longer than a small run. So a command
 * that was seen to write nothing goes without, until it writes or ends otherwise. This holds its status. */
static GHashTable *readers;

/* The race check's libraries write where the program does not, and its settings tell it apart. */
static const char *reader_key(const View *view, Arena *arena, const Attempt *attempt)
{
    GString *key = g_string_append(arena_text(arena), name_of(arena, view, attempt));
    for (const char *const *entry = attempt->command->environment; entry && *entry; entry++)
        g_string_append_printf(key, " %.*s", (int)strcspn(*entry, "="), *entry);
    return key->str;
}

static bool is_reader(const View *view, Arena *arena, const Attempt *attempt)
{
    return view->confinement == CONFINE_OVERLAY && !attempt->builds && !view->has_products && readers &&
           g_hash_table_contains(readers, reader_key(view, arena, attempt));
}

/* Tells whether the attempt holds. Starting a program is an event too, so without any, none was watched. */
static bool note_reader(const View *view, Arena *arena, const Attempt *attempt)
{
    if (!readers)
        readers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const char *name = reader_key(view, arena, attempt);
    int status = attempt->outcome->status;
    bool reads = attempt->events->len && (!attempt->read_only || attempt->outcome->timed_out ||
                                          GPOINTER_TO_INT(g_hash_table_lookup(readers, name)) == status);
    EACH (const Event, event, attempt->events)
        reads &= event->kind == EVENT_EXECUTE || file_below(view->top, event->path);
    if (!reads)
        g_hash_table_remove(readers, name);
    else if (!attempt->read_only)
        g_hash_table_insert(readers, g_strdup(name), GINT_TO_POINTER(status));
    return reads || !attempt->read_only;
}

/* ---- Starting again ---- */

static bool check_started(Arena *arena, const View *view, const Attempt *attempt, GError **error)
{
    g_autofree char *cause = attempt->started ? NULL : first_complaint(attempt->outcome);
    return !cause || error_fail(error, "cannot confine %s: %s", name_of(arena, view, attempt), cause);
}

/* Sets `*again` where the view has changed, or the attempt does not hold. */
static bool review(View *view, Arena *arena, const Attempt *attempt, bool *again, GError **error)
{
    bool grew = false;
    if (!check_started(arena, view, attempt, error) || !admit_writes(view, attempt, &grew, error) ||
        !redirect_misses(view, attempt, &grew, error))
        return false;
    *again |= !note_reader(view, arena, attempt) || grew;
    return true;
}

/* All start again together, since their slots are compared with the one saved tree. */
static bool run_all(Arena *arena, const GPtrArray *attempts, GError **error)
{
    bool again = true;
    for (int starts = 0; again && starts < MOST_STARTS; starts++) {
        again = false;
        EACH (Attempt, attempt, attempts)
            attempt->read_only = !starts && is_reader(attempt->view, arena, attempt);
        if (!start_all(arena, attempts, error))
            return false;
        EACH (const Attempt, attempt, attempts)
            if (!review(attempt->view, arena, attempt, &again, error))
                return false;
    }
    EACH (const Attempt, attempt, attempts)
        if (!check_events(attempt->view, arena, attempt, error))
            return false;
    const Attempt *first = attempts->pdata[0];
    return !again ||
           error_fail(error, "%s writes to new places at each start", name_of(arena, first->view, first));
}

/* ---- Builds and runs ---- */

/* CMake looks at sources of its own, in /usr/share. */
static bool is_untouched(const View *view, const char *path)
{
    g_autofree char *own = g_strconcat(view->saved, path, NULL);
    struct stat ours, users;
    return !file_below("/usr/share", path) && stat(path, &users) == 0 &&
           (stat(own, &ours) != 0 || tree_same_age(&ours, &users));
}

static const char *users_path(const Attempt *attempt, const Event *event)
{
    const char *in_copy = file_below(attempt->slot->tree, event->path);
    return in_copy ? in_copy - 1 : event->path;
}

/* A build that compiles everything, as a view's first does, shows how many units read each file. */
static void count_reads(View *view, const Attempt *attempt)
{
    view->is_behind = false;
    if (!outcome_succeeded(attempt->outcome))
        return;
    g_autoptr(GHashTable) complete = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const Event, event, attempt->events) {
        const char *path = users_path(attempt, event);
        int most = GPOINTER_TO_INT(g_hash_table_lookup(view->reads, path));
        if (event->kind != EVENT_COMPILE || event->count < most)
            continue;
        if (most)
            g_hash_table_add(complete, (gpointer)path);
        g_hash_table_insert(view->reads, g_strdup(path), GINT_TO_POINTER(event->count));
    }
    EACH (const char, path, view->changed)
        view->is_behind |= !g_hash_table_contains(complete, path);
    g_ptr_array_set_size(view->changed, 0);
}

static void find_unbuilt(const View *view, const Attempt *attempt, GPtrArray *unbuilt, bool *stale)
{
    g_autoptr(GHashTable) compiled = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const Event, event, attempt->events)
        if (event->kind == EVENT_COMPILE)
            g_hash_table_add(compiled, (gpointer)event->path);
    EACH (const Event, event, attempt->events) {
        const char *path = users_path(attempt, event);
        if (event->kind != EVENT_LOOK || code_kind(path) < CODE_C || file_below(view->scratch, path) ||
            !is_untouched(view, path))
            continue;
        g_ptr_array_add(unbuilt, g_strdup(path));
        *stale |= !g_hash_table_contains(compiled, event->path);
    }
}

/* In a copy, the build may have looked at a source by its absolute path, where no touch shows. */
static bool redirect_sources(const View *view, const GPtrArray *sources, GError **error)
{
    bool changed = false;
    EACH (const char, path, sources)
        if (view->confinement != CONFINE_OVERLAY && !redirect_covers(view, path) &&
            !redirect_learn(view, path, true, &changed, error))
            return false;
    return true;
}

static bool add_build(Arena *arena, GPtrArray *attempts, View *view, const Command *command, bool traces,
                      GError **error)
{
    add_attempt(arena, attempts,
                (Attempt){.view = view,
                          .command = command,
                          .slot = view_slot(view, 0),
                          .builds = true,
                          .traces_reads = traces || view->confinement != CONFINE_OVERLAY});
    bool changed = false;
    return !view->has_new_texts || redirect_build_files(view, &changed, error);
}

static Outcome *keep_build(Attempt *attempt, GError **error)
{
    View *view = attempt->view;
    Slot *slot = attempt->slot;
    count_reads(view, attempt);
    g_autoptr(GPtrArray) products =
        view->has_products ? NULL : tree_differences(view->saved, slot->tree, slot->since);
    view->has_products = !products || products->len;
    if (!tree_match(slot->tree, view->saved, slot->since, error))
        return NULL;
    slot->since = TREE_NEVER;
    return g_steal_pointer(&attempt->outcome);
}

Outcome *view_build(View *view, const Command *command, GPtrArray *unbuilt, bool *stale, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    GPtrArray *attempts = arena_list(arena);
    if (!add_build(arena, attempts, view, command, unbuilt != NULL, error) ||
        !run_all(arena, attempts, error))
        return NULL;
    Attempt *attempt = attempts->pdata[0];
    view->has_new_texts = false;
    if (unbuilt)
        find_unbuilt(view, attempt, unbuilt, stale);
    if (unbuilt && *stale)
        return redirect_sources(view, unbuilt, error) ? g_steal_pointer(&attempt->outcome) : NULL;
    return keep_build(attempt, error);
}

bool view_is_confined(const View *view)
{
    return view->confinement != CONFINE_NONE;
}

GPtrArray *view_build_all(const GPtrArray *views, const Command *commands, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GPtrArray) outcomes = g_ptr_array_new_with_free_func((GDestroyNotify)outcome_free);
    GPtrArray *attempts = arena_list(arena);
    EACH (View, view, views)
        if (!add_build(arena, attempts, view, &commands[attempts->len], false, error))
            return NULL;
    if (!run_all(arena, attempts, error))
        return NULL;
    EACH (Attempt, attempt, attempts) {
        attempt->view->has_new_texts = false;
        Outcome *outcome = keep_build(attempt, error);
        if (!outcome)
            return NULL;
        g_ptr_array_add(outcomes, outcome);
    }
    return g_steal_pointer(&outcomes);
}

GPtrArray *view_run_all(View *view, const Command *commands, size_t count, int jobs, bool local,
                        GPtrArray *written, GError **error)
{
    g_autoptr(GPtrArray) outcomes = g_ptr_array_new_with_free_func((GDestroyNotify)outcome_free);
    while (outcomes->len < count) {
        g_autoptr(Arena) arena = arena_new();
        GPtrArray *attempts = arena_list(arena);
        for (guint i = 0; i < (guint)MAX(jobs, 1) && outcomes->len + i < count; i++)
            add_attempt(
                arena, attempts,
                (Attempt){.view = view,
                          .command = &commands[outcomes->len + i],
                          .slot = view_slot(view, i),
                          .launched = !local,
                          .traces_reads = view->confinement != CONFINE_OVERLAY && view->has_products});
        if (!run_all(arena, attempts, error))
            return NULL;
        EACH (Attempt, attempt, attempts) {
            GPtrArray *list = written ? written_list(view, attempt->slot, error) : NULL;
            if (written && !list)
                return NULL;
            if (written)
                g_ptr_array_add(written, list);
            g_ptr_array_add(outcomes, g_steal_pointer(&attempt->outcome));
        }
    }
    return g_steal_pointer(&outcomes);
}

/* The slot must stay as the run left it, so a place is opened in it, and nothing is copied. */
static bool open_places(View *view, const Attempt *attempt, bool *grew, GError **error)
{
    EACH (const Event, event, attempt->events)
        if (view->confinement == CONFINE_OVERLAY && is_refused(view, event) &&
            !overlay_add_place(view->places, view->saved, event->path, grew, error))
            return false;
    EACH (const char, place, view->places)
        if (!overlay_own_folder(attempt->slot->tree, place, error))
            return false;
    return true;
}

Outcome *view_inspect(View *view, const Command *command, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    GPtrArray *attempts = arena_list(arena);
    Attempt *attempt = add_attempt(
        arena, attempts,
        (Attempt){.view = view, .command = command, .slot = view_slot(view, 0), .continues = true});
    for (bool grew = true; grew;) {
        grew = false;
        if (!start_all(arena, attempts, error) || !check_started(arena, view, attempt, error) ||
            !open_places(view, attempt, &grew, error))
            return NULL;
    }
    bool holds = outcome_succeeded(attempt->outcome) || check_events(view, arena, attempt, error);
    return holds ? g_steal_pointer(&attempt->outcome) : NULL;
}
