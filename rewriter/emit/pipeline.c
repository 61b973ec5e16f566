/* Writes a pipeline. One thread runs the loop and its first stage, spawns a task for each other stage, and
 * waits for the next slot of the ring. The tasks of an item follow each other through its slot, and those of
 * a sequential stage through a token.
 *
 * That thread is the master. Under the race check, LLVM's runtime aborts on a `taskwait depend` in any other
 * thread that has been through an earlier team. */
#include "emit/cargo.h"
#include "emit/carry.h"
#include "emit/draws.h"
#include "emit/envelope.h"
#include "emit/leaving.h"
#include "emit/wrapper.h"

#include "base/each.h"
#include "legal/draws.h"
#include "source/scan.h"

/* The first thread hands out no items while it runs a task itself, so the others need some in stock. */
enum { SLOTS_PER_THREAD = 4 };

typedef struct {
    Emitter *emitter;
    Arena *arena;
    const PipelinePlan *plan;
    CargoText cargo;
    const char *ring, *items, *tokens, *batch, *count; /* the patch's own variables */
    const char *slots, *batch_size;
    int token_count;
    bool counts_slots; /* `slots` is a variable, and follows the size of the team */
    LeavingText leaving;
} Writer;

static void write_ordered(Emitter *emitter, const PipelinePlan *plan)
{
    const Task *last = ((const StagePlan *)plan->stages->pdata[2])->task;
    Wrapper *loop = wrapper_around(emitter, plan->loop, plan->loop);
    Wrapper *end = wrapper_around(emitter, last->statements->pdata[0],
                                  last->statements->pdata[last->statements->len - 1]);
    wrapper_before(loop, "%s#pragma omp parallel for ordered schedule(static, 1)%s%s\n",
                   emit_assumptions(emitter),
                   emit_clause(emitter, "private(", text_names(emitter, plan->private)),
                   emit_clause(emitter, "firstprivate(", text_names(emitter, plan->first)));
    wrapper_before(end, "#pragma omp ordered\n");
    if (last->statements->len > 1 || ((const Syntax *)last->statements->pdata[0])->kind == SYNTAX_DECLARATION)
        wrapper_block(end);
    wrapper_finish(loop, end);
}

/* The items before a faulty one are finished first, as in the original. */
static void drain_before(const Writer *writer, const Syntax *report)
{
    Emitter *emitter = writer->emitter;
    GPtrArray *replacements = ((Draft *)writer->cargo.stages->pdata[0])->replacements;
    const char *indent = source_indent(emitter->file, report->span.begin);
    bool is_bare = report->parent->kind != SYNTAX_BLOCK;
    bool breaks_line = is_bare || !scan_is_first_in_line(emitter->file->text, report->span.begin);
    text_change(emitter, replacements, (Span){report->span.begin, report->span.begin},
                arena_printf(writer->arena, "%s%s%s#pragma omp taskwait\n%s", is_bare ? "{" : "",
                             breaks_line ? "\n" : "", breaks_line ? indent : "", indent));
    if (is_bare)
        text_change(emitter, replacements, (Span){report->span.end, report->span.end},
                    arena_printf(writer->arena, "\n%s}", indent));
}

/* The same in a callee. Where no task was spawned, the directive does nothing. */
static void drain_in_callee(const Writer *writer, const Syntax *report)
{
    Edits *edits = writer->emitter->edits;
    const SourceFile *file = report->definition->file;
    const char *indent = source_indent(file, report->span.begin);
    bool is_bare = report->parent->kind != SYNTAX_BLOCK;
    edits_lines_before_once(edits, file, report->span.begin, indent,
                            is_bare ? "{\n#pragma omp taskwait\n" : "#pragma omp taskwait\n");
    if (is_bare)
        edits_lines_after_once(edits, file, report->span.end, indent, "}\n");
}

static const char *stage_statement(const Writer *writer, const StagePlan *stage, const Draft *draft)
{
    if (!stage->continues)
        return draft_as_statement(draft);
    const char *loop = arena_printf(writer->arena, "%swhile (0);\n",
                                    text_block(writer->emitter, "do", draft_statements(draft)));
    const char *lines = arena_printf(writer->arena, "%s%s%s%s", draft->opening->str, draft->loading->str,
                                     loop, draft->closing->str);
    return strcmp(lines, loop) == 0 ? loop : text_block(writer->emitter, "", lines);
}

static const char *task_of(Writer *writer, const StagePlan *stage, const Draft *draft, bool has_ring)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = writer->arena;
    const PipelinePlan *plan = writer->plan;
    Envelope copies = envelope_new(emitter);
    GPtrArray *carried = copies.names;
    EACH (Variable, variable, stage->carried)
        envelope_add(emitter, &copies, variable, stage->task->statements, plan->loop->span,
                     draft->replacements);
    const char *body = stage->continues ? stage_statement(writer, stage, draft) : draft_lines(draft);
    const char *statement = stage_statement(writer, stage, draft),
               *offset = plan->is_batched
                             ? arena_printf(arena, "(%s - %s)", writer->cargo.slot, writer->batch)
                             : NULL;
    const Draws *draws = emitter->suggestion->draws;
    if (draws && plan->stages->pdata[draws->stage] == stage) {
        body = emit_draws_in_stage(emitter, statement, offset, carried);
        statement = text_block(emitter, "", body);
    }
    if (stage->sets_errno)
        body = carry_in_stage(emitter, plan, statement, offset, carried);
    const char *item = plan->is_batched ? writer->batch : writer->cargo.slot;
    if (plan->is_batched) {
        body = text_block(emitter,
                          arena_printf(arena, "for (%s = %s; %s < %s + %s; %s++)", writer->cargo.slot,
                                       writer->batch, writer->cargo.slot, writer->batch, writer->count,
                                       writer->cargo.slot),
                          body);
        body = text_paused(emitter, body);
        g_ptr_array_add(carried, (char *)writer->batch);
        g_ptr_array_add(carried, (char *)writer->count);
    } else {
        body = stage->sets_errno ? text_block(emitter, "", body) : statement;
    }
    if (has_ring)
        g_ptr_array_add(carried, (char *)writer->cargo.slot);
    const char *token =
        stage->is_sequential ? arena_printf(arena, ", %s[%d]", writer->tokens, writer->token_count++) : "";
    const char *task =
        arena_printf(arena, "#pragma omp task%s%s%s\n%s", emit_clause(emitter, "private(", draft->private),
                     emit_clause(emitter, "firstprivate(", carried),
                     has_ring ? arena_printf(arena, " depend(inout:%s[0]%s)", item, token) : "",
                     envelope_open(emitter, &copies, body));
    return envelope_send(emitter, &copies, task);
}

static const char *after_tasks(const Writer *writer, const char *count)
{
    return arena_printf(writer->arena, "%s%s", carry_after_tasks(writer->emitter, writer->plan, count),
                        emit_draws_after_tasks(writer->emitter, count));
}

static const char *filling_of(const Writer *writer)
{
    const Draft *first = writer->cargo.stages->pdata[0];
    return arena_printf(writer->arena, "%s%s", writer->cargo.allocations->str, first->closing->str);
}

static const char *loop_of_items(const Writer *writer, const char *tasks, bool has_ring)
{
    Emitter *emitter = writer->emitter;
    const PipelinePlan *plan = writer->plan;
    const Syntax *loop = plan->loop, *body = loop->children->pdata[0];
    const char *wait =
        !has_ring
            ? ""
            : arena_printf(writer->arena, "%s = &%s[++%s %% %s];\n#pragma omp taskwait depend(inout:%s[0])\n",
                           writer->cargo.slot, writer->ring, writer->items, writer->slots,
                           writer->cargo.slot);
    const char *lines =
        arena_printf(writer->arena, "%s%s%s%s%s%s%s", draft_statements(writer->cargo.stages->pdata[0]),
                     carry_in_first_stage(emitter, plan, NULL), filling_of(writer), tasks, wait,
                     after_tasks(writer, "1"), text_of_statements(emitter, plan->tail->statements, NULL));
    GPtrArray *changes = arena_list(writer->arena);
    if (plan->starts_outside)
        text_change(emitter, changes, loop->init, "");
    if (loop->kind != SYNTAX_DO)
        return text_block(emitter, text_replaced(emitter, emit_header_span(loop), changes), lines);
    return arena_printf(
        writer->arena, "%s%s\n", text_block(emitter, "do", lines),
        g_strchug((char *)text_replaced(emitter, (Span){body->span.end, loop->span.end}, NULL)));
}

static const char *with_label(const Writer *writer, const char *loop)
{
    const char *label = writer->leaving.label;
    return *label ? text_block(writer->emitter, "", arena_printf(writer->arena, "%s%s", loop, label)) : loop;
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
        arena, "%s%s%s = &%s[%s++];\n%s%s", draft_statements(writer->cargo.stages->pdata[0]),
        carry_in_first_stage(emitter, plan, writer->count), writer->cargo.slot, writer->batch, writer->count,
        filling_of(writer), text_of_statements(emitter, plan->tail->statements, NULL));
    const char *round = arena_printf(
        arena, "%s = &%s[%s++ %% %s * %s];\n#pragma omp taskwait depend(inout:%s[0])\n%s%s%s", writer->batch,
        writer->ring, writer->items, writer->slots, writer->batch_size, writer->batch,
        with_label(writer, text_block(emitter, header, fill)), tasks, after_tasks(writer, writer->count));
    const char *loop = arena_printf(arena, "%swhile (%s == %s);\n", text_block(emitter, "do", round),
                                    writer->count, writer->batch_size);
    return *init && !plan->starts_outside
               ? text_block(emitter, "", arena_printf(arena, "%s;\n%s", init, loop))
               : loop;
}

static const char *with_start(const Writer *writer, const char *team)
{
    const PipelinePlan *plan = writer->plan;
    GString *text = arena_text(writer->arena);
    if (plan->starts_outside)
        g_string_append_printf(text, "%s;\n", source_text(writer->emitter->definition, plan->loop->init));
    EACH (Variable, variable, plan->unset)
        g_string_append_printf(text, "%s = %s;\n", variable->name, text_zero(writer->emitter, variable));
    return text->len ? text_block(writer->emitter, "", g_string_append(text, team)->str) : team;
}

static const char *ring_declarations(const Writer *writer)
{
    Emitter *emitter = writer->emitter;
    bool is_batched = writer->plan->is_batched;
    GString *text = arena_text(writer->arena);
    g_string_append_printf(
        text, "%sstruct {\n%s} *%s, *%s%s%s;\nlong %s = 0", writer->cargo.types->str,
        emit_indented(emitter, emitter->definition->indent_step,
                      writer->cargo.members->len ? writer->cargo.members->str : "char busy;\n"),
        writer->ring, writer->cargo.slot, is_batched ? ", *" : "", is_batched ? writer->batch : "",
        writer->items);
    if (writer->counts_slots)
        g_string_append_printf(text, ", %s = 0", writer->slots);
    g_string_append_printf(text, "%s%s;\n", is_batched ? ", " : "", is_batched ? writer->count : "");
    if (writer->token_count)
        g_string_append_printf(text, "char %s[%d];\n(void)%s;\n", writer->tokens, writer->token_count,
                               writer->tokens);
    return text->str;
}

static const char *for_all_slots(const Writer *writer, const char *size, const GString *lines)
{
    const char *slot = writer->cargo.slot;
    return lines->len ? text_block(writer->emitter,
                                   arena_printf(writer->arena, "for (%s = %s; %s < %s + %s; %s++)", slot,
                                                writer->ring, slot, writer->ring, size, slot),
                                   lines->str)
                      : "";
}

/* A team counts itself, which needs no header and is right without OpenMP. */
static const char *with_ring(const Writer *writer, const char *team)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = writer->arena;
    const char *size = writer->plan->is_batched
                           ? arena_printf(arena, "%s * %s", writer->slots, writer->batch_size)
                           : writer->slots;
    GString *text = g_string_append(arena_text(arena), ring_declarations(writer));
    if (writer->counts_slots)
        g_string_append_printf(text, "#pragma omp parallel reduction(+:%s)\n%s += %d;\n", writer->slots,
                               writer->slots, SLOTS_PER_THREAD);
    g_string_append_printf(text, "%s = %s%s(%s, sizeof *%s);\nif (!%s)\n%s%s();\n", writer->ring,
                           emitter->definition->cxx ? arena_printf(arena, "(__typeof__(%s))", writer->ring)
                                                    : "",
                           emit_library(emitter, "calloc"), size, writer->ring, writer->ring,
                           emitter->definition->indent_step, emit_library(emitter, "abort"));
    g_string_append_printf(text, "%s%s = %s;\n", for_all_slots(writer, size, writer->cargo.starts),
                           writer->cargo.slot, writer->ring);
    if (!writer->cargo.members->len)
        g_string_append_printf(text, "(void)%s;\n", writer->cargo.slot);
    g_string_append_printf(text, "%s%s%s(%s);\n", team, for_all_slots(writer, size, writer->cargo.frees),
                           emit_library(emitter, "free"), writer->ring);
    return text_block(emitter, "", text->str);
}

static const char *with_ways_out(const Writer *writer, const char *pipeline)
{
    const LeavingText *leaving = &writer->leaving;
    return *leaving->moved ? text_block(writer->emitter, "",
                                        arena_printf(writer->arena, "%s%s%s", leaving->declarations, pipeline,
                                                     leaving->moved))
                           : pipeline;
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
                     cargo_write(emitter, plan),
                     source_fresh_name(definition, "ring"),
                     source_fresh_name(definition, "started"),
                     source_fresh_name(definition, "in_order"),
                     source_fresh_name(definition, "batch"),
                     source_fresh_name(definition, "filled"),
                     choice_setting(emitter->choice, "slots"),
                     emitter->purpose == EMIT_RACE_CHECK ? "2" : choice_setting(emitter->choice, "batch"),
                     .counts_slots = strcmp(choice_setting(emitter->choice, "slots"), "team") == 0};
    if (writer.counts_slots)
        writer.slots = source_fresh_name(definition, "slots");
    writer.leaving = emit_leaving(emitter, plan->loop, plan->leaving,
                                  ((Draft *)writer.cargo.stages->pdata[0])->replacements);
    EACH (Syntax, report, plan->drains)
        (report->definition == definition ? drain_before : drain_in_callee)(&writer, report);
    /* OpenMP itself bounds the number of tasks that wait for nothing. */
    bool has_ring = plan->is_batched || plan->holds_files || writer.cargo.members->len ||
                    plan->stages->len > 2 || ((const StagePlan *)plan->stages->pdata[1])->is_sequential;
    GString *tasks = arena_text(arena);
    for (guint i = 1; i < plan->stages->len; i++)
        g_string_append(tasks,
                        task_of(&writer, plan->stages->pdata[i], writer.cargo.stages->pdata[i], has_ring));
    const char *team = arena_printf(
        arena, "%s#pragma omp parallel%s\n#pragma omp master\n%s", emit_assumptions(emitter),
        emit_clause(emitter, "copyin(", writer.cargo.copied_in),
        carry_around_items(emitter, plan,
                           plan->is_batched
                               ? loop_of_batches(&writer, tasks->str)
                               : with_label(&writer, loop_of_items(&writer, tasks->str, has_ring))));
    team = with_start(&writer, emit_draws_around_pipeline(emitter, team));
    text_put(
        emitter, plan->loop, plan->loop,
        arena_printf(arena, "%s%s", text_comments(emitter, plan->loop),
                     with_ways_out(&writer, carry_around_pipeline(
                                                emitter, plan, has_ring ? with_ring(&writer, team) : team))));
}
