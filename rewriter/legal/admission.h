/* Whether a loop is looked at: a patch must be able to edit it, and the analysis to follow it. */
#ifndef CUTASK_LEGAL_ADMISSION_H
#define CUTASK_LEGAL_ADMISSION_H

#include "legal/evidence.h"

/* The loop's statement and region, or NULL with the reason. */
Region *admit_loop(Checker *checker, const Loop *loop, Grounds *grounds);

#endif
