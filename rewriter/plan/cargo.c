#include "plan/cargo.h"

#include "base/each.h"
#include "facts/liveness.h"
#include "plan/unset.h"
#include "source/copying.h"

/* What is taken as the size of a block or an object, which only a run could tell. */
enum { BYTES_OF_BLOCK = 1 << 14, BYTES_OF_LINE = 1 << 8 };

static bool is_declared_in(const Builder *builder, int stage, const Variable *variable)
{
    EACH (Syntax, statement, stage_at(builder, stage)->task->statements)
        if (source_span_holds(statement->definition, statement->span, variable->place))
            return true;
    return false;
}

static StageSet stages_of(const Builder *builder, PieceSet pieces)
{
    StageSet stages = 0;
    for (int i = 0; i < builder->staging->count; i++)
        stages |= pieces & members_of(builder, i) ? PIECE(i) : 0;
    return stages;
}

/* The last stage that works on the original. */
static int owner_of(const Builder *builder, const Buffer *buffer)
{
    int owner = 0;
    if (buffer->kind == BUFFER_OBJECT && buffer->base->local) {
        while (!is_declared_in(builder, owner, buffer->variable))
            owner++;
        return owner;
    }
    for (int i = 1; i < builder->staging->count && !buffer->is_scratch; i++)
        owner = buffer->writes & members_of(builder, i) ? i : owner;
    return owner;
}

/* Those that work on the item's own. */
static StageSet users_of(const Builder *builder, const Buffer *buffer)
{
    return stages_of(builder, buffer->touches) & ~(PIECE(owner_of(builder, buffer) + 1) - 1);
}

static void note_arrival(Builder *builder, StageSet stages, const char *name)
{
    for (; stages; stages &= stages - 1)
        g_ptr_array_add(builder->receives[piece_first(stages)], (char *)name);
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
    Share *block = buffer->share;
    Cargo *cargo = add_cargo(builder, CARGO_BLOCK, NULL);
    int owner = owner_of(builder, buffer);
    cargo->block = block;
    cargo->context = buffer->context ? buffer->context->variable : NULL;
    cargo->suffix = buffer->suffix;
    cargo->owner = PIECE(owner);
    cargo->users = buffer->context ? 0 : users_of(builder, buffer);
    note_arrival(builder, users_of(builder, buffer), block->original);
    builder->slot_size += BYTES_OF_BLOCK;
    if (!(buffer->touches & members_of(builder, owner)) && !buffer->copy_in)
        return true;
    cargo->saves = PIECE(owner);
    return block->copy_in || buffer_copy_whole(builder->staging->graph->inquiry, buffer);
}

/* A stage loads it if an earlier one has written it. */
static void hand_on_static(Builder *builder, const Buffer *buffer)
{
    Cargo *cargo = add_cargo(builder, CARGO_STATIC, buffer->variable);
    StageSet touches = stages_of(builder, buffer->touches), writes = stages_of(builder, buffer->writes);
    cargo->home = buffer->share;
    cargo->loads = writes ? touches & ~(PIECE(piece_first(writes) + 1) - 1) : 0;
    cargo->saves = writes & (PIECE(piece_last(touches)) - 1);
    note_arrival(builder, cargo->loads, buffer->variable->name);
    builder->slot_size += cargo->loads ? buffer->variable->size : 0;
}

static void hand_on_line(Builder *builder, const Buffer *buffer)
{
    Cargo *cargo = add_cargo(builder, CARGO_LINE, buffer->variable);
    cargo->room = buffer->room;
    cargo->users = users_of(builder, buffer);
    note_arrival(builder, cargo->users, buffer->variable->name);
    builder->slot_size += BYTES_OF_LINE;
}

/* Scratch that the first stage leaves alone is copied once for each slot. */
static void hand_on_object(Builder *builder, const Buffer *buffer)
{
    Cargo *cargo = add_cargo(builder, CARGO_OBJECT, buffer->variable);
    int owner = owner_of(builder, buffer);
    cargo->type = buffer->type;
    cargo->is_moved = buffer->base->local;
    cargo->users = users_of(builder, buffer);
    cargo->saves = buffer->base->local || buffer->touches & members_of(builder, owner) ? PIECE(owner) : 0;
    note_arrival(builder, cargo->users, buffer->variable->name);
    builder->slot_size += BYTES_OF_LINE;
}

static void hand_on_member(Builder *builder, const Buffer *member)
{
    int owner = owner_of(builder, member);
    if (!owner && !(member->writes & members_of(builder, 0) && users_of(builder, member)))
        return;
    Cargo *cargo = add_cargo(builder, CARGO_MEMBER, member->variable);
    cargo->suffix = member->suffix;
    cargo->is_array = member->is_array;
    cargo->loads = PIECE(owner);
    cargo->saves = owner ? PIECE(owner) : 0;
}

static void hand_on_context(Builder *builder, const Buffer *context)
{
    Cargo *cargo = add_cargo(builder, CARGO_CONTEXT, context->variable);
    cargo->type = context->type;
    cargo->users = stages_of(builder, context->touches) & ~PIECE(0);
    note_arrival(builder, cargo->users, context->variable->name);
    builder->slot_size += context->size;
    EACH (Buffer, member, context->members)
        hand_on_member(builder, member);
}

static PieceSet with_tail(const Builder *builder, PieceSet pieces)
{
    return pieces | (pieces & PIECE(0) ? builder->staging->tail : 0);
}

static Remedy *remedy_for(const Builder *builder, const Buffer *buffer)
{
    Arena *arena = builder->planner->scratch;
    Remedy *remedy = ARENA_NEW(arena, Remedy);
    GPtrArray *parts = arena_list(arena);
    *remedy = (Remedy){.kind = buffer->members      ? REMEDY_MEMBERS
                               : buffer->is_scratch ? REMEDY_SLOT
                                                    : REMEDY_SNAPSHOT,
                       .base = buffer->base,
                       .grounds = buffer->grounds,
                       .bases = buffer->bases,
                       .parts = parts,
                       .touches = with_tail(builder, buffer->touches),
                       .writes = with_tail(builder, buffer->writes)};
    for (int i = owner_of(builder, buffer) + 1; i < builder->staging->count; i++)
        remedy->members |= members_of(builder, i);
    EACH (Buffer, member, buffer->members) {
        g_ptr_array_add(parts, remedy_for(builder, member));
        grounds_merge(buffer->grounds, member->grounds);
    }
    return remedy;
}

/* One sequential stage can keep the original, unless that is a scalar or a struct which a copy makes faster.
 */
static bool needs_copies(const Builder *builder, const Buffer *buffer)
{
    if (buffer->kind == BUFFER_CONTEXT) {
        EACH (Buffer, member, buffer->members)
            if (needs_copies(builder, member))
                return true;
        EACH (Buffer, block, builder->staging->buffers)
            if (block->context == buffer && needs_copies(builder, block))
                return true;
        return false;
    }
    StageSet users = users_of(builder, buffer), touches = stages_of(builder, buffer->touches);
    bool is_value = buffer->usage && !(buffer->variable->rank && !buffer->variable->type.bits);
    bool is_alone = buffer->is_scratch && !(touches & (touches - 1));
    return users && !(is_alone && !is_value && stage_at(builder, piece_first(users))->is_sequential &&
                      !buffer->base->local);
}

static bool hand_on_variable(Builder *builder, const Buffer *buffer)
{
    const Variable *variable = buffer->variable;
    StageSet touches = stages_of(builder, buffer->touches);
    int user = piece_last(touches);
    bool is_array = variable->rank && !variable->type.bits,
         is_alone = buffer->is_scratch && !(touches & (touches - 1));
    if (is_alone && is_declared_in(builder, user, variable))
        return true;
    /* A slot is a struct, and clang allows none a member whose type has a length from run time. */
    if (source_is_variably_modified(builder->plan->loop, variable))
        return false;
    /* Only a scalar without an address travels with its task. GCC copies any other in a function of its own,
     * into storage that the runtime reuses, which looks like a race. */
    if (!builder->plan->is_batched && !(buffer->writes & ~members_of(builder, 0)) &&
        buffer->base->object->in_register) {
        for (StageSet rest = touches & ~PIECE(0); rest; rest &= rest - 1)
            g_ptr_array_add(stage_at(builder, piece_first(rest))->carried, (Variable *)variable);
        note_arrival(builder, touches & ~PIECE(0), variable->name);
    } else if (is_alone && !buffer->base->local && (is_array || buffer->copy_in)) {
        g_ptr_array_add(buffer->copy_in ? stage_at(builder, user)->carried
                                        : stage_at(builder, user)->task->private,
                        (Variable *)variable);
    } else {
        (is_array ? hand_on_array : hand_on_value)(builder, buffer);
    }
    return true;
}

static bool hand_on(Builder *builder, const Buffer *buffer)
{
    static void (*const certain[])(Builder *, const Buffer *) = {[BUFFER_STATIC] = hand_on_static,
                                                                 [BUFFER_LINE] = hand_on_line,
                                                                 [BUFFER_OBJECT] = hand_on_object,
                                                                 [BUFFER_CONTEXT] = hand_on_context};
    if (!needs_copies(builder, buffer))
        return true;
    g_ptr_array_add(builder->staging->schedule->remedies, remedy_for(builder, buffer));
    if (buffer->kind == BUFFER_VARIABLE || buffer->kind == BUFFER_BLOCK)
        return (buffer->usage ? hand_on_variable : hand_on_block)(builder, buffer);
    certain[buffer->kind](builder, buffer);
    return true;
}

static void hand_on_result(Builder *builder)
{
    int stage = builder->staging->split_stage;
    Cargo *cargo = add_cargo(builder, CARGO_RESULT, NULL);
    cargo->statement = builder->staging->split->statement;
    cargo->call = builder->staging->split->call;
    cargo->saves = PIECE(stage);
    cargo->users = cargo->loads = PIECE(builder->staging->rest_stage);
    note_arrival(builder, cargo->loads, "value");
    builder->slot_size += (gint64)sizeof(double);
}

/* Whether the stage only sets the variable, to a value that no later stage is handed. */
static bool is_set_in_vain(const Builder *builder, int stage, const Buffer *buffer)
{
    EACH (Cargo, cargo, builder->plan->cargo)
        if (cargo->kind == CARGO_VALUE && cargo->variable == buffer->usage->variable)
            return !(cargo->saves & PIECE(stage)) &&
                   !(buffer->touches & ~buffer->writes & members_of(builder, stage));
    return false;
}

/* A declaration whose users are all in later stages would draw a warning, as would a stage's own copy that
 * nothing reads. An array's declaration is dropped. */
static void settle_declarations(Builder *builder)
{
    EACH (Buffer, buffer, builder->staging->buffers)
        for (int i = 0; i < builder->staging->count && buffer->usage && buffer->base->local; i++) {
            const Variable *variable = buffer->usage->variable;
            Task *task = stage_at(builder, i)->task;
            if (!is_declared_in(builder, i, variable) && buffer->writes & members_of(builder, i) &&
                is_set_in_vain(builder, i, buffer))
                g_ptr_array_add(task->unused, (Variable *)variable);
            if (!is_declared_in(builder, i, variable) || !(buffer->touches & ~members_of(builder, i)))
                continue;
            bool is_array = variable->rank && !variable->type.bits;
            for (guint k = task->statements->len;
                 k-- > 0 && is_array && (i || !(buffer->touches & members_of(builder, 0)));)
                if (source_span_holds(builder->plan->loop->definition,
                                      ((const Syntax *)task->statements->pdata[k])->span, variable->place))
                    g_ptr_array_remove_index(task->statements, k);
            if (!is_array &&
                (!(buffer->touches & members_of(builder, i)) || is_set_in_vain(builder, i, buffer)))
                g_ptr_array_add(task->unused, (Variable *)variable);
        }
}

/* A scalar that a stage sets only for some items is copied for all of them. */
static void find_unset(Builder *builder, const Buffer *buffer)
{
    const Usage *usage = buffer->usage;
    PieceGraph *graph = builder->staging->graph;
    PieceSet members = 0;
    for (int i = 0; usage && buffer->writes && !(members & buffer->writes); i++)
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

bool cargo_plan(Builder *builder)
{
    if (builder->staging->split)
        hand_on_result(builder);
    EACH (Buffer, buffer, builder->staging->buffers)
        if (!hand_on(builder, buffer))
            return false;
    EACH (Buffer, buffer, builder->staging->buffers)
        find_unset(builder, buffer);
    settle_declarations(builder);
    return true;
}
