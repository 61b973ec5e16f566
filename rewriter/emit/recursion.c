/* Writes a recursion in one of three forms. In each, a call has a budget of tasks that it divides among its
 * siblings, and at 1 no more are made.
 *
 * - The function gets a new name and the budget as an argument. Under the old name, a few lines open the
 * team.
 * - Likewise, but it is a copy, and below the cut-off the original takes over.
 * - It keeps its name and its head, opens the team itself, and finds the budget in a variable of its thread.
 */
#include "emit/spawns.h"

#include "base/each.h"
#include "emit/bindings.h"
#include "emit/carry.h"
#include "source/copying.h"
#include "source/scan.h"
#include "spell/copy.h"

static const char *own_name(const Writer *writer)
{
    return source_text(writer->emitter->definition, writer->emitter->definition->name);
}

/* ---- The team ---- */

/* The first call, inside the team. */
static const char *first_call(const Writer *writer, const char *result)
{
    Arena *arena = writer->arena;
    const Head *head = &writer->plan->head;
    const char *added = writer->turn
                            ? arena_printf(arena, "%s, &%s, &%s", writer->tasks, writer->turn, writer->holder)
                            : arena_printf(arena, "%s%s", writer->root ? "-" : "", writer->tasks);
    const char *call =
        arena_printf(arena, "%s%s%s%s%s(%s);\n", result ? result : "", result ? " = " : "", head->scope,
                     writer->parallel ? writer->parallel : own_name(writer), head->instance,
                     writer->parallel ? spawns_join(writer, head->arguments, added) : head->arguments);
    return writer->budget ? text_block(writer->emitter, "",
                                       arena_printf(arena, "%1$s = %2$s + 1;\n%3$s%1$s = 0;\n",
                                                    writer->budget, writer->tasks, call))
                          : call;
}

/* The name of each thread's part of a sum. It stands at the top of the file, and so has the ID in it. */
static const char *part_name(const Writer *writer, const Share *share)
{
    const Definition *definition = writer->emitter->definition;
    return source_name_for(definition,
                           arena_printf(writer->arena, "%s_%s",
                                        spell_path_name(writer->arena, definition, share->original),
                                        writer->emitter->suggestion->id),
                           share->original);
}

static const char *handing_in(const Writer *writer)
{
    GString *lines = arena_text(writer->arena);
    EACH (Share, share, writer->plan->shares) {
        if (share->home != HOME_TEMPORARY)
            continue;
        const char *part = part_name(writer, share),
                   *sum = source_text(writer->emitter->definition, *(const Span *)share->mentions->pdata[0]);
        g_string_append_printf(
            lines, "%s%s", lines->len ? "" : "#pragma omp barrier\n",
            text_block(
                writer->emitter, arena_printf(writer->arena, "if (%s)", part),
                arena_printf(writer->arena, "#pragma omp atomic\n%2$s += %1$s;\n%1$s = 0;\n", part, sum)));
    }
    return lines->str;
}

/* The lines that open the team, and return the result. */
static const char *team_of(const Writer *writer)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = writer->arena;
    const char *result = writer->plan->head.is_void ? NULL : spawns_fresh(writer, "result", "");
    GPtrArray *copied = arena_list(arena);
    GString *lines = arena_text(arena);
    EACH (Share, share, writer->plan->shares)
        if (share->home == HOME_THREAD)
            g_ptr_array_add(copied, (char *)share->variable->name);
    if (result)
        g_string_append_printf(lines, "%s;\n", spawns_declare(writer, NULL, result));
    if (!writer->budget)
        g_string_append_printf(lines, "int %s = 0;\n", writer->tasks);
    if (writer->turn)
        g_string_append_printf(lines, "long %s = 1, %s = 0;\n", writer->turn, writer->holder);
    if (writer->budget)
        g_string_append_printf(lines, "%s = 0;\n", writer->tasks);
    const char *team = arena_printf(
        arena,
        "#pragma omp atomic\n%s += %s; /* for each thread */\n#pragma omp barrier\n#pragma omp master\n%s%s",
        writer->tasks, emitter->purpose == EMIT_RACE_CHECK ? "32" : choice_setting(emitter->choice, "tasks"),
        first_call(writer, result), handing_in(writer));
    g_string_append_printf(lines, "#pragma omp parallel%s\n%s", emit_clause(emitter, "copyin(", copied),
                           text_block(emitter, "", team));
    if (result || writer->budget)
        g_string_append_printf(lines, "return%s%s;\n", result ? " " : "", result ? result : "");
    return lines->str;
}

static const char *entry_of(const Writer *writer)
{
    Emitter *emitter = writer->emitter;
    const Definition *definition = emitter->definition;
    return arena_printf(writer->arena, "%s%s",
                        source_text(definition, (Span){definition->span.begin, definition->body->span.begin}),
                        text_block(emitter, "", team_of(writer)));
}

/* ---- The function that spawns ---- */

/* Puts lines at the start of its body. */
static void open_body(const Writer *writer, const char *lines)
{
    Emitter *emitter = writer->emitter;
    const Definition *definition = emitter->definition;
    const char *step = arena_printf(
        writer->arena, "%s%s", source_indent(emitter->file, definition->span.begin), definition->indent_step);
    Span body = definition->body->span, brace = {body.begin, body.begin + 1};
    const char *opening = g_strchomp(arena_printf(
        writer->arena, "{\n%s%s", emit_indented(emitter, step, lines), definition->c89 ? "{" : ""));
    if (spawns_is_followed(emitter->file, brace.end))
        opening = arena_printf(writer->arena, "%s\n%.*s", opening,
                               (int)strlen(step) - (emitter->file->text[brace.end] == ' '), step);
    text_change(emitter, writer->changes, brace, opening);
    if (definition->c89)
        text_change(emitter, writer->changes, (Span){body.end - 1, body.end}, "}\n}");
}

static const char *cut_off_of(const Writer *writer)
{
    Arena *arena = writer->arena;
    const Head *head = &writer->plan->head;
    const char *test = arena_printf(arena, "if (%s <= 1)", writer->tasks),
               *call = arena_printf(arena, "%s%s(%s);\n", writer->serial, head->instance, head->arguments);
    return head->is_void
               ? text_block(writer->emitter, test, arena_printf(arena, "%sreturn;\n", call))
               : arena_printf(arena, "%s\n%sreturn %s", test, writer->emitter->definition->indent_step, call);
}

static const char *own_entry_of(const Writer *writer)
{
    return arena_printf(
        writer->arena,
        "static int %1$s; /* the tasks that a call may make, plus one; 0 outside the team */\n"
        "#pragma omp threadprivate(%1$s)\nint %2$s = %1$s - 1;\n%3$s",
        writer->budget, writer->tasks,
        text_block(writer->emitter, arena_printf(writer->arena, "if (%s < 0)", writer->tasks),
                   team_of(writer)));
}

static void rename_head(const Writer *writer)
{
    Emitter *emitter = writer->emitter;
    const Definition *definition = emitter->definition;
    const Head *head = &writer->plan->head;
    Span parameters = definition->parameters;
    const char *added = arena_printf(writer->arena, "int %s", writer->tasks);
    if (writer->turn)
        added = arena_printf(writer->arena, "%s, long *%s, long *%s", added, writer->turn, writer->holder);
    text_change(emitter, writer->changes, definition->name, writer->parallel);
    if (!*head->arguments)
        text_change(emitter, writer->changes, parameters, added);
    else if (head->ends_with_default)
        text_change(emitter, writer->changes, (Span){parameters.begin, parameters.begin},
                    arena_printf(writer->arena, "%s, ", added));
    else
        text_change(emitter, writer->changes, (Span){parameters.end, parameters.end},
                    arena_printf(writer->arena, ", %s", added));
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
        if (!call->stmt && writer->serial)
            text_change(emitter, emitter->standing, call->written->name, writer->serial);
        else if (!is_spawned)
            spawns_redirect(writer, emitter->standing, call,
                            spawns_added(writer, call->stmt ? writer->tasks : "0", writer->turn));
    }
}

static void write_top_loop(const Writer *writer, const TopLoop *top)
{
    Emitter *emitter = writer->emitter;
    GPtrArray *private = arena_list(writer->arena);
    size_t at = top->statement->span.begin;
    const char *indent = source_indent(emitter->file, at);
    EACH (Share, share, top->sharing->shares)
        if (share->kind == SHARE_SCRATCH)
            g_ptr_array_add(private, (char *)share->name);
    text_change(emitter, writer->changes, (Span){at, at},
                arena_printf(writer->arena,
                             "%s#pragma omp taskloop default(shared)%s num_tasks(%s / 8 + 1)\n%s",
                             scan_is_first_in_line(emitter->file->text, at) ? "" : "\n",
                             emit_clause(emitter, "private(", private), writer->tasks, indent));
}

static void change_body(const Writer *writer)
{
    Emitter *emitter = writer->emitter;
    if (writer->parallel)
        rename_head(writer);
    const char *opening = writer->serial ? cut_off_of(writer) : writer->budget ? own_entry_of(writer) : "";
    if (writer->root)
        opening = arena_printf(writer->arena,
                               "const int %1$s = %2$s < 0; /* it can run any task while it waits */\n%2$s = "
                               "%1$s ? -%2$s : %2$s;\n%3$s",
                               writer->root, writer->tasks, opening);
    /* The longer head must not push code in its line past the margin. */
    if (*opening || spawns_is_followed(emitter->file, emitter->definition->body->span.begin + 1))
        open_body(writer, opening);
    EACH (TopLoop, top, writer->serial ? writer->plan->top_loops : NULL)
        write_top_loop(writer, top);
    redirect_others(writer);
    EACH (Spawn, spawn, writer->plan->spawns)
        bindings_replace(emitter, source_bindings(emitter->definition, spawn->call->statement->span),
                         writer->changes);
    spawns_write(writer);
}

/* ---- What all forms share ---- */

static void write_part(const Writer *writer, const Share *share, GPtrArray *changes)
{
    const char *part = part_name(writer, share);
    emit_prelude(writer->emitter,
                 arena_printf(writer->arena, "static %1$s %2$s;\n#pragma omp threadprivate(%2$s)\n",
                              share->element, part));
    EACH (Span, mention, share->mentions)
        text_change(writer->emitter, changes, *mention, part);
}

/* Returns the changes of the function's own text, which hold on all levels. The first byte of an atomic
 * update is replaced too, so that the directive goes wherever its statement goes. */
static GPtrArray *write_shares(const Writer *writer)
{
    Emitter *emitter = writer->emitter;
    Span own = emitter->definition->span;
    GPtrArray *changes = arena_list(writer->arena);
    EACH (Share, share, writer->plan->shares)
        EACH (Declaration, edit, share->declarations) {
            const char *indent = source_indent(edit->file, edit->span.begin);
            bool starts_line = scan_is_first_in_line(edit->file->text, edit->span.begin);
            if (share->home == HOME_THREAD)
                edits_lines_after_once(
                    emitter->edits, edit->file, edit->span.end, indent,
                    arena_printf(writer->arena, "#pragma omp threadprivate(%s)\n", share->variable->name));
            else if (edit->file != emitter->file || edit->span.begin < own.begin || edit->span.end > own.end)
                edits_lines_before_once(emitter->edits, edit->file, edit->span.begin, indent,
                                        "#pragma omp atomic\n");
            else
                text_change(emitter, changes, (Span){edit->span.begin, edit->span.begin + 1},
                            arena_printf(writer->arena, "%s%s#pragma omp atomic\n%s%c",
                                         starts_line ? "" : "\n", starts_line ? "" : indent, indent,
                                         edit->file->text[edit->span.begin]));
        }
    EACH (Share, share, writer->plan->shares)
        if (share->home == HOME_TEMPORARY)
            write_part(writer, share, changes);
    EACH (Record, record, writer->plan->records)
        record_write(writer, record, changes);
    return changes;
}

/* A new name keeps the one that the function calls itself by. Returns the lines that end that. */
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

static void write_serial(const Writer *writer, const GPtrArray *common)
{
    Emitter *emitter = writer->emitter;
    GPtrArray *changes = arena_list(writer->arena);
    text_change(emitter, changes, emitter->definition->name, writer->serial);
    EACH (SelfCall, call, writer->plan->calls)
        text_change(emitter, changes, call->written->name, writer->serial);
    g_ptr_array_extend(changes, (GPtrArray *)common, NULL, NULL);
    spawns_apply(emitter, changes);
}

static void write_in_place(const Writer *writer)
{
    Emitter *emitter = writer->emitter;
    Span own = emitter->definition->span;
    EACH (Replacement, change, emitter->standing)
        if (change->span.begin >= own.begin && change->span.end <= own.end)
            g_ptr_array_add(writer->changes, change);
    spawns_apply(emitter, writer->changes);
}

/* Lines of the function's own text have its indentation already. */
static const char *indented_like_head(const Writer *writer, const char *text, size_t head_length)
{
    Emitter *emitter = writer->emitter;
    const char *indent = source_indent(emitter->file, emitter->definition->span.begin);
    return arena_printf(writer->arena, "%s%.*s%s", indent, (int)head_length, text,
                        emit_indented(emitter, indent, text + head_length) +
                            (text[head_length] ? strlen(indent) : 0));
}

static void write_new_functions(const Writer *writer, const char *closing)
{
    Emitter *emitter = writer->emitter;
    const Definition *definition = emitter->definition;
    const char *prefix = writer->plan->head.takes_static ? "static " : "", *copy = "";
    if (writer->serial) {
        copy = arena_printf(writer->arena, "%s%s", prefix,
                            text_replaced(emitter, definition->span, writer->changes));
        copy = arena_printf(writer->arena, "\n%s\n", indented_like_head(writer, copy, strlen(copy)));
    }
    /* The code that clang makes of a `taskloop` compares a signed counter with an unsigned number. */
    if (writer->serial && writer->plan->top_loops->len)
        copy =
            arena_printf(writer->arena,
                         "\n#pragma GCC diagnostic push\n#pragma GCC diagnostic ignored \"-Wsign-compare\"%s"
                         "#pragma GCC diagnostic pop\n",
                         copy);
    edits_lines_after(
        emitter->edits, emitter->file, definition->span.end, "",
        arena_printf(writer->arena, "%s%s\n%s", copy, closing,
                     indented_like_head(writer, entry_of(writer),
                                        definition->body->span.begin - definition->span.begin)));
}

static Writer writer_new(Emitter *emitter)
{
    const RecursionPlan *plan = emitter->suggestion->detail;
    Writer writer = {
        .emitter = emitter, .arena = emitter->arena, .plan = plan, .changes = arena_list(emitter->arena)};
    const char *name = own_name(&writer);
    writer.tasks = spawns_fresh(&writer, "tasks", "");
    if (g_strcmp0(choice_setting(emitter->choice, "cut-off"), "copy") == 0)
        writer.serial = spawns_fresh(&writer, name, "_serial");
    if (g_strcmp0(choice_setting(emitter->choice, "root"), "helps") == 0)
        writer.root = spawns_fresh(&writer, "is_root", "");
    if (plan->is_renamed)
        writer.parallel = spawns_fresh(&writer, name, "_parallel");
    else
        writer.budget = spawns_fresh(&writer, "budget", "");
    if (plan->takes_turns) {
        writer.turn = spawns_fresh(&writer, "turn", "");
        writer.holder = spawns_fresh(&writer, "holder", "");
    }
    return writer;
}

void emit_recursion(Emitter *emitter)
{
    Writer writer = writer_new(emitter);
    GPtrArray *common = write_shares(&writer);
    const char *closing = writer.parallel ? keep_own_name(emitter) : "";
    if (writer.parallel && writer.plan->head.takes_static)
        edits_insert(emitter->edits, emitter->file, emitter->definition->span.begin, "static ");
    if (writer.serial)
        write_serial(&writer, common);
    g_ptr_array_extend(emitter->standing, common, NULL, NULL);
    change_body(&writer);
    if (!writer.serial)
        write_in_place(&writer);
    if (writer.parallel)
        write_new_functions(&writer, closing);
}
