#include "emit/rare_output.h"

#include "base/each.h"
#include "emit/carry.h"

/* The variable is weak, so that all units share it. */
static const char waiting[] =
    "#ifndef CUTASK_TURN\n"
    "#define CUTASK_TURN\n"
    "/* One thread's block of a loop whose output keeps its order. */\n"
    "typedef struct cutask_turn {\n"
    "\tlong first_number, ended_count;\n"
    "\tstruct cutask_turn *next_turn, **all_turns;\n"
    "} cutask_turn;\n"
    "extern __thread cutask_turn *cutask_own_turn;\n"
    "__attribute__((weak)) __thread cutask_turn *cutask_own_turn;\n"
    "extern int cutask_yield(void) __asm__(\"sched_yield\");\n"
    "/* Inside such a loop, waits until all earlier iterations have ended. */\n"
    "static __attribute__((unused, noinline, cold))\n"
    "void cutask_await_turn(void)\n"
    "{\n"
    "\tconst cutask_turn *own_turn = cutask_own_turn, *one_turn;\n"
    "\twhile (own_turn) {\n"
    "\t\tlong open_count = own_turn->first_number;\n"
    "\t\tfor (one_turn = *own_turn->all_turns; one_turn; one_turn = one_turn->next_turn) {\n"
    "\t\t\tlong ended_count = __atomic_load_n(&one_turn->ended_count, __ATOMIC_ACQUIRE);\n"
    "\t\t\tif (ended_count && one_turn->first_number < own_turn->first_number)\n"
    "\t\t\t\topen_count -= ended_count;\n"
    "\t\t}\n"
    "\t\tif (!open_count)\n"
    "\t\t\treturn;\n"
    "\t\tcutask_yield();\n"
    "\t}\n"
    "}\n"
    "#endif\n";

static const char joining[] = "#ifndef CUTASK_JOIN_TURNS\n"
                              "#define CUTASK_JOIN_TURNS\n"
                              "static __attribute__((unused, noinline))\n"
                              "void cutask_join_turns(cutask_turn **all_turns, cutask_turn *own_turn)\n"
                              "{\n"
                              "\town_turn->all_turns = all_turns;\n"
                              "\t#pragma omp critical(cutask_turns)\n"
                              "\t{\n"
                              "\t\town_turn->next_turn = *all_turns;\n"
                              "\t\t*all_turns = own_turn;\n"
                              "\t}\n"
                              "\t#pragma omp barrier\n"
                              "\tcutask_own_turn = own_turn;\n"
                              "}\n"
                              "#endif\n";

static void write_wait(const Emitter *emitter, const Syntax *statement)
{
    Emitter callee = *emitter;
    callee.definition = statement->definition;
    callee.file = statement->definition->file;
    emit_prelude(&callee, waiting);
    if (statement->parent->kind == SYNTAX_BLOCK)
        edits_directive_once(emitter->edits, callee.file, statement->span, "cutask_await_turn();\n");
    else
        edits_enclose_once(emitter->edits, callee.file, statement->span, "{ cutask_await_turn(); ", " }");
}

/* The loop's barrier keeps each thread's record alive for as long as another can read it. */
Wrapper *emit_rare_output(Emitter *emitter, const LoopPlan *plan, SharingText *text, Wrapper *body,
                          const char *turn)
{
    Arena *arena = emitter->arena;
    if (!plan->sharing->waits)
        return body;
    const char *all = source_fresh_name(emitter->definition, "all_turns"),
               *own = source_fresh_name(emitter->definition, "own_turn");
    emit_prelude(emitter, waiting);
    emit_prelude(emitter, joining);
    EACH (Syntax, statement, plan->sharing->waits)
        write_wait(emitter, statement);
    text->before = arena_printf(arena, "cutask_turn *%s = 0;\n%s", all, text->before);
    text->thread_begin =
        arena_printf(arena, "cutask_turn %1$s = {0, 0, 0, 0};\n%2$scutask_join_turns(&%3$s, &%1$s);\n", own,
                     text->thread_begin, all);
    text->thread_end = arena_printf(arena, "cutask_own_turn = 0;\n%s", text->thread_end);
    body = body ? body : wrapper_inside(emitter, plan->header->body);
    wrapper_before(body, "if (!%1$s.ended_count)\n%2$s%1$s.first_number = %3$s;\n", own,
                   emitter->definition->indent_step, turn);
    wrapper_after(body, "__atomic_store_n(&%1$s.ended_count, %1$s.ended_count + 1, __ATOMIC_RELEASE);\n",
                  own);
    if (source_jump(plan->header->body, SYNTAX_CONTINUE))
        wrapper_nest(body, "do {\n", "} while (0);\n");
    return body;
}
