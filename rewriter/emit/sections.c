/* Writes `parallel sections`, of statements or of copies of a loop. */
#include "emit/draft.h"

#include "base/each.h"
#include "plan/sections.h"

static const char *loop_copy(Emitter *emitter, const Syntax *loop, const Draft *draft)
{
    Arena *arena = emitter->arena;
    const char *header = text_replaced(emitter, emit_header_span(loop), NULL);
    const char *copy =
        text_block(emitter, header, arena_printf(arena, "%s%s", draft_statements(draft), draft_uses(draft)));
    if (draft->opening->len)
        copy = text_block(emitter, "",
                          arena_printf(arena, "%s%s%s", draft->opening->str, copy, draft->closing->str));
    return text_paused(emitter, copy);
}

/* What stays before the sections, with the declarations that come out of them. C89 wants those first. */
static const char *before_sections(Emitter *emitter, const Task *before, const char *hoisted)
{
    GPtrArray *first = arena_list(emitter->arena), *rest = arena_list(emitter->arena);
    EACH (Syntax, statement, before->statements)
        g_ptr_array_add(emitter->definition->c89 && *hoisted &&
                                (rest->len || statement->kind != SYNTAX_DECLARATION)
                            ? rest
                            : first,
                        statement);
    return arena_printf(emitter->arena, "%s%s%s", text_of_statements(emitter, first, NULL), hoisted,
                        text_of_statements(emitter, rest, NULL));
}

void emit_sections(Emitter *emitter)
{
    const SectionsPlan *plan = emitter->suggestion->detail;
    Arena *arena = emitter->arena;
    GString *sections = arena_text(arena), *hoisted = arena_text(arena);
    GPtrArray *private = arena_list(arena);
    EACH (Task, task, plan->sections) {
        const Draft *draft = draft_new(emitter, task);
        EACH (char, name, draft->private)
            array_add_once(private, name);
        g_string_append(hoisted, draft->hoisted->str);
        g_string_append_printf(sections, "#pragma omp section\n%s",
                               plan->loop ? loop_copy(emitter, plan->loop, draft)
                                          : draft_as_statement(draft));
    }
    text_put(emitter, plan->first, plan->last,
             arena_printf(arena, "%s%s%s#pragma omp parallel sections%s\n%s%s",
                          plan->loop ? text_comments(emitter, plan->loop) : "",
                          before_sections(emitter, plan->before, hoisted->str), emit_assumptions(emitter),
                          emit_clause(emitter, "private(", private), text_block(emitter, "", sections->str),
                          text_of_statements(emitter, plan->after->statements, NULL)));
}

void emit_replication(Emitter *emitter)
{
    emit_sections(emitter);
}
