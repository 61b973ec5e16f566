/* Sinks an `if` or a `switch` into the statements of its arms. The branch stays, but only notes which arm it
 * has taken. The arms follow it, each under a test of that note. At most one of them runs, so their order is
 * free. One that leaves or reads errno comes first, next to its test, and the others by falling work. */
#include "prepare/spreader.h"

#include "base/each.h"
#include "legal/graph.h"
#include "routine/operands.h"
#include "source/jumps.h"

typedef struct {
    GPtrArray *statements; /* Syntax */
    Span span;             /* of the text that the note replaces */
    bool is_case;
    int number;
    double work;
    bool comes_first;
} Arm;

static const Syntax *last_of(const GPtrArray *statements)
{
    return statements->len ? statements->pdata[statements->len - 1] : NULL;
}

static bool needs_its_test(const Scope *scope, const GPtrArray *statements, Span span)
{
    const Definition *definition = scope->text.definition;
    EACH (Syntax, statement, statements)
        if (source_crossing_jump(statement, false))
            return true;
    EACH (Stmt, stmt, definition->function->stmts) {
        const LibcFunction *library = stmt->callee ? stmt_library(stmt) : NULL;
        if (library &&
            (library->uses & LIBC_USES_ERRNO || library->flags & (LIBC_RETURNS_ERRNO | LIBC_ENDS)) &&
            source_span_holds(definition, span, stmt->place))
            return true;
    }
    return false;
}

static void add_arm(const Scope *scope, GPtrArray *arms, GPtrArray *statements, Span span, bool is_case)
{
    Arm *arm = ARENA_NEW(scope->text.arena, Arm);
    *arm = (Arm){statements,
                 span,
                 is_case,
                 (int)arms->len + 1,
                 scope_work(scope, span),
                 needs_its_test(scope, statements, span)};
    g_ptr_array_add(arms, arm);
}

static void add_statements(GPtrArray *statements, const Syntax *statement)
{
    if (statement->kind == SYNTAX_BLOCK && !statement->in_macro)
        g_ptr_array_extend(statements, statement->children, NULL, NULL);
    else
        g_ptr_array_add(statements, (Syntax *)statement);
}

/* What the header declares or makes would not reach the arms. */
static bool has_plain_header(const Syntax *branch)
{
    const Definition *definition = branch->definition;
    Span header = {branch->span.begin, ((const Syntax *)branch->children->pdata[0])->span.begin};
    EACH (Variable, variable, definition->function->variables)
        if (variable->name && source_span_holds(definition, header, variable->place))
            return false;
    return !branch->in_macro && branch->init.begin == branch->init.end && !source_makes_literal(branch) &&
           !source_expands(definition, header, "constexpr");
}

static bool list_arms_of_if(const Scope *scope, const Syntax *branch, GPtrArray *arms)
{
    if (!has_plain_header(branch))
        return false;
    EACH (Syntax, child, branch->children) {
        if (child->shares_span)
            return false;
        if (child->kind == SYNTAX_IF && child != branch->children->pdata[0])
            return list_arms_of_if(scope, child, arms);
        GPtrArray *statements = arena_list(scope->text.arena);
        add_statements(statements, child);
        add_arm(scope, arms, statements, child->span, false);
    }
    return true;
}

/* A case must not fall into the next, and only its last statement may be a `break`. */
static bool add_case(const Scope *scope, GPtrArray *arms, const GPtrArray *run, bool is_final)
{
    GPtrArray *statements = arena_list(scope->text.arena);
    const Syntax *first = run->pdata[0], *last = last_of(run);
    guint count = run->len - (last->kind == SYNTAX_BREAK);
    for (guint i = 0; i < count; i++) {
        const Syntax *statement = run->pdata[i];
        if (statement->kind == SYNTAX_DECLARATION)
            return false;
        if (count == 1)
            add_statements(statements, statement);
        else
            g_ptr_array_add(statements, (Syntax *)statement);
    }
    SyntaxKind end = statements->len ? last_of(statements)->kind : SYNTAX_EMPTY;
    if (end == SYNTAX_BREAK)
        g_ptr_array_set_size(statements, (int)statements->len - 1);
    EACH (Syntax, statement, statements)
        if (source_jump(statement, SYNTAX_BREAK))
            return false;
    add_arm(scope, arms, statements, (Span){first->span.begin, last->span.end}, true);
    return !first->shares_span && !last->shares_span &&
           (is_final || last->kind == SYNTAX_BREAK || (end >= SYNTAX_RETURN && end <= SYNTAX_GOTO));
}

static bool list_cases(const Scope *scope, const Syntax *branch, GPtrArray *arms)
{
    const Syntax *body = branch->children->pdata[0];
    GPtrArray *run = NULL;
    if (!has_plain_header(branch) || body->kind != SYNTAX_BLOCK || body->in_macro)
        return false;
    EACH (const Syntax, statement, body->children) {
        const Syntax *own = statement;
        while (own->kind == SYNTAX_LABEL && own->children->len && !own->in_macro)
            own = own->children->pdata[0];
        if (own == statement ? !run : run && !add_case(scope, arms, run, false))
            return false;
        run = own == statement ? run : arena_list(scope->text.arena);
        g_ptr_array_add(run, (Syntax *)own);
    }
    return run && add_case(scope, arms, run, true);
}

/* A statement expression in a header may hold one, which the text of the branch would keep as it is. */
static bool has_jump_outside(const Syntax *branch, const GPtrArray *arms)
{
    EACH (Syntax, jump, source_crossing_jumps(branch, false)) {
        bool is_in_arm = false;
        EACH (Arm, arm, arms)
            is_in_arm |= arm->span.begin <= jump->span.begin && jump->span.end <= arm->span.end;
        if (!is_in_arm)
            return true;
    }
    return false;
}

static int by_turn(gconstpointer a, gconstpointer b)
{
    const Arm *first = *(const Arm *const *)a, *second = *(const Arm *const *)b;
    int order = (first->work > second->work) - (first->work < second->work);
    if (first->comes_first != second->comes_first)
        return second->comes_first - first->comes_first;
    return first->comes_first ? order : -order;
}

static void write_branch(Scope *scope, const Syntax *branch, const GPtrArray *arms, const char *note,
                         Spot spot)
{
    Emitter *text = &scope->text;
    GPtrArray *replacements = arena_list(text->arena), *alone = arena_list(text->arena);
    EACH (Arm, arm, arms) {
        const Syntax *first = arm->statements->len ? arm->statements->pdata[0] : NULL;
        const char *indent = source_indent(text->file, arm->span.begin),
                   *line = arena_printf(text->arena, "%s = %d;", note, arm->number);
        bool had_braces = !arm->is_case && (!first || first->span.begin != arm->span.begin);
        text_change(text, replacements, arm->span,
                    arm->is_case ? arena_printf(text->arena, "%s\n%sbreak;", line, indent)
                    : had_braces ? arena_printf(text->arena, "{\n%s%s%s\n%s}", indent,
                                                text->definition->indent_step, line, indent)
                                 : line);
    }
    EACH (Replacement, known, scope->replacements) {
        bool is_in_arm = false;
        EACH (Arm, arm, arms)
            is_in_arm |= arm->span.begin <= known->span.begin && known->span.end <= arm->span.end;
        if (!is_in_arm)
            g_ptr_array_add(replacements, known);
    }
    g_ptr_array_add(alone, (Syntax *)branch);
    const char *guard = scope_guard(scope, spot);
    spread_guarded(scope, guard, text_of_statements(text, alone, replacements), guard != NULL);
    spread_add_leaf(scope, branch->condition);
}

bool sink_branch(Scope *scope, const Syntax *statement, Spot spot)
{
    Arena *arena = scope->text.arena;
    GPtrArray *arms = arena_list(arena);
    bool is_listed = statement->kind == SYNTAX_IF
                         ? list_arms_of_if(scope, statement, arms)
                         : statement->kind == SYNTAX_SWITCH && list_cases(scope, statement, arms);
    if (!is_listed || has_jump_outside(statement, arms))
        return false;
    EACH (Arm, arm, arms)
        if (!spread_can_list(scope, arm->statements, true))
            return false;
    const char *note = names_flag(scope, arms->len > 1 ? "arm" : "taken", 0);
    write_branch(scope, statement, arms, note, spot);
    g_ptr_array_sort(arms, by_turn);
    EACH (Arm, arm, arms)
        spread_list(
            scope, arm->statements,
            (Spot){arms->len > 1 ? arena_printf(arena, "%s == %d", note, arm->number) : note, spot.is_last});
    scope->spreader->sinks = true;
    return true;
}
