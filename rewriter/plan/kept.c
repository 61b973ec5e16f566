/* The file starts with a digest of the key and of the rest of the file. The key is all that an analysis is
 * made from, as far as that is known before it starts. The files that libclang then read follow with their
 * stamps, and after them the outlines. */
#include "plan/kept.h"

#include "base/each.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/store.h"
#include "source/trees.h"

enum { DIGEST_LENGTH = 32 };

typedef struct {
    const char *name;
    GBytes *bytes; /* a file's stamp, or an outline */
} Entry;

struct Kept {
    Arena *arena;
    Sources *sources;
    const char *path, *key;
    GPtrArray *stamps, *outlines; /* Entry */
    GHashTable *stamped;          /* the names in `stamps` */
    GHashTable *by_name;          /* to the Entry of an outline */
    bool has_news;
};

static void add_stamp(GString *key, const char *path)
{
    g_autofree char *stamp = file_stamp(path);
    g_string_append_printf(key, "%s %s\n", path, stamp);
}

static const char *key_of(const Plan *plan, const Project *project, const char *effects)
{
    static const char *const settings[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};
    const PlanOptions *options = &plan->options;
    GString *key = arena_text(plan->arena);
    add_stamp(key, "/proc/self/exe");
    g_string_append_printf(key, "%s\n%s\n%s\n%d %d %d\n", sources_parser(), plan->program->digest,
                           project_digest(project), options->threads, options->exact_fp, options->reorder_fp);
    g_string_append(key, options->reseed ? "reseed\n" : "");
    for (Limit which = 0; which < LIMIT_COUNT; which++)
        g_string_append_printf(key, "%d ", limit(which));
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        g_string_append_printf(key, "%s\n", g_getenv(settings[i]) ? g_getenv(settings[i]) : "");
    EACH (ProgramFile, file, plan->program->files)
        add_stamp(key, file->path);
    g_string_append(key, effects ? effects : "");
    return key->str;
}

static char *digest_of(const Kept *kept, GBytes *body)
{
    return g_compute_hmac_for_data(G_CHECKSUM_MD5, (const guchar *)kept->key, strlen(kept->key),
                                   g_bytes_get_data(body, NULL), g_bytes_get_size(body));
}

static void code_entry(Codec *codec, void *element)
{
    Entry *entry = element;
    codec_text(codec, &entry->name);
    codec_bytes(codec, &entry->bytes);
}

static void code_entries(Codec *codec, GPtrArray **entries)
{
    codec_list(codec, entries, sizeof(Entry), code_entry);
}

static GBytes *bytes_of_stamp(Arena *arena, const char *stamp)
{
    return arena_keep(arena, g_bytes_new(stamp, strlen(stamp)), (GDestroyNotify)g_bytes_unref);
}

static bool are_fresh(Arena *arena, const GPtrArray *stamps)
{
    EACH (Entry, entry, stamps) {
        g_autofree char *stamp = file_stamp(entry->name);
        if (!g_bytes_equal(entry->bytes, bytes_of_stamp(arena, stamp)))
            return false;
    }
    return true;
}

static void load(Kept *kept)
{
    g_autoptr(GBytes) bytes =
        g_file_test(kept->path, G_FILE_TEST_IS_REGULAR) ? file_read(kept->path, NULL) : NULL;
    if (!bytes || g_bytes_get_size(bytes) <= DIGEST_LENGTH)
        return;
    g_autoptr(GBytes) body =
        g_bytes_new_from_bytes(bytes, DIGEST_LENGTH, g_bytes_get_size(bytes) - DIGEST_LENGTH);
    g_autofree char *digest = digest_of(kept, body);
    if (memcmp(digest, g_bytes_get_data(bytes, NULL), DIGEST_LENGTH) != 0)
        return;
    Codec codec = codec_reader(body, kept->arena, NULL);
    code_entries(&codec, &kept->stamps);
    code_entries(&codec, &kept->outlines);
    EACH (Entry, entry, kept->stamps)
        g_hash_table_add(kept->stamped, (char *)entry->name);
    EACH (Entry, entry, kept->outlines)
        g_hash_table_insert(kept->by_name, (char *)entry->name, entry);
    if (!are_fresh(kept->arena, kept->stamps))
        kept_clear(kept);
}

static GHashTable *new_table(Arena *arena)
{
    return arena_keep(arena, g_hash_table_new(g_str_hash, g_str_equal), (GDestroyNotify)g_hash_table_unref);
}

Kept *kept_open(const Plan *plan, const Project *project, const char *effects)
{
    Arena *arena = plan->arena;
    Kept *kept = ARENA_NEW(arena, Kept);
    *kept = (Kept){.arena = arena,
                   .sources = plan->sources,
                   .path = arena_printf(arena, "%s/" STORE_ANALYSIS, plan->options.store),
                   .key = key_of(plan, project, effects)};
    kept_clear(kept);
    load(kept);
    return kept;
}

void kept_clear(Kept *kept)
{
    kept->stamps = arena_list(kept->arena);
    kept->outlines = arena_list(kept->arena);
    kept->stamped = new_table(kept->arena);
    kept->by_name = new_table(kept->arena);
}

/* A file that is cut short by a crash fails its digest, so nothing waits for the disk. */
void kept_save(Kept *kept)
{
    if (!kept->has_news)
        return;
    kept->has_news = false;
    Codec codec = codec_writer(NULL);
    code_entries(&codec, &kept->stamps);
    code_entries(&codec, &kept->outlines);
    g_autoptr(GBytes) body = codec_finish(&codec);
    g_autofree char *digest = digest_of(kept, body);
    g_autoptr(GString) text = g_string_new(digest);
    g_string_append_len(text, g_bytes_get_data(body, NULL), (gssize)g_bytes_get_size(body));
    g_file_set_contents_full(kept->path, text->str, (gssize)text->len, G_FILE_SET_CONTENTS_CONSISTENT, 0666,
                             NULL);
}

GBytes *kept_find(const Kept *kept, const char *name)
{
    const Entry *entry = g_hash_table_lookup(kept->by_name, name);
    return entry ? entry->bytes : NULL;
}

static Entry *new_entry(Arena *arena, const char *name, GBytes *bytes)
{
    Entry *entry = ARENA_NEW(arena, Entry);
    *entry = (Entry){arena_strdup(arena, name), bytes};
    return entry;
}

GBytes *kept_pack(Kept *kept, GBytes *outline)
{
    GPtrArray *stamps = arena_list(kept->arena);
    GHashTableIter each;
    g_hash_table_iter_init(&each, sources_stamps(kept->sources));
    for (gpointer path, stamp; g_hash_table_iter_next(&each, &path, &stamp);)
        if (g_hash_table_add(kept->stamped, path))
            g_ptr_array_add(stamps, new_entry(kept->arena, path, bytes_of_stamp(kept->arena, stamp)));
    Codec codec = codec_writer(NULL);
    code_entries(&codec, &stamps);
    codec_bytes(&codec, &outline);
    return codec_finish(&codec);
}

void kept_add(Kept *kept, const char *name, GBytes *packed)
{
    Codec codec = codec_reader(packed, kept->arena, NULL);
    GPtrArray *stamps = NULL;
    code_entries(&codec, &stamps);
    g_ptr_array_extend(kept->stamps, stamps, NULL, NULL);
    Entry *entry = new_entry(kept->arena, name, NULL);
    codec_bytes(&codec, &entry->bytes);
    g_ptr_array_add(kept->outlines, entry);
    g_hash_table_insert(kept->by_name, (char *)entry->name, entry);
    kept->has_news = true;
}
