#include "trial/measurements.h"

#include "base/each.h"
#include "base/file.h"
#include "base/store.h"

#include <jansson.h>
#include <math.h>

enum { FORMAT_VERSION = 1 };

static const struct {
    const char *code, *text;
} VERDICTS[VERDICT_COUNT] = {
    [VERDICT_KEPT] = {"kept", "kept"},
    [VERDICT_DOUBTFUL] = {"doubtful", "not tried: doubtful"},
    [VERDICT_TOO_SMALL] = {"too-small", "dropped: too small"},
    [VERDICT_BEATEN] = {"beaten", "dropped: another is better"},
    [VERDICT_NO_BUILD] = {"no-build", "dropped: does not build"},
    [VERDICT_DIFFERS] = {"differs", "dropped: results differ"},
    [VERDICT_RACE] = {"race", "dropped: race"},
    [VERDICT_NO_FASTER] = {"no-faster", "dropped: no faster"},
    [VERDICT_INCONCLUSIVE] = {"inconclusive", "dropped: inconclusive"},
    [VERDICT_NO_TIME] = {"no-time", "not tried: out of budget"},
    [VERDICT_UNCHECKED] = {"unchecked", "dropped: no result depends on it"},
};

static const char *verdict_code(Ruling verdict)
{
    return VERDICTS[verdict].code;
}

const char *verdict_text(Ruling verdict)
{
    return VERDICTS[verdict].text;
}

Measurements *measurements_new(void)
{
    Arena *arena = arena_new();
    Measurements *measurements = ARENA_NEW(arena, Measurements);
    *measurements =
        (Measurements){.arena = arena, .suggestions = arena_list(arena), .notes = arena_list(arena)};
    return measurements;
}

void measurements_free(Measurements *measurements)
{
    arena_free(measurements->arena);
}

const Measurement *measurements_find(const Measurements *measurements, const char *id)
{
    EACH (const Measurement, measurement, measurements->suggestions)
        if (strcmp(measurement->id, id) == 0)
            return measurement;
    return NULL;
}

/* ---- One table for each record serves both writing and reading. ---- */

typedef enum { END, TEXT, INTEGER, REAL, BOOLEAN, SPEEDUP, VERDICT } FieldKind;

typedef struct {
    const char *name;
    FieldKind kind;
    size_t offset;
} Field;

#define FIELD(Record, name, kind)           \
    {                                       \
#name, kind, offsetof(Record, name) \
    }

static const Field SPEEDUP_FIELDS[] = {
    FIELD(Speedup, ratio, REAL),
    FIELD(Speedup, low, REAL),
    FIELD(Speedup, high, REAL),
    FIELD(Speedup, rounds, INTEGER),
    {0},
};

static const Field SUGGESTION_FIELDS[] = {
    FIELD(Measurement, id, TEXT),
    FIELD(Measurement, file, TEXT),
    FIELD(Measurement, line, INTEGER),
    FIELD(Measurement, function, TEXT),
    FIELD(Measurement, kind, TEXT),
    FIELD(Measurement, construct, TEXT),
    FIELD(Measurement, evidence, TEXT),
    FIELD(Measurement, share, REAL),
    FIELD(Measurement, raw_found, INTEGER),
    FIELD(Measurement, raw_resolved, INTEGER),
    FIELD(Measurement, predicted_local, REAL),
    FIELD(Measurement, predicted_whole, REAL),
    FIELD(Measurement, local, SPEEDUP),
    FIELD(Measurement, whole, SPEEDUP),
    FIELD(Measurement, verdict, VERDICT),
    FIELD(Measurement, detail, TEXT),
    FIELD(Measurement, settings, TEXT),
    FIELD(Measurement, unseen, BOOLEAN),
    {0},
};

static const Field WHOLE_FIELDS[] = {
    FIELD(Measurements, threads, INTEGER),      FIELD(Measurements, whole, SPEEDUP),
    FIELD(Measurements, predicted, REAL),       FIELD(Measurements, original_seconds, REAL),
    FIELD(Measurements, patched_seconds, REAL), FIELD(Measurements, verified, BOOLEAN),
    FIELD(Measurements, seconds, REAL),         {0},
};

/* Release 0.1.0 wrote none of these. */
static const Field PLANNED_FIELDS[] = {
    FIELD(Measurements, planned_threads, INTEGER),
    FIELD(Measurements, planned_speedup, REAL),
    {0},
};

static json_t *write_text(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

static json_t *write_record(const Field *fields, const void *record);

static json_t *write_field(FieldKind kind, const void *value)
{
    switch (kind) {
    case TEXT:
        return write_text(*(const char *const *)value);
    case INTEGER:
        return json_integer(*(const int *)value);
    case REAL:
        return isfinite(*(const double *)value) ? json_real(*(const double *)value) : json_null();
    case BOOLEAN:
        return json_boolean(*(const bool *)value);
    case SPEEDUP:
        return ((const Speedup *)value)->rounds ? write_record(SPEEDUP_FIELDS, value) : json_null();
    default:
        return json_string(verdict_code(*(const Ruling *)value));
    }
}

static json_t *write_record(const Field *fields, const void *record)
{
    json_t *object = json_object();
    for (const Field *field = fields; field->kind != END; field++)
        json_object_set_new(object, field->name,
                            write_field(field->kind, (const char *)record + field->offset));
    return object;
}

bool measurements_save(const Measurements *measurements, const char *store, GError **error)
{
    json_t *suggestions = json_array(), *notes = json_array();
    EACH (const Measurement, measurement, measurements->suggestions)
        json_array_append_new(suggestions, write_record(SUGGESTION_FIELDS, measurement));
    EACH (const char, note, measurements->notes)
        json_array_append_new(notes, write_text(note));
    json_auto_t *root = json_pack("{si}", "version", FORMAT_VERSION);
    json_object_update_new(root, write_record(WHOLE_FIELDS, measurements));
    json_object_update_new(root, write_record(PLANNED_FIELDS, measurements));
    json_object_set_new(root, "notes", notes);
    json_object_set_new(root, "suggestions", suggestions);
    g_autofree char *text = json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(5));
    g_autofree char *line = g_strconcat(text, "\n", NULL),
                    *path = g_build_filename(store, STORE_MEASUREMENTS, NULL);
    return file_write(path, line, -1, error);
}

static bool read_record(Arena *arena, const Field *fields, const json_t *object, void *record);

static bool read_field(Arena *arena, FieldKind kind, const json_t *json, void *value)
{
    switch (kind) {
    case TEXT:
        *(const char **)value = arena_strdup(arena, json_string_value(json));
        return json_is_string(json) || json_is_null(json);
    case INTEGER:
        *(int *)value = (int)json_integer_value(json);
        return json_is_integer(json);
    case REAL:
        *(double *)value = json_number_value(json);
        return json_is_number(json) || json_is_null(json);
    case BOOLEAN:
        *(bool *)value = json_is_true(json);
        return json_is_boolean(json);
    case SPEEDUP:
        return json_is_null(json) || read_record(arena, SPEEDUP_FIELDS, json, value);
    default:
        for (Ruling verdict = 0; verdict < VERDICT_COUNT; verdict++) {
            *(Ruling *)value = verdict;
            if (g_strcmp0(json_string_value(json), verdict_code(verdict)) == 0)
                return true;
        }
        return false;
    }
}

static bool read_record(Arena *arena, const Field *fields, const json_t *object, void *record)
{
    for (const Field *field = fields; field->kind != END; field++)
        if (!read_field(arena, field->kind, json_object_get(object, field->name),
                        (char *)record + field->offset))
            return false;
    return true;
}

static bool read_all(const json_t *root, Measurements *measurements)
{
    Arena *arena = measurements->arena;
    size_t i;
    json_t *item;
    json_array_foreach (json_object_get(root, "notes"), i, item)
        if (json_is_string(item))
            g_ptr_array_add(measurements->notes, arena_strdup(arena, json_string_value(item)));
    json_array_foreach (json_object_get(root, "suggestions"), i, item) {
        Measurement *one = ARENA_NEW(arena, Measurement);
        if (!read_record(arena, SUGGESTION_FIELDS, item, one) || !one->id || !one->file || !one->function ||
            !one->kind || !one->construct || !one->evidence)
            return false;
        g_ptr_array_add(measurements->suggestions, one);
    }
    return json_integer_value(json_object_get(root, "version")) == FORMAT_VERSION &&
           read_record(arena, WHOLE_FIELDS, root, measurements) &&
           (!json_object_get(root, PLANNED_FIELDS[0].name) ||
            read_record(arena, PLANNED_FIELDS, root, measurements));
}

Measurements *measurements_load(const char *store, GError **error)
{
    g_autofree char *path = g_build_filename(store, STORE_MEASUREMENTS, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return NULL;
    json_auto_t *root = json_load_file(path, 0, NULL);
    g_autoptr(Measurements) measurements = measurements_new();
    if (read_all(root, measurements))
        return g_steal_pointer(&measurements);
    (void)error_fail(error, "%s is damaged, or of another version of cutask; run `parrewrite auto' again",
                     path);
    return NULL;
}
