/* Conditions on the values that a region starts with, which a patch can test at run time. The region's arena
 * owns them. */
#ifndef CUTASK_FACTS_GUARD_H
#define CUTASK_FACTS_GUARD_H

#include "facts/extent.h"
#include "facts/inspection.h"
#include "facts/overlap.h"

typedef enum {
    GUARD_SIGN,  /* one of the `options` is at least zero */
    GUARD_TEST,  /* the `test` of a branch comes out as `holds` */
    GUARD_APART, /* the `ranges` of two `bases` do not meet */
    GUARD_TABLE, /* the `inspection` of a table succeeds */
} GuardKind;

typedef struct {
    GuardKind kind;
    Disjunction *options;
    const Node *test;
    bool holds;
    const Base *bases[2];
    Range ranges[2];
    bool allows_same_start; /* the two may also be one and the same array */
    const Inspection *inspection;
} Guard;

Guard *guard_of_signs(Region *region, Disjunction *options);
Guard *guard_of_sign(Region *region, const Poly *at_least_zero);
Guard *guard_of_test(Region *region, const Node *test, bool holds);
/* Over all accesses of the two bases. NULL where an end of a range is not known. It holds only beside the
 * conditions of extent_of_base. */
Guard *guard_of_ranges(Region *region, const Base *a, const Base *b, bool allows_same_start);
Guard *guard_of_table(Region *region, const Inspection *inspection);

bool guard_equal(const Guard *a, const Guard *b);

/* Guard: the same condition, without what always holds and what the other guards imply. NULL where they
 * cannot all hold while the region has two passes to run. */
GPtrArray *guards_simplify(Region *region, const GPtrArray *guards);

#endif
