#include "emit/windows.h"

#include "base/each.h"
#include "emit/carry.h"
#include "emit/reduction.h"
#include "legal/window.h"
#include "plan/loop.h"
#include "spell/spell.h"

/* All windows start at a whole number of cells from each other. So do the threads' parts, since no cell has
 * more than 8 bytes. */
static const char common[] =
    "#ifndef CUTASK_WINDOW\n"
    "#define CUTASK_WINDOW\n"
    "/* One thread's sums for a range of addresses. They lie in pages of 4096 bytes, which are made on\n"
    "   first use, or else `own_shift` bytes from their cells. */\n"
    "typedef struct {\n"
    "\tunsigned long cell_bytes, is_direct, first_address, window_bytes, own_shift, *page_sums;\n"
    "} cutask_window;\n"
    "typedef struct cutask_listed {\n"
    "\tcutask_window its_window;\n"
    "\tstruct cutask_listed *next_listed;\n"
    "} cutask_listed;\n"
    "static __attribute__((unused, noinline))\n"
    "void *cutask_zeros(unsigned long zero_bytes)\n"
    "{\n"
    "\tvoid *new_zeros = __builtin_calloc(zero_bytes, 1);\n"
    "\tif (!new_zeros)\n"
    "\t\t__builtin_abort();\n"
    "\treturn new_zeros;\n"
    "}\n"
    "/* The first thread adds to the cells themselves. */\n"
    "static __inline__ __attribute__((unused))\n"
    "cutask_window cutask_open(unsigned long cell_bytes, const void *first_cell, const void *end_cell)\n"
    "{\n"
    "\tcutask_window new_window = {0, 0, 0, 0, 0, 0};\n"
    "\tnew_window.cell_bytes = cell_bytes;\n"
    "\t#pragma omp master\n"
    "\tnew_window.is_direct = 1;\n"
    "\tif (new_window.is_direct || first_cell == end_cell)\n"
    "\t\treturn new_window;\n"
    "\tnew_window.first_address = (unsigned long)first_cell;\n"
    "\tnew_window.window_bytes = (unsigned long)end_cell - new_window.first_address;\n"
    "\tnew_window.own_shift =\n"
    "\t\t(unsigned long)cutask_zeros(new_window.window_bytes) - new_window.first_address;\n"
    "\treturn new_window;\n"
    "}\n"
    "/* Waits for the windows of all threads, and gives each thread a part of their addresses. */\n"
    "static __attribute__((unused, noinline))\n"
    "cutask_window cutask_take_part(cutask_listed **all_listed, cutask_listed *own_listed)\n"
    "{\n"
    "\tcutask_window own_part = own_listed->its_window;\n"
    "\tunsigned long low_end = ~0ul, high_end = 0, own_rank = 0, team_size = 0;\n"
    "\tconst cutask_listed *one_listed;\n"
    "\tif (own_part.is_direct)\n"
    "\t\town_listed->its_window.first_address = own_listed->its_window.window_bytes = 0;\n"
    "\t#pragma omp critical(cutask_windows)\n"
    "\t{\n"
    "\t\town_listed->next_listed = *all_listed;\n"
    "\t\t*all_listed = own_listed;\n"
    "\t}\n"
    "\t#pragma omp barrier\n"
    "\tfor (one_listed = *all_listed; one_listed; one_listed = one_listed->next_listed) {\n"
    "\t\tcutask_window one_window = one_listed->its_window;\n"
    "\t\town_rank = one_listed == own_listed ? team_size : own_rank;\n"
    "\t\tteam_size++;\n"
    "\t\tif (one_window.window_bytes && one_window.first_address < low_end)\n"
    "\t\t\tlow_end = one_window.first_address;\n"
    "\t\tif (one_window.first_address + one_window.window_bytes > high_end)\n"
    "\t\t\thigh_end = one_window.first_address + one_window.window_bytes;\n"
    "\t}\n"
    "\town_part.window_bytes = high_end ? (high_end - low_end) / team_size / 8 * 8 + 8 : 0;\n"
    "\town_part.first_address = low_end + own_rank * own_part.window_bytes;\n"
    "\treturn own_part;\n"
    "}\n"
    "static __attribute__((unused, noinline))\n"
    "void cutask_close(cutask_window own_window)\n"
    "{\n"
    "\tunsigned long at_page = own_window.is_direct ? 0 : own_window.window_bytes / 4096;\n"
    "\t#pragma omp barrier\n"
    "\tif (!own_window.page_sums)\n"
    "\t\t__builtin_free((void *)(own_window.first_address + own_window.own_shift));\n"
    "\twhile (own_window.page_sums && at_page--)\n"
    "\t\t__builtin_free((void *)own_window.page_sums[at_page]);\n"
    "\t__builtin_free(own_window.page_sums);\n"
    "}\n"
    "#endif\n";

/* Only the table of pages grows, on the side that was too short. So memory and merge follow what a thread
 * touches, and not the range that it spans. */
static const char growing[] =
    "#ifndef CUTASK_OWN\n"
    "#define CUTASK_OWN\n"
    "static __attribute__((unused, noinline, cold))\n"
    "cutask_window cutask_add_page(cutask_window old_window, unsigned long cell_address)\n"
    "{\n"
    "\tcutask_window new_window = old_window;\n"
    "\tunsigned long odd_bytes = cell_address % old_window.cell_bytes;\n"
    "\tunsigned long page_address = (cell_address - odd_bytes) / 4096 * 4096 + odd_bytes;\n"
    "\tif (page_address - old_window.first_address >= old_window.window_bytes) {\n"
    "\t\tunsigned long spare_bytes = old_window.window_bytes + 4096;\n"
    "\t\tunsigned long end_address = page_address + spare_bytes;\n"
    "\t\tif (!old_window.page_sums) {\n"
    "\t\t\tnew_window.first_address = page_address;\n"
    "\t\t} else if (page_address < old_window.first_address) {\n"
    "\t\t\tnew_window.first_address = page_address - (spare_bytes < page_address ? spare_bytes : 0);\n"
    "\t\t\tend_address = old_window.first_address + old_window.window_bytes;\n"
    "\t\t}\n"
    "\t\tnew_window.window_bytes = end_address - new_window.first_address;\n"
    "\t\tnew_window.page_sums = (unsigned long *)cutask_zeros(new_window.window_bytes / 4096 * "
    "sizeof(long));\n"
    "\t\tif (old_window.page_sums)\n"
    "\t\t\t__builtin_memcpy(\n"
    "\t\t\t\tnew_window.page_sums + (old_window.first_address - new_window.first_address) / 4096,\n"
    "\t\t\t\told_window.page_sums, old_window.window_bytes / 4096 * sizeof(long));\n"
    "\t\t__builtin_free(old_window.page_sums);\n"
    "\t}\n"
    "\tnew_window.page_sums[(page_address - new_window.first_address) / 4096] =\n"
    "\t\tnew_window.is_direct ? page_address : (unsigned long)cutask_zeros(4096);\n"
    "\treturn new_window;\n"
    "}\n"
    "static __inline__ __attribute__((unused))\n"
    "void *cutask_own(cutask_window *own_window, void *shared_cell)\n"
    "{\n"
    "\tunsigned long at_byte = (unsigned long)shared_cell - own_window->first_address;\n"
    "\tif (at_byte >= own_window->window_bytes || !own_window->page_sums[at_byte / 4096]) {\n"
    "\t\t*own_window = cutask_add_page(*own_window, (unsigned long)shared_cell);\n"
    "\t\tat_byte = (unsigned long)shared_cell - own_window->first_address;\n"
    "\t}\n"
    "\treturn (void *)(own_window->page_sums[at_byte / 4096] + at_byte % 4096);\n"
    "}\n"
    "#endif\n";

static const char covering[] =
    "#ifndef CUTASK_COPIED\n"
    "#define CUTASK_COPIED\n"
    "static __inline__ __attribute__((unused))\n"
    "void *cutask_copied(const cutask_window *own_window, void *shared_cell)\n"
    "{\n"
    "\treturn (void *)((unsigned long)shared_cell + own_window->own_shift);\n"
    "}\n"
    "/* Whether so many iterations pay for a copy of these cells. */\n"
    "static __inline__ __attribute__((unused))\n"
    "int cutask_pays(double loop_length, double bytes_each, const void *first_cell, const void *end_cell)\n"
    "{\n"
    "\treturn (double)((const char *)end_cell - (const char *)first_cell) <= loop_length * bytes_each;\n"
    "}\n"
    "#endif\n";

/* A window may reach past its array, so only the cells with a sum are touched. */
static const char merging[] =
    "#ifndef @macro\n"
    "#define @macro\n"
    "/* All threads call this together, to bring their windows into the cells. */\n"
    "static __attribute__((unused, noinline))\n"
    "void @name(cutask_listed **all_listed, cutask_window own_window)\n"
    "{\n"
    "\ttypedef @type __attribute__((may_alias)) cutask_cell;\n"
    "\tcutask_listed own_listed, *one_listed;\n"
    "\tcutask_window own_part;\n"
    "\town_listed.its_window = own_window;\n"
    "\town_part = cutask_take_part(all_listed, &own_listed);\n"
    "\tfor (one_listed = *all_listed; one_listed; one_listed = one_listed->next_listed) {\n"
    "\t\tcutask_window one_window = one_listed->its_window;\n"
    "\t\tunsigned long at_byte = 0, end_byte = own_part.first_address + own_part.window_bytes;\n"
    "\t\tif (own_part.first_address > one_window.first_address)\n"
    "\t\t\tat_byte = own_part.first_address - one_window.first_address;\n"
    "\t\tend_byte = end_byte > one_window.first_address ? end_byte - one_window.first_address : 0;\n"
    "\t\tend_byte = end_byte < one_window.window_bytes ? end_byte : one_window.window_bytes;\n"
    "\t\tfor (; at_byte < end_byte; at_byte += 4096 - at_byte % 4096) {\n"
    "\t\t\tunsigned long in_page = at_byte % 4096, shared_page = one_window.first_address + at_byte - "
    "in_page;\n"
    "\t\t\tunsigned long page_end = end_byte - at_byte + in_page, own_page = shared_page + "
    "one_window.own_shift;\n"
    "\t\t\town_page = one_window.page_sums ? one_window.page_sums[at_byte / 4096] : own_page;\n"
    "\t\t\tfor (; own_page && in_page < page_end && in_page < 4096; in_page += sizeof(cutask_cell))\n"
    "\t\t\t\tif (*(cutask_cell *)(own_page + in_page) != 0)\n"
    "\t\t\t\t\t*(cutask_cell *)(shared_page + in_page) @operator= *(cutask_cell *)(own_page + in_page);\n"
    "\t\t}\n"
    "\t}\n"
    "\tcutask_close(own_window);\n"
    "}\n"
    "#endif\n";

static bool has_form(const Emitter *emitter, const char *form)
{
    return g_strcmp0(choice_setting(emitter->choice, "sums"), form) == 0;
}

static bool covers_vector(const Emitter *emitter, const Share *share)
{
    return share->window && share->window->vector.holder && has_form(emitter, "copies");
}

/* Whole numbers are merged without a sign, since a part of a sum may overflow where the sum does not. */
static const char *write_merge(Emitter *emitter, const Share *share)
{
    Type number = share->window->number;
    const char *type =
        spell_number_type(number.kind == TYPE_REAL ? number : (Type){TYPE_UNSIGNED, MAX(number.bits, 8)});
    const char *verb = share->combiner == COMBINE_ADD      ? "add"
                       : share->combiner == COMBINE_BIT_OR ? "or"
                                                           : "xor";
    const char *name = g_strdelimit(arena_printf(emitter->arena, "cutask_%s_%s", verb, type), " ", '_');
    g_autofree char *macro = g_ascii_strup(name, -1);
    GString *text = g_string_assign(arena_text(emitter->arena), merging);
    g_string_replace(text, "@macro", macro, 0);
    g_string_replace(text, "@name", name, 0);
    g_string_replace(text, "@type", type, 0);
    g_string_replace(text, "@operator", emit_combiner(share->combiner), 0);
    emit_prelude(emitter, text->str);
    return name;
}

/* One end of the vector's storage. A class that keeps the vector to itself gets a method for it. */
static const char *end_of(Emitter *emitter, const VectorPath *vector, bool is_last)
{
    Arena *arena = emitter->arena;
    const char *own = vector->member ? arena_printf(arena, "%s.", vector->member) : vector->holder;
    const char *end = is_last ? arena_printf(arena, "%sdata() + %scapacity()", own, own)
                              : arena_printf(arena, "%sdata()", own);
    if (!vector->member)
        return end;
    const SourceFile *file = vector->accessor.file;
    const char *method = arena_printf(arena, "cutask_%s_of_%s()", is_last ? "end" : "start", vector->member);
    edits_lines_after_once(emitter->edits, file, vector->accessor.span.end,
                           source_indent(file, vector->accessor.span.begin),
                           arena_printf(arena, "const void *%s const { return %s; }\n", method, end));
    return arena_printf(arena, "%s%s", vector->holder, method);
}

bool emit_window(ShareWriter *writer, const Share *share)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = emitter->arena;
    const Window *window = share->window;
    if (!window || !(has_form(emitter, "windows") || has_form(emitter, "copies")))
        return false;
    writer->lists++;
    bool covers = covers_vector(emitter, share);
    const char *name = emit_numbered(writer, "window"), *list = emit_numbered(writer, "windows");
    emit_prelude(emitter, common);
    emit_prelude(emitter, covers ? covering : growing);
    const char *first = covers ? end_of(emitter, &window->vector, false) : "0";
    g_string_append_printf(writer->before, "cutask_listed *%s = 0;\n", list);
    g_string_append_printf(writer->declarations, "cutask_window %s = cutask_open(sizeof(%s), %s, %s);\n",
                           name, window->element, first,
                           covers ? end_of(emitter, &window->vector, true) : "0");
    EACH (Expression, update, window->updates)
        edits_enclose_once(emitter->edits, emitter->file,
                           ((const Expression *)update->operands->pdata[0])->span,
                           arena_printf(arena, "%s*(%s *)cutask_%s(&%s, &", update->postfix ? "(" : "",
                                        window->element, covers ? "copied" : "own", name),
                           update->postfix ? "))" : ")");
    g_string_append_printf(writer->thread_end, "%s(&%s, %s);\n", write_merge(emitter, share), list, name);
    return true;
}

/* A byte of a copy costs less than an instruction. One thread makes no copy at all. */
const char *emit_windows_test(Emitter *emitter, const Sharing *sharing, const char *iterations)
{
    Arena *arena = emitter->arena;
    const Loop *loop = emitter->suggestion->loop;
    g_autoptr(GPtrArray) terms = g_ptr_array_new();
    EACH (Share, share, sharing->shares)
        if (covers_vector(emitter, share) && emitter->purpose == EMIT_PATCH) {
            const char *first = end_of(emitter, &share->window->vector, false);
            g_ptr_array_add(
                terms, arena_printf(arena, "cutask_pays(%s, %lu, %s, %s)", iterations,
                                    1ul << g_bit_storage((gulong)(loop->work / loop_iterations(loop) / 2)),
                                    first, end_of(emitter, &share->window->vector, true)));
        }
    return terms->len ? arena_join(arena, " && ", terms) : NULL;
}
