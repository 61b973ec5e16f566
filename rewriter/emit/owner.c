#include "emit/owner.h"

#include "base/each.h"
#include "emit/copy.h"
#include "spell/spell.h"

void emit_struct_copy(ShareWriter *writer, const Share *share)
{
    Emitter *emitter = writer->emitter;
    g_string_append_printf(writer->declarations, "%s = %s;\n", share->declarator, share->original);
    if (share->link_declarator)
        g_string_append_printf(writer->declarations, "%s = &%s;\n", share->link_declarator, share->name);
    else if (share->link)
        g_string_append_printf(writer->set_up, "%s = &%s;\n", share->link, share->name);
    EACH (Span, span, share->mentions)
        edits_replace(emitter->edits, emitter->file, *span, share->link ? share->link : share->name);
}

void emit_static_owner(ShareWriter *writer, const Share *share)
{
    g_ptr_array_add(writer->copied, (char *)share->name);
    if (share->variable->rank) {
        const char *copy = emit_library(writer->emitter, "memcpy"), *name = share->name, *all = share->keeper;
        g_string_append_printf(writer->declarations, "__typeof__(%s) %s;\n", name, all);
        g_string_append_printf(writer->set_up, "%s((void *)%s, %s, sizeof %s);\n", copy, all, name, name);
        g_string_append_printf(writer->restoring, "%s((void *)%s, %s, sizeof %s);\n", copy, name, all, name);
        return;
    }
    g_string_append_printf(writer->declarations, "__typeof__(%s) %s = %s;\n", share->name, share->keeper,
                           share->name);
    g_string_append_printf(writer->restoring, "%s = %s;\n", share->name, share->keeper);
}

/* No thread adds its part before all have made their copies, since the loop ends with a barrier. */
void emit_member_sum(ShareWriter *writer, const Share *share)
{
    g_string_append_printf(writer->set_up, "%s = 0;\n", share->name);
    g_string_append_printf(writer->thread_end, "#pragma omp atomic\n%s += %s;\n", share->original,
                           share->name);
}

/* The rows are freed before their table. */
void emit_rows(ShareWriter *writer, const Share *share)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = emitter->arena;
    const char *count =
        share->count ? spell_operand(arena, share->count)
                     : arena_printf(arena, "(sizeof %s / sizeof *%s)", share->original, share->original);
    const char *step = emitter->definition->indent_step,
               *at = source_fresh_name(emitter->definition, arena_printf(arena, "row%u", ++writer->tables)),
               *row = arena_printf(arena, "%s[%s]", share->name, at),
               *head = arena_printf(arena, "for (%s = 0; %s < (long)%s; %s++)", at, at, count, at);
    const char *place = share->has_const_elements
                            ? arena_printf(arena, "((__typeof__(&*%s) *)%s)[%s]", row, share->name, at)
                            : row;
    g_string_append_printf(writer->declarations, "long %s;\n", at);
    g_string_append_printf(
        writer->set_up, "%s\n%sif (!(%s = %s))\n%s%s%s();\n", head, step, place,
        emit_allocation(emitter, &(Share){.length = share->length, .element = "char"}, place), step, step,
        emit_library(emitter, "abort"));
    g_string_prepend(writer->thread_end,
                     arena_printf(arena, "%s\n%s%s(%s);\n", head, step, emit_library(emitter, "free"), row));
}
