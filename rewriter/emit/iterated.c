/* Writes a loop that spawns its statements as tasks, each where it stands. A task names its own token as
 * `inout`, and the tokens of the earlier tasks that it is linked with as `in`. So it follows their latest
 * runs, and their next runs follow it.
 *
 * The runtime sets no bound on tasks that wait, so the spawner waits for all of them after a window of
 * passes. It is the master thread, for the reason that emit/pipeline.c gives. */
#include "emit/draft.h"

#include "base/each.h"
#include "plan/iterated.h"

typedef struct {
    Emitter *emitter;
    const IteratedPlan *plan;
    const char *tokens, *passes; /* the patch's own variables */
    GPtrArray *replacements;     /* Replacement: the jobs that are written */
} Writer;

static const Syntax *first_of(const LoopJob *job)
{
    return job->task->statements->pdata[0];
}

static const Syntax *last_of(const LoopJob *job)
{
    return job->task->statements->pdata[job->task->statements->len - 1];
}

static const char *depend_clause(const Writer *writer, const LoopJob *job)
{
    GPtrArray *names = arena_list(writer->emitter->arena);
    EACH (LoopJob, other, job->links)
        g_ptr_array_add(names, arena_printf(writer->emitter->arena, "%s[%d]", writer->tokens, other->token));
    return emit_clause(writer->emitter, "depend(in:", names);
}

static const char *wait_line(const Writer *writer, const LoopJob *job)
{
    return job->links->len
               ? arena_printf(writer->emitter->arena, "#pragma omp taskwait%s\n", depend_clause(writer, job))
               : "";
}

static const char *task_lines(const Writer *writer, const LoopJob *job)
{
    Emitter *emitter = writer->emitter;
    const Draft *draft = draft_of_spawned(emitter, job->task);
    return arena_printf(emitter->arena, "#pragma omp task%s%s%s depend(inout:%s[%d])\n%s",
                        emit_clause(emitter, "private(", draft->private),
                        emit_clause(emitter, "firstprivate(", text_names(emitter, job->copies)),
                        depend_clause(writer, job), writer->tokens, job->token, draft_as_statement(draft));
}

/* Whether the job starts the first statement of the body that spawns a task. */
static bool opens_pass(const Writer *writer, const LoopJob *job)
{
    EACH (LoopJob, task, writer->plan->jobs)
        if (task->token >= 0)
            return first_of(job)->parent->parent == writer->plan->loop &&
                   first_of(job)->span.begin <= first_of(task)->span.begin &&
                   first_of(task)->span.begin < last_of(job)->span.end;
    return false;
}

static const char *window_lines(const Writer *writer)
{
    Emitter *emitter = writer->emitter;
    return text_block(emitter,
                      arena_printf(emitter->arena, "if (++%s %% %s == 0)", writer->passes,
                                   choice_setting(emitter->choice, "ahead")),
                      "#pragma omp taskwait\n");
}

static void write_job(const Writer *writer, const LoopJob *job)
{
    Emitter *emitter = writer->emitter;
    const Syntax *body = writer->plan->loop->children->pdata[0];
    bool is_task = job->token >= 0, is_last = last_of(job) == body->children->pdata[body->children->len - 1];
    const char *before =
                   arena_printf(emitter->arena, "%s%s", opens_pass(writer, job) ? window_lines(writer) : "",
                                is_task ? "" : wait_line(writer, job)),
               *after = is_last ? wait_line(writer, writer->plan->jobs->pdata[0]) : "";
    if (!is_task && !*before && !*after)
        return;
    const char *lines =
        arena_printf(emitter->arena, "%s%s%s", before,
                     is_task ? task_lines(writer, job)
                             : text_of_statements(emitter, job->task->statements, writer->replacements),
                     after);
    bool needs_braces = !is_task && first_of(job)->parent->kind != SYNTAX_BLOCK;
    text_change_statements(emitter, writer->replacements, first_of(job), last_of(job),
                           needs_braces ? text_block(emitter, "", lines) : lines);
}

void emit_iterated(Emitter *emitter)
{
    const IteratedPlan *plan = emitter->suggestion->detail;
    Arena *arena = emitter->arena;
    Writer writer = {emitter, plan, source_fresh_name(emitter->definition, "done"),
                     source_fresh_name(emitter->definition, "passes"), arena_list(arena)};
    /* From the end, so that the jobs in the arms of an `if` are written before that `if`. */
    for (guint i = plan->jobs->len - 1; i > 0; i--)
        write_job(&writer, plan->jobs->pdata[i]);
    const char *lines = arena_printf(
        arena, "unsigned %s = 0;\nchar %s[%d];\n(void)%s;\n%s#pragma omp parallel\n#pragma omp master\n%s",
        writer.passes, writer.tokens, plan->token_count, writer.tokens, emit_assumptions(emitter),
        text_of_statements(emitter, ((const LoopJob *)plan->jobs->pdata[0])->task->statements,
                           writer.replacements));
    text_put(emitter, plan->loop, plan->loop, text_block(emitter, "", lines));
}
