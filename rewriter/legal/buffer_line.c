/* The block that getline fills. The item takes the block itself along, and leaves the one that its slot had
 * to the next call, with its size. No code can tell, since getline may move its block at each call, and says
 * nothing of the bytes behind the line:
 *
 * - One call in the loop fills it, and the loop ends where that call fails. Every other use of the pointer in
 *   a pass is a read, and comes after that test.
 * - No pointer into the block is kept for the code after the loop.
 * - The size is read by getline alone.
 * - The pointer starts as null or as a new block, and after the loop it is only freed or filled again. */
#include "legal/buffers.h"

#include "base/each.h"
#include "facts/address.h"

typedef struct {
    Region *region;
    const Node *call;
    const Object *pointer, *room;
} Line;

static bool fills_line(const Node *node)
{
    return node->library && node->library->flags & LIBC_FILLS_LINE;
}

/* A variable of the function of which the analysis sees every use. */
static const Object *variable_behind(const Region *region, const Node *argument)
{
    const Node *address = node_source(argument);
    const Object *object = address->op == OP_ADDRESS ? address->object : NULL;
    const Variable *variable = object ? object->variable : NULL;
    return variable && object->frame && !object->frame->parent && !object->escapes && variable->type.bits &&
                   !variable->is_volatile && source_sees(region->statement, variable)
               ? object
               : NULL;
}

static bool is_in_line(const Line *line, const Base *base)
{
    if (base->object)
        return base->object == line->pointer || base->object == line->room;
    const GPtrArray *roots = base->atom->node ? node_roots(line->region->routine, base->atom->node) : NULL;
    EACH (Node, root, roots)
        if ((root->op != OP_CONTENT && root->op != OP_LOAD) || root->object != line->pointer)
            return false;
    return roots && roots->len;
}

static bool find_line(Region *region, const Base *base, Line *line)
{
    for (int order = region->begin.block->order; order <= region->end.block->order; order++)
        EACH (Node, node, ((RoutineBlock *)region->routine->blocks->pdata[order])->nodes) {
            if (node->op != OP_CALL || !fills_line(node) || node->count < 2)
                continue;
            *line = (Line){region, node, variable_behind(region, node->in[0]),
                           variable_behind(region, node->in[1])};
            if (line->pointer && line->room && is_in_line(line, base))
                return node->block->loop == region->loop;
        }
    return false;
}

/* ---- In the loop ---- */

static bool rules_out_failure(const Line *line, const Comparison *test)
{
    gint64 bound;
    if (node_unconverted(test->left) != line->call || !node_is_integer(test->right, &bound))
        return false;
    if (test->op == OP_UNEQUAL)
        return bound == -1 && (test->left->type.kind == TYPE_SIGNED || test->left->type.bits == 64);
    return test->left->type.kind == TYPE_SIGNED &&
           ((test->op == OP_GREATER && bound >= -1) || (test->op == OP_AT_LEAST && bound >= 0));
}

static bool follows_success(const Line *line, const RoutineBlock *block)
{
    for (; block && block->order > line->call->block->order; block = block->dominator) {
        bool holds;
        Comparison test;
        const Node *branch = block_condition(block, &holds);
        if (branch && branch->op == OP_BRANCH && node_compares(branch->in[0], holds, &test) &&
            rules_out_failure(line, &test))
            return true;
    }
    return false;
}

static bool is_of_call(const Line *line, const Node *node)
{
    return node->stmt == line->call->stmt && node->frame == line->call->frame;
}

static bool keeps_to_own_line(const Line *line, const Base *base)
{
    EACH (Access, access, base->accesses)
        if (!is_of_call(line, access->node) &&
            (base->object == line->room || (base->object && access->writes) || access->node->frees ||
             !follows_success(line, access->node->block)))
            return false;
    EACH (Node, store, address_uses(line->region, base).keepers)
        if (!is_of_call(line, store))
            return false;
    return true;
}

/* ---- Outside ---- */

static bool only_frees(const Node *pointer)
{
    for (const GSList *each = pointer->users; each; each = each->next) {
        const Node *user = each->data;
        bool passes_on = user->op == OP_COPY || (user->op == OP_CONVERT && user->type.kind == TYPE_POINTER);
        bool tests_null =
            (user->op == OP_EQUAL || user->op == OP_UNEQUAL) && node_is_integer(user->in[1], NULL);
        bool frees =
            user->library && user->library->flags & LIBC_FREES && !(user->library->flags & LIBC_ALLOCATES);
        if (passes_on ? !only_frees(user) : !tests_null && !frees)
            return false;
    }
    return true;
}

static bool stores_own_block(const Line *line, const Node *store)
{
    if (!store->in[IN_VALUE])
        return false;
    EACH (Node, root, node_roots(line->region->routine, store->in[IN_VALUE]))
        if (!node_allocates(root))
            return false;
    return true;
}

/* A way out of the loop still has the line of its pass, unless it is taken for want of one. */
static bool is_harmless_outside(const Line *line, const Object *object, const Node *access)
{
    const Region *region = line->region;
    if (fills_line(access) || access->op == OP_CLOBBER || region_reaches(region, access))
        return true;
    if (access->op == OP_STORE)
        return object == line->room || stores_own_block(line, access);
    bool comes_first = !region->loop->parent && access->block->order < region->begin.block->order &&
                       !region_span_holds(region, region->statement->span, access);
    return comes_first ||
           (object == line->pointer && (only_frees(access) || follows_success(line, access->block)));
}

bool buffer_as_line(Buffers *buffers, Buffer *buffer)
{
    Region *region = buffers->graph->inquiry->region;
    Line line;
    if (!find_line(region, buffer->base, &line) ||
        !source_can_rename(region->statement, line.pointer->variable) ||
        !follows_success(&line, region->loop->latch))
        return false;
    const Object *objects[] = {line.pointer, line.room};
    for (size_t i = 0; i < G_N_ELEMENTS(objects); i++)
        EACH (Node, access, objects[i]->accesses)
            if (!is_harmless_outside(&line, objects[i], access))
                return false;
    EACH (Base, base, region->bases) {
        if (!is_in_line(&line, base))
            continue;
        if (!keeps_to_own_line(&line, base))
            return false;
        buffer_add_base(buffers, buffer, base);
    }
    buffer->kind = BUFFER_LINE;
    buffer->variable = line.pointer->variable;
    buffer->room = line.room->variable;
    buffer->is_scratch = true;
    buffer->with[0] = PIECE(piece_first(buffer->writes));
    return !buffer_is_used_late(buffers, buffer);
}
