/* The plan as text: suggestions and predictions. */
#include "base/each.h"
#include "profile/profile.h"
#include "plan/price.h"
#include "report/advice.h"
#include "report/obstacles.h"
#include "report/prediction.h"
#include "base/table.h"
#include "report/writers.h"

/* What fits a screen. */
enum { MOST_ROWS = 10, MOST_IDLE_ROWS = 3, MOST_OBSTACLES = 3 };

static const char *labels_of(Arena *arena, const GPtrArray *parts)
{
    GPtrArray *labels = arena_list(arena);
    EACH (const Part, part, parts)
        g_ptr_array_add(labels, (gpointer)part->label);
    return arena_join(arena, ", ", labels);
}

void text_parts(Arena *arena, const GPtrArray *parts, GString *out)
{
    if (!parts || parts->len == 0)
        return;
    Table *table = table_new(arena, "llrlll");
    table_row(table, "part", "where", "work", "runs", "waits for", "receives");
    EACH (const Part, part, parts) {
        Place place = part_place(part);
        table_row(table, part->label, place.file ? place_text(arena, place) : "",
                  report_percent(arena, part_share(part, parts)),
                  part->replicated ? "many at once" : "one at a time", labels_of(arena, part->after),
                  arena_join(arena, ", ", part->receives));
    }
    table_write(table, "    ", out);
}

static void write_summary(const Report *report, GString *out)
{
    const Program *program = report->program;
    guint64 loops = 0;
    EACH (const Function, function, program->functions)
        EACH (const Loop, loop, function->loops)
            loops += loop->entries > 0;
    g_string_append_printf(out, "%s: %s ran, %s\n", report_count(report->arena, program->runs, "run"),
                           report_count(report->arena, loops, "loop"),
                           report_count(report->arena, program->dependences->len, "dependence"));
    if (program->stopped_runs)
        g_string_append_printf(out, "%s\n", program_stop_note(report->arena, program));
    else if (program->cut_short)
        g_string_append(out, "a run ended early, so its profile is partial\n");
    const char *note = program_threads_note(report->arena, program);
    if (note)
        g_string_append_printf(out, "%s\n", note);
}

static void write_table(const Report *report, const GPtrArray *listed, GString *out)
{
    int threads = report->plan->options.threads;
    Table *table = table_new(report->arena, "llrllrr");
    table_row(table, "ID", "where", "work", "construct", "evidence", "local", "program");
    EACH (const Suggestion, suggestion, listed) {
        table_cell(table, "%s", suggestion->id);
        table_cell(table, "%s %s()", place_text(report->arena, suggestion->place),
                   suggestion->function->name);
        table_cell(table, "%s", report_percent(report->arena, suggestion->share));
        table_cell(table, "%s", suggestion->construct);
        table_cell(table, "%s", evidence_name(suggestion->evidence));
        table_cell(table, "%.2fx", suggestion_speedup(suggestion, threads));
        table_cell(table, "%.2fx", prediction_from_saving(suggestion_saving(suggestion, threads)));
    }
    table_write(table, "", out);
}

static void write_details(const Report *report, const Suggestion *suggestion, GString *out)
{
    const char *id = suggestion->id;
    EACH (const Assumption, assumption, suggestion->assumptions)
        g_string_append_printf(out, "%s assumes that %s\n", id, assumption->text);
    EACH (const Condition, guard, suggestion->guards)
        g_string_append_printf(out, "%s runs in parallel if %s\n", id, guard->text);
    EACH (const Reason, doubt, suggestion->doubts)
        g_string_append_printf(out, "%s is doubtful: %s [%s]\n", id, doubt->message,
                               reason_kind(doubt->code)->code);
    EACH (const char, note, suggestion->notes)
        g_string_append_printf(out, "%s: %s\n", id, note);
    if (suggestion->parts && suggestion->parts->len) {
        g_string_append_printf(out, "%s has %s:\n", id,
                               report_count(report->arena, suggestion->parts->len, "part"));
        text_parts(report->arena, suggestion->parts, out);
    }
}

static void write_blocked(const Report *report, const Blocked *blocked, GString *out)
{
    Arena *arena = report->arena;
    g_string_append_printf(out, "%s: %s ", place_text(arena, blocked->place),
                           report_percent(arena, blocked->share));
    if (blocked->kind == KIND_LOOP)
        g_string_append(out, "stays sequential");
    else
        g_string_append_printf(out, "cannot become %s", report_kind_phrase(blocked->kind));
    if (blocked->reasons->len) {
        const Reason *reason = blocked->reasons->pdata[0];
        g_string_append_printf(out, ": %s [%s]", reason->message, reason_kind(reason->code)->code);
    }
    if (blocked->reasons->len > 1)
        g_string_append_printf(out, " (and %u more)", blocked->reasons->len - 1);
    g_string_append_c(out, '\n');
    text_parts(arena, blocked->parts, out);
}

/* Adds a paragraph, unless it is empty, and empties it. */
static void add_paragraph(GString *out, GString *paragraph)
{
    if (paragraph->len)
        g_string_append_printf(out, "\n%s", paragraph->str);
    g_string_truncate(paragraph, 0);
}

static int planned_threads(const Report *report)
{
    return MAX(report->plan->options.threads, LARGER_MACHINE);
}

static void write_outlook(const Report *report, GString *out)
{
    int threads = report->plan->options.threads, many = planned_threads(report);
    double rest = prediction_rest(report->plan);
    g_string_append_printf(out, "predicted: %.2fx on %s", prediction_speedup(report->plan, threads),
                           report_count(report->arena, threads, "thread"));
    if (many > threads)
        g_string_append_printf(out, ", %.1fx on %d", prediction_speedup(report->plan, many), many);
    g_string_append_printf(out, "; %s of the work stays sequential, so the limit is %.*fx\n",
                           report_percent(report->arena, rest), rest > 0.1 ? 2 : 0, 1 / rest);
}

/* What a suggestion rests on takes one line, which `explain` spells out. */
static void write_caveat(const Suggestion *suggestion, GString *out)
{
    if (!suggestion->assumptions->len)
        return;
    g_string_append_printf(out, "%s assumes that %s", suggestion->id,
                           ((const Assumption *)suggestion->assumptions->pdata[0])->text);
    if (suggestion->assumptions->len > 1)
        g_string_append_printf(out, " (and %u more)", suggestion->assumptions->len - 1);
    g_string_append_c(out, '\n');
}

/* Returns how many it lists. */
static guint write_plan(const Report *report, const GPtrArray *chosen, GString *out)
{
    GPtrArray *shown = arena_list(report->arena);
    double more = 0;
    EACH (Suggestion, suggestion, chosen)
        if (shown->len < MOST_ROWS || report->all)
            g_ptr_array_add(shown, suggestion);
        else
            more += suggestion->share;
    write_table(report, shown, out);
    if (shown->len < chosen->len)
        g_string_append_printf(out, "and %u more, with %s of the work\n", chosen->len - shown->len,
                               report_percent(report->arena, more));
    EACH (const Suggestion, suggestion, shown)
        write_caveat(suggestion, out);
    return shown->len;
}

/* A profiled input is often too small for any gain. Returns how many it lists. */
static guint write_no_plan(const Report *report, GString *out)
{
    GPtrArray *shown = arena_list(report->arena);
    EACH (Suggestion, suggestion, report->plan->suggestions)
        if (shown->len < MOST_IDLE_ROWS && suggestion_is_usable(suggestion) &&
            suggestion->share >= REPORT_LEAST_SHARE)
            g_ptr_array_add(shown, suggestion);
    g_string_append(out, shown->len
                             ? "no suggestion gains on an input as small as the profiled one; these come "
                               "closest:\n"
                             : "no suggestion is worth listing\n");
    if (shown->len)
        write_table(report, shown, out);
    return shown->len;
}

static void write_obstacle(const Report *report, const Obstacle *obstacle, GString *out)
{
    Arena *arena = report->arena;
    const Suggestion *doubtful = obstacle->suggestion;
    const GPtrArray *reasons = doubtful ? doubtful->doubts : obstacle->blocked->reasons;
    const Reason *reason = reasons->pdata[0];
    g_string_append_printf(out, "%s: %s stays sequential%s: %s [%s]",
                           place_text(arena, doubtful ? doubtful->place : obstacle->blocked->place),
                           report_percent(arena, obstacle->cost),
                           doubtful ? arena_printf(arena, ", as %s is doubtful", doubtful->id) : "",
                           reason->message, reason_kind(reason->code)->code);
    if (reasons->len > 1)
        g_string_append_printf(out, " (and %u more)", reasons->len - 1);
    g_string_append_printf(out, "\n    %s\n",
                           advice_for(arena, reason, doubtful ? doubtful->kind : obstacle->blocked->kind));
}

static void write_everything(const Report *report, GString *out)
{
    const Plan *plan = report->plan;
    g_autoptr(GString) paragraph = g_string_new(NULL);
    if (plan->suggestions->len) {
        g_string_append(paragraph, "all suggestions:\n");
        write_table(report, plan->suggestions, paragraph);
    }
    add_paragraph(out, paragraph);
    EACH (const Suggestion, suggestion, plan->suggestions)
        write_details(report, suggestion, paragraph);
    add_paragraph(out, paragraph);
    EACH (const Blocked, blocked, plan->blocked)
        write_blocked(report, blocked, paragraph);
    add_paragraph(out, paragraph);
}

bool text_suggestions(const Report *report, GString *out, G_GNUC_UNUSED GError **error)
{
    const Plan *plan = report->plan;
    g_autoptr(GString) paragraph = g_string_new(NULL);
    const GPtrArray *chosen = prediction_choose_plan(report->arena, plan, plan->options.threads);
    const GPtrArray *obstacles = obstacles_rank(report->arena, plan, chosen, REPORT_LEAST_SHARE);
    write_summary(report, out);
    write_outlook(report, out);
    guint listed = chosen->len ? write_plan(report, chosen, paragraph) : write_no_plan(report, paragraph);
    add_paragraph(out, paragraph);
    for (guint i = 0; i < MIN(obstacles->len, MOST_OBSTACLES); i++, listed++)
        write_obstacle(report, obstacles->pdata[i], paragraph);
    add_paragraph(out, paragraph);
    guint hidden = plan->suggestions->len + plan->blocked->len - listed;
    if (report->all)
        write_everything(report, out);
    else if (hidden)
        g_string_append_printf(out, "\n--all lists %s; `parrewrite explain FILE:LINE' says more of one\n",
                               report_count(report->arena, hidden, "more region"));
    return true;
}

bool text_prediction(const Report *report, GString *out, G_GNUC_UNUSED GError **error)
{
    Arena *arena = report->arena;
    Table *table = table_new(arena, "llrrrrrrr");
    table_cell(table, "ID");
    table_cell(table, "where");
    table_cell(table, "work");
    for (int i = 0; i < PREDICTION_COUNTS; i++)
        table_cell(table, "%d", prediction_threads[i]);
    EACH (const Suggestion, suggestion, report->plan->suggestions) {
        if (!report_lists(report, suggestion->share))
            continue;
        table_cell(table, "%s%s", suggestion->id, suggestion_is_usable(suggestion) ? "" : " (doubtful)");
        table_cell(table, "%s %s()", place_text(arena, suggestion->place), suggestion->function->name);
        table_cell(table, "%s", report_percent(arena, suggestion->share));
        for (int i = 0; i < PREDICTION_COUNTS; i++)
            table_cell(table, "%.2fx", suggestion_speedup(suggestion, prediction_threads[i]));
    }
    table_cell(table, "%s", "");
    table_cell(table, "whole program");
    table_cell(table, "100%%");
    for (int i = 0; i < PREDICTION_COUNTS; i++)
        table_cell(table, "%.2fx", prediction_speedup(report->plan, prediction_threads[i]));
    g_string_append(out, "speedup by number of threads, predicted from work and span\n\n");
    table_write(table, "", out);
    g_string_append_c(out, '\n');
    write_outlook(report, out);
    return true;
}
