/* What each pattern's emitter gives, and the helpers that they share. */
#ifndef CUTASK_EMIT_PATTERN_H
#define CUTASK_EMIT_PATTERN_H

#include "emit/emit.h"

typedef struct {
    Arena *arena; /* freed when the choice is done */
    const Choice *choice;
    const Suggestion *suggestion;
    const Definition *definition;
    const SourceFile *file;
    EmitPurpose purpose;
    Edits *edits;
    GPtrArray *standing; /* Replacement: those that hold in all text that is written anew */
} Emitter;

#define PATTERN(name, kind, letter) void emit_##name(Emitter *emitter);
#include "plan/patterns.def"
#undef PATTERN

/* The comment line that states the suggestion's assumptions, with its "\n"; or "". */
const char *emit_assumptions(Emitter *emitter);
/* " private(a, b)" for `opening` "private(" and a list of names; "" for an empty list. */
const char *emit_clause(Emitter *emitter, const char *opening, const GPtrArray *names);
/* The line that opens a critical section. It has a name, since it may run inside another. */
const char *emit_critical(Emitter *emitter);
/* How the patch calls memcpy, calloc, free or abort. Also includes the header, where that is needed. */
const char *emit_library(Emitter *emitter, const char *function);
/* The same lines, each after `indent`. */
const char *emit_indented(Emitter *emitter, const char *indent, const char *lines);
/* From a loop's keyword to its closing parenthesis. */
Span emit_header_span(const Syntax *loop);

#endif
