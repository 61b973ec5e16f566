/* Which calls of a function by itself can run side by side, as far as the text tells. */
#include "plan/recursion.h"

#include "base/each.h"

static bool holds(Span outer, Span inner)
{
    return outer.begin <= inner.begin && inner.end <= outer.end;
}

static SelfCall *read_call(Arena *arena, const Definition *definition, const Expression *expression)
{
    SelfCall *call = ARENA_NEW(arena, SelfCall);
    const Expression *callee = expression->operands->pdata[0], *first = expression->operands->pdata[1];
    *call =
        (SelfCall){.name = {callee->span.end - strlen(callee->name), callee->span.end},
                   .span = expression->span,
                   .statement = source_statement_at(definition, source_place(definition, callee->span.begin)),
                   .expression = expression,
                   .result = source_is_void(expression) ? NULL : expression};
    EACH (Stmt, stmt, definition->function->callers)
        if (stmt->block->function == definition->function &&
            source_span_holds(definition, (Span){call->span.begin, first->span.begin}, stmt->place))
            call->stmt = stmt;
    return call;
}

/* GCC gives a call that is an argument of another the place of the outer one, and so does its own arguments.
 * Such calls of one statement are matched in any order, which is harmless where their arguments have no
 * effects. */
static void match_nested(const Definition *definition, const GPtrArray *calls)
{
    EACH (Stmt, stmt, definition->function->callers) {
        SelfCall *unmatched = NULL;
        bool is_matched = stmt->block->function != definition->function;
        EACH (SelfCall, call, calls) {
            is_matched |= call->stmt == stmt;
            if (!call->stmt && call->statement && source_has_plain_operands(call->expression) &&
                source_span_holds(definition, call->statement->span, stmt->place))
                unmatched = call;
        }
        if (is_matched || !unmatched)
            continue;
        unmatched->stmt = stmt;
        unmatched->is_nested = true;
    }
}

/* NULL where a macro spells a call, or the name is used in another way. */
static GPtrArray *find_calls(Arena *arena, const Definition *definition)
{
    const GPtrArray *expressions = source_self_calls(definition);
    GPtrArray *calls = arena_list(arena);
    int missing = !expressions;
    EACH (Expression, expression, expressions)
        g_ptr_array_add(calls, read_call(arena, definition, expression));
    match_nested(definition, calls);
    EACH (SelfCall, call, calls)
        missing -= call->stmt != NULL;
    EACH (Stmt, stmt, definition->function->callers)
        missing += stmt->block->function == definition->function;
    return missing ? NULL : calls;
}

/* Why copies of the function would not do what it does; or NULL. */
static const char *obstacle_to_copies(const Definition *definition)
{
    if (!source_has_plain_head(definition) || source_splits_conditional(definition, definition->span))
        return "it has an unusual head";
    if (source_declares_static(definition->body))
        return "it has static variables";
    if (source_expands(definition, definition->span, "__COUNTER__"))
        return "it uses __COUNTER__";
    if (definition->cxx && source_expands(definition, definition->span, "__PRETTY_FUNCTION__"))
        return "it uses __PRETTY_FUNCTION__";
    return NULL;
}

static int calls_within(const RecursionPlan *plan, Span span)
{
    int count = 0;
    EACH (SelfCall, call, plan->calls)
        count += call->stmt && holds(span, call->span);
    return count;
}

static int calls_in(const RecursionPlan *plan, const Syntax *statement)
{
    return calls_within(plan, statement->span);
}

static bool is_leaf(const Syntax *statement)
{
    return statement->kind == SYNTAX_EXPRESSION || statement->kind == SYNTAX_DECLARATION ||
           statement->kind == SYNTAX_RETURN;
}

static void consider(RecursionPlan *plan, const Syntax *first, const Syntax *last, double *most)
{
    double runs = 0;
    EACH (SelfCall, call, plan->calls)
        runs += call->stmt && holds((Span){first->span.begin, last->span.end}, call->span)
                    ? (double)call->stmt->block->count
                    : 0;
    if (runs > *most) {
        plan->first = first;
        plan->last = last;
        *most = runs;
    }
}

static bool repeats_call(const RecursionPlan *plan, const Syntax *statement)
{
    EACH (Syntax, child, statement->children)
        if (repeats_call(plan, child))
            return true;
    return syntax_is_loop(statement) && calls_in(plan, statement);
}

/* The loop with a call, or the statements with two, that the runs called most often. */
static void find_site(RecursionPlan *plan, const Syntax *statement, double *most)
{
    const Syntax *first = NULL, *last = NULL;
    bool is_loop = syntax_is_loop(statement);
    if ((is_loop && calls_in(plan, statement)) || (is_leaf(statement) && calls_in(plan, statement) > 1))
        consider(plan, statement, statement, most);
    EACH (Syntax, child, is_loop ? NULL : statement->children) {
        /* A statement that can return ends a run of siblings. So does a loop, whose calls are siblings of
         * each other. */
        bool leaves = source_jump(child, SYNTAX_RETURN) || source_jump(child, SYNTAX_GOTO);
        if (repeats_call(plan, child) || (first && leaves && !(is_leaf(child) && calls_in(plan, child))))
            first = NULL;
        else if (calls_in(plan, child) && (first || !source_jump(child, SYNTAX_RETURN)))
            first = first ? first : child;
        last = calls_in(plan, child) ? child : last;
        if (statement->kind == SYNTAX_BLOCK && first && last == child && first != last)
            consider(plan, first, last, most);
    }
    EACH (Syntax, child, is_loop ? NULL : statement->children)
        find_site(plan, child, most);
}

/* Takes the arms without calls off a returned choice. Each converts as before if the choice has the
 * function's type. */
static void split_choice(Arena *arena, RecursionPlan *plan)
{
    const Definition *definition = plan->last->definition;
    const Expression *result = NULL;
    EACH (SelfCall, call, plan->calls)
        result = call->result ? call->result : result;
    const Expression *value = source_bare(source_expression(definition, plan->last->span));
    while (value && strcmp(value->operator, "?:") == 0 && value->operands->len == 3 && !value->in_macro &&
           result && source_have_same_type(definition, value, result)) {
        const Expression *const *parts = (const Expression *const *)value->operands->pdata;
        int busy = calls_within(plan, parts[1]->span) ? 1 : 2;
        if (calls_within(plan, parts[busy]->span) != calls_in(plan, plan->last) || parts[0]->in_macro ||
            parts[1]->in_macro || parts[2]->in_macro)
            return;
        const Expression *inner = source_bare(parts[0]);
        EarlyReturn *exit = ARENA_NEW(arena, EarlyReturn);
        *exit = (EarlyReturn){(inner->in_macro ? parts[0] : inner)->span, parts[3 - busy]->span, busy == 1};
        g_ptr_array_add(plan->exits, exit);
        plan->value = parts[busy]->span;
        value = source_bare(parts[busy]);
    }
}

/* Whether the call runs whenever an expression around it does. */
static bool always_runs(const Expression *expression, const SelfCall *call)
{
    static const char *const conditional[] = {"&&", "||", "?:", NULL};
    if (holds(call->span, expression->span))
        return true;
    EACH (Expression, operand, expression->operands)
        if (holds(operand->span, call->span))
            return (operand == expression->operands->pdata[0] ||
                    (*expression->operator&& !g_strv_contains(conditional, expression->operator))) &&
                   always_runs(operand, call);
    return false;
}

/* The outermost expression around the call, of those that stay in its statement. */
static const Expression *expression_around(const RecursionPlan *plan, const SelfCall *call)
{
    const Syntax *statement = call->statement;
    EACH (Declarator, declarator,
          statement->kind == SYNTAX_DECLARATION ? source_declarators(statement) : NULL)
        if (declarator->initializer && holds(declarator->initializer->span, call->span))
            return declarator->initializer;
    return source_expression(statement->definition, plan->exits->len ? plan->value : statement->span);
}

/* Whether each of the statement's calls runs whenever it does, and none is an argument of another. */
static bool runs_plainly(const RecursionPlan *plan, const SelfCall *call)
{
    const Syntax *statement = call->statement;
    EACH (SelfCall, other, plan->calls)
        if (other != call && holds(other->span, call->span))
            return false;
    const Expression *around = is_leaf(statement) ? expression_around(plan, call) : NULL;
    return around && always_runs(around, call) && !statement->in_macro && !statement->shares_span &&
           source_can_indent(statement) && !source_has_directive(statement->definition, statement->span);
}

static bool add_spawns(Planner *planner, RecursionPlan *plan)
{
    Arena *arena = planner->arena;
    Span span = {plan->first->span.begin, plan->last->span.end};
    if (plan->first == plan->last && plan->last->kind == SYNTAX_RETURN)
        split_choice(arena, plan);
    EACH (SelfCall, call, plan->calls) {
        if (!call->stmt || !holds(span, call->span))
            continue;
        Spawn *spawn = ARENA_NEW(arena, Spawn);
        *spawn = (Spawn){.call = call,
                         .is_hoisted = call->statement == plan->last,
                         .rest = task_new(planner, NULL, 0),
                         .shared = arena_list(arena),
                         .carried = arena_list(arena),
                         .arguments = arena_list(arena)};
        if (!runs_plainly(plan, call) || (call->is_nested && !spawn->is_hoisted) ||
            (!spawn->is_hoisted &&
             (calls_in(plan, call->statement) > 1 || call->statement->kind == SYNTAX_RETURN)))
            return false;
        g_ptr_array_add(plan->spawns, spawn);
    }
    EACH (Loop, loop,
          plan->first == plan->last && !is_leaf(plan->first) ? plan->first->definition->function->loops
                                                             : NULL)
        if (source_loop(plan->first->definition, loop) == plan->first)
            plan->loop = loop;
    return plan->first != plan->last || is_leaf(plan->first) || plan->loop;
}

RecursionPlan *siblings_find(Planner *planner, const Definition *definition, Grounds *grounds)
{
    Arena *arena = planner->arena;
    RecursionPlan *plan = ARENA_NEW(arena, RecursionPlan);
    double most = 0;
    const char *obstacle = obstacle_to_copies(definition);
    *plan = (RecursionPlan){.calls = obstacle ? NULL : find_calls(arena, definition),
                            .spawns = arena_list(arena),
                            .shares = arena_list(arena),
                            .exits = arena_list(arena)};
    const char *name = definition->function->name;
    if (source_directives(definition)->len)
        return NULL;
    if (!plan->calls) {
        grounds_block(grounds, REASON_NOT_EDITABLE, "%s() cannot be copied: %s", name,
                      obstacle ? obstacle : "it names itself in a macro, or not in a plain call");
        return NULL;
    }
    find_site(plan, definition->body, &most);
    if (!plan->first)
        return NULL;
    bool jumps = !is_leaf(plan->first) && plan->first == plan->last &&
                 (source_jump(plan->first, SYNTAX_RETURN) || source_jump(plan->first, SYNTAX_GOTO));
    for (guint i = 0; plan->first != plan->last && i < plan->first->parent->children->len; i++) {
        const Syntax *child = plan->first->parent->children->pdata[i];
        jumps |= holds((Span){plan->first->span.begin, plan->last->span.end}, child->span) &&
                 !is_leaf(child) && source_crossing_jump(child, false);
    }
    if (jumps)
        grounds_block(grounds, REASON_EARLY_EXIT, "a jump can leave %s() while its calls of itself still run",
                      name);
    else if (!add_spawns(planner, plan))
        grounds_block(grounds, REASON_NOT_EDITABLE,
                      "a call of %s() is part of a condition, of a macro or of another call", name);
    if (grounds->reasons->len)
        return NULL;
    plan->result = ((const Spawn *)plan->spawns->pdata[0])->call->result;
    if (!plan->result || source_is_assignable(plan->result))
        return plan;
    grounds_block(grounds, REASON_NOT_EDITABLE,
                  "the result of %s() cannot be declared first and assigned later", name);
    return NULL;
}
