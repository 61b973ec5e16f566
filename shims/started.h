/* A program of the race check writes STARTED_LINE to the file that STARTED_VARIABLE names. */
#ifndef CUTASK_SHIMS_STARTED_H
#define CUTASK_SHIMS_STARTED_H

#define STARTED_VARIABLE "CUTASK_STARTED"
#define STARTED_LINE "cutask: the program runs under the sanitizer\n"

#endif
