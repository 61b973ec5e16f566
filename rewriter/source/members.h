/* Names the member of a struct that lies at some offset, as the code before a statement can write it. */
#ifndef CUTASK_SOURCE_MEMBERS_H
#define CUTASK_SOURCE_MEMBERS_H

#include "source/copying.h"

typedef struct {
    const char *suffix; /* from the object that holds it, as ".parts.work" or ".rows[0]"; "" for the object */
    const char *field;  /* the last name in that, or NULL */
    bool is_pointer, is_reference;
    bool is_assignable; /* in a copy of its holder */
    gint64 size;
    gint64 siblings; /* where it is the first element of an array, the length of that; else 0 */
    /* Of what it points to, or of itself where it is no pointer. */
    gint64 target_size, target_alignment;
    Copying target_copying;
    bool has_const_target;
    const char *mutable_type; /* where that is const, its type without the qualifier; else NULL */
} Member;

/* Starts at a variable, and goes to the scalar at each offset, and on through it where it is a pointer. With
 * no offsets, it describes the variable. False where a struct is incomplete or a union, or a member is
 * private or a bit-field. The texts are interned. */
bool source_member_at(const Syntax *statement, const Variable *variable, const gint64 *offsets, int count,
                      Member *member);
/* Goes to the scalar at an offset in an element of an array, or of what a pointer leads to. Gives only the
 * names and the size. */
bool source_element_member(const Syntax *statement, const Variable *table, gint64 offset, Member *member);
/* The member that starts at an offset of such an element, be it private or not. Gives only its name and size.
 * False for a union, and for what a base class holds. */
bool source_element_field(const Syntax *statement, const Variable *table, gint64 offset, Member *member);

/* A member of any type, with the bytes that it takes in the struct. */
typedef struct {
    const char *suffix; /* as in Member */
    gint64 begin, end;
    bool is_array, is_assignable;
} Field;

/* The smallest one that can be named and holds these bytes of a variable, or of what that points to. It lies
 * in no array or union, and may be the whole. False where that is no struct, or the bytes pass its ends. */
bool source_field_around(const Syntax *statement, const Variable *variable, gint64 begin, gint64 end,
                         Field *field);

#endif
