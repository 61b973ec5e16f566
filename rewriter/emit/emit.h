/* Turns suggestions into edits. */
#ifndef CUTASK_EMIT_EMIT_H
#define CUTASK_EMIT_EMIT_H

#include "plan/plan.h"
#include "source/edits.h"

typedef enum {
    EMIT_PATCH,      /* what the user gets */
    EMIT_RACE_CHECK, /* the same sharing, but work is dealt so that threads meet even on a small input:
                        no size threshold, schedule(static,1), and a pause where a section or task starts */
} EmitPurpose;

/* A suggestion with its parameters. */
typedef struct {
    const Suggestion *suggestion;
    GHashTable *settings; /* a Knob's name to one of its values; NULL, or no entry, for the first */
} Choice;

/* Adds the edits of one choice. Choices that do not clash can share `edits`. */
void emit_choice(const Choice *choice, EmitPurpose purpose, Edits *edits);

/* Adds the edits that give a loop the streams of a reseeded suggestion, and leave it sequential. Tells
 * whether the suggestion is one. */
bool emit_reseeded_original(const Suggestion *suggestion, Edits *edits);

/* For PlanOptions.write. */
char *emit_describe(const Suggestion *suggestion);

/* The value of one of the suggestion's knobs; NULL if it has no such knob. */
const char *choice_setting(const Choice *choice, const char *knob);
/* Gives the choice a new table of settings, with one knob turned. The old table stays as it is. */
void choice_set(Choice *choice, Arena *arena, const Knob *knob, const char *value);

#endif
