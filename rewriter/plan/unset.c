#include "plan/unset.h"

#include "base/each.h"
#include "plan/task.h"

bool unset_reaches(const Node *value)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, node_source(value));
    EACH (Node, node, pending) {
        if (node->op == OP_CONTENT && node->object->in_register)
            return true;
        for (int i = 0; node->op == OP_PHI && i < node->count; i++)
            if (node->in[i])
                array_add_once(pending, node_source(node->in[i]));
    }
    return false;
}

bool unset_at_start(Region *region, const Variable *variable)
{
    Object *object = routine_object(region->routine, variable);
    const Node *value = object && object->in_register ? routine_value_at(region->routine, object, 0,
                                                                         variable->type, region_entry(region))
                                                      : NULL;
    return value && unset_reaches(value);
}

/* C++ lets no jump pass an initializer, and before the first `case` one never runs. */
static bool unset_may_be_passed(const Syntax *declaration)
{
    const Syntax *block = declaration->parent;
    bool has_label = false, has_goto = false;
    EACH (Syntax, other, block->children) {
        bool is_later = other->span.begin > declaration->span.begin;
        if (is_later && other->kind == SYNTAX_LABEL && block->parent && block->parent->kind == SYNTAX_SWITCH)
            return true;
        has_label |= is_later && source_has_label(other);
    }
    for (const Syntax *at = declaration; at->parent; at = at->parent)
        EACH (Syntax, other, at->parent->children)
            if (at == declaration ? other->span.begin < at->span.begin : other != at)
                has_goto |= source_jump(other, SYNTAX_GOTO) != NULL;
    return declaration->definition->cxx && has_label && has_goto;
}

bool unset_add(Arena *arena, GPtrArray *list, const Definition *definition, const Variable *variable)
{
    EACH (Unset, known, list)
        if (known->variable == variable)
            return known->declarator != NULL;
    if (!variable->type.bits)
        return false;
    const Syntax *statement = source_statement_at(definition, variable->place);
    const Declarator *own = NULL;
    EACH (Declarator, declarator,
          statement && statement->kind == SYNTAX_DECLARATION ? source_declarators(statement) : NULL)
        own = task_variable(statement, declarator) == variable ? declarator : own;
    if (own && own->initializer && !unset_may_be_passed(statement))
        return false;
    Unset *unset = ARENA_NEW(arena, Unset);
    *unset = (Unset){variable, own && own->can_split && !unset_may_be_passed(statement) ? own : NULL};
    g_ptr_array_add(list, unset);
    return unset->declarator != NULL;
}

void unset_claim(Arena *arena, Suggestion *suggestion, const GPtrArray *list)
{
    EACH (Unset, unset, list) {
        g_ptr_array_add(suggestion->zeroed, unset);
        if (!unset->declarator)
            continue;
        Declaration *edit = ARENA_NEW(arena, Declaration);
        *edit = (Declaration){.file = suggestion->definition->file, .span = unset->declarator->span};
        if (edit->span.end <= suggestion->span.begin)
            g_ptr_array_add(suggestion->far_edits, edit);
    }
}
