#include "emit/parts.h"

#include "emit/guard.h"
#include "emit/header.h"
#include "spell/spell.h"

Wrapper *parts_wrap(Emitter *emitter, const Header *header)
{
    Wrapper *wrapper = wrapper_around(emitter, header->statement, header->statement);
    if (emitter->suggestion->guards->len)
        emit_guard_original(emitter, wrapper, header, emitter->suggestion->guards);
    else
        wrapper_block(wrapper);
    return wrapper;
}

const char *parts_count(Arena *arena, const Header *header, const char *first_test)
{
    return arena_printf(arena, "%s%s ? (long)%s%s : 0", first_test, emit_header_entry(arena, header),
                        spell_operand(arena, emit_header_distance(arena, header)),
                        header->relation == RELATION_AT_MOST ? " + 1" : "");
}

const char *parts_counter_at(Arena *arena, const Header *header, const char *turn)
{
    if (!header->rises || !emit_header_is_from_zero(header))
        turn = arena_printf(arena, "%s %c %s", emit_header_start(arena, header), header->rises ? '+' : '-',
                            turn);
    return arena_printf(arena, "(%s)%s", spell_number_type(header->counter->type),
                        spell_operand(arena, turn));
}
