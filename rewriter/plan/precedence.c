/* Each dependence says that one statement cannot be in an earlier stage than another, unless a buffer removes
 * it. The stages are the components of that graph, in a topological order. One that a dependence between
 * items leads into is sequential. To keep the order of the text, each statement also has an edge to the next.
 */
#include "plan/precedence.h"

#include "base/each.h"
#include "legal/failures.h"
#include "legal/scopes.h"
#include "plan/components.h"

typedef struct {
    Planner *planner;
    Staging *staging;
    PieceGraph *graph;
    Buffers *buffers;
    int count;
    double work;
    PieceSet body;               /* all pieces but the tail, which counts as the header */
    PieceSet later[MOST_PIECES]; /* for each piece, those that cannot be in an earlier stage */
    PieceSet sequential;
} Cutter;

static int position(const Cutter *cutter, int index)
{
    return cutter->body & PIECE(index) ? index : 0;
}

static PieceSet pieces_between(const Cutter *cutter, int first, int last)
{
    return (PIECE(last + 1) - 1) & ~(PIECE(first) - 1) & cutter->body;
}

static void order(Cutter *cutter, int first, int second)
{
    cutter->later[position(cutter, first)] |= PIECE(position(cutter, second));
}

static void join(Cutter *cutter, PieceSet pieces, bool is_sequential)
{
    for (PieceSet rest = pieces; rest; rest &= rest - 1)
        cutter->later[piece_first(rest)] |= pieces;
    cutter->sequential |= is_sequential ? pieces : 0;
}

/* No statement changes sides with this one. */
static void pin(Cutter *cutter, int index)
{
    for (int other = 1; other < cutter->count; other++)
        if (cutter->body & PIECE(other))
            order(cutter, MIN(index, other), MAX(index, other));
}

/* ---- Within an item ---- */

static void keep_text_order(Cutter *cutter)
{
    for (int i = 1; i < cutter->count; i++)
        if (cutter->body & PIECE(i))
            order(cutter, piece_last(cutter->body & (PIECE(i) - 1)), i);
}

/* The graph has no edges for errno, nor for code whose effects are unknown. */
static bool has_unseen_edges(const PieceGraph *graph, const Piece *piece)
{
    EACH (Access, access, piece->accesses)
        if (access->base->object && access->base->object->kind == OBJECT_ERRNO)
            return true;
    return piece->code->reasons->len ||
           (piece->failures->len && graph->inquiry->region->routine->routines->errno_flow);
}

static bool must_precede(const Cutter *cutter, int first, int second)
{
    PieceGraph *graph = cutter->graph;
    const Edge *edge = graph_edge(graph, first, second, WHEN_SAME_PASS);
    Grounds *errors = grounds_new(cutter->planner->scratch);
    failures_check(schedule_new(graph), first, second, WHEN_SAME_PASS, errors);
    return edge->conflicts->len || edge->grounds->reasons->len || errors->reasons->len ||
           graph_shares_name(graph, first, second) ||
           graph_piece(graph, first)->syntax == graph_piece(graph, second)->syntax;
}

static void follow_item(Cutter *cutter)
{
    for (PieceSet rest = cutter->body & ~PIECE(0); rest; rest &= rest - 1) {
        int first = piece_first(rest);
        if (has_unseen_edges(cutter->graph, graph_piece(cutter->graph, first)))
            pin(cutter, first);
        for (PieceSet later = rest & (rest - 1); later; later &= later - 1)
            if (must_precede(cutter, first, piece_first(later)))
                order(cutter, first, piece_first(later));
    }
}

/* ---- Between items ---- */

/* Piece `from` of one item must come before piece `to`, of a later item or of the step. `buffer` may be NULL.
 */
static void tie_through(Cutter *cutter, const Buffer *buffer, int from, int to, When when)
{
    if (buffer && when == WHEN_SAME_PASS) {
        join(cutter, PIECE(0) | (buffer->writes & pieces_between(cutter, 1, from)), true);
        return;
    }
    if (buffer && (buffer->is_scratch || from < to))
        return;
    int last = buffer ? MIN(from, piece_last(buffer->writes)) : from;
    if (buffer && to > last)
        return;
    order(cutter, last, to);
    cutter->sequential |= from ? PIECE(to) : 0;
}

/* A conflict that runs forward in the text is no cause for a buffer, since the order of the stages serves it.
 */
static const Buffer *buffer_of(const Cutter *cutter, const Conflict *conflict, bool is_forward)
{
    const Base *base = conflict->second->base;
    if (!conflict->first || (conflict->first->base != base && !base_is_owned(base) &&
                             !base_is_owned(conflict->first->base) && base->atom->depth == DEPTH_FIXED))
        return NULL;
    const Buffer *buffer = is_forward ? g_hash_table_lookup(cutter->buffers->by_base, base)
                                      : buffers_find(cutter->buffers, base);
    return buffer && g_ptr_array_find(buffer->bases, conflict->first->base, NULL) ? buffer : NULL;
}

static void tie(Cutter *cutter, const Conflict *conflict, int from, int to, When when)
{
    const Buffer *buffer = buffer_of(cutter, conflict, from < to);
    PieceSet both = PIECE(from) | PIECE(to);
    if (!buffer || !buffer->members) {
        tie_through(cutter, buffer, from, to, when);
        return;
    }
    EACH (Buffer, member, buffer->members)
        if ((member->touches & both) == both && member->writes & both)
            tie_through(cutter, member, from, to, when);
}

bool precedence_header_is_last(const Syntax *loop)
{
    return loop->kind != SYNTAX_WHILE &&
           (loop->kind != SYNTAX_FOR || loop->in_macro || loop->step.begin < loop->step.end);
}

static void follow_conflicts(Cutter *cutter, bool forward)
{
    PieceGraph *graph = cutter->graph;
    for (int first = 0; first < cutter->count; first++)
        for (int second = 0; second < cutter->count; second++) {
            int from = position(cutter, first), to = position(cutter, second);
            if (!from || (from < to) != forward)
                continue;
            EACH (Conflict, conflict, graph_edge(graph, first, second, WHEN_LATER_PASS)->conflicts)
                tie(cutter, conflict, from, to, WHEN_LATER_PASS);
            if (!to &&
                (second ? first < second : precedence_header_is_last(graph->inquiry->region->statement)))
                EACH (Conflict, conflict, graph_edge(graph, first, second, WHEN_SAME_PASS)->conflicts)
                    tie(cutter, conflict, from, 0, WHEN_SAME_PASS);
        }
}

/* The uses of a buffer keep their order. A snapshot reads all of its storage, so no other item may be writing
 * any part of it then. */
static void follow_buffer(Cutter *cutter, const Buffer *buffer)
{
    for (PieceSet rest = buffer->touches; rest; rest &= rest - 1) {
        int piece = piece_first(rest);
        if (!buffer->members)
            cutter->later[piece] |= buffer->writes & PIECE(piece) ? rest : rest & buffer->writes;
    }
    for (int i = 0; i < cutter->count; i++)
        if (buffer->with[i])
            join(cutter, buffer->with[i] | PIECE(i), false);
    if (!buffer->is_scratch && !buffer->members)
        join(cutter, buffer->writes, true);
    EACH (Buffer, member, buffer->members)
        follow_buffer(cutter, member);
}

static bool declares_buffer_object(const Cutter *cutter, const Piece *piece)
{
    EACH (Buffer, buffer, cutter->staging->buffers)
        if (buffer->kind == BUFFER_OBJECT && graph_declares(piece, buffer->variable))
            return true;
    return false;
}

/* An object of a callee, or of an inner block, ends with its statement. */
static bool can_be_reached_later(const PieceGraph *graph, const Base *base, int first)
{
    const Syntax *statement = graph_piece(graph, first)->syntax;
    return base->object->escapes &&
           (!base->local || !first ||
            (!(base->object->frame && base->object->frame->parent) &&
             (statement->kind == SYNTAX_DECLARATION || source_makes_lasting_object(statement))));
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
            !buffers_find(cutter->buffers, base))
            join(cutter,
                 can_be_reached_later(graph, base, piece_first(touches))
                     ? pieces_between(cutter, piece_first(touches), cutter->count - 1)
                     : touches,
                 !base->local);
    }
    EACH (Piece, piece, graph->pieces)
        EACH (Piece, user, graph->pieces)
            if (user->index > piece->index && !declares_buffer_object(cutter, piece) &&
                scopes_need_declaration(graph, piece, user))
                join(cutter, PIECE(position(cutter, piece->index)) | PIECE(position(cutter, user->index)),
                     false);
}

/* An object ends with its stage, unless it is handed on. */
static void follow_endings(Cutter *cutter)
{
    Grounds *unused = grounds_new(cutter->planner->scratch);
    for (int owner = 1; owner < cutter->count; owner++)
        for (int user = owner + 1; user < cutter->count; user++)
            EACH (Conflict, conflict, graph_outlasts(cutter->graph, owner, user, unused)) {
                const Buffer *buffer = g_hash_table_lookup(cutter->buffers->by_base, conflict->second->base);
                if (!buffer || buffer->kind != BUFFER_OBJECT || !buffer->base->local)
                    join(cutter, PIECE(position(cutter, owner)) | PIECE(position(cutter, user)), false);
            }
}

/* ---- Jumps and errors ---- */

static void follow_continue(Cutter *cutter, int index, bool comes_early)
{
    pin(cutter, index);
    components_close(cutter->later, cutter->body);
    if (!(cutter->later[index] & PIECE(0)))
        join(cutter,
             comes_early ? pieces_between(cutter, 0, index)
                         : pieces_between(cutter, index, cutter->count - 1),
             false);
}

/* After a cheap `continue`, the item need not even start. Nor after a cheap test of the input, before whose
 * failure all earlier items must end. */
static void follow_jumps(Cutter *cutter)
{
    join(cutter, pieces_between(cutter, 0, piece_last(cutter->staging->leaving->pieces)), true);
    double before = 0;
    for (int i = 1; i < cutter->count; i++) {
        const Piece *piece = graph_piece(cutter->graph, i);
        before += piece->work;
        if (piece->failures->len && before < LIGHT_STAGE * cutter->work)
            join(cutter, pieces_between(cutter, 0, i), true);
        if (source_jump(piece->syntax, SYNTAX_CONTINUE) && !piece->is_call)
            follow_continue(cutter, i, before < LIGHT_STAGE * cutter->work);
    }
}

/* A check of the input and the output take their turns in one stage, where that costs little. Otherwise the
 * checker says what stands in the way. */
static void follow_failures(Cutter *cutter)
{
    PieceGraph *graph = cutter->graph;
    for (int check = 1; check < cutter->count; check++)
        for (int output = 0; output < cutter->count; output++) {
            PieceSet both = PIECE(check) | PIECE(output);
            PieceSet between = pieces_between(cutter, MIN(check, output), MAX(check, output));
            if ((both & cutter->body) == both && failures_depend_on_input(graph_piece(graph, check)) &&
                failures_can_lose_output(graph_piece(graph, output)) &&
                graph_work_of(graph, between & ~PIECE(output)) < LIGHT_STAGE * cutter->work)
                join(cutter, between, true);
        }
}

/* ---- The tail ---- */

static bool is_cheap_expression(const Cutter *cutter, const Piece *piece)
{
    return piece->syntax->kind == SYNTAX_EXPRESSION && piece->work < 2 * LIGHT_STAGE * cutter->work &&
           !piece->is_call && !graph_piece(cutter->graph, piece->index - 1)->is_call;
}

static bool is_step(const Cutter *cutter, const Piece *piece)
{
    EACH (Access, access, piece->accesses) {
        const Usage *usage = access->writes ? graph_usage(cutter->graph, access->base) : NULL;
        if (usage && usage->touches & PIECE(0) &&
            (usage->variable->type.bits || !(usage->writes & pieces_between(cutter, 1, piece->index - 1))))
            return true;
    }
    return false;
}

/* As `offset += length;` after a heavy call that reads the offset: it needs nothing that the call computes.
 */
static bool counts_for_heavy_piece(const Cutter *cutter, const Piece *piece)
{
    PieceSet readers = 0, writers = 0;
    EACH (Access, access, piece->accesses) {
        const Usage *usage = graph_usage(cutter->graph, access->base);
        if (access->base->written && (!usage || !usage->variable->type.bits))
            return false;
        readers |= usage && access->writes && !access->base->local ? usage->touches & ~usage->writes : 0;
        writers |= usage ? usage->writes : 0;
    }
    for (int i = 1; i < piece->index; i++)
        if (readers & PIECE(i) && graph_piece(cutter->graph, i)->work >= LIGHT_STAGE * cutter->work)
            return !(writers & pieces_between(cutter, i, piece->index - 1));
    return false;
}

static bool can_come_last(const Cutter *cutter, const Piece *piece, bool reorders)
{
    for (int later = piece->index + 1; later < cutter->count; later++)
        if (cutter->body & PIECE(later) &&
            (!reorders || cutter->staging->leaving->pieces & PIECE(later) ||
             must_precede(cutter, piece->index, later) ||
             has_unseen_edges(cutter->graph, graph_piece(cutter->graph, later)) ||
             has_unseen_edges(cutter->graph, piece)))
            return false;
    return true;
}

static void find_tail(Cutter *cutter, bool reorders)
{
    const Syntax *loop = cutter->graph->inquiry->region->statement;
    for (int i = source_jump(loop->children->pdata[0], SYNTAX_CONTINUE) ? 0 : cutter->count - 1; i > 1; i--) {
        const Piece *piece = graph_piece(cutter->graph, i);
        if (is_cheap_expression(cutter, piece) && !(cutter->staging->leaving->pieces & PIECE(i)) &&
            (is_step(cutter, piece) || (reorders && counts_for_heavy_piece(cutter, piece))) &&
            can_come_last(cutter, piece, reorders)) {
            cutter->staging->tail |= PIECE(i);
            cutter->body &= ~PIECE(i);
        }
    }
}

/* ---- Stages ---- */

static void list_components(Cutter *cutter)
{
    Staging *staging = cutter->staging;
    PieceSet components[MOST_PIECES];
    staging->count = components_list(cutter->later, cutter->body, components);
    for (int i = 0; i < staging->count; i++)
        staging->stages[i] = (Stage){components[i], (components[i] & cutter->sequential) != 0,
                                     graph_work_of(cutter->graph, components[i])};
}

void precedence_find(Planner *planner, Staging *staging, bool reorders, bool takes_doubts)
{
    PieceGraph *graph = staging->graph;
    int count = (int)graph->pieces->len;
    Cutter cutter = {planner,
                     staging,
                     graph,
                     .count = count,
                     .work = graph->inquiry->region->loop->loop->work,
                     .body = PIECE(count) - 1,
                     .sequential = PIECE(0)};
    find_tail(&cutter, reorders);
    cutter.buffers = buffers_new(graph, staging->tail);
    cutter.buffers->takes_doubts = takes_doubts;
    staging->buffers = cutter.buffers->all;
    for (int i = 0; i < count; i++)
        cutter.later[i] = i ? PIECE(i) : cutter.body;
    (reorders ? follow_item : keep_text_order)(&cutter);
    follow_declarations(&cutter);
    follow_conflicts(&cutter, false);
    follow_conflicts(&cutter, true);
    follow_endings(&cutter);
    EACH (Buffer, buffer, staging->buffers)
        follow_buffer(&cutter, buffer);
    follow_jumps(&cutter);
    follow_failures(&cutter);
    list_components(&cutter);
    staging->has_doubts = cutter.buffers->has_doubts;
}
