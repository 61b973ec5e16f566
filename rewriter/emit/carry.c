#include "emit/carry.h"

#include "emit/header.h"
#include "routine/threads.h"

/* In these lines, "$name" is a fresh name. A thread's `declares` come before all others, and `ends` after. */
typedef struct {
    Carry carry;
    const char *header;
    const char *before, *declares, *begins, *ends, *after;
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
    {CARRY_ERRNO, "errno.h", .before = "int $last_errno = errno;\nlong $errno_turn = -1;\n",
     .after = "errno = $last_errno;\n"},
};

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
        text->before = carry_append(emitter, text->before, row->before);
        text->thread_begin = arena_printf(emitter->arena, "%s%s", carry_fill(emitter, row->declares),
                                          carry_append(emitter, text->thread_begin, row->begins));
        text->thread_end = carry_append(emitter, text->thread_end, row->ends);
        text->after = carry_append(emitter, text->after, row->after);
    }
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
    wrapper_after(body, "%s",
                  carry_fill(emitter, arena_printf(emitter->arena,
                                                   "if (errno) {\n\tint $own_errno = errno;\n\t%s"
                                                   "\tif (%s > $errno_turn) {\n\t\t$errno_turn = %s;\n"
                                                   "\t\t$last_errno = $own_errno;\n\t}\n}\n",
                                                   emit_critical(emitter), turn, turn)));
    if (source_jump(header->body, SYNTAX_CONTINUE))
        wrapper_nest(body, "do {\n", "} while (0);\n");
    return body;
}
