#include "emit/envelope.h"

#include "base/each.h"

static bool is_array(const Variable *variable)
{
    return variable->rank && !variable->type.bits;
}

Envelope envelope_new(Emitter *emitter)
{
    return (Envelope){arena_list(emitter->arena), arena_text(emitter->arena), arena_text(emitter->arena),
                      arena_text(emitter->arena), arena_text(emitter->arena)};
}

const char *envelope_copy(Emitter *emitter, Envelope *envelope, const Variable *variable)
{
    const char *name = variable->name,
               *copy = source_fresh_name(emitter->definition, arena_printf(emitter->arena, "%s_copy", name));
    if (is_array(variable))
        g_string_append_printf(envelope->declarations, "struct { %s; } %s;\n",
                               text_twin(emitter, variable, source_fresh_name(emitter->definition, "cells")),
                               copy);
    else
        g_string_append_printf(envelope->declarations, "%s;\n", text_twin(emitter, variable, copy));
    g_string_append_printf(envelope->copying, "%s(&%s, &%s, sizeof %s);\n", emit_library(emitter, "memcpy"),
                           copy, name, name);
    g_ptr_array_add(envelope->names, (char *)copy);
    return copy;
}

/* A macro spells the array's name, so the task declares an array of that name. */
static void unpack_as_twin(Emitter *emitter, Envelope *envelope, const Variable *variable)
{
    const char *name = variable->name, *copy = envelope_copy(emitter, envelope, variable);
    g_string_append_printf(envelope->twins, "%s;\n", text_twin(emitter, variable, name));
    g_string_append_printf(envelope->unpacking, "%s((void *)&%s, &%s, sizeof %s);\n",
                           emit_library(emitter, "memcpy"), name, copy, name);
}

void envelope_add(Emitter *emitter, Envelope *envelope, const Variable *variable, const GPtrArray *statements,
                  Span span, GPtrArray *replacements)
{
    bool can_rename = true;
    if (!is_array(variable)) {
        g_ptr_array_add(envelope->names, (char *)variable->name);
        return;
    }
    EACH (Syntax, statement, statements)
        can_rename = can_rename && source_can_rename(statement, variable);
    if (!can_rename) {
        unpack_as_twin(emitter, envelope, variable);
        return;
    }
    const char *cells = arena_printf(emitter->arena, "%s.%s", envelope_copy(emitter, envelope, variable),
                                     source_fresh_name(emitter->definition, "cells"));
    EACH (Syntax, statement, statements)
        EACH (Expression, mention, source_mentions(statement, variable))
            if (span.begin <= mention->written.begin && mention->written.end <= span.end)
                text_change(emitter, replacements, mention->written, cells);
}

const char *envelope_open(Emitter *emitter, const Envelope *envelope, const char *statement)
{
    if (!envelope->twins->len)
        return statement;
    return text_block(emitter, "",
                      arena_printf(emitter->arena, "%s%s%s", text_unwarned(emitter, envelope->twins->str),
                                   envelope->unpacking->str, statement));
}

const char *envelope_send(Emitter *emitter, const Envelope *envelope, const char *task)
{
    if (!envelope->declarations->len)
        return task;
    return text_block(
        emitter, "",
        arena_printf(emitter->arena, "%s%s%s", envelope->declarations->str, envelope->copying->str, task));
}
