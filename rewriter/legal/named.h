/* A C++ object that a loop reaches by one name, with all that its containers own. Another object of its type
 * can then stand in its place, since the language makes and ends that one. */
#ifndef CUTASK_LEGAL_NAMED_H
#define CUTASK_LEGAL_NAMED_H

#include "facts/containers.h"
#include "legal/sharing.h"
#include "source/objects.h"

typedef struct {
    Inquiry *inquiry;
    Region *region;
    const Base *base; /* that it lies in */
    Spelling spelling;
    bool is_this;
    bool is_behind_pointer; /* its name starts with one */
    bool is_pointed_to;     /* and has no member after that */
    const char *text;       /* an expression for it, on the plan's arena */
    GPtrArray *mentions;    /* Span, in the body; under `is_this`, each ends with the name of a member */
    bool is_hidden;         /* there are others, which no new name can replace */
    ObjectType type;
    GPtrArray *accesses; /* of its own bytes */
    GPtrArray *storage;  /* Base */
} NamedObject;

/* The smallest one that holds the bytes of `seed`. False where the region reaches those in another way too.
 */
bool named_find(Inquiry *inquiry, const Access *seed, NamedObject *named);
/* Base: what the containers that these accesses read own, at any depth. */
GPtrArray *named_storage(Region *region, const GPtrArray *accesses);
/* Whether it is the very container that a call is made on. */
bool named_is_container(const NamedObject *named, const ContainerCall *call);
/* Whether making, moving and ending such objects runs no code of the user's. `call` may be NULL. */
bool named_is_value(const NamedObject *named, const ContainerCall *call);

/* Access: all to the object and its storage; NULL where another pointer may lead there. `is_moved` tells that
 * its elements will have another address than the one that they were made at. */
GPtrArray *named_claim(const NamedObject *named, bool is_moved, Grounds *grounds);
/* Adopts the share for all accesses to the object and its storage, unless another pointer may lead there. */
bool named_adopt(const NamedObject *named, Sharing *sharing, Share *share, Grounds *grounds);

#endif
