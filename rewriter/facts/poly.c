#include "facts/poly.h"

enum { MOST_TERMS = 48 };
/* Far enough from the end of the type that sums and negations are safe. */
#define LARGEST_FACTOR (G_GINT64_CONSTANT(1) << 56)

gint64 integer_gcd(gint64 a, gint64 b)
{
    while (b) {
        gint64 rest = a % b;
        a = b;
        b = rest;
    }
    return ABS(a);
}

int term_compare(const Term *a, const Term *b)
{
    if (a->degree != b->degree)
        return b->degree - a->degree;
    for (int i = 0; i < a->degree; i++)
        if (a->atoms[i] != b->atoms[i])
            return a->atoms[i]->id - b->atoms[i]->id;
    return 0;
}

int term_depth(const Term *term)
{
    int depth = DEPTH_FIXED;
    for (int i = 0; i < term->degree; i++)
        depth = MAX(depth, term->atoms[i]->depth);
    return depth;
}

/* A sum as it is built. */
typedef struct {
    int count;
    bool failed;
    Term terms[MOST_TERMS];
} Sum;

static void sum_start(Sum *sum)
{
    sum->count = 0;
    sum->failed = false;
}

static void sum_add(Sum *sum, const Term *term)
{
    int at = 0;
    while (at < sum->count && term_compare(&sum->terms[at], term) < 0)
        at++;
    bool is_new = at == sum->count || term_compare(&sum->terms[at], term) != 0;
    sum->failed |= term->factor > LARGEST_FACTOR || term->factor < -LARGEST_FACTOR ||
                   (is_new && sum->count == MOST_TERMS);
    if (sum->failed || !term->factor)
        return;
    if (is_new) {
        memmove(&sum->terms[at + 1], &sum->terms[at], (size_t)(sum->count++ - at) * sizeof(Term));
        sum->terms[at] = *term;
    } else if ((sum->terms[at].factor += term->factor) == 0) {
        memmove(&sum->terms[at], &sum->terms[at + 1], (size_t)(--sum->count - at) * sizeof(Term));
    }
}

static void sum_add_product(Sum *sum, const Term *a, const Term *b)
{
    Term product = {.degree = a->degree + b->degree};
    sum->failed |=
        product.degree > MOST_DEGREE || __builtin_mul_overflow(a->factor, b->factor, &product.factor);
    if (sum->failed)
        return;
    for (int i = 0, k = 0; i + k < product.degree;) {
        int at = i + k;
        product.atoms[at] = k == b->degree || (i < a->degree && a->atoms[i]->id < b->atoms[k]->id)
                                ? a->atoms[i++]
                                : b->atoms[k++];
    }
    sum_add(sum, &product);
}

static const Poly *sum_finish(Arena *arena, const Sum *sum)
{
    if (sum->failed)
        return NULL;
    Poly *poly = arena_alloc(arena, sizeof(Poly) + (size_t)sum->count * sizeof(Term));
    poly->count = sum->count;
    memcpy(poly->terms, sum->terms, (size_t)sum->count * sizeof(Term));
    return poly;
}

const Poly *poly_term(Arena *arena, Term term)
{
    Sum sum;
    sum_start(&sum);
    sum_add(&sum, &term);
    return sum_finish(arena, &sum);
}

const Poly *poly_constant(Arena *arena, gint64 value)
{
    return poly_term(arena, (Term){.factor = value});
}

const Poly *poly_atom(Arena *arena, const Atom *atom)
{
    return poly_term(arena, (Term){1, 1, {atom}});
}

static const Poly *add_multiple(Arena *arena, const Poly *a, const Poly *b, gint64 factor)
{
    if (!a || !b)
        return NULL;
    Sum sum;
    sum_start(&sum);
    for (int i = 0; i < a->count; i++)
        sum_add(&sum, &a->terms[i]);
    for (int i = 0; i < b->count; i++)
        sum_add_product(&sum, &b->terms[i], &(Term){.factor = factor});
    return sum_finish(arena, &sum);
}

const Poly *poly_add(Arena *arena, const Poly *a, const Poly *b)
{
    return add_multiple(arena, a, b, 1);
}

const Poly *poly_subtract(Arena *arena, const Poly *a, const Poly *b)
{
    return add_multiple(arena, a, b, -1);
}

const Poly *poly_scale(Arena *arena, const Poly *a, gint64 factor)
{
    static const Poly zero = {0};
    return add_multiple(arena, &zero, a, factor);
}

const Poly *poly_plus(Arena *arena, const Poly *a, gint64 constant)
{
    return constant ? poly_add(arena, a, poly_constant(arena, constant)) : a;
}

const Poly *poly_multiply(Arena *arena, const Poly *a, const Poly *b)
{
    if (!a || !b)
        return NULL;
    Sum sum;
    sum_start(&sum);
    for (int i = 0; i < a->count; i++)
        for (int k = 0; k < b->count; k++)
            sum_add_product(&sum, &a->terms[i], &b->terms[k]);
    return sum_finish(arena, &sum);
}

static bool term_divide(const Term *term, const Term *divisor, Term *quotient)
{
    int used = 0;
    *quotient = (Term){.factor = term->factor / divisor->factor};
    for (int i = 0; i < term->degree; i++)
        if (used < divisor->degree && term->atoms[i] == divisor->atoms[used])
            used++;
        else
            quotient->atoms[quotient->degree++] = term->atoms[i];
    return used == divisor->degree && term->factor % divisor->factor == 0;
}

const Poly *poly_quotient(Arena *arena, const Poly *a, const Poly *divisor)
{
    if (!a || !divisor || !divisor->count)
        return NULL;
    Sum sum;
    sum_start(&sum);
    Term quotient;
    for (int i = 0; i < a->count; i++)
        if (term_divide(&a->terms[i], &divisor->terms[0], &quotient))
            sum_add(&sum, &quotient);
    return sum_finish(arena, &sum);
}

const Poly *poly_divide(Arena *arena, const Poly *a, const Poly *divisor)
{
    const Poly *quotient = poly_quotient(arena, a, divisor);
    return poly_equal(poly_multiply(arena, quotient, divisor), a) ? quotient : NULL;
}

const Poly *poly_coefficient(Arena *arena, const Poly *a, const Atom *atom)
{
    const Poly *coefficient = poly_quotient(arena, a, poly_atom(arena, atom));
    return poly_has(coefficient, atom) ? NULL : coefficient;
}

const Poly *poly_substitute(Arena *arena, const Poly *a, const Atom *atom, const Poly *value)
{
    if (!poly_has(a, atom))
        return a;
    const Poly *whole = poly_atom(arena, atom), *quotient = poly_quotient(arena, a, whole);
    const Poly *rest = poly_subtract(arena, a, poly_multiply(arena, quotient, whole));
    return poly_add(arena, rest, poly_multiply(arena, poly_substitute(arena, quotient, atom, value), value));
}

bool poly_equal(const Poly *a, const Poly *b)
{
    if (!a || !b || a->count != b->count)
        return false;
    for (int i = 0; i < a->count; i++)
        if (a->terms[i].factor != b->terms[i].factor || term_compare(&a->terms[i], &b->terms[i]) != 0)
            return false;
    return true;
}

bool poly_is_listed(const Poly *a, const GPtrArray *list)
{
    for (guint i = 0; i < list->len; i++)
        if (poly_equal(a, list->pdata[i]))
            return true;
    return false;
}

guint poly_hash(const Poly *a)
{
    guint hash = 0;
    for (int i = 0; a && i < a->count; i++) {
        hash = hash * 131 + (guint)a->terms[i].factor;
        for (int k = 0; k < a->terms[i].degree; k++)
            hash = hash * 8191 + (guint)a->terms[i].atoms[k]->id;
    }
    return hash;
}

gint64 poly_constant_term(const Poly *a)
{
    return a->count && !a->terms[a->count - 1].degree ? a->terms[a->count - 1].factor : 0;
}

bool poly_is_constant(const Poly *a, gint64 *value)
{
    if (!a || (a->count && a->terms[0].degree))
        return false;
    if (value)
        *value = poly_constant_term(a);
    return true;
}

const Atom *poly_as_atom(const Poly *a)
{
    return a && a->count == 1 && a->terms[0].factor == 1 && a->terms[0].degree == 1 ? a->terms[0].atoms[0]
                                                                                    : NULL;
}

bool poly_has(const Poly *a, const Atom *atom)
{
    for (int i = 0; a && i < a->count; i++)
        for (int k = 0; k < a->terms[i].degree; k++)
            if (a->terms[i].atoms[k] == atom)
                return true;
    return false;
}

int poly_depth(const Poly *a)
{
    int depth = DEPTH_FIXED;
    for (int i = 0; a && i < a->count; i++)
        depth = MAX(depth, term_depth(&a->terms[i]));
    return depth;
}

void poly_list_atoms(const Poly *a, GPtrArray *atoms)
{
    for (int i = 0; a && i < a->count; i++)
        for (int k = 0; k < a->terms[i].degree; k++)
            if (!g_ptr_array_find(atoms, a->terms[i].atoms[k], NULL))
                g_ptr_array_add(atoms, (Atom *)a->terms[i].atoms[k]);
}

bool poly_follows_data(const Poly *a)
{
    for (int i = 0; a && i < a->count; i++)
        for (int k = 0; k < a->terms[i].degree; k++) {
            const Atom *atom = a->terms[i].atoms[k];
            if (atom->depth > DEPTH_FIXED &&
                (atom->kind == ATOM_LOAD || atom->kind == ATOM_NODE || atom->kind == ATOM_REMAINDER ||
                 poly_follows_data(atom->a) || poly_follows_data(atom->b)))
                return true;
        }
    return false;
}

static int varying_terms(const Poly *a)
{
    return a->count - (a->count && !a->terms[a->count - 1].degree);
}

bool poly_differs_by_constant(const Poly *a, const Poly *b, gint64 *gap)
{
    if (!a || !b || varying_terms(a) != varying_terms(b))
        return false;
    for (int i = varying_terms(a); i-- > 0;)
        if (a->terms[i].factor != b->terms[i].factor || term_compare(&a->terms[i], &b->terms[i]) != 0)
            return false;
    *gap = poly_constant_term(a) - poly_constant_term(b);
    return true;
}
