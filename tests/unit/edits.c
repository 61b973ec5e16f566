/* Byte edits: where new lines go, and that all other bytes stay. */
#include "source/edits.h"

#include <check.h>

static SourceFile file;
static Edits *edits;

static void start(const char *text)
{
    file = (SourceFile){"/a.c", "a.c", text, strlen(text), strstr(text, "\r\n") ? "\r\n" : "\n", NULL};
    edits = edits_new();
}

static Span span_of(const char *needle)
{
    size_t begin = (size_t)(strstr(file.text, needle) - file.text);
    return (Span){begin, begin + strlen(needle)};
}

static void expect(const char *expected)
{
    g_autoptr(GPtrArray) result = edits_apply(edits, NULL);
    ck_assert_ptr_nonnull(result);
    size_t size = file.size;
    const char *bytes =
        result->len ? g_bytes_get_data(((EditedFile *)result->pdata[0])->text, &size) : file.text;
    g_autofree char *text = g_strndup(bytes, size);
    ck_assert_str_eq(text, expected);
    edits_free(edits);
}

static void wrap(const char *needle)
{
    edits_lines_before(edits, &file, span_of(needle).begin, "  ", "#pragma x\n{");
    edits_lines_after(edits, &file, span_of(needle).end, "  ", "}\n");
}

static const struct {
    const char *text, *expected;
} wrapped[] = {
    {"  a;\n  b;\n", "  #pragma x\n  {\n  a;\n  }\n  b;\n"},
    {"  a; /* 1\n 2 */ // caf\xE9\r\n", "  #pragma x\n  {\n  a; /* 1\n 2 */ // caf\xE9\r\n  }\r\n"},
    {"if (c) a; else b;", "if (c)\n  #pragma x\n  {\n  a;\n  }\n  else b;"},
    {"\xEF\xBB\xBF"
     "a;",
     "\xEF\xBB\xBF  #pragma x\n  {\na;\n  }"},
    {"c; \\\n a; // d \\\n e\n", "c; \\\n\n  #pragma x\n  {\n  a; // d \\\n e\n  }\n"},
};

START_TEST(lines_stand_alone)
{
    start(wrapped[_i].text);
    wrap("a;");
    g_autoptr(GString) expected = g_string_new(wrapped[_i].expected);
    if (strstr(file.text, "\r\n"))
        g_string_replace(expected, "x\n  {\n", "x\r\n  {\r\n", 1);
    expect(expected->str);
}
END_TEST

#define WORDS "word word word word word word word word word"

static const struct {
    const char *line, *expected;
} broken[] = {
    {"#pragma omp parallel for if (" WORDS ") private(" WORDS ")",
     "#pragma omp parallel for if (" WORDS ") \\\n    private(" WORDS ")"},
    {"/* it's " WORDS " " WORDS "; " WORDS " */", "/* it's " WORDS " " WORDS ";\n   " WORDS " */"},
    {"x = f(\"" WORDS " " WORDS " " WORDS "\", 1'0, '\"');",
     "x = f(\"" WORDS " " WORDS " " WORDS "\",\n    1'0, '\"');"},
    {"// " WORDS " " WORDS " " WORDS, NULL},
    {"#line 7\nb(" WORDS ", " WORDS ", " WORDS ");", NULL},
    {"old(" WORDS ", " WORDS ", " WORDS ");", NULL},
};

START_TEST(wide_lines_are_broken)
{
    start("old(" WORDS ", " WORDS ", " WORDS ");\n");
    edits_lines_before(edits, &file, 0, "", broken[_i].line);
    g_autofree char *expected =
        g_strconcat(broken[_i].expected ? broken[_i].expected : broken[_i].line, "\n", file.text, NULL);
    expect(expected);
}
END_TEST

START_TEST(closing_lines_precede_opening_ones)
{
    start("a;b;\n");
    wrap("b;");
    wrap("a;");
    expect("  #pragma x\n  {\na;\n  }\n  #pragma x\n  {\n  b;\n  }\n");
}
END_TEST

START_TEST(insertions_keep_their_order)
{
    start("a;\r\n");
    edits_replace(edits, &file, span_of("a"), "b\nc\r\nd");
    edits_insert(edits, &file, 0, "1");
    edits_insert(edits, &file, 0, "2");
    edits_insert(edits, &file, 0, "2");
    for (int i = 0; i < 2; i++)
        edits_lines_after_once(edits, &file, 2, "", "e;");
    expect("122b\r\nc\r\nd;\r\ne;\r\n");
}
END_TEST

START_TEST(a_replaced_line_can_be_wrapped)
{
    start("  a;\n  b;\n");
    edits_replace(edits, &file, span_of("  a;\n"), "  c;\n");
    edits_indent(edits, &file, span_of("a;"), "\t");
    wrap("a;");
    expect("  #pragma x\n  {\n  c;\n  }\n  b;\n");
}
END_TEST

START_TEST(overlaps_are_refused)
{
    start("\nabc");
    edits_replace(edits, &file, span_of("ab"), "");
    edits_replace(edits, &file, span_of("bc"), "");
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(edits_apply(edits, &error));
    ck_assert(g_str_has_prefix(error->message, "a.c:2: "));
    edits_free(edits);
}
END_TEST

START_TEST(indenting_changes_no_meaning)
{
    start(" a;\n\n#if X\n s = \"1\\\n2\";\n#endif\n r = R\"(1\n2)\";\n b;\n c;\n");
    edits_indent(edits, &file, (Span){1, span_of("b;").end}, "  ");
    expect("   a;\n\n#if X\n   s = \"1\\\n2\";\n#endif\n   r = R\"(1\n2)\";\n   b;\n c;\n");
}
END_TEST

static const struct {
    const char *text, *expected;
} included[] = {
    {"#include <a.h> /* 1 */\n#include \"b.h\"\nf();",
     "#include <a.h> /* 1 */\n#include <m.h>\n#include \"b.h\"\nf();"},
    {"#  include <m.h>\nf();", "#  include <m.h>\nf();"},
    {"#if A\n#include <m.h>\n#endif\nf();", "#if A\n#include <m.h>\n#endif\n#include <m.h>\nf();"},
    {"/*\n#include <m.h>\n*/\n\n/* f */\nf();", "/*\n#include <m.h>\n*/\n\n#include <m.h>\n/* f */\nf();"},
    {"#define A \\\n 1\nint t[] = {\n#include <t.h>\n};f();",
     "#define A \\\n 1\n#include <m.h>\nint t[] = {\n#include <t.h>\n};f();"},
    {"#ifndef G\n#define G\nf();\n#endif\n", "#ifndef G\n#define G\n#include <m.h>\nf();\n#endif\n"},
    {"\xEF\xBB\xBF"
     "f();\r\n#include <m.h>\r\n",
     "\xEF\xBB\xBF#include <m.h>\r\nf();\r\n#include <m.h>\r\n"},
};

START_TEST(includes_go_where_the_code_sees_them)
{
    start(included[_i].text);
    for (int i = 0; i < 2; i++)
        edits_include(edits, &file, span_of("f()").begin, "m.h");
    expect(included[_i].expected);
}
END_TEST

int main(void)
{
    TCase *all = tcase_create("edits");
    tcase_add_loop_test(all, lines_stand_alone, 0, G_N_ELEMENTS(wrapped));
    tcase_add_loop_test(all, wide_lines_are_broken, 0, G_N_ELEMENTS(broken));
    tcase_add_test(all, closing_lines_precede_opening_ones);
    tcase_add_test(all, insertions_keep_their_order);
    tcase_add_test(all, a_replaced_line_can_be_wrapped);
    tcase_add_test(all, overlaps_are_refused);
    tcase_add_test(all, indenting_changes_no_meaning);
    tcase_add_loop_test(all, includes_go_where_the_code_sees_them, 0, G_N_ELEMENTS(included));
    Suite *suite = suite_create("edits");
    suite_add_tcase(suite, all);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
