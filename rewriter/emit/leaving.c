#include "emit/leaving.h"

#include "base/each.h"
#include "source/copying.h"

typedef struct {
    Emitter *emitter;
    const Syntax *loop;
    const char *flag, *label;
    GPtrArray *kept; /* Variable: those that are declared so far */
    GString *declarations;
} Writer;

static const char *keeper_of(Writer *writer, const Variable *variable)
{
    Arena *arena = writer->emitter->arena;
    const char *name =
        source_name_for(writer->emitter->definition, arena_printf(arena, "last_%s", variable->name),
                        arena_printf(arena, "%d:%d", variable->place.line, variable->place.column));
    const char *zero = variable->is_enum && writer->emitter->definition->cxx
                           ? arena_printf(arena, "(__typeof__(%s))0", name)
                           : "0";
    if (array_add_once(writer->kept, variable))
        g_string_append_printf(writer->declarations, "%s%s%s;\n",
                               source_declarator(writer->loop, variable, name),
                               variable->type.bits ? " = " : "", variable->type.bits ? zero : "");
    return name;
}

/* The lines that stay in the loop. `number` is 0 where no other way has to be told from this one. */
static const char *departure_of(Writer *writer, const WayOut *way, guint number)
{
    Emitter *emitter = writer->emitter;
    GString *lines = arena_text(emitter->arena);
    EACH (Variable, variable, way->kept) {
        const char *keeper = keeper_of(writer, variable);
        if (variable->type.bits)
            g_string_append_printf(lines, "%s = %s;\n", keeper, variable->name);
        else
            g_string_append_printf(lines, "%s(%s, %s, sizeof %s);\n", emit_library(emitter, "memcpy"), keeper,
                                   variable->name, keeper);
    }
    if (number)
        g_string_append_printf(lines, "%s = %u;\n", writer->flag, number);
    g_string_append(lines,
                    way->is_nested ? arena_printf(emitter->arena, "goto %s;\n", writer->label) : "break;\n");
    return lines->str;
}

static void replace_way(Writer *writer, const WayOut *way, guint number, GPtrArray *replacements)
{
    Emitter *emitter = writer->emitter;
    const Syntax *first = way->statements->pdata[0];
    const char *lines = departure_of(writer, way, number),
               *indent = source_indent(emitter->file, way->span.begin);
    if (first->parent->kind != SYNTAX_BLOCK && (number || way->kept->len))
        lines = text_block(emitter, "", lines);
    text_change(emitter, replacements, way->span, g_strstrip((char *)emit_indented(emitter, indent, lines)));
}

static const char *moved_lines(Writer *writer, const WayOut *way)
{
    Emitter *emitter = writer->emitter;
    GPtrArray *renamings = arena_list(emitter->arena), *statements = arena_list(emitter->arena);
    EACH (Syntax, statement, way->statements) {
        if (statement->kind != SYNTAX_BREAK)
            g_ptr_array_add(statements, statement);
        EACH (Variable, variable, way->kept)
            EACH (Expression, mention, source_mentions(statement, variable))
                text_change(emitter, renamings, mention->written, keeper_of(writer, variable));
    }
    return text_of_statements(emitter, statements, renamings);
}

/* Where nothing follows the loop, the last way has no test, or a compiler would miss a `return`. */
LeavingText emit_leaving(Emitter *emitter, const Syntax *loop, const Leaving *leaving,
                         GPtrArray *replacements)
{
    Arena *arena = emitter->arena;
    const Definition *definition = emitter->definition;
    Writer writer = {emitter,
                     loop,
                     source_fresh_name(definition, "way_out"),
                     source_name_for(definition, "loop_ends", arena_printf(arena, "%zu", loop->span.begin)),
                     arena_list(arena),
                     arena_text(arena)};
    GString *moved = arena_text(arena);
    bool has_label = false;
    if (leaving->ways->len > !leaving->goes_on)
        g_string_append_printf(writer.declarations, "int %s = 0;\n", writer.flag);
    for (guint i = 0; i < leaving->ways->len; i++) {
        const WayOut *way = leaving->ways->pdata[i];
        guint number = leaving->goes_on || i + 1 < leaving->ways->len ? i + 1 : 0;
        replace_way(&writer, way, number, replacements);
        g_string_append(moved,
                        text_block(emitter,
                                   number ? arena_printf(arena, "if (%s == %u)", writer.flag, number) : "",
                                   moved_lines(&writer, way)));
        has_label |= way->is_nested;
    }
    return (LeavingText){writer.declarations->str,
                         has_label ? arena_printf(arena, "%s:;\n", writer.label) : "", moved->str};
}
