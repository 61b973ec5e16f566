#include "emit/copy.h"

#include "base/each.h"
#include "emit/reduction.h"
#include "facts/alignment.h"
#include "source/copying.h"
#include "spell/spell.h"
#include "emit/text.h"

/* ---- Blocks ---- */

static const char *unit_of(Emitter *emitter, const Share *share)
{
    if (share->element)
        return arena_printf(emitter->arena, "sizeof(%s)", share->element);
    return arena_printf(emitter->arena, "sizeof *%s", share->original);
}

static const char *length_of(Emitter *emitter, const Share *share)
{
    if (!share->asks_allocator)
        return share->length;
    edits_include(emitter->edits, emitter->file, emitter->definition->span.begin, "malloc.h");
    return arena_printf(emitter->arena, "malloc_usable_size(%s)", share->original);
}

/* An allocator may answer a size of zero with null. */
static const char *count_of(Emitter *emitter, const Share *share)
{
    const char *length = length_of(emitter, share);
    if (share->asks_allocator)
        return arena_printf(emitter->arena, "%s + 1", length);
    return share->is_never_empty ? length : arena_printf(emitter->arena, "(%s > 0 ? %s : 1)", length, length);
}

static const char *bytes_of(Emitter *emitter, const Share *share, const char *count)
{
    if (!share->length)
        return arena_printf(emitter->arena, "sizeof %s", share->original);
    return g_strcmp0(share->element, "char") == 0
               ? count
               : arena_printf(emitter->arena, "%s * %s", unit_of(emitter, share), count);
}

static const char *all_bytes(Emitter *emitter, const Share *share)
{
    return bytes_of(emitter, share, share->length ? count_of(emitter, share) : NULL);
}

/* aligned_alloc wants a multiple of the boundary, and older dialects do not declare it. */
static const char *aligned_block(Emitter *emitter, const Share *share)
{
    Arena *arena = emitter->arena;
    const char *size = all_bytes(emitter, share),
               *boundary = arena_printf(arena, "%" G_GINT64_FORMAT, share->alignment);
    if (share->keeps_alignment)
        boundary = arena_printf(arena, "__alignof__(%s)", share->variable->name);
    if (source_declares(emitter->definition, "aligned_alloc"))
        return arena_printf(arena, "aligned_alloc(%s, (%s + %s - 1) / %s * %s)", boundary, size, boundary,
                            boundary, boundary);
    edits_include(emitter->edits, emitter->file, emitter->definition->span.begin, "malloc.h");
    return arena_printf(arena, "memalign(%s, %s)", boundary, size);
}

const char *emit_allocation(Emitter *emitter, const Share *share, const char *pointer)
{
    Arena *arena = emitter->arena;
    const char *block;
    if (share->alignment)
        block = aligned_block(emitter, share);
    else if (share->length)
        block = arena_printf(arena, "%s(%s, %s)", emit_library(emitter, "calloc"), count_of(emitter, share),
                             unit_of(emitter, share));
    else
        block = arena_printf(arena, "%s(1, %s)", emit_library(emitter, "calloc"), all_bytes(emitter, share));
    if (emitter->definition->cxx)
        block = arena_printf(arena, "(__typeof__(%s))%s", pointer, block);
    return share->is_optional ? arena_printf(arena, "%s ? %s : %s", share->original, block,
                                             source_declares(emitter->definition, "NULL") ? "NULL" : "0")
                              : block;
}

const char *emit_allocation_check(Emitter *emitter, const Share *share, const char *pointer)
{
    return arena_printf(emitter->arena, "if (%s%s!%s)\n%s%s();\n", share->is_optional ? share->original : "",
                        share->is_optional ? " && " : "", pointer, emitter->definition->indent_step,
                        emit_library(emitter, "abort"));
}

static const char *under(Emitter *emitter, GPtrArray *tests, const char *line)
{
    return tests->len
               ? arena_printf(emitter->arena, "if (%s)\n%s%s", arena_join(emitter->arena, " && ", tests),
                              emitter->definition->indent_step, line)
               : line;
}

const char *emit_filling(Emitter *emitter, const Share *share, const char *pointer)
{
    Arena *arena = emitter->arena;
    GPtrArray *tests = arena_list(arena);
    if (share->is_optional)
        g_ptr_array_add(tests, (char *)share->original);
    if (share->asks_allocator && !share->is_optional)
        g_ptr_array_add(tests, (char *)share->original);
    else if (share->length && !share->is_never_empty && !share->asks_allocator)
        g_ptr_array_add(tests, arena_printf(arena, "%s > 0", share->length));
    bool is_struct =
        share->shape == SHAPE_WHOLE && share->variable && !share->variable->rank && !share->variable->is_vla;
    /* GCC warns of memcpy to a class that has any constructor. */
    return under(emitter, tests,
                 arena_printf(arena, "%s(%s%s, %s%s, %s);\n", emit_library(emitter, "memcpy"),
                              emitter->definition->cxx ? "(void *)" : "", pointer, is_struct ? "&" : "",
                              share->original,
                              bytes_of(emitter, share,
                                       share->asks_allocator ? length_of(emitter, share)
                                                             : spell_operand(arena, share->length))));
}

/* `sizeof` counts as a use, but clang still warns of a static variable that nothing evaluates. */
const char *emit_use_of_original(Emitter *emitter, const Share *share)
{
    const Variable *variable = share->variable;
    bool is_read = share->copy_in || share->is_optional || share->asks_allocator ||
                   share->kind == SHARE_REDUCTION || (share->twins && share->twins->len);
    bool is_measured = !share->length || !share->element;
    if (!variable || is_read || (is_measured && (!variable->is_static || variable->is_public)))
        return "";
    return arena_printf(emitter->arena, "(void)%s;\n", share->original);
}

const char *emit_stand_in(Emitter *emitter, const Share *share)
{
    return spell_stand_in(emitter->arena, share->shape, share->name);
}

const char *emit_declaration(Emitter *emitter, const Share *share, const char *declarator, const char *value)
{
    const char *line = arena_printf(emitter->arena, "%s = %s;\n", declarator, value);
    return share->hides ? text_unwarned(emitter, line) : line;
}

void emit_threadprivate(Emitter *emitter, const Share *share)
{
    EACH (Declaration, edit, share->declarations)
        edits_lines_after_once(emitter->edits, edit->file, edit->span.end,
                               source_indent(edit->file, edit->span.begin),
                               arena_printf(emitter->arena, "#pragma omp threadprivate(%s)\n", share->name));
}

/* ---- The threads of a loop ---- */

static const char *keeper_of(Emitter *emitter, const Share *share)
{
    return source_fresh_name(
        emitter->definition,
        arena_printf(emitter->arena, "all_%s", share->variable ? share->variable->name : share->name));
}

/* Where the copy hides the original's name, a keeper leads to the original. */
static Share with_keeper(ShareWriter *writer, const Share *share)
{
    Emitter *emitter = writer->emitter;
    Share kept = *share;
    if (!share->hides)
        return kept;
    const char *keeper = keeper_of(emitter, share);
    CopyShape shape = share->shape == SHAPE_SAME ? SHAPE_SAME : SHAPE_WHOLE;
    g_string_append_printf(writer->declarations, "%s = %s%s;\n",
                           spell_copy_declarator(emitter->arena, shape, share->original, keeper),
                           shape == SHAPE_SAME ? "" : "&", share->original);
    kept.original = spell_stand_in(emitter->arena, shape, keeper);
    if (share->keeps_alignment)
        kept.alignment = ALIGNMENT_OF_PAGE;
    kept.keeps_alignment = false;
    return kept;
}

static void write_twin(ShareWriter *writer, const Share *share, const Share *twin)
{
    if (twin->element)
        g_string_append_printf(
            writer->declarations,
            "%s = (__typeof__(%s))((char *)%s + ((const char *)%s - (const char *)%s%s));\n",
            twin->declarator, twin->name, share->name, twin->original, share->shape == SHAPE_WHOLE ? "&" : "",
            share->original);
    else
        g_string_append_printf(writer->declarations, "%s = %s + (%s - %s);\n", twin->declarator, share->name,
                               twin->original, share->original);
    emit_renaming(writer, twin);
}

static const char *as_numbers(Emitter *emitter, const Share *share, const char *pointer)
{
    return share->element ? arena_printf(emitter->arena, "((%s *)%s)", share->element, pointer) : pointer;
}

static void write_totals(ShareWriter *writer, const Share *share)
{
    Emitter *emitter = writer->emitter;
    const char *length = share->length ? share->length
                                       : arena_printf(emitter->arena, "sizeof %s / %s", share->original,
                                                      unit_of(emitter, share));
    if (share->alignment && !share->copy_in) {
        GPtrArray *tests = arena_list(emitter->arena);
        if (share->is_optional)
            g_ptr_array_add(tests, (char *)share->original);
        g_string_append(writer->set_up, under(emitter, tests,
                                              arena_printf(emitter->arena, "%s(%s, 0, %s);\n",
                                                           emit_library(emitter, "memset"), share->name,
                                                           all_bytes(emitter, share))));
    }
    emit_merge(writer, share,
               (Merge){as_numbers(emitter, share, share->original), as_numbers(emitter, share, share->name),
                       length});
}

void emit_heap_copy(ShareWriter *writer, const Share *given)
{
    Emitter *emitter = writer->emitter;
    Share kept = with_keeper(writer, given), *share = &kept;
    const char *block = emit_allocation(emitter, share, share->name);
    if (share->declarator)
        g_string_append(writer->declarations, emit_declaration(emitter, share, share->declarator, block));
    else
        g_string_append_printf(writer->set_up, "%s = %s;\n", share->name, block);
    EACH (Share, twin, share->twins)
        write_twin(writer, share, twin);
    g_string_append(writer->set_up, emit_use_of_original(emitter, share));
    g_string_append(writer->set_up, emit_allocation_check(emitter, share, share->name));
    if (share->copy_in)
        g_string_append(writer->set_up, emit_filling(emitter, share, share->name));
    if (share->kind == SHARE_REDUCTION)
        write_totals(writer, share);
    g_string_append_printf(writer->thread_end, "%s(%s%s);\n", emit_library(emitter, "free"),
                           share->has_const_elements ? "(void *)" : "", share->name);
    emit_renaming(writer, share);
}

/* No thread merges before all have made their copies, since the loop ends with a barrier. */
void emit_container_copy(ShareWriter *writer, const Share *share)
{
    Emitter *emitter = writer->emitter;
    const Definition *definition = emitter->definition;
    const char *all = share->hides ? keeper_of(emitter, share) : share->original,
               *at = source_fresh_name(definition, "at");
    const char *length = arena_printf(emitter->arena, "%s.size()", share->name);
    if (share->hides)
        g_string_append_printf(writer->declarations, "__typeof__(%s) &%s = %s;\n", share->original, all,
                               share->original);
    g_string_append(writer->declarations,
                    emit_declaration(emitter, share,
                                     spell_copy_declarator(emitter->arena, SHAPE_SAME, all, share->name),
                                     all));
    if (!share->copy_in)
        g_string_append_printf(writer->set_up, "for (long %s = 0; %s < (long)%s; %s++)\n%s%s[%s] = 0;\n", at,
                               at, length, at, definition->indent_step, share->name, at);
    emit_merge(writer, share, (Merge){all, share->name, length});
    emit_renaming(writer, share);
}

/* Outside the loop the pointer leads to the original. A thread puts back what it found, since the loop may
 * run inside another. */
void emit_thread_pointer(ShareWriter *writer, const Share *share)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = emitter->arena;
    const Declaration *declaration = share->declarations->pdata[0];
    const char *name = share->name, *step = emitter->definition->indent_step;
    EACH (Declaration, mention, share->far_mentions)
        edits_replace(emitter->edits, mention->file, mention->span, emit_stand_in(emitter, share));
    GString *lines = arena_text(arena);
    g_string_append_printf(lines, "static %s%s%s;\n#pragma omp threadprivate(%s)\n", share->declarator,
                           share->owner ? "" : " = &", share->owner ? "" : share->original, name);
    if (share->owner) {
        Emitter callee = *emitter;
        callee.definition = share->owner;
        callee.file = share->owner->file;
        g_string_append_printf(lines, "(void)%s;\nif (!%s && !(%s = %s))\n%s%s();\n", share->original, name,
                               name, emit_allocation(&callee, share, name), step,
                               emit_library(&callee, "abort"));
    }
    edits_lines_after_once(emitter->edits, declaration->file, declaration->span.end,
                           source_indent(declaration->file, declaration->span.begin), lines->str);
    if (share->owner)
        return;
    Share kept = *share;
    const char *keeper = keeper_of(emitter, share);
    kept.original = spell_stand_in(arena, SHAPE_WHOLE, keeper);
    g_ptr_array_add(writer->copied, (char *)name);
    g_string_append_printf(writer->declarations, "__typeof__(%s) %s = %s;\n", name, keeper, name);
    g_string_append_printf(writer->set_up, "%s = %s;\n%s%s", name, emit_allocation(emitter, share, name),
                           emit_allocation_check(emitter, share, name),
                           share->copy_in ? emit_filling(emitter, &kept, name) : "");
    g_string_append_printf(writer->thread_end, "%s(%s);\n%s = %s;\n", emit_library(emitter, "free"), name,
                           name, keeper);
}
