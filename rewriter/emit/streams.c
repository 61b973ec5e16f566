#include "emit/streams.h"

#include "base/each.h"
#include "emit/carry.h"

#define HEAD(macro, name, last)                                                  \
    "#ifndef " macro "\n#define " macro "\n"                                     \
    "/* The state of a linear congruential generator after so many draws. */\n"  \
    "static __inline__ __attribute__((unused))\n"                                \
    "unsigned long " name "(unsigned long lcg_state, unsigned long lcg_draws,\n" \
    "\tunsigned long lcg_times, unsigned long lcg_plus, unsigned long " last ")\n{\n"

static const char under_mask[] =
    HEAD("CUTASK_AHEAD", "cutask_ahead",
         "lcg_mask") "\tfor (; lcg_draws; lcg_draws /= 2) {\n"
                     "\t\tif (lcg_draws % 2)\n"
                     "\t\t\tlcg_state = (lcg_state * lcg_times + lcg_plus) & lcg_mask;\n"
                     "\t\tlcg_plus *= lcg_times + 1;\n"
                     "\t\tlcg_times *= lcg_times;\n"
                     "\t}\n"
                     "\treturn lcg_state;\n"
                     "}\n#endif\n";

/* The first draw is made by itself, since its product may wrap. */
static const char under_modulus[] =
    HEAD("CUTASK_AHEAD_MODULO", "cutask_ahead_modulo",
         "lcg_mask,\n\tunsigned long lcg_modulus") "\tif (lcg_draws-- == 0)\n"
                                                   "\t\treturn lcg_state;\n"
                                                   "\tlcg_state = ((lcg_state * lcg_times + lcg_plus) & "
                                                   "lcg_mask) % lcg_modulus;\n"
                                                   "\tfor (; lcg_draws; lcg_draws /= 2) {\n"
                                                   "\t\tif (lcg_draws % 2)\n"
                                                   "\t\t\tlcg_state = (lcg_state * lcg_times + lcg_plus) % "
                                                   "lcg_modulus;\n"
                                                   "\t\tlcg_plus = (lcg_plus * lcg_times + lcg_plus) % "
                                                   "lcg_modulus;\n"
                                                   "\t\tlcg_times = lcg_times * lcg_times % lcg_modulus;\n"
                                                   "\t}\n"
                                                   "\treturn lcg_state;\n"
                                                   "}\n#endif\n";

/* The names of the first state and of the draws in an iteration; the second is NULL for one draw. */
typedef struct {
    const char *first, *draws;
} Names;

static const char *jump(Emitter *emitter, const Share *stream, Names names, const char *target,
                        const char *turns)
{
    Arena *arena = emitter->arena;
    const Recurrence *map = &stream->recurrence;
    const char *last = arena_printf(arena, "0x%" G_GINT64_MODIFIER "X", map->mask);
    if (map->modulus)
        last = arena_printf(arena, "%sul, %" G_GUINT64_FORMAT, last, map->modulus);
    emit_prelude(emitter, map->modulus ? under_modulus : under_mask);
    return arena_printf(
        arena,
        "%s = cutask_ahead%s(%s, %s%s%s,\n%s%" G_GUINT64_FORMAT "ul, %" G_GUINT64_FORMAT "ul, %sul);\n",
        target, map->modulus ? "_modulo" : "", names.first, turns, names.draws ? " * " : "",
        names.draws ? names.draws : "", emitter->definition->indent_step, map->times, map->plus, last);
}

void emit_streams(Emitter *emitter, const Sharing *sharing, const char *turn, const char *turns,
                  SharingText *text, Wrapper *body)
{
    Arena *arena = emitter->arena;
    const Definition *definition = emitter->definition;
    GString *jumps = arena_text(arena);
    int count = 0;
    EACH (Share, stream, sharing->shares) {
        if (stream->kind != SHARE_STREAM)
            continue;
        const char *number = count++ ? arena_printf(arena, "_%d", count) : "";
        Names names = {source_fresh_name(definition, arena_printf(arena, "first_state%s", number)), NULL};
        text->before = arena_printf(arena, "%sconst unsigned long %s = %s;\n", text->before, names.first,
                                    stream->original);
        if (stream->step) {
            names.draws = source_fresh_name(definition, arena_printf(arena, "draws_in_turn%s", number));
            text->before = arena_printf(arena, "%sconst unsigned long %s = %s;\n", text->before, names.draws,
                                        stream->step);
        }
        text->after =
            arena_printf(arena, "%s%s", text->after, jump(emitter, stream, names, stream->original, turns));
        g_string_append(jumps, jump(emitter, stream, names, stream->name, turn));
    }
    if (!jumps->len)
        return;
    const char *next = source_fresh_name(definition, "next_turn");
    text->before = arena_printf(arena, "%slong %s = 0;\n", text->before, next);
    text->loop_clauses = arena_printf(arena, "%s firstprivate(%s)", text->loop_clauses, next);
    wrapper_before(body, "if (%1$s != %2$s) {\n%3$s}\n%2$s = %1$s + 1;\n", turn, next,
                   emit_indented(emitter, definition->indent_step, jumps->str));
}
