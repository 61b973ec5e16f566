#include "spell/sum.h"

bool sum_mixes_signs(const Poly *value)
{
    bool is_signed = false, is_unsigned = false;
    for (int i = 0; i < value->count; i++)
        for (int k = 0; k < value->terms[i].degree; k++)
            *(value->terms[i].atoms[k]->type.kind == TYPE_SIGNED ? &is_signed : &is_unsigned) = true;
    return is_signed && is_unsigned;
}

bool sum_has_pointer(const Poly *value)
{
    for (int i = 0; i < value->count; i++)
        if (value->terms[i].degree && value->terms[i].atoms[0]->type.kind == TYPE_POINTER)
            return true;
    return false;
}

/* Products and sums are formed in 64 bits, so that they overflow no sooner than an address does. */
static void print_term(GString *text, const Term *term, bool as_signed, bool starts_sum)
{
    gint64 factor = ABS(term->factor);
    for (int k = 0; k < term->degree; k++) {
        Type type = term->atoms[k]->type;
        bool widens = k == 0 && type.bits < 64 && (term->degree > 1 || factor > 1 || starts_sum);
        bool casts = widens || (as_signed && type.kind != TYPE_SIGNED && type.bits >= 32);
        const char *cast = as_signed || type.kind != TYPE_UNSIGNED ? "(long)" : "(unsigned long)";
        g_string_append_printf(text, "%s%s%s", k ? " * " : "", casts ? cast : "", term->atoms[k]->text);
    }
    if (factor != 1 || !term->degree)
        g_string_append_printf(text, "%s%" G_GINT64_FORMAT, term->degree ? " * " : "", factor);
}

const char *sum_text(Arena *arena, const Poly *value, bool as_signed)
{
    g_autoptr(GString) text = g_string_new(NULL);
    /* A name less a number, such as the last of n elements, is left as people write it. */
    bool is_narrow = value->count > 2 ||
                     (value->count == 2 && (value->terms[0].factor < 0 || poly_constant_term(value) >= 0));
    for (int negative = 0; negative < 2; negative++)
        for (int i = 0; i < value->count; i++)
            if ((value->terms[i].factor < 0) == negative) {
                g_string_append(text, text->len ? (negative ? " - " : " + ") : (negative ? "-" : ""));
                print_term(text, &value->terms[i], as_signed, is_narrow);
                is_narrow &= !value->terms[i].degree;
            }
    return arena_strdup(arena, text->len ? text->str : "0");
}

const Poly *sum_of_sign(Arena *arena, const Poly *value, int sign)
{
    const Poly *sum = poly_constant(arena, 0);
    for (int i = 0; i < value->count; i++)
        if (value->terms[i].degree && value->terms[i].factor * sign > 0)
            sum = poly_add(arena, sum, poly_scale(arena, poly_term(arena, value->terms[i]), sign));
    return sum;
}
