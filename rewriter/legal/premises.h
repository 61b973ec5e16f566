/* What a verdict takes from the preprocessor. GCC's code has one branch of each #if, and a number in place of
 * each macro. */
#ifndef CUTASK_LEGAL_PREMISES_H
#define CUTASK_LEGAL_PREMISES_H

#include "legal/evidence.h"
#include "source/settings.h"

/* A macro, and a function that uses it. */
typedef struct {
    const Macro *macro;
    const Function *function;
    gint64 length; /* in Premises.lengths: the one that it goes into */
} UsedMacro;

typedef struct Premises {
    GPtrArray *settings; /* Setting: the verdict says nothing where one of these fails */
    GPtrArray *fixed;    /* Macro: those whose very value a setting states */
    /* UsedMacro. A generic routine tells whether the verdict rests on the first two. */
    GPtrArray *traced;   /* all whose constants the region can see */
    GPtrArray *suspects; /* those of them that go into the subscripts of what it writes, or into its loops */
    GPtrArray *lengths;  /* those that set the length of a row or a member, which the patch may write out */
    GPtrArray *positive; /* Macro: those that are the length of an array, and so compile only if positive */
    bool is_sized_by_callers; /* they use macros, which may give the length of a block */
    int accesses;             /* of the region, which tell what it costs to plan it again */
} Premises;

/* For the statements in `span`; on the checker's arena. Guards compare all addresses. */
Premises *premises_of(Inquiry *inquiry, Span span, bool has_guards, bool reorders_fp);
/* Adds all that a verdict on other statements of the same patch takes. */
void premises_merge(Premises *premises, const Premises *more);
/* Adds a setting, unless it is NULL. */
void premises_pin(Premises *premises, const Setting *setting);
/* Adds that a macro keeps its value. */
void premises_fix(Premises *premises, Sources *sources, const UsedMacro *used);
/* Adds that it does not fall to zero, or from there below it. */
void premises_keep_sign(Premises *premises, Sources *sources, const UsedMacro *used);

#endif
