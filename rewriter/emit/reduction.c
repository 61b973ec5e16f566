#include "emit/reduction.h"

#include "base/each.h"
#include "spell/spell.h"

void emit_reduction_clauses(ShareWriter *writer, const Sharing *sharing)
{
    static const char *const symbols[] = {"+", "*", "&", "|", "^", "&&", "||", "min", "max"};
    Arena *arena = writer->emitter->arena;
    for (size_t i = 0; i < G_N_ELEMENTS(symbols); i++) {
        GPtrArray *names = arena_list(arena);
        EACH (Share, share, sharing->shares)
            if (share->kind == SHARE_REDUCTION &&
                (share->home == HOME_CLAUSE || share->home == HOME_TEMPORARY) &&
                strcmp(share->symbol, symbols[i]) == 0)
                g_ptr_array_add(names, (char *)share->name);
        g_string_append(
            writer->clauses,
            emit_clause(writer->emitter, arena_printf(arena, "reduction(%s:", symbols[i]), names));
    }
}

void emit_merge(ShareWriter *writer, const Share *share)
{
    Emitter *emitter = writer->emitter;
    const char *step = emitter->definition->indent_step, *at = source_fresh_name(emitter->definition, "at");
    const char *all = arena_printf(emitter->arena, "%s[%s]", share->keeper_name, at);
    const char *own = arena_printf(emitter->arena, "((%s *)%s)[%s]", share->element, share->name, at);
    if (share->home == HOME_CONTAINER ||
        (share->variable && share->variable->type.kind == TYPE_POINTER && !share->variable->rank))
        own = arena_printf(emitter->arena, "%s[%s]", share->name, at);
    g_string_append_printf(writer->thread_end, "%s{\n%slong %s;\n%sfor (%s = 0; %s < (long)%s; %s++)\n%s%s",
                           emit_critical(emitter), step, at, step, at, at,
                           spell_operand(emitter->arena, share->length), at, step, step);
    if (share->symbol[0] == 'm')
        g_string_append_printf(writer->thread_end, "%s = %s %c %s ? %s : %s;\n}\n", all, own,
                               share->symbol[1] == 'i' ? '<' : '>', all, own, all);
    else
        g_string_append_printf(writer->thread_end, "%s %c= %s;\n}\n", all, share->symbol[0], own);
}

void emit_container_copy(ShareWriter *writer, const Share *share)
{
    const Definition *definition = writer->emitter->definition;
    const char *name = share->name, *all = share->keeper_name, *at = source_fresh_name(definition, "at");
    g_string_append_printf(writer->declarations, "__typeof__(%s) &%s = %s;\n__typeof__(%s) %s = %s;\n", name,
                           all, name, all, name, all);
    if (!share->copy_in)
        g_string_append_printf(writer->set_up, "for (long %s = 0; %s < (long)%s; %s++)\n%s%s[%s] = 0;\n", at,
                               at, share->length, at, definition->indent_step, name, at);
    emit_merge(writer, share);
}

void emit_winner(ShareWriter *writer, const Share *share, const char *turn)
{
    Emitter *emitter = writer->emitter;
    const Definition *definition = emitter->definition;
    const char *step = definition->indent_step;
    const char *mine = source_fresh_name(definition, arena_printf(emitter->arena, "%s_turn", share->name));
    const char *best = source_fresh_name(definition, arena_printf(emitter->arena, "winning_%s", mine));
    g_autoptr(GPtrArray) parts = g_ptr_array_copy(share->companions, NULL, NULL);
    g_ptr_array_insert(parts, 0, (Share *)share);
    g_string_append_printf(writer->before, "long %s = -1;\n", best);
    g_string_append_printf(writer->thread_end, "%sif (%s >= 0 && (%s %c %s || (%s == %s && %s %c %s))) {\n",
                           emit_critical(emitter), mine, share->name, share->symbol[1] == 'i' ? '<' : '>',
                           share->original, share->name, share->original, mine, share->last_wins ? '>' : '<',
                           best);
    EACH (Share, part, parts) {
        g_string_append_printf(writer->declarations, "%s = %s;\n", part->declarator,
                               part == share ? part->original : "0");
        g_string_append_printf(writer->thread_end, "%s%s = %s;\n", step, part->original, part->name);
        emit_renaming(writer, part);
    }
    g_string_append_printf(writer->declarations, "long %s = -1;\n", mine);
    g_string_append_printf(writer->thread_end, "%s%s = %s;\n}\n", step, best, mine);
    edits_insert(emitter->edits, emitter->file, share->update.begin,
                 arena_printf(emitter->arena, "%s = %s, ", mine, turn));
}
