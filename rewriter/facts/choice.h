/* std::min and std::max compare two objects, and return a reference to one of them. */
#ifndef CUTASK_FACTS_CHOICE_H
#define CUTASK_FACTS_CHOICE_H

#include "facts/region.h"

typedef struct {
    const Node *left, *right; /* the loads that are compared */
    bool is_least;
} OrderChoice;

/* Whether a load reads such a reference before anything is written. */
bool choice_of_load(const Node *load, OrderChoice *choice);

#endif
