#include "spell/numbers.h"

const Poly *spell_note_numbers(Region *region, const Poly *value)
{
    if (!region->spelled)
        region->spelled = arena_keep(region->arena, g_array_new(FALSE, FALSE, sizeof(gint64)),
                                     (GDestroyNotify)g_array_unref);
    for (int i = 0; value && i < value->count; i++) {
        gint64 factor = value->terms[i].factor;
        if (ABS(factor) > 1 || poly_is_constant(value, NULL))
            g_array_append_val(region->spelled, factor);
    }
    return value;
}

bool spell_has_multiple(const Region *region, gint64 length)
{
    for (guint i = 0; region->spelled && length > 0 && i < region->spelled->len; i++)
        if (g_array_index(region->spelled, gint64, i) % length == 0)
            return true;
    return false;
}
