/* A value of errno lives until the program assigns another, or until a call fails. A call that succeeds may
 * leave it as it is. So the walk goes past every call, and only leaves out the branch that handles a call's
 * failure, as in `if (!fopen(...)) perror(...)`. Each function has a summary, found by iteration. */
#include "routine/errno_flow.h"

#include "base/each.h"
#include "profile/profile.h"
#include "routine/exits.h"
#include "routine/format.h"
#include "routine/operands.h"
#include "routine/routine.h"

/* Of `!`, `&&` and `||` around the test of a result. */
enum { DEEPEST_TEST = 12 };

typedef struct {
    const Stmt *read; /* of the value at the entry */
    bool passes;      /* that value can be there at the return */
    bool can_fail;    /* it can set errno, and tell of that */
} ErrnoUse;

struct ErrnoFlow {
    GHashTable *summaries;    /* by Function */
    ErrnoUse of_pointer;      /* for a call through one */
    GPtrArray *pointer_calls; /* Stmt */
    GPtrArray *exit_handlers; /* Function */
    const Stmt *read_at_exit;
    bool asks_later;    /* the program can learn of a failure whose result it has dropped */
    unsigned direction; /* LIBC_INPUT or LIBC_OUTPUT, where the value is that of a stream's failure */
    ErrnoFlow *of_input, *of_output;
};

typedef struct {
    ErrnoFlow *flow;
    ErrnoScope scope;
    bool stays_inside; /* else the statements of the scope are passed over */
    GHashTable *calls; /* that it has passed */
    const Stmt *read;
    bool returns;
} Walk;

/* ---- Single statements ---- */

static bool is_errno(const Operand *operand)
{
    const Operand *pointer = operand && operand->kind == OPERAND_MEMORY ? operand->reference->pointer : NULL;
    const Stmt *definition = pointer ? operand_definition(pointer) : NULL;
    const LibcFunction *library = definition ? stmt_library(definition) : NULL;
    return library && library->flags & LIBC_RETURNS_ERRNO;
}

/* A function with a format that is not in the table, such as syslog or the program's own, may print %m too.
 */
static bool may_print_errno(const Stmt *call, const LibcFunction *library)
{
    const Function *body = call->callee->function;
    if (library ? !(library->flags & LIBC_PRINTS) : body && !body->is_variadic)
        return false;
    for (int i = 0; i < call->operand_count; i++) {
        const Reference *reference = operand_source(&call->operands[i])->reference;
        if (reference && reference->text && (!library || i == library->format) &&
            format_prints_errno(reference->text))
            return true;
    }
    return false;
}

/* Code in a system header, such as std::stoi, reads errno only to put it back. */
static bool reads(const Stmt *stmt)
{
    const LibcFunction *library = stmt_library(stmt);
    if (stmt->callee && ((library && library->uses & LIBC_USES_ERRNO) || may_print_errno(stmt, library)))
        return true;
    for (int i = 0; i < stmt->operand_count; i++)
        if (is_errno(&stmt->operands[i]))
            return !function_is_system(stmt->block->function);
    return false;
}

static bool returns_real(const Stmt *call)
{
    return call->result && type_may_be_real(call->result->type);
}

/* A failure whose result is dropped shows only in the stream, or in an errno that was cleared before. */
bool errno_flow_is_set_by(const ErrnoFlow *flow, const Stmt *call, const LibcFunction *library)
{
    bool has_stream = library->flags & (LIBC_INPUT | LIBC_OUTPUT);
    return library->flags & LIBC_SETS_ERRNO && !call->is_const &&
           (call->result || (has_stream ? flow->asks_later : !(library->flags & LIBC_PRINTS)));
}

/* Whether the call tells of an earlier failure on its stream, and sets nothing itself. */
static bool asks_stream(const Stmt *call)
{
    return stmt_calls(call, "ferror") || stmt_calls(call, "ferror_unlocked") ||
           (call->callee && call->callee->symbol &&
            g_str_has_prefix(call->callee->symbol, "_ZNKSt9basic_ios"));
}

/* Whether it can tell of the failure that has set the value. Output is no cause for an error of `stdin'. */
static bool asks_for_value(const ErrnoFlow *flow, const Stmt *call)
{
    if (!flow->direction || !asks_stream(call) || !call->operand_count)
        return false;
    const Stmt *load = operand_definition(&call->operands[0]);
    const Reference *reference =
        load && load->kind == STMT_ASSIGN && load->operand_count == 1 ? load->operands[0].reference : NULL;
    const char *stream = reference && reference->variable ? reference->variable->symbol : NULL;
    return g_strcmp0(stream, flow->direction == LIBC_OUTPUT ? "stdin" : "stdout") != 0;
}

static const ErrnoUse *use_of(const ErrnoFlow *flow, const Stmt *call)
{
    static const ErrnoUse of_library = {.passes = true};
    const ErrnoUse *summary =
        stmt_library(call) ? NULL : g_hash_table_lookup(flow->summaries, call->callee->function);
    return summary ? summary : stmt_calls_pointer(call) ? &flow->of_pointer : &of_library;
}

/* Whether the result of a call can tell that it has set errno. */
static bool can_fail(const ErrnoFlow *flow, const Stmt *call)
{
    if (!call->callee || !call->result || returns_real(call) || call->is_const || call->is_pure ||
        asks_for_value(flow, call))
        return false;
    const LibcFunction *library = stmt_library(call);
    if (library)
        return library->flags & (LIBC_SETS_ERRNO | LIBC_INPUT | LIBC_OUTPUT | LIBC_STORES_BLOCK);
    return use_of(flow, call)->can_fail || (!call->callee->function && !stmt_calls_pointer(call));
}

/* ---- Branches on a failure ---- */

/* When a test shows that a call has failed. */
typedef enum { FAILED_NEVER, FAILED_IF_TRUE, FAILED_IF_FALSE, FAILED_EITHER } Failed;

static Failed failed_opposite(Failed failed)
{
    return failed == FAILED_IF_TRUE ? FAILED_IF_FALSE : failed == FAILED_IF_FALSE ? FAILED_IF_TRUE : failed;
}

static bool is_same_place(const Reference *a, const Reference *b)
{
    bool is_same = a->variable == b->variable && a->size == b->size && a->step_count == b->step_count;
    for (int i = 0; is_same && i < a->step_count; i++)
        is_same = a->steps[i].offset == b->steps[i].offset;
    return is_same;
}

/* The call on this walk whose result an operand is, be it through a store just before; or NULL. */
static const Stmt *tested_call(const Walk *walk, const Operand *operand)
{
    const Stmt *definition = operand_definition(operand), *load = definition;
    if (load && load->kind == STMT_ASSIGN && load->operand_count == 1 &&
        load->operands[0].kind == OPERAND_MEMORY)
        EACH (Stmt, store, load->block->stmts)
            if (store->id < load->id && store->result && store->result->kind == OPERAND_MEMORY &&
                is_same_place(store->result->reference, load->operands[0].reference))
                definition =
                    store->callee || !store->operand_count ? store : operand_definition(&store->operands[0]);
    return definition && g_hash_table_contains(walk->calls, definition) && can_fail(walk->flow, definition)
               ? definition
               : NULL;
}

/* A call that fails returns null, false, no items or -1. Beyond the table, 0 may mean either. */
static Failed failed_by_comparison(const Stmt *call, const Stmt *test, int side)
{
    const Operand *other = operand_source(&test->operands[1 - side]);
    bool is_signed = call->result->type.kind == TYPE_SIGNED, is_constant = other->kind == OPERAND_INTEGER;
    gint64 failure = is_signed ? -1 : 0, bound = is_constant ? other->integer : 1;
    if (call->result->type.kind == TYPE_POINTER && is_constant)
        failure = bound;
    if (is_signed && is_constant && !bound && !stmt_library(call) &&
        operand_compare(test->code, -1, 0) == operand_compare(test->code, 1, 0))
        return FAILED_EITHER;
    int holds =
        side ? operand_compare(test->code, bound, failure) : operand_compare(test->code, failure, bound);
    return holds < 0 ? FAILED_NEVER : holds ? FAILED_IF_TRUE : FAILED_IF_FALSE;
}

static Failed failed_by(const Walk *walk, const Stmt *test, int depth);

static Failed failed_by_operand(const Walk *walk, const Operand *operand, int depth)
{
    const Stmt *definition = operand_definition(operand);
    if (tested_call(walk, operand))
        return FAILED_IF_FALSE;
    return definition && depth < DEEPEST_TEST ? failed_by(walk, definition, depth + 1) : FAILED_NEVER;
}

static Failed failed_by_connective(const Walk *walk, const Stmt *test, Failed wanted, int depth)
{
    return failed_by_operand(walk, &test->operands[0], depth) == wanted &&
                   failed_by_operand(walk, &test->operands[1], depth) == wanted
               ? wanted
               : FAILED_NEVER;
}

static Failed failed_by(const Walk *walk, const Stmt *test, int depth)
{
    if (test->operand_count == 1 && g_strcmp0(test->code, "bit_not_expr") == 0)
        return failed_opposite(failed_by_operand(walk, &test->operands[0], depth));
    if (test->operand_count != 2 || !test->code)
        return FAILED_NEVER;
    if (strcmp(test->code, "bit_ior_expr") == 0)
        return failed_by_connective(walk, test, FAILED_IF_TRUE, depth);
    if (strcmp(test->code, "bit_and_expr") == 0)
        return failed_by_connective(walk, test, FAILED_IF_FALSE, depth);
    for (int side = 0; side < 2; side++)
        if (tested_call(walk, &test->operands[side]))
            return failed_by_comparison(tested_call(walk, &test->operands[side]), test, side);
    if (test->operands[1].kind != OPERAND_INTEGER || test->operands[1].integer)
        return FAILED_NEVER;
    Failed inner = failed_by_operand(walk, &test->operands[0], depth);
    return strcmp(test->code, "ne_expr") == 0   ? inner
           : strcmp(test->code, "eq_expr") == 0 ? failed_opposite(inner)
                                                : FAILED_NEVER;
}

/* Whether a block that only the branch leads to reads errno itself. */
static bool reports(const Walk *walk, const Block *block)
{
    EACH (Stmt, stmt, block->stmts)
        if (reads(stmt) || (stmt->callee && use_of(walk->flow, stmt)->read))
            return block->predecessors->len == 1;
    return false;
}

/* A loop may end since a call finds the end of its input, which sets nothing. */
static bool is_ordinary_end(const Walk *walk, const Block *block, const Block *next)
{
    bool leaves = block->loop && !(next->loop && loop_holds(block->loop, next->loop));
    return leaves && (block == block->loop->header || !reports(walk, next));
}

/* The successor that handles the failure of a call; or NULL. */
static const Block *failure_after(const Walk *walk, const Block *block)
{
    const Stmt *test = block->stmts->len ? block->stmts->pdata[block->stmts->len - 1] : NULL;
    if (!test || test->kind != STMT_BRANCH || block->successors->len != 2)
        return NULL;
    Failed failed = failed_by(walk, test, 0);
    for (int side = 0; side < 2; side++)
        if (failed == (side ? FAILED_IF_FALSE : FAILED_IF_TRUE) ||
            (failed == FAILED_EITHER && reports(walk, block->successors->pdata[side])))
            return is_ordinary_end(walk, block, block->successors->pdata[side])
                       ? NULL
                       : block->successors->pdata[side];
    return NULL;
}

/* ---- The walk ---- */

/* Tells whether the value lives on. */
static bool walk_stmt(Walk *walk, const Stmt *stmt)
{
    if (walk->scope.holds && stmt->place.file &&
        walk->scope.holds(stmt, walk->scope.data) != walk->stays_inside)
        return !walk->stays_inside;
    const ErrnoUse *summary = stmt->callee ? use_of(walk->flow, stmt) : NULL;
    walk->read = reads(stmt) ? stmt : summary ? summary->read : NULL;
    const LibcFunction *library = stmt_library(stmt);
    if (!walk->read && library && library->flags & LIBC_STATUS)
        walk->read = walk->flow->read_at_exit;
    if (summary)
        g_hash_table_add(walk->calls, (void *)stmt);
    bool assigns = is_errno(stmt->result) && !function_is_system(stmt->block->function);
    return !walk->read && !assigns && (!summary || summary->passes || stmt->block->handler);
}

static void walk_block(Walk *walk, const Block *block, int first, GPtrArray *pending)
{
    EACH (Stmt, stmt, block->stmts)
        if (stmt->id >= first && !walk_stmt(walk, stmt))
            return;
    walk->returns |= block->id == 1;
    const Block *failure = failure_after(walk, block);
    EACH (Block, next, block->successors)
        if (next != failure)
            g_ptr_array_add(pending, next);
}

/* From the statement of a block with the id `first`, to the end of the function. */
static Walk walk_from(Walk walk, const Block *start, int first)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL), calls = g_hash_table_new(NULL, NULL);
    walk.calls = calls;
    walk_block(&walk, start, first, pending);
    EACH (Block, block, pending)
        if (!walk.read && g_hash_table_add(seen, block))
            walk_block(&walk, block, 0, pending);
    walk.calls = NULL;
    return walk;
}

/* Tells whether the summary has grown. */
static bool summarize(ErrnoFlow *flow, const Function *function)
{
    ErrnoUse *summary = g_hash_table_lookup(flow->summaries, function);
    if (!summary)
        return false;
    ErrnoUse before = *summary;
    Walk walk = walk_from((Walk){.flow = flow}, function->blocks->pdata[0], 0);
    summary->read = summary->read ? summary->read : walk.read;
    summary->passes |= walk.returns || walk.read;
    if (function->address_taken && !flow->of_pointer.read)
        flow->of_pointer.read = summary->read;
    if (summary->read && g_ptr_array_find(flow->exit_handlers, function, NULL))
        flow->read_at_exit = summary->read;
    return summary->read != before.read || summary->passes != before.passes;
}

static bool note_failures(ErrnoFlow *flow, const Function *function)
{
    ErrnoUse *summary = g_hash_table_lookup(flow->summaries, function);
    if (!summary || summary->can_fail)
        return false;
    EACH (Stmt, stmt, function->stmts)
        summary->can_fail = summary->can_fail || is_errno(stmt->result) || can_fail(flow, stmt);
    flow->of_pointer.can_fail |= summary->can_fail && function->address_taken;
    return summary->can_fail;
}

static void iterate(ErrnoFlow *flow, const Program *program, bool (*step)(ErrnoFlow *, const Function *))
{
    for (bool grows = true; grows;) {
        grows = false;
        EACH (Function, function, program->functions)
            grows |= step(flow, function);
    }
}

/* The handler of on_exit takes a number too, but has two parameters. */
static bool takes_signal(const Function *handler)
{
    return handler->parameter_count && handler->parameter_count != 2 &&
           ((const Variable *)handler->variables->pdata[0])->type.kind != TYPE_POINTER;
}

/* The handler of a signal reads errno only to put it back. */
static GPtrArray *handlers_of_exit(Routines *routines)
{
    GPtrArray *functions = arena_list(routines->arena);
    EACH (ExitHandler, handler, exits_handlers(routines)) {
        const Function *function = handler->function;
        if (!takes_signal(function))
            g_ptr_array_add(functions, (Function *)function);
    }
    return functions;
}

static ErrnoFlow *summarize_all(Arena *arena, const Program *program, ErrnoFlow start)
{
    ErrnoFlow *flow = ARENA_NEW(arena, ErrnoFlow);
    *flow = start;
    flow->summaries = arena_table(arena);
    flow->of_pointer.passes = true;
    EACH (Function, function, program->functions)
        if (!function->is_opaque)
            g_hash_table_insert(flow->summaries, function, ARENA_NEW(arena, ErrnoUse));
    iterate(flow, program, note_failures);
    iterate(flow, program, summarize);
    return flow;
}

ErrnoFlow *errno_flow_new(Routines *routines)
{
    Arena *arena = routines->arena;
    const Program *program = routines->program;
    bool is_read = false, asks_later = false;
    GPtrArray *pointer_calls = arena_list(arena);
    EACH (Function, function, program->functions)
        EACH (Stmt, stmt, function->stmts) {
            is_read = is_read || reads(stmt);
            asks_later |= !function_is_system(function) && (asks_stream(stmt) || is_errno(stmt->result));
            if (stmt_calls_pointer(stmt))
                g_ptr_array_add(pointer_calls, stmt);
        }
    if (!is_read)
        return NULL;
    ErrnoFlow start = {.pointer_calls = pointer_calls,
                       .exit_handlers = handlers_of_exit(routines),
                       .asks_later = asks_later};
    ErrnoFlow *flow = summarize_all(arena, program, start);
    start.direction = LIBC_INPUT;
    flow->of_input = asks_later ? summarize_all(arena, program, start) : flow;
    start.direction = LIBC_OUTPUT;
    flow->of_output = asks_later ? summarize_all(arena, program, start) : flow;
    return flow;
}

ErrnoFlow *errno_flow_from(ErrnoFlow *flow, const LibcFunction *setter)
{
    unsigned flags = setter ? setter->flags : 0;
    return flags & LIBC_OUTPUT ? flow->of_output : flags & LIBC_INPUT ? flow->of_input : flow;
}

/* Stmt: the calls that can lead to a function. */
static void add_calls_of(const ErrnoFlow *flow, const Function *function, GPtrArray *calls)
{
    g_ptr_array_extend(calls, function->callers, NULL, NULL);
    if (function->address_taken)
        g_ptr_array_extend(calls, flow->pointer_calls, NULL, NULL);
}

const Stmt *errno_flow_out(ErrnoFlow *flow, const Stmt *stmt, ErrnoScope scope)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_autoptr(GHashTable) left = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(pending, (Stmt *)stmt);
    EACH (Stmt, from, pending) {
        const Function *function = from->block->function;
        Walk start = {.flow = flow, .scope = function == stmt->block->function ? scope : (ErrnoScope){0}};
        Walk walk = walk_from(start, from->block, from->id + 1);
        if (walk.read)
            return walk.read;
        if (walk.returns && flow->read_at_exit && strcmp(function->symbol, "main") == 0)
            return flow->read_at_exit;
        if (walk.returns && g_hash_table_add(left, (void *)function))
            add_calls_of(flow, function, pending);
    }
    return NULL;
}

const Stmt *errno_flow_in(ErrnoFlow *flow, const Stmt *first, ErrnoScope scope)
{
    return walk_from((Walk){.flow = flow, .scope = scope, .stays_inside = true}, first->block, first->id)
        .read;
}
