/* Expressions about a loop's header. Those of a canonical one need Header.has_ends. */
#ifndef CUTASK_EMIT_HEADER_H
#define CUTASK_EMIT_HEADER_H

#include "legal/header.h"

/* The first value of a canonical loop's counter, as an operand of + or -. */
const char *emit_header_start(Arena *arena, const Header *header);
/* That there is an iteration. Without a canonical header, the loop's start must have run. */
const char *emit_header_entry(Arena *arena, const Header *header);
/* It grows with the number of iterations, by Header.stride for each. */
const char *emit_header_distance(Arena *arena, const Header *header);
/* Whether the lower end is written as 0, so that the distance is just the other end. */
bool emit_header_is_from_zero(const Header *header);
/* Inside a canonical loop: a number from 0 that grows with each iteration. */
const char *emit_header_turn(Arena *arena, const Header *header);
/* The number of iterations of a loop that is not canonical, once its start has run. */
const char *emit_header_turns(Arena *arena, const Header *header);

#endif
