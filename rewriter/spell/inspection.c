#include "spell/inspection.h"

#include "base/each.h"
#include "spell/numbers.h"
#include "spell/spell.h"

/* Under another setting of the macros, the entries may have another type or distance. */
static const char *step_text(Region *region, const Inspection *inspection, const char *type)
{
    region->spells_bytes = true;
    if (inspection->step == inspection->read->node->reference->size)
        return arena_printf(region->arena, "sizeof(%s)", type);
    spell_note_numbers(region, poly_constant(region->arena, inspection->step));
    return arena_printf(region->arena, "%" G_GINT64_FORMAT, inspection->step);
}

static const char *name_of_function(Arena *arena, InspectionKind kind, const char *type)
{
    if (kind == INSPECT_ROWS)
        return "cutask_rows_are_apart";
    return g_strdelimit(arena_printf(arena, "cutask_%s_%s", type,
                                     kind == INSPECT_OFFSETS ? "offsets_rise" : "indices_differ"),
                        " ", '_');
}

bool spell_inspection(Region *region, const Inspection *inspection, Condition *condition)
{
    Arena *arena = region->arena;
    bool has_rows = inspection->kind == INSPECT_ROWS;
    const char *type = has_rows ? "void *" : spell_number_type(inspection->read->node->type),
               *table = spell_pointer(region, inspection->read->base, inspection->first),
               *count = spell_value(region, inspection->count),
               *row_size = has_rows ? spell_value(region, inspection->row_size) : "";
    if (!type || !table || !count || !row_size)
        return false;
    GPtrArray *terms = arena_list(arena);
    EACH (Poly, need, inspection->needs) {
        const char *text = spell_at_least_zero(region, need);
        if (!text)
            return false;
        if (!g_ptr_array_find_with_equal_func(terms, text, g_str_equal, NULL))
            g_ptr_array_add(terms, (char *)text);
    }
    condition->inspector =
        (Inspector){name_of_function(arena, inspection->kind, type), type, inspection->kind};
    g_ptr_array_add(terms,
                    arena_printf(arena, "%s(%s, %s, %s%s%s)", condition->inspector.name, table,
                                 step_text(region, inspection, type), count, has_rows ? ", " : "", row_size));
    condition->text = arena_join(arena, " && ", terms);
    condition->reads_memory = true;
    condition->steady_from = inspection->steady_in ? inspection->steady_in->span.begin : 0;
    return true;
}
