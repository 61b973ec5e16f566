/* The plan as JSON. docs/report.schema.json describes every field. */
#include "report/json.h"

#include "base/each.h"
#include "report/advice.h"
#include "report/prediction.h"
#include "report/writers.h"

enum { REAL_DIGITS = 6 };

json_t *json_of_texts(const GPtrArray *texts)
{
    json_t *array = json_array();
    EACH (const char, text, texts)
        json_array_append_new(array, json_of_text(text));
    return array;
}

json_t *json_of_place(Place place)
{
    if (!place.file)
        return json_null();
    return json_pack("{so si si}", "file", json_of_text(place.file->name), "line", place.line, "column",
                     place.column);
}

json_t *json_of_region(const Function *function, Place place, double share, json_t *fields)
{
    json_t *region = json_pack("{so si si so sf}", "file", json_of_text(place.file ? place.file->name : ""),
                               "line", place.line, "column", place.column, "function",
                               json_of_text(function->name), "share", CLAMP(share, 0.0, 1.0));
    json_object_update_new(region, fields);
    return region;
}

static int append_bytes(const char *bytes, size_t size, void *out)
{
    g_string_append_len(out, bytes, (gssize)size);
    return 0;
}

void json_append(GString *out, json_t *value, size_t flags)
{
    json_dump_callback(value, append_bytes, out, flags | JSON_REAL_PRECISION(REAL_DIGITS));
    g_string_append_c(out, '\n');
    json_decref(value);
}

bool json_append_view(GString *out, json_t *fields)
{
    json_t *view = json_pack("{si}", "version", REPORT_VERSION);
    json_object_update_new(view, fields);
    json_append(out, view, JSON_INDENT(2));
    return true;
}

static json_t *end_of(const ReasonEnd *end)
{
    json_t *calls = json_array(), *object = json_of_place(end->place);
    EACH (const Stmt, call, end->calls)
        json_array_append_new(calls, json_pack("{so so}", "callee", json_of_text(call->callee_name), "at",
                                               json_of_place(call->place)));
    json_object_set_new(object, "label", json_of_text(end->label));
    json_object_set_new(object, "calls", calls);
    return object;
}

static json_t *reason_of(const Reason *reason, SuggestionKind tried)
{
    g_autoptr(Arena) arena = arena_new();
    json_t *ends = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(reason->ends); i++)
        if (reason->ends[i].place.file)
            json_array_append_new(ends, end_of(&reason->ends[i]));
    const ReasonKind *kind = reason_kind(reason->code);
    return json_pack("{ss so so sb sb so so so}", "code", kind->code, "message",
                     json_of_text(reason->message), "variable", json_of_text(reason->variable), "blocks",
                     reason->blocks, "seen", reason->dependence != NULL, "ends", ends, "untested",
                     json_of_place(reason->untested), "advice",
                     json_of_text(advice_for(arena, reason, tried)));
}

static json_t *reasons_of(const GPtrArray *reasons, SuggestionKind tried)
{
    json_t *array = json_array();
    EACH (const Reason, reason, reasons)
        json_array_append_new(array, reason_of(reason, tried));
    return array;
}

static json_t *part_of(const Part *part, const GPtrArray *parts)
{
    json_t *after = json_array(), *lines = json_array();
    guint index = 0;
    EACH (const Part, earlier, part->after)
        if (g_ptr_array_find((GPtrArray *)parts, earlier, &index))
            json_array_append_new(after, json_integer(index));
    EACH (const Syntax, statement, part->statements)
        json_array_append_new(
            lines, json_pack("[ii]", source_place(statement->definition, statement->span.begin).line,
                             source_place(statement->definition, statement->span.end - 1).line));
    return json_pack("{so so sf sb so so}", "label", json_of_text(part->label), "lines", lines, "share",
                     part_share(part, parts), "replicated", part->replicated, "after", after, "receives",
                     json_of_texts(part->receives));
}

static json_t *parts_of(const GPtrArray *parts)
{
    json_t *array = json_array();
    EACH (const Part, part, parts)
        json_array_append_new(array, part_of(part, parts));
    return array;
}

static json_t *speedups_of(const Suggestion *suggestion)
{
    json_t *array = json_array();
    for (int i = 0; i < PREDICTION_COUNTS; i++) {
        int threads = prediction_threads[i];
        json_array_append_new(array,
                              json_pack("{si sf sf}", "threads", threads, "local",
                                        suggestion_speedup(suggestion, threads), "program",
                                        prediction_from_saving(suggestion_saving(suggestion, threads))));
    }
    return array;
}

static json_t *knobs_of(const Suggestion *suggestion)
{
    json_t *object = json_object();
    EACH (const Knob, knob, suggestion->knobs)
        json_object_set_new(object, knob->name, json_of_texts(knob->values));
    return object;
}

json_t *json_of_suggestion(const Suggestion *suggestion)
{
    json_t *assumptions = json_array(), *guards = json_array();
    EACH (const Condition, guard, suggestion->guards)
        json_array_append_new(guards, json_of_text(guard->text));
    EACH (const Assumption, assumption, suggestion->assumptions)
        json_array_append_new(assumptions, json_of_text(assumption->text));
    json_t *fields = json_pack(
        "{ss ss so ss sb so so so so sb sf sf si si so so so}", "id", suggestion->id, "kind",
        suggestion_kind_name(suggestion->kind), "construct", json_of_text(suggestion->construct), "evidence",
        evidence_name(suggestion->evidence), "assumed", suggestion->assumed, "assumptions", assumptions,
        "guards", guards, "doubts", reasons_of(suggestion->doubts, suggestion->kind), "notes",
        json_of_texts(suggestion->notes), "reorders_fp", suggestion->reorders_fp, "work", suggestion->work,
        "span", suggestion->critical, "raw_found", suggestion->raw_found, "raw_resolved",
        suggestion->raw_resolved, "parts", parts_of(suggestion->parts), "knobs", knobs_of(suggestion),
        "predicted", speedups_of(suggestion));
    return json_of_region(suggestion->function, suggestion->place, suggestion->share, fields);
}

json_t *json_of_blocked(const Blocked *blocked)
{
    return json_of_region(blocked->function, blocked->place, blocked->share,
                          json_pack("{ss so so}", "kind", suggestion_kind_name(blocked->kind), "reasons",
                                    reasons_of(blocked->reasons, blocked->kind), "parts",
                                    parts_of(blocked->parts)));
}

json_t *json_of_prediction(const Plan *plan)
{
    g_autoptr(Arena) arena = arena_new();
    json_t *speedups = json_array();
    for (int i = 0; i < PREDICTION_COUNTS; i++) {
        int threads = prediction_threads[i];
        GPtrArray *chosen = prediction_choose(arena, plan, threads);
        json_t *ids = json_array();
        EACH (const Suggestion, suggestion, chosen)
            json_array_append_new(ids, json_string(suggestion->id));
        json_array_append_new(speedups, json_pack("{si sf so}", "threads", threads, "program",
                                                  prediction_speedup(plan, threads), "with", ids));
    }
    double rest = prediction_rest(plan);
    return json_pack("{so sf sf}", "speedups", speedups, "sequential", rest, "limit", 1 / rest);
}

bool json_suggestions(const Report *report, GString *out, G_GNUC_UNUSED GError **error)
{
    json_t *suggestions = json_array(), *blocked = json_array();
    EACH (const Suggestion, suggestion, report->plan->suggestions)
        json_array_append_new(suggestions, json_of_suggestion(suggestion));
    EACH (const Blocked, region, report->plan->blocked)
        json_array_append_new(blocked, json_of_blocked(region));
    return json_append_view(out, json_pack("{so so so}", "suggestions", suggestions, "blocked", blocked,
                                           "prediction", json_of_prediction(report->plan)));
}

bool json_prediction(const Report *report, GString *out, G_GNUC_UNUSED GError **error)
{
    return json_append_view(out, json_pack("{so}", "prediction", json_of_prediction(report->plan)));
}
