/* Writes a call such as std::transform out as a `parallel for`. */
#include "legal/algorithm.h"

#include "emit/guard.h"
#include "emit/reduction.h"
#include "emit/text.h"
#include "emit/wrapper.h"

typedef struct {
    Emitter *emitter;
    const AlgorithmCall *call;
    const char *turn, *turns, *first, *second, *output, *function; /* the names of the patch's variables */
} Writer;

static const char *text_of(const Writer *writer, const Expression *expression)
{
    return g_strchomp(arena_strdup(writer->emitter->arena,
                                   text_of_part(writer->emitter, writer->call->statement, expression->span)));
}

/* The line that keeps an argument in a variable; "" where the call has none in that role. */
static const char *keeping(const Writer *writer, Role role, const char *type, const char *name)
{
    const Expression *argument = algorithm_argument(writer->call, role);
    return argument
               ? arena_printf(writer->emitter->arena, "%s%s = %s;\n", type, name, text_of(writer, argument))
               : "";
}

static bool binds_tightly(const Expression *expression)
{
    return g_strv_contains((const char *[]){"", "()", "[]", ".", "->", "call", NULL}, expression->operator);
}

static const char *input_lines(const Writer *writer)
{
    Arena *arena = writer->emitter->arena;
    const char *range = source_fresh_name(writer->emitter->definition, "range");
    const Expression *end = algorithm_argument(writer->call, ROLE_END);
    if (end)
        return arena_printf(arena, "%sconst long %s = %s - %s;\n",
                            keeping(writer, ROLE_BEGIN, "const auto ", writer->first), writer->turns,
                            binds_tightly(end) ? text_of(writer, end)
                                               : arena_printf(arena, "(%s)", text_of(writer, end)),
                            writer->first);
    return arena_printf(arena,
                        "%1$sconst auto %2$s = std::ranges::begin(%3$s);\n"
                        "const long %4$s = std::ranges::end(%3$s) - %2$s;\n",
                        keeping(writer, ROLE_RANGE, "auto &&", range), writer->first, range, writer->turns);
}

static const char *output_lines(const Writer *writer)
{
    if (!writer->call->appended)
        return keeping(writer, ROLE_OUTPUT, "const auto ", writer->output);
    return arena_printf(writer->emitter->arena,
                        "auto &%1$s = %2$s;\n%1$s.resize(%1$s.size() + %3$s);\n"
                        "const auto %4$s = %1$s.end() - %3$s;\n",
                        source_fresh_name(writer->emitter->definition, "grown"),
                        text_of(writer, writer->call->appended), writer->turns, writer->output);
}

/* The output comes last, since the other arguments may look at a vector that grows. */
static const char *argument_lines(const Writer *writer)
{
    return arena_printf(writer->emitter->arena, "%s%s%s%s", input_lines(writer),
                        keeping(writer, ROLE_SECOND, "const auto ", writer->second),
                        keeping(writer, ROLE_FUNCTION, writer->call->calls_pointer ? "const auto " : "auto ",
                                writer->function),
                        output_lines(writer));
}

/* The algorithms of std::ranges also take pointers to members. */
static const char *applied_to(const Writer *writer, const char *arguments)
{
    Emitter *emitter = writer->emitter;
    if (!writer->call->form->is_of_ranges)
        return arena_printf(emitter->arena, "%s(%s)", writer->function, arguments);
    edits_include(emitter->edits, emitter->file, emitter->definition->span.begin, "functional");
    return arena_printf(emitter->arena, "std::invoke(%s%s%s)", writer->function, *arguments ? ", " : "",
                        arguments);
}

/* Without its semicolon. */
static const char *step_of(const Writer *writer)
{
    Arena *arena = writer->emitter->arena;
    const AlgorithmCall *call = writer->call;
    const char *element = arena_printf(arena, "%s[%s]", writer->first, writer->turn);
    if (algorithm_argument(call, ROLE_SECOND))
        element = arena_printf(arena, "%s, %s[%s]", element, writer->second, writer->turn);
    switch (call->form->kind) {
    case ALGORITHM_TRANSFORM:
        return arena_printf(arena, "%s[%s] = %s", writer->output, writer->turn, applied_to(writer, element));
    case ALGORITHM_GENERATE:
        return arena_printf(arena, "%s = %s", element, applied_to(writer, ""));
    case ALGORITHM_COUNT_IF:
        return arena_printf(arena, "%s += %s ? 1 : 0", call->total, applied_to(writer, element));
    case ALGORITHM_ACCUMULATE:
        if (!algorithm_argument(call, ROLE_FUNCTION))
            return arena_printf(arena, "%1$s = %1$s + %2$s", call->total, element);
        return arena_printf(
            arena, "%s = %s", call->total,
            applied_to(writer, arena_printf(arena, call->moves_total ? "std::move(%s), %s" : "%s, %s",
                                            call->total, element)));
    default:
        return arena_printf(arena, "%s%s", call->drops_result ? "(void)" : "", applied_to(writer, element));
    }
}

static const char *loop_lines(const Writer *writer, const char *clause)
{
    Emitter *emitter = writer->emitter;
    const char *schedule =
        emitter->purpose == EMIT_RACE_CHECK ? "static, 1" : choice_setting(emitter->choice, "schedule");
    return arena_printf(
        emitter->arena, "%1$s#pragma omp parallel for%2$s%3$s\nfor (long %4$s = 0; %4$s < %5$s; %4$s++)\n",
        emit_assumptions(emitter), clause,
        g_str_equal(schedule, "static") ? "" : arena_printf(emitter->arena, " schedule(%s)", schedule),
        writer->turn, writer->turns);
}

/* The loop goes before the statement, which then takes its result. */
static const char *write_fold(const Writer *writer, Wrapper *wrapper)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = emitter->arena;
    const AlgorithmCall *call = writer->call;
    const char *clause = arena_printf(arena, " reduction(%s:%s)", emit_combiner(call->combiner), call->total);
    const char *lines = arena_printf(arena, "%s%s%s%s;\n", argument_lines(writer), loop_lines(writer, clause),
                                     emitter->definition->indent_step, step_of(writer));
    bool declares = call->statement->kind == SYNTAX_DECLARATION;
    if (!declares)
        wrapper_block(wrapper);
    wrapper_before(wrapper, "%s%s",
                   call->form->kind == ALGORITHM_COUNT_IF ? arena_printf(arena, "long %s = 0;\n", call->total)
                                                          : keeping(writer, ROLE_START, "auto ", call->total),
                   declares ? text_block(emitter, "", lines) : lines);
    return call->result_is_passed ? source_as_temporary(emitter->definition, call->total) : call->total;
}

static const char *write_map(const Writer *writer, Wrapper *wrapper)
{
    Emitter *emitter = writer->emitter;
    wrapper_block(wrapper);
    wrapper_before(wrapper, "%s", argument_lines(writer));
    const char *test = emit_guard_test(
        emitter, wrapper,
        emitter->suggestion->guards->len ? arena_printf(emitter->arena, "%s > 1", writer->turns) : NULL);
    wrapper_nest(wrapper, loop_lines(writer, *test ? arena_printf(emitter->arena, " if (%s)", test) : ""),
                 "");
    return step_of(writer);
}

void emit_algorithm(Emitter *emitter)
{
    const Definition *definition = emitter->definition;
    const AlgorithmCall *call = emitter->suggestion->detail;
    Writer writer = {emitter,
                     call,
                     source_fresh_name(definition, "turn"),
                     source_fresh_name(definition, "turns"),
                     source_fresh_name(definition, "elements"),
                     source_fresh_name(definition, "partners"),
                     source_fresh_name(definition, "outcomes"),
                     source_fresh_name(definition, "operation")};
    Wrapper *wrapper = wrapper_around(emitter, call->statement, call->statement);
    edits_replace(emitter->edits, emitter->file, call->call->span,
                  call->total ? write_fold(&writer, wrapper) : write_map(&writer, wrapper));
    wrapper_finish(wrapper, NULL);
}
