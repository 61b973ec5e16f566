#include "emit/envelope.h"

#include "base/each.h"
#include "facts/alignment.h"
#include "source/copying.h"

/* LLVM's runtime reuses the storage of a larger task in a way that ThreadSanitizer takes for a race. */
enum { MOST_BYTES_IN_TASK = 4 << 10 };

static bool is_array(const Variable *variable)
{
    return variable->rank && !variable->type.bits;
}

Envelope envelope_new(Emitter *emitter)
{
    Arena *arena = emitter->arena;
    return (Envelope){arena_list(arena),
                      arena_text(arena),
                      arena_text(arena),
                      arena_text(arena),
                      arena_text(arena),
                      arena_text(arena),
                      0};
}

static bool envelope_overflows(Emitter *emitter, const Envelope *envelope, const Variable *variable)
{
    if (variable->type.bits || variable->is_class || envelope->size + variable->size <= MOST_BYTES_IN_TASK)
        return false;
    TypeTraits traits = source_traits(emitter->definition->body, variable);
    return !traits.asks_alignment && traits.alignment <= ALIGNMENT_OF_MALLOC &&
           (!emitter->definition->cxx || traits.copying == COPYING_BYTES);
}

/* The task gets a pointer, and frees the block. */
static const char *envelope_copy_to_heap(Emitter *emitter, Envelope *envelope, const char *name,
                                         const char *copy)
{
    const char *cast = emitter->definition->cxx ? arena_printf(emitter->arena, "(__typeof__(%s))", copy) : "";
    g_string_append_printf(envelope->declarations, "__typeof__(%s) *%s = %s%s(sizeof %s);\n", name, copy,
                           cast, emit_library(emitter, "malloc"), name);
    g_string_append_printf(envelope->copying, "if (!%s)\n%s%s();\n%s((void *)%s, &%s, sizeof %s);\n", copy,
                           emitter->definition->indent_step, emit_library(emitter, "abort"),
                           emit_library(emitter, "memcpy"), copy, name, name);
    g_string_append_printf(envelope->closing, "%s((void *)%s);\n", emit_library(emitter, "free"), copy);
    return arena_printf(emitter->arena, "(*%s)", copy);
}

const char *envelope_copy(Emitter *emitter, Envelope *envelope, const Variable *variable)
{
    const char *name = variable->name,
               *copy = source_fresh_name(emitter->definition, arena_printf(emitter->arena, "%s_copy", name));
    g_ptr_array_add(envelope->names, (char *)copy);
    if (envelope_overflows(emitter, envelope, variable))
        return envelope_copy_to_heap(emitter, envelope, name, copy);
    envelope->size += variable->size;
    if (is_array(variable))
        g_string_append_printf(envelope->declarations, "struct { %s; } %s;\n",
                               text_twin(emitter, variable, source_fresh_name(emitter->definition, "cells")),
                               copy);
    else
        g_string_append_printf(envelope->declarations, "%s;\n", text_twin(emitter, variable, copy));
    g_string_append_printf(envelope->copying, "%s(&%s, &%s, sizeof %s);\n", emit_library(emitter, "memcpy"),
                           copy, name, name);
    return is_array(variable)
               ? arena_printf(emitter->arena, "%s.%s", copy, source_fresh_name(emitter->definition, "cells"))
               : copy;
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
    if (!is_array(variable) && !envelope_overflows(emitter, envelope, variable)) {
        g_ptr_array_add(envelope->names, (char *)variable->name);
        return;
    }
    EACH (Syntax, statement, statements)
        can_rename = can_rename && source_can_rename(statement, variable);
    if (!can_rename) {
        unpack_as_twin(emitter, envelope, variable);
        return;
    }
    const char *cells = envelope_copy(emitter, envelope, variable);
    EACH (Syntax, statement, statements)
        EACH (Expression, mention, source_mentions(statement, variable))
            if (span.begin <= mention->written.begin && mention->written.end <= span.end)
                text_change(emitter, replacements, mention->written, cells);
}

const char *envelope_open(Emitter *emitter, const Envelope *envelope, const char *statement)
{
    if (!envelope->twins->len && !envelope->closing->len)
        return statement;
    return text_block(emitter, "",
                      arena_printf(emitter->arena, "%s%s%s%s",
                                   envelope->twins->len ? text_unwarned(emitter, envelope->twins->str) : "",
                                   envelope->unpacking->str, statement, envelope->closing->str));
}

const char *envelope_send(Emitter *emitter, const Envelope *envelope, const char *task)
{
    if (!envelope->declarations->len)
        return task;
    return text_block(
        emitter, "",
        arena_printf(emitter->arena, "%s%s%s", envelope->declarations->str, envelope->copying->str, task));
}
