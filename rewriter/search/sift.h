/* Finds the members that make a set fail, by bisection. A set that passes costs one test. */
#ifndef CUTASK_SEARCH_SIFT_H
#define CUTASK_SEARCH_SIFT_H

#include <glib.h>

typedef enum { SIFT_PASSES, SIFT_FAILS, SIFT_STOPS } SiftAnswer;

typedef struct {
    SiftAnswer (*test)(const GPtrArray *set, void *data);
    /* The set that failed last ends with `culprit`, and is not at fault without it. */
    void (*blame)(void *culprit, void *data);
    void *data;
} Sieve;

/* Cuts `set` down to one that has passed a test, or to nothing. Of members that fail only together, the last
 * is blamed. The first `trusted` members are tested together before any fewer. Once a test says to stop, the
 * untested members go without blame. */
void sift(GPtrArray *set, guint trusted, const Sieve *sieve);

#endif
