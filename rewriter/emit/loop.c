/* Writes `parallel for`, and around it what the header and the sharing need. */
#include "emit/sharing.h"

#include "base/each.h"
#include "emit/carry.h"
#include "emit/guard.h"
#include "emit/header.h"
#include "emit/wrapper.h"
#include "plan/loop.h"

typedef struct {
    Emitter *emitter;
    const LoopPlan *plan;
    const char *turn, *turns, *alone; /* the names of the patch's own variables */
    Wrapper *wrapper, *body;
} Writer;

static bool has_setting(const Emitter *emitter, const char *knob, const char *value)
{
    return g_strcmp0(choice_setting(emitter->choice, knob), value) == 0;
}

static bool guards_read_memory(const Suggestion *suggestion)
{
    EACH (Condition, guard, suggestion->guards)
        if (guard->reads_memory)
            return true;
    return false;
}

static const char *condition_of(const Writer *writer, bool is_entered)
{
    Emitter *emitter = writer->emitter;
    const Header *header = writer->plan->header;
    const char *threshold = choice_setting(emitter->choice, "threshold");
    bool limits = threshold && strcmp(threshold, "0") != 0 && emitter->purpose == EMIT_PATCH;
    if (!header->canonical)
        return arena_printf(emitter->arena, "%s%s%s > %s", writer->alone ? writer->alone : "",
                            writer->alone ? " == 0 && " : "", writer->turns, limits ? threshold : "1");
    bool needs_entry = !is_entered && header->has_ends &&
                       (writer->plan->sharing->needs_iteration || guards_read_memory(emitter->suggestion));
    const char *entry = needs_entry ? emit_header_entry(emitter->arena, header) : NULL;
    if (!limits)
        return entry;
    const char *is_long =
        arena_printf(emitter->arena, "%s > %s", emit_header_distance(emitter->arena, header), threshold);
    return entry && !emit_header_is_from_zero(header)
               ? arena_printf(emitter->arena, "%s && %s", entry, is_long)
               : is_long;
}

static const char *shape_clauses(const Writer *writer)
{
    Emitter *emitter = writer->emitter;
    const char *schedule =
        emitter->purpose == EMIT_RACE_CHECK ? "static, 1" : choice_setting(emitter->choice, "schedule");
    bool is_implied = strcmp(schedule, "static") == 0 && !writer->plan->sharing->needs_order;
    return arena_printf(emitter->arena, "%s%s",
                        has_setting(emitter, "nest", "collapse") ? " collapse(2)" : "",
                        is_implied ? "" : arena_printf(emitter->arena, " schedule(%s)", schedule));
}

/* The start of the loop runs first, and the step goes to the end of the body. */
static void count_turns(Writer *writer)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = emitter->arena;
    const Header *header = writer->plan->header;
    const Syntax *statement = header->statement;
    const char *init = source_text(emitter->definition, statement->init),
               *step = source_text(emitter->definition, statement->step);
    wrapper_block(writer->wrapper);
    wrapper_before(writer->wrapper, "long %s, %s%s%s;\n", writer->turn, writer->turns,
                   writer->alone ? ", " : "", writer->alone ? writer->alone : "");
    if (*init)
        wrapper_before(writer->wrapper, "%s;\n", init);
    wrapper_before(writer->wrapper, "%s = %s;\n", writer->turns, emit_header_turns(arena, header));
    const Expression *effect = header->turns.test_effect;
    if (effect)
        wrapper_after(writer->wrapper, "%s;\n", source_text(emitter->definition, effect->span));
    const char *text = writer->alone ? arena_printf(arena, "for (%s = !%s; %s < (%s ? %s > 0 : %s); %s++)",
                                                    writer->turn, writer->alone, writer->turn, writer->alone,
                                                    writer->turns, writer->turns, writer->turn)
                                     : arena_printf(arena, "for (%s = 0; %s < %s; %s++)", writer->turn,
                                                    writer->turn, writer->turns, writer->turn);
    edits_replace(emitter->edits, emitter->file, emit_header_span(statement), text);
    Wrapper *body = wrapper_inside(emitter, header->body);
    if (effect)
        wrapper_before(body, "%s;\n", source_text(emitter->definition, effect->span));
    if (*step)
        wrapper_after(body, "%s;\n", step);
    if (*step && header->turns.seals_body)
        wrapper_nest(body, "do\n", "while (0);\n");
    writer->body = body;
}

/* Splits a loop into its fragments, and moves its header into those that are loops. `directive`, which may be
 * "", goes before each copy of the header. */
static void move_inward(const Writer *writer, const LoopPlan *plan, const char *directive)
{
    Emitter *emitter = writer->emitter;
    const Syntax *loop = plan->header->statement, *previous = NULL;
    const char *own = source_text(emitter->definition, emit_header_span(loop)),
               *indent = wrapper_indent(writer->wrapper, loop);
    EACH (Fragment, fragment, plan->fragments) {
        const Syntax *inner = fragment->is_loop ? fragment->first : NULL;
        const char *head = inner ? source_text(emitter->definition, emit_header_span(inner)) : own;
        if (previous)
            edits_lines_after(emitter->edits, emitter->file, previous->span.end, indent,
                              arena_printf(emitter->arena, "}\n%s%s {\n", inner ? "" : directive, head));
        else if (inner)
            edits_replace(emitter->edits, emitter->file, emit_header_span(loop), head);
        if (inner)
            edits_replace(emitter->edits, emitter->file, emit_header_span(inner), own);
        if (*directive && (inner || !previous))
            edits_lines_before(emitter->edits, emitter->file, (inner ? inner : loop)->span.begin,
                               wrapper_indent(writer->wrapper, inner ? inner : loop), directive);
        previous = fragment->last;
    }
}

static void move_inner_loops(const Writer *writer)
{
    Emitter *emitter = writer->emitter;
    EACH (LoopPlan, plan, writer->plan->movable) {
        const Syntax *loop = plan->header->statement;
        move_inward(writer, plan, "");
        if (plan->fragments->len == 1 || loop->parent->kind == SYNTAX_BLOCK)
            continue;
        edits_insert(emitter->edits, emitter->file, emit_header_span(loop->parent).end, " {");
        edits_lines_after(emitter->edits, emitter->file, loop->span.end,
                          wrapper_indent(writer->wrapper, loop->parent), "}\n");
    }
}

/* Static schedules of equal length give a thread the same iterations each time. So it meets only its own
 * earlier work, and waits for nobody. */
static void move_own_loop(const Writer *writer, const char *test, const char *clauses)
{
    wrapper_before(writer->wrapper, "#pragma omp parallel%s%s\n", test, clauses);
    if (writer->plan->fragments->len > 1)
        wrapper_block(writer->wrapper);
    wrapper_finish(writer->wrapper, NULL);
    move_inward(writer, writer->plan,
                writer->emitter->purpose == EMIT_RACE_CHECK ? "#pragma omp for schedule(static, 1) nowait\n"
                                                            : "#pragma omp for schedule(static) nowait\n");
}

/* OpenMP sets a counter only if there is an iteration, and some headers it counts rightly only then. */
static bool test_entry(const Writer *writer)
{
    const Header *header = writer->plan->header;
    const Share *counter = header->counter ? sharing_find(writer->plan->sharing, header->counter) : NULL;
    Arena *arena = writer->emitter->arena;
    bool sets_counter = counter && counter->copy_out;
    if (!header->canonical || !header->has_ends || (!sets_counter && !header->needs_entry))
        return false;
    if (sets_counter)
        wrapper_before(writer->wrapper, "%s = %s;\n", counter->name, emit_header_start(arena, header));
    wrapper_nest(writer->wrapper, arena_printf(arena, "if (%s)\n", emit_header_entry(arena, header)), "");
    return true;
}

void emit_loop(Emitter *emitter)
{
    const LoopPlan *plan = emitter->suggestion->detail;
    const Header *header = plan->header;
    const Definition *definition = emitter->definition;
    Arena *arena = emitter->arena;
    Writer writer = {emitter,
                     plan,
                     source_fresh_name(definition, "turn"),
                     source_fresh_name(definition, "turns"),
                     plan->peels ? source_fresh_name(definition, "alone") : NULL,
                     wrapper_around(emitter, header->statement, header->statement),
                     NULL};
    Wrapper *wrapper = writer.wrapper;
    SharingText sharing =
        emit_sharing(emitter, plan->sharing,
                     header->canonical && header->has_ends ? emit_header_turn(arena, header) : writer.turn);
    const char *others = "";
    emit_carries(emitter, plan, &sharing);
    if (*sharing.before) {
        wrapper_block(wrapper);
        wrapper_before(wrapper, "%s", sharing.before);
        wrapper_after(wrapper, "%s", sharing.after);
    }
    if (!header->canonical)
        count_turns(&writer);
    if (plan->peels) {
        wrapper_before(wrapper, "/* The first iteration runs alone: it sets up what the others share. */\n");
        wrapper_nest(
            wrapper,
            arena_printf(arena, "for (%s = 1; %s >= 0; %s--)\n", writer.alone, writer.alone, writer.alone),
            "");
    }
    bool swaps = has_setting(emitter, "nest", "interchange");
    if (swaps && plan->inner) {
        move_inward(&writer, plan, "");
        if (!header->declares_counter)
            others = arena_printf(arena, " private(%s)", header->counter->name);
    }
    const char *condition = condition_of(&writer, test_entry(&writer));
    const char *clauses = arena_printf(arena, "%s%s%s", sharing.loop_clauses, others, shape_clauses(&writer));
    wrapper_before(wrapper, "%s", emit_assumptions(emitter));
    const char *test = emit_guard(emitter, wrapper, condition);
    if (swaps && !plan->inner) {
        move_own_loop(&writer, test, sharing.loop_clauses);
        return;
    }
    if (has_setting(emitter, "nest", "inner-interchange"))
        move_inner_loops(&writer);
    if (*sharing.thread_begin) {
        wrapper_before(wrapper, "#pragma omp parallel%s%s\n", test, sharing.team_clauses);
        wrapper_nest(wrapper, "{\n", "}\n");
        wrapper_before(wrapper, "%s#pragma omp for%s\n", sharing.thread_begin, clauses);
        wrapper_after(wrapper, "%s", sharing.thread_end);
    } else {
        wrapper_before(wrapper, "#pragma omp parallel for%s%s%s%s\n",
                       has_setting(emitter, "nest", "simd") ? " simd" : "", test, sharing.team_clauses,
                       clauses);
    }
    wrapper_finish(wrapper, emit_carries_inside(emitter, plan, writer.body, writer.turn));
}
