/* Writes `parallel sections`, of statements or of copies of a loop. */
#include "emit/text.h"

#include "base/each.h"
#include "plan/sections.h"

static const char *loop_copy(Emitter *emitter, const Syntax *loop, const Task *task)
{
    Arena *arena = emitter->arena;
    const char *header = text_replaced(emitter, emit_header_span(loop), NULL);
    const char *copy = text_block(
        emitter, header, arena_printf(arena, "%s%s", text_of_statements(emitter, task), task->loading->str));
    const char *pause = text_pause(emitter);
    if (task->opening->len)
        copy = text_block(emitter, "",
                          arena_printf(arena, "%s%s%s", task->opening->str, copy, task->closing->str));
    return *pause ? text_block(emitter, "", arena_printf(arena, "%s%s", pause, copy)) : copy;
}

void emit_sections(Emitter *emitter)
{
    const SectionsPlan *plan = emitter->suggestion->detail;
    Arena *arena = emitter->arena;
    GString *sections = arena_text(arena);
    GPtrArray *private = arena_list(arena);
    EACH (Task, task, plan->sections) {
        EACH (char, name, task->private)
            array_add_once(private, name);
        g_string_append_printf(sections, "#pragma omp section\n%s",
                               plan->loop ? loop_copy(emitter, plan->loop, task)
                                          : text_as_statement(emitter, task, text_of_task(emitter, task)));
    }
    text_put(emitter, plan->first, plan->last,
             arena_printf(arena, "%s%s%s%s#pragma omp parallel sections%s\n%s%s",
                          plan->loop ? text_comments(emitter, plan->loop) : "",
                          text_of_statements(emitter, plan->before), plan->hoisted->str,
                          emit_assumptions(emitter), emit_clause(emitter, "private(", private),
                          text_block(emitter, "", sections->str), text_of_statements(emitter, plan->after)));
}

void emit_replication(Emitter *emitter)
{
    emit_sections(emitter);
}
