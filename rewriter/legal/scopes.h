/* A declaration stays with its users: a group's text is a block of its own, which ends the names in it. */
#ifndef CUTASK_LEGAL_SCOPES_H
#define CUTASK_LEGAL_SCOPES_H

#include "legal/check.h"

/* Whether a later piece needs a declaration in its own group, even where slots hand on its variables. */
bool scopes_need_declaration(const PieceGraph *graph, const Piece *declaration, const Piece *user);
/* Blocks a schedule that takes a name away from a piece that uses it. */
void scopes_check(const Schedule *schedule, Grounds *grounds);

#endif
