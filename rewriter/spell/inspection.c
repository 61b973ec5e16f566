#include "spell/inspection.h"

#include "base/each.h"
#include "routine/names.h"
#include "source/members.h"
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

/* The member is named, so that the guard stays right when the struct changes. The table's type gives that
 * name, since the loop may reach the member through a cast or a callee. */
static const char *table_of_members(Region *region, const Inspection *inspection)
{
    Arena *arena = region->arena;
    const Access *read = inspection->read;
    const Variable *table = spell_base_variable(region, read->base);
    gint64 size = table ? table->element_size : 0;
    if (size <= 0 || table->rank != (read->base->object != NULL) || inspection->step % size)
        return NULL;
    gint64 offset = (poly_constant_term(inspection->first) % size + size) % size;
    Member member;
    if (!source_element_member(region->statement, table, offset, &member) || !member.field ||
        member.size != read->node->reference->size)
        return NULL;
    const Poly *index =
        poly_divide(arena, poly_plus(arena, inspection->first, -offset), poly_constant(arena, size));
    const char *subscript = index ? spell_value(region, index) : NULL;
    return subscript
               ? table_text(region, arena_printf(arena, "&%s[%s]%s", table->name, subscript, member.suffix),
                            inspection->step / size, arena_printf(arena, "sizeof *%s", table->name))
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
