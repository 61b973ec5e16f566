#include "facts/ending.h"

#include "base/each.h"
#include "facts/overlap.h"
#include "routine/exits.h"

struct Endings {
    GPtrArray *nodes;
    GHashTable *forks;   /* a block on such a path, to the region's blocks that lead to it */
    GHashTable *by_base; /* to its list of Touch */
    GPtrArray *exits;
};

typedef struct {
    Access *access;
    bool is_exposed;
} Touch;

static bool is_beside(const Region *region, const RoutineBlock *block)
{
    return (block->fails && !region->begin.block->fails) ||
           (region->loop && !routine_loop_holds(region->loop, block));
}

static bool is_later_text(const Region *region, const Node *node)
{
    const Stmt *root = node_root(node);
    /* The statement that leads to the loop of a callee goes on after it. */
    if (region->loop && region->loop->frame->parent && !node->block->fails &&
        node->frame == region->loop->frame)
        return true;
    return root && root->place.file && root->kind != STMT_CLOBBER && root->kind != STMT_PHI &&
           !region_span_holds(region, region->loop ? region->statement->span : region->inside, node);
}

/* Tells whether the path goes on in the region's text. */
static bool add_block(Region *region, RoutineBlock *block, RoutineBlock *fork)
{
    Endings *endings = region->endings;
    GPtrArray *forks = g_hash_table_lookup(endings->forks, block);
    bool is_new = !forks;
    if (is_new)
        g_hash_table_insert(endings->forks, block, forks = arena_list(region->arena));
    if (!array_add_once(forks, fork))
        return false;
    EACH (Node, node, block->nodes) {
        if (is_later_text(region, node))
            return false;
        if (is_new)
            g_ptr_array_add(endings->nodes, node);
        if (exits_runs_handlers(region->routine->routines, node))
            array_add_once(endings->exits, node);
    }
    return true;
}

static void add_paths(Region *region, RoutineBlock *fork)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_copy(fork->successors, NULL, NULL);
    EACH (RoutineBlock, block, pending)
        if (is_beside(region, block) && add_block(region, block, fork))
            g_ptr_array_extend(pending, block->successors, NULL, NULL);
}

static Endings *endings_of(Region *region)
{
    Arena *arena = region->arena;
    if (region->endings)
        return region->endings;
    region->endings = ARENA_NEW(arena, Endings);
    *region->endings =
        (Endings){arena_list(arena), arena_table(arena), arena_table(arena), arena_list(arena)};
    for (int order = region->begin.block->order; order <= region->end.block->order; order++) {
        RoutineBlock *block = region->routine->blocks->pdata[order];
        if (region->statement && !is_beside(region, block))
            add_paths(region, block);
    }
    EACH (Node, hazard, region->hazards)
        if (exits_runs_handlers(region->routine->routines, hazard))
            array_add_once(region->endings->exits, hazard);
    return region->endings;
}

const GPtrArray *ending_nodes(Region *region)
{
    return endings_of(region)->nodes;
}

bool ending_holds(Region *region, const Node *node)
{
    return g_hash_table_contains(endings_of(region)->forks, node->block);
}

const GPtrArray *ending_exits(Region *region)
{
    return endings_of(region)->exits;
}

/* ---- Accesses ---- */

static bool leads_to(Region *region, const Node *node, const Base *base)
{
    if ((node->op != OP_LOAD && node->op != OP_STORE) || node->stream || node->frees || !base->atom->node)
        return false;
    if (base->object && base->object->in_register)
        return node->object == base->object;
    const Atom *pointer = region_pointer(region_value(region, node->in[IN_ADDRESS]));
    if (pointer && g_hash_table_contains(region->base_of, pointer))
        return pointer == base->atom;
    EACH (Node, root, node_roots(region->routine, node->in[IN_ADDRESS]))
        EACH (Node, own, node_roots(region->routine, base->atom->node))
            if (node_is_same(root, own))
                return true;
    return false;
}

static const Poly *any_number(Region *region)
{
    return poly_atom(region->arena, region_new_atom(region, ATOM_FREE, DEPTH_INNER));
}

/* A pointer that the path loads again is another atom there. Then the report often repeats what was tested.
 */
static const Poly *offset_of(Region *region, const Node *node, const Base *base)
{
    const Poly *address = region_value(region, node->in[IN_ADDRESS]);
    if (region_pointer(address) == base->atom)
        return poly_subtract(region->arena, address, poly_atom(region->arena, base->atom));
    EACH (Access, access, base->accesses)
        if (node_dominates(access->node, node) &&
            node_is_same(access->node->in[IN_ADDRESS], node->in[IN_ADDRESS]))
            return access->offset;
    return NULL;
}

static Access *access_at(Region *region, Node *node, Base *base, RoutineBlock *fork)
{
    const Poly *offset = offset_of(region, node, base);
    Access *access = ARENA_NEW(region->arena, Access);
    *access =
        (Access){.node = node,
                 .base = base,
                 .offset = offset ? offset : any_number(region),
                 .size = node->in[IN_SIZE] ? region_value(region, node->in[IN_SIZE]) : any_number(region),
                 .writes = node->op == OP_STORE,
                 .exact = offset && node->in[IN_SIZE] && !node->partly};
    /* The tests on the path bound its subscripts. */
    access_facts(region, access);
    access->node = ARENA_NEW(region->arena, Node);
    *access->node = *node;
    access->node->block = fork;
    access->node->position = (int)fork->nodes->len - 1;
    return access;
}

static bool is_written_on_path(const GPtrArray *stores, const Node *load)
{
    EACH (Node, store, stores)
        if (node_dominates(store, load) && node_is_same(store->in[IN_ADDRESS], load->in[IN_ADDRESS]) &&
            (store->string ? load->string : node_is_same(store->in[IN_SIZE], load->in[IN_SIZE])))
            return true;
    return false;
}

static GPtrArray *touches_of(Region *region, Base *base)
{
    Endings *endings = endings_of(region);
    GPtrArray *touches = g_hash_table_lookup(endings->by_base, base);
    if (touches)
        return touches;
    g_hash_table_insert(endings->by_base, base, touches = arena_list(region->arena));
    g_autoptr(GPtrArray) stores = g_ptr_array_new();
    EACH (Node, node, endings->nodes) {
        if (!leads_to(region, node, base))
            continue;
        if (node->op == OP_STORE)
            g_ptr_array_add(stores, node);
        EACH (RoutineBlock, fork, g_hash_table_lookup(endings->forks, node->block)) {
            Touch *touch = ARENA_NEW(region->arena, Touch);
            *touch = (Touch){access_at(region, node, base, fork),
                             node->op == OP_LOAD && !is_written_on_path(stores, node)};
            g_ptr_array_add(touches, touch);
        }
    }
    return touches;
}

static bool can_meet(Region *region, const Access *late, const GPtrArray *accesses)
{
    EACH (Access, access, accesses)
        if (accesses->len == late->base->accesses->len ||
            (!overlap_plainly_apart(region, late->offset, late->size, access) &&
             !overlap_plainly_apart(region, access->offset, access->size, late)))
            return true;
    return false;
}

static GPtrArray *select_touches(Region *region, const GPtrArray *accesses, bool only_exposed)
{
    GPtrArray *found = arena_list(region->arena);
    if (!accesses->len)
        return found;
    EACH (Touch, touch, touches_of(region, ((const Access *)accesses->pdata[0])->base))
        if ((touch->is_exposed || !only_exposed) && can_meet(region, touch->access, accesses))
            g_ptr_array_add(found, touch->access);
    return found;
}

GPtrArray *ending_accesses(Region *region, const GPtrArray *accesses)
{
    return select_touches(region, accesses, false);
}

GPtrArray *ending_reads(Region *region, const GPtrArray *accesses)
{
    return select_touches(region, accesses, true);
}

GPtrArray *ending_with_reads(Region *region, const GPtrArray *accesses)
{
    GPtrArray *all = arena_list(region->arena);
    g_ptr_array_extend(all, (GPtrArray *)accesses, NULL, NULL);
    g_ptr_array_extend(all, ending_reads(region, accesses), NULL, NULL);
    return all;
}
