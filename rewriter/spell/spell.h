/* Facts as C. Each text means the same as its fact when it is written just before the region's first
 * statement, and is safe to evaluate whenever the region would do any work. NULL where no such text is
 * found. The region's arena owns the texts. */
#ifndef CUTASK_SPELL_SPELL_H
#define CUTASK_SPELL_SPELL_H

#include "facts/region.h"

/* A number, such as "n - 1". */
const char *spell_value(Region *region, const Poly *value);
/* The same in a type of 64 bits. */
const char *spell_wide_value(Region *region, const Poly *value);
/* A condition, such as "k >= n". */
const char *spell_at_least_zero(Region *region, const Poly *value);
/* That a branch's test is true, or false. */
const char *spell_test(Region *region, const Node *test, bool holds);
/* The address `offset` bytes after a base, as a pointer to char. */
const char *spell_address(Region *region, const Base *base, const Poly *offset);
/* The same address, as a pointer of whichever type needs no cast. */
const char *spell_pointer(Region *region, const Base *base, const Poly *offset);
/* The array or pointer variable by which those two name a base; NULL where they name it otherwise. */
const Variable *spell_base_variable(Region *region, const Base *base);
/* What an access with a fixed address touches, such as "s->total". */
const char *spell_lvalue(Region *region, const Node *access);
/* Whether the text of a value does more than name variables: it follows a pointer or takes an element. */
bool spell_reads_memory(Region *region, const Poly *value);
/* In parentheses, unless it is a name or a number. */
const char *spell_operand(Arena *arena, const char *text);

/* Such as "unsigned long"; NULL for a type that C has no plain name for. */
const char *spell_number_type(Type type);

/* For messages only, and never NULL: what an access touches. */
const char *spell_access(Arena *arena, const Access *access);

bool spell_can_hoist(Region *region, const Node *load);

#endif
