#include "routine/sealing.h"

#include "base/each.h"
#include "routine/summary.h"

/* Node: what the made-up PHIs of a value choose from. The caller owns the array. */
static GPtrArray *leaves_of(const Node *value)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    GPtrArray *leaves = g_ptr_array_new();
    g_ptr_array_add(pending, node_source(value));
    EACH (Node, node, pending) {
        for (int i = 0; node->op == OP_PHI && node->object && i < node->count; i++)
            array_add_once(pending, node_source(node->in[i]));
        if (node->op != OP_PHI || !node->object)
            g_ptr_array_add(leaves, node);
    }
    return leaves;
}

bool sealing_is_vague(const Node *value, bool or_null)
{
    g_autoptr(GPtrArray) leaves = leaves_of(value);
    EACH (Node, leaf, leaves)
        if (leaf->op == OP_CONTENT ? leaf->count || leaf->object->frame : or_null && leaf->op == OP_INTEGER)
            return true;
    return false;
}

/* A made-up load is a part of a struct that was not tracked when it was copied. */
static bool hides_pointer(const Node *load)
{
    g_autoptr(GPtrArray) leaves = leaves_of(load);
    EACH (Node, leaf, leaves)
        if (leaf == load || (leaf->op == OP_CONTENT && leaf->count && leaf->in[0]->op != OP_CLOBBER) ||
            (leaf->op == OP_LOAD && leaf->block->nodes->pdata[leaf->position] != leaf))
            return true;
    return false;
}

static bool store_leaks(const Node *store, gint64 offset, int depth);

/* `offset` is that of the pointer in the struct. */
static bool copy_leaks(const Node *whole, gint64 offset, int depth)
{
    for (const GSList *each = whole->users; each; each = each->next) {
        const Node *user = each->data;
        if (user->op == OP_COPY
                ? copy_leaks(user, offset, depth)
                : user->op != OP_STORE || store_leaks(user, user->integer + offset, depth - 1))
            return true;
    }
    return false;
}

/* The C++ library loads each pointer that it uses by itself. */
static bool load_leaks(const Node *load, gint64 offset, int depth)
{
    gint64 size = G_MAXINT32;
    if (node_is_of_library(load) && load->partly)
        return false;
    if (!load->object)
        return load->type.kind == TYPE_POINTER || !node_has_plain_type(load);
    node_is_integer(load->in[IN_SIZE], &size);
    if (load->integer >= offset + (gint64)sizeof(void *) || size <= offset - load->integer)
        return false;
    if (load->type.kind == TYPE_AGGREGATE && !load->partly)
        return copy_leaks(load, offset - load->integer, depth);
    return load->type.kind != TYPE_POINTER || load->integer != offset || hides_pointer(load);
}

static bool store_leaks(const Node *store, gint64 offset, int depth)
{
    const Object *holder = store->object;
    if (!depth || !holder || !holder->tracked || !holder->frame || store->partly)
        return true;
    EACH (Node, load, holder->in_register ? NULL : holder->accesses)
        if (load->op == OP_LOAD && load_leaks(load, offset, depth))
            return true;
    return false;
}

static void strike(Routine *routine, GPtrArray *candidates, const Node *pointer, const Node *store)
{
    EACH (Node, root, pointer && pointer->type.kind == TYPE_POINTER ? node_roots(routine, pointer) : NULL)
        if (root->op == OP_ADDRESS && root->object->escapes && !root->object->tracked &&
            (!store || store_leaks(store, store->integer, limit(LIMIT_COMPARISON_DEPTH))))
            g_ptr_array_remove(candidates, root->object);
}

GPtrArray *sealing_find(Routine *routine)
{
    GPtrArray *candidates = g_ptr_array_new();
    EACH (Object, object, routine->function->unit->cxx ? routine->objects : NULL)
        if (object->frame && !object->frame->repeat && object->escapes && !object->tracked &&
            !object->variable->is_volatile)
            g_ptr_array_add(candidates, object);
    EACH (RoutineBlock, block, routine->blocks)
        EACH (Node, node, candidates->len ? block->nodes : NULL) {
            for (int i = 0; node_hides_pointers(node) && i < node->count; i++)
                strike(routine, candidates, node->in[i], NULL);
            if (node->op == OP_STORE)
                strike(routine, candidates, node->in[IN_VALUE], node);
        }
    return candidates;
}
