/* An entry is copied out, since its type may have another name, or lie in a packed struct. A function answers
 * "no" for under two entries, and where it gets no memory: the loop then keeps its order. */
#include "emit/inspector.h"

#include "emit/carry.h"
#include "source/copying.h"

#define HEAD "static __inline__ __attribute__((unused))\n"
#define TABLE "const void *first_entry, long entry_step, long entry_count"
#define READ \
    "__builtin_memcpy(&one_entry, (const char *)first_entry + entry_at * entry_step, sizeof one_entry);\n"

static const char rising_offsets[] =
    "/* Whether the offsets start at 0 or above, and never fall. */\n" HEAD "int @name(" TABLE ")\n"
    "{\n"
    "\t@type one_entry;\n"
    "\tlong entry_at, last_offset = 0;\n"
    "\tfor (entry_at = 0; entry_at < entry_count; entry_at++) {\n"
    "\t\t" READ "\t\tif ((long)one_entry < last_offset)\n"
    "\t\t\treturn 0;\n"
    "\t\tlast_offset = (long)one_entry;\n"
    "\t}\n"
    "\treturn entry_count > 1;\n"
    "}\n";

/* One bit stands for each number from the least index to the greatest. A list that is too sparse for that
 * would cost more than the plan has allowed. */
static const char distinct_indices[] =
    "#include <stdlib.h>\n"
    "/* Whether no index comes twice. The answer is also no for a very sparse list, or without memory. "
    "*/\n" HEAD "int @name(" TABLE ")\n"
    "{\n"
    "\t@type one_entry, least_index = 0, most_index = 0;\n"
    "\tunsigned char *seen_bits;\n"
    "\tunsigned long index_bit;\n"
    "\tlong entry_at, rising_count = 0;\n"
    "\tfor (entry_at = 0; entry_at < entry_count; entry_at++) {\n"
    "\t\t" READ "\t\tif (entry_at == 0 || one_entry < least_index)\n"
    "\t\t\tleast_index = one_entry;\n"
    "\t\tif (entry_at == 0 || one_entry > most_index) {\n"
    "\t\t\tmost_index = one_entry;\n"
    "\t\t\trising_count++;\n"
    "\t\t}\n"
    "\t}\n"
    "\tif (rising_count >= entry_count)\n"
    "\t\treturn entry_count > 1;\n"
    "\tindex_bit = (unsigned long)most_index - (unsigned long)least_index;\n"
    "\tif (index_bit / 1024 > (unsigned long)entry_count)\n"
    "\t\treturn 0;\n"
    "\tseen_bits = (unsigned char *)calloc(index_bit / 8 + 1, 1);\n"
    "\tfor (entry_at = 0; seen_bits && entry_at < entry_count; entry_at++) {\n"
    "\t\t" READ "\t\tindex_bit = (unsigned long)one_entry - (unsigned long)least_index;\n"
    "\t\tif (seen_bits[index_bit / 8] >> index_bit % 8 & 1)\n"
    "\t\t\tbreak;\n"
    "\t\tseen_bits[index_bit / 8] |= (unsigned char)(1 << index_bit % 8);\n"
    "\t}\n"
    "\tfree(seen_bits);\n"
    "\treturn entry_at == entry_count;\n"
    "}\n";

static const char separate_rows[] =
    "#include <stdlib.h>\n" HEAD "int cutask_by_address(const void *one_row, const void *other_row)\n"
    "{\n"
    "\tsize_t one_start = *(const size_t *)one_row, other_start = *(const size_t *)other_row;\n"
    "\treturn (one_start > other_start) - (one_start < other_start);\n"
    "}\n"
    "/* Whether rows of so many bytes, behind the pointers that are not null, do not overlap. Without "
    "memory,\n"
    "   the answer is no. */\n" HEAD "int @name(" TABLE ", long row_bytes)\n"
    "{\n"
    "\tconst void *one_entry;\n"
    "\tlong entry_at;\n"
    "\tsize_t *row_starts = entry_count > 1 ? (size_t *)calloc((size_t)entry_count, sizeof(size_t)) : NULL;\n"
    "\tif (!row_starts)\n"
    "\t\treturn 0;\n"
    "\tfor (entry_at = 0; entry_at < entry_count; entry_at++) {\n"
    "\t\t" READ "\t\trow_starts[entry_at] = (size_t)one_entry;\n"
    "\t}\n"
    "\tqsort(row_starts, (size_t)entry_count, sizeof(size_t), cutask_by_address);\n"
    "\tfor (entry_at = 1; entry_at < entry_count; entry_at++)\n"
    "\t\tif (row_starts[entry_at - 1] && row_starts[entry_at] - row_starts[entry_at - 1] < "
    "(size_t)row_bytes)\n"
    "\t\t\tbreak;\n"
    "\tfree(row_starts);\n"
    "\treturn entry_at == entry_count;\n"
    "}\n";

static void write_function(Emitter *emitter, const Inspector *inspector)
{
    static const char *const functions[] = {[INSPECT_OFFSETS] = rising_offsets,
                                            [INSPECT_INDICES] = distinct_indices,
                                            [INSPECT_ROWS] = separate_rows};
    g_autofree char *macro = g_ascii_strup(inspector->name, -1);
    GString *text = arena_text(emitter->arena);
    g_string_printf(text, "#ifndef %s\n#define %s\n%s#endif\n", macro, macro, functions[inspector->kind]);
    g_string_replace(text, "@name", inspector->name, 0);
    g_string_replace(text, "@type", inspector->type, 0);
    emit_prelude(emitter, text->str);
}

/* The inspection stays where the loop starts, since only there is the table sure to exist. */
static const char *keep_answer(Emitter *emitter, const Condition *guard)
{
    static const char *const wishes[] = {[INSPECT_OFFSETS] = "offsets_rise",
                                         [INSPECT_INDICES] = "indices_differ",
                                         [INSPECT_ROWS] = "rows_are_apart"};
    Arena *arena = emitter->arena;
    const char *name =
        source_name_for(emitter->definition, wishes[guard->inspector.kind],
                        arena_printf(arena, "%zu %s", emitter->suggestion->span.begin, guard->text));
    edits_lines_before_once(
        emitter->edits, emitter->file, guard->steady_from, source_indent(emitter->file, guard->steady_from),
        arena_printf(arena, "int %s __attribute__((unused)) = -1; /* tested once, on first use */\n", name));
    return arena_printf(arena, "(%s < 0 ? (%s = %s) : %s)", name, name, guard->text, name);
}

const Condition *emit_inspector(Emitter *emitter, const Condition *guard)
{
    write_function(emitter, &guard->inspector);
    if (!guard->steady_from)
        return guard;
    Condition *kept = ARENA_NEW(emitter->arena, Condition);
    *kept = *guard;
    kept->text = keep_answer(emitter, guard);
    return kept;
}
