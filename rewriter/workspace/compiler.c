/* GCC reads the first file named `specs` on its path of libraries, in place of the built-in ones.
 * LIBRARY_PATH comes first on that path, except for a GCC that was moved after its build, as conda's is. That
 * one looks in its own folder first, so GCC_EXEC_PREFIX leads it to a tree of links that differs in this one
 * file. Both ways also reach a compiler that the build names by its full path. */
#include "workspace/compiler.h"

#include "base/each.h"
#include "base/file.h"
#include "base/process.h"

#include <unistd.h>

#define SPECS "specs"
#define TREE "gcc"
/* A link to the folder of the tree that holds TARGET/VERSION/specs. */
#define TREE_ENTRY "gcc-entry"

/* As in lib/gcc/TARGET/VERSION/specs. */
enum { TREE_DEPTH = 5 };

/* Another GCC finds none of its own programs in the tree, and so gets this for its specs. */
static const char REFUSAL[] =
    "*self_spec:\n%ecutask was built for " CUTASK_CC ", and the build calls another GCC\n\n";

static char *ask(const char *compiler, const char *question, const char *const *environment, GError **error)
{
    g_autoptr(Outcome) outcome = process_run(
        &(Command){.argv = (const char *[]){compiler, question, NULL}, .environment = environment}, error);
    if (!outcome || outcome_succeeded(outcome))
        return outcome ? g_strdup(outcome->out->str) : NULL;
    g_autofree char *cause = outcome_describe(outcome);
    (void)error_fail(error, "`%s %s' %s", compiler, question, cause);
    return NULL;
}

/* "" where the compiler reads no file. With a folder, it is asked as a build would call it. */
static char *specs_path(const char *folder, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (folder)
        compiler_add_variables(builder, folder);
    g_auto(GStrv) environment = g_strv_builder_end(builder);
    g_autofree char *path =
        ask(CUTASK_CC, "-print-file-name=" SPECS, (const char *const *)environment, error);
    if (!path)
        return NULL;
    return g_path_is_absolute(path) ? g_canonicalize_filename(g_strchomp(path), NULL) : g_strdup("");
}

static char *own_specs(GError **error)
{
    g_autofree char *path = specs_path(NULL, error);
    if (!path || !*path)
        return path ? ask(CUTASK_CC, "-dumpspecs", NULL, error) : NULL;
    g_autoptr(GBytes) bytes = file_read(path, error);
    return bytes ? g_strdup(g_bytes_get_data(bytes, NULL)) : NULL;
}

/* Makes `copy` a folder of links to all that stands beside `path`, and returns the place that is left in it.
 */
static char *link_neighbours(const char *path, const char *copy, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path), *left = g_path_get_basename(path);
    g_autoptr(GPtrArray) names = file_list(folder);
    if (!file_make_folder(copy, error))
        return NULL;
    EACH (const char, name, names) {
        g_autofree char *from = g_build_filename(folder, name, NULL),
                        *to = g_build_filename(copy, name, NULL);
        if (strcmp(name, left) != 0 && symlink(from, to) != 0) {
            (void)file_fail(error, "write", to);
            return NULL;
        }
    }
    return g_build_filename(copy, left, NULL);
}

/* The place of `path` in a new tree of links that has its last `depth` names. */
static char *link_tree(const char *path, const char *tree, int depth, GError **error)
{
    if (!depth)
        return g_strdup(tree);
    g_autofree char *parent = g_path_get_dirname(path), *copy = link_tree(parent, tree, depth - 1, error);
    return copy ? link_neighbours(path, copy, error) : NULL;
}

static bool lead_to_tree(const char *folder, const char *original, const char *text, GError **error)
{
    g_autofree char *tree = g_build_filename(folder, TREE, NULL),
                    *entry = g_build_filename(folder, TREE_ENTRY, NULL);
    g_autofree char *place = link_tree(original, tree, TREE_DEPTH, error);
    if (!place || !file_write_in_place(place, text, strlen(text), error))
        return false;
    g_autofree char *prefix = g_canonicalize_filename("../../..", place);
    return symlink(prefix, entry) == 0 || file_fail(error, "write", entry);
}

bool compiler_extend(const char *folder, const char *more, GError **error)
{
    g_autofree char *path = g_build_filename(folder, SPECS, NULL), *own = own_specs(error);
    /* One empty line ends a spec, and a second one is an error. */
    g_autofree char *text =
        own ? g_strconcat(own, g_str_has_suffix(own, "\n\n") ? "" : "\n", more, NULL) : NULL;
    g_autofree char *read =
        text && file_write_in_place(path, text, strlen(text), error) ? specs_path(folder, error) : NULL;
    if (!read || file_below(folder, read))
        return read != NULL;
    if (!*read)
        return error_fail(error, CUTASK_CC
                          " does not read a specs file on LIBRARY_PATH, so cutask cannot add its flags");
    return lead_to_tree(folder, read, text, error) &&
           file_write_in_place(path, REFUSAL, strlen(REFUSAL), error);
}

void compiler_add_variables(GStrvBuilder *environment, const char *folder)
{
    const char *inherited = g_getenv("LIBRARY_PATH");
    g_autofree char *path = g_strconcat("LIBRARY_PATH=", folder, inherited ? ":" : NULL, inherited, NULL);
    g_strv_builder_add(environment, path);
    g_autofree char *entry = g_build_filename(folder, TREE_ENTRY, NULL),
                    *prefix = g_file_read_link(entry, NULL);
    g_autofree char *variable = prefix ? g_strconcat("GCC_EXEC_PREFIX=", prefix, "/", NULL) : NULL;
    if (variable)
        g_strv_builder_add(environment, variable);
}

/* The place of this program tells an installation from every other, whatever links and wrappers lead to it.
 */
static char *installation_of(const char *compiler)
{
    g_autofree char *program = ask(compiler, "-print-prog-name=lto-wrapper", NULL, NULL);
    return program ? file_real_path(g_strchomp(program)) : NULL;
}

char *compiler_describe_rival(void)
{
    const char *names[] = {g_getenv("CC"), g_getenv("CXX"), "cc", "gcc", "c++", "g++"};
    g_autofree char *ours = installation_of(CUTASK_CC);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = names[i] ? g_find_program_in_path(names[i]) : NULL;
        g_autofree char *theirs = path ? installation_of(path) : NULL;
        if (theirs && g_strcmp0(ours, theirs) != 0)
            return g_strdup_printf(
                "`%s' is %s here, which is not the GCC that built cutask. Build with CC=" CUTASK_CC
                " CXX=" CUTASK_CXX ", or configure cutask with that compiler",
                names[i], path);
    }
    return NULL;
}
