/* Writes a loop over the diagonals, and a parallel one over the tiles of each, around the user's nest. One
 * team stays for all diagonals. */
#include "emit/parts.h"

#include "base/each.h"
#include "emit/header.h"
#include "emit/sharing.h"
#include "emit/text.h"
#include "plan/wavefront.h"
#include "spell/spell.h"

/* So that the small input of a race check has several on a diagonal. */
#define TILE_OF_RACE_CHECK "2"
/* A taller band would lose the cells to its left from the cache. */
#define TALLEST_BAND "128"

typedef struct {
    Emitter *emitter;
    const WavePlan *plan;
    const char *side;
    const char *rows, *columns, *bands, *tiles, *wave, *band, *threads, *left, *length, *skipped;
} Writer;

static const char *fresh(const Writer *writer, const char *name)
{
    return source_fresh_name(writer->emitter->definition, name);
}

static const char *turn_of(Arena *arena, const Header *header)
{
    const char *turn = emit_header_turn(arena, header);
    bool is_signed = header->counter->type.kind == TYPE_SIGNED && header->compared.kind == TYPE_SIGNED;
    return is_signed ? turn : arena_printf(arena, "(long)%s", spell_operand(arena, turn));
}

/* Leaves the loop with the iterations from number `from` up to `to`. */
static void narrow(const Writer *writer, const Header *header, const char *from, const char *to)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = emitter->arena;
    edits_replace(emitter->edits, emitter->file, header->start->span, parts_counter_at(arena, header, from));
    edits_insert(emitter->edits, emitter->file, header->statement->condition.end,
                 arena_printf(arena, " && %s < %s", turn_of(arena, header), to));
}

static void narrow_rows(const Writer *writer, Wrapper *wrapper)
{
    const char *top = fresh(writer, "top"), *bottom = fresh(writer, "bottom");
    wrapper_before(wrapper, "const long %s = %s * %s / %s;\n", top, writer->band, writer->rows,
                   writer->bands);
    wrapper_before(wrapper, "const long %s = (%s + 1) * %s / %s;\n", bottom, writer->band, writer->rows,
                   writer->bands);
    narrow(writer, writer->plan->loop.header, top, bottom);
}

static void run_with_first_cell(const Writer *writer, const Wrapper *wrapper)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = emitter->arena;
    const char *opening = writer->plan->skew ? arena_printf(arena, "if (%1$s <= 0 && %1$s + %2$s > 0) {\n",
                                                            writer->left, writer->side)
                                             : arena_printf(arena, "if (%s == 0) {\n", writer->left);
    EACH (Syntax, statement, writer->plan->once) {
        const char *indent = wrapper_indent(wrapper, statement);
        edits_lines_before(emitter->edits, emitter->file, statement->span.begin, indent, opening);
        edits_indent(emitter->edits, emitter->file, statement->span, emitter->definition->indent_step);
        edits_lines_after(emitter->edits, emitter->file, statement->span.end, indent, "}\n");
        text_split_line(emitter, text_next_in_line(emitter, statement), indent);
    }
}

/* No start may lie past the end of its row. */
static const char *clamped_left(const Writer *writer, const char *length)
{
    return arena_printf(writer->emitter->arena, "%1$s < 0 ? 0 : %1$s < %2$s ? %1$s : %2$s", writer->left,
                        length);
}

/* The statements before the inner loop may set its ends. */
static void measure_row(const Writer *writer, const Wrapper *wrapper)
{
    Emitter *emitter = writer->emitter;
    const Header *inner = writer->plan->loop.inner;
    edits_lines_before(emitter->edits, emitter->file, inner->statement->span.begin,
                       wrapper_indent(wrapper, inner->statement),
                       arena_printf(emitter->arena, "%s = %s;\n%s = %s;\n", writer->length,
                                    parts_count(emitter->arena, inner, ""), writer->skipped,
                                    clamped_left(writer, writer->length)));
}

/* Returns the wrapper of the outer body, if it needs one. */
static Wrapper *narrow_columns(const Writer *writer, Wrapper *wrapper)
{
    Arena *arena = writer->emitter->arena;
    const WavePlan *plan = writer->plan;
    Wrapper *body =
        plan->skew || plan->longest_row ? wrapper_inside(writer->emitter, plan->loop.header->body) : NULL;
    const char *lean =
        arena_printf(arena, " - %s%s", plan->skew > 1 ? arena_printf(arena, "%dL * ", plan->skew) : "",
                     spell_operand(arena, turn_of(arena, plan->loop.header)));
    wrapper_before(plan->skew ? body : wrapper, "const long %s = (%s - %s) * %s%s;\n", writer->left,
                   writer->wave, writer->band, writer->side, plan->skew ? lean : "");
    if (plan->longest_row)
        wrapper_before(body, "long %s, %s;\n", writer->length, writer->skipped);
    else if (body)
        wrapper_before(body, "const long %s = %s;\n", writer->skipped, clamped_left(writer, writer->columns));
    narrow(writer, plan->loop.inner, body ? writer->skipped : writer->left,
           arena_printf(arena, "%s + %s", writer->left, writer->side));
    return body;
}

static const char *count_columns(const Writer *writer)
{
    Arena *arena = writer->emitter->arena;
    const WavePlan *plan = writer->plan;
    const char *has_rows = arena_printf(arena, "%s > 0 && ", writer->rows);
    return plan->longest_row ? arena_printf(arena, "%1$s%2$s > 0 ? %2$s : 0", has_rows, plan->longest_row)
                             : parts_count(arena, plan->loop.inner, has_rows);
}

/* What runs with the first cell of a row needs a tile even where there is no cell. */
static void declare_tiles(const Writer *writer, Wrapper *wrapper)
{
    Arena *arena = writer->emitter->arena;
    const WavePlan *plan = writer->plan;
    const char *lean = !plan->skew       ? ""
                       : plan->skew == 1 ? arena_printf(arena, " + %s", writer->rows)
                                         : arena_printf(arena, " + %d * %s", plan->skew, writer->rows);
    gint64 rest = g_ascii_strtoll(writer->side, NULL, 10) - 1;
    wrapper_before(wrapper,
                   "/* A tile needs only those above and to its left, so a diagonal is parallel. */\n");
    wrapper_before(wrapper, "const long %s = %s;\n", writer->rows, parts_count(arena, plan->loop.header, ""));
    wrapper_before(wrapper, "const long %s = %s;\n", writer->columns, count_columns(writer));
    wrapper_before(wrapper, "const long %s = (%s%s + %" G_GINT64_FORMAT ") / %s;\n", writer->tiles,
                   writer->columns, lean, rest + (plan->once->len > 0), writer->side);
    wrapper_before(wrapper, "long %s = 0;\n", writer->threads);
}

/* A thread that has one band keeps the rows that a static schedule gives it in the loops around the nest. */
static void open_team(const Writer *writer, Wrapper *wrapper)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = emitter->arena;
    const Header *header = writer->plan->loop.header;
    SharingText sharing = emit_sharing(emitter, writer->plan->loop.sharing, NULL);
    wrapper_before(wrapper, "%s#pragma omp parallel if (%s > 1)%s%s\n", emit_assumptions(emitter),
                   writer->tiles,
                   header->declares_counter ? "" : arena_printf(arena, " private(%s)", header->counter->name),
                   sharing.loop_clauses);
    wrapper_nest(wrapper, "{\n", "}\n");
    wrapper_before(wrapper, "long %s, %s, %s;\n", writer->bands, writer->wave, writer->band);
    wrapper_before(wrapper, "#pragma omp atomic\n%s++;\n#pragma omp barrier\n", writer->threads);
    wrapper_before(wrapper, "%1$s = (%2$s / (%3$s * %4$s) + 1) * %3$s;\n", writer->bands, writer->rows,
                   writer->threads, writer->plan->is_upright ? TALLEST_BAND : writer->side);
}

static void open_diagonal(const Writer *writer, Wrapper *wrapper, const char *schedule)
{
    Arena *arena = writer->emitter->arena;
    const char *first = fresh(writer, "first_band"), *end = fresh(writer, "end_band");
    wrapper_nest(wrapper,
                 arena_printf(arena, "for (%1$s = 0; %1$s < %2$s + %3$s - 1; %1$s++) {\n", writer->wave,
                              writer->bands, writer->tiles),
                 "}\n");
    wrapper_before(wrapper, "const long %1$s = %2$s < %3$s ? 0 : %2$s - %3$s + 1;\n", first, writer->wave,
                   writer->tiles);
    wrapper_before(wrapper, "const long %1$s = %2$s < %3$s ? %2$s + 1 : %3$s;\n", end, writer->wave,
                   writer->bands);
    wrapper_before(wrapper, "#pragma omp for schedule(%s)\n", schedule);
    wrapper_nest(wrapper,
                 arena_printf(arena, "for (%1$s = %2$s; %1$s < %3$s; %1$s++) {\n", writer->band, first, end),
                 "}\n");
}

void emit_wavefront(Emitter *emitter)
{
    const Definition *definition = emitter->definition;
    const WavePlan *plan = emitter->suggestion->detail;
    bool checks_races = emitter->purpose == EMIT_RACE_CHECK;
    const Writer writer = {.emitter = emitter,
                           .plan = plan,
                           .side =
                               checks_races ? TILE_OF_RACE_CHECK : choice_setting(emitter->choice, "tile"),
                           .rows = source_fresh_name(definition, "nest_rows"),
                           .columns = source_fresh_name(definition, "nest_columns"),
                           .bands = source_fresh_name(definition, "bands"),
                           .tiles = source_fresh_name(definition, "tiles"),
                           .wave = source_fresh_name(definition, "wave"),
                           .band = source_fresh_name(definition, "band"),
                           .threads = source_fresh_name(definition, "threads"),
                           .left = source_fresh_name(definition, "tile_left"),
                           .length = source_fresh_name(definition, "row_length"),
                           .skipped = source_fresh_name(definition, "skipped")};
    Wrapper *wrapper = parts_wrap(emitter, plan->loop.header);
    declare_tiles(&writer, wrapper);
    open_team(&writer, wrapper);
    open_diagonal(&writer, wrapper, checks_races ? "static, 1" : choice_setting(emitter->choice, "schedule"));
    narrow_rows(&writer, wrapper);
    wrapper_finish(wrapper, narrow_columns(&writer, wrapper));
    run_with_first_cell(&writer, wrapper);
    if (plan->longest_row)
        measure_row(&writer, wrapper);
}
