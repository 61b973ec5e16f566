#include "emit/bindings.h"

#include "base/each.h"
#include "emit/text.h"

typedef struct {
    const char *bound, *reference;
    size_t offset;      /* after which the reference is declared */
    const Syntax *bare; /* the loop's body, where that needs braces for it; else NULL */
    const char *indent;
} Alias;

static Alias alias_of(Emitter *emitter, const Binding *binding)
{
    Arena *arena = emitter->arena;
    const Syntax *statement = binding->statement;
    const char *name = source_text(emitter->definition, binding->name);
    Alias alias = {.bound = source_fresh_name(emitter->definition, arena_printf(arena, "bound_%s", name)),
                   .offset = statement->span.end,
                   .indent = source_indent(emitter->file, statement->span.begin)};
    alias.reference = arena_printf(arena, "auto &%s = %s;", name, alias.bound);
    if (statement->kind == SYNTAX_DECLARATION)
        return alias;
    const Syntax *body = statement->children->pdata[0];
    alias.bare = body->kind == SYNTAX_BLOCK && !body->in_macro ? NULL : body;
    alias.offset = alias.bare ? emit_header_span(statement).end : body->span.begin + 1;
    alias.indent = arena_printf(arena, "%s%s", alias.indent, emitter->definition->indent_step);
    return alias;
}

void bindings_open(Emitter *emitter, const GPtrArray *bindings)
{
    EACH (Binding, binding, bindings) {
        Alias alias = alias_of(emitter, binding);
        edits_replace(emitter->edits, emitter->file, binding->name, alias.bound);
        if (alias.bare)
            edits_replace(emitter->edits, emitter->file, (Span){alias.offset - 1, alias.offset}, ") {");
        edits_lines_after_once(emitter->edits, emitter->file, alias.offset, alias.indent, alias.reference);
    }
}

void bindings_close(Emitter *emitter, const GPtrArray *bindings)
{
    EACH (Binding, binding, bindings) {
        const Syntax *body = alias_of(emitter, binding).bare;
        if (body)
            edits_close_once(emitter->edits, emitter->file, body->parent->span);
    }
}

void bindings_replace(Emitter *emitter, const GPtrArray *bindings, GPtrArray *replacements)
{
    EACH (Binding, binding, bindings) {
        Alias alias = alias_of(emitter, binding);
        Span after = {alias.offset, alias.offset};
        text_change(emitter, replacements, binding->name, alias.bound);
        if (alias.bare) {
            text_change(emitter, replacements, after, " {");
            text_change(emitter, replacements, (Span){alias.bare->span.end, alias.bare->span.end}, " }");
        }
        text_change(emitter, replacements, after, arena_printf(emitter->arena, " %s", alias.reference));
    }
}
