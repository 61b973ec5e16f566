#include "legal/split.h"

#include "base/each.h"

static const double heavy_part = 0.5;
/* After their first operand, these may not evaluate the others. */
static const char *const CONDITIONAL[] = {"&&", "||", "?:", ",", NULL};

static bool is_call_of(const Expression *expression, const char *name)
{
    return strcmp(expression->operator, "call") == 0 && expression->operands->len &&
           g_strcmp0(((const Expression *)expression->operands->pdata[0])->name, name) == 0;
}

/* Lists the calls by name, since GCC gives a call in an argument the place of the outer one. One that may not
 * run is listed as NULL. */
static void list_calls(const Expression *expression, const char *name, bool runs, GPtrArray *calls)
{
    runs =
        runs && !expression->in_macro && strcmp(expression->operator, "sizeof") != 0 && *expression->operator;
    if (is_call_of(expression, name))
        g_ptr_array_add(calls, runs ? (Expression *)expression : NULL);
    EACH (Expression, operand, expression->operands)
        list_calls(operand, name,
                   runs && (operand == expression->operands->pdata[0] ||
                            !g_strv_contains(CONDITIONAL, expression->operator)),
                   calls);
}

/* Stmt: the call, and what computes its arguments. None unless the callee is inlined, or a library's. */
static GPtrArray *stmts_of(Region *region, const Syntax *statement, const Stmt *call)
{
    GPtrArray *stmts = arena_list(region->arena);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    EACH (Frame, frame, region->routine->frames) {
        if (frame->call != call || frame->parent->parent || frame->repeat)
            continue;
        array_add_once(stmts, call);
        for (int i = 0; i < frame->function->parameter_count; i++)
            array_add_once(pending, frame->parameters[i]);
    }
    for (int order = region->begin.block->order; !call->callee->function && order <= region->end.block->order;
         order++)
        EACH (Node, node, ((RoutineBlock *)region->routine->blocks->pdata[order])->nodes)
            if (node->op == OP_CALL && node->stmt == call && node->library)
                array_add_once(pending, node);
    EACH (Node, node, pending) {
        if (!node || !region_span_holds(region, statement->span, node))
            continue;
        array_add_once(stmts, node_root(node));
        for (int i = 0; i < node->count; i++)
            array_add_once(pending, node->in[i]);
    }
    return stmts;
}

static bool is_heavy_call(const Loop *loop, const Stmt *stmt)
{
    const Operand *result = stmt->result;
    return stmt->kind == STMT_CALL && (stmt->callee->function || stmt->callee_name) &&
           stmt->block->loop == loop && stmt->work > heavy_part * loop->work && result && result->type.bits &&
           result->value && !(result->value->variable && result->value->variable->name);
}

static SplitCall *split_at(Region *region, const Syntax *statement, const Expression *whole, const Stmt *stmt)
{
    g_autoptr(GPtrArray) calls = g_ptr_array_new();
    list_calls(whole, stmt->callee->function ? stmt->callee->function->name : stmt->callee_name, true, calls);
    const Expression *call = calls->len == 1 ? calls->pdata[0] : NULL;
    if (!call || !source_has_plain_operands(call) || !source_has_named_type(statement->definition, call))
        return NULL;
    SplitCall *split = ARENA_NEW(region->arena, SplitCall);
    *split = (SplitCall){statement, call, stmts_of(region, statement, stmt)};
    return split->stmts->len ? split : NULL;
}

SplitCall *split_find(Region *region, const GPtrArray *statements)
{
    const Definition *definition = region->statement->definition;
    EACH (Stmt, stmt, definition->function->stmts)
        EACH (Syntax, statement, is_heavy_call(region->loop->loop, stmt) ? statements : NULL) {
            Span span = statement->kind == SYNTAX_IF ? statement->condition : statement->span;
            bool fits = (statement->kind == SYNTAX_IF || statement->kind == SYNTAX_EXPRESSION) &&
                        !statement->in_macro && source_span_holds(definition, span, stmt->place);
            const Expression *whole = fits ? source_expression(definition, span) : NULL;
            if (whole)
                return split_at(region, statement, whole, stmt);
        }
    return NULL;
}
