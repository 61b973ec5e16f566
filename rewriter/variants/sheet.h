/* A table of results, for a terminal and for a spreadsheet. Its arena owns it and its texts. */
#ifndef CUTASK_VARIANTS_SHEET_H
#define CUTASK_VARIANTS_SHEET_H

#include "base/arena.h"

typedef struct Sheet Sheet;

/* Rows are filled from the left, and the first holds the headings. */
Sheet *sheet_new(Arena *arena);
void sheet_text(Sheet *sheet, const char *text);
/* `format` takes one double. A NAN leaves the cell empty. */
void sheet_number(Sheet *sheet, const char *format, double number);
/* Headings, separated by commas. */
void sheet_headings(Sheet *sheet, const char *headings);
void sheet_end_row(Sheet *sheet);

/* In columns, with numbers to the right. A column that is empty below its heading is left out. */
const char *sheet_as_text(const Sheet *sheet);
/* RFC 4180. Text that a spreadsheet would run as a formula gets an apostrophe in front. */
const char *sheet_as_csv(const Sheet *sheet);

#endif
