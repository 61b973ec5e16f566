/* The name through which a region's text reaches some storage: the one that a copy must stand in for. */
#ifndef CUTASK_FACTS_ROUTE_H
#define CUTASK_FACTS_ROUTE_H

#include "facts/region.h"

typedef enum {
    ROUTE_MIXED,    /* no single name */
    ROUTE_VARIABLE, /* `variable` is the storage, and only the region's own text names it */
    ROUTE_STATIC,   /* likewise, but a callee names it too */
    ROUTE_POINTER, /* `variable` points to it, the region leaves that alone, and only its own text names it */
    ROUTE_LOADED,  /* the region's own text loads the pointer from memory, as in `job->buffer` */
    ROUTE_OWNED, /* `variable` is a C++ object that points to it, and only the region's own text names that */
} RouteKind;

typedef struct {
    RouteKind kind;
    const Variable *variable;
    GPtrArray *loads; /* Node: those of the pointer */
    /* Route: under ROUTE_MIXED, one for each variable, where every address starts at one; else NULL. */
    GPtrArray *parts;
} Route;

/* What the region touches of the same bytes on its way to an end counts too. */
Route route_of(Region *region, const GPtrArray *accesses);
/* Likewise, and so do `pointers`, which are Nodes. */
Route route_with_pointers(Region *region, const GPtrArray *accesses, const GPtrArray *pointers);

/* Node: the loads of pointers at which all of those addresses start, wherever they stand; NULL where one
 * starts elsewhere. */
GPtrArray *route_loads(Region *region, const GPtrArray *accesses, const GPtrArray *pointers);

#endif
