/* As little as explains a difference between two runs of the original is left out: the last digits of a
 * number, a field, the order of the lines, or lines of a kind that comes and goes, such as those of progress.
 */
#include "trial/transcript.h"

static const Tolerance LAST_PLACE = {false, 1e-9, 0};
/* Numbers that differ by more are no matter of rounding. */
static const double ROUNDINGS[] = {1e-12, 1e-9, 1e-6, 1e-4, 1e-2};
/* A number that the original's own threads move by less than this part is still compared, with a margin. */
static const double MOST_WOBBLE = 1e-6, WOBBLE_MARGIN = 4;
/* The few short times that another program prints may fall to zero too, and are no results. */
enum { LEAST_RESULT_DIGITS = 5, LEAST_RESULT_FIELDS = 8 };

typedef struct {
    bool varies;
    bool rounds;             /* other rounding prints it otherwise */
    double wobble, rounding; /* how far it may move in any run, and where sums are reordered */
} Freedom;

/* A line that some run gave otherwise. */
typedef struct {
    GArray *fields;    /* Line */
    Freedom *freedoms; /* by field */
    bool elastic;      /* their number varies, and only the first `head` and the last `tail` are compared */
    guint head, tail;
} Pattern;

struct Transcript {
    Arena *arena;
    const GPtrArray *ignore;
    GArray *lines;        /* Line: those that are compared */
    GHashTable *patterns; /* Pattern, by the number of the line */
    GHashTable *passing;  /* the shapes of the lines that come and go */
    bool unordered;       /* the runs gave the same lines in different orders, and `lines` is sorted */
    guint varying, first_varying; /* how many fields, and the line of the first */
};

static const Line *line_at(const GArray *lines, guint index)
{
    return index < lines->len ? &g_array_index(lines, Line, index) : NULL;
}

static void drop_passing(const Transcript *transcript, GArray *lines)
{
    if (!g_hash_table_size(transcript->passing))
        return;
    guint kept = 0;
    for (guint i = 0; i < lines->len; i++) {
        g_autofree char *shape = line_shape(line_at(lines, i));
        if (!g_hash_table_contains(transcript->passing, shape))
            g_array_index(lines, Line, kept++) = g_array_index(lines, Line, i);
    }
    g_array_set_size(lines, kept);
}

static GArray *lines_of(const Transcript *transcript, const GString *text)
{
    GArray *lines = lines_split(text->str, text->len, transcript->ignore);
    drop_passing(transcript, lines);
    if (transcript->unordered)
        g_array_sort(lines, line_order);
    return lines;
}

Transcript *transcript_new(Arena *arena, const GString *text, const GPtrArray *ignore)
{
    Transcript *transcript = ARENA_NEW(arena, Transcript);
    *transcript = (Transcript){
        .arena = arena,
        .ignore = ignore,
        .lines = arena_keep(arena, lines_split(text->str, text->len, ignore), (GDestroyNotify)g_array_unref),
        .patterns = arena_table(arena),
        .passing = arena_keep(arena, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                              (GDestroyNotify)g_hash_table_unref)};
    return transcript;
}

static Pattern *find_pattern(const Transcript *transcript, const Line *line)
{
    return g_hash_table_lookup(transcript->patterns, GUINT_TO_POINTER(line->number));
}

static Pattern *make_pattern(Transcript *transcript, const Line *line)
{
    Pattern *pattern = find_pattern(transcript, line);
    if (pattern)
        return pattern;
    GArray *fields = arena_keep(transcript->arena, line_fields(line), (GDestroyNotify)g_array_unref);
    pattern = ARENA_NEW(transcript->arena, Pattern);
    *pattern = (Pattern){fields, ARENA_ARRAY(transcript->arena, Freedom, fields->len + 1), false, fields->len,
                         fields->len};
    g_hash_table_insert(transcript->patterns, GUINT_TO_POINTER(line->number), pattern);
    return pattern;
}

/* ---- Comparing ---- */

static bool field_fits(const Pattern *pattern, guint index, const Line *actual, const Tolerance *tolerance,
                       Leeway leeway)
{
    const Line *expected = line_at(pattern->fields, index);
    const Freedom *freedom = &pattern->freedoms[index];
    if (freedom->varies || line_order(expected, actual) == 0 ||
        (tolerance && lines_agree(expected, actual, tolerance)))
        return true;
    if (freedom->rounds && leeway == LEEWAY_ROUNDING && lines_agree_but_last_place(expected, actual))
        return true;
    double allowed = MAX(freedom->wobble, leeway == LEEWAY_ROUNDING ? freedom->rounding : 0);
    Distance distance;
    return allowed > 0 && lines_distance(expected, actual, &distance) && distance.gap <= allowed;
}

static bool pattern_fits(const Pattern *pattern, const Line *actual, const Tolerance *tolerance,
                         Leeway leeway)
{
    g_autoptr(GArray) fields = line_fields(actual);
    guint known = pattern->fields->len, tail = pattern->elastic ? pattern->tail : 0;
    if (pattern->elastic ? fields->len < pattern->head + tail : fields->len != known)
        return false;
    for (guint i = 0; i < pattern->head; i++)
        if (!field_fits(pattern, i, line_at(fields, i), tolerance, leeway))
            return false;
    for (guint back = 1; back <= tail; back++)
        if (!field_fits(pattern, known - back, line_at(fields, fields->len - back), tolerance, leeway))
            return false;
    return true;
}

static bool line_fits(const Transcript *transcript, const Line *expected, const Line *actual,
                      const Tolerance *tolerance, Leeway leeway)
{
    if (!expected || !actual)
        return false;
    if (line_order(expected, actual) == 0 || (tolerance && lines_agree(expected, actual, tolerance)))
        return true;
    const Pattern *pattern = find_pattern(transcript, expected);
    return pattern && pattern_fits(pattern, actual, tolerance, leeway);
}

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

char *transcript_compare(const Transcript *transcript, const GString *text, const char *name,
                         const Tolerance *given, Leeway leeway)
{
    const Tolerance *tolerance = given->given ? given : leeway != LEEWAY_NONE ? &LAST_PLACE : NULL;
    g_autoptr(GArray) lines = lines_of(transcript, text);
    for (guint i = 0; i < MAX(transcript->lines->len, lines->len); i++) {
        const Line *expected = line_at(transcript->lines, i), *actual = line_at(lines, i);
        if (!line_fits(transcript, expected, actual, tolerance, given->given ? LEEWAY_NONE : leeway))
            return describe(name, expected, actual);
    }
    return NULL;
}

/* ---- What varies ---- */

static void count_varying(Transcript *transcript, const Line *line)
{
    if (!transcript->varying++ || line->number < transcript->first_varying)
        transcript->first_varying = line->number;
}

static void learn_field(Transcript *transcript, Pattern *pattern, guint index, const Line *actual)
{
    if (field_fits(pattern, index, actual, NULL, LEEWAY_NONE))
        return;
    Freedom *freedom = &pattern->freedoms[index];
    const Line *expected = line_at(pattern->fields, index);
    Distance distance;
    if (freedom->wobble == 0)
        count_varying(transcript, expected);
    if (lines_distance(expected, actual, &distance) && distance.real && distance.gap > 0 &&
        distance.gap <= MOST_WOBBLE * distance.size)
        freedom->wobble = WOBBLE_MARGIN * distance.gap;
    else
        freedom->varies = true;
}

static void learn_ends(Pattern *pattern, const GArray *fields)
{
    guint known = pattern->fields->len, most = MIN(known, fields->len), head = 0, tail = 0;
    while (head < MIN(most, pattern->head) &&
           field_fits(pattern, head, line_at(fields, head), NULL, LEEWAY_NONE))
        head++;
    while (tail < MIN(most - head, pattern->tail) &&
           field_fits(pattern, known - 1 - tail, line_at(fields, fields->len - 1 - tail), NULL, LEEWAY_NONE))
        tail++;
    pattern->elastic = true;
    pattern->head = head;
    pattern->tail = tail;
}

static bool learn_line(Transcript *transcript, const Line *expected, const Line *actual)
{
    if (line_fits(transcript, expected, actual, NULL, LEEWAY_NONE))
        return false;
    Pattern *pattern = make_pattern(transcript, expected);
    g_autoptr(GArray) fields = line_fields(actual);
    if (pattern->elastic || fields->len != pattern->fields->len) {
        if (!pattern->elastic)
            count_varying(transcript, expected);
        learn_ends(pattern, fields);
        return true;
    }
    for (guint i = 0; i < fields->len; i++)
        learn_field(transcript, pattern, i, line_at(fields, i));
    return true;
}

static guint count_differing_fields(const GArray *a, const GArray *b)
{
    guint count = 0;
    for (guint i = 0; i < a->len; i++) {
        if (line_order(line_at(a, i), line_at(b, i)) == 0)
            continue;
        g_autoptr(GArray) first = line_fields(line_at(a, i)), second = line_fields(line_at(b, i));
        guint common = MIN(first->len, second->len);
        count += MAX(first->len, second->len) - common;
        for (guint at = 0; at < common; at++)
            count += line_order(line_at(first, at), line_at(second, at)) != 0;
    }
    return count;
}

/* The order varies, as with the ranks of an MPI program, if fewer fields differ once the lines are sorted. */
static bool learn_order(Transcript *transcript, GArray *lines)
{
    guint differing = transcript->unordered ? 0 : count_differing_fields(transcript->lines, lines);
    if (!differing)
        return false;
    g_autoptr(GArray) known = g_array_copy(transcript->lines), other = g_array_copy(lines);
    g_array_sort(known, line_order);
    g_array_sort(other, line_order);
    if (count_differing_fields(known, other) >= differing)
        return false;
    g_array_sort(transcript->lines, line_order);
    g_array_sort(lines, line_order);
    transcript->unordered = true;
    return true;
}

static void count_shapes(GHashTable *counts, const GArray *lines, int sign)
{
    for (guint i = 0; i < lines->len; i++) {
        char *shape = line_shape(line_at(lines, i));
        int count = GPOINTER_TO_INT(g_hash_table_lookup(counts, shape)) + sign;
        g_hash_table_insert(counts, shape, GINT_TO_POINTER(count));
    }
}

/* Afterwards both have as many lines. */
static void learn_passing(Transcript *transcript, GArray *lines)
{
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    count_shapes(counts, transcript->lines, 1);
    count_shapes(counts, lines, -1);
    GHashTableIter each;
    g_hash_table_iter_init(&each, counts);
    for (gpointer shape, count; g_hash_table_iter_next(&each, &shape, &count);)
        if (count)
            g_hash_table_add(transcript->passing, g_strdup(shape));
    drop_passing(transcript, transcript->lines);
    drop_passing(transcript, lines);
}

bool transcript_learn(Transcript *transcript, const GString *text)
{
    g_autoptr(GArray) lines = lines_of(transcript, text);
    bool news = lines->len != transcript->lines->len;
    if (news)
        learn_passing(transcript, lines);
    news |= learn_order(transcript, lines);
    for (guint i = 0; i < lines->len; i++)
        news |= learn_line(transcript, line_at(transcript->lines, i), line_at(lines, i));
    return news;
}

char *transcript_left_out(const Transcript *transcript, const char *name)
{
    g_autoptr(Arena) arena = arena_new();
    GPtrArray *parts = arena_list(arena);
    if (transcript->varying == 1)
        g_ptr_array_add(parts, arena_printf(arena, "a field of line %u", transcript->first_varying));
    else if (transcript->varying)
        g_ptr_array_add(parts, arena_printf(arena, "%u fields from line %u on", transcript->varying,
                                            transcript->first_varying));
    if (transcript->unordered)
        g_ptr_array_add(parts, "the order of the lines");
    if (g_hash_table_size(transcript->passing))
        g_ptr_array_add(parts, "lines that come and go");
    return parts->len
               ? g_strdup_printf("%s differs between runs of the original, so the comparison leaves out %s",
                                 name, arena_join(arena, ", and ", parts))
               : NULL;
}

bool transcript_hides_work(const Transcript *transcript, const GString *idle)
{
    g_autoptr(GArray) lines = lines_of(transcript, idle);
    int cleared = 0;
    for (guint i = 0; i < MIN(transcript->lines->len, lines->len); i++) {
        const Pattern *pattern = find_pattern(transcript, line_at(transcript->lines, i));
        if (!pattern)
            continue;
        g_autoptr(GArray) fields = line_fields(line_at(lines, i));
        for (guint at = 0; at < MIN(pattern->head, fields->len); at++) {
            int digits = field_digits(line_at(pattern->fields, at));
            if (pattern->freedoms[at].varies && digits > 0 && field_digits(line_at(fields, at)) == 0)
                cleared += digits >= LEAST_RESULT_DIGITS ? LEAST_RESULT_FIELDS : 1;
        }
    }
    return cleared >= LEAST_RESULT_FIELDS;
}

/* ---- What rounding moves ---- */

/* Where rounding changes the number of lines, as of a solver's steps, the last ones are counted from the end.
 */
static GArray *counterpart_fields(const Transcript *transcript, guint index, const GArray *lines)
{
    const Line *expected = line_at(transcript->lines, index);
    const Line *both[] = {line_at(lines, index),
                          line_at(lines, lines->len - (transcript->lines->len - index))};
    g_autofree char *wanted = line_shape(expected);
    for (size_t i = 0; i < G_N_ELEMENTS(both); i++) {
        g_autofree char *shape = both[i] ? line_shape(both[i]) : NULL;
        if (g_strcmp0(shape, wanted) == 0)
            return line_fields(both[i]);
    }
    return line_fields(expected);
}

static bool is_moved(const Line *field, const Line *other)
{
    return other && line_order(field, other) != 0;
}

static double allowance_of(const Line *field, const Line *up, const Line *down)
{
    Distance above, below;
    if (!up || !down || !lines_distance(field, up, &above) || !lines_distance(field, down, &below))
        return 0;
    return rounding_allowance(MAX(above.size, below.size), above.gap, below.gap, above.real || below.real);
}

bool transcript_learn_rounding(Transcript *transcript, const GString *up, const GString *down)
{
    g_autoptr(GArray) raised = lines_of(transcript, up), lowered = lines_of(transcript, down);
    bool any = false;
    for (guint i = 0; i < transcript->lines->len; i++) {
        const Line *line = line_at(transcript->lines, i);
        g_autoptr(GArray) fields = line_fields(line), above = counterpart_fields(transcript, i, raised),
                          below = counterpart_fields(transcript, i, lowered);
        for (guint at = 0; at < fields->len; at++) {
            if (!is_moved(line_at(fields, at), line_at(above, at)) &&
                !is_moved(line_at(fields, at), line_at(below, at)))
                continue;
            Freedom *freedom = &make_pattern(transcript, line)->freedoms[at];
            freedom->rounds = any = true;
            freedom->rounding = allowance_of(line_at(fields, at), line_at(above, at), line_at(below, at));
        }
    }
    return any;
}
