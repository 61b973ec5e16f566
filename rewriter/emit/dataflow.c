/* Writes one thread that spawns `task depend`. */
#include "emit/text.h"

#include "base/each.h"
#include "plan/dataflow.h"

void emit_dataflow(Emitter *emitter)
{
    const DataflowPlan *plan = emitter->suggestion->detail;
    Arena *arena = emitter->arena;
    GString *jobs = arena_text(arena);
    if (plan->token_count)
        g_string_append_printf(jobs, "char %s[%d];\n(void)%s;\n", plan->tokens, plan->token_count,
                               plan->tokens);
    EACH (Job, job, plan->jobs) {
        const char *text = text_of_task(emitter, job->task);
        if (job->is_spawned || job->task->private->len)
            g_string_append_printf(jobs, "#pragma omp task%s%s%s%s\n%s", job->is_spawned ? "" : " if (0)",
                                   emit_clause(emitter, "private(", job->task->private),
                                   emit_clause(emitter, "depend(in:", job->waits),
                                   job->token ? arena_printf(arena, " depend(out:%s)", job->token) : "",
                                   text_as_statement(emitter, job->task, text));
        else
            g_string_append(jobs, text);
    }
    text_put(emitter, plan->first, plan->last,
             arena_printf(arena, "%s%s#pragma omp parallel\n#pragma omp master\n%s", plan->hoisted->str,
                          emit_assumptions(emitter), text_block(emitter, "", jobs->str)));
}
