#include "plan/price.h"

#include <math.h>

/* To start and join a pair of threads; and what each doubling of the team adds. */
static const double SECONDS_OF_PAIR = 1.5e-6, SECONDS_OF_DOUBLING = 0.85e-6;

RegionPrice price_of(const Suggestion *suggestion)
{
    const Loop *loop = suggestion->loop;
    double most_teams = suggestion->overhead / COST_OF_REGION;
    double entries = loop                       ? (double)loop->entries
                     : suggestion->barriers > 0 ? suggestion->barriers
                                                : MIN(most_teams, (double)suggestion->function->calls);
    return (RegionPrice){.work = suggestion->work,
                         .critical = suggestion->critical,
                         .serial = suggestion->serial,
                         .overhead = suggestion->overhead,
                         .barriers = MAX(suggestion->barriers, MIN(entries, most_teams)),
                         .merges = suggestion->merges,
                         .entries = MAX(entries, 1),
                         .iterations = loop ? MAX((double)loop->header->count - entries, 1) : 0,
                         .kind = suggestion->kind};
}

/* A loop's critical path shortens as its iterations multiply. Of a pipeline's, only the filling does. */
static double critical_part(const RegionPrice *price, double trips)
{
    double part = price->critical / price->work, own_trips = price->iterations / price->entries;
    if (price->iterations <= 0)
        return part;
    if (price->kind == KIND_LOOP)
        return part * own_trips / trips;
    return price->kind == KIND_PIPELINE ? MAX(part - 1 / own_trips, 0) + 1 / trips : part;
}

RegionPrice price_scaled(const RegionPrice *price, double work, double entries, double iterations)
{
    if (price->work <= 0)
        return *price;
    double growth = work / price->work;
    entries = entries > 0 ? entries : price->entries * sqrt(MAX(growth, 1));
    double repeats = entries / price->entries;
    if (iterations <= 0)
        iterations = price->iterations * repeats * sqrt(MAX(growth / repeats, 1));
    /* What a loop or a pipeline pays beyond its teams, it pays for each item. */
    double fixed = price->kind == KIND_LOOP || price->kind == KIND_PIPELINE
                       ? MIN(price->barriers * COST_OF_REGION + price->merges, price->overhead)
                       : price->overhead;
    return (RegionPrice){.work = work,
                         .critical = work * critical_part(price, MAX(iterations / entries, 1)),
                         .serial = price->serial * growth,
                         .overhead = fixed * repeats + (price->overhead - fixed) * growth,
                         .barriers = price->barriers * repeats,
                         .merges = price->merges * repeats,
                         .entries = entries,
                         .iterations = iterations,
                         .kind = price->kind};
}

/* Threads take whole iterations: 22 of them keep 16 threads for as long as 32 do. */
static double busiest_part(const RegionPrice *price, int threads)
{
    if (price->kind != KIND_LOOP || price->critical <= 0)
        return 1.0 / threads;
    double pieces = MAX(round(price->work / price->critical), 1);
    return ceil(pieces / threads) / pieces;
}

RegionPrice price_cheapened(const RegionPrice *price, double factor)
{
    RegionPrice cheaper = *price;
    cheaper.overhead /= factor;
    cheaper.barriers /= factor;
    cheaper.merges /= factor;
    return cheaper;
}

double price_of_team(int threads)
{
    return SECONDS_OF_PAIR + SECONDS_OF_DOUBLING * log2(MAX(threads, 2) / 2.0);
}

/* The cost of this team replaces the pattern's. Its threads merge their copies one after another. */
static double overhead_on(const RegionPrice *price, int threads)
{
    return price->overhead + price->barriers * (price_of_team(threads) * WORK_IN_SECOND - COST_OF_REGION) +
           price->merges * (MAX(threads, 2) / 2.0 - 1);
}

double price_speedup(const RegionPrice *price, int threads)
{
    if (price->work <= 0)
        return 1;
    double shared = price->serial + (price->work - price->serial) * busiest_part(price, threads);
    return price->work / (MAX(shared, MIN(price->critical, price->work)) + overhead_on(price, threads));
}
