#include "emit/guard.h"

#include "base/each.h"
#include "emit/header.h"
#include "emit/text.h"
#include "emit/inspector.h"

/* More guards on ranges than this are easier to check as a table. */
enum { MOST_PAIRS_IN_LINE = 2, WIDEST_CLAUSE = 72, LONGEST_CLAUSE = 200 };

/* Breaks a long expression after the first of these operators, and its parts after the later ones. */
static const char *folded(Arena *arena, const char *text, const char *const *operators,
                          const char *line_break)
{
    if (strlen(text) <= WIDEST_CLAUSE || !*operators)
        return text;
    g_auto(GStrv) parts = g_strsplit(text, arena_printf(arena, "%s ", *operators), -1);
    GString *lines = arena_text(arena);
    size_t width = 0;
    for (char **part = parts; *part; part++) {
        bool fits = width + strlen(*part) < WIDEST_CLAUSE;
        if (part != parts)
            g_string_append_printf(lines, "%s%s", *operators, fits ? " " : line_break);
        g_string_append(lines, folded(arena, *part, operators + 1, line_break));
        width = (fits ? width : 0) + strlen(*part) + strlen(*operators) + 1;
    }
    return lines->str;
}

static const char *in_lines(Emitter *emitter, const char *text, bool is_list, const char *line_break)
{
    static const char *const operators[] = {",", " ||", " <=", " >=", " +", " -", NULL};
    return folded(emitter->arena, text, operators + !is_list,
                  arena_printf(emitter->arena, "%s%s", line_break, emitter->definition->indent_step));
}

static const char *conjunction(Emitter *emitter, const char *condition, const GPtrArray *guards,
                               const char *line_break)
{
    Arena *arena = emitter->arena;
    g_autoptr(GPtrArray) terms = g_ptr_array_new();
    bool is_alone = !condition && guards->len == 1;
    if (condition)
        g_ptr_array_add(terms, (char *)condition);
    EACH (Condition, guard, guards)
        if (g_strcmp0(guard->text, condition) != 0)
            g_ptr_array_add(terms,
                            arena_printf(arena, guard->is_choice && !is_alone ? "(%s)" : "%s", guard->text));
    const char *line = arena_join(arena, " && ", terms);
    if (strlen(line) <= WIDEST_CLAUSE)
        return line;
    for (guint i = 0; i < terms->len; i++)
        terms->pdata[i] = (char *)in_lines(emitter, terms->pdata[i], false, line_break);
    return arena_join(arena, arena_printf(arena, " &&%s%s", line_break, emitter->definition->indent_step),
                      terms);
}

/* char: one row for each range, those that are written first. Returns how many these are. */
static guint list_rows(Arena *arena, const GPtrArray *pairs, GPtrArray *rows)
{
    guint written = 0;
    for (int writes = 1; writes >= 0; writes--) {
        EACH (Condition, pair, pairs)
            for (int i = 0; i < 2; i++) {
                char *row = arena_printf(arena, "{%s, %s}", pair->ranges[i].low, pair->ranges[i].high);
                if (pair->ranges[i].is_written == writes &&
                    !g_ptr_array_find_with_equal_func(rows, row, g_str_equal, NULL))
                    g_ptr_array_add(rows, row);
            }
        written = writes ? rows->len : written;
    }
    return written;
}

static const char *table_of(Emitter *emitter, const char *name, const GPtrArray *rows)
{
    Arena *arena = emitter->arena;
    const char *line = arena_join(arena, ", ", rows);
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    EACH (char, row, rows)
        g_ptr_array_add(lines, (char *)in_lines(emitter, row, true, "\n"));
    if (strlen(line) > WIDEST_CLAUSE)
        line = arena_printf(
            arena, "\n%s",
            emit_indented(emitter, emitter->definition->indent_step, arena_join(arena, ",\n", lines)));
    return arena_printf(arena, "const void *const %s[][2] = {%s};\n", name, line);
}

static const char *table_test(Emitter *emitter, const GPtrArray *pairs, const char *apart)
{
    Arena *arena = emitter->arena;
    const char *step = emitter->definition->indent_step,
               *used = source_fresh_name(emitter->definition, "used"),
               *other = source_fresh_name(emitter->definition, "other");
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    guint written = list_rows(arena, pairs, rows);
    const char *one = written > 1 ? source_fresh_name(emitter->definition, "written") : "0";
    const char *a = arena_printf(arena, "%s[%s]", used, one), *b = arena_printf(arena, "%s[%s]", used, other);
    bool allows_equal = true;
    EACH (Condition, pair, pairs)
        allows_equal &= pair->allows_equal_ranges;
    const char *equal = allows_equal ? arena_printf(arena, " ||\n%s%s(%s[0] == %s[0] && %s[1] == %s[1])",
                                                    step, step, a, b, a, b)
                                     : "";
    const char *loop = arena_printf(
        arena, "for (int %s = %s1; %s && %s < %u; %s++)\n%s%s = %s[1] <= %s[0] || %s[1] <= %s[0]%s;\n", other,
        written > 1 ? arena_printf(arena, "%s + ", one) : "", apart, other, rows->len, other, step, apart, a,
        b, b, a, equal);
    if (written > 1)
        loop = arena_printf(arena, "for (int %s = 0; %s && %s < %u; %s++)\n%s", one, apart, one, written, one,
                            emit_indented(emitter, step, loop));
    return arena_printf(arena, "%s%s", table_of(emitter, used, rows), loop);
}

/* The other guards come first, since the ranges may be safe to evaluate only behind them. */
static const char *write_table(Emitter *emitter, Wrapper *wrapper, const char *first, const GPtrArray *pairs)
{
    const char *apart = source_fresh_name(emitter->definition, "apart"),
               *test = table_test(emitter, pairs, apart);
    if (*first)
        test = arena_printf(emitter->arena, "if (%s) {\n%s}\n", apart,
                            emit_indented(emitter, emitter->definition->indent_step, test));
    wrapper_nest(wrapper, "{\n", "}\n");
    wrapper_before(
        wrapper,
        "/* Threads start only if nothing that the loop writes overlaps another array. */\nint %s = %s;\n%s",
        apart, *first ? first : "1", test);
    return apart;
}

/* Inspections cost the most, so they come last. */
static GPtrArray *with_inspectors(Emitter *emitter, const GPtrArray *guards)
{
    GPtrArray *written = arena_list(emitter->arena);
    EACH (Condition, guard, guards)
        if (!guard->inspector.name)
            g_ptr_array_add(written, guard);
    EACH (Condition, guard, guards)
        if (guard->inspector.name)
            g_ptr_array_add(written, (Condition *)emit_inspector(emitter, guard));
    return written;
}

static const char *test_of(Emitter *emitter, Wrapper *wrapper, const GPtrArray *guards, const char *condition,
                           const char *line_break)
{
    g_autoptr(GPtrArray) pairs = g_ptr_array_new(), others = g_ptr_array_new();
    guards = with_inspectors(emitter, guards);
    EACH (Condition, guard, guards)
        g_ptr_array_add(guard->ranges[0].low ? pairs : others, guard);
    /* C89 takes only constants as the initializers of an array. */
    return pairs->len > MOST_PAIRS_IN_LINE && !emitter->definition->c89
               ? write_table(emitter, wrapper, conjunction(emitter, condition, others, "\n"), pairs)
               : conjunction(emitter, condition, guards, line_break);
}

const char *emit_guard_test(Emitter *emitter, Wrapper *wrapper, const char *condition)
{
    return test_of(emitter, wrapper, emitter->suggestion->guards, condition, " \\\n");
}

const char *emit_guard_clause(Emitter *emitter, Wrapper *wrapper, const char *condition)
{
    GString *test = arena_text(emitter->arena);
    g_string_assign(test, emit_guard_test(emitter, wrapper, condition));
    if (test->len <= LONGEST_CLAUSE ||
        source_splits_conditional(emitter->definition, emitter->suggestion->span))
        return test->str;
    const char *name = source_fresh_name(emitter->definition, "is_safe");
    g_string_replace(test, " \\\n", "\n", 0);
    wrapper_nest(wrapper, "{\n", "}\n");
    wrapper_before(wrapper, "int %s __attribute__((unused)) =\n%s%s;\n", name,
                   emitter->definition->indent_step, test->str);
    return name;
}

bool emit_guards_read_memory(const Suggestion *suggestion)
{
    EACH (Condition, guard, suggestion->guards)
        if (guard->reads_memory)
            return true;
    return false;
}

void emit_guard_original(Emitter *emitter, Wrapper *wrapper, const Header *header, const GPtrArray *guards)
{
    Arena *arena = emitter->arena;
    bool needs_entry = header->has_ends && emit_guards_read_memory(emitter->suggestion);
    const char *test =
        test_of(emitter, wrapper, guards, needs_entry ? emit_header_entry(arena, header) : NULL, "\n");
    const char *original = text_of_bare_statement(emitter, header->statement);
    wrapper_nest(wrapper, arena_printf(arena, "if (%s) {\n", test),
                 arena_printf(arena, "} else {\n%s}\n",
                              emit_indented(emitter, emitter->definition->indent_step, original)));
}
