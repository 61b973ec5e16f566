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
    const char *name = binding->name;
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

/* Where the binding must keep its name, a reference hides it in a block of its own. */
typedef struct {
    const char *opening, *closing; /* lines */
    Span span;                     /* of the code that they enclose */
    bool is_bare;                  /* that is one statement, and else the rest of a block */
    const char *indent;
} Cover;

static Cover cover_of(Emitter *emitter, const Binding *binding)
{
    Arena *arena = emitter->arena;
    const Syntax *part = binding->part, *block = part ? part : binding->statement->parent;
    const char *name = binding->name,
               *bound = source_fresh_name(emitter->definition, arena_printf(arena, "bound_%s", name));
    while (!part && block->kind != SYNTAX_BLOCK)
        block = block->parent;
    Cover cover = {.is_bare = part && (part->kind != SYNTAX_BLOCK || part->in_macro), .span = block->span};
    cover.indent = arena_printf(arena, "%s%s", source_indent(emitter->file, block->span.begin),
                                cover.is_bare ? "" : emitter->definition->indent_step);
    if (!cover.is_bare)
        cover.span = (Span){part ? part->span.begin + 1 : binding->statement->span.end, block->span.end - 1};
    cover.opening =
        arena_printf(arena, "%sauto &%s = %s;\n{\n%s", cover.is_bare ? "{\n" : "", bound, name,
                     text_unwarned(emitter, arena_printf(arena, "auto &%s = %s;\n", name, bound)));
    cover.closing = arena_printf(arena, "%s} /* %s */\n", cover.is_bare ? "}" : "", bound);
    return cover;
}

static void open_cover(Emitter *emitter, const Binding *binding)
{
    Cover cover = cover_of(emitter, binding);
    (cover.is_bare ? edits_lines_before_once : edits_lines_after_once)(
        emitter->edits, emitter->file, cover.span.begin, cover.indent, cover.opening);
}

static void close_cover(Emitter *emitter, const Binding *binding)
{
    Cover cover = cover_of(emitter, binding);
    (cover.is_bare ? edits_lines_after_once : edits_lines_before_once)(
        emitter->edits, emitter->file, cover.span.end, cover.indent, cover.closing);
}

static void cover_copy(Emitter *emitter, const Binding *binding, GPtrArray *replacements)
{
    Cover cover = cover_of(emitter, binding);
    text_change(emitter, replacements, (Span){cover.span.begin, cover.span.begin},
                arena_printf(emitter->arena, "\n%s", emit_indented(emitter, cover.indent, cover.opening)));
    text_change(emitter, replacements, (Span){cover.span.end, cover.span.end}, cover.closing);
}

void bindings_open(Emitter *emitter, const GPtrArray *bindings)
{
    EACH (Binding, binding, bindings) {
        if (!binding->declared.end) {
            open_cover(emitter, binding);
            continue;
        }
        Alias alias = alias_of(emitter, binding);
        edits_replace(emitter->edits, emitter->file, binding->declared, alias.bound);
        if (alias.bare)
            edits_replace(emitter->edits, emitter->file, (Span){alias.offset - 1, alias.offset}, ") {");
        edits_lines_after_once(emitter->edits, emitter->file, alias.offset, alias.indent, alias.reference);
    }
}

void bindings_close(Emitter *emitter, const GPtrArray *bindings)
{
    EACH (Binding, binding, bindings) {
        if (!binding->declared.end) {
            close_cover(emitter, binding);
            continue;
        }
        const Syntax *body = alias_of(emitter, binding).bare;
        if (body)
            edits_close_once(emitter->edits, emitter->file, body->parent->span);
    }
}

void bindings_replace(Emitter *emitter, const GPtrArray *bindings, GPtrArray *replacements)
{
    EACH (Binding, binding, bindings) {
        if (!binding->declared.end) {
            cover_copy(emitter, binding, replacements);
            continue;
        }
        Alias alias = alias_of(emitter, binding);
        Span after = {alias.offset, alias.offset};
        text_change(emitter, replacements, binding->declared, alias.bound);
        if (alias.bare) {
            text_change(emitter, replacements, after, " {");
            text_change(emitter, replacements, (Span){alias.bare->span.end, alias.bare->span.end}, " }");
        }
        text_change(emitter, replacements, after, arena_printf(emitter->arena, " %s", alias.reference));
    }
}
