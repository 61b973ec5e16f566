/* Writes the statements that hold the sibling calls of a recursion. */
#include "emit/spawns.h"

#include "base/each.h"
#include "source/scan.h"

const char *spawns_fresh(const Writer *writer, const char *name, const char *suffix)
{
    g_autofree char *wish = g_strconcat(name, suffix, NULL);
    return source_fresh_name(writer->emitter->definition, wish);
}

const char *spawns_join(const Writer *writer, const char *own, const char *added)
{
    bool leads = writer->plan->head.ends_with_default;
    return *own ? arena_printf(writer->arena, "%s, %s", leads ? added : own, leads ? own : added) : added;
}

const char *spawns_added(const Writer *writer, const char *tasks, const char *turn)
{
    return turn ? arena_printf(writer->arena, "%s, %s, %s", tasks, turn, writer->holder) : tasks;
}

/* A type without a name repeats a call, and the one that is written may name variables that are not in scope.
 */
const char *spawns_declare(const Writer *writer, const SelfCall *call, const char *name)
{
    Emitter *emitter = writer->emitter;
    const Definition *definition = emitter->definition;
    const Head *head = &writer->plan->head;
    EACH (SelfCall, each, writer->plan->calls)
        if ((call && !call->is_direct ? each == call : each->written->is_self) &&
            source_has_named_type(definition, each->written->expression))
            return text_declarator(emitter, source_type_of(definition, each->written->expression), name);
    bool adds = writer->parallel && !writer->serial;
    const char *callee = writer->serial     ? writer->serial
                         : writer->parallel ? writer->parallel
                                            : source_text(definition, definition->name);
    const char *arguments =
        adds ? spawns_join(writer, head->arguments, writer->turn ? "0, 0, 0" : "0") : head->arguments;
    return arena_printf(writer->arena, "__typeof__(%s%s(%s)) %s", callee, head->instance, arguments, name);
}

void spawns_redirect(const Writer *writer, GPtrArray *changes, const SelfCall *call, const char *added)
{
    Emitter *emitter = writer->emitter;
    const WrittenCall *written = call->written;
    const char *comma = written->expression->operands->len > 1 ? ", " : "";
    if (!writer->parallel)
        return;
    text_change(emitter, changes, written->name, writer->parallel);
    if (writer->plan->head.ends_with_default)
        text_change(emitter, changes, (Span){written->arguments - 1, written->arguments},
                    arena_printf(writer->arena, "(%s%s", added, comma));
    else
        text_change(emitter, changes, (Span){call->span.end - 1, call->span.end},
                    arena_printf(writer->arena, "%s%s)", comma, added));
}

void spawns_apply(Emitter *emitter, const GPtrArray *changes)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_copy((GPtrArray *)changes, NULL, NULL);
    size_t done = 0;
    g_ptr_array_sort(sorted, text_by_start);
    EACH (Replacement, change, sorted)
        if (change->span.begin >= done) {
            edits_replace(emitter->edits, emitter->file, change->span, change->text);
            done = change->span.end;
        }
}

bool spawns_is_followed(const SourceFile *file, size_t offset)
{
    return !strchr("\r\n", file->text[scan_trailing_comments(file, offset)]);
}

/* The body of an `if` or a loop gets braces, of which the first goes on the line of its head. */
static bool put_in_braces(Emitter *emitter, GPtrArray *changes, const Syntax *statement, const char *lines)
{
    const Syntax *parent = statement->parent;
    Span head = {parent->span.begin, statement->span.begin}, span = statement->span;
    if (parent->kind == SYNTAX_BLOCK || parent->kind == SYNTAX_LABEL || parent->in_macro ||
        source_has_directive(emitter->definition, head))
        return false;
    const GPtrArray *tokens = source_tokens(emitter->definition, head);
    span.begin = ((const Token *)tokens->pdata[tokens->len - 1])->span.end;
    if (span.begin + strspn(emitter->file->text + span.begin, " \t\r\n") != statement->span.begin)
        return false;
    const char *indent = source_indent(emitter->file, parent->span.begin);
    char *block = g_strchomp((char *)emit_indented(emitter, indent, text_block(emitter, "", lines)));
    text_change(emitter, changes, span,
                arena_printf(emitter->arena, " %s%s%s", block + strlen(indent),
                             spawns_is_followed(emitter->file, span.end) ? "\n" : "",
                             spawns_is_followed(emitter->file, span.end) ? indent : ""));
    return true;
}

void spawns_put_lines(Emitter *emitter, GPtrArray *changes, const Syntax *statement, const char *lines,
                      bool are_several)
{
    const char *own = source_indent(emitter->file, statement->span.begin), *indent = own;
    bool starts_line = scan_is_first_in_line(emitter->file->text, statement->span.begin);
    if (are_several && put_in_braces(emitter, changes, statement, lines))
        return;
    if (are_several && (statement->parent->kind != SYNTAX_BLOCK || emitter->definition->c89))
        lines = text_block(emitter, "", lines);
    if (!starts_line && source_place(emitter->definition, statement->span.begin).line ==
                            source_place(emitter->definition, statement->parent->span.begin).line)
        indent = arena_printf(emitter->arena, "%s%s", own, emitter->definition->indent_step);
    char *text = g_strchomp(arena_strdup(emitter->arena, emit_indented(emitter, indent, lines)));
    Span span = statement->span;
    if (!starts_line)
        span.begin = scan_blanks_back(emitter->file->text, span.begin);
    if (spawns_is_followed(emitter->file, span.end))
        text = arena_printf(emitter->arena, "%s\n%s", text, own);
    text_change(emitter, changes, span,
                starts_line ? text + strlen(indent) : arena_printf(emitter->arena, "\n%s", text));
}

Span spawns_whole_lines(const Syntax *statement)
{
    const SourceFile *file = statement->definition->file;
    Span span = statement->span;
    if (!scan_is_first_in_line(file->text, span.begin) || spawns_is_followed(file, span.end))
        return span;
    size_t end = scan_trailing_comments(file, span.end);
    return (Span){scan_blanks_back(file->text, span.begin), end + strlen(file->newline)};
}

static bool precedes_declaration(const Syntax *statement)
{
    const GPtrArray *siblings = statement->parent->children;
    guint index;
    g_ptr_array_find((GPtrArray *)siblings, statement, &index);
    return index + 1 < siblings->len &&
           ((const Syntax *)siblings->pdata[index + 1])->kind == SYNTAX_DECLARATION;
}

/* In C89, declarations can follow the lines that replace a declaration only in a new block. */
static const char *reopen(const Writer *writer, const Syntax *statement)
{
    Emitter *emitter = writer->emitter;
    if (!emitter->definition->c89 || statement->kind != SYNTAX_DECLARATION)
        return "";
    Replacement *closing = ARENA_NEW(writer->arena, Replacement);
    size_t end = statement->parent->span.end - 1;
    *closing = (Replacement){{end, end},
                             arena_printf(writer->arena, "%s}\n%s", emitter->definition->indent_step,
                                          source_indent(emitter->file, end))};
    g_ptr_array_add(writer->changes, closing);
    return "{\n";
}

static const char *exits_of(const Writer *writer)
{
    const Definition *definition = writer->emitter->definition;
    GString *text = arena_text(writer->arena);
    EACH (EarlyReturn, exit, writer->plan->exits)
        g_string_append_printf(text,
                               exit->is_negated ? "if (!(%s))\n%sreturn %s;\n" : "if (%s)\n%sreturn %s;\n",
                               text_replaced(writer->emitter, exit->test, NULL), definition->indent_step,
                               text_replaced(writer->emitter, exit->value, NULL));
    return text->str;
}

static const char *wait_of(const Writer *writer)
{
    const char *wait = "#pragma omp taskwait\n";
    if (!writer->plan->needs_wait)
        return "";
    return spawn_task_needs_no_branch(writer)
               ? wait
               : text_block(writer->emitter, arena_printf(writer->arena, "if (%s > 1)", writer->tasks), wait);
}

/* Whether the expression is nothing but spawned calls, whose results nobody takes. */
static bool is_only_calls(const RecursionPlan *plan, const Expression *expression)
{
    EACH (Spawn, spawn, plan->spawns)
        if (expression->span.begin == spawn->call->span.begin &&
            expression->span.end == spawn->call->span.end)
            return true;
    return strcmp(expression->operator, ",") == 0 && !expression->overloaded && !expression->in_macro &&
           is_only_calls(plan, expression->operands->pdata[0]) &&
           is_only_calls(plan, expression->operands->pdata[1]);
}

/* The text of the statements with the calls, by the place that it takes around the wait. */
typedef struct {
    GString *declarations, *calls;
    const char *rest;
} Ending;

/* The calls of the last statement run first, the very last in this thread unless the tasks take turns. */
static Ending ending_of(const Writer *writer)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = writer->arena;
    const RecursionPlan *plan = writer->plan;
    const Spawn *final = plan->spawns->pdata[plan->spawns->len - 1];
    Ending ending = {arena_text(arena), arena_text(arena), ""};
    GPtrArray *results = arena_list(arena);
    const Expression *whole = plan->last->kind == SYNTAX_EXPRESSION
                                  ? source_expression(emitter->definition, plan->last->span)
                                  : NULL;
    bool is_bare = whole && is_only_calls(plan, whole), needs_braces;
    EACH (Spawn, spawn, plan->spawns) {
        if (!spawn->is_hoisted)
            continue;
        const char *result = spawn->call->has_result && !is_bare
                                 ? spawns_fresh(writer, "result", arena_printf(arena, "%u", results->len + 1))
                                 : NULL;
        text_change(emitter, results, spawn->call->span,
                    result ? text_of_result(plan->last, spawn->call->written->expression, result)
                           : "(void)0");
        if (result)
            g_string_append_printf(ending.declarations, "%s;\n", spawns_declare(writer, spawn->call, result));
        g_string_append(ending.calls, spawn != final || plan->takes_turns
                                          ? spawn_task_lines(writer, spawn, result, false, &needs_braces)
                                          : spawn_task_in_place(writer, spawn, result));
    }
    if (results->len && !is_bare)
        ending.rest = plan->exits->len
                          ? arena_printf(arena, "return %s;", text_replaced(emitter, plan->value, results))
                          : text_replaced(emitter, plan->last->span, results);
    return ending;
}

static void write_last(const Writer *writer)
{
    const Syntax *last = writer->plan->last;
    Ending ending = ending_of(writer);
    spawns_put_lines(writer->emitter, writer->changes, last,
                     arena_printf(writer->arena, "%s%s%s%s%s%s\n", ending.declarations->str, exits_of(writer),
                                  ending.calls->str, wait_of(writer), reopen(writer, last), ending.rest),
                     last->kind != SYNTAX_DECLARATION);
}

static const char *declarations_of(const Writer *writer, const Spawn *spawn)
{
    return spawn->is_declared_apart
               ? text_hoist(writer->emitter, spawn->call->statement, arena_list(writer->arena))
               : "";
}

static void write_spawn(const Writer *writer, const Spawn *spawn)
{
    Emitter *emitter = writer->emitter;
    const Syntax *statement = spawn->call->statement;
    bool needs_braces;
    const char *task =
        spawn_task_lines(writer, spawn, NULL, statement->parent->kind != SYNTAX_BLOCK, &needs_braces);
    spawns_put_lines(emitter, writer->changes, statement,
                     arena_printf(writer->arena, "%s%s%s", writer->root ? "" : declarations_of(writer, spawn),
                                  task, precedes_declaration(statement) ? reopen(writer, statement) : ""),
                     needs_braces);
    EACH (Syntax, moved, spawn->rest->statements)
        text_change(emitter, writer->changes, spawns_whole_lines(moved), "");
}

/* Tells whether the last statement has calls of its own to write. */
static bool write_earlier_spawns(const Writer *writer)
{
    bool has_last = false;
    EACH (Spawn, spawn, writer->plan->spawns) {
        has_last |= spawn->is_hoisted;
        if (!spawn->is_hoisted)
            write_spawn(writer, spawn);
    }
    return has_last;
}

/* All lines from the first call up to the wait. */
static const char *lines_with_calls(Writer writer, bool is_in_root)
{
    const RecursionPlan *plan = writer.plan;
    writer.changes = arena_list(writer.arena);
    writer.is_in_root = is_in_root;
    bool has_last = write_earlier_spawns(&writer);
    Syntax run = {
        .definition = plan->first->definition,
        .span = {plan->first->span.begin, has_last ? plan->last->span.begin : plan->last->span.end}};
    return arena_printf(writer.arena, "%s%s",
                        run.span.begin < run.span.end ? text_of_changed(writer.emitter, &run, writer.changes)
                                                      : "",
                        ending_of(&writer).calls->str);
}

static void write_with_root(const Writer *writer)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = writer->arena;
    const RecursionPlan *plan = writer->plan;
    Ending ending = ending_of(writer);
    GString *lines = arena_text(arena);
    Syntax run = *plan->first;
    run.span.end = plan->last->span.end;
    EACH (Spawn, spawn, plan->spawns)
        g_string_append(lines, declarations_of(writer, spawn));
    const char *group = arena_printf(arena, "#pragma omp taskgroup\n%s",
                                     text_block(emitter, "", lines_with_calls(*writer, true)));
    char *first =
        g_strchomp((char *)text_block(emitter, arena_printf(arena, "if (%s)", writer->root), group));
    g_string_append_printf(
        lines, "%s%s%s %s%s\n", ending.declarations->str, exits_of(writer), first,
        text_block(emitter, "else",
                   arena_printf(arena, "%s%s", lines_with_calls(*writer, false), wait_of(writer))),
        ending.rest);
    spawns_put_lines(emitter, writer->changes, &run, lines->str, true);
}

static void write_wait(const Writer *writer)
{
    Emitter *emitter = writer->emitter;
    Span last = writer->plan->last->span;
    const char *indent = source_indent(emitter->file, last.begin);
    bool needs_braces = writer->plan->last->parent->kind != SYNTAX_BLOCK;
    bool ends_line = !spawns_is_followed(emitter->file, last.end);
    if (needs_braces)
        text_change(emitter, writer->changes, (Span){last.begin, last.begin}, "{ ");
    size_t end = ends_line ? scan_trailing_comments(emitter->file, last.end) : last.end;
    text_change(emitter, writer->changes, (Span){end, end},
                arena_printf(writer->arena, "\n%s%s",
                             g_strchomp((char *)emit_indented(emitter, indent, wait_of(writer))),
                             ends_line && !needs_braces
                                 ? ""
                                 : arena_printf(writer->arena, "\n%s%s", indent, needs_braces ? "}" : "")));
}

void spawns_write(const Writer *writer)
{
    if (writer->root)
        write_with_root(writer);
    else if (write_earlier_spawns(writer))
        write_last(writer);
    else if (writer->plan->needs_wait)
        write_wait(writer);
}
