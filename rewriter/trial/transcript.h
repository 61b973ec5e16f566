/* A text that the original writes, and what is known to vary in it. */
#ifndef CUTASK_TRIAL_TRANSCRIPT_H
#define CUTASK_TRIAL_TRANSCRIPT_H

#include "base/arena.h"
#include "trial/lines.h"
#include "trial/rounding.h"

typedef struct Transcript Transcript;

/* The arena owns it. The text and the array of GRegex must outlive it. */
Transcript *transcript_new(Arena *arena, const GString *text, const GPtrArray *ignore);

/* From another run of the original. Tells whether something varies that was not known to. */
bool transcript_learn(Transcript *transcript, const GString *text);
/* From runs of the original that round up and down. Tells whether a number gets an allowance. */
bool transcript_learn_rounding(Transcript *transcript, const GString *up, const GString *down);
/* Says what is left out; or NULL. The caller frees it. */
char *transcript_left_out(const Transcript *transcript, const char *name);
/* As expectation_hides_work. */
bool transcript_hides_work(const Transcript *transcript, const GString *idle);

/* The first difference, and the option that would help; or NULL. The caller frees it. A tolerance that is
 * given takes the leeway's place. */
char *transcript_compare(const Transcript *transcript, const GString *text, const char *name,
                         const Tolerance *given, Leeway leeway);

#endif
