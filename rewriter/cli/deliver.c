#include "cli/deliver.h"

#include "base/each.h"
#include "base/file.h"
#include "base/gcc.h"
#include "base/progress.h"
#include "base/text.h"
#include "patch/buildfiles.h"
#include "patch/diff.h"
#include "patch/journal.h"

#include <sys/stat.h>

static bool is_same_file(const struct stat *status, const char *path)
{
    struct stat other;
    return path && stat(path, &other) == 0 && other.st_dev == status->st_dev &&
           other.st_ino == status->st_ino;
}

static bool is_source(const Options *options, const Program *program, const struct stat *status)
{
    static const char *const BUILD_FILES[] = {"Makefile",     "makefile",       "GNUmakefile",
                                              "Makefile.am",  "CMakeLists.txt", "meson.build",
                                              "configure.ac", "cutask.conf",    NULL};
    g_autofree char *real = file_real_path(options->output), *name = g_path_get_basename(real);
    bool found = code_kind(options->output) != CODE_NONE || code_kind(real) != CODE_NONE ||
                 g_strv_contains(BUILD_FILES, name) || is_same_file(status, options->effects);
    for (char **file = options->setup.files; file && *file; file++)
        found |= is_same_file(status, *file);
    if (program)
        EACH (const ProgramFile, file, program->files)
            found |= is_same_file(status, file->path);
    return found;
}

bool deliver_check_output(const Options *options, const Program *program, GError **error)
{
    struct stat status;
    return !options->output || stat(options->output, &status) != 0 || !S_ISREG(status.st_mode) ||
           !is_source(options, program, &status) ||
           error_usage(error, "-o %s would overwrite a source; name another file%s", options->output,
                       code_kind(options->output) == CODE_NONE ? "" : ", or apply a patch in place with -i");
}

Lock *deliver_begin(const Options *options, GError **error)
{
    if (options->in_place && options->output) {
        (void)error_usage(error, "-i edits the files and prints no patch, so it does not go with -o");
        return NULL;
    }
    if (!deliver_check_output(options, NULL, error))
        return NULL;
    if (options->patch_build && !buildfiles_check(options->setup.build, error))
        return NULL;
    g_autoptr(Lock) lock = store_lock(options->store, LOCK_COMMAND, error);
    if (lock && journal_is_open(options->store)) {
        g_autoptr(Patch) patch = journal_undo(options->store, error);
        if (!patch)
            return NULL;
        progress("an earlier edit was cut short, and is now taken back");
    }
    return g_steal_pointer(&lock);
}

bool deliver_is_cxx(const GPtrArray *choices)
{
    EACH (const Choice, choice, choices)
        if (choice->suggestion->definition->cxx)
            return true;
    return false;
}

static bool stops_on_warnings(const GPtrArray *choices)
{
    EACH (const Choice, choice, choices)
        if (g_ptr_array_find_with_equal_func(choice->suggestion->function->unit->flags, "-Werror",
                                             g_str_equal, NULL))
            return true;
    return false;
}

static void append_patch_command(GString *text, const Options *options, const Patch *patch)
{
    g_autofree char *base = diff_base(patch), *here = file_real_path(".");
    bool crlf = false;
    EACH (const Change, change, patch->changes)
        crlf |= memchr(g_bytes_get_data(change->after, NULL), '\r', g_bytes_get_size(change->after)) != NULL;
    g_string_append(text, crlf ? "patch --binary -p1" : "patch -p1");
    if (strcmp(base, here) != 0)
        text_append_words(text, (const char *[]){"-d", base, NULL});
    g_string_append(text, " < ");
    text_append_word(text, options->output ? options->output : "PATCH");
    g_string_append(text, ", then ");
}

static void say_next(const Options *options, const Patch *patch, const GPtrArray *choices, bool build_patched)
{
    g_autoptr(GString) text = g_string_new("next: ");
    if (!options->in_place)
        append_patch_command(text, options, patch);
    BuildSystem system = options->setup.files ? BUILD_UNKNOWN : buildfiles_detect(options->setup.build);
    g_string_append(text,
                    build_patched ? "build as before" : buildfiles_advice(system, deliver_is_cxx(choices)));
    progress("%s", text->str);
    if (!build_patched && stops_on_warnings(choices))
        progress("note: with -Werror, a build without -fopenmp needs -Wno-unknown-pragmas");
}

static bool edit_in_place(const Options *options, const Patch *patch, GError **error)
{
    if (!patch->changes->len)
        return true;
    if (!journal_apply(options->store, patch, error))
        return false;
    g_autofree char *here = file_real_path(".");
    EACH (const Change, change, patch->changes)
        progress("changed %s", file_shown(here, change->path));
    progress("`parrewrite undo' takes that back");
    return true;
}

static bool print_diff(const Options *options, const Patch *patch, GError **error)
{
    g_autoptr(GString) diff = diff_write(patch, error);
    return diff && file_output(options->output, diff->str, (gssize)diff->len, error);
}

bool deliver_text(const Options *options, const Patch *patch, GError **error)
{
    return options->in_place ? edit_in_place(options, patch, error) : print_diff(options, patch, error);
}

bool deliver_patch(const Options *options, const Patch *patch, const GPtrArray *choices, bool build_patched,
                   GError **error)
{
    if (!deliver_text(options, patch, error))
        return false;
    if (patch->changes->len)
        say_next(options, patch, choices, build_patched);
    return true;
}
