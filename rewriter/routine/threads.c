/* The runs record one thread. What the others can touch is read from the code that they can reach. */
#include "routine/threads.h"

#include "base/each.h"
#include "routine/operands.h"

/* The calls that start a thread, and the argument that is its function. */
static const struct {
    const char *symbol;
    int argument;
} starts[] = {{"pthread_create", 2}, {"thrd_create", 1}, {"g_thread_new", 1}};

static const char *const allocators[] = {"malloc", "calloc", "realloc", "free", "memalign", NULL};

typedef struct {
    const Program *program;
    Threads *threads;
    GPtrArray *functions; /* that another thread can run */
    GHashTable *seen;
} Survey;

static void survey_add(Survey *survey, const Function *function)
{
    if (function && g_hash_table_add(survey->seen, (void *)function))
        g_ptr_array_add(survey->functions, (Function *)function);
}

static void survey_add_targets(Survey *survey, const Operand *callee, int arguments)
{
    callee = operand_source(callee);
    survey_add(survey, callee->function);
    if (callee->kind == OPERAND_FUNCTION)
        return;
    EACH (Operand, target, survey->program->taken)
        if (target->function &&
            (target->function->parameter_count == arguments || target->function->is_variadic))
            survey_add(survey, target->function);
}

/* libstdc++ runs a std::thread through this virtual function. */
static void survey_add_entries(Survey *survey, const Function *function)
{
    if (function->runs_beside ||
        (function_is_system(function) && g_strcmp0(function->name, "_M_run") == 0 && function->address_taken))
        survey_add(survey, function);
    EACH (Stmt, stmt, function->stmts)
        for (size_t i = 0; stmt->callee && i < G_N_ELEMENTS(starts); i++)
            if (stmt_calls(stmt, starts[i].symbol) && starts[i].argument < stmt->operand_count)
                survey_add_targets(survey, &stmt->operands[starts[i].argument], 1);
}

static bool has_subscript(const Reference *reference)
{
    for (int i = 0; i < reference->step_count; i++)
        if (reference->steps[i].index)
            return true;
    return false;
}

static void survey_operand(Threads *threads, const Stmt *stmt, const Operand *operand)
{
    const Reference *reference = operand ? operand->reference : NULL;
    if (!reference)
        return;
    const Variable *variable = reference->variable;
    if (variable && variable->is_static && !variable->is_const) {
        g_hash_table_insert(threads->named, (void *)variable, (void *)stmt);
        threads->uses_pointers |= variable->address_taken && variable->type.kind == TYPE_AGGREGATE;
    }
    threads->uses_pointers |= reference->pointer != NULL;
    threads->walks_memory |= has_subscript(reference) && (!variable || variable->is_static);
}

/* Whether a pointer that a call is given can lead out of the thread's own variables. */
static bool leads_outside(const Operand *argument)
{
    const Reference *reference = argument->kind == OPERAND_ADDRESS ? argument->reference : NULL;
    if (reference)
        return reference->pointer || (reference->variable && reference->variable->is_static);
    return argument->kind == OPERAND_VALUE && argument->type.kind == TYPE_POINTER;
}

static bool has_open_range(const LibcFunction *library, int argument)
{
    for (int i = 0; i < LIBC_MOST_RANGES; i++)
        if (library->ranges[i].mode && library->ranges[i].pointer == argument)
            return library->ranges[i].extent != LIBC_BYTES && library->ranges[i].extent != LIBC_STRING;
    return false;
}

/* A function without a row may read all of a block. It is not taken to where it is given a member, such as a
 * mutex, or where the C++ library calls itself. */
static void survey_library_call(Threads *threads, const Stmt *call)
{
    const LibcFunction *library = stmt_library(call);
    for (int i = 0; i < call->operand_count; i++) {
        const Operand *argument = operand_source(&call->operands[i]);
        if (!leads_outside(argument) || (library && library->flags & LIBC_STREAM && library->stream == i))
            continue;
        threads->uses_pointers |= argument->kind == OPERAND_VALUE;
        threads->walks_memory |=
            library ? has_open_range(library, i)
                    : argument->kind == OPERAND_VALUE && !function_is_system(call->block->function);
    }
}

/* A constant offset leads to a member, unless a loop adds it again and again. */
static bool moves_pointer(const Stmt *stmt)
{
    if (!stmt->result || stmt->result->type.kind != TYPE_POINTER)
        return false;
    if (stmt->kind == STMT_PHI)
        return stmt->block->loop && stmt->block->loop->header == stmt->block;
    return g_strcmp0(stmt->code, "pointer_plus_expr") == 0 && stmt->operand_count == 2 &&
           (stmt->operands[1].kind != OPERAND_INTEGER || stmt->block->loop);
}

static void survey_stmt(Survey *survey, const Stmt *stmt)
{
    Threads *threads = survey->threads;
    survey_operand(threads, stmt, stmt->result);
    for (int i = 0; i < stmt->operand_count; i++) {
        survey_operand(threads, stmt, &stmt->operands[i]);
        survey_add(survey, stmt->operands[i].function);
    }
    if (stmt->callee)
        survey_add_targets(survey, stmt->callee, stmt->operand_count);
    if (stmt->callee && !stmt_calls_pointer(stmt) &&
        (!stmt->callee->function || stmt->callee->function->is_opaque))
        survey_library_call(threads, stmt);
    threads->walks_memory |= moves_pointer(stmt);
}

const Threads *threads_of(Arena *arena, const Program *program)
{
    Threads *threads = ARENA_NEW(arena, Threads);
    *threads = (Threads){.rules = thread_rules_of(arena, program), .named = arena_table(arena)};
    Survey survey = {program, threads, arena_list(arena), arena_table(arena)};
    EACH (Function, function, program->functions) {
        survey_add_entries(&survey, function);
        if (function->is_public && !function_is_system(function) &&
            g_strv_contains(allocators, function->symbol))
            threads->allocator = threads->allocator ? threads->allocator : function;
    }
    EACH (Function, function, survey.functions) {
        if (!threads->entry || (function_is_system(threads->entry) && !function_is_system(function)))
            threads->entry = function;
        EACH (Stmt, stmt, function->stmts)
            survey_stmt(&survey, stmt);
    }
    return threads;
}
