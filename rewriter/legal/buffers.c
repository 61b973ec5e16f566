#include "legal/buffers.h"

#include "base/each.h"
#include "facts/coverage.h"
#include "facts/ending.h"
#include "facts/liveness.h"
#include "legal/copier.h"
#include "legal/stack.h"

Buffers *buffers_new(PieceGraph *graph, PieceSet tail)
{
    Arena *arena = graph->inquiry->region->arena;
    Buffers *buffers = ARENA_NEW(arena, Buffers);
    *buffers = (Buffers){graph, tail, arena_list(arena), arena_table(arena), false, false};
    return buffers;
}

void buffer_add_access(const Buffers *buffers, Buffer *buffer, const Piece *piece, const Access *access)
{
    PieceSet place = buffers->tail & PIECE(piece->index) ? PIECE(0) : PIECE(piece->index);
    buffer->touches |= place;
    buffer->writes |= access->writes ? place : 0;
}

void buffer_add_base(const Buffers *buffers, Buffer *buffer, const Base *base)
{
    array_add_once(buffer->bases, base);
    EACH (Piece, piece, buffers->graph->pieces)
        EACH (Access, access, piece->accesses)
            if (access->base == base)
                buffer_add_access(buffers, buffer, piece, access);
}

bool buffer_is_used_late(const Buffers *buffers, const Buffer *buffer)
{
    const Region *region = buffers->graph->inquiry->region;
    const Syntax *loop = region->statement;
    EACH (Piece, piece, buffers->graph->pieces)
        EACH (Access, access, piece->accesses) {
            bool is_late = piece->index ? buffers->tail & PIECE(piece->index)
                                        : loop->kind == SYNTAX_DO || loop->in_macro ||
                                              region_span_holds(region, loop->step, access->node);
            if (is_late && g_ptr_array_find(buffer->bases, access->base, NULL))
                return true;
        }
    return false;
}

/* Later loads, and the PHIs that lead to them, have the value only through memory. */
static const Node *only_user(const Node *value)
{
    const Node *only = NULL;
    for (const GSList *each = value->users; each; each = each->next) {
        const Node *user = each->data;
        if ((user->op == OP_PHI && user->object) || (user->op == OP_LOAD && user->value == value))
            continue;
        if (only)
            return NULL;
        only = user;
    }
    return only;
}

/* The store that takes all that is computed from a load back to the same bytes, as in `out[0] |= flag`; or
 * NULL. */
static const Node *store_back(const Node *load)
{
    const Node *value = load;
    for (const Node *user; value->op != OP_STORE && (user = only_user(value));) {
        if (user->op == OP_STORE
                ? user->in[IN_VALUE] != value || !node_is_same(user->in[IN_ADDRESS], load->in[IN_ADDRESS])
                : user->op != OP_COPY && user->op != OP_CONVERT && (user->op < OP_AND || user->op > OP_XOR))
            return NULL;
        value = user;
    }
    return value->op == OP_STORE && value->type.bits == load->type.bits ? value : NULL;
}

/* Setting bits leaves a stale byte stale and a new one new. So the other reads decide, by the other writes.
 */
static bool is_scratch_but_for_bits(Inquiry *inquiry, Buffer *buffer, const GPtrArray *accesses)
{
    g_autoptr(GHashTable) updates = g_hash_table_new(NULL, NULL);
    GPtrArray *others = arena_list(inquiry->region->arena);
    EACH (Access, access, accesses) {
        const Node *store = access->writes ? NULL : store_back(access->node);
        if (store) {
            g_hash_table_add(updates, access->node);
            g_hash_table_add(updates, (Node *)store);
        }
    }
    EACH (Access, access, accesses)
        if (!g_hash_table_contains(updates, access->node))
            g_ptr_array_add(others, access);
    if (!others->len || others->len == accesses->len || observed_flow(inquiry, accesses) ||
        coverage_of_first_use(inquiry->region, ending_with_reads(inquiry->region, others)) > COVERAGE_FOLLOWS)
        return false;
    buffer->grounds = grounds_new(inquiry->checker->arena);
    return sharing_is_scratch(inquiry, others, buffer->grounds, &buffer->copy_in) &&
           !buffer->grounds->reasons->len;
}

static bool is_scratch(Buffers *buffers, Buffer *buffer, const GPtrArray *accesses)
{
    Inquiry *inquiry = buffers->graph->inquiry;
    if (!sharing_is_scratch(inquiry, accesses, buffer->grounds, &buffer->copy_in))
        return false;
    Buffer plain = *buffer;
    if (!buffer->grounds->reasons->len || is_scratch_but_for_bits(inquiry, buffer, accesses))
        return true;
    *buffer = plain;
    buffers->has_doubts = true;
    return buffers->takes_doubts;
}

bool buffer_classify(Buffers *buffers, Buffer *buffer, const GPtrArray *accesses, gint64 begin, gint64 end)
{
    Inquiry *inquiry = buffers->graph->inquiry;
    const Base *base = buffer->base;
    const Usage *usage = graph_usage(buffers->graph, base);
    Liveness liveness = base->local || (usage && !usage->live)
                            ? LIVENESS_DEAD
                            : liveness_of_part(inquiry->region, base, begin, end);
    buffer->is_scratch = base->local || (liveness != LIVENESS_LIVE && is_scratch(buffers, buffer, accesses));
    if (buffer->is_scratch && liveness == LIVENESS_UNSEEN)
        evidence_observe_scratch(inquiry, buffer->grounds, base);
    if (!buffer->is_scratch)
        buffer->grounds = grounds_new(inquiry->checker->arena);
    return buffer->is_scratch || evidence_is_alone(inquiry, accesses, buffer->grounds);
}

/* ---- Variables and blocks ---- */

static bool can_copy_variable(const PieceGraph *graph, const Usage *usage)
{
    const Syntax *loop = graph->inquiry->region->statement;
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
    EACH (Piece, piece, is_array ? graph->pieces : NULL)
        if (graph_declares(piece, variable) && piece->index &&
            (source_declarators(piece->syntax)->len > 1 ||
             ((const Declarator *)source_declarators(piece->syntax)->pdata[0])->initializer))
            return false;
    return true;
}

/* The thread of the first stage runs tasks too, which overwrite its variable. So nothing may be left in it
 * once an item is handed on, not even for the report of an error. */
static bool buffer_as_static(Buffers *buffers, Buffer *buffer)
{
    Inquiry *inquiry = buffers->graph->inquiry;
    const Base *base = buffer->base;
    const Variable *variable = base->object ? base->object->variable : NULL;
    Original original;
    if (!variable || !variable->is_static || !buffer->is_scratch || buffer_is_used_late(buffers, buffer) ||
        !buffer->touches || ending_accesses(inquiry->region, base->accesses)->len ||
        !copy_survey(inquiry, base, base->accesses, &original) || original.route.kind != ROUTE_STATIC ||
        original.uses.tested_alignment || !stack_suits_static(inquiry, variable->size))
        return false;
    if (!copy_can_name(inquiry->region, variable) || !copy_is_plain(inquiry, base))
        buffer->with[piece_first(buffer->touches)] |= buffer->touches;
    buffer->kind = BUFFER_STATIC;
    buffer->variable = variable;
    buffer->share = sharing_new_share(inquiry, SHARE_SCRATCH);
    buffer->share->copy_in = buffer->copy_in;
    return copy_as_threadprivate(&original, variable, buffer->share);
}

static bool buffer_as_bytes(Buffers *buffers, Buffer *buffer)
{
    Inquiry *inquiry = buffers->graph->inquiry;
    const Base *base = buffer->base;
    Usage *usage = graph_usage(buffers->graph, base);
    if (base->atom->depth > DEPTH_FIXED || !base->atom->node)
        return false;
    buffer_add_base(buffers, buffer, base);
    if (!base->written)
        return buffer_as_context(buffers, buffer);
    if (!buffer_classify(buffers, buffer, base->accesses, 0, 0))
        return false;
    bool is_variable = usage && can_copy_variable(buffers->graph, usage);
    if (!(buffer->is_scratch && is_variable) && buffer_as_context(buffers, buffer))
        return true;
    if (is_variable) {
        buffer->usage = usage;
        buffer->variable = usage->variable;
        return true;
    }
    if (buffer_as_static(buffers, buffer))
        return true;
    buffer->kind = BUFFER_BLOCK;
    buffer->variable = NULL;
    buffer->share = sharing_new_share(inquiry, SHARE_SCRATCH);
    buffer->share->copy_in = buffer->copy_in || !buffer->is_scratch || buffer->touches & PIECE(0);
    return !base->local && (buffer_as_block_of_context(buffers, buffer) ||
                            (!buffer->context && copy_for_slot(inquiry, base, buffer->share)));
}

bool buffer_copy_whole(Inquiry *inquiry, const Buffer *block)
{
    block->share->copy_in = true;
    return block->context ? buffer_measure_in_context(inquiry, block)
                          : copy_for_slot(inquiry, block->base, block->share);
}

/* ---- The table ---- */

static bool is_stream(const Base *base)
{
    EACH (Access, access, base->accesses)
        if (access->node->stream)
            return true;
    return false;
}

static bool is_taken(const Buffers *buffers, const Buffer *buffer)
{
    EACH (Base, base, buffer->bases)
        if (g_hash_table_lookup(buffers->by_base, base) || is_stream(base))
            return true;
    return false;
}

/* A line's block stays where it is, so pointers into it stay right. */
static Buffer *make_buffer(Buffers *buffers, const Base *base)
{
    static bool (*const kinds[])(Buffers *, Buffer *) = {buffer_as_line, buffer_as_object, buffer_as_bytes};
    Inquiry *inquiry = buffers->graph->inquiry;
    Buffer *buffer = ARENA_NEW(inquiry->region->arena, Buffer);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds) && !is_stream(base); i++) {
        *buffer = (Buffer){.base = base,
                           .bases = arena_list(inquiry->region->arena),
                           .grounds = grounds_new(inquiry->checker->arena)};
        if (kinds[i](buffers, buffer))
            return !is_taken(buffers, buffer) &&
                           (buffer->kind == BUFFER_LINE || buffer_keep_pointers(buffers, buffer))
                       ? buffer
                       : NULL;
    }
    return NULL;
}

Buffer *buffers_find(Buffers *buffers, const Base *base)
{
    if (g_hash_table_contains(buffers->by_base, base))
        return g_hash_table_lookup(buffers->by_base, base);
    g_hash_table_insert(buffers->by_base, (void *)base, NULL);
    Buffer *buffer = make_buffer(buffers, base);
    if (!buffer)
        return NULL;
    EACH (Base, own, buffer->bases)
        g_hash_table_insert(buffers->by_base, own, buffer);
    g_ptr_array_add(buffers->all, buffer);
    return g_hash_table_lookup(buffers->by_base, base);
}
