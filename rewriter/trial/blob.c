#include "trial/blob.h"

#include <math.h>

/* Data counts as an array of floating-point numbers only if rounding moves them by less than this part, on
 * average. */
static const double MOST_MEAN_MOVE = 0.1;
/* Fewer bytes of a stamp may be zero by chance. */
enum { LEAST_CLEARED_BYTES = 4 };

/* Numbers of one width, the first of which starts at some offset. */
typedef struct {
    size_t width, start;
} Layout;

struct Blob {
    Arena *arena;
    const GString *data;
    bool *varies; /* by byte; NULL while none does */
    bool elastic; /* the size varies, and only the first `head` and the last `tail` bytes are compared */
    size_t head, tail;
    Layout layout;      /* of width 0 unless rounding moves numbers in it */
    double *allowances; /* by number */
};

bool blob_is_binary(const GString *data)
{
    for (size_t i = 0; i < data->len; i++)
        if ((guchar)data->str[i] < '\a')
            return true;
    return false;
}

bool blob_is_code(const GString *data)
{
    static const char SIGNATURE[] = "GCC: (";
    return (g_str_has_prefix(data->str, "\177ELF") || g_str_has_prefix(data->str, "!<arch>\n")) &&
           blob_is_binary(data) && memmem(data->str, data->len, SIGNATURE, strlen(SIGNATURE));
}

bool blob_is_build_product(const GString *data)
{
    static const char *const MAGICS[] = {"gpch", "adcg", "oncg", "gmon"};
    for (size_t i = 0; i < G_N_ELEMENTS(MAGICS); i++)
        if (g_str_has_prefix(data->str, MAGICS[i]) && blob_is_binary(data))
            return true;
    return blob_is_code(data);
}

Blob *blob_new(Arena *arena, const GString *data)
{
    Blob *blob = ARENA_NEW(arena, Blob);
    *blob = (Blob){.arena = arena, .data = data, .head = data->len, .tail = data->len};
    return blob;
}

static bool byte_fits(const Blob *blob, size_t at, char actual)
{
    return blob->data->str[at] == actual || (blob->varies && blob->varies[at]);
}

/* ---- What varies ---- */

static bool learn_ends(Blob *blob, const GString *data)
{
    size_t known = blob->data->len, most = MIN(known, data->len), head = 0, tail = 0;
    while (head < MIN(most, blob->head) && byte_fits(blob, head, data->str[head]))
        head++;
    while (tail < MIN(most - head, blob->tail) &&
           byte_fits(blob, known - 1 - tail, data->str[data->len - 1 - tail]))
        tail++;
    bool news = !blob->elastic || head != blob->head || tail != blob->tail;
    blob->elastic = true;
    blob->head = head;
    blob->tail = tail;
    return news;
}

bool blob_learn(Blob *blob, const GString *data)
{
    if (blob->elastic || data->len != blob->data->len)
        return learn_ends(blob, data);
    bool news = false;
    for (size_t at = 0; at < data->len; at++) {
        if (byte_fits(blob, at, data->str[at]))
            continue;
        if (!blob->varies)
            blob->varies = ARENA_ARRAY(blob->arena, bool, data->len);
        blob->varies[at] = true;
        news = true;
    }
    return news;
}

char *blob_left_out(const Blob *blob, const char *name)
{
    if (!blob->elastic && !blob->varies)
        return NULL;
    size_t size = blob->data->len, count = 0;
    for (size_t at = 0; at < size; at++)
        count += (blob->varies && blob->varies[at]) || (at >= blob->head && at < size - blob->tail);
    return g_strdup_printf(
        "%s differs between runs of the original, so the comparison leaves out %zu of its %zu bytes", name,
        count, size);
}

bool blob_hides_work(const Blob *blob, const GString *idle)
{
    size_t cleared = 0, varying = 0;
    for (size_t at = 0; blob->varies && at < MIN(blob->data->len, idle->len); at++) {
        varying += blob->varies[at];
        cleared += blob->varies[at] && blob->data->str[at] && !idle->str[at];
    }
    return cleared >= LEAST_CLEARED_BYTES && 2 * cleared >= varying;
}

/* ---- What rounding moves ---- */

static double number_at(const GString *data, Layout layout, size_t index)
{
    union {
        float narrow;
        double wide;
    } number = {0};
    memcpy(&number, data->str + layout.start + index * layout.width, layout.width);
    return layout.width == sizeof(float) ? number.narrow : number.wide;
}

static size_t count_numbers(const Blob *blob, Layout layout)
{
    return (blob->data->len - MIN(layout.start, blob->data->len)) / layout.width;
}

static bool number_differs(const Blob *blob, const GString *data, Layout layout, size_t index)
{
    for (size_t at = layout.start + index * layout.width, end = at + layout.width; at < end; at++)
        if (!byte_fits(blob, at, data->str[at]))
            return true;
    return false;
}

/* The sum of the relative moves, each at most 1. Rounding changes a number's last bytes, so that sum is least
 * in the true layout. */
static double layout_misfit(const Blob *blob, const GString *data, Layout layout, size_t *moved)
{
    double sum = 0;
    for (size_t i = 0; i < count_numbers(blob, layout); i++) {
        if (!number_differs(blob, data, layout, i))
            continue;
        double before = number_at(blob->data, layout, i), after = number_at(data, layout, i);
        sum += fmin(fabs(after - before) / fabs(before), 1);
        ++*moved;
    }
    return sum;
}

static Layout find_layout(const Blob *blob, const GString *up, const GString *down)
{
    Layout best = {0};
    double least = INFINITY;
    for (Layout layout = {sizeof(float), 0}; layout.width <= sizeof(double); layout.width *= 2)
        for (layout.start = 0; layout.start < layout.width; layout.start++) {
            size_t moved = 0;
            double misfit =
                layout_misfit(blob, up, layout, &moved) + layout_misfit(blob, down, layout, &moved);
            if (misfit < least && misfit < MOST_MEAN_MOVE * (double)moved) {
                least = misfit;
                best = layout;
            }
        }
    return best;
}

bool blob_learn_rounding(Blob *blob, const GString *up, const GString *down)
{
    if (blob->elastic || up->len != blob->data->len || down->len != blob->data->len)
        return false;
    Layout layout = blob->layout = find_layout(blob, up, down);
    if (!layout.width)
        return false;
    blob->allowances = ARENA_ARRAY(blob->arena, double, count_numbers(blob, layout));
    for (size_t i = 0; i < count_numbers(blob, layout); i++) {
        double value = number_at(blob->data, layout, i);
        blob->allowances[i] = rounding_allowance(fabs(value), fabs(number_at(up, layout, i) - value),
                                                 fabs(number_at(down, layout, i) - value), true);
    }
    return true;
}

/* ---- Comparing ---- */

static bool is_rounding(const Blob *blob, const GString *data, size_t at)
{
    Layout layout = blob->layout;
    if (!layout.width || at < layout.start)
        return false;
    size_t index = (at - layout.start) / layout.width;
    return index < count_numbers(blob, layout) && blob->allowances[index] > 0 &&
           fabs(number_at(data, layout, index) - number_at(blob->data, layout, index)) <=
               blob->allowances[index];
}

static char *describe(const Blob *blob, size_t at, char actual, const char *name)
{
    return g_strdup_printf("byte %zu of %s differs: 0x%02x in the original, 0x%02x when patched\n"
                           "    if it may vary, judge results with --check CMD",
                           at + 1, name, (guchar)blob->data->str[at], (guchar)actual);
}

char *blob_compare(const Blob *blob, const GString *data, const char *name, Leeway leeway)
{
    size_t known = blob->data->len, tail = blob->elastic ? blob->tail : 0;
    if (blob->elastic ? data->len < blob->head + tail : data->len != known)
        return g_strdup_printf("%s has %zu bytes in the original, and %zu when patched", name, known,
                               data->len);
    bool rounds = leeway == LEEWAY_ROUNDING && data->len == known;
    for (size_t at = 0; at < blob->head; at++)
        if (!byte_fits(blob, at, data->str[at]) && !(rounds && is_rounding(blob, data, at)))
            return describe(blob, at, data->str[at], name);
    for (size_t back = tail; back > 0; back--)
        if (!byte_fits(blob, known - back, data->str[data->len - back]))
            return describe(blob, known - back, data->str[data->len - back], name);
    return NULL;
}
