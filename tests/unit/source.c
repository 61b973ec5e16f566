/* source/ on small texts. Places are found by searching the text, as GCC would give them. */
#include "base/each.h"
#include "source/source.h"

#include <check.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

static Arena *arena;
static Program program;
static Unit unit;
static ProgramFile file;
static Sources *sources;
static const char *text, *folder;
static const Definition *definition;

static void set_up(void)
{
    arena = arena_new();
    g_autofree char *made = g_dir_make_tmp("cutask it's caf\xC3\xA9 XXXXXX", NULL);
    folder = arena_keep(arena, realpath(made, NULL), free);
    file = (ProgramFile){arena_printf(arena, "%s/a.c", folder), "a.c", "", false};
    program = (Program){.arena = arena, .units = arena_list(arena), .files = arena_list(arena)};
    unit = (Unit){
        .source = &file, .directory = folder, .flags = arena_list(arena), .globals = arena_list(arena)};
    unit.files = program.files;
    g_ptr_array_add(program.files, &file);
    g_ptr_array_add(program.units, &unit);
}

static void tear_down(void)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(listing));)
        g_remove(arena_printf(arena, "%s/%s", folder, name));
    g_rmdir(folder);
    arena_free(arena);
}

static const char *write_file(const char *name, const char *content)
{
    const char *path = arena_printf(arena, "%s/%s", folder, name);
    ck_assert(g_file_set_contents(path, content, -1, NULL));
    return path;
}

static void load(const char *content)
{
    write_file("a.c", text = content);
    sources = arena_keep(arena, sources_new(&program), (GDestroyNotify)sources_free);
}

static Span span_of(const char *needle)
{
    const char *found = strstr(text, needle);
    ck_assert_msg(found, "no %s in the text", needle);
    return (Span){(size_t)(found - text), (size_t)(found - text) + strlen(needle)};
}

static Place at(const char *needle)
{
    Place place = {&file, 1, 1};
    for (size_t i = g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0; i < span_of(needle).begin; i++)
        place = text[i] == '\n' ? (Place){&file, place.line + 1, 1}
                                : (Place){&file, place.line, place.column + 1};
    return place;
}

static Function *function_at(const char *name, Place place)
{
    Function *function = ARENA_NEW(arena, Function);
    *function = (Function){.name = name,
                           .unit = &unit,
                           .place = place,
                           .variables = arena_list(arena),
                           .stmts = arena_list(arena),
                           .loops = arena_list(arena)};
    return function;
}

static void enter(const char *name, Place place)
{
    g_autoptr(GError) error = NULL;
    definition = source_definition(sources, function_at(name, place), &error);
    ck_assert_msg(definition, "%s", error ? error->message : "");
}

/* Loads a text, and enters its function f. */
static void open_f(const char *content)
{
    load(content);
    enter("f", at("f("));
}

static void assert_refused(const Function *function, const char *cause)
{
    for (int again = 0; again < 2; again++) {
        g_autoptr(GError) error = NULL;
        ck_assert_ptr_null(source_definition(sources, function, &error));
        ck_assert_msg(strstr(error->message, cause), "%s", error->message);
    }
}

static const Syntax *statement(const char *needle)
{
    const Syntax *found = source_statement_at(definition, at(needle));
    ck_assert_ptr_nonnull(found);
    return found;
}

static Variable *local(const char *name, const char *needle)
{
    Variable *variable = ARENA_NEW(arena, Variable);
    *variable = (Variable){.name = name, .function = definition->function, .place = at(needle)};
    return variable;
}

static Variable *global(const char *name, const char *symbol)
{
    Variable *variable = ARENA_NEW(arena, Variable);
    *variable = (Variable){.name = name, .symbol = symbol, .is_static = true, .is_public = true};
    g_ptr_array_add(unit.globals, variable);
    return variable;
}

static Loop *loop_at(const char *needle, const Loop *parent)
{
    Loop *loop = ARENA_NEW(arena, Loop);
    *loop =
        (Loop){.function = definition->function, .parent = parent, .place = at(needle), .is_statement = true};
    g_ptr_array_add(definition->function->loops, loop);
    return loop;
}

/* In prefix form; `!` marks what is only a part of a macro call. */
static const char *shape(const Expression *expression)
{
    if (!expression)
        return "none";
    const char *mark = expression->in_macro ? "!" : "";
    if (!expression->operands->len)
        return arena_printf(arena, "%s%s", mark, source_text(definition, expression->span));
    const char *all = arena_printf(arena, "%s(%s", mark, expression->operator);
    EACH (const Expression, operand, expression->operands)
        all = arena_printf(arena, "%s %s", all, shape(operand));
    return arena_printf(arena, "%s)", all);
}

#define assert_text(span, expected) ck_assert_str_eq(source_text(definition, (span)), (expected))
#define assert_shape(span, expected) \
    ck_assert_str_eq(shape(source_expression(definition, (span))), (expected))
#define assert_declares(name, needle, expected) \
    ck_assert_str_eq(source_declarator(statement("HERE"), local((name), (needle)), "c"), (expected))

START_TEST(statements_end_with_their_semicolon)
{
    open_f("int f(int n, int *a)\n{\n  int i;\n  for (i = 0; i < n; i++)\n    a[i] = 1 /* one */ ;\n"
           "  for (;; n--) if (!n) break; else continue;\n  do n++; while (n < 3);\n  return n;\n}");
    ck_assert_uint_eq(definition->body->children->len, 5);
    ck_assert_str_eq(definition->indent_step, "  ");
    assert_text(definition->parameters, "int n, int *a");
    const Syntax *loop = statement("for (i");
    assert_text(loop->span, "for (i = 0; i < n; i++)\n    a[i] = 1 /* one */ ;");
    assert_text(loop->init, "i = 0");
    assert_shape(loop->condition, "(< i n)");
    ck_assert(source_header(loop, HEADER_STEP)->postfix);
    assert_shape(statement("= 1")->span, "(= ([] a i) 1)");
    assert_text(statement("for (;")->condition, "");
    assert_shape(statement("for (;")->step, "(-- n)");
    ck_assert_uint_eq(statement("if")->children->len, 2);
    assert_text(statement("do")->span, "do n++; while (n < 3);");
    assert_text(statement("do")->condition, "n < 3");
    ck_assert_uint_eq(source_tokens(definition, statement("= 1")->span)->len, 7);
}
END_TEST

START_TEST(old_c_is_read)
{
    g_ptr_array_add(unit.flags, "-std=gnu89");
    open_f("f(a, n)\ndouble a[];\n{\n\tregister i;\n\tfor (i = 0; i < n; i++)\n\t\ta[i] = g(i); /* HERE "
           "*/\n}\n");
    ck_assert(definition->old_style && definition->c89);
    ck_assert_str_eq(definition->indent_step, "\t");
    Variable *a = local("a", "a, n");
    g_ptr_array_add(definition->function->variables, a);
    ((Function *)definition->function)->parameter_count = 1;
    ck_assert(source_sees(statement("for"), a));
    ck_assert_str_eq(source_declarator(statement("for"), a, "c"), "double *c");
    ck_assert_str_eq(source_declarator(statement("for"), local("i", "i;"), "c"), "int c");
}
END_TEST

static const char macros[] =
    "#define BOUND(x, y) y\n#define PB_N BOUND(9, n)\n#define SUM n + 1\n#define ID(x) x\n"
    "#define ALIAS ID\n#define TWO(v) v++; v--\n#define UPTO(v, n) for (v = 0; v < n; v++)\n"
    "#define ONCE(v) do { v = 2; } while (0)\n#define TRACE(v)\n#define ENDED(v) v = 5;\n"
    "void f(int n, int i)\n{\n"
    "    for (i = 0; i<PB_N; i++) n = ID(i);\n"
    "    while (i * SUM) n = ALIAS(3);\n"
    "    TWO(n);\n    UPTO(i, 8) { n += i; }\n    ONCE(n);\n    TRACE(n);\n    ENDED(n);\n"
    "    n = SUM;\n}\n";

START_TEST(spans_hold_whole_macro_calls)
{
    open_f(macros);
    assert_shape(statement("for (i")->condition, "(< i PB_N)");
    assert_text(statement("for (i")->span, "for (i = 0; i<PB_N; i++) n = ID(i);");
    assert_text(statement("= ALIAS")->span, "n = ALIAS(3);");
    assert_shape(statement("while (i")->condition, "(+ !(* i !SUM) !SUM)");
    assert_shape(statement("= SUM")->span, "(= n (+ !SUM !SUM))");
    assert_text(statement("TRACE(n)")->span, "TRACE(n);");
    assert_text(statement("ENDED(n)")->span, "ENDED(n);");
    ck_assert_uint_eq(definition->body->children->len, 9);
}
END_TEST

START_TEST(statements_of_macros_are_marked)
{
    open_f(macros);
    ck_assert(statement("TWO(n)")->in_macro && statement("TWO(n)")->shares_span);
    ck_assert(statement("ONCE(n)")->in_macro && !statement("ONCE(n)")->shares_span);
    ck_assert(!statement("ENDED(n)")->in_macro && !statement("+= i")->in_macro);
    const Syntax *loop = source_loop(definition, loop_at("UPTO(i", NULL));
    ck_assert(loop->in_macro && !loop->shares_span);
    ck_assert_str_eq(source_header(loop, HEADER_CONDITION)->operator, "<");
    GPtrArray *mentions = source_mentions(loop, local("i", "i)\n{"));
    ck_assert_uint_eq(mentions->len, 2);
    const Expression *inside = mentions->pdata[0], *plain = mentions->pdata[1];
    ck_assert(inside->in_macro && !plain->in_macro);
    assert_text(inside->span, "UPTO(i, 8)");
    assert_text(inside->written, "i");
}
END_TEST

START_TEST(loops_find_their_statements)
{
    open_f("#define ZERO(a) for (int z = 0; z < 3; z++) a[z] = 0\nvoid f(int n, int *a)\n{\n"
           "    do for (int i = 0; i < n; i++) a[i]++; while (--n);\n"
           "    while (n < 5) ZERO(a);\n    for (;;) n = ({ int k = 0; for (; k < 2;) k++; k; });\n}\n");
    Loop *outer = loop_at("for (int i", NULL), *inner = loop_at("for (int i", outer);
    Loop *counted = loop_at("(n < 5", NULL), *hidden = loop_at("ZERO(a);", counted);
    Loop *endless = loop_at("for (;;", NULL), *nested = loop_at("for (; k", endless);
    ck_assert_int_eq(source_loop(definition, outer)->kind, SYNTAX_DO);
    ck_assert_int_eq(source_loop(definition, inner)->kind, SYNTAX_FOR);
    ck_assert_int_eq(source_loop(definition, counted)->kind, SYNTAX_WHILE);
    ck_assert(source_loop(definition, hidden)->in_macro);
    ck_assert_ptr_eq(source_loop(definition, endless), statement("for (;;"));
    assert_text(source_loop(definition, nested)->span, "for (; k < 2;) k++;");
    ck_assert_ptr_null(source_loop(definition, loop_at("= ({", endless)));
}
END_TEST

START_TEST(bytes_as_users_save_them)
{
    open_f(
        "\xEF\xBB\xBFint g; void f(int n) {\r\n\t/* caf\xE9 */ g = 1;\t/* \xC3\xA9 */ g += \\\r\n n;\r\n}");
    ck_assert_str_eq(definition->file->newline, "\r\n");
    assert_text(definition->name, "f");
    assert_text(statement("= 1")->span, "g = 1;");
    assert_text(statement("+=")->span, "g += \\\r\n n;");
    ck_assert(source_sees(statement("+="), local("n", "n) {")));
    ck_assert_int_eq(source_place(definition, definition->name.begin).column, 13);
    ck_assert_str_eq(source_indent(definition->file, span_of("+=").begin), "\t");
}
END_TEST

START_TEST(line_directives_move_places_only)
{
    ProgramFile grammar = {arena_printf(arena, "%s/x.y", folder), "x.y", "", false};
    g_ptr_array_add(program.files, &grammar);
    load("#line 50 \"x.y\"\nvoid f(int n)\n{\n#line 7\n    n = 1;\n#line 90\n    n = 2;\n}\n");
    enter("f", (Place){&grammar, 50, 6});
    ck_assert_str_eq(definition->file->name, "a.c");
    assert_text(source_statement_at(definition, (Place){&grammar, 7, 7})->span, "n = 1;");
    Place second = source_place(definition, span_of("n = 2").begin);
    ck_assert(second.file == &grammar && second.line == 90);
    ck_assert(!source_span_holds(definition, definition->span, (Place){&file, 7, 7}));
}
END_TEST

START_TEST(flags_and_links_lead_to_the_same_text)
{
    ProgramFile header = {write_file("real.h", "static void h(int n) { n = WIDTH; }\n"), "real.h", "", false};
    ck_assert_int_eq(symlink("real.h", arena_printf(arena, "%s/link.h", folder)), 0);
    const char *flags[] = {"-I", ".", "-DWIDTH=3", "-MD", "-fno-tree-sra", "-march=nonesuch", "-fopenmp"};
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        g_ptr_array_add(unit.flags, (gpointer)flags[i]);
    g_ptr_array_add(program.files, &header);
    load("#include <link.h>\n#include <stddef.h>\n#include <stdio.h>\nvoid f(size_t n) { n = _OPENMP; }\n");
    enter("f", at("f("));
    enter("h", (Place){&header, 1, 13});
    ck_assert_str_eq(definition->file->name, "real.h");
}
END_TEST

START_TEST(other_text_than_gcc_saw_is_refused)
{
    write_file("part.h", "n = 3;\n");
    load(arena_printf(arena,
                      "#define MAKE(name) void name(void) { }\nMAKE(made)\n"
                      "void nests(void) { int inner(void) { return 1; } }\n"
                      "void asks(int n)\n{\n#ifdef __clang__\n n = 1;\n#else\n n = 2;\n#endif\n}\n"
                      "void pastes(int n) {\n#include \"part.h\"\n}\nvoid wide(int n) { n++;%5000s n--; }\n"
                      "void f(void) { }\n",
                      ""));
    assert_refused(function_at("made", at("MAKE(made")), "macro");
    assert_refused(function_at("nests", at("nests")), "cannot parse line 3");
    Function *asks = function_at("asks", at("asks"));
    g_ptr_array_add(asks->stmts, &(Stmt){.place = at("= 2")});
    assert_refused(asks, "another branch");
    assert_refused(function_at("pastes", at("pastes")), "does not see");
    assert_refused(function_at("wide", (Place){&file, at("wide").line, 0}), "too long");
    enter("f", at("f(void) { }\n"));
}
END_TEST

START_TEST(names_follow_scopes)
{
    open_f("#include <stdlib.h>\n#define KEEP(v) { int held = v; }\nint g, h, sum;\nvoid f(int n)\n{\n    n "
           "= 1;\n    int h = 2;\n"
           "    for (int i = 0; i < n; i++) { int n = 3; h += n; }\n    KEEP(h);\n}\n#define LATE 1\nint "
           "late(void);\nint after;\n");
    ck_assert(source_sees(statement("= 1"), global("h", "h")) &&
              !source_sees(statement("for"), global("h", "h")));
    ck_assert(!source_sees(statement("for"), global("after", "after")));
    ck_assert(!source_sees(statement("for"), local("i", "i = 0")) &&
              source_sees(statement("+="), local("i", "i = 0")));
    ck_assert(source_sees(statement("= 3"), local("n", "n)")) &&
              !source_sees(statement("+="), local("n", "n)")));
    ck_assert_str_eq(source_fresh_name(definition, "total"), "total");
    ck_assert_str_eq(source_fresh_name(definition, "sum"), "sum2");
    ck_assert_str_eq(source_fresh_name(definition, "held"), "held2");
    ck_assert_uint_eq(source_mentions(definition->body, local("n", "n)"))->len, 2);
}
END_TEST

START_TEST(copies_keep_types_and_macros)
{
    open_f(
        "#define REAL double\n#define N 8\ntypedef const long Fixed;\nstruct s { unsigned count; };\n"
        "void f(int m, const float in[], double grid[m][m], struct s *p)\n{\n"
        "    static const unsigned char *const bytes = 0;\n    REAL x, *y, rows[N][2 * N];\n    Fixed k = "
        "1;\n"
        "    struct { int a; } anon;\n    int vla[m], (*call)(void);\n    p->count = y[0] /* HERE */;\n}\n");
    assert_declares("in", "in[]", "const float *c");
    assert_declares("grid", "grid", "__typeof__(grid) c");
    assert_declares("bytes", "bytes", "const unsigned char *c");
    assert_declares("y", "y, ", "REAL *c");
    assert_declares("rows", "rows", "REAL c[N][2 * N]");
    assert_declares("k", "k = ", "long c");
    assert_declares("anon", "anon", "__typeof__(anon) c");
    assert_declares("vla", "vla", "__typeof__(vla) c");
    assert_declares("call", "call", "__typeof__(call) c");
    const Expression *store = source_expression(definition, statement("HERE")->span);
    ck_assert_str_eq(source_type_of(definition, store->operands->pdata[0]), "unsigned int");
    ck_assert_str_eq(source_type_of(definition, store->operands->pdata[1]), "__typeof__(y[0])");
}
END_TEST

START_TEST(declarations_split_into_declarators)
{
    open_f("extern int g;\nint g = 1, t[2] = {1, 2};\nint f(int n)\n{\n    extern int g;\n    const int a = "
           "f(n - 1), *b = &a, c;\n"
           "    long d = a;\n    return f(a) + f(g);\n}\n");
    GPtrArray *all = source_declarators(statement("= f(n"));
    ck_assert_uint_eq(all->len, 3);
    const Declarator *a = all->pdata[0], *b = all->pdata[1], *c = all->pdata[2];
    ck_assert(a->is_const && !b->is_const && !c->initializer);
    assert_text(b->span, "*b = &a");
    ck_assert_str_eq(shape(a->initializer), "(call f (- n 1))");
    assert_shape(statement("= f(n")->span, "none");
    assert_shape(statement("long")->span, "(= d a)");
    assert_shape(statement("return")->span, "(+ (call f a) (call f g))");
    assert_shape(span_of("f(g)"), "(call f g)");
    GPtrArray *places = source_declarations(sources, global("g", "g"));
    ck_assert_uint_eq(places->len, 3);
    assert_text(((const Declaration *)places->pdata[1])->span, "int g = 1, t[2] = {1, 2};");
}
END_TEST

START_TEST(jumps_that_cross_are_found)
{
    open_f("#define TRY(x) ({ if (x) return; 0; })\nvoid f(int n)\n{\n"
           "    for (;n > 1;) { if (n) continue; switch (n) { case 1: break; } goto near; near: ; }\n"
           "    for (;n > 2;) { if (n) break; }\n    for (;n > 3;) { n = TRY(n); }\n"
           "    for (;n > 4;) { goto far; }\n    { far: n++; }\n}\n");
    const Syntax *calm = statement("for (;n > 1")->children->pdata[0];
    ck_assert_ptr_null(source_crossing_jump(calm, true));
    ck_assert_int_eq(source_crossing_jump(calm, false)->kind, SYNTAX_CONTINUE);
    ck_assert_int_eq(source_crossing_jump(statement("{ case"), false)->kind, SYNTAX_LABEL);
    ck_assert_ptr_null(source_crossing_jump(statement("for (;n > 2"), false));
    ck_assert_int_eq(source_crossing_jump(statement("{ if (n) break"), true)->kind, SYNTAX_BREAK);
    ck_assert_int_eq(source_crossing_jump(statement("for (;n > 3"), false)->kind, SYNTAX_RETURN);
    ck_assert_int_eq(source_crossing_jump(statement("for (;n > 4"), false)->kind, SYNTAX_GOTO);
    ck_assert_int_eq(source_crossing_jump(statement("{ far"), false)->kind, SYNTAX_LABEL);
}
END_TEST

START_TEST(pragmas_and_conditionals_are_found)
{
    open_f("#define DO(x) _Pragma(#x)\n#define SHARE DO(omp parallel for)\nvoid f(int n, int i)\n{\n"
           "#ifdef _OPENMP\n#  pragma omp parallel \\\n for\n#endif\n    for (i = 1; i < n; i++) n += 1;\n"
           "#pragma omp taskwait\n    for (i = 2; i < n; i++) {}\n    SHARE\n    for (i = 3; i < n; i++) {}\n"
           "#pragma GCC unroll 4\n    for (i = 4; i < n; i++) {}\n"
           "#if 1\n    for (i = 5; i < n; i++)\n#else\n    while (n)\n#endif\n        n--;\n}\n");
    ck_assert(source_has_openmp(statement("+= 1")) && source_has_openmp(definition->body));
    ck_assert(source_has_openmp(statement("for (i = 3")));
    ck_assert(!source_has_openmp(statement("for (i = 2")) && !source_has_openmp(statement("for (i = 4")));
    ck_assert(source_has_loop_pragma(statement("for (i = 4")) &&
              !source_has_loop_pragma(statement("for (i = 2")));
    ck_assert(source_splits_conditional(definition, statement("for (i = 5")->span));
    ck_assert(!source_splits_conditional(definition, definition->span));
    ck_assert(source_has_directive(definition, definition->span));
}
END_TEST

static const char cxx[] =
    "#include <vector>\nint size, count;\nnamespace lab { int level;\n"
    "struct Base { int size; };\nstruct Grid : Base { std::vector<double> cells; void f(int);\n"
    "  int operator()(int q) { return q; } };\n"
    "void Grid::f(int n)\n{\n    for (auto &cell : cells) cell += n;\n"
    "    for (auto it = cells.begin(); it != cells.end(); it++) *it = cells[0];\n"
    "    auto twice = [&](int count) { for (int k = 0; k < n; k++) count++; return count; };\n"
    "    if (int r = twice(1); r > 0) n = 1; else n = 2;\n    auto half = n / 2.0; /**/ n = 0 /* HERE "
    "*/;\n}\n}\n"
    "template <class T> T total(const std::vector<T> &v)\n{\n    T s = 0;\n"
    "    for (unsigned i = 0; i < v.size(); ++i) s += v[i];\n    return s;\n}\n"
    "constexpr int fixed() { return 1; }\n";

START_TEST(members_and_ranges)
{
    unit.cxx = true;
    load(cxx);
    enter("f", at("Grid::f"));
    const Syntax *range = statement("for (auto &"), *walk = statement("for (auto it");
    ck_assert_int_eq(range->kind, SYNTAX_RANGE_FOR);
    assert_text(range->init, "auto &cell");
    assert_shape(range->condition, "cells");
    assert_text(range->span, "for (auto &cell : cells) cell += n;");
    assert_shape(walk->init, "(= it (call (. cells)))");
    assert_shape(walk->condition, "(!= it (call (. cells)))");
    assert_shape(walk->step, "(++ it)");
    assert_shape(statement("*it")->span, "(= (* it) ([] cells 0))");
    assert_text(statement("if (int")->condition, "r > 0");
    ck_assert_uint_eq(statement("if (int")->children->len, 2);
    ck_assert_ptr_null(source_crossing_jump(definition->body, false));
    ck_assert(!source_sees(range, global("size", "size")) && source_sees(range, global("count", "count")));
    ck_assert(source_sees(range, global("level", "_ZN3lab5levelE")));
    assert_declares("half", "half", "double c");
    assert_declares("it", "it = ", "__typeof__(it) c");
    enter("operator()", at("operator"));
    assert_text(definition->parameters, "int q");
}
END_TEST

START_TEST(lambdas_and_templates)
{
    unit.cxx = true;
    load(cxx);
    enter("operator()", at("[&]"));
    assert_text(definition->parameters, "int count");
    ck_assert(!source_sees(statement("for (int k"), global("count", "count")));
    assert_text(source_loop(definition, loop_at("k < n", NULL))->step, "k++");
    enter("total<double>", at("total"));
    assert_shape(statement("for (unsigned")->condition, "(< i (call (. v)))");
    ck_assert_str_eq(source_declarator(statement("return s"), local("s", "s = 0"), "c"), "T c");
    assert_refused(function_at("fixed", at("fixed")), "constexpr");
}
END_TEST

int main(void)
{
    const TTest *tests[] = {statements_end_with_their_semicolon,
                            old_c_is_read,
                            spans_hold_whole_macro_calls,
                            statements_of_macros_are_marked,
                            loops_find_their_statements,
                            bytes_as_users_save_them,
                            line_directives_move_places_only,
                            flags_and_links_lead_to_the_same_text,
                            other_text_than_gcc_saw_is_refused,
                            names_follow_scopes,
                            copies_keep_types_and_macros,
                            declarations_split_into_declarators,
                            jumps_that_cross_are_found,
                            pragmas_and_conditionals_are_found,
                            members_and_ranges,
                            lambdas_and_templates};
    TCase *all = tcase_create("source");
    tcase_add_checked_fixture(all, set_up, tear_down);
    for (size_t i = 0; i < G_N_ELEMENTS(tests); i++)
        tcase_add_test(all, tests[i]);
    Suite *suite = suite_create("source");
    suite_add_tcase(suite, all);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
