/* Writes a pipeline. One thread runs the loop and its first stage, waits for a free slot of the ring, and
 * spawns a task for each other stage. The tasks of an item follow each other through its slot, and those of a
 * sequential stage through a token.
 *
 * That thread is the master. Under the race check, LLVM's runtime aborts on a `taskwait depend` in any other
 * thread that has been through an earlier team. */
#include "emit/sharing.h"
#include "emit/text.h"
#include "emit/wrapper.h"

#include "base/each.h"
#include "plan/pipeline.h"

typedef struct {
    Emitter *emitter;
    Arena *arena;
    const PipelinePlan *plan;
    const char *ring, *items, *tokens, *batch, *count; /* the patch's own variables */
    const char *slots, *batch_size;
    int token_count;
} Writer;

static void write_ordered(Emitter *emitter, const PipelinePlan *plan)
{
    const Task *last = ((const StagePlan *)plan->stages->pdata[2])->task;
    Wrapper *loop = wrapper_around(emitter, plan->loop, plan->loop);
    Wrapper *end = wrapper_around(emitter, last->statements->pdata[0],
                                  last->statements->pdata[last->statements->len - 1]);
    wrapper_before(loop, "%s#pragma omp parallel for ordered schedule(static, 1)%s%s\n",
                   emit_assumptions(emitter), emit_clause(emitter, "private(", plan->private),
                   emit_clause(emitter, "firstprivate(", plan->first));
    wrapper_before(end, "#pragma omp ordered\n");
    if (last->statements->len > 1 || ((const Syntax *)last->statements->pdata[0])->kind == SYNTAX_DECLARATION)
        wrapper_block(end);
    wrapper_finish(loop, end);
}

static const char *member(const Writer *writer, const Share *block)
{
    return arena_printf(writer->arena, "%s->%s", writer->plan->slot, block->name);
}

static const char *saving_of(const Writer *writer, const StagePlan *stage)
{
    Emitter *emitter = writer->emitter;
    GString *text = arena_text(writer->arena);
    EACH (Share, block, stage->saved)
        g_string_append_printf(text, "memcpy(%s, %s, %s);\n", member(writer, block), block->original,
                               emit_block_size(emitter, block, member(writer, block)));
    if (stage->saved->len || writer->plan->copies_bytes)
        edits_include(emitter->edits, emitter->file, emitter->definition->span.begin, "string.h");
    return text->str;
}

static const char *task_of(Writer *writer, const StagePlan *stage, bool has_ring)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = writer->arena;
    const PipelinePlan *plan = writer->plan;
    g_autoptr(GPtrArray) carried = g_ptr_array_copy(stage->carried, NULL, NULL);
    const char *body =
        arena_printf(arena, "%s%s", text_of_task(emitter, stage->task), saving_of(writer, stage));
    const char *item = plan->is_batched ? writer->batch : plan->slot;
    if (plan->is_batched) {
        body = text_block(emitter,
                          arena_printf(arena, "for (%s = %s; %s < %s + %s; %s++)", plan->slot, writer->batch,
                                       plan->slot, writer->batch, writer->count, plan->slot),
                          body);
        body = *text_pause(emitter)
                   ? text_block(emitter, "", arena_printf(arena, "%s%s", text_pause(emitter), body))
                   : body;
        g_ptr_array_add(carried, (char *)writer->batch);
        g_ptr_array_add(carried, (char *)writer->count);
    } else if (stage->continues) {
        body = arena_printf(arena, "%swhile (0);\n", text_block(emitter, "do", body));
    } else {
        body =
            stage->saved->len ? text_block(emitter, "", body) : text_as_statement(emitter, stage->task, body);
    }
    if (has_ring)
        g_ptr_array_add(carried, (char *)plan->slot);
    const char *token =
        stage->is_sequential ? arena_printf(arena, ", %s[%d]", writer->tokens, writer->token_count++) : "";
    return arena_printf(arena, "#pragma omp task%s%s%s\n%s",
                        emit_clause(emitter, "private(", stage->task->private),
                        emit_clause(emitter, "firstprivate(", carried),
                        has_ring ? arena_printf(arena, " depend(inout:%s[0]%s)", item, token) : "", body);
}

static const char *filling_of(const Writer *writer)
{
    const StagePlan *first = writer->plan->stages->pdata[0];
    GString *text = arena_text(writer->arena);
    EACH (Share, block, writer->plan->blocks)
        g_string_append_printf(text, "if (!%s && !(%s = %s))\n%sabort();\n", member(writer, block),
                               member(writer, block),
                               emit_allocation(writer->emitter, block, member(writer, block)),
                               writer->emitter->definition->indent_step);
    return arena_printf(writer->arena, "%s%s%s", text->str, first->task->closing->str,
                        saving_of(writer, first));
}

static const char *loop_of_items(const Writer *writer, const char *tasks, bool has_ring)
{
    Emitter *emitter = writer->emitter;
    const PipelinePlan *plan = writer->plan;
    const Syntax *loop = plan->loop, *body = loop->children->pdata[0];
    const char *wait =
        !has_ring
            ? ""
            : arena_printf(writer->arena, "%s = &%s[%s++ %% %s];\n#pragma omp taskwait depend(inout:%s[0])\n",
                           plan->slot, writer->ring, writer->items, writer->slots, plan->slot);
    const char *lines =
        arena_printf(writer->arena, "%s%s%s%s%s",
                     text_of_statements(emitter, ((const StagePlan *)plan->stages->pdata[0])->task), wait,
                     filling_of(writer), tasks, text_of_statements(emitter, plan->tail));
    if (loop->kind != SYNTAX_DO)
        return text_block(emitter, text_replaced(emitter, emit_header_span(loop), NULL), lines);
    return arena_printf(
        writer->arena, "%s%s\n", text_block(emitter, "do", lines),
        g_strchug((char *)text_replaced(emitter, (Span){body->span.end, loop->span.end}, NULL)));
}

/* The loop pauses whenever a batch is full. One that is not full is the last. */
static const char *loop_of_batches(const Writer *writer, const char *tasks)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = writer->arena;
    const PipelinePlan *plan = writer->plan;
    const Definition *definition = emitter->definition;
    const char *init = source_text(definition, plan->loop->init),
               *test = source_text(definition, plan->loop->condition),
               *step = source_text(definition, plan->loop->step);
    const char *header = arena_printf(arena, "for (%s = 0; %s < %s%s%s%s;%s%s)", writer->count, writer->count,
                                      writer->batch_size, *test ? " && (" : "", test, *test ? ")" : "",
                                      *step ? " " : "", step);
    const char *fill = arena_printf(
        arena, "%s%s = &%s[%s++];\n%s%s",
        text_of_statements(emitter, ((const StagePlan *)plan->stages->pdata[0])->task), plan->slot,
        writer->batch, writer->count, filling_of(writer), text_of_statements(emitter, plan->tail));
    const char *round =
        arena_printf(arena, "%s = &%s[%s++ %% %s * %s];\n#pragma omp taskwait depend(inout:%s[0])\n%s%s",
                     writer->batch, writer->ring, writer->items, writer->slots, writer->batch_size,
                     writer->batch, text_block(emitter, header, fill), tasks);
    const char *loop = arena_printf(arena, "%swhile (%s == %s);\n", text_block(emitter, "do", round),
                                    writer->count, writer->batch_size);
    return *init ? text_block(emitter, "", arena_printf(arena, "%s;\n%s", init, loop)) : loop;
}

static const char *with_ring(const Writer *writer, const char *team)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = writer->arena;
    const PipelinePlan *plan = writer->plan;
    const char *step = emitter->definition->indent_step;
    const char *size =
        plan->is_batched ? arena_printf(arena, "%s * %s", writer->slots, writer->batch_size) : writer->slots;
    GString *text = arena_text(arena), *frees = arena_text(arena);
    edits_include(emitter->edits, emitter->file, emitter->definition->span.begin, "stdlib.h");
    g_string_append_printf(
        text, "struct {\n%s} *%s = %scalloc(%s, sizeof *%s), *%s = %s%s%s;\nlong %s = 0%s%s;\n",
        emit_indented(emitter, step, plan->members->len ? plan->members->str : "char busy;\n"), writer->ring,
        emitter->definition->cxx ? arena_printf(arena, "(__typeof__(%s))", writer->ring) : "", size,
        writer->ring, plan->slot, writer->ring, plan->is_batched ? ", *" : "",
        plan->is_batched ? writer->batch : "", writer->items, plan->is_batched ? ", " : "",
        plan->is_batched ? writer->count : "");
    if (writer->token_count)
        g_string_append_printf(text, "char %s[%d];\n(void)%s;\n", writer->tokens, writer->token_count,
                               writer->tokens);
    if (!plan->members->len)
        g_string_append_printf(text, "(void)%s;\n", plan->slot);
    g_string_append_printf(text, "if (!%s)\n%sabort();\n%s", writer->ring, step, team);
    EACH (Share, block, plan->blocks)
        g_string_append_printf(frees, "free(%s);\n", member(writer, block));
    if (frees->len)
        g_string_append(text,
                        text_block(emitter,
                                   arena_printf(arena, "for (%s = %s; %s < %s + %s; %s++)", plan->slot,
                                                writer->ring, plan->slot, writer->ring, size, plan->slot),
                                   frees->str));
    g_string_append_printf(text, "free(%s);\n", writer->ring);
    return text_block(emitter, "", text->str);
}

void emit_pipeline(Emitter *emitter)
{
    const PipelinePlan *plan = emitter->suggestion->detail;
    const Definition *definition = emitter->definition;
    Arena *arena = emitter->arena;
    if (g_strcmp0(choice_setting(emitter->choice, "form"), "ordered") == 0) {
        write_ordered(emitter, plan);
        return;
    }
    Writer writer = {emitter,
                     arena,
                     plan,
                     source_fresh_name(definition, "ring"),
                     source_fresh_name(definition, "started"),
                     source_fresh_name(definition, "in_order"),
                     source_fresh_name(definition, "batch"),
                     source_fresh_name(definition, "filled"),
                     choice_setting(emitter->choice, "slots"),
                     emitter->purpose == EMIT_RACE_CHECK ? "2" : choice_setting(emitter->choice, "batch"),
                     0};
    /* OpenMP itself bounds the number of tasks that wait for nothing. */
    bool has_ring = plan->is_batched || plan->members->len || plan->stages->len > 2 ||
                    ((const StagePlan *)plan->stages->pdata[1])->is_sequential;
    GString *tasks = arena_text(arena);
    for (guint i = 1; i < plan->stages->len; i++)
        g_string_append(tasks, task_of(&writer, plan->stages->pdata[i], has_ring));
    const char *team =
        arena_printf(arena, "%s#pragma omp parallel\n#pragma omp master\n%s", emit_assumptions(emitter),
                     plan->is_batched ? loop_of_batches(&writer, tasks->str)
                                      : loop_of_items(&writer, tasks->str, has_ring));
    text_put(emitter, plan->loop, plan->loop,
             arena_printf(arena, "%s%s", text_comments(emitter, plan->loop),
                          has_ring ? with_ring(&writer, team) : team));
}
