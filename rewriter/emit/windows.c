#include "emit/windows.h"

#include "base/each.h"
#include "emit/carry.h"
#include "emit/reduction.h"

/* A window grows by half, on the side that was too short. It starts at a whole number of cells from each one.
 */
static const char functions[] =
    "#ifndef CUTASK_WINDOW\n#define CUTASK_WINDOW\n"
    "/* One thread's sums for the cells in a range of addresses. */\n"
    "typedef struct {\n"
    "\tunsigned long cell_bytes, first_address, window_bytes;\n"
    "\tchar *window_sums;\n"
    "} cutask_window;\n"
    "static __attribute__((unused, noinline))\n"
    "cutask_window cutask_widen(cutask_window old_window, unsigned long cell_address)\n"
    "{\n"
    "\tcutask_window new_window = old_window;\n"
    "\tunsigned long spare_bytes = (old_window.window_bytes / old_window.cell_bytes / 2 + 64) * "
    "old_window.cell_bytes;\n"
    "\tunsigned long end_address = cell_address + spare_bytes;\n"
    "\tif (!old_window.window_bytes) {\n"
    "\t\tnew_window.first_address = cell_address;\n"
    "\t} else if (cell_address < old_window.first_address) {\n"
    "\t\tnew_window.first_address = cell_address - (spare_bytes < cell_address ? spare_bytes : 0);\n"
    "\t\tend_address = old_window.first_address + old_window.window_bytes;\n"
    "\t}\n"
    "\tnew_window.window_bytes = end_address - new_window.first_address;\n"
    "\tnew_window.window_sums = (char *)__builtin_calloc(new_window.window_bytes, 1);\n"
    "\tif (!new_window.window_sums)\n"
    "\t\t__builtin_abort();\n"
    "\tif (old_window.window_bytes)\n"
    "\t\t__builtin_memcpy(new_window.window_sums + (old_window.first_address - new_window.first_address),\n"
    "\t\t\told_window.window_sums, old_window.window_bytes);\n"
    "\t__builtin_free(old_window.window_sums);\n"
    "\treturn new_window;\n"
    "}\n"
    "static __inline__ __attribute__((unused))\n"
    "void *cutask_own(cutask_window *own_window, void *shared_cell)\n"
    "{\n"
    "\tif ((unsigned long)shared_cell - own_window->first_address >= own_window->window_bytes)\n"
    "\t\t*own_window = cutask_widen(*own_window, (unsigned long)shared_cell);\n"
    "\treturn own_window->window_sums + ((unsigned long)shared_cell - own_window->first_address);\n"
    "}\n"
    "#endif\n";

void emit_window(ShareWriter *writer, const Share *share)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = emitter->arena;
    const char *name =
        source_fresh_name(emitter->definition,
                          writer->windows++ ? arena_printf(arena, "window_%u", writer->windows) : "window");
    const char *type = share->element;
    emit_prelude(emitter, functions);
    g_string_append_printf(writer->declarations, "cutask_window %s = {sizeof(%s), 0, 0, 0};\n", name, type);
    EACH (Expression, update, share->updates) {
        Span target = ((const Expression *)update->operands->pdata[0])->span;
        edits_enclose_once(
            emitter->edits, emitter->file, target,
            arena_printf(arena, "%s*(%s *)cutask_own(&%s, &", update->postfix ? "(" : "", type, name),
            update->postfix ? "))" : ")");
    }
    emit_merge(writer, share, arena_printf(arena, "((%s *)%s.first_address)", type, name),
               arena_printf(arena, "((%s *)%s.window_sums)", type, name),
               arena_printf(arena, "%s.window_bytes / sizeof(%s)", name, type));
    g_string_append_printf(writer->thread_end, "%s(%s.window_sums);\n", emit_library(emitter, "free"), name);
}
