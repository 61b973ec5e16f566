/* Two structs of one type are the same or lie apart. So different members of that type never meet, whichever
 * pointers lead to them, and however those walk. */
#ifndef CUTASK_FACTS_FIELDS_H
#define CUTASK_FACTS_FIELDS_H

#include "facts/region.h"

/* The members that an access lies in, for fields_differ. The region's arena owns the list. */
GPtrArray *fields_of(Region *region, const Node *access);
bool fields_differ(const Region *region, const GPtrArray *first, const GPtrArray *second);

#endif
