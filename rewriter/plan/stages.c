/* A dependence from one item to the same or an earlier statement of a later item ties all statements between
 * the two into one sequential stage, unless a buffer removes it. */
#include "plan/stages.h"

#include "base/each.h"
#include "facts/liveness.h"
#include "legal/failures.h"
#include "legal/header.h"
#include "legal/copy.h"
#include "legal/scopes.h"

/* A stage with less than this part of the work joins a neighbour. */
static const double light_part = 0.08;

typedef struct {
    Planner *planner;
    Staging *staging;
    PieceGraph *graph;
    int count;       /* of pieces, without the tail */
    PieceSet joined; /* the pieces that share a stage with the one before */
    PieceSet sequential;
    GHashTable *buffers; /* a Base to its Buffer, or to NULL where it cannot have one */
} Cutter;

/* The tail counts as the header. */
static int position(const Cutter *cutter, int index)
{
    return index < cutter->count ? index : 0;
}

static void join(Cutter *cutter, int first, int last, bool is_sequential)
{
    for (int i = first + 1; i <= last; i++)
        cutter->joined |= PIECE(i);
    cutter->sequential |= is_sequential ? PIECE(first) : 0;
}

/* A pointer that one piece hands to another would still lead to the original. */
static bool is_pointed_to(const Cutter *cutter, const Base *base)
{
    Routine *routine = cutter->graph->inquiry->region->routine;
    const GPtrArray *own = node_roots(routine, base->atom->node);
    EACH (Usage, usage, cutter->graph->usages)
        EACH (Access, store, usage->touches & (usage->touches - 1) ? usage->base->accesses : NULL)
            EACH (Node, root,
                  store->writes && store->node->type.kind == TYPE_POINTER && store->node->in[IN_VALUE]
                      ? node_roots(routine, store->node->in[IN_VALUE])
                      : NULL)
                EACH (Node, start, own)
                    if (node_is_same(root, start))
                        return true;
    return false;
}

static bool can_copy_variable(const Cutter *cutter, const Usage *usage)
{
    const Syntax *loop = cutter->graph->inquiry->region->statement;
    const Variable *variable = usage->variable;
    if (usage->shared || !source_declarator(loop, variable, variable->name) ||
        (usage->base->local && !source_variable_has_named_type(loop, variable)) ||
        (!usage->base->local && !source_sees(loop, variable) &&
         !source_span_holds(loop->definition, loop->init, variable->place)))
        return false;
    if (!source_can_redeclare(loop, variable) || !source_variable_is_assignable(loop, variable))
        return false;
    bool is_array = variable->rank && !variable->type.bits;
    if (is_array && !source_can_rename(loop, variable))
        return false;
    EACH (Piece, piece, is_array ? cutter->graph->pieces : NULL)
        if (graph_declares(piece, variable) && piece->index &&
            (source_declarators(piece->syntax)->len > 1 ||
             ((const Declarator *)source_declarators(piece->syntax)->pdata[0])->initializer))
            return false;
    return true;
}

static Buffer *make_buffer(Cutter *cutter, const Base *base)
{
    Inquiry *inquiry = cutter->graph->inquiry;
    Buffer *buffer = ARENA_NEW(cutter->planner->scratch, Buffer);
    *buffer = (Buffer){.base = base,
                       .usage = graph_usage(cutter->graph, base),
                       .grounds = grounds_new(cutter->planner->arena)};
    EACH (Piece, piece, cutter->graph->pieces)
        EACH (Access, access, piece->accesses)
            if (access->base == base) {
                if (access->node->stream)
                    return NULL;
                buffer->touches |= PIECE(position(cutter, piece->index));
                buffer->writes |= access->writes ? PIECE(position(cutter, piece->index)) : 0;
            }
    bool in_register = base->object && base->object->in_register;
    if (base->atom->depth > DEPTH_FIXED || !base->atom->node || (!in_register && is_pointed_to(cutter, base)))
        return NULL;
    Liveness liveness = buffer->usage && !buffer->usage->live ? LIVENESS_DEAD
                        : base->local                         ? LIVENESS_DEAD
                                                              : liveness_after(inquiry->region, base);
    buffer->is_scratch =
        base->local || (liveness != LIVENESS_LIVE &&
                        sharing_is_scratch(inquiry, base->accesses, buffer->grounds, &buffer->copy_in) &&
                        !buffer->grounds->reasons->len);
    if (buffer->is_scratch && liveness == LIVENESS_UNSEEN)
        evidence_observe_scratch(inquiry, buffer->grounds, base);
    if (!buffer->is_scratch &&
        !evidence_is_alone(inquiry, base->accesses, buffer->grounds = grounds_new(cutter->planner->arena)))
        return NULL;
    if (buffer->usage && can_copy_variable(cutter, buffer->usage))
        return buffer;
    buffer->usage = NULL;
    buffer->block = ARENA_NEW(cutter->planner->arena, Share);
    *buffer->block = (Share){.kind = SHARE_SCRATCH,
                             .copy_in = buffer->copy_in || !buffer->is_scratch || buffer->touches & 1};
    return !base->local && copy_for_slot(inquiry, base, buffer->block) ? buffer : NULL;
}

static Buffer *buffer_of(Cutter *cutter, const Base *base)
{
    if (!g_hash_table_contains(cutter->buffers, base)) {
        Buffer *buffer = make_buffer(cutter, base);
        g_hash_table_insert(cutter->buffers, (void *)base, buffer);
        if (buffer)
            g_ptr_array_add(cutter->staging->buffers, buffer);
    }
    return g_hash_table_lookup(cutter->buffers, base);
}

/* Piece `from` of one item must come before piece `to`, which does not stand after it. */
static void tie(Cutter *cutter, const Conflict *conflict, int from, int to, When when)
{
    const Buffer *buffer = conflict->first && conflict->first->base == conflict->second->base
                               ? buffer_of(cutter, conflict->second->base)
                               : NULL;
    if (buffer && (when == WHEN_LATER_PASS ? buffer->is_scratch
                                           : !(buffer->writes & ((PIECE(from + 1) - 1) & ~(PieceSet)1))))
        return;
    int last = buffer && when == WHEN_LATER_PASS ? MIN(from, piece_last(buffer->writes)) : from;
    if (to > last)
        return;
    join(cutter, to, last, true);
}

static void follow_conflicts(Cutter *cutter)
{
    PieceGraph *graph = cutter->graph;
    int all = (int)graph->pieces->len;
    for (int backward = 1; backward >= 0; backward--)
        for (int first = 0; first < all; first++)
            for (int second = 0; second < all; second++) {
                int from = position(cutter, first), to = position(cutter, second);
                if ((from >= to) != backward || (!from && !to))
                    continue;
                EACH (Conflict, conflict, graph_edge(graph, first, second, WHEN_LATER_PASS)->conflicts)
                    if (backward)
                        tie(cutter, conflict, from, to, WHEN_LATER_PASS);
                    else if (from && !(conflict->first && conflict->first->base == conflict->second->base &&
                                       g_hash_table_lookup(cutter->buffers, conflict->second->base)))
                        cutter->sequential |= PIECE(to);
                /* The step of a loop, and the test of a `do`, come after the body. */
                EACH (Conflict, conflict,
                      !to && (second || graph->inquiry->region->statement->kind != SYNTAX_WHILE)
                          ? graph_edge(graph, first, second, WHEN_SAME_PASS)->conflicts
                          : NULL)
                    tie(cutter, conflict, from, 0, WHEN_SAME_PASS);
            }
}

/* A snapshot reads all of its storage, so no other item may be writing any part of it then. */
static void follow_snapshots(Cutter *cutter)
{
    EACH (Buffer, buffer, cutter->staging->buffers)
        if (!buffer->is_scratch && buffer->writes)
            join(cutter, piece_first(buffer->writes), piece_last(buffer->writes), true);
}

/* What an item declares stays in one stage, unless it can be handed on. */
static void follow_declarations(Cutter *cutter)
{
    PieceGraph *graph = cutter->graph;
    EACH (Base, base, graph->inquiry->region->bases) {
        PieceSet touches = 0;
        EACH (Piece, piece,
              base->object && (base->local || base->object->in_register) && base->written ? graph->pieces
                                                                                          : NULL) {
            touches |= base->object->variable && graph_declares(piece, base->object->variable)
                           ? PIECE(position(cutter, piece->index))
                           : 0;
            EACH (Access, access, piece->accesses)
                touches |= access->base == base ? PIECE(position(cutter, piece->index)) : 0;
        }
        if (touches && (touches & (touches - 1) || !base->local || base->object->escapes) &&
            !buffer_of(cutter, base))
            join(cutter, piece_first(touches),
                 base->object->escapes ? cutter->count - 1 : piece_last(touches), !base->local);
    }
    EACH (Piece, piece, graph->pieces)
        EACH (Piece, user, graph->pieces)
            if (user->index > piece->index && scopes_need_declaration(graph, piece, user))
                join(cutter, user->index < cutter->count ? piece->index : 0,
                     user->index < cutter->count ? user->index : piece->index, false);
}

/* An object ends with its stage. */
static void follow_endings(Cutter *cutter)
{
    Grounds *unused = grounds_new(cutter->planner->scratch);
    for (int owner = 1; owner < cutter->count; owner++)
        for (int user = owner + 1; user < cutter->count; user++)
            if (graph_outlasts(cutter->graph, owner, user, unused))
                join(cutter, owner, user, false);
}

static void follow_jumps(Cutter *cutter)
{
    for (int i = cutter->count - 1; i > 0; i--) {
        const Syntax *statement = graph_piece(cutter->graph, i)->syntax;
        if (source_jump(statement, SYNTAX_BREAK) || source_jump(statement, SYNTAX_RETURN))
            join(cutter, 0, i, true);
    }
    /* After a cheap `continue`, the item need not even start. */
    double before = 0, all = cutter->graph->inquiry->region->loop->loop->work;
    for (int i = 1; i < cutter->count; i++) {
        before += graph_piece(cutter->graph, i)->work;
        /* Nor after a cheap test of the input, before whose failure all earlier items must end. */
        if (graph_piece(cutter->graph, i)->failures->len && before < light_part * all)
            join(cutter, 0, i, true);
        bool is_first = (cutter->joined | 1) == ((cutter->joined | 1) | (PIECE(i + 1) - 1));
        if (source_jump(graph_piece(cutter->graph, i)->syntax, SYNTAX_CONTINUE) && !is_first &&
            !graph_piece(cutter->graph, i)->is_call)
            join(cutter, before < light_part * all ? 0 : i, before < light_part * all ? i : cutter->count - 1,
                 false);
    }
}

/* A check of the input and the output take their turns in one stage, where that costs little. Otherwise the
 * checker says what stands in the way. */
static void follow_failures(Cutter *cutter)
{
    PieceGraph *graph = cutter->graph;
    double all = graph->inquiry->region->loop->loop->work;
    for (int check = 1; check < cutter->count; check++)
        for (int output = 0; output < cutter->count; output++) {
            int first = MIN(check, output), last = MAX(check, output);
            PieceSet between = (PIECE(last + 1) - 1) & ~(PIECE(first) - 1) & ~PIECE(output);
            if (failures_depend_on_input(graph_piece(graph, check)) &&
                failures_can_lose_output(graph_piece(graph, output)) &&
                graph_work_of(graph, between) < light_part * all)
                join(cutter, first, last, true);
        }
}

static bool is_step(const PieceGraph *graph, const Piece *piece, double work)
{
    bool steps = false;
    EACH (Access, access, piece->accesses) {
        const Usage *usage = access->writes ? graph_usage(graph, access->base) : NULL;
        steps |= usage && usage->touches & 1;
    }
    return steps && piece->syntax->kind == SYNTAX_EXPRESSION && piece->work < 2 * light_part * work;
}

static void merge_stage(Staging *staging, int index)
{
    Stage *stage = &staging->stages[index];
    stage[-1] = (Stage){stage[-1].members | stage->members, stage[-1].is_sequential || stage->is_sequential,
                        stage[-1].work + stage->work};
    memmove(stage, stage + 1, (size_t)(--staging->count - index) * sizeof *stage);
}

/* A light stage must not make a heavy one sequential. */
static void balance(Staging *staging, double work)
{
    for (int i = staging->count; i-- > 1;)
        if (!staging->stages[i].is_sequential && !staging->stages[i - 1].is_sequential)
            merge_stage(staging, i);
    for (int i = 1; i < staging->count;) {
        const Stage *stage = &staging->stages[i];
        bool is_light = stage->work < light_part * work, follows_light = stage[-1].work < light_part * work;
        if ((is_light && stage[-1].is_sequential) ||
            (follows_light && stage->is_sequential && stage[-1].is_sequential))
            merge_stage(staging, i);
        else
            i++;
    }
}

/* The stage that has a split statement's call without its rest, or -1. Only a parallel one gains by that. */
static int stage_ending_in_call(const Staging *staging)
{
    for (int i = 0; i < staging->count; i++)
        if (graph_piece(staging->graph, piece_last(staging->stages[i].members))->is_call)
            return i;
    return -1;
}

/* A chain of groups. The test of a `while` is the only header that has no part at the end of a pass. */
static Schedule *propose(const Staging *staging)
{
    Schedule *schedule = schedule_new(staging->graph);
    for (int i = 0; i < staging->count; i++)
        schedule_add(schedule, staging->stages[i].members | (i ? 0 : staging->tail), i ? PIECE(i - 1) : 0,
                     staging->stages[i].is_sequential);
    /* Only where the first stage is the header of a `for' may each thread run all stages. */
    const Syntax *loop = staging->graph->inquiry->region->statement;
    schedule->groups[0].stays = loop->kind != SYNTAX_FOR || staging->stages[0].members != PIECE(0);
    schedule->trailing = staging->tail | (staging->graph->inquiry->region->statement->kind != SYNTAX_WHILE);
    return schedule;
}

Staging *stages_find(Planner *planner, Region *region)
{
    Arena *arena = planner->scratch;
    const Syntax *loop = region->statement;
    GPtrArray *statements = graph_body(arena, loop);
    Syntax *header = ARENA_NEW(arena, Syntax);
    *header = (Syntax){.kind = SYNTAX_EXPRESSION,
                       .definition = loop->definition,
                       .span = loop->kind == SYNTAX_DO ? (Span){region->inside.end, loop->span.end}
                                                       : (Span){loop->span.begin, region->inside.begin}};
    const SplitCall *split = split_find(region, statements);
    g_ptr_array_insert(statements, 0, header);
    if (statements->len >= MOST_PIECES)
        return NULL;
    Staging *staging = ARENA_NEW(arena, Staging);
    *staging = (Staging){.graph = graph_new(evidence_open(planner->checker, region), statements, split),
                         .buffers = arena_list(arena)};
    Cutter cutter = {planner, staging, staging->graph,    (int)staging->graph->pieces->len,
                     0,       1,       arena_table(arena)};
    double work = region->loop->loop->work;
    while (cutter.count > 2 && !source_jump(loop->children->pdata[0], SYNTAX_CONTINUE) &&
           !graph_piece(staging->graph, cutter.count - 2)->is_call &&
           is_step(staging->graph, graph_piece(staging->graph, cutter.count - 1), work))
        staging->tail |= PIECE(--cutter.count);
    follow_conflicts(&cutter);
    follow_declarations(&cutter);
    follow_endings(&cutter);
    follow_snapshots(&cutter);
    follow_jumps(&cutter);
    follow_failures(&cutter);
    for (int i = 0; i < cutter.count; i++) {
        Stage *stage = &staging->stages[(staging->count += !(cutter.joined & PIECE(i))) - 1];
        stage->members |= PIECE(i);
        stage->is_sequential |= (cutter.sequential & PIECE(i)) != 0;
        stage->work += graph_piece(staging->graph, i)->work;
    }
    int caller = stage_ending_in_call(staging);
    if (caller >= 0 && staging->stages[caller].is_sequential)
        merge_stage(staging, caller + 1);
    balance(staging, work);
    staging->split_stage = stage_ending_in_call(staging);
    staging->split = staging->split_stage < 0 ? NULL : split;
    staging->schedule = propose(staging);
    return staging;
}
