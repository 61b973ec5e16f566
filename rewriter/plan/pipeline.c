/* The pattern of a loop whose iterations pass through stages: tasks with `depend`, over a ring of slots.
 * A walk along a list is the case of one stage after the first. */
#include "plan/pipeline.h"

#include "base/each.h"
#include "facts/liveness.h"
#include "plan/loop.h"
#include "plan/stages.h"
#include "plan/unset.h"
#include "routine/threads.h"
#include "source/copying.h"
#include "profile/profile.h"
#include "legal/copy.h"

enum { WORK_OF_BATCH = 400000, LEAST_WORK_ALONE = 100000, LARGEST_BATCH = 4096, BYTES_OF_BATCH = 1 << 20 };

typedef struct {
    Planner *planner;
    Staging *staging;
    PipelinePlan *plan;
    gint64 slot_size;
    GPtrArray *zeroed;                /* Unset */
    GPtrArray *receives[MOST_PIECES]; /* char: what crosses into each stage */
} Builder;

static StagePlan *stage_at(const Builder *builder, int index)
{
    return builder->plan->stages->pdata[index];
}

static PieceSet members_of(const Builder *builder, int stage)
{
    return builder->staging->stages[stage].members;
}

/* The last stage that works on the original. */
static int owner_of(const Builder *builder, const Buffer *buffer)
{
    int owner = 0;
    for (int i = 1; i < builder->staging->count && !buffer->is_scratch; i++)
        owner = buffer->writes & members_of(builder, i) ? i : owner;
    return owner;
}

static bool is_declared_in(const Builder *builder, int stage, const Variable *variable)
{
    EACH (Syntax, statement, stage_at(builder, stage)->task->statements)
        if (source_span_holds(statement->definition, statement->span, variable->place))
            return true;
    return false;
}

static Cargo *add_cargo(Builder *builder, CargoKind kind, const Variable *variable)
{
    Cargo *cargo = ARENA_NEW(builder->planner->arena, Cargo);
    *cargo = (Cargo){.kind = kind, .variable = variable};
    g_ptr_array_add(builder->plan->cargo, cargo);
    return cargo;
}

/* Whether a stage can read what it was handed, or hand it on unchanged. */
static bool needs_value(const Usage *usage, PieceSet members, bool is_needed_later)
{
    for (PieceSet rest = usage->touches & members; rest; rest &= rest - 1)
        if ((usage->exposed | usage->kills) & rest & -rest)
            return usage->exposed & rest & -rest;
    return is_needed_later && usage->writes & members;
}

static void hand_on_value(Builder *builder, const Buffer *buffer)
{
    const Variable *variable = buffer->usage->variable;
    Cargo *cargo = add_cargo(builder, CARGO_VALUE, variable);
    int owner = owner_of(builder, buffer);
    bool is_needed = false;
    cargo->is_outer = buffer->is_scratch && source_sees(builder->plan->loop, variable);
    for (int i = builder->staging->count - 1; i > owner; i--) {
        if (!(buffer->touches & members_of(builder, i)))
            continue;
        bool is_own = is_declared_in(builder, i, variable), writes = buffer->writes & members_of(builder, i),
             loads = !is_own && needs_value(buffer->usage, members_of(builder, i), is_needed);
        cargo->users |= is_own ? 0 : PIECE(i);
        cargo->loads |= loads ? PIECE(i) : 0;
        cargo->saves |= is_needed && writes ? PIECE(i) : 0;
        if (loads)
            g_ptr_array_add(builder->receives[i], (char *)variable->name);
        is_needed = loads || (is_needed && !writes);
    }
    if (is_needed && (!buffer->is_scratch || buffer->writes & members_of(builder, 0) || buffer->copy_in))
        cargo->saves |= PIECE(owner);
    builder->slot_size += cargo->loads ? variable->size : 0;
}

static void hand_on_array(Builder *builder, const Buffer *buffer)
{
    const Variable *variable = buffer->usage->variable;
    Cargo *cargo = add_cargo(builder, CARGO_ARRAY, variable);
    int owner = owner_of(builder, buffer);
    for (int i = owner + 1; i < builder->staging->count; i++) {
        cargo->users |= PIECE(i);
        if (buffer->touches & members_of(builder, i) && !(buffer->writes & members_of(builder, i)))
            g_ptr_array_add(builder->receives[i], (char *)variable->name);
    }
    cargo->saves = buffer->touches & members_of(builder, owner) || buffer->copy_in ? PIECE(owner) : 0;
    cargo->is_outer = !cargo->saves && !buffer->base->local;
    builder->slot_size += variable->size;
}

static bool hand_on_block(Builder *builder, const Buffer *buffer)
{
    Share *block = buffer->block;
    Cargo *cargo = add_cargo(builder, CARGO_BLOCK, NULL);
    int owner = owner_of(builder, buffer);
    cargo->block = block;
    for (int i = owner + 1; i < builder->staging->count; i++)
        if (buffer->touches & members_of(builder, i)) {
            cargo->users |= PIECE(i);
            g_ptr_array_add(builder->receives[i], (char *)block->original);
        }
    if (buffer->touches & members_of(builder, owner) || buffer->copy_in) {
        cargo->saves = PIECE(owner);
        /* Only a block whose size is known can be copied whole. */
        if (!block->copy_in && (block->copy_in = true) &&
            !copy_for_slot(builder->staging->graph->inquiry, buffer->base, block))
            return false;
    }
    builder->slot_size += BYTES_OF_BATCH / 64;
    return true;
}

static void add_remedy(const Builder *builder, const Buffer *buffer)
{
    Remedy *remedy = ARENA_NEW(builder->planner->scratch, Remedy);
    *remedy = (Remedy){.kind = buffer->is_scratch ? REMEDY_SLOT : REMEDY_SNAPSHOT,
                       .base = buffer->base,
                       .grounds = buffer->grounds};
    for (int i = owner_of(builder, buffer) + 1; i < builder->staging->count; i++)
        remedy->members |= members_of(builder, i);
    g_ptr_array_add(builder->staging->schedule->remedies, remedy);
}

static bool hand_on(Builder *builder, const Buffer *buffer)
{
    const Variable *variable = buffer->usage ? buffer->usage->variable : NULL;
    int owner = owner_of(builder, buffer), users = 0, user = 0;
    for (int i = 0; i < builder->staging->count; i++)
        if (buffer->touches & members_of(builder, i) && (i > owner || buffer->is_scratch)) {
            users++;
            user = i;
        }
    bool is_array = variable && variable->rank && !variable->type.bits,
         is_alone = buffer->is_scratch && users == 1;
    if (!user || (is_alone && (is_array || !variable) && stage_at(builder, user)->is_sequential &&
                  !buffer->base->local))
        return true;
    add_remedy(builder, buffer);
    if (!variable)
        return hand_on_block(builder, buffer);
    if (is_alone && is_declared_in(builder, user, variable))
        return true;
    /* A slot is a struct, and clang allows none a member whose type has a length from run time. */
    if (source_is_variably_modified(builder->plan->loop, variable))
        return false;
    /* Only a scalar travels with its task: the runtime reuses a task's storage, which looks like a race. */
    if (!builder->plan->is_batched && !(buffer->writes & ~members_of(builder, 0)) && variable->type.bits) {
        for (int i = 1; i < builder->staging->count; i++)
            if (buffer->touches & members_of(builder, i)) {
                g_ptr_array_add(stage_at(builder, i)->carried, (Variable *)variable);
                g_ptr_array_add(builder->receives[i], (char *)variable->name);
            }
    } else if (is_alone && !buffer->base->local && (is_array || buffer->copy_in)) {
        g_ptr_array_add(buffer->copy_in ? stage_at(builder, user)->carried
                                        : stage_at(builder, user)->task->private,
                        (Variable *)variable);
    } else {
        (is_array ? hand_on_array : hand_on_value)(builder, buffer);
    }
    return true;
}

static void hand_on_result(Builder *builder)
{
    int stage = builder->staging->split_stage;
    Cargo *cargo = add_cargo(builder, CARGO_RESULT, NULL);
    cargo->statement = builder->staging->split->statement;
    cargo->call = builder->staging->split->call;
    cargo->saves = PIECE(stage);
    cargo->users = cargo->loads = PIECE(stage + 1);
    g_ptr_array_add(builder->receives[stage + 1], "value");
    builder->slot_size += (gint64)sizeof(double);
}

/* A declaration whose users are all in later stages would draw a warning. An array's is dropped. */
static void settle_declarations(Builder *builder)
{
    EACH (Buffer, buffer, builder->staging->buffers)
        for (int i = 0; i < builder->staging->count && buffer->usage && buffer->base->local; i++) {
            const Variable *variable = buffer->usage->variable;
            Task *task = stage_at(builder, i)->task;
            if (!is_declared_in(builder, i, variable) || !(buffer->touches & ~members_of(builder, i)))
                continue;
            bool is_array = variable->rank && !variable->type.bits;
            for (guint k = task->statements->len;
                 k-- > 0 && is_array && (i || !(buffer->touches & members_of(builder, 0)));)
                if (source_span_holds(builder->plan->loop->definition,
                                      ((const Syntax *)task->statements->pdata[k])->span, variable->place))
                    g_ptr_array_remove_index(task->statements, k);
            if (!is_array && !(buffer->touches & members_of(builder, i)))
                g_ptr_array_add(task->unused, (Variable *)variable);
        }
}

/* A scalar that a stage sets only for some items is copied for all of them. */
static void find_unset(Builder *builder, const Buffer *buffer)
{
    const Usage *usage = buffer->usage;
    PieceGraph *graph = builder->staging->graph;
    PieceSet members = 0;
    for (int i = 0; buffer->writes && !(members & buffer->writes); i++)
        members = members_of(builder, i);
    if (!usage || !usage->variable->type.bits || !(buffer->touches & ~members) || !members ||
        usage->kills & members)
        return;
    const Syntax *loop = builder->plan->loop;
    const Variable *variable = usage->variable;
    Region *region = graph->inquiry->region;
    if ((buffer->base->local || unset_at_start(region, variable)) &&
        unset_add(builder->planner->arena, builder->zeroed, loop->definition, variable))
        return;
    /* An earlier entry of the loop may have left a value. */
    bool is_new = !region->loop->parent || source_span_holds(loop->definition, loop->init, variable->place);
    if (!buffer->base->local && is_new && !liveness_is_set_before(region, buffer->base))
        g_ptr_array_add(builder->plan->unset, (Variable *)variable);
}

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

static bool has_blocks(const PipelinePlan *plan)
{
    EACH (Cargo, cargo, plan->cargo)
        if (cargo->kind == CARGO_BLOCK)
            return true;
    return false;
}

/* A counted loop whose only sequential part is its end needs no slots: each thread holds one item. */
static void offer_ordered(Builder *builder)
{
    const Staging *staging = builder->staging;
    Planner *planner = builder->planner;
    const Header *header = staging->count == 3 && staging->stages[0].members == 1 && !staging->tail &&
                                   !staging->split && !builder->plan->is_batched &&
                                   !staging->stages[1].is_sequential && !has_blocks(builder->plan)
                               ? header_of(planner->checker, staging->graph->inquiry->region, true,
                                           grounds_new(planner->scratch))
                               : NULL;
    if (!header || !header->counter || header->needs_entry ||
        source_jump(header->body, SYNTAX_CONTINUE) != NULL)
        return;
    GPtrArray *private = arena_list(planner->arena), *first = arena_list(planner->arena);
    EACH (Buffer, buffer, staging->buffers) {
        const Variable *variable = buffer->usage ? buffer->usage->variable : NULL;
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
                           .is_batched = each < LEAST_WORK_ALONE && !reports->len && can_batch(loop)};
    EACH (Buffer, buffer, staging->buffers)
        if (buffer->usage && (buffer->is_scratch || buffer->writes & 1))
            buffer->usage->hot = 0;
    for (int i = 0; i < staging->count; i++) {
        StagePlan *stage = ARENA_NEW(arena, StagePlan);
        *stage = (StagePlan){task_new(planner, staging->graph, members_of(builder, i) & ~(PieceSet)1),
                             .is_sequential = staging->stages[i].is_sequential, .carried = arena_list(arena)};
        EACH (Syntax, statement, stage->task->statements)
            stage->continues |= source_jump(statement, SYNTAX_CONTINUE) != NULL;
        if (i && stage->is_sequential && !stage->continues &&
            !(staging->split && i == staging->split_stage + 1))
            task_copy_hot_state(planner, stage->task, staging->graph, members_of(builder, i));
        builder->receives[i] = arena_list(arena);
        g_ptr_array_add(plan->stages, stage);
    }
    if (staging->split)
        hand_on_result(builder);
    EACH (Buffer, buffer, staging->buffers)
        if (!hand_on(builder, buffer))
            return false;
    EACH (Buffer, buffer, staging->buffers)
        find_unset(builder, buffer);
    plan->starts_outside = must_start_outside(builder);
    settle_declarations(builder);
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
    const Syntax *loop = builder->plan->loop, *body = loop->children->pdata[0];
    const Syntax *jump =
        source_jump(body, SYNTAX_RETURN) ? source_jump(body, SYNTAX_RETURN) : source_jump(body, SYNTAX_GOTO);
    bool can_move = graph_can_move(loop) && loop->kind != SYNTAX_RANGE_FOR;
    EACH (Syntax, statement, graph_body(builder->planner->scratch, loop))
        can_move = can_move && graph_can_move(statement);
    Place place = source_place(loop->definition, (jump ? jump : loop)->span.begin);
    if (jump)
        grounds_block(grounds, REASON_EARLY_EXIT, "the jump at %s could leave the team of threads",
                      place_text(grounds->arena, place))
            ->ends[0] = (ReasonEnd){place, NULL, "jumps here"};
    else if (!can_move)
        grounds_block(grounds, REASON_NOT_EDITABLE,
                      "macros or preprocessor lines keep the statements at %s from being moved",
                      place_text(grounds->arena, place));
}

static void add_knobs(const Builder *builder, Suggestion *suggestion, guint64 batch)
{
    Planner *planner = builder->planner;
    Arena *arena = planner->arena;
    bool is_even = suggestion->loop->variation < 0.1;
    if (builder->plan->private)
        planner_knob(planner, suggestion, "form", is_even ? "ordered" : "tasks", "ordered", "tasks", NULL);
    planner_knob(planner, suggestion, "slots", "16", "4", "64", NULL);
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

static const Verdict *check_with_errno(const Builder *builder)
{
    Inquiry *inquiry = builder->staging->graph->inquiry;
    PipelinePlan *plan = builder->plan;
    inquiry->may_carry = CARRY_STAGE_ERRNO;
    const Verdict *verdict = check_schedule(builder->staging->schedule);
    plan->carries = inquiry->carries;
    for (int i = 0; i < builder->staging->count; i++)
        stage_at(builder, i)->sets_errno = plan->carries && inquiry->errno_groups & PIECE(i);
    if (plan->carries & CARRY_STAGE_ERRNO)
        plan->private = NULL;
    return verdict;
}

/* The heaviest stage that carries state sets the pace. */
static void plan_one(Planner *planner, const Loop *loop, Region *region)
{
    Builder builder = {
        .planner = planner, .staging = stages_find(planner, region), .zeroed = arena_list(planner->arena)};
    const Staging *staging = builder.staging;
    double items = loop_iterations(loop), each = loop->work / items, slowest = 0;
    for (int i = 0; staging && i < staging->count; i++)
        slowest = MAX(slowest, staging->stages[i].is_sequential ? staging->stages[i].work : 0);
    if (!staging || staging->count < 2 || slowest > 0.8 * loop->work || items < 2 * (double)loop->entries)
        return;
    Grounds *grounds = staging->graph->inquiry->grounds;
    if (!write_plan(&builder, region->statement, each))
        grounds_block(grounds, REASON_NO_PRIVATE_COPY,
                      "the code does not tell the size of a buffer that crosses between stages");
    check_text(&builder, grounds);
    const Verdict *verdict = check_with_errno(&builder);
    if (verdict_is_blocked(verdict)) {
        describe(&builder, planner_block(planner, loop->function, loop, loop->place, loop->work,
                                         verdict_grounds(verdict))
                               ->parts);
        return;
    }
    guint64 batch = 1;
    while (builder.plan->is_batched && (double)batch * each < WORK_OF_BATCH && batch < LARGEST_BATCH &&
           (gint64)batch * builder.slot_size < BYTES_OF_BATCH)
        batch *= 2;
    double overhead =
        (double)loop->entries * COST_OF_REGION +
        items * ((staging->count - 1) * COST_OF_TASK / (double)batch + 10 + (double)builder.slot_size / 64);
    if (slowest + overhead > 0.9 * loop->work && loop->work > 20 * COST_OF_REGION * (double)loop->entries)
        return;
    Suggestion *suggestion =
        planner_suggest(planner, region->statement->definition, region->statement->span, loop->work, verdict);
    PieceSet sets[MOST_PIECES];
    for (int i = 0; i < staging->count; i++)
        sets[i] = staging->stages[i].members;
    suggestion->loop = loop;
    suggestion->construct = arena_printf(planner->arena, "%d stages", staging->count);
    suggestion->detail = builder.plan;
    suggestion->critical = slowest + (loop->work - slowest) * (double)loop->entries / items;
    suggestion->overhead = overhead / 2;
    suggestion->statics = evidence_statics(staging->graph->inquiry);
    claim_callees(planner, suggestion, builder.plan);
    unset_claim(planner->arena, suggestion, builder.zeroed);
    describe(&builder, suggestion->parts);
    task_count_flows(suggestion, staging->graph, sets, staging->count);
    add_knobs(&builder, suggestion, batch);
}

void plan_pipeline(Planner *planner, const Function *function)
{
    EACH (Loop, loop, function->loops) {
        Region *region = planner_sequential_loop(planner, loop);
        if (region && !source_recurses(region->statement->definition, region->statement->definition->span) &&
            loop->work >= 0.002 * planner->plan->program->work && loop->work >= 40 * loop_iterations(loop))
            plan_one(planner, loop, region);
    }
}
