#include "partition/loop_graph.h"

#include "base/each.h"
#include "partition/uses.h"
#include "profile/profile.h"

typedef struct {
    Arena *arena;
    LoopGraph *graph;
    double least_work;
    LoopNode **of_stmt;     /* by Stmt.id, in the loop's function; NULL outside the loop */
    GHashTable *of_thing;   /* an inner Loop, a Function or the interned name of data, to its node */
    GHashTable *of_context; /* each Context inside the loop, to its node */
    GHashTable *edges;      /* by kind and ends */
} Builder;

static LoopNode *add_node(Builder *builder, LoopNode model)
{
    LoopNode *node = ARENA_NEW(builder->arena, LoopNode);
    *node = model;
    node->id = (int)builder->graph->nodes->len;
    g_ptr_array_add(builder->graph->nodes, node);
    return node;
}

static LoopNode *node_of(Builder *builder, gconstpointer thing, LoopNode model)
{
    LoopNode *node = g_hash_table_lookup(builder->of_thing, thing);
    if (!node)
        g_hash_table_insert(builder->of_thing, (gpointer)thing, node = add_node(builder, model));
    return node;
}

static LoopEdge *add_edge(Builder *builder, LoopEdgeKind kind, const LoopNode *from, const LoopNode *to,
                          bool carried)
{
    gpointer key = GSIZE_TO_POINTER(((gsize)from->id * 1000003 + to->id) * 8 + (gsize)kind * 2 + carried);
    LoopEdge *edge = g_hash_table_lookup(builder->edges, key);
    if (!edge) {
        edge = ARENA_NEW(builder->arena, LoopEdge);
        *edge = (LoopEdge){kind, from, to, carried, arena_list(builder->arena)};
        g_hash_table_insert(builder->edges, key, edge);
        g_ptr_array_add(builder->graph->edges, edge);
    }
    return edge;
}

/* The loop right inside `outer` that holds a block; NULL if there is none. */
static const Loop *child_loop(const Loop *outer, const Block *block)
{
    const Loop *loop = block->loop;
    while (loop && loop->parent != outer)
        loop = loop->parent;
    return loop;
}

static int by_place(gconstpointer first, gconstpointer second)
{
    const Stmt *a = *(const Stmt *const *)first, *b = *(const Stmt *const *)second;
    return a->place.line != b->place.line ? a->place.line - b->place.line : a->id - b->id;
}

static bool calls_body(const Stmt *stmt)
{
    return stmt->kind == STMT_CALL && (stmt->callee->kind != OPERAND_FUNCTION || stmt->callee->function);
}

/* The loop's own instructions become snippets and inner loops, in the order of the source. */
static void add_own_code(Builder *builder)
{
    const Loop *loop = builder->graph->loop;
    g_autoptr(GPtrArray) stmts = g_ptr_array_new();
    EACH (Stmt, stmt, loop->function->stmts)
        if (stmt->place.file && stmt->block->count && stmt->kind != STMT_CLOBBER &&
            loop_holds(loop, stmt->block->loop))
            g_ptr_array_add(stmts, stmt);
    g_ptr_array_sort(stmts, by_place);
    LoopNode *root = builder->graph->nodes->pdata[0], *snippet = NULL;
    bool interrupted = true;
    EACH (const Stmt, stmt, stmts) {
        const Loop *inner = child_loop(loop, stmt->block);
        LoopNode *node = root;
        if (inner)
            node = node_of(builder, inner,
                           (LoopNode){.kind = LOOP_NODE_LOOP, .place = inner->place, .work = inner->work});
        if (inner || calls_body(stmt)) {
            interrupted = true;
        } else if (stmt->place.line != loop->place.line) {
            if (!snippet || (interrupted && stmt->place.line > snippet->last_line))
                snippet = add_node(builder, (LoopNode){.kind = LOOP_NODE_SNIPPET, .place = stmt->place});
            interrupted = false;
            snippet->last_line = stmt->place.line;
            snippet->work += stmt->work;
            node = snippet;
        }
        builder->of_stmt[stmt->id] = node;
        if (node != root)
            add_edge(builder, LOOP_EDGE_CONTROL, root, node, false);
    }
}

static void add_context(Builder *builder, const Context *context, LoopNode *caller)
{
    const Function *function = context->function;
    LoopNode *node = caller;
    if (caller->id == 0 || context->work >= builder->least_work) {
        node =
            node_of(builder, function,
                    (LoopNode){.kind = LOOP_NODE_FUNCTION, .name = function->name, .place = function->place});
        if (node != caller) {
            node->work = MIN(node->work + context->work, builder->graph->loop->work);
            add_edge(builder, LOOP_EDGE_CONTROL, caller, node, false);
        }
    }
    g_hash_table_insert(builder->of_context, (gpointer)context, node);
    EACH (const Context, child, context->children)
        add_context(builder, child, node);
}

/* The region of one end of a dependence, which the loop's function reaches through `stmt`. */
static const LoopNode *region_of(const Builder *builder, const Stmt *stmt, Site site)
{
    const LoopNode *own = stmt ? builder->of_stmt[stmt->id] : NULL;
    const LoopNode *called =
        site.stmt == stmt ? NULL : g_hash_table_lookup(builder->of_context, site.context);
    return own && called ? called : own;
}

/* A write, a read, or both with the value that the read takes from the write. */
static void add_accesses(Builder *builder, const char *name, const LoopNode *writer, const LoopNode *reader,
                         bool carried)
{
    if (!writer && !reader)
        return;
    name = g_intern_string(name ? name : "memory");
    const LoopNode *data = node_of(builder, name, (LoopNode){.kind = LOOP_NODE_DATA, .name = name});
    if (writer)
        add_edge(builder, LOOP_EDGE_ACCESS, writer, data, false);
    if (reader)
        add_edge(builder, LOOP_EDGE_ACCESS, data, reader, carried);
    if (writer && reader && (carried || writer != reader))
        array_add_once(add_edge(builder, LOOP_EDGE_FLOW, writer, reader, carried)->data, name);
}

static void add_memory(Builder *builder)
{
    const Loop *loop = builder->graph->loop;
    EACH (const Meeting, meeting, loop->function->meetings) {
        const Dependence *dependence = meeting->dependence;
        const LoopNode *source = region_of(builder, meeting->source, dependence->source);
        const LoopNode *sink = region_of(builder, meeting->sink, dependence->sink);
        if (dependence->kind != DEPENDENCE_RAW) {
            add_accesses(builder, dependence->data, sink, NULL, false);
        } else if (!dependence->loop || loop_holds(loop, dependence->loop)) {
            add_accesses(builder, dependence->data, source, sink, dependence->loop == loop);
        } else { /* from one execution of the whole loop to another */
            add_accesses(builder, dependence->data, source, NULL, false);
            add_accesses(builder, dependence->data, NULL, sink, false);
        }
    }
}

/* What stands for an instruction where values enter and leave it: the callee of a direct call. */
static const LoopNode *scalar_region(const Builder *builder, const Stmt *stmt)
{
    const LoopNode *own = builder->of_stmt[stmt->id];
    if (!own || stmt->kind != STMT_CALL)
        return own;
    const LoopNode *callee = g_hash_table_lookup(builder->of_thing, stmt->callee->function);
    return callee && own->id == 0 ? callee : own;
}

/* The loop's counter is left out: its header writes it. */
static void add_scalars(Builder *builder)
{
    const Loop *loop = builder->graph->loop;
    GPtrArray *carried = uses_carried_scalars(builder->arena, loop->function);
    EACH (const CarriedScalar, scalar, carried) {
        const LoopNode *writer = scalar->loop == loop ? scalar_region(builder, scalar->source) : NULL;
        if (writer && writer->id != 0)
            add_accesses(builder, scalar->variable->name, writer, scalar_region(builder, scalar->sink), true);
    }
    g_autoptr(GPtrArray) definitions = g_ptr_array_new();
    EACH (const Stmt, stmt, loop->function->stmts) {
        const LoopNode *reader = scalar_region(builder, stmt);
        uses_definitions(stmt, definitions);
        EACH (const Stmt, definition, reader ? definitions : NULL) {
            const LoopNode *writer = scalar_region(builder, definition);
            const Variable *variable = definition->result->value->variable;
            if (!writer || writer == reader || writer->id == 0)
                continue;
            if (variable && variable->name)
                add_accesses(builder, variable->name, writer, reader, false);
            else
                add_edge(builder, LOOP_EDGE_FLOW, writer, reader, false);
        }
    }
}

LoopGraph *loop_graph_new(Arena *arena, const Loop *loop, double least)
{
    LoopGraph *graph = ARENA_NEW(arena, LoopGraph);
    *graph = (LoopGraph){loop, arena_list(arena), arena_list(arena)};
    Builder builder = {.arena = arena,
                       .graph = graph,
                       .least_work = least * loop->work,
                       .of_stmt = ARENA_ARRAY(arena, LoopNode *, loop->function->stmts->len),
                       .of_thing = arena_table(arena),
                       .of_context = arena_table(arena),
                       .edges = arena_table(arena)};
    add_node(&builder, (LoopNode){.kind = LOOP_NODE_LOOP, .place = loop->place, .work = loop->work});
    add_own_code(&builder);
    EACH (const Context, context, loop->function->contexts)
        EACH (const Context, child, context->children)
            if (child->call && builder.of_stmt[child->call->id])
                add_context(&builder, child, builder.of_stmt[child->call->id]);
    add_memory(&builder);
    add_scalars(&builder);
    return graph;
}
