#include "emit/lag.h"

#include "base/each.h"
#include "emit/header.h"

/* The loop may change or hide the names in a text, so its value is taken before. */
static const char *kept(Emitter *emitter, Wrapper *around, const char *type, const char *wish,
                        const char *text)
{
    const char *name = source_fresh_name(emitter->definition, wish);
    if (emitter->definition->c89)
        wrapper_nest(around, "{\n", "}\n");
    else
        wrapper_block(around);
    wrapper_before(around, "%s %s = %s;\n", type, name, text);
    return name;
}

static const char *value_after(Emitter *emitter, Wrapper *around, const Share *share, const char *turn)
{
    Arena *arena = emitter->arena;
    const char *start = share->start, *step = share->step, *count = arena_printf(arena, "%s - 1", turn);
    bool is_pointer = share->variable->type.kind == TYPE_POINTER;
    if (!share->has_constant_start)
        start =
            kept(emitter, around, is_pointer ? arena_printf(arena, "__typeof__(%s)", share->name) : "long",
                 arena_printf(arena, "%s_start", share->name), start);
    if (step && !share->has_constant_step)
        step = kept(emitter, around, "long", arena_printf(arena, "%s_step", share->name), step);
    if (step)
        count = arena_printf(arena, "(long)(%s) * %s", count, step);
    else if (*start)
        count = arena_printf(arena, "(%s)", count);
    const char *value = *start ? arena_printf(arena, "%s + %s", start, count) : count;
    return share->cut ? arena_printf(arena, "(%s)(%s)", share->cut, value) : value;
}

Wrapper *emit_lags(Emitter *emitter, const LoopPlan *plan, Wrapper *around, Wrapper *body, const char *turn)
{
    const Header *header = plan->header;
    EACH (Share, share, plan->sharing->shares) {
        if (share->kind != SHARE_LAG)
            continue;
        const char *own = header->canonical ? emit_header_turn(emitter->arena, header) : turn;
        body = body ? body : wrapper_inside(emitter, header->body);
        wrapper_before(body, "if (%s > 0)\n%s%s = %s;\n", own, emitter->definition->indent_step, share->name,
                       value_after(emitter, around, share, own));
    }
    return body;
}
