/* The remedies for C++ objects that the iterations share. */
#ifndef CUTASK_LEGAL_OBJECTS_H
#define CUTASK_LEGAL_OBJECTS_H

#include "legal/named.h"

/* Gives each thread a copy of the objects in which all that the loop writes is scratch. */
void objects_share_scratch(Inquiry *inquiry, Sharing *sharing);
/* Whether that holds for this one, and nothing reads afterwards what the loop leaves in it. */
bool objects_is_scratch(const NamedObject *named, Grounds *grounds);
/* Gives each chunk of iterations a buffer for the containers that the loop only appends to. */
void objects_share_appends(Inquiry *inquiry, Sharing *sharing);

#endif
