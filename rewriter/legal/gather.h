/* A loop over a standard container that OpenMP cannot count. One thread first gathers the iterators, and the
 * loop then counts turns. emit/objects.h writes that. */
#ifndef CUTASK_LEGAL_GATHER_H
#define CUTASK_LEGAL_GATHER_H

#include "legal/header.h"
#include "legal/sharing.h"

/* NULL unless the header only moves one of the library's iterators on, and the body adds and removes no
 * element. The pattern must allow no guard: one that fails would not bring the original loop back. */
Header *gather_header(Checker *checker, Region *region);
/* Gives each thread its own iterator, where the loop names one. */
void gather_share_iterator(Inquiry *inquiry, Sharing *sharing, const Header *header);

#endif
