#include "emit/sharing.h"

#include "base/each.h"
#include "emit/reduction.h"
#include "spell/spell.h"

void emit_renaming(ShareWriter *writer, const Share *share)
{
    EACH (Span, span, share->mentions)
        edits_replace(writer->emitter->edits, writer->emitter->file, *span, share->name);
}

static void write_clause_copy(ShareWriter *writer, const Share *share)
{
    char *name = (char *)share->name;
    if (share->copy_in)
        g_ptr_array_add(writer->first, name);
    if (share->copy_out)
        g_ptr_array_add(share->conditional ? writer->conditional : writer->last, name);
    if (!share->copy_in && !share->copy_out && share->kind != SHARE_COUNTER)
        g_ptr_array_add(writer->private, name);
}

static const char *block_length(Emitter *emitter, const Share *share)
{
    bool is_number = !share->length[strspn(share->length, G_CSET_DIGITS)];
    return is_number ? share->length
                     : arena_printf(emitter->arena, "(%s > 0 ? %s : 1)", share->length, share->length);
}

const char *emit_block_size(Emitter *emitter, const Share *share, const char *pointer)
{
    const char *length = spell_operand(emitter->arena, share->length);
    if (g_strcmp0(share->element, "char") == 0)
        return share->length;
    return share->element ? arena_printf(emitter->arena, "sizeof(%s) * %s", share->element, length)
                          : arena_printf(emitter->arena, "sizeof *%s * %s", pointer, length);
}

const char *emit_allocation(Emitter *emitter, const Share *share, const char *pointer)
{
    Arena *arena = emitter->arena;
    const char *cast = emitter->definition->cxx ? arena_printf(arena, "(__typeof__(%s))", pointer) : "";
    const char *unit = share->element ? arena_printf(arena, "sizeof(%s)", share->element)
                                      : arena_printf(arena, "sizeof *%s", pointer);
    edits_include(emitter->edits, emitter->file, emitter->definition->span.begin, "stdlib.h");
    return arena_printf(arena, "%scalloc(%s, %s)", cast, block_length(emitter, share), unit);
}

/* The copy hides the original's name, so that the loop's text stays as it is. */
static void write_heap_copy(ShareWriter *writer, const Share *share)
{
    Emitter *emitter = writer->emitter;
    const char *step = emitter->definition->indent_step;
    if (share->kind == SHARE_REDUCTION)
        g_string_append_printf(writer->declarations, "%s *%s = (%s *)%s;\n", share->element,
                               share->keeper_name, share->element, share->original);
    else if (share->copy_in)
        g_string_append_printf(writer->declarations, "const void *%s = %s;\n", share->keeper_name,
                               share->original);
    g_string_append_printf(writer->declarations, "%s = %s;\n", share->declarator,
                           emit_allocation(emitter, share, share->name));
    g_string_append_printf(writer->set_up, "if (!%s)\n%sabort();\n", share->name, step);
    if (share->copy_in) {
        edits_include(emitter->edits, emitter->file, emitter->definition->span.begin, "string.h");
        if (block_length(emitter, share) != share->length)
            g_string_append_printf(writer->set_up, "if (%s > 0)\n%s", share->length, step);
        g_string_append_printf(writer->set_up, "memcpy(%s, %s, %s);\n", share->name, share->keeper_name,
                               emit_block_size(emitter, share, share->name));
    }
    if (share->kind == SHARE_REDUCTION)
        emit_merge(writer, share);
    g_string_append_printf(writer->thread_end, "free(%s);\n", share->name);
    emit_renaming(writer, share);
}

static void write_share(ShareWriter *writer, const Share *share, const char *turn)
{
    Emitter *emitter = writer->emitter;
    EACH (Declaration, edit, share->declarations) {
        const char *indent = source_indent(edit->file, edit->span.begin);
        if (share->home == HOME_ATOMIC)
            edits_lines_before_once(emitter->edits, edit->file, edit->span.begin, indent,
                                    "#pragma omp atomic\n");
        else
            edits_lines_after_once(
                emitter->edits, edit->file, edit->span.end, indent,
                arena_printf(emitter->arena, "#pragma omp threadprivate(%s)\n", share->name));
    }
    if (share->kind == SHARE_WINNER) {
        emit_winner(writer, share, turn);
    } else if (share->kind == SHARE_INDUCTION) {
        g_string_append_printf(writer->clauses,
                               strcmp(share->step, "1") == 0 ? " linear(%s)" : " linear(%s:%s)", share->name,
                               share->step);
    } else if (share->home == HOME_HEAP) {
        write_heap_copy(writer, share);
    } else if (share->home == HOME_CONTAINER) {
        emit_container_copy(writer, share);
    } else if (share->home == HOME_TEMPORARY) {
        emit_temporary(writer, share);
    } else if (share->home == HOME_THREAD && share->copy_in) {
        g_ptr_array_add(writer->copied, (char *)share->name);
    } else if (share->home == HOME_CLAUSE && share->kind != SHARE_REDUCTION) {
        write_clause_copy(writer, share);
    }
}

SharingText emit_sharing(Emitter *emitter, const Sharing *sharing, const char *turn)
{
    Arena *arena = emitter->arena;
    ShareWriter writer = {emitter,           arena_text(arena), arena_text(arena), arena_text(arena),
                          arena_text(arena), arena_text(arena), arena_text(arena), arena_list(arena),
                          arena_list(arena), arena_list(arena), arena_list(arena), arena_list(arena)};
    EACH (Share, share, sharing->shares)
        write_share(&writer, share, turn);
    emit_reduction_clauses(&writer, sharing);
    return (SharingText){writer.before->str,
                         writer.after->str,
                         arena_printf(arena, "%s%s", writer.declarations->str, writer.set_up->str),
                         writer.thread_end->str,
                         emit_clause(emitter, "copyin(", writer.copied),
                         arena_printf(arena, "%s%s%s%s%s", emit_clause(emitter, "private(", writer.private),
                                      emit_clause(emitter, "firstprivate(", writer.first),
                                      emit_clause(emitter, "lastprivate(", writer.last),
                                      emit_clause(emitter, "lastprivate(conditional:", writer.conditional),
                                      writer.clauses->str)};
}
