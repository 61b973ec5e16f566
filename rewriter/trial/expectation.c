#include "trial/expectation.h"

#include "base/each.h"
#include "base/file.h"
#include "base/gcc.h"
#include "trial/blob.h"
#include "trial/transcript.h"

enum { MOST_SENTENCES = 4 };

/* Standard output, standard error or a file. */
typedef struct {
    const char *key; /* a file's path */
    const char *name;
    const GString *text; /* NULL for a file that is deleted */
    unsigned mode;
} Stream;

typedef struct {
    Stream stream;
    Transcript *transcript; /* one of these two, once some run has given another text */
    Blob *blob;
    bool renamed;  /* its name differs between runs of the original */
    bool optional; /* some do without it */
} Item;

struct Expectation {
    Arena *arena;
    const Setup *setup;
    const Result *result;
    GPtrArray *ignore; /* GRegex */
    GPtrArray *named;  /* char: the paths of --output */
    GPtrArray *items;  /* Item */
    bool further;      /* some runs of the original write further files */
    bool products_vary;
};

/* The streams of another run, beside the items. */
typedef struct {
    GHashTable *partners; /* Stream, by Item */
    GPtrArray *further;   /* Stream: those of no item */
} Pairing;

static void add_stream(Arena *arena, GPtrArray *streams, Stream model)
{
    Stream *stream = ARENA_NEW(arena, Stream);
    *stream = model;
    g_ptr_array_add(streams, stream);
}

static GPtrArray *streams_of(Arena *arena, const Expectation *expectation, const Result *result)
{
    GPtrArray *streams = arena_list(arena);
    add_stream(arena, streams, (Stream){"1", "standard output", result->outcome->out, 0});
    add_stream(arena, streams, (Stream){"2", "standard error", result->outcome->err, 0});
    EACH (const Written, file, result->written)
        if (!file->text || !blob_is_build_product(file->text) ||
            g_ptr_array_find_with_equal_func(expectation->named, file->path, g_str_equal, NULL))
            add_stream(arena, streams, (Stream){file->path, file->name, file->text, file->mode});
    return streams;
}

Expectation *expectation_new(const Setup *setup, Result *first)
{
    Arena *arena = arena_new();
    Expectation *expectation = ARENA_NEW(arena, Expectation);
    *expectation = (Expectation){.arena = arena,
                                 .setup = setup,
                                 .result = arena_keep(arena, first, (GDestroyNotify)result_free),
                                 .ignore = arena_list(arena),
                                 .named = arena_list(arena),
                                 .items = arena_list(arena)};
    for (char **pattern = setup->ignore; pattern && *pattern; pattern++)
        g_ptr_array_add(expectation->ignore, arena_keep(arena, g_regex_new(*pattern, G_REGEX_RAW, 0, NULL),
                                                        (GDestroyNotify)g_regex_unref));
    for (char **output = setup->outputs; output && *output; output++)
        g_ptr_array_add(expectation->named, arena_keep(arena, file_real_path(*output), g_free));
    EACH (const Stream, stream, streams_of(arena, expectation, first)) {
        Item *item = ARENA_NEW(arena, Item);
        item->stream = *stream;
        g_ptr_array_add(expectation->items, item);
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

/* ---- Pairing ---- */

static bool texts_equal(const GString *a, const GString *b)
{
    return a && b ? g_string_equal(a, b) : a == b;
}

static void pair_renamed(const Expectation *expectation, Pairing pairing, bool learning, bool by_text)
{
    EACH (Item, item, expectation->items) {
        if (!item->stream.text || !(learning || item->renamed) ||
            g_hash_table_contains(pairing.partners, item))
            continue;
        EACH (Stream, stream, pairing.further)
            if (stream->text && (!by_text || texts_equal(item->stream.text, stream->text))) {
                g_hash_table_insert(pairing.partners, item, stream);
                g_ptr_array_remove(pairing.further, stream);
                break;
            }
    }
}

/* Files pair by their paths. Those whose names vary then pair by their texts, and last by their order. */
static Pairing pair_up(Arena *arena, const Expectation *expectation, const Result *result, bool learning)
{
    Pairing pairing = {arena_table(arena), arena_list(arena)};
    g_autoptr(GHashTable) items = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (Item, item, expectation->items)
        g_hash_table_insert(items, (char *)item->stream.key, item);
    EACH (Stream, stream, streams_of(arena, expectation, result)) {
        Item *item = g_hash_table_lookup(items, stream->key);
        if (item)
            g_hash_table_insert(pairing.partners, item, stream);
        else
            g_ptr_array_add(pairing.further, stream);
    }
    pair_renamed(expectation, pairing, learning, true);
    pair_renamed(expectation, pairing, learning, false);
    return pairing;
}

/* The text that another run has for an item, where both have one; or NULL. */
static const GString *partner_text(Pairing pairing, const Item *item)
{
    const Stream *partner = g_hash_table_lookup(pairing.partners, item);
    return partner && item->stream.text ? partner->text : NULL;
}

static void open_item(const Expectation *expectation, Item *item)
{
    if (item->blob || item->transcript)
        return;
    if (blob_is_binary(item->stream.text))
        item->blob = blob_new(expectation->arena, item->stream.text);
    else
        item->transcript = transcript_new(expectation->arena, item->stream.text, expectation->ignore);
}

static size_t count_lines(const GString *text)
{
    size_t count = 0;
    for (size_t i = 0; i < text->len; i++)
        count += text->str[i] == '\n';
    return count;
}

bool expectation_is_reached(const Expectation *expectation, const Result *result)
{
    g_autoptr(Arena) arena = arena_new();
    Pairing pairing = pair_up(arena, expectation, result, true);
    EACH (const Item, item, expectation->items) {
        const GString *expected = item->stream.text, *actual = partner_text(pairing, item);
        if (expected &&
            (!actual || (!blob_is_binary(expected) && count_lines(actual) < count_lines(expected))))
            return false;
    }
    return result->outcome->status == expectation->result->outcome->status;
}

/* ---- Object files and programs ---- */

static bool holds(const GString *text, const char *word)
{
    return memmem(text->str, text->len, word, strlen(word)) != NULL;
}

/* Compiled code names its source but not its headers, and a program that a trial links holds the shims. */
static bool may_come_from(const GString *product, const Patch *patch)
{
    EACH (const Change, change, patch->changes) {
        g_autofree char *name = g_path_get_basename(change->path);
        if (code_kind(name) < CODE_C || holds(product, name))
            return true;
    }
    return holds(product, "CUTASK_");
}

/* One that both runs write, otherwise, and that is not compiled from the patch, which may be NULL. */
static const Written *differing_product(const Expectation *expectation, const Result *result,
                                        const Patch *patch)
{
    EACH (const Written, file, result->written) {
        const Written *known =
            file->text && blob_is_code(file->text) ? result_find(expectation->result, file->path) : NULL;
        if (known && !texts_equal(known->text, file->text) && !(patch && may_come_from(file->text, patch)))
            return file;
    }
    return NULL;
}

char *expectation_compare_products(const Expectation *expectation, const Result *result, const Patch *patch)
{
    const Written *file = expectation->products_vary ? NULL : differing_product(expectation, result, patch);
    return file ? g_strdup_printf("%s differs, and is not compiled from a patched file\n"
                                  "    if it may vary, judge results with --check CMD",
                                  file->name)
                : NULL;
}

/* ---- Learning ---- */

static bool raise_flag(bool *flag)
{
    bool news = !*flag;
    *flag = true;
    return news;
}

static bool learn_item(const Expectation *expectation, Item *item, const Stream *partner)
{
    if (!partner || !partner->text != !item->stream.text)
        return raise_flag(&item->optional);
    bool news = strcmp(partner->key, item->stream.key) != 0 && raise_flag(&item->renamed);
    if (texts_equal(item->stream.text, partner->text))
        return news;
    open_item(expectation, item);
    return (item->blob ? blob_learn(item->blob, partner->text)
                       : transcript_learn(item->transcript, partner->text)) ||
           news;
}

bool expectation_learn(Expectation *expectation, const Result *result)
{
    g_autoptr(Arena) arena = arena_new();
    Pairing pairing = pair_up(arena, expectation, result, true);
    bool news = pairing.further->len && raise_flag(&expectation->further);
    news |= differing_product(expectation, result, NULL) && raise_flag(&expectation->products_vary);
    EACH (Item, item, expectation->items)
        news |= learn_item(expectation, item, g_hash_table_lookup(pairing.partners, item));
    return news;
}

bool expectation_learn_rounding(Expectation *expectation, const Result *up, const Result *down)
{
    g_autoptr(Arena) arena = arena_new();
    Pairing raised = pair_up(arena, expectation, up, false),
            lowered = pair_up(arena, expectation, down, false);
    bool any = false;
    EACH (Item, item, expectation->items) {
        const GString *above = partner_text(raised, item), *below = partner_text(lowered, item);
        if (!above || !below ||
            (texts_equal(above, item->stream.text) && texts_equal(below, item->stream.text)))
            continue;
        open_item(expectation, item);
        any |= item->blob ? blob_learn_rounding(item->blob, above, below)
                          : transcript_learn_rounding(item->transcript, above, below);
    }
    return any;
}

static char *item_left_out(const Item *item)
{
    const char *name = item->stream.name;
    char *inside = item->blob         ? blob_left_out(item->blob, name)
                   : item->transcript ? transcript_left_out(item->transcript, name)
                                      : NULL;
    if (inside || !(item->optional || item->renamed))
        return inside;
    return g_strdup_printf(item->optional
                               ? "only some runs of the original change %s, so it may be missing"
                               : "the name of %s differs between runs of the original, and is left out",
                           name);
}

GPtrArray *expectation_left_out(const Expectation *expectation)
{
    GPtrArray *sentences = g_ptr_array_new_with_free_func(g_free);
    EACH (const Item, item, expectation->items) {
        char *sentence = item_left_out(item);
        if (sentence)
            g_ptr_array_add(sentences, sentence);
    }
    guint count = sentences->len;
    if (count > MOST_SENTENCES) {
        g_ptr_array_set_size(sentences, MOST_SENTENCES - 1);
        g_ptr_array_add(sentences, g_strdup_printf("parts of %u more files are left out likewise",
                                                   count - sentences->len));
    }
    if (expectation->products_vary)
        g_ptr_array_add(sentences,
                        g_strdup("object files differ between runs of the original, and are left out"));
    if (expectation->further)
        g_ptr_array_add(sentences,
                        g_strdup("some runs of the original write further files, which are left out"));
    return sentences;
}

bool expectation_has_content(const Expectation *expectation)
{
    EACH (const Item, item, expectation->items)
        if (item->stream.text && item->stream.text->len)
            return true;
    return false;
}

bool expectation_hides_work(const Expectation *expectation, const Result *idle)
{
    g_autoptr(Arena) arena = arena_new();
    Pairing pairing = pair_up(arena, expectation, idle, false);
    EACH (const Item, item, expectation->items) {
        const GString *text = partner_text(pairing, item);
        if (text && item->blob && blob_hides_work(item->blob, text))
            return true;
        if (text && item->transcript && transcript_hides_work(item->transcript, text))
            return true;
    }
    return false;
}

/* ---- Comparing ---- */

static char *describe_lone(const Stream *stream, const char *program)
{
    return g_strdup_printf("only the %s program %s %s", program, stream->text ? "writes" : "deletes",
                           stream->name);
}

/* Binary data may hold lines of text, for which the user's options still count. */
static bool agrees_as_text(const Expectation *expectation, const Item *item, const GString *text)
{
    const Tolerance *given = &expectation->setup->tolerance;
    if (!expectation->ignore->len && !given->given)
        return false;
    g_autoptr(Arena) arena = arena_new();
    g_autofree char *difference =
        transcript_compare(transcript_new(arena, item->stream.text, expectation->ignore), text,
                           item->stream.name, given, LEEWAY_NONE);
    return !difference;
}

static char *compare_item(const Expectation *expectation, Item *item, const Stream *partner, Leeway leeway)
{
    const Stream *stream = &item->stream;
    if (!partner || !partner->text != !stream->text)
        return item->optional ? NULL : describe_lone(stream, "original");
    if (stream->text && stream->mode != partner->mode)
        return g_strdup_printf("%s has the mode %03o in the original, and %03o when patched", stream->name,
                               stream->mode, partner->mode);
    if (texts_equal(stream->text, partner->text))
        return NULL;
    open_item(expectation, item);
    if (item->transcript)
        return transcript_compare(item->transcript, partner->text, stream->name,
                                  &expectation->setup->tolerance, leeway);
    return agrees_as_text(expectation, item, partner->text)
               ? NULL
               : blob_compare(item->blob, partner->text, stream->name, leeway);
}

char *expectation_compare(const Expectation *expectation, const Result *result, Leeway leeway)
{
    int status = expectation->result->outcome->status;
    if (result->outcome->status != status) {
        g_autofree char *ending = outcome_describe(result->outcome);
        return g_strdup_printf("the original exits with status %d, but the patched program %s", status,
                               ending);
    }
    g_autoptr(Arena) arena = arena_new();
    Pairing pairing = pair_up(arena, expectation, result, false);
    EACH (Item, item, expectation->items) {
        char *difference =
            compare_item(expectation, item, g_hash_table_lookup(pairing.partners, item), leeway);
        if (difference)
            return difference;
    }
    return pairing.further->len && !expectation->further ? describe_lone(pairing.further->pdata[0], "patched")
                                                         : NULL;
}
