#include "workspace/compile.h"

#include "base/each.h"
#include "base/file.h"
#include "base/gcc.h"
#include "base/text.h"

#include <unistd.h>

/* Anything else, such as an object or assembler code, goes to the last step as it is. */
static bool is_unit(const char *file)
{
    return code_kind(file) >= CODE_C;
}

static char *product(const Workspace *workspace, char **file, const char *ending)
{
    return g_strdup_printf("%s/%td.%s", workspace->own, file - workspace->setup->files, ending);
}

bool compile_prepare(Workspace *workspace, GError **error)
{
    for (char **file = workspace->setup->files; *file; file++) {
        if (access(*file, R_OK) != 0)
            return file_fail(error, "read", *file);
        if (is_unit(*file))
            g_hash_table_add(workspace->stale, file);
    }
    return g_hash_table_size(workspace->stale) || error_fail(error, "none of the files is a C or C++ source");
}

void compile_mark_stale(Workspace *workspace, const char *changed)
{
    g_autofree char *name = g_path_get_basename(changed);
    bool found = false;
    for (char **file = workspace->setup->files; *file; file++) {
        g_autofree char *path = product(workspace, file, "d"), *prerequisites = NULL;
        if (g_file_get_contents(path, &prerequisites, NULL, NULL) && strstr(prerequisites, name)) {
            g_hash_table_add(workspace->stale, file);
            found = true;
        }
    }
    /* It is included through a link of another name, or its name is escaped there. */
    for (char **file = workspace->setup->files; *file && !found; file++)
        if (is_unit(*file))
            g_hash_table_add(workspace->stale, file);
}

static void add(GPtrArray *argv, const char *word)
{
    g_ptr_array_add(argv, (gpointer)word);
}

static const char *mapped(Arena *arena, const Workspace *workspace, const char *path)
{
    return *path == '/' ? arena_printf(arena, "%s%s", view_prefix(workspace->view), path) : path;
}

/* Headers must come from the view, where they may be patched. */
static void add_flags(Arena *arena, const Workspace *workspace, GPtrArray *argv)
{
    for (char **flag = workspace->setup->flags; flag && *flag;) {
        IncludeFlag include = gcc_include_flag(flag[0], flag[1]);
        add(argv, include.words ? include.option : *flag);
        if (include.words)
            add(argv, mapped(arena, workspace, include.path));
        flag += MAX(include.words, 1);
    }
}

static const char *const *compile_argv(Arena *arena, const Workspace *workspace, char **file)
{
    GPtrArray *argv = arena_list(arena);
    add(argv, code_kind(*file) == CODE_CXX ? CUTASK_CXX : CUTASK_CC);
    add(argv, "-O2");
    add_flags(arena, workspace, argv);
    const char *rest[] = {"-MMD",
                          "-MF",
                          arena_keep(arena, product(workspace, file, "d"), g_free),
                          "-c",
                          mapped(arena, workspace, *file),
                          "-o",
                          arena_keep(arena, product(workspace, file, "o"), g_free),
                          NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(rest); i++)
        add(argv, rest[i]);
    return (const char *const *)argv->pdata;
}

static const char *const *link_argv(Arena *arena, const Workspace *workspace)
{
    GPtrArray *argv = arena_list(arena);
    add(argv, CUTASK_CC);
    add(argv, "-O2");
    for (char **file = workspace->setup->files; *file; file++) {
        if (code_kind(*file) == CODE_CXX)
            argv->pdata[0] = CUTASK_CXX;
        if (code_kind(*file) != CODE_HEADER)
            add(argv, is_unit(*file) ? arena_keep(arena, product(workspace, file, "o"), g_free) : *file);
    }
    add_flags(arena, workspace, argv);
    add(argv, "-o");
    add(argv, arena_printf(arena, "%s/" COMPILE_PROGRAM, workspace->own));
    add(argv, NULL);
    return (const char *const *)argv->pdata;
}

static const char *command_line(Arena *arena, const char *const *argv)
{
    GString *line = arena_text(arena);
    text_append_words(line, argv);
    return line->str;
}

/* All steps are one script, so that the view is set up once. */
static bool write_script(const Workspace *workspace, const char *path, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    GString *script = arena_text(arena);
    g_string_append(script, "printf '%s\\0' :");
    for (char **file = workspace->setup->files; *file; file++)
        if (g_hash_table_contains(workspace->stale, file))
            text_append_words(
                script, (const char *[]){command_line(arena, compile_argv(arena, workspace, file)), NULL});
    g_string_append_printf(script, " | xargs -0 -n 1 -P %u sh -c || exit 1\nexec%s\n", g_get_num_processors(),
                           command_line(arena, link_argv(arena, workspace)));
    return file_write_in_place(path, script->str, script->len, error);
}

Outcome *compile_files(Workspace *workspace, const char *const *environment, GError **error)
{
    g_autofree char *script = g_build_filename(workspace->own, "compile.sh", NULL);
    Command command = {.argv = (const char *[]){"/bin/sh", script, NULL}, .environment = environment};
    Outcome *outcome = write_script(workspace, script, error)
                           ? view_build(workspace->view, &command, NULL, NULL, error)
                           : NULL;
    if (outcome && outcome_succeeded(outcome))
        g_hash_table_remove_all(workspace->stale);
    return outcome;
}
