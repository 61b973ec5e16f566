/* What can run after some statement, or before it, anywhere in the program. Call paths are not told apart, so
 * the answer may hold too much, and never too little. */
#ifndef CUTASK_ROUTINE_SUCCESSION_H
#define CUTASK_ROUTINE_SUCCESSION_H

#include "profile/model.h"

typedef enum {
    SUCCESSION_BEFORE,
    SUCCESSION_AFTER,
    SUCCESSION_AFTER_ZERO,   /* after a call that has returned 0, as fork does in the child */
    SUCCESSION_UNTIL_RETURN, /* after it, while its own function has not returned */
    SUCCESSION_OF_FUNCTION,  /* the statement's whole function, with all that it calls */
} SuccessionKind;

typedef struct Succession Succession;

/* The arena owns it. */
const Succession *succession_of(Arena *arena, const Program *program, const Stmt *stmt, SuccessionKind kind);

bool succession_holds(const Succession *succession, const Stmt *stmt);
/* An estimate of what the runs spent in that code, at any time. */
double succession_work(const Succession *succession);

#endif
