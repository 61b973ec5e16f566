/* Edits are only recorded. edits_apply sorts those of a file and writes its new text in one pass, and only
 * then decides where a line must be broken, so that edits at one spot share the break. */
#include "source/edits.h"

#include "base/each.h"
#include "base/error.h"
#include "source/breaks.h"
#include "source/scan.h"
#include "source/shield.h"

typedef enum { EDIT_INDENT, EDIT_TEXT, EDIT_LINES_BEFORE, EDIT_LINES_AFTER } EditKind;

/* The last ranks: what belongs to the code at an offset comes after all that is put around it. */
enum { RANK_DIRECTIVE = 3, RANK_PREFIX, RANK_REPLACEMENT };

typedef struct {
    EditKind kind;
    Span span;
    const char *text, *indent;
    int rank;     /* among the edits at one offset; equal ranks keep their order */
    size_t owner; /* of a closing brace: just past the start of its statement; else 0 */
} Edit;

struct Edits {
    Arena *arena;
    GHashTable *files; /* SourceFile to a list of Edit */
};

Edits *edits_new(void)
{
    Arena *arena = arena_new();
    Edits *edits = ARENA_NEW(arena, Edits);
    *edits = (Edits){arena, arena_table(arena)};
    return edits;
}

void edits_free(Edits *edits)
{
    arena_free(edits->arena);
}

static bool is_same(const Edit *a, const Edit *b)
{
    return a->kind == b->kind && a->span.begin == b->span.begin && a->span.end == b->span.end &&
           a->owner == b->owner && strcmp(a->text, b->text) == 0;
}

/* Lines that close the code before an offset must not land below lines that open the code after it, whichever
 * was asked for first. So those, and what follows them, rank later. */
static void add(Edits *edits, const SourceFile *file, Edit edit, bool once)
{
    g_assert(edit.span.begin <= edit.span.end && edit.span.end <= file->size);
    GPtrArray *list = g_hash_table_lookup(edits->files, file);
    if (!list) {
        list = arena_list(edits->arena);
        g_hash_table_insert(edits->files, (gpointer)file, list);
    }
    edit.text = shield_directives(edits->arena, file, edit.text);
    edit.rank = edit.rank                         ? edit.rank
                : edit.span.end > edit.span.begin ? RANK_REPLACEMENT
                : edit.kind == EDIT_LINES_BEFORE  ? 2
                                                  : edit.kind != EDIT_INDENT;
    EACH (const Edit, other, list) {
        if (once && is_same(other, &edit))
            return;
        if (other->span.begin == edit.span.begin && other->rank == 2 && edit.kind == EDIT_TEXT)
            edit.rank = MAX(edit.rank, 2);
    }
    Edit *kept = ARENA_NEW(edits->arena, Edit);
    *kept = edit;
    kept->indent = arena_strdup(edits->arena, edit.indent);
    g_ptr_array_add(list, kept);
}

void edits_replace(Edits *edits, const SourceFile *file, Span span, const char *text)
{
    add(edits, file, (Edit){EDIT_TEXT, span, text, "", 0, 0}, span.end > span.begin);
}

void edits_insert(Edits *edits, const SourceFile *file, size_t offset, const char *text)
{
    edits_replace(edits, file, (Span){offset, offset}, text);
}

void edits_enclose_once(Edits *edits, const SourceFile *file, Span span, const char *before,
                        const char *after)
{
    add(edits, file, (Edit){EDIT_TEXT, {span.begin, span.begin}, before, "", RANK_PREFIX, 0}, true);
    add(edits, file, (Edit){EDIT_TEXT, {span.end, span.end}, after, "", 0, 0}, true);
}

static Edit lines_before(const SourceFile *file, size_t offset, const char *indent, const char *lines)
{
    size_t start = scan_blanks_back(file->text, offset);
    offset = scan_starts_line(file->text, start) ? start : offset;
    return (Edit){EDIT_LINES_BEFORE, {offset, offset}, lines, indent, 0, 0};
}

static Edit lines_after(const SourceFile *file, size_t offset, const char *indent, const char *lines)
{
    size_t end = scan_own_comments(file, offset);
    if (!scan_starts_line(file->text, offset) && (end == file->size || strchr("\r\n", file->text[end])))
        offset = end;
    return (Edit){EDIT_LINES_AFTER, {offset, offset}, lines, indent, 0, 0};
}

void edits_lines_before(Edits *edits, const SourceFile *file, size_t offset, const char *indent,
                        const char *lines)
{
    add(edits, file, lines_before(file, offset, indent, lines), false);
}

void edits_lines_after(Edits *edits, const SourceFile *file, size_t offset, const char *indent,
                       const char *lines)
{
    add(edits, file, lines_after(file, offset, indent, lines), false);
}

void edits_lines_before_once(Edits *edits, const SourceFile *file, size_t offset, const char *indent,
                             const char *lines)
{
    add(edits, file, lines_before(file, offset, indent, lines), true);
}

void edits_lines_after_once(Edits *edits, const SourceFile *file, size_t offset, const char *indent,
                            const char *lines)
{
    add(edits, file, lines_after(file, offset, indent, lines), true);
}

void edits_directive_once(Edits *edits, const SourceFile *file, Span statement, const char *line)
{
    Edit edit = lines_before(file, statement.begin, source_indent(file, statement.begin), line);
    edit.rank = RANK_DIRECTIVE;
    add(edits, file, edit, true);
}

void edits_close_once(Edits *edits, const SourceFile *file, Span statement)
{
    Edit edit = lines_after(file, statement.end, source_indent(file, statement.begin), "}");
    edit.owner = statement.begin + 1;
    add(edits, file, edit, true);
}

void edits_indent(Edits *edits, const SourceFile *file, Span span, const char *step)
{
    const char *text = file->text;
    for (size_t at = scan_blanks_back(text, span.begin); at < span.end; at = scan_next(file, at)) {
        size_t code = at + strspn(text + at, " \t");
        if (scan_starts_line(text, at) && !scan_is_continued(text, at) && text[at] != '#' &&
            code < span.end && !strchr("\r\n", text[code]))
            add(edits, file, (Edit){EDIT_INDENT, {code, code}, step, "", 0, 0}, false);
    }
}

void edits_include(Edits *edits, const SourceFile *file, size_t offset, const char *header)
{
    g_autofree char *name = g_strdup_printf("<%s>", header);
    g_autofree char *line = g_strdup_printf("#include %s", name);
    IncludeSpot spot = scan_include_spot(file, offset, name);
    if (spot.present)
        return;
    if (spot.after_directive)
        edits_lines_after_once(edits, file, spot.offset, "", line);
    else
        edits_lines_before_once(edits, file, spot.offset, "", line);
}

bool edits_are_directives(const Edits *edits)
{
    static const char lines[] = "\\A([ \t]*(#[ \t]*pragma\\b(.*\\\\\n)*.*|/\\*(?s:.*?)\\*/)\n?)*+\\z";
    GHashTableIter files;
    g_hash_table_iter_init(&files, edits->files);
    for (gpointer list; g_hash_table_iter_next(&files, NULL, &list);)
        EACH (const Edit, edit, list)
            if (edit->kind < EDIT_LINES_BEFORE || !g_regex_match_simple(lines, edit->text, G_REGEX_RAW, 0))
                return false;
    return true;
}

char *edits_describe(const Edits *edits)
{
    GString *text = g_string_new(NULL);
    GHashTableIter files;
    g_hash_table_iter_init(&files, edits->files);
    for (gpointer file, list; g_hash_table_iter_next(&files, &file, &list);)
        EACH (const Edit, edit, list)
            g_string_append_printf(text, "in%pfrom%zuto%zu %s\n", file, edit->span.begin, edit->span.end,
                                   edit->text);
    return g_string_free(text, FALSE);
}

/* ---- Writing ---- */

typedef struct {
    GString *text;
    const char *newline;
    const char *owed; /* the last line is a new one and still open: the indent of any code that follows */
} Output;

static void put_raw(Output *output, const char *text, size_t length)
{
    if (output->owed) {
        size_t blanks = MIN(strspn(text, " \t"), length);
        text += blanks;
        length -= blanks;
        if (length && *text != '\r' && *text != '\n')
            g_string_append_printf(output->text, "%s%s", output->newline, output->owed);
        output->owed = length ? NULL : output->owed;
    }
    g_string_append_len(output->text, text, (gssize)length);
}

static void put_text(Output *output, const char *text)
{
    for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
        put_raw(output, text, (size_t)(end - text) - (end > text && end[-1] == '\r'));
        put_raw(output, output->newline, strlen(output->newline));
    }
    put_raw(output, text, strlen(text));
}

/* Leaves the last line open. */
static void put_indented(Output *output, const Edit *edit)
{
    for (const char *line = edit->text; *line;) {
        size_t length = strcspn(line, "\n");
        size_t shown = length - (length && line[length - 1] == '\r');
        if (line != edit->text)
            g_string_append(output->text, output->newline);
        if (shown)
            g_string_append_printf(output->text, "%s%.*s", edit->indent, (int)shown, line);
        line += length + (line[length] == '\n');
    }
}

static void put_lines(Output *output, const Edit *edit)
{
    GString *text = output->text;
    size_t start = scan_blanks_back(text->str, text->len);
    bool fresh = !output->owed && scan_starts_line(text->str, start) && !scan_is_continued(text->str, start);
    g_autofree char *lead = g_strdup(text->str + start);
    if (fresh || edit->kind == EDIT_LINES_BEFORE)
        g_string_truncate(text, start);
    if (!fresh)
        g_string_append(text, output->newline);
    put_indented(output, edit);
    if (fresh)
        g_string_append_printf(text, "%s%s", output->newline, lead);
    output->owed = fresh ? NULL : edit->indent;
}

static int by_position(gconstpointer a, gconstpointer b)
{
    const Edit *left = *(Edit *const *)a, *right = *(Edit *const *)b;
    if (left->span.begin != right->span.begin)
        return left->span.begin < right->span.begin ? -1 : 1;
    return left->rank - right->rank;
}

static bool fail_overlap(const SourceFile *file, size_t offset, GError **error)
{
    int line = 1;
    for (size_t at = 0; at < offset; at++)
        line += file->text[at] == '\n';
    return error_fail(error, "%s:%d: two changes overlap; apply one of them at a time", file->name, line);
}

/* Copies the file's own text. Where that computes with __LINE__, it keeps the numbers that it had. */
static void put_original(Output *output, const SourceFile *file, size_t begin, size_t end)
{
    EACH (const LineUse, use, begin ? source_line_uses(file) : NULL) {
        if (use->offset < begin || use->offset >= end)
            continue;
        g_autofree char *line = g_strdup_printf("#line %d", use->line);
        put_raw(output, file->text + begin, use->offset - begin);
        put_lines(output, &(Edit){EDIT_LINES_BEFORE, {0, 0}, line, source_indent(file, use->offset), 0, 0});
        begin = use->offset;
        break;
    }
    put_raw(output, file->text + begin, end - begin);
}

static bool write_file(Output *output, const SourceFile *file, GPtrArray *list, GError **error)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_copy(list, NULL, NULL);
    g_ptr_array_sort(sorted, by_position);
    size_t done = 0;
    EACH (const Edit, edit, sorted) {
        size_t begin = edit->span.begin;
        if (begin < done && edit->kind == EDIT_INDENT)
            continue;
        /* Lines can follow a statement whose whole line is replaced. */
        if (begin < done && (edit->kind == EDIT_TEXT || begin + strspn(file->text + begin, " \t\r\n") < done))
            return fail_overlap(file, begin, error);
        put_original(output, file, done, MAX(begin, done));
        done = MAX(done, edit->span.end);
        if (edit->kind == EDIT_TEXT || edit->kind == EDIT_INDENT)
            put_text(output, edit->text);
        else if (*edit->text)
            put_lines(output, edit);
    }
    put_original(output, file, done, file->size);
    return true;
}

static void free_edited(gpointer data)
{
    EditedFile *edited = data;
    g_bytes_unref(edited->text);
    g_free(edited);
}

static int by_name(gconstpointer a, gconstpointer b)
{
    return strcmp((*(EditedFile *const *)a)->file->name, (*(EditedFile *const *)b)->file->name);
}

GPtrArray *edits_apply(const Edits *edits, GError **error)
{
    g_autoptr(GPtrArray) result = g_ptr_array_new_with_free_func(free_edited);
    GHashTableIter files;
    g_hash_table_iter_init(&files, edits->files);
    for (gpointer key, list; g_hash_table_iter_next(&files, &key, &list);) {
        const SourceFile *file = key;
        Output output = {g_string_sized_new(file->size), file->newline, NULL};
        bool written = write_file(&output, file, list, error);
        EditedFile *edited = g_new(EditedFile, 1);
        *edited = (EditedFile){file, breaks_apply(file, output.text)};
        g_string_free(output.text, TRUE);
        g_ptr_array_add(result, edited);
        if (!written)
            return NULL;
    }
    g_ptr_array_sort(result, by_name);
    return g_steal_pointer(&result);
}
