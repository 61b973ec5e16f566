/* Polynomials with integer factors, over atoms. They never change, and live in an arena.
 * NULL is "unknown": it comes from an overflow, and every operation hands it on. */
#ifndef CUTASK_FACTS_POLY_H
#define CUTASK_FACTS_POLY_H

#include "routine/routine.h"

typedef struct Atom Atom;
typedef struct Poly Poly;

typedef enum {
    ATOM_NODE,    /* the latest value of `node` */
    ATOM_ADDRESS, /* of `node->object` */
    ATOM_COUNTER, /* the iterations that `loop` has finished since it was entered */
    ATOM_LOAD,    /* what memory that the region leaves alone holds at address `a`; `node` is one such load */
    ATOM_QUOTIENT,
    ATOM_REMAINDER,
    ATOM_MIN,
    ATOM_MAX,
    ATOM_CUT,  /* `a`, converted to the `type`, whose range is `b` */
    ATOM_FREE, /* a number of which only the facts beside it are known */
    ATOM_NAME, /* a piece of C, in `text` */
} AtomKind;

/* How often an atom can change while its region runs once. Each inner loop adds one. */
enum { DEPTH_FIXED, DEPTH_PASS, DEPTH_INNER };

struct Atom {
    int id;
    AtomKind kind;
    int depth;
    Type type;
    const Node *node;
    const RoutineLoop *loop;
    const Poly *a, *b;
    const char *text;
    Atom *twin;    /* the same atom at another time */
    bool floors;   /* a QUOTIENT that rounds down, not towards zero */
    bool may_wrap; /* an unsigned REMAINDER whose dividend may not be the polynomial `a` */
};

enum { MOST_DEGREE = 4 };

typedef struct {
    gint64 factor;
    int degree;
    const Atom *atoms[MOST_DEGREE];
} Term;

/* The terms are sorted, the highest degree first, and none is zero. */
struct Poly {
    int count;
    Term terms[];
};

const Poly *poly_constant(Arena *arena, gint64 value);
const Poly *poly_atom(Arena *arena, const Atom *atom);
const Poly *poly_term(Arena *arena, Term term);
const Poly *poly_add(Arena *arena, const Poly *a, const Poly *b);
const Poly *poly_subtract(Arena *arena, const Poly *a, const Poly *b);
const Poly *poly_multiply(Arena *arena, const Poly *a, const Poly *b);
const Poly *poly_scale(Arena *arena, const Poly *a, gint64 factor);
const Poly *poly_plus(Arena *arena, const Poly *a, gint64 constant);
/* The terms of `a` that are multiples of the first term of `divisor`, divided by it. */
const Poly *poly_quotient(Arena *arena, const Poly *a, const Poly *divisor);
/* NULL unless `divisor` divides `a`. */
const Poly *poly_divide(Arena *arena, const Poly *a, const Poly *divisor);
const Poly *poly_substitute(Arena *arena, const Poly *a, const Atom *atom, const Poly *value);
/* The c of a = c * atom + rest, where neither c nor rest holds the atom; else NULL. */
const Poly *poly_coefficient(Arena *arena, const Poly *a, const Atom *atom);

bool poly_equal(const Poly *a, const Poly *b);
/* Whether a - b is a constant, which goes to `gap`. */
bool poly_differs_by_constant(const Poly *a, const Poly *b, gint64 *gap);
bool poly_is_listed(const Poly *a, const GPtrArray *list);
guint poly_hash(const Poly *a);
/* `value` may be NULL. */
bool poly_is_constant(const Poly *a, gint64 *value);
gint64 poly_constant_term(const Poly *a);
/* The atom that is all of `a`, or NULL. */
const Atom *poly_as_atom(const Poly *a);
bool poly_has(const Poly *a, const Atom *atom);
/* The greatest depth of its atoms. */
int poly_depth(const Poly *a);
/* Whether it changes during the region in a way that no counter explains. */
bool poly_follows_data(const Poly *a);
/* Adds each of its atoms that the list lacks. */
void poly_list_atoms(const Poly *a, GPtrArray *atoms);

int term_compare(const Term *a, const Term *b);
int term_depth(const Term *term);
gint64 integer_gcd(gint64 a, gint64 b);

#endif
