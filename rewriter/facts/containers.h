/* The calls that a region makes on standard containers, and the names by which its text reaches an object. */
#ifndef CUTASK_FACTS_CONTAINERS_H
#define CUTASK_FACTS_CONTAINERS_H

#include "facts/region.h"
#include "routine/standard.h"

/* A call of a member of a container, be it inlined or described by its row. */
typedef struct {
    const Stmt *stmt;
    const Shape *owner;
    Node *const *arguments; /* the container's address first */
    int count;
} ContainerCall;

/* The outermost such call that the node is part of, with no code of the user's between the two. */
bool container_call_of(const Node *node, ContainerCall *call);
/* `names` ends with NULL. */
bool container_call_is(const ContainerCall *call, const char *const *names);
/* Whether an argument is a fixed address in the base, and if so its offset. */
bool container_argument_at(Region *region, const Node *argument, const Base *base, gint64 *offset);

/* Whether a load, or a read that a run saw, only serves to empty or to end a container. */
bool container_discards(const Node *load);
bool container_site_discards(Site site);

/* Whether copies of it, and assignments, run only the library's code. */
bool container_is_plain(const Shape *shape);

/* As `work.rows`, or `this` alone for what a member function touches. */
typedef struct {
    const Variable *variable; /* the object, or a reference or a pointer to it */
    const char *fields;       /* interned, as ".inner.rows"; or "" */
} Spelling;

/* False unless the region's own text starts the address of the access in one way. */
bool container_spelling(Region *region, const Node *access, Spelling *spelling);

#endif
