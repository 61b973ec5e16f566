/* The remedy for output that no run reached, such as a warning on standard output. A thread that does get
 * there waits until all earlier iterations have ended, so the output keeps its order. emit/rare_output.h
 * writes it. */
#ifndef CUTASK_LEGAL_RARE_OUTPUT_H
#define CUTASK_LEGAL_RARE_OUTPUT_H

#include "legal/sharing.h"

/* Sets `sharing->waits`, where the loop has such output and a patch can wait before all of it. The pattern
 * must give each iteration its number. */
void rare_output_share(Inquiry *inquiry, Sharing *sharing);

#endif
