#include "legal/scopes.h"

#include "base/each.h"

/* Of a split statement, a piece has only its own part of the text. */
static bool names(const PieceGraph *graph, const Piece *piece, const Variable *variable)
{
    const SplitCall *split = graph->split && graph->split->statement == piece->syntax ? graph->split : NULL;
    EACH (Expression, mention, source_mentions(piece->syntax, variable))
        if (!split || piece->is_call == (split->call->span.begin <= mention->span.begin &&
                                         mention->span.end <= split->call->span.end))
            return true;
    return false;
}

/* Whether it declares nothing but variables that a copy could stand for. */
static bool can_cross(const PieceGraph *graph, const Piece *declaration)
{
    EACH (Declarator, declarator, source_declarators(declaration->syntax)) {
        bool is_known = false;
        EACH (Usage, usage, graph->usages)
            is_known |= strcmp(usage->variable->name, declarator->name) == 0 &&
                        graph_declares(declaration, usage->variable);
        if (!is_known || declarator->is_static)
            return false;
    }
    return source_declarators(declaration->syntax)->len > 0;
}

/* Only what a piece reads or writes is handed to it, and a constant or an operand of `sizeof` is neither. A
 * copy of a C++ constant is no constant. */
bool scopes_need_declaration(const PieceGraph *graph, const Piece *declaration, const Piece *user)
{
    if (declaration->syntax->kind != SYNTAX_DECLARATION)
        return false;
    if (!can_cross(graph, declaration))
        return graph_uses_name(user, declaration);
    EACH (Usage, usage, graph->usages)
        if (graph_declares(declaration, usage->variable) &&
            (!(usage->touches & PIECE(user->index)) ||
             source_is_constant(user->syntax->definition, usage->variable)) &&
            names(graph, user, usage->variable))
            return true;
    return false;
}

static bool has_slot(const Schedule *schedule, const Usage *usage)
{
    EACH (Remedy, remedy, schedule->remedies)
        if (remedy->base == usage->base && (remedy->kind == REMEDY_SLOT || remedy->kind == REMEDY_SNAPSHOT))
            return true;
    return false;
}

/* Each stage that names such an object gets a reference to it. */
static bool hands_on_object(const Schedule *schedule, const Piece *declaration, const Piece *user)
{
    EACH (Remedy, remedy, schedule->remedies) {
        const Variable *variable =
            remedy->kind == REMEDY_SLOT && remedy->base->object ? remedy->base->object->variable : NULL;
        if (variable && variable->is_class && graph_declares(declaration, variable))
            return remedy->touches & PIECE(user->index) || !names(schedule->graph, user, variable);
    }
    return false;
}

static bool loses_name(const Schedule *schedule, const Piece *declaration, const Piece *user)
{
    const PieceGraph *graph = schedule->graph;
    if (hands_on_object(schedule, declaration, user))
        return false;
    EACH (Usage, usage, graph->usages)
        if (graph_declares(declaration, usage->variable) && !has_slot(schedule, usage) &&
            names(graph, user, usage->variable))
            return true;
    return scopes_need_declaration(graph, declaration, user);
}

/* Whether some text has the user without the declaration. */
static bool are_parted(const Schedule *schedule, const Piece *declaration, const Piece *user)
{
    PieceSet all = 0;
    for (const Group *group = schedule->groups; group < schedule->groups + schedule->count; group++) {
        if (group->members & PIECE(user->index) && !(group->members & PIECE(declaration->index)))
            return true;
        all |= group->members;
    }
    return !(all & PIECE(user->index));
}

void scopes_check(const Schedule *schedule, Grounds *grounds)
{
    PieceSet enclosed = 0;
    for (int i = 0; i < schedule->count; i++)
        enclosed |= schedule->groups[i].members & ~schedule->visible;
    EACH (Piece, declaration, schedule->graph->pieces) {
        const Syntax *syntax = declaration->syntax;
        if (syntax->kind != SYNTAX_DECLARATION || !(enclosed & PIECE(declaration->index)))
            continue;
        EACH (Piece, user, schedule->graph->pieces)
            if (user->syntax->span.begin >= syntax->span.end && user->index &&
                are_parted(schedule, declaration, user) && loses_name(schedule, declaration, user))
                grounds_block(grounds, REASON_NOT_EDITABLE, "the statement at %s needs the declaration at %s",
                              grounds_where(grounds, syntax->definition, user->syntax->span.begin),
                              grounds_where(grounds, syntax->definition, syntax->span.begin));
    }
}
