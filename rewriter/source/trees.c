/* Which syntax trees are in memory. A tree takes megabytes, so those that were used longest ago are freed,
 * and parsed again if need be. */
#include "source/trees.h"

#include "base/file.h"
#include "source/parsed.h"

/* Of the trees that have lent no Definition. No function of source/ uses as many as the fewest at once. */
enum { FEWEST_TREES = 4, MOST_TREES = 16, MOST_BYTES = 256 << 20 };

static void free_parsed(gpointer parsed)
{
    arena_free(((Parsed *)parsed)->arena);
}

Sources *sources_new(const Program *program)
{
    Arena *arena = arena_new();
    Sources *sources = ARENA_NEW(arena, Sources);
    *sources = (Sources){
        .arena = arena,
        .program = program,
        .index = arena_keep(arena, clang_createIndex(0, 0), clang_disposeIndex),
        .headers = name_table(arena),
        .units = g_hash_table_new_full(NULL, NULL, NULL, free_parsed),
        .stamps = name_table(arena),
        .words = arena_keep(arena, g_string_chunk_new(1 << 14), (GDestroyNotify)g_string_chunk_free),
        .files = name_table(arena),
        .program_files = name_table(arena),
        .refusals = arena_table(arena),
        .traces = arena_table(arena),
        .macros = name_table(arena),
        .dimensions = arena_table(arena),
    };
    EACH (ProgramFile, file, program->files)
        g_hash_table_insert(sources->program_files, (gpointer)file->path, file);
    return sources;
}

void sources_free(Sources *sources)
{
    g_hash_table_unref(sources->units);
    arena_free(sources->arena);
}

static void end_loan(G_GNUC_UNUSED gpointer unit, gpointer value, gpointer holds)
{
    Parsed *parsed = value;
    parsed->is_held |= parsed->is_lent && holds;
    parsed->is_lent = false;
}

void sources_hold(Sources *sources)
{
    g_hash_table_foreach(sources->units, end_loan, GINT_TO_POINTER(true));
}

void sources_let_go(Sources *sources)
{
    g_hash_table_foreach(sources->units, end_loan, GINT_TO_POINTER(false));
}

/* NULL where there is room for one more. */
static const Parsed *find_surplus(const Sources *sources)
{
    const Parsed *oldest = NULL;
    size_t count = 0, bytes = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, sources->units);
    for (gpointer value; g_hash_table_iter_next(&each, NULL, &value);) {
        const Parsed *parsed = value;
        if (parsed->is_lent || parsed->is_held)
            continue;
        count++;
        bytes += parsed->bytes;
        oldest = oldest && oldest->last_use < parsed->last_use ? oldest : parsed;
    }
    return count >= MOST_TREES || (count >= FEWEST_TREES && bytes > MOST_BYTES) ? oldest : NULL;
}

static size_t size_of(CXTranslationUnit tree)
{
    CXTUResourceUsage usage = clang_getCXTUResourceUsage(tree);
    size_t bytes = 0;
    for (unsigned i = 0; i < usage.numEntries; i++)
        bytes += usage.entries[i].amount;
    clang_disposeCXTUResourceUsage(usage);
    return bytes;
}

static void stamp_file(CXFile file, G_GNUC_UNUSED CXSourceLocation *stack, G_GNUC_UNUSED unsigned depth,
                       CXClientData data)
{
    Sources *sources = data;
    const char *path = clang_text(clang_getFileName(file));
    if (!g_hash_table_contains(sources->stamps, path))
        g_hash_table_insert(sources->stamps, (char *)path,
                            arena_keep(sources->arena, file_stamp(path), g_free));
}

Parsed *parsed_unit(Sources *sources, const Unit *unit)
{
    Parsed *parsed = g_hash_table_lookup(sources->units, unit);
    if (!parsed) {
        for (const Parsed *surplus; (surplus = find_surplus(sources));)
            g_hash_table_remove(sources->units, surplus->unit);
        parsed = parsed_new(sources, unit);
        g_hash_table_insert(sources->units, (gpointer)unit, parsed);
        if (parsed->tree) {
            parsed->bytes = size_of(parsed->tree);
            clang_getInclusions(parsed->tree, stamp_file, sources);
        }
    }
    parsed->last_use = ++sources->clock;
    return parsed;
}

GHashTable *sources_stamps(const Sources *sources)
{
    return sources->stamps;
}

const char *sources_parser(void)
{
    return clang_text(clang_getClangVersion());
}

/* ---- Without a tree ---- */

void source_code_file(Sources *sources, Codec *codec, const SourceFile **file)
{
    const char *path = codec_is_reading(codec) ? NULL : (*file)->path;
    codec_text(codec, &path);
    if (codec_is_reading(codec))
        *file = &file_of_path(sources, path)->public;
}

static void code_lines(Codec *codec, GArray *lines)
{
    guint count = lines->len;
    CODEC_PLAIN(codec, count);
    g_array_set_size(lines, count);
    for (guint i = 0; i < count; i++) {
        BodyLine *line = &g_array_index(lines, BodyLine, i);
        bool repeats = i && line[-1].presumed.path == line->presumed.path;
        CODEC_PLAIN(codec, repeats);
        if (repeats)
            line->presumed.path = line[-1].presumed.path;
        else
            codec_text(codec, &line->presumed.path);
        CODEC_PLAIN(codec, line->presumed.line);
        CODEC_PLAIN(codec, line->first_word);
        CODEC_PLAIN(codec, line->has_code);
    }
}

void source_code_definition(Sources *sources, Codec *codec, const Function *function,
                            const Definition **definition)
{
    Body *body = codec_is_reading(codec) ? ARENA_NEW(codec->arena, Body) : body_of(*definition);
    source_code_file(sources, codec, &body->public.file);
    if (codec_is_reading(codec)) {
        body->public.function = function;
        body->file = (const File *)body->public.file;
        body->lines = arena_keep(codec->arena, g_array_new(FALSE, TRUE, sizeof(BodyLine)),
                                 (GDestroyNotify)g_array_unref);
    }
    CODEC_PLAIN(codec, body->public.span);
    CODEC_PLAIN(codec, body->public.cxx);
    CODEC_PLAIN(codec, body->renumbered);
    CODEC_PLAIN(codec, body->first_line);
    code_lines(codec, body->lines);
    *definition = &body->public;
}
