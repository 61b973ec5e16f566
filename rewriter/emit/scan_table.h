/* For emit/scan.c: writes the lines for a table of cursors. One block holds a row of counts for each chunk.
 */
#ifndef CUTASK_EMIT_SCAN_TABLE_H
#define CUTASK_EMIT_SCAN_TABLE_H

#include "emit/pattern.h"
#include "plan/scan.h"

/* The cells between two chunks' tables keep them on different cache lines, and leave room for a shift. */
enum { SCAN_GAP = 32 };

typedef struct {
    Emitter *emitter;
    Arena *arena;
    const ScanPlan *plan;
    const CursorShare *table;                       /* or NULL */
    const char *turns, *chunks, *keys, *counts;     /* the variables that last through both passes */
    const char *chunk, *key, *from, *to, *is_apart; /* the last is NULL where nothing is tested */
} ScanWriter;

const char *scan_fresh(const ScanWriter *writer, const char *wish);
/* The header of a loop over the chunks. */
const char *scan_chunk_loop(const ScanWriter *writer);

/* The row of the current chunk. */
const char *scan_row(const ScanWriter *writer);
/* Declares a chunk's table, which is the original where there is only one. */
const char *scan_declare_row(const ScanWriter *writer, const CursorShare *table, gint64 shift);
/* Turns the counts into starts, and tests the ranges of the keys. */
const char *scan_table(const ScanWriter *writer);
/* Leaves the original as the loop would. */
const char *scan_hand_back(const ScanWriter *writer);

#endif
