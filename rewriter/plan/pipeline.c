/* The pattern of a loop whose iterations pass through stages: tasks with `depend`, over a ring of slots.
 * A walk along a list is the case of one stage after the first. */
#include "plan/cargo.h"

#include "base/each.h"
#include "plan/loop.h"
#include "plan/unset.h"
#include "routine/readers.h"
#include "routine/threads.h"
#include "profile/profile.h"

enum { WORK_OF_BATCH = 400000, LEAST_WORK_ALONE = 100000, LARGEST_BATCH = 4096, BYTES_OF_BATCH = 1 << 20 };
/* Another order of the statements is looked for in a loop with this share of the program's work, and taken
 * where it shortens the slowest sequential stage by this part of the loop's. */
static const double share_to_reorder = 0.02, gain_of_reordering = 0.05;

/* A task gets a copy of what is declared inside the team, which serves only for a scalar that it reads. */
static bool must_start_outside(const Builder *builder)
{
    const Syntax *loop = builder->plan->loop;
    const Staging *staging = builder->staging;
    EACH (Piece, piece, staging->graph->pieces)
        EACH (Access, access, piece->accesses) {
            const Object *object = access->base->object;
            if (object && object->variable &&
                !((members_of(builder, 0) | staging->tail) & PIECE(piece->index)) &&
                (access->writes || !object->in_register) &&
                source_span_holds(loop->definition, loop->init, object->variable->place))
                return true;
        }
    EACH (Variable, variable, loop->definition->function->variables) {
        const Object *object = source_span_holds(loop->definition, loop->init, variable->place)
                                   ? routine_object(staging->graph->inquiry->region->routine, variable)
                                   : NULL;
        if (object && (object->escapes || variable->is_class || variable->is_reference || variable->is_vla ||
                       g_ptr_array_find(builder->plan->unset, variable, NULL)))
            return true;
    }
    return false;
}

/* Whether a clause can give each thread what an item needs. */
static bool has_only_variables(const PipelinePlan *plan)
{
    EACH (Cargo, cargo, plan->cargo)
        if (cargo->kind != CARGO_VALUE && cargo->kind != CARGO_ARRAY && cargo->kind != CARGO_OBJECT)
            return false;
    return true;
}

/* A counted loop whose only sequential part is its end needs no slots: each thread holds one item. */
static void offer_ordered(Builder *builder)
{
    const Staging *staging = builder->staging;
    Planner *planner = builder->planner;
    const Header *header = staging->count == 3 && staging->stages[0].members == 1 && !staging->tail &&
                                   !staging->split && !builder->plan->is_batched &&
                                   !staging->stages[1].is_sequential && !staging->is_reordered &&
                                   has_only_variables(builder->plan)
                               ? header_of(planner->checker, staging->graph->inquiry->region, true,
                                           grounds_new(planner->scratch))
                               : NULL;
    if (!header || !header->counter || header->needs_entry ||
        source_jump(header->body, SYNTAX_CONTINUE) != NULL)
        return;
    GPtrArray *private = arena_list(planner->arena), *first = arena_list(planner->arena);
    EACH (Buffer, buffer, staging->buffers) {
        const Variable *variable = buffer->usage || buffer->kind == BUFFER_OBJECT ? buffer->variable : NULL;
        if (variable == header->counter ? buffer->usage->live : (buffer->touches & 1) != 0)
            return;
        if (variable && variable != header->counter && buffer->is_scratch && !buffer->base->local)
            g_ptr_array_add(buffer->copy_in ? first : private, (Variable *)variable);
    }
    builder->plan->private = private;
    builder->plan->first = first;
}

/* The statement that starts the branch in which an error is reported; NULL where no line can go before it. */
static const Syntax *report_of(Planner *planner, const Failure *failure)
{
    const Frame *own = failure->witness->frame;
    const Node *node = failure->entry->nodes->len ? failure->entry->nodes->pdata[0] : NULL;
    const Stmt *stmt = node ? node->stmt : NULL;
    for (const Frame *frame = node ? node->frame : own; frame != own; frame = frame->parent) {
        if (!frame->parent)
            return NULL;
        stmt = frame->call;
    }
    const Definition *definition =
        stmt ? source_definition(planner->plan->sources, own->function, NULL) : NULL;
    const Syntax *report = definition ? source_statement_at(definition, stmt->place) : NULL;
    if (!report || report->kind != SYNTAX_EXPRESSION || report->shares_span)
        return NULL;
    const Syntax *arm = report->parent->kind == SYNTAX_BLOCK ? report->parent : report;
    return arm->parent && arm->parent->kind == SYNTAX_IF && !arm->parent->in_macro ? report : NULL;
}

/* Syntax: the reports of the first stage's errors. A callee is edited only for an error that an input causes.
 */
static GPtrArray *error_reports(const Builder *builder)
{
    GPtrArray *reports = arena_list(builder->planner->arena);
    EACH (Piece, piece, builder->staging->graph->pieces)
        EACH (Failure, failure, piece->failures) {
            if (!(members_of(builder, 0) & PIECE(piece->index)) ||
                (failure->witness->frame->parent && failure->kind != FAILURE_INPUT))
                continue;
            const Syntax *report = report_of(builder->planner, failure);
            if (report) {
                array_add_once(reports, report);
                g_hash_table_add(builder->staging->schedule->drained, (void *)failure->entry);
            }
        }
    return reports;
}

/* The test of a batch is joined to the loop's own, which must not be a declaration then. */
static bool can_batch(const Syntax *loop)
{
    const Expression *test = source_header(loop, HEADER_CONDITION);
    bool is_whole = test && test->span.begin == loop->condition.begin &&
                    (strcmp(test->operator, "=") != 0 ||
                     ((const Expression *)test->operands->pdata[0])->span.begin == loop->condition.begin);
    return !loop->in_macro && loop->kind != SYNTAX_DO &&
           (is_whole || !loop->definition->cxx || loop->condition.begin == loop->condition.end);
}

static bool may_open_file(const Access *access)
{
    const Object *object = access->base->object;
    return object && object->kind == OBJECT_STATE && access->writes && !access->node->stream &&
           (g_str_equal(object->name, STATE_OF_READERS) || g_str_equal(object->name, "files"));
}

/* Each open file takes a descriptor, of which a process has few. Any stream that is not the same for all
 * items may be one that another stage has opened. */
static bool holds_files(const Builder *builder)
{
    PieceSet openers = 0, users = 0;
    EACH (Piece, piece, builder->staging->graph->pieces)
        EACH (Access, access, piece->accesses) {
            bool is_of_item = access->base->local || access->base->atom->depth > DEPTH_FIXED;
            openers |= may_open_file(access) ? PIECE(piece->index) : 0;
            users |= access->node->stream && is_of_item ? PIECE(piece->index) : 0;
        }
    for (int i = 0; i < builder->staging->count; i++)
        if (openers & members_of(builder, i) && users & ~members_of(builder, i))
            return true;
    return false;
}

static bool write_plan(Builder *builder, const Syntax *loop, double each)
{
    Planner *planner = builder->planner;
    Arena *arena = planner->arena;
    Staging *staging = builder->staging;
    GPtrArray *reports = error_reports(builder);
    PipelinePlan *plan = builder->plan = ARENA_NEW(arena, PipelinePlan);
    *plan = (PipelinePlan){.loop = loop,
                           .stages = arena_list(arena),
                           .tail = task_new(planner, staging->graph, staging->tail),
                           .cargo = arena_list(arena),
                           .drains = reports,
                           .unset = arena_list(arena),
                           .leaving = staging->leaving,
                           .holds_files = holds_files(builder)};
    plan->is_batched = each < LEAST_WORK_ALONE && !reports->len && !plan->holds_files && can_batch(loop);
    EACH (Buffer, buffer, staging->buffers)
        if (buffer->usage && (buffer->is_scratch || buffer->writes & 1))
            buffer->usage->hot = 0;
    for (int i = 0; i < staging->count; i++) {
        StagePlan *stage = ARENA_NEW(arena, StagePlan);
        *stage = (StagePlan){task_new(planner, staging->graph, members_of(builder, i) & ~(PieceSet)1),
                             .is_sequential = staging->stages[i].is_sequential, .carried = arena_list(arena)};
        EACH (Syntax, statement, stage->task->statements)
            stage->continues |= source_jump(statement, SYNTAX_CONTINUE) != NULL;
        if (i && stage->is_sequential && !stage->continues && !(staging->split && i == staging->rest_stage))
            task_copy_hot_state(planner, stage->task, staging->graph, members_of(builder, i));
        builder->receives[i] = arena_list(arena);
        g_ptr_array_add(plan->stages, stage);
    }
    if (!cargo_plan(builder))
        return false;
    plan->starts_outside = must_start_outside(builder);
    offer_ordered(builder);
    return true;
}

static void describe(const Builder *builder, GPtrArray *parts)
{
    Suggestion holder = {.parts = parts};
    Part *previous = NULL;
    for (int i = 0; i < builder->staging->count; i++) {
        Part *part = task_describe(builder->planner, &holder, stage_at(builder, i)->task, "stage");
        part->statements = part->statements->len ? part->statements : arena_list(builder->planner->arena);
        if (!part->statements->len)
            g_ptr_array_add(part->statements, (Syntax *)builder->plan->loop);
        part->work = builder->staging->stages[i].work;
        part->replicated = !stage_at(builder, i)->is_sequential;
        part->receives = builder->receives[i];
        if (previous)
            g_ptr_array_add(part->after, previous);
        previous = part;
    }
}

static void check_text(const Builder *builder, Grounds *grounds)
{
    const Syntax *loop = builder->plan->loop;
    bool can_move = graph_can_move(loop) && loop->kind != SYNTAX_RANGE_FOR;
    EACH (Syntax, statement, graph_body(builder->planner->scratch, loop))
        can_move = can_move && graph_can_move(statement);
    grounds_merge(grounds, builder->staging->leaving->grounds);
    if (!can_move)
        grounds_block(grounds, REASON_NOT_EDITABLE,
                      "macros or preprocessor lines keep the statements at %s from being moved",
                      grounds_where(grounds, loop->definition, loop->span.begin));
}

static void add_knobs(const Builder *builder, Suggestion *suggestion, guint64 batch)
{
    Planner *planner = builder->planner;
    Arena *arena = planner->arena;
    bool is_even = suggestion->loop->variation < 0.1;
    if (builder->plan->private)
        planner_knob(planner, suggestion, "form", is_even ? "ordered" : "tasks", "ordered", "tasks", NULL);
    planner_knob(planner, suggestion, "slots", builder->plan->holds_files ? "64" : "team", "16", "4", "64",
                 NULL);
    if (builder->plan->is_batched)
        planner_knob(planner, suggestion, "batch", arena_printf(arena, "%" G_GUINT64_FORMAT, batch),
                     arena_printf(arena, "%" G_GUINT64_FORMAT, MAX(batch / 4, 1)),
                     arena_printf(arena, "%" G_GUINT64_FORMAT, batch * 4), NULL);
}

static void claim_callees(Planner *planner, Suggestion *suggestion, const PipelinePlan *plan)
{
    EACH (Syntax, report, plan->drains)
        if (report->definition != plan->loop->definition) {
            Declaration *edit = ARENA_NEW(planner->arena, Declaration);
            *edit = (Declaration){.file = report->definition->file, .span = report->span};
            g_ptr_array_add(suggestion->far_edits, edit);
        }
}

static void claim_statics(const Builder *builder, Suggestion *suggestion)
{
    Sharing sharing = {.shares = arena_list(builder->planner->scratch)};
    EACH (Cargo, cargo, builder->plan->cargo)
        if (cargo->home)
            g_ptr_array_add(sharing.shares, (Share *)cargo->home);
    planner_claim(suggestion, &sharing, builder->staging->graph->inquiry);
}

static const Verdict *check_with_errno(const Builder *builder)
{
    Inquiry *inquiry = builder->staging->graph->inquiry;
    PipelinePlan *plan = builder->plan;
    inquiry->may_carry = CARRY_STAGE_ERRNO;
    const Verdict *verdict = check_schedule(builder->staging->schedule);
    plan->carries = inquiry->carries;
    for (int i = 0; i < builder->staging->count; i++)
        stage_at(builder, i)->sets_errno = plan->carries && inquiry->errno_groups & PIECE(i);
    if (plan->carries & CARRY_STAGE_ERRNO || inquiry->checker->drawing)
        plan->private = NULL;
    return verdict;
}

static void suggest(const Builder *builder, const Loop *loop, const Verdict *verdict)
{
    Planner *planner = builder->planner;
    const Staging *staging = builder->staging;
    const Syntax *statement = builder->plan->loop;
    double items = loop_iterations(loop), each = loop->work / items, slowest = stages_slowest(staging);
    guint64 batch = 1;
    while (builder->plan->is_batched && (double)batch * each < WORK_OF_BATCH && batch < LARGEST_BATCH &&
           (gint64)batch * builder->slot_size < BYTES_OF_BATCH)
        batch *= 2;
    double overhead =
        (double)loop->entries * COST_OF_REGION +
        items * ((staging->count - 1) * COST_OF_TASK / (double)batch + 10 + (double)builder->slot_size / 64);
    if (slowest + overhead > 0.9 * loop->work && loop->work > 20 * COST_OF_REGION * (double)loop->entries)
        return;
    Suggestion *suggestion =
        planner_suggest(planner, statement->definition, statement->span, loop->work, verdict);
    PieceSet sets[MOST_PIECES];
    for (int i = 0; i < staging->count; i++)
        sets[i] = staging->stages[i].members;
    suggestion->loop = loop;
    suggestion->construct = arena_printf(planner->arena, "%d stages", staging->count);
    suggestion->detail = builder->plan;
    suggestion->critical = slowest + (loop->work - slowest) * (double)loop->entries / items;
    suggestion->overhead = overhead / 2;
    claim_statics(builder, suggestion);
    claim_callees(planner, suggestion, builder->plan);
    unset_claim(planner->arena, suggestion, builder->zeroed);
    describe(builder, suggestion->parts);
    task_count_flows(suggestion, staging->graph, sets, staging->count);
    add_knobs(builder, suggestion, batch);
}

static void conclude(const Builder *builder, const Loop *loop, const Verdict *verdict)
{
    if (verdict_is_blocked(verdict))
        describe(builder, planner_block(builder->planner, loop->function, loop, loop->place, loop->work,
                                        verdict_grounds(verdict))
                              ->parts);
    else
        suggest(builder, loop, verdict);
}

static bool can_gain(const Staging *staging, const Loop *loop)
{
    return staging->count >= 2 && stages_slowest(staging) <= 0.8 * loop->work;
}

/* Two stagings share the inquiry, so each leaves it as it found it. */
static const Verdict *check_staging(Builder *builder, const Loop *loop)
{
    Inquiry *inquiry = builder->staging->graph->inquiry;
    Grounds *common = inquiry->grounds, *grounds = grounds_new(builder->planner->arena);
    grounds_merge(grounds, common);
    inquiry->grounds = grounds;
    inquiry->carries = 0;
    inquiry->errno_groups = 0;
    if (!write_plan(builder, inquiry->region->statement, loop->work / loop_iterations(loop)))
        grounds_block(grounds, REASON_NO_PRIVATE_COPY,
                      "the code does not tell the size of a buffer that crosses between stages");
    check_text(builder, grounds);
    const Verdict *verdict = check_with_errno(builder);
    inquiry->grounds = common;
    return verdict;
}

/* Of two stages that set errno, the later one decides, which is right only in the order of the text. */
static bool plan_reordered(Planner *planner, const Loop *loop, const Staging *in_text_order,
                           bool takes_doubts)
{
    double slowest = stages_slowest(in_text_order);
    if (loop->work < share_to_reorder * planner->plan->program->work ||
        slowest < 2 * gain_of_reordering * loop->work)
        return false;
    Builder builder = {planner, stages_reorder(planner, in_text_order, takes_doubts),
                       .zeroed = arena_list(planner->arena)};
    if (!can_gain(builder.staging, loop) ||
        stages_slowest(builder.staging) > slowest - gain_of_reordering * loop->work)
        return false;
    const Verdict *verdict = check_staging(&builder, loop);
    if (builder.staging->is_reordered && builder.plan->carries & CARRY_STAGE_ERRNO)
        return false;
    if (can_gain(in_text_order, loop) &&
        (verdict_is_blocked(verdict) || verdict_evidence(verdict) == EVIDENCE_DOUBTFUL))
        return false;
    conclude(&builder, loop, verdict);
    return true;
}

void pipeline_plan_loop(Planner *planner, const Loop *loop, Region *region)
{
    Builder builder = {planner, stages_find(planner, region), .zeroed = arena_list(planner->arena)};
    if (!builder.staging || plan_reordered(planner, loop, builder.staging, false))
        return;
    if (can_gain(builder.staging, loop))
        conclude(&builder, loop, check_staging(&builder, loop));
    else if (builder.staging->has_doubts)
        plan_reordered(planner, loop, builder.staging, true);
}

void plan_pipeline(Planner *planner, const Function *function)
{
    EACH (Loop, loop, function->loops) {
        Region *region = planner_sequential_loop(planner, loop);
        if (region && !source_recurses(region->statement->definition, region->statement->definition->span) &&
            loop->work >= 0.002 * planner->plan->program->work && loop->work >= 40 * loop_iterations(loop) &&
            loop_iterations(loop) >= 2 * (double)loop->entries)
            pipeline_plan_loop(planner, loop, region);
    }
}
