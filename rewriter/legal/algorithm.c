#include "legal/algorithm.h"

#include "base/each.h"
#include "facts/containers.h"
#include "facts/ending.h"
#include "legal/accumulate.h"
#include "legal/remedy.h"
#include "profile/profile.h"
#include "routine/standard.h"
#include "source/objects.h"

/* ---- The text ---- */

static bool is(const Expression *expression, const char *symbol)
{
    return strcmp(expression->operator, symbol) == 0;
}

/* The operand on the way from an expression to the call. */
static const Expression *towards(const Expression *around, const AlgorithmCall *call)
{
    EACH (Expression, operand, around->operands)
        if (operand->span.begin <= call->call->span.begin && call->call->span.end <= operand->span.end)
            return operand;
    return call->call;
}

/* A callee that ends with its name has no template arguments, so `auto` gives the types of its parameters. */
static bool calls_by_name(const Definition *definition, const Expression *expression, const char *name)
{
    const Expression *callee =
        is(expression, "call") && expression->operands->len ? expression->operands->pdata[0] : NULL;
    const GPtrArray *tokens = callee ? source_tokens(definition, callee->span) : NULL;
    return tokens && tokens->len && g_str_equal(((const Token *)tokens->pdata[tokens->len - 1])->text, name);
}

static void add_calls(const Definition *definition, const Expression *expression, const char *name,
                      GPtrArray *calls)
{
    if (calls_by_name(definition, expression, name))
        g_ptr_array_add(calls, (Expression *)expression);
    EACH (Expression, operand, expression->operands)
        add_calls(definition, operand, name, calls);
}

/* The one call in the statement's code to anything of that name; or NULL. */
static const Stmt *only_call(const Syntax *statement, const char *name)
{
    const Stmt *found = NULL;
    EACH (Stmt, stmt, statement->definition->function->stmts) {
        if (!stmt->prototype || !source_span_holds(statement->definition, statement->span, stmt->place))
            continue;
        g_autofree char *algorithm = standard_algorithm_name(stmt->prototype);
        bool is_named = g_str_equal(algorithm ? algorithm : stmt->prototype->name, name);
        if (is_named && found)
            return NULL;
        found = is_named ? stmt : found;
    }
    return found;
}

/* GCC gives a call among the arguments of another that one's place, so the name finds its text. */
AlgorithmCall *algorithm_call(Arena *arena, const Definition *definition, const Stmt *stmt)
{
    const Syntax *statement =
        source_is_modern(definition) ? source_statement_at(definition, stmt->place) : NULL;
    const Expression *whole =
        statement && !statement->in_macro ? source_expression(definition, statement->span) : NULL;
    g_autofree char *name = standard_algorithm_name(stmt->prototype);
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    if (whole && only_call(statement, name) == stmt)
        add_calls(definition, whole, name, texts);
    const Expression *text = texts->len == 1 ? texts->pdata[0] : NULL;
    const AlgorithmForm *form = text ? algorithm_form(stmt, text->operands->len - 1) : NULL;
    if (!form)
        return NULL;
    AlgorithmCall *call = ARENA_NEW(arena, AlgorithmCall);
    *call = (AlgorithmCall){.form = form, .stmt = stmt, .statement = statement, .whole = whole, .call = text};
    return call;
}

const Expression *algorithm_argument(const AlgorithmCall *call, Role role)
{
    const char *at = strchr(call->form->roles, (int)role);
    return at ? call->call->operands->pdata[1 + (at - call->form->roles)] : NULL;
}

/* Whether it goes to a function, a constructor included. */
static bool is_result_passed(const AlgorithmCall *call)
{
    for (const Expression *around = call->whole; around != call->call; around = towards(around, call))
        if (around->overloaded || is(around, "call") || is(around, "{}"))
            return true;
    return call->statement->definition->function->result_type.kind == TYPE_AGGREGATE &&
           call->statement->kind == SYNTAX_RETURN;
}

static bool is_always_evaluated(const AlgorithmCall *call)
{
    static const char *const choosers[] = {"&&", "||", "?:", ",", "", NULL};
    for (const Expression *around = call->whole; around != call->call; around = towards(around, call))
        if (g_strv_contains(choosers, around->operator))
            return false;
    return true;
}

static bool has_plain_text(const AlgorithmCall *call)
{
    const Syntax *statement = call->statement;
    EACH (Expression, operand, call->call->operands)
        if (operand->in_macro)
            return false;
    EACH (Declarator, declarator,
          statement->kind == SYNTAX_DECLARATION ? source_declarators(statement) : NULL)
        if (declarator->is_static || statement->parent->kind != SYNTAX_BLOCK)
            return false;
    return !call->call->in_macro && !statement->shares_span && source_can_indent(statement) &&
           !source_has_directive(statement->definition, statement->span) && !source_has_openmp(statement);
}

/* ---- The arguments ---- */

static bool has_random_access(const Shape *shape)
{
    if (g_strcmp0(shape->standard, "reverse_iterator") == 0)
        return shape->arguments->len && has_random_access(shape->arguments->pdata[0]);
    return shape->kind == SHAPE_POINTER || standard_family(shape) == FAMILY_POSITION ||
           g_strcmp0(shape->standard, "_Deque_iterator") == 0;
}

/* A vector can grow first, if its new elements are values that an assignment replaces and share no words. */
static const Expression *appended_vector(const AlgorithmCall *call, const Shape *inserter)
{
    const Expression *argument = algorithm_argument(call, ROLE_OUTPUT);
    const Shape *vector =
        g_strcmp0(inserter->standard, "back_insert_iterator") == 0 && inserter->arguments->len
            ? inserter->arguments->pdata[0]
            : NULL;
    if (standard_family(vector) != FAMILY_VECTOR || !container_is_plain(vector) ||
        vector->element->type.bits == 1 || standard_family(vector->element) == FAMILY_VALUE ||
        !calls_by_name(call->statement->definition, argument, "back_inserter") ||
        argument->operands->len != 2)
        return NULL;
    const Stmt *maker = only_call(call->statement, "back_inserter");
    return maker && maker->prototype->is_standard ? argument->operands->pdata[1] : NULL;
}

static bool has_plain_iterators(const RoutineLoop *loop, AlgorithmCall *call)
{
    const Shape *begin = algorithm_shape(call->form, loop, ROLE_BEGIN),
                *end = algorithm_shape(call->form, loop, ROLE_END),
                *second = algorithm_shape(call->form, loop, ROLE_SECOND),
                *output = algorithm_shape(call->form, loop, ROLE_OUTPUT);
    call->appended = output ? appended_vector(call, output) : NULL;
    return begin && end && begin->id == end->id && has_random_access(begin) &&
           (!second || has_random_access(second)) && (!output || call->appended || has_random_access(output));
}

static bool is_temporary(const Object *object)
{
    return object && object->frame && !object->frame->parent && !object->variable->name;
}

/* The patch evaluates the arguments in another order, and before the rest of the statement. A temporary then
 * ends before the loop starts. */
static bool spoils_order(const Node *node)
{
    const Object *object = node->op == OP_STORE ? node->object : NULL;
    bool is_passing = object && object->frame && (object->frame->parent || !object->variable->name);
    return node->hazard || (node->op == OP_STORE && !is_passing) ||
           (is_temporary(object) && object->escapes && !object->tracked);
}

/* A check in the rest of the statement may protect the loop. */
static bool is_check(const Node *node)
{
    EACH (RoutineBlock, next, node == block_branch(node->block) ? node->block->successors : NULL)
        if (next->fails)
            return true;
    return false;
}

static bool has_plain_arguments(const Region *region, const AlgorithmCall *call)
{
    const Syntax *statement = region->statement;
    for (int order = 0; order < region->begin.block->order; order++)
        EACH (Node, node, ((RoutineBlock *)region->routine->blocks->pdata[order])->nodes)
            if ((spoils_order(node) || (call->whole != call->call && is_check(node))) &&
                !node->block->fails && region_span_holds(region, statement->span, node))
                return false;
    EACH (Stmt, stmt, region->routine->function->stmts)
        if (stmt->prototype && stmt->prototype->is_destructor &&
            source_span_holds(statement->definition, statement->span, stmt->place))
            return false;
    EACH (Base, base, region->bases)
        if (is_temporary(base->object) && !algorithm_role(call->form, region->loop, base->object))
            return false;
    return true;
}

/* ---- The loop's own variables ---- */

static void share_appends(Inquiry *inquiry)
{
    Region *region = inquiry->region;
    GPtrArray *appends = arena_list(region->arena);
    ContainerCall call;
    EACH (Access, access, region->accesses)
        if (!access->base->local && algorithm_is_librarys(access->node->frame) &&
            container_call_of(access->node, &call) &&
            container_call_is(&call, (const char *[]){"push_back", NULL}))
            g_ptr_array_add(appends, access);
    remedy_apply(inquiry, REMEDY_REDUCTION, appends, NULL);
}

static const char *total_name(Arena *arena, const AlgorithmCall *call)
{
    const Syntax *statement = call->statement;
    const char *word = call->form->kind == ALGORITHM_COUNT_IF ? "matches" : "folded";
    /* That of a declaration stays in scope, beside those of other patches. */
    if (statement->kind == SYNTAX_DECLARATION)
        word =
            arena_printf(arena, "%s_%s", ((const Expression *)call->whole->operands->pdata[0])->name, word);
    return source_fresh_name(statement->definition, word);
}

/* Only what OpenMP's own operators do as the source does. */
static bool is_plain_reduction(const AlgorithmCall *call, const Reduction *reduction)
{
    const Expression *start = algorithm_argument(call, ROLE_START);
    return reduction && !reduction->companions->len && !reduction->shielded && !reduction->nan_rules &&
           reduction->type.bits >= 32 && reduction->type.bits <= 64 && !(start && source_is_enum(start));
}

static void share_total(Inquiry *inquiry, AlgorithmCall *call, const Base *base)
{
    const Node *misuse;
    const Reduction *reduction = reduction_of(inquiry->region, base->accesses, &misuse);
    Grounds *grounds = inquiry->grounds;
    const char *where = place_text(grounds->arena, call->stmt->place), *why = NULL;
    Reason *reason = NULL;
    if (!is_plain_reduction(call, reduction))
        reason = grounds_block(grounds, REASON_CARRIED_VALUE,
                               "each step of %s() at %s needs the result of the one before", call->form->name,
                               where);
    else if (reduction->reorders_fp && (why = accumulate_why_in_order(inquiry, base->accesses, reduction)))
        reason =
            grounds_block(grounds, REASON_INEXACT_SUM, "the terms of %s() at %s keep their order, since %s",
                          call->form->name, where, why);
    else if (reduction->reorders_fp)
        grounds_assume(grounds, ASSUME_REORDERED, call->total, NULL);
    if (reason)
        reason->ends[0] = (ReasonEnd){call->stmt->place, NULL, "combined here"};
    call->combiner = reason ? COMBINE_NONE : reduction->combiner;
    grounds->reorders_fp |= !reason && reduction->reorders_fp;
    remedy_apply(inquiry, REMEDY_REDUCTION, base->accesses, NULL);
}

/* The library moves each iterator on by one element, and shows none to the user's function. */
static void share_variables(Inquiry *inquiry, AlgorithmCall *call)
{
    const RoutineLoop *loop = inquiry->region->loop;
    EACH (Base, base, inquiry->region->bases) {
        if (!base->written || base->local || !base->object)
            continue;
        Role role = algorithm_role(call->form, loop, base->object);
        if (role == ROLE_BEGIN || role == ROLE_SECOND || role == ROLE_OUTPUT)
            remedy_apply(inquiry, REMEDY_INDUCTION, base->accesses, NULL);
        else if (call->total &&
                 (role ? role == ROLE_START
                       : base->object->frame == loop->frame && base->object->variable->type.bits))
            share_total(inquiry, call, base);
    }
}

/* The rest of the statement may have read it first. */
static bool writes_beside_total(const Inquiry *inquiry)
{
    EACH (Access, access, inquiry->region->accesses)
        if (access->writes && !access->base->local && !g_hash_table_contains(inquiry->settled, access) &&
            !(access->base->object && access->base->object->kind == OBJECT_ERRNO))
            return true;
    return false;
}

/* Why no patch can write the call out; or NULL. */
static const char *obstacle_of(const Inquiry *inquiry, const AlgorithmCall *call, bool has_iterators)
{
    const Shape *function = algorithm_shape(call->form, inquiry->region->loop, ROLE_FUNCTION);
    if (!has_iterators)
        return "its iterators cannot jump to an element";
    if (!has_plain_text(call))
        return "a macro, a directive or a label is in the way";
    if (call->total ? !is_always_evaluated(call) || writes_beside_total(inquiry) : call->whole != call->call)
        return "the rest of its statement depends on it";
    if (call->total && !call->combiner && !grounds_are_blocked(inquiry->grounds))
        return "it gathers no plain number";
    if ((function && function->runs_code) || !has_plain_arguments(inquiry->region, call))
        return "its arguments have effects, or need their temporaries";
    return NULL;
}

static bool passes_temporary(const Function *function)
{
    EACH (Stmt, stmt, function->stmts)
        EACH (Shape, parameter, stmt->prototype ? stmt->prototype->parameters : NULL)
            if (parameter->kind == SHAPE_RVALUE)
                return true;
    return false;
}

/* The library's header hides the warning for a result that must not be discarded. */
static bool gets_result(const Function *function)
{
    EACH (Stmt, stmt, function->stmts)
        if (stmt->prototype && stmt->prototype->result->kind != SHAPE_VOID &&
            (!*stmt->prototype->name || g_str_equal(stmt->prototype->name, "operator()")))
            return true;
    return false;
}

void algorithm_share(Inquiry *inquiry, AlgorithmCall *call)
{
    const Shape *function = algorithm_shape(call->form, inquiry->region->loop, ROLE_FUNCTION);
    bool has_iterators = has_plain_iterators(inquiry->region->loop, call);
    call->calls_pointer = function && function->kind == SHAPE_POINTER;
    call->total = algorithm_folds(call->form) ? total_name(inquiry->checker->arena, call) : NULL;
    call->result_is_passed = is_result_passed(call);
    call->moves_total = passes_temporary(inquiry->region->loop->frame->function);
    call->drops_result = gets_result(inquiry->region->loop->frame->function);
    share_variables(inquiry, call);
    if (call->appended)
        share_appends(inquiry);
    const char *obstacle = obstacle_of(inquiry, call, has_iterators);
    if (obstacle)
        grounds_block(inquiry->grounds, REASON_NOT_EDITABLE,
                      "%s() at %s cannot be written as a loop, since %s", call->form->name,
                      place_text(inquiry->checker->arena, call->stmt->place), obstacle)
            ->ends[0] = (ReasonEnd){call->stmt->place, NULL, "this call"};
}
