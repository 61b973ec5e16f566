/* A window stands in for a cell only inside the update's own statement, so the program never sees its
 * address. That takes a statement of the loop's own text that names the cell once, and an operator whose
 * identity is zero. The cells must lie at multiples of their size, since a window is merged cell by cell.
 *
 * A window that covers a whole vector needs no test of the address. The vector keeps its storage while the
 * loop runs, as the base is fixed. Its capacity counts and not its size, since programs do index what they
 * have only reserved. */
#include "legal/window.h"

#include "base/each.h"
#include "legal/accumulate.h"
#include "spell/spell.h"

static bool find_vector(Inquiry *inquiry, Sharing *sharing, const Base *base, const Expression *target,
                        VectorPath *path)
{
    Region *region = inquiry->region;
    if (!base_is_owned(base) || !source_vector_of(region->statement, region->inside, target, path))
        return false;
    if (path->pointer &&
        (header_written_variable(region, path->pointer->name) || !spell_can_hoist(region, base->atom->node)))
        return false;
    sharing->needs_entry |= path->pointer != NULL;
    path->holder = arena_strdup(inquiry->checker->arena, path->holder);
    return true;
}

const Window *window_of(Inquiry *inquiry, Sharing *sharing, const GPtrArray *accesses, Combiner combiner)
{
    Region *region = inquiry->region;
    Arena *arena = inquiry->checker->arena;
    const Definition *definition = region->statement->definition;
    /* The functions of a window are static, which an inline definition must not call. */
    if ((combiner != COMBINE_ADD && combiner != COMBINE_BIT_OR && combiner != COMBINE_BIT_XOR) ||
        source_is_c99_inline(definition))
        return NULL;
    Window *window = ARENA_NEW(arena, Window);
    window->updates = arena_list(arena);
    EACH (Access, access, accesses) {
        if (!access->writes)
            continue;
        const Expression *update = source_bare(home_update_of(region, access->node));
        const Expression *target = home_is_compound(update) ? update->operands->pdata[0] : NULL;
        if (!target || target->in_macro || !access->exact || access->node->partly ||
            poly_depth(access->offset) == DEPTH_FIXED ||
            !poly_divide(region->arena, access->offset, access->size) ||
            !source_has_named_type(definition, target))
            return NULL;
        window->element =
            window->element ? window->element : arena_strdup(arena, source_type_of(definition, target));
        window->number = access->node->type;
        array_add_once(window->updates, update);
    }
    const Expression *first = window->updates->pdata[0];
    if (!find_vector(inquiry, sharing, ((const Access *)accesses->pdata[0])->base, first->operands->pdata[0],
                     &window->vector))
        window->vector = (VectorPath){0};
    return window;
}
