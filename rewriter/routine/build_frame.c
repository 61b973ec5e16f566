/* Inlines one function: its blocks, loops and PHIs. Code that constant arguments rule out is left out. */
#include "routine/build.h"
#include "routine/standard.h"

#include "base/each.h"
#include "profile/profile.h"
#include "profile/shape.h"
#include "routine/operands.h"
#include "routine/summary.h"

typedef struct {
    Builder *builder;
    const Function *function;
    RoutineBlock **first, **last; /* the pieces of each Block; NULL while nothing leads there */
    RoutineLoop **loops;
    const RoutineLoop *outer;
    GPtrArray *phis;
} Inliner;

static bool is_back_edge(const Block *from, const Block *to)
{
    return to->loop && to->loop->header == to && loop_holds(to->loop, from->loop);
}

GPtrArray *build_order(const Function *function)
{
    g_autofree guint *waiting = g_new0(guint, function->blocks->len);
    GPtrArray *order = g_ptr_array_new();
    EACH (Block, block, function->blocks) {
        EACH (Block, before, block->predecessors)
            waiting[block->id] += !is_back_edge(before, block);
        if (!waiting[block->id])
            g_ptr_array_add(order, block);
    }
    EACH (Block, block, order)
        EACH (Block, next, block->successors)
            if (!is_back_edge(block, next) && --waiting[next->id] == 0)
                g_ptr_array_add(order, next);
    if (order->len != function->blocks->len)
        g_clear_pointer(&order, g_ptr_array_unref);
    return order;
}

static const RoutineLoop *loop_of(Inliner *inliner, const Loop *loop)
{
    if (!loop)
        return inliner->outer;
    if (inliner->loops[loop->id])
        return inliner->loops[loop->id];
    Builder *builder = inliner->builder;
    const RoutineLoop *parent = loop_of(inliner, loop->parent);
    RoutineLoop *made = inliner->loops[loop->id] = ARENA_NEW(builder->arena, RoutineLoop);
    *made = (RoutineLoop){.loop = loop,
                          .frame = builder->active->frame,
                          .parent = parent,
                          .depth = parent ? parent->depth + 1 : 1,
                          .exits = arena_list(builder->arena)};
    g_ptr_array_add(builder->routine->loops, made);
    return made;
}

static RoutineBlock *first_piece(Inliner *inliner, const Block *block)
{
    if (inliner->first[block->id])
        return inliner->first[block->id];
    RoutineBlock *piece = build_block(inliner->builder, block, loop_of(inliner, block->loop));
    if (block->loop && block->loop->header == block)
        inliner->loops[block->loop->id]->header = piece;
    return inliner->first[block->id] = piece;
}

/* 0 or 1 where a branch on two constants always takes that successor; else -1. */
static int fixed_successor(const RoutineBlock *block)
{
    const Node *last = block_branch(block);
    const Node *test = last && last->op == OP_BRANCH ? last->in[0] : NULL;
    gint64 a, b;
    if (!test || (test->op != OP_EQUAL && test->op != OP_UNEQUAL) || !node_is_integer(test->in[0], &a) ||
        !node_is_integer(test->in[1], &b))
        return -1;
    return (a == b) == (test->op == OP_EQUAL) ? 0 : 1;
}

static void link_successors(Inliner *inliner, const Block *block)
{
    RoutineBlock *piece = inliner->last[block->id] = inliner->builder->block;
    int only = fixed_successor(piece), index = 0;
    if (only >= 0)
        g_ptr_array_set_size(piece->nodes, (int)piece->nodes->len - 1);
    EACH (Block, next, block->successors)
        if (next != block->handler && (only < 0 || only == index++))
            build_edge(piece, first_piece(inliner, next));
}

static void inline_block(Inliner *inliner, const Block *block)
{
    Builder *builder = inliner->builder;
    builder->block = inliner->first[block->id];
    EACH (Stmt, stmt, block->stmts) {
        builder->stmt = stmt;
        if (stmt->kind != STMT_PHI) {
            build_stmt(builder, stmt);
        } else if (!build_is_register(builder, stmt->result->value)) {
            Node *phi = build_node(builder, OP_PHI, stmt->result->type, 0);
            build_assignment(builder, stmt->result, phi);
            g_ptr_array_add(inliner->phis, phi);
        }
        if (builder->again)
            return;
    }
    link_successors(inliner, block);
}

/* An input that is a constant gets its node before the branch that ends the predecessor. */
static Node *phi_input(Inliner *inliner, const Node *phi, RoutineBlock *from)
{
    Builder *builder = inliner->builder;
    guint index = 0;
    g_ptr_array_find(phi->stmt->block->predecessors, from->block, &index);
    Node *last = block_branch(from);
    if (last)
        g_ptr_array_set_size(from->nodes, (int)from->nodes->len - 1);
    builder->block = from;
    builder->stmt = phi->stmt;
    Node *input = build_operand(builder, &phi->stmt->operands[index]);
    if (last) {
        last->position = (int)from->nodes->len;
        g_ptr_array_add(from->nodes, last);
    }
    return input;
}

static void complete_phi(Inliner *inliner, Node *phi)
{
    phi->count = (int)phi->block->predecessors->len;
    phi->in = ARENA_ARRAY(inliner->builder->arena, Node *, phi->count);
    for (int i = 0; i < phi->count; i++)
        phi->in[i] = phi_input(inliner, phi, phi->block->predecessors->pdata[i]);
}

/* The frame of a callback hangs on the user's call of the C++ library, and its contexts on the library's. */
static const Context *at_call_of(const Context *context, const Frame *frame)
{
    const Prototype *prototype = frame->call->prototype;
    while (prototype && prototype->is_standard && context->call != frame->call && context->parent &&
           !context->flat && !context->folded && function_is_system(context->parent->function))
        context = context->parent;
    return context;
}

static GPtrArray *contexts_of(Builder *builder, const Frame *frame)
{
    if (!frame->parent)
        return frame->function->contexts;
    if (!frame->parent->contexts || frame->repeat)
        return NULL;
    GPtrArray *contexts = arena_list(builder->arena);
    EACH (Context, context, frame->function->contexts) {
        const Context *called = at_call_of(context, frame);
        if (called->flat || called->folded)
            return NULL;
        if (called->call == frame->call && g_ptr_array_find(frame->parent->contexts, called->parent, NULL))
            g_ptr_array_add(contexts, context);
    }
    return contexts;
}

static Frame *new_frame(Builder *builder, const Function *function)
{
    const Frame *parent = builder->active ? builder->active->frame : NULL;
    Frame *frame = ARENA_NEW(builder->arena, Frame);
    *frame = (Frame){.function = function,
                     .parent = parent,
                     .call = builder->stmt,
                     .root = parent && parent->root ? parent->root : builder->stmt,
                     .repeat = parent ? parent->repeat : NULL,
                     .parameters = ARENA_ARRAY(builder->arena, Node *, function->parameter_count)};
    if (parent && !frame->repeat && g_hash_table_contains(builder->routine->routines->recursive, function))
        frame->repeat = frame;
    frame->contexts = contexts_of(builder, frame);
    g_ptr_array_add(builder->routine->frames, frame);
    return frame;
}

static Node *parameter_value(Builder *builder, int index, const GPtrArray *arguments)
{
    const Function *function = builder->active->frame->function;
    Type type = ((const Variable *)function->variables->pdata[index])->type;
    if (!arguments || index >= (int)arguments->len) {
        Node *parameter = build_node(builder, arguments ? OP_UNKNOWN : OP_PARAMETER, type, 0);
        parameter->integer = index;
        return parameter;
    }
    Node *argument = arguments->pdata[index];
    if (g_hash_table_contains(builder->routine->routines->recursive, function))
        return build_binary(builder, OP_MERGE, type, argument, NULL);
    bool same = argument->type.kind == type.kind && argument->type.bits == type.bits;
    return build_binary(builder, same ? OP_COPY : OP_CONVERT, type, argument, NULL);
}

/* The routine's own parameters are objects, and so is any that has no SSA name. */
static void pass_parameters(Builder *builder, const GPtrArray *arguments)
{
    Frame *frame = builder->active->frame;
    const Function *function = frame->function;
    g_autoptr(GHashTable) in_ssa = g_hash_table_new(NULL, NULL);
    for (int i = 0; i < function->value_count; i++)
        g_hash_table_add(in_ssa, (void *)function->values[i].variable);
    for (int i = 0; i < function->parameter_count; i++) {
        const Variable *variable = function->variables->pdata[i];
        bool is_scalar = g_hash_table_contains(in_ssa, variable);
        frame->parameters[i] = parameter_value(builder, i, arguments);
        if (arguments && is_scalar && !build_keeps_variable(builder, variable))
            continue;
        Object *object = build_variable(builder, variable);
        object->in_register = is_scalar;
        build_store(builder, build_address(builder, object),
                    variable->size < 0 ? NULL : build_integer(builder, variable->size), frame->parameters[i]);
    }
}

/* A parameter that every recursive call hands on as it is has one value at all depths. */
static void settle_merges(const Activation *activation, Node *result)
{
    for (int i = 0; i < activation->frame->function->parameter_count; i++) {
        Node *merge = activation->frame->parameters[i];
        bool fixed = merge->op == OP_MERGE;
        for (int k = 1; k < merge->count; k++)
            fixed = fixed && node_source(merge->in[k]) == merge;
        if (fixed) {
            merge->op = OP_COPY;
            merge->count = 1;
        }
    }
    EACH (Node, fold, activation->folds)
        if (result)
            fold->in[0] = result;
}

static Node *gather_result(Builder *builder, const GPtrArray *returns)
{
    const GPtrArray *predecessors = builder->block->predecessors;
    if (!returns->len)
        return NULL;
    Node *first = returns->pdata[0];
    if (predecessors->len == 1)
        return first;
    Node *phi = build_node(builder, OP_PHI, first->type, (int)predecessors->len);
    Node *none = build_node(builder, OP_UNKNOWN, first->type, 0);
    for (int i = 0; i < phi->count; i++) {
        phi->in[i] = none;
        EACH (Node, value, returns)
            if (value->block == predecessors->pdata[i])
                phi->in[i] = value;
    }
    return phi;
}

static Node *inline_body(Inliner *inliner, const GPtrArray *arguments)
{
    Builder *builder = inliner->builder;
    const Function *function = inliner->function;
    RoutineBlock *before = builder->block;
    builder->block = builder->active->frame->entry = first_piece(inliner, function->blocks->pdata[0]);
    builder->stmt = NULL;
    if (before)
        build_edge(before, builder->block);
    build_integer(builder, 0); /* tells the number of the frame's first node */
    pass_parameters(builder, arguments);
    if (!arguments && function->result && function->result->type.kind == TYPE_POINTER &&
        function->result_type.kind == TYPE_AGGREGATE)
        builder->routine->result_place = builder->active->result_address =
            build_node(builder, OP_UNKNOWN, function->result->type, 0);

    g_autoptr(GPtrArray) order = build_order(function);
    EACH (Block, block, order)
        if (inliner->first[block->id] && block->id != 1 && !builder->again)
            inline_block(inliner, block);
    if (builder->again)
        return NULL;
    EACH (Node, phi, inliner->phis)
        complete_phi(inliner, phi);
    builder->block = first_piece(inliner, function->blocks->pdata[1]);
    builder->stmt = NULL;
    Node *result = gather_result(builder, builder->active->returns);
    settle_merges(builder->active, result);
    return result;
}

/* Only a call in the routine's own function can become a loop. */
static bool algorithm_gathers(const Builder *builder, const Function *function)
{
    const Frame *caller = builder->active ? builder->active->frame : NULL;
    return caller && function_is_system(function) && standard_folds(builder->stmt) &&
           (!caller->parent || standard_folds(caller->root));
}

Node *build_frame(Builder *builder, const Function *function, const GPtrArray *arguments,
                  Node *result_address)
{
    g_autoptr(Arena) arena = arena_new();
    const Stmt *call = builder->stmt;
    const RoutineBlock *before = builder->block;
    Activation activation = {.frame = new_frame(builder, function),
                             .caller = builder->active,
                             .values = ARENA_ARRAY(arena, Node *, function->value_count),
                             .objects = arena_table(arena),
                             .result_address = result_address,
                             .returns = arena_list(arena),
                             .folds = arena_list(arena),
                             .depth = builder->active ? builder->active->depth + 1 : 0,
                             .keeps_numbers = call && algorithm_gathers(builder, function)};
    Inliner inliner = {.builder = builder,
                       .function = function,
                       .first = ARENA_ARRAY(arena, RoutineBlock *, function->blocks->len),
                       .last = ARENA_ARRAY(arena, RoutineBlock *, function->blocks->len),
                       .loops = ARENA_ARRAY(arena, RoutineLoop *, function->loops->len),
                       .outer = before ? before->loop : NULL,
                       .phis = arena_list(arena)};
    builder->active = &activation;
    Node *result = inline_body(&inliner, arguments);
    builder->active = activation.caller;
    builder->stmt = call;
    if (before) {
        RoutineBlock *after = build_block(builder, before->block, before->loop);
        build_edge(builder->block, after);
        builder->block = after;
    }
    return result;
}

/* The functions inside a summary get empty frames, so that the frames still tell all that a routine reaches.
 */
static void add_inner_frames(Builder *builder, const Frame *outer, const Summary *summary)
{
    EACH (Function, function, summary->functions) {
        if (function == outer->function)
            continue;
        Frame *frame = ARENA_NEW(builder->arena, Frame);
        *frame = (Frame){.function = function,
                         .parent = outer,
                         .call = outer->call,
                         .root = outer->root,
                         .entry = outer->entry};
        g_ptr_array_add(builder->routine->frames, frame);
    }
}

Node *build_summarized(Builder *builder, const Function *function, const Summary *summary,
                       const GPtrArray *arguments, Node *result_place)
{
    RoutineBlock *before = builder->block;
    Frame *frame = new_frame(builder, function);
    Activation activation = {.frame = frame, .caller = builder->active, .depth = builder->active->depth + 1};
    frame->is_summary = true;
    frame->repeat = frame->parent->repeat;
    frame->contexts = contexts_of(builder, frame);
    builder->active = &activation;
    builder->block = frame->entry = build_block(builder, function->blocks->pdata[0], before->loop);
    build_edge(before, frame->entry);
    build_integer(builder, 0);
    for (int i = 0; i < function->parameter_count; i++) {
        frame->parameters[i] = parameter_value(builder, i, arguments);
        if (frame->parameters[i]->op == OP_MERGE)
            frame->parameters[i]->op = OP_COPY;
    }
    Node *result = build_summary(builder, summary, arguments, result_place);
    RoutineBlock *exit = build_block(builder, function->blocks->pdata[1], before->loop);
    build_edge(builder->block, exit);
    add_inner_frames(builder, frame, summary);
    builder->active = activation.caller;
    builder->block = build_block(builder, before->block, before->loop);
    build_edge(exit, builder->block);
    return result;
}
