/* A region's gain on each machine counts as a part of the patched program's time there. On many threads that
 * time is short, so a region with a thousandth of the original's can be worth its lines. */
#include "search/forecast.h"

#include <math.h>

/* A region must gain this much to be in a patch, and as much again for so many bytes of edits. */
static const double LEAST_GAIN = 0.004, BYTES_PER_GAIN = 600;
/* Measurements are noisy. So a region counts as 1% slower for so many bytes, within a limit, and for each
 * power of ten in its entries. */
static const double PERCENT = 0.01, BYTES_PER_PERCENT = 200, MOST_PERCENT = 8;
/* The patched times depend on the set, and the set on them. */
enum { PASSES = 3 };

double forecast_seconds(const Forecast *region, int here, int threads)
{
    double speedup = price_speedup(&region->price, threads);
    return region->after > 0 ? region->after * price_speedup(&region->price, here) / speedup
                             : region->before / speedup;
}

double forecast_speedup(const Outlook *outlook, const bool *chosen, int threads)
{
    double sequential = outlook->seconds, parallel = 0;
    for (guint i = 0; i < outlook->count; i++) {
        const Forecast *region = &outlook->regions[i];
        double part = chosen[i] ? cover_outside(outlook->cover, chosen, i) : 0;
        sequential -= part * region->before;
        parallel += part > 0 ? part * forecast_seconds(region, outlook->here, threads) : 0;
    }
    return outlook->seconds / (MAX(sequential, 0) + parallel);
}

double forecast_merit(const Outlook *outlook, const bool *chosen)
{
    return forecast_speedup(outlook, chosen, outlook->here) *
           forecast_speedup(outlook, chosen, outlook->there);
}

/* The handicap takes at most half of what a region saves, so that it only decides between rivals. */
static double saving_on(const Outlook *outlook, const Forecast *region, int threads)
{
    double seconds = forecast_seconds(region, outlook->here, threads), saving = region->before - seconds;
    double percents =
        MIN((double)region->size / BYTES_PER_PERCENT, MOST_PERCENT) + log10(MAX(region->price.entries, 1));
    return saving - MIN(percents * PERCENT * seconds, fabs(saving) / 2);
}

static Offer offer_of(const Outlook *outlook, const Forecast *region, double seconds_here,
                      double seconds_there)
{
    if (region->before <= 0)
        return (Offer){0};
    double starts = region->price.entries * price_of_team(1);
    return (Offer){.gain = saving_on(outlook, region, outlook->here) / seconds_here +
                           saving_on(outlook, region, outlook->there) / seconds_there,
                   .nested = starts / outlook->here / seconds_here + starts / outlook->there / seconds_there,
                   .cost = LEAST_GAIN * (1 + (double)region->size / BYTES_PER_GAIN)};
}

void forecast_choose(const Outlook *outlook, bool *chosen)
{
    g_autofree Offer *offers = g_new(Offer, outlook->count + 1);
    double here = outlook->here, there = outlook->there;
    for (int pass = 0; pass < PASSES; pass++) {
        for (guint i = 0; i < outlook->count; i++)
            offers[i] =
                offer_of(outlook, &outlook->regions[i], outlook->seconds / here, outlook->seconds / there);
        cover_choose(outlook->cover, offers, chosen);
        here = forecast_speedup(outlook, chosen, outlook->here);
        there = forecast_speedup(outlook, chosen, outlook->there);
    }
}
