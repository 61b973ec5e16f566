/* Writes consecutive loops as tasks over blocks of their range. The tasks of a block follow each other
 * through one token, and those of a stage through another. */
#include "emit/draft.h"

#include "base/each.h"
#include "emit/header.h"
#include "plan/sweep.h"
#include "spell/spell.h"

enum { BLOCKS_IN_FLIGHT = 64 };

/* Whether the loop can have iterations in the block that starts at `from`. */
static const char *reaches(Arena *arena, const SweptLoop *loop, const char *from)
{
    return arena_printf(arena, loop->lag ? "(%s && %s <= (long)(%s) + %d)" : "(%s && %s <= (long)(%s))",
                        emit_header_entry(arena, loop->header), from,
                        emit_header_distance(arena, loop->header), loop->lag);
}

/* Where another loop goes on for longer, a block's start may not fit into this one's counter. */
static void limit_loop(Emitter *emitter, const SweptLoop *loop, const char *from, int block, bool is_longest,
                       GPtrArray *changes)
{
    Arena *arena = emitter->arena;
    const Header *header = loop->header;
    const Expression *start = source_header(header->statement, HEADER_INIT)->operands->pdata[1];
    const char *skipped =
        loop->lag ? arena_printf(arena, "(%s > %d ? %s - %d : 0)", from, loop->lag, from, loop->lag) : from;
    size_t end = header->statement->condition.end;
    const char *first = emit_header_is_from_zero(header)
                            ? skipped
                            : arena_printf(arena, "%s + %s", emit_header_start(arena, header), skipped);
    const char *type = spell_number_type(header->counter->type);
    /* A counter that is declared `auto` takes the type of its start. */
    if (header->declares_counter && emitter->definition->function->unit->cxx && type)
        first = arena_printf(arena, "static_cast<%s>(%s)", type, first);
    text_change(emitter, changes, start->span, first);
    text_change(emitter, changes, (Span){end, end},
                arena_printf(arena, " && (long)(%s) < %s + %d%s%s", emit_header_turn(arena, header), from,
                             block - loop->lag, is_longest ? "" : " && ",
                             is_longest ? "" : reaches(arena, loop, from)));
}

void emit_sweep(Emitter *emitter)
{
    const SweepPlan *plan = emitter->suggestion->detail;
    const Definition *definition = emitter->definition;
    Arena *arena = emitter->arena;
    const char *from = source_fresh_name(definition, "from"),
               *blocks = source_fresh_name(definition, "blocks"),
               *tokens = source_fresh_name(definition, "in_order");
    int block = (int)g_ascii_strtoll(choice_setting(emitter->choice, "block"), NULL, 10), index = 0;
    GPtrArray *limits = arena_list(arena), *tests = arena_list(arena);
    GString *tasks = arena_text(arena);
    block = emitter->purpose == EMIT_RACE_CHECK ? MIN(block, 64) : block;
    EACH (SweptLoop, loop, plan->loops) {
        const char *test = reaches(arena, loop, from);
        if (!g_ptr_array_find_with_equal_func(tests, test, g_str_equal, NULL))
            g_ptr_array_add(tests, (char *)test);
    }
    EACH (SweptLoop, loop, plan->loops)
        limit_loop(emitter, loop, from, block, tests->len == 1, limits);
    EACH (Task, stage, plan->stages) {
        Draft *draft = draft_of_spawned(emitter, stage);
        g_ptr_array_extend(draft->replacements, limits, NULL, NULL);
        g_string_append_printf(
            tasks, "#pragma omp task%s firstprivate(%s) depend(inout:%s[%s / %d %% %d], %s[%d])\n%s",
            emit_clause(emitter, "private(", draft->private), from, blocks, from, block, BLOCKS_IN_FLIGHT,
            tokens, index++, draft_as_statement(draft));
    }
    const char *loop = text_block(emitter,
                                  arena_printf(arena, "for (%s = 0; %s; %s += %d)", from,
                                               arena_join(arena, " || ", tests), from, block),
                                  tasks->str);
    const char *team = arena_printf(
        arena,
        "char %s[%d], %s[%d];\nlong %s;\n(void)%s, (void)%s;\n%s#pragma omp parallel\n#pragma omp master\n%s",
        blocks, BLOCKS_IN_FLIGHT, tokens, index, from, blocks, tokens, emit_assumptions(emitter), loop);
    text_put(emitter, ((const SweptLoop *)plan->loops->pdata[0])->header->statement,
             ((const SweptLoop *)plan->loops->pdata[plan->loops->len - 1])->header->statement,
             text_block(emitter, "", team));
}
