/* Joins a variant to the user's driver, so that the program reports the time spent inside the variant. */
#ifndef CUTASK_VARIANTS_HARNESS_H
#define CUTASK_VARIANTS_HARNESS_H

#include "variants/study.h"
#include "workspace/view.h"

typedef struct Harness Harness;

/* Reads the driver. Sources and programs go to `scratch`, the view's own folder. The arena owns all that is
 * returned. */
Harness *harness_new(Arena *arena, const StudyRules *rules, View *view, const char *scratch, GError **error);

/* Writes an entry's source, and gives the shell command that makes `*program` of it; NULL on an error. */
const char *harness_build_command(Harness *harness, const Entry *entry, const char **program, GError **error);

/* A hash of all that goes into an entry's program, the driver's headers and the compiler's version too. */
const char *harness_fingerprint(Harness *harness, const Entry *entry, GError **error);

/* The seconds that a run spent inside its variant; NAN if it never called it. */
double harness_seconds(const Outcome *outcome);

#endif
