/* What follows for two accesses from the C++ containers that own their storage. */
#ifndef CUTASK_LEGAL_CONTAINERS_H
#define CUTASK_LEGAL_CONTAINERS_H

#include "facts/overlap.h"

/* Whether offsets tell anything: the base is the same pointer at both times, or one that is loaded from a
 * place that the proof compares. */
bool containers_can_compare(Region *region, When when, const Base *base);

/* Two containers share no storage, so only the pointers that lead to them are in question. Moves two bases of
 * one shape up to those. */
void containers_climb(const Base **a, const Base **b);

/* Whether two accesses stay apart by a proof that trusts no pointer. */
bool containers_keep_apart(Region *region, When when, Access *first, Access *second);
/* Likewise for two bases of different shapes, as those of rows[i].front() and rows[i].back(). */
bool containers_differ(Region *region, When when, const Base *a, const Base *b);

/* The runs see which strings the library is given, but not which characters it touches. Tells whether such
 * characters among `accesses` can be those of `others`. Each list has one base. */
bool containers_can_meet_unseen(const GPtrArray *accesses, const GPtrArray *others);

#endif
