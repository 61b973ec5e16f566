/* Drops what cannot be reached, orders the blocks, and finds dominators and error paths. */
#include "routine/build.h"

#include "base/each.h"

enum { UNSEEN = -1, SEEN = -2 };

static bool nests_in(const RoutineLoop *inner, const RoutineLoop *outer)
{
    while (inner && inner->depth > outer->depth)
        inner = inner->parent;
    return inner == outer;
}

Node *block_branch(const RoutineBlock *block)
{
    Node *last = block->nodes->len ? block->nodes->pdata[block->nodes->len - 1] : NULL;
    return last && (last->op == OP_BRANCH || last->op == OP_SWITCH) ? last : NULL;
}

bool block_is_header(const RoutineBlock *block)
{
    return block->loop && block->loop->header == block;
}

/* Nothing follows a call that ends the process, even where GCC does not know it. An end that a run took is
 * no error, whatever its status. */
static void cut_after_ends(RoutineBlock *block)
{
    EACH (Node, node, block->nodes)
        if (node->hazard == HAZARD_FAILS || node->hazard == HAZARD_ENDS) {
            node->hazard = block->runs ? HAZARD_ENDS : node->hazard;
            block->fails = node->hazard == HAZARD_FAILS;
            g_ptr_array_set_size(block->nodes, node->position + 1);
            g_ptr_array_set_size(block->successors, 0);
        }
}

static GPtrArray *reachable(Routine *routine)
{
    GPtrArray *blocks = g_ptr_array_new();
    g_ptr_array_add(blocks, routine->blocks->pdata[0]);
    EACH (RoutineBlock, block, blocks) {
        block->order = SEEN;
        cut_after_ends(block);
        EACH (RoutineBlock, next, block->successors)
            if (next->order == UNSEEN) {
                next->order = SEEN;
                g_ptr_array_add(blocks, next);
            }
    }
    return blocks;
}

static void drop_dead_edges(RoutineBlock *block)
{
    for (guint i = block->predecessors->len; i-- > 0;) {
        const RoutineBlock *from = block->predecessors->pdata[i];
        if (from->order != UNSEEN && from->successors->len)
            continue;
        g_ptr_array_remove_index(block->predecessors, i);
        EACH (Node, phi, block->nodes)
            if (phi->op == OP_PHI)
                memmove(phi->in + i, phi->in + i + 1, (--phi->count - i) * sizeof(Node *));
    }
    EACH (Node, phi, block->nodes)
        if (phi->op == OP_PHI && phi->count == 1)
            phi->op = OP_COPY;
}

static void find_exits(const RoutineBlock *block)
{
    EACH (RoutineBlock, next, block->successors)
        for (const RoutineLoop *loop = block->loop; loop && !nests_in(next->loop, loop); loop = loop->parent)
            array_add_once(loop->exits, next);
}

typedef struct {
    RoutineBlock *block;
    guint next;
} Visit;

/* A header visits its loop's exits first, so that they come after all of the loop. */
static RoutineBlock *next_to_visit(Visit *visit)
{
    const RoutineBlock *block = visit->block;
    const GPtrArray *exits = block_is_header(block) ? block->loop->exits : NULL;
    guint index = visit->next++, exit_count = exits ? exits->len : 0;
    if (index < exit_count)
        return exits->pdata[index];
    index -= exit_count;
    return index < block->successors->len ? block->successors->pdata[block->successors->len - 1 - index]
                                          : NULL;
}

static void sort_blocks(Routine *routine, guint count)
{
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(Visit));
    Visit start = {routine->blocks->pdata[0], 0};
    start.block->order = 0;
    g_array_append_val(path, start);
    g_ptr_array_set_size(routine->blocks, (int)count);
    while (path->len) {
        Visit *top = &g_array_index(path, Visit, path->len - 1), next = {next_to_visit(top), 0};
        if (!next.block) {
            top->block->order = (int)--count;
            routine->blocks->pdata[count] = top->block;
            g_array_set_size(path, path->len - 1);
        } else if (next.block->order == SEEN) {
            next.block->order = 0;
            g_array_append_val(path, next);
        }
    }
}

static RoutineBlock *common_dominator(RoutineBlock *a, RoutineBlock *b)
{
    while (a != b)
        if (a->order > b->order)
            a = a->dominator;
        else
            b = b->dominator;
    return a;
}

/* One pass is enough, since every cycle is a natural loop. */
static void find_dominators(const GPtrArray *blocks)
{
    EACH (RoutineBlock, block, blocks)
        EACH (RoutineBlock, from, block->predecessors)
            if (from->order < block->order)
                block->dominator = block->dominator ? common_dominator(block->dominator, from) : from;
    g_autofree int *size = g_new0(int, blocks->len), *next = g_new0(int, blocks->len);
    for (guint i = blocks->len; i-- > 0;) {
        const RoutineBlock *block = blocks->pdata[i];
        size[i]++;
        if (block->dominator)
            size[block->dominator->order] += size[i];
    }
    EACH (RoutineBlock, block, blocks) {
        if (block->dominator) {
            block->first = next[block->dominator->order];
            next[block->dominator->order] += size[block->order];
        }
        block->last = block->first + size[block->order] - 1;
        next[block->order] = block->first + 1;
    }
}

static void finish_loops(Routine *routine)
{
    EACH (RoutineBlock, block, routine->blocks)
        for (RoutineLoop *loop = (RoutineLoop *)block->loop; loop; loop = (RoutineLoop *)loop->parent)
            loop->last = block->order;
    for (guint i = routine->loops->len; i-- > 0;) {
        RoutineLoop *loop = routine->loops->pdata[i];
        if (!loop->header || loop->header->order < 0) {
            g_ptr_array_remove_index(routine->loops, i);
            continue;
        }
        EACH (RoutineBlock, from, loop->header->predecessors)
            *(from->order < loop->header->order ? &loop->preheader : &loop->latch) = from;
    }
}

static bool only_fails(const RoutineBlock *block)
{
    EACH (RoutineBlock, next, block->successors)
        if (!next->fails || (block->runs && next->order <= block->order))
            return false;
    return true;
}

/* A report may have loops, if no run entered them. So each block that can reach an error starts as part of
 * one, until a way from it leads elsewhere. */
static void find_error_paths(const GPtrArray *blocks)
{
    g_autoptr(GPtrArray) reaching = g_ptr_array_new();
    EACH (RoutineBlock, block, blocks) {
        block->fails &= !block->successors->len;
        if (block->fails)
            g_ptr_array_add(reaching, block);
    }
    EACH (RoutineBlock, block, reaching)
        EACH (RoutineBlock, before, block->predecessors)
            if (!before->fails) {
                before->fails = true;
                g_ptr_array_add(reaching, before);
            }
    g_autoptr(GPtrArray) doubted = g_ptr_array_copy(reaching, NULL, NULL);
    EACH (RoutineBlock, block, doubted)
        if (block->fails && !only_fails(block)) {
            block->fails = false;
            g_ptr_array_extend(doubted, block->predecessors, NULL, NULL);
        }
}

static void find_short_ends(const GPtrArray *blocks)
{
    for (guint i = blocks->len; i-- > 0;) {
        RoutineBlock *block = blocks->pdata[i];
        block->ends_soon = block->fails;
        EACH (RoutineBlock, next, block->successors)
            block->ends_soon &= next->order > block->order && next->ends_soon;
    }
}

void routine_order(Routine *routine)
{
    g_autoptr(GPtrArray) blocks = reachable(routine);
    EACH (RoutineBlock, block, blocks) {
        drop_dead_edges(block);
        find_exits(block);
    }
    sort_blocks(routine, blocks->len);
    find_dominators(routine->blocks);
    finish_loops(routine);
    find_error_paths(routine->blocks);
    find_short_ends(routine->blocks);
}
