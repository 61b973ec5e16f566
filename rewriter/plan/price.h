/* How long a region takes on so many threads, from its work, its span and what the threads add. */
#ifndef CUTASK_PLAN_PRICE_H
#define CUTASK_PLAN_PRICE_H

#include "plan/plan.h"

/* What threads cost, in the instructions that count as work. Patterns add these to a suggestion's overhead.
 */
enum { COST_OF_REGION = 4000, COST_OF_TASK = 3000 };
/* A patch is made on a small machine, and run on one with at least so many threads. */
enum { LARGER_MACHINE = 16 };
/* About the work that a processor does in a second. Work is counted before the optimizer has removed most of
 * it.
 */
#define WORK_IN_SECOND 12e9

/* All are sums over the region's entries. The first six are as in Suggestion. */
typedef struct {
    double work, critical, serial, overhead, barriers, merges;
    double entries;
    double iterations; /* of its loop; 0 where it has none */
    SuggestionKind kind;
} RegionPrice;

RegionPrice price_of(const Suggestion *suggestion);
/* The price on another input, on which the region has so much work. A count of 0 is guessed. */
RegionPrice price_scaled(const RegionPrice *price, double work, double entries, double iterations);
/* The price if threads cost so many times less. */
RegionPrice price_cheapened(const RegionPrice *price, double factor);
/* The seconds that it takes to start a team and to meet at its end. */
double price_of_team(int threads);
double price_speedup(const RegionPrice *price, int threads);

#endif
