/* Writes the three functions of plan/recursion.h. The copy has one more parameter: the number of tasks that
 * it may still make. Each level divides it, and at 1 the original takes over. */
#include "emit/bindings.h"
#include "emit/copy.h"
#include "emit/envelope.h"
#include "emit/guard.h"
#include "emit/text.h"

#include "base/each.h"
#include "plan/recursion.h"
#include "source/scan.h"

typedef struct {
    Emitter *emitter;
    Arena *arena;
    const RecursionPlan *plan;
    const char *serial, *parallel, *tasks; /* the new names */
    const char *arguments;                 /* the parameters, as those of a call */
    GPtrArray *changes;                    /* Replacement: what makes the copy */
} Writer;

static void redirect(const Writer *writer, GPtrArray *changes, const SelfCall *call, bool divides)
{
    text_change(writer->emitter, changes, call->name, writer->parallel);
    text_change(writer->emitter, changes, (Span){call->span.end - 1, call->span.end},
                divides ? arena_printf(writer->arena, ", %s / %d)", writer->tasks, writer->plan->branching)
                        : arena_printf(writer->arena, ", %s)", writer->tasks));
}

static const char *fresh(const Writer *writer, const char *suffix, const char *name)
{
    g_autofree char *wish = g_strconcat(name, suffix, NULL);
    return source_fresh_name(writer->emitter->definition, wish);
}

/* A variable for a result. */
static const char *declare(const Writer *writer, const char *name)
{
    Emitter *emitter = writer->emitter;
    /* A type without a name repeats a call, and that one may name variables that are not in scope. */
    const char *type =
        source_has_named_type(emitter->definition, writer->plan->result)
            ? source_type_of(emitter->definition, writer->plan->result)
            : arena_printf(writer->arena, "__typeof__(%s(%s))", writer->serial, writer->arguments);
    return text_declarator(emitter, type, name);
}

/* The lines that copy the state before a task, and that begin and end the task. */
typedef struct {
    Envelope carried;
    GString *opening, *entering, *closing;
} State;

/* A thread's own global state is put back after the task, since it may have left another task to run this. */
static void swap_global(const Writer *writer, State *state, const Variable *variable)
{
    Emitter *emitter = writer->emitter;
    const char *name = variable->name, *copy = envelope_copy(emitter, &state->carried, variable),
               *kept = fresh(writer, "_kept", name), *move = emit_library(emitter, "memcpy");
    g_string_append_printf(state->opening, "__typeof__(%s) %s;\n", name, kept);
    g_string_append_printf(state->entering, "%s(&%s, &%s, sizeof %s);\n", move, kept, name, name);
    g_string_append_printf(state->entering, "%s(&%s, &%s, sizeof %s);\n", move, name, copy, name);
    g_string_append_printf(state->closing, "%s(&%s, &%s, sizeof %s);\n", move, name, kept, name);
}

static State copy_state(const Writer *writer, const Spawn *spawn, GPtrArray *changes)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = writer->arena;
    State state = {envelope_new(emitter), arena_text(arena), arena_text(arena), arena_text(arena)};
    GPtrArray *statements = arena_list(arena);
    guint next = 0;
    g_ptr_array_add(statements, (Syntax *)spawn->call->statement);
    EACH (Variable, variable, spawn->carried)
        envelope_add(emitter, &state.carried, variable, statements, spawn->call->span, changes);
    EACH (Share, share, writer->plan->shares) {
        if (share->kind != SHARE_SCRATCH)
            continue;
        if (share->home == HOME_THREAD) {
            swap_global(writer, &state, share->variable);
            continue;
        }
        const char *name = share->variable->name, *copy = fresh(writer, "_copy", name);
        g_string_append_printf(state.carried.declarations, "%s = %s;\n",
                               share->shape == SHAPE_SAME
                                   ? source_declarator(spawn->call->statement, share->variable, copy)
                                   : spell_copy_declarator(arena, share->shape, name, copy),
                               emit_allocation(emitter, share, copy));
        g_string_append_printf(state.carried.copying, "%s%s", emit_allocation_check(emitter, share, copy),
                               emit_filling(emitter, share, copy));
        g_string_append_printf(state.closing, "%s((void *)%s);\n", emit_library(emitter, "free"), copy);
        text_change(emitter, changes, *(const Span *)spawn->arguments->pdata[next++], copy);
    }
    return state;
}

/* Where a guard fails, each task runs at once, so the calls keep their order. */
static const char *guard_clause(Emitter *emitter)
{
    const char *test = emit_guard_test(emitter, NULL, NULL);
    return *test ? arena_printf(emitter->arena, " if(%s)", test) : "";
}

/* `result` names a variable outside the task that takes the call's value, or is NULL. */
static const char *task_of(const Writer *writer, const Spawn *spawn, const char *result)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = writer->arena;
    const SelfCall *call = spawn->call;
    GPtrArray *changes = arena_list(arena), *shared = text_names(emitter, spawn->shared);
    const char *hoisted = spawn->is_declared_apart ? text_hoist(emitter, call->statement, changes) : "";
    redirect(writer, changes, call, true);
    State state = copy_state(writer, spawn, changes);
    const char *body = arena_printf(arena, "%s\n", text_replaced(emitter, call->statement->span, changes));
    const char *call_text = text_replaced(emitter, call->span, changes),
               *rest = text_of_statements(emitter, spawn->rest->statements, NULL);
    bool is_declaration =
        call->statement->kind == SYNTAX_DECLARATION && !spawn->is_declared_apart && !spawn->is_hoisted;
    EACH (Binding, binding,
          source_bindings(emitter->definition, spawn->is_hoisted ? call->span : call->statement->span))
        g_ptr_array_add(shared, (char *)binding->name);
    if (result) {
        g_ptr_array_add(shared, (char *)result);
        body = arena_printf(arena, "%s = %s;\n", result, call_text);
    } else if (spawn->is_hoisted) {
        body = arena_printf(arena, "%s;\n", call_text);
    } else if (spawn->is_critical && !is_declaration) {
        const char *value = fresh(writer, "", "result");
        g_ptr_array_set_size(changes, 0);
        text_change(emitter, changes, call->span, text_of_result(call->statement, call->expression, value));
        g_string_append_printf(state.opening, "%s;\n", declare(writer, value));
        body = arena_printf(arena, "%s = %s;\n%s%s\n", value, call_text, emit_critical(emitter),
                            text_replaced(emitter, call->statement->span, changes));
    } else if (is_declaration) {
        body = arena_printf(arena, "%s%s%s", body, spawn->is_critical ? emit_critical(emitter) : "",
                            *rest ? text_block(emitter, "", rest) : "");
        body = state.entering->len ? text_block(emitter, "", body) : body;
    }
    if (is_declaration || state.opening->len || state.closing->len)
        body = text_block(emitter, "",
                          arena_printf(arena, "%s%s%s%s", state.opening->str, state.entering->str, body,
                                       state.closing->str));
    const char *task = arena_printf(arena, "%s#pragma omp task%s%s%s\n%s",
                                    spawn == writer->plan->spawns->pdata[0] ? emit_assumptions(emitter) : "",
                                    guard_clause(emitter), emit_clause(emitter, "shared(", shared),
                                    emit_clause(emitter, "firstprivate(", state.carried.names),
                                    text_paused(emitter, envelope_open(emitter, &state.carried, body)));
    return arena_printf(arena, "%s%s", hoisted, envelope_send(emitter, &state.carried, task));
}

/* Whether code follows in the line, which must not join a directive or look like the body of an `if`. */
static bool is_followed(const SourceFile *file, size_t offset)
{
    return !strchr("\r\n", file->text[scan_trailing_comments(file, offset)]);
}

/* Puts lines in the place of a statement. */
static void put_lines(const Writer *writer, const Syntax *statement, const char *lines, bool are_several)
{
    Emitter *emitter = writer->emitter;
    const char *own = source_indent(emitter->file, statement->span.begin), *indent = own;
    bool starts_line = scan_is_first_in_line(emitter->file->text, statement->span.begin);
    if (are_several && (statement->parent->kind != SYNTAX_BLOCK || emitter->definition->c89))
        lines = text_block(emitter, "", lines);
    if (!starts_line && source_place(emitter->definition, statement->span.begin).line ==
                            source_place(emitter->definition, statement->parent->span.begin).line)
        indent = arena_printf(writer->arena, "%s%s", own, emitter->definition->indent_step);
    char *text = g_strchomp(arena_strdup(writer->arena, emit_indented(emitter, indent, lines)));
    Span span = statement->span;
    if (!starts_line)
        span.begin = scan_blanks_back(emitter->file->text, span.begin);
    if (is_followed(emitter->file, span.end))
        text = arena_printf(writer->arena, "%s\n%s", text, own);
    text_change(emitter, writer->changes, span,
                starts_line ? text + strlen(indent) : arena_printf(writer->arena, "\n%s", text));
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

/* The calls of the last statement run first, the very last in this thread. */
static void write_last(const Writer *writer)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = writer->arena;
    const RecursionPlan *plan = writer->plan;
    GString *declarations = arena_text(arena), *calls = arena_text(arena);
    GPtrArray *results = arena_list(arena), *last = arena_list(arena);
    EACH (Spawn, spawn, plan->spawns) {
        if (!spawn->is_hoisted)
            continue;
        const char *result =
            plan->result ? fresh(writer, arena_printf(arena, "%u", results->len + 1), "result") : NULL;
        text_change(emitter, results, spawn->call->span,
                    result ? text_of_result(plan->last, spawn->call->expression, result) : "(void)0");
        if (result)
            g_string_append_printf(declarations, "%s;\n", declare(writer, result));
        if (spawn != plan->spawns->pdata[plan->spawns->len - 1]) {
            g_string_append(calls, task_of(writer, spawn, result));
            continue;
        }
        redirect(writer, last, spawn->call, true);
        g_string_append_printf(calls, "%s%s%s;\n", result ? result : "", result ? " = " : "",
                               text_replaced(emitter, spawn->call->span, last));
    }
    const char *rest = plan->exits->len
                           ? arena_printf(arena, "return %s;", text_replaced(emitter, plan->value, results))
                           : text_replaced(emitter, plan->last->span, results);
    const Spawn *final = plan->spawns->pdata[plan->spawns->len - 1];
    const Expression *whole = source_expression(emitter->definition, plan->last->span);
    bool is_only_call = !plan->result && plan->last->kind == SYNTAX_EXPRESSION && whole &&
                        whole->span.begin == final->call->span.begin &&
                        whole->span.end == final->call->span.end;
    put_lines(writer, plan->last,
              arena_printf(arena, "%s%s%s%s%s%s\n", declarations->str, exits_of(writer), calls->str,
                           plan->needs_wait ? "#pragma omp taskwait\n" : "", reopen(writer, plan->last),
                           is_only_call ? "" : rest),
              plan->last->kind != SYNTAX_DECLARATION);
}

static void write_spawns(const Writer *writer)
{
    const RecursionPlan *plan = writer->plan;
    Emitter *emitter = writer->emitter;
    bool has_last = false;
    EACH (Spawn, spawn, plan->spawns) {
        has_last |= spawn->is_hoisted;
        if (!spawn->is_hoisted)
            put_lines(writer, spawn->call->statement,
                      arena_printf(writer->arena, "%s%s", task_of(writer, spawn, NULL),
                                   precedes_declaration(spawn->call->statement)
                                       ? reopen(writer, spawn->call->statement)
                                       : ""),
                      false);
        EACH (Syntax, moved, spawn->rest->statements)
            text_change(writer->emitter, writer->changes, moved->span, "");
    }
    if (has_last)
        write_last(writer);
    if (has_last || !plan->needs_wait)
        return;
    const char *indent = source_indent(emitter->file, plan->last->span.begin);
    bool needs_braces = plan->last->parent->kind != SYNTAX_BLOCK;
    bool ends_line = !is_followed(emitter->file, plan->last->span.end);
    if (needs_braces)
        text_change(writer->emitter, writer->changes, (Span){plan->last->span.begin, plan->last->span.begin},
                    "{ ");
    size_t end =
        ends_line ? scan_trailing_comments(emitter->file, plan->last->span.end) : plan->last->span.end;
    text_change(writer->emitter, writer->changes, (Span){end, end},
                arena_printf(writer->arena, "\n%s#pragma omp taskwait%s", indent,
                             ends_line && !needs_braces
                                 ? ""
                                 : arena_printf(writer->arena, "\n%s%s", indent, needs_braces ? "}" : "")));
}

/* Calls that are no tasks. One that GCC has not made here, as in a lambda or under sizeof, stays sequential.
 */
static void redirect_others(const Writer *writer)
{
    Emitter *emitter = writer->emitter;
    EACH (SelfCall, call, writer->plan->calls) {
        bool is_spawned = false;
        EACH (Spawn, spawn, writer->plan->spawns)
            is_spawned |= spawn->call == call;
        if (!call->stmt)
            text_change(emitter, emitter->standing, call->name, writer->serial);
        else if (!is_spawned)
            redirect(writer, emitter->standing, call, false);
    }
}

static const char *copy_of(Writer *writer)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = writer->arena;
    const Definition *definition = emitter->definition;
    const char *step = definition->indent_step;
    Span body = definition->body->span;
    const char *cut_off =
        writer->plan->result
            ? arena_printf(arena, "if (%s <= 1)\n%sreturn %s(%s);\n", writer->tasks, step, writer->serial,
                           writer->arguments)
            : text_block(emitter, arena_printf(arena, "if (%s <= 1)", writer->tasks),
                         arena_printf(arena, "%s(%s);\nreturn;\n", writer->serial, writer->arguments));
    text_change(emitter, writer->changes, definition->name, writer->parallel);
    text_change(emitter, writer->changes, (Span){definition->parameters.end, definition->parameters.end},
                arena_printf(arena, ", int %s", writer->tasks));
    const char *opening = g_strchomp(
        arena_printf(arena, "{\n%s%s", emit_indented(emitter, step, cut_off), definition->c89 ? "{" : ""));
    Span brace = {body.begin, body.begin + 1};
    if (is_followed(emitter->file, brace.end))
        opening = arena_printf(arena, "%s\n%.*s", opening,
                               (int)strlen(step) - (emitter->file->text[brace.end] == ' '), step);
    text_change(emitter, writer->changes, brace, opening);
    if (definition->c89)
        text_change(emitter, writer->changes, (Span){body.end, body.end}, "\n}");
    redirect_others(writer);
    EACH (Spawn, spawn, writer->plan->spawns)
        bindings_replace(emitter, source_bindings(definition, spawn->call->statement->span), writer->changes);
    write_spawns(writer);
    return arena_printf(arena, "%s%s\n", source_takes_static(definition) ? "static " : "",
                        text_replaced(emitter, definition->span, writer->changes));
}

static const char *entry_of(const Writer *writer)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = writer->arena;
    const Definition *definition = emitter->definition;
    bool has_result = writer->plan->result != NULL;
    const char *result = fresh(writer, "", "result");
    GPtrArray *copied = arena_list(arena);
    EACH (Share, share, writer->plan->shares)
        if (share->home == HOME_THREAD)
            g_ptr_array_add(copied, (char *)share->variable->name);
    const char *team = arena_printf(
        arena,
        "#pragma omp atomic\n%s += %s; /* for each thread */\n#pragma omp barrier\n#pragma omp "
        "master\n%s%s%s(%s, %s);\n",
        writer->tasks, emitter->purpose == EMIT_RACE_CHECK ? "32" : choice_setting(emitter->choice, "tasks"),
        has_result ? result : "", has_result ? " = " : "", writer->parallel, writer->arguments,
        writer->tasks);
    const char *body =
        arena_printf(arena, "%sint %s = 0;\n#pragma omp parallel%s\n%s%s",
                     has_result ? arena_printf(arena, "%s;\n", declare(writer, result)) : "", writer->tasks,
                     emit_clause(emitter, "copyin(", copied), text_block(emitter, "", team),
                     has_result ? arena_printf(arena, "return %s;\n", result) : "");
    return arena_printf(
        arena, "%s%s",
        text_replaced(emitter, (Span){definition->span.begin, definition->body->span.begin}, NULL),
        text_block(emitter, "", body));
}

static void write_shares(Writer *writer)
{
    Emitter *emitter = writer->emitter;
    Span own = emitter->definition->span;
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    EACH (Share, share, writer->plan->shares)
        EACH (Declaration, edit, share->declarations) {
            const char *indent = source_indent(edit->file, edit->span.begin);
            if (share->home == HOME_THREAD) {
                edits_lines_after_once(
                    emitter->edits, edit->file, edit->span.end, indent,
                    arena_printf(writer->arena, "#pragma omp threadprivate(%s)\n", share->variable->name));
                continue;
            }
            edits_lines_before_once(emitter->edits, edit->file, edit->span.begin, indent,
                                    "#pragma omp atomic\n");
            if (edit->file != emitter->file || edit->span.begin < own.begin || edit->span.end > own.end ||
                !g_hash_table_add(done, GSIZE_TO_POINTER(edit->span.begin)))
                continue;
            bool starts_line = scan_is_first_in_line(edit->file->text, edit->span.begin);
            text_change(writer->emitter, writer->changes, (Span){edit->span.begin, edit->span.begin},
                        arena_printf(writer->arena, "%s%s#pragma omp atomic\n%s", starts_line ? "" : "\n",
                                     starts_line ? "" : indent, indent));
        }
}

/* The two copies keep the name that the function calls itself by. Returns the lines that end that. */
static const char *keep_own_name(Emitter *emitter)
{
    static const char *const words[] = {"__func__", "__FUNCTION__", "__PRETTY_FUNCTION__"};
    const Definition *definition = emitter->definition;
    GString *closing = arena_text(emitter->arena);
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (!source_expands(definition, definition->span, words[i]))
            continue;
        edits_lines_before(emitter->edits, emitter->file, definition->span.begin, "",
                           arena_printf(emitter->arena, "#define %s \"%s\"\n", words[i],
                                        source_text(definition, definition->name)));
        g_string_append_printf(closing, "#undef %s\n", words[i]);
    }
    return closing->str;
}

void emit_recursion(Emitter *emitter)
{
    const Definition *definition = emitter->definition;
    const Function *function = definition->function;
    Arena *arena = emitter->arena;
    const char *name = source_text(definition, definition->name);
    GPtrArray *parameters = arena_list(arena);
    for (int i = 0; i < function->parameter_count; i++)
        g_ptr_array_add(parameters, (char *)source_forwarded(definition, i));
    Writer writer = {.emitter = emitter,
                     .arena = arena,
                     .plan = emitter->suggestion->detail,
                     .arguments = arena_join(arena, ", ", parameters),
                     .changes = arena_list(arena)};
    writer.serial = fresh(&writer, "_serial", name);
    writer.parallel = fresh(&writer, "_parallel", name);
    writer.tasks = fresh(&writer, "", "tasks");
    write_shares(&writer);
    const char *own_name = keep_own_name(emitter);
    if (source_takes_static(definition))
        edits_insert(emitter->edits, emitter->file, definition->span.begin, "static ");
    edits_replace(emitter->edits, emitter->file, definition->name, writer.serial);
    EACH (SelfCall, call, writer.plan->calls)
        edits_replace(emitter->edits, emitter->file, call->name, writer.serial);
    edits_lines_after(emitter->edits, emitter->file, definition->span.end, "",
                      arena_printf(arena, "\n%s%s\n%s", copy_of(&writer), own_name, entry_of(&writer)));
}
