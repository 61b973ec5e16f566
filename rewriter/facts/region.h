/* A region is a loop, or consecutive statements, of a routine's own function: its accesses, by base.
 *
 * Values are polynomials over atoms, each of which knows whether it is fixed while the region runs. A pass
 * is one iteration of the region's loop, or the one run of its statements. Paths that only end the process
 * with an error are left out. Everything lives in the arena that the region was made with.
 *
 * Accesses with different bases are taken not to meet, here and in every value. Whoever acts on a region
 * must justify that for each pair of bases: legal/evidence.h does. */
#ifndef CUTASK_FACTS_REGION_H
#define CUTASK_FACTS_REGION_H

#include "facts/prover.h"
#include "source/source.h"

typedef struct Base Base;
typedef struct Endings Endings;
typedef struct Reach Reach;

/* What a pointer is counted from. */
struct Base {
    const Atom *atom;
    Object *object;     /* where it is one */
    const Base *parent; /* where it is a pointer that is loaded: what it is loaded from */
    const Poly *place;  /* and at which offset */
    const char *name;   /* for messages */
    GPtrArray *accesses;
    bool written;
    bool local;         /* each pass has a new one: it is declared or allocated in the region */
    const Reach *reach; /* the cache of extent.c */
};

typedef struct {
    Node *node;
    Base *base;
    const Poly *offset, *size; /* in bytes; what is not known is a free atom */
    bool writes;
    bool exact;             /* it touches all of these bytes, and this is its only base */
    Constraints facts;      /* use access_facts */
    const GPtrArray *hopes; /* Poly: no guard on it is of use unless these can be at least zero; or NULL */
    bool is_forwarded;      /* its pointer was kept in local storage on the way */
    bool is_late;           /* the first pass does not make it */
} Access;

typedef struct {
    Arena *arena;
    Routine *routine;
    const Syntax *statement; /* its first: names are looked up there */
    Span inside;             /* a variable that is declared here is local */
    const RoutineLoop *loop; /* NULL for statements */
    Point begin, end;
    bool is_call;        /* see region_of_call */
    GPtrArray *accesses; /* in order */
    GPtrArray *bases;
    GPtrArray *hazards;  /* Node */
    GPtrArray *failures; /* RoutineBlock: the first of each path that ends with an error */
    /* The caches of value.c, domain.c, control.c and spell.c. */
    GHashTable *values, *atoms, *unstable, *base_of, *controls, *counts;
    GPtrArray *names;
    GArray *spelled;   /* gint64: see spell/numbers.h */
    bool spells_bytes; /* likewise */
    int atom_count;
    /* Those of ending.c and address.c. */
    Endings *endings;
    GPtrArray *observers;
} Region;

/* `statement` is the loop's. */
Region *region_of_loop(Arena *arena, Routine *routine, const RoutineLoop *loop, const Syntax *statement);
/* A loop of a callee, to which `statement` leads. */
Region *region_of_inlined_loop(Arena *arena, Routine *routine, const RoutineLoop *loop,
                               const Syntax *statement);
/* The statements from `first` to `last` of one block; NULL if they hold no code. */
Region *region_of_statements(Arena *arena, Routine *routine, const Syntax *first, const Syntax *last);
/* All that lies between two points; it has no statement, so nothing is spelled there. */
Region *region_between(Arena *arena, Routine *routine, Point begin, Point end);
/* One whole call of the routine's function. All its variables are local, and what it is given is fixed. */
Region *region_of_call(Arena *arena, Routine *routine);
/* An empty one, for the values at a point. */
Region *region_at(Arena *arena, Routine *routine, Point point);

/* Whether it is the storage of a C++ container, which lies in its parent. */
bool base_is_owned(const Base *base);

bool region_holds(const Region *region, const Node *node);
/* Whether each pass has a new one. */
bool region_is_local(const Region *region, const Object *object);
/* Whether the node can run in a pass that does not fail. */
bool region_reaches(const Region *region, const Node *node);
/* Where the values that the region starts with can be asked for. */
Point region_entry(const Region *region);
/* Whether the node is part of a statement in `span`. */
bool region_span_holds(const Region *region, Span span, const Node *node);

/* ---- value.c ---- */

/* Never NULL. */
const Poly *region_value(Region *region, const Node *node);
/* DEPTH_FIXED outside the region, DEPTH_PASS in it, and more in its inner loops and recursions. */
int region_depth(const Region *region, const Node *node);
/* Whether any value, a real one too, is the same throughout the region. */
bool region_is_fixed(Region *region, const Node *node);
const Atom *region_counter(Region *region, const RoutineLoop *loop);
Atom *region_new_atom(Region *region, AtomKind kind, int depth);
const Poly *region_operation(Region *region, AtomKind kind, const Poly *a, const Poly *b);
/* The value that a whole type of under 64 bits makes of a polynomial. */
const Poly *region_cut(Region *region, const Poly *value, Type type);
/* The value of a 64-bit number, in which what a narrower type computed has wrapped there; or NULL. */
const Poly *region_exact_value(Region *region, const Node *node);
/* What the PHI at a loop's header gains in each iteration; NULL if that is not fixed during the loop. */
const Poly *region_step(Region *region, const Node *phi);
/* The pointer in an address; NULL if it has none, or several. */
const Atom *region_pointer(const Poly *address);

/* ---- domain.c ---- */

/* The test that counts a loop: it goes on while `margin` - `step` * counter is at least zero. */
typedef struct {
    const Node *branch;
    const Poly *margin, *step;
    bool is_exact;  /* no wrapping makes it end sooner */
    bool only_exit; /* that too, and it is the only one but for errors */
} Count;
bool region_count(Region *region, const RoutineLoop *loop, Count *count);
/* Whether a value is the same in all iterations of a loop in the region. */
bool region_is_steady_in(Region *region, const Poly *value, const RoutineLoop *loop);
/* How often the loop passes that test; NULL if it is not known at the start. */
const Poly *region_trips(Region *region, const RoutineLoop *loop);

/* What holds whenever the block runs: the tests on the way there. */
Constraints region_facts(Region *region, const RoutineBlock *block);
/* Adds what follows from a test that comes out as `holds`. */
void region_add_test(Region *region, Constraints facts, const Node *test, bool holds);
/* The bytes of a variable whose size is constant. */
const Poly *region_size_of(Region *region, const Object *object);
/* What holds at an access, and that it stays inside its array. Do not change them. */
Constraints access_facts(Region *region, Access *access);
/* A copy of the access, on `arena`, with facts of its own and one more, which may be NULL. */
Access *access_with(Arena *arena, Region *region, Access *access, const Poly *at_least_zero);
/* Adds what is known of each atom in the constraints and in `more`, which may be NULL. */
void region_bound_atoms(Region *region, Constraints constraints, const Poly *more);
/* The branch that alone leads to a block, and whether its test is true there; or NULL. */
const Node *block_condition(const RoutineBlock *block, bool *holds);

/* A comparison, with the negations and conversions of truth values taken off. */
typedef struct {
    Op op;
    const Node *left, *right;
} Comparison;
bool node_compares(const Node *test, bool holds, Comparison *comparison);

#endif
