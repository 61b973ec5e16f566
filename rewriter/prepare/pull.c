/* Pulls a callee's body into the loop. The call must be the first thing that its statement does, and the rest
 * of that statement then uses the result. A parameter that the callee leaves alone is replaced by its
 * argument where that cannot change meanwhile, and any other becomes a variable.
 *
 * The callee stays for its other callers. One that has static variables must have no other, since they move
 * to the loop's function. */
#include "prepare/spreader.h"

#include "base/each.h"
#include "facts/refill.h"
#include "legal/graph.h"
#include "source/copying.h"
#include "source/jumps.h"
#include "source/pulling.h"

enum { MOST_CALLEES = 4 };

typedef struct {
    Scope *outer, scope;
    const Syntax *statement;
    const Stmt *stmt;
    const Expression *whole, *call;
    const Definition *callee;
    GPtrArray *declarations;  /* Syntax: all in the callee, and its `for` loops */
    GPtrArray *statics;       /* Syntax: those of static variables at its top level */
    GPtrArray *body;          /* Syntax: its other statements there */
    const GPtrArray *remains; /* Span: its declarations, where nothing else needs them; or NULL */
} Pull;

/* ---- The call ---- */

static const Stmt *heaviest_call(const Syntax *statement, Span span)
{
    const Definition *definition = statement->definition;
    const Stmt *call = NULL;
    EACH (Stmt, stmt, definition->function->stmts)
        if (stmt->callee && stmt->callee->function && (!call || stmt->work > call->work) &&
            source_span_holds(definition, span, stmt->place))
            call = stmt;
    return call;
}

/* Whether no call can change it: a literal, or a variable that lives in no memory. */
static bool is_steady(const Syntax *statement, const Expression *expression)
{
    expression = source_bare(expression);
    if (g_str_equal(expression->operator, "-") && expression->operands->len == 1)
        return is_steady(statement, expression->operands->pdata[0]);
    if (!expression->name)
        return !*expression->operator&& !expression->operands->len;
    EACH (Variable, variable,
          source_names_local(expression) ? statement->definition->function->variables : NULL)
        if (g_strcmp0(variable->name, expression->name) == 0 &&
            (variable->is_static || variable->is_reference || variable->is_volatile || !variable->type.bits ||
             function_names(statement->definition->function, variable)))
            return false;
    return source_names_local(expression) && !expression->in_macro;
}

/* The call, where the operators around it do nothing before it. */
static const Expression *first_call(const Syntax *statement, const Expression *expression)
{
    static const char *const passing[] = {
        "()", "!", "cast", "=", "+=", "-=", "|=", "&=", "^=", "<", ">", "<=", ">=", "==", "!=", NULL};
    const Expression *call = NULL;
    if (expression->in_macro || expression->overloaded)
        return NULL;
    if (g_str_equal(expression->operator, "call"))
        return expression;
    EACH (Expression, operand, g_strv_contains(passing, expression->operator) ? expression->operands : NULL) {
        bool is_target = g_str_equal(expression->operator, "=") && operand == expression->operands->pdata[0];
        if ((is_target && operand->name && !operand->operands->len) || is_steady(statement, operand))
            continue;
        if (call || !(call = first_call(statement, operand)))
            return NULL;
    }
    return call;
}

static bool find_call(Pull *pull)
{
    const Syntax *statement = pull->statement;
    const Spreader *spreader = pull->outer->spreader;
    bool is_branch = statement->kind == SYNTAX_IF || statement->kind == SYNTAX_SWITCH;
    Span span = is_branch ? statement->condition : statement->span;
    if (statement->in_macro || statement->init.begin != statement->init.end ||
        (!is_branch && statement->kind != SYNTAX_EXPRESSION && statement->kind != SYNTAX_DECLARATION &&
         statement->kind != SYNTAX_RETURN))
        return false;
    pull->stmt = heaviest_call(statement, span);
    pull->whole = source_expression(statement->definition, span);
    pull->call = pull->stmt && pull->whole ? first_call(statement, pull->whole) : NULL;
    const Function *callee = pull->call ? pull->stmt->callee->function : NULL;
    return callee &&
           g_strcmp0(((const Expression *)pull->call->operands->pdata[0])->name, callee->name) == 0 &&
           (int)pull->call->operands->len == callee->parameter_count + 1 && !callee->is_variadic &&
           !callee->is_opaque && callee != spreader->loop->function &&
           !g_ptr_array_find(spreader->callees, callee, NULL) && spreader->callees->len < MOST_CALLEES &&
           source_has_plain_operands(pull->call) &&
           2 * pull->outer->part * pull->stmt->work > scope_work(pull->outer, statement->span) &&
           estimate_call_carries(spreader->loop, pull->stmt) &&
           (!spreader->openable || g_ptr_array_find((GPtrArray *)spreader->openable, pull->stmt, NULL));
}

static bool uses_result(const Pull *pull)
{
    return pull->statement->kind != SYNTAX_EXPRESSION || source_bare(pull->whole) != pull->call;
}

/* ---- The callee ---- */

static void list_declarations(const Syntax *statement, GPtrArray *declarations)
{
    if (statement->kind == SYNTAX_DECLARATION || statement->kind == SYNTAX_FOR)
        g_ptr_array_add(declarations, (Syntax *)statement);
    EACH (Syntax, child, statement->children)
        list_declarations(child, declarations);
}

static bool can_be_renamed(const Pull *pull, const Variable *variable)
{
    const Syntax *body = pull->callee->body;
    guint index;
    g_ptr_array_find(pull->callee->function->variables, variable, &index);
    if ((int)index < pull->callee->function->parameter_count)
        return source_can_always_rename(body, variable);
    EACH (Syntax, declaration, pull->declarations)
        EACH (Declarator, declarator, source_declarators(declaration))
            if (names_variable(declaration, declarator) == variable)
                return names_can_change(body, declaration, declarator);
    return false;
}

static bool has_free_names(const Pull *pull)
{
    EACH (Variable, variable, pull->callee->function->variables)
        if (variable->name && !variable->is_static && names_clash(&pull->scope, variable->name) &&
            !can_be_renamed(pull, variable))
            return false;
    EACH (Syntax, declaration, pull->declarations)
        EACH (Declarator, declarator, source_declarators(declaration))
            if (!names_can_change(pull->callee->body, declaration, declarator))
                return false;
    return true;
}

static bool can_move_up(const Pull *pull, const Syntax *declaration)
{
    EACH (Declarator, declarator, source_declarators(declaration))
        if (pull->callee->cxx &&
            (declarator->initializer || names_variable(declaration, declarator)->is_class))
            return false;
    EACH (Syntax, other, pull->body)
        if (other->kind == SYNTAX_DECLARATION && source_declares_for(other, declaration))
            return false;
    for (int i = 0; i < pull->callee->function->parameter_count; i++)
        if (source_mentions(declaration, pull->callee->function->variables->pdata[i])->len)
            return false;
    return true;
}

static bool sort_statements(Pull *pull)
{
    EACH (Syntax, statement, pull->callee->body->children) {
        const GPtrArray *declarators =
            statement->kind == SYNTAX_DECLARATION ? source_declarators(statement) : NULL;
        bool is_static =
            declarators && declarators->len && ((const Declarator *)declarators->pdata[0])->is_static;
        if (is_static && !can_move_up(pull, statement))
            return false;
        g_ptr_array_add(is_static ? pull->statics : pull->body, statement);
    }
    return pull->remains || !source_declares_static(pull->callee->body);
}

static bool has_plain_jumps(const Definition *callee)
{
    EACH (Syntax, jump, source_crossing_jumps(callee->body, false))
        if (jump->in_macro || (jump->parent->parent && jump->parent->parent->kind == SYNTAX_EXPRESSION))
            return false;
    return !source_has_label(callee->body) && !source_recurses(callee, callee->span);
}

static bool can_pull(Pull *pull, bool is_guarded)
{
    const Function *function = pull->stmt->callee->function;
    const Spreader *spreader = pull->outer->spreader;
    const Definition *caller = spreader->statement->definition;
    pull->callee = source_definition(spreader->plan->sources, function, NULL);
    if (!pull->callee || !graph_can_move(pull->callee->body) || !has_plain_jumps(pull->callee) ||
        !spread_sees_all_code(spreader, pull->callee, (Span){0, 0}) ||
        !source_can_pull(pull->callee,
                         spreader->statement->children->pdata[spreader->statement->children->len - 1]) ||
        (caller == pull->statement->definition && !source_can_pull(pull->callee, pull->statement)) ||
        (!source_is_void(pull->call) && (!function->result_type.bits || source_decays(pull->call) ||
                                         !source_has_named_type(pull->statement->definition, pull->call))) ||
        (source_is_void(pull->call) && uses_result(pull)))
        return false;
    pull->scope = scope_new(pull->outer->spreader, pull->callee);
    pull->scope.is_callee = true;
    pull->scope.part = pull->outer->part * pull->stmt->work / function->work;
    pull->remains = source_sole_declarations(pull->callee);
    EACH (Function, outer, spreader->callees)
        if (pull->statement->definition->function == outer &&
            !source_sole_declarations(pull->statement->definition))
            pull->remains = NULL;
    list_declarations(pull->callee->body, pull->declarations);
    return has_free_names(pull) && sort_statements(pull) &&
           spread_can_list(&pull->scope, pull->body, is_guarded);
}

/* ---- Parameters ---- */

static bool is_assigned(const Function *function, const Variable *parameter)
{
    for (int i = 0; i < function->value_count; i++)
        if (function->values[i].variable == parameter && function->values[i].definition)
            return true;
    return function_names(function, parameter);
}

static bool is_plain_name(const Expression *expression)
{
    return expression->name && !expression->operands->len && !expression->in_macro;
}

/* What replaces a parameter's mentions; or NULL. */
static const char *stand_in_for(const Pull *pull, int index)
{
    const Variable *parameter = pull->callee->function->variables->pdata[index];
    const Expression *argument = source_bare(pull->call->operands->pdata[index + 1]);
    const Syntax *body = pull->callee->body;
    bool is_address = g_str_equal(argument->operator, "&") && argument->operands->len == 1 &&
                      !argument->overloaded && is_plain_name(argument->operands->pdata[0]);
    bool is_name = is_plain_name(argument) && (parameter->is_reference || source_decays(argument) ||
                                               is_steady(pull->statement, argument));
    if ((!is_address && !is_name) || !parameter->name || is_assigned(pull->callee->function, parameter) ||
        !source_mentions(body, parameter)->len || !source_can_always_rename(body, parameter) ||
        source_survey(body, body->span, parameter).is_hidden)
        return NULL;
    return source_as_parameter(pull->callee, index, argument,
                               text_replaced(&pull->outer->text, argument->span, pull->outer->replacements));
}

static bool can_bind(const Pull *pull)
{
    const Syntax *body = pull->callee->body;
    for (int i = 0; i < pull->callee->function->parameter_count; i++) {
        const Variable *parameter = pull->callee->function->variables->pdata[i];
        if (!stand_in_for(pull, i) &&
            (!parameter->name || parameter->is_reference || parameter->is_class || parameter->is_volatile ||
             (!parameter->type.bits && pull->callee->cxx) ||
             !source_variable_has_named_type(body, parameter) ||
             !source_variable_is_assignable(body, parameter) || !source_can_redeclare(body, parameter) ||
             source_is_variably_modified(body, parameter)))
            return false;
    }
    return true;
}

/* `value` may be NULL. */
static void declare(Scope *scope, const char *declarator, const char *name, const char *zero,
                    const char *value, const char *guard)
{
    Arena *arena = scope->text.arena;
    bool is_split = guard || scope->text.definition->c89;
    const char *start = value && !is_split ? value : zero;
    names_declare(scope,
                  arena_printf(arena, "%s%s%s;\n", declarator, start ? " = " : "", start ? start : ""));
    if (value && is_split)
        spread_guarded(scope, guard, arena_printf(arena, "%s = %s;\n", name, value), false);
}

static const char *zero_for(const Pull *pull, const char *name, bool is_enum)
{
    return is_enum && pull->callee->cxx ? arena_printf(pull->scope.text.arena, "(__typeof__(%s))0", name)
                                        : "0";
}

static void bind(Pull *pull, int index, const char *guard)
{
    Scope *scope = &pull->scope;
    const Syntax *body = pull->callee->body;
    const Variable *parameter = pull->callee->function->variables->pdata[index];
    const GPtrArray *mentions = source_mentions(body, parameter);
    const char *name = stand_in_for(pull, index);
    if (!name) {
        Span argument = ((const Expression *)pull->call->operands->pdata[index + 1])->span;
        name = names_clash(scope, parameter->name) ? names_fresh(scope, parameter->name) : parameter->name;
        g_hash_table_add(scope->spreader->names, (char *)g_intern_string(name));
        declare(scope, source_declarator(body, parameter, name), name,
                parameter->type.bits ? zero_for(pull, name, parameter->is_enum) : NULL,
                text_replaced(&pull->outer->text, argument, pull->outer->replacements), guard);
        if (!mentions->len)
            g_string_append_printf(scope->spreader->lines, "(void)%s;\n", name);
    }
    EACH (Expression, mention, strcmp(name, parameter->name) != 0 ? mentions : NULL)
        text_change(&scope->text, scope->replacements, mention->written, name);
}

/* ---- The edit ---- */

static void settle_callee(Pull *pull)
{
    Spreader *spreader = pull->scope.spreader;
    const Definition *caller = spreader->statement->definition;
    const Function *function = pull->callee->function;
    EACH (Syntax, declaration, pull->declarations)
        EACH (Declarator, declarator, source_declarators(declaration))
            names_settle(&pull->scope, declaration, declarator, names_clash(&pull->scope, declarator->name));
    if (pull->statics->len)
        edits_lines_after(
            spreader->edits, caller->file, caller->body->span.begin + 1,
            source_indent(caller->file, ((const Syntax *)caller->body->children->pdata[0])->span.begin),
            text_of_statements(&pull->scope.text, pull->statics, pull->scope.replacements));
    EACH (Span, span, pull->remains)
        edits_replace(spreader->edits, caller->file, *span, "");
    if (!pull->remains && !function->is_public && function->callers->len == 1)
        g_string_append_printf(spreader->lines, "(void)%s;\n", function->name);
}

/* The replacements inside the call go with it. */
static void use_result(const Pull *pull)
{
    Scope *outer = pull->outer;
    Span call = pull->call->span;
    for (guint i = outer->replacements->len; i-- > 0;) {
        Span span = ((const Replacement *)outer->replacements->pdata[i])->span;
        if (call.begin <= span.begin && span.end <= call.end)
            g_ptr_array_remove_index(outer->replacements, i);
    }
    text_change(&outer->text, outer->replacements, call, pull->scope.result);
}

bool pull_call(Scope *scope, const Syntax *statement, Spot spot)
{
    Spreader *spreader = scope->spreader;
    Arena *arena = spreader->arena;
    const char *guard = scope_guard(scope, spot);
    Pull pull = {scope, .statement = statement, .declarations = arena_list(arena),
                 .statics = arena_list(arena), .body = arena_list(arena)};
    if (!find_call(&pull) || !can_pull(&pull, guard) || !can_bind(&pull))
        return false;
    const Function *function = pull.callee->function;
    g_ptr_array_add(spreader->callees, (Function *)function);
    if (!uses_result(&pull))
        g_string_append(spreader->lines, text_comments(&scope->text, statement));
    for (int i = 0; i < function->parameter_count; i++)
        bind(&pull, i, guard);
    settle_callee(&pull);
    if (uses_result(&pull)) {
        const char *name = pull.scope.result =
            names_fresh(&pull.scope, arena_printf(arena, "%s_result", function->name));
        declare(&pull.scope,
                text_declarator(&scope->text, source_type_of(statement->definition, pull.call), name), name,
                zero_for(&pull, name, source_is_enum(pull.call)), NULL, NULL);
    }
    spread_list(&pull.scope, pull.body, (Spot){guard, true});
    g_ptr_array_add(spreader->calls, (Stmt *)pull.stmt);
    if (uses_result(&pull)) {
        use_result(&pull);
        spread_statement(scope, statement, spot);
    }
    return true;
}
