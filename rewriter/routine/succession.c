/* Walks from a statement to the end of its function, and on from each call of that function. A function that
 * is called on the way counts as a whole. */
#include "routine/succession.h"

#include "base/each.h"
#include "routine/operands.h"

struct Succession {
    const Program *program;
    const Stmt *zero; /* the call whose result is 0; or NULL */
    bool forward;
    bool stays;          /* in the function where it starts, and below */
    bool is_all;         /* the walk came to callers that are not in sight */
    GHashTable *stmts;   /* Stmt: those that the walk passed itself */
    GHashTable *entered; /* Function: called on the way */
    GHashTable *left;    /* Function: its callers have been walked */
    double work;         /* of `stmts` */
    double heaviest;     /* the work of an entered function with loops, on all its call paths */
};

static void succession_walk(Succession *succession, const Stmt *from);
static void succession_enter(Succession *succession, const Function *function);

/* The function that a call hands to code without a body, as argument `index`; or NULL. */
static const Function *handed_on(const Stmt *call, int index)
{
    return call->callee && !call->callee->function ? operand_source(&call->operands[index])->function : NULL;
}

static bool may_call_any(const Stmt *call)
{
    const LibcFunction *library = stmt_library(call);
    return stmt_calls_pointer(call) ||
           (library && library->flags & LIBC_CALLS && library->callback < call->operand_count &&
            !handed_on(call, library->callback));
}

static bool may_call(const Stmt *call, const Function *function)
{
    for (int i = 0; i < call->operand_count; i++)
        if (handed_on(call, i) == function)
            return true;
    return may_call_any(call);
}

static void succession_enter_callees(Succession *succession, const Stmt *call)
{
    if (!call->callee)
        return;
    succession_enter(succession, call->callee->function);
    for (int i = 0; i < call->operand_count; i++)
        succession_enter(succession, handed_on(call, i));
    if (may_call_any(call) && g_hash_table_add(succession->entered, succession->program->taken))
        EACH (Operand, target, succession->program->taken)
            succession_enter(succession, target->function);
}

static void succession_enter(Succession *succession, const Function *function)
{
    if (!function || !g_hash_table_add(succession->entered, (void *)function))
        return;
    if (function->loops && function->loops->len)
        succession->heaviest = MAX(succession->heaviest, function->work);
    EACH (Stmt, stmt, function->stmts)
        succession_enter_callees(succession, stmt);
}

static bool is_main(const Function *function)
{
    return strcmp(function->symbol, "main") == 0;
}

/* A constructor, a destructor, or an entry of a library. */
static bool is_called_from_outside(const Function *function)
{
    return function->calls && !function->callers->len && !function->address_taken && !is_main(function);
}

/* What runs before main or after it. */
static void succession_enter_outskirts(Succession *succession)
{
    EACH (Function, function, succession->program->functions) {
        if (is_called_from_outside(function))
            succession_enter(succession, function);
        EACH (Stmt, stmt, function->stmts)
            if (succession->forward && (stmt_calls(stmt, "atexit") || stmt_calls(stmt, "__cxa_atexit")))
                succession_enter_callees(succession, stmt);
    }
}

static void succession_leave(Succession *succession, const Function *function)
{
    if (succession->stays || !g_hash_table_add(succession->left, (void *)function))
        return;
    succession->is_all |= is_called_from_outside(function);
    if (is_main(function))
        succession_enter_outskirts(succession);
    EACH (Stmt, call, function->callers)
        succession_walk(succession, call);
    if (!function->address_taken)
        return;
    EACH (Function, other, succession->program->functions)
        EACH (Stmt, call, other->stmts)
            if (may_call(call, function))
                succession_walk(succession, call);
}

static void succession_pass(Succession *succession, const Stmt *stmt)
{
    if (!g_hash_table_add(succession->stmts, (void *)stmt))
        return;
    succession->work += stmt->work;
    succession_enter_callees(succession, stmt);
    if (!succession->forward)
        return;
    const LibcFunction *library = stmt_library(stmt);
    unsigned flags = library && !(library->flags & LIBC_FLUSHES) ? library->flags : 0;
    if (flags & LIBC_JUMPS || stmt->kind == STMT_THROW)
        succession_leave(succession, stmt->block->function);
    if (flags & LIBC_STATUS)
        succession_enter_outskirts(succession);
}

/* Whether a branch on the result of the call rules out one of its successors. */
static bool succession_rules_out(const Succession *succession, const Block *block, guint successor)
{
    const Stmt *test = block->stmts->len ? block->stmts->pdata[block->stmts->len - 1] : NULL;
    if (!succession->zero || !test || test->kind != STMT_BRANCH || test->operand_count != 2 ||
        operand_definition(&test->operands[0]) != succession->zero ||
        test->operands[1].kind != OPERAND_INTEGER)
        return false;
    return operand_compare(test->code, 0, test->operands[1].integer) == (successor == 0 ? 0 : 1);
}

static void succession_follow(const Succession *succession, const Block *block, GPtrArray *pending)
{
    const GPtrArray *next = succession->forward ? block->successors : block->predecessors;
    for (guint i = 0; i < next->len; i++)
        if (!succession_rules_out(succession, block, i))
            g_ptr_array_add(pending, next->pdata[i]);
}

static void succession_walk(Succession *succession, const Stmt *from)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    EACH (Stmt, stmt, from->block->stmts)
        if (succession->forward ? stmt->id > from->id : stmt->id < from->id)
            succession_pass(succession, stmt);
    succession_follow(succession, from->block, pending);
    EACH (Block, block, pending) {
        if (!g_hash_table_add(seen, block))
            continue;
        EACH (Stmt, stmt, block->stmts)
            succession_pass(succession, stmt);
        if (block->id == (succession->forward ? 1 : 0))
            succession_leave(succession, block->function);
        succession_follow(succession, block, pending);
    }
}

const Succession *succession_of(Arena *arena, const Program *program, const Stmt *stmt, SuccessionKind kind)
{
    Succession *succession = ARENA_NEW(arena, Succession);
    *succession = (Succession){.program = program,
                               .zero = kind == SUCCESSION_AFTER_ZERO ? stmt : NULL,
                               .forward = kind != SUCCESSION_BEFORE,
                               .stays = kind == SUCCESSION_UNTIL_RETURN,
                               .stmts = arena_table(arena),
                               .entered = arena_table(arena),
                               .left = arena_table(arena)};
    if (kind == SUCCESSION_OF_FUNCTION)
        succession_enter(succession, stmt->block->function);
    else
        succession_walk(succession, stmt);
    return succession;
}

bool succession_holds(const Succession *succession, const Stmt *stmt)
{
    return succession->is_all || g_hash_table_contains(succession->stmts, stmt) ||
           g_hash_table_contains(succession->entered, stmt->block->function);
}

double succession_work(const Succession *succession)
{
    return succession->is_all ? succession->program->work : MAX(succession->work, succession->heaviest);
}
