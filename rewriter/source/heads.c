#include "source/heads.h"

#include "source/parsed.h"

const Syntax *source_if_head(const Syntax *statement)
{
    if (statement->kind != SYNTAX_IF || statement->in_macro || !statement->children->len)
        return NULL;
    g_autoptr(GArray) children = cursor_children(node_of(statement)->cursor);
    if (children->len != statement->children->len + 1 || !clang_isExpression(CURSOR_AT(children, 0).kind))
        return NULL;
    Arena *arena = body_of(statement->definition)->arena;
    const Syntax *arm = statement->children->pdata[0];
    Node *head = ARENA_NEW(arena, Node);
    *head = (Node){.public = {.kind = SYNTAX_EXPRESSION,
                              .definition = statement->definition,
                              .parent = statement,
                              .children = arena_list(arena),
                              .span = {statement->span.begin, arm->span.begin}},
                   .cursor = CURSOR_AT(children, 0),
                   .hidden = node_of(statement)->hidden};
    return &head->public;
}
