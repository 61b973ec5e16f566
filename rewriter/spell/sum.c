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

/* A shorter sum is easier to read as it is. */
enum { LONG_SUM = 4 };

/* The number that divides all terms, or else the name that most of them have; NULL unless there are two. */
static const Poly *common_factor(Arena *arena, const Poly *value)
{
    const Poly *best = NULL;
    gint64 divisor = 0;
    int most = 1;
    for (int i = 0; i < value->count; i++) {
        divisor = integer_gcd(divisor, value->terms[i].factor);
        for (int k = 0; k < value->terms[i].degree; k++) {
            const Poly *name = poly_atom(arena, value->terms[i].atoms[k]);
            int terms = poly_quotient(arena, value, name)->count;
            best = terms > most ? name : best;
            most = MAX(most, terms);
        }
    }
    return best && divisor > 1 ? poly_constant(arena, divisor) : best;
}

/* In Horner's form, the end of a box reads as its subscripts do. */
static const char *nested_text(Arena *arena, const Poly *value)
{
    const Poly *factor = common_factor(arena, value);
    if (!factor)
        return sum_text(arena, value, true);
    const Poly *times = poly_quotient(arena, value, factor),
               *rest = poly_subtract(arena, value, poly_multiply(arena, times, factor));
    g_autoptr(GString) text = g_string_new(NULL);
    print_term(text, &factor->terms[0], true, true);
    g_string_append_printf(text, " * (%s)", nested_text(arena, times));
    for (int i = 0; i < rest->count; i++) {
        g_string_append(text, rest->terms[i].factor < 0 ? " - " : " + ");
        print_term(text, &rest->terms[i], true, false);
    }
    return arena_strdup(arena, text->str);
}

static bool has_unsigned_sum(const Poly *value, bool as_signed)
{
    for (int i = 0; i < value->count && !as_signed; i++)
        if (value->terms[i].degree && value->terms[i].atoms[0]->type.kind != TYPE_SIGNED)
            return true;
    return false;
}

const char *sum_text(Arena *arena, const Poly *value, bool as_signed)
{
    if (!has_unsigned_sum(value, as_signed) && value->count >= LONG_SUM && common_factor(arena, value))
        return nested_text(arena, value);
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
