/* Writes a thread's shallow copy of a struct, and the tables of rows that it may hold. */
#ifndef CUTASK_EMIT_OWNER_H
#define CUTASK_EMIT_OWNER_H

#include "emit/sharing.h"

void emit_struct_copy(ShareWriter *writer, const Share *share);
/* The variable is threadprivate, and gets its first value back at the end. */
void emit_static_owner(ShareWriter *writer, const Share *share);
void emit_member_sum(ShareWriter *writer, const Share *share);
void emit_rows(ShareWriter *writer, const Share *share);

#endif
