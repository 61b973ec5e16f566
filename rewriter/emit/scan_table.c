#include "emit/scan_table.h"

#include "emit/carry.h"
#include "emit/text.h"
#include "spell/spell.h"

static const char widen_hull[] =
    "#ifndef CUTASK_IS_BESIDE\n#define CUTASK_IS_BESIDE\n"
    "/* Whether a range lies beside the hull of those before it. The hull then takes it in. */\n"
    "static __inline__ __attribute__((unused))\n"
    "int cutask_is_beside(long scan_hull[2], long scan_from, long scan_to)\n{\n"
    "\tconst long scan_low = scan_from < scan_to ? scan_from : scan_to;\n"
    "\tconst long scan_high = scan_from < scan_to ? scan_to : scan_from;\n"
    "\tif (scan_hull[0] == scan_hull[1])\n\t\tscan_hull[0] = scan_hull[1] = scan_low;\n"
    "\tif (scan_low >= scan_hull[1])\n\t\tscan_hull[1] = scan_high;\n"
    "\telse if (scan_high <= scan_hull[0])\n\t\tscan_hull[0] = scan_low;\n"
    "\telse\n\t\treturn 0;\n"
    "\treturn 1;\n}\n#endif\n";

const char *scan_fresh(const ScanWriter *writer, const char *wish)
{
    return source_fresh_name(writer->emitter->definition, wish);
}

const char *scan_chunk_loop(const ScanWriter *writer)
{
    return arena_printf(writer->arena, "for (%1$s = 0; %1$s < %2$s; %1$s++)", writer->chunk, writer->chunks);
}

const char *scan_row(const ScanWriter *writer)
{
    return arena_printf(writer->arena, "%s + %s * (%s + %d)", writer->counts, writer->chunk, writer->keys,
                        SCAN_GAP);
}

const char *scan_declare_row(const ScanWriter *writer, const CursorShare *table, gint64 shift)
{
    Arena *arena = writer->arena;
    const char *type = arena_printf(arena, "__typeof__(&%s[0])", table->original), *row = scan_row(writer);
    if (shift)
        row = arena_printf(arena, "%s + %" G_GINT64_FORMAT, row, shift);
    const char *step = writer->emitter->definition->indent_step;
    if (writer->plan->counts && !g_str_equal(writer->plan->counts->table->original, table->original))
        row = arena_printf(arena, "(%s)(%s)", type, row);
    return arena_printf(
        arena, "%s %s = %s > 1\n%s? %s\n%s: %s;\n", type, table->name, writer->chunks, step, row, step,
        table->needs_entry ? arena_printf(arena, "%s > 0 ? %s : 0", writer->turns, table->first_cell)
                           : table->first_cell);
}

/* Of the first slot of the current key. */
static const char *place_of(const ScanWriter *writer)
{
    Arena *arena = writer->arena;
    const CursorShare *table = writer->table;
    const char *key = writer->key, *cursor = arena_printf(arena, "(long)%s[%s]", table->original, key);
    if (table->starts)
        return arena_printf(arena, "(long)%s[%s] + %s", table->starts, key, cursor);
    return table->product
               ? arena_printf(arena, "%s * %s + %s", key, spell_operand(arena, table->product), cursor)
               : cursor;
}

static const char *key_loop(const ScanWriter *writer)
{
    return arena_printf(writer->arena, "for (%1$s = 0; %2$s > 1 && %1$s < %3$s; %1$s++)", writer->key,
                        writer->chunks, writer->keys);
}

/* The totals have a row after those of the chunks. */
static const char *total_of(const ScanWriter *writer)
{
    return arena_printf(writer->arena, "%s[%s * (%s + %d) + %s]", writer->counts, writer->chunks,
                        writer->keys, SCAN_GAP, writer->key);
}

static char sign_of(const ScanWriter *writer)
{
    return writer->plan->counts && writer->plan->counts->is_negated ? '-' : '+';
}

/* Only the keys that the loop uses are sure to have a cell in the original. */
const char *scan_table(const ScanWriter *writer)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = writer->arena;
    const char *total = scan_fresh(writer, "key_total"), *cell = scan_fresh(writer, "cell"),
               *count = scan_fresh(writer, "key_count"), *first = scan_fresh(writer, "key_start"), *test = "";
    gint64 shift = writer->plan->counts ? writer->plan->counts->shift : 0;
    const char *each =
        arena_printf(arena,
                     "__typeof__(&%1$s) %2$s = %3$s + %4$s%5$s;\nconst __typeof__(%1$s) %6$s = *%2$s;\n"
                     "*%2$s = %6$s ? %7$s[%4$s] %8$c %1$s : 0;\n%1$s += %6$s;\n",
                     total, cell, scan_row(writer), writer->key,
                     shift ? arena_printf(arena, " + %" G_GINT64_FORMAT, shift) : "", count,
                     writer->table->original, sign_of(writer));
    if (writer->table->is_tested) {
        emit_prelude(emitter, widen_hull);
        test = text_block(
            emitter, arena_printf(arena, "if (%s)", total),
            arena_printf(
                arena,
                "const long %1$s = %2$s;\n%3$s &=\n%8$scutask_is_beside(%4$s, %1$s, %1$s %5$c (%6$s)%7$s);\n",
                first, place_of(writer), writer->is_apart, scan_fresh(writer, "key_hull"), sign_of(writer),
                spell_number_type((Type){TYPE_SIGNED, writer->table->type.bits}), total,
                emitter->definition->indent_step));
    }
    return text_block(emitter, key_loop(writer),
                      arena_printf(arena, "__typeof__(*%s + 0) %s = 0;\n%s%s = %s;\n%s", writer->counts,
                                   total, text_block(emitter, scan_chunk_loop(writer), each),
                                   total_of(writer), total, test));
}

const char *scan_hand_back(const ScanWriter *writer)
{
    return arena_printf(writer->arena, "%1$s\n%2$sif (%3$s)\n%2$s%2$s%4$s[%5$s] %6$c= %3$s;\n",
                        key_loop(writer), writer->emitter->definition->indent_step, total_of(writer),
                        writer->table->original, writer->key, sign_of(writer));
}
