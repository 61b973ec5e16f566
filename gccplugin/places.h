/* Places tell which statement an access belongs to, so each must lie in the text of its statement. */
#ifndef CUTASK_GCCPLUGIN_PLACES_H
#define CUTASK_GCCPLUGIN_PLACES_H

#include "gcc.h"

/* Call it when the front end has finished the function. */
void places_repair(tree function);

#endif
