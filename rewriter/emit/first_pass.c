#include "emit/first_pass.h"

#include "base/each.h"
#include "spell/spell.h"

typedef struct {
    Emitter *emitter;
    const FirstPass *pass;
    const char *is_apart;
} Writer;

static const char *lines_of(const Writer *writer, const Syntax *statement);

static const char *uses_of(Arena *arena, const Sliced *sliced)
{
    GString *text = arena_text(arena);
    EACH (char, name, sliced ? sliced->unread : NULL)
        g_string_append_printf(text, "(void)%s;\n", name);
    return text->str;
}

/* What stands between the braces, where the statement has any. The uses come last, as C89 asks. */
static const char *contents_of(const Writer *writer, const Syntax *statement)
{
    Arena *arena = writer->emitter->arena;
    const Sliced *sliced = first_pass_find(writer->pass, statement);
    if (!sliced || statement->kind != SYNTAX_BLOCK || !sliced->is_compound)
        return lines_of(writer, statement);
    GString *text = arena_text(arena);
    EACH (Syntax, child, statement->children)
        g_string_append(text, lines_of(writer, child));
    EACH (Syntax, child, statement->children)
        if (child->kind == SYNTAX_DECLARATION)
            g_string_append(text, uses_of(arena, first_pass_find(writer->pass, child)));
    return text->str;
}

static const char *advance_text(const Writer *writer, const Syntax *statement, const SlicedAdvance *advance)
{
    Emitter *emitter = writer->emitter;
    const CursorShare *cursor = advance->cursor;
    const char *text =
        g_strchomp(arena_strdup(emitter->arena, text_of_part(emitter, statement, advance->span)));
    if (cursor->length || !cursor->is_tested)
        return arena_printf(emitter->arena, "%s;\n", text);
    const char *before = source_fresh_name(emitter->definition, "before");
    return text_block(
        emitter, "",
        arena_printf(emitter->arena,
                     "const __typeof__(%1$s) %2$s = %1$s;\n%3$s;\n%4$s &= (%5$s)(%1$s - %2$s) >= 0;\n",
                     cursor->name, before, text, writer->is_apart,
                     spell_number_type((Type){TYPE_SIGNED, cursor->type.bits})));
}

static const char *compound_text(const Writer *writer, const Sliced *sliced)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = emitter->arena;
    const Syntax *statement = sliced->syntax;
    if (statement->kind == SYNTAX_BLOCK)
        return text_block(emitter, "", contents_of(writer, statement));
    const Syntax *arm = statement->children->pdata[0],
                 *other = statement->children->len > 1 ? statement->children->pdata[1] : NULL;
    const GPtrArray *tokens =
        source_tokens(emitter->definition, (Span){statement->span.begin, arm->span.begin});
    Span head = {statement->span.begin, ((const Token *)tokens->pdata[tokens->len - 1])->span.end};
    char *text = arena_strdup(
        arena, text_block(emitter, g_strchomp(arena_strdup(arena, text_of_part(emitter, statement, head))),
                          arena_printf(arena, "%s%s", contents_of(writer, arm), uses_of(arena, sliced))));
    if (!other || !first_pass_find(writer->pass, other))
        return text;
    return arena_printf(arena, "%s %s", g_strchomp(text),
                        text_block(emitter, "else", contents_of(writer, other)));
}

static const char *lines_of(const Writer *writer, const Syntax *statement)
{
    const Sliced *sliced = first_pass_find(writer->pass, statement);
    if (!sliced)
        return "";
    if (sliced->is_compound)
        return compound_text(writer, sliced);
    GString *text = arena_text(writer->emitter->arena);
    EACH (SlicedAdvance, advance, sliced->advances)
        g_string_append(text, advance_text(writer, statement, advance));
    return text->len ? text->str : text_of_bare_statement(writer->emitter, statement);
}

const char *emit_first_pass(Emitter *emitter, const FirstPass *pass, const Header *header, const char *head,
                            const GPtrArray *replacements, const char *is_apart)
{
    Emitter own = *emitter;
    own.standing = arena_list(emitter->arena);
    g_ptr_array_extend(own.standing, emitter->standing, NULL, NULL);
    g_ptr_array_extend(own.standing, (GPtrArray *)replacements, NULL, NULL);
    const char *body = contents_of(&(Writer){&own, pass, is_apart}, header->body);
    GString *uses = arena_text(emitter->arena);
    EACH (char, name, pass->unread)
        g_string_append_printf(uses, "(void)%s;\n", name);
    return text_block(emitter, head, arena_printf(emitter->arena, "%s%s", body, uses->str));
}
