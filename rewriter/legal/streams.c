#include "legal/streams.h"

#include "base/each.h"
#include "legal/copy.h"
#include "spell/spell.h"

Share *streams_new_share(Inquiry *inquiry, const GPtrArray *cell)
{
    Region *region = inquiry->region;
    const Syntax *loop = region->statement, *body = loop->children->pdata[loop->children->len - 1];
    Recurrence recurrence;
    /* The function that jumps is static, which an inline definition must not call. */
    const Poly *draws =
        inquiry->catches || loop->kind == SYNTAX_RANGE_FOR || source_is_c99_inline(loop->definition)
            ? NULL
            : stream_draws(region, cell, body->span, &recurrence);
    const char *count = draws ? spell_wide_value(region, draws) : NULL;
    if (!count)
        return NULL;
    Share *share = sharing_new_share(inquiry, SHARE_STREAM);
    share->home = HOME_MEMBER;
    share->recurrence = recurrence;
    share->step = poly_equal(draws, poly_constant(region->arena, 1))
                      ? NULL
                      : arena_strdup(inquiry->checker->arena, count);
    share->reads_memory = spell_reads_memory(region, draws);
    return share;
}

/* The copy has the variable's own name. */
static bool share_variable(Inquiry *inquiry, Sharing *sharing, const GPtrArray *cell, Share *stream)
{
    const Access *store = sharing_first_write(cell);
    const Base *base = store->base;
    const Variable *variable = base->object->variable;
    EACH (Access, access, base->accesses)
        if (access->writes && !g_ptr_array_find((GPtrArray *)cell, access, NULL))
            return false;
    const char *state = !variable || variable->is_class ? NULL
                        : variable->type.bits           ? variable->name
                                                        : spell_lvalue(inquiry->region, store->node);
    Grounds *grounds = grounds_new(inquiry->checker->arena);
    Share *copy = sharing_new_share(inquiry, SHARE_SCRATCH);
    copy->copy_in = true;
    if (!state || !copy_can_name(inquiry->region, variable) ||
        !evidence_is_alone(inquiry, base->accesses, grounds) ||
        !copy_for_scratch(inquiry, base, copy, grounds) ||
        (copy->home != HOME_CLAUSE && (copy->home != HOME_THREAD || copy->declarator)))
        return false;
    stream->name = stream->original = arena_strdup(inquiry->checker->arena, state);
    return sharing_adopt(inquiry, sharing, copy, base->accesses, grounds) &&
           sharing_adopt(inquiry, sharing, stream, cell, NULL);
}

bool streams_share(Inquiry *inquiry, Sharing *sharing, const GPtrArray *cell)
{
    const Base *base = sharing_first_write(cell)->base;
    Share *stream = streams_new_share(inquiry, cell);
    return stream && ((base->object && share_variable(inquiry, sharing, cell, stream)) ||
                      copy_of_owner(inquiry, sharing, base));
}
