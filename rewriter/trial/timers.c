#include "trial/timers.h"

#include "base/text.h"
#include "base/each.h"
#include "plan/price.h"
#include "profile/profile.h"
#include "shims/timers.h"
#include "workspace/shims.h"

/* An entry that is not sampled takes a few nanoseconds, and hinders the optimizer. */
static const double LEAST_WORK_PER_ENTRY = 250, LEAST_WORK_PER_ITERATION = 1000, SECONDS_PER_ENTRY = 1e-8;
/* A loop with more iterations has enough for any machine, so they need not be counted. */
enum { MOST_COUNTED_TRIPS = 256 };

/* Text on both sides of a span. */
typedef struct {
    const SourceFile *file;
    Span span;
    const char *before, *after;
    bool is_inline; /* else each is a line of its own */
} Bracket;

typedef struct {
    guint number;
    const SourceFile *file;
    Span span;           /* that it times */
    bool is_shared;      /* by all regions of a function */
    GPtrArray *brackets; /* Bracket */
} Timer;

struct Timers {
    Arena *arena;
    GPtrArray *all;               /* Timer */
    GHashTable *regions, *bodies; /* a Suggestion to its Timer, and to that of its loop's body */
    const char *include;
};

static void add_bracket(Timers *timers, Timer *timer, Bracket model)
{
    Bracket *bracket = ARENA_NEW(timers->arena, Bracket);
    *bracket = model;
    g_ptr_array_add(timer->brackets, bracket);
}

static const char *macro_call(const Timers *timers, const char *name, const Timer *timer)
{
    return arena_printf(timers->arena, "CUTASK_%s(%u);", name, timer->number);
}

/* A new one has no brackets. */
static Timer *timer_for(Timers *timers, const SourceFile *file, Span span)
{
    EACH (Timer, timer, timers->all)
        if (timer->file == file && timer->span.begin == span.begin && timer->span.end == span.end)
            return timer;
    Timer *timer = ARENA_NEW(timers->arena, Timer);
    *timer = (Timer){timers->all->len, file, span, false, arena_list(timers->arena)};
    g_ptr_array_add(timers->all, timer);
    return timer;
}

static void add_at_top(Timers *timers, Timer *timer, const Definition *definition, const char *name)
{
    Span body = definition->body->span;
    add_bracket(
        timers, timer,
        (Bracket){definition->file, {body.begin + 1, body.end}, macro_call(timers, name, timer), "", true});
}

/* ---- Functions ---- */

static const Expression *find_call(const Expression *expression, const char *name)
{
    if (!expression || expression->in_macro)
        return NULL;
    if (strcmp(expression->operator, "call") == 0 && expression->operands->len &&
        g_strcmp0(((const Expression *)expression->operands->pdata[0])->name, name) == 0)
        return expression;
    const Expression *call = NULL;
    EACH (const Expression, operand, expression->operands)
        call = call ? call : find_call(operand, name);
    return call;
}

static void time_call(Timers *timers, Timer *timer, Sources *sources, const Stmt *stmt)
{
    const Definition *caller = source_definition(sources, stmt->block->function, NULL);
    const Syntax *statement = caller ? source_statement_at(caller, stmt->place) : NULL;
    if (!statement)
        return;
    const Expression *call =
        find_call(statement->kind == SYNTAX_IF ? source_header(statement, HEADER_CONDITION)
                                               : source_expression(caller, statement->span),
                  stmt->callee_name);
    const char *opening =
        arena_printf(timers->arena, "__extension__({ %s ", macro_call(timers, "TIMER", timer));
    if (call)
        add_bracket(timers, timer, (Bracket){caller->file, call->span, opening, "; })", true});
}

/* A recursion is timed where it is entered, since its inner calls are many and short. */
static Timer *time_function(Timers *timers, Sources *sources, const Suggestion *suggestion)
{
    const Function *function = suggestion->function;
    const Definition *definition = suggestion->definition;
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    bool recursive = suggestion->kind == KIND_RECURSION;
    double calls = 0;
    EACH (const Context, context, function->contexts) {
        bool nested = context_is_nested(context);
        recursive |= nested || context->folded;
        calls += nested ? 0 : (double)context->calls;
        if (!nested && context->call)
            array_add_once(entries, context->call);
    }
    if (function->work < LEAST_WORK_PER_ENTRY * calls || definition->body->in_macro)
        return NULL;
    Timer *timer = timer_for(timers, definition->file, definition->span);
    if (timer->is_shared)
        return timer;
    timer->is_shared = true;
    if (!recursive) {
        add_at_top(timers, timer, definition, "TIMER");
        return timer;
    }
    EACH (const Stmt, entry, entries)
        time_call(timers, timer, sources, entry);
    return timer;
}

/* ---- Regions ---- */

/* The innermost statement that holds all of a span. */
static const Syntax *holder_of(const Syntax *statement, Span span)
{
    EACH (const Syntax, child, statement->children)
        if (child->span.begin <= span.begin && span.end <= child->span.end)
            return holder_of(child, span);
    return statement;
}

/* A statement gets a block. Several, or a declaration, may declare what later code needs, and get none. */
static Timer *time_span(Timers *timers, const Definition *definition, Span span)
{
    const Syntax *holder = holder_of(definition->body, span);
    bool is_whole = holder->span.begin == span.begin && holder->span.end == span.end;
    const Syntax *block = is_whole ? holder->parent : holder;
    bool gets_block = is_whole && holder->kind != SYNTAX_DECLARATION;
    if (!block || definition->body->in_macro || holder->shares_span ||
        (!gets_block && block->kind != SYNTAX_BLOCK) || source_splits_conditional(definition, span))
        return NULL;
    Timer *timer = timer_for(timers, definition->file, span);
    if (timer->brackets->len)
        return timer;
    Bracket bracket = {definition->file, span, macro_call(timers, "ENTER", timer),
                       macro_call(timers, "LEAVE", timer), false};
    if (gets_block) {
        bracket.before = arena_printf(timers->arena, "{ %s", macro_call(timers, "TIMER", timer));
        bracket.after = "}";
    } else {
        add_at_top(timers, timer, definition, "TOKEN");
    }
    add_bracket(timers, timer, bracket);
    return timer;
}

static Timer *time_body(Timers *timers, const Suggestion *suggestion)
{
    const Loop *loop = suggestion->loop;
    if (!loop || loop->most_trips > MOST_COUNTED_TRIPS ||
        loop->work < LEAST_WORK_PER_ITERATION * (double)loop->header->count)
        return NULL;
    const Syntax *statement = source_loop(suggestion->definition, loop);
    if (!statement || statement->in_macro || !statement->children->len)
        return NULL;
    const Syntax *body = statement->children->pdata[statement->children->len - 1];
    return time_span(timers, suggestion->definition, body->span);
}

static void add_suggestion(Timers *timers, Sources *sources, const Suggestion *suggestion, bool is_coarse)
{
    if (suggestion->work < LEAST_WORK_PER_ENTRY * price_of(suggestion).entries)
        return;
    Timer *timer = is_coarse || suggestion->kind == KIND_RECURSION
                       ? NULL
                       : time_span(timers, suggestion->definition, suggestion->span);
    Timer *body = timer ? time_body(timers, suggestion) : NULL;
    timer = timer ? timer : time_function(timers, sources, suggestion);
    if (timer && timer->brackets->len)
        g_hash_table_insert(timers->regions, (gpointer)suggestion, timer);
    if (body)
        g_hash_table_insert(timers->bodies, (gpointer)suggestion, body);
}

Timers *timers_new(const Plan *plan, const GPtrArray *suggestions, bool is_coarse, GError **error)
{
    g_autofree char *header = shims_path("timers.h", error);
    if (!header)
        return NULL;
    Arena *arena = arena_new();
    Timers *timers = ARENA_NEW(arena, Timers);
    *timers = (Timers){arena, arena_list(arena), arena_table(arena), arena_table(arena),
                       arena_printf(arena, "#include \"%s\"\n#line 1\n", header)};
    EACH (const Suggestion, suggestion, suggestions)
        if (timers->all->len + 2 <= CUTASK_MOST_TIMERS)
            add_suggestion(timers, plan->sources, suggestion, is_coarse);
    return timers;
}

void timers_free(Timers *timers)
{
    arena_free(timers->arena);
}

/* ---- Edits ---- */

static GPtrArray *timers_of(const Timers *timers, const GPtrArray *suggestions, bool is_survey)
{
    GPtrArray *needed = g_ptr_array_new();
    EACH (const Suggestion, suggestion, suggestions) {
        const Timer *region = g_hash_table_lookup(timers->regions, suggestion),
                    *body = is_survey ? g_hash_table_lookup(timers->bodies, suggestion) : NULL;
        if (region)
            array_add_once(needed, region);
        if (body)
            array_add_once(needed, body);
    }
    return needed;
}

static int by_length(gconstpointer a, gconstpointer b)
{
    Span first = (*(Bracket *const *)a)->span, second = (*(Bracket *const *)b)->span;
    size_t one = first.end - first.begin, other = second.end - second.begin;
    return (one > other) - (one < other);
}

/* Bracket, the inner before the outer. */
static GPtrArray *brackets_of(const Timers *timers, const GPtrArray *suggestions, bool is_survey)
{
    g_autoptr(GPtrArray) needed = timers_of(timers, suggestions, is_survey);
    GPtrArray *brackets = g_ptr_array_new();
    EACH (const Timer, timer, needed)
        g_ptr_array_extend(brackets, timer->brackets, NULL, NULL);
    g_ptr_array_sort(brackets, by_length);
    return brackets;
}

void timers_open(const Timers *timers, const GPtrArray *suggestions, bool is_survey, Edits *edits)
{
    g_autoptr(GPtrArray) brackets = brackets_of(timers, suggestions, is_survey), files = g_ptr_array_new();
    for (guint i = brackets->len; i-- > 0;) {
        const Bracket *bracket = brackets->pdata[i];
        const SourceFile *file = bracket->file;
        if (array_add_once(files, file))
            edits_insert(edits, file, text_mark_length(file->text), timers->include);
        if (bracket->is_inline)
            edits_insert(edits, file, bracket->span.begin, bracket->before);
        else
            edits_lines_before(edits, file, bracket->span.begin, source_indent(file, bracket->span.begin),
                               bracket->before);
    }
}

void timers_close(const Timers *timers, const GPtrArray *suggestions, bool is_survey, Edits *edits)
{
    g_autoptr(GPtrArray) brackets = brackets_of(timers, suggestions, is_survey);
    EACH (const Bracket, bracket, brackets)
        if (!bracket->is_inline)
            edits_lines_after(edits, bracket->file, bracket->span.end,
                              source_indent(bracket->file, bracket->span.begin), bracket->after);
        else if (*bracket->after)
            edits_insert(edits, bracket->file, bracket->span.end, bracket->after);
}

/* ---- Readings ---- */

/* Each process adds its own lines. */
static Timing read_timer(const char *readings, const Timer *timer)
{
    Timing sum = {0};
    for (const char *line = readings; *line; line += strcspn(line, "\n"), line += *line != '\0') {
        char *rest;
        if (g_ascii_strtoull(line, &rest, 10) != timer->number)
            continue;
        sum.seconds += g_ascii_strtod(rest, &rest);
        sum.entries += g_ascii_strtod(rest, NULL);
    }
    return sum;
}

Timing timers_read(const Timers *timers, const char *readings, const Suggestion *suggestion)
{
    const Timer *timer = timers && readings ? g_hash_table_lookup(timers->regions, suggestion) : NULL;
    if (!timer)
        return (Timing){.seconds = -1};
    Timing timing = read_timer(readings, timer);
    const Timer *body = g_hash_table_lookup(timers->bodies, suggestion);
    timing.iterations = body ? read_timer(readings, body).entries : 0;
    if (timer->is_shared && suggestion->kind != KIND_RECURSION)
        return (Timing){.seconds = timing.seconds * MIN(suggestion->work / suggestion->function->work, 1)};
    return timing;
}

double timers_waste(const Timers *timers, const char *readings, const GPtrArray *suggestions)
{
    g_autoptr(GPtrArray) needed = timers_of(timers, suggestions, false);
    double entries = 0;
    EACH (Timer, timer, timers->all)
        if (!g_ptr_array_find(needed, timer, NULL))
            entries += read_timer(readings, timer).entries;
    return entries * SECONDS_PER_ENTRY;
}
