/* Writes a loop over the three parts of a range around the user's loop, which is parallel in each. */
#include "emit/parts.h"

#include "emit/sharing.h"
#include "plan/wavefront.h"

void emit_pivot(Emitter *emitter)
{
    Arena *arena = emitter->arena;
    const PivotPlan *plan = emitter->suggestion->detail;
    const Header *header = plan->loop.header;
    const char *turns = source_fresh_name(emitter->definition, "turns"),
               *pivot = source_fresh_name(emitter->definition, "pivot"),
               *from = source_fresh_name(emitter->definition, "from"),
               *to = source_fresh_name(emitter->definition, "to");
    const char *schedule =
        emitter->purpose == EMIT_RACE_CHECK ? "static, 1" : choice_setting(emitter->choice, "schedule");
    SharingText sharing = emit_sharing(emitter, plan->loop.sharing, NULL);
    Wrapper *wrapper = parts_wrap(emitter, header);
    wrapper_before(wrapper,
                   "/* One iteration writes what the others read, so it runs alone, in its place. */\n");
    wrapper_before(wrapper, "const long %s = %s;\n", turns, parts_count(arena, header, ""));
    wrapper_before(wrapper, "const long %s = %s > 0 ? %s : 0;\n", pivot, turns, plan->turn);
    wrapper_before(wrapper, "long %s, %s;\n", from, to);
    wrapper_nest(wrapper,
                 arena_printf(arena, "for (%1$s = 0; %1$s < %2$s; %1$s = %3$s) {\n", from, turns, to), "}\n");
    wrapper_before(wrapper, "%1$s = %2$s == %3$s ? %2$s + 1 : %2$s < %3$s && %3$s < %4$s ? %3$s : %4$s;\n",
                   to, from, pivot, turns);
    wrapper_before(wrapper, "%s#pragma omp parallel for if (%s - %s > 1)%s%s\n", emit_assumptions(emitter),
                   to, from, sharing.loop_clauses,
                   strcmp(schedule, "static") == 0 ? "" : arena_printf(arena, " schedule(%s)", schedule));
    edits_replace(emitter->edits, emitter->file, header->start->span, parts_counter_at(arena, header, from));
    edits_replace(emitter->edits, emitter->file, header->statement->condition,
                  arena_printf(arena, "%s %c %s", header->counter->name, header->rises ? '<' : '>',
                               parts_counter_at(arena, header, to)));
    wrapper_finish(wrapper, NULL);
}
