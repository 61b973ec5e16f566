#include "spell/inspection.h"

#include "base/each.h"
#include "routine/names.h"
#include "spell/numbers.h"
#include "spell/spell.h"

/* "first entry, step", where the step is `units` times `unit`. */
static const char *table_text(Region *region, const char *first, gint64 units, const char *unit)
{
    if (units == 1)
        return arena_printf(region->arena, "%s, %s", first, unit);
    spell_note_numbers(region, poly_constant(region->arena, units));
    return arena_printf(region->arena, "%s, %" G_GINT64_FORMAT " * %s", first, units, unit);
}

static const char *table_of_scalars(Region *region, const Inspection *inspection, const char *type)
{
    const Base *base = inspection->read->base;
    const Variable *variable = spell_base_variable(region, base);
    gint64 size = inspection->read->node->reference->size;
    bool holds_structs = variable ? variable->element_size != size && variable->rank <= (base->object != NULL)
                                  : base->object != NULL;
    const char *first =
        holds_structs || inspection->step % size ? NULL : spell_pointer(region, base, inspection->first);
    return first ? table_text(region, first, inspection->step / size,
                              arena_printf(region->arena, "sizeof(%s)", type))
                 : NULL;
}

/* Such as ".cell.x", with the offset of that member; NULL unless the reference ends in members alone. */
static const char *path_of_members(Arena *arena, const Reference *reference, gint64 *offset)
{
    const char *path = NULL;
    for (const Step *step = reference->steps; step < reference->steps + reference->step_count; step++) {
        if (path && !step->field)
            return NULL;
        if (!step->field)
            continue;
        path = arena_printf(arena, "%s.%s", path ? path : "", step->field);
        *offset += step->offset;
    }
    return path;
}

/* Whether the members that the load names are those of an element, and the region's function may name them
 * too. */
static bool starts_at_element(const Region *region, const Node *load, const Variable *table)
{
    const Function *function = load->frame->function, *own = region->routine->function;
    const Operand *pointer = load->reference->pointer;
    const Variable *holder = pointer && pointer->value ? pointer->value->variable : NULL;
    return (function == own || (function->unit == own->unit && !own->unit->cxx)) &&
           (!holder || !holder->name || holder->element_size == table->element_size);
}

/* The member is named, so that the guard stays right when the struct changes. */
static const char *table_of_members(Region *region, const Inspection *inspection)
{
    Arena *arena = region->arena;
    const Access *read = inspection->read;
    const Variable *table = spell_base_variable(region, read->base);
    gint64 offset = 0;
    const char *path = path_of_members(arena, read->node->reference, &offset);
    if (!path || !table || table->element_size <= 0 || table->rank != (read->base->object != NULL) ||
        inspection->step % table->element_size || !starts_at_element(region, read->node, table))
        return NULL;
    const Poly *index = poly_divide(arena, poly_plus(arena, inspection->first, -offset),
                                    poly_constant(arena, table->element_size));
    const char *subscript = index ? spell_value(region, index) : NULL;
    return subscript ? table_text(region, arena_printf(arena, "&%s[%s]%s", table->name, subscript, path),
                                  inspection->step / table->element_size,
                                  arena_printf(arena, "sizeof *%s", table->name))
                     : NULL;
}

static const char *spell_table(Region *region, const Inspection *inspection, const char *type)
{
    const char *members = table_of_members(region, inspection);
    return members || reference_has_field(inspection->read->node->reference)
               ? members
               : table_of_scalars(region, inspection, type);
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
               *table = type ? spell_table(region, inspection, type) : NULL,
               *count = spell_value(region, inspection->count),
               *row_size = has_rows ? spell_value(region, inspection->row_size) : "";
    if (!table || !count || !row_size)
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
    g_ptr_array_add(terms, arena_printf(arena, "%s(%s, %s%s%s)", condition->inspector.name, table, count,
                                        has_rows ? ", " : "", row_size));
    condition->text = arena_join(arena, " && ", terms);
    /* Under another setting of the macros, the entries may have another type. */
    region->spells_bytes = true;
    condition->reads_memory = true;
    condition->steady_from = inspection->steady_in ? inspection->steady_in->span.begin : 0;
    return true;
}
