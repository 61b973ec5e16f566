/* A file as one unit reads it: its bytes, its tokens, its macro calls and the parts that #if skips. */
#include "source/parsed.h"

#include "base/unsaved.h"
#include "base/file.h"
#include "base/text.h"

#include <stdlib.h>

static GArray *kept_array(Arena *arena, size_t element_size)
{
    return arena_keep(arena, g_array_new(FALSE, FALSE, (guint)element_size), (GDestroyNotify)g_array_unref);
}

/* How many elements of a sorted array start before an offset. Each begins with its offset. */
static guint count_before(GArray *array, size_t offset)
{
    size_t size = g_array_get_element_size(array);
    guint low = 0, high = array->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        size_t start;
        memcpy(&start, array->data + middle * size, sizeof start);
        if (start < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* ---- Files ---- */

static const char *name_of(Sources *sources, const char *path)
{
    const ProgramFile *known = g_hash_table_lookup(sources->program_files, path);
    if (known)
        return known->name;
    g_autofree char *here = file_real_path(".");
    return file_shown(here, path);
}

static void find_lines(File *file)
{
    const char *text = file->public.text;
    size_t start = text_mark_length(text), crlf = 0;
    g_array_append_val(file->lines, start);
    for (size_t at = 0; at < file->public.size; at++) {
        crlf += text[at] == '\r' && text[at + 1] == '\n';
        start = at + 1;
        if (text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n'))
            g_array_append_val(file->lines, start);
    }
    file->public.newline = crlf * 2 >= file->lines->len ? "\r\n" : "\n";
}

static File *add_file(Sources *sources, const char *path, const char *text, size_t size)
{
    Arena *arena = sources->arena;
    File *file = ARENA_NEW(arena, File);
    *file = (File){.public = {g_intern_string(path), .size = size, .macros = name_table(arena)},
                   .arena = arena,
                   .sources = sources,
                   .lines = kept_array(arena, sizeof(size_t))};
    file->public.name = name_of(sources, file->public.path);
    file->public.text = memcpy(arena_alloc(arena, size + 1), text ? text : "", size);
    find_lines(file);
    g_hash_table_insert(sources->files, (gpointer)file->public.path, file);
    return file;
}

const File *file_of_path(Sources *sources, const char *path)
{
    const File *file = g_hash_table_lookup(sources->files, path);
    if (file)
        return file;
    g_autoptr(GBytes) bytes = unsaved_read(path, NULL);
    return add_file(sources, path, bytes ? g_bytes_get_data(bytes, NULL) : NULL,
                    bytes ? g_bytes_get_size(bytes) : 0);
}

static const File *load_file(const View *view)
{
    Sources *sources = view->parsed->sources;
    const char *name = clang_text(clang_getFileName(view->handle));
    g_autofree char *real = realpath(name, NULL);
    const char *path = real ? real : name;
    File *file = g_hash_table_lookup(sources->files, path);
    if (!file) {
        size_t size = 0;
        const char *text = clang_getFileContents(view->parsed->tree, view->handle, &size);
        file = add_file(sources, path, text, size);
    }
    file->reader = file->reader ? file->reader : view->parsed->unit;
    return file;
}

guint file_line(const File *file, size_t offset)
{
    return MAX(count_before(file->lines, offset + 1), 1) - 1;
}

size_t file_line_start(const File *file, guint line)
{
    return line < file->lines->len ? g_array_index(file->lines, size_t, line) : file->public.size;
}

const char *source_indent(const SourceFile *public, size_t offset)
{
    const File *file = (const File *)public;
    const char *line = public->text + file_line_start(file, file_line(file, offset));
    size_t length = strspn(line, " \t");
    return memcpy(arena_alloc(file->arena, length + 1), line, length);
}

/* ---- Tokens ---- */

static Span span_of_range(CXSourceRange range)
{
    return (Span){location_offset(clang_getRangeStart(range), NULL),
                  location_offset(clang_getRangeEnd(range), NULL)};
}

/* Whether the white space between two tokens ends a line that no backslash continues. */
static bool ends_line(const char *text, size_t from, size_t to)
{
    bool continued = false;
    for (size_t at = from; at < to; at++) {
        if (text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n')) {
            if (!continued)
                return true;
            continued = false;
        }
        continued |= text[at] == '\\';
    }
    return false;
}

static Word make_word(const View *view, CXToken token, Span span)
{
    const char *text = view->file->public.text;
    /* libclang counts a continuation as part of the token after it. */
    while (text[span.begin] == '\\' && g_ascii_isspace(text[span.begin + 1]))
        span.begin += 1 + strspn(text + span.begin + 1, " \t\r\n");
    size_t length = span.end - MIN(span.begin, span.end);
    g_autofree char *copy = g_strndup(text + span.begin, length);
    return (Word){.public = {span, g_string_chunk_insert_const(view->parsed->sources->words, copy),
                             clang_getTokenKind(token) == CXToken_Identifier}};
}

bool view_skips(const View *view, size_t offset)
{
    guint before = count_before(view->skipped, offset + 1);
    return before > 0 && span_holds(g_array_index(view->skipped, Span, before - 1), offset);
}

static void find_words(View *view)
{
    CXTranslationUnit tree = view->parsed->tree;
    const SourceFile *file = &view->file->public;
    CXSourceRange whole =
        clang_getRange(clang_getLocationForOffset(tree, view->handle, 0),
                       clang_getLocationForOffset(tree, view->handle, (unsigned)file->size));
    CXToken *tokens;
    unsigned count;
    clang_tokenize(tree, whole, &tokens, &count);
    bool fresh_line = true, in_directive = false, after_hash = false;
    for (size_t i = 0, end = 0; i < count; i++) {
        Span span = span_of_range(clang_getTokenExtent(tree, tokens[i]));
        fresh_line |= ends_line(file->text, end, span.begin);
        end = span.end;
        if (clang_getTokenKind(tokens[i]) == CXToken_Comment)
            continue;
        Word word = make_word(view, tokens[i], span);
        view->renumbered |= after_hash && (word_is(&word, "line") || g_ascii_isdigit(*word.public.text));
        after_hash = word.starts_directive = fresh_line && word_is(&word, "#");
        in_directive = word.in_directive = fresh_line ? word.starts_directive : in_directive;
        word.is_code = !in_directive && !view_skips(view, span.begin);
        fresh_line = false;
        g_array_append_val(view->words, word);
    }
    clang_disposeTokens(tree, tokens, count);
    Word last = {.public = {{file->size, file->size}, "", false}, .is_code = true};
    g_array_append_val(view->words, last);
}

static int by_offset(gconstpointer a, gconstpointer b)
{
    size_t left = *(const size_t *)a, right = *(const size_t *)b;
    return (left > right) - (left < right);
}

static void find_skipped(View *view)
{
    CXSourceRangeList *ranges = clang_getSkippedRanges(view->parsed->tree, view->handle);
    for (unsigned i = 0; i < ranges->count; i++) {
        Span span = span_of_range(ranges->ranges[i]);
        g_array_append_val(view->skipped, span);
    }
    clang_disposeSourceRangeList(ranges);
    g_array_sort(view->skipped, by_offset);
}

/* With `#define F G`, the call F(x) is recorded without the arguments that G takes. */
static bool names_function_macro(const View *view, CXCursor definition, int depth)
{
    if (clang_Cursor_isMacroFunctionLike(definition))
        return depth > 0;
    CXToken *tokens;
    unsigned count;
    CXTranslationUnit tree = view->parsed->tree;
    clang_tokenize(tree, clang_getCursorExtent(definition), &tokens, &count);
    const char *last = count > 1 ? clang_text(clang_getTokenSpelling(tree, tokens[count - 1])) : "";
    clang_disposeTokens(tree, tokens, count);
    const GPtrArray *named = g_hash_table_lookup(view->parsed->macros, last);
    return named && depth < 8 &&
           names_function_macro(view, ((const Named *)named->pdata[named->len - 1])->cursor, depth + 1);
}

static void keep_outermost_expansions(View *view)
{
    GArray *expansions = view->expansions;
    g_array_sort(expansions, by_offset);
    guint kept = 0;
    for (size_t i = 0, end = 0; i < expansions->len; i++) {
        Expansion expansion = g_array_index(expansions, Expansion, i);
        if (expansion.span.begin < end)
            continue;
        const Word *next = view_code(view, expansion.span.end);
        if (word_is(next, "(") &&
            names_function_macro(view, clang_getCursorReferenced(expansion.cursor), 0)) {
            const Word *close = view_find(view, next->public.span.end, ")");
            expansion.span.end = close ? close->public.span.end : expansion.span.end;
        }
        end = expansion.span.end;
        g_array_index(expansions, Expansion, kept++) = expansion;
    }
    g_array_set_size(expansions, kept);
}

void view_load(View *view)
{
    if (view->file)
        return;
    view->file = load_file(view);
    macros_note(view);
    view->words = kept_array(view->parsed->arena, sizeof(Word));
    view->mentions = name_table(view->parsed->arena);
    view->groups_by_name = name_table(view->parsed->arena);
    view->skipped = kept_array(view->parsed->arena, sizeof(Span));
    find_skipped(view);
    find_words(view);
    keep_outermost_expansions(view);
}

const Word *view_word(const View *view, size_t offset)
{
    return &g_array_index(view->words, Word, MIN(count_before(view->words, offset), view->words->len - 1));
}

const Word *view_code(const View *view, size_t offset)
{
    const Word *word = view_word(view, offset);
    while (!word->is_code)
        word++;
    return word;
}

const Word *view_code_before(const View *view, size_t offset)
{
    for (guint at = count_before(view->words, offset); at-- > 0;)
        if (g_array_index(view->words, Word, at).is_code)
            return &g_array_index(view->words, Word, at);
    return view_word(view, NOWHERE);
}

const Word *view_find(const View *view, size_t offset, const char *text)
{
    int depth = 0;
    for (const Word *word = view_word(view, offset); *word->public.text && depth >= 0; word++) {
        if (!word->is_code)
            continue;
        if (depth == 0 && word_is(word, text))
            return word;
        depth += (strchr("([{", *word->public.text) != NULL) - (strchr(")]}", *word->public.text) != NULL);
    }
    return NULL;
}

const GPtrArray *view_mentions(const View *view, const char *name)
{
    bool is_listed = g_hash_table_size(view->mentions) > 0;
    for (const Word *word = view_word(view, 0); !is_listed && *word->public.text; word++) {
        if (g_ascii_ispunct(*word->public.text) && !strchr("_$\\", *word->public.text))
            continue;
        GPtrArray *words = g_hash_table_lookup(view->mentions, word->public.text);
        if (!words)
            g_hash_table_insert(view->mentions, (char *)word->public.text,
                                words = arena_list(view->parsed->arena));
        g_ptr_array_add(words, (Word *)word);
    }
    return g_hash_table_lookup(view->mentions, name);
}

bool view_undefines(const View *view, const char *name, size_t offset)
{
    EACH (const Word, word, view_mentions(view, name))
        if (word->in_directive && word_is(word - 1, "undef") && word[-2].starts_directive &&
            word[-2].public.span.begin < offset)
            return true;
    return false;
}

Span view_trim(const View *view, Span span)
{
    size_t begin = view_code(view, span.begin)->public.span.begin;
    if (begin >= span.end)
        return (Span){span.end, span.end};
    return (Span){begin, view_code_before(view, span.end)->public.span.end};
}

/* ---- Extents ---- */

guint view_expansions_before(const View *view, size_t offset)
{
    return count_before(view->expansions, offset);
}

const Expansion *view_expansion(const View *view, size_t offset)
{
    guint before = count_before(view->expansions, offset + 1);
    const Expansion *expansion = before ? &g_array_index(view->expansions, Expansion, before - 1) : NULL;
    return expansion && span_holds(expansion->span, offset) ? expansion : NULL;
}

/* An extent that ends in a macro's argument comes back ending at the start of the macro call. Such an end
 * differs from the plain location at its offset. */
Span view_span(const View *view, CXCursor cursor)
{
    CXSourceRange extent = clang_getCursorExtent(cursor);
    CXSourceLocation end = clang_getRangeEnd(extent);
    CXFile first, last;
    Span span = {location_offset(clang_getRangeStart(extent), &first), location_offset(end, &last)};
    if (!first || !last || !clang_File_isEqual(first, view->handle) ||
        !clang_File_isEqual(last, view->handle))
        return (Span){NOWHERE, NOWHERE};
    const Expansion *expansion = view_expansion(view, span.end);
    if (expansion && (span.end <= span.begin || expansion->span.begin < span.end ||
                      !clang_equalLocations(
                          end, clang_getLocationForOffset(view->parsed->tree, last, (unsigned)span.end))))
        span.end = expansion->span.end;
    span.end = MAX(span.begin, span.end);
    return span;
}
