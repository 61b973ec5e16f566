/* From snippets of C to their regions. A snippet is the body of
 *
 *     static void NAME(int n, int k, int *a, int *b)
 *
 * which the profiled run calls once, with n = 40, k = 0 and two separate arrays. The global pointers p, r and
 * w come from a table. All snippets of a suite go into one program, which is compiled and run once, before
 * the tests fork. */
#ifndef CUTASK_TESTS_SNIPPET_H
#define CUTASK_TESTS_SNIPPET_H

#include "base/each.h"
#include "base/process.h"
#include "base/scratch.h"
#include "legal/admission.h"
#include "profile/profile.h"
#include "suite.h"

static const char snippet_prelude[] = "#include <stdio.h>\n"
                                      "#include <stdlib.h>\n"
                                      "#include <string.h>\n"
                                      "static int first[4096], second[4096], third[4096];\n"
                                      "static int *rows[2] = {first, third}, *p, *r, *w;\n"
                                      "static volatile int sink;\n"
                                      "static void set(int *p, int value) { *p = value; }\n";

static struct {
    GPtrArray *bodies;
    Checker checker;
} snippets;

static inline void snippets_add(const char *body)
{
    if (!snippets.bodies)
        snippets.bodies = g_ptr_array_new();
    array_add_once(snippets.bodies, body);
}

/* Runs `test` for each row of a table, whose member `code` is a snippet. */
#define SNIPPETS_TEST(tests, test, table)                         \
    do {                                                          \
        for (size_t row = 0; row < G_N_ELEMENTS(table); row++)    \
            snippets_add((table)[row].code);                      \
        tcase_add_loop_test(tests, test, 0, G_N_ELEMENTS(table)); \
    } while (0)

static inline const char *snippets_text(Arena *arena)
{
    GString *text = g_string_append(arena_text(arena), snippet_prelude);
    for (guint i = 0; i < snippets.bodies->len; i++)
        g_string_append_printf(text, "static void snippet%u(int n, int k, int *a, int *b)\n{\n%s\n}\n", i,
                               (const char *)snippets.bodies->pdata[i]);
    g_string_append(text, "int main(int argc, char **argv)\n{\n");
    g_string_append(text, "p = w = rows[argc - 3], r = rows[argc - 2];\n");
    for (guint i = 0; i < snippets.bodies->len; i++)
        g_string_append_printf(text, "snippet%u(atoi(argv[1]), atoi(argv[2]), first, second);\n", i);
    return g_string_append(text, "}\n")->str;
}

static inline void snippets_profile(Arena *arena, const char *folder)
{
    g_autoptr(GError) error = NULL;
    g_file_set_contents(arena_printf(arena, "%s/a.c", folder), snippets_text(arena), -1, &error);
    g_assert_no_error(error);
    Command command = {.shell = CUTASK_CC " a.c $(pkg-config --cflags --libs cutask) && ./a.out 40 0",
                       .directory = folder};
    g_autoptr(Outcome) outcome = process_run(&command, &error);
    g_assert_no_error(error);
    if (!outcome_succeeded(outcome))
        g_error("the program of the snippets %s", outcome_describe(outcome));
    const Program *program = profile_load(arena_printf(arena, "%s/.cutask/runs", folder), &error);
    g_assert_no_error(error);
    snippets.checker = (Checker){.arena = arena,
                                 .scratch = arena,
                                 .program = program,
                                 .sources = sources_new(program),
                                 .routines = routines_new(program, NULL, NULL),
                                 .regions = arena_table(arena),
                                 .thread_homes = arena_table(arena)};
    /* The file is parsed here, once for all tests. */
    source_definition(snippets.checker.sources, program->functions->pdata[0], &error);
    g_assert_no_error(error);
}

/* In place of run_suite. */
static inline int snippets_run_suite(const char *name, TCase *tests)
{
    g_autofree char *folder = scratch_make(NULL, NULL);
    snippets_profile(arena_new(), folder);
    int status = run_suite(name, tests);
    scratch_remove(folder);
    return status;
}

static inline const Function *snippet_function(const char *body)
{
    guint index;
    ck_assert(g_ptr_array_find(snippets.bodies, body, &index));
    const char *name = arena_printf(snippets.checker.arena, "snippet%u", index);
    EACH (Function, function, snippets.checker.program->functions)
        if (g_str_equal(function->name, name))
            return function;
    ck_abort_msg("the profile lacks: %s", body);
    return NULL;
}

/* Of the snippet's first loop. */
static inline Region *snippet_loop(const char *body)
{
    Checker *checker = &snippets.checker;
    Region *region =
        admit_loop(checker, snippet_function(body)->loops->pdata[0], grounds_new(checker->arena));
    ck_assert_msg(region, "the loop is not admitted: %s", body);
    return region;
}

/* Syntax: the statements of the first block in the snippet. */
static inline GPtrArray *snippet_block(const char *body)
{
    EACH (Syntax, statement,
          source_definition(snippets.checker.sources, snippet_function(body), NULL)->body->children)
        if (statement->kind == SYNTAX_BLOCK)
            return statement->children;
    ck_abort_msg("no block in: %s", body);
    return NULL;
}

/* Of those statements. */
static inline Region *snippet_statements(const char *body)
{
    const GPtrArray *statements = snippet_block(body);
    return region_of_statements(snippets.checker.arena,
                                routine_of(snippets.checker.routines, snippet_function(body)),
                                statements->pdata[0], statements->pdata[statements->len - 1]);
}

static inline bool snippet_is_pointer(const Object *object)
{
    return object && object->variable && object->variable->type.kind == TYPE_POINTER;
}

/* A variable; for a pointer, what it leads to. */
static inline Base *snippet_base(const Region *region, const char *name)
{
    EACH (Base, base, region->bases)
        if (base->accesses->len && !snippet_is_pointer(base->object) && g_strcmp0(base->name, name) == 0)
            return base;
    ck_abort_msg("%s() has no base `%s'", region->routine->function->name, name);
    return NULL;
}

/* For a message that shows the snippet. */
#define SNIPPET_EXPECT(code, got, want) \
    ck_assert_msg((long)(got) == (long)(want), "%ld in place of %ld for: %s", (long)(got), (long)(want), code)

#endif
