/* Which calls of a function by itself can run side by side, as far as the text tells. */
#include "plan/recursion.h"

#include "base/each.h"
#include "source/copying.h"

static bool holds(Span outer, Span inner)
{
    return outer.begin <= inner.begin && inner.end <= outer.end;
}

static bool is_direct(const Stmt *stmt)
{
    return g_ptr_array_find(stmt->block->function->callers, stmt, NULL);
}

/* Stmt: the function's calls of itself, and those of others that can lead back to it. */
static GPtrArray *returning_calls(Arena *arena, const Routine *routine)
{
    GPtrArray *stmts = arena_list(arena);
    EACH (Stmt, stmt, routine->function->callers)
        if (stmt->block->function == routine->function)
            g_ptr_array_add(stmts, stmt);
    EACH (Frame, frame, routine->frames)
        if (frame->parent && frame->function == routine->function)
            array_add_once(stmts, frame->root);
    return stmts;
}

/* The name of an instance goes on with its template arguments. A virtual call has none. */
static bool can_be(const WrittenCall *written, const Stmt *stmt)
{
    if (is_direct(stmt))
        return written->is_self || written->may_be_self;
    const Function *callee = stmt->callee->function;
    size_t length = strlen(written->callee);
    return !callee ||
           (strncmp(callee->name, written->callee, length) == 0 && strchr("<", callee->name[length]));
}

static SelfCall *read_call(Arena *arena, const Definition *definition, const WrittenCall *written,
                           GPtrArray *unmatched)
{
    SelfCall *call = ARENA_NEW(arena, SelfCall);
    *call = (SelfCall){.written = written,
                       .span = written->expression->span,
                       .statement =
                           source_statement_at(definition, source_place(definition, written->name.begin)),
                       .is_direct = written->is_self || written->may_be_self};
    Span head = {call->is_direct ? call->span.begin : written->name.begin, written->arguments};
    EACH (Stmt, stmt, unmatched)
        if (can_be(written, stmt) && source_span_holds(definition, head, stmt->place))
            call->stmt = stmt;
    g_ptr_array_remove(unmatched, (Stmt *)call->stmt);
    return call;
}

/* GCC gives a call that is an argument of another the place of the outer one, and so does its own arguments.
 * Such calls of one statement are matched in any order, which is harmless where their arguments have no
 * effects. */
static void match_nested(const Definition *definition, SelfCall *call, GPtrArray *unmatched)
{
    if (call->stmt || !call->statement || !source_has_plain_operands(call->written->expression))
        return;
    EACH (Stmt, stmt, unmatched)
        if (stmt->callee->function && can_be(call->written, stmt) &&
            source_span_holds(definition, call->statement->span, stmt->place))
            call->stmt = stmt;
    call->is_nested = g_ptr_array_remove(unmatched, (Stmt *)call->stmt);
}

/* A copy keeps only the default arguments that the definition gives. */
static bool can_be_redirected(const RecursionPlan *plan, const SelfCall *call)
{
    return (call->stmt ? is_direct(call->stmt) : call->written->is_self) &&
           (!call->written->omits_arguments || plan->head.has_defaults);
}

static void find_calls(Arena *arena, RecursionPlan *plan, const Definition *definition,
                       const Routine *routine)
{
    GPtrArray *unmatched = returning_calls(arena, routine), *all = arena_list(arena);
    const GPtrArray *texts = source_written_calls(definition);
    EACH (Stmt, stmt, unmatched)
        plan->is_mutual |= !is_direct(stmt);
    EACH (WrittenCall, written, texts)
        g_ptr_array_add(all, read_call(arena, definition, written, unmatched));
    plan->is_renamed =
        plan->head.can_rename && !plan->is_mutual && source_names_itself_only_in(definition, texts);
    EACH (SelfCall, call, all) {
        match_nested(definition, call, unmatched);
        if (!call->stmt && !call->is_direct)
            continue;
        call->has_result = call->is_direct ? !plan->head.is_void : !source_is_void(call->written->expression);
        plan->is_renamed &= can_be_redirected(plan, call);
        g_ptr_array_add(plan->calls, call);
    }
    plan->is_renamed &= !unmatched->len;
}

/* Why the function cannot start a team and call itself there; or NULL. */
static const char *obstacle_to_entry(const RecursionPlan *plan, const Definition *definition)
{
    if (!plan->head.can_reenter || source_splits_conditional(definition, definition->span))
        return "it has an unusual head";
    if (!plan->head.is_void && !plan->head.has_assignable_result)
        return "its result cannot be declared first and assigned later";
    return source_expands(definition, definition->span, "__COUNTER__") ? "it uses __COUNTER__" : NULL;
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
        bool leaves = source_jump(child, SYNTAX_RETURN) ||
                      (source_jump(child, SYNTAX_GOTO) &&
                       (calls_in(plan, child) || source_crossing_jump(child, false)));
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
        result = call->is_direct && call->has_result ? call->written->expression : result;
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

/* The result of another function needs a type that a variable can have. */
static bool has_plain_result(const SelfCall *call)
{
    const Expression *expression = call->written->expression;
    return call->is_direct || !call->has_result ||
           (source_is_assignable(expression) &&
            source_has_named_type(call->statement->definition, expression) &&
            !(call->statement->definition->cxx && call->stmt->result &&
              call->stmt->result->type.kind == TYPE_POINTER && !source_unit(expression)));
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
                         .private = arena_list(arena),
                         .carried = arena_list(arena),
                         .pointed = arena_list(arena),
                         .arguments = arena_list(arena)};
        spawn->is_declared_apart = plan->first != plan->last && !spawn->is_hoisted && call->statement &&
                                   call->statement->kind == SYNTAX_DECLARATION &&
                                   call->statement->parent == plan->first->parent;
        if (!runs_plainly(plan, call) || !has_plain_result(call) || (call->is_nested && !spawn->is_hoisted) ||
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

static bool has_crossing_jump(const RecursionPlan *plan)
{
    if (plan->first == plan->last)
        return !is_leaf(plan->first) && source_crossing_jump(plan->first, false);
    EACH (Syntax, child, plan->first->parent->children)
        if (holds((Span){plan->first->span.begin, plan->last->span.end}, child->span) && !is_leaf(child) &&
            source_crossing_jump(child, false))
            return true;
    return false;
}

RecursionPlan *siblings_find(Planner *planner, const Definition *definition, const Routine *routine,
                             Grounds *grounds)
{
    Arena *arena = planner->arena;
    RecursionPlan *plan = ARENA_NEW(arena, RecursionPlan);
    const char *name = definition->function->name;
    double most = 0;
    if (source_directives(definition)->len)
        return NULL;
    *plan = (RecursionPlan){.head = source_head(definition),
                            .calls = arena_list(arena),
                            .spawns = arena_list(arena),
                            .shares = arena_list(arena),
                            .records = arena_list(arena),
                            .top_loops = arena_list(arena),
                            .exits = arena_list(arena)};
    find_calls(arena, plan, definition, routine);
    plan->is_renamed &=
        !definition->cxx || !source_expands(definition, definition->span, "__PRETTY_FUNCTION__");
    plan->can_be_copied = plan->is_renamed && !source_declares_static(definition->body);
    find_site(plan, definition->body, &most);
    if (!plan->first)
        return NULL;
    const char *obstacle = obstacle_to_entry(plan, definition);
    if (obstacle)
        grounds_block(grounds, REASON_NOT_EDITABLE, "%s() cannot start a team: %s", name, obstacle);
    else if (has_crossing_jump(plan))
        grounds_block(grounds, REASON_EARLY_EXIT, "a jump can leave %s() while its calls of itself still run",
                      name);
    else if (!add_spawns(planner, plan))
        grounds_block(grounds, REASON_NOT_EDITABLE,
                      "a call of %s() is part of a condition, of a macro or of another call", name);
    return grounds->reasons->len ? NULL : plan;
}
