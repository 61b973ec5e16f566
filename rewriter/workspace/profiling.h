/* Builds the program with the plugin in a scratch place, and runs it. */
#ifndef CUTASK_WORKSPACE_PROFILING_H
#define CUTASK_WORKSPACE_PROFILING_H

#include "profile/profile.h"
#include "workspace/setup.h"

/* Replaces the profile in `store`, a folder such as .cutask, with one of the setup's runs. After a failure
 * the old one stays. OpenMP directives in the sources are ignored. */
bool profiling_run(const Setup *setup, const char *store, GError **error);

/* The profile in `store`, checked against the sources. */
Program *profiling_load(const char *store, GError **error);

#endif
