/* Templates: which variants they give, with what text, and which line an error names. */
#include "variants/template.h"

#include "base/each.h"
#include "base/file.h"

#include "suite.h"

#define HEAD "//=f_%(a)s\n//?int %s(int n)\n"

static Arena *arena;
static char *folder;

static void set_up(void)
{
    arena = arena_new();
    folder = file_make_scratch(NULL, "cutask-test", NULL);
}

static void tear_down(void)
{
    file_remove_tree(folder);
    g_free(folder);
    arena_free(arena);
}

static GPtrArray *expand(const char *text, GError **error)
{
    const char *path = arena_printf(arena, "%s/t.c", folder);
    ck_assert(file_write(path, text, -1, NULL));
    return templates_expand(arena, (const char *[]){path, NULL}, error);
}

static const char *names_of(const char *text)
{
    const char *names = "";
    const GPtrArray *variants = expand(text, NULL);
    EACH (const Variant, variant, variants)
        names = arena_printf(arena, "%s%s ", names, variant->name);
    return names;
}

static const Variant *first_of(const char *text)
{
    const GPtrArray *variants = expand(text, NULL);
    ck_assert_ptr_nonnull(variants);
    return variants->pdata[0];
}

START_TEST(every_combination_is_a_variant)
{
    ck_assert_str_eq(names_of("//:b p 1 q 2 r 3\n//?int %s()\n//:a x 1 y 2\n//=f_%(a)s%(b)s\n{}"),
                     "f_xp f_yp f_xq f_yq f_xr f_yr ");
    ck_assert_str_eq(names_of("//=alone\n//?int %s()\n{}"), "alone ");
}
END_TEST

START_TEST(a_name_must_hold_one_of_the_filters)
{
    ck_assert_str_eq(
        names_of("//=f_%(a)s%(b)s\n//?int %s()\n//:a i i j j\n//:b i i j j\n//+f_ij\n//+_ji\n{}"),
        "f_ij f_ji ");
}
END_TEST

START_TEST(lines_continue)
{
    const char *text = "//=f_\\\n   %(a)s\n//?int %s(int n, \\\n//   int m)\n//:a x 1\\\ny 2 \\ \n// z 3\n{}";
    ck_assert_str_eq(names_of(text), "f_x f_y f_z ");
    ck_assert_str_eq(first_of(text)->header, "int f_x(int n, int m)");
    ck_assert_int_eq(first_of(text)->body_line, 8);
}
END_TEST

static const struct {
    const char *value, *body, *expected;
} FILLED[] = {
    {"#pragma_omp_simd", "{\n%(a)s\n}", "{\n#pragma omp simd\n}\n"},
    {"_", "{%(a)s}", "{ }\n"},
    {"size\\_t", "{%(a)s n;}", "{size_t n;}\n"},
    {"3", "{n % %(a)s; n%2; n %= 2; n %(n + 1); n %(n);}", "{n % 3; n%2; n %= 2; n %(n + 1); n %(n);}\n"},
    {"3", "{n %% 2; n%%%(a)s; printf(\"%s %d\");}", "{n % 2; n%3; printf(\"%s %d\");}\n"},
    {"%(a)s", "{%(a)s}", "{%(a)s}\n"},
    {"1", "{\n#pragma omp parallel \\\n  for\n//:b c\n}", "{\n#pragma omp parallel \\\n  for\n//:b c\n}\n"},
};

START_TEST(values_fill_the_body)
{
    const char *text = arena_printf(arena, "%s//:a x %s\n%s", HEAD, FILLED[_i].value, FILLED[_i].body);
    ck_assert_str_eq(first_of(text)->body, FILLED[_i].expected);
}
END_TEST

START_TEST(helpers_may_precede_the_body)
{
    const char *helpers =
        "//=====\n#define M(x)\nstruct s\n{\n  int v;\n};\nint g(void)\n{\n  {\n  }\n}\n#define N(x)\n";
    const Variant *variant = first_of(arena_printf(arena, "%s//:a x 1\n%s{ body }\n", HEAD, helpers));
    ck_assert_str_eq(variant->preamble, arena_printf(arena, "\n\n\n%s", helpers));
    ck_assert_str_eq(variant->body, "{ body }\n");
}
END_TEST

START_TEST(the_way_a_file_is_saved_changes_nothing)
{
    const Variant *variant =
        first_of("\xEF\xBB\xBF//=f_\\\r\n%(a)s\r\n//?int %s()\r\n//:a\tx\t1\r\n{\r\n%(a)s /* \xE9 */\r\n}");
    ck_assert_str_eq(variant->header, "int f_x()");
    ck_assert_str_eq(variant->body, "{\n1 /* \xE9 */\n}\n");
}
END_TEST

static const struct {
    const char *text, *message;
} FAULTS[] = {
    {"", "t.c:1: no line gives the function's name"},
    {"//=f\n{}", "t.c:1: no line gives the function's header"},
    {"//=f\n//?int f()\n{}", "t.c:2: the header needs `%s'"},
    {HEAD "//:a x 1\n", "t.c:3: no line starts the function's body"},
    {HEAD "//:a x 1 y\n{}", "t.c:3: `//:' takes a name, then pairs"},
    {HEAD "//:a x 1 x 2\n{}", "t.c:3: the tag `x' stands twice"},
    {HEAD "//:a x 1\n//:a y 2\n{}", "t.c:4: `a' is a parameter already, from line 3"},
    {HEAD "//:a x 1\n//=g\n{}", "t.c:4: a second `//='"},
    {HEAD "//:a x 1\n{\n\n%(b)s\n}", "t.c:6: no `//:' line declares the parameter `b'"},
    {HEAD "//:a x 1\n//:b p 1 q 2\n{}", "t.c:1: the name needs `%(b)s'"},
    {HEAD "//:a ../x 1\n{}", "t.c:1: `f_../x' cannot name a function"},
    {HEAD "//:a x 1\n//+g\n{}", "t.c:4: no variant's name holds"},
    {"//=f%(a)s%(b)s\n//?int %s()\n//:a x 1 xy 2\n//:b yz 1 z 2\n{}", "has a variant `fxyz' already"},
};

START_TEST(an_error_names_its_line)
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(expand(FAULTS[_i].text, &error));
    ck_assert_msg(strstr(error->message, FAULTS[_i].message), "got: %s", error->message);
}
END_TEST

START_TEST(a_huge_template_is_refused)
{
    const char *name = "//=f", *parameters = "";
    for (int i = 0; i < 70; i++) {
        name = arena_printf(arena, "%s%%(p%d)s", name, i);
        parameters = arena_printf(arena, "%s//:p%d a 0 b 1\n", parameters, i);
    }
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(expand(arena_printf(arena, "%s\n//?int %%s()\n%s{}", name, parameters), &error));
    ck_assert_ptr_nonnull(strstr(error->message, "combinations"));
}
END_TEST

int main(void)
{
    TCase *all = tcase_create("template");
    tcase_add_checked_fixture(all, set_up, tear_down);
    tcase_add_test(all, every_combination_is_a_variant);
    tcase_add_test(all, a_name_must_hold_one_of_the_filters);
    tcase_add_test(all, lines_continue);
    tcase_add_loop_test(all, values_fill_the_body, 0, G_N_ELEMENTS(FILLED));
    tcase_add_test(all, helpers_may_precede_the_body);
    tcase_add_test(all, the_way_a_file_is_saved_changes_nothing);
    tcase_add_loop_test(all, an_error_names_its_line, 0, G_N_ELEMENTS(FAULTS));
    tcase_add_test(all, a_huge_template_is_refused);
    return run_suite("template", all);
}
