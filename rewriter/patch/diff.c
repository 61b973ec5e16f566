#include "patch/diff.h"

#include "base/text.h"
#include "base/each.h"
#include "base/file.h"
#include "base/scratch.h"
#include "base/process.h"

enum { DIFF_DIFFERS = 1, MOST_STRIPPED = 8 };

char *diff_base(const Patch *patch)
{
    char *base = file_real_path(".");
    EACH (const Change, change, patch->changes) {
        while (!file_below(base, change->path)) {
            g_autofree char *inner = base;
            base = g_path_get_dirname(inner);
        }
    }
    return base;
}

/* As git writes it: in C's quotes where a byte is special, and else ended by a tab where it holds a space. */
static char *label(const char *side, const char *name)
{
    g_autofree char *escaped = g_strescape(name, NULL);
    if (strcmp(escaped, name) != 0)
        return g_strdup_printf("\"%s/%s\"", side, escaped);
    return g_strdup_printf("%s/%s%s", side, name, strchr(name, ' ') ? "\t" : "");
}

static bool write_change(const Change *change, const char *name, const char *scratch, GString *diff,
                         GError **error)
{
    g_autofree char *before = g_build_filename(scratch, "before", NULL), *old_label = label("a", name);
    g_autofree char *after = g_build_filename(scratch, "after", NULL), *new_label = label("b", name);
    if (!file_write_bytes(before, change->before, error) || !file_write_bytes(after, change->after, error))
        return false;
    const char *argv[] = {"diff",    "-u",      "--text", "--label", old_label,
                          "--label", new_label, before,   after,     NULL};
    g_autoptr(Outcome) outcome =
        process_run(&(Command){.argv = argv, .environment = (const char *[]){"LC_ALL=C", NULL}}, error);
    if (!outcome)
        return false;
    g_autofree char *cause = outcome_describe(outcome);
    g_string_append_len(diff, outcome->out->str, (gssize)outcome->out->len);
    return outcome->status == DIFF_DIFFERS || error_fail(error, "diff %s", cause);
}

GString *diff_write(const Patch *patch, GError **error)
{
    g_autofree char *scratch = scratch_make(NULL, error), *base = diff_base(patch);
    if (!scratch)
        return NULL;
    g_autoptr(GString) diff = g_string_new(NULL);
    bool written = true;
    EACH (const Change, change, patch->changes)
        written = written && write_change(change, file_below(base, change->path), scratch, diff, error);
    scratch_remove(scratch);
    return written ? g_steal_pointer(&diff) : NULL;
}

/* ---- Reading ---- */

/* The hunks for one file. */
typedef struct {
    char *old_name, *new_name;
    GString *hunks;
} Section;

static char *header_name(const char *header)
{
    const char *name = header + strlen("--- "), *end = *name == '"' ? strrchr(name, '"') : name;
    if (end == name)
        return g_strndup(name, strcspn(name, "\t\r"));
    g_autofree char *escaped = g_strndup(name + 1, (size_t)(end - name - 1));
    return g_strcompress(escaped);
}

static GPtrArray *split_sections(Arena *arena, const char *text)
{
    GPtrArray *sections = arena_list(arena);
    g_auto(GStrv) lines = g_strsplit(text + text_mark_length(text), "\n", -1);
    Section *section = NULL;
    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(line[0], "--- ") && line[1] && g_str_has_prefix(line[1], "+++ ") && line[2] &&
            g_str_has_prefix(line[2], "@@ ")) {
            section = ARENA_NEW(arena, Section);
            section->old_name = arena_keep(arena, header_name(line[0]), g_free);
            section->new_name = arena_keep(arena, header_name(*++line), g_free);
            /* patch takes a header's line end as that of the diff. */
            section->hunks =
                g_string_new(strchr(*line, '\r') ? "--- file\r\n+++ file\r\n" : "--- file\n+++ file\n");
            arena_keep(arena, section->hunks, (GDestroyNotify)g_autoptr_cleanup_gstring_free);
            g_ptr_array_add(sections, section);
        } else if (g_str_has_prefix(*line, "diff ")) {
            section = NULL;
        } else if (section && (**line || line[1])) {
            g_string_append_printf(section->hunks, "%s\n", *line);
        }
    }
    return sections;
}

static const char *strip(const char *name, int count)
{
    for (; name && count > 0; count--)
        name = strchr(name, '/') ? strchr(name, '/') + 1 : NULL;
    return name;
}

/* The file that a section changes: its name less the fewest leading folders that makes it exist. */
static char *find_target(const Section *section)
{
    if (strcmp(section->old_name, "/dev/null") == 0)
        return file_real_path(g_str_has_prefix(section->new_name, "b/") ? section->new_name + 2
                                                                        : section->new_name);
    bool prefixed = g_str_has_prefix(section->old_name, "a/") && !g_str_has_prefix(section->new_name, "a/");
    for (int count = prefixed; count < MOST_STRIPPED; count++) {
        const char *names[] = {strip(section->old_name, count), strip(section->new_name, count)};
        /* Of x.c.orig and x.c, and of x.c and x-parallel.c, the project holds the shorter. */
        size_t first = names[0] && names[1] && strlen(names[1]) < strlen(names[0]);
        for (size_t i = 0; i < 2; i++)
            if (names[i ^ first] && g_file_test(names[i ^ first], G_FILE_TEST_IS_REGULAR))
                return file_real_path(names[i ^ first]);
    }
    return NULL;
}

static Outcome *run_patch(const char *scratch, bool keep_line_ends, GError **error)
{
    const char *argv[] = {"patch",
                          "--force",
                          "--unified",
                          "--reject-file=-",
                          "--output=after",
                          "--input=hunks",
                          "before",
                          keep_line_ends ? "--binary" : NULL,
                          NULL};
    return process_run(&(Command){.argv = argv, .directory = scratch}, error);
}

static bool read_section(const Section *section, const char *scratch, Patch *patch, GError **error)
{
    g_autofree char *path = find_target(section);
    if (!path)
        return error_fail(error, "it changes %s, which is not here", section->old_name);
    if (patch_find(patch, path))
        return error_fail(error, "it changes %s twice; make one diff of all the changes", section->new_name);
    g_autoptr(GBytes) before = file_read(path, NULL), nothing = g_bytes_new(NULL, 0);
    g_autofree char *input = g_build_filename(scratch, "before", NULL),
                    *output = g_build_filename(scratch, "after", NULL);
    g_autofree char *hunks = g_build_filename(scratch, "hunks", NULL);
    if (!file_write_bytes(input, before ? before : nothing, error) ||
        !file_write(hunks, section->hunks->str, -1, error))
        return false;
    g_autoptr(Outcome) exact = run_patch(scratch, true, error);
    g_autoptr(Outcome) converted = exact && exact->status ? run_patch(scratch, false, error) : NULL;
    if (!exact || (exact->status && !converted))
        return false;
    if (converted && converted->status)
        return error_fail(error, "it does not apply to %s, or is applied already", section->new_name);
    g_autoptr(GBytes) after = file_read(output, error);
    patch_add(patch, path, before, strcmp(section->new_name, "/dev/null") == 0 ? NULL : after);
    return after != NULL;
}

Patch *diff_read(const char *path, GError **error)
{
    g_autoptr(GBytes) text = file_read(strcmp(path, "-") == 0 ? "/dev/stdin" : path, error);
    g_autofree char *scratch = text ? scratch_make(NULL, error) : NULL;
    if (!scratch)
        return NULL;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Patch) patch = patch_new();
    GPtrArray *sections = split_sections(arena, g_bytes_get_data(text, NULL));
    bool read =
        sections->len || error_fail(error, "it holds no unified diff, as `diff -u' or `git diff' writes");
    EACH (const Section, section, sections)
        read = read && read_section(section, scratch, patch, error);
    scratch_remove(scratch);
    if (!read)
        g_prefix_error(error, "%s: ", path);
    return read ? g_steal_pointer(&patch) : NULL;
}
