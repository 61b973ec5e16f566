/* The places in which the program keeps pointers: variables, and members of whichever struct, by their name.
 */
#ifndef CUTASK_PROFILE_SLOTS_H
#define CUTASK_PROFILE_SLOTS_H

#include "profile/model.h"

typedef struct {
    GPtrArray *stores; /* Stmt: each assignment of a pointer to it, or of a whole array */
    GPtrArray *takers; /* Stmt: each that takes its address */
    bool is_exposed; /* its address is taken, or it lies in a union, so other statements may assign it too */
    bool is_read;    /* a statement loads a pointer from it by its name, or takes its address */
} Slot;

/* Once all functions are read. */
void slots_index(Program *program);

/* The last member that a reference names; or NULL. */
const char *slots_member(const Reference *reference);
/* Never NULL. */
const Slot *slots_named_by(const Program *program, const Reference *reference);
const Slot *slots_of_member(const Program *program, const char *member);
const Slot *slots_of_variable(const Program *program, const Variable *variable);

#endif
