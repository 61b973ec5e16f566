#include "emit/draft.h"

#include "base/each.h"

void draft_rename(Draft *draft, const Variable *variable, const char *text)
{
    EACH (Syntax, statement, draft->task->statements)
        EACH (Expression, mention, source_mentions(statement, variable))
            text_change(draft->emitter, draft->replacements, mention->written, text);
}

const char *draft_own_name(Draft *draft, const Variable *variable)
{
    Emitter *emitter = draft->emitter;
    EACH (Syntax, statement, draft->task->statements)
        if (!source_can_rename(statement, variable))
            return variable->name;
    const char *name =
        source_fresh_name(emitter->definition, arena_printf(emitter->arena, "my_%s", variable->name));
    draft_rename(draft, variable, name);
    return name;
}

void draft_declare(Draft *draft, const Variable *variable, const char *name, const char *declaration)
{
    const char *line = arena_printf(draft->emitter->arena, "%s;\n", declaration);
    bool hides = variable && strcmp(name, variable->name) == 0;
    g_string_append(draft->opening, hides ? text_unwarned(draft->emitter, line) : line);
}

void draft_privatize(Draft *draft, const Variable *variable)
{
    if (!variable->rank || variable->type.bits) {
        g_ptr_array_add(draft->private, (char *)variable->name);
        return;
    }
    const char *name = draft_own_name(draft, variable);
    draft_declare(draft, variable, name, text_twin(draft->emitter, variable, name));
}

static void cache_scalar(Draft *draft, const CachedScalar *cached)
{
    const Variable *variable = cached->variable;
    const char *name = draft_own_name(draft, variable);
    g_string_append_printf(draft->opening, "%s%s%s;\n",
                           source_declarator(draft->task->statements->pdata[0], variable, name),
                           cached->loads ? " = " : "", cached->loads ? variable->name : "");
    g_string_append_printf(draft->closing, "%s = %s;\n", variable->name, name);
}

Draft *draft_new(Emitter *emitter, const Task *task)
{
    Arena *arena = emitter->arena;
    Draft *draft = ARENA_NEW(arena, Draft);
    *draft = (Draft){.emitter = emitter,
                     .task = task,
                     .replacements = arena_list(arena),
                     .private = text_names(emitter, task->private),
                     .hoisted = arena_text(arena),
                     .opening = arena_text(arena),
                     .loading = arena_text(arena),
                     .closing = arena_text(arena)};
    EACH (Syntax, declaration, task->hoisted)
        g_string_append(draft->hoisted, text_hoist(emitter, declaration, draft->replacements));
    EACH (CachedScalar, cached, task->cached)
        cache_scalar(draft, cached);
    return draft;
}

Draft *draft_of_spawned(Emitter *emitter, const Task *task)
{
    Draft *draft = draft_new(emitter, task);
    g_ptr_array_set_size(draft->private, 0);
    EACH (Variable, variable, task->private)
        draft_privatize(draft, variable);
    return draft;
}

const char *draft_statements(const Draft *draft)
{
    return text_of_statements(draft->emitter, draft->task->statements, draft->replacements);
}

const char *draft_uses(const Draft *draft)
{
    GString *text = arena_text(draft->emitter->arena);
    EACH (Variable, variable, draft->task->unused)
        g_string_append_printf(text, "(void)%s;\n", variable->name);
    return text->str;
}

const char *draft_lines(const Draft *draft)
{
    Emitter *emitter = draft->emitter;
    const Syntax *first = draft->task->statements->len ? draft->task->statements->pdata[0] : NULL;
    const char *rest = arena_printf(emitter->arena, "%s%s", draft_statements(draft), draft->closing->str);
    if (emitter->definition->c89 && draft->loading->len && first && first->kind == SYNTAX_DECLARATION)
        rest = text_block(emitter, "", rest);
    return arena_printf(emitter->arena, "%s%s%s", draft->opening->str, draft->loading->str, rest);
}

const char *draft_as_statement(const Draft *draft)
{
    const Syntax *first = draft->task->statements->len == 1 ? draft->task->statements->pdata[0] : NULL;
    bool is_one = first && !draft->opening->len && !draft->loading->len && !draft->closing->len &&
                  (first->kind != SYNTAX_DECLARATION || draft->hoisted->len) && !first->in_macro;
    return text_paused(draft->emitter,
                       is_one ? draft_lines(draft) : text_block(draft->emitter, "", draft_lines(draft)));
}
