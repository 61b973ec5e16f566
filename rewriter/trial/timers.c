#include "trial/timers.h"

#include "base/text.h"
#include "base/each.h"
#include "shims/timers.h"
#include "workspace/shims.h"

/* A timer costs some 200 instructions. */
static const double LEAST_WORK_PER_CALL = 10000;

typedef struct {
    const SourceFile *file;
    size_t offset;
    const char *text;
} Insertion;

struct Timers {
    Arena *arena;
    GPtrArray *functions;  /* Function; its index is its timer */
    GPtrArray *insertions; /* Insertion */
    GPtrArray *files;      /* SourceFile: those that include the header */
    const char *include;
};

static void add_text(Timers *timers, const SourceFile *file, size_t offset, const char *text)
{
    if (array_add_once(timers->files, file))
        add_text(timers, file, text_mark_length(file->text), timers->include);
    Insertion *insertion = ARENA_NEW(timers->arena, Insertion);
    *insertion = (Insertion){file, offset, text};
    g_ptr_array_add(timers->insertions, insertion);
}

static bool is_nested_in_itself(const Context *context)
{
    for (const Context *above = context->parent; above; above = above->parent)
        if (above->function == context->function)
            return true;
    return false;
}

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

static bool time_call(Timers *timers, Sources *sources, const Stmt *stmt, const char *timer)
{
    const Definition *caller = source_definition(sources, stmt->block->function, NULL);
    const Syntax *statement = caller ? source_statement_at(caller, stmt->place) : NULL;
    if (!statement)
        return false;
    const Expression *call =
        find_call(statement->kind == SYNTAX_IF ? source_header(statement, HEADER_CONDITION)
                                               : source_expression(caller, statement->span),
                  stmt->callee_name);
    if (call) {
        add_text(timers, caller->file, call->span.begin,
                 arena_printf(timers->arena, "__extension__({ %s ", timer));
        add_text(timers, caller->file, call->span.end, "; })");
    }
    return call != NULL;
}

/* A recursion is timed where it is entered, since its inner calls are many and short. */
static bool time_function(Timers *timers, Sources *sources, const Suggestion *suggestion, const char *timer)
{
    const Function *function = suggestion->function;
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    bool recursive = suggestion->kind == KIND_RECURSION, timed = false;
    double calls = 0;
    EACH (const Context, context, function->contexts) {
        bool nested = is_nested_in_itself(context);
        recursive |= nested || context->folded;
        calls += nested ? 0 : (double)context->calls;
        if (!nested && context->call)
            array_add_once(entries, context->call);
    }
    if (function->work < LEAST_WORK_PER_CALL * calls || suggestion->definition->body->in_macro)
        return false;
    if (!recursive)
        add_text(timers, suggestion->definition->file, suggestion->definition->body->span.begin + 1, timer);
    EACH (const Stmt, entry, entries)
        timed |= recursive && time_call(timers, sources, entry, timer);
    return timed || !recursive;
}

Timers *timers_new(const Plan *plan, const GPtrArray *suggestions, GError **error)
{
    g_autofree char *header = shims_path("timers.h", error);
    if (!header)
        return NULL;
    Arena *arena = arena_new();
    Timers *timers = ARENA_NEW(arena, Timers);
    *timers = (Timers){arena, arena_list(arena), arena_list(arena), arena_list(arena),
                       arena_printf(arena, "#include \"%s\"\n#line 1\n", header)};
    g_autoptr(GPtrArray) seen = g_ptr_array_new();
    EACH (const Suggestion, suggestion, suggestions)
        if (timers->functions->len < CUTASK_MOST_TIMERS && array_add_once(seen, suggestion->function) &&
            time_function(timers, plan->sources, suggestion,
                          arena_printf(arena, "CUTASK_TIMER(%u);", timers->functions->len)))
            g_ptr_array_add(timers->functions, (gpointer)suggestion->function);
    return timers;
}

void timers_free(Timers *timers)
{
    arena_free(timers->arena);
}

void timers_insert(const Timers *timers, Edits *edits)
{
    EACH (const Insertion, insertion, timers->insertions)
        edits_insert(edits, insertion->file, insertion->offset, insertion->text);
}

double timers_read(const Timers *timers, const char *readings, const Function *function)
{
    guint timer;
    if (!timers || !readings || !g_ptr_array_find(timers->functions, function, &timer))
        return -1;
    /* Each process adds its own lines. */
    double seconds = 0;
    g_auto(GStrv) lines = g_strsplit(readings, "\n", -1);
    for (char **line = lines, *rest; *line; line++)
        if (g_ascii_strtoull(*line, &rest, 10) == timer)
            seconds += g_ascii_strtod(rest, NULL);
    return seconds;
}
