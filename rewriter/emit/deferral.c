#include "emit/deferral.h"

#include "base/each.h"
#include "emit/carry.h"
#include "emit/text.h"
#include "legal/deferral.h"

static const char functions[] =
    "#ifndef CUTASK_LOG\n"
    "#define CUTASK_LOG\n"
    "/* The updates that an iteration has yet to make. Each starts with an address and an int. */\n"
    "typedef struct {\n"
    "\tunsigned long update_bytes, used_bytes, room_bytes;\n"
    "\tchar *all_updates;\n"
    "} cutask_log;\n"
    "static __attribute__((unused, noinline, cold))\n"
    "cutask_log cutask_extend(cutask_log own_log)\n"
    "{\n"
    "\town_log.room_bytes = 2 * own_log.room_bytes + 256 * own_log.update_bytes;\n"
    "\town_log.all_updates = (char *)__builtin_realloc(own_log.all_updates, own_log.room_bytes);\n"
    "\tif (!own_log.all_updates)\n"
    "\t\t__builtin_abort();\n"
    "\treturn own_log;\n"
    "}\n"
    "static __inline__ __attribute__((unused))\n"
    "void *cutask_defer(cutask_log *own_log, int update_kind, void *shared_cell)\n"
    "{\n"
    "\tvoid **new_update;\n"
    "\tif (own_log->used_bytes == own_log->room_bytes)\n"
    "\t\t*own_log = cutask_extend(*own_log);\n"
    "\tnew_update = (void **)(void *)(own_log->all_updates + own_log->used_bytes);\n"
    "\town_log->used_bytes += own_log->update_bytes;\n"
    "\t*new_update = shared_cell;\n"
    "\t*(int *)(void *)(new_update + 1) = update_kind;\n"
    "\treturn new_update;\n"
    "}\n"
    "#endif\n";

typedef struct {
    Emitter *emitter;
    const char *log, *update,
        *type;             /* the names of the log, of a pointer into it, and of its entries' struct */
    GPtrArray *term_types; /* char: one for each member that holds a term */
    GPtrArray *statements; /* char: one for each kind of entry */
} LogWriter;

static guint number_of(GPtrArray *texts, const char *text)
{
    guint index = texts->len;
    if (!g_ptr_array_find_with_equal_func(texts, text, g_str_equal, &index))
        g_ptr_array_add(texts, (char *)text);
    return index;
}

static const char *member_for(const LogWriter *writer, guint index)
{
    Emitter *emitter = writer->emitter;
    return index ? arena_printf(emitter->arena, "its_term_%u", index + 1) : "its_term";
}

static void note_update(const LogWriter *writer, const Deferral *deferral)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = emitter->arena;
    const UpdateTypes *types = &deferral->types;
    const char *member = member_for(writer, number_of(writer->term_types, types->term));
    const char *cast = types->takes_const ? arena_printf(arena, "(const %s &)", types->term) : "";
    guint kind =
        number_of(writer->statements,
                  arena_printf(arena, "*(%s *)%s->its_cell %s %s%s->%s;\n", types->cell, writer->update,
                               deferral->update->operator, cast, writer->update, member));
    const Expression *cell = deferral->update->operands->pdata[0];
    /* A class may give `&` another meaning. */
    bool is_class = deferral->update->overloaded;
    edits_enclose_once(emitter->edits, emitter->file, cell->span,
                       arena_printf(arena, "((struct %s *)cutask_defer(&%s, %u, %s", writer->type,
                                    writer->log, kind, is_class ? "__builtin_addressof(" : "&"),
                       arena_printf(arena, "%s))->%s", is_class ? ")" : "", member));
    edits_replace(emitter->edits, emitter->file, types->sign, "=");
}

static const char *declarations_of(const LogWriter *writer)
{
    Emitter *emitter = writer->emitter;
    const char *step = emitter->definition->indent_step;
    GString *text = arena_text(emitter->arena);
    g_string_printf(text, "struct %s {\n%svoid *its_cell;\n%sint its_kind;\n", writer->type, step, step);
    for (guint i = 0; i < writer->term_types->len; i++)
        g_string_append_printf(text, "%s%s %s;\n", step, (char *)writer->term_types->pdata[i],
                               member_for(writer, i));
    g_string_append_printf(text, "} *%1$s;\ncutask_log %2$s = {sizeof *%1$s, 0, 0, 0};\n", writer->update,
                           writer->log);
    return text->str;
}

static const char *making_of(const LogWriter *writer)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = emitter->arena;
    const char *step = emitter->definition->indent_step;
    GString *choice = arena_text(arena);
    guint last = writer->statements->len - 1;
    for (guint i = 0; i < last; i++)
        g_string_append_printf(choice, "%sif (%s->its_kind == %u)\n%s%s", i ? "else " : "", writer->update, i,
                               step, (char *)writer->statements->pdata[i]);
    g_string_append_printf(choice, "%s%s%s", last ? "else\n" : "", last ? step : "",
                           (char *)writer->statements->pdata[last]);
    const char *head =
        arena_printf(arena, "for (%1$s = (struct %2$s *)%3$s.all_updates; %3$s.used_bytes; %1$s++)",
                     writer->update, writer->type, writer->log);
    return arena_printf(arena, "/* The updates are made in their original order. */\n#pragma omp ordered\n%s",
                        text_block(emitter, head,
                                   arena_printf(arena, "%s%s.used_bytes -= sizeof *%s;\n", choice->str,
                                                writer->log, writer->update)));
}

Wrapper *emit_deferral(Emitter *emitter, const LoopPlan *plan, SharingText *text, Wrapper *body)
{
    Arena *arena = emitter->arena;
    const Definition *definition = emitter->definition;
    if (!plan->sharing->deferred)
        return body;
    LogWriter writer = {emitter,
                        source_fresh_name(definition, "updates"),
                        source_fresh_name(definition, "update"),
                        source_fresh_name(definition, "deferred"),
                        arena_list(arena),
                        arena_list(arena)};
    emit_prelude(emitter, functions);
    EACH (Deferral, deferral, plan->sharing->deferred)
        note_update(&writer, deferral);
    text->thread_begin = arena_printf(arena, "%s%s", declarations_of(&writer), text->thread_begin);
    text->thread_end = arena_printf(arena, "%s%s(%s.all_updates);\n", text->thread_end,
                                    emit_library(emitter, "free"), writer.log);
    text->loop_clauses = arena_printf(arena, "%s ordered", text->loop_clauses);
    body = body ? body : wrapper_inside(emitter, plan->header->body);
    wrapper_after(body, "%s", making_of(&writer));
    if (source_jump(plan->header->body, SYNTAX_CONTINUE))
        wrapper_nest(body, "do {\n", "} while (0);\n");
    return body;
}
