#include "report/explain.h"

#include "base/each.h"
#include "partition/uses.h"
#include "prepare/prepare.h"
#include "profile/profile.h"
#include "report/advice.h"
#include "report/prediction.h"
#include "report/writers.h"

enum { MOST_REASONS = 5, MANY_THREADS = 8 };

typedef struct {
    const Report *report;
    Arena *arena;
    GString *out;
} Explainer;

/* "file:line:column: kind: message", and the source line if there is a label for its caret. */
static void diagnose(Explainer *e, Place place, const char *kind, const char *message, const char *label)
{
    if (place.file) {
        g_string_append(e->out, place_text(e->arena, place));
        if (place.column > 0)
            g_string_append_printf(e->out, ":%d", place.column);
        g_string_append(e->out, ": ");
    }
    g_string_append_printf(e->out, "%s: %s\n", kind, message);
    if (label)
        excerpt_quote(e->report->excerpts, place, *label ? label : NULL, e->out);
}

/* A line below a quotation. */
static void remark(Explainer *e, const char *kind, const char *text)
{
    g_string_append_printf(e->out, "      = %s: %s\n", kind, text);
}

static void explain_end(Explainer *e, const ReasonEnd *end, const ProgramFile **shown)
{
    if (!end->place.file)
        return;
    if (end->place.file != *shown)
        g_string_append_printf(e->out, "  --> %s\n", place_text(e->arena, end->place));
    *shown = end->place.file;
    excerpt_quote(e->report->excerpts, end->place, end->label, e->out);
    for (guint i = end->calls ? end->calls->len : 0; i-- > 0;) {
        const Stmt *call = end->calls->pdata[i];
        const char *callee = call->callee_name ? arena_printf(e->arena, "%s()", call->callee_name)
                                               : "a function called through a pointer";
        g_string_append_printf(e->out, "      |   in %s, from %s() at %s\n", callee,
                               call->block->function->name, place_text(e->arena, call->place));
    }
}

static const char *evidence_of(Explainer *e, const Reason *reason)
{
    static const char *const kinds[] = {[DEPENDENCE_RAW] = "read after write",
                                        [DEPENDENCE_WAR] = "write after read",
                                        [DEPENDENCE_WAW] = "write after write"};
    if (reason->dependence)
        return arena_printf(e->arena, "a run saw this %s", kinds[reason->dependence->kind]);
    return reason->blocks ? "the code shows it"
                          : "no run saw it, but the code shows that another input could";
}

static void explain_ends(Explainer *e, const Reason *reason, Place region, const char *kind,
                         const char *message)
{
    Place place = reason->ends[0].place.file ? reason->ends[0].place : region;
    diagnose(e, place, kind, message, NULL);
    const ProgramFile *shown = place.file;
    for (size_t i = 0; i < G_N_ELEMENTS(reason->ends); i++)
        explain_end(e, &reason->ends[i], &shown);
    remark(e, "evidence", evidence_of(e, reason));
}

static void explain_reason(Explainer *e, const Reason *reason, Place region, SuggestionKind tried)
{
    const ReasonKind *kind = reason_kind(reason->code);
    explain_ends(e, reason, region, reason->blocks ? "obstacle" : "doubt",
                 arena_printf(e->arena, "%s [%s]", reason->message, kind->code));
    remark(e, "advice", advice_for(e->arena, reason, tried));
    if (reason->untested.file)
        diagnose(e, reason->untested, "note", "no run reached this; a further --run should", "");
}

static void explain_reasons(Explainer *e, const GPtrArray *reasons, Place region, SuggestionKind tried)
{
    guint count = reasons ? reasons->len : 0, shown = e->report->all ? count : MIN(count, MOST_REASONS);
    for (guint i = 0; i < shown; i++)
        explain_reason(e, reasons->pdata[i], region, tried);
    if (shown < count)
        diagnose(
            e, region, "note",
            arena_printf(e->arena, "%s (see --all)", report_count(e->arena, count - shown, "more reason")),
            NULL);
}

static int more_threads(int threads)
{
    return threads < MANY_THREADS ? MANY_THREADS : 2 * threads;
}

static void explain_gain(Explainer *e, Place place, const char *condition, double few, double many)
{
    int threads = e->report->plan->options.threads;
    diagnose(
        e, place, "gain",
        arena_printf(e->arena, "%s, the program would run %.2fx as fast on %s, and %.2fx on %d (predicted)",
                     condition, few, report_count(e->arena, threads, "thread"), many, more_threads(threads)),
        NULL);
}

static void explain_suggestion(Explainer *e, const Suggestion *suggestion)
{
    static const char *const meanings[] = {
        [EVIDENCE_PROVED] = "proved for every input",
        [EVIDENCE_GUARDED] = "guarded by a test at run time",
        [EVIDENCE_OBSERVED] = "observed in the runs",
        [EVIDENCE_DOUBTFUL] = "doubtful",
    };
    bool usable = suggestion_is_usable(suggestion);
    diagnose(e, suggestion->place, usable ? "parallel" : "doubtful",
             arena_printf(e->arena, "%s of the work %s as `%s' (%s)",
                          report_percent(e->arena, suggestion->share),
                          usable ? "can run" : "stays sequential, but might run", suggestion->construct,
                          suggestion->id),
             "");
    if (usable)
        remark(e, "evidence", meanings[suggestion->evidence]);
    EACH (const Assumption, assumption, suggestion->assumptions)
        remark(e, "assumes", assumption->text);
    EACH (const Condition, guard, suggestion->guards)
        remark(e, "guard", guard->text);
    EACH (const char, note, suggestion->notes)
        remark(e, "note", note);
    text_parts(e->arena, suggestion->parts, e->out);
    explain_reasons(e, suggestion->doubts, suggestion->place, suggestion->kind);

    int threads = e->report->plan->options.threads;
    const char *command = usable ? arena_printf(e->arena, "with `parrewrite apply %s'", suggestion->id)
                                 : arena_printf(e->arena, "with --assume %s", suggestion->id);
    explain_gain(e, suggestion->place, command,
                 prediction_from_saving(suggestion_saving(suggestion, threads)),
                 prediction_from_saving(suggestion_saving(suggestion, more_threads(threads))));
    if (suggestion_speedup(suggestion, threads) <= 1)
        remark(e, "note", "the pieces of work are too small to pay for threads");
}

static void explain_blocked(Explainer *e, const Blocked *blocked)
{
    const char *share = report_percent(e->arena, blocked->share);
    diagnose(
        e, blocked->place, "blocked",
        arena_printf(e->arena, "%s of the work cannot run as %s", share, report_kind_phrase(blocked->kind)),
        "");
    text_parts(e->arena, blocked->parts, e->out);
    explain_reasons(e, blocked->reasons, blocked->place, blocked->kind);

    int few = e->report->plan->options.threads, many = more_threads(few);
    const char *condition = blocked->reasons->len == 1 ? "without this obstacle" : "without these obstacles";
    explain_gain(e, blocked->place, condition, prediction_if_freed(blocked, few),
                 prediction_if_freed(blocked, many));
}

static bool is_about(const Target *target, const Function *function, const Loop *loop)
{
    return function == target->function && loop == target->loop;
}

static bool explain_verdicts(Explainer *e, const Target *target)
{
    size_t before = e->out->len;
    EACH (const Suggestion, suggestion, e->report->plan->suggestions)
        if (is_about(target, suggestion->function, suggestion->loop))
            explain_suggestion(e, suggestion);
    EACH (const Blocked, blocked, e->report->plan->blocked)
        if (is_about(target, blocked->function, blocked->loop))
            explain_blocked(e, blocked);
    return e->out->len > before;
}

static void explain_silence(Explainer *e, const Target *target)
{
    const Function *function = target->function;
    Place place = target->loop ? target->loop->place : function->place;
    const char *what = target->loop ? "this loop" : arena_printf(e->arena, "%s()", function->name);
    const char *share = report_percent(
        e->arena, program_share(e->report->program, target->loop ? target->loop->work : function->work));
    if (function->is_opaque)
        diagnose(e, place, "unknown", arena_printf(e->arena, "%s was not instrumented", what), "");
    else if (target->loop ? target->loop->entries == 0 : function->calls == 0)
        diagnose(e, place, "unknown",
                 arena_printf(e->arena, "no run reached %s; add a --run that does", what), "");
    else if (target->loop)
        diagnose(e, place, "sequential",
                 arena_printf(e->arena, "%s has %s of the work, and no plan", what, share), "");
    else
        diagnose(e, place, "sequential",
                 arena_printf(e->arena, "%s has %s of the work, and no statements that would gain as tasks",
                              what, share),
                 "");
}

/* Whether some call path to the target passes through the suggestion. */
static bool runs_inside(const Target *target, const Suggestion *outer)
{
    if (outer->function == target->function)
        return outer->loop ? loop_holds(outer->loop, target->loop)
                           : source_span_holds(outer->definition, outer->span, target->place);
    EACH (const Context, context, target->function->contexts)
        if (suggestion_calls_into(outer, context))
            return true;
    return false;
}

static bool lies_inside(const Target *target, const Function *function, const Loop *loop)
{
    return function == target->function && loop && loop != target->loop &&
           (!target->loop || loop_holds(target->loop, loop));
}

/* One line for each verdict on code around the target or inside it. */
static void explain_neighbours(Explainer *e, const Target *target)
{
    EACH (const Suggestion, other, e->report->plan->suggestions) {
        if (is_about(target, other->function, other->loop))
            continue;
        bool inside = lies_inside(target, other->function, other->loop);
        if (inside || (suggestion_is_usable(other) && runs_inside(target, other)))
            diagnose(e, other->place, "note",
                     arena_printf(e->arena, "%s it, %s of the work can run as `%s' (%s, %s)",
                                  inside ? "inside" : "around", report_percent(e->arena, other->share),
                                  other->construct, other->id, evidence_name(other->evidence)),
                     NULL);
    }
    EACH (const Blocked, other, e->report->plan->blocked)
        if (other->kind == KIND_LOOP && other->reasons->len &&
            lies_inside(target, other->function, other->loop))
            diagnose(e, other->place, "note",
                     arena_printf(e->arena, "inside it, %s of the work stays sequential: %s",
                                  report_percent(e->arena, other->share),
                                  ((const Reason *)other->reasons->pdata[0])->message),
                     NULL);
}

static void explain_preparation(Explainer *e, const Loop *loop)
{
    const Preparation *preparation = prepare_loop(e->arena, e->report->plan, loop);
    if (!preparation)
        return;
    diagnose(e, loop->place, "preparation",
             arena_printf(e->arena, "%s; then %s of the work may run as %s (%s)", preparation->action,
                          report_percent(e->arena, preparation->freed), preparation->outcome,
                          preparation->id),
             NULL);
    remark(e, "advice",
           arena_printf(e->arena, "`parrewrite auto' tries it, and `parrewrite apply %s' writes it",
                        preparation->id));
}

void explain_write(const Report *report, const Target *target, GString *out)
{
    Explainer explainer = {report, report->arena, out};
    if (!explain_verdicts(&explainer, target))
        explain_silence(&explainer, target);
    if (target->loop)
        explain_preparation(&explainer, target->loop);
    explain_neighbours(&explainer, target);
}

void explain_claim(const Report *report, const Claim *claim, GString *out)
{
    Explainer explainer = {report, report->arena, out};
    const char *verdict = claim->seen->len ? "broken" : claim->reached ? "holds" : "not reached";
    diagnose(&explainer, claim->place, verdict, claim->text, NULL);
    for (guint i = 0; i < MIN(claim->seen->len, MOST_REASONS); i++) {
        const Reason *reason = claim->seen->pdata[i];
        explain_ends(&explainer, reason, claim->place, "note", reason->message);
    }
}
