#include "emit/carry.h"

#include "emit/header.h"
#include "emit/text.h"
#include "routine/threads.h"
#include "source/scan.h"

/* In these lines, "$name" is a fresh name. `before` and a thread's `declares` are declarations, and come
 * first. */
typedef struct {
    Carry carry;
    const char *header;
    const char *before, *prepares, *declares, *begins, *ends, *after;
} CarryLines;

/* A team's threads may keep a mode, since every later region that depends on it sets it too. They may not
 * keep a locale, which the program can free. */
static const CarryLines carry_lines[] = {
    {CARRY_MODE, "fenv.h", .before = "fenv_t $fp_mode;\nint $has_fp_mode = fegetenv(&$fp_mode) == 0;\n",
     .begins = "if ($has_fp_mode)\n\tfesetenv(&$fp_mode);\n"},
    {CARRY_MXCSR, NULL, .before = "unsigned $mxcsr = __builtin_ia32_stmxcsr();\n",
     .begins = "__builtin_ia32_ldmxcsr($mxcsr);\n"},
    {CARRY_FLAGS, "fenv.h",
     .before = "int $fp_flags = 0, $fp_unset = FE_ALL_EXCEPT & ~fetestexcept(FE_ALL_EXCEPT);\n",
     .begins = "feclearexcept($fp_unset);\n",
     .ends = "#pragma omp atomic\n$fp_flags |= fetestexcept(FE_ALL_EXCEPT);\n",
     .after = "feraiseexcept($fp_flags & $fp_unset);\n"},
    {CARRY_LOCALE, "locale.h", .before = "locale_t $team_locale = uselocale((locale_t)0);\n",
     .declares = "locale_t $own_locale = uselocale($team_locale);\n", .ends = "uselocale($own_locale);\n"},
    {CARRY_MASK, "signal.h",
     .before =
         "/* The threads outlive the loop, and must not take a signal that the program blocks later. */\n"
         "sigset_t $own_mask, $sent_signals;\n",
     .prepares = "sigprocmask(SIG_BLOCK, NULL, &$own_mask);\nsigfillset(&$sent_signals);\n"
                 "sigdelset(&$sent_signals, SIGSEGV);\nsigdelset(&$sent_signals, SIGBUS);\n"
                 "sigdelset(&$sent_signals, SIGFPE);\nsigdelset(&$sent_signals, SIGILL);\n"
                 "sigdelset(&$sent_signals, SIGPIPE);\nsigdelset(&$sent_signals, SIGXFSZ);\n",
     .ends = "sigprocmask(SIG_BLOCK, &$sent_signals, NULL);\n",
     .after = "sigprocmask(SIG_SETMASK, &$own_mask, NULL);\n"},
    {CARRY_ERRNO, "errno.h", .before = "int $last_errno = errno;\nlong $errno_turn = -1;\n",
     .after = "errno = $last_errno;\n"},
};

/* These go once into a file, whichever of its functions need them. */
static const char fork_watch[] =
    "#ifndef CUTASK_WATCHES_FORKS\n#define CUTASK_WATCHES_FORKS\n#include <pthread.h>\n"
    "/* The child of a fork has none of its parent's threads, so it works alone. */\n"
    "static int cutask_is_child;\n"
    "static void cutask_note_child(void) { cutask_is_child = 1; }\n"
    "__attribute__((constructor)) static void cutask_watch_forks(void)\n"
    "{\n\tpthread_atfork(NULL, NULL, cutask_note_child);\n}\n#endif\n";
static const char stack_test[] =
    "#ifndef CUTASK_TESTS_STACKS\n#define CUTASK_TESTS_STACKS\n"
    "#include <pthread.h>\n"
    "#ifndef __USE_GNU\nint pthread_getattr_np(pthread_t, pthread_attr_t *);\n#endif\n"
    "/* Whether OpenMP's threads have so much stack. OMP_STACKSIZE sets it. */\n"
    "static __inline__ __attribute__((unused)) int cutask_has_stack(size_t needed_megabytes)\n"
    "{\n\tpthread_t first_thread = pthread_self();\n\tint lacks_stack = 0;\n"
    "\t#pragma omp parallel reduction(|:lacks_stack)\n\tif (!pthread_equal(pthread_self(), first_thread)) {\n"
    "\t\tpthread_attr_t own_attributes;\n\t\tsize_t stack_bytes = 0;\n"
    "\t\tif (pthread_getattr_np(pthread_self(), &own_attributes) == 0) {\n"
    "\t\t\tpthread_attr_getstacksize(&own_attributes, &stack_bytes);\n"
    "\t\t\tpthread_attr_destroy(&own_attributes);\n\t\t}\n"
    "\t\tlacks_stack = (stack_bytes >> 20) < needed_megabytes;\n\t}\n\treturn !lacks_stack;\n}\n#endif\n";

/* Puts in the fresh names, and the file's own step of indentation. */
static const char *carry_fill(Emitter *emitter, const char *lines)
{
    GString *text = arena_text(emitter->arena);
    for (const char *at = lines ? lines : ""; *at; at++) {
        int length = *at == '$' ? (int)strspn(at + 1, "abcdefghijklmnopqrstuvwxyz_") : 0;
        if (length)
            g_string_append(text, source_fresh_name(emitter->definition,
                                                    arena_printf(emitter->arena, "%.*s", length, at + 1)));
        else if (*at == '\t')
            g_string_append(text, emitter->definition->indent_step);
        else
            g_string_append_c(text, *at);
        at += length;
    }
    return text->str;
}

static const char *carry_append(Emitter *emitter, const char *text, const char *lines)
{
    return arena_printf(emitter->arena, "%s%s", text, carry_fill(emitter, lines));
}

void emit_carries(Emitter *emitter, const LoopPlan *plan, SharingText *text)
{
    for (const CarryLines *row = carry_lines; row < carry_lines + G_N_ELEMENTS(carry_lines); row++) {
        if (!(plan->carries & row->carry))
            continue;
        if (row->header)
            edits_include(emitter->edits, emitter->file, emitter->definition->span.begin, row->header);
        text->before = arena_printf(emitter->arena, "%s%s", carry_fill(emitter, row->before),
                                    carry_append(emitter, text->before, row->prepares));
        text->thread_begin = arena_printf(emitter->arena, "%s%s", carry_fill(emitter, row->declares),
                                          carry_append(emitter, text->thread_begin, row->begins));
        text->thread_end = carry_append(emitter, text->thread_end, row->ends);
        text->after = carry_append(emitter, text->after, row->after);
    }
}

void emit_prelude(Emitter *emitter, const char *lines)
{
    IncludeSpot spot = scan_include_spot(emitter->file, emitter->definition->span.begin, "<>");
    (spot.after_directive ? edits_lines_after_once : edits_lines_before_once)(
        emitter->edits, emitter->file, spot.offset, "", carry_fill(emitter, lines));
}

/* A child must not start the team that tests the stacks. */
const char *emit_carries_test(Emitter *emitter, const LoopPlan *plan)
{
    g_autoptr(GPtrArray) terms = g_ptr_array_new();
    if (plan->carries & CARRY_FORK) {
        emit_prelude(emitter, fork_watch);
        g_ptr_array_add(terms, "!cutask_is_child");
    }
    if (plan->carries & CARRY_STACK) {
        emit_prelude(emitter, stack_test);
        g_ptr_array_add(terms, arena_printf(emitter->arena, "cutask_has_stack(%" G_GINT64_FORMAT ")",
                                            (plan->needed_stack >> 20) + 1));
    }
    return terms->len ? arena_join(emitter->arena, " && ", terms) : NULL;
}

/* Of two stages of one item, the later one decides. */
static const char *carry_note_errno(Emitter *emitter, const char *turn)
{
    return carry_fill(emitter, arena_printf(emitter->arena,
                                            "if (errno) {\n\tint $own_errno = errno;\n\t%s"
                                            "\tif (%s >= $errno_turn) {\n\t\t$errno_turn = %s;\n"
                                            "\t\t$last_errno = $own_errno;\n\t}\n}\n",
                                            emit_critical(emitter), turn, turn));
}

/* The last iteration that sets errno decides. It notes its turn first, since the body may hide the counter.
 */
Wrapper *emit_carries_inside(Emitter *emitter, const LoopPlan *plan, Wrapper *body, const char *turn)
{
    const Header *header = plan->header;
    if (!(plan->carries & CARRY_ERRNO))
        return body;
    body = body ? body : wrapper_inside(emitter, header->body);
    if (header->canonical) {
        turn = source_fresh_name(emitter->definition, "this_turn");
        wrapper_before(body, "long %s = %s;\n", turn, emit_header_turn(emitter->arena, header));
    }
    wrapper_before(body, "errno = 0;\n");
    wrapper_after(body, "%s", carry_note_errno(emitter, turn));
    if (source_jump(header->body, SYNTAX_CONTINUE))
        wrapper_nest(body, "do {\n", "} while (0);\n");
    return body;
}

/* ---- Pipelines ---- */

static const char *carry_item(Emitter *emitter, const char *offset)
{
    return arena_printf(emitter->arena, "%s%s%s", carry_fill(emitter, "$this_turn"), offset ? " + " : "",
                        offset ? offset : "");
}

static bool carry_hands_back(const PipelinePlan *plan)
{
    return plan->carries & CARRY_STAGE_ERRNO;
}

const char *carry_in_stage(Emitter *emitter, const PipelinePlan *plan, const char *statement,
                           const char *offset, GPtrArray *carried)
{
    const char *note = "";
    edits_include(emitter->edits, emitter->file, emitter->definition->span.begin, "errno.h");
    if (carry_hands_back(plan)) {
        note = carry_note_errno(emitter, carry_item(emitter, offset));
        g_ptr_array_add(carried, (char *)carry_item(emitter, NULL));
    }
    return arena_printf(emitter->arena, "%s%s%s%s%s", carry_fill(emitter, "int $kept_errno = errno;\n"),
                        *note ? "errno = 0;\n" : "", statement, note,
                        carry_fill(emitter, "errno = $kept_errno;\n"));
}

const char *carry_in_first_stage(Emitter *emitter, const PipelinePlan *plan, const char *offset)
{
    if (!carry_hands_back(plan) || !((const StagePlan *)plan->stages->pdata[0])->sets_errno)
        return "";
    return arena_printf(emitter->arena, "%serrno = 0;\n",
                        carry_note_errno(emitter, carry_item(emitter, offset)));
}

const char *carry_after_tasks(Emitter *emitter, const PipelinePlan *plan, const char *count)
{
    return carry_hands_back(plan)
               ? arena_printf(emitter->arena, "%s += %s;\n", carry_item(emitter, NULL), count)
               : "";
}

const char *carry_around_items(Emitter *emitter, const PipelinePlan *plan, const char *loop)
{
    if (!*carry_in_first_stage(emitter, plan, NULL))
        return loop;
    return text_block(emitter, "",
                      arena_printf(emitter->arena, "errno = 0;\n%s%s", loop,
                                   carry_note_errno(emitter, carry_item(emitter, NULL))));
}

const char *carry_around_pipeline(Emitter *emitter, const PipelinePlan *plan, const char *statement)
{
    if (!carry_hands_back(plan))
        return statement;
    edits_include(emitter->edits, emitter->file, emitter->definition->span.begin, "errno.h");
    return text_block(
        emitter, "",
        arena_printf(
            emitter->arena, "%s%s%s",
            carry_fill(emitter, "int $last_errno = errno;\nlong $errno_turn = -1, $this_turn = 0;\n"),
            statement, carry_fill(emitter, "errno = $last_errno;\n")));
}
