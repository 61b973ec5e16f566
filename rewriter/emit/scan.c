/* Writes a scan. With one chunk, as without OpenMP or where a guard fails, there is no first pass, and the
 * loop works on the original table. */
#include "emit/scan_table.h"

#include "base/each.h"
#include "emit/carry.h"
#include "emit/first_pass.h"
#include "emit/guard.h"
#include "emit/header.h"
#include "source/copying.h"
#include "spell/spell.h"

/* One thread's scan grows with the chunks, while each thread's work shrinks with them. */
static const char count_chunks[] =
    "#ifndef CUTASK_CHUNKS\n#define CUTASK_CHUNKS\n"
    "/* The chunks that a loop is cut into: so many for each thread, unless it is short. */\n"
    "static __inline__ __attribute__((unused))\n"
    "long cutask_chunks(long scan_turns, long scan_least, long scan_each)\n{\n"
    "\tlong scan_chunks = 0;\n"
    "\tif (scan_turns / 4 < scan_least)\n\t\treturn 1;\n"
    "\t#pragma omp parallel reduction(+:scan_chunks)\n"
    "\tscan_chunks++;\n"
    "\tscan_chunks *= scan_chunks > 1 ? scan_each : 1;\n"
    "\twhile (scan_chunks > %d || scan_turns / scan_chunks / scan_chunks < scan_least)\n"
    "\t\tscan_chunks--;\n"
    "\treturn scan_chunks;\n}\n#endif\n";

static const char compare_stretches[] =
    "#ifndef CUTASK_ARE_APART\n#define CUTASK_ARE_APART\n"
    "/* Whether the bytes between two addresses miss those between two others. */\n"
    "static __inline__ __attribute__((unused))\n"
    "int cutask_are_apart(long scan_a, long scan_b, long scan_c, long scan_d)\n{\n"
    "\treturn scan_a == scan_b ||\n"
    "\t\t(scan_a <= scan_c && scan_a <= scan_d && scan_b <= scan_c && scan_b <= scan_d) ||\n"
    "\t\t(scan_a >= scan_c && scan_a >= scan_d && scan_b >= scan_c && scan_b >= scan_d);\n}\n#endif\n";

static const char part_of_range[] =
    "#ifndef CUTASK_PART\n#define CUTASK_PART\n"
    "/* Some elements of a range, for a range-for. */\n"
    "template <class CutaskIterator> struct cutask_range {\n"
    "\tCutaskIterator first, last;\n"
    "\tCutaskIterator begin() const { return first; }\n"
    "\tCutaskIterator end() const { return last; }\n};\n"
    "template <class CutaskRange>\n"
    "auto cutask_part(CutaskRange &scan_range, long scan_from, long scan_to)\n"
    "\t-> cutask_range<decltype(std::begin(scan_range))>\n{\n"
    "\treturn {std::begin(scan_range) + scan_from, std::begin(scan_range) + scan_to};\n}\n#endif\n";

/* A scan that takes in an earlier loop has no block of its own, so no other may use its names. */
static const char *lasting_name(const ScanWriter *writer, const char *wish)
{
    if (!writer->plan->counts)
        return scan_fresh(writer, wish);
    return source_name_for(writer->emitter->definition, arena_printf(writer->arena, "sort_%s", wish),
                           arena_printf(writer->arena, "%zu", writer->plan->header->statement->span.begin));
}

static const char *starts_of(const ScanWriter *writer, const CursorShare *cursor)
{
    return scan_fresh(writer, arena_printf(writer->arena, "%s_starts", cursor->name));
}

/* ---- Chunks ---- */

static const char *range_of(const Header *header)
{
    return source_text(header->statement->definition, header->statement->condition);
}

static const char *turns_of(const ScanWriter *writer, const Header *header)
{
    Emitter *emitter = writer->emitter;
    if (header->counter) {
        Header wide = *header;
        wide.turns = (Turns){.step = 1, .distance = {TYPE_SIGNED, 64}};
        return emit_header_turns(writer->arena, &wide);
    }
    edits_include(emitter->edits, emitter->file, emitter->definition->span.begin, "iterator");
    emit_prelude(emitter, part_of_range);
    return arena_printf(writer->arena, "std::end(%1$s) - std::begin(%1$s)", range_of(header));
}

/* Declares the value of the counter after so many chunks. A mirrored loop counts them from its end. */
static const char *declare_end(const ScanWriter *writer, const Header *header, bool is_mirrored, int more)
{
    Arena *arena = writer->arena;
    const char *chunks = more != is_mirrored ? arena_printf(arena, "(%s + 1)", writer->chunk) : writer->chunk;
    const char *value = arena_printf(arena, "%s * %s / %s", writer->turns, chunks, writer->chunks);
    bool has_start = header->counter && !(header->rises && emit_header_is_from_zero(header));
    if (is_mirrored)
        value = arena_printf(arena, has_start ? "(%s - %s)" : "%s - %s", writer->turns, value);
    if (has_start)
        value = arena_printf(arena, "%s %c %s", emit_header_start(arena, header), header->rises ? '+' : '-',
                             value);
    return arena_printf(arena, "const %s %s = %s;\n",
                        header->counter ? spell_number_type(header->counter->type) : "long",
                        more ? writer->to : writer->from, value);
}

static const char *declare_ends(const ScanWriter *writer, const Header *header, bool is_mirrored)
{
    return arena_printf(writer->arena, "%s%s", declare_end(writer, header, is_mirrored, 0),
                        declare_end(writer, header, is_mirrored, 1));
}

/* Replacement: those that narrow a loop to one chunk, and lead it to that chunk's cursors. */
static GPtrArray *narrowing(const ScanWriter *writer, const Header *header, const GPtrArray *cursors)
{
    Emitter *emitter = writer->emitter;
    GPtrArray *changes = arena_list(writer->arena);
    if (header->counter)
        text_change(emitter, changes, header->start->span, writer->from);
    text_change(emitter, changes, header->statement->condition,
                header->counter ? arena_printf(writer->arena, "%s %c %s", header->counter->name,
                                               header->rises ? '<' : '>', writer->to)
                                : arena_printf(writer->arena, "cutask_part(%s, %s, %s)", range_of(header),
                                               writer->from, writer->to));
    EACH (CursorShare, cursor, cursors)
        EACH (Span, mention, cursor->mentions)
            text_change(emitter, changes, *mention, cursor->name);
    return changes;
}

static const char *directive(const ScanWriter *writer, const Header *header, const char *test,
                             const char *clauses)
{
    Emitter *emitter = writer->emitter;
    const char *counter = header->counter && !header->declares_counter
                              ? arena_printf(writer->arena, " private(%s)", header->counter->name)
                              : "";
    const char *schedule = emitter->purpose == EMIT_RACE_CHECK ? " schedule(static, 1)"
                           : g_str_equal(choice_setting(emitter->choice, "chunks"), "1")
                               ? ""
                               : " schedule(dynamic)";
    return arena_printf(writer->arena, "#pragma omp parallel for%s%s%s%s\n",
                        test ? arena_printf(writer->arena, " if (%s)", test) : "", counter, clauses,
                        schedule);
}

/* Puts one of the user's loops into a parallel one over the chunks. */
static void wrap_loop(const ScanWriter *writer, Wrapper *wrapper, const Header *header,
                      const GPtrArray *cursors, const char *declarations)
{
    Emitter *emitter = writer->emitter;
    wrapper_nest(wrapper, arena_printf(writer->arena, "%s {\n", scan_chunk_loop(writer)), "}\n");
    wrapper_before(wrapper, "%s", declarations);
    EACH (Replacement, change, narrowing(writer, header, cursors))
        edits_replace(emitter->edits, emitter->file, change->span, change->text);
}

/* ---- Guards ---- */

/* Its two ends as numbers, in any order. */
static const char *ends_of(const ScanWriter *writer, const Stretch *stretch)
{
    Arena *arena = writer->arena;
    const CursorShare *cursor = stretch->cursor;
    if (!cursor)
        return arena_printf(arena, "(long)%s, (long)%s", spell_operand(arena, stretch->start),
                            spell_operand(arena, stretch->end));
    const char *array = cursor->length ? scan_fresh(writer, "key_hull") : starts_of(writer, cursor),
               *lead = stretch->start
                           ? arena_printf(arena, "(long)%s + %s * ", spell_operand(arena, stretch->start),
                                          spell_operand(arena, stretch->slot_size))
                           : "";
    return arena_printf(arena, "%1$s(long)%2$s[0],\n%4$s%4$s%1$s(long)%2$s[%3$s]", lead, array,
                        cursor->length ? "1" : writer->chunks, writer->emitter->definition->indent_step);
}

static void keep_one_chunk_unless(const ScanWriter *writer, Wrapper *wrapper, const char *test)
{
    wrapper_before(wrapper, "if (!%s)\n%s%s = 1;\n", spell_operand(writer->arena, test),
                   writer->emitter->definition->indent_step, writer->chunks);
}

static void test_slots(const ScanWriter *writer, Wrapper *wrapper)
{
    if (writer->is_apart)
        keep_one_chunk_unless(writer, wrapper, writer->is_apart);
    EACH (OutputGuard, guard, writer->plan->output_guards) {
        emit_prelude(writer->emitter, compare_stretches);
        wrapper_before(wrapper,
                       "if (%1$s > 1 && !cutask_are_apart(\n%2$s%2$s%3$s,\n%2$s%2$s%4$s))\n%2$s%1$s = 1;\n",
                       writer->chunks, writer->emitter->definition->indent_step,
                       ends_of(writer, &guard->slots), ends_of(writer, &guard->other));
    }
}

/* ---- The steps ---- */

static void declare_lasting(const ScanWriter *writer, Wrapper *wrapper, const Header *header,
                            const CursorShare *table)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = writer->arena;
    bool checks_races = emitter->purpose == EMIT_RACE_CHECK;
    const char *least = arena_printf(arena, "%d", checks_races ? 1 : writer->plan->least_turns);
    emit_prelude(emitter, arena_printf(arena, count_chunks, MOST_CHUNKS));
    wrapper_before(wrapper,
                   "/* Each chunk is counted first, and then starts where those before it end. */\n");
    wrapper_before(wrapper, "const long %s = %s;\n", writer->turns, turns_of(writer, header));
    if (table)
        wrapper_before(wrapper, "const long %s = %s > 1 ? (long)%s : 0;\n", writer->keys, writer->turns,
                       spell_operand(arena, table->length));
    if (table && !checks_races)
        least = arena_printf(arena, writer->plan->keys_in_turn > 1 ? "%s + %s / %d" : "%s + %s", least,
                             writer->keys, writer->plan->keys_in_turn);
    const char *chunks = arena_printf(arena, "cutask_chunks(%s, %s, %s)", writer->turns, least,
                                      checks_races ? "2" : choice_setting(emitter->choice, "chunks"));
    if (!table) {
        wrapper_before(wrapper, "long %s = %s;\n", writer->chunks, chunks);
        return;
    }
    const char *step = emitter->definition->indent_step;
    wrapper_before(wrapper, "long %s = %s > 0\n%s? %s : 1;\n", writer->chunks, writer->keys, step, chunks);
    wrapper_before(wrapper,
                   "__typeof__(&%1$s[0]) %2$s = %3$s == 1 ? 0 : (__typeof__(%2$s))\n%4$s%5$s((%3$s + 1) * "
                   "(%6$s + %7$d), sizeof *%2$s);\n",
                   table->original, writer->counts, writer->chunks, step, emit_library(emitter, "calloc"),
                   writer->keys, SCAN_GAP);
}

/* The user's own histogram gets a table for each chunk, and then their totals. */
static void count_by_earlier_loop(const ScanWriter *writer)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = writer->arena;
    const Counts *counts = writer->plan->counts;
    const Header *header = counts->header;
    Wrapper *wrapper = wrapper_around(emitter, header->statement, header->statement);
    GPtrArray *tables = arena_list(arena);
    g_ptr_array_add(tables, (CursorShare *)counts->table);
    declare_lasting(writer, wrapper, header, counts->table);
    keep_one_chunk_unless(writer, wrapper, writer->counts);
    wrapper_block(wrapper);
    wrapper_before(wrapper, "long %s, %s;\n%s", writer->chunk, writer->key, emit_assumptions(emitter));
    const char *cell = arena_printf(arena, "(%s)[%s]", scan_row(writer), writer->key),
               *step = emitter->definition->indent_step;
    wrapper_after(wrapper,
                  "for (%1$s = 0; %2$s > 1 && %1$s < %2$s; %1$s++)\n%3$sfor (%4$s = 0; %4$s < %5$s; %4$s++)\n"
                  "%3$s%3$sif (%6$s)\n%3$s%3$s%3$s%7$s[%4$s] += %6$s;\n",
                  writer->chunk, writer->chunks, step, writer->key, writer->keys, cell,
                  counts->table->original);
    wrapper_before(wrapper, "%s",
                   directive(writer, header, arena_printf(arena, "%s > 1", writer->chunks),
                             emit_sharing(emitter, counts->sharing, NULL).loop_clauses));
    wrap_loop(writer, wrapper, header, tables,
              arena_printf(arena, "%s%s", declare_ends(writer, header, counts->is_mirrored),
                           scan_declare_row(writer, counts->table, 0)));
    wrapper_finish(wrapper, NULL);
}

/* The first pass has the loop's scratch, and none of its sums. */
static const char *scratch_clauses(const ScanWriter *writer)
{
    Sharing scratch = {.shares = arena_list(writer->arena)};
    EACH (Share, share, writer->plan->sharing->shares)
        if (share->kind == SHARE_SCRATCH)
            g_ptr_array_add(scratch.shares, share);
    const char *clauses = emit_sharing(writer->emitter, &scratch, NULL).loop_clauses;
    EACH (CursorShare, cursor, writer->plan->cursors)
        if (cursor->is_tested && !cursor->length)
            return arena_printf(writer->arena, "%s reduction(&:%s)", clauses, writer->is_apart);
    return clauses;
}

static bool is_pointer(const CursorShare *cursor)
{
    return cursor->type.kind == TYPE_POINTER;
}

/* A number counts from zero. A pointer cannot, and counts from the start of the first chunk. */
static const char *first_pass(const ScanWriter *writer)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = writer->arena;
    const ScanPlan *plan = writer->plan;
    const GPtrArray *changes = narrowing(writer, plan->header, plan->cursors);
    GString *lines = g_string_append(arena_text(arena), declare_ends(writer, plan->header, false)),
            *sums = arena_text(arena);
    EACH (CursorShare, cursor, plan->cursors) {
        const char *starts = starts_of(writer, cursor);
        if (cursor->length) {
            g_string_append_printf(lines, "__typeof__(%s) %s = %s;\n", writer->counts, cursor->name,
                                   scan_row(writer));
            continue;
        }
        g_string_append_printf(lines, "__typeof__(%s) %s = %s;\n", cursor->original, cursor->name,
                               is_pointer(cursor) ? arena_printf(arena, "%s[0]", starts) : "0");
        g_string_append_printf(sums, "%s[%s + 1] = %s;\n", starts, writer->chunk, cursor->name);
    }
    const char *head = text_replaced(emitter, emit_header_span(plan->header->statement), changes);
    g_string_append(
        lines, emit_first_pass(emitter, plan->first_pass, plan->header, head, changes, writer->is_apart));
    return text_block(
        emitter, arena_printf(arena, "if (%s > 1)", writer->chunks),
        arena_printf(arena, "%s%s", directive(writer, plan->header, NULL, scratch_clauses(writer)),
                     text_block(emitter, scan_chunk_loop(writer), g_string_append(lines, sums->str)->str)));
}

/* That the original of a single cursor exists; or NULL. */
static const char *presence_test(const ScanWriter *writer, const CursorShare *cursor)
{
    const char *entry = cursor->needs_entry ? arena_printf(writer->arena, "%s > 0", writer->turns) : NULL;
    if (entry && cursor->pointer)
        return arena_printf(writer->arena, "%s && %s", entry, cursor->pointer);
    return entry ? entry : cursor->pointer;
}

static void declare_own(const ScanWriter *writer, Wrapper *wrapper)
{
    wrapper_before(wrapper, "long %s%s%s;\n", writer->chunk, writer->table ? ", " : "",
                   writer->table ? writer->key : "");
    if (writer->table && writer->table->is_tested)
        wrapper_before(wrapper, "long %s[2] = {0, 0};\n", scan_fresh(writer, "key_hull"));
    if (writer->is_apart)
        wrapper_before(wrapper, "int %s = 1;\n", writer->is_apart);
    EACH (CursorShare, cursor, writer->plan->cursors)
        if (!cursor->length)
            wrapper_before(wrapper, "__typeof__(%s) %s[%d] = {0};\n", cursor->original,
                           starts_of(writer, cursor), MOST_CHUNKS + 1);
    EACH (CursorShare, cursor, writer->plan->cursors) {
        const char *test = presence_test(writer, cursor);
        if (!cursor->length)
            wrapper_before(wrapper, "%s[0] = %s;\n", starts_of(writer, cursor),
                           test ? arena_printf(writer->arena, "%s ? %s : 0", test, cursor->original)
                                : cursor->original);
    }
}

static void scan_single(const ScanWriter *writer, Wrapper *wrapper, const CursorShare *cursor)
{
    const char *starts = starts_of(writer, cursor), *chunk = writer->chunk,
               *test = presence_test(writer, cursor), *step = writer->emitter->definition->indent_step;
    wrapper_before(
        wrapper, "for (%1$s = 1; %2$s > 1 && %1$s <= %2$s; %1$s++)\n%3$s%4$s[%1$s] += %4$s[%1$s - 1]%5$s;\n",
        chunk, writer->chunks, step, starts,
        is_pointer(cursor) ? arena_printf(writer->arena, " - %s[0]", starts) : "");
    if (test)
        wrapper_after(wrapper, "if (%s)\n%s%s = %s[%s];\n", test, step, cursor->original, starts,
                      writer->chunks);
    else
        wrapper_after(wrapper, "%s = %s[%s];\n", cursor->original, starts, writer->chunks);
}

static void second_pass(const ScanWriter *writer, Wrapper *wrapper)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = writer->arena;
    const ScanPlan *plan = writer->plan;
    GString *own = g_string_append(arena_text(arena), declare_ends(writer, plan->header, false)),
            *last = arena_text(arena);
    EACH (CursorShare, cursor, plan->cursors) {
        const char *starts = starts_of(writer, cursor);
        if (cursor->length) {
            g_string_append(own, scan_declare_row(writer, cursor, plan->counts ? plan->counts->shift : 0));
            continue;
        }
        g_string_append_printf(own, "__typeof__(%s) %s = %s[%s];\n", cursor->original, cursor->name, starts,
                               writer->chunk);
        g_string_append_printf(last, "if (%1$s + 1 == %2$s)\n%3$s%4$s[%2$s] = %5$s;\n", writer->chunk,
                               writer->chunks, emitter->definition->indent_step, starts, cursor->name);
    }
    const char *test = arena_printf(arena, "%s > 1", writer->chunks);
    wrapper_before(
        wrapper, "%s%s", plan->counts ? "" : emit_assumptions(emitter),
        directive(writer, plan->header, test, emit_sharing(emitter, plan->sharing, NULL).loop_clauses));
    wrap_loop(writer, wrapper, plan->header, plan->cursors, own->str);
    wrapper_after(wrapper, "%s", last->str);
}

static ScanWriter writer_for(Emitter *emitter)
{
    ScanWriter writer = {.emitter = emitter, .arena = emitter->arena, .plan = emitter->suggestion->detail};
    writer.turns = lasting_name(&writer, "turns");
    writer.chunks = lasting_name(&writer, "chunks");
    writer.keys = lasting_name(&writer, "keys");
    writer.counts = lasting_name(&writer, "counts");
    writer.chunk = scan_fresh(&writer, "chunk");
    writer.key = scan_fresh(&writer, "key");
    writer.from = scan_fresh(&writer, "from");
    writer.to = scan_fresh(&writer, "to");
    EACH (CursorShare, cursor, writer.plan->cursors) {
        writer.table = cursor->length ? cursor : writer.table;
        writer.is_apart = cursor->is_tested ? scan_fresh(&writer, "slots_differ") : writer.is_apart;
    }
    return writer;
}

void emit_scan(Emitter *emitter)
{
    const ScanWriter writer = writer_for(emitter);
    const ScanPlan *plan = writer.plan;
    Wrapper *wrapper = wrapper_around(emitter, plan->header->statement, plan->header->statement);
    wrapper_block(wrapper);
    if (plan->counts)
        count_by_earlier_loop(&writer);
    else
        declare_lasting(&writer, wrapper, plan->header, writer.table);
    declare_own(&writer, wrapper);
    if (writer.table)
        wrapper_after(wrapper, "%s%s(%s);\n", scan_hand_back(&writer), emit_library(emitter, "free"),
                      writer.counts);
    if (writer.table && !plan->counts)
        keep_one_chunk_unless(&writer, wrapper, writer.counts);
    if (emitter->suggestion->guards->len)
        keep_one_chunk_unless(
            &writer, wrapper,
            emit_guard_test(emitter, wrapper, arena_printf(emitter->arena, "%s > 1", writer.chunks)));
    if (!plan->counts)
        wrapper_before(wrapper, "%s", first_pass(&writer));
    EACH (CursorShare, cursor, plan->cursors)
        if (cursor->length)
            wrapper_before(wrapper, "%s", scan_table(&writer));
        else
            scan_single(&writer, wrapper, cursor);
    test_slots(&writer, wrapper);
    second_pass(&writer, wrapper);
    wrapper_finish(wrapper, NULL);
}
