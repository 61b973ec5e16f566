/* Writes `parallel for`, and around it what the header and the sharing need. */
#include "emit/sharing.h"

#include "base/each.h"
#include "emit/carry.h"
#include "emit/deferral.h"
#include "emit/draws.h"
#include "emit/fold.h"
#include "emit/guard.h"
#include "emit/header.h"
#include "emit/lag.h"
#include "emit/objects.h"
#include "emit/rare_output.h"
#include "emit/streams.h"
#include "emit/text.h"
#include "emit/windows.h"
#include "emit/wrapper.h"
#include "plan/loop.h"

typedef struct {
    Emitter *emitter;
    const LoopPlan *plan;
    const char *turn, *turns; /* the names of the patch's own variables */
    const char *from, *to;    /* where the turns are taken in rounds, the ends of one; else NULL */
    const char *lap;          /* counts the counter's ways round its type; or NULL */
    const char *is_safe;      /* and then, where there are guards, their outcome */
    const char *chunk;        /* the size that the chunks must have; or NULL */
    bool repeats;             /* the guards choose between the patched loop and the original */
    FoldText folds;
    Wrapper *wrapper, *body;
} Writer;

static bool has_setting(const Emitter *emitter, const char *knob, const char *value)
{
    return g_strcmp0(choice_setting(emitter->choice, knob), value) == 0;
}

/* NULL where the loop gets threads at any length. */
static const char *threshold_of(const Emitter *emitter)
{
    const char *threshold = choice_setting(emitter->choice, "threshold");
    return g_strcmp0(threshold, "0") != 0 && emitter->purpose == EMIT_PATCH ? threshold : NULL;
}

static const char *condition_of(const Writer *writer, bool is_entered)
{
    Emitter *emitter = writer->emitter;
    const Header *header = writer->plan->header;
    const char *threshold = threshold_of(emitter);
    /* The verdict rests on the values that the first lap starts with. */
    if (writer->lap)
        return arena_printf(emitter->arena, "%s == 0 && %s > %s", writer->lap, writer->turns,
                            threshold ? threshold : "1");
    if (!header->canonical)
        return arena_printf(emitter->arena, "%s > %s", writer->turns, threshold ? threshold : "1");
    bool needs_entry = !is_entered && header->has_ends &&
                       (writer->plan->sharing->needs_iteration ||
                        (emit_guards_read_memory(emitter->suggestion) && !writer->repeats));
    const char *entry = needs_entry ? emit_header_entry(emitter->arena, header) : NULL;
    if (!threshold)
        return entry;
    const char *is_long =
        arena_printf(emitter->arena, "%s > %s", emit_header_distance(emitter->arena, header), threshold);
    return entry && !emit_header_is_from_zero(header)
               ? arena_printf(emitter->arena, "%s && %s", entry, is_long)
               : is_long;
}

/* Under clang, a thread that steals an earlier chunk after it has run the last one hands no last value on. */
static const char *schedule_of(const Writer *writer)
{
    const char *schedule = choice_setting(writer->emitter->choice, "schedule");
    bool keeps_last = false;
    EACH (Share, share, writer->plan->sharing->shares)
        keeps_last |= share->copy_out || share->kind == SHARE_INDUCTION;
    return keeps_last && g_str_has_prefix(schedule, "dynamic")
               ? arena_printf(writer->emitter->arena, "monotonic: %s", schedule)
               : schedule;
}

static const char *shape_clauses(const Writer *writer)
{
    Emitter *emitter = writer->emitter;
    if (writer->chunk)
        return arena_printf(emitter->arena, " schedule(%s, %s)",
                            emitter->purpose == EMIT_RACE_CHECK ? "static" : schedule_of(writer),
                            writer->chunk);
    const char *schedule = emitter->purpose == EMIT_RACE_CHECK && !writer->plan->sharing->needs_blocks
                               ? "static, 1"
                               : schedule_of(writer);
    bool is_implied = strcmp(schedule, "static") == 0 && !writer->plan->sharing->needs_order;
    return arena_printf(emitter->arena, "%s%s",
                        has_setting(emitter, "nest", "collapse") ? " collapse(2)" : "",
                        is_implied ? "" : arena_printf(emitter->arena, " schedule(%s)", schedule));
}

static void declare_turns(const Writer *writer)
{
    const char *const all[] = {writer->turn, writer->turns, writer->lap,
                               writer->from, writer->to,    writer->is_safe};
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        if (all[i])
            g_ptr_array_add(names, (char *)all[i]);
    wrapper_block(writer->wrapper);
    wrapper_before(writer->wrapper, "%slong %s;\n", writer->folds.declarations,
                   arena_join(writer->emitter->arena, ", ", names));
}

/* No clause serves a threadprivate variable, so each turn works out its value. */
static void set_thread_inductions(const Writer *writer, const char *turn, const char *turns,
                                  SharingText *text)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = emitter->arena;
    EACH (Share, share, writer->plan->sharing->shares) {
        if (share->kind != SHARE_INDUCTION || share->home != HOME_THREAD)
            continue;
        const char *first =
            source_fresh_name(emitter->definition, arena_printf(arena, "first_%s", share->name));
        const char *step = strcmp(share->step, "1") == 0 ? "" : arena_printf(arena, " * (%s)", share->step);
        text->before = arena_printf(arena, "%s = %s;\n%s", text_twin(emitter, share->variable, first),
                                    share->name, text->before);
        text->after =
            arena_printf(arena, "%s%s = %s + %s%s;\n", text->after, share->name, first, turns, step);
        wrapper_before(writer->body, "%s = %s + %s%s;\n", share->name, first, turn, step);
    }
}

static void set_turns(const Writer *writer)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = emitter->arena;
    const Header *header = writer->plan->header;
    const char *init = source_text(emitter->definition, header->statement->init);
    if (*init)
        wrapper_before(writer->wrapper, "%s;\n", init);
    if (writer->lap) {
        wrapper_before(writer->wrapper, "/* The loop goes on if a step leads over the end of the type. */\n");
        wrapper_nest(writer->wrapper,
                     arena_printf(arena, "for (%s = 0; %s; %s++) {\n", writer->lap,
                                  emit_header_entry(arena, header), writer->lap),
                     "}\n");
        wrapper_before(writer->wrapper, "(void)%s;\n", writer->lap);
    }
    wrapper_before(writer->wrapper, "%s = %s;\n", writer->turns, emit_header_turns(arena, header));
    if (header->turns.test_effect)
        wrapper_after(writer->wrapper, "%s;\n",
                      source_text(emitter->definition, header->turns.test_effect->span));
}

/* The start of the loop runs first, and the step goes to the end of the body. */
static void count_turns(Writer *writer, SharingText *sharing)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = emitter->arena;
    const Header *header = writer->plan->header;
    const Syntax *statement = header->statement;
    const char *step = header->gathers && !header->keeps_step
                           ? ""
                           : source_text(emitter->definition, statement->step),
               *element = "";
    const Expression *effect = header->turns.test_effect;
    declare_turns(writer);
    if (header->gathers)
        element = emit_gathering(emitter, header, writer->wrapper, writer->turn, writer->turns);
    else
        set_turns(writer);
    edits_replace(emitter->edits, emitter->file, emit_header_span(statement),
                  arena_printf(arena, "for (%s = %s; %s < %s; %s++)", writer->turn,
                               writer->from ? writer->from : "0", writer->turn,
                               writer->to ? writer->to : writer->turns, writer->turn));
    Wrapper *body = writer->body = wrapper_inside(emitter, header->body);
    const char *turn =
                   writer->from ? arena_printf(arena, "(%s - %s)", writer->turn, writer->from) : writer->turn,
               *turns =
                   writer->from ? arena_printf(arena, "(%s - %s)", writer->to, writer->from) : writer->turns;
    set_thread_inductions(writer, turn, turns, sharing);
    emit_streams(emitter, writer->plan->sharing, turn, turns, sharing, body);
    emit_draws_deal(emitter, writer->wrapper, body, writer->turn, writer->from, sharing);
    if (effect)
        wrapper_before(body, "%s;\n", source_text(emitter->definition, effect->span));
    wrapper_before(body, "%s%s", element, writer->folds.defaults);
    if (*step)
        wrapper_after(body, "%s;\n", step);
    if (*step && header->turns.seals_body)
        wrapper_nest(body, "do {\n", "} while (0);\n");
}

/* What a range-for does once moves before it. */
static void hoist_range(const Writer *writer)
{
    Emitter *emitter = writer->emitter;
    const Header *header = writer->plan->header;
    if (header->preamble.end > header->preamble.begin) {
        char *text = arena_strdup(emitter->arena, source_text(emitter->definition, header->preamble));
        wrapper_block(writer->wrapper);
        wrapper_before(writer->wrapper, "%s\n", g_strchomp(text));
        edits_replace(emitter->edits, emitter->file, header->preamble, "");
    }
    if (header->names_range) {
        const char *name = source_fresh_name(emitter->definition, "range");
        Span range = header->statement->condition;
        wrapper_block(writer->wrapper);
        wrapper_before(writer->wrapper, "auto &&%s = %s;\n", name, source_text(emitter->definition, range));
        edits_replace(emitter->edits, emitter->file, range, name);
    }
}

/* The guards speak of the values that the loop starts with, so they are tested before the first round.
 * Returns the test that gives a round its threads. */
static const char *take_rounds(const Writer *writer)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = emitter->arena;
    Wrapper *wrapper = writer->wrapper;
    const char *from = writer->from, *to = writer->to, *turns = writer->turns, *end = turns;
    const char *gate = threshold_of(emitter) || writer->lap ? condition_of(writer, true) : NULL;
    if (writer->is_safe) {
        wrapper_before(wrapper, "%s = %s;\n(void)%s;\n", writer->is_safe,
                       emit_guard_test(emitter, wrapper, condition_of(writer, true)), writer->is_safe);
        gate = writer->is_safe;
    }
    if (writer->plan->sharing->folds) {
        wrapper_before(wrapper,
                       "/* The threads compute the terms, which are then taken in their order. */\n");
        end = arena_printf(arena, "%s - %s > %d ? %s + %d : %s", turns, from, FOLD_BLOCK, from, FOLD_BLOCK,
                           turns);
    }
    if (emit_draws_need_rounds(emitter))
        end = arena_printf(
            arena, "%1$s - %2$s > %3$s ? %2$s + %3$s : %1$s", turns, from,
            emit_draws_prepare(emitter, wrapper, turns, gate, writer->plan->sharing->folds ? FOLD_BLOCK : 0));
    if (writer->plan->peels) {
        wrapper_before(wrapper, "/* The first iteration runs alone: it sets up what the others share. */\n");
        end = arena_printf(arena, "%s == 0 ? 1 : %s", from, end);
    }
    wrapper_nest(wrapper,
                 arena_printf(arena, "for (%s = 0; %s < %s; %s = %s) {\n", from, from, turns, from, to),
                 "}\n");
    wrapper_before(wrapper, "%s = %s;\n", to, end);
    if (emit_draws_need_rounds(emitter))
        gate = emit_draws_fill(emitter, wrapper, from, to);
    if (writer->plan->sharing->folds)
        wrapper_after(wrapper, "for (%s = %s; %s < %s; %s++) {\n%s}\n", writer->turn, from, writer->turn, to,
                      writer->turn,
                      emit_indented(emitter, emitter->definition->indent_step, writer->folds.updates));
    return arena_printf(arena, "%s%s%s - %s > 1", gate ? gate : "", gate ? " && " : "", to, from);
}

/* Splits a loop into its fragments, and moves its header into those that are loops. `directive`, which may be
 * "", goes before each copy of the header. */
static void move_inward(const Writer *writer, const LoopPlan *plan, const char *directive)
{
    Emitter *emitter = writer->emitter;
    const Syntax *loop = plan->header->statement, *previous = NULL;
    const char *own = source_text(emitter->definition, emit_header_span(loop)),
               *indent = wrapper_indent(writer->wrapper, loop);
    EACH (Fragment, fragment, plan->fragments) {
        const Syntax *inner = fragment->is_loop ? fragment->first : NULL;
        const char *head = inner ? source_text(emitter->definition, emit_header_span(inner)) : own;
        if (previous)
            edits_lines_after(emitter->edits, emitter->file, previous->span.end, indent,
                              arena_printf(emitter->arena, "}\n%s%s {\n", inner ? "" : directive, head));
        else if (inner)
            edits_replace(emitter->edits, emitter->file, emit_header_span(loop), head);
        if (inner)
            edits_replace(emitter->edits, emitter->file, emit_header_span(inner), own);
        if (*directive && (inner || !previous))
            edits_lines_before(emitter->edits, emitter->file, (inner ? inner : loop)->span.begin,
                               wrapper_indent(writer->wrapper, inner ? inner : loop), directive);
        previous = fragment->last;
    }
}

static void move_inner_loops(const Writer *writer)
{
    Emitter *emitter = writer->emitter;
    EACH (LoopPlan, plan, writer->plan->movable) {
        const Syntax *loop = plan->header->statement;
        move_inward(writer, plan, "");
        if (plan->fragments->len == 1 || loop->parent->kind == SYNTAX_BLOCK)
            continue;
        edits_insert(emitter->edits, emitter->file, emit_header_span(loop->parent).end, " {");
        edits_lines_after(emitter->edits, emitter->file, loop->span.end,
                          wrapper_indent(writer->wrapper, loop->parent), "}\n");
    }
}

/* Static schedules of equal length give a thread the same iterations each time. So it meets only its own
 * earlier work, and waits for nobody. */
static void move_own_loop(const Writer *writer, const char *test, const char *clauses)
{
    wrapper_before(writer->wrapper, "#pragma omp parallel%s%s\n", test, clauses);
    if (writer->plan->fragments->len > 1)
        wrapper_block(writer->wrapper);
    wrapper_finish(writer->wrapper, NULL);
    move_inward(writer, writer->plan,
                writer->emitter->purpose == EMIT_RACE_CHECK ? "#pragma omp for schedule(static, 1) nowait\n"
                                                            : "#pragma omp for schedule(static) nowait\n");
}

/* OpenMP sets a counter only if there is an iteration, and some headers it counts rightly only then. Returns
 * the line that tests for one, where that is needed; or NULL. */
static const char *entry_test(const Writer *writer)
{
    Arena *arena = writer->emitter->arena;
    const Header *header = writer->plan->header;
    const Sharing *sharing = writer->plan->sharing;
    if (!header->canonical)
        return sharing->needs_entry && !writer->from ? arena_printf(arena, "if (%s > 0)", writer->turns)
                                                     : NULL;
    const Share *counter = header->counter ? sharing_find(sharing, header->counter) : NULL;
    bool sets_counter = counter && counter->copy_out;
    if (!sets_counter && !header->needs_entry && !sharing->needs_entry)
        return NULL;
    if (sets_counter)
        wrapper_before(writer->wrapper, "%s = %s;\n", counter->name, emit_header_start(arena, header));
    return arena_printf(arena, "if (%s)", emit_header_entry(arena, header));
}

/* Under an `if` without braces, the compiler would ask whose `else` that is. */
static bool ends_with_else(const Syntax *statement)
{
    guint count = statement->children->len;
    if (!count || statement->kind == SYNTAX_BLOCK || statement->kind == SYNTAX_DO)
        return false;
    return (statement->kind == SYNTAX_IF && count > 1) ||
           ends_with_else(statement->children->pdata[count - 1]);
}

/* Writes what goes around the directive, and tells whether there is an iteration once that is reached. */
static bool enclose(const Writer *writer, const SharingText *sharing)
{
    Arena *arena = writer->emitter->arena;
    const char *entry = entry_test(writer);
    if (*sharing->before || (entry && ends_with_else(writer->plan->header->statement)))
        wrapper_nest(writer->wrapper, entry ? arena_printf(arena, "%s {\n", entry) : "{\n", "}\n");
    else if (entry)
        wrapper_nest(writer->wrapper, arena_printf(arena, "%s\n", entry), "");
    wrapper_before(writer->wrapper, "%s", sharing->before);
    wrapper_after(writer->wrapper, "%s", sharing->after);
    return entry != NULL;
}

/* On one thread these forms do not keep the order of the iterations either. */
static bool needs_original(const Emitter *emitter, const LoopPlan *plan)
{
    return emitter->suggestion->guards->len &&
           (plan->repeats || has_setting(emitter, "nest", "interchange") ||
            has_setting(emitter, "nest", "simd") ||
            (plan->strict_guards && has_setting(emitter, "nest", "inner-interchange")));
}

static void keep_original(const Writer *writer)
{
    Emitter *emitter = writer->emitter;
    bool is_strict = writer->plan->strict_guards && has_setting(emitter, "nest", "inner-interchange");
    emit_guard_original(emitter, writer->wrapper, writer->plan->header,
                        is_strict ? writer->plan->strict_guards : emitter->suggestion->guards);
}

static const char *copies_test(const Writer *writer)
{
    const Header *header = writer->plan->header;
    if (header->canonical && !header->has_ends)
        return NULL;
    return emit_windows_test(writer->emitter, writer->plan->sharing,
                             header->canonical ? emit_header_distance(writer->emitter->arena, header)
                                               : writer->turns);
}

/* Either may be NULL. */
static const char *with_test(Arena *arena, const char *test, const char *more)
{
    if (!more)
        return test;
    return test && *test ? arena_printf(arena, "(%s) && %s", test, more) : more;
}

/* The `if` clause of the directive, or "". `rounds` is the test of a loop that takes its turns in rounds. */
static const char *if_clause(const Writer *writer, const char *rounds, bool is_entered)
{
    Emitter *emitter = writer->emitter;
    const char *test = rounds ? rounds : condition_of(writer, is_entered),
               *own = emit_carries_test(emitter, writer->plan);
    if (!rounds && !writer->repeats)
        test = emit_guard_clause(emitter, writer->wrapper, test);
    test = with_test(emitter->arena, with_test(emitter->arena, test, copies_test(writer)), own);
    return test && *test ? arena_printf(emitter->arena, " if (%s)", test) : "";
}

/* A round starts its chunks anew. */
static const char *append_in_parts(const Writer *writer, SharingText *text)
{
    Arena *arena = writer->emitter->arena;
    const Header *header = writer->plan->header;
    const char *turn = writer->turn, *count = writer->turns;
    if (header->canonical) {
        turn = emit_header_turn(arena, header);
        count = emit_header_distance(arena, header);
    } else if (writer->from) {
        turn = arena_printf(arena, "%s - %s", turn, writer->from);
        count = arena_printf(arena, "%s - %s", writer->to, writer->from);
    }
    return emit_parts(writer->emitter, writer->plan->sharing, turn, count, text);
}

/* `handler`, unless NULL, ends a `try` around the user's own statements. */
static void finish(const Writer *writer, const char *handler)
{
    Wrapper *body = emit_carries_inside(writer->emitter, writer->plan, writer->body, writer->turn);
    if (handler) {
        body = body ? body : wrapper_inside(writer->emitter, writer->plan->header->body);
        wrapper_nest(body, "try {\n", handler);
    }
    wrapper_finish(writer->wrapper, body);
}

static Writer writer_for(Emitter *emitter)
{
    const LoopPlan *plan = emitter->suggestion->detail;
    const Definition *definition = emitter->definition;
    Writer writer = {.emitter = emitter,
                     .plan = plan,
                     .turn = source_fresh_name(definition, "turn"),
                     .turns = source_fresh_name(definition, "turns"),
                     .repeats = needs_original(emitter, plan),
                     .folds = {"", "", ""},
                     .wrapper = wrapper_around(emitter, plan->header->statement, plan->header->statement)};
    writer.lap = plan->header->turns.has_laps ? source_fresh_name(definition, "lap") : NULL;
    if (!plan->peels && !plan->sharing->folds && !emit_draws_need_rounds(emitter))
        return writer;
    writer.from = source_fresh_name(definition, "from");
    writer.to = source_fresh_name(definition, "to");
    writer.is_safe = emitter->suggestion->guards->len ? source_fresh_name(definition, "is_safe") : NULL;
    writer.folds =
        emit_folds(emitter, plan->sharing, arena_printf(emitter->arena, "%s - %s", writer.turn, writer.from));
    return writer;
}

void emit_loop(Emitter *emitter)
{
    Arena *arena = emitter->arena;
    Writer writer = writer_for(emitter);
    const LoopPlan *plan = writer.plan;
    const Header *header = plan->header;
    Wrapper *wrapper = writer.wrapper;
    const char *turn = header->canonical && header->has_ends ? emit_header_turn(arena, header) : writer.turn;
    SharingText sharing = emit_sharing(emitter, plan->sharing, turn);
    const char *others = "";
    emit_carries(emitter, plan, &sharing);
    if (writer.repeats)
        keep_original(&writer);
    if (plan->sharing->appends)
        writer.chunk = append_in_parts(&writer, &sharing);
    if (!header->canonical)
        count_turns(&writer, &sharing);
    writer.body = emit_lags(emitter, plan, wrapper, writer.body, writer.turn);
    writer.body = emit_rare_output(emitter, plan, &sharing, writer.body,
                                   writer.from ? arena_printf(arena, "%s - %s", turn, writer.from) : turn);
    writer.body = emit_deferral(emitter, plan, &sharing, writer.body);
    if (!header->gathers)
        hoist_range(&writer);
    const char *caught = plan->sharing->catches ? emit_catching(emitter, turn, &sharing) : NULL;
    const char *test = writer.from ? take_rounds(&writer) : NULL;
    bool is_entered = enclose(&writer, &sharing);
    bool swaps = has_setting(emitter, "nest", "interchange");
    if (swaps && plan->inner) {
        move_inward(&writer, plan, "");
        if (!header->declares_counter)
            others = arena_printf(arena, " private(%s)", header->counter->name);
    }
    const char *clauses = arena_printf(arena, "%s%s%s", sharing.loop_clauses, others, shape_clauses(&writer));
    wrapper_before(wrapper, "%s", emit_assumptions(emitter));
    test = if_clause(&writer, test, is_entered);
    if (swaps && !plan->inner) {
        move_own_loop(&writer, test, sharing.loop_clauses);
        return;
    }
    if (has_setting(emitter, "nest", "inner-interchange"))
        move_inner_loops(&writer);
    if (*sharing.thread_begin || *sharing.thread_end) {
        wrapper_before(wrapper, "#pragma omp parallel%s%s\n", test, sharing.team_clauses);
        wrapper_nest(wrapper, "{\n", "}\n");
        wrapper_before(wrapper, "%s#pragma omp for%s\n", sharing.thread_begin, clauses);
        wrapper_after(wrapper, "%s", sharing.thread_end);
    } else {
        wrapper_before(wrapper, "#pragma omp parallel for%s%s%s%s\n",
                       has_setting(emitter, "nest", "simd") ? " simd" : "", test, sharing.team_clauses,
                       clauses);
    }
    finish(&writer, caught);
}
