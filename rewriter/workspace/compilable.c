/* The project's files that the changed units read are copied to a mirror, at their own paths below a scratch
 * folder. Each folder of headers is searched there first. The compiler gets only the flags that decide what
 * text it sees, so it writes nothing. It must go as far as code, since GCC finds many faults of OpenMP only
 * when it lowers the directives, which -fsyntax-only does not. */
#include "workspace/compilable.h"

#include "base/each.h"
#include "base/file.h"
#include "base/gcc.h"
#include "base/process.h"
#include "base/progress.h"
#include "base/scratch.h"
#include "source/settings.h"

typedef struct {
    Arena *arena;
    const char *mirror;
    const Patch *whole; /* of all the choices */
    GPtrArray *units;   /* Unit: those that read a changed file */
    GPtrArray *kept;    /* Choice: they compile together */
    GPtrArray *refusals;
} Sieve;

static const char *mirrored(const Sieve *sieve, const char *path)
{
    g_autofree char *real = file_real_path(path);
    return arena_printf(sieve->arena, "%s%s", sieve->mirror, real);
}

static bool put(const Sieve *sieve, const char *path, GBytes *text, GError **error)
{
    const char *copy = mirrored(sieve, path);
    g_autofree char *folder = g_path_get_dirname(copy);
    return file_make_folder(folder, error) &&
           file_write_in_place(copy, g_bytes_get_data(text, NULL), g_bytes_get_size(text), error);
}

/* A file that only a build makes is missing, and then the original does not compile either. */
static bool fill_mirror(const Sieve *sieve, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    EACH (const Unit, unit, sieve->units)
        EACH (ProgramFile, file, unit->files) {
            g_autoptr(GBytes) text =
                !file->system && g_hash_table_add(seen, file) ? file_read(file->path, NULL) : NULL;
            if (text && !put(sieve, file->path, text, error))
                return false;
        }
    return true;
}

static void add_words(GPtrArray *argv, const char *const *words)
{
    for (; *words; words++)
        g_ptr_array_add(argv, (char *)*words);
}

/* A folder is searched in the mirror and then in its own place. A file is read in only one of them. */
static void add_include(const Sieve *sieve, GPtrArray *argv, IncludeFlag include)
{
    const char *copy = mirrored(sieve, include.path);
    if (g_file_test(copy, G_FILE_TEST_EXISTS) && !g_str_equal(include.option, "-isysroot"))
        add_words(argv, (const char *[]){include.option, copy, NULL});
    if (!g_file_test(copy, G_FILE_TEST_IS_REGULAR))
        add_words(argv, (const char *[]){include.option, include.path, NULL});
}

static Command command_for(const Sieve *sieve, const Unit *unit)
{
    static const char *const environment[] = {"LC_ALL=C", NULL};
    GPtrArray *argv = arena_list(sieve->arena), *flags = arena_keep(sieve->arena, source_reading_flags(unit),
                                                                    (GDestroyNotify)g_ptr_array_unref);
    add_words(argv, (const char *[]){CUTASK_CC, unit->cxx ? "-xc++" : "-xc", NULL});
    for (guint at = 0; at < flags->len;) {
        IncludeFlag include =
            gcc_include_flag(flags->pdata[at], at + 1 < flags->len ? flags->pdata[at + 1] : NULL);
        if (include.words)
            add_include(sieve, argv, include);
        else
            g_ptr_array_add(argv, flags->pdata[at]);
        at += MAX(include.words, 1);
    }
    add_words(argv, (const char *[]){"-fopenmp", "-O0", "-w", "-fpermissive", "-fdiagnostics-plain-output",
                                     "-S", "-o", "/dev/null", mirrored(sieve, unit->source->path), NULL});
    g_ptr_array_add(argv, NULL);
    return (Command){
        .argv = (const char *const *)argv->pdata, .directory = sieve->mirror, .environment = environment};
}

/* An Outcome for each unit; the caller owns the array. Without a patch, the originals are compiled. */
static GPtrArray *compile(const Sieve *sieve, const Patch *patch, GError **error)
{
    EACH (const Change, change, sieve->whole->changes) {
        const Change *own = patch ? patch_find(patch, change->path) : NULL;
        if (!put(sieve, change->path, own ? own->after : change->before, error))
            return NULL;
    }
    g_autofree Command *commands = g_new(Command, sieve->units->len + 1);
    for (guint i = 0; i < sieve->units->len; i++)
        commands[i] = command_for(sieve, sieve->units->pdata[i]);
    return process_run_all(commands, sieve->units->len, (int)g_get_num_processors(), error);
}

/* Sets `*complaint` to what is said of the first unit that fails, or to NULL. */
static bool try_patch(const Sieve *sieve, const Patch *patch, const char **complaint, GError **error)
{
    g_autoptr(GPtrArray) outcomes = compile(sieve, patch, error);
    *complaint = NULL;
    EACH (Outcome, outcome, outcomes) {
        if (*complaint || outcome_succeeded(outcome))
            continue;
        g_string_replace(outcome->err, sieve->mirror, "", 0);
        *complaint = arena_keep(sieve->arena, outcome_describe(outcome), g_free);
    }
    return outcomes != NULL;
}

static bool drop_broken_units(const Sieve *sieve, GError **error)
{
    g_autoptr(GPtrArray) outcomes = compile(sieve, NULL, error);
    for (guint i = outcomes ? outcomes->len : 0; i-- > 0;) {
        if (outcome_succeeded(outcomes->pdata[i]))
            continue;
        const Unit *unit = g_ptr_array_remove_index(sieve->units, i);
        progress("note: %s does not compile outside its build, so its patch was not compiled",
                 unit->source->name);
    }
    return outcomes != NULL;
}

/* Keeps the choices of a range if they compile with those kept so far, and else tries its halves. */
static bool sift(const Sieve *sieve, gpointer *choices, guint count, GError **error)
{
    guint before = sieve->kept->len;
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(sieve->kept, choices[i]);
    g_autoptr(Patch) patch = patch_from_choices(sieve->kept, EMIT_PATCH, error);
    const char *complaint;
    if (!patch || !try_patch(sieve, patch, &complaint, error))
        return false;
    if (!complaint)
        return true;
    g_ptr_array_set_size(sieve->kept, (int)before);
    if (count > 1)
        return sift(sieve, choices, count / 2, error) &&
               sift(sieve, choices + count / 2, count - count / 2, error);
    Refusal *refusal = ARENA_NEW(sieve->arena, Refusal);
    *refusal = (Refusal){choices[0], complaint};
    g_ptr_array_add(sieve->refusals, refusal);
    return true;
}

static bool find_refusals(const Sieve *sieve, const GPtrArray *choices, GError **error)
{
    const char *complaint;
    if (!fill_mirror(sieve, error) || !try_patch(sieve, sieve->whole, &complaint, error))
        return false;
    return !complaint ||
           (drop_broken_units(sieve, error) && sift(sieve, choices->pdata, choices->len, error));
}

GPtrArray *compilable_refusals(Arena *arena, const Program *program, const GPtrArray *choices,
                               const Patch *patch, GError **error)
{
    Sieve sieve = {arena, NULL, patch, arena_list(arena), arena_list(arena), arena_list(arena)};
    EACH (Unit, unit, program->units)
        EACH (const ProgramFile, file, unit->files)
            if (patch_find(patch, file->path))
                array_add_once(sieve.units, unit);
    if (!sieve.units->len)
        return sieve.refusals;
    g_autofree char *compiler = g_find_program_in_path(CUTASK_CC);
    if (!compiler) {
        progress("note: " CUTASK_CC " is not here, so the patch was not compiled");
        return sieve.refusals;
    }
    g_autofree char *mirror = scratch_make(NULL, error);
    if (!mirror)
        return NULL;
    sieve.mirror = mirror;
    bool is_done = find_refusals(&sieve, choices, error);
    scratch_remove(mirror);
    return is_done ? sieve.refusals : NULL;
}
