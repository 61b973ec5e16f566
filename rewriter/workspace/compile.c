#include "workspace/compile.h"

#include "base/each.h"
#include "base/file.h"
#include "base/gcc.h"
#include "base/text.h"
#include "workspace/inputs.h"

#define ARCHIVE "optional.a"

static const char *product(Arena *arena, const Workspace *workspace, guint input, const char *ending)
{
    return arena_printf(arena, "%s/%u.%s", workspace->own, input, ending);
}

static void mark_all_stale(Workspace *workspace)
{
    EACH (Input, input, workspace->inputs)
        if (input_is_unit(input))
            g_hash_table_add(workspace->stale, input);
}

bool compile_prepare(Workspace *workspace, GError **error)
{
    workspace->inputs = inputs_read(workspace->arena, workspace->setup->files, error);
    mark_all_stale(workspace);
    return workspace->inputs != NULL;
}

void compile_mark_stale(Workspace *workspace, const char *changed)
{
    g_autoptr(Arena) arena = arena_new();
    g_autofree char *name = g_path_get_basename(changed);
    bool found = false;
    for (guint i = 0; i < workspace->inputs->len; i++) {
        g_autofree char *prerequisites = NULL;
        if (g_file_get_contents(product(arena, workspace, i, "d"), &prerequisites, NULL, NULL) &&
            strstr(prerequisites, name)) {
            g_hash_table_add(workspace->stale, workspace->inputs->pdata[i]);
            found = true;
        }
    }
    /* It is included through a link of another name, or its name is escaped there. */
    if (!found)
        mark_all_stale(workspace);
}

static void add(GString *line, const char *word)
{
    text_append_words(line, (const char *[]){word, NULL});
}

static const char *mapped(Arena *arena, const Workspace *workspace, const char *path)
{
    return *path == '/' ? arena_printf(arena, "%s%s", view_prefix(workspace->view), path) : path;
}

/* Headers must come from the view, where they may be patched. */
static void add_flags(Arena *arena, const Workspace *workspace, const char *const *flags, GString *line)
{
    for (const char *const *flag = flags; flag && *flag;) {
        IncludeFlag include = gcc_include_flag(flag[0], flag[1]);
        add(line, include.words ? include.option : *flag);
        if (include.words)
            add(line, mapped(arena, workspace, include.path));
        flag += MAX(include.words, 1);
    }
}

static const char *compile_line(Arena *arena, const Workspace *workspace, guint number)
{
    const Input *input = workspace->inputs->pdata[number];
    GString *line = arena_text(arena);
    if (input->directory) {
        text_append_words(line, (const char *[]){"cd", mapped(arena, workspace, input->directory), NULL});
        g_string_append(line, " &&");
    }
    text_append_words(line, (const char *[]){input->is_cxx ? CUTASK_CXX : CUTASK_CC, "-O2", NULL});
    add_flags(arena, workspace, input->flags, line);
    add_flags(arena, workspace, (const char *const *)workspace->setup->flags, line);
    text_append_words(line, (const char *[]){"-MMD", "-MF", product(arena, workspace, number, "d"), "-c",
                                             mapped(arena, workspace, input->path), "-o",
                                             product(arena, workspace, number, "o"), NULL});
    return line->str;
}

/* A database has no link commands. These flags of its entries need their libraries. */
static bool needs_library(const char *flag)
{
    return g_regex_match_simple("^(-pthread|-fopenmp|-fsanitize=.*|--coverage)$", flag, G_REGEX_RAW, 0);
}

static void append_link(Arena *arena, const Workspace *workspace, GString *script)
{
    GString *needed = arena_text(arena), *optional = arena_text(arena);
    g_autoptr(GHashTable) flags = g_hash_table_new(g_str_hash, g_str_equal);
    bool is_cxx = false;
    for (guint i = 0; i < workspace->inputs->len; i++) {
        const Input *input = workspace->inputs->pdata[i];
        is_cxx |= input->is_cxx;
        if (code_kind(input->path) != CODE_HEADER)
            add(input->is_optional ? optional : needed,
                input_is_unit(input) ? product(arena, workspace, i, "o") : input->path);
        for (const char *const *flag = input->flags; flag && *flag; flag++)
            if (needs_library(*flag) && g_hash_table_add(flags, (char *)*flag))
                add(needed, *flag);
    }
    if (optional->len) {
        const char *archive = arena_printf(arena, "%s/" ARCHIVE, workspace->own);
        g_string_append_printf(script, "rm -f %s && \"$(%s -print-prog-name=ar)\" qcs %s%s || exit 1\n",
                               archive, CUTASK_CC, archive, optional->str);
        add(needed, archive);
    }
    g_string_append(script, "exec");
    add(script, is_cxx ? CUTASK_CXX : CUTASK_CC);
    g_string_append_printf(script, " -O2%s", needed->str);
    add_flags(arena, workspace, (const char *const *)workspace->setup->flags, script);
    g_string_append_printf(script, " -o %s/" COMPILE_PROGRAM "\n", workspace->own);
}

/* All steps are one script, so that the view is set up once. */
static bool write_script(const Workspace *workspace, const char *path, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    GString *script = arena_text(arena);
    g_string_append(script, "printf '%s\\0' :");
    for (guint i = 0; i < workspace->inputs->len; i++)
        if (g_hash_table_contains(workspace->stale, workspace->inputs->pdata[i]))
            add(script, compile_line(arena, workspace, i));
    g_string_append_printf(script, " | xargs -0 -n 1 -P %u sh -c || exit 1\n", g_get_num_processors());
    append_link(arena, workspace, script);
    return file_write_in_place(path, script->str, script->len, error);
}

bool compile_command(Arena *arena, const Workspace *workspace, Command *command, GError **error)
{
    const char **argv = ARENA_ARRAY(arena, const char *, 3);
    argv[0] = "/bin/sh";
    argv[1] = arena_printf(arena, "%s/compile.sh", workspace->own);
    command->argv = argv;
    return write_script(workspace, argv[1], error);
}
