/* A C++ object that goes from stage to stage. The item gets a new object of its type: one that the body
 * declares is moved there, and any other is copied. The language does both, so the type must be a standard
 * container or be made of such, with no copying or ending of the user's, and nothing may point into the
 * object but for the length of a stage. */
#include "legal/buffers.h"

#include "base/each.h"
#include "facts/ending.h"
#include "legal/objects.h"

/* The variable that owns the storage. */
static const Base *owner_of(const Base *base)
{
    while (base_is_owned(base))
        base = base->parent;
    const Object *object = base->object;
    const Variable *variable = object ? object->variable : NULL;
    return variable && variable->name && variable->is_class && !variable->rank &&
                   !variable->is_thread_local && !variable->is_volatile &&
                   !(object->frame && object->frame->parent)
               ? base
               : NULL;
}

static bool has_plain_type(const Syntax *loop, const Base *base)
{
    const Variable *variable = base->object->variable;
    Mentions mentions = source_survey(loop, loop->span, variable);
    ObjectType type = source_object_type(loop->definition, mentions.spans, false);
    EACH (Span, span, mentions.spans)
        if (source_asks_declared_type(loop->definition, *span) ||
            source_passes_declared_type(loop->definition, *span))
            return false;
    return mentions.spans->len && !mentions.is_qualified && type.copying == COPYING_DEEP && !type.forwards &&
           !source_has_attributes(loop, variable) && source_object_spelling(loop, variable) &&
           (base->local || source_sees(loop, variable));
}

/* Only a statement of the body itself makes an object that is still there at the end of its stage. */
static bool is_declared_at_top(const PieceGraph *graph, const Variable *variable)
{
    EACH (Piece, piece, graph->pieces)
        if (piece->index && graph_declares(piece, variable))
            return source_declarators(piece->syntax)->len == 1;
    return false;
}

static bool is_reached_by_name(Region *region, const Base *base)
{
    Spelling spelling;
    EACH (Access, access, base->accesses)
        if (!container_spelling(region, access->node, &spelling) ||
            spelling.variable != base->object->variable)
            return false;
    return true;
}

bool buffer_as_object(Buffers *buffers, Buffer *buffer)
{
    Inquiry *inquiry = buffers->graph->inquiry;
    Region *region = inquiry->region;
    const Base *base = owner_of(buffer->base);
    if (!base || !base->accesses->len || !has_plain_type(region->statement, base) ||
        !is_reached_by_name(region, base) ||
        (base->local && !is_declared_at_top(buffers->graph, base->object->variable)))
        return false;
    NamedObject named = {.inquiry = inquiry,
                         .region = region,
                         .base = base,
                         .spelling = {base->object->variable, ""},
                         .text = base->object->variable->name,
                         .accesses = base->accesses,
                         .storage = named_storage(region, base->accesses)};
    buffer->kind = BUFFER_OBJECT;
    buffer->base = base;
    buffer->variable = base->object->variable;
    buffer->type = source_object_spelling(region->statement, buffer->variable);
    buffer->copy_in = true;
    buffer_add_base(buffers, buffer, base);
    EACH (Base, storage, named.storage)
        buffer_add_base(buffers, buffer, storage);
    EACH (Piece, piece, buffers->graph->pieces)
        if (piece->index && source_mentions(piece->syntax, buffer->variable)->len)
            buffer_add_access(buffers, buffer, piece, &(Access){.writes = false});
    buffer->is_scratch =
        base->local || (!ending_accesses(region, base->accesses)->len &&
                        objects_is_scratch(&named, buffer->grounds) && !buffer->grounds->reasons->len);
    if (!buffer->is_scratch)
        buffer->grounds = grounds_new(inquiry->checker->arena);
    return named_claim(&named, true, buffer->grounds) &&
           !(base->local && buffer_is_used_late(buffers, buffer));
}
