/* Adds flags to every gcc of a build, whatever calls it, through a `specs` file: see compiler.h. */
#ifndef CUTASK_WORKSPACE_SPECS_H
#define CUTASK_WORKSPACE_SPECS_H

#include "base/error.h"
#include "workspace/setup.h"

typedef enum {
    FLAVOUR_PLAIN,   /* the user's flags alone */
    FLAVOUR_OPENMP,  /* with -fopenmp */
    FLAVOUR_RACE,    /* with ThreadSanitizer and LLVM's OpenMP runtime */
    FLAVOUR_PROFILE, /* with the plugin */
} Flavour;

/* Writes FOLDER/specs for a build whose view has the prefix `top`. `timed` adds --time-flags. */
bool specs_write(const char *folder, const char *top, const Setup *setup, Flavour flavour, bool timed,
                 GError **error);

#endif
