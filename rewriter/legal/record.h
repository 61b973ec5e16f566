/* The remedy for a best value that the calls of a recursion share. record.c has the argument. */
#ifndef CUTASK_LEGAL_RECORD_H
#define CUTASK_LEGAL_RECORD_H

#include "legal/evidence.h"

typedef struct {
    const Syntax *statement;
    bool is_tested; /* it runs only for a better value */
} RecordUpdate;

/* A function that names the record. It works on a variable of its own, and publishes what improves that. */
typedef struct {
    const Definition *definition;
    const Syntax *start; /* the statement of its body before which it reads the record */
    GPtrArray *mentions; /* Span: those that the variable replaces */
    GPtrArray *updates;  /* RecordUpdate */
} RecordUser;

/* The statements that take a new record, with all that goes with it. */
typedef struct {
    const Syntax *first, *last;
} RecordWinner;

/* It lives on the plan's arena, but for its accesses. */
typedef struct {
    const char *name;
    bool falls, is_real;
    bool prunes;
    GPtrArray
        *pointers; /* char: those on the way to it that may be null where the original does not get there */
    GPtrArray *users;           /* RecordUser */
    const RecordWinner *winner; /* or NULL */
    GPtrArray *accesses;        /* Access: those of the record and its companions */
    Grounds *grounds;
} Record;

/* `cell` has the accesses that the inquiry's region makes to one place, and `whole` holds the function's
 * body. NULL unless the remedy serves all uses. */
Record *record_find(Inquiry *inquiry, Region *whole, const GPtrArray *cell, bool is_mutual);
void record_adopt(Inquiry *inquiry, const Record *record);
/* Once all remedies are chosen: objects to what would show which branches were cut off. */
void record_check_effects(Inquiry *inquiry, const Record *record);
/* Adds the Declarations that stand for its edits. */
void record_claim(Arena *arena, const Record *record, GPtrArray *edits);

#endif
