/* The variables of statements that move out into the loop's body. */
#include "prepare/spreader.h"

#include "base/each.h"
#include "facts/containers.h"
#include "plan/task.h"
#include "source/pulling.h"

/* ---- Names ---- */

const Variable *names_variable(const Syntax *declaration, const Declarator *declarator)
{
    const Function *function = declaration->definition->function;
    EACH (Variable, variable, declarator->is_static ? function->unit->globals : NULL)
        if (variable->function == function && g_strcmp0(variable->name, declarator->name) == 0 &&
            source_span_holds(declaration->definition, declarator->span, variable->place))
            return variable;
    return task_variable(declaration, declarator);
}

bool names_clash(const Scope *scope, const char *name)
{
    return g_hash_table_contains(scope->spreader->names, g_intern_string(name)) ||
           strcmp(source_fresh_name(scope->spreader->statement->definition, name), name) != 0;
}

const char *names_fresh(Scope *scope, const char *wish)
{
    const char *name = wish;
    for (int number = 2;
         names_clash(scope, name) || strcmp(source_fresh_name(scope->text.definition, name), name) != 0;
         number++)
        name = arena_printf(scope->text.arena, "%s%d", wish, number);
    g_hash_table_add(scope->spreader->names, (char *)g_intern_string(name));
    return name;
}

void names_declare(Scope *scope, const char *declaration)
{
    g_string_append(scope->text.definition->c89 ? scope->spreader->top : scope->spreader->lines, declaration);
}

const char *names_flag(Scope *scope, const char *wish, int value)
{
    const char *name = names_fresh(scope, wish);
    names_declare(scope, arena_printf(scope->text.arena, "int %s = %d;\n", name, value));
    return name;
}

bool names_can_change(const Syntax *block, const Syntax *declaration, const Declarator *declarator)
{
    const Variable *variable = names_variable(declaration, declarator);
    return variable && !declarator->in_macro && source_can_always_rename(block, variable);
}

void names_settle(Scope *scope, const Syntax *declaration, const Declarator *declarator, bool clashes)
{
    if (!clashes && g_hash_table_add(scope->spreader->names, (char *)g_intern_string(declarator->name)))
        return;
    const char *name = names_fresh(scope, declarator->name);
    text_change(&scope->text, scope->replacements, declarator->name_span, name);
    EACH (Expression, mention,
          source_mentions(declaration->definition->body, names_variable(declaration, declarator)))
        text_change(&scope->text, scope->replacements, mention->written, name);
}

/* ---- Declarations ---- */

/* Whether its initializer names anything, and so may read what is not there, or have an effect. */
static bool computes_value(const Definition *definition, const Declarator *declarator)
{
    int depth = 0;
    bool has_begun = false;
    EACH (Token, token, source_tokens(definition, (Span){declarator->name_span.end, declarator->span.end})) {
        has_begun |= !depth && strchr("=({", *token->text);
        depth += (*token->text == '[') - (*token->text == ']');
        if (has_begun && (token->is_name || g_ascii_isalpha(*token->text)))
            return true;
    }
    return false;
}

static bool is_container(const Variable *variable)
{
    return variable->shape && standard_owns(standard_family(variable->shape)) &&
           container_is_plain(variable->shape);
}

static bool can_assign_later(const Syntax *declaration, const Declarator *declarator,
                             const Variable *variable)
{
    const GPtrArray *tokens =
        source_tokens(declaration->definition, (Span){declarator->name_span.end, declarator->span.end});
    bool is_copied = tokens->len > 1 && g_str_equal(((const Token *)tokens->pdata[0])->text, "=") &&
                     !g_str_equal(((const Token *)tokens->pdata[1])->text, "{");
    if (!source_variable_has_named_type(declaration, variable))
        return false;
    return variable->is_class ? is_container(variable) && !variable->is_const && (is_copied || !tokens->len)
                              : declarator->can_split;
}

static bool needs_split(const Syntax *declaration, bool is_guarded)
{
    EACH (Declarator, declarator, source_declarators(declaration))
        if ((is_guarded || declaration->definition->c89) &&
            computes_value(declaration->definition, declarator))
            return true;
    return false;
}

bool declaration_can_spread(const Scope *scope, const Syntax *declaration, bool is_guarded)
{
    const GPtrArray *declarators = source_declarators(declaration);
    bool has_class = false;
    EACH (Declarator, declarator, declarators) {
        const Variable *variable = names_variable(declaration, declarator);
        if (!variable ||
            (!scope->is_callee && !names_can_change(declaration->definition->body, declaration, declarator)))
            return false;
        has_class |= variable->is_class;
        if (declarator->is_static && needs_split(declaration, is_guarded))
            return false;
        if (variable->is_vla || source_has_attributes(declaration, variable) ||
            (variable->is_class && !is_container(variable)) ||
            (needs_split(declaration, is_guarded) && !can_assign_later(declaration, declarator, variable)))
            return false;
    }
    return declarators->len && (has_class || !source_makes_lasting_object(declaration));
}

static void split_declaration(Scope *scope, const Syntax *declaration, const char *guard)
{
    Emitter *text = &scope->text;
    EACH (Declarator, declarator, source_declarators(declaration)) {
        const Variable *variable = names_variable(declaration, declarator);
        const char *name = text_replaced(text, declarator->name_span, scope->replacements);
        const char *zero = variable->is_enum && text->definition->cxx
                               ? arena_printf(text->arena, " = (__typeof__(%s))0", name)
                           : variable->type.bits ? " = 0"
                                                 : "";
        names_declare(scope, arena_printf(text->arena, "%s%s;\n",
                                          source_declarator(declaration, variable, name), zero));
        if (declarator->initializer && declarator->span.end > declarator->name_span.end)
            spread_guarded(
                scope, guard,
                arena_printf(text->arena, "%s;\n",
                             text_replaced(text, (Span){declarator->name_span.begin, declarator->span.end},
                                           scope->replacements)),
                false);
    }
}

/* Two arrays can go to different stages only if each has a declaration of its own. */
static bool is_better_split(const Syntax *declaration)
{
    const GPtrArray *declarators = source_declarators(declaration);
    bool has_array = false;
    EACH (Declarator, declarator, declarators) {
        const Variable *variable = names_variable(declaration, declarator);
        has_array |= !variable->type.bits;
        if (declarator->initializer || !can_assign_later(declaration, declarator, variable))
            return false;
    }
    return has_array && declarators->len > 1;
}

void declaration_spread(Scope *scope, const Syntax *declaration, Spot spot)
{
    const char *guard = scope_guard(scope, spot);
    GPtrArray *alone = arena_list(scope->text.arena);
    g_ptr_array_add(alone, (Syntax *)declaration);
    if (!needs_split(declaration, guard) && !is_better_split(declaration)) {
        names_declare(scope, text_of_statements(&scope->text, alone, scope->replacements));
        return;
    }
    g_string_append(scope->spreader->lines, text_comments(&scope->text, declaration));
    split_declaration(scope, declaration, guard);
}
