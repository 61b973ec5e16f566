/* Picks the set of regions that gains the most, where some clash and some run inside others. Regions are
 * numbered from 0, and a set is an array of bool. */
#ifndef CUTASK_PLAN_COVER_H
#define CUTASK_PLAN_COVER_H

#include "plan/plan.h"

/* The search is cubic in the number of regions, so callers offer only the hottest. */
enum { COVER_MOST_REGIONS = 400 };

typedef struct Cover Cover;

/* What a region is worth, in any one unit. */
typedef struct {
    double gain;   /* where it runs outside all others; a region with none is never taken */
    double nested; /* what it would cost if all of it ran inside another */
    double cost;   /* of having it in the patch at all */
} Offer;

/* With no relations yet. */
Cover *cover_new(Arena *arena, guint count);
/* `part` of the work of `inner` runs inside `outer`. */
void cover_relate(Cover *cover, guint outer, guint inner, double part, bool clashes);
/* With the relations of an array of Suggestion. */
Cover *cover_of(Arena *arena, const GPtrArray *suggestions);

/* Fills `chosen`, and returns what that set is worth. */
double cover_choose(const Cover *cover, const Offer *offers, bool *chosen);
/* The part of a region's work that runs outside the others of a set. */
double cover_outside(const Cover *cover, const bool *chosen, guint region);
/* From 0 to 1: the greater part of one that runs inside the other; 1 where they clash. */
double cover_overlap(const Cover *cover, guint a, guint b);
/* Whether no set holds both. */
bool cover_are_rivals(const Cover *cover, guint a, guint b);

#endif
