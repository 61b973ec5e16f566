/* What the files that write a recursion share. */
#ifndef CUTASK_EMIT_SPAWNS_H
#define CUTASK_EMIT_SPAWNS_H

#include "emit/text.h"
#include "plan/recursion.h"

typedef struct {
    Emitter *emitter;
    Arena *arena;
    const RecursionPlan *plan;
    const char *serial;        /* the name of the copy that runs below the cut-off; or NULL */
    const char *parallel;      /* that of the function that spawns; NULL where it keeps its own */
    const char *tasks;         /* the budget of one call */
    const char *budget;        /* the variable of each thread that hands it on, plus one; or NULL */
    const char *turn, *holder; /* the number of the task, and of the one that set the record; or NULL */
    const char *root;          /* the flag of the first call, where that waits in a task group; or NULL */
    bool is_in_root;           /* the text of that group is being written */
    GPtrArray *changes;        /* Replacement: what makes the function that spawns */
} Writer;

/* ---- spawns.c ---- */

const char *spawns_fresh(const Writer *writer, const char *name, const char *suffix);
/* Adds the patch's own to a list of arguments or parameters. */
const char *spawns_join(const Writer *writer, const char *own, const char *added);
/* The patch's arguments, for a call that gets so many tasks. */
const char *spawns_added(const Writer *writer, const char *tasks, const char *turn);
/* Declares a variable for the result of a call; or with NULL, of the function. */
const char *spawns_declare(const Writer *writer, const SelfCall *call, const char *name);
/* Leads a call to the function that spawns. */
void spawns_redirect(const Writer *writer, GPtrArray *changes, const SelfCall *call, const char *added);
/* Adds the changes that turn the sibling calls into tasks. */
void spawns_write(const Writer *writer);
/* Puts lines in the place of a statement. */
void spawns_put_lines(Emitter *emitter, GPtrArray *changes, const Syntax *statement, const char *lines,
                      bool are_several);
/* Whether code follows in the line, which must not join a directive or look like the body of an `if`. */
bool spawns_is_followed(const SourceFile *file, size_t offset);
/* The text of a statement, with the lines that hold nothing else. */
Span spawns_whole_lines(const Syntax *statement);
/* Makes the changes, but for those that lie inside others, in the file itself. */
void spawns_apply(Emitter *emitter, const GPtrArray *changes);

/* ---- spawn_task.c ---- */

/* The lines that run a call as a task while there is a budget. `result` names a variable outside the task
 * that takes the call's value, or is NULL. Where they stand alone as a body, `*needs_braces` tells that the
 * caller must add those. */
const char *spawn_task_lines(const Writer *writer, const Spawn *spawn, const char *result, bool is_body,
                             bool *needs_braces);
/* The lines that run it in this thread, with its part of the budget. */
const char *spawn_task_in_place(const Writer *writer, const Spawn *spawn, const char *result);
/* Whether the lines of a task are reached only while there is a budget, or may run without one. */
bool spawn_task_needs_no_branch(const Writer *writer);

/* ---- record.c ---- */

/* Adds the changes of the function's own text to `own`, and edits the other functions. */
void record_write(const Writer *writer, const Record *record, GPtrArray *own);

#endif
