/* A workspace is patched and built again and again, with a makefile that lists no header. */
#include "workspace/result.h"

#include "base/file.h"
#include "base/scratch.h"
#include "suite.h"

#include <unistd.h>

static const char *const FILES[][2] = {
    {"word.h", "#define WORD 1\n"},
    {"named.c", "#include \"word.h\"\nint named(void) { return WORD; }\n"},
    {"forced.c", "int named(void);\nint main(void) { return 10 * WORD + named(); }\n"},
    {"Makefile", "sim: named.o forced.o\n\t$(CC) $^ -o $@\nforced.o: CFLAGS = -include word.h\n"},
};

static int status_with(Workspace *workspace, const char *name, const char *text)
{
    g_autofree char *path = file_real_path(name), *failure = NULL;
    g_autoptr(GBytes) before = file_read(path, NULL), after = g_bytes_new(text, strlen(text));
    g_autoptr(Patch) patch = patch_new();
    patch_add(patch, path, before, after);
    ck_assert(workspace_build(workspace, patch, &failure, NULL));
    g_autoptr(Result) result = failure ? NULL : result_run(workspace, &(Run){.command = "./sim"}, NULL);
    return result ? result->outcome->status : -1;
}

START_TEST(every_unit_that_reads_a_changed_file_is_compiled_again)
{
    g_autofree char *project = file_make_scratch(NULL, "project", NULL);
    ck_assert_int_eq(chdir(project), 0);
    g_unsetenv("MAKEFLAGS");
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++)
        ck_assert(file_write(FILES[i][0], FILES[i][1], -1, NULL));
    Setup setup = {.build = "make"};
    g_autofree char *scratch = workspace_make_scratch(&setup, NULL);
    Workspace *workspace = workspace_new(&setup, scratch, 0, FLAVOUR_PLAIN, false);
    ck_assert_int_eq(status_with(workspace, "word.h", "#define WORD 2\n"), 22);
    ck_assert_int_eq(status_with(workspace, "word.h", "#define WORD 3\n"), 33);
    ck_assert_int_eq(status_with(workspace, "forced.c", "#error\n"), -1);
    ck_assert_int_eq(status_with(workspace, "named.c", "int named(void) { return 5; }\n"), 15);
    workspace_free(workspace);
    scratch_remove(scratch);
    file_remove_tree(project);
}
END_TEST

int main(void)
{
    TCase *all = tcase_create("workspace");
    tcase_set_timeout(all, 120);
    tcase_add_test(all, every_unit_that_reads_a_changed_file_is_compiled_again);
    return run_suite("workspace", all);
}
