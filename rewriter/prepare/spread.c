/* Spreads the heavy statements of a loop over its body, since only a statement of the body itself can be a
 * stage. A block is opened, a callee's body is pulled in, and a branch is sunk into the statements of its
 * arms, and so on inwards while there is heavy work.
 *
 * The statements keep their order, and each runs when it did: a flag holds the arm that a branch has taken,
 * and another whether the callee has returned. No loop is opened, so `break` and `continue` keep their
 * targets. What changes is the scope of the variables. So they get names that hide nothing, their
 * initializers become guarded assignments, and their ends must have no effects. */
#include "prepare/spreader.h"

#include "base/each.h"
#include "legal/graph.h"
#include "profile/profile.h"
#include "source/jumps.h"
#include "source/pulling.h"
#include "source/settings.h"

/* Parts of the loop's work: a statement that is worth opening, one that is worth a place of its own, and the
 * most that may stay sequential. */
static const double heavy_part = 0.2, light_part = 0.05, slowest_part = 0.65;

Scope scope_new(Spreader *spreader, const Definition *definition)
{
    Arena *arena = spreader->arena;
    Emitter text = {.arena = arena,
                    .definition = definition,
                    .file = definition->file,
                    .edits = spreader->edits,
                    .standing = arena_list(arena)};
    return (Scope){spreader, text, arena_list(arena), .part = 1};
}

double scope_work(const Scope *scope, Span span)
{
    const Definition *definition = scope->text.definition;
    double work = graph_work(definition, span);
    EACH (Stmt, call, scope->spreader->calls)
        if (call->block->function == definition->function && source_span_holds(definition, span, call->place))
            work -= call->work;
    return scope->part * work;
}

static bool has_part(const Scope *scope, const Syntax *statement, double part)
{
    return scope_work(scope, statement->span) >= part * scope->spreader->loop->work;
}

const char *scope_guard(const Scope *scope, Spot spot)
{
    if (!spot.guard || !scope->running)
        return spot.guard ? spot.guard : scope->running;
    return arena_printf(scope->text.arena, "%s && %s", spot.guard, scope->running);
}

/* ---- A callee's returns ---- */

static bool ends_statement(const Syntax *jump, const Syntax *statement)
{
    for (const Syntax *inner = jump; inner != statement; inner = inner->parent) {
        const GPtrArray *siblings = inner->parent->children;
        bool is_last = siblings->len && siblings->pdata[siblings->len - 1] == inner;
        if (inner->parent->kind != SYNTAX_IF && !(inner->parent->kind == SYNTAX_BLOCK && is_last))
            return false;
    }
    return true;
}

/* `rest` has the lines that follow the result's assignment. */
static void replace_return(Scope *scope, const Syntax *jump, const char *rest)
{
    Emitter *text = &scope->text;
    const Expression *value = source_expression(text->definition, jump->span);
    bool keeps_value = value && (scope->result || value->operands->len || source_names_local(value));
    const char *indent = source_indent(text->file, jump->span.begin), *opening = "", *closing = "";
    if (jump->parent->kind != SYNTAX_BLOCK && (*rest || !keeps_value)) {
        const char *outer = indent;
        indent = arena_printf(text->arena, "%s%s", outer, text->definition->indent_step);
        opening = arena_printf(text->arena, "{\n%s", indent);
        closing = arena_printf(text->arena, "\n%s}", outer);
    }
    rest = g_strchomp((char *)emit_indented(text, indent, rest));
    if (!keeps_value) {
        text_change(text, scope->replacements, jump->span,
                    arena_printf(text->arena, "%s%s%s", opening, g_strchug((char *)rest), closing));
        return;
    }
    text_change(text, scope->replacements, (Span){jump->span.begin, value->span.begin},
                arena_printf(text->arena, "%s%s%s", opening, scope->result ? scope->result : "(void)(",
                             scope->result ? " = " : ""));
    text_change(
        text, scope->replacements, (Span){value->span.end, jump->span.end},
        arena_printf(text->arena, "%s;%s%s%s", scope->result ? "" : ")", *rest ? "\n" : "", rest, closing));
}

/* Returns the label that must follow the statements, or NULL. */
static const char *replace_returns(Scope *scope, const GPtrArray *statements, Spot spot)
{
    const Syntax *last = statements->pdata[statements->len - 1];
    const char *label = NULL;
    EACH (Syntax, statement, scope->is_callee ? statements : NULL)
        EACH (Syntax, jump, source_crossing_jumps(statement, false)) {
            if (jump->kind != SYNTAX_RETURN)
                continue;
            GString *rest = arena_text(scope->text.arena);
            if (!spot.is_last) {
                scope->running = scope->running ? scope->running : names_flag(scope, "running", 1);
                g_string_append_printf(rest, "%s = 0;\n", scope->running);
            }
            if (statement != last || !ends_statement(jump, last)) {
                label = label ? label : names_fresh(scope, "returned");
                g_string_append_printf(rest, "goto %s;\n", label);
            }
            replace_return(scope, jump, rest->str);
        }
    return label;
}

/* ---- Statements that stay whole ---- */

void spread_guarded(Scope *scope, const char *guard, const char *lines, bool needs_braces)
{
    Emitter *text = &scope->text;
    const char *head = guard ? arena_printf(text->arena, "if (%s)", guard) : "";
    if (needs_braces)
        g_string_append(scope->spreader->lines, text_block(text, head, lines));
    else if (guard)
        g_string_append_printf(scope->spreader->lines, "%s\n%s", head,
                               emit_indented(text, text->definition->indent_step, lines));
    else
        g_string_append(scope->spreader->lines, lines);
}

void spread_add_leaf(Scope *scope, Span span)
{
    Leaf *leaf = ARENA_NEW(scope->text.arena, Leaf);
    *leaf = (Leaf){scope->text.definition, span, scope_work(scope, span), leaf};
    g_ptr_array_add(scope->spreader->leaves, leaf);
}

void spread_together(Scope *scope, const GPtrArray *statements, Spot spot)
{
    if (!statements->len)
        return;
    const char *guard = scope_guard(scope, spot), *label = replace_returns(scope, statements, spot);
    const char *lines = text_of_statements(&scope->text, statements, scope->replacements);
    bool declares = false, is_compound = statements->len > 1;
    EACH (Syntax, statement, statements) {
        declares |= statement->kind == SYNTAX_DECLARATION;
        is_compound |= statement->children->len || statement->in_macro || statement->kind == SYNTAX_RETURN;
        spread_add_leaf(scope, statement->span);
    }
    if (label)
        lines = arena_printf(scope->text.arena, "%s%s:;\n",
                             declares ? text_block(&scope->text, "", lines) : lines, label);
    if (lines[strspn(lines, " \t\n")])
        spread_guarded(scope, guard, lines, label || declares || (guard && is_compound));
}

/* ---- Statements that are opened ---- */

static bool is_never_dispensable(const Function *function G_GNUC_UNUSED, Span span G_GNUC_UNUSED,
                                 gconstpointer data G_GNUC_UNUSED)
{
    return false;
}

bool spread_sees_all_code(const Spreader *spreader, const Definition *definition, Span span)
{
    g_autoptr(GPtrArray) settings = g_ptr_array_new();
    source_add_branches(spreader->plan->sources, (Passage){definition->function, span}, is_never_dispensable,
                        NULL, settings);
    return !settings->len;
}

static guint count_up_to_last_heavy(const Scope *scope, const GPtrArray *statements)
{
    guint count = statements->len;
    while (count && !has_part(scope, statements->pdata[count - 1], light_part))
        count--;
    return count;
}

/* A compound literal would end with the `if` of its guard. */
static bool can_stand_alone(const Scope *scope, const Syntax *statement, bool is_guarded)
{
    if (statement->kind == SYNTAX_DECLARATION)
        return declaration_can_spread(scope, statement, is_guarded);
    return !is_guarded || !source_makes_lasting_object(statement);
}

bool spread_can_list(const Scope *scope, const GPtrArray *statements, bool is_guarded)
{
    guint count = count_up_to_last_heavy(scope, statements);
    for (guint i = 0; i < statements->len; i++) {
        const Syntax *statement = statements->pdata[i];
        if (!graph_can_move(statement) || (i < count && !can_stand_alone(scope, statement, is_guarded)))
            return false;
        EACH (Syntax, jump, source_crossing_jumps(statement, false)) {
            if (jump->kind == SYNTAX_LABEL)
                return false;
            is_guarded |= scope->is_callee && jump->kind == SYNTAX_RETURN;
        }
    }
    return true;
}

/* A name of the loop's own function is free unless the body spells it outside the block that declares it, or
 * it hides one that a callee may bring along. */
static void settle_names(Scope *scope, const Syntax *declaration)
{
    const Syntax *loop = scope->spreader->statement, *block = declaration->parent;
    EACH (Declarator, declarator, scope->is_callee ? NULL : source_declarators(declaration))
        names_settle(
            scope, declaration, declarator,
            source_is_outer_name(loop, declarator->name) ||
                source_expands(loop->definition, (Span){loop->span.begin, declaration->span.begin},
                               declarator->name) ||
                source_expands(loop->definition, (Span){block->span.end, loop->span.end}, declarator->name));
}

void spread_list(Scope *scope, const GPtrArray *statements, Spot spot)
{
    guint count = count_up_to_last_heavy(scope, statements);
    GPtrArray *rest = arena_list(scope->text.arena);
    for (guint i = 0; i < statements->len; i++) {
        const Syntax *statement = statements->pdata[i];
        if (i >= count) {
            g_ptr_array_add(rest, (Syntax *)statement);
            continue;
        }
        if (statement->kind == SYNTAX_DECLARATION)
            settle_names(scope, statement);
        spread_statement(scope, statement, (Spot){spot.guard, spot.is_last && i + 1 == statements->len});
    }
    spread_together(scope, rest, spot);
}

static bool open_block(Scope *scope, const Syntax *block, Spot spot)
{
    if (block->kind != SYNTAX_BLOCK || block->in_macro ||
        !spread_can_list(scope, block->children, scope_guard(scope, spot)))
        return false;
    spread_list(scope, block->children, spot);
    return true;
}

static bool open_statement(Scope *scope, const Syntax *statement, Spot spot)
{
    return has_part(scope, statement, heavy_part) &&
           spread_sees_all_code(scope->spreader, statement->definition, statement->span) &&
           (pull_call(scope, statement, spot) || open_block(scope, statement, spot) ||
            sink_branch(scope, statement, spot));
}

void spread_statement(Scope *scope, const Syntax *statement, Spot spot)
{
    if (open_statement(scope, statement, spot))
        return;
    if (statement->kind == SYNTAX_DECLARATION) {
        spread_add_leaf(scope, statement->span);
        declaration_spread(scope, statement, spot);
        return;
    }
    GPtrArray *alone = arena_list(scope->text.arena);
    g_ptr_array_add(alone, (Syntax *)statement);
    spread_together(scope, alone, spot);
}

/* ---- The loop ---- */

static void open_in_body(Scope *scope, const Syntax *statement)
{
    Spreader *spreader = scope->spreader;
    bool is_whole_body = statement->parent == spreader->statement;
    g_string_truncate(spreader->lines, 0);
    if ((statement->kind == SYNTAX_DECLARATION && scope->text.definition->c89) ||
        !open_statement(scope, statement, (Spot){NULL, false})) {
        spread_add_leaf(scope, statement->span);
        return;
    }
    const char *lines = spreader->lines->str;
    if (is_whole_body)
        lines =
            text_block(&scope->text, "", arena_printf(spreader->arena, "%s%s", spreader->top->str, lines));
    if (is_whole_body && spreader->statement->kind != SYNTAX_DO)
        text_put(&scope->text, spreader->statement, spreader->statement,
                 arena_printf(spreader->arena, "%s%s %s", text_comments(&scope->text, spreader->statement),
                              g_strchomp((char *)text_of_part(&scope->text, spreader->statement,
                                                              emit_header_span(spreader->statement))),
                              lines));
    else
        text_put(&scope->text, statement, statement, lines);
}

static const char *action_of(const Spreader *spreader)
{
    Arena *arena = spreader->arena;
    GPtrArray *names = arena_list(arena);
    EACH (Function, callee, spreader->callees)
        g_ptr_array_add(names, arena_printf(arena, "%s()", callee->name));
    const char *pulling = arena_printf(arena, "pull the %s of %s into the loop",
                                       names->len > 1 ? "bodies" : "body", arena_join(arena, " and ", names));
    if (!spreader->sinks)
        return names->len ? pulling : "open the block that holds the loop's work";
    return arena_printf(arena, "%s%ssink the tests around its work into single statements",
                        names->len ? pulling : "", names->len ? ", and " : "");
}

bool spread_loop(Arena *arena, const Plan *plan, const Syntax *statement, const Loop *loop,
                 const GPtrArray *openable, Edits *edits, Spread *spread)
{
    const Syntax *body = statement->children->pdata[statement->children->len - 1];
    const GPtrArray *statements = graph_body(arena, statement);
    Spreader spreader = {arena,
                         plan,
                         loop,
                         statement,
                         edits,
                         arena_text(arena),
                         arena_text(arena),
                         arena_table(arena),
                         arena_list(arena),
                         arena_list(arena),
                         arena_list(arena),
                         false,
                         openable};
    Scope scope = scope_new(&spreader, statement->definition);
    EACH (Syntax, own, statements)
        if (!graph_can_move(own) || statement->kind == SYNTAX_RANGE_FOR || source_has_label(own))
            return false;
    EACH (Syntax, own, statements)
        open_in_body(&scope, own);
    if (spreader.top->len && body->kind == SYNTAX_BLOCK)
        edits_lines_after(edits, scope.text.file, body->span.begin + 1,
                          source_indent(scope.text.file, ((const Syntax *)statements->pdata[0])->span.begin),
                          spreader.top->str);
    *spread = (Spread){action_of(&spreader), estimate_slowest(&spreader), spreader.callees->len > 0, false};
    if (spreader.leaves->len > statements->len && spreader.leaves->len < MOST_PIECES &&
        spread->slowest <= slowest_part * loop->work)
        return true;
    spread->slowest = loop->work - estimate_wavefront(&spreader);
    spread->is_wavefront = spread->slowest < (1 - slowest_part) * loop->work;
    return spread->is_wavefront;
}
