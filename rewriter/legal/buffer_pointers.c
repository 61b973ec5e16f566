/* Follows each pointer into a buffer back to the name that it starts at. The pieces on that way get the same
 * storage for the name only if they are in one stage. */
#include "legal/buffers.h"

#include "base/each.h"
#include "facts/address.h"

typedef struct {
    const Buffers *buffers;
    Region *region;
    const Buffer *buffer;
    GHashTable *loaded; /* a LOAD, to its Access */
    GHashTable *ways;   /* the Nodes that the ways of one piece have reached */
    bool outlasts_pass;
} Walk;

static PieceSet pieces_of(const Walk *walk, const Node *node)
{
    PieceSet pieces = 0;
    const SplitCall *split = walk->buffers->graph->split;
    bool in_call = split && g_ptr_array_find(split->stmts, node_root(node), NULL);
    EACH (Piece, piece, walk->buffers->graph->pieces)
        if (piece->is_call == in_call && region_span_holds(walk->region, piece->span, node))
            pieces |= PIECE(piece->index);
    return pieces;
}

static PieceSet writers_of(const Walk *walk, const Base *base)
{
    PieceSet pieces = 0;
    EACH (Piece, piece, walk->buffers->graph->pieces)
        pieces |= graph_writes(piece, base) ? PIECE(piece->index) : 0;
    return pieces;
}

static bool moves_along(const Buffer *buffer, const Base *holder)
{
    return g_ptr_array_find(buffer->bases, holder, NULL) ||
           (buffer->context && buffer->context->base == holder);
}

static PieceSet way_to(Walk *walk, const Node *node);

static PieceSet way_to_load(Walk *walk, const Node *load)
{
    const Access *access = g_hash_table_lookup(walk->loaded, load);
    if (access && moves_along(walk->buffer, access->base))
        return way_to(walk, load->in[IN_ADDRESS]);
    if (load->value)
        return way_to(walk, load->value);
    return (access ? writers_of(walk, access->base) : 0) | way_to(walk, load->in[IN_ADDRESS]);
}

static PieceSet way_to_inputs(Walk *walk, const Node *node)
{
    PieceSet pieces = 0;
    if (node->value)
        return way_to(walk, node->value);
    if (node->op == OP_PHI && node->block == walk->region->loop->header) {
        walk->outlasts_pass |= !node->object || !region_is_local(walk->region, node->object);
        return 0;
    }
    for (int i = 0; i < node->count; i++)
        if (node->in[i] && (node->in[i]->type.kind == TYPE_POINTER || !node->in[i]->type.bits))
            pieces |= way_to(walk, node->in[i]);
    return pieces;
}

/* A node that is met again on a cycle adds nothing that the first visit does not. */
static PieceSet way_to(Walk *walk, const Node *node)
{
    if (!region_holds(walk->region, node) || !g_hash_table_add(walk->ways, (Node *)node))
        return 0;
    if (node->op == OP_ADDRESS)
        return pieces_of(walk, node);
    return node->op == OP_LOAD ? pieces_of(walk, node) | way_to_load(walk, node) : way_to_inputs(walk, node);
}

static void keep_pointers_of(Walk *walk, Buffer *buffer, const Piece *piece, const GPtrArray *compared)
{
    PieceSet pieces = 0, tail = walk->buffers->tail;
    g_hash_table_remove_all(walk->ways);
    EACH (Access, access, piece->accesses)
        if (g_ptr_array_find(buffer->bases, access->base, NULL))
            pieces |= way_to(walk, access->node->in[IN_ADDRESS]);
    EACH (Node, pointer, compared)
        for (const GSList *each = pointer->users; each; each = each->next)
            if (address_is_compared(each->data) && pieces_of(walk, each->data) & PIECE(piece->index))
                pieces |= way_to(walk, pointer);
    buffer->with[tail & PIECE(piece->index) ? 0 : piece->index] |=
        (pieces & ~tail) | (pieces & tail ? PIECE(0) : 0);
}

bool buffer_keep_pointers(const Buffers *buffers, Buffer *buffer)
{
    Region *region = buffers->graph->inquiry->region;
    if (buffer->base->object && buffer->base->object->in_register)
        return true;
    g_autoptr(GHashTable) loaded = g_hash_table_new(NULL, NULL), ways = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) compared = g_ptr_array_new();
    Walk walk = {buffers, region, buffer, loaded, ways, false};
    EACH (Access, access, region->accesses)
        if (!access->writes &&
            (!g_hash_table_contains(loaded, access->node) || !moves_along(buffer, access->base)))
            g_hash_table_insert(loaded, access->node, access);
    EACH (Base, base, buffer->bases)
        g_ptr_array_extend(compared, address_uses(region, base).compared, NULL, NULL);
    EACH (Piece, piece, buffers->graph->pieces)
        keep_pointers_of(&walk, buffer, piece, compared);
    return !walk.outlasts_pass;
}
