/* Writes one call of a recursion as a task. */
#include "emit/spawns.h"

#include "base/each.h"
#include "emit/copy.h"
#include "emit/envelope.h"
#include "emit/guard.h"
#include "source/copying.h"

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
               *kept = spawns_fresh(writer, name, "_kept"), *move = emit_library(emitter, "memcpy");
    g_string_append_printf(state->opening, "__typeof__(%s) %s;\n", name, kept);
    g_string_append_printf(state->entering, "%s(&%s, &%s, sizeof %s);\n", move, kept, name, name);
    g_string_append_printf(state->entering, "%s(&%s, &%s, sizeof %s);\n", move, name, copy, name);
    g_string_append_printf(state->closing, "%s(&%s, &%s, sizeof %s);\n", move, name, kept, name);
}

static GPtrArray *statements_of(Arena *arena, const Spawn *spawn)
{
    GPtrArray *statements = arena_list(arena);
    g_ptr_array_add(statements, (Syntax *)spawn->call->statement);
    g_ptr_array_extend(statements, spawn->rest->statements, NULL, NULL);
    return statements;
}

/* A task would copy the object behind a reference, and may outlive the reference itself. */
static void point_to(const Writer *writer, State *state, const Variable *reference,
                     const GPtrArray *statements, GPtrArray *changes)
{
    const char *pointer = spawns_fresh(writer, reference->name, "_at");
    g_string_append_printf(state->carried.declarations,
                           "__typeof__(%1$s) *%2$s = __builtin_addressof(%1$s);\n", reference->name, pointer);
    EACH (Syntax, statement, statements)
        EACH (Expression, mention, source_mentions(statement, reference))
            text_change(writer->emitter, changes, mention->written,
                        arena_printf(writer->arena, "(*%s)", pointer));
}

static State copy_state(const Writer *writer, const Spawn *spawn, GPtrArray *changes)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = writer->arena;
    State state = {envelope_new(emitter), arena_text(arena), arena_text(arena), arena_text(arena)};
    const GPtrArray *statements = statements_of(arena, spawn);
    const Syntax *last = statements->pdata[statements->len - 1];
    Span span =
        spawn->is_hoisted ? spawn->call->span : (Span){spawn->call->statement->span.begin, last->span.end};
    guint next = 0;
    EACH (Variable, variable, spawn->carried)
        envelope_add(emitter, &state.carried, variable, statements, span, changes);
    EACH (Variable, reference, spawn->pointed)
        point_to(writer, &state, reference, statements, changes);
    EACH (Share, share, writer->plan->shares) {
        if (share->kind != SHARE_SCRATCH)
            continue;
        if (share->home == HOME_THREAD) {
            swap_global(writer, &state, share->variable);
            continue;
        }
        const char *name = share->variable->name, *copy = spawns_fresh(writer, name, "_copy");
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

static const char *share_of(const Writer *writer)
{
    return arena_printf(writer->arena, "%s / %d", writer->tasks, writer->plan->branching);
}

/* The thread may have left another call of the function to run this task. */
static void hand_budget_on(const Writer *writer, State *state)
{
    const char *kept = spawns_fresh(writer, writer->tasks, "_kept");
    g_string_append_printf(state->opening, "int %s = %s;\n", kept, writer->budget);
    g_string_append_printf(state->entering, "%s = %s + 1;\n", writer->budget, share_of(writer));
    g_string_append_printf(state->closing, "%s = %s;\n", writer->budget, kept);
}

/* The spawning thread goes on with a later number than the task has. */
static const char *take_turn(const Writer *writer, State *state)
{
    const char *own = spawns_fresh(writer, writer->turn, "_own");
    g_string_append_printf(state->carried.declarations, "long %s = (*%s += 2) - 1;\n", own, writer->turn);
    return arena_printf(writer->arena, "&%s", own);
}

/* ---- Statements ---- */

static const char *with_lock(const Writer *writer, const char *lines, bool is_one)
{
    return arena_printf(writer->arena, "%s%s", emit_critical(writer->emitter),
                        is_one ? lines : text_block(writer->emitter, "", lines));
}

/* The call and what goes with it, under the changes so far. */
static const char *statements_text(const Writer *writer, const Spawn *spawn, const char *result,
                                   GPtrArray *changes, State *state)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = writer->arena;
    const SelfCall *call = spawn->call;
    const char *call_text = text_replaced(emitter, call->span, changes),
               *rest = text_of_statements(emitter, spawn->rest->statements, changes);
    if (spawn->is_hoisted)
        return arena_printf(arena, "%s%s%s;\n", result ? result : "", result ? " = " : "", call_text);
    if (state && spawn->rest_is_critical)
        rest = with_lock(writer, rest, spawn->rest->statements->len == 1);
    if (spawn->is_declared_apart)
        text_hoist(emitter, call->statement, changes);
    if (!state || !spawn->is_critical)
        return arena_printf(arena, "%s\n%s", text_replaced(emitter, call->statement->span, changes), rest);
    const char *value = spawns_fresh(writer, "result", "");
    GPtrArray *outer = arena_list(arena);
    if (call->has_result)
        g_string_append_printf(state->opening, "%s;\n", spawns_declare(writer, call, value));
    text_change(emitter, outer, call->span,
                call->has_result ? text_of_result(call->statement, call->written->expression, value)
                                 : "(void)0");
    g_ptr_array_extend(outer, changes, NULL, NULL);
    return arena_printf(arena, "%s%s%s;\n%s\n%s", call->has_result ? value : "",
                        call->has_result ? " = " : "", call_text,
                        with_lock(writer, text_replaced(emitter, call->statement->span, outer), true), rest);
}

static bool is_one_statement(const Spawn *spawn)
{
    return spawn->is_hoisted ||
           (!spawn->rest->statements->len &&
            (spawn->call->statement->kind != SYNTAX_DECLARATION || spawn->is_declared_apart));
}

static const char *plain_lines(const Writer *writer, const Spawn *spawn, const char *result)
{
    GPtrArray *changes = arena_list(writer->arena);
    spawns_redirect(writer, changes, spawn->call, spawns_added(writer, share_of(writer), writer->turn));
    return statements_text(writer, spawn, result, changes, NULL);
}

const char *spawn_task_in_place(const Writer *writer, const Spawn *spawn, const char *result)
{
    const char *lines = plain_lines(writer, spawn, result);
    return writer->budget ? arena_printf(writer->arena, "%1$s = %2$s + 1;\n%3$s%1$s = %4$s + 1;\n",
                                         writer->budget, share_of(writer), lines, writer->tasks)
                          : lines;
}

/* ---- The task ---- */

static bool has_clause_for_budget(const Writer *writer)
{
    const RecursionPlan *plan = writer->plan;
    EACH (Spawn, spawn, plan->spawns)
        if (spawn->is_critical || spawn->rest_is_critical || spawn->carried->len)
            return false;
    EACH (Share, share, plan->shares)
        if (share->kind == SHARE_SCRATCH)
            return false;
    return plan->is_coarse && !writer->serial && !writer->is_in_root && !plan->takes_turns;
}

bool spawn_task_needs_no_branch(const Writer *writer)
{
    return writer->serial || writer->is_in_root || has_clause_for_budget(writer);
}

/* Where a guard fails, each task runs at once, so the calls keep their order. */
static const char *if_clause(const Writer *writer)
{
    const char *test = emit_guard_test(writer->emitter, NULL, NULL);
    if (has_clause_for_budget(writer))
        return arena_printf(writer->arena, *test ? " if(%s > 1 && (%s))" : " if(%s > 1%s)", writer->tasks,
                            test);
    return *test ? arena_printf(writer->arena, " if(%s)", test) : "";
}

static const char *directive_of(const Writer *writer, const Spawn *spawn, const char *result,
                                const State *state)
{
    Emitter *emitter = writer->emitter;
    const SelfCall *call = spawn->call;
    GPtrArray *shared = text_names(emitter, spawn->shared);
    EACH (Binding, binding,
          source_bindings(emitter->definition, spawn->is_hoisted ? call->span : call->statement->span))
        g_ptr_array_add(shared, (char *)binding->name);
    if (result)
        g_ptr_array_add(shared, (char *)result);
    return arena_printf(
        writer->arena, "%s#pragma omp task%s%s%s%s\n",
        spawn == writer->plan->spawns->pdata[0] && !writer->is_in_root ? emit_assumptions(emitter) : "",
        if_clause(writer), emit_clause(emitter, "shared(", shared),
        emit_clause(emitter, "private(", text_names(emitter, spawn->private)),
        emit_clause(emitter, "firstprivate(", state->carried.names));
}

/* `unbraced` gets the same lines, for a place that has braces of its own. */
static const char *task_of(const Writer *writer, const Spawn *spawn, const char *result,
                           const char **unbraced)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = writer->arena;
    GPtrArray *changes = arena_list(arena);
    State state = copy_state(writer, spawn, changes);
    if (writer->budget)
        hand_budget_on(writer, &state);
    spawns_redirect(writer, changes, spawn->call,
                    spawns_added(writer, share_of(writer), writer->turn ? take_turn(writer, &state) : NULL));
    const char *body = statements_text(writer, spawn, result, changes, &state);
    if (!is_one_statement(spawn) && state.entering->len && spawn->call->statement->kind == SYNTAX_DECLARATION)
        body = text_block(emitter, "", body);
    if (!is_one_statement(spawn) || spawn->is_critical || state.opening->len || state.closing->len)
        body = text_block(emitter, "",
                          arena_printf(arena, "%s%s%s%s", state.opening->str, state.entering->str, body,
                                       state.closing->str));
    const char *task = arena_printf(arena, "%s%s", directive_of(writer, spawn, result, &state),
                                    text_paused(emitter, envelope_open(emitter, &state.carried, body)));
    *unbraced =
        arena_printf(arena, "%s%s%s", state.carried.declarations->str, state.carried.copying->str, task);
    return envelope_send(emitter, &state.carried, task);
}

/* Where the tasks take turns, one thread walks the top levels, and spawns only the calls below them. */
const char *spawn_task_lines(const Writer *writer, const Spawn *spawn, const char *result, bool is_body,
                             bool *needs_braces)
{
    Emitter *emitter = writer->emitter;
    const char *unbraced, *task = task_of(writer, spawn, result, &unbraced);
    *needs_braces = is_body && (!spawn_task_needs_no_branch(writer) || strcmp(task, unbraced) != 0);
    if (spawn_task_needs_no_branch(writer))
        return is_body ? unbraced : task;
    const char *test =
        writer->turn ? arena_printf(writer->arena, "if (%s > 1 && %s <= 1)", writer->tasks, share_of(writer))
                     : arena_printf(writer->arena, "if (%s > 1)", writer->tasks);
    char *taken = g_strchomp(arena_strdup(writer->arena, text_block(emitter, test, unbraced)));
    return arena_printf(writer->arena, "%s %s", taken,
                        text_block(emitter, "else", plain_lines(writer, spawn, result)));
}
