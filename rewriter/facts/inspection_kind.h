#ifndef CUTASK_FACTS_INSPECTION_KIND_H
#define CUTASK_FACTS_INSPECTION_KIND_H

/* What a guard asks of a table. */
typedef enum {
    INSPECT_OFFSETS, /* no entry is less than the one before */
    INSPECT_INDICES, /* no two entries are equal */
    INSPECT_ROWS,    /* the entries point to rows of one size, which do not overlap */
} InspectionKind;

#endif
