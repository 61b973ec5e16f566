/* What a verdict rests on. */
#ifndef CUTASK_LEGAL_GROUNDS_H
#define CUTASK_LEGAL_GROUNDS_H

/* From the strongest to the weakest. */
typedef enum { EVIDENCE_PROVED, EVIDENCE_GUARDED, EVIDENCE_OBSERVED, EVIDENCE_DOUBTFUL } Evidence;

#endif
