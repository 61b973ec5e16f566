/* A script holds its data, so that the user can edit it and draw it again. */
#include "variants/plot.h"

#include "base/each.h"
#include "base/file.h"
#include "base/process.h"
#include "base/progress.h"

#include <math.h>

/* Okabe and Ito's colours, which the colour-blind can tell apart. */
static const char *const COLOURS[] = {"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                                      "#56b4e9", "#d55e00", "#b8ac1e", "#555555"};
/* Values whose greatest is this many times their least get a logarithmic axis. */
static const double WIDE_SPAN = 30;
/* The part of a row that its bars fill. */
static const double ROW_FILL = 0.8;

enum { WIDTH = 1000, LINES_HEIGHT = 560, MARGINS = 150, BAR_PIXELS = 10, ROW_PIXELS = 12 };

typedef struct {
    double x, y, low, high;
} Point;

typedef struct {
    const char *label;
    GPtrArray *points;
} Series;

typedef struct {
    double least, most;
} Range;

struct Plot {
    Arena *arena;
    const char *title, *x_label, *y_label;
    const GPtrArray *rows; /* NULL for lines */
    GPtrArray *series;     /* those with points */
    Series *last;
    Range x, y;
    double mark;
};

Plot *plot_lines(Arena *arena, const char *title, const char *x_label, const char *y_label)
{
    Plot *plot = ARENA_NEW(arena, Plot);
    Range empty = {INFINITY, -INFINITY};
    *plot = (Plot){arena, title, x_label, y_label, NULL, arena_list(arena), NULL, empty, empty, NAN};
    return plot;
}

Plot *plot_bars(Arena *arena, const char *title, const GPtrArray *rows, const char *y_label)
{
    Plot *plot = plot_lines(arena, title, "", y_label);
    plot->rows = rows;
    return plot;
}

void plot_mark(Plot *plot, double y)
{
    plot->mark = y;
}

void plot_series(Plot *plot, const char *label)
{
    plot->last = ARENA_NEW(plot->arena, Series);
    *plot->last = (Series){label, arena_list(plot->arena)};
}

static void widen(Range *range, double value)
{
    *range = (Range){fmin(range->least, value), fmax(range->most, value)};
}

void plot_point(Plot *plot, double x, double y, double low, double high)
{
    if (!isfinite(y))
        return;
    Point *point = ARENA_NEW(plot->arena, Point);
    *point = (Point){x, y, low, high};
    g_ptr_array_add(plot->last->points, point);
    array_add_once(plot->series, plot->last);
    widen(&plot->x, x);
    widen(&plot->y, y);
}

/* Between single quotes gnuplot expands nothing: no backquote, macro or backslash. */
static const char *quoted(const Plot *plot, const char *label)
{
    g_autofree char *valid = g_utf8_make_valid(label, -1);
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *at = valid; *at; at++)
        g_string_append_c(text, g_ascii_iscntrl(*at) ? ' ' : *at);
    g_string_replace(text, "'", "''", 0);
    return arena_printf(plot->arena, "'%s'", text->str);
}

static bool is_wide(Range range)
{
    return range.least > 0 && range.most >= WIDE_SPAN * range.least;
}

/* Bars share their row, so the first column is moved to each one's place in it. */
static void append_data(GString *script, const Plot *plot)
{
    for (guint i = 0; i < plot->series->len; i++) {
        const Series *series = plot->series->pdata[i];
        double shift = plot->rows ? ROW_FILL * ((i + 0.5) / plot->series->len - 0.5) : 0;
        g_string_append_printf(script, "$series%u << END\n", i);
        EACH (const Point, point, series->points)
            g_string_append_printf(script, "%.12g %g %g %g\n", point->x + shift, point->y, point->low,
                                   point->high);
        g_string_append(script, "END\n");
    }
}

static void append_line_axes(GString *script, const Plot *plot)
{
    const Series *first = plot->series->pdata[0];
    g_string_append_printf(script, "set xlabel %s\nset ylabel %s\n", quoted(plot, plot->x_label),
                           quoted(plot, plot->y_label));
    double margin = 0.04 * (plot->x.most - plot->x.least);
    if (is_wide(plot->x))
        g_string_append_printf(script, "set logscale x\nset xrange [%g:%g]\n", plot->x.least / 1.2,
                               plot->x.most * 1.2);
    else
        g_string_append_printf(script, "set xrange [%.12g:%.12g]\n",
                               plot->x.least - (margin > 0 ? margin : 1),
                               plot->x.most + (margin > 0 ? margin : 1));
    g_string_append(script, "set xtics nomirror ()\nset xtics (");
    EACH (const Point, point, first->points)
        g_string_append_printf(script, "%s%.12g", point == first->points->pdata[0] ? "" : ", ", point->x);
    g_string_append_printf(script, ")\n%s\n",
                           is_wide(plot->y)   ? "set logscale y"
                           : plot->y.most > 0 ? "set yrange [0:*]"
                                              : "set yrange [0:1]");
    g_string_append(script, "set grid ytics lt 1 lc '#dddddd'\nset key outside right top Left reverse\n");
}

static void append_bar_axes(GString *script, const Plot *plot)
{
    g_string_append_printf(script,
                           "set xlabel %s\nset xrange [0:*]\nset yrange [%g:-0.6]\nset ytics scale 0 (",
                           quoted(plot, plot->y_label), plot->rows->len - 0.4);
    for (guint i = 0; i < plot->rows->len; i++)
        g_string_append_printf(script, "%s%s %u", i ? ", " : "", quoted(plot, plot->rows->pdata[i]), i);
    g_string_append(script, ")\nset grid xtics lt 1 lc '#dddddd'\nset style fill solid noborder\n"
                            "set errorbars 0.4\nset key outside right top Left reverse\n");
    if (!isnan(plot->mark))
        g_string_append_printf(script,
                               "set arrow from %g, graph 0 to %g, graph 1 nohead front lc '#555555'\n",
                               plot->mark, plot->mark);
}

static void append_plot_command(GString *script, const Plot *plot)
{
    double half = ROW_FILL / 2 / plot->series->len;
    for (guint i = 0; i < plot->series->len; i++) {
        const Series *series = plot->series->pdata[i];
        const char *colour = COLOURS[i % G_N_ELEMENTS(COLOURS)], *label = quoted(plot, series->label);
        g_string_append_printf(script, "%s $series%u using ", i ? ", \\\n    " : "plot", i);
        if (plot->rows)
            g_string_append_printf(script,
                                   "2:1:(0):2:($1-%g):($1+%g) with boxxyerror lc '%s' title %s, \\\n"
                                   "     $series%u using 2:1:3:4 with xerrorbars lc 'black' ps 0 notitle",
                                   half, half, colour, label, i);
        else
            g_string_append_printf(script, "1:2:3:4 with yerrorlines lc '%s' lw 1.5 pt %u title %s", colour,
                                   4 + i % 10, label);
    }
    g_string_append_c(script, '\n');
}

static GString *script_of(const Plot *plot, const char *stem)
{
    guint height =
        plot->rows ? MARGINS + plot->rows->len * (ROW_PIXELS + BAR_PIXELS * plot->series->len) : LINES_HEIGHT;
    g_autofree char *look =
        g_strdup_printf("size %d,%u noenhanced font 'sans,11' background 'white'", WIDTH, height);
    GString *script = g_string_new("set encoding utf8\n");
    append_data(script, plot);
    g_string_append_printf(script, "set terminal svg %s\nset output '%s.svg'\n", look, stem);
    g_string_append_printf(script, "set title %s\nset border 3\nset tics nomirror\n",
                           quoted(plot, plot->title));
    (plot->rows ? append_bar_axes : append_line_axes)(script, plot);
    append_plot_command(script, plot);
    g_string_append_printf(script, "set terminal pngcairo %s\nset output '%s.png'\nreplot\n", look, stem);
    return script;
}

bool plot_write(const Plot *plot, const char *folder, const char *stem, GError **error)
{
    for (const char *const *suffix = (const char *[]){"gp", "svg", "png", NULL}; *suffix; suffix++)
        file_remove_tree(arena_printf(plot->arena, "%s/%s.%s", folder, stem, *suffix));
    if (plot->series->len == 0)
        return true;
    const char *name = arena_printf(plot->arena, "%s.gp", stem);
    g_autoptr(GString) script = script_of(plot, stem);
    if (!file_write(arena_printf(plot->arena, "%s/%s", folder, name), script->str, -1, error))
        return false;
    g_autofree char *gnuplot = g_find_program_in_path("gnuplot");
    if (!gnuplot) {
        progress("%s/%s is not drawn, since gnuplot is not installed", folder, name);
        return true;
    }
    g_autoptr(Outcome) outcome =
        process_run(&(Command){.argv = (const char *[]){gnuplot, name, NULL}, .directory = folder}, error);
    if (!outcome || outcome_succeeded(outcome))
        return outcome != NULL;
    g_autofree char *cause = outcome_describe(outcome);
    return error_fail(error, "cannot draw %s/%s: gnuplot %s", folder, name, cause);
}
