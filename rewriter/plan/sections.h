/* What plan/sections.c and plan/replication.c hand to their emitters. */
#ifndef CUTASK_PLAN_SECTIONS_H
#define CUTASK_PLAN_SECTIONS_H

#include "plan/task.h"

typedef struct {
    const Syntax *first, *last; /* the statements that are written anew */
    Task *before, *after;       /* those among them that stay with one thread */
    GPtrArray *sections;        /* Task */
    const Syntax *loop;         /* of which each section is a copy; or NULL */
} SectionsPlan;

SectionsPlan *sections_new(Planner *planner, const Syntax *first, const Syntax *last);
/* Fills in the construct, the parts and the costs. `serial` is the work outside the sections. */
void sections_describe(Planner *planner, Suggestion *suggestion, SectionsPlan *plan, double entries,
                       double serial);

#endif
