/* Writes one thread that spawns `task depend`. */
#include "emit/draft.h"

#include "base/each.h"
#include "plan/dataflow.h"

static const char *token_of(Emitter *emitter, const Job *job, const char *tokens)
{
    return job->token ? job->token->name : arena_printf(emitter->arena, "%s[%d]", tokens, job->token_index);
}

static const char *job_text(Emitter *emitter, const Job *job, const Draft *draft, const char *tokens)
{
    Arena *arena = emitter->arena;
    GPtrArray *waits = arena_list(arena);
    if (!job->is_spawned && !draft->private->len)
        return draft->opening->len ? draft_as_statement(draft) : draft_lines(draft);
    EACH (Job, earlier, job->waits)
        g_ptr_array_add(waits, (char *)token_of(emitter, earlier, tokens));
    return arena_printf(
        arena, "#pragma omp task%s%s%s%s\n%s", job->is_spawned ? "" : " if (0)",
        emit_clause(emitter, "private(", draft->private), emit_clause(emitter, "depend(in:", waits),
        job->is_awaited ? arena_printf(arena, " depend(out:%s)", token_of(emitter, job, tokens)) : "",
        draft_as_statement(draft));
}

void emit_dataflow(Emitter *emitter)
{
    const DataflowPlan *plan = emitter->suggestion->detail;
    Arena *arena = emitter->arena;
    const char *tokens = source_fresh_name(emitter->definition, "done");
    GString *jobs = arena_text(arena), *hoisted = arena_text(arena);
    if (plan->token_count)
        g_string_append_printf(jobs, "char %s[%d];\n(void)%s;\n", tokens, plan->token_count, tokens);
    EACH (Job, job, plan->jobs) {
        const Draft *draft = draft_of_spawned(emitter, job->task);
        g_string_append(hoisted, draft->hoisted->str);
        g_string_append(jobs, job_text(emitter, job, draft, tokens));
    }
    text_put(emitter, plan->first, plan->last,
             arena_printf(arena, "%s%s#pragma omp parallel\n#pragma omp master\n%s", hoisted->str,
                          emit_assumptions(emitter), text_block(emitter, "", jobs->str)));
}
