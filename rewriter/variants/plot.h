/* Charts, drawn by gnuplot. */
#ifndef CUTASK_VARIANTS_PLOT_H
#define CUTASK_VARIANTS_PLOT_H

#include "base/arena.h"
#include "base/error.h"

typedef struct Plot Plot;

/* Curves of y over x. An axis whose values span much is logarithmic. The arena owns the plot. */
Plot *plot_lines(Arena *arena, const char *title, const char *x_label, const char *y_label);
/* A row of horizontal bars for each of `rows`, a list of char. A point's x is its row, from 0. */
Plot *plot_bars(Arena *arena, const char *title, const GPtrArray *rows, const char *y_label);
/* A line across the bars, at a value of y. */
void plot_mark(Plot *plot, double y);

/* Starts a curve, or a colour of bars. One that gets no point is left out. */
void plot_series(Plot *plot, const char *label);
/* Adds to the last series, with a whisker from `low` to `high`. A y that is not finite is left out. */
void plot_point(Plot *plot, double x, double y, double low, double high);

/* Writes the script FOLDER/STEM.gp, and from it STEM.svg and STEM.png where gnuplot is installed. A plot
 * with no point removes the three. */
bool plot_write(const Plot *plot, const char *folder, const char *stem, GError **error);

#endif
