#include "trial/races.h"

#include "base/each.h"
#include "base/file.h"
#include "trial/lines.h"

enum { FRAME_LINE = 1, FRAME_FILE, FRAME_MODULE, FRAME_FUNCTION, FRAME_PARTS };

typedef struct {
    const char *file;
    guint line;
} Frame;

typedef struct {
    const char *kind;  /* "read" or "write"; NULL where the report has no such access */
    GPtrArray *frames; /* Frame: the program's own, from the innermost up to the parallel region */
} Side;

struct Race {
    const char *kind, *variable;
    Side sides[2];
};

/* ---- Reading ---- */

static const char *capture(Arena *arena, const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? arena_keep(arena, g_match_info_fetch(match, 1), g_free)
                                                 : NULL;
}

static GPtrArray *read_frames(Arena *arena, char **lines)
{
    GPtrArray *frames = arena_list(arena);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) parts = g_strsplit(*line, "|", FRAME_PARTS);
        if (g_strv_length(parts) < FRAME_PARTS)
            continue;
        Frame frame = {arena_strdup(arena, parts[FRAME_FILE]),
                       (guint)g_ascii_strtoull(parts[FRAME_LINE], NULL, 10)};
        if (!frame.line || strstr(parts[FRAME_MODULE], "libtsan") || strstr(parts[FRAME_MODULE], "libc.so"))
            continue;
        g_ptr_array_add(frames, arena_keep(arena, g_memdup2(&frame, sizeof frame), g_free));
        if (strstr(parts[FRAME_FUNCTION], "._omp_fn."))
            break;
    }
    return frames;
}

static Race *read_race(Arena *arena, const char *report)
{
    Race *race = ARENA_NEW(arena, Race);
    race->kind = capture(arena, "^([\\w -]*\\w)", report);
    race->variable = capture(arena, "Location is global '([^']+)'", report);
    g_auto(GStrv) paragraphs = g_strsplit(report, "\n\n", (int)G_N_ELEMENTS(race->sides) + 1);
    for (size_t i = 0; i < G_N_ELEMENTS(race->sides) && paragraphs[i]; i++) {
        const char *kind =
            capture(arena, "(?i)^  (?:previous )?(?:atomic )?(read|write) of size", paragraphs[i]);
        g_auto(GStrv) lines = g_strsplit(paragraphs[i], "\n", -1);
        race->sides[i] = (Side){kind ? arena_keep(arena, g_ascii_strdown(kind, -1), g_free) : NULL,
                                read_frames(arena, lines)};
    }
    return race;
}

GPtrArray *races_read(Arena *arena, const char *log)
{
    GPtrArray *races = arena_list(arena);
    g_auto(GStrv) reports = g_strsplit(log, "WARNING: ThreadSanitizer: ", -1);
    for (guint i = 1; i < g_strv_length(reports); i++)
        if (*reports[i])
            g_ptr_array_add(races, read_race(arena, reports[i]));
    return races;
}

/* A line of a system header tells the user less than the line that calls it. */
static const Frame *telling_frame(const Side *side)
{
    const Frame *innermost = NULL;
    EACH (const Frame, frame, side->frames) {
        if (!g_str_has_prefix(frame->file, "/usr/include/"))
            return frame;
        innermost = innermost ? innermost : frame;
    }
    return innermost;
}

const char *race_describe(Arena *arena, const Race *race, const char *root)
{
    GString *text = g_string_append(arena_text(arena), race->kind ? race->kind : "race");
    if (race->variable)
        g_string_append_printf(text, " on `%s'", race->variable);
    const char *joint = ":";
    for (size_t i = 0; i < G_N_ELEMENTS(race->sides); i++) {
        const Frame *frame = race->sides[i].kind ? telling_frame(&race->sides[i]) : NULL;
        if (!frame)
            continue;
        g_string_append_printf(text, "%s a %s at %s:%u", joint, race->sides[i].kind,
                               file_shown(root, frame->file), frame->line);
        joint = " and";
    }
    return text->str;
}

/* ---- The same race, before and after a patch ---- */

/* A report names a file as the compiler was given it, from whichever folder that ran in. */
static bool may_name(const char *file, const char *path)
{
    while (g_str_has_prefix(file, "./") || g_str_has_prefix(file, "../"))
        file = strchr(file, '/') + 1;
    g_autofree char *tail = g_canonicalize_filename(file, "/");
    return g_str_has_suffix(path, tail);
}

static Line unindented(const GArray *lines, guint number)
{
    Line line = g_array_index(lines, Line, number - 1);
    for (; line.length && (*line.start == ' ' || *line.start == '\t'); line.length--)
        line.start++;
    return line;
}

/* How many of the lines up to one are the same as it. */
static guint count_alike(const GArray *lines, guint number)
{
    Line wanted = unindented(lines, number);
    guint count = 0;
    for (guint at = 1; at <= number; at++) {
        Line line = unindented(lines, at);
        count += line_order(&line, &wanted) == 0;
    }
    return count;
}

static bool is_same_line(const Change *change, guint patched, guint original)
{
    g_autoptr(GArray) before =
        lines_split(g_bytes_get_data(change->before, NULL), g_bytes_get_size(change->before), NULL);
    g_autoptr(GArray) after =
        lines_split(g_bytes_get_data(change->after, NULL), g_bytes_get_size(change->after), NULL);
    if (original > before->len || patched > after->len)
        return false;
    Line old = unindented(before, original), new = unindented(after, patched);
    return line_order(&old, &new) == 0 && count_alike(before, original) == count_alike(after, patched);
}

static bool is_same_frame(const Patch *patch, const Frame *patched, const Frame *original)
{
    if (strcmp(patched->file, original->file) != 0)
        return false;
    EACH (const Change, change, patch->changes)
        if (change->before && change->after && may_name(patched->file, change->path))
            return is_same_line(change, patched->line, original->line);
    return patched->line == original->line;
}

/* A region that the patch adds hides the callers above it, so the original's stack may be the longer one. */
static bool is_same_side(const Patch *patch, const Side *patched, const Side *original)
{
    guint count = patched->frames ? patched->frames->len : 0;
    if (count > (original->frames ? original->frames->len : 0))
        return false;
    for (guint i = 0; i < count; i++)
        if (!is_same_frame(patch, patched->frames->pdata[i], original->frames->pdata[i]))
            return false;
    return true;
}

bool race_is_among(const Race *race, const Patch *patch, const GPtrArray *originals)
{
    EACH (const Race, original, originals)
        for (int turn = 0; turn < 2; turn++)
            if (is_same_side(patch, &race->sides[0], &original->sides[turn]) &&
                is_same_side(patch, &race->sides[1], &original->sides[1 - turn]))
                return true;
    return false;
}
