/* The calls that change or read the state of one thread, and the code that each keeps on that thread.
 *
 * A team's threads start at the first parallel region and then stay. They inherit the floating-point mode and
 * the signal mask of that moment, and see no later change. So such a call is harmless in two ways: if no
 * region runs before it, or if no region that depends on the state runs after it. Regions are judged one by
 * one, so the way is chosen here, once for each call. A fork is alike, since a child has none of its parent's
 * team. */
#include "routine/threads.h"

#include "base/each.h"
#include "routine/operands.h"

#include <signal.h>

/* A call belongs to the start-up if so many times more work comes after it than before. */
enum { START_UP_RATIO = 20 };

typedef enum {
    SETS_INHERITED, /* either way will do */
    SETS_OWN,       /* new threads do not inherit it */
    NEEDS_PAST,     /* it concerns the threads that have run so far */
    FORKS,
    TELLS, /* it only tells of the thread */
} Kind;

typedef struct {
    const char *symbol;
    Kind kind;
    Concern concern;
    const char *effect;
    unsigned carry;
    bool (*counts)(const Stmt *call); /* NULL if every call does */
} ThreadCall;

static bool is_constant(const Stmt *call, int index, gint64 value)
{
    const Operand *argument = index < call->operand_count ? operand_source(&call->operands[index]) : NULL;
    return argument && argument->kind == OPERAND_INTEGER && argument->integer == value;
}

static bool gives_first(const Stmt *call)
{
    return !is_constant(call, 0, 0);
}

static bool gives_second(const Stmt *call)
{
    return !is_constant(call, 1, 0);
}

static bool may_block(const Stmt *call)
{
    return gives_second(call) && !is_constant(call, 0, SIG_UNBLOCK);
}

static bool uses_any(const Stmt *stmt, GHashTable *values)
{
    for (int i = 0; i < stmt->operand_count; i++)
        if (stmt->operands[i].kind == OPERAND_VALUE && g_hash_table_contains(values, stmt->operands[i].value))
            return true;
    return false;
}

/* MXCSR holds the mode and the flags. To change the mode, code reads it and only writes it back. */
static bool looks_at_result(const Stmt *call)
{
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    if (!call->result || call->result->kind != OPERAND_VALUE)
        return call->result != NULL;
    g_hash_table_add(values, (void *)call->result->value);
    for (guint known = 0; known < g_hash_table_size(values);) {
        known = g_hash_table_size(values);
        EACH (Stmt, stmt, call->block->function->stmts) {
            if (!uses_any(stmt, values) || stmt_calls(stmt, "ia32_ldmxcsr") ||
                g_strcmp0(stmt->callee_name, "_mm_setcsr") == 0)
                continue;
            if (stmt->callee || !stmt->result || stmt->result->kind != OPERAND_VALUE)
                return true;
            g_hash_table_add(values, (void *)stmt->result->value);
        }
    }
    return false;
}

#define MODE SETS_INHERITED, CONCERNS_REALS, "sets the floating-point mode of its own thread alone"
#define FLAGS NEEDS_PAST, CONCERNS_REALS, "sees the floating-point exceptions of its own thread alone"
#define LOCALE(kind) kind, CONCERNS_LOCALE, "changes the locale, and running threads do not follow"
#define MASK NEEDS_PAST, CONCERNS_ALL, "blocks signals in its own thread alone"
#define FORK FORKS, CONCERNS_ALL, "makes a child that has none of its parent's threads"
#define IDENTITY TELLS, CONCERNS_ALL, NULL, 0, NULL

/* glibc keeps the tables of <ctype.h> for each thread, and setlocale renews only those of its caller. */
static const ThreadCall thread_calls[] = {
    {"fesetround", MODE, CARRY_MODE, NULL},
    {"fesetenv", MODE, CARRY_MODE, NULL},
    {"feupdateenv", MODE, CARRY_MODE, NULL},
    {"feholdexcept", MODE, CARRY_MODE, NULL},
    {"fesetmode", MODE, CARRY_MODE, NULL},
    {"feenableexcept", MODE, CARRY_MODE, NULL},
    {"fedisableexcept", MODE, CARRY_MODE, NULL},
    {"ia32_ldmxcsr", MODE, CARRY_MXCSR, NULL},
    {"aarch64_set_fpcr", MODE, 0, NULL},
    {"aarch64_set_fpcr64", MODE, 0, NULL},
    {"fetestexcept", FLAGS, CARRY_FLAGS, NULL},
    {"fegetexceptflag", FLAGS, CARRY_FLAGS, NULL},
    {"aarch64_get_fpsr", FLAGS, 0, NULL},
    {"ia32_stmxcsr", FLAGS, 0, looks_at_result},
    {"setlocale", LOCALE(SETS_INHERITED), 0, gives_second},
    {"_ZNSt6locale6globalERKS_", LOCALE(SETS_INHERITED), 0, NULL}, /* std::locale::global */
    {"uselocale", LOCALE(SETS_OWN), CARRY_LOCALE, gives_first},
    {"sigprocmask", MASK, CARRY_MASK, may_block},
    {"pthread_sigmask", MASK, CARRY_MASK, may_block},
    {"sigblock", MASK, 0, NULL},
    {"sigsetmask", MASK, 0, NULL},
    {"sighold", MASK, 0, NULL},
    {"fork", FORK, CARRY_FORK, NULL},
    {"_Fork", FORK, 0, NULL},
    {"forkpty", FORK, CARRY_FORK, NULL},
    {"daemon", FORK, CARRY_FORK, NULL},
    {"pthread_self", IDENTITY},
    {"thrd_current", IDENTITY},
    {"thread_pointer", IDENTITY},
    {"__h_errno_location", IDENTITY},
    {"__res_state", IDENTITY},
};

void threads_add_names(Concern concern, GPtrArray *names)
{
    static const char *const wrappers[] = {"_mm_setcsr",
                                           "_MM_SET_FLUSH_ZERO_MODE",
                                           "_MM_SET_DENORMALS_ZERO_MODE",
                                           "_MM_SET_ROUNDING_MODE",
                                           "_MM_SET_EXCEPTION_MASK",
                                           "_FPU_SETCW"};
    for (size_t i = 0; i < G_N_ELEMENTS(thread_calls); i++)
        if (thread_calls[i].kind != TELLS && thread_calls[i].concern == concern)
            g_ptr_array_add(names, (char *)thread_calls[i].symbol);
    for (size_t i = 0; concern == CONCERNS_REALS && i < G_N_ELEMENTS(wrappers); i++)
        g_ptr_array_add(names, (char *)wrappers[i]);
}

static const ThreadCall *thread_call_of(const Stmt *call)
{
    if (!call->callee || (call->callee->function && !function_is_system(call->callee->function)))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(thread_calls); i++)
        if (stmt_calls(call, thread_calls[i].symbol))
            return &thread_calls[i];
    return NULL;
}

bool threads_bind_call(const Stmt *call)
{
    return thread_call_of(call) != NULL;
}

/* Stmt: the calls in the user's code that lead to a call in a system header, as _mm_setcsr does. */
static GPtrArray *users_calls(Arena *arena, const Stmt *call)
{
    GPtrArray *calls = arena_list(arena);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, (Stmt *)call);
    EACH (Stmt, stmt, pending) {
        const Function *function = stmt->block->function;
        if (!function_is_system(function) || function->address_taken)
            g_ptr_array_add(calls, stmt);
        else
            EACH (Stmt, caller, function->callers)
                array_add_once(pending, caller);
    }
    return calls;
}

/* The profile does not show where directives that the program has already would start a team. */
static bool has_own_team(const Program *program)
{
    EACH (Unit, unit, program->units)
        EACH (char, flag, unit->flags)
            if (strcmp(flag, "-fopenmp") == 0 || strstr(flag, "_OPENMP="))
                return true;
    return false;
}

/* The signals that a thread draws on itself. A team must have the first thread's mask for these, so it cannot
 * block them for good. emit/carry.c spares the same. */
static bool may_name_own_signal(const Program *program)
{
    static const int own[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGPIPE, SIGXFSZ};
    EACH (Function, function, program->functions)
        EACH (Stmt, stmt, function->stmts) {
            bool adds = stmt_calls(stmt, "sigaddset") && stmt->operand_count == 2;
            bool names = stmt_calls(stmt, "sigfillset") ||
                         (adds && operand_source(&stmt->operands[1])->kind != OPERAND_INTEGER);
            for (size_t i = 0; adds && i < G_N_ELEMENTS(own); i++)
                names |= is_constant(stmt, 1, own[i]);
            if (names)
                return true;
        }
    return false;
}

static ThreadRule *thread_rule_new(Arena *arena, const Program *program, const Stmt *call,
                                   const ThreadCall *row)
{
    ThreadRule *rule = ARENA_NEW(arena, ThreadRule);
    const Succession *before = succession_of(arena, program, call, SUCCESSION_BEFORE);
    *rule = (ThreadRule){call, row->effect, before, true, row->concern, row->carry};
    if (row->carry == CARRY_MASK && may_name_own_signal(program))
        rule->carry = 0;
    if (row->kind == NEEDS_PAST)
        return rule;
    const Succession *after =
        succession_of(arena, program, call, row->kind == FORKS ? SUCCESSION_AFTER_ZERO : SUCCESSION_AFTER);
    /* The runs do not follow a branch that they never took, so the whole program stands for it. */
    double later = row->kind == FORKS ? succession_work(after) : program->work;
    if (row->kind != SETS_OWN && !has_own_team(program) && succession_work(before) * START_UP_RATIO < later)
        *rule = (ThreadRule){call, row->effect, before, true, CONCERNS_ALL, 0};
    else
        *rule = (ThreadRule){call, row->effect, after, false, row->concern, row->carry};
    return rule;
}

static void thread_rules_add(Arena *arena, const Program *program, const Stmt *stmt, GPtrArray *rules)
{
    const ThreadCall *row = thread_call_of(stmt);
    if (!row || row->kind == TELLS)
        return;
    EACH (Stmt, call, users_calls(arena, stmt))
        if (!row->counts || row->counts(call))
            g_ptr_array_add(rules, thread_rule_new(arena, program, call, row));
}

/* ---- Signal handlers that jump ---- */

static bool calls_any(const Stmt *stmt, const char *const *symbols)
{
    while (*symbols && !stmt_calls(stmt, *symbols))
        symbols++;
    return *symbols != NULL;
}

/* Stmt */
static GPtrArray *calls_of(Arena *arena, const Program *program, const char *const *symbols)
{
    GPtrArray *calls = arena_list(arena);
    EACH (Function, function, program->functions)
        EACH (Stmt, stmt, function->stmts)
            if (calls_any(stmt, symbols))
                g_ptr_array_add(calls, stmt);
    return calls;
}

/* A handler takes the signal's number first, or in old C nothing. */
static bool may_be_handler(const Function *function)
{
    const Variable *first = function->parameter_count ? function->variables->pdata[0] : NULL;
    return function->address_taken && function->stmts->len && !function_is_system(function) &&
           (!first || (first->type.kind == TYPE_SIGNED && first->type.bits == 32));
}

static bool has_handler_that_calls(Arena *arena, const Program *program, const char *const *symbols)
{
    const GPtrArray *jumps = calls_of(arena, program, symbols);
    EACH (Function, function, program->functions) {
        if (!jumps->len || !may_be_handler(function))
            continue;
        const Succession *code =
            succession_of(arena, program, function->stmts->pdata[0], SUCCESSION_OF_FUNCTION);
        EACH (Stmt, jump, jumps)
            if (succession_holds(code, jump))
                return true;
    }
    return false;
}

static void add_jump_rules(Arena *arena, const Program *program, const GPtrArray *calls, SuccessionKind kind,
                           GPtrArray *rules)
{
    EACH (Stmt, call, calls) {
        ThreadRule *rule = ARENA_NEW(arena, ThreadRule);
        *rule = (ThreadRule){call,
                             "a signal handler can then jump out of this code, and leave its threads behind",
                             succession_of(arena, program, call, kind),
                             false,
                             CONCERNS_ALL,
                             0};
        g_ptr_array_add(rules, rule);
    }
}

/* Such a jump can start at any instruction, and on any thread. Its target is valid until the function of the
 * setjmp returns. */
static void thread_rules_add_jumps(Arena *arena, const Program *program, GPtrArray *rules)
{
    static const char *const installs[] = {"signal", "__sysv_signal", "sysv_signal", "bsd_signal",
                                           "sigset", "sigaction",     NULL};
    static const char *const marks[] = {"setjmp",      "_setjmp",      "sigsetjmp",
                                        "__sigsetjmp", "setjmp_setup", NULL};
    static const char *const jumps[] = {"longjmp", "_longjmp", "siglongjmp", "__longjmp_chk", NULL};
    static const char *const others[] = {"__cxa_throw", "setcontext", "swapcontext", NULL};
    const GPtrArray *installers = calls_of(arena, program, installs);
    if (!installers->len)
        return;
    if (has_handler_that_calls(arena, program, jumps))
        add_jump_rules(arena, program, calls_of(arena, program, marks), SUCCESSION_UNTIL_RETURN, rules);
    if (has_handler_that_calls(arena, program, others))
        add_jump_rules(arena, program, installers, SUCCESSION_AFTER, rules);
}

GPtrArray *thread_rules_of(Arena *arena, const Program *program)
{
    GPtrArray *rules = arena_list(arena);
    EACH (Function, function, program->functions)
        EACH (Stmt, stmt, function->stmts)
            thread_rules_add(arena, program, stmt, rules);
    thread_rules_add_jumps(arena, program, rules);
    return rules;
}
