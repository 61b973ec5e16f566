/* Writes a loop over the diagonals, and a parallel one over the tiles of each, around the user's nest. */
#include "emit/sharing.h"

#include "emit/guard.h"
#include "emit/header.h"
#include "emit/text.h"
#include "plan/loop.h"
#include "spell/spell.h"

/* So that the small input of a race check has several on a diagonal. */
#define TILE_OF_RACE_CHECK "2"

typedef struct {
    Emitter *emitter;
    const LoopPlan *plan;
    const char *side;
    const char *rows, *columns, *bands, *tiles, *wave, *band;
} Writer;

static const char *iterations_of(Arena *arena, const Header *header, const char *first_test)
{
    return arena_printf(arena, "%s%s ? (long)%s%s : 0", first_test, emit_header_entry(arena, header),
                        spell_operand(arena, emit_header_distance(arena, header)),
                        header->relation == RELATION_AT_MOST ? " + 1" : "");
}

static const char *turn_of(Arena *arena, const Header *header)
{
    const char *turn = emit_header_turn(arena, header);
    bool is_signed = header->counter->type.kind == TYPE_SIGNED && header->compared.kind == TYPE_SIGNED;
    return is_signed ? turn : arena_printf(arena, "(long)%s", spell_operand(arena, turn));
}

/* Leaves the loop with the iterations from number `from` up to `to`. The start keeps its type. */
static void narrow(const Writer *writer, const Header *header, const char *from, const char *to)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = emitter->arena;
    edits_replace(emitter->edits, emitter->file, header->start->span,
                  arena_printf(arena, "%s + (%s)%s", emit_header_start(arena, header),
                               spell_number_type(header->counter->type), spell_operand(arena, from)));
    edits_insert(emitter->edits, emitter->file, header->statement->condition.end,
                 arena_printf(arena, " && %s < %s", turn_of(arena, header), to));
}

/* Returns the wrapper of the outer body, if it needs one. */
static Wrapper *narrow_to_tile(const Writer *writer)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = emitter->arena;
    const LoopPlan *plan = writer->plan;
    const char *side = writer->side, *tile = arena_printf(arena, "%s - %s", writer->wave, writer->band);
    narrow(writer, plan->header, arena_printf(arena, "%s * %s", writer->band, side),
           arena_printf(arena, "(%s + 1) * %s", writer->band, side));
    if (!plan->skew) {
        narrow(writer, plan->inner, arena_printf(arena, "(%s) * %s", tile, side),
               arena_printf(arena, "(%s + 1) * %s", tile, side));
        return NULL;
    }
    const char *left = source_fresh_name(emitter->definition, "tile_left"),
               *skipped = source_fresh_name(emitter->definition, "skipped");
    Wrapper *body = wrapper_inside(emitter, plan->header->body);
    wrapper_before(body, "const long %s = (%s) * %s - %s%s;\n", left, tile, side,
                   plan->skew > 1 ? arena_printf(arena, "%dL * ", plan->skew) : "",
                   spell_operand(arena, turn_of(arena, plan->header)));
    wrapper_before(body, "const long %1$s = %2$s < 0 ? 0 : %2$s < %3$s ? %2$s : %3$s;\n", skipped, left,
                   writer->columns);
    narrow(writer, plan->inner, skipped, arena_printf(arena, "%s + %s", left, side));
    return body;
}

static void declare_tiles(const Writer *writer, Wrapper *wrapper)
{
    Arena *arena = writer->emitter->arena;
    const LoopPlan *plan = writer->plan;
    const char *lean = !plan->skew       ? ""
                       : plan->skew == 1 ? arena_printf(arena, " + %s", writer->rows)
                                         : arena_printf(arena, " + %d * %s", plan->skew, writer->rows);
    gint64 rest = g_ascii_strtoll(writer->side, NULL, 10) - 1;
    wrapper_before(wrapper,
                   "/* A tile needs only those above it and to its left, so each diagonal is parallel. */\n");
    wrapper_before(wrapper, "const long %s = %s;\n", writer->rows, iterations_of(arena, plan->header, ""));
    wrapper_before(wrapper, "const long %s = %s;\n", writer->columns,
                   iterations_of(arena, plan->inner, arena_printf(arena, "%s > 0 && ", writer->rows)));
    wrapper_before(wrapper, "const long %s = (%s + %" G_GINT64_FORMAT ") / %s;\n", writer->bands,
                   writer->rows, rest, writer->side);
    wrapper_before(wrapper, "const long %s = (%s%s + %" G_GINT64_FORMAT ") / %s;\n", writer->tiles,
                   writer->columns, lean, rest, writer->side);
    wrapper_before(wrapper, "long %s, %s;\n", writer->wave, writer->band);
}

void emit_wavefront(Emitter *emitter)
{
    Arena *arena = emitter->arena;
    const Definition *definition = emitter->definition;
    const LoopPlan *plan = emitter->suggestion->detail;
    const Header *header = plan->header;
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
                           .band = source_fresh_name(definition, "band")};
    Wrapper *wrapper = wrapper_around(emitter, header->statement, header->statement);
    SharingText sharing = emit_sharing(emitter, plan->sharing, NULL);
    if (emitter->suggestion->guards->len)
        emit_guard_original(emitter, wrapper, header, emitter->suggestion->guards);
    else
        wrapper_block(wrapper);
    declare_tiles(&writer, wrapper);
    wrapper_nest(wrapper,
                 arena_printf(arena, "for (%1$s = 0; %1$s < %2$s + %3$s - 1; %1$s++) {\n", writer.wave,
                              writer.bands, writer.tiles),
                 "}\n");
    const char *first = source_fresh_name(definition, "first_band"),
               *end = source_fresh_name(definition, "end_band");
    wrapper_before(wrapper, "const long %1$s = %2$s < %3$s ? 0 : %2$s - %3$s + 1;\n", first, writer.wave,
                   writer.tiles);
    wrapper_before(wrapper, "const long %1$s = %2$s < %3$s ? %2$s + 1 : %3$s;\n", end, writer.wave,
                   writer.bands);
    wrapper_before(wrapper, "%s#pragma omp parallel for%s%s schedule(%s)\n", emit_assumptions(emitter),
                   header->declares_counter ? "" : arena_printf(arena, " private(%s)", header->counter->name),
                   sharing.loop_clauses, checks_races ? "static, 1" : "dynamic");
    wrapper_nest(wrapper,
                 arena_printf(arena, "for (%1$s = %2$s; %1$s < %3$s; %1$s++) {\n", writer.band, first, end),
                 "}\n");
    wrapper_finish(wrapper, narrow_to_tile(&writer));
}
