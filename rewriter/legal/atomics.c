#include "legal/atomics.h"

#include "base/each.h"
#include "legal/remedy.h"

bool atomics_made(const Access *access)
{
    return access->node->library && access->node->library->flags & LIBC_ATOMIC;
}

/* A library's call follows its accesses. */
static const Node *atomics_call(const Node *access)
{
    EACH (Node, node, access->block->nodes)
        if (node->position > access->position && node->op == OP_CALL)
            return node;
    return NULL;
}

/* GCC passes the result of `count++` through temporaries that lead nowhere. */
static bool atomics_drop_result(const Node *call)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    g_ptr_array_add(values, (Node *)call);
    EACH (Node, value, values)
        for (const GSList *each = value->users; each; each = each->next) {
            const Node *user = each->data;
            const Object *holder = user->op == OP_STORE ? user->object : NULL;
            if (holder && holder->tracked && holder->frame) {
                EACH (Node, access, holder->accesses)
                    if (access->op == OP_LOAD)
                        array_add_once(values, access);
            } else if ((user->op >= OP_COPY && user->op <= OP_XOR) || user->value) {
                array_add_once(values, user);
            } else {
                return false;
            }
        }
    return true;
}

/* Sums of different widths carry differently, so the size belongs to the operator. */
static bool atomics_match(const Access *a, const Access *b)
{
    return a->node->library->combines == b->node->library->combines && poly_equal(a->size, b->size);
}

void atomics_keep(Inquiry *inquiry)
{
    EACH (Base, base, inquiry->region->bases) {
        GPtrArray *updates = NULL;
        EACH (Access, access, base->accesses) {
            if (base->local || !atomics_made(access) || !access->node->library->combines ||
                (updates && !atomics_match(updates->pdata[0], access)) ||
                !atomics_drop_result(atomics_call(access->node)))
                continue;
            updates = updates ? updates : arena_list(inquiry->region->arena);
            g_ptr_array_add(updates, access);
        }
        if (updates)
            remedy_apply(inquiry, REMEDY_ATOMIC, updates, NULL);
    }
}

bool atomics_commute(const Inquiry *inquiry, const Access *access)
{
    EACH (Remedy, remedy, inquiry->remedies)
        if ((remedy->kind == REMEDY_ATOMIC || remedy->kind == REMEDY_WINDOW) &&
            g_ptr_array_find((GPtrArray *)remedy->accesses, access, NULL))
            return true;
    return false;
}
