#include "trial/expectation.h"

#include "base/arena.h"
#include "base/each.h"
#include "trial/lines.h"

static const Tolerance DEFAULT_TOLERANCE = {false, 1e-9, 0};
/* Numbers that differ by more are no matter of rounding. */
static const double ROUNDINGS[] = {1e-12, 1e-9, 1e-6, 1e-4, 1e-2};

typedef struct {
    GArray *lines;  /* Line; NULL for a file that is not written */
    bool *varies;   /* by line */
    bool unordered; /* the runs gave the same lines in different orders, and `lines` is sorted */
    bool elastic;   /* they gave different numbers of lines, and only `head` and `tail` are compared */
    guint head, tail;
} Stream;

struct Expectation {
    Arena *arena;
    const Setup *setup;
    const Result *result;
    GPtrArray *ignore; /* GRegex */
    Stream *streams;
};

static const Line *line_at(const GArray *lines, guint index)
{
    return index < lines->len ? &g_array_index(lines, Line, index) : NULL;
}

static GArray *lines_of(const Expectation *expectation, const Result *result, guint stream)
{
    const GString *text = result_stream(result, stream);
    GArray *lines = text ? lines_split(text->str, text->len, expectation->ignore) : NULL;
    if (lines && expectation->streams[stream].unordered)
        g_array_sort(lines, line_order);
    return lines;
}

Expectation *expectation_new(const Setup *setup, Result *first)
{
    Arena *arena = arena_new();
    Expectation *expectation = ARENA_NEW(arena, Expectation);
    *expectation = (Expectation){arena, setup, arena_keep(arena, first, (GDestroyNotify)result_free),
                                 arena_list(arena), ARENA_ARRAY(arena, Stream, result_stream_count(first))};
    for (char **pattern = setup->ignore; pattern && *pattern; pattern++)
        g_ptr_array_add(expectation->ignore, arena_keep(arena, g_regex_new(*pattern, G_REGEX_RAW, 0, NULL),
                                                        (GDestroyNotify)g_regex_unref));
    for (guint i = 0; i < result_stream_count(first); i++) {
        GArray *lines = lines_of(expectation, first, i);
        if (lines)
            expectation->streams[i] =
                (Stream){.lines = arena_keep(arena, lines, (GDestroyNotify)g_array_unref),
                         .varies = ARENA_ARRAY(arena, bool, lines->len + 1),
                         .head = lines->len,
                         .tail = lines->len};
    }
    return expectation;
}

void expectation_free(Expectation *expectation)
{
    arena_free(expectation->arena);
}

const Result *expectation_result(const Expectation *expectation)
{
    return expectation->result;
}

bool expectation_has_shape(const Expectation *expectation, const Result *result)
{
    for (guint i = 0; i < result_stream_count(result); i++) {
        g_autoptr(GArray) lines = lines_of(expectation, result, i);
        const GArray *expected = expectation->streams[i].lines;
        if (!lines != !expected || (lines && lines->len != expected->len))
            return false;
    }
    return result->outcome->status == expectation->result->outcome->status;
}

/* ---- Learning ---- */

static guint count_varying(const Stream *stream, guint *first)
{
    guint count = 0;
    for (guint i = stream->lines ? stream->lines->len : 0; i-- > 0;) {
        if (stream->varies[i] ||
            (stream->elastic && i >= stream->head && i < stream->lines->len - stream->tail)) {
            count++;
            *first = line_at(stream->lines, i)->number;
        }
    }
    return count;
}

static bool are_equal(const GArray *a, const GArray *b)
{
    for (guint i = 0; i < a->len; i++)
        if (line_order(line_at(a, i), line_at(b, i)) != 0)
            return false;
    return true;
}

/* As with the ranks of an MPI program. */
static bool learn_order(Stream *stream, const GArray *lines)
{
    guint first;
    if (count_varying(stream, &first) || are_equal(stream->lines, lines))
        return false;
    g_autoptr(GArray) known = g_array_copy(stream->lines), other = g_array_copy((GArray *)lines);
    g_array_sort(known, line_order);
    g_array_sort(other, line_order);
    if (!are_equal(known, other))
        return false;
    g_array_sort(stream->lines, line_order);
    return stream->unordered = true;
}

static void learn_ends(Stream *stream, const GArray *lines)
{
    const GArray *known = stream->lines;
    guint most = MIN(known->len, lines->len), head = 0, tail = 0;
    while (head < MIN(most, stream->head) && line_order(line_at(known, head), line_at(lines, head)) == 0)
        head++;
    while (tail < MIN(most - head, stream->tail) &&
           line_order(line_at(known, known->len - 1 - tail), line_at(lines, lines->len - 1 - tail)) == 0)
        tail++;
    stream->elastic = true;
    stream->head = head;
    stream->tail = tail;
}

void expectation_learn(Expectation *expectation, const Result *result)
{
    for (guint i = 0; i < result_stream_count(result); i++) {
        Stream *stream = &expectation->streams[i];
        g_autoptr(GArray) lines = stream->lines ? lines_of(expectation, result, i) : NULL;
        if (lines && (stream->elastic || lines->len != stream->lines->len))
            learn_ends(stream, lines);
        else if (lines && !learn_order(stream, lines))
            for (guint at = 0; at < lines->len; at++)
                stream->varies[at] |= line_order(line_at(stream->lines, at), line_at(lines, at)) != 0;
    }
}

char *expectation_left_out(const Expectation *expectation, guint stream)
{
    const char *name = result_stream_name(expectation->setup, stream);
    guint first = 0, count = count_varying(&expectation->streams[stream], &first);
    if (count == 1)
        return g_strdup_printf("line %u of %s differs between runs of the original, and is left out", first,
                               name);
    if (count)
        return g_strdup_printf(
            "%u lines of %s, from line %u on, differ between runs of the original, and are left out", count,
            name, first);
    if (expectation->streams[stream].unordered)
        return g_strdup_printf(
            "the order of the lines of %s differs between runs of the original, and is left out", name);
    if (expectation->streams[stream].elastic)
        return g_strdup_printf("some runs of the original add lines to %s, which are left out", name);
    return NULL;
}

bool expectation_has_content(const Expectation *expectation)
{
    for (guint i = 0, first; i < result_stream_count(expectation->result); i++) {
        const Stream *stream = &expectation->streams[i];
        if (stream->lines && count_varying(stream, &first) < stream->lines->len)
            return true;
    }
    return false;
}

/* ---- Comparing ---- */

static char *advice(const Line *expected, const Line *actual)
{
    for (size_t i = 0; expected && actual && i < G_N_ELEMENTS(ROUNDINGS); i++)
        if (lines_agree(expected, actual, &(Tolerance){true, ROUNDINGS[i], 0}))
            return g_strdup_printf("if that is only rounding, allow it with --tolerance %g", ROUNDINGS[i]);
    if (expected && actual && lines_agree(expected, actual, &(Tolerance){true, 0, 1e-9}))
        return g_strdup("if that is only rounding, allow it with --tolerance 1e-9,1e-9");
    return g_strdup(
        "if the line may vary, leave it out with --ignore REGEX, or judge results with --check CMD");
}

static char *describe(const char *name, const Line *expected, const Line *actual)
{
    g_autofree char *before = expected ? line_excerpt(expected, actual) : g_strdup("(no such line)");
    g_autofree char *after = actual ? line_excerpt(actual, expected) : g_strdup("(no such line)");
    g_autofree char *help = advice(expected, actual);
    return g_strdup_printf("line %u of %s differs\n    original: %s\n    patched:  %s\n    %s",
                           (expected ? expected : actual)->number, name, before, after, help);
}

static bool is_same(const Line *expected, const Line *actual, const Tolerance *tolerance)
{
    return expected && actual &&
           (line_order(expected, actual) == 0 || (tolerance && lines_agree(expected, actual, tolerance)));
}

static char *compare_lines(const Stream *stream, const GArray *lines, const char *name,
                           const Tolerance *tolerance)
{
    const GArray *known = stream->lines;
    guint count = stream->elastic ? stream->head + stream->tail : MAX(known->len, lines->len);
    for (guint i = 0; i < count; i++) {
        bool in_tail = stream->elastic && i >= stream->head;
        guint at = in_tail ? known->len - (count - i) : i;
        const Line *expected = line_at(known, at),
                   *actual = line_at(lines, in_tail ? lines->len - (count - i) : i);
        if (!(expected && actual && stream->varies[at]) && !is_same(expected, actual, tolerance))
            return describe(name, expected, actual);
    }
    return NULL;
}

static char *compare_stream(const Expectation *expectation, const Result *result, guint stream,
                            const Tolerance *tolerance)
{
    const GString *expected = result_stream(expectation->result, stream),
                  *actual = result_stream(result, stream);
    const char *name = result_stream_name(expectation->setup, stream);
    if (!expected != !actual)
        return g_strdup_printf("only the %s program writes %s", expected ? "original" : "patched", name);
    if (!expected || g_string_equal(expected, actual))
        return NULL;
    g_autoptr(GArray) lines = lines_of(expectation, result, stream);
    return compare_lines(&expectation->streams[stream], lines, name, tolerance);
}

char *expectation_compare(const Expectation *expectation, const Result *result, bool reorders_fp)
{
    const Tolerance *given = &expectation->setup->tolerance;
    const Tolerance *tolerance = given->given ? given : reorders_fp ? &DEFAULT_TOLERANCE : NULL;
    int status = expectation->result->outcome->status;
    if (result->outcome->status != status) {
        g_autofree char *ending = outcome_describe(result->outcome);
        return g_strdup_printf("the original exits with status %d, but the patched program %s", status,
                               ending);
    }
    char *difference = NULL;
    for (guint i = 0; i < result_stream_count(result) && !difference; i++)
        difference = compare_stream(expectation, result, i, tolerance);
    return difference;
}
