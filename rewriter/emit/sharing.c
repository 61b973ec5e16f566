#include "emit/sharing.h"

#include "base/each.h"
#include "emit/copy.h"
#include "emit/objects.h"
#include "emit/owner.h"
#include "emit/reduction.h"
#include "emit/windows.h"

const char *emit_numbered(ShareWriter *writer, const char *wish)
{
    Emitter *emitter = writer->emitter;
    return source_fresh_name(emitter->definition,
                             writer->lists > 1 ? arena_printf(emitter->arena, "%s_%u", wish, writer->lists)
                                               : wish);
}

void emit_renaming(ShareWriter *writer, const Share *share)
{
    EACH (Span, span, share->mentions)
        edits_replace(writer->emitter->edits, writer->emitter->file, *span,
                      emit_stand_in(writer->emitter, share));
}

static void write_clause_copy(ShareWriter *writer, const Share *share)
{
    char *name = (char *)share->name;
    if (share->copy_in)
        g_ptr_array_add(writer->first, name);
    if (share->copy_out)
        g_ptr_array_add(writer->last, name);
    if (!share->copy_in && !share->copy_out && share->kind != SHARE_COUNTER)
        g_ptr_array_add(writer->private, name);
}

/* The variable that a clause names in place of one that it cannot. */
static void write_stand_in(ShareWriter *writer, const Share *share)
{
    bool is_induction = share->kind == SHARE_INDUCTION;
    emit_renaming(writer, share);
    g_string_append_printf(writer->before, "%s = %s;\n", share->declarator,
                           is_induction ? share->original : "0");
    if (is_induction || share->copy_out)
        g_string_append_printf(writer->after, "%s = %s;\n", share->original, share->name);
}

static void write_share(ShareWriter *writer, const Share *share, const char *turn)
{
    Emitter *emitter = writer->emitter;
    if (share->home == HOME_THREAD && share->declarator) {
        emit_thread_pointer(writer, share);
        return;
    }
    if (emit_window(writer, share))
        return;
    if (share->home == HOME_ATOMIC)
        EACH (Declaration, edit, share->declarations)
            edits_directive_once(emitter->edits, edit->file, edit->span,
                                 share->kind == SHARE_MARK ? "#pragma omp atomic write\n"
                                                           : "#pragma omp atomic\n");
    else
        emit_threadprivate(emitter, share);
    EACH (Declaration, value, share->bare_values)
        edits_enclose_once(emitter->edits, value->file, value->span, share->marks_pointer ? "(1 ? " : "+",
                           share->marks_pointer ? " : 0)" : "");
    bool stands_in =
        share->home == HOME_TEMPORARY && (share->kind == SHARE_INDUCTION || share->kind == SHARE_SCRATCH);
    if (stands_in)
        write_stand_in(writer, share);
    if (share->kind == SHARE_WINNER) {
        emit_winner(writer, share, turn);
    } else if (share->kind == SHARE_INDUCTION && share->home != HOME_THREAD) {
        g_string_append_printf(writer->clauses,
                               strcmp(share->step, "1") == 0 ? " linear(%s)" : " linear(%s:%s)", share->name,
                               share->step);
    } else if (share->home == HOME_HEAP) {
        emit_heap_copy(writer, share);
    } else if (share->home == HOME_CONTAINER) {
        emit_container_copy(writer, share);
    } else if (stands_in) {
        write_clause_copy(writer, share);
    } else if (share->home == HOME_STRUCT) {
        emit_struct_copy(writer, share);
    } else if (share->home == HOME_OBJECT) {
        emit_object_copy(writer, share);
    } else if (share->home == HOME_MEMBER && share->kind == SHARE_REDUCTION) {
        emit_member_sum(writer, share);
    } else if (share->home == HOME_ROWS) {
        emit_rows(writer, share);
    } else if (share->keeper) {
        emit_static_owner(writer, share);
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
    ShareWriter writer = {emitter,
                          arena_text(arena),
                          arena_text(arena),
                          arena_text(arena),
                          arena_text(arena),
                          arena_text(arena),
                          arena_text(arena),
                          arena_text(arena),
                          arena_list(arena),
                          arena_list(arena),
                          arena_list(arena),
                          arena_list(arena),
                          0,
                          0};
    EACH (Share, share, sharing->shares)
        write_share(&writer, share, turn);
    emit_reduction_clauses(&writer, sharing);
    return (SharingText){writer.before->str,
                         writer.after->str,
                         arena_printf(arena, "%s%s", writer.declarations->str, writer.set_up->str),
                         arena_printf(arena, "%s%s", writer.thread_end->str, writer.restoring->str),
                         emit_clause(emitter, "copyin(", writer.copied),
                         arena_printf(arena, "%s%s%s%s", emit_clause(emitter, "private(", writer.private),
                                      emit_clause(emitter, "firstprivate(", writer.first),
                                      emit_clause(emitter, "lastprivate(", writer.last),
                                      writer.clauses->str)};
}
