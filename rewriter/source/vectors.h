/* Finds the std::vector in which an element lies, as the code before a statement can reach it. */
#ifndef CUTASK_SOURCE_VECTORS_H
#define CUTASK_SOURCE_VECTORS_H

#include "source/source.h"

typedef struct {
    const char *holder; /* the text of the vector, or of the object that has it, with its `.` or `->` */
    const Expression *pointer; /* the variable that this text follows; or NULL */
    /* Where an accessor gives the element; else `member` is NULL. */
    const char *member;
    Declaration accessor; /* the first such accessor of that member, whose definition stands in its class */
} VectorPath;

/* For `v[i]`, a member of that, or a call of an accessor that returns such an element of its object's member.
 * The holder uses only names from outside `inside`. */
bool source_vector_of(const Syntax *statement, Span inside, const Expression *element, VectorPath *path);

#endif
