/* What a set of regions would gain on two machines: the one that times the patch, and the larger one that
 * will run it. Nothing here runs a program. */
#ifndef CUTASK_SEARCH_FORECAST_H
#define CUTASK_SEARCH_FORECAST_H

#include "plan/cover.h"
#include "plan/price.h"

/* One region on the timed input. */
typedef struct {
    RegionPrice price;
    double before; /* its seconds in the original; 0 for a region that is not on offer */
    double after;  /* in parallel on this machine; 0 until that is measured */
    size_t size;   /* of its edits, in bytes */
} Forecast;

typedef struct {
    const Cover *cover;
    const Forecast *regions;
    guint count;
    double seconds;  /* of the whole original */
    int here, there; /* the threads of the two machines */
} Outlook;

/* Its seconds on so many threads. What it gained or lost against its price on `here`, it does there too. */
double forecast_seconds(const Forecast *region, int here, int threads);
/* The whole program's speedup with a set. */
double forecast_speedup(const Outlook *outlook, const bool *chosen, int threads);
/* The product of its speedups on the two machines. */
double forecast_merit(const Outlook *outlook, const bool *chosen);
/* Picks the set with the most merit. Of two that are close, it takes the coarser and the shorter. */
void forecast_choose(const Outlook *outlook, bool *chosen);

#endif
