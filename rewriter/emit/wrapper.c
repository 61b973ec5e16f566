#include "emit/wrapper.h"

#include "emit/text.h"

struct Wrapper {
    Emitter *emitter;
    const Syntax *first, *last;
    const Syntax *body; /* under wrapper_inside */
    GString *before, *after;
    int depth;
    bool has_block;
    bool is_compound; /* the text is no longer one statement, or could take an `else` */
};

Wrapper *wrapper_around(Emitter *emitter, const Syntax *first, const Syntax *last)
{
    Wrapper *wrapper = ARENA_NEW(emitter->arena, Wrapper);
    *wrapper = (Wrapper){.emitter = emitter,
                         .first = first,
                         .last = last,
                         .before = arena_text(emitter->arena),
                         .after = arena_text(emitter->arena)};
    return wrapper;
}

Wrapper *wrapper_inside(Emitter *emitter, const Syntax *body)
{
    Wrapper *wrapper = wrapper_around(emitter, body, body);
    wrapper->body = body;
    return wrapper;
}

static const char *steps(const Wrapper *wrapper, int depth)
{
    GString *text = arena_text(wrapper->emitter->arena);
    while (depth-- > 0)
        g_string_append(text, wrapper->emitter->definition->indent_step);
    return text->str;
}

static void add(Wrapper *wrapper, bool before, const char *lines)
{
    const char *text = emit_indented(wrapper->emitter, steps(wrapper, wrapper->depth), lines);
    for (const char *line = lines; !wrapper->depth && *line;
         line += strcspn(line, "\n"), line += *line != '\0')
        wrapper->is_compound |= !strchr("#/{}", *line) && !(line - lines > 1 && line[-2] == '\\');
    if (before)
        g_string_append(wrapper->before, text);
    else
        g_string_prepend(wrapper->after, text);
}

void wrapper_before(Wrapper *wrapper, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *lines = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    add(wrapper, true, lines);
}

void wrapper_after(Wrapper *wrapper, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *lines = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    add(wrapper, false, lines);
}

void wrapper_nest(Wrapper *wrapper, const char *opening, const char *closing)
{
    add(wrapper, true, opening);
    add(wrapper, false, closing);
    wrapper->depth++;
}

void wrapper_block(Wrapper *wrapper)
{
    if (!wrapper->has_block)
        wrapper_nest(wrapper, "{\n", "}\n");
    wrapper->has_block = true;
}

const char *wrapper_indent(const Wrapper *wrapper, const Syntax *statement)
{
    Emitter *emitter = wrapper->emitter;
    return arena_printf(emitter->arena, "%s%s", source_indent(emitter->file, statement->span.begin),
                        steps(wrapper, wrapper->depth));
}

/* Lines can join those of a block, unless they would stand before its declarations in C89. */
static bool can_join(const Wrapper *wrapper)
{
    const Syntax *body = wrapper->body;
    if (!body || body->kind != SYNTAX_BLOCK || body->in_macro || !body->children->len)
        return false;
    return wrapper->depth || !wrapper->before->len || !body->definition->c89 ||
           ((const Syntax *)body->children->pdata[0])->kind != SYNTAX_DECLARATION;
}

static void finish(Wrapper *wrapper, Wrapper *inner, const char *outer_steps)
{
    Emitter *emitter = wrapper->emitter;
    if (!wrapper->before->len && !wrapper->after->len && !inner)
        return;
    bool joins = can_join(wrapper);
    if (joins) {
        wrapper->first = wrapper->body->children->pdata[0];
        wrapper->last = wrapper->body->children->pdata[wrapper->body->children->len - 1];
    }
    Span span = {wrapper->first->span.begin, wrapper->last->span.end};
    const char *indent =
        arena_printf(emitter->arena, "%s%s", source_indent(emitter->file, span.begin), outer_steps);
    const char *before = wrapper->before->str, *after = wrapper->after->str;
    const Syntax *parent = wrapper->first->parent;
    bool is_bare_body = wrapper->body && wrapper->body->kind != SYNTAX_BLOCK;
    if (is_bare_body)
        edits_insert(emitter->edits, emitter->file, emit_header_span(parent).end, " {");
    if (wrapper->is_compound && !joins && !is_bare_body &&
        (wrapper->body || !parent || parent->kind != SYNTAX_BLOCK)) {
        const char *step = emitter->definition->indent_step;
        before = arena_printf(emitter->arena, "{\n%s", emit_indented(emitter, step, before));
        after = arena_printf(emitter->arena, "%s}\n", emit_indented(emitter, step, after));
        wrapper->depth++;
    }
    edits_lines_before(emitter->edits, emitter->file, span.begin, indent, before);
    if (wrapper->depth)
        edits_indent(emitter->edits, emitter->file, span, steps(wrapper, wrapper->depth));
    if (inner)
        finish(inner, NULL, steps(wrapper, wrapper->depth));
    edits_lines_after(emitter->edits, emitter->file, span.end, indent, after);
    if (*before)
        text_split_line(emitter, wrapper->first, indent);
    if (*after && !(*before && wrapper->first == wrapper->last && wrapper->last->children->len))
        text_split_line(emitter, text_next_in_line(emitter, wrapper->last), indent);
    if (is_bare_body)
        edits_lines_after(emitter->edits, emitter->file, span.end,
                          arena_printf(emitter->arena, "%s%s",
                                       source_indent(emitter->file, parent->span.begin), outer_steps),
                          "}\n");
}

void wrapper_finish(Wrapper *wrapper, Wrapper *inner)
{
    finish(wrapper, inner, "");
}
