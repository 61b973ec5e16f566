/* The plan as SARIF 2.1.0. A suggestion is a result with a fix, and a blocked region one with related
 * locations. The rules are the kinds of suggestion and the codes of the reasons. */
#include "base/each.h"
#include "base/file.h"
#include "report/fingerprint.h"
#include "report/advice.h"
#include "report/fix.h"
#include "report/json.h"
#include "report/writers.h"

static const char SCHEMA[] = "https://json.schemastore.org/sarif-2.1.0.json";
static const char ROOT[] = "SRCROOT";

typedef struct {
    const Report *report;
    const char *root;         /* of the repository, or else the current directory */
    GHashTable *fingerprints; /* of each ProgramFile's lines */
} Log;

/* Code scanning looks for each path below the repository's root. */
static const char *root_of(Arena *arena)
{
    char *here = arena_keep(arena, file_real_path("."), g_free);
    for (char *folder = here; strcmp(folder, "/") != 0;
         folder = arena_keep(arena, g_path_get_dirname(folder), g_free))
        if (g_file_test(arena_printf(arena, "%s/.git", folder), G_FILE_TEST_EXISTS))
            return folder;
    return here;
}

/* Brackets and braces mean links and arguments in a message. */
static json_t *message_of(const char *text)
{
    g_autoptr(GString) escaped = g_string_new(NULL);
    for (; *text; text++) {
        if (*text == '[' || *text == ']')
            g_string_append_c(escaped, '\\');
        if (*text == '{' || *text == '}')
            g_string_append_c(escaped, *text);
        g_string_append_c(escaped, *text);
    }
    return json_pack("{so}", "text", json_of_text(escaped->str));
}

static json_t *artifact_of(const Log *log, const char *path)
{
    const char *below = file_below(log->root, path);
    g_autofree char *escaped = g_uri_escape_string(below ? below : path, "/", FALSE);
    if (below)
        return json_pack("{ss ss}", "uri", escaped, "uriBaseId", ROOT);
    return json_pack("{ss+}", "uri", "file://", escaped);
}

/* SARIF counts characters where GCC counts bytes. */
static int column_after(const char *line, size_t bytes)
{
    gssize before = (gssize)MIN(bytes, strlen(line));
    return (int)(g_utf8_validate(line, before, NULL) ? g_utf8_strlen(line, before) : before) + 1;
}

/* The region runs from the place to the end of its line. */
static json_t *location_of(const Log *log, Place place)
{
    const char *line = excerpt_line(log->report->excerpts, place.file, place.line);
    int number = MAX(place.line, 1), start = line ? column_after(line, (size_t)MAX(place.column - 1, 0)) : 1;
    return json_pack("{s{so s{si si si si}}}", "physicalLocation", "artifactLocation",
                     artifact_of(log, place.file->path), "region", "startLine", number, "startColumn", start,
                     "endLine", number, "endColumn", line ? column_after(line, G_MAXSIZE) : start);
}

/* NULL where the file lacks that line, as after a #line. */
static const char *fingerprint_of(const Log *log, Place place)
{
    GPtrArray *prints = g_hash_table_lookup(log->fingerprints, place.file);
    if (!prints) {
        g_autoptr(GBytes) text = file_read(place.file->path, NULL);
        prints = fingerprint_lines(log->report->arena,
                                   text && g_bytes_get_size(text) ? g_bytes_get_data(text, NULL) : "");
        g_hash_table_insert(log->fingerprints, (gpointer)place.file, prints);
    }
    return place.line >= 1 && (guint)place.line <= prints->len ? prints->pdata[place.line - 1] : NULL;
}

static void add_related(const Log *log, json_t *related, Place place, const char *label)
{
    if (!place.file)
        return;
    json_t *location = location_of(log, place);
    json_object_set_new(location, "id", json_integer((json_int_t)json_array_size(related)));
    json_object_set_new(location, "message", message_of(label));
    json_array_append_new(related, location);
}

static json_t *related_of(const Log *log, const GPtrArray *reasons)
{
    json_t *related = json_array();
    EACH (const Reason, reason, reasons) {
        for (size_t i = 0; i < G_N_ELEMENTS(reason->ends); i++)
            add_related(log, related, reason->ends[i].place,
                        reason->ends[i].label ? reason->ends[i].label : reason->message);
        add_related(log, related, reason->untested, "no run reached this");
    }
    return related;
}

static json_t *replacement_of(const FixHunk *hunk)
{
    json_t *content = NULL;
    if (g_utf8_validate(hunk->added->str, (gssize)hunk->added->len, NULL)) {
        content = json_pack("{ss}", "text", hunk->added->str);
    } else {
        g_autofree char *bytes = g_base64_encode((const guchar *)hunk->added->str, hunk->added->len);
        content = json_pack("{ss}", "binary", bytes);
    }
    return json_pack("{s{si si si si} so}", "deletedRegion", "startLine", hunk->line, "startColumn", 1,
                     "endLine", hunk->line + hunk->removed, "endColumn", 1, "insertedContent", content);
}

static json_t *fix_of(const Log *log, const Suggestion *suggestion, const GPtrArray *files)
{
    json_t *changes = json_array();
    EACH (const FixFile, file, files) {
        json_t *replacements = json_array();
        EACH (const FixHunk, hunk, file->hunks)
            json_array_append_new(replacements, replacement_of(hunk));
        json_array_append_new(changes, json_pack("{so so}", "artifactLocation", artifact_of(log, file->path),
                                                 "replacements", replacements));
    }
    g_autofree char *description =
        g_strdup_printf("Run it as `%s', and build with -fopenmp", suggestion->construct);
    return json_pack("{so so}", "description", message_of(description), "artifactChanges", changes);
}

static const char *rule_of(Arena *arena, SuggestionKind kind)
{
    return arena_printf(arena, "parallel-%s", suggestion_kind_name(kind));
}

static json_t *result_of(const Log *log, const char *rule, Place place, double share, const GString *text,
                         const GPtrArray *reasons)
{
    return json_pack("{ss ss so s[o] so s{ss*} s{sf}}", "ruleId", rule, "level", "note", "message",
                     message_of(text->str), "locations", location_of(log, place), "relatedLocations",
                     related_of(log, reasons), "partialFingerprints", "primaryLocationLineHash",
                     fingerprint_of(log, place), "properties", "share", share);
}

static void append_reasons(GString *text, const GPtrArray *reasons)
{
    EACH (const Reason, reason, reasons)
        g_string_append_printf(text, "%s %s", reason == reasons->pdata[0] ? ":" : ";", reason->message);
}

/* A doubtful suggestion has no fix: an editor would apply it with one click. */
static json_t *suggestion_result(const Log *log, const Suggestion *suggestion, GError **error)
{
    const Report *report = log->report;
    GPtrArray *files = NULL;
    if (suggestion_is_usable(suggestion) && !(files = fix_files(report, suggestion, error)))
        return NULL;
    int threads = report->plan->options.threads;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s of the work %s run as `%s', predicted %.2fx on %s (%s, %s)",
                    report_percent(report->arena, suggestion->share), files ? "can" : "might",
                    suggestion->construct, suggestion_speedup(suggestion, threads),
                    report_count(report->arena, threads, "thread"), suggestion->id,
                    evidence_name(suggestion->evidence));
    append_reasons(text, suggestion->doubts);
    EACH (const Assumption, assumption, suggestion->assumptions)
        g_string_append_printf(text, ". It assumes that %s", assumption->text);
    EACH (const char, note, suggestion->notes)
        g_string_append_printf(text, ". Note: %s", note);
    g_string_append_c(text, '.');
    json_t *result = result_of(log, rule_of(report->arena, suggestion->kind), suggestion->place,
                               suggestion->share, text, suggestion->doubts);
    json_object_set_new(json_object_get(result, "partialFingerprints"), "cutaskId/v1",
                        json_string(suggestion->id));
    if (files && files->len)
        json_object_set_new(result, "fixes", json_pack("[o]", fix_of(log, suggestion, files)));
    return result;
}

static json_t *blocked_result(const Log *log, const Blocked *blocked)
{
    const Report *report = log->report;
    const ReasonKind *kind = reason_kind(((const Reason *)blocked->reasons->pdata[0])->code);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s of the work cannot run as %s", report_percent(report->arena, blocked->share),
                    report_kind_phrase(blocked->kind));
    append_reasons(text, blocked->reasons);
    g_string_append_printf(text, ". %s",
                           advice_for(report->arena, blocked->reasons->pdata[0], blocked->kind));
    return result_of(log, kind->code, blocked->place, blocked->share, text, blocked->reasons);
}

static json_t *rule_new(const char *id, const char *summary, const char *description, const char *help)
{
    return json_pack("{ss so so so s{ss} s{s[s]}}", "id", id, "shortDescription", message_of(summary),
                     "fullDescription", message_of(description), "help", message_of(help),
                     "defaultConfiguration", "level", "note", "properties", "tags", "performance");
}

static json_t *rules(Arena *arena)
{
    json_t *array = json_array();
    for (SuggestionKind kind = KIND_LOOP; kind <= KIND_PIPELINE; kind++) {
        const char *summary = arena_printf(arena, "This code can run as %s.", report_kind_phrase(kind));
        const char *description = arena_printf(
            arena, "%s The message gives the evidence, and what it assumes. No trial has checked the fix.",
            summary);
        json_array_append_new(array, rule_new(rule_of(arena, kind), summary, description,
                                              "Run `parrewrite auto', which builds the patch, compares its "
                                              "results, checks it for races and times it."));
    }
    for (ReasonCode code = 0; code < REASON_COUNT; code++) {
        const ReasonKind *kind = reason_kind(code);
        const char *description = arena_printf(arena, "%s This keeps the code sequential.", kind->summary);
        json_array_append_new(array, rule_new(kind->code, kind->summary, description, kind->advice));
    }
    return array;
}

static json_t *run_of(const Log *log, json_t *results)
{
    g_autofree char *escaped = g_uri_escape_string(log->root, "/", FALSE);
    return json_pack("{s{s{ss ss so}} s{s{ss++}} ss so}", "tool", "driver", "name", "cutask", "version",
                     CUTASK_VERSION, "rules", rules(log->report->arena), "originalUriBaseIds", ROOT, "uri",
                     "file://", escaped, g_str_has_suffix(escaped, "/") ? "" : "/", "columnKind",
                     "unicodeCodePoints", "results", results);
}

bool sarif_suggestions(const Report *report, GString *out, GError **error)
{
    Log log = {report, root_of(report->arena), arena_table(report->arena)};
    json_auto_t *results = json_array();
    EACH (const Suggestion, suggestion, report->plan->suggestions)
        if (report_lists(report, suggestion->share) &&
            json_array_append_new(results, suggestion_result(&log, suggestion, error)) != 0)
            return false;
    EACH (const Blocked, blocked, report->plan->blocked)
        if (report_lists(report, blocked->share) && blocked->place.file && blocked->reasons->len)
            json_array_append_new(results, blocked_result(&log, blocked));
    json_append(out,
                json_pack("{ss ss s[o]}", "$schema", SCHEMA, "version", "2.1.0", "runs",
                          run_of(&log, json_incref(results))),
                JSON_INDENT(2));
    return true;
}
